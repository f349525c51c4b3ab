"""Says in plain words why a value does not fit its schema."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.validators import extend

from verifier.engine import codes as engine_codes
from verifier.files import powershell
from verifier.files.codes import SCHEMA, UNKNOWN_KEY
from verifier.files.schemas import Schema
from verifier.findings import Fault, Pointer, rules_in
from verifier.maps import codes as map_codes
from verifier.text.prose import clip, counted, listing, nearest, quote, suggestion
from verifier.text.spelling import REMARK_KEYS, is_remark

_RULES = {rule.code: rule for rule in (*rules_in(engine_codes), *rules_in(map_codes))}
_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "an object",
    "string": "a string",
}


def _unique_ids(validator: Any, wanted: bool, instance: Any, schema: Schema) -> Iterator[ValidationError]:
    """`uniqueItems` for lists of names, in linear time. Items of other types fail on their type."""
    if not (wanted and isinstance(instance, list)):
        return
    seen: set[str] = set()
    for item in instance:
        if isinstance(item, str):
            if item in seen:
                yield ValidationError(f"lists {quote(item)} twice")
                return
            seen.add(item)


_Explainer = extend(Draft202012Validator, {"uniqueItems": _unique_ids})  # type: ignore[no-untyped-call]


def explain(value: Any, schema: Schema, subject: str, most: int) -> list[Fault]:
    """Up to `most` faults, each said once. `subject` names the value itself, as in "the entry"."""
    faults: dict[tuple[Pointer, str], Fault] = {}
    for error in _Explainer(schema).iter_errors(value):
        for at, message in _describe(error, subject):
            faults.setdefault((at, message), _fault(error, at, message))
            if len(faults) == most:
                return list(faults.values())
    return list(faults.values())


def _fault(error: ValidationError, at: Pointer, message: str) -> Fault:
    """`x-codes` gives the breach of some keywords a finding code of its own."""
    schema: Any = error.schema
    rule = _RULES.get(schema.get("x-codes", {}).get(error.validator))
    fault = (_with_fix(rule.fault(message, at), error) if rule else None) or SCHEMA.fault(message, at)
    return fault._replace(cause=UNKNOWN_KEY) if error.validator == "additionalProperties" else fault


def _with_fix(fault: Fault, error: ValidationError) -> Fault | None:
    value: Any = error.instance
    schema: Any = error.schema
    match error.validator:
        case "additionalProperties":
            meant = nearest(str(fault.at[-1]), schema["properties"])
            fix = "use one of the known keys, or remove it"
        case "enum":
            meant = nearest(value, schema["enum"]) if isinstance(value, str) else None
            fix = "write one of those"
        case "oneOf" if not any(key in value for choice in schema["oneOf"] for key in choice["required"]):
            meant, fix = None, "add the one that says where it starts"
        case "required" | "minItems":
            meant, fix = None, "give every row, with one result for each column"
        case _:
            return None
    return fault.with_fix(f"write {quote(meant)}", in_json=True) if meant else fault.with_fix(fix)


def _describe(error: ValidationError, subject: str) -> Iterator[tuple[Pointer, str]]:
    at: Pointer = tuple(error.absolute_path)
    value: Any = error.instance
    schema: Any = error.schema
    name = _name(at, subject)
    if error.validator == "additionalProperties":
        known = [*schema.get("properties", ()), *REMARK_KEYS]
        for key in _unknown_keys(value, schema):
            hint = suggestion(key, known) or f"; expected {listing(map(quote, known[:-3] or known), 'or')}"
            yield (*at, key), f"unknown key {quote(key)} in {name}{hint}"
    elif error.validator == "required":
        for key in _absent(schema["required"], value, schema):
            yield at, f"{name} lacks the key {quote(key)}"
    elif error.validator == "oneOf" and isinstance(value, dict):
        keys = [key for choice in schema["oneOf"] for key in choice.get("required", ())]
        given = [quote(key) for key in keys if key in value]
        if given:
            yield at, f"{name} has {listing(given)}, but takes only one of them"
        elif len(_absent(keys, value, schema)) == len(keys):
            yield at, f"{name} needs one of the keys {listing(map(quote, keys), 'or')}"
    elif error.validator != "oneOf":
        yield at, f"{name} {_expectation(error, value, schema)}"


def _unknown_keys(value: dict[str, Any], schema: Schema) -> Iterator[str]:
    known = schema.get("properties", ())
    return (key for key in value if key not in known and not is_remark(key))


def _absent(keys: list[str], value: dict[str, Any], schema: Schema) -> list[str]:
    """The keys that are missing, bar those that are reported as misspelt."""
    misspelt = set()
    if schema.get("additionalProperties") is False:
        known = [*schema.get("properties", ()), *REMARK_KEYS]
        misspelt = {nearest(key, known) for key in islice(_unknown_keys(value, schema), 20)}
    return [key for key in keys if key not in value and key not in misspelt]


def _name(at: Pointer, subject: str) -> str:
    if not at:
        return subject
    last = at[-1]
    return f"item {last + 1} of {_name(at[:-1], subject)}" if isinstance(last, int) else quote(last)


def _expectation(error: ValidationError, value: Any, schema: Schema) -> str:
    wanted: Any = error.validator_value
    match error.validator:
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else wanted
            names = listing((_TYPE_NAMES[kind] for kind in kinds), "or")
            return f"must be {names}, not {quote(value)}{powershell.depth_hint(value, kinds)}"
        case "enum":
            hint = suggestion(value, map(str, wanted)) if isinstance(value, str) else ""
            return f"must be {listing(map(quote, wanted), 'or', most=30)}, not {quote(value)}{hint}"
        case "const":
            return f"must be {quote(wanted)}, not {quote(value)}"
        case "minimum" | "maximum" if "minimum" in schema and "maximum" in schema:
            return f"must be from {schema['minimum']:,} to {schema['maximum']:,}, not {quote(value)}"
        case "minimum":
            return f"must be {wanted} or more, not {quote(value)}"
        case "minItems" | "minLength" | "minProperties" if not value and wanted == 1:
            return "must not be empty"
        case "minItems" | "maxItems":
            bound = "at least " if error.validator == "minItems" else "at most "
            exact = schema.get("minItems") == schema.get("maxItems")
            return f"must hold {'' if exact else bound}{counted(wanted, 'item')}, not {len(value):,}"
        case "uniqueItems":
            return error.message
        case "pattern":
            return f"must match {wanted}, not {quote(value)}"
        case "not":
            return f"is not allowed here. {schema.get('description', '')}".strip()
    return f"is not valid: {clip(error.message, 200)}"
