"""Goes through a series of logs once, and lists what they show."""

from collections.abc import Iterator, Sequence

from verifier.vassal.format.container import whole_number
from verifier.vassal.format.module import Module
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.format.trackers import WHEEL, WHEEL_NAME, TrackerReading, TrackerWords
from verifier.vassal.importer.observations import (
    Chat,
    LogsEnd,
    LogStart,
    Observation,
    PhaseReport,
    Rolled,
    SightThread,
    UnreadRoll,
)
from verifier.vassal.importer.piece_follower import PieceFollower
from verifier.vassal.importer.replacements import with_replacements
from verifier.vassal.importer.timeline import without_lifts


def keeps_phases(line: Sequence[SeriesStep]) -> bool:
    """Whether the players use a turn tracker or the wheel at all."""
    return any(at.step.turns or any(map(WHEEL.match, at.step.lines)) for at in line if at.number)


class Watcher:
    def __init__(
        self, line: Sequence[SeriesStep], pieces: PieceFollower, words: TrackerWords, module: Module | None
    ) -> None:
        self._line, self._pieces, self._words = line, pieces, words
        self._trackers = module.trackers if module else []
        self._is_kept = keeps_phases(line)
        self._turns: dict[str, str] = {}  # the state of each turn tracker
        self.has_matched = bool(pieces.matching.units)

    def observations(self) -> list[Observation]:
        line, pieces, found = self._line, self._pieces, self._pieces.found
        pieces.start(line[0])
        found += self._wheel_at_start(line[0])
        for at, changes in zip(line, with_replacements(line, pieces.reading), strict=True):
            if not at.number:
                found.append(LogStart(at))
            if changes:
                pieces.follow(changes, at)
            if at.step.lines_stand:
                found += self._phase_reports(at)
                found += self._threads(at)
                found += (Chat(at, said) for said in at.step.said())
                found += (Rolled(at, roll) for roll in at.step.rolls)
                if at.step.has_unread_roll:
                    found.append(UnreadRoll(at))
            self.has_matched |= bool(pieces.matching.units)
        return without_lifts([*found, LogsEnd(line[-1], pieces.in_view())])

    def _wheel_at_start(self, at: SeriesStep) -> Iterator[PhaseReport]:
        """A wheel that is never turned says nothing, and nor do two that differ."""
        if not (self._is_kept and at.log.recording.is_vasl):
            return
        names = (
            WHEEL_NAME.match(piece.face_name()) for piece in at.log.recording.start.values() if piece.spot
        )
        shown = {found[1] for found in names if found}
        if len(shown) == 1:
            yield PhaseReport(at, self._words.read(shown.pop()))

    def _phase_reports(self, at: SeriesStep) -> Iterator[PhaseReport]:
        changed = {name: state for name, state in at.step.turns.items() if self._turns.get(name) != state}
        self._turns |= changed
        if changed and (at.number or self._is_kept):
            reading = TrackerReading()
            for name, state in self._turns.items():
                index = whole_number(name.removeprefix("TurnTracker"))
                for tracker in self._trackers[index : index + 1]:
                    reading = reading.over(self._words.of_tracker(tracker, state))
            yield PhaseReport(at, reading)
        for found in filter(None, map(WHEEL.match, at.step.lines)):
            yield PhaseReport(at, self._words.read(found[1]))

    def _threads(self, at: SeriesStep) -> Iterator[SightThread]:
        """VASL writes a thread's points in one step, and its report in the next. Either will do."""
        locator, last = self._pieces.locator, self._pieces.found[-1]
        lines = [[locator.hex(spot, at.log.layout) for spot in ends] for ends in at.step.threads]
        lines += ([locator.named(name) for name in ends] for ends in at.step.thread_hexes)
        known = {last.ends} if isinstance(last, SightThread) else set()
        for start, end in lines:
            if start is not None and end is not None and (start, end) not in known:
                known.add((start, end))
                yield SightThread(at, (start, end))
