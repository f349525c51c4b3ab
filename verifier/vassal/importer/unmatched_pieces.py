"""Pieces that the replay does not follow: hidden ones, markers, and units that the scenario lacks."""

from collections.abc import Iterator
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.orders.names import loosened
from verifier.text.prose import counted, listing
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.faces import is_changed
from verifier.vassal.importer.locating import Locator
from verifier.vassal.importer.observations import LoosePiece, Unread
from verifier.vassal.importer.replacements import hexes_of
from verifier.vassal.matching import Matching, is_marker

_REVEAL = "a referee can add --reveal"
_UNKNOWN = "is no unit of the scenario, and no marker by the mapping"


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


class UnmatchedPieces:
    def __init__(
        self,
        reading: BoardReading[Any],
        matching: Matching,
        locator: Locator,
        redactor: Redactor,
        opening: SeriesStep,
    ) -> None:
        self._locator = locator
        self._reading, self._matching, self._redactor, self._opening = reading, matching, redactor, opening
        self.markers: dict[str, str] = {}  # their names, by id
        self._last_drag: dict[str, tuple[object, int]] = {}  # each piece's file and step
        self._has_unseen = False

    def unread(self, change: Change, at: SeriesStep) -> Unread | None:
        """None if nothing is done to it, or if it is a marker."""
        layout, redactor = at.log.layout, self._redactor
        on_hexes = [piece for piece in change if piece and hexes_of(piece, at)]
        if not on_hexes or change.piece.id in self._matching.markers:
            return None
        piece = on_hexes[-1]
        if any(redactor.is_unseen(each, layout) for each in on_hexes):
            return self._unseen()
        if not (action := self._action(change, at)):
            return None
        if any(redactor.is_hidden(each, layout) for each in on_hexes):
            return Unread(at, f"a masked piece {action}; {_REVEAL}", piece=piece.id, is_hidden=True)
        if may_be_unit(piece, self._matching, self._reading, is_vasl=at.log.recording.is_vasl):
            name, side = redactor.name(piece, layout), self._matching.sides.get(loosened(piece.side()))
            loose = LoosePiece(piece.id, name, self._locator.hex(piece.spot, layout))
            return Unread(at, f"{name} {action}, but {_UNKNOWN}", side, piece.id, loose)
        self.markers[piece.id] = redactor.name(piece, layout)
        return None

    def is_put_down(self, change: Change, at: SeriesStep) -> bool:
        """Whether it is a VASL marker that comes into a hex, or is turned over there."""
        before, after = change
        if not (after and after.id in self.markers and at.log.recording.is_vasl):
            return False
        if self._redactor.is_hidden(after, at.log.layout):
            return False
        return not before or hexes_of(before, at) != hexes_of(after, at) or is_changed(before, after)

    def _unseen(self) -> Unread | None:
        """Once for the game, since the steps would tell the opponent when such a piece moves."""
        if self._has_unseen:
            return None
        self._has_unseen = True
        why = f"invisible pieces are not followed, nor is their effect on others; {_REVEAL}"
        return Unread(self._opening, why, piece="unseen", is_hidden=True)

    def _action(self, change: Change, at: SeriesStep) -> str:
        """Empty for a nudge, and for a drag that only carries on from the step before."""
        before, after = change
        if not after:
            return "is deleted"
        if not before:
            return "is placed" if at.number else "stands on the map"
        if hexes_of(before, at) == hexes_of(after, at):
            return "is changed" if is_changed(before, after) else ""
        carries_on = self._last_drag.get(after.id) == (at.log, at.number - 1)
        self._last_drag[after.id] = at.log, at.number
        return "" if carries_on else "is moved"

    def notes(self) -> Iterator[str]:
        if names := [name for key, name in self.markers.items() if key not in self._matching.units]:
            yield f"{counted(len(names), 'piece')} taken for markers: {listing(sorted(set(names)), most=30)}"
