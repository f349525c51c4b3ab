"""Lays boards side by side, reversed or cropped, as one map."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.boards.archive import COLUMN_WIDTH, HALF_HEX
from verifier.boards.board_hexes import BoardHexes, nearest_hexsides
from verifier.boards.geometry import slot, stride
from verifier.boards.pixels import MARGIN, Pixels
from verifier.hexes.coordinates import Hex, Hexside, coordinates, hex_at, hexside
from verifier.hexes.grid import Grid
from verifier.maps.drawing import Patch
from verifier.maps.hexmap import HexMap
from verifier.maps.legend import ACROSS, OPEN

_LEVELS = 2


class Tile(NamedTuple):
    """One board's part in a map."""

    board_hexes: BoardHexes
    name: str
    reversed: bool
    kept: frozenset[Hex]  # in the board's own hexes
    column: int = 0  # how far it is shifted, in columns and in half hexes
    height: int = 0

    def placed(self, place: Hex) -> Hex:
        column, height = coordinates(place)
        if self.reversed:
            column, height = (
                self.board_hexes.board.columns - 1 - column,
                2 * self.board_hexes.board.rows - height,
            )
        return hex_at(column + self.column, height + self.height)

    def extent(self) -> tuple[int, int, int, int]:
        """The first and last column as it is placed, and the heights of the seams above and below it."""
        columns, heights = zip(*(coordinates(self.placed(place)) for place in self.kept), strict=True)
        return min(columns), max(columns), min(heights) // 2 * 2, (max(heights) + 1) // 2 * 2

    def sides(self, sides: Sequence[Hexside]) -> Iterator[Hexside]:
        return (hexside(*map(self.placed, side)) for side in sides if self.kept.issuperset(side))


def lay_out(tiles: Sequence[Tile]) -> HexMap:
    """A hex on a seam takes its name from the board listed last, and its terrain too unless that is open."""
    named = [(tile, place, tile.board_hexes.names[place]) for tile in tiles for place in sorted(tile.kept)]
    if len(tiles) == 1:
        grid = Grid(((name, tile.placed(place)) for tile, place, name in named), tiles[0].name)
    else:
        names = {tile.placed(place): tile.name + name for tile, place, name in named}
        aliases = {(tile.name + name).upper(): tile.placed(place) for tile, place, name in named}
        grid = Grid(
            ((name, place) for place, name in names.items()),
            aliases=aliases,
            boards=[tile.name for tile in tiles],
        )
    kinds = {
        tile.placed(place): kind
        for tile in tiles
        for place, kind in tile.board_hexes.terrain.items()
        if place in tile.kept
    }
    legend = tiles[0].board_hexes.legend
    terrain = {
        area.name: frozenset(place for place, kind in kinds.items() if kind == index)
        for index, area in enumerate(legend.areas, ACROSS + 1)
    }
    hexsides = {
        legend.along.name: frozenset(side for tile in tiles for side in tile.sides(tile.board_hexes.along)),
        legend.across.name: frozenset(side for tile in tiles for side in tile.sides(tile.board_hexes.across)),
    }
    levels = {
        tile.placed(place): 1 for tile in tiles for place in tile.board_hexes.hills if place in tile.kept
    }
    walls = [side for tile in tiles for side in tile.sides(tile.board_hexes.walls)]
    return HexMap(grid, terrain, hexsides, levels, _buildings(walls), _drawing(tiles))


def _buildings(walls: Sequence[Hexside]) -> tuple[frozenset[Hex], ...]:
    whole: dict[Hex, frozenset[Hex]] = {}
    for side in walls:
        joined = frozenset(side).union(*(whole.get(place, ()) for place in side))
        whole.update(dict.fromkeys(joined, joined))
    return tuple(sorted(set(whole.values()), key=min))


def _drawing(tiles: Sequence[Tile]) -> Pixels:
    patches: list[Patch | None] = [None]
    extents = [tile.extent() for tile in tiles]
    width = _in_pixels(COLUMN_WIDTH, max(extent[1] for extent in extents))
    height = _in_pixels(HALF_HEX, max(extent[3] for extent in extents))
    canvas = np.zeros((width + 2 * MARGIN + 1, height + 2 * MARGIN + 1), np.int32)
    pieces = [
        _piece(tile, extent, _labels(tile, patches)) for tile, extent in zip(tiles, extents, strict=True)
    ]
    for x, y, labels in pieces:
        canvas[x : x + labels.shape[0] + 2 * MARGIN, y : y + labels.shape[1] + 2 * MARGIN] = np.pad(
            labels, MARGIN, "edge"
        )
    if len(pieces) > 1:  # each goes over the margins of its neighbours
        for x, y, labels in pieces:
            left, top = x + MARGIN, y + MARGIN
            canvas[left : left + labels.shape[0], top : top + labels.shape[1]] = labels
    return Pixels(canvas, patches, tiles[0].board_hexes.legend)


def _in_pixels(unit: int, count: int) -> int:
    return (unit * count + 2) // 4


def _piece(
    tile: Tile, extent: tuple[int, int, int, int], labels: NDArray[np.int32]
) -> tuple[int, int, NDArray[np.int32]]:
    """Where the pixels that are kept go, and those pixels."""
    if tile.reversed:
        labels = labels[::-1, ::-1]
    x, y = _in_pixels(COLUMN_WIDTH, tile.column), _in_pixels(HALF_HEX, tile.height)
    left, right = (_in_pixels(COLUMN_WIDTH, column) for column in extent[:2])
    top, bottom = (_in_pixels(HALF_HEX, height) for height in extent[2:])
    left, top = max(left, x), max(top, y)
    return left, top, labels[left - x : max(right, left + 1) - x, top - y : max(bottom, top + 1) - y]


def _labels(tile: Tile, patches: list[Patch | None]) -> NDArray[np.int32]:
    """The patch of each pixel of the board. They are added to `patches`."""
    board_hexes, board = tile.board_hexes, tile.board_hexes.board
    drawn, along = board_hexes.legend.kinds, board_hexes.legend.along_kind
    table = np.zeros(((board.columns + 1) * stride(board.rows), len(drawn), _LEVELS), np.int32)
    keys = (board_hexes.slots * len(drawn) + board_hexes.kinds) * _LEVELS + board.levels
    present = np.zeros(table.size, bool)
    present[keys.ravel()] = True
    hexes = {slot(place, board.rows): place for place in board_hexes.names}
    for where, kind, level in np.argwhere(present.reshape(table.shape)).tolist():
        if where not in hexes:
            continue
        seen = kind
        if kind in (OPEN, along) or drawn[kind].is_inherent:
            own = board_hexes.terrain.get(hexes[where], OPEN)
            seen = own if drawn[own].is_inherent else OPEN
        if seen != OPEN or level:
            table[where, kind, level] = len(patches)
            patches.append(Patch(drawn[seen].name, level, tile.placed(hexes[where])))
    labels = table.ravel().take(keys)
    if board_hexes.along:
        pixels, nearest = nearest_hexsides(board_hexes)
        labels.ravel()[pixels] = len(patches) + _LEVELS * nearest + board.levels.ravel()[pixels]
        for side in board_hexes.along:
            placed = hexside(*map(tile.placed, side))
            patches += (Patch(drawn[along].name, level, placed[0], placed) for level in range(_LEVELS))
    return labels
