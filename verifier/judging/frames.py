"""Keeps what each entry changed and what it rested on, for the page and for pictures."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import accumulate
from typing import Any, NamedTuple

from verifier.engine.budget import Budget
from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.evidence import Face, Leg, Mark, Overlay, Track
from verifier.engine.game import Game, StandingOrder
from verifier.engine.judgement import Judgement
from verifier.engine.observers import Observer, order_workings
from verifier.engine.position import Unit
from verifier.engine.procedure import RollJudgement
from verifier.engine.sequence import Moment
from verifier.engine.snapshot import waiting_for
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent
from verifier.judging.judged_log import JudgedLog
from verifier.sealed.kinds import SEALED_TYPES

_MOST_SHIFTS = 50


class UnitView(NamedTuple):
    """A unit as it stands."""

    id: str
    side: str
    hex: Hex | None
    status: str
    marks: frozenset[str]
    face: Face
    label: str
    stance: tuple[str, ...]
    shown_by: str
    is_listed: bool
    carrier_id: str | None = None
    armament: str = ""

    @property
    def is_drawn(self) -> bool:
        return self.shown_by == self.id


class Frame(NamedTuple):
    """One entry, and how things stand after it. A move that was interrupted has one for each part."""

    entry: int  # 0 for the start
    moment: Moment
    markers: Sequence[Mark]
    waiting_for: Sequence[Mapping[str, Any]]
    changes: Sequence[tuple[UnitView | None, UnitView]] = ()  # before and after
    actors: Sequence[str] = ()
    overlays: Sequence[Overlay] = ()
    workings: Sequence[str] = ()
    outcome: Sequence[str] = ()  # of its dice


class _Seen(NamedTuple):
    """What a judgement shows before it is applied."""

    actors: Sequence[str]
    overlays: Sequence[Overlay]
    workings: list[str]
    outcome: Sequence[str] = ()


def view_of(unit: Unit) -> UnitView:
    return UnitView(
        unit.id,
        unit.side,
        unit.hex,
        unit.shown_status(),
        unit.marks,
        unit.face(),
        unit.label(),
        tuple(unit.stance()),
        unit.shown_by,
        unit.is_listed,
        unit.carrier_id,
        unit.armament(),
    )


def _why_not_played(log: JudgedLog, number: int) -> list[str]:
    if undone_by := log.dropped.get(number):
        return [f"it is not played: entry {undone_by} took it back"]
    if log.file.entries[number - 1]["type"] in SEALED_TYPES:
        return []
    return ["it is not played: an interruption came before it"]


def _with_gaps_shown(frames: Sequence[Frame], entries: Sequence[Raw]) -> list[Frame]:
    """A gap between VASSAL logs is a note, and its evidence is in the edits that follow it."""
    shown: list[Frame] = []
    shifts: list[Overlay] = []
    for frame in reversed(frames):
        origin = entries[frame.entry - 1].get("origin", NOTHING) if frame.entry else NOTHING
        if "gap" in origin:
            ends = [Mark("fault", each.legs[-1].hex) for each in shifts if isinstance(each, Track)]
            shown.append(frame._replace(overlays=[*shifts, *ends]))
        else:
            shown.append(frame)
            shifts = [*frame.overlays, *shifts][:_MOST_SHIFTS] if origin.get("step") == 0 else []
    return shown[::-1]


def present_frame(log: JudgedLog) -> Frame:
    """The position as it stands, with every unit."""
    recorder = FrameRecorder(since=log.length + 1)
    recorder.start(log.game)
    return recorder.frames(log)[0]


class FrameRecorder(Observer):
    """Give it to `judge`, and then ask it for the frames."""

    def __init__(self, since: int = 1, until: int | None = None) -> None:
        """`until` is for a log that will be judged further, once its frames have been taken."""
        self._since, self._until = since, until

    def start(self, game: Game[Any]) -> None:
        super().start(game)
        self._frames: list[Frame] = []
        self._views: dict[str, UnitView] = {}
        self._states: dict[str, object] = {}
        self._rolled_for: dict[int, list[Overlay]] = {}
        self._is_recording = False
        self._seen: _Seen | None = None  # None until the entry in hand proves playable
        self._budgets = {name: copy(each) for name, each in vars(game).items() if isinstance(each, Budget)}

    def frames(self, log: JudgedLog) -> list[Frame]:
        """In the order of play. The first frame is the position before entry `since`, with every unit."""
        self._begin()
        frames = _with_gaps_shown(self._frames, log.file.entries)
        # An entry that was never played comes after the last earlier one that was.
        least_to_come = list(accumulate((frame.entry for frame in reversed(frames)), min))[::-1]
        never_played = set(range(self._since, log.length + 1)).difference(frame.entry for frame in frames)
        idle: dict[int, list[Frame]] = {}
        for number in sorted(never_played):
            index = bisect_left(least_to_come, number) - 1
            frame = Frame(number, *frames[index][1:4], workings=_why_not_played(log, number))
            idle.setdefault(index, []).append(frame)
        return [each for index, frame in enumerate(frames) for each in (frame, *idle.get(index, ()))]

    def _begin(self) -> None:
        if not self._frames:
            self._frames.append(self._frame(0))

    def before(self, entry: Raw) -> None:
        number = self.game.entry
        has_begun = number >= self._since or bool(self._frames)
        self._is_recording = has_begun and (self._until is None or number <= self._until)
        self._seen = None
        if self._is_recording:
            self._begin()

    @contextmanager
    def _own_budgets(self) -> Iterator[None]:
        """So that the verdict is that of `check`, even where a search reaches its limit."""
        state = vars(self.game)
        judging = {name: state[name] for name in self._budgets}
        state.update(self._budgets)
        try:
            yield
        finally:
            state.update(judging)

    def judged(self, entry: Raw, judgement: Judgement) -> Sequence[Fault]:
        if not self._is_recording:
            return ()
        with self._own_budgets():
            workings, actors, overlays = list(judgement.workings()), judgement.actors, [*judgement.evidence()]
            outcome = judgement.outcome_lines() if "dice" in entry else ()
        if isinstance(judgement, RollJudgement) and judgement.ticket is not None:
            roll = self.game.owed.rolls[judgement.ticket]
            actors, overlays = roll.units, [*(self._rolled_for.get(roll.entry) or overlays)]
        self._seen = _Seen([unit.shown_by for unit in actors], overlays, workings, outcome)
        return ()

    def set_off(self, order: StandingOrder, judgement: Judgement) -> None:
        if self._seen:
            with self._own_budgets():
                self._seen.workings.extend(order_workings(order, judgement))

    def after(self, entry: Raw, faults: Sequence[Fault]) -> None:
        if not self._is_recording:
            return
        seen = self._seen or _Seen([], [*self._named_in(entry)], ["it cannot be played, and changes nothing"])
        if entry["type"] != "roll":
            self._rolled_for[self.game.entry] = [one for one in seen.overlays if not isinstance(one, Track)]
        overlays = [*seen.overlays, *self._marks_of(faults, seen.overlays)]
        frame = self._frame(self.game.entry)
        overlays += _shifts(frame.changes, list(overlays))
        self._frames.append(
            frame._replace(
                actors=seen.actors, overlays=overlays, workings=seen.workings, outcome=seen.outcome
            )
        )

    def _frame(self, number: int) -> Frame:
        game, changes = self.game, []
        for name, unit in game.position.units.items():
            state = (
                unit.hex,
                unit.status,
                unit.marks,
                unit.side,
                unit.hex is not None and (unit.details(), unit.stance()),
            )
            if self._states.get(name) != state:
                self._states[name] = state
                view = view_of(unit)
                if self._views.get(name) != view:
                    changes.append((self._views.get(name), view))
                self._views[name] = view
        markers: Sequence[Mark] = list(game.markers())
        if self._frames and markers == self._frames[-1].markers:
            markers = self._frames[-1].markers
        return Frame(number, game.now, markers, list(waiting_for(game)), changes)

    def _hex_marks(self, kind: str, written: object) -> Iterator[Mark]:
        if not isinstance(written, str | list):
            return
        for name in names(written):
            if isinstance(name, str) and (place := self.game.grid.find(name)) is not None:
                yield Mark(kind, place)

    def _named_in(self, entry: Raw) -> Iterator[Mark]:
        for name in names(entry.get("units", [])):
            if (view := self._views.get(name)) and view.hex is not None:
                yield Mark("subject", view.hex)
        yield from self._hex_marks("fault", entry.get("target"))

    def _marks_of(self, faults: Sequence[Fault], overlays: Sequence[Overlay]) -> list[Mark]:
        """The places that its findings name. A track that shows its faulty step has said enough."""
        is_shown = any(leg.is_faulty for each in overlays if isinstance(each, Track) for leg in each.legs)
        marks: list[Mark] = []
        for fault in faults:
            for key in ("hex", "hexes"):
                marks += self._hex_marks("fault", fault.facts.get(key))
            for key in self.game.choices_in_facts:
                marks += self._hex_marks("choice", fault.facts.get(key))
            if (view := self._views.get(str(fault.facts.get("unit")))) and view.hex is not None:
                marks.append(Mark("fault", view.hex))
        return [mark for mark in dict.fromkeys(marks) if not (is_shown and mark.kind == "fault")]


def _shifts(
    changes: Sequence[tuple[UnitView | None, UnitView]], overlays: Sequence[Overlay]
) -> Iterator[Overlay]:
    """Where units changed their place with no track to show it: in a set-up, an advance or an edit."""
    tracked = {each.start for each in overlays if isinstance(each, Track)}
    for start, end in dict.fromkeys((old.hex, new.hex) for old, new in changes if old):
        if end is not None and start != end and start not in tracked:
            yield (
                Mark("subject", end)
                if start is None
                else Track(start, [Leg(end, is_known=adjacent(start, end))])
            )
