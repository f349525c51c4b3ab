"""The published schemas, cut into the parts that are applied one at a time.

jsonschema_rs can inline and bundle too, but it sorts the keys, whose order messages and editors show, and
moves what a `$ref` names under an `allOf` if it has keys beside it, where tidying would not find it.
"""

import json
import os
from functools import cache
from itertools import islice
from typing import Any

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
    """A schema that needs no other file: each one that it refers to is among its `$defs`."""
    files = [kind + _SUFFIX]

    def relinked(schema: Any, file: str) -> Any:
        if isinstance(schema, list):
            return [relinked(item, file) for item in schema]
        if not isinstance(schema, dict):
            return schema
        copy = {key: relinked(value, file) for key, value in schema.items()}
        if "$ref" in schema:
            target, _, fragment = schema["$ref"].partition("#")
            target = target or file
            if target not in files:
                files.append(target)
            copy["$ref"] = f"#{fragment}" if target == files[0] else f"#/$defs/{target}{fragment}"
        return copy

    root: Schema = relinked(published(files[0]), files[0])
    for file in islice(files, 1, None):  # it grows as references are followed
        root.setdefault("$defs", {})[file] = relinked(_without(published(file), "$schema"), file)
    return root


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
