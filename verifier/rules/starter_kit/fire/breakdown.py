"""Breakdown: the roll on which a weapon fails, and what then becomes of it."""

from collections.abc import Mapping

from verifier.engine.conditions import cites
from verifier.engine.dice_roll import Dice
from verifier.rules.starter_kit.state.ability import is_inexperienced
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece, Weapon


@cites("Starter Kit 4.0 and 4.1")
def breakdown_number(game: StarterKitGame, weapon: Piece, unit: Piece, *, repeat: bool = False) -> int:
    """The number is 1 less in inexperienced hands; 2 less if captured, in a repeat shot, or untrained."""
    number = weapon.counter.breakdown
    if is_inexperienced(game, unit):
        number -= 1
    if isinstance(weapon, Weapon) and weapon.is_captured:
        number -= 2
    if repeat:
        number -= 2
    if _is_untrained(weapon, unit):
        number -= 2
    return number


@cites("Starter Kit 4.2 and 4.3")
def _is_untrained(weapon: Piece, unit: Piece) -> bool:
    """Of squads and half-squads, only the elite are trained with flamethrowers and demolition charges."""
    return unit.is_mmc and unit.counter.quality != "elite" and weapon.kind in (Kind.FT, Kind.DC)


@cites("Starter Kit 4.1 and 6.12")
def at_risk(numbers: Mapping[Piece, int], dice: Dice) -> list[Piece]:
    """A weapon breaks down on an original roll of its number or more; of several, one chosen at random."""
    return [weapon for weapon, number in numbers.items() if sum(dice) >= number]


@cites("Starter Kit 4.1, 4.2 and 6.12")
def is_removed(weapon: Piece, number: int, dice: Dice) -> bool:
    """A flamethrower that fails is removed. So is a weapon with a lowered number, on its printed one."""
    return weapon.kind == Kind.FT or sum(dice) >= weapon.counter.breakdown > number
