"""Changes a map's lists of hexes and hexsides, and leaves the rest of each as its author wrote it."""

from collections.abc import Callable, Collection, Iterable, Set
from typing import Any

from verifier.errors import FaultError
from verifier.hexes.coordinates import Hex, Hexside
from verifier.hexes.grid import Grid
from verifier.maps.areas import AreaReader
from verifier.maps.hexmap import HexMap, hexside_named

_LONGEST_ITEM = 100  # as in the schema


class HexLists:
    """An item may be an area in words. One that is faulty stands for no hex, and is left for the lint."""

    def __init__(self, hexmap: HexMap) -> None:
        self._grid, self._reader = hexmap.grid, AreaReader(hexmap, [])

    def hexes_of(self, item: Any) -> frozenset[Hex]:
        return self._reader.hexes(item, ()) if isinstance(item, str) else frozenset()

    def all_of(self, items: list[Any]) -> set[Hex]:
        return {place for item in items for place in self.hexes_of(item)}

    def named(self, hexes: Iterable[Hex]) -> list[str]:
        return [self._grid.names[place] for place in sorted(hexes)]

    def add(self, items: list[Any], hexes: Set[Hex]) -> None:
        _extend(items, self.named(hexes - self.all_of(items)), self._grid.find)

    def remove(self, items: list[Any], hexes: Set[Hex]) -> None:
        items[:] = [kept for item in items for kept in self._without(item, hexes)]

    def _without(self, item: Any, hexes: Set[Hex]) -> list[Any]:
        own = self.hexes_of(item)
        if own.isdisjoint(hexes):
            return [item]
        left = own - hexes
        joint = "," if " except " in item else " except"
        in_words = f"{item}{joint} {', '.join(self.named(own & hexes))}"
        if left and len(in_words) <= _LONGEST_ITEM and self.hexes_of(in_words) == left:
            return [in_words]
        return self.named(left)


def hexside_of(item: Any, grid: Grid) -> Hexside | None:
    try:
        return hexside_named(grid, item, ()) if isinstance(item, str) else None
    except FaultError:
        return None


def add_hexsides(items: list[Any], sides: Set[Hexside], grid: Grid) -> None:
    new = sides - {hexside_of(item, grid) for item in items}
    _extend(items, list(map(grid.hexside_name, sorted(new))), lambda item: hexside_of(item, grid))


def remove_hexsides(items: list[Any], sides: Collection[Hexside], grid: Grid) -> None:
    items[:] = [item for item in items if hexside_of(item, grid) not in sides]


def _extend(items: list[Any], names: list[str], meaning: Callable[[str], Any]) -> None:
    """A list that is in order, by the map or by the alphabet, stays so. Any other gets them at its end."""
    if all(isinstance(item, str) and meaning(item) is not None for item in items):
        for order in (meaning, str):
            if items == sorted(items, key=order):
                items[:] = sorted([*items, *names], key=order)
                return
    items += names
