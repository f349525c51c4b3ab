"""Writes a changed value into a file's old text, so that whatever has not changed stays as it was typed."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from verifier.files.layout import WIDTH, TidyLayout, filled, flat, is_plain_list, tidy_text

_read_at = json.JSONDecoder().raw_decode
_BETWEEN = re.compile(r"[\s,:]*")


class _WrittenMember(NamedTuple):
    """Of an object or a list, as it is written."""

    gap: str  # the white space before it
    key: str | None
    label: str  # from its key to its value
    text: str
    value: Any


def text_with_changes(old: str, value: dict[str, Any]) -> str:
    """`old` has plain line ends. If it is all on one line, or is not strict JSON, it is laid out afresh."""
    text = old.strip()
    try:
        json.loads(text)
    except ValueError:  # it has a slip that only our own reader forgives
        return tidy_text(value)
    members = list(_members(text))
    if not (members and value and "\n" in members[0].gap):
        return tidy_text(value)
    return _Rewriting(TidyLayout(_indent_after(members[0].gap, "") or "  ")).lines(text, value, "") + "\n"


def _members(text: str) -> Iterator[_WrittenMember]:
    def next_from(place: int) -> int:
        between = _BETWEEN.match(text, place)
        assert between
        return between.end()

    end = 1
    while (start := next_from(end)) < len(text) - 1:
        gap, key, middle = text[end:start].replace(",", ""), None, start
        if text[0] == "{":
            key, middle = _read_at(text, start)
            middle = next_from(middle)
        value, end = _read_at(text, middle)
        yield _WrittenMember(gap, key, text[start:middle], text[middle:end], value)


def _indent_after(gap: str, otherwise: str) -> str:
    return gap.rpartition("\n")[2] if "\n" in gap else otherwise


class _Rewriting(NamedTuple):
    layout: TidyLayout

    def lines(self, text: str, value: dict[str, Any] | list[Any], indent: str) -> str:
        """`text` is of the same kind as `value`, and has several lines. Neither is empty."""
        old = list(_members(text))
        breaks = [each.gap for each in old if "\n" in each.gap]
        inner = _indent_after(breaks[0], "") if breaks else indent + self.layout.step
        closing = text[len(text[:-1].rstrip()) :]
        if len(breaks) < len(old) and is_plain_list(value):
            return "[" + old[0].gap + ",\n".join(_refilled(old, value, inner)).lstrip() + closing
        written = []
        for number, (was, key, item) in enumerate(_paired(old, value)):
            gap = old[0].gap if number == 0 else was.gap if was and was is not old[0] else f"\n{inner}"
            label = was.label if was else "" if key is None else f"{flat(key)}: "
            written.append(gap + label + self._text(was, key, item, _indent_after(gap, indent)))
        return text[0] + ",".join(written) + closing

    def _text(self, was: _WrittenMember | None, key: str | None, value: Any, indent: str) -> str:
        if was and flat(was.value) == flat(value):
            return was.text
        if was and "\n" in was.text and was.value and value and type(was.value) is type(value):
            return self.lines(was.text, value, indent)
        return self.layout.item(value, indent) if key is None else self.layout.member(key, value, indent)


def _paired(
    old: Sequence[_WrittenMember], value: dict[str, Any] | list[Any]
) -> list[tuple[_WrittenMember | None, str | None, Any]]:
    """Each member of the value, with its key, after the one that it was."""
    if isinstance(value, dict):
        by_key = {each.key: each for each in old}
        return [(by_key.get(key), key, item) for key, item in value.items()]
    matcher = SequenceMatcher(None, [flat(each.value) for each in old], list(map(flat, value)))
    earlier: dict[int, _WrittenMember] = {}
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        earlier.update(zip(range(start, end), old[old_start:old_end], strict=False))
    return [(earlier.get(index), None, item) for index, item in enumerate(value)]


def _refilled(old: Sequence[_WrittenMember], value: Any, indent: str) -> Iterator[str]:
    """A line whose words are all still there stays, so that one new hex does not move all that follow."""
    lines: list[list[str]] = []
    for each in old:
        if "\n" in each.gap or not lines:
            lines.append([])
        lines[-1].append(flat(each.value))
    # What an earlier change pushed off a full line is filled again, or such ends would pile up.
    longest = max(len(", ".join(line)) for line in lines)
    least = longest / 2 if len(indent) + longest > WIDTH * 0.8 else 0
    kept = {line[0]: line for line in lines if len(", ".join(line)) > least}
    words, start, at = list(map(flat, value)), 0, 0
    while at < len(words):
        line = kept.get(words[at])
        if line and words[at : at + len(line)] == line:
            yield from filled(words[start:at], indent)
            yield indent + ", ".join(line)
            start = at = at + len(line)
        else:
            at += 1
    yield from filled(words[start:], indent)
