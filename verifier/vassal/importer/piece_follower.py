"""Follows the pieces, and hands on what each step does to a unit: a drag, a flip, or going out of view."""

from collections.abc import Sequence
from functools import partial

from verifier.engine.entries import Raw
from verifier.engine.position import ELIMINATED, OFF_MAP, Unit
from verifier.hexes.coordinates import Hex
from verifier.text.prose import listing
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.drags import Drags
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.faces import is_flipped, unread_change
from verifier.vassal.importer.locating import Locator
from verifier.vassal.importer.readings import Stop
from verifier.vassal.importer.unmatched_pieces import UnmatchedPieces
from verifier.vassal.mapping import NameMapping
from verifier.vassal.matching import Matching, is_marker

_OUT_OF_VIEW = "a unit goes out of view or comes into it"


class PieceFollower:
    def __init__(
        self, writer: EntryWriter, drags: Drags, mapping: NameMapping, redactor: Redactor, first: SeriesStep
    ) -> None:
        """Raises FileError if the first log's hexes do not fit the scenario's map."""
        self._writer, self._drags, self._redactor, self._reading = writer, drags, redactor, writer.reading
        self._locator = Locator(writer.game.grid, mapping)
        self._vague: set[Unit] = set()  # left on a hexside, or near a corner
        self._counter_edits: dict[Unit, Raw] = {}  # the latest that the board called for
        self.matching = Matching(writer.game, writer.reading, mapping)
        self.unmatched = UnmatchedPieces(writer, self.matching, redactor, first)
        self.out_of_view: set[Unit] = set()
        self.masked: dict[str, Hex | None] = {}  # by the piece's id
        self.saw_hidden = False
        recording = first.log.recording
        pieces = (*recording.start.values(), *recording.end.values())
        self._locator.require_fit(
            first.log, [each.spot for each in pieces if each.spot and self._is_seen(each, first)]
        )
        self._adopt(list(recording.start.values()), first)

    def start(self, at: SeriesStep) -> None:
        """Bring the scenario's set-up into line with the first log's."""
        writer, pieces = self._writer, self.matching.pieces
        units = list(writer.game.position.units.values())
        for piece in at.log.recording.start.values():
            if piece.id not in self.matching.units:
                self.unmatched.notice(Change(None, piece), at)
        if absent := [
            unit for unit in units if unit not in pieces and unit.hex is not None and unit.holds_ground
        ]:
            self.out_of_view.update(absent)
            for unit in absent:
                why = f"{unit.id} has no piece in view, and was left off the map"
                writer.follow([unit], {"status": OFF_MAP}, at, why)
        for unit in units:
            if unit in pieces and unit.holds_ground:
                self._open_with(unit, pieces[unit], at)
        writer.has_missed_play = bool(absent)

    def _open_with(self, unit: Unit, piece: VassalPiece, at: SeriesStep) -> None:
        writer, place = self._writer, self._hex_of(piece, at)
        if unit.awaits_setup and place in unit.deployment.area:
            writer.add({"type": "setup", "units": unit.id, "to": self._name(place)}, at)
        elif place != unit.hex and not unit.awaits_arrival:
            self._put(
                unit, place, at, f"{unit.id} starts in {self._name(place)}, not in {self._name(unit.hex)}"
            )
        elif place is not None and unit.awaits_setup:
            writer.leave_out(f"{unit.id} lies in {self._name(place)}, outside its set-up area", at, unit.side)
        if self.follow_face(unit, at) and (state := self._reading.unedited_state(piece.face_name(), unit)):
            writer.leave_out(f"{unit.id} starts {state}, but not in the scenario", at, unit.side)

    def follow(self, changes: Sequence[Change], at: SeriesStep) -> None:
        matching = self.matching
        changes = self._with_replacement(changes)
        for change in changes:
            self.masked.pop(change.piece.id, None)
        fresh = [
            each.after
            for each in changes
            if each.after and each.after.id not in matching.units and each.after.id not in matching.markers
        ]
        self._adopt(fresh, at)
        others = [each for each in changes if each.piece.id not in matching.units]
        moves_unit = any(each.start != each.end for each in changes if each.piece.id in matching.units)
        for change in changes:
            if unit := matching.units.get(change.piece.id):
                self._change(unit, change, at)
            if change.after:
                self._notice_manner(change.after, at)
        for change in others:
            self.unmatched.notice(change, at, is_carried=moves_unit)

    def _with_replacement(self, changes: Sequence[Change]) -> Sequence[Change]:
        """A counter that is put in another's place, as the Replace trait does, is the same unit."""
        gone = [each.piece for each in changes if not each.after]
        added = [each.piece for each in changes if not each.before]
        if len(gone) != 1 or len(added) != 1 or gone[0].spot != added[0].spot or is_marker(added[0]):
            return changes
        if not (unit := self.matching.units.get(gone[0].id)):
            return changes
        self.matching.release(gone[0])
        self.matching.bind(added[0], unit)
        self.masked.pop(gone[0].id, None)
        return [Change(gone[0], added[0]), *(each for each in changes if each.before and each.after)]

    def _adopt(self, pieces: Sequence[VassalPiece], at: SeriesStep) -> None:
        matching, seen = self.matching, []
        for piece in pieces:
            if self._is_seen(piece, at):
                seen.append(piece)
            else:
                self._note_hiding(piece, at)
        matching.adopt(seen, partial(self._hex_of, at=at))

    def _notice_manner(self, piece: VassalPiece, at: SeriesStep) -> None:
        is_readable = at.log.recording.is_vasl and self._is_seen(piece, at)
        if is_readable and (manner := self._reading.manner_shown_by(piece.face_name())):
            self._drags.manners.setdefault(manner, set()).add(self._hex_of(piece, at))

    def _change(self, unit: Unit, change: Change, at: SeriesStep) -> None:
        before, after, out_of_view = change.before, change.after, self.out_of_view
        if after is None:
            self.matching.release(change.piece)
            if unit in out_of_view:
                self.unmatched.notice(change, at)
            else:
                self._go(unit, Stop(None, at, is_deleted=True))
            return
        self.matching.pieces[unit] = after
        if not self._is_seen(after, at):
            self._note_hiding(after, at)
            if unit in out_of_view:
                self.unmatched.notice(change, at)
            out_of_view.add(unit)
            self._put(unit, None, at, _OUT_OF_VIEW)
            return
        hexes = self._locator.hexes(after.spot, at.log.layout)
        if unit in out_of_view:
            out_of_view.remove(unit)
            self._put(unit, next(iter(hexes), None), at, _OUT_OF_VIEW)
        elif change.start != change.end:
            self._drag(unit, after, hexes, at)
        if not before:
            self.follow_face(unit, at)
        elif unit.status != ELIMINATED or hexes:  # a counter is often flipped on its way to the bin
            self._alter(unit, before, after, at)

    def _drag(self, unit: Unit, piece: VassalPiece, hexes: Sequence[Hex], at: SeriesStep) -> None:
        is_vague = bool(hexes and piece.spot and at.log.layout.place(piece.spot).is_off_centre)
        place = unit.hex if unit.hex in hexes else next(iter(hexes), None)
        is_casualty = piece.spot is None or piece.spot.map == "Casualties"
        self.follow_face(unit, at)
        self._go(unit, Stop(place, at, is_casualty, is_vague, len(hexes) > 1))
        if is_vague:
            self._vague.add(unit)

    def _alter(self, unit: Unit, before: VassalPiece, after: VassalPiece, at: SeriesStep) -> None:
        is_followed = is_flipped(before, after) and self.follow_face(unit, at)
        if action := unread_change(before, after, unit, self._reading, is_followed=is_followed):
            self._writer.leave_out(f"{unit.id} is {action}, and what that means is not known", at, unit.side)

    def _go(self, unit: Unit, stop: Stop) -> None:
        if stop.at.number:
            if unit in self._vague:  # where it starts from is in doubt too
                self._vague.remove(unit)
                self._writer.doubtful.add(unit)
            self._drags.add(unit, stop)
        elif not (unit.awaits_arrival and stop.hex is None):
            self._put(unit, stop.hex, stop.at, "a unit changed place between logs")

    def _put(self, unit: Unit, place: Hex | None, at: SeriesStep, why: str) -> None:
        self._drags.settle()
        if place != unit.hex and unit.holds_ground:
            self._writer.follow([unit], {"hex": None if place is None else self._name(place)}, at, why)

    def follow_face(self, unit: Unit, at: SeriesStep) -> bool:
        """VASL's names say how a unit stands, and the board outranks a replay from guessed dice."""
        piece = self.matching.pieces.get(unit)
        if not (piece and self._has_readable_face(unit, at)):
            return False
        if unit.hex is None or unit in self.out_of_view:
            return False
        status = self._reading.status_edit(piece.face_name(), unit)
        counter = self._reading.counter_edit(piece.face_name(), unit)
        edits = [status] if status else []
        if counter and counter != self._counter_edits.get(unit):
            self._counter_edits[unit] = counter
            edits.append(counter)
        for changes in edits:
            self._drags.settle()
            self._writer.follow([unit], changes, at, self._reading.reasons.changed_face)
        return True

    def compare_with_replay(self, last: SeriesStep) -> None:
        """A result that the players ignore leaves no step to be judged, only a piece that is wrong."""
        for unit, piece in self.matching.pieces.items():
            if unit in self.out_of_view:
                continue
            hexes = self._locator.hexes(piece.spot, last.log.layout)
            shown = []
            is_in_place = unit.hex in hexes if hexes else unit.hex is None
            if not is_in_place:
                shown.append(f"in {self._name(hexes[0])}" if hexes else "off the map")
            if hexes and unit.hex is not None and self._has_readable_face(unit, last):
                shown += self._reading.differences(piece.face_name(), unit)
            if shown:
                why = f"the logs end with {unit.id} {listing(shown)}, which is not as the replay has it"
                self._writer.leave_out(why, last, unit.side)

    def _is_seen(self, piece: VassalPiece, at: SeriesStep) -> bool:
        return not self._redactor.is_hidden(piece, at.log.layout)

    def _has_readable_face(self, unit: Unit, at: SeriesStep) -> bool:
        return at.log.recording.is_vasl and self._reading.has_readable_face(unit)

    def _hex_of(self, piece: VassalPiece, at: SeriesStep) -> Hex | None:
        return self._locator.hex(piece.spot, at.log.layout)

    def _note_hiding(self, piece: VassalPiece, at: SeriesStep) -> None:
        self.saw_hidden = True
        if not self._redactor.is_unseen(piece, at.log.layout):
            self.masked[piece.id] = self._hex_of(piece, at)

    def _name(self, place: Hex | None) -> str:
        return "no hex" if place is None else self._writer.game.names[place]
