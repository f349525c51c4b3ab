"""How much infantry a hex may hold."""

from collections.abc import Sequence

from verifier.engine.codes import STACKING
from verifier.engine.position import ids
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.prose import halves
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import MAY_BE_PINNED, Piece

MOST_HALF_SQUADS = 6
MOST_LEADERS = 4


def half_squads(unit: Piece) -> int:
    whole = unit.kind == "squad" and unit.doubts <= {MAY_BE_PINNED}
    return 2 if whole or any(each.is_heavy_gun for each in unit.weapons) else 1


def overstacking(game: Firefight, place: Hex, arriving: Sequence[Piece]) -> Fault | None:
    """The fault, if these units would put their side over the limit there."""
    present = game.position.at(place)
    if len(present) + len(arriving) <= MOST_HALF_SQUADS // 2:
        return None
    side = arriving[0].side
    stack = [unit for unit in dict.fromkeys([*present, *arriving]) if unit.side == side and not unit.in_doubt]
    squads = [unit for unit in stack if unit.is_mmc]
    size = sum(map(half_squads, squads))
    leaders = [unit for unit in stack if unit.is_leader]
    if size > MOST_HALF_SQUADS and any(unit.is_mmc for unit in arriving):
        excess = f"{halves(size)} squads ({ids(squads)}), but the limit is {halves(MOST_HALF_SQUADS)}"
    elif len(leaders) > MOST_LEADERS and any(unit.is_leader for unit in arriving):
        excess = f"{len(leaders)} leaders ({ids(leaders)}), but the limit is {MOST_LEADERS}"
    else:
        return None
    return STACKING.fault(f"with {ids(arriving)}, {game.names[place]} holds {excess}", hex=game.names[place])
