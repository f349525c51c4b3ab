"""Where hexes and hexsides lie among the pixels. Positions are in quarters of a pixel, so they are whole."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from verifier.boards.archive import COLUMN_WIDTH, HALF_HEX
from verifier.hexes.coordinates import DIRECTIONS, Hex, Hexside, coordinates

Point = tuple[int, int]

_THIRD = COLUMN_WIDTH // 3
# Corner i lies between directions i and i + 1.
CORNERS = tuple((_THIRD * x, HALF_HEX * y) for x, y in ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1)))


def centre(place: Hex) -> Point:
    column, height = coordinates(place)
    return COLUMN_WIDTH * column, HALF_HEX * height


def ends(side: Hexside) -> tuple[Point, Point]:
    (x, y), index = centre(side[0]), DIRECTIONS.index(side[1] - side[0])
    (x0, y0), (x1, y1) = CORNERS[index - 1], CORNERS[index]
    return (x + x0, y + y0), (x + x1, y + y1)


def stride(rows: int) -> int:
    return 2 * rows + 4


def slot(place: Hex, rows: int) -> int:
    """A small number for a hex of one board."""
    column, height = coordinates(place)
    return column * stride(rows) + height


@cache
def _tile() -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The column and height of the hex that holds each pixel, in the patch of four columns that repeats."""
    x, y = np.ogrid[2 : 4 * COLUMN_WIDTH : 4, 2 : 4 * HALF_HEX : 4]
    hexes = np.array(
        [(column, height) for column in range(5) for height in range(5) if (column + height) % 2]
    )
    # The drawn hexes are a little too wide, so distances are taken as if they were regular.
    across = (HALF_HEX * (x - COLUMN_WIDTH * hexes[:, 0, None, None])) ** 2
    down = 3 * (_THIRD * (y - HALF_HEX * hexes[:, 1, None, None])) ** 2
    nearest = hexes[(across + down).argmin(axis=0)].astype(np.int32)
    return nearest[:, :, 0], nearest[:, :, 1]


def slots_of_pixels(width: int, height: int, rows: int) -> NDArray[np.int32]:
    columns, heights = _tile()
    repeats = -(-width // COLUMN_WIDTH), -(-height // HALF_HEX)
    slots = np.tile(columns * stride(rows) + heights, repeats)[:width, :height].copy()
    slots += (4 * stride(rows) * (np.arange(width, dtype=np.int32) // COLUMN_WIDTH))[:, None]
    slots += 4 * (np.arange(height, dtype=np.int32) // HALF_HEX)
    return slots
