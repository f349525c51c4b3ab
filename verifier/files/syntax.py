"""Names the slip that keeps a text from being JSON."""

import json
import re

from verifier.text.spelling import CURLY_QUOTES, INVISIBLE

_CURLY_CLOSE = rf"[{CURLY_QUOTES}](?=\s*+(?:[]:,}}]|$))"
_FENCE = "```|~~~"


def syntax_cause(text: str, error: json.JSONDecodeError) -> tuple[str, int]:
    """Name the usual slips, and say where each starts."""
    at = error.pos
    here, before = text[at : at + 1], text[:at].rstrip()
    if not before and not here:
        return "the file is empty", 0
    # A fence is the cause only where it lies outside the JSON: before it, or straight after it.
    fence = re.search(_FENCE, text) if not before else re.compile(_FENCE).match(text, at)
    if fence and "{" in text:
        cause = (
            f"the JSON is inside a Markdown code fence; delete the {fence[0]} lines and any text outside them"
        )
        return cause, fence.start()
    if (
        not before
        and not re.search(rf'[{{]\s*+["{CURLY_QUOTES}]', text)
        and not text.startswith(("//", "/*"), at)
    ):
        return "it is not a JSON file", at
    if here in ("]", "}") and before.endswith(","):
        return f'a comma comes before "{here}", which JSON does not allow', len(before) - 1
    if error.msg.startswith("Illegal trailing comma"):  # the same slip, as Python 3.13 reports it
        return f'a comma comes before "{text[at + 1 :].lstrip()[:1]}", which JSON does not allow', at
    if (closer := _curly_closer(text, error)) is not None:
        return _quotes_cause(text[closer]), closer
    if here.isdigit() and text[at - 1 : at] == "0" and not error.msg.startswith("Invalid \\"):
        return 'a number cannot start with 0; put a hex name in quotes, as in "0304"', at - 1
    return _cause_at(here, before, error), at


def _cause_at(here: str, before: str, error: json.JSONDecodeError) -> str:
    """For the slips that start where the reader stopped. It has only its message to say why it did."""
    if not here or error.msg.startswith("Unterminated string"):
        cause = "the text ends in the middle of a value: it is cut short, or a bracket or quote is not closed"
    elif error.msg.startswith("Invalid control character"):
        cause = "a string holds a tab or runs past the end of its line: check its closing quote"
    elif error.msg.startswith("Invalid \\"):
        cause = "a backslash in a string must be doubled; in a path, write / instead"
    elif here in "/#":
        cause = 'JSON has no comments; put remarks in a "note" key'
    elif here in CURLY_QUOTES + "'":
        cause = _quotes_cause(here)
    elif here.isspace() or here in INVISIBLE:
        cause = f"U+{ord(here):04X} stands here unseen, and is no plain space; delete it"
    elif error.msg == "Extra data":
        cause = "there is more text after the end of the JSON"
    elif here.isalpha() and before[-1:] in ("{", "[", ",", ":"):
        cause = "a word needs double quotes round it, unless it is true, false or null in lower case"
    else:
        wanted = error.msg.removeprefix("Expecting ").replace("'", '"').removesuffix(" delimiter")
        cause = f"it is not valid JSON: expected {'a value' if wanted == 'value' else wanted} here"
    return cause


def _quotes_cause(mark: str) -> str:
    kind = "single" if mark == "'" else "curly (smart)"
    return f'{kind} quotes are not JSON; use straight double quotes (")'


def _curly_closer(text: str, error: json.JSONDecodeError) -> int | None:
    """Where a string that opens with a straight quote was closed with a curly one, and so ran on."""
    at = error.pos
    if error.msg.startswith("Unterminated string"):
        start, end = at, len(text)
    elif error.msg.startswith("Invalid control character"):
        start, end = text.rfind('"', 0, at), at
    elif text[at - 1 : at] == '"' and text[at : at + 1] not in "/#":
        start, end = text.rfind('"', 0, at - 1), at - 1
    else:
        return None
    found = re.compile(_CURLY_CLOSE).search(text, start + 1, end)
    return found.start() if found else None
