"""What a roll in a VASSAL log could be for, when no typed order says. A rule set fills this in.

It only offers entries. The replay judges each, and the import keeps those that fit what the board shows.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from verifier.engine.clues import Candidate, Clues, Forecast, Likelihood, OtherResult
from verifier.engine.entries import Raw
from verifier.engine.judgement import Judgement
from verifier.engine.owed import OwedRoll
from verifier.engine.sequence import Moment


class RollInference:
    """By itself it offers nothing, so that a roll is read only if it is owed."""

    rolls_in_question = 6  # how many rolls back the cause of a change on the board may lie

    def dice_in(self, button: str, dice: Sequence[int]) -> Sequence[int]:
        """Those of a button's roll that could be a roll of the rules."""
        return dice

    def types_for(self, button: str, dice: int) -> tuple[str, ...]:
        """The entries whose own roll this could be."""
        return ()

    def suits(self, button: str, roll: OwedRoll) -> bool:
        """Whether players make this roll with this button."""
        return True

    def is_surely_meant(self, clues: Clues) -> bool:
        """Whether there is enough to it to suppose that play has gone on beyond the stated phase."""
        return True

    def could_be_in(self, game: Any, clues: Clues, moment: Moment) -> bool:
        """Whether it could be the roll of an action in that phase, which may be still to come."""
        return False

    def candidates(self, game: Any, clues: Clues) -> Iterator[Candidate]:
        """For the present phase, the likeliest first. Any that could be legal must be among them."""
        return iter(())

    def faulty_candidates(self, game: Any, clues: Clues) -> Iterator[Candidate]:
        """What the clues point to most firmly, whatever rule it would break."""
        return iter(())

    def forecast(self, judgement: Judgement, clues: Clues) -> Forecast:
        return Forecast(None, Likelihood.LIKELY)

    def claims_to_judge(self, judgement: Judgement, claims: Raw) -> Raw:
        """Of what is said in chat, that which can only be meant as a claim about this entry."""
        return claims

    def other_results(
        self, judgement: Judgement, dice: tuple[int, ...], *, is_stated: bool
    ) -> Iterable[OtherResult]:
        """For an entry with its own roll. It `is_stated` if a player announced it."""
        return ()

    def results_of(self, roll: OwedRoll, *, may_be_harder: bool) -> Iterable[str]:
        """The words for all that the board could wrongly show of an owed roll.

        It `may_be_harder` than the replay has it, if nobody stated the strength of its attack.
        """
        return ()

    def open_results(self, roll: OwedRoll) -> Iterable[str]:
        """Those that the replay plays only if they are claimed, since it lacks something to tell by."""
        return ()

    def waiver(self, roll: OwedRoll) -> Raw | None:
        """The entry by which the opponent could give up this roll."""
        return None
