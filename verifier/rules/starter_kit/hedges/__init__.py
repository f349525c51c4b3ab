"""The hedge sheet of Bonus Pack 1.

`sheet` has a function for each of its sentences, in its order. `sight` applies them to a whole line, and
`advantage` keeps who holds each hedge as play goes on.
"""
