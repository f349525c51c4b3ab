"""Holds VASL's markers against the replay. A marker may come before its cause, or well after it."""

from collections.abc import Hashable, Iterator

from verifier.engine.board_reading import MarkedManner, MarkerRole
from verifier.engine.position import Unit
from verifier.vassal.importer.blame import subjects_of
from verifier.vassal.importer.costs import Cost
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.observations import MarkerPut
from verifier.vassal.importer.timeline import Timeline

_PATIENCE = 25  # observations for which a marker waits for its cause
_EARLIEST = 14  # observations by which a marker can come before the roll or the move that it is for


class MarkerCheck:
    def __init__(self, writer: EntryWriter, timeline: Timeline) -> None:
        self._writer, self._timeline = writer, timeline
        self._unexplained: dict[int, MarkerPut] = {}  # by observation
        self._explained_early: frozenset[int] = frozenset()
        self._used: frozenset[int] = frozenset()  # each shows one action, and no more

    def put(self, index: int, marker: MarkerPut) -> None:
        writer = self._writer
        entries = [
            each
            for each in writer.reading.entries_shown_by(writer.game, marker.kind)
            if not writer.errors(each)
        ]
        if entries:
            ways = [None, *entries] if self._is_explained(marker) else [*entries, None]
            if entry := writer.search.choose(ways, [unit.id for unit in writer.game.moving]):
                writer.add(entry, marker.at, inferred=f"the {marker.name} marker (step {marker.at.number})")
        if marker.kind.role is MarkerRole.RESULT and marker.kind.bears_on_play:
            writer.marked.update(self._units(marker))
        if index not in self._explained_early:
            self._unexplained[index] = marker

    def before_phase_ends(self) -> None:
        """The replay is about to take marks off, and their markers may be still to come."""
        index = self._writer.search.index
        self.forget_explained()
        coming = self._timeline.markers_between(index, self._timeline.horizon(index))
        explained = {each for each, marker in coming if self._is_explained(marker)}
        self._explained_early = frozenset(each for each in self._explained_early | explained if each >= index)

    def unused(self, index: int) -> Iterator[tuple[int, MarkerPut]]:
        """Those about this observation that no action has accounted for."""
        near = self._timeline.markers_between(index - _EARLIEST, index + _PATIENCE)
        return ((each, marker) for each, marker in near if each not in self._used)

    def use(self, marker: int) -> None:
        oldest = min(marker, self._writer.search.index - _EARLIEST)
        self._used = frozenset(each for each in self._used | {marker} if each >= oldest)

    def is_used(self, marker: int) -> bool:
        return marker in self._used

    def manners_marked(self, first: int, last: int) -> Iterator[tuple[int, MarkedManner, MarkerPut]]:
        """About the drags between these two observations."""
        for index, marker in self._timeline.markers_between(first - _EARLIEST, self._timeline.horizon(last)):
            if marker.kind.manner:
                yield index, marker.kind.manner, marker

    def review(self, *, has_waiting_drags: bool, is_last: bool) -> None:
        self.forget_explained()
        for index, marker in list(self._unexplained.items()):
            if is_last or self._is_overdue(index, marker, has_waiting_drags=has_waiting_drags):
                del self._unexplained[index]
                self._leave_on_trust(index, marker)

    def forget_explained(self) -> None:
        if self._unexplained:
            self._unexplained = {
                i: each for i, each in self._unexplained.items() if not self._is_explained(each)
            }

    def _units(self, marker: MarkerPut) -> list[Unit]:
        return [unit for unit in map(self._writer.unit, marker.units) if unit]

    def _is_explained(self, marker: MarkerPut) -> bool:
        writer = self._writer
        return writer.reading.agrees_with_marker(writer.game, marker.kind, marker.hex, self._units(marker))

    def _is_overdue(self, index: int, marker: MarkerPut, *, has_waiting_drags: bool) -> bool:
        now = self._writer.search.index
        if marker.kind.role is MarkerRole.RESULT:
            return marker.kind.bears_on_play or not (has_waiting_drags or self._writer.game.owed.rolls)
        return not has_waiting_drags and now > index + _PATIENCE

    def _leave_on_trust(self, index: int, marker: MarkerPut) -> None:
        writer, timeline, units = self._writer, self._timeline, self._units(marker)
        sides = {unit.side for unit in units}
        blame: list[Hashable] = [*subjects_of(units), *timeline.latest_rolls(index, 5)]
        is_grave = marker.kind.bears_on_play
        if marker.kind.role is MarkerRole.STATE:  # the drags before it are played only later
            blame += range(index, index + _EARLIEST)
        if marker.kind.role is MarkerRole.ACTION:
            blame += timeline.rolls_between(index, index + _EARLIEST)[:2]
            is_grave = writer.follows_spare_roll or bool(timeline.rolls_between(index - 3, index + 1))
        writer.has_missed_play |= is_grave
        why = f"a {marker.name} marker is placed, which no order or roll that was read explains"
        side = sides.pop() if len(sides) == 1 else None
        writer.leave_unexplained(
            why, marker.at, side, Cost.UNEXPLAINED if is_grave else Cost.SPARE_ROLL, blame
        )
