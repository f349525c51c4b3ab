"""Changes the size of a map, and how its hexes are named."""

from collections.abc import Iterator
from typing import Any

from verifier.errors import CommandError
from verifier.hexes.grid import Grid
from verifier.loading import validators
from verifier.local_page.author.edits import Edited, edit, member
from verifier.local_page.author.grid_limits import grid_limits
from verifier.local_page.author.linting import Value, drawable_map
from verifier.local_page.author.map_edits import MapChange, drop_if_empty
from verifier.local_page.author.map_view import PLACES_NOTE
from verifier.local_page.author.written_lists import HexLists, hexside_of
from verifier.maps.hexmap import HexMap, build_map
from verifier.text.prose import counted

_LISTS = ("omit", "terrain", "hexsides", "levels", "buildings", PLACES_NOTE)


def grid_value(numbering: str, columns: int, rows: int, low_columns: str) -> Value:
    """Raises CommandError if no map can have it."""
    grid: Value = {"numbering": numbering, "columns": columns, "rows": rows}
    if numbering == "ccrr":
        grid["low_columns"] = low_columns
    if not validators.for_map(None).accepts({"version": 1, "grid": grid}):
        most = grid_limits()
        raise CommandError(
            f"a map has 1 to {most.rows} rows, and 1 to {most.columns['ccrr']} columns; "
            f"or at most {most.columns['asl']}, if they have letters"
        )
    return grid


@edit("set-grid", "changing the grid")
def set_grid(edited: Edited, numbering: str, columns: int, rows: int, low_columns: str) -> str | None:
    """Gives what to tell the user, if anything is cut off."""
    if "boards" in edited.map:
        raise CommandError("a map of VASL boards has no grid of its own")
    new, grid = grid_value(numbering, columns, rows, low_columns), member(edited.map, "grid", dict)
    change = MapChange(edited) if edited.before.hexmap else None  # a faulty grid is simply replaced
    if change and numbering != grid["numbering"] and any(edited.map.get(key) for key in _LISTS):
        raise CommandError("the hexes cannot be named in another way once something is drawn on them")
    if low_columns == "even" and "low_columns" not in grid:
        new.pop("low_columns", None)
    if numbering != "ccrr":
        grid.pop("low_columns", None)
    was = dict(grid)
    grid |= new
    if change is None or numbering != was["numbering"]:
        return None
    resized = build_map({"grid": {**was, "columns": columns, "rows": rows}}, []).grid
    lost = _Cut(change, resized).make()
    return (
        f"{counted(lost, 'thing')} beyond the new edge went with it. Undo brings all back." if lost else None
    )


class _Cut:
    """Takes off a map whatever lies beyond its new edge. All else stays in the hexes where it was."""

    def __init__(self, change: MapChange, grid: Grid) -> None:
        self._change, self._grid, self._lost = change, grid, 0
        self._gone = change.grid.names.keys() - grid.names.keys()

    def make(self) -> int:
        change, value = self._change, self._change.value
        change.ungroup(self._gone)
        resized = HexLists(HexMap(self._grid, {}, {}, {}))
        for key in ("terrain", "levels"):
            for _, items in change.each_list(key):
                self._lost += len(change.lists.all_of(items) & self._gone)
                items[:] = self._kept(items, change.lists, resized)
        for _, items in change.each_list("hexsides"):
            kept = [item for item in items if self._gone.isdisjoint(hexside_of(item, change.grid) or ())]
            self._lost += len(items) - len(kept)
            items[:] = kept
        if isinstance(places := value.get(PLACES_NOTE), dict):
            for name in [name for name in places if change.grid.find(name) in self._gone]:
                self._lost += 1
                del places[name]
        if isinstance(value.get("omit"), list):
            self._cut_omissions(value)
        return self._lost

    def _cut_omissions(self, value: Value) -> None:
        before = self._change.before
        old, new = (
            drawable_map(before.map_path, {**(each or {}), "omit": []}, before.rules, before.boards)
            for each in (before.map_value, value)
        )
        assert old
        assert new
        value["omit"] = list(self._kept(value["omit"], HexLists(old), HexLists(new)))
        drop_if_empty(value, "omit")

    def _kept(self, items: list[Any], old: HexLists, new: HexLists) -> Iterator[Any]:
        """An area in words, such as an edge, is spelt out if it would now mean other hexes."""
        for item in list(items):
            hexes = old.hexes_of(item)
            left = hexes - self._gone
            if not hexes or (left and new.hexes_of(item) == left):
                yield item
            else:
                yield from old.named(left)
