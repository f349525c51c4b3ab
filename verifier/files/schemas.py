"""The published schemas, cut into the parts that are applied one at a time.

jsonschema_rs makes the schemas that are printed. Those that are applied are inlined here, since it sorts the
keys, whose order messages show, and moves a `$ref` that has a description under an `allOf`, out of tidying's
sight.
"""

import json
import os
from functools import cache
from typing import Any

import jsonschema_rs

Schema = dict[str, Any]

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SUFFIX = ".schema.json"


def shipped(folder: str) -> str:
    """Inside the package when installed, beside it in a checkout."""
    inside = os.path.join(_PACKAGE, folder)
    return inside if os.path.exists(inside) else os.path.join(os.path.dirname(_PACKAGE), folder)


def published_kinds() -> list[str]:
    return sorted(
        name.removesuffix(_SUFFIX) for name in os.listdir(shipped("schemas")) if name.endswith(_SUFFIX)
    )


@cache
def published(name: str) -> Schema:
    with open(os.path.join(shipped("schemas"), name), encoding="utf-8") as file:
        schema: Schema = json.load(file)
    return schema


def inlined(schema: Any, file: str = "") -> Any:
    """With each `$ref` replaced by what it names, so that no validator ever fetches anything.

    What was named is shared, and must not be changed.
    """
    if isinstance(schema, list):
        return [inlined(item, file) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = {key: inlined(value, file) for key, value in schema.items() if key != "$ref"}
    if "$ref" not in schema:
        return own
    target_file, _, fragment = schema["$ref"].partition("#")
    return _named(target_file or file, fragment) | own


@cache
def _named(file: str, fragment: str) -> Any:
    target = published(file)
    for key in fragment.split("/")[1:]:
        target = target[key]
    return inlined(target, file)


def for_one_type(schema: Schema, kind: str) -> Schema:
    """What a schema of entries asks of those of one type, inlined. It is quicker to build and apply."""
    file, _, fragment = schema.get("$ref", "").partition("#/$defs/")
    if fragment and len(schema) == 1:
        schema = published(file)["$defs"][fragment]

    def may_apply(branch: Schema) -> bool:
        wanted = branch.get("if", {}).get("properties", {}).get("type", {})
        return "else" in branch or wanted.get("const", kind) == kind

    branches = list(filter(may_apply, schema.get("allOf", ())))
    result: Schema = inlined(_without(schema, "allOf") | ({"allOf": branches} if branches else {}), file)
    return result


def bundled(kind: str) -> Schema:
    """A schema that needs no other file."""
    files = [each + _SUFFIX for each in published_kinds()]
    registry = jsonschema_rs.Registry([(file, _without(published(file), "$schema")) for file in files])
    whole: Schema = jsonschema_rs.dereference(published(kind + _SUFFIX), registry=registry)
    return whole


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
