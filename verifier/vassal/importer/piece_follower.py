"""Follows the pieces, and notes what each step does to a unit: a drag, a flip, or going out of view."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from verifier.engine.board_reading import BoardReading
from verifier.engine.entries import NOTHING
from verifier.engine.game import Game
from verifier.hexes.coordinates import Hex
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.faces import unread_change
from verifier.vassal.importer.locating import Locator
from verifier.vassal.importer.observations import (
    DragStep,
    Flip,
    Hiding,
    LastSight,
    MarkerPut,
    NewPiece,
    Observation,
    Placed,
    Stop,
    Unread,
)
from verifier.vassal.importer.pose_follower import PoseFollower
from verifier.vassal.importer.unmatched_pieces import UnmatchedPieces
from verifier.vassal.mapping import NameMapping
from verifier.vassal.matching import Matching

_OUT_OF_VIEW = "a unit goes out of view or comes into it"
_BETWEEN_LOGS = "a unit changed place between logs"


class PieceFollower:
    """It reads the game only as it is at the start."""

    def __init__(
        self,
        game: Game[Any],
        reading: BoardReading[Any],
        mapping: NameMapping,
        redactor: Redactor,
        first: SeriesStep,
    ) -> None:
        """Raises FileError if the first log's hexes do not fit the scenario's map."""
        self.reading, self._redactor = reading, redactor
        self.locator = Locator(game.grid, mapping)
        self.matching = Matching(game, reading, mapping)
        self.unmatched = UnmatchedPieces(reading, self.matching, self.locator, redactor, first)
        self.poses = PoseFollower(reading.poses, self.locator, self.matching.pieces)
        self.found: list[Observation] = []
        self.out_of_view: set[str] = set()
        self.saw_hidden = False
        self._masked: dict[str, Hex | None] = {}  # by the piece's id
        self._hiding = Hiding(first, frozenset(), frozenset())
        self._new_pieces: dict[str, str] = {}  # by the piece's id: the id that stands for its unit
        self._seen: dict[str, LastSight] = {}
        self._stops: dict[str, Stop] = {}  # of the present step
        recording = first.log.recording
        pieces = (*recording.start.values(), *recording.end.values())
        self.locator.require_fit(
            first.log, [each.spot for each in pieces if each.spot and self._is_seen(each, first)]
        )
        self._adopt(list(recording.start.values()), first, recording.start_heights)
        for unit, piece in self.matching.pieces.items():
            self._see(unit.id, piece, first)
        changes = [Change(None, piece) for piece in recording.start.values()]
        self._first_poses = list(self.poses.follow(self._in_sight(changes, first), set(), first))

    def start(self, at: SeriesStep) -> None:
        self.found += self._first_poses
        self._compare_models(list(self.matching.pieces.values()), at)
        for piece in at.log.recording.start.values():
            if piece.id not in self.matching.units:
                self._notice(Change(None, piece), at)
        self._note_hiding(at)

    def in_view(self) -> dict[str, LastSight]:
        return {unit: sight for unit, sight in self._seen.items() if unit not in self.out_of_view}

    def follow(self, changes: Sequence[Change], at: SeriesStep) -> None:
        matching, self._stops = self.matching, {}
        changes = [part for change in changes for part in self._handed_on(change)]
        for change in changes:
            self._masked.pop(change.piece.id, None)
        fresh = [each.after for each in changes if each.after and not self._unit_of(each.after)]
        if fresh := [piece for piece in fresh if not self._is_known_marker(piece, at)]:
            self._adopt(fresh, at)
            self._compare_models(fresh, at)
        others = [each for each in changes if each.piece.id not in matching.units]
        for change in others:
            self._take_if_new(change, at)
        moves_unit = any(each.start != each.end for each in changes if self._unit_of(each.piece))
        for change in changes:
            if unit := self._unit_of(change.piece):
                self._change(unit, change, at)
        if self._stops:
            self.found.append(DragStep(at, self._stops))
        self.found += self.poses.follow(self._in_sight(changes, at), self.out_of_view, at)
        for change in others:
            self._notice(change, at, is_carried=moves_unit)
        self._note_hiding(at)

    def _in_sight(self, changes: Sequence[Change], at: SeriesStep) -> list[Change]:
        """A piece that is hidden is as good as gone."""
        return [
            each if each.after is None or self._is_seen(each.after, at) else Change(each.piece, None)
            for each in changes
        ]

    def _compare_models(self, pieces: Sequence[VassalPiece], at: SeriesStep) -> None:
        if not at.log.recording.is_vasl:
            return
        for piece in pieces:
            unit = self.matching.units.get(piece.id)
            if unit and self.reading.poses.is_other_model(piece.face_name(), unit):
                name = self._redactor.name(piece, at.log.layout)
                why = f"{unit.id} has the piece {name}, but was judged as a {unit.label()}"
                self.found.append(Unread(at, why, unit.side, piece.id))

    def _is_known_marker(self, piece: VassalPiece, at: SeriesStep) -> bool:
        is_known = at.log.recording.is_vasl and piece.id in self.unmatched.markers
        return piece.id in self.matching.markers or (
            is_known and self.reading.is_marker_name(piece.face_name())
        )

    def _unit_of(self, piece: VassalPiece) -> str | None:
        unit = self.matching.units.get(piece.id)
        return unit.id if unit else self._new_pieces.get(piece.id)

    def _handed_on(self, change: Change) -> list[Change]:
        """A counter that is put in a unit's place is that unit. If it is no unit's, they are two changes."""
        old, new = change
        if not (old and new) or old.id == new.id:
            return [change]
        self._masked.pop(old.id, None)
        if unit := self.matching.units.get(old.id):
            self.matching.release(old)
            self.matching.bind(new, unit)
        elif old.id in self._new_pieces:
            self._new_pieces[new.id] = self._new_pieces.pop(old.id)
        else:
            return [Change(old, None), Change(None, new)]
        return [change]

    def _adopt(
        self, pieces: Sequence[VassalPiece], at: SeriesStep, heights: Mapping[str, int] = NOTHING
    ) -> None:
        seen = []
        for piece in pieces:
            if self._is_seen(piece, at):
                seen.append(piece)
            else:
                self._hide(piece, at)
        self.matching.adopt(seen, partial(self._hex_of, at=at), heights)

    def _take_if_new(self, change: Change, at: SeriesStep) -> None:
        piece = change.after
        if not (piece and at.number and self._is_seen(piece, at)) or piece.id in self._new_pieces:
            return
        place = self._hex_of(piece, at)
        is_arriving = place is not None and not (
            change.before and self._hex_of(change.before, at) is not None
        )
        if (
            is_arriving
            and piece.id not in self.matching.markers
            and self.reading.may_come_about(piece.face_name())
        ):
            self._new_pieces[piece.id] = piece.id
            self._see(piece.id, piece, at)
            self.found.append(NewPiece(at, piece.id, piece.face_name(), place))

    def _notice(self, change: Change, at: SeriesStep, *, is_carried: bool = False) -> None:
        """`is_carried` says that a unit moves in the same step, so a marker only goes along with it."""
        piece = change.after
        if piece and self.poses.owns(piece):
            self.unmatched.markers[piece.id] = self._redactor.name(piece, at.log.layout)
        elif unread := self.unmatched.unread(change, at):
            self.found.append(unread._replace(piece=self._new_pieces.get(change.piece.id, unread.piece)))
        elif piece and not is_carried and self.unmatched.is_put_down(change, at):
            kind, place = self.reading.marker_in(piece.face_name()), self._hex_of(piece, at)
            if kind and place is not None:
                units = [unit for unit, sight in self._seen.items() if place in sight.hexes]
                self.found.append(
                    MarkerPut(at, kind, self._redactor.name(piece, at.log.layout), place, units)
                )

    def _change(self, unit: str, change: Change, at: SeriesStep) -> None:
        before, after = change
        was = self._seen.get(unit, LastSight((), None))
        if after is None or not self._is_seen(after, at):
            self._leave_view(unit, change, was, at)
            return
        if known := self.matching.units.get(after.id):
            self.matching.pieces[known] = after
        now = self._see(unit, after, at)
        if unit in self.out_of_view:
            self.out_of_view.remove(unit)
            self.found.append(Placed(at, unit, next(iter(now.hexes), None), _OUT_OF_VIEW))
        elif was.hexes and self._is_remains(after, at):
            self._go(unit, Stop(None, at, is_deleted=True, start=was.hexes[0]))
        elif (change.start != change.end or not was.hexes) and (was.hexes or now.hexes) and (before or known):
            self._drag(unit, after, was, at)
        if not now.hexes:  # a counter is often flipped on its way to the bin
            return
        is_only_turned = (
            was.face
            and now.face
            and self.reading.poses.explains_change(was.face, now.face)
            and not self.reading.explains_flip(was.face, now.face)
        )
        if now.face is not None and ((now.face != was.face and not is_only_turned) or not was.hexes):
            self.found.append(Flip(at, unit, now.face))
        if (
            before
            and known
            and (
                action := unread_change(before, after, known, self.reading, is_readable=now.face is not None)
            )
        ):
            self.found.append(Unread(at, f"{unit} is {action}, and what that means is not known", known.side))

    def _leave_view(self, unit: str, change: Change, was: LastSight, at: SeriesStep) -> None:
        if unit in self.out_of_view:
            self._notice(change, at)
        if change.after:
            self._hide(change.after, at)
            self.out_of_view.add(unit)
            self.found.append(Placed(at, unit, None, _OUT_OF_VIEW))
            return
        if change.piece.id in self.matching.units:
            self.matching.release(change.piece)
        self._seen.pop(unit, None)
        if unit not in self.out_of_view:
            self._go(unit, Stop(None, at, is_deleted=True, start=next(iter(was.hexes), None)))

    def _drag(self, unit: str, piece: VassalPiece, was: LastSight, at: SeriesStep) -> None:
        hexes = self._seen[unit].hexes
        is_vague = bool(hexes and piece.spot and at.log.layout.place(piece.spot).is_off_centre)
        start = next(iter(was.hexes), None)
        if start is not None and start in hexes:
            self._seen[unit] = self._seen[unit]._replace(hexes=sorted(hexes, key=lambda each: each != start))
        is_casualty = piece.spot is None or piece.spot.map == "Casualties"
        place = next(iter(self._seen[unit].hexes), None)
        self._go(
            unit, Stop(place, at, is_casualty, is_vague, len(hexes) > 1, start, self.poses.take_turn(unit))
        )

    def _go(self, unit: str, stop: Stop) -> None:
        if stop.at.number:
            self._stops[unit] = stop
        else:
            self.found.append(Placed(stop.at, unit, stop.hex, _BETWEEN_LOGS))

    def _see(self, unit: str, piece: VassalPiece, at: SeriesStep) -> LastSight:
        known = self.matching.units.get(piece.id)
        is_readable = at.log.recording.is_vasl and (known is None or self.reading.has_readable_face(known))
        hexes = () if self._is_remains(piece, at) else self.locator.hexes(piece.spot, at.log.layout)
        sight = self._seen[unit] = LastSight(hexes, piece.face_name() if is_readable else None)
        return sight

    def _is_remains(self, piece: VassalPiece, at: SeriesStep) -> bool:
        return at.log.recording.is_vasl and self.reading.poses.is_remains(piece.face_name())

    def _is_seen(self, piece: VassalPiece, at: SeriesStep) -> bool:
        return not self._redactor.is_hidden(piece, at.log.layout)

    def _hex_of(self, piece: VassalPiece, at: SeriesStep) -> Hex | None:
        return self.locator.hex(piece.spot, at.log.layout)

    def _hide(self, piece: VassalPiece, at: SeriesStep) -> None:
        self.saw_hidden = True
        if not self._redactor.is_unseen(piece, at.log.layout):
            self._masked[piece.id] = self._hex_of(piece, at)

    def _note_hiding(self, at: SeriesStep) -> None:
        hiding = Hiding(at, frozenset(self.out_of_view), frozenset(self._masked.values()))
        if hiding[1:] != self._hiding[1:]:
            self._hiding = hiding
            self.found.append(hiding)
