"""Facings, covered arcs, and the side of a vehicle on which a line falls.

Facing i is the vertex between directions i and i + 1, clockwise from north.
"""

from enum import StrEnum

from verifier.engine.conditions import cites
from verifier.errors import FaultError
from verifier.findings import Pointer
from verifier.hexes.coordinates import DIRECTIONS, Hex, coordinates, hexside
from verifier.hexes.grid import Grid
from verifier.maps.codes import NOT_ADJACENT
from verifier.maps.hexmap import hexside_named
from verifier.text.prose import listing, quote
from verifier.text.spelling import lowered

FACING_NAMES = ("north-east", "east", "south-east", "south-west", "west", "north-west")
FACING_KEYS = ("facing", "turret_facing")
ANY_FACING = frozenset(range(6))
_SHORT_NAMES = ("ne", "e", "se", "sw", "w", "nw")
_VERTICES = ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1))  # in thirds of a column, and half hexes


class Aspect(StrEnum):
    FRONT = "front"
    SIDE = "side"
    REAR = "rear"


def _bearing(origin: Hex, facing: int, other: Hex) -> tuple[int, int]:
    """Whole p and n, such that the cosine of the angle off the facing is p over twice the root of n."""
    (column, height), (other_column, other_height) = coordinates(origin), coordinates(other)
    across, down = 3 * (other_column - column), other_height - height
    vertex_across, vertex_down = _VERTICES[facing % 6]
    return across * vertex_across + 3 * down * vertex_down, across * across + 3 * down * down


@cites("Starter Kit 3.2.4")
def is_in_arc(origin: Hex, facing: int, other: Hex) -> bool:
    """A covered arc is the wedge of 60 degrees about the vertex faced, with both its boundary rows."""
    along, square = _bearing(origin, facing, other)
    return along > 0 and along * along >= 3 * square


@cites("Starter Kit 7.1")
def aspect_from(origin: Hex, facing: int, firer: Hex, *, is_side_thicker: bool = False) -> Aspect:
    """Front and rear are two hexsides each. A line through a corner takes what is worse for the firer."""
    along, square = _bearing(origin, facing, firer)
    if along * along > square:
        return Aspect.FRONT if along > 0 else Aspect.REAR
    is_on_front_corner = along > 0 and along * along == square
    return Aspect.FRONT if is_on_front_corner and not is_side_thicker else Aspect.SIDE


def vertices_between(one: int, other: int) -> int:
    return min((one - other) % 6, (other - one) % 6)


def hull_and_turret(facings: frozenset[int], turret: int, turret_facing: int) -> tuple[int, int]:
    """The hull's facing that leaves the turret least to turn, and the turret's new angle to that."""
    hull = min(facings, key=lambda each: (vertices_between(each + turret, turret_facing), each))
    return hull, (turret_facing - hull) % 6


def facings_text(facings: frozenset[int]) -> str:
    return listing((FACING_NAMES[facing] for facing in sorted(facings)), "or")


def compass_facing(written: str) -> int | None:
    word = lowered(written).replace(" ", "").replace("-", "")
    names = [name.replace("-", "") for name in FACING_NAMES]
    return next((known.index(word) for known in (names, list(_SHORT_NAMES)) if word in known), None)


def facing_named(grid: Grid, unit_id: str, place: Hex, written: str, at: Pointer) -> int:
    """From the two hexes ahead, or a point of the compass. Raises FaultError."""
    if (facing := compass_facing(written)) is not None:
        return facing
    ahead = hexside_named(grid, written, at)
    for facing in range(6):
        if ahead == hexside(place + DIRECTIONS[facing], place + DIRECTIONS[(facing + 1) % 6]):
            return facing
    message = f"{unit_id} cannot face {quote(written)}: both hexes must touch its own, {grid.names[place]}"
    fix = (
        f'name two neighbours of {grid.names[place]} that touch each other, or a corner such as "north-east"'
    )
    raise FaultError(NOT_ADJACENT.fault(message, at).with_fix(fix, in_json=True))
