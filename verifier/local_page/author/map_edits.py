"""The edits that draw on a map."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

from verifier.engine.ruleset import RuleSet
from verifier.errors import CommandError
from verifier.hexes.coordinates import Hex, Hexside
from verifier.hexes.grid import Grid
from verifier.hexes.regions import joined_to
from verifier.local_page.author.edits import Edited, edit, member
from verifier.local_page.author.linting import Value, drawable_map
from verifier.local_page.author.map_view import PLACES_NOTE
from verifier.local_page.author.written_lists import HexLists, add_hexsides, remove_hexsides
from verifier.maps.hexmap import HexMap, hex_named, hexside_named, is_building, without_remarks
from verifier.output.pictures.artwork import artwork_for
from verifier.output.pictures.geometry import ends
from verifier.text.prose import quote
from verifier.text.spelling import trimmed

LONGEST_PLACE_NAME = 100


class MapChange:
    """The map's value, with what is needed to read its lists."""

    def __init__(self, edited: Edited) -> None:
        self.value, self.before = edited.map, edited.before
        if self.before.hexmap is None:
            raise CommandError("the map cannot be drawn until its errors are mended")
        self.hexmap: HexMap = self.before.hexmap
        self.grid: Grid = self.hexmap.grid.whole
        self.lists = HexLists(HexMap(self.grid, {}, {}, {}))

    def rules_to_draw(self) -> RuleSet:
        if "boards" in self.value:
            raise CommandError("VASL boards bring their own terrain, which cannot be changed here")
        if self.before.rules is None:
            raise CommandError("the scenario names no game that is installed, so its terrain is not known")
        return self.before.rules

    def hexes(self, names: Iterable[str]) -> set[Hex]:
        return {hex_named(self.grid, name, ()) for name in names}

    def hexsides(self, names: Iterable[str]) -> set[Hexside]:
        return {hexside_named(self.grid, name, ()) for name in names}

    def list_of(self, key: str, kind: str) -> list[Any]:
        return member(member(self.value, key, dict), kind, list)

    def each_list(self, key: str) -> Iterator[tuple[str, list[Any]]]:
        """One that the caller empties is removed."""
        group = self.value.get(key)
        for kind, items in without_remarks(group if isinstance(group, dict) else {}).items():
            if isinstance(items, list) and items:
                yield kind, items
                if not items:
                    del self.value[key][kind]
                    drop_if_empty(self.value, key)

    def paint(self, key: str, kind: str | None, hexes: Set[Hex]) -> None:
        """A hex is in one of the lists under this key, or in none."""
        if kind is not None and hexes:
            self.lists.add(self.list_of(key, kind), hexes)
        for other, items in self.each_list(key):
            if other != kind:
                self.lists.remove(items, hexes)

    def ungroup(self, hexes: Set[Hex]) -> None:
        """What is left of each building stays together only where it touches."""
        groups = self.value.get("buildings")
        if isinstance(groups, list):
            groups[:] = [rest for group in groups for rest in self._left_of(group, hexes)]

    def _left_of(self, group: Any, hexes: Set[Hex]) -> list[Any]:
        own = self.lists.all_of(group) if isinstance(group, list) else set()
        return [group] if own.isdisjoint(hexes) else self.as_groups(own - hexes)

    def as_groups(self, hexes: Set[Hex]) -> list[list[str]]:
        wholes = {joined_to(place, hexes) for place in hexes}
        return [self.lists.named(whole) for whole in sorted(wholes, key=min) if len(whole) > 1]


def drop_if_empty(value: Value, key: str) -> None:
    if key in value and not value[key]:
        del value[key]


def _require(kind: str, known: Iterable[str], rules: RuleSet) -> None:
    if kind not in known:
        raise CommandError(f"the {rules.name} rules have no {quote(kind)}")


@edit("paint-terrain", "painting terrain")
def paint_terrain(edited: Edited, kind: str | None, hexes: list[str]) -> None:
    """With no kind, the hexes become clear."""
    change = MapChange(edited)
    rules, places = change.rules_to_draw(), change.hexes(hexes)
    if kind is not None:
        _require(kind, rules.terrain, rules)
    change.paint("terrain", kind, places)
    if kind is None or not is_building(kind):
        change.ungroup(places)


