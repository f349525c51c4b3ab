"""Strict JSON: the standard reader, within limits, with messages that name the cause."""

import json
import re
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from verifier.errors import ParseError
from verifier.files.codes import TOO_LARGE, UNREADABLE
from verifier.files.private_keys import key_offset
from verifier.files.source import MAX_FILE_BYTES
from verifier.text.prose import clip, quote

MAX_NESTING = 64
MAX_VALUES = 3_000_000  # keys too, since one can take more memory than a value
MAX_KEYS = 100_000
_EXACT_INTEGERS = 2**53
_TOO_WIDE = f"an object is past the limit of {MAX_KEYS:,} keys"
_TOO_DEEP = f"it nests deeper than the limit of {MAX_NESTING} levels"
_MOST_SLIPS = 1_000_000  # each takes memory to mend; the next is reported

# Every repeat is possessive (*+, ++), so that no text can make a pattern backtrack.
STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_STRING_OR_KEY = rf"{STRING}(?P<colon>\s*+:)?"
_BRACKET = r"[][{}]"
_NUMBER_HOWEVER_FAULTY = r"-?Infinity|NaN|-?[0-9][-+.0-9eE]*+"
_TOKEN = f"{_STRING_OR_KEY}|{_BRACKET}|{_NUMBER_HOWEVER_FAULTY}"
_NUMBER = r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?"

_SMALL_INTEGER = r"[0-9]{1,15}+(?![0-9.eE])"
_TEXT_WITH_ONLY_SMALL_INTEGERS = rf'(?:[^"0-9NI]++|{STRING}|{_SMALL_INTEGER})*+'

_SURROGATE_PAIR = r"u[dD][89abAB]..\\u[dD][c-fC-F].."
_ESCAPE = rf"\\(?:{_SURROGATE_PAIR}|(?P<half_of_a_pair>u[dD][89a-fA-F]..)|.)"

_ODD_SPACES = r"[^\S \t\n\r]\s*+"  # JSON knows only those four
_ZEROS_OF_A_BARE_HEX = r"(?<![\w.+-])(?=0[0-9]{3}(?![\w.+-]))0{1,3}"
_SOUND_TEXT = rf'(?:{STRING}?+|(?!{_ZEROS_OF_A_BARE_HEX})[^"\s]|[ \t\n\r]++)*+'
_UP_TO_A_SLIP = f"(?P<sound>{_SOUND_TEXT})(?P<slip>{_ODD_SPACES}|{_ZEROS_OF_A_BARE_HEX}|)"

# For bytes.translate, which passes over a file far more quickly than a pattern does.
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}",:'))
_BRACKETS_AS_DEPTH_CHANGES = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # signed: 1 and -1
_NOT_OF_A_HASH = bytes(set(range(256)) - set(b'0123456789abcdef"'))
_AS_ZEROS_AND_SPACES = bytes.maketrans(b"123456789" + _NOT_OF_A_HASH, b"0" * 9 + b" " * len(_NOT_OF_A_HASH))
_LONG_NUMBER = b"0" * len(str(_EXACT_INTEGERS))


class _AmbiguousError(Exception):
    """Raised from inside the reader, which does not say where it is."""


class ReadSoFar:
    """What has been read so far. A log, its scenario and its map are held at once, so they share one."""

    size = values = 0
    not_unicode: tuple[str, ...] = ()  # the paths of files that may have been misread

    @property
    def is_over(self) -> bool:
        return self.size > MAX_FILE_BYTES or self.values > MAX_VALUES


def parse(text: str, tally: ReadSoFar | None = None, written_from: Any = None) -> Any:
    """A text that we have just written need not be built again: that could double the memory."""
    data = text.encode()
    _refuse_if_too_large(text, data, tally or ReadSoFar())
    if written_from is not None and re.fullmatch(_TEXT_WITH_ONLY_SMALL_INTEGERS, text):
        return written_from
    integer = _number if _may_have_a_long_number(data) else None
    del data
    try:
        value = _read_json(text, integer)
    except json.JSONDecodeError as error:
        from verifier.files.syntax import syntax_cause

        raise ParseError(UNREADABLE, *syntax_cause(error.doc, error)) from error
    except _AmbiguousError as error:
        if (offset := key_offset(text)) is not None:  # without its quotes, a key can look like a number
            raise ParseError(UNREADABLE, "a private key needs double quotes round it", offset) from error
        raise next(_refusals(text)) from error
    if "\\ud" in text or "\\uD" in text:
        for escape in re.finditer(_ESCAPE, text):
            if escape["half_of_a_pair"]:
                message = f"{escape[0]} is half of a surrogate pair, and so not a character"
                raise ParseError(UNREADABLE, message, escape.start())
    return value


