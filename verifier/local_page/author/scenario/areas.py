"""Areas: the hexes that one has, how it is typed, and what painting does to it."""

import re
from collections.abc import Sequence
from typing import Any

from verifier.errors import CommandError
from verifier.findings import Pointer
from verifier.hexes.coordinates import Hex
from verifier.local_page.author.edits import Edited, edit
from verifier.local_page.author.pointers import GONE, drop_at, put_at, value_at
from verifier.local_page.author.scenario.reading import ScenarioReading, reading_of
from verifier.text.spelling import trimmed


def _items(written: Any) -> list[str]:
    """Its hexes and phrases. A place of several hexes is a list within the list."""
    if isinstance(written, list):
        return [item for each in written for item in _items(each)]
    return [written] if isinstance(written, str) else []


def hexes_of(reading: ScenarioReading, written: Any, key: str | int = "hexes") -> frozenset[Hex]:
    if key == "buildings":
        return frozenset[Hex]().union(*reading.areas.buildings(_items(written), ()))
    return reading.areas.hexes(_items(written), ())


def is_in_words(reading: ScenarioReading, written: Any) -> bool:
    return any(reading.printed.grid.find(item) is None for item in _items(written))


def as_typed(reading: ScenarioReading, written: Any) -> str:
    """A phrase may have commas of its own, and a plus joins the hexes of one place."""
    items = written if isinstance(written, list) else [written]
    between = "; " if is_in_words(reading, written) else ", "
    return between.join(" + ".join(_items(item)) for item in items)


def _from_typed(reading: ScenarioReading, text: str, key: str | int) -> Any:
    grid, items = reading.printed.grid, list[Any]()
    for phrase in filter(None, map(trimmed, text.split(";"))):
        words = list(filter(None, re.split("[, ]", re.sub(r" ?\+ ?", "+", phrase))))
        are_hexes = all(grid.find(name) is not None for word in words for name in word.split("+"))
        for item in words if are_hexes else [phrase]:
            joined = list(map(trimmed, item.split("+")))
            items += [joined] if len(joined) > 1 and key == "places" else joined
    return items[0] if len(items) == 1 and key != "places" and is_in_words(reading, items) else items


def _write(reading: ScenarioReading, at: Pointer, written: Any) -> None:
    if written or at[-1] in reading.schema(*at[:-1]).get("required", ()):
        put_at(reading.value, at, written)
    else:
        drop_at(reading.value, at)


def _checked(reading: ScenarioReading, targets: Sequence[Sequence[str | int]]) -> list[Pointer]:
    if not targets or not all("x-hex" in _innermost(reading, at) for at in targets):
        raise CommandError(GONE)
    return [tuple(at) for at in targets]


def _innermost(reading: ScenarioReading, at: Sequence[str | int]) -> Any:
    return reading.schema(*at).get("items", {})


@edit("type-area", "changing an area")
def type_area(edited: Edited, targets: list[list[str | int]], text: str) -> None:
    """Units that share an area each have a copy of it, so there may be several `targets`."""
    reading = reading_of(edited)
    for at in _checked(reading, targets):
        _write(reading, at, _from_typed(reading, text, at[-1]))


@edit("paint-area", "painting an area")
def paint_area(edited: Edited, targets: list[list[str | int]], hexes: list[str], erase: bool) -> None:
    """Words stay words, unless the stroke changes which hexes the area has."""
    reading = reading_of(edited)
    stroke = frozenset(place for place in map(reading.played.grid.find, hexes) if place is not None)
    for at in _checked(reading, targets):
        written, key = value_at(reading.value, at), at[-1]
        if key == "buildings" and not (stroke := hexes_of(reading, reading.names(stroke), key)):
            raise CommandError("there is no building there; paint a hex of one")
        before = hexes_of(reading, written, key)
        after = before - stroke if erase else before | stroke
        if after == before:
            continue
        if key == "places":
            _write(reading, at, _places_within(reading, written, after) + reading.names(after - before))
        elif key == "buildings":
            _write(reading, at, reading.names(map(min, reading.areas.buildings(reading.names(after), ()))))
        else:
            _write(reading, at, reading.names(after))


def _places_within(reading: ScenarioReading, written: Any, kept: frozenset[Hex]) -> list[Any]:
    """A place of several hexes stays one place."""
    if not isinstance(written, list):
        return []
    places = []
    for place in written:
        hexes = hexes_of(reading, place)
        if hexes <= kept:
            places.append(place)
        elif hexes & kept:
            places.append(reading.names(hexes & kept))
    return places
