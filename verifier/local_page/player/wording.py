"""The commands' messages, with a button named wherever they name a command or an option."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verifier.local_page.screens import as_text
from verifier.output.reports.terminal import plain
from verifier.text.recourse import Advised, Recourse

BUTTONS = {
    Recourse.ACCEPT: "press “Accept”",
    Recourse.ACCEPT_AFTERWARDS: "press “Accept”",
    Recourse.ACCEPT_REFEREE: "then press “Accept the referee”",
    Recourse.ALLOW_TYPED_DICE: "allows that too as he joins",
    Recourse.CHECK: "“Review” shows all",
    Recourse.DECLINE_PHASE: "this gives that up",
    Recourse.DICE_COME: "",
    Recourse.FIND_GAME: "; drop it on the folder's page, which finds its game",
    Recourse.FORCE: "press “Send it anyway”",
    Recourse.GIVE_AGAIN: "can give these again",
    Recourse.GIVE_DICE: "press “Give the dice”",
    Recourse.GIVE_DICE_BEFORE_ORDERS: "press “Give the dice” first",
    Recourse.GIVE_KEY: "",
    Recourse.JOIN: "join it first",
    Recourse.LET_HIM_JOIN: ", so that he can",
    Recourse.MAIL_AGAIN: "you can make its mail again",
    Recourse.NO_DICE: "untick “Ask for the dice”",
    Recourse.PASS: "press “Pass” or “Next phase”",
    Recourse.PASS_OR_END_TURN: "press “Next phase” or “End turn”",
    Recourse.PLAY_FROM_FILE: "",
    Recourse.PROTEST: "press “Protest”",
    Recourse.SEND_AS_IS: "press “Send it as it is”",
    Recourse.SET_ASIDE: "if you press “Set mine aside”",
    Recourse.START_AGAIN: "start a new game from the scenario",
    Recourse.TAKE_BACK: "take it back with “Undo”",
}
_NUMBERED = re.compile(r" {0,3}(\d+)\. (.*)")
_LABELLED = re.compile(r"(error|warning|note)\[[\w-]+\] (.*)")
_IN_THE_PANELS = ("victory: ", "special ", "seals: ", "key of ")


def with_buttons(message: str) -> str:
    """Only a recourse is worded anew, and so never what a user has written."""
    return plain(message.worded(BUTTONS)) if isinstance(message, Advised) else message


def lines_with_buttons(lines: Iterable[str]) -> list[str]:
    return as_text(map(with_buttons, lines))


class Detail(NamedTuple):
    severity: str  # empty, unless it is a finding
    text: str


class Paragraph(NamedTuple):
    number: str  # of the entry that it tells, if any
    text: str
    details: list[Detail]


def account_of(lines: Sequence[str]) -> list[Paragraph]:
    """A command's lines, each with those that are indented under it. The entries come last."""
    paragraphs: list[Paragraph] = []
    for line in filter(str.strip, lines):
        if numbered := _NUMBERED.fullmatch(line):
            paragraphs.append(Paragraph(numbered[1], numbered[2], []))
        elif line.startswith(" ") and paragraphs:
            labelled = _LABELLED.fullmatch(line.strip())
            paragraphs[-1].details.append(
                Detail(*labelled.groups()) if labelled else Detail("", line.strip())
            )
        else:
            paragraphs.append(Paragraph("", line, []))
    told = (each for each in paragraphs if each.number or not each.text.startswith(_IN_THE_PANELS))
    return sorted(told, key=lambda each: bool(each.number))


def key_as_label(key: str) -> str:
    """A type of entry, or one of its keys or values."""
    return key.replace("-", " ").replace("_", " ")
