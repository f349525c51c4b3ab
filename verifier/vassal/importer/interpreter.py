"""Hands each observation to the part of the import that reads it. The search may call for it many times."""

from collections.abc import Mapping

from verifier.engine.checkpoint import Checkpoint
from verifier.loading.game_file import GameFile
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesFile, SeriesStep
from verifier.vassal.importer.chat_orders import ChatOrders
from verifier.vassal.importer.costs import Cost
from verifier.vassal.importer.observations import (
    Chat,
    DragStep,
    Flip,
    Hiding,
    LogsEnd,
    LogStart,
    MarkerPut,
    NewPiece,
    Observation,
    PhaseReport,
    Placed,
    Rolled,
    Stop,
    Unread,
    UnreadRoll,
)
from verifier.vassal.importer.parts import Parts

_UNREAD_ROLL = "a report looks like a roll, but its dice could not be read"
_NEVER_CHANGED = (GameFile, SeriesFile, SeriesStep, Stop, DragStep, MarkerPut)


class Interpreter:
    def __init__(self, parts: Parts, redactor: Redactor, gaps: Mapping[SeriesFile, list[str]]) -> None:
        """`gaps` says how the start of each log differs from the end of the one before."""
        self._parts, self._writer, self._redactor, self._gaps = parts, parts.writer, redactor, gaps
        self._chat_orders = ChatOrders(parts, redactor)

    def checkpoint(self) -> Checkpoint:
        parts, writer, draft = self._parts, self._writer, self._writer.draft
        fixed = [
            *_NEVER_CHANGED,
            parts.timeline,
            parts.chat,
            parts.rolls.considered,
            self._redactor,
            self._gaps,
            writer.search,
            writer.reading,
        ]
        fixed += (draft.rules, draft.rules.entry_types, draft.value, *writer.game.unchanging_parts())
        return Checkpoint(self, fixed, [*writer.growing_lists(), parts.rolls.places])

    def read(self, index: int) -> int:
        """Gives the number of drags that still wait."""
        parts = self._parts
        observation = parts.timeline.observations[index]
        match observation:
            case DragStep():
                parts.rolls.evidence.forget()
                parts.drags.add(observation)
            case Rolled():
                parts.rolls.read(index, observation)
            case MarkerPut():
                parts.markers.put(index, observation)
            case Flip():
                parts.faces.flip(index, observation)
            case Chat():
                self._chat_orders.say(index, observation)
            case PhaseReport():
                parts.drags.report(observation)
            case _:
                self._read_rare(observation)
        self._review(index, observation)
        return len(parts.drags)

    def _read_rare(self, observation: Observation) -> None:
        writer = self._writer
        match observation:
            case LogStart():
                self._start_log(observation.at)
            case Placed():
                self._place(observation)
            case NewPiece():
                self._parts.faces.take_new_piece(observation)
            case Hiding():
                self._chat_orders.hiding = observation
                writer.has_lost_track |= bool(observation.units or observation.masked_hexes)
            case Unread():
                self._leave_unread(observation)
            case UnreadRoll():
                writer.note_spare_roll()
                writer.leave_out(_UNREAD_ROLL, observation.at)
            case LogsEnd():
                self._parts.drags.settle()

    def _start_log(self, at: SeriesStep) -> None:
        gaps = self._gaps.get(at.log, ())
        if gaps or not self._parts.drags.can_be_interrupted:
            self._parts.drags.settle()
        for gap in gaps:
            self._writer.add({"type": "note", "text": "a gap between logs"}, at, gap=gap)

    def _place(self, placed: Placed) -> None:
        writer = self._writer
        self._parts.drags.settle()
        unit = writer.unit(placed.unit)
        if unit and unit.holds_ground and placed.hex != unit.hex:
            changes = {"hex": None if placed.hex is None else writer.game.names[placed.hex]}
            writer.follow([unit], changes, placed.at, placed.why)

    def _leave_unread(self, unread: Unread) -> None:
        writer = self._writer
        if unread.piece in writer.new_units:
            return
        if not unread.piece or writer.has_lost_track:
            writer.leave_out(unread.why, unread.at, unread.side)
            return
        writer.has_lost_track = True
        writer.leave_unexplained(unread.why, unread.at, unread.side, Cost.UNEXPLAINED, writer.latest_rolls)

    def _review(self, index: int, observation: Observation) -> None:
        """Holds the board against the replay."""
        parts, is_last = self._parts, isinstance(observation, LogsEnd)
        if parts.faces.due(index, observation.at):
            parts.drags.settle()
            for unit in parts.faces.due(index, observation.at):
                parts.faces.follow(unit, index)
        parts.poses.review(index, is_last=is_last)
        if isinstance(observation, LogsEnd):
            parts.markers.before_phase_ends()
            parts.phases.finish()
        parts.markers.review(has_waiting_drags=bool(parts.drags), is_last=is_last)
        if isinstance(observation, LogsEnd):
            parts.faces.compare_at_end(observation.pieces, observation.at)
