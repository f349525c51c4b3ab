"""Places, moves, copies, renames and removes units.

A `where` is {"hex": NAME}; {"with": INDEX}, for the area of that unit; or {"new": "setup" or "enters"}.
"""

from collections.abc import Collection, Sequence
from copy import deepcopy
from itertools import count
from string import digits
from typing import Any

from verifier.errors import CommandError
from verifier.local_page.author.edits import Edited, edit
from verifier.local_page.author.pointers import GONE, put_at, replace_key, value_at
from verifier.local_page.author.scenario.fields import typed_value
from verifier.local_page.author.scenario.reading import ScenarioReading, reading_of
from verifier.local_page.author.scenario.references import ENTERS, SETUP, lists_of_units, mentions_of_units
from verifier.text.spelling import folded, trimmed

Start = tuple[str, Any]  # the key that says where a unit starts, and its value


def _start_at(reading: ScenarioReading, where: dict[str, Any]) -> Start:
    grid = reading.printed.grid
    if isinstance(where.get("hex"), str) and (place := grid.find(where["hex"])) is not None:
        return "hex", grid.names[place]
    if type(where.get("with")) is int and reading.unit(where["with"]):
        if start := reading.start_of(where["with"]):
            return start
    elif where.get("new") == SETUP:
        return SETUP, {"hexes": []}
    elif where.get("new") == ENTERS:
        return ENTERS, {"turn": value_at(reading.value, ("start", "turn"), 1), "hexes": []}
    raise CommandError("there is no such place; choose a hex of the map")


def _put(reading: ScenarioReading, unit: dict[str, Any], start: Start) -> None:
    old = [key for key in unit if key in ("hex", SETUP, ENTERS, reading.authoring.holder_key)]
    for key in old[1:]:
        del unit[key]
    replace_key(unit, old[0] if old else start[0], start[0], deepcopy(start[1]))


def _hand_over(reading: ScenarioReading, indexes: Sequence[int]) -> None:
    """Each of these that another unit could hold goes to the likeliest of those that start where it does.

    So does one that was already there, if until now there was nobody to hold it.
    """
    now, key = reading.with_units(reading.units), reading.authoring.holder_key
    arrived = {now.id_of(index) for index in indexes}
    loose = (index for index in now.pieces if key and key not in now.units[index])
    for index in [each for each in loose if now.authoring.takes(now.pieces[each], key)]:
        beside = [piece for other, piece in now.pieces.items() if _start_together(now, index, other)]
        holders = now.authoring.holders(now.pieces[index], beside)
        if holders and (index in indexes or all(holder.id in arrived for holder in holders)):
            _put(now, now.units[index], (key, holders[0].id))
            now = reading.with_units(reading.units)


def _start_together(reading: ScenarioReading, one: int, other: int) -> bool:
    place = reading.hex_of(one)
    return (
        reading.start_of(one) == reading.start_of(other) if place is None else place == reading.hex_of(other)
    )


def _unused_id(reading: ScenarioReading, stem: str) -> str:
    """Not one that a removed unit has left behind in the victory conditions, nor the name of a hex."""
    mentioned = (name for _, name in mentions_of_units(reading.value, reading.authoring))
    taken = {*map(folded, mentioned), *(folded(str(unit.get("id"))) for unit in reading.units)}
    names = (f"{stem}{number}" for number in count(1))
    return next(
        name for name in names if folded(name) not in taken and reading.printed.grid.find(name) is None
    )


def _id_prefix(sides: Sequence[str], side: str, stem: str) -> str:
    """One letter and a number would look like a hex."""
    letters = ["".join(filter(str.isalnum, each)).upper() for each in (side, *sides)]
    is_telling = stem and letters[1][:1] != letters[2][:1]
    return letters[0][: 1 if is_telling else 2] + stem


def new_unit(reading: ScenarioReading, side: str, values: dict[str, Any], start: Start) -> dict[str, Any]:
    """From what a form or the stock gives, less what means nothing for such a unit."""
    side = reading.side(side)
    given = {key: typed_value(reading, ("units", 0, key), value) for key, value in values.items()}
    given = {key: value for key, value in given.items() if value is not None}
    schema, authoring = reading.schema("units", 0), reading.authoring
    if missing := [key for key in schema["required"] if key not in (*given, "id", "side")]:
        raise CommandError(f"a unit needs its {authoring.labels.get(missing[0], missing[0]).lower()}")
    unfaced = {key: value for key, value in given.items() if key not in authoring.facing_keys}
    piece = reading.with_units([{"id": "new", "side": side, **unfaced, start[0]: start[1]}]).pieces.get(0)
    taken = {key: value for key, value in given.items() if piece is None or authoring.takes(piece, key)}
    stem = _id_prefix(reading.sides, side, authoring.id_stem(piece) if piece else "")
    return {"id": _unused_id(reading, stem), "side": side, **taken, start[0]: deepcopy(start[1])}


