"""What the replay does for a player by mail: his standing orders, and the routs that leave him no choice."""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import Raw, as_written, names
from verifier.engine.entry_types import EntryType
from verifier.engine.judgement import Judgement
from verifier.engine.routes import cost_of
from verifier.engine.standing_orders import PhaseOrderJudgement
from verifier.errors import SearchTooLongError
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.rout.duties import required_routs
from verifier.rules.starter_kit.rout.routes import RoutMove
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Piece

_OF_A_REPEAT = ("type", "target", "target_type", "ammo", "at", "repeat")


def repeated_shot(game: StarterKitGame, shot: Raw) -> Raw | None:
    """By those of its weapons that have kept their rate of fire, and any leader who directed it."""
    pieces = list(filter(None, map(game.find_unit, names(shot["units"]))))
    weapons = [piece for piece in pieces if piece in game.phase.kept_rate]
    target = game.grid.find(shot["target"])
    if not weapons or target is None or not game.position.enemies_at(target, weapons[0].side):
        return None
    posts = {weapon.hex for weapon in weapons}
    leaders = [piece for piece in pieces if piece.can_lead and piece.hex in posts]
    units = [piece.id for piece in (*weapons, *leaders)]
    return {key: shot[key] for key in _OF_A_REPEAT if key in shot} | {"units": units}


def _routs_due(game: StarterKitGame) -> Iterator[tuple[RoutMove, list[Sequence[Hex]]]]:
    """Each with its ways to safety, the cheapest first."""
    if game.now.phase != Phase.ROUT:
        return
    for duty in required_routs(game):
        if duty.ways:
            try:
                rout = RoutMove(game, [duty.unit], game.phase.routs.get(duty.unit))
                ways = [route[1:] for route in rout.destinations().values()]
            except SearchTooLongError:
                continue
            yield rout, sorted(ways, key=lambda way: (way[-1] not in rout.goals, cost_of(rout.follow(way))))


def _rout_by(game: StarterKitGame, unit: Piece, way: Sequence[Hex]) -> Raw:
    return {"type": "rout", "units": unit.id, "path": [game.names[place] for place in way]}


def routs_to_nearest(game: StarterKitGame, side: str) -> Iterator[Raw]:
    """Only to a shelter. With none in reach, where to go is left to the player."""
    for rout, ways in _routs_due(game):
        if rout.units[0].side == side and ways and ways[0][-1] in rout.goals:
            yield _rout_by(game, rout.units[0], ways[0])


def forced_routs(game: StarterKitGame) -> Iterator[Raw]:
    """One hex, with nowhere else to rout or crawl to, and no leader who might go along."""
    for rout, ways in _routs_due(game):
        unit = rout.units[0]
        has_leader = any(
            each.can_lead and each.side == unit.side for each in game.position.at(game.hex_of(unit))
        )
        if len(ways) == 1 == len(ways[0]) and set(rout.crawls()) <= set(ways[0]) and not has_leader:
            yield _rout_by(game, unit, ways[0])


def _judge(game: StarterKitGame, entry: Raw) -> Judgement:
    return PhaseOrderJudgement(game, entry, move_phase=Phase.MOVEMENT, is_routine=bool(entry.get("nearest")))


IN_ADVANCE_ENTRY = EntryType("in-advance", as_written, _judge)
