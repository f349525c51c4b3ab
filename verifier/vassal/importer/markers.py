"""Tells markers from units, and notices a VASL marker that says what the replay does not."""

from typing import Any, NamedTuple

from verifier.engine.board_reading import BoardReading
from verifier.engine.position import Unit
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.matching import Matching, is_marker


def may_be_unit(piece: VassalPiece, matching: Matching, reading: BoardReading[Any], *, is_vasl: bool) -> bool:
    """Of a piece that is no unit of the scenario. It takes evidence to call it a marker."""
    if is_vasl:
        name = piece.face_name()
        if reading.counter_in(name) or piece.properties().get("dbcountertype") == "unit":
            return True
        return bool(piece.kind.nation) and not reading.is_marker_name(name)
    if piece.side():
        return True
    if len(set(matching.sides.values())) > 1:  # both sides' units say whose they are
        return False
    return not is_marker(piece) or any(map(is_marker, matching.pieces.values()))


class _Placed(NamedTuple):
    name: str
    marks: frozenset[str]
    units: list[Unit]
    at: SeriesStep
    player_turn: object


class StateMarkers:
    """A marker may come before the order that explains it, so it has until the end of the player turn."""

    def __init__(self, writer: EntryWriter, matching: Matching) -> None:
        self._writer, self._matching = writer, matching
        self._unexplained: list[_Placed] = []
        self._reviewed_at = -1

    def place(self, piece: VassalPiece, name: str, at: SeriesStep) -> None:
        marks = self._writer.reading.marks_shown_by(piece.face_name())
        if not (marks and piece.spot and at.log.recording.is_vasl):
            return
        layout = at.log.layout
        hexes = layout.place(piece.spot).hexes
        units = [
            unit
            for unit, other in self._matching.pieces.items()
            if other.spot and other.spot.map == layout.main and layout.place(other.spot).hexes == hexes
        ]
        placed = _Placed(name, marks, units, at, self._writer.game.now[:2])
        if units and not _is_explained(placed):
            self._unexplained.append(placed)

    def review(self, *, is_last: bool = False) -> None:
        game = self._writer.game
        if game.entry == self._reviewed_at and not is_last:
            return
        self._reviewed_at = game.entry
        waiting, self._unexplained = self._unexplained, []
        for placed in waiting:
            if _is_explained(placed):
                continue
            if placed.player_turn == game.now[:2] and not is_last:
                self._unexplained.append(placed)
                continue
            sides = {unit.side for unit in placed.units}
            why = f"a {placed.name} marker is placed, which no order or roll that was read explains"
            self._writer.leave_out(why, placed.at, sides.pop() if len(sides) == 1 else None)


def _is_explained(placed: _Placed) -> bool:
    return any(not placed.marks.isdisjoint(unit.marks) for unit in placed.units)
