"""Finds the hex map in a board's pixels. The file itself holds nothing by hex."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.boards import legend
from verifier.boards.archive import Board
from verifier.boards.geometry import centre, ends, slot, slots_of_pixels, stride
from verifier.boards.legend import BRUSH, GRAIN, HEDGE, KINDS, OPEN, ORCHARD, ROAD, STONE, WOODEN, WOODS
from verifier.files.codes import UNREADABLE
from verifier.findings import FaultError
from verifier.hexes.coordinates import DIRECTIONS, Hex, Hexside, coordinates
from verifier.hexes.grid import lettered_hexes
from verifier.text.prose import listing

# The percentage of a hex that makes it this terrain, whatever is at its centre. Buildings can miss the
# centre, roads run through woods and orchards, and a third of a field is bare furrows.
_OVERRIDING = ((STONE, 4), (WOODEN, 4), (ORCHARD, 40))
_FILLING = ((WOODS, 25), (BRUSH, 25), (GRAIN, 15))
_SAMPLES = 40  # along a hexside
_ROAD_SHARE, _HEDGE_SHARE, _BUILDING_SHARE = 5, 60, 10
_LACKING = 255
_HEDGE_REACH = 10  # pixels from its hexside


class Survey(NamedTuple):
    """In the board's own hexes and pixels, whichever way round it is laid."""

    board: Board
    names: dict[Hex, str]
    kinds: NDArray[np.uint8]  # of each pixel
    slots: NDArray[np.int32]
    terrain: dict[Hex, int]  # of the hexes that are not open ground
    hills: list[Hex]
    hedges: list[Hexside]
    roads: list[Hexside]
    walls: list[Hexside]  # across which a building runs on


def survey(board: Board) -> Survey:
    table = np.full(256, _LACKING, np.uint8)
    table[list(legend.KIND_OF_CODE)] = list(legend.KIND_OF_CODE.values())
    kinds = table.take(board.codes)
    slots = slots_of_pixels(kinds.shape[0], kinds.shape[1], board.rows)
    names = {place: name for name, place in lettered_hexes(board.columns, board.rows)}
    _refuse_what_is_lacking(board, kinds, slots, names)
    size = (board.columns + 1) * stride(board.rows) * len(KINDS)
    counts = (
        np.bincount((slots * len(KINDS) + kinds).ravel(), minlength=size).reshape(-1, len(KINDS)).tolist()
    )
    xs, ys = _pixels(board, np.array([centre(place) for place in names]))
    terrain = {
        place: kind
        for place, middle in zip(names, kinds[xs, ys].tolist(), strict=True)
        if (kind := _terrain(counts[slot(place, board.rows)], middle))
    }
    hills = [place for place, level in zip(names, board.levels[xs, ys].tolist(), strict=True) if level]
    return Survey(board, names, kinds, slots, terrain, hills, *_hexsides(board, kinds, names, terrain))


def _pixels(board: Board, points: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    width, height = board.codes.shape
    return (points[..., 0] // 4).clip(0, width - 1), (points[..., 1] // 4).clip(0, height - 1)


def _refuse_what_is_lacking(
    board: Board, kinds: NDArray[np.uint8], slots: NDArray[np.int32], names: dict[Hex, str]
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
        UNREADABLE.fault(f"it has terrain that the Starter Kit lacks: {lacking}", terrain=list(found))
    )


def _terrain(counts: list[int], middle: int) -> int:
    whole = sum(counts)
    for kind, share in sorted(_OVERRIDING, key=lambda each: (each[0] == ORCHARD, -counts[each[0]])):
        if 100 * counts[kind] > share * whole:
            return kind
    if middle in (WOODS, BRUSH, GRAIN, STONE, WOODEN):
        return middle
    return next((kind for kind, share in _FILLING if 100 * counts[kind] > share * whole), OPEN)


def _hexsides(
    board: Board, kinds: NDArray[np.uint8], names: dict[Hex, str], terrain: dict[Hex, int]
) -> tuple[list[Hexside], list[Hexside], list[Hexside]]:
    sides = [(place, place + step) for place in names for step in DIRECTIONS[1:4] if place + step in names]
    corners = np.array([ends(side) for side in sides])
    along = 2 * np.arange(_SAMPLES)[:, None] + 1
    points = corners[:, :1] + (corners[:, 1:] - corners[:, :1]) * along // (2 * _SAMPLES)
    met = kinds[_pixels(board, points)]
    middle = met[
        :, _SAMPLES // 4 : -_SAMPLES // 4
    ]  # a hedge laps over the ends of the hexsides that it joins

    def covered(samples: NDArray[np.bool_], share: int) -> list[Hexside]:
        return [
            sides[index] for index in np.flatnonzero(100 * samples.sum(axis=1) > share * samples.shape[1])
        ]

    edges = (0, board.columns - 1)  # a road that leaves by the end of a board runs along the hexside there
    roads = [
        side
        for side in covered(met == ROAD, _ROAD_SHARE)
        if {coordinates(each)[0] for each in side} - {*edges}
    ]
    walls = [
        side
        for side in covered((met == STONE) | (met == WOODEN), _BUILDING_SHARE)
        if all(terrain.get(place) in (STONE, WOODEN) for place in side)
    ]
    return covered(middle == HEDGE, _HEDGE_SHARE), roads, walls


def nearest_hedges(surveyed: Survey) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The hedge pixels that lie along a hedge hexside, as flat indexes; and the index of the nearest such."""
    kinds, height = surveyed.kinds, surveyed.kinds.shape[1]
    pixels = np.flatnonzero(kinds == HEDGE)
    xs, ys = 4 * (pixels // height) + 2, 4 * (pixels % height) + 2
    reach = 4 * _HEDGE_REACH
    least = np.full(len(pixels), reach**2)
    nearest = np.full(len(pixels), -1)
    for index, side in enumerate(surveyed.hedges):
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
