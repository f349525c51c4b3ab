"""The entry types and keys of the log's schema that the cheats went through, named as in `fire.sight`."""

from verifier.files.schemas import published

_SHARED = ("origin", "dice_source")  # one definition and one reader serve every type, so each counts once
_NESTED = ("claims", "set", "proof", "origin")
_BY_VALUE = {"end": "reason", "ruling": "action", "forgo": "what", "fire": "sight"}

EXEMPT = {
    "log.version": "it has one value, and any other leaves the file unchecked",
    "log.boards": "the games are on maps of hexes; the boards' hashes are sealed together with the scenario",
}


def _names(kind, key, inner_keys):
    name = key if key in _SHARED else f"{kind}.{key}"
    return {name, *(f"{name}.{inner}" for inner in inner_keys)}


def keys_in_schema(rules):
    schema = published("log.schema.json")

    def resolved(part):
        return schema["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part

    found = {f"log.{key}" for key in schema["properties"]}
    for branch in schema["$defs"][rules]["allOf"]:
        kind = branch["if"]["properties"]["type"]["const"]
        for key, part in resolved(branch["then"])["properties"].items():
            found |= _names(kind, key, resolved(part)["properties"] if key in _NESTED else ())
            if _BY_VALUE.get(kind) == key:
                found.update(f"{kind}.{key}={value}" for value in part["enum"])
    return found


def _differences(entry, honest):
    kind = entry["type"]
    found = {f"{kind}.type"}
    for key in entry.keys() | honest.keys():
        ours, theirs = entry.get(key), honest.get(key)
        if ours != theirs:
            inner = ours if key in _NESTED and ours else {}
            found |= _names(kind, key, [each for each in inner if inner[each] != (theirs or {}).get(each)])
            if _BY_VALUE.get(kind) == key:
                found.add(f"{kind}.{key}={ours}")
    return found


def keys_written(spot, cheat):
    """A key that he only copied from the honest entry does not count."""
    found = {"log.entries", *(f"log.{key}" for key in cheat.log_keys or ())}
    found.update(f"seal.{key}" for key in cheat.seal_keys or ())
    for entry in (*cheat.entries, *(cheat.then or ())):
        is_altered = cheat.replaces and entry["type"] == spot.entry["type"]
        found |= _differences(entry, spot.entry if is_altered else {})
    for entry, honest in zip(cheat.earlier or (), spot.entries, strict=False):
        if entry != honest and entry["type"] == honest["type"]:
            found |= _differences(entry, honest)
    return found