@edit("place-unit", "placing a unit")
def place_unit(edited: Edited, side: str, values: dict[str, Any], where: dict[str, Any]) -> list[int]:
    reading = reading_of(edited)
    reading.units.append(new_unit(reading, side, values, _start_at(reading, where)))
    placed = [len(reading.units) - 1]
    _hand_over(reading, placed)
    return placed


def _with_what_they_hold(reading: ScenarioReading, indexes: Collection[int]) -> list[int]:
    for index in indexes:
        reading.unit(index)
    return [
        each for each in range(len(reading.units)) if each in indexes or reading.holder_of(each) in indexes
    ]


def _facings_by_compass(reading: ScenarioReading, index: int) -> dict[str, str]:
    """A facing that is written as two hexes would be wrong anywhere else."""
    if index not in reading.pieces:
        return {}
    face, authoring = reading.pieces[index].face(), reading.authoring
    corners = zip(authoring.facing_keys, (face.facing, face.aim), strict=False)
    return {
        key: authoring.facings[at] for key, at in corners if key in reading.units[index] and at is not None
    }


@edit("move-units", "moving units")
def move_units(edited: Edited, indexes: list[int], where: dict[str, Any]) -> list[int]:
    reading = reading_of(edited)
    start, moved = _start_at(reading, where), _with_what_they_hold(reading, indexes)
    loose = [index for index in moved if reading.holder_of(index) not in moved]
    for index, facings in [(index, _facings_by_compass(reading, index)) for index in moved]:
        reading.units[index].update(facings)
    for index in loose:
        _put(reading, reading.units[index], start)
    _hand_over(reading, loose)
    return indexes


@edit("copy-units", "copying units")
def copy_units(edited: Edited, indexes: list[int], where: dict[str, Any]) -> list[int]:
    reading = reading_of(edited)
    start, originals = _start_at(reading, where), _with_what_they_hold(reading, indexes)
    holders = {index: reading.holder_of(index) for index in originals}
    copies = {
        index: deepcopy(reading.units[index]) | _facings_by_compass(reading, index) for index in originals
    }
    first = len(reading.units)
    for index, copy in copies.items():
        copy["id"] = _unused_id(reading, reading.id_of(index).rstrip(digits))
        reading.units.append(copy)
    for index, copy in copies.items():
        holder = holders[index]
        _put(
            reading, copy, (reading.authoring.holder_key, copies[holder]["id"]) if holder in copies else start
        )
    added = list(range(first, len(reading.units)))
    _hand_over(reading, added)
    return added


@edit("remove-units", "removing units")
def remove_units(edited: Edited, indexes: list[int]) -> None:
    """A list of units that would be left empty keeps the id, for the lint: without it, all would count."""
    reading = reading_of(edited)
    removed = _with_what_they_hold(reading, indexes)
    kept = [index for index in range(len(reading.units)) if index not in removed]
    gone = {folded(reading.id_of(index)) for index in removed} - {
        folded(reading.id_of(each)) for each in kept
    }
    for at in lists_of_units(reading.value, reading.authoring):
        if isinstance(names := value_at(reading.value, at), list):
            rest = [name for name in names if folded(str(name)) not in gone]
            if len(rest) >= (0 if at[0] == "options" else 1):
                names[:] = rest
    reading.units[:] = [reading.units[index] for index in kept]


@edit("rename-unit", "renaming a unit")
def rename_unit(edited: Edited, index: int, text: str) -> None:
    reading = reading_of(edited)
    unit, name = reading.unit(index), trimmed(text)
    if not typed_value(reading, ("units", index, "id"), name):
        raise CommandError("a unit needs a name")
    if any(
        other != index and folded(reading.id_of(other)) == folded(name) for other in range(len(reading.units))
    ):
        raise CommandError(f"another unit is already called {name}; choose another name")
    for at, mentioned in mentions_of_units(reading.value, reading.authoring):
        if reading.index_of(mentioned) == index:
            put_at(reading.value, at, name)
    unit["id"] = name


@edit("change-side", "changing a unit's side")
def change_side(edited: Edited, index: int, text: str) -> None:
    reading = reading_of(edited)
    for each in _with_what_they_hold(reading, [index]):
        reading.units[each]["side"] = reading.side(text)


@edit("hand-over", "changing who holds a unit")
def hand_over(edited: Edited, index: int, text: str) -> None:
    """`text` is the holder's id. With none, the unit stays where its holder is."""
    reading = reading_of(edited)
    unit, key = reading.unit(index), reading.authoring.holder_key
    if text and reading.index_of(text) is None:
        raise CommandError(GONE)
    start = (key, text) if text else reading.start_of(index)
    if not key or start is None:
        raise CommandError("choose a holder for it, or move it to a hex")
    unit.update(_facings_by_compass(reading, index))
    _put(reading, unit, start)
