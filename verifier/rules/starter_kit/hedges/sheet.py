"""The hedge sheet, a function for each sentence, in the sheet's order. Costs are in halves."""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from verifier.engine.conditions import cites
from verifier.engine.routes import CostItem
from verifier.hexes.coordinates import Hex, Hexside, adjacent, hexside
from verifier.hexes.lines import Line, Spine
from verifier.maps.drawing import Patch
from verifier.rules.starter_kit.terrain import WOODS, Ground, Terrain
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece, Vehicle

_WHAT = "hedge sheet, opening paragraph"
_LOS = "hedge sheet, LOS"
_TEM = "hedge sheet, TEM"
_MOVEMENT = "hedge sheet, movement"

HEDGE_TEM = 1
Shelter = tuple[int, str]  # a TEM, and what gives it


# What a hedge is.


@cites(_WHAT)
def crosses_hedge(ground: Ground, here: Hex | None, there: Hex) -> bool:
    """A hedge is a hexside, and so lies between two hexes."""
    return here is not None and hexside(here, there) in ground.hedges


@cites(_WHAT)
def hedges_met(ground: Ground, line: Line) -> list[Hexside]:
    """A line meets a hedge anywhere on its hexside, vertices included."""
    return [side for side in line.met if side in ground.hedges]


@cites(_WHAT)
def hedge_drawn_at(patch: Patch) -> Hexside | None:
    """On a board, a line also meets a hedge wherever that is drawn."""
    return patch.hexside


# LOS.


@cites(_LOS)
def is_obstacle(ground: Ground, hedge: Hexside, viewer: Hex, target: Hex) -> bool:
    """A hedge blocks a line between hexes on one level, unless it is a side of either."""
    return ground.level(viewer) == ground.level(target) and viewer not in hedge and target not in hedge


@cites(_LOS)
def spine_blocks(ground: Ground, spine: Spine, viewer: Hex, target: Hex) -> bool:
    """A hedge along the line blocks if it touches neither hex, or touches one and forks at its far end."""
    if not (touches(spine, viewer) or touches(spine, target)):
        return True
    if touches(spine, viewer) and touches(spine, target):
        return False  # it has no far end; VASL reads the sheet so too
    return all(side in ground.hedges for side in far_fork(spine, viewer))


def touches(spine: Spine, place: Hex) -> bool:
    one, other = spine.side
    return adjacent(place, one) and adjacent(place, other)


def far_fork(spine: Spine, viewer: Hex) -> tuple[Hexside, Hexside]:
    """The other two hexsides at the end that is away from the hex which the spine touches."""
    return spine.far_fork if touches(spine, viewer) else spine.near_fork


# TEM.


@cites(_TEM)
def covering_hedge(ground: Ground, line: Line) -> Hexside | None:
    """A hedge gives +1 to a target whose hex the line enters over that hexside, or along that hexspine."""
    return next(filter(ground.hedges.__contains__, line.entry), None)


@cites(_TEM)
def gives_tem_against(weapon: Kind | None) -> bool:
    """A hedge gives no TEM against a demolition charge or a mortar."""
    return weapon not in (Kind.DC, Kind.MORTAR, Kind.FT)  # no TEM at all counts against a flamethrower


@cites(_TEM)
def cancels_ffmo(hedge: Hexside | None) -> bool:
    """A hedge that covers the target cancels FFMO and interdiction, even against a mortar."""
    return hedge is not None


@cites(_TEM)
def best_shelter(shelters: Sequence[Shelter]) -> Shelter:
    """A hedge's TEM is not added to another positive TEM of the hex: the greatest counts."""
    return max(shelters, key=itemgetter(0))


@cites(_TEM)
def is_airburst(terrain: Terrain, weapon: Kind | None) -> bool:
    """A mortar's shell bursts in the air over woods, whether or not there is a hedge."""
    return terrain is WOODS and weapon is Kind.MORTAR


@cites(_TEM)
def is_lost_to_advantage(reach: int, *, firer_holds: bool) -> bool:
    """Across a hedge from the next hex, only the side with the advantage has its TEM."""
    return reach == 1 and firer_holds


@cites(_TEM)
def side_alone_at(steady: Sequence[Piece]) -> str | None:
    """A side gains the advantage when the only Good Order units beside the hedge are its own."""
    for unit in steady:
        if unit.side != steady[0].side:
            return None
    return steady[0].side if steady else None


@cites(_TEM)
def changes_hands(holder: str | None, side_alone: str) -> bool:
    """A side keeps the advantage until the enemy has the only Good Order units beside the hedge."""
    return side_alone != holder


# Movement. Each cost is added to that of the hex entered.


@cites(_MOVEMENT)
def infantry_cost() -> CostItem:
    """Infantry pays 1 MF more to cross a hedge."""
    return 2, "hedge"


@cites(_MOVEMENT)
def vehicle_cost(vehicle: Vehicle) -> CostItem:
    """A fully tracked vehicle pays 1 MP more to cross a hedge, and an armored car 3 MP more."""
    return (2 if vehicle.is_tracked else 6), "hedge"


@cites(_MOVEMENT)
def needs_bog_check(vehicle: Vehicle) -> bool:
    """An armored car that crosses a hedge makes a bog check."""
    return not vehicle.is_tracked


@cites(_MOVEMENT)
def hex_bogged_in(here: Hex, there: Hex) -> Hex:
    """An armored car that fails that check is bogged in the hex that it tried to leave."""
    return here


# The examples add one rule.


@cites("hedge sheet, advantage examples")
def cover_against_group(hedges: Iterable[Hexside | None]) -> Hexside | None:
    """Against a fire group, a hedge counts if it would against any one member."""
    return next(filter(None, hedges), None)
