"""Picks the orders out of text as people type and paste it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

LONGEST_LINE = 200_000

_HEADER = re.compile(r"(from|to|cc|bcc|subject|date|sent|reply-to):\s", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"(on|am|le) .{4,200}(wrote|schrieb.{0,80}|a écrit)\s*:", re.IGNORECASE)
_EARLIER_MAIL = re.compile(r"-{2,}\s*original message\s*-{2,}|_{20,}", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"--|sent from my .*|get outlook for .*"
    r"|((best|kind|warm) )?(regards|wishes|cheers|best|yours|sincerely|thanks)[,.!]?",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(
    r"(\(?\d{1,6}[.):]|\([a-z]\)|[a-z]\)|[-*+])\s+|[\u2022\u2023\u25e6\u25aa\u00b7\uf0b7]\s*"
)
_RULE = re.compile(r"[-=*_~.\s]*")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2192\u21d2\u2794\u279c\u27a1\u27f6\uf0e0", ">")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\u200b\ufeff\ufe0f", " ")
)


class Line(NamedTuple):
    number: int
    text: str
    skipped: str = ""  # why, if it is not an order: "quoted", "a mail header" or "a signature"


def plain_marks(text: str) -> str:
    """The same length, with what word processors put in for spaces, dashes, arrows and quotes undone."""
    return text.translate(_LOOKALIKES)


def lines_of(source: Iterable[str]) -> Iterator[Line]:
    rest = ""  # why everything from here on is skipped
    for number, written in enumerate(source, 1):
        text = plain_marks(written).strip()
        start = len(written) - len(plain_marks(written).lstrip())
        if rest != "quoted" and _EARLIER_MAIL.fullmatch(text):
            rest = "quoted"
        elif not rest and _SIGN_OFF.fullmatch(text):
            rest = "a signature"
        elif _RULE.fullmatch(text) or text.startswith(("#", "//")):
            continue
        if written[start] == ">" or _ATTRIBUTION.fullmatch(text):
            yield Line(number, text, "quoted")
        elif rest:
            yield Line(number, text, rest)
        elif _HEADER.match(text):
            yield Line(number, text, "a mail header")
        else:
            mark = _LIST_MARK.match(text)
            yield Line(number, written[start + (mark.end() if mark else 0) : start + len(text)])
