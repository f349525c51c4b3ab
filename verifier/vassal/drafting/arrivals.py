"""Reads ahead in the logs, to see how each unit comes onto the map, and which side acts first."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.vassal.drafting.order import PhaseWheel
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.series import SeriesStep


class Arrival(Enum):
    STARTS = auto()
    SETS_UP = auto()
    ENTERS = auto()
    PARKED = auto()  # it has yet to do either


class PieceTrack:
    """Where one unit's piece is seen."""

    def __init__(self, piece: VassalPiece, side: str, place: str | None) -> None:
        self.piece, self.side = piece, side
        self.arrival = Arrival.STARTS if place else Arrival.PARKED
        self.path = [place] if place else []  # from where it starts, sets up or enters
        self.first_hexes: list[str] = []  # each that it is dragged to from off the map
        self.turn: int | None = None  # in which it enters, if the wheel says


class Arrivals:
    """Where there is doubt, a unit is taken to set up: that can put a move on trust, but never at fault."""

    def __init__(
        self,
        reading: BoardReading[Any],
        wheel: PhaseWheel,
        side_of: Callable[[VassalPiece], str | None],
        hex_of: Callable[[VassalPiece | None], str | None],
        is_edge: Callable[[str], bool],
    ) -> None:
        """`side_of` gives None for a piece that is no unit beside the board or on it."""
        self._reading, self._wheel = reading, wheel
        self._side_of, self._hex_of, self._is_edge = side_of, hex_of, is_edge
        self.tracks: dict[str, PieceTrack] = {}
        self.first_to_act: str | None = None
        self.has_begun = False  # for certain
        self._has_rolled = False
        self._placing: list[PieceTrack] = []  # those of one side that may still be shifted

    def read(self, start: Sequence[VassalPiece], line: Sequence[SeriesStep]) -> None:
        for piece in start:
            self._wheel.set_out(piece)
            if side := self._side_of(piece):
                self.tracks[piece.id] = PieceTrack(piece, side, self._hex_of(piece))
        self.has_begun = self._wheel.opens_late
        for _, number, step in line:
            if not number:
                self._placing = []
            self._wheel.follow(step, has_acted=self.first_to_act is not None)
            self._has_rolled |= bool(step.rolls and step.lines_stand)
            self.has_begun |= self._wheel.is_turned or bool(number and step.turns)
            is_replacement = not all(change.after for change in step.changes)
            for change in step.changes if step.changes_stand else ():
                if change.piece.id not in self.tracks and change.after and not change.before:
                    self._notice_new(change.after, is_replacement=is_replacement)
                if track := self.tracks.get(change.piece.id):
                    self._follow(track, change)
        self.has_begun |= self.first_to_act is not None

    def _notice_new(self, piece: VassalPiece, *, is_replacement: bool) -> None:
        """One that appears on a hex once play has begun came about in play, so the scenario lacks it."""
        place = self._hex_of(piece)
        if place and self._reading.shows_own_turn(piece.face_name()):
            there = (track.side for track in self.tracks.values() if track.path[-1:] == [place])
            self.first_to_act, self.has_begun = self.first_to_act or next(there, None), True
        is_in_play = self.has_begun or self._has_rolled or self.first_to_act
        if not is_replacement and not (place and is_in_play) and (side := self._side_of(piece)):
            self.tracks[piece.id] = PieceTrack(piece, side, None)

    def _follow(self, track: PieceTrack, change: Change) -> None:
        old, new = self._hex_of(change.before), self._hex_of(change.after)
        if (
            not change.after
            and track.arrival is not Arrival.STARTS
            and not (self.has_begun or self.first_to_act)
        ):
            del self.tracks[track.piece.id]  # it was pulled from the palette by mistake
        if new is None or new == old:
            return
        if self._placing and (self.has_begun or self._placing[0].side != track.side):
            self._placing = []
        if old is None:
            track.first_hexes.append(new)
        if track.arrival is Arrival.PARKED:
            self._arrive(track, new, is_dragged=change.before is not None)
        elif track in self._placing and not self._moves_on(track, new):
            track.path = [new]
        else:
            track.path.append(new)
            self.first_to_act = self.first_to_act or track.side

    def _arrive(self, track: PieceTrack, place: str, *, is_dragged: bool) -> None:
        now, track.path = self._wheel.now, [place]
        is_its_turn = self.has_begun and (now is None or now.side == track.side)
        if is_dragged and (is_its_turn or ((self.has_begun or self.first_to_act) and self._is_edge(place))):
            track.arrival, track.turn = Arrival.ENTERS, now.turn if now else None
            self.first_to_act = self.first_to_act or track.side
        else:
            track.arrival = Arrival.SETS_UP
            self._placing.append(track)

    def _moves_on(self, track: PieceTrack, place: str) -> bool:
        """With no wheel to say otherwise, one that goes inwards from the edge has entered there."""
        if self._wheel.now or track.path != track.first_hexes or not self._is_edge(track.path[0]):
            return False
        if self._is_edge(place):
            return False
        track.arrival = Arrival.ENTERS
        self._placing.remove(track)
        return True
