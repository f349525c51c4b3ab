"""The odds of an attack, once worked out, and how players write them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.options import CombatTable


class Defence(NamedTuple):
    """The defenders of one hex."""

    hex: Hex
    printed: int  # strength and bonuses
    fortress: bool
    river: bool
    doubled: int
    without_river: int

    def describe(self) -> str:
        if not (self.fortress or self.river):
            return str(self.printed)
        twice = " twice" if self.doubled > 2 * self.printed else ""
        return f"{self.printed} doubled{twice} to {self.doubled}"


class Odds(NamedTuple):
    attack: int
    defence: int
    percent: int | None  # None against a defence of 0
    hexes: Sequence[Defence]
    minimum_base: int | None  # what the 160% is taken of; None unless it is a river attack
    needed: int  # the least attack that the river allows
    all_in_fortresses: bool

    @property
    def forbidden(self) -> bool:
        return self.attack < self.needed

    def describe_defence(self) -> str:
        terms = " + ".join(defence.describe() for defence in self.hexes)
        return terms if len(self.hexes) == 1 else f"{terms} = {self.defence}"

    def describe(self) -> str:
        return f"{self.attack} against {self.describe_defence()}"


def rounded_ratio(odds: Odds) -> str:
    """As players call it, in the defender's favour: 9 against 4 is 2-1. There must be some defence."""
    if odds.attack >= odds.defence:
        return f"{odds.attack // odds.defence}-1"
    return f"1-{-(-odds.defence // odds.attack)}" if odds.attack else "0-1"


def is_fair_ratio(written: str, odds: Odds, table: CombatTable | None) -> bool:
    """Whether a ratio such as "3-2" is the true one, or is that rounded down as players do."""
    match = re.fullmatch(r"([0-9]{1,9})[-:]([0-9]{1,9})", written)
    if match is None or not int(match[2]):
        return False
    attack, defence = int(match[1]), int(match[2])
    if attack * odds.defence == odds.attack * defence or f"{attack}-{defence}" == rounded_ratio(odds):
        return True
    if not attack or attack * odds.defence > odds.attack * defence:
        return False
    if (attack, defence) == (3, 2) and odds.attack < 2 * odds.defence:
        return True
    return table is not None and table.column(100 * attack // defence) == table.column(odds.percent)
