"""A move or an exit, on foot or on wheels."""

from collections.abc import Sequence

from verifier.engine.entries import NOTHING, Journey, Units
from verifier.engine.exits import ExitRuling
from verifier.engine.judgement import Ruling
from verifier.engine.movement import Marcher, MoveRuling
from verifier.engine.travel import travel
from verifier.hexes.coordinates import adjacent
from verifier.rules.starter_kit.entries import Manner, Move
from verifier.rules.starter_kit.movement.advance import AdvanceRuling
from verifier.rules.starter_kit.movement.infantry import Patrol, bearers
from verifier.rules.starter_kit.movement.vehicles import Drive
from verifier.rules.starter_kit.state.game import Firefight
from verifier.rules.starter_kit.units.pieces import Piece


def marcher_for(game: Firefight, move: Move) -> Marcher[Piece]:
    return _marcher(game, game.units_named(move.journey.units), move)


def _marcher(game: Firefight, listed: Sequence[Piece], move: Move) -> Marcher[Piece]:
    units = bearers(game, listed)
    if any(unit.is_vehicle for unit in units):
        return Drive(game, units, move)
    return Patrol(game, units, move.manner)


def judge_move(game: Firefight, move: Move) -> MoveRuling:
    marcher, journey = marcher_for(game, move), move.journey
    to, origin = journey.to, marcher.origin
    # A way round a hedge can cost no more than crossing it, but an assault move has only one hex.
    if (
        move.manner.assault
        and to is not None
        and origin is not None
        and adjacent(origin, game.hex_named(to, ("to",)))
    ):
        journey = journey._replace(path=(to,), to=None)
    trip = travel(marcher, journey)
    if game.uncertainty.possible_smoke(trip.tokens):  # the move is played as if there were none
        return MoveRuling(marcher, trip, NOTHING)
    return MoveRuling(marcher, trip, move.claims)


def judge_exit(game: Firefight, entry: Units) -> Ruling:
    units = game.units_on_map(entry.units)
    if game.now.phase == "advance":
        return AdvanceRuling(game, units, None)
    marcher = _marcher(game, units, Move(Journey(entry.units, (), None), Manner(), (), NOTHING))
    if isinstance(marcher, Drive) and not marcher.can_drive_off():
        game.uncertainty.give_benefit(f"{marcher.vehicle.id} leaves the map with no turn or start on record")
    return ExitRuling(marcher)
