"""The schemas of a plug-in's entries and units. What every game has is cut from the published ones."""

from collections.abc import Mapping, Sequence
from typing import Any

from verifier.files.schemas import Schema, inlined

AS_PUBLISHED = (
    "setup",
    "exit",
    "end",
    "note",
    "take-back",
    "protest",
    "ruling",
    "agree",
    "accept",
    "join",
    "seal",
)
_OF_ANY_UNIT = ("id", "side", "hex", "enters", "setup", "points")


def _entry(name: str) -> Schema:
    schema: Schema = inlined({"$ref": f"log.schema.json#/$defs/{name}"})
    return schema


def _with(schema: Schema, keys: Mapping[str, Any], *, required: bool = False) -> Schema:
    """A key whose schema is None is left out."""
    known = {key: value for key, value in {**schema["properties"], **keys}.items() if value is not None}
    needed = [
        key for key in dict.fromkeys([*schema["required"], *(keys if required else ())]) if key in known
    ]
    return schema | {"properties": known, "required": needed}


def for_entries(phases: Sequence[str], actions: Mapping[str, Mapping[str, Any]]) -> Schema:
    kinds = {name: _entry(name) for name in AS_PUBLISHED} | {
        "phase": _with(_entry("1812-phase"), {"phase": {"enum": list(phases)}}),
        "move": _with(_entry("1812-move"), dict.fromkeys(("march", "dice", "dice_source"))),
        "roll": _with(_entry("1812-roll"), {"claims": None}),
        "edit": _entry("1812-edit"),
    }
    for name, keys in actions.items():
        kinds[name] = _with(_entry("exit"), {"type": {"const": name}, **keys}, required=True)
    return {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(kinds)}},
        "allOf": [
            {"if": {"required": ["type"], "properties": {"type": {"const": name}}}, "then": schema}
            for name, schema in kinds.items()
        ],
    }


def for_scenario(phases: Sequence[str], unit_keys: Mapping[str, Any]) -> Schema:
    unit = inlined({"$ref": "scenario.schema.json#/$defs/1812/properties/units/items"})
    others = dict.fromkeys(key for key in unit["properties"] if key not in _OF_ANY_UNIT)
    return {
        "properties": {
            "start": {"properties": {"phase": {"enum": list(phases)}}},
            "units": {"items": _with(unit, {**others, **unit_keys}, required=True)},
        }
    }
