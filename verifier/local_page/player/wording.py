"""The commands' messages, with a button named wherever they name a command or an option."""

import re
from collections.abc import Iterable, Sequence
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
    ", which verifier play can read": "",
    "verifier send writes its mail again": "you can make its mail again",
    ", for verifier join": ", so that he can",
    "start again with verifier new": "start a new game from the scenario",
    "joins with --typed-dice too": "allows that too as he joins",
    ": add --key": "",
    "see verifier join": "join it first",
    "start one with verifier new": "start one from a scenario",
    "verifier check shows all": "“Review” shows all",
    "; if your key has moved, give --key": "; if your key has moved, put it beside the game's file",
    'write "pass", or': "press “Pass” or “Next phase”, or",
    'write "pass" or "end turn"': "press “Next phase” or “End turn”",
}
_WITH_FIGURES = {
    r'play "protest \d+ [\w-]+"': "press “Protest”",
    r'can write "again" for these, or "again \d+" for one': "can give these again",
    r'write "pass" or "no [\w-]+" if you mean not to': "this gives that up",
    r"(from another game): its name is .*": r"\1; drop it on the folder's page, which finds its game",
}
_HEADING_ADDED = re.compile(r"\d+\. (.*)  # this heading was forgotten")
_NUMBERED = re.compile(r" {0,3}(\d+)\. (.*)")
_IN_THE_PANELS = ("victory: ", "special ", "seals: ", "key of ")


def for_the_page(lines: Iterable[str]) -> list[str]:
    worded = []
    for line in as_text(lines):
        for phrase, instead in ON_THE_PAGE.items():
            line = line.replace(phrase, instead)
        for pattern, instead in _WITH_FIGURES.items():
            line = re.sub(pattern, instead, line)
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
        if added := _HEADING_ADDED.fullmatch(line):  # it is easy to click past a phase
            remarks.append(ToldLine("note", "", f"this ends the present phase, and goes on to {added[1]}"))
            continue
        head, _, text = line.partition("] ")
        label, _, code = head.partition("[")
        if label not in ("error", "warning", "note"):
            label, code, text = line.partition(": ")[0], "", line.partition(": ")[2]
        is_labelled = label in ("error", "warning", "note", "on trust")
        remarks.append(ToldLine(label, code, text) if is_labelled else ToldLine("", "", line))
    return remarks


class Paragraph(NamedTuple):
    number: str  # of the entry that it tells, if any
    text: str
    details: list[ToldLine]


def account_of(lines: Sequence[str]) -> list[Paragraph]:
    """A command's lines, each with those that are indented under it. The entries come last."""
    paragraphs: list[Paragraph] = []
    for line in filter(str.strip, lines):
        if numbered := _NUMBERED.fullmatch(line):
            paragraphs.append(Paragraph(numbered[1], numbered[2], []))
        elif line.startswith(" ") and paragraphs:
            paragraphs[-1].details.extend(remarks_in([line]))
        else:
            paragraphs.append(Paragraph("", line, []))
    told = (each for each in paragraphs if each.number or not each.text.startswith(_IN_THE_PANELS))
    return sorted(told, key=lambda each: bool(each.number))


def in_words(key: str) -> str:
    """A type of entry, or one of its keys or values."""
    return key.replace("-", " ").replace("_", " ")
