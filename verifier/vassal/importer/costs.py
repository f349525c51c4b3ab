"""What a reading is charged for each thing that it has to guess, leave on trust or report."""

from collections.abc import Hashable, Iterable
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


def is_too_dear(costs: Iterable[int], bound: int) -> bool:
    costs = list(costs)
    return sum(costs) >= bound or sum(each for each in costs if each < Cost.COMMON_SLIP) > MOST_GUESSES
