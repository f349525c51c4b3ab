"""Residual fire: what a shot at movers leaves in their hex, and its attack on those who come after."""

from collections.abc import Iterator, Sequence
from itertools import product

from verifier.engine.position import ids
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.dice_roll import Term, total
from verifier.rules.starter_kit.fire.aim import fuel_terms, movement_terms
from verifier.rules.starter_kit.fire.effects import ColumnAndDrm, TableRoll
from verifier.rules.starter_kit.fire.table import column_of, residual_of
from verifier.rules.starter_kit.morale.attack_effects import TargetHex
from verifier.rules.starter_kit.movement.interruptible_move import InterruptibleMove
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import Approach
from verifier.rules.starter_kit.terrain import OPEN_GROUND, ORCHARD, WOODS
from verifier.rules.starter_kit.units.pieces import Piece

_MOST_RESIDUAL = 12
_MOST_FOR_SMOKE = 4  # with the loss of FFMO


def leave_residual(game: StarterKitGame, place: Hex, column: int, shift: int) -> None:
    if (left := residual_of(column, shift)) > game.residual.get(place, 0):
        game.residual[place] = left


class ResidualFire(TableRoll):
    purposes = ("residual", "residual-fire", "fire", "attack")


def _terms(game: StarterKitGame, place: Hex, unit: Piece, approach: Approach) -> Iterator[Term]:
    terrain = game.ground.terrain(place)
    if approach.on_road and terrain in (WOODS, ORCHARD):
        terrain = OPEN_GROUND  # it has no line of sight, so it falls on the road
    tem, smoke = terrain.tem or int(game.forces.parked_in(place) is not None), game.smoke.get(place, 0)
    yield from ((tem, f"TEM in {game.names[place]}"), (smoke, f"smoke in {game.names[place]}"))
    yield from movement_terms(unit, approach, in_the_open=terrain is OPEN_GROUND and not tem and not smoke)
    yield from fuel_terms(unit)


def _other_blows(
    game: StarterKitGame, place: Hex, blows: dict[Piece, ColumnAndDrm]
) -> Iterator[dict[Piece, ColumnAndDrm]]:
    """A shot with no dice may have left more, and smoke may lie there."""
    least = next(iter(blows.values())).column
    most = column_of(_MOST_RESIDUAL) if game.uncertainty.may_have_residual(place) else least
    smoke = _MOST_FOR_SMOKE if game.uncertainty.possible_smoke([place]) else 0
    for column, drm in product(range(least, most + 1), range(smoke + 1)):
        yield {unit: ColumnAndDrm(column, (*blow.terms, (drm, "smoke"))) for unit, blow in blows.items()}


def meet_residual(game: StarterKitGame, trail: InterruptibleMove, units: Sequence[Piece]) -> None:
    """The units have entered a hex, or spent MF in it."""
    place, approach = game.hex_of(units[0]), game.approach
    if game.uncertainty.may_have_residual(place):
        game.uncertainty.allow_rolls(units, f"{ids(units)} may have met residual fire in {game.names[place]}")
        game.phase.last_targets = units
    if place not in game.residual:
        return
    firepower = game.residual[place]
    blows = {}
    for unit in units:
        terms = tuple(_terms(game, place, unit, approach))
        if unit.is_infantry and total(terms) < approach.residual_met.get(unit, total(terms) + 1):
            approach.residual_met[unit] = total(terms)
            blows[unit] = ColumnAndDrm(column_of(firepower), terms)
    entry = game.entry

    def attack(scene: TargetHex) -> None:
        struck = {unit: blow for unit, blow in blows.items() if unit in scene.movers}
        if not struck:
            scene.then()
            return
        subject = f"the residual fire ({firepower} FP) on {ids(struck)} in {game.names[place]}"
        roll = ResidualFire(game, list(struck), subject, scene, struck)
        roll.entry = entry
        roll.other_blows = lambda is_disputed: _other_blows(game, place, struck)
        roll.owe()

    trail.hazard(attack)
