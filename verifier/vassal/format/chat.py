"""Chat lines: what players typed, and the dice that the program reported."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_NAME = r"(?:<|&lt;)(?P<player>.{0,200}?)(?:>|&gt;)"
_NUMBERS = r"-?[0-9]{1,6}(?:, ?-?[0-9]{1,6}){0,99}"
_TYPED = re.compile(rf"{_NAME} - (?P<text>.*)", re.DOTALL)
# A report is matched from the start of its line, where no player can type.
_VASL_ROLL = re.compile(rf"\*\*\* \((?P<button>[\w ]{{1,30}} (?:DR|dr))\) (?P<dice>{_NUMBERS}) \*\*\*")
_DUST = re.compile(r" *- total with .{1,60}?: *[0-9]+")  # between the dice and the name
_PLAIN_ROLL = re.compile(rf"\*\*\* (?P<button>.{{0,100}}?) = (?P<dice>{_NUMBERS}|\[.{{0,200}}?\]) ?\*\*\*")
_PLAYER = re.compile(_NAME)
_BRACKETED = re.compile(r"&lt;(?P<player>.{1,200}?)&gt;|<(?P<raw>[^<>]{1,200})>\W*$")
_DICE_NAME = re.compile(r"([0-9]{0,2}) ?d([0-9]{1,3})", re.IGNORECASE)
_SIGHT_CHECK = re.compile(r" Checked LOS from ([^\s,]{1,40})(?: .{0,60}?)? to ([^\s,*]{1,40})", re.IGNORECASE)
_LONGEST_REPORT = 2_000


class Button(NamedTuple):
    """A module's dice button."""

    dice: int
    sides: int
    plus: int  # to each die
    add_to_total: int
    totals: bool  # it reports one sum
    is_fixed: bool  # it neither asks for its numbers nor keeps only some of its dice


class Said(NamedTuple):
    player: str
    text: str


class ChatRoll(NamedTuple):
    player: str  # empty if the report does not say
    button: str
    dice: tuple[int, ...]  # as reported; none for symbols
    shown: str

    def faces(self, buttons: Mapping[str, Button]) -> tuple[int, tuple[int, ...]] | None:
        """The number of sides and the faces that came up, if both can be known."""
        faces, count, sides = self.dice, len(self.dice), 6
        if button := buttons.get(self.button):
            added = button.plus + button.add_to_total * button.totals
            faces, sides = tuple(die - added for die in faces), button.sides
            count = button.dice if button.is_fixed else 0
        elif named := _DICE_NAME.fullmatch(self.button):
            count, sides = int(named[1] or 1), int(named[2])
        elif not self.button.endswith((" DR", " dr")):
            return None
        fits = (
            faces and len(faces) == count and 2 <= sides <= 100 and all(0 < face <= sides for face in faces)
        )
        return (sides, faces) if fits else None


def typed(line: str) -> Said | None:
    found = _TYPED.match(line)
    return Said(found["player"], found["text"]) if found else None


def sight_check(line: str) -> tuple[str, str] | None:
    """The hexes in the report of a sight thread. The same words, typed, are no such report."""
    found = _SIGHT_CHECK.search(line, 0, _LONGEST_REPORT)
    return (found[1], found[2]) if found and not typed(line) else None


def _roll(player: str, button: str, shown: str) -> ChatRoll:
    is_numbers = re.fullmatch(r"[-0-9, \[\]]+", shown) and not re.search("[0-9]{7}", shown)
    dice = tuple(map(int, re.findall("-?[0-9]+", shown))) if is_numbers else ()
    return ChatRoll(player, button, dice, shown)


def rolls_in(
    lines: Sequence[str], results: Sequence[tuple[str, str]], buttons: Mapping[str, Button] | None
) -> Iterator[ChatRoll]:
    """Those of one step. `results` are the properties that buttons set, which no rewording changes."""
    reports = [line[:_LONGEST_REPORT] for line in lines if line[:1] == "*"]
    reported = set()
    for line in reports:
        if found := _VASL_ROLL.match(line) or _PLAIN_ROLL.match(line):
            player = _PLAYER.search(line, (_DUST.match(line, found.end()) or found).end())
            reported |= {found["button"], found["dice"]}
            yield _roll(player["player"] if player else "", found["button"], found["dice"])
    for button, value in results:
        if button in reported or not re.fullmatch(_NUMBERS, value):
            continue
        if value in reported and not (buttons and reported & buttons.keys()):
            continue
        saying = [line for line in reports[:20] if value in line]
        if saying if buttons is None else button in buttons:
            yield _roll(_player_in(saying or reports), button, value)


def symbolic_roll(lines: Sequence[str], button: str, result: str) -> ChatRoll:
    """One whose faces are pictures or words. Its report may be in any wording, or be missing."""
    return _roll(_player_in([line for line in lines if line[:1] == "*"]), button, result[:200] or "symbols")


def _player_in(reports: Sequence[str]) -> str:
    named = next(filter(None, (_BRACKETED.search(line[:_LONGEST_REPORT]) for line in reports[:20])), None)
    return named["player"] or named["raw"] if named else ""
