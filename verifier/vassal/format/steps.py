"""The steps of a log, and which of them still stand once every undo is counted."""

import re
from collections.abc import Iterator
from itertools import chain

from verifier.vassal.format.chat import ChatRoll, Said, sight_check, typed
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import Spot

UNMATCHED_UNDO = "an undo is not the reverse of any step, so whatever it moved counts as moved"
_KNOWN_PREFIX = re.compile(r"\* (?:UNDO|DESHACER|Annulation|ANNULLA|WSTECZ) ?: ", re.IGNORECASE)
_ANY_PREFIX = re.compile(r"\* [^\d:*<&]{1,30}[:\uff1a] ?")
_FARTHEST = 100  # steps to look back over, when the one that the engine's pointer gives does not fit


class LogStep:
    """What VASSAL's step button plays at a time."""

    def __init__(self, number: int) -> None:
        self.number = number  # from 1; 0 stands for the start of a file
        self.changes: list[Change] = []
        self.lines: list[str] = []
        self.rolls: list[ChatRoll] = []
        self.turns: dict[str, str] = {}  # each tracker's new state
        self.threads: list[tuple[Spot, Spot]] = []  # the ends of each line of sight that was drawn
        self.mover: str | None = None  # a password: a key, never to be shown
        self.is_undo = False
        self.changes_stand = self.lines_stand = True
        self.undone_at: int | None = None

    def said(self) -> list[Said]:
        return [said for line in self.lines if line[:1] != "*" and (said := typed(line))]

    @property
    def thread_hexes(self) -> list[tuple[str, str]]:
        """The ends of each line of sight, as its report names them."""
        return [ends for line in self.lines if (ends := sight_check(line))]

    @property
    def has_unread_roll(self) -> bool:
        """Whether it reports a number as a dice button does, in a wording that is not known."""
        is_bare = not (self.changes or self.rolls or self.turns)
        return is_bare and any(line.startswith("***") and re.search("[0-9]", line) for line in self.lines)

    @property
    def is_comment(self) -> bool:
        return not (self.changes or self.rolls or self.turns or self.is_undo)

    def journeys(self, *, reverse: bool = False) -> set[object]:
        return {
            (each.piece.id, each.end, each.start) if reverse else (each.piece.id, each.start, each.end)
            for each in self.changes
        }

    def repeats(self, other: "LogStep") -> bool:
        return self.lines == other.lines and self.turns == other.turns and self.journeys() == other.journeys()


class UndoPointer:
    """The engine points into its list of all steps, so an undo can reverse an earlier undo."""

    def __init__(self) -> None:
        self.steps: list[LogStep] = []
        self._at = -1
        self._reverses: dict[
            LogStep, tuple[LogStep, bool]
        ] = {}  # an undo's first cause, and if that came back

    def add(self, step: LogStep) -> bool:
        """False if it is an undo whose moves reverse nothing."""
        step.is_undo |= any(map(_KNOWN_PREFIX.match, step.lines))
        prefixes = [_ANY_PREFIX.match(line) for line in step.lines]
        recalled = sorted(prefix.string[prefix.end() :] for prefix in prefixes if prefix)
        is_sound = True
        if step.is_undo or (recalled and all(prefixes)):  # an old undo, perhaps in another language
            is_sound = self._undo(step, recalled)
        if not step.is_undo:
            self._at = len(self.steps)
        self.steps.append(step)
        return is_sound

    def _candidates(self, lines: list[str]) -> Iterator[int]:
        ends = (self._at, len(self.steps) - 1)
        for index in chain(*(range(end, max(end - _FARTHEST, -1), -1) for end in ends)):
            step = self.steps[index]
            if len(step.lines) == len(lines) and sorted(step.lines) == lines:
                cause, restored = self._reverses.get(step, (step, True))
                if cause.lines_stand == restored and not cause.is_undo:
                    yield index

    def _undo(self, undo: LogStep, lines: list[str]) -> bool:
        journeys = undo.journeys(reverse=True)
        exact = (
            index
            for index in self._candidates(lines)
            if len((step := self.steps[index]).changes) == len(journeys)
            and step.journeys() == journeys
            and step.turns.keys() == undo.turns.keys()
        )
        index = next(exact, None)
        is_exact = index is not None
        if index is None and lines:  # the report was taken back, but not all that it reported
            index = next(self._candidates(lines), None)
        if index is None:
            undo.lines_stand = not undo.is_undo
            return not (undo.is_undo and undo.changes)
        cause, restored = self._reverses.get(self.steps[index], (self.steps[index], True))
        self._reverses[undo], self._at = (cause, not restored), index - 1
        undo.is_undo, undo.lines_stand = True, False
        cause.lines_stand, cause.undone_at = not restored, undo.number if restored else None
        if is_exact:
            cause.changes_stand, undo.changes_stand = not restored, False
        return is_exact
