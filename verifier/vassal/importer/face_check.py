"""Holds each piece's face against its unit in the replay. Either may be ahead of the other for a while."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from verifier.engine.position import ELIMINATED, Unit
from verifier.text.prose import listing
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.blame import Watched, lasting_subjects, subjects_of
from verifier.vassal.importer.costs import Cost
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.observations import Flip, LastSight, NewPiece
from verifier.vassal.importer.timeline import Timeline

# The result is admitted, and the flip may come in a log that is yet to be sent.
_LEFT_TO_OWNER = re.compile(r"\b(flip|breaks?\b|broken?\b)", re.IGNORECASE)


class _Difference(NamedTuple):
    since: int  # an observation
    at: SeriesStep
    is_flip: bool  # the piece changed, and not the unit
    waits_until: int


class FaceCheck:
    def __init__(self, writer: EntryWriter, timeline: Timeline) -> None:
        self._writer, self._timeline, self._reading = writer, timeline, writer.reading
        self._differences: dict[Unit, _Difference] = {}
        self._states = self._present_states()
        self._entry = writer.game.entry

    def _present_states(self) -> dict[Unit, Hashable]:
        state_of = self._reading.state_of
        return {
            unit: state_of(unit) for stack in self._writer.game.position.stacks.values() for unit in stack
        }

    def flip(self, index: int, flip: Flip) -> None:
        unit = self._writer.unit(flip.unit)
        known = self._differences.get(unit) if unit else None
        if unit and not (known and known.waits_until > index):
            self._differences[unit] = _Difference(index, flip.at, True, index)

    def take_new_piece(self, piece: NewPiece) -> None:
        """Bind it to a unit that play has created, if there is one like it."""
        writer = self._writer
        for unit in writer.created_with_no_piece():
            if self._reading.counter_of(unit) == self._reading.counter_in(piece.face):
                writer.new_units[piece.unit] = unit.id
                return

    def due(self, index: int, at: SeriesStep) -> list[Unit]:
        """The units whose pieces differ from them, with nothing more to wait for."""
        self._note_changes(index, at)
        found = []
        for unit, difference in list(self._differences.items()):
            if self._agrees(unit, self._face(unit, index)):
                del self._differences[unit]
            elif difference.waits_until > index:
                continue
            elif (until := self._wait_for(unit, difference, index)) > index:
                self._differences[unit] = difference._replace(waits_until=until)
            else:
                found.append(unit)
        self._writer.unconfirmed = [
            subject for unit, each in self._differences.items() for subject in (Watched(unit.id), each.since)
        ]
        return found

    def _note_changes(self, index: int, at: SeriesStep) -> None:
        if self._entry == self._writer.game.entry:
            return
        self._entry, before, self._states = self._writer.game.entry, self._states, self._present_states()
        if before == self._states:
            return
        for unit, state in before.items():
            if unit.status == ELIMINATED or self._states.get(unit, state) != state:
                self._differences[unit] = _Difference(index, at, False, index)

    def _face(self, unit: Unit, index: int) -> str | None:
        return self._timeline.face(self._writer.name_of(unit), index)

    def _agrees(self, unit: Unit, face: str | None) -> bool:
        """A piece that comes onto the map or leaves it, when its unit has not, is left to the drags."""
        if unit.status == ELIMINATED:
            return face is None
        if not face or unit.hex is None or not any(self._reading.differences(face, unit)):
            return True
        shown = self._timeline.faces_by_marker.get(self._writer.name_of(unit), ())
        return bool(shown) and not any(self._reading.differences(" ".join([face, *shown]), unit))

    def _wait_for(self, unit: Unit, difference: _Difference, index: int) -> int:
        """The observation by which the two may have come to agree."""
        timeline, name = self._timeline, self._writer.name_of(unit)
        coming = timeline.faces_to_come(name, index)
        agreeing = next((each for each, face in coming if self._is_shown(unit, face)), 0)
        if difference.is_flip:
            next_drag = next(timeline.drags_of(name, index), (agreeing, None))[0]
            is_at_once = not (
                timeline.rolls_between(index, agreeing) or timeline.has_phase_between(index, agreeing)
            )
            is_a_look = agreeing and agreeing <= next_drag and is_at_once
            return agreeing if is_a_look else timeline.last_flip_in_a_row(name, index)
        if (until := agreeing or timeline.last_flip_in_a_row(name, index)) > index:
            return until
        if coming and timeline.rolls_between(index + 1, coming[0][0]):  # several results may be shown as one
            return coming[0][0]
        last = len(timeline.observations)
        may_yet_come = not self._reading.shows_results_at_once and timeline.horizon(index) >= last
        if timeline.is_in_last_log(index) and not any(timeline.drags_of(name, index)):
            may_yet_come |= any(map(_LEFT_TO_OWNER.search, timeline.lines_after(difference.since)))
        return last if may_yet_come or not timeline.has_play_after(index) else index

    def _is_shown(self, unit: Unit, face: str | None) -> bool:
        return (face is None) == (unit.status == ELIMINATED) and self._agrees(unit, face)

    def follow_flips(self, units: Iterable[Unit], index: int) -> None:
        """These units act at that observation, as the board has them."""
        for unit in units:
            difference = self._differences.get(unit)
            if difference and difference.is_flip and difference.since <= index:
                self.follow(unit, index)

    def follow(self, unit: Unit, index: int) -> None:
        """The board outranks the replay."""
        writer, difference, face = self._writer, self._differences.pop(unit, None), self._face(unit, index)
        if difference is None or face is None or self._agrees(unit, face):
            return
        edit = self._reading.edit_to(face, unit)
        blame = self._blame(unit, difference)
        may_have_cause = difference.is_flip and (writer.game.owed.rolls or unit in writer.loosely_checked)
        is_sure = writer.is_sure and not (self._timeline.may_roll_elsewhere or may_have_cause)
        if is_sure and self._reading.is_breach(face, unit, is_flipped=difference.is_flip):
            writer.follow_in_error(unit, edit, difference.at, self._mismatch(unit, face, difference), blame)
        else:
            writer.follow([unit], edit, difference.at, self._reading.reasons.changed_face, blame)
        self._entry, self._states = writer.game.entry, self._states | {unit: self._reading.state_of(unit)}

    def _blame(self, unit: Unit, difference: _Difference) -> list[Hashable]:
        rolls = self._timeline.latest_rolls(difference.since, self._reading.rolls.rolls_in_question)
        return [Watched(unit.id), *lasting_subjects(unit), *rolls]

    def _mismatch(self, unit: Unit, face: str, difference: _Difference) -> str:
        if unit.status == ELIMINATED:
            return f"{unit.id} is eliminated at entry {unit.eliminated_at}, but stays on the board"
        shown = listing(self._reading.differences(face, unit))
        who = f"{unit.id} ({unit.label()}) in {self._writer.game.where(unit)}"
        if difference.is_flip:
            return f"the board turns {who} {shown}, but no roll gives that"
        return f"the dice change {who}, but play goes on with it {shown}"

    def compare_at_end(self, pieces: Mapping[str, LastSight], at: SeriesStep) -> None:
        """A result that the players ignore leaves no step to be judged, only a piece that is wrong."""
        writer, names = self._writer, self._writer.game.names
        for name, (hexes, face) in pieces.items():
            if not (unit := writer.unit(name)):
                continue
            shown = []
            if not (unit.hex in hexes if hexes else unit.hex is None):
                shown.append(f"in {names[hexes[0]]}" if hexes else "off the map")
            if hexes and face and unit.hex is not None and not self._agrees(unit, face):
                shown += self._reading.differences(face, unit)
            if shown:
                why = f"the logs end with {unit.id} {listing(shown)}, which is not as the replay has it"
                writer.leave_unexplained(why, at, unit.side, Cost.SPARE_ROLL, subjects_of([unit]))
        for unit in writer.created_with_no_piece():
            if unit.hex is not None:
                why = f"the dice create {unit.id}, but the board does not show it"
                writer.leave_unexplained(why, at, unit.side, Cost.SPARE_ROLL, ())
