"""The close combat table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import Fighter
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece
from verifier.text.prose import halves

# A column's kill number is its place in the row, counting "<1-8" as 0.
_RATIOS = ((1, 8), (1, 6), (1, 4), (1, 2), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1), (6, 1), (8, 1), (10, 1))
_NAMES = ("<1-8", *(f"{attack}-{defence}" for attack, defence in _RATIOS), ">10-1")
EVEN = _NAMES.index("1-1")


def column_named(name: str) -> int | None:
    """Players often give the two strengths, as in "6-4", and not the column that they come to."""
    if name in _NAMES:
        return _NAMES.index(name)
    strengths = re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", name)
    return _column(int(strengths[1]), int(strengths[2])) if strengths else None


def _column(attack: int, defence: int) -> int:
    return sum(attack * against >= defence * to for to, against in _RATIOS) + (attack > 10 * defence)


class CloseCombatOdds(NamedTuple):
    kill_number: int
    working: str

    @property
    def name(self) -> str:
        return _NAMES[self.kill_number]


def as_fighter(game: StarterKitGame, unit: Piece) -> Fighter:
    firepower = 2 if unit.is_leader else 2 * unit.counter.firepower
    helpless = unit.is_broken and not game.uncertainty.may_be(unit, Doubt.RALLIED)
    attack = 0 if helpless else firepower // 2 if unit.is_pinned and unit.is_mmc else firepower
    leadership = 0
    if isinstance(unit, Infantry) and not (unit.is_broken or unit.is_pinned or unit.is_lost):  # in melee too
        leadership = min(0, unit.leadership)
    return Fighter(
        unit,
        attack,
        firepower,
        leadership,
        Marker.CX in unit.marks,
        unit.is_broken,
    )


def odds_of(attackers: Sequence[Fighter], defenders: Sequence[Fighter]) -> CloseCombatOdds:
    attack, defence = sum(each.attack for each in attackers), sum(each.defence for each in defenders)
    number = _column(attack, defence)
    ours = " + ".join(f"{halves(each.attack)} ({each.unit.id})" for each in attackers)
    theirs = " + ".join(f"{halves(each.defence)} ({each.unit.id})" for each in defenders)
    return CloseCombatOdds(
        number, f"{ours or 'nothing'} against {theirs} is {_NAMES[number]}, with kill number {number}"
    )
