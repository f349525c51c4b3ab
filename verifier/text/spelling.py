"""When two spellings of a name, a key or a word are the same to the person who typed them."""

import unicodedata
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")

CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
REMARK_KEYS = ("$schema", "title", "note")
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))
_MOST_KEYS = 1000
_TURKISH_I = str.maketrans("\u0130\u0131", "ii")  # what a Turkish computer makes of i and I in the other case


def trimmed(name: str) -> str:
    """With single plain spaces between its words, and its accents composed, which a Mac's may not be."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name.translate(_WITHOUT_INVISIBLE))
    return " ".join(name.split())


def lowered(name: str) -> str:
    """Trimmed and in lower case, and still fit to be shown."""
    name = trimmed(name)
    return (name if name.isascii() else name.translate(_TURKISH_I)).lower()


def folded(name: str) -> str:
    """Only for comparing."""
    return lowered(name).casefold()


def is_remark(key: str) -> bool:
    """Whether any object may carry the key, for its author's own use."""
    return key in REMARK_KEYS or key.startswith("x-")


def legible(name: str) -> str:
    """A file's name or an argument, with any bytes that the locale could not decode taken for UTF-8."""
    try:
        return name.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:  # half a character, which a name on Windows can hold
        return name.encode(errors="replace").decode()


def with_folded_keys(value: Mapping[str, T]) -> Mapping[str, T]:
    """For a first look at an object, before a schema has said how its keys are spelt."""
    return {folded(key): item for key, item in value.items()} if len(value) <= _MOST_KEYS else value
