"""A move entry, on foot or on wheels."""

from verifier.engine.movement import Marcher, MoveRuling
from verifier.engine.travel import travel
from verifier.hexes.coordinates import adjacent
from verifier.rules.starter_kit.entries import Move
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.infantry import Patrol, without_carried_weapons
from verifier.rules.starter_kit.pieces import Piece
from verifier.rules.starter_kit.vehicles import Drive


def marcher_for(game: Firefight, move: Move) -> Marcher[Piece]:
    units = without_carried_weapons(game.units_named(move.journey.units))
    if any(unit.is_vehicle for unit in units):
        return Drive(game, units, move)
    return Patrol(game, units, move.assault, move.double_time)


def judge_move(game: Firefight, move: Move) -> MoveRuling:
    marcher, journey = marcher_for(game, move), move.journey
    to, origin = journey.to, marcher.origin
    # A way round a hedge can cost no more than crossing it, but an assault move has only one hex.
    if (
        move.assault
        and to is not None
        and origin is not None
        and adjacent(origin, game.hex_named(to, ("to",)))
    ):
        journey = journey._replace(path=(to,), to=None)
    return MoveRuling(marcher, travel(marcher, journey), move.claims)
