"""Reads the words of one line, knowing the names in the game."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from verifier.errors import OrderError, ParseError
from verifier.files.parsing import parse
from verifier.files.places import end_of_brackets
from verifier.hexes.coordinates import Hex
from verifier.orders.names import Names
from verifier.orders.pasted import plain_marks
from verifier.text.prose import quote
from verifier.text.spelling import lowered

T = TypeVar("T")

# A Wingdings arrow becomes "à" in plain text.
_GAP = re.compile(r"(?:[\s,:>&+*_=()\[\]!-]+|\.(?!\w)|/(?!/)|(?:and|\u00e0)(?=\s+\S))*", re.IGNORECASE)
_WORD = re.compile(r'(?:#(?=\d))?[^\s,:;>&+*=()\[\]!"{#/-]+')
_NUMBER = re.compile(r"(#?)([0-9]{1,9})(?![^\s,:;>&+*=()\[\]!/.#{-]|\.\d|/2[eE][xX])")
_LEAD = re.compile(r"\s*(?:[=:]\s*)?")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_VALUE = re.compile(r"[^\s,;()\[\]]+")
_COMMENT = re.compile(r"#(?!\d)|//")
DIE_FACES = frozenset("123456")
_LONGEST_NAME = 200  # as typed, which may be with spaces to spare
_MOST_WORDS_IN_A_PHRASE = 4
_MOST_WORDS_AHEAD = 30
_MOST_IN_A_LIST = 1000


class Cursor:
    """Each method takes what it finds and moves on, or gives None and stays."""

    def __init__(self, text: str, names: Names, *, wants_hints: bool = True) -> None:
        self._written, self._text, self.names = text, plain_marks(text), names
        self.wants_hints = wants_hints  # in an error; looking for the nearest word is slow
        self.at = 0
        self.unquoted = ""  # free text that has taken the rest of the line
        self.is_loose = False  # whether a hex may go without the name of its board
        self.last_hex: Hex | None = None  # where the order has got to, which tells the board of the next
        # Each place is asked about many times, as one reading after another is tried.
        self._starts: dict[int, int] = {}
        self._ends: dict[tuple[int, int], list[int]] = {}
        self._no_unit: set[int] = set()
        self._phrases: dict[int, list[tuple[str, int]]] = {}

    def _start(self) -> int:
        if self.at not in self._starts:
            gap = _GAP.match(self._text, self.at)
            assert gap  # the pattern also matches nothing
            self._starts[self.at] = gap.end()
        return self._starts[self.at]

    def _word_ends(self, most: int) -> list[int]:
        """Where each of the next words ends, less any full stop."""
        before, start = self.at, self._start()
        if (start, most) in self._ends:
            return self._ends[start, most]
        ends = self._ends[start, most] = []
        while len(ends) < most and (word := _WORD.match(self._text, self._start())):
            self.at = word.start() + len(word[0].rstrip("._") or word[0])
            if self.at - start > _LONGEST_NAME:
                break
            ends.append(self.at)
        self.at = before
        return ends

    @property
    def is_quoted(self) -> bool:
        return self._text.startswith('"', self._start())

    @property
    def is_done(self) -> bool:
        """Whether this order is over. Another may follow a semicolon."""
        start = self._start()
        return self._text[start : start + 1] in ("", ";") or bool(_COMMENT.match(self._text, start))

    @property
    def is_over(self) -> bool:
        """Whether no other order follows either."""
        return not self.sees(self.next_order)

    def next_order(self) -> bool:
        """Pass any semicolons. False if the line is over."""
        while self._text.startswith(";", self._start()):
            self.at = self._start() + 1
        return not self.is_done

    def peek(self) -> str:
        """The next word, for a message."""
        word = _WORD.match(self._text, self._start())
        return word[0].rstrip(".") or "." if word else self._text[self._start() :][:1]

    def named(self, find: Callable[[str], T | None], most_words: int) -> T | None:
        """The longest run of words that is a name, which may hold spaces and dashes, or stand in quotes."""
        before = self.at
        if (text := self.string()) is not None:
            found = find(text)
            self.at = before if found is None else self.at
            return found
        start = self._start()
        for word_end in reversed(self._word_ends(most_words)):
            closed = self._text[word_end : word_end + 1] in (".", ")", "]", "+", "*", "!")
            for end in (word_end + 1, word_end) if closed else (word_end,):
                if found := find(self._written[start:end]) or find(self._text[start:end].strip("'")):
                    self.at = end
                    return found
        return None

    def unit(self) -> str | None:
        if (start := self._start()) in self._no_unit:
            return None
        quoted, unit = self.is_quoted, self.named(self.names.unit, self.names.most_words)
        if unit is None:
            self._no_unit.add(start)
            return None
        typed = self._text[start : self.at]
        words = re.split(" +" if "-" in unit else "[ -]+", typed)
        if not quoted and len(words) > 1 and all(map(self.names.unit, words)):
            raise OrderError(
                f"{quote(unit)} could be one unit or {len(words)}; put it in quotes, or commas between them"
            )
        head, _, face = typed.rpartition(" ")
        if not quoted and " " not in unit and face in DIE_FACES and self.names.unit(head):
            raise OrderError(
                f"{quote(typed)} could be {unit}, or {head} and a die; "
                f'write {quote(unit)} or "{head} roll {face}"'
            )
        return unit

    def hex(self, *, is_held: bool = False) -> str | None:
        """`is_held`: it should have units in it, which may tell the board that it is on."""
        start = self.at
        self.word("hex", "hexes")
        if self.is_loose:
            place = self.named(partial(self.names.hex_meant, after=self.last_hex, is_held=is_held), 1)
        else:
            place = self.named(self.names.hex, 1)
        self.at = self.at if place else start
        return place

    def side(self) -> str | None:
        return self.named(self.names.side, _MOST_WORDS_IN_A_PHRASE)

    def _phrases_ahead(self) -> list[tuple[str, int]]:
        """Each with where it ends, the longest first."""
        start = self._start()
        if start not in self._phrases:
            self._phrases[start] = [
                (lowered(self._text[start:end].replace("-", " ").replace("_", " ")), end)
                for end in reversed(self._word_ends(_MOST_WORDS_IN_A_PHRASE))
            ]
        return self._phrases[start]

    def phrase(self, meanings: Mapping[str, T]) -> T | None:
        """Keys are in lower case, with spaces between their words."""
        for words, end in self._phrases_ahead():
            if words in meanings:
                self.at = end
                return meanings[words]
        return None

    def sees(self, read: Callable[[], object]) -> bool:
        """Whether that comes next. It is not taken."""
        start, found = self.at, read()
        self.at = start
        return bool(found)

    def finds(self, read: Callable[[], object]) -> bool:
        """Whether that comes anywhere in the rest of the order. Nothing is taken."""
        start, found = self.at, False
        for _ in range(_MOST_WORDS_AHEAD):
            found = self.sees(read)
            if found or self.is_done or not self.skip_word():
                break
        self.at = start
        return found

    def skip_word(self) -> bool:
        ends = self._word_ends(1)
        self.at = ends[0] if ends else self.at
        return bool(ends)

    def word(self, *words: str) -> bool:
        for phrase, end in self._phrases_ahead():
            if phrase in words:
                self.at = end
                return True
        return False

    def number(self, most: int = 10**9, *, hashed: bool = True) -> int | None:
        """`hashed`: it may be written as #12."""
        digits = _NUMBER.match(self._text, self._start())
        if digits is None or int(digits[2]) > most or (digits[1] and not hashed):
            return None
        if digits[2][0] == "0" and len(digits[2]) > 1:
            return None
        self.at = digits.end()
        return int(digits[2])

    def ahead(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """A match where the next word begins. It is not taken."""
        return pattern.match(self._text, self._start())

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = self.ahead(pattern)
        self.at = found.end() if found else self.at
        return found

    def touches(self, pattern: re.Pattern[str]) -> bool:
        """Whether it matches just here, with no gap."""
        return bool(pattern.match(self._text, self.at))

    @property
    def gap(self) -> str:
        """The spaces and marks before the next word."""
        return self._text[self.at : self._start()]

    def sign(self) -> str:
        """That of a number which comes next, if it has one. A dash in "C6 - 3,4" or "C6-3,4" is none."""
        gap = self.gap
        if gap.rstrip().endswith("+"):
            return "+"
        return "-" if gap.endswith("-") and gap.strip("-") else ""

    def follows_dash(self) -> bool:
        return self._text[self.at : self._start()].strip() == "-"

    def follows(self, mark: str) -> bool:
        return mark in self._text[self.at : self._start()]

    def has_passed(self, mark: str, since: int) -> bool:
        return mark in self._text[since : self.at]

    def value(self) -> str | None:
        """A word that may hold signs and dashes, such as -1, K/2 or 3-2."""
        lead = _LEAD.match(self._text, self.at)
        assert lead
        if self._text.startswith('"', lead.end()):
            return self.string()
        value = _VALUE.match(self._text, lead.end())
        if value is None or _COMMENT.match(value[0]):
            return None
        self.at = value.end()
        return value[0].removesuffix(".")

    def passes(self, mark: str) -> bool:
        """Go to just before the mark, if it comes ahead of the next word."""
        found = self._text.find(mark, self.at, self._start())
        self.at = max(self.at, found)
        return found >= 0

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
        if (quoted := self.string()) is not None and self.sees(self._sequel):
            return quoted
        self.at = len(self._text)
        self.unquoted = self._written[len(self._text) - len(self._text[before:].lstrip(" :,-")) :].strip()
        return self.unquoted

    def _sequel(self) -> bool:
        if self.is_done or self.peek() == "{" or self.word("as written"):
            return True
        return self.word("note") and self.is_quoted

    def json_object(self) -> dict[str, Any] | None:
        start = self._start()
        if self._text[start : start + 1] != "{":
            return None
        for text in (self._written, self._text):
            end = end_of_brackets(text, start) or len(text)
            try:
                value: dict[str, Any] = parse(text[start:end])
            except ParseError as error:
                cause = str(error)
                continue
            self.at = end
            return value
        raise OrderError(f"what stands in braces cannot be read: {cause}")

    def several(self, read: Callable[[], T | None]) -> list[T]:
        found = list(islice(iter(read, None), _MOST_IN_A_LIST + 1))
        if len(found) > _MOST_IN_A_LIST:
            raise OrderError(f"a list is past the limit of {_MOST_IN_A_LIST:,} items")
        return found


def phrases(table: Mapping[str, str]) -> dict[str, str]:
    """From each meaning and its phrases, separated by commas, to the meaning of each phrase."""
    return {phrase: meaning for meaning, words in table.items() for phrase in words.split(", ")}


def written_json(value: Any) -> str:
    """On one line, with nothing in it that a terminal or a mail program would act on."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def written_name(name: str) -> str:
    return name if re.fullmatch(r"\w[\w-]*", name) else written_json(name)


def written_value(value: object) -> str:
    """As `Cursor.value` reads it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if re.fullmatch(r"[\w/+.-]+", str(value)) else written_json(value)
