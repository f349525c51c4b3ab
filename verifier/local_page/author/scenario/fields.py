"""The fields of the editor's forms. Their kinds, choices, limits and help come from the schema."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from verifier.errors import CommandError, FaultError
from verifier.files.schemas import Schema
from verifier.files.validation import Validator
from verifier.findings import Pointer
from verifier.local_page.author.pointers import GONE, value_at
from verifier.local_page.author.scenario.reading import ScenarioReading

# For the keys and values of every game. A rule set labels its own.
_LABELS = {
    "id": "Name",
    "note": "Notes",
    "turns": "Last turn",
    "half_turn": "The last turn is a half turn",
    "proved_dice": "All dice must be proved",
    "points": "Victory points",
    "when": "Wins",
    "otherwise": "If no condition is met",
    "at_least": "At least",
    "margin": "Lead over the enemy",
    "ratio": "Ratio to the enemy",
    "more_than_enemy": "More than the enemy",
    "fewer_than_enemy": "Loses less than the enemy",
    "enemy_at_least": "The enemy loses at least",
    "own_at_most": "It loses at most",
    "count": "Counted in",
    "kinds": "Only these kinds",
    "units": "Only these units",
    "state": "Units must be",
    "how": "They must be",
}
_CHOICE_LABELS = {
    "end": "at game end",
    "immediately": "at once",
    "player-turn": "after a player turn",
    "game-turn": "after a game turn",
    "good-order": "in Good Order",
    "any": "in any state",
    "true": "yes",
    "false": "no",
}
_FOR_PROGRAMMERS = re.compile(r"^\w+: (?=[a-z])|,? such as [{\[\"].*?[}\]\"](?=\.)")
_NUMBERS = ("integer", "number")


class FormField(NamedTuple):
    kind: str  # text, lines, number, flag, choice, or choices for a list of them
    label: str
    at: Pointer
    value: Any  # as text; a bool for a flag, and a list for choices
    help: str = ""
    choices: Sequence[tuple[str, str]] = ()  # each value with its label
    attributes: Mapping[str, object] = {}  # of the input
    edit: Mapping[str, object] | None = None  # its name and arguments, where it is not set-field
    is_rare: bool = False


def label_of(reading: ScenarioReading, key: str | int) -> str:
    key = str(key)
    return reading.authoring.labels.get(key) or _LABELS.get(key) or key.replace("_", " ").capitalize()


def choice_label(reading: ScenarioReading, value: Any, at: Pointer = ()) -> str:
    """A victory condition has the same words in every game."""
    text = as_text(value)
    own = {} if at[:1] == ("victory",) and "kinds" not in at else reading.authoring.choice_labels
    return own.get(text) or _CHOICE_LABELS.get(text) or re.sub("(?<=[a-z])-(?=[a-z])", " ", text)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def help_in(schema: Schema) -> str:
    text = _FOR_PROGRAMMERS.sub("", schema.get("description", ""))
    return text[:1].upper() + text[1:]


def field_at(
    reading: ScenarioReading,
    at: Pointer,
    label: str = "",
    *,
    choices: Sequence[Any] | None = None,
    unset: str = "",
    as_flag: bool = True,
) -> FormField:
    """`choices` are for a name that the schema leaves free. `unset` is what giving none means."""
    schema, value, key = reading.schema(*at), value_at(reading.value, at), str(at[-1])
    is_required = key in reading.schema(*at[:-1]).get("required", ())
    field = FormField("text", label or label_of(reading, key), at, as_text(value), help_in(schema))
    field = field._replace(is_rare=key in reading.authoring.rare_keys)
    kind, default = schema.get("type"), schema.get("default")
    if kind == "boolean" and as_flag and default is not None:
        return field._replace(kind="flag", value=default if value is None else value is True)
    listed = schema.get("items", {}).get("enum") if choices is None else choices
    if listed is not None and "items" in schema:
        chosen = list(map(as_text, value if isinstance(value, list) else [value] if value else []))
        return field._replace(
            kind="choices", value=chosen, choices=_labelled(reading, at, [*listed, *chosen])
        )
    if choices is None:
        choices = (True, False) if kind == "boolean" else schema.get("enum")
    if choices is not None:
        shown = _labelled(reading, at, [*choices, *([] if value is None else [value])])
        if not is_required or value is None:
            usual = "not set" if default is None else f"{choice_label(reading, default, at)} (default)"
            shown.insert(0, ("", unset or usual))
        return field._replace(kind="choice", choices=shown)
    example = reading.authoring.examples.get(key)
    attributes: dict[str, object] = {
        "placeholder": unset or (f"such as {example}" if example else as_text(default))
    }
    if kind in _NUMBERS:
        step = schema.get("multipleOf", 1 if kind == "integer" else "any")
        limits = {"min": schema.get("minimum"), "max": schema.get("maximum"), "step": step}
        return field._replace(kind="number", attributes=attributes | limits)
    attributes |= {"maxlength": schema.get("maxLength", "") or None}
    if key in ("title", "note"):
        field = field._replace(kind="lines" if key == "note" else "text", help="")
    return field._replace(attributes=attributes)


def _labelled(reading: ScenarioReading, at: Pointer, values: Sequence[Any]) -> list[tuple[str, str]]:
    return list({as_text(each): choice_label(reading, each, at) for each in values}.items())


def typed_value(reading: ScenarioReading, at: Pointer, typed: Any) -> Any:
    """As the schema has it written; None if it is empty. Raises CommandError if it does not fit."""
    schema = reading.schema(*at)
    if not schema:
        raise CommandError(GONE)
    if isinstance(typed, str):
        typed = typed.strip()
    if typed in ("", [], None):
        return None
    key = str(at[-1])
    if isinstance(typed, str) and schema.get("type") in ("array", "object"):
        typed = _list_or_object(typed)
    try:
        value, faults = Validator(schema).conform(typed, label_of(reading, key))
    except FaultError as error:
        faults = list(error.faults)
    if faults and key in reading.authoring.examples:
        raise CommandError(f"{label_of(reading, key)} must be written like {reading.authoring.examples[key]}")
    if faults:
        raise CommandError(faults[0].message)
    return value


def _list_or_object(text: str) -> Any:
    """As JSON, for a plug-in's own values; or as the terms of a ratio, such as "2 to 1" or "2:1"."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return re.split(r"\s*(?:to|[-:,])\s*", text)
