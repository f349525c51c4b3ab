"""Finds the line and column of a value in a JSON text, without building any value again."""

import json
import re
from functools import cache
from itertools import islice

from verifier.files import powershell
from verifier.files.parsing import MAX_NESTING, STRING
from verifier.findings import Pointer
from verifier.text.spelling import folded

_BLOCK = 1024  # characters
_WORTH_KEEPING = 2000  # a smaller value is quicker to scan again
_MOST_KEYS_TIDIED = 1000


class _Patterns:
    """Compiled only when a place is first asked for."""

    def __init__(self) -> None:
        shallow = rf'(?:[^][{{}}"]++|{STRING})*+'
        for _ in range(2):
            shallow = rf'(?:[^][{{}}"]++|{STRING}|[\[{{]{shallow}[]}}])*+'
        self.separators = re.compile(r"[\s,:]*+")
        self.simple_value = re.compile(rf"{STRING}|[^]}},\s]*+")
        self.shallow = re.compile(shallow)  # all up to a bracket that is not part of a shallow value
        inside = no_braces = rf'[^{{}}"]*+(?:{STRING}[^{{}}"]*+)*+'  # an object ends by its braces alone
        for _ in range(2):
            inside = rf"{no_braces}(?:\{{{inside}\}}{no_braces})*+"
        self.next_shallow_object = re.compile(rf"[\s,]*+(\{{{inside}\}})")


_patterns = cache(_Patterns)


class _Members:
    """Where those of one list or object start, as far as it has been scanned."""

    def __init__(self, text: str, offset: int) -> None:
        self._text, self._is_object = text, text[offset] == "{"
        self._starts: dict[str | int, int] = {}
        self._by_folded: dict[str | int, str] | None = None
        self._latest: int | None = None  # a value that is not yet passed over
        self.reached = offset + 1

    def find(self, step: str | int) -> tuple[int, int] | None:
        """Where the member starts, and where its value does."""
        text, starts = self._text, self._starts
        while step not in starts:
            if self._latest is not None:
                self.reached, self._latest = _end_of(text, self._latest), None
            if isinstance(step, int) and not self._is_object:
                self._pass_shallow_objects(step)
            start = _skip(text, self.reached)
            if text[start] in "]}":
                return self._find_alike(step)
            if self._is_object:
                end = _end_of(text, start)
                key = text[start + 1 : end - 1]
                starts[json.loads(text[start:end]) if "\\" in key else key] = start
                self._latest = _skip(text, end)
            else:
                starts[len(starts)] = self._latest = start
        start = starts[step]
        return start, _skip(text, _end_of(text, start)) if self._is_object else start

    def _pass_shallow_objects(self, before: int) -> None:
        """The entries of a log, at one match each."""
        match, text, starts = _patterns().next_shallow_object.match, self._text, self._starts
        while len(starts) < before and (found := match(text, self.reached)):
            starts[len(starts)], self.reached = found.span(1)

    def _find_alike(self, step: str | int) -> tuple[int, int] | None:
        """A key may have been tidied since it was read."""
        if self._by_folded is None:
            keys = islice(self._starts, _MOST_KEYS_TIDIED)
            self._by_folded = {folded(key): key for key in keys if isinstance(key, str)}
        written = self._by_folded.get(step)
        return None if written is None else self.find(written)


class Source:
    """The text of a JSON file. Nothing is scanned until a position is asked for."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._members: dict[int, _Members] = {}
        self._blocks = [(1, 0)]  # the line that each begins in, and where that line starts

    def line_and_column(self, offset: int) -> tuple[int, int]:
        while len(self._blocks) <= offset // _BLOCK:
            self._blocks.append(self._line_at(len(self._blocks) - 1, len(self._blocks) * _BLOCK))
        line, start = self._line_at(offset // _BLOCK, offset)
        return line, offset - start + 1

    def locate(self, pointer: Pointer) -> tuple[int, int]:
        """Where the pointer leads, or the nearest value around it. A member is found at its key."""
        start = value = root = _skip(self.text, 0)
        for step in pointer:
            if self.text[value : value + 1] not in ("{", "["):
                break
            members = self._members.get(value) or _Members(self.text, value)
            found = members.find(step)
            if found is None and isinstance(step, int) and self.text[value] == "{":
                found = self._find_in_powershell_list(members, step, (start, value))
            if value == root or members.reached - value > _WORTH_KEEPING:
                self._members[value] = members
            if found is None:
                break
            start, value = found
        return self.line_and_column(start)

    def _find_in_powershell_list(
        self, members: _Members, index: int, itself: tuple[int, int]
    ) -> tuple[int, int] | None:
        """An object stands for a list: it wraps one, or is its only item."""
        items = members.find(powershell.ITEMS_KEY)
        if items and self.text[items[1]] == "[":
            return _Members(self.text, items[1]).find(index)
        return itself

    def _line_at(self, block: int, offset: int) -> tuple[int, int]:
        line, start = self._blocks[block]
        breaks = self.text.count("\n", block * _BLOCK, offset)
        return line + breaks, self.text.rfind("\n", 0, offset) + 1 if breaks else start


def _past(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    assert match  # each pattern also matches nothing
    return match.end()


def _skip(text: str, offset: int) -> int:
    return _past(_patterns().separators, text, offset)


def _end_of(text: str, offset: int) -> int:
    end = (
        end_of_brackets(text, offset)
        if text[offset] in "[{"
        else _past(_patterns().simple_value, text, offset)
    )
    assert end  # the text has been parsed
    return end


def end_of_brackets(text: str, offset: int) -> int | None:
    """Where the list or object that starts here is closed, if it is. Nothing else of it is checked."""
    shallow, depth = _patterns().shallow, 1
    while depth:
        offset = _past(shallow, text, offset + 1)
        if depth > MAX_NESTING or text[offset : offset + 1] in ("", '"'):
            return None
        depth += 1 if text[offset] in "[{" else -1
    return offset + 1