def _may_have_a_long_number(data: bytes) -> bool:
    """The digits in a hash do not count, or every integer of a sealed log would be read slowly."""
    shapes = data.translate(_AS_ZEROS_AND_SPACES)
    return shapes.startswith(_LONG_NUMBER) or b" " + _LONG_NUMBER in shapes


def _read_json(text: str, integer: Callable[[str], object] | None) -> Any:
    """Odd spaces, and the 0 of a hex such as 0304 that has no quotes, become spaces: so nothing moves."""
    loads = partial(
        json.loads, object_pairs_hook=_object, parse_int=integer, parse_float=_number, parse_constant=_number
    )
    try:
        return loads(text)
    except json.JSONDecodeError as error:
        if not (text[error.pos : error.pos + 1].isspace() or text[error.pos - 1 : error.pos] == "0"):
            raise
    return loads(re.sub(_UP_TO_A_SLIP, _with_slip_blanked, text, count=_MOST_SLIPS))


def _with_slip_blanked(found: re.Match[str]) -> str:
    return found["sound"] + " " * len(found["slip"])


def _refuse_if_too_large(text: str, data: bytes, tally: ReadSoFar) -> None:
    """Count values and nesting before any value is built."""
    subject = "with what was read before it, it" if tally.size else "it"
    tally.size += len(data)
    if tally.size > MAX_FILE_BYTES:
        raise ParseError(TOO_LARGE, f"{subject} is past the limit of {MAX_FILE_BYTES:,} bytes of UTF-8", 0)
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    # What lies between quotes is text. Most strings are empty by now, and go in one sweep.
    data = data.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    if data.count(b'"') <= 2 * MAX_VALUES + 2:
        data = re.sub(rb'"[^"]*+"?', b"", data)
    tally.values += len(data) - data.count(b"]") - data.count(b"}")
    if tally.values > MAX_VALUES:
        raise ParseError(TOO_LARGE, f"{subject} is past the limit of {MAX_VALUES:,} keys and values", 0)
    if len(data) > MAX_KEYS and b":," * MAX_KEYS in data:  # one with lists or objects in it is met later
        raise ParseError(TOO_LARGE, _TOO_WIDE, 0)
    if (
        max(accumulate(array("b", data.translate(_BRACKETS_AS_DEPTH_CHANGES, b',:"'))), default=0)
        > MAX_NESTING
    ):
        raise next(_refusals(text), ParseError(TOO_LARGE, _TOO_DEEP, 0))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if not len(pairs) == len(members) <= MAX_KEYS:
        raise ParseError(TOO_LARGE, _TOO_WIDE, 0) if len(pairs) > MAX_KEYS else _AmbiguousError
    return members


def _number(written: str) -> int | float:
    """Read a number, so that 4 and 4.0 are the same value, as they are to a schema."""
    number = float(written)
    if not -_EXACT_INTEGERS < number < _EXACT_INTEGERS:  # NaN fails this too
        raise _AmbiguousError
    return int(number) if number.is_integer() else number


def _refusals(text: str) -> Iterator[ParseError]:
    """Find, slowly, what the quick reading refused."""
    open_values: list[set[str]] = []
    for token in re.finditer(_TOKEN, text):
        word = token[0]
        if word in ("{", "["):
            open_values.append(set())
            if len(open_values) > MAX_NESTING:
                yield ParseError(TOO_LARGE, _TOO_DEEP, token.start())
        elif word in ("}", "]"):
            del open_values[-1:]
        elif token["colon"] and open_values:
            key = _key(word[: -len(token["colon"])])
            if key in open_values[-1]:
                yield ParseError(
                    UNREADABLE, f"the key {quote(key)} appears twice in one object", token.start()
                )
            open_values[-1].add(key)
        elif word[0] != '"' and (cause := _number_cause(word)):
            yield ParseError(UNREADABLE, cause, token.start())


def _key(written: str) -> str:
    try:
        return str(json.loads(written)) if "\\" in written else written[1:-1]
    except ValueError:
        return written


def _number_cause(written: str) -> str | None:
    if written[-1].isalpha() and written[-1] not in "eE":
        return f"{written} is not a JSON number"
    leading = re.match(_NUMBER, written)
    if leading and abs(float(leading[0])) >= _EXACT_INTEGERS:
        return f"the number {clip(leading[0])} is too large to be exact: it must be below 2^53"
    return None
