"""Reads and changes a value by its pointer, in a map or a scenario that may not fit its schema."""

from collections.abc import Iterator, Sequence
from typing import Any

from verifier.errors import CommandError
from verifier.files.parsing import MAX_NESTING
from verifier.findings import Pointer
from verifier.text.spelling import is_remark

GONE = "that is no longer in the scenario, or is not written as it should be"


def value_at(value: Any, at: Sequence[str | int], default: Any = None) -> Any:
    for step in at:
        is_member = isinstance(value, dict) and step in value
        is_item = isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value)
        if not (is_member or is_item):
            return default
        value = value[step]
    return value


def items_at(value: Any, at: Pointer) -> Iterator[tuple[Pointer, Any]]:
    """Of a list. Anything else stands for a list of itself."""
    found = value_at(value, at)
    if isinstance(found, list):
        yield from (((*at, index), item) for index, item in enumerate(found))
    elif found is not None:
        yield at, found


def keys_at(value: Any, at: Pointer) -> list[str]:
    """Of an object, without its remarks."""
    found = value_at(value, at)
    return [key for key in found if not is_remark(key)] if isinstance(found, dict) else []


def put_at(value: Any, at: Sequence[str | int], new: Any) -> None:
    """Objects that are missing on the way are made."""
    if not 0 < len(at) <= MAX_NESTING:
        raise CommandError(GONE)
    for step in at[:-1]:
        if isinstance(value, dict) and isinstance(step, str):
            value.setdefault(step, {})
        value = value_at(value, [step])
    is_member = isinstance(value, dict) and isinstance(at[-1], str)
    if not is_member and value_at(value, at[-1:]) is None:
        raise CommandError(GONE)
    value[at[-1]] = new


def drop_at(value: Any, at: Sequence[str | int]) -> None:
    if at and value_at(value, at, ...) is not ...:
        del value_at(value, at[:-1])[at[-1]]


def replace_key(members: dict[str, Any], old: str, new: str, value: Any) -> None:
    """The new key stands where the old one did, so that the file reads as before."""
    pairs = [(new, value) if key == old else (key, item) for key, item in members.items()]
    members.clear()
    members.update(pairs)
    members[new] = value
