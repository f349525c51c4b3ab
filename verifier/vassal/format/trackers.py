"""What a turn tracker, or VASL's phase wheel, says of the turn, the side and the phase."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from verifier.engine.sequence import Calendar
from verifier.orders.names import loosened
from verifier.vassal.format.container import whole_number
from verifier.vassal.format.fields import split
from verifier.vassal.format.grids import class_of

_WHEEL_WORDS = r"((?:Axis|Allied|UN|Communist) Turn [0-9]{1,3} - \w{2,6})"
WHEEL = re.compile(rf"\* +(?:New: |Current: )?{_WHEEL_WORDS} ?\*?")  # its report
WHEEL_NAME = re.compile(_WHEEL_WORDS, re.IGNORECASE)  # the piece's own name
_DEEPEST = 10


class TrackerReading(NamedTuple):
    turn: int | None = None
    side: str | None = None
    phase: str | None = None

    def over(self, other: "TrackerReading") -> "TrackerReading":
        return TrackerReading(self.turn or other.turn, self.side or other.side, self.phase or other.phase)


class TrackerWords:
    """A module's words for the sides and phases of a scenario."""

    def __init__(self, calendar: Calendar, phase_names: Mapping[str, str], *names: Mapping[str, str]) -> None:
        """Later `names` count for more."""
        self._calendar = calendar
        words = {name.replace("-", " "): name for name in (*calendar.sides, *calendar.phases)}
        for phase in calendar.phases:
            words |= dict.fromkeys(filter(None, phase_names.get(phase, "").split(", ")), phase)
        for given in names:
            words |= {loosened(word).replace("-", " "): name.lower() for word, name in given.items() if word}
        self._words = words
        self.sides = {word: name for word, name in words.items() if name in calendar.sides}
        longest_first = sorted(words, key=lambda word: (-len(word), word))
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def read(self, text: str) -> TrackerReading:
        text = loosened(text[:200]).replace("-", " ")
        names = [self._words[word] for word in self._pattern.findall(text)]
        turn = re.search(r"\bturn ([0-9]{1,4})\b", text)
        return TrackerReading(
            int(turn[1]) if turn else None,
            next((name for name in names if name in self._calendar.sides), None),
            next((name for name in names if name in self._calendar.phases), None),
        )

    def of_tracker(self, tracker: Element, state: str) -> TrackerReading:
        reading, is_counted = TrackerReading(), False
        for level, value in _active_levels(tracker, state):
            if "list" in level.attrib:
                items = split(level.get("list", ""), ",")
                reading = reading.over(self.read(items[value] if 0 <= value < len(items) else ""))
            elif not is_counted:
                is_counted = True
                first, pace = (whole_number(level.get(key, ""), 1) for key in ("start", "incr"))
                turn = value if first in (0, 1) and pace == 1 else (value - first) // (pace or 1) + 1
                reading = reading._replace(turn=max(turn, 1))
            reading = reading.over(self.read(level.get("turnFormat", "")))
        return reading


def _active_levels(tracker: Element, state: str) -> Iterator[tuple[Element, int]]:
    """From the top down, each with its value or its index."""
    active, *states = split(state, "|")
    parent = tracker
    for _ in range(_DEEPEST):
        levels, index = (
            [each for each in parent if class_of(each).endswith("TurnLevel")],
            whole_number(active),
        )
        if not 0 <= index < min(len(levels), len(states)):
            return
        parent, fields = levels[index], [*split(states[index], ";"), "", ""]
        yield parent, whole_number(fields[0])
        active, states = fields[1], fields[4:-2]
