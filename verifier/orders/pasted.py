"""Picks the orders out of text as people type and paste it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verifier.text.spelling import DASHES

QUOTED, HEADER, GREETING, SIGNATURE = "quoted", "a mail header", "a greeting", "a signature"

_BREAK = re.compile("[\v\f\x85\u2028\u2029]")  # Word's soft return, and its like
_HEADER = re.compile(r"(from|to|cc|bcc|subject|date|sent|reply-to|importance|attachments):\s", re.IGNORECASE)
_FORWARDED = re.compile(r"-{2,} ?forwarded message ?-{2,}|begin forwarded message:", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"(on|am|le) .{4,200}(wrote|schrieb.{0,80}|a écrit) ?:", re.IGNORECASE)
_EARLIER_MAIL = re.compile(r"-{2,} ?original message ?-{2,}", re.IGNORECASE)
_GREETING = re.compile(r"(hi|hello|hey|dear)( [^\W\d]+\.?){0,3}[,:!]?", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"--|sent from (my|mail for|yahoo|outlook) .*|get outlook for .*"
    r"|((all the|best|kind|warm|many) )?(regards|wishes|cheers|best|yours|sincerely|thanks)"
    r"([,.!]|, [^\W\d]+\.?)?",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(
    r"(?:(?:\(?\d{1,6}[.):]|#\d{1,6}[.):]?|\[\d{1,6}\]|\(?(?:[a-z]|[ivx]{2,4})[.)]|[-*+])\s+"
    r"|\d{1,6}[.)](?=[^\W\d])|o\s{2,}"
    r"|[\u2022\u2023\u2043\u25a0\u25aa\u25cb\u25cf\u25e6\u27a2\u2713\u00a7\u00b7\uf0a7\uf0b7\uf0d8]\s*){1,3}"
)
_FRAMED = re.compile(r"[=~]{2,} *(\w[\w ,:-]*?) *[=~]{2,}")  # as in "== Combat =="
_COMMENT = re.compile(r"#(?!\d)|//")
_LONGEST_COURTESY = 400
_RULE = re.compile(r"[-=*_~.\s]*")
_LOOKALIKES = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys("\u2192\u21d2\uf0e8\u21e8\u2794\u279c\u27a1\u27f6\uf0e0", ">")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\u200b\ufeff\ufe0f", " ")
    | dict.fromkeys("\u00ad\u200c\u200d\u200e\u200f\u202a\u202c\u2060\x1a", " ")
    | {"\u2026": ".", "\uff0c": ",", "\uff1b": ";", "\uff1a": ":"}
)


class TypedLine(NamedTuple):
    number: int
    text: str
    skipped: str = ""  # why, if it is not an order
    mark: str = ""  # the list number or bullet that stood before it


def plain_marks(text: str) -> str:
    """The same length, with what word processors put in for spaces, dashes, arrows and quotes undone."""
    return text.translate(_LOOKALIKES)


def _filled(source: Iterable[str], first: int) -> Iterator[tuple[int, str, str]]:
    """Each line that says something: its number, as it was written, and with plain marks."""
    for number, whole in enumerate(source, first):
        for written in _BREAK.split(whole):
            plain = plain_marks(written)
            text, start = plain.strip(), len(plain) - len(plain.lstrip())
            if text == "--" or not (_RULE.fullmatch(text) or _COMMENT.match(text)):
                yield number, written[start : start + len(text)], text


def lines_of(source: Iterable[str], first: int = 1) -> Iterator[TypedLine]:
    lines = list(_filled(source, first))
    rest = ""  # why everything from here on is skipped
    has_begun = wrapped = False
    for index, (number, written, text) in enumerate(lines):
        short = text if len(text) <= _LONGEST_COURTESY else ""
        after = lines[index + 1][2][:_LONGEST_COURTESY] if index + 1 < len(lines) else ""
        is_header = bool(_HEADER.match(text) or _FORWARDED.fullmatch(short))
        attributes = wrapped or bool(_ATTRIBUTION.fullmatch(short))
        # Gmail folds a long "On ... wrote:" after the date or the name.
        wrapped = not attributes and bool(
            re.search(r"\d:\d\d|@", short) and _ATTRIBUTION.fullmatch(f"{short} {after}")
        )
        # Outlook and some phones put no ">" before the earlier mail, whose orders must not be played again.
        if (
            _EARLIER_MAIL.fullmatch(short)
            or (attributes and not after.startswith(">"))
            or (has_begun and text[:5].lower() == "from:" and _HEADER.match(after))
        ):
            rest = QUOTED
        elif not rest and _SIGN_OFF.fullmatch(short):
            rest = SIGNATURE
        mark = _LIST_MARK.match(text)
        cut = 2 if written.startswith("o\t") else mark.end() if mark else 0  # "o" is a bullet in Word
        if written[0] == ">" or attributes or wrapped:
            why = QUOTED
        else:
            why = rest or (HEADER if is_header else GREETING if _GREETING.fullmatch(short) else "")
        has_begun |= why in ("", GREETING, SIGNATURE)
        if framed := _FRAMED.fullmatch(short):
            written, cut = written[framed.start(1) : framed.end(1)], 0
        yield TypedLine(number, written[cut:], why, written[:cut])