@edit("paint-level", "painting a level")
def paint_level(edited: Edited, kind: str | None, hexes: list[str]) -> None:
    change = MapChange(edited)
    rules = change.rules_to_draw()
    if kind is not None:
        _require(kind, ["1"] if rules.has_levels else [], rules)
    change.paint("levels", kind, change.hexes(hexes))


@edit("draw-line", "drawing a line")
def draw_line(edited: Edited, kind: str, hexsides: list[str]) -> None:
    change = MapChange(edited)
    rules = change.rules_to_draw()
    _require(kind, rules.hexsides, rules)
    if hexsides:
        add_hexsides(change.list_of("hexsides", kind), change.hexsides(hexsides), change.grid)


@edit("erase-lines", "erasing")
def erase_lines(edited: Edited, lines: dict[str, list[str]]) -> None:
    """`lines` has hexsides by kind. A span counts as the line beneath it, so that line stays if it goes."""
    change = MapChange(edited)
    spans = artwork_for(change.rules_to_draw()).spans
    erased = {kind: change.hexsides(names) for kind, names in lines.items()}
    for kind, items in change.each_list("hexsides"):
        remove_hexsides(items, erased.get(kind, set()) | erased.get(spans.get(kind, ""), set()), change.grid)
    for span, line in spans.items():
        _close_gaps(change, line, erased.get(span, set()), erased.get(line, set()))


def _close_gaps(change: MapChange, line: str, bared: Set[Hexside], erased: Set[Hexside]) -> None:
    """Where a span has gone, and the line runs on from both its ends."""
    left = change.hexmap.hexsides.get(line, frozenset()) - erased
    reached = {corner for side in left for corner in ends(side)}
    if gaps := {side for side in bared - erased if reached.issuperset(ends(side))}:
        add_hexsides(change.list_of("hexsides", line), gaps, change.grid)


@edit("group-building", "grouping a building")
def group_building(edited: Edited, hexes: list[str]) -> None:
    """Those of the hexes that touch become one building, and leave any other."""
    change = MapChange(edited)
    change.rules_to_draw()
    wholes = change.hexmap.whole_buildings()
    chosen = change.hexes(hexes).intersection(wholes)
    if not chosen:
        raise CommandError("there is no building there; paint its hexes first")
    if all(wholes[place] == chosen for place in chosen) and "buildings" in change.value:
        return
    if "buildings" not in change.value:  # until now, like hexes that touch were one, and the others stay so
        others = sorted({whole for whole in wholes.values() if len(whole) > 1}, key=min)
        change.value["buildings"] = list(map(change.lists.named, others))
    groups = member(change.value, "buildings", list)
    change.ungroup(chosen)
    groups += change.as_groups(chosen)


@edit("name-place", "naming a place")
def name_place(edited: Edited, place: str, name: str) -> None:
    """An empty name removes it."""
    change = MapChange(edited)
    if len(name) > LONGEST_PLACE_NAME:
        raise CommandError(f"the name of a place is past the limit of {LONGEST_PLACE_NAME} characters")
    found, places = hex_named(change.grid, place, ()), member(change.value, PLACES_NOTE, dict)
    key = next((each for each in places if change.grid.find(each) == found), change.grid.names[found])
    if trimmed(name):
        places[key] = trimmed(name)
    else:
        places.pop(key, None)
        drop_if_empty(change.value, PLACES_NOTE)


@edit("omit-hexes", "changing the map's shape")
def omit_hexes(edited: Edited, hexes: list[str], is_omitted: bool) -> None:
    change = MapChange(edited)
    before, places = change.before, change.hexes(hexes)
    if is_omitted and places >= change.hexmap.grid.names.keys():
        raise CommandError("a map must keep at least one hex")
    # These areas can speak of terrain, which the omitted hexes still have.
    whole = drawable_map(before.map_path, {**change.value, "omit": []}, before.rules, before.boards)
    lists, items = HexLists(whole or change.hexmap), member(change.value, "omit", list)
    if is_omitted:
        lists.add(items, places)
    else:
        lists.remove(items, places)
    drop_if_empty(change.value, "omit")
