"""What a reading is charged for each thing that it has to guess, leave on trust or report."""

from collections.abc import Hashable, Sequence
from enum import IntEnum
from typing import NamedTuple

from verifier.vassal.importer.blame import Subjects

MOST_GUESSES = 4  # their cost, in one search: a slip of the mouse and a guess


class Cost(IntEnum):
    """A few guesses are better than an error. But an error is better than no account at all."""

    GUESS = 1
    SPARE_ROLL = 3
    OTHER_BUTTON = AGAINST_THE_WHEEL = 4
    COMMON_SLIP = 90
    LAPSE = 95
    WRONG_RESULT = 99  # it comes before the errors that follow from it
    ERROR = 100
    MISMATCH = 110
    UNEXPLAINED = 125
    DEAD_END = 10_000


class Charge(NamedTuple):
    observation: int
    cause: Hashable
    cost: int
    subjects: Subjects
    choices: int  # how many had been made
    is_error: bool = False


class Bound(NamedTuple):
    """What a reading must cost less than; and how many guesses and slips it may have."""

    cost: int
    guesses: int = MOST_GUESSES

    def is_reached(self, costs: Sequence[int]) -> bool:
        guesses = [each for each in costs if 0 < each < Cost.COMMON_SLIP]
        return sum(costs) >= self.cost or sum(guesses) > MOST_GUESSES or len(guesses) > self.guesses
