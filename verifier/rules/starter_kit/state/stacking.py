"""How much infantry a hex may hold."""

from collections.abc import Mapping, Sequence

from verifier.engine.codes import STACKING
from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import halves

MOST_HALF_SQUADS = 6
MOST_LEADERS = 4


def half_squads(unit: Piece) -> int:
    return 2 if unit.kind == Kind.SQUAD or any(each.is_heavy_gun for each in unit.weapons) else 1


def overstacking(game: StarterKitGame, place: Hex, arriving: Sequence[Piece]) -> Fault | None:
    """The fault, if these units would put their side over the limit there."""
    present = game.position.at(place)
    if len(present) + len(arriving) <= MOST_HALF_SQUADS // 2:
        return None
    side, uncertainty = arriving[0].side, game.uncertainty
    sizes = {unit: half_squads(unit) for unit in (*present, *arriving) if unit.side == side}
    if not _excess(sizes, arriving):
        return None
    least = {
        unit: 1 if uncertainty.may_be(unit, Doubt.REDUCED) else size
        for unit, size in sizes.items()
        if not uncertainty.is_state_unknown(unit)
    }
    if excess := _excess(least, arriving):
        name = game.names[place]
        return STACKING.fault(f"with {ids(arriving)}, {name} holds {excess}", hex=name)
    return None


def _excess(sizes: Mapping[Piece, int], arriving: Sequence[Piece]) -> str | None:
    squads = [unit for unit in sizes if unit.is_mmc]
    size = sum(sizes[unit] for unit in squads)
    leaders = [unit for unit in sizes if unit.is_leader]
    if size > MOST_HALF_SQUADS and any(unit.is_mmc for unit in arriving):
        return f"{halves(size)} squads ({ids(squads)}), but the limit is {halves(MOST_HALF_SQUADS)}"
    if len(leaders) > MOST_LEADERS and any(unit.is_leader for unit in arriving):
        return f"{len(leaders)} leaders ({ids(leaders)}), but the limit is {MOST_LEADERS}"
    return None
