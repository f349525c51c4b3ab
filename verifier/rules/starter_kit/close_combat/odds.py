"""The close combat table."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.prose import halves
from verifier.rules.starter_kit.pieces import MAY_HAVE_RALLIED, Piece
from verifier.rules.starter_kit.records import Fighter

# A column's kill number is its place in the row, counting "<1-8" as 0.
_RATIOS = ((1, 8), (1, 6), (1, 4), (1, 2), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1), (6, 1), (8, 1), (10, 1))
_NAMES = ("<1-8", *(f"{attack}-{defence}" for attack, defence in _RATIOS), ">10-1")
EVEN = _NAMES.index("1-1")


class Odds(NamedTuple):
    kill_number: int
    working: str

    @property
    def name(self) -> str:
        return _NAMES[self.kill_number]


def as_fighter(unit: Piece) -> Fighter:
    firepower = 2 if unit.is_leader else 2 * unit.counter.firepower
    helpless = unit.is_broken and MAY_HAVE_RALLIED not in unit.doubts
    attack = 0 if helpless else firepower // 2 if unit.is_pinned and unit.is_mmc else firepower
    leadership = min(0, unit.leadership) if unit.can_lead else 0
    return Fighter(unit, attack, firepower, leadership, "cx" in unit.marks, unit.is_broken)


def odds_of(attackers: Sequence[Fighter], defenders: Sequence[Fighter]) -> Odds:
    attack, defence = sum(each.attack for each in attackers), sum(each.defence for each in defenders)
    number = sum(attack * against >= defence * to for to, against in _RATIOS) + (attack > 10 * defence)
    ours = " + ".join(f"{halves(each.attack)} ({each.unit.id})" for each in attackers)
    theirs = " + ".join(f"{halves(each.defence)} ({each.unit.id})" for each in defenders)
    return Odds(
        number, f"{ours or 'nothing'} against {theirs} is {_NAMES[number]}, with kill number {number}"
    )
