"""The hedge sheet of Bonus Pack 1.

`sheet` has a function for each of its sentences, in its order, and `sight` applies them to a whole line.
They are called from `cover`, from `state.advantage`, which keeps who holds each hedge, and from movement.
The two conditions that a claim to the advantage can break are in `hedge_claims`.
"""
