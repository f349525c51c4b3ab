"""The close combat table, and what each unit counts for on it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.conditions import cites
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import Fighter
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece
from verifier.text.prose import halves

CLOSE_COMBAT = "Starter Kit 3.8"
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


@cites(CLOSE_COMBAT)
def _column(attack: int, defence: int) -> int:
    """The odds are the attacking firepower to that attacked, rounded down to a column."""
    if attack > 10 * defence:
        return len(_NAMES) - 1
    return sum(attack * against >= defence * to for to, against in _RATIOS)


class CloseCombatOdds(NamedTuple):
    kill_number: int
    working: str

    @property
    def name(self) -> str:
        return _NAMES[self.kill_number]


@cites(CLOSE_COMBAT)
def strength(unit: Piece) -> int:
    """Only a unit's own firepower counts, and a leader has 1. It defends with all of it."""
    return 2 if unit.is_leader else 2 * unit.counter.firepower


@cites(CLOSE_COMBAT)
def attack_strength(game: StarterKitGame, unit: Piece) -> int:
    """A pinned squad, half-squad or crew attacks at half strength, and a broken unit not at all."""
    if unit.is_broken and not game.uncertainty.may_be(unit, Doubt.RALLIED):
        return 0
    return strength(unit) // 2 if unit.is_pinned and unit.is_mmc else strength(unit)


@cites(CLOSE_COMBAT)
def leadership(unit: Piece) -> int:
    """A leader who is neither broken nor pinned may lend his modifier, even in melee."""
    if isinstance(unit, Infantry) and not (unit.is_broken or unit.is_pinned or unit.is_lost):
        return min(0, unit.leadership)
    return 0


def as_fighter(game: StarterKitGame, unit: Piece) -> Fighter:
    is_exhausted = Marker.CX in unit.marks
    return Fighter(
        unit, attack_strength(game, unit), strength(unit), leadership(unit), is_exhausted, unit.is_broken
    )


def odds_of(attackers: Sequence[Fighter], defenders: Sequence[Fighter]) -> CloseCombatOdds:
    attack, defence = sum(each.attack for each in attackers), sum(each.defence for each in defenders)
    number = _column(attack, defence)
    ours = " + ".join(f"{halves(each.attack)} ({each.unit.id})" for each in attackers)
    theirs = " + ".join(f"{halves(each.defence)} ({each.unit.id})" for each in defenders)
    return CloseCombatOdds(
        number, f"{ours or 'nothing'} against {theirs} is {_NAMES[number]}, with kill number {number}"
    )
