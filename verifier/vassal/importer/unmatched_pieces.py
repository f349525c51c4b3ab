"""Pieces that the replay does not follow: hidden ones, markers, and units that the scenario lacks."""

from collections.abc import Iterator

from verifier.orders.names import loosened
from verifier.text.prose import counted, listing
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.faces import is_changed
from verifier.vassal.importer.markers import StateMarkers, may_be_unit
from verifier.vassal.matching import Matching

_REVEAL = "a referee can add --reveal"
_UNKNOWN = "is no unit of the scenario, and no marker by the mapping"


class UnmatchedPieces:
    def __init__(
        self, writer: EntryWriter, matching: Matching, redactor: Redactor, opening: SeriesStep
    ) -> None:
        self._writer, self._matching, self._redactor, self._opening = writer, matching, redactor, opening
        self.state_markers = StateMarkers(writer, matching)
        self._markers: dict[str, str] = {}  # their names, by id
        self._last_drag: dict[str, tuple[object, int]] = {}  # each piece's file and step
        self._has_unseen = False

    def notice(self, change: Change, at: SeriesStep, *, is_carried: bool = False) -> None:
        """`is_carried` says that a unit moves in the same step, so a marker only goes along with it."""
        layout, redactor = at.log.layout, self._redactor
        on_hexes = [piece for piece in change if piece and _hexes(piece, at)]
        if not on_hexes or change.piece.id in self._matching.markers:
            return
        piece = on_hexes[-1]
        if any(redactor.is_unseen(each, layout) for each in on_hexes):
            self._notice_unseen()
        elif not (action := self._action(change, at)):
            return
        elif any(redactor.is_hidden(each, layout) for each in on_hexes):
            self._writer.leave_out(f"a masked piece {action}; {_REVEAL}", at)
        elif may_be_unit(piece, self._matching, self._writer.reading, is_vasl=at.log.recording.is_vasl):
            why = f"{redactor.name(piece, layout)} {action}, but {_UNKNOWN}"
            self._writer.leave_out(why, at, self._matching.sides.get(loosened(piece.side())))
        else:
            self._markers[piece.id] = name = redactor.name(piece, layout)
            if piece is change.after and not is_carried:
                self.state_markers.place(piece, name, at)

    def _notice_unseen(self) -> None:
        """Once for the game, since the steps would tell the opponent when such a piece moves."""
        if not self._has_unseen:
            self._has_unseen = True
            why = f"invisible pieces are not followed, nor is their effect on others; {_REVEAL}"
            self._writer.leave_out(why, self._opening)

    def _action(self, change: Change, at: SeriesStep) -> str:
        """Empty for a nudge, and for a drag that only carries on from the step before."""
        before, after = change
        if not after:
            return "is deleted"
        if not before:
            return "is placed" if at.number else "stands on the map"
        if _hexes(before, at) == _hexes(after, at):
            return "is changed" if is_changed(before, after) else ""
        carries_on = self._last_drag.get(after.id) == (at.log, at.number - 1)
        self._last_drag[after.id] = at.log, at.number
        return "" if carries_on else "is moved"

    def notes(self) -> Iterator[str]:
        if names := [name for key, name in self._markers.items() if key not in self._matching.units]:
            yield f"{counted(len(names), 'piece')} taken for markers: {listing(sorted(set(names)), most=30)}"


def _hexes(piece: VassalPiece, at: SeriesStep) -> tuple[str, ...]:
    """The module's, which the scenario's map may lack."""
    layout = at.log.layout
    return tuple(layout.place(piece.spot).hexes) if piece.spot and piece.spot.map == layout.main else ()
