"""Changes one field of a form, the sides, the special rules and the list of victory conditions."""

from copy import deepcopy
from typing import Any

from verifier.errors import CommandError
from verifier.files.parsing import MAX_NESTING
from verifier.findings import Pointer
from verifier.local_page.author.edits import Edited, edit, member
from verifier.local_page.author.pointers import GONE, drop_at, put_at, replace_key, value_at
from verifier.local_page.author.scenario.fields import typed_value
from verifier.local_page.author.scenario.reading import ScenarioReading, reading_of
from verifier.local_page.author.scenario.references import conditions_in, mentions_of_sides, objects_by_side
from verifier.text.spelling import folded, lowered

_WITH_EDITS_OF_THEIR_OWN = ("version", "rules", "map", "sides")
# What a new part of a victory condition begins with.
_NEW_PARTS: dict[str, dict[str, Any]] = {
    "control": {},
    "exit": {"hexes": [], "at_least": 1},
    "losses": {"enemy_at_least": 1},
    "forces": {"at_least": 1},
    "clear": {},
    "taken": {},
}


def _drop_and_tidy(scenario: Any, at: Pointer) -> None:
    """With any object or list that this leaves empty, unless an empty one means something."""
    drop_at(scenario, at)
    outer = at[:-1]
    is_needless = outer and (
        outer[-1] == "only" or outer[0] in ("options", "start", "tables", "special_rules")
    )
    if is_needless and not value_at(scenario, outer):
        _drop_and_tidy(scenario, outer)


def _changeable(at: list[str | int]) -> Pointer:
    if not 0 < len(at) <= MAX_NESTING:
        raise CommandError(GONE)
    if at[0] in _WITH_EDITS_OF_THEIR_OWN or (at[0] == "units" and len(at) <= 2):
        raise CommandError(GONE)
    return tuple(at)


@edit("set-field", "changing a value")
def set_field(edited: Edited, targets: list[list[str | int]], text: str | list[str]) -> None:
    """Empty text takes the value out."""
    reading = reading_of(edited)
    for at in map(_changeable, targets):
        value = typed_value(reading, at, text)
        if value is not None:
            put_at(reading.value, at, value)
        elif at[-1] in reading.schema(*at[:-1]).get("required", ()):
            raise CommandError("that cannot be left empty")
        else:
            _drop_and_tidy(reading.value, at)


@edit("take-out", "removing something")
def take_out(edited: Edited, at: list[str | int]) -> None:
    _drop_and_tidy(edited.scenario, _changeable(at))


@edit("list-name", "changing an option")
def list_name(edited: Edited, option: str, name: str, text: str) -> None:
    """Puts a side or a unit on the list that an option has, if `text` is "true", or takes it off."""
    reading = reading_of(edited)
    lists = (*reading.authoring.options_listing_sides, *reading.authoring.options_listing_units)
    is_known = name in reading.sides or reading.index_of(name) is not None
    if option not in lists or not is_known or text not in ("true", "false"):
        raise CommandError(GONE)
    names = member(member(edited.scenario, "options", dict), option, list)
    names[:] = [each for each in names if folded(str(each)) != folded(name)]
    if text == "true":
        names.append(name)
    elif not names:
        _drop_and_tidy(edited.scenario, ("options", option))


@edit("rename-side", "renaming a side")
def rename_side(edited: Edited, index: int, text: str) -> None:
    reading = reading_of(edited)
    scenario, authoring = reading.value, reading.authoring
    new = typed_value(reading, ("sides", index), lowered(text))
    if index not in (0, 1) or not new:
        raise CommandError("a side needs a name")
    old, other = reading.sides[index], reading.sides[1 - index]
    if folded(new) == folded(other):
        raise CommandError(f"the other side is already called {other}")
    scenario["sides"][index] = new
    if folded(old) == folded(other):  # nothing says which of the two is meant elsewhere
        return
    for number, unit in enumerate(reading.units):
        if reading.side_of(number) == old:
            unit |= {key: unit.get(key, value) for key, value in authoring.kept_on_renaming(old, new).items()}
    for at, name in mentions_of_sides(scenario, authoring):
        if folded(name) == folded(old):
            put_at(scenario, at, new)
    for at in objects_by_side(scenario, authoring):
        by_side = value_at(scenario, at)
        for key in [key for key in by_side if folded(key) == folded(old)]:
            replace_key(by_side, key, new, by_side[key])


@edit("first-side", "changing who moves first")
def first_side(edited: Edited, text: str) -> None:
    reading = reading_of(edited)
    if reading.side(text) == reading.sides[1]:
        edited.scenario["sides"].reverse()


@edit("add-rule", "adding a special rule")
def add_rule(edited: Edited, text: str) -> None:
    if rule := typed_value(reading_of(edited), ("special_rules", 0), text):
        member(edited.scenario, "special_rules", list).append(rule)


@edit("reword-rule", "changing a special rule")
def reword_rule(edited: Edited, index: int, text: str) -> None:
    reading, at = reading_of(edited), ("special_rules", index)
    if not (words := typed_value(reading, at, text)):
        _drop_and_tidy(reading.value, at)
    else:
        put_at(reading.value, at if isinstance(value_at(reading.value, at), str) else (*at, "text"), words)


def _new_part(key: str) -> dict[str, Any]:
    if key not in _NEW_PARTS:
        raise CommandError("choose what the side must do")
    return {key: deepcopy(_NEW_PARTS[key])}


@edit("add-condition", "adding a way to win")
def add_condition(edited: Edited, side: str, text: str) -> Pointer:
    conditions = member(member(edited.scenario, "victory", dict), "conditions", list)
    conditions.append({"side": reading_of(edited).side(side), **_new_part(text)})
    return ("victory", "conditions", len(conditions) - 1, text)


def _condition(reading: ScenarioReading, index: int) -> dict[str, Any]:
    at = ("victory", "conditions", index)
    if at not in conditions_in(reading.value):
        raise CommandError(GONE)
    condition: dict[str, Any] = value_at(reading.value, at)
    return condition


@edit("add-part", "adding to a way to win")
def add_part(edited: Edited, index: int, text: str) -> Pointer:
    _condition(reading_of(edited), index).setdefault(text, _new_part(text)[text])
    return ("victory", "conditions", index, text)


@edit("raise-condition", "reordering the ways to win")
def raise_condition(edited: Edited, index: int) -> None:
    _condition(reading_of(edited), index)
    conditions = edited.scenario["victory"]["conditions"]
    conditions.insert(max(0, index - 1), conditions.pop(index))


@edit("remove-condition", "removing a way to win")
def remove_condition(edited: Edited, index: int) -> None:
    """Whatever else is said of victory stays, for the way that takes the place of the last."""
    _condition(reading_of(edited), index)
    conditions = edited.scenario["victory"]["conditions"]
    del conditions[index]
    if edited.scenario["victory"] == {"conditions": []}:
        del edited.scenario["victory"]
