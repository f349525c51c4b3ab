"""From a spot on a VASSAL map to a hex of the scenario's."""

from collections.abc import Iterable

from verifier.files.codes import unreadable
from verifier.hexes.coordinates import Hex, adjacent
from verifier.hexes.grid import Grid
from verifier.vassal.format.container import about
from verifier.vassal.format.grids import HexGrid
from verifier.vassal.format.layout import Layout
from verifier.vassal.format.pieces import Spot
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.mapping import NameMapping

_ENOUGH = 200  # spots at which to compare the two grids


class Locator:
    def __init__(self, grid: Grid, mapping: NameMapping) -> None:
        self._grid, self._renamed = grid, mapping.hexes

    def hexes(self, spot: Spot | None, layout: Layout) -> list[Hex]:
        """None if it is off the scenario's map, and two if it is on a hexside."""
        if spot is None or spot.map != layout.main:
            return []
        place = layout.place(spot)
        if self._renamed:
            keys = [key for name in place.hexes for key in (f"{place.board}/{name}", name)]
            names = [self._renamed[key] for key in keys if key in self._renamed][: len(place.hexes)]
        else:
            names = [*place.hexes, place.name] if len(place.hexes) == 1 else list(place.hexes)
        found = (self._grid.find(name) for name in names)
        return [each for each in dict.fromkeys(found) if each is not None][: len(place.hexes)]

    def hex(self, spot: Spot | None, layout: Layout) -> Hex | None:
        return next(iter(self.hexes(spot, layout)), None)

    def named(self, name: str) -> Hex | None:
        """By the module's name for it."""
        return self._grid.find(self._renamed.get(name, "") if self._renamed else name)

    def require_fit(self, log: SeriesFile, spots: Iterable[Spot]) -> None:
        """Raises FileError unless hexes that touch in the module touch on the map: all else rests on that."""
        layout = log.layout
        on_main = [spot for spot in dict.fromkeys(spots) if spot.map == layout.main]
        layout.require_hexes(on_main)
        named = [spot for spot in on_main if layout.place(spot).hexes]
        with about(log.path):
            if named and all(self.hex(spot, layout) is None for spot in named):
                raise unreadable(
                    f"none of its hexes, such as {layout.place(named[0]).name}, is on the scenario's map; "
                    "give the mapping that verifier draft writes, with --mapping"
                )
            for spot in named[:_ENOUGH]:
                self._require_neighbours(spot, layout)

    def _require_neighbours(self, spot: Spot, layout: Layout) -> None:
        here = self.hex(spot, layout)
        for board in layout.boards_on(spot.map):
            point = board.inside(spot)
            grid = board.grids.grid_at(point) if point and board.grids else None
            if here is None or point is None or not isinstance(grid, HexGrid):
                continue
            x, y = grid.centre_near(point)
            for across, down in grid.steps():
                beside = board.on_map(spot.map, (x + across, y + down))
                inner, there = board.inside(beside), self.hex(beside, layout)
                is_alike = inner and board.grids and board.grids.grid_at(inner) is grid
                if is_alike and there is not None and not adjacent(here, there):
                    raise unreadable(
                        f"{layout.place(spot).name} and {layout.place(beside).name} touch in the module, but "
                        'not on the scenario\'s map; see its "low_columns", or let verifier draft make it'
                    )
