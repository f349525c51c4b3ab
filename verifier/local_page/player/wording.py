"""The commands' messages, with a button named wherever they name a command or an option."""

from collections.abc import Iterable
from typing import NamedTuple

from verifier.local_page.screens import as_text

ON_THE_PAGE = {
    ": verifier receive gives them": "",
    "run verifier receive with your --key": "press “Give the dice” first",
    "run verifier receive with --key first": "press “Give the dice” first",
    "run verifier receive with --key": "press “Give the dice”",
    "receive again with --accept": "press “Accept”",
    "add --accept": "press “Accept”",
    "add --as-is": "press “Send it as it is”",
    "use --force": "press “Send it anyway”",
    "with --set-aside": "if you press “Set mine aside”",
    "take it back with verifier play": "take it back with “Undo”",
    "send with --no-dice": "untick “Ask for the dice”",
    "which verifier play can read": "from which you can paste them into the box for orders",
    "verifier send writes its mail again": "you can make its mail again",
    ", for verifier join": ", so that he can",
    "start again with verifier new": "start a new game from the scenario",
    "joins with --typed-dice too": "allows that too as he joins",
    ": add --key": "",
}


def for_the_page(lines: Iterable[str]) -> list[str]:
    worded = []
    for line in as_text(lines):
        for phrase, instead in ON_THE_PAGE.items():
            line = line.replace(phrase, instead)
        worded.append(line)
    return worded


class ToldLine(NamedTuple):
    """A line of `play`, as the screen sets it out."""

    label: str  # "error", "warning", "note" or "on trust"; empty for any other line
    code: str
    text: str


def remarks_in(lines: Iterable[str]) -> list[ToldLine]:
    remarks = []
    for line in map(str.strip, for_the_page(lines)):
        head, _, text = line.partition("] ")
        label, _, code = head.partition("[")
        if label not in ("error", "warning", "note"):
            label, code, text = line.partition(": ")[0], "", line.partition(": ")[2]
        is_labelled = label in ("error", "warning", "note", "on trust")
        remarks.append(ToldLine(label, code, text) if is_labelled else ToldLine("", "", line))
    return remarks


def in_words(key: str) -> str:
    """A type of entry, or one of its keys or values."""
    return key.replace("-", " ").replace("_", " ")
