"""Follows the pose of each piece that has one: its name, and the markers that are its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verifier.engine.clues import Pose
from verifier.engine.pose_reading import PoseReading
from verifier.engine.position import Unit
from verifier.hexes.coordinates import DIRECTIONS, Hex
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.locating import Locator
from verifier.vassal.importer.observations import Turned

_PROBES = range(16, 400, 16)  # pixels, of which one reaches the next hex at any zoom


class PoseFollower:
    def __init__(
        self, reading: PoseReading[Any], locator: Locator, pieces: Mapping[Unit, VassalPiece]
    ) -> None:
        """`pieces` is kept up to date by the caller."""
        self._reading, self._locator, self._pieces = reading, locator, pieces
        self._markers: dict[str, tuple[Unit, VassalPiece]] = {}  # by the piece's id, each with its owner
        self._touched: dict[Unit, None] = {}  # the latest last
        self._turned: set[str] = set()  # since their last drags
        self.poses: dict[str, Pose] = {}

    def owns(self, piece: VassalPiece) -> bool:
        return piece.id in self._markers

    def take_turn(self, unit: str) -> bool:
        """Whether its own piece has changed since this was last asked."""
        has_turned = unit in self._turned
        self._turned.discard(unit)
        return has_turned

    def follow(self, changes: Sequence[Change], hidden: set[str], at: SeriesStep) -> Iterator[Turned]:
        """`hidden` are the units that are out of view."""
        if not at.log.recording.is_vasl:
            return
        units = [unit for unit in self._pieces if self._reading.has_pose(unit) and unit.id not in hidden]
        hexes = {unit: self._hex_of(self._pieces[unit], at) for unit in units}
        changed = {change.piece.id for change in changes}
        for unit in units:
            if self._pieces[unit].id in changed:
                self._touched.pop(unit, None)
            self._touched.setdefault(unit)
        if units:
            for change in changes:
                self._follow_marker(change, hexes, at)
        for unit in units:
            own = (each for owner, each in self._markers.values() if owner is unit)
            names = sorted(each.face_name() for each in own if self._hex_of(each, at) == hexes[unit])
            pose = (self._pieces[unit].face_name(), *names)
            if self._is_upside_down(self._pieces[unit], at):
                pose = self._reading.upside_down(pose)
            if pose != self.poses.get(unit.id):
                if pose[0] != self.poses.get(unit.id, pose)[0]:
                    self._turned.add(unit.id)
                self.poses[unit.id] = pose
                yield Turned(at, unit.id, pose)

    def _follow_marker(self, change: Change, hexes: Mapping[Unit, Hex | None], at: SeriesStep) -> None:
        """Where two units could own it, it stays with its owner, or goes to the one that was handled last."""
        owner, _ = self._markers.pop(change.piece.id, (None, None))
        if not change.after or (place := self._hex_of(change.after, at)) is None:
            return
        name = change.after.face_name()
        able = [
            unit
            for unit in self._touched
            if hexes.get(unit) == place and self._reading.owns_marker(unit, name)
        ]
        if able:
            self._markers[change.piece.id] = owner if owner and owner in able else able[-1], change.after

    def _hex_of(self, piece: VassalPiece, at: SeriesStep) -> Hex | None:
        return self._locator.hex(piece.spot, at.log.layout)

    def _is_upside_down(self, piece: VassalPiece, at: SeriesStep) -> bool:
        """Whether the hex above it on the screen is the one below it on the scenario's map."""
        spot, here = piece.spot, self._hex_of(piece, at)
        if spot is None or here is None:
            return False
        for sign in (1, -1):
            beyond = (
                self._locator.hex(spot._replace(y=spot.y - sign * each), at.log.layout) for each in _PROBES
            )
            if (there := next((place for place in beyond if place != here), None)) is not None:
                return there - here == -sign * DIRECTIONS[0]
        return False
