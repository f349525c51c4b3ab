"""Reads the words of one line, knowing the names in the game."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from verifier.documents.parsing import ParseError, parse
from verifier.engine.game import Game
from verifier.orders.pasted import plain_marks
from verifier.prose import quote

T = TypeVar("T")

_GAP = re.compile(r"(?:[\s,:>&+*_=()\[\]!-]|\.(?!\w)|/(?!/)|and\b(?=\s+\S))*", re.IGNORECASE)
_WORD = re.compile(r'[^\s,:;>&+*=()\[\]!"{#/-]+?(?=[\s,:;>&+*=()\[\]!"{#/-]|[._]*$|\.\s)')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_VALUE = re.compile(r"\s*[=:]?\s*([^\s,;()\[\]]+?)\.?(?=[\s,;()\[\]]|$)")
_COMMENT = re.compile(r"#(?!\d)|//")
_MOST_WORDS_IN_A_NAME = 8


class OrderError(Exception):
    """A line cannot be read, or could mean two things."""


def folded(name: str) -> str:
    return " ".join(plain_marks(name).casefold().split())


class Names:
    """The unit ids of a game, as they may be typed."""

    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self._count = 0
        self._folded: dict[str, list[str]] = {}

    def unit(self, typed: str) -> str | None:
        units = self.game.position.units
        if typed in units:
            return typed
        if self._count != len(units):  # a leader can be created in play
            self._count, self._folded = len(units), {}
            for name in units:
                self._folded.setdefault(folded(name), []).append(name)
        matches = self._folded.get(folded(typed), ())
        if len(matches) > 1:
            raise OrderError(
                f"{quote(typed)} could be {' or '.join(matches)}; type it in the same letter case"
            )
        return matches[0] if matches else None

    def hex(self, typed: str) -> str | None:
        place = self.game.grid.find(typed)
        return None if place is None else self.game.names[place]

    def side(self, typed: str) -> str | None:
        sides = self.game.scenario.calendar.sides
        name = folded(typed)
        return next((side for side in sides if name in (side, f"{side}s", f"{side}'s")), None)


class Cursor:
    """Each method takes what it finds and moves on, or gives None and stays."""

    def __init__(self, text: str, names: Names) -> None:
        self._written, self._text, self.names = text, plain_marks(text), names
        self.at = 0

    def _start(self) -> int:
        gap = _GAP.match(self._text, self.at)
        assert gap  # the pattern also matches nothing
        return gap.end()

    @property
    def is_done(self) -> bool:
        """Whether this order is over. Another may follow a semicolon."""
        start = self._start()
        return self._text[start : start + 1] in ("", ";") or bool(_COMMENT.match(self._text, start))

    def next_order(self) -> bool:
        start = self._start()
        self.at = start + 1
        return self._text[start : start + 1] == ";" and not self.is_done

    def peek(self) -> str:
        """The next word, for a message."""
        word = _WORD.match(self._text, self._start())
        return word[0] if word else self._text[self._start() :][:1]

    def named(self, find: Callable[[str], T | None]) -> T | None:
        """The longest run of words that is a name, which may hold spaces and dashes, or stand in quotes."""
        before = self.at
        if (text := self.string()) is not None:
            found = find(text)
            self.at = before if found is None else self.at
            return found
        start, ends = self._start(), list[int]()
        while len(ends) < _MOST_WORDS_IN_A_NAME and (word := _WORD.match(self._text, self._start())):
            self.at = word.end()
            ends.append(self.at)
        for end in reversed(ends):
            if (
                found := find(self._written[start:end]) or find(self._text[start:end].strip("'"))
            ) is not None:
                self.at = end
                return found
        self.at = before
        return None

    def unit(self) -> str | None:
        return self.named(self.names.unit)

    def hex(self) -> str | None:
        return self.named(self.names.hex)

    def side(self) -> str | None:
        return self.named(self.names.side)

    def phrase(self, meanings: Mapping[str, T]) -> T | None:
        """Keys are in lower case, with spaces between their words."""
        if self._text[self._start() : self._start() + 1] == '"':
            return None
        return self.named(lambda typed: meanings.get(" ".join(re.split(r"[\s_-]+", folded(typed)))))

    def word(self, *words: str) -> bool:
        return bool(self.phrase(dict.fromkeys(words, True)))

    def number(self, most: int = 10**9) -> int | None:
        digits = re.compile(r"#?([0-9]{1,9})(?![^\s,:;>&+=()\[\]!/.-]|\.\d)").match(self._text, self._start())
        if digits is None or int(digits[1]) > most or (digits[1][0] == "0" and len(digits[1]) > 1):
            return None
        self.at = digits.end()
        return int(digits[1])

    def follows_dash(self) -> bool:
        return self._text[self.at : self._start()].strip() == "-"

    def follows(self, mark: str) -> bool:
        return mark in self._text[self.at : self._start()]

    def value(self) -> str | None:
        """A word that may hold signs and dashes, such as -1, K/2 or 3-2."""
        before = self.at
        lead = re.compile(r"\s*[=:]?\s*").match(self._text, self.at)
        if lead and self._text[lead.end() : lead.end() + 1] == '"':
            return self.string()
        value = _VALUE.match(self._text, before)
        self.at = value.end() if value else before
        return value[1] if value else None

    def string(self) -> str | None:
        start = self._start()
        exact = _STRING.match(self._written, start)  # straight quotes may hold curly ones
        quoted = exact or _STRING.match(self._text, start)
        if quoted is None:
            return None
        self.at = quoted.end()
        inside = self._written[start + 1 : self.at - 1]
        try:
            return str(parse(f'"{inside}"'))
        except ParseError:
            return inside

    def text(self) -> str:
        """A quoted text, or else all the rest of the line."""
        before = self.at
        if (quoted := self.string()) is not None and (self.is_done or self._written[self._start()] == "{"):
            return quoted
        self.at = len(self._text)
        return self._written[before:].lstrip(" \t\u00a0:,-").rstrip()

    def json_object(self) -> dict[str, Any] | None:
        start = self._start()
        if self._text[start : start + 1] != "{":
            return None
        for text in (self._written, self._text):
            try:
                end = json.JSONDecoder().raw_decode(text, start)[1]
                value: dict[str, Any] = parse(text[start:end])
            except (ValueError, RecursionError, ParseError):
                continue
            self.at = end
            return value
        raise OrderError("what stands in braces is not valid JSON")

    def several(self, read: Callable[[], T | None]) -> list[T]:
        return list(iter(read, None))


def phrases(table: Mapping[str, str | Iterable[str]]) -> dict[str, str]:
    """From each meaning and its phrases, separated by commas, to the meaning of each phrase."""
    return {
        phrase: meaning
        for meaning, words in table.items()
        for phrase in (words.split(", ") if isinstance(words, str) else words)
    }
