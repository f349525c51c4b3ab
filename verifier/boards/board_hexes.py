"""Finds the hex map in a board's pixels. The file itself holds nothing by hex."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.boards.archive import Board
from verifier.boards.geometry import centre, ends, slot, slots_of_pixels, stride
from verifier.errors import FaultError
from verifier.files.codes import UNREADABLE
from verifier.hexes.coordinates import DIRECTIONS, Hex, Hexside, coordinates
from verifier.hexes.grid import lettered_hexes
from verifier.maps.legend import ACROSS, OPEN, DrawnTerrain, Legend
from verifier.text.prose import listing

_SAMPLES = 40  # along a hexside
_BUILDING_SHARE = 10  # percent of a hexside
_LACKING = 255
_LINE_REACH = 10  # pixels from the hexside that it runs along


class BoardHexes(NamedTuple):
    """In the board's own hexes and pixels, whichever way round it is laid."""

    board: Board
    legend: Legend
    names: dict[Hex, str]
    kinds: NDArray[np.uint8]  # of each pixel
    slots: NDArray[np.int32]
    terrain: dict[Hex, int]  # of the hexes that are not open ground
    hills: list[Hex]
    along: list[Hexside]  # those with the legend's lines
    across: list[Hexside]
    walls: list[Hexside]  # across which a building runs on


def hexes_of(board: Board, legend: Legend) -> BoardHexes:
    table, drawn = np.full(256, _LACKING, np.uint8), legend.kinds
    for kind, each in enumerate(drawn):
        table[list(each.codes)] = kind
    kinds = table.take(board.codes)
    slots = slots_of_pixels(kinds.shape[0], kinds.shape[1], board.rows)
    names = {place: name for name, place in lettered_hexes(board.columns, board.rows)}
    _refuse_what_is_lacking(board, legend, kinds, slots, names)
    size = (board.columns + 1) * stride(board.rows) * len(drawn)
    counts = (
        np.bincount((slots * len(drawn) + kinds).ravel(), minlength=size).reshape(-1, len(drawn)).tolist()
    )
    xs, ys = _pixels(board, np.array([centre(place) for place in names]))
    terrain = {
        place: kind
        for place, middle in zip(names, kinds[xs, ys].tolist(), strict=True)
        if (kind := _terrain(drawn, counts[slot(place, board.rows)], middle))
    }
    hills = [place for place, level in zip(names, board.levels[xs, ys].tolist(), strict=True) if level]
    hexsides = _hexsides(board, legend, kinds, names, terrain)
    return BoardHexes(board, legend, names, kinds, slots, terrain, hills, *hexsides)


def _pixels(board: Board, points: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    width, height = board.codes.shape
    return (points[..., 0] // 4).clip(0, width - 1), (points[..., 1] // 4).clip(0, height - 1)


def _refuse_what_is_lacking(
    board: Board, legend: Legend, kinds: NDArray[np.uint8], slots: NDArray[np.int32], names: dict[Hex, str]
) -> None:
    if kinds.max() != _LACKING and board.levels.view(np.uint8).max() <= 1:
        return
    by_slot = {slot(place, board.rows): name for place, name in names.items()}
    found: dict[str, str] = {}
    for layer, odd, name_of in (
        (board.codes, kinds == _LACKING, legend.name_of_lacking),
        (board.levels, board.levels.view(np.uint8) > 1, "ground at level {}".format),
    ):
        values, firsts = np.unique(layer[odd], return_index=True)
        for value, where in zip(values.tolist(), slots[odd][firsts].tolist(), strict=True):
            found.setdefault(name_of(value), by_slot.get(where, "the margin"))
    lacking = listing(f"{name} (in {where})" for name, where in found.items())
    raise FaultError(
        UNREADABLE.fault(f"it has terrain that the {legend.game} lacks: {lacking}", terrain=list(found))
    )


def _terrain(drawn: Sequence[DrawnTerrain], counts: list[int], middle: int) -> int:
    """A building or inherent terrain that has its share of the hex counts, whatever is at the centre."""
    whole, areas = sum(counts), range(len(drawn) - 2, ACROSS, -1)
    enough = [kind for kind in areas if 100 * counts[kind] > drawn[kind].share * whole]
    if buildings := [kind for kind in enough if drawn[kind].is_building]:
        return max(buildings, key=counts.__getitem__)
    if inherent := [kind for kind in enough if drawn[kind].is_inherent]:
        return inherent[0]
    if middle in areas and not drawn[middle].is_inherent:
        return middle
    return enough[0] if enough else OPEN


def _hexsides(
    board: Board, legend: Legend, kinds: NDArray[np.uint8], names: dict[Hex, str], terrain: dict[Hex, int]
) -> tuple[list[Hexside], list[Hexside], list[Hexside]]:
    sides = [(place, place + step) for place in names for step in DIRECTIONS[1:4] if place + step in names]
    corners = np.array([ends(side) for side in sides])
    along = 2 * np.arange(_SAMPLES)[:, None] + 1
    points = corners[:, :1] + (corners[:, 1:] - corners[:, :1]) * along // (2 * _SAMPLES)
    met = kinds[_pixels(board, points)]
    middle = met[:, _SAMPLES // 4 : -_SAMPLES // 4]  # a line laps over the ends of the hexsides that it joins

    def covered(samples: NDArray[np.bool_], share: int) -> list[Hexside]:
        return [
            sides[index] for index in np.flatnonzero(100 * samples.sum(axis=1) > share * samples.shape[1])
        ]

    edges = {0, board.columns - 1}  # a line that leaves by the end of a board runs along the hexside there
    across = [
        side
        for side in covered(met == ACROSS, legend.across.share)
        if {coordinates(each)[0] for each in side} - edges
    ]
    buildings = [kind for kind, each in enumerate(legend.kinds) if each.is_building]
    walls = [
        side
        for side in covered(np.isin(met, buildings), _BUILDING_SHARE)
        if all(terrain.get(place) in buildings for place in side)
    ]
    return covered(middle == legend.along_kind, legend.along.share), across, walls


def nearest_hexsides(board_hexes: BoardHexes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The pixels of the lines along hexsides, as flat indexes; and the index of the nearest such hexside."""
    kinds, height = board_hexes.kinds, board_hexes.kinds.shape[1]
    pixels = np.flatnonzero(kinds == board_hexes.legend.along_kind)
    xs, ys = 4 * (pixels // height) + 2, 4 * (pixels % height) + 2
    reach = 4 * _LINE_REACH
    least = np.full(len(pixels), reach**2)
    nearest = np.full(len(pixels), -1)
    for index, side in enumerate(board_hexes.along):
        (x0, y0), (x1, y1) = ends(side)
        first, last = np.searchsorted(xs, (min(x0, x1) - reach, max(x0, x1) + reach))
        near = first + np.flatnonzero(abs(2 * ys[first:last] - y0 - y1) < abs(y1 - y0) + 2 * reach)
        x, y, dx, dy = xs[near] - x0, ys[near] - y0, x1 - x0, y1 - y0
        length = dx * dx + dy * dy
        along = (x * dx + y * dy).clip(0, length)
        gap = (x - dx * along // length) ** 2 + (y - dy * along // length) ** 2
        closer = gap < least[near]
        least[near[closer]], nearest[near[closer]] = gap[closer], index
    return pixels[nearest >= 0], nearest[nearest >= 0]
