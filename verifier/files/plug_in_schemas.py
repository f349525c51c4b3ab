"""The schemas of a plug-in's entries and units, built from the definitions that every game shares."""

from collections.abc import Iterable, Mapping, Sequence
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
_MOST_DICE = 20


def _of_log(name: str) -> Schema:
    return {"$ref": f"log.schema.json#/$defs/{name}"}


def _of_scenario(name: str) -> Schema:
    return {"$ref": f"scenario.schema.json#/$defs/{name}"}


def _object(required: Iterable[str], properties: Mapping[str, Any]) -> Schema:
    """It takes no other keys but remarks."""
    return {
        "type": "object",
        "required": list(dict.fromkeys(required)),
        "properties": dict(properties),
        "patternProperties": {r"^(\$schema|title|note)$": _of_log("text"), "^x-": True},
        "additionalProperties": False,
    }


def _entry(kind: str, required: Iterable[str], properties: Mapping[str, Any]) -> Schema:
    return _object(required, {"type": {"const": kind}, **properties, "origin": _of_log("origin")})


def _one_of(*keys: str) -> Schema:
    return {"oneOf": [{"required": [key]} for key in keys]}


def _roll_keys(fewest: int, most: int) -> Schema:
    return {
        "dice": {"type": "array", "minItems": fewest, "maxItems": most, "items": _of_log("die")},
        "dice_source": _of_log("dice-source"),
        "claims": _object((), {"result": _of_log("name")}),
    }


def _common_entries(phases: Sequence[str]) -> dict[str, Schema]:
    units, on_behalf = {"units": _of_log("units")}, {"on_behalf": _of_log("on-behalf")}
    turn = {"type": "integer", "minimum": 1, "maximum": 1_000_000, "x-limit": "turns"}
    heading = {"phase": {"enum": list(phases)}, "side": _of_log("name"), "turn": turn}
    cost = _object((), {"cost": {"type": "number", "minimum": 0}})
    journey = {"path": _of_log("path"), "to": _of_log("hex"), "claims": cost}
    purpose = _of_log("name") | {"type": ["string", "integer"], "minimum": 1}
    roll = {**_roll_keys(1, _MOST_DICE), "proof": _of_log("proof"), "for": purpose}
    changes = {
        "hex": _of_log("hex") | {"type": ["string", "null"]},
        "status": {"enum": ["good-order", "off-map", "eliminated"]},
        "marks": {"type": "array", "maxItems": 20, "items": _of_log("name")},
    }
    edit = {"set": _object((), changes) | {"minProperties": 1}, "reason": _of_log("text")}
    return {name: _of_log(name) for name in AS_PUBLISHED} | {
        "phase": _entry("phase", ["phase"], heading | on_behalf),
        "move": _entry("move", ["units"], units | journey) | _one_of("path", "to"),
        "roll": _entry("roll", ["dice"], roll | units | on_behalf),
        "edit": _entry("edit", ["units", "set", "reason"], units | edit),
    }


def for_action(kind: str, keys: Mapping[str, Any], dice: int) -> Schema:
    """`dice` is how many its roll has, if it has one that can be owed."""
    roll = _roll_keys(dice, dice) if dice else {}
    return _entry(kind, ["units", *keys], {"units": _of_log("units"), **keys, **roll})


def for_entries(phases: Sequence[str], actions: Mapping[str, Schema]) -> Schema:
    kinds = {**_common_entries(phases), **actions}
    return {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(kinds)}},
        "allOf": [
            {"if": {"required": ["type"], "properties": {"type": {"const": name}}}, "then": inlined(schema)}
            for name, schema in kinds.items()
        ],
    }


def for_scenario(phases: Sequence[str], unit_keys: Mapping[str, Any]) -> Schema:
    common = {
        "id": _of_scenario("name"),
        "side": _of_scenario("name"),
        **{key: _of_scenario(key) for key in ("hex", "enters", "setup")},
        "points": {"type": "integer", "minimum": 0, "maximum": 1_000_000},
    }
    unit = _object(["id", "side", *unit_keys], {**common, **unit_keys}) | _one_of("hex", "enters", "setup")
    return {
        "properties": {
            "start": {"properties": {"phase": {"enum": list(phases)}}},
            "units": {"items": inlined(unit | {"x-codes": {"oneOf": "unplaced-unit"}})},
        }
    }
