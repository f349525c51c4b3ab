"""Stretches threads across the pixels of a map, in whole numbers."""

from collections.abc import Sequence
from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from verifier.boards.geometry import centre
from verifier.hexes.coordinates import Hex
from verifier.maps.drawing import Patch

MARGIN = 4  # pixels round the map, which repeat its edge, so that no thread falls off
DOUBT = 6  # quarters of a pixel by which a thread may be out

_OBSTACLES = ("woods", "wooden-building", "stone-building")
_ANY, _ON_HILL, _HILL = 1, 2, 4  # bits of the bulk: an obstacle, one that stands on a hill, a hill
_BULK_RADIUS = 3  # pixels: the outer threads, and the rounding of a sample
_STRIDE = 6  # pixels between samples of the bulk
_OWN_HEX, _NEXT_HEX = 42, 108  # pixels from a centre, past the corners of its hex and of its neighbours


class Pixels:
    """Fits `maps.drawing.Drawing`."""

    def __init__(self, labels: NDArray[np.int32], patches: Sequence[Patch | None]) -> None:
        """`labels` is by x and then y, margin included, and indexes `patches`. Label 0 is nothing."""
        self.labels, self.patches = labels, patches
        self._flat = labels.ravel()
        self._steps = np.arange(max(labels.shape), dtype=np.int64)

    def indexes(self, start: Hex, end: Hex) -> NDArray[np.int64]:
        """For each thread, its pixels as flat indexes: one in every column, or row, that the line spans."""
        (x0, y0), (x1, y1) = centre(start), centre(end)
        height = self.labels.shape[1]
        length, (major, minor) = isqrt((x1 - x0) ** 2 + (y1 - y0) ** 2), (height, 1)
        if abs(y1 - y0) > abs(x1 - x0):
            x0, y0, x1, y1, major, minor = y0, x0, y1, x1, minor, major
        if x1 < x0:
            x0, y0, x1, y1 = x1, y1, x0, y0
        across, rise = x1 - x0, y1 - y0
        first = (x0 + 2) // 4
        steps = self._steps[: (x1 + 1) // 4 - first]
        # An odd offset never lands on the edge between two pixels, so a half turn of the map changes nothing.
        far, base = 2 * DOUBT * length + 1, 2 * ((y0 + 4 * MARGIN) * across + (4 * first + 2 - x0) * rise)
        offsets = np.array([[base - far], [base - 1], [base + 1], [base + far]])
        sideways = (steps * (8 * rise) + offsets) // (8 * across)
        indexes: NDArray[np.int64] = sideways * minor + (steps + (first + MARGIN)) * major
        return indexes

    def threads(self, start: Hex, end: Hex) -> list[set[Patch]]:
        if start == end:
            return [set(), set(), set(), set()]
        labels = self._flat.take(self.indexes(start, end))
        changes = np.ones(labels.shape[1], bool)
        changes[1:] = (labels[:, 1:] != labels[:, :-1]).any(axis=0)
        patches = self.patches
        return [
            {patch for label in set(row) if (patch := patches[label])} for row in labels[:, changes].tolist()
        ]

    @cached_property
    def _bulk(self) -> bytes:
        """For each pixel, the bits that hold for all the pixels around it."""
        bits = [
            0
            if patch is None
            else (patch.kind in _OBSTACLES) * (_ANY | _ON_HILL * patch.level) | _HILL * patch.level
            for patch in self.patches
        ]
        bulk = np.array(bits, np.uint8).take(self.labels)
        for _ in range(_BULK_RADIUS):
            for view in (bulk, bulk.T):
                view[1:-1] = view[1:-1] & view[2:] & view[:-2]
        return bulk.tobytes()

    def meets_bulk(self, start: Hex, end: Hex, levels: tuple[int, int]) -> bool:
        if levels[0] < levels[1]:
            start, end = end, start
        (x, y), (x1, y1) = centre(start), centre(end)
        dx, dy, x, y = x1 - x, y1 - y, x + 4 * MARGIN, y + 4 * MARGIN
        length = isqrt(dx * dx + dy * dy) // 4
        bulk, height = self._bulk, self.labels.shape[1]
        blocking = _ON_HILL if min(levels) else _ANY if max(levels) else _ANY | _HILL
        for along in range(_OWN_HEX, length - _OWN_HEX, _STRIDE):
            bits = bulk[((x + dx * along // length) >> 2) * height + ((y + dy * along // length) >> 2)]
            if bits and (bits & blocking or (bits & _HILL and along > _NEXT_HEX and not min(levels))):
                return True
        return False
