"""Puts one choice into the text of a mapping, or takes one out. All else in it is kept."""

from collections.abc import Sequence
from typing import Any

from verifier.errors import CommandError
from verifier.files.kept_layout import text_with_changes
from verifier.files.parsing import parse
from verifier.text.prose import quote
from verifier.text.spelling import folded

EMPTY_MAPPING = '{"version": 1}\n'


def with_choice(text: str, keys: Sequence[str], choice: str | None) -> str:
    """`text` is that of a sound mapping, and `keys` lead to the choice, as in "steps", a log and a step."""
    mapping = parse(text)
    *outer, last = _as_written(mapping, keys)
    holder = mapping
    for key in outer:
        holder = holder.setdefault(key, {})
    holder[last] = choice
    return text_with_changes(text, mapping)


def without_choice(text: str, keys: Sequence[str]) -> str:
    """An object that this leaves empty goes too."""
    mapping = parse(text)
    _remove(mapping, _as_written(mapping, keys))
    return text_with_changes(text, mapping)


def _as_written(mapping: dict[str, Any], keys: Sequence[str]) -> list[str]:
    """The format's own keys may be written in any letter case."""
    return [next((key for key in mapping if folded(key) == keys[0]), keys[0]), *keys[1:]]


def _remove(holder: dict[str, Any], keys: Sequence[str]) -> None:
    key, *inner = keys
    if key not in holder:
        raise CommandError(f"the mapping has no choice for {quote(key)}")
    if inner:
        _remove(holder[key], inner)
    if not (inner and holder[key]):
        del holder[key]
