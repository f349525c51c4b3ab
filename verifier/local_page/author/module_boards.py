"""The boards of a VASSAL module: their pictures, their grids, and where their hexes lie."""

from collections.abc import Mapping
from math import dist
from typing import NamedTuple
from xml.etree.ElementTree import Element

from verifier.errors import CommandError, FaultError
from verifier.files.codes import unreadable
from verifier.files.source import MAX_FILE_BYTES
from verifier.hexes.grid import Grid
from verifier.local_page.folder import opened_folder
from verifier.text.prose import quote
from verifier.vassal.drafting.map import DraftMap, draft_grid
from verifier.vassal.format.container import about
from verifier.vassal.format.grids import Place, Point, class_of
from verifier.vassal.format.layout import PlacedBoard
from verifier.vassal.format.module import Module
from verifier.vassal.format.pieces import Spot


class DraftedBoard(NamedTuple):
    draft: DraftMap
    centres: Mapping[Place, Point]  # in the pixels of its picture

    def hexes_for(self, grid: Grid) -> dict[str, Point]:
        """Three that are far apart, by their names on this map; or none, if it has too few of the board's."""
        own = {place.hexes[0]: point for place, point in self.centres.items()}
        shared = _on_grid(own, grid)
        if 2 * len(shared) < min(len(own), len(grid.names)):
            shared = self.as_drafted(grid)
        return _far_apart(shared)

    def as_drafted(self, grid: Grid) -> dict[str, Point]:
        return _on_grid({self.draft.name_of(place) or "": at for place, at in self.centres.items()}, grid)

    def drafted_hexes_for(self, grid: Grid) -> dict[str, Point]:
        return _far_apart(self.as_drafted(grid))


def _on_grid(points: Mapping[str, Point], grid: Grid) -> dict[str, Point]:
    found = ((grid.find(name), point) for name, point in points.items())
    return {grid.names[place]: point for place, point in found if place is not None}


def _far_apart(points: Mapping[str, Point]) -> dict[str, Point]:
    if len(points) < 3:
        return {}
    first = min(points)
    second = max(points, key=lambda name: dist(points[name], points[first]))
    (x0, y0), (x1, y1) = points[first], points[second]

    def off_the_line(name: str) -> float:
        x, y = points[name]
        return abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0))

    third = max(points, key=off_the_line)
    chosen = sorted([first, second, third]) if off_the_line(third) > 1 else []
    return {name: (round(points[name][0], 1), round(points[name][1], 1)) for name in chosen}


class ModuleBoards:
    def __init__(self, path: str) -> None:
        """Raises FileError."""
        self._module = module = opened_folder().cache.get(("module", path), lambda: Module(path))
        self._boards: dict[str, Element] = {}
        for window in module.maps.values():
            self._boards = window.boards | self._boards

    def names(self) -> list[str]:
        """Those with hexes come first."""
        return sorted(self._boards, key=lambda name: (not self.has_hexes(name), name))

    def has_hexes(self, name: str) -> bool:
        return any("HexGrid" in class_of(each) for each in self._element(name).iter())

    def _element(self, name: str) -> Element:
        if name not in self._boards:
            raise CommandError(f"{self._module.path} has no board {quote(name)}")
        return self._boards[name]

    def has_picture(self, name: str) -> bool:
        return bool(self._element(name).get("image"))

    def picture(self, name: str) -> bytes:
        with about(self._module.path):
            data = self.has_picture(name) and self._module.picture(self._element(name), MAX_FILE_BYTES)
            if not data:
                raise unreadable(f"its board {quote(name)} has no picture")
        return data

    def drafted(self, name: str) -> DraftedBoard:
        """Raises FileError."""
        size, grids = self._module.board(self._element(name))

        def place_at(spot: Spot) -> Place:
            return grids.place((spot.x, spot.y))._replace(board=name)

        with about(self._module.path):
            draft = draft_grid([PlacedBoard(name, 0, 0, size, False, grids.place, grids)], "", place_at)
        centres = {}
        for grid in grids.hex_grids():
            for x, y in grid.centres(size):
                if 0 <= x < size[0] and 0 <= y < size[1] and grids.grid_at((x, y)) is grid:
                    centres[grids.place((x, y))._replace(board=name)] = x, y
        return DraftedBoard(draft, {place: point for place, point in centres.items() if place.hexes})

    def alignment(self, name: str, grid: Grid) -> dict[str, Point]:
        """Empty if the board's own grid does not give one."""
        try:
            return self.drafted(name).hexes_for(grid)
        except FaultError:
            return {}
