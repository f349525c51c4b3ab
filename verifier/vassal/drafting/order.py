"""Who plays first, and where in the game the logs begin: by the phase wheel, or else by who acts first."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from verifier.engine.ruleset import RuleSet
from verifier.engine.sequence import Calendar, Moment
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.steps import LogStep
from verifier.vassal.format.trackers import WHEEL, WHEEL_NAME, TrackerWords

_FIRST = re.compile(r"(\w+) 1st$")  # the end of a wheel's basic name


class PlayOrder(NamedTuple):
    sides: Sequence[str]
    start: Moment
    is_stated: bool  # by the wheel


class PhaseWheel:
    """Follows VASL's wheel through the first position and the steps."""

    def __init__(self, rules: RuleSet, sides: Sequence[str]) -> None:
        self._sides, self._phases = sides, rules.phases
        words = rules.board_reading().words_for_sides(sides)
        self._words = TrackerWords(Calendar(sides, rules.phases), rules.phase_names, words)
        self._first: str | None = None  # as the piece's name has it
        self._opening: Moment | None = None  # as the piece shows it before play
        self._shown: list[Moment] = []
        self._acted_before = False  # the wheel was first heard of
        self.is_turned = False

    @property
    def now(self) -> Moment | None:
        return self._shown[-1] if self._shown else None

    @property
    def opens_late(self) -> bool:
        """Whether play is already under way in the first position."""
        return self._opening is not None and self.order(None).start != self.first_moment(
            self.order(None).sides
        )

    def first_moment(self, sides: Sequence[str]) -> Moment:
        return Moment(1, sides[0], self._phases[0])

    def _moments(self, texts: Sequence[str]) -> Iterator[Moment]:
        for turn, side, phase in map(self._words.read, texts):
            if turn and side and phase:
                yield Moment(turn, side, phase)

    def _on(self, piece: VassalPiece) -> Moment | None:
        found = WHEEL_NAME.search(piece.face_name())
        return next(self._moments([found[1]]), None) if found else None

    def set_out(self, piece: VassalPiece) -> None:
        """A piece that is there before play. A later wheel replaces an earlier one."""
        if moment := self._on(piece):
            first = _FIRST.search(piece.kind.name)
            self._first = self._words.read(first[1]).side if first else None
            self._opening, self._shown, self.is_turned = moment, [moment], False

    def follow(self, step: LogStep, *, has_acted: bool) -> None:
        moments: list[Moment] = []
        for before, after in step.changes if step.changes_stand else ():
            if after and not before and not has_acted:
                self.set_out(after)
            elif after and (not before or before.spot == after.spot):
                moments += filter(None, [self._on(after)])
        if step.lines_stand:
            moments += self._moments([found[1] for found in map(WHEEL.match, step.lines) if found])
        for moment in moments:
            if not self._shown:
                self._acted_before = has_acted
            if moment != self.now:
                self.is_turned |= bool(self._shown) or has_acted or moment[::2] != (1, self._phases[0])
                self._shown.append(moment)

    def _first_side(self, first_to_act: str | None) -> str | None:
        if self._first or not self._shown:
            return self._first
        if self._acted_before and self._shown[0].turn == 1 and first_to_act:
            return first_to_act
        for old, new in pairwise(self._shown):
            if old.side != new.side and new.turn - old.turn in (0, 1):
                return old.side if new.turn == old.turn else new.side
        return self._shown[0].side if self._shown[0].turn == 1 else None

    def order(self, first_to_act: str | None, otherwise: str | None = None) -> PlayOrder:
        stated = self._first_side(first_to_act)
        first = stated or (self._shown[0].side if self._shown else first_to_act or otherwise)
        sides = sorted(self._sides, key=lambda side: side != first)
        start = self._opening or self.first_moment(sides)
        if self._shown and not self._opening and self._shown[0][:2] != start[:2]:
            # Its first report is of the phase after the one that the logs begin in, unless it was forgotten.
            calendar, reported = Calendar(sides, self._phases), self._shown[0]
            before = calendar.moment(calendar.number(reported) - 1)
            if not self._acted_before:
                start = before
            elif before.side == first_to_act or not first_to_act:
                start = before._replace(phase=self._phases[0])
            else:
                start = calendar.moment(max(0, calendar.number(before) - len(self._phases)))
                start = start._replace(phase=self._phases[0])
        return PlayOrder(sides, start, stated is not None)
