"""Lays out a map or a scenario as a person would: a list of hexes in full lines, and a unit to a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

WIDTH = 110
_WIDEST_ITEM = 200  # a unit is easier to read on one long line than on ten short ones

flat = json.JSONEncoder(ensure_ascii=False).encode


def tidy_text(value: dict[str, Any]) -> str:
    return TidyLayout().opened(value, "") + "\n"


class TidyLayout(NamedTuple):
    """Each method gives a value's text. `indent` is that of the line on which the value begins."""

    step: str = "  "

    def member(self, key: str, value: Any, indent: str) -> str:
        if not isinstance(value, dict | list) or not value:
            return flat(value)
        if not _is_table(value) and len(f"{indent}{flat(key)}: {flat(value)}") < WIDTH:
            return flat(value)
        return self.opened(value, indent)

    def item(self, value: Any, indent: str) -> str:
        if isinstance(value, dict | list) and len(indent + flat(value)) > _WIDEST_ITEM:
            return self.opened(value, indent)
        return flat(value)

    def opened(self, value: dict[str, Any] | list[Any], indent: str) -> str:
        inner = indent + self.step
        if isinstance(value, dict):
            members = (f"{inner}{flat(key)}: {self.member(key, item, inner)}" for key, item in value.items())
            return "{\n" + ",\n".join(members) + f"\n{indent}}}"
        if is_plain_list(value):
            lines = filled(map(flat, value), inner)
        else:
            lines = (inner + self.item(item, inner) for item in value)
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"


def is_plain_list(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)


def _is_table(value: dict[str, Any] | list[Any]) -> bool:
    """Whether its members are rows, which are read down the page however short they are."""
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value)
    lists = sum(isinstance(item, list) for item in value.values())
    return lists > 1 or any(isinstance(item, dict | list) and _is_table(item) for item in value.values())


def filled(words: Iterable[str], indent: str) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(f"{line}, {word},") > WIDTH:
            yield line
            line = ""
        line = f"{line}, {word}" if line else indent + word
    if line:
        yield line
