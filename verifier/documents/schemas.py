"""The published schemas, cut into the parts that are applied one at a time."""

import json
import os
from functools import cache
from typing import Any

Schema = dict[str, Any]

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


@cache
def published(name: str) -> Schema:
    """A schema file: inside the package when installed, beside it in a checkout."""
    beside = os.path.join(os.path.dirname(_PACKAGE), "schemas", name)
    inside = os.path.join(_PACKAGE, "schemas", name)
    with open(inside if os.path.exists(inside) else beside, encoding="utf-8") as file:
        schema: Schema = json.load(file)
    return schema


def inlined(schema: Any, file: str = "") -> Any:
    """A copy with each `$ref` replaced by what it names, so that no validator ever fetches anything."""
    if isinstance(schema, list):
        return [inlined(item, file) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = {key: inlined(value, file) for key, value in schema.items() if key != "$ref"}
    if "$ref" not in schema:
        return own
    target_file, _, fragment = schema["$ref"].partition("#")
    target = published(target_file or file)
    for key in fragment.split("/")[1:]:
        target = target[key]
    return inlined(target, target_file or file) | own


def envelope(kind: str) -> Schema:
    """A file's schema without the parts that are checked apart: entries, rule sets, embedded files."""
    file = f"{kind}.schema.json"
    schema = _without(published(file), "$defs", "allOf")
    schema["properties"] = {
        key: _without(value, "if", "then", "items") if key in ("scenario", "map", "entries") else value
        for key, value in schema["properties"].items()
    }
    result: Schema = inlined(schema, file)
    return result


def map_schema(terrain: tuple[str, ...], hexsides: tuple[str, ...]) -> Schema:
    """The map schema, which also takes any kinds of terrain that a plug-in adds."""
    schema = envelope("map")
    for key, kinds, shape in (("terrain", terrain, "hexes"), ("hexsides", hexsides, "hexsides")):
        known = schema["properties"][key]["properties"]
        known |= {
            kind: inlined({"$ref": f"map.schema.json#/$defs/{shape}"}) for kind in kinds if kind not in known
        }
    return schema


def _without(schema: Schema, *keys: str) -> Schema:
    return {key: value for key, value in schema.items() if key not in keys}
