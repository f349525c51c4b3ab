"""Lays out JSON as a person would: a list of hexes in full lines, and a unit or an entry to a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

WIDTH = 110
_WIDEST_ITEM = 200  # a unit is easier to read on one long line than on ten short ones
_MOST_LAID_OUT = 20_000  # in a log, a longer list or object is for no reader, and stays on one line

flat = json.JSONEncoder(ensure_ascii=False).encode


def tidy_text(value: dict[str, Any]) -> str:
    """Of a map, a scenario or a mapping."""
    return TidyLayout().opened(value, "") + "\n"


def log_bytes(log: dict[str, Any]) -> bytes:
    """One entry a line, so that a finding's line is easy to find."""
    head = (f" {json.dumps(key)}: {_in_log(value)},\n" for key, value in log.items() if key != "entries")
    entries = b",".join(b"\n  " + flat(entry).encode() for entry in log["entries"])
    return b'{\n%b "entries": [%b\n ]\n}\n' % (b"".join(map(str.encode, head)), entries)


def _in_log(value: Any, indent: str = " ", depth: int = 3) -> str:
    """What stands above the entries is not for editing, so it takes few lines."""
    text, inner = flat(value), indent + " "
    if depth == 0 or len(text) + len(indent) <= WIDTH:
        return text
    if isinstance(value, dict) and len(value) <= _MOST_LAID_OUT:
        del text
        members = (f"{inner}{flat(key)}: {_in_log(item, inner, depth - 1)}" for key, item in value.items())
        return _enclosed("{}", members, indent)
    is_list = isinstance(value, list) and len(value) <= _MOST_LAID_OUT
    if is_list and all(isinstance(item, dict) or _is_sentence(item) for item in value):
        return _enclosed("[]", (inner + flat(item) for item in value), indent)
    return text


def _is_sentence(value: Any) -> bool:
    return isinstance(value, str) and value.count(" ") > 2


def _enclosed(brackets: str, lines: Iterable[str], indent: str) -> str:
    return f"{brackets[0]}\n" + ",\n".join(lines) + f"\n{indent}{brackets[1]}"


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
            return _enclosed("{}", members, indent)
        if is_plain_list(value):
            lines = filled(map(flat, value), inner)
        else:
            lines = (inner + self.item(item, inner) for item in value)
        return _enclosed("[]", lines, indent)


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
