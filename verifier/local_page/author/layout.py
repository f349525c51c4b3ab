"""Lays out a map or a scenario as a person would: a list of hexes in full lines, and a unit to a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

_WIDTH = 110
_WIDEST_ITEM = 200  # a unit is easier to read on one long line than on ten short ones
_INDENT = "  "

flat = json.JSONEncoder(ensure_ascii=False).encode


def tidy_text(value: dict[str, Any]) -> str:
    return _opened(value, "") + "\n"


def _member(key: str, value: Any, indent: str) -> str:
    start = f"{indent}{flat(key)}: "
    if not isinstance(value, dict | list) or not value:
        return start + flat(value)
    if not _is_table(value) and len(line := start + flat(value)) < _WIDTH:
        return line
    return start + _opened(value, indent)


def _is_table(value: dict[str, Any] | list[Any]) -> bool:
    """Whether its members are rows, which are read down the page however short they are."""
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value)
    lists = sum(isinstance(item, list) for item in value.values())
    return lists > 1 or any(isinstance(item, dict | list) and _is_table(item) for item in value.values())


def _item(value: Any, indent: str) -> str:
    line = indent + flat(value)
    if isinstance(value, dict | list) and len(line) > _WIDEST_ITEM:
        return indent + _opened(value, indent)
    return line


def _opened(value: dict[str, Any] | list[Any], indent: str) -> str:
    inner = indent + _INDENT
    if isinstance(value, dict):
        members = (_member(key, item, inner) for key, item in value.items())
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if any(isinstance(item, dict | list) for item in value):
        lines: Iterable[str] = (_item(item, inner) for item in value)
    else:
        lines = _filled(map(flat, value), inner)
    return "[\n" + ",\n".join(lines) + f"\n{indent}]"


def _filled(words: Iterable[str], indent: str) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(f"{line}, {word},") > _WIDTH:
            yield line
            line = ""
        line = f"{line}, {word}" if line else indent + word
    yield line
