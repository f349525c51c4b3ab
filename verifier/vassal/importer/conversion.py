"""Walks a series of VASSAL logs, step by step, and writes the entries that it stands for."""

from collections.abc import Iterator, Sequence
from functools import partial

from verifier.engine.entries import Raw
from verifier.engine.position import ELIMINATED, OFF_MAP, Unit
from verifier.files.codes import unreadable
from verifier.hexes.coordinates import Hex
from verifier.judging.draft import Draft
from verifier.judging.origins import LOG_GAP, step_in_words
from verifier.orders.names import loosened
from verifier.text.prose import listing
from verifier.vassal.audit.remarks import remarks_on, skipped_commands
from verifier.vassal.format.chat import ChatRoll
from verifier.vassal.format.container import about, whole_number
from verifier.vassal.format.module import Module
from verifier.vassal.format.piece_state import Change
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesStep
from verifier.vassal.format.steps import LogStep
from verifier.vassal.format.trackers import WHEEL, TrackerReading, TrackerWords
from verifier.vassal.importer.chat_orders import ChatOrders
from verifier.vassal.importer.drags import Drags
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.faces import is_flipped, unread_change
from verifier.vassal.importer.locating import Locator
from verifier.vassal.importer.phase_tracker import PhaseTracker
from verifier.vassal.importer.readings import Stop
from verifier.vassal.importer.unmatched_pieces import UnmatchedPieces
from verifier.vassal.mapping import NameMapping
from verifier.vassal.matching import Matching, is_marker

_HIDDEN = "masked and invisible pieces; a referee can add --reveal"
_OUT_OF_VIEW = "a unit goes out of view or comes into it"
_UNREAD_ROLL = "a report looks like a roll, but its dice could not be read"
_ALTERED = "a board has overlays or terrain rules, which are not read: play was judged on the scenario's map"
_LOOK_AHEAD = 20  # steps of talk between an order and its roll


class Conversion:
    def __init__(
        self, series: Series, draft: Draft, module: Module | None, mapping: NameMapping, redactor: Redactor
    ) -> None:
        """Raises FileError if the logs do not fit the scenario."""
        self._series, self._redactor, self._trackers = series, redactor, module.trackers if module else []
        self._writer = writer = EntryWriter(draft, series.logs)
        self._locator = Locator(draft.game.grid, mapping)
        self._reading = reading = writer.reading
        self._matching = Matching(draft.game, reading, mapping)
        self._remarks = remarks_on(series, redactor)
        steps = [at.step for at in series.line if at.number]
        is_kept = any(step.turns or any(map(WHEEL.match, step.lines)) for step in steps)
        self._phases = PhaseTracker(writer, is_kept=is_kept)
        self._drags = Drags(writer, self._phases)
        self._turns: dict[str, str] = {}
        self._masked: dict[str, Hex | None] = {}
        self._unmatched_pieces = UnmatchedPieces(writer, self._matching, redactor, series.line[0])
        self._saw_hidden = False
        self._vague: set[Unit] = set()  # left on a hexside, or near a corner
        self._counter_edits: dict[Unit, Raw] = {}  # the latest that the board called for
        first = series.line[0]
        pieces = [*first.log.recording.start.values(), *first.log.recording.end.values()]
        self._locator.require_fit(
            first.log, [each.spot for each in pieces if each.spot and self._is_seen(each, first)]
        )
        self._adopt(list(first.log.recording.start.values()), first)
        calendar = draft.game.scenario.calendar
        words = reading.words_for_sides(calendar.sides), self._matching.sides, mapping.words
        self._tracker_words = TrackerWords(calendar, draft.rules.phase_names, *words)
        unit_names = set(map(loosened, draft.game.position.units))
        synonyms = self._tracker_words.sides | {name.lower(): place for name, place in mapping.hexes.items()}
        synonyms = {word: name for word, name in synonyms.items() if word not in unit_names}
        self._chat_orders = ChatOrders(writer, self._phases, self._drags, redactor, synonyms)
        self._chat_orders.masked_hexes = lambda: set(self._masked.values())
        self._chat_orders.before_acting = self._follow_face

    def run(self) -> None:
        line = self._series.line
        self._open(line[0])
        has_matched = bool(self._matching.units)
        for index, at in enumerate(line):
            step = at.step
            if not at.number:
                self._between_logs(at)
            elif step.changes_stand:
                self._changes(step.changes, at)
            if step.lines_stand:
                self._read_phases(at)
                for said in step.said():
                    self._chat_orders.say(said, at, partial(self._next_roll, index))
                self._chat_orders.roll(step.rolls, at)
                if step.has_unread_roll:
                    self._writer.leave_out(_UNREAD_ROLL, at)
            has_matched |= bool(self._matching.units)
            self._unmatched_pieces.state_markers.review()
        self._drags.settle()
        self._unmatched_pieces.state_markers.review(is_last=True)
        self._phases.finish()
        self._compare_with_board(line[-1])
        self._take_remarks()
        self._writer.write_chat()
        if not has_matched and not self._saw_hidden:
            with about(line[0].log.path):
                raise unreadable(
                    "none of its pieces is a unit of the scenario, by name, label or starting hex; "
                    "say which is which with --mapping, or let verifier draft make the scenario"
                )

    def take_on_trust(self, why: str) -> None:
        """Something that the whole game rests on."""
        self._writer.leave_out(why, self._series.line[0])

    def not_imported(self) -> list[Raw]:
        return list(self._writer.not_imported())

    def notes(self) -> Iterator[str]:
        """What was passed over, and changes no unit."""
        yield from self._unmatched_pieces.notes()
        if self._saw_hidden:
            yield _HIDDEN
        yield from self._writer.notes()
        for remark in self._remarks:
            if not remark.is_on_trust and remark.fault.rule is not LOG_GAP:
                yield f"{remark.log.name}, {step_in_words(remark.step)}: {remark.fault.message}"
        yield from skipped_commands(self._series.logs)

    def _take_remarks(self) -> None:
        for remark in self._remarks:
            if remark.is_on_trust:
                at = SeriesStep(remark.log, remark.step, LogStep(remark.step))
                side = self._chat_orders.side_of_player(remark.player, at)
                self._writer.leave_out(remark.fault.message, at, side)
        if any(board.is_altered for log in self._series.logs for board in log.layout.vasl_boards):
            self.take_on_trust(_ALTERED)

    def _compare_with_board(self, last: SeriesStep) -> None:
        """A result that the players ignore leaves no step to be judged, only a piece that is wrong."""
        for unit, piece in self._matching.pieces.items():
            if unit in self._chat_orders.out_of_view:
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
        self._saw_hidden = True
        if not self._redactor.is_unseen(piece, at.log.layout):
            self._masked[piece.id] = self._hex_of(piece, at)

    def _adopt(self, pieces: Sequence[VassalPiece], at: SeriesStep) -> None:
        matching, seen = self._matching, []
        for piece in pieces:
            if self._is_seen(piece, at):
                seen.append(piece)
            else:
                self._note_hiding(piece, at)
        matching.adopt(seen, partial(self._hex_of, at=at))

    def _open(self, at: SeriesStep) -> None:
        """Bring the scenario's set-up into line with the first log's."""
        writer, pieces = self._writer, self._matching.pieces
        units = list(writer.game.position.units.values())
        for piece in at.log.recording.start.values():
            if piece.id not in self._matching.units:
                self._unmatched_pieces.notice(Change(None, piece), at)
        if absent := [
            unit for unit in units if unit not in pieces and unit.hex is not None and unit.holds_ground
        ]:
            self._chat_orders.out_of_view.update(absent)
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
        if self._follow_face(unit, at) and (state := self._reading.unedited_state(piece.face_name(), unit)):
            writer.leave_out(f"{unit.id} starts {state}, but not in the scenario", at, unit.side)

    def _name(self, place: Hex | None) -> str:
        return "no hex" if place is None else self._writer.game.names[place]

    def _put(self, unit: Unit, place: Hex | None, at: SeriesStep, why: str) -> None:
        self._drags.settle()
        if place != unit.hex and unit.holds_ground:
            self._writer.follow([unit], {"hex": None if place is None else self._name(place)}, at, why)

    def _between_logs(self, at: SeriesStep) -> None:
        self._drags.settle()
        for remark in self._remarks:
            if remark.log is at.log and remark.fault.rule is LOG_GAP:
                note = {"type": "note", "text": "a gap between logs"}
                self._writer.add(note, at, gap=remark.fault.message)
        self._changes(at.step.changes, at)

    def _with_replacement(self, changes: Sequence[Change]) -> Sequence[Change]:
        """A counter that is put in another's place, as the Replace trait does, is the same unit."""
        gone = [each.piece for each in changes if not each.after]
        added = [each.piece for each in changes if not each.before]
        if len(gone) != 1 or len(added) != 1 or gone[0].spot != added[0].spot or is_marker(added[0]):
            return changes
        if not (unit := self._matching.units.get(gone[0].id)):
            return changes
        self._matching.release(gone[0])
        self._matching.bind(added[0], unit)
        self._masked.pop(gone[0].id, None)
        return [Change(gone[0], added[0]), *(each for each in changes if each.before and each.after)]

    def _changes(self, changes: Sequence[Change], at: SeriesStep) -> None:
        matching = self._matching
        changes = self._with_replacement(changes)
        for change in changes:
            self._masked.pop(change.piece.id, None)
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
            self._unmatched_pieces.notice(change, at, is_carried=moves_unit)

    def _notice_manner(self, piece: VassalPiece, at: SeriesStep) -> None:
        is_readable = at.log.recording.is_vasl and self._is_seen(piece, at)
        if is_readable and (manner := self._reading.manner_shown_by(piece.face_name())):
            self._drags.manners.setdefault(manner, set()).add(self._hex_of(piece, at))

    def _change(self, unit: Unit, change: Change, at: SeriesStep) -> None:
        before, after, out_of_view = change.before, change.after, self._chat_orders.out_of_view
        if after is None:
            self._matching.release(change.piece)
            if unit in out_of_view:
                self._unmatched_pieces.notice(change, at)
            else:
                self._go(unit, Stop(None, at, is_deleted=True))
            return
        self._matching.pieces[unit] = after
        if not self._is_seen(after, at):
            self._note_hiding(after, at)
            if unit in out_of_view:
                self._unmatched_pieces.notice(change, at)
            out_of_view.add(unit)
            self._put(unit, None, at, _OUT_OF_VIEW)
            return
        hexes = self._locator.hexes(after.spot, at.log.layout)
        if unit in out_of_view:
            out_of_view.remove(unit)
            self._put(unit, next(iter(hexes), None), at, _OUT_OF_VIEW)
        elif change.start != change.end:
            is_vague = bool(hexes and after.spot and at.log.layout.place(after.spot).is_off_centre)
            place = unit.hex if unit.hex in hexes else next(iter(hexes), None)
            is_casualty = after.spot is None or after.spot.map == "Casualties"
            self._follow_face(unit, at)
            self._go(unit, Stop(place, at, is_casualty, is_vague, len(hexes) > 1))
            if is_vague:
                self._vague.add(unit)
        if not before:
            self._follow_face(unit, at)
        elif unit.status != ELIMINATED or hexes:  # a counter is often flipped on its way to the bin
            self._alter(unit, before, after, at)

    def _alter(self, unit: Unit, before: VassalPiece, after: VassalPiece, at: SeriesStep) -> None:
        is_followed = is_flipped(before, after) and self._follow_face(unit, at)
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

    def _follow_face(self, unit: Unit, at: SeriesStep) -> bool:
        """VASL's names say how a unit stands, and the board outranks a replay from guessed dice."""
        piece = self._matching.pieces.get(unit)
        if not (piece and self._has_readable_face(unit, at)):
            return False
        if unit.hex is None or unit in self._chat_orders.out_of_view:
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

    def _read_phases(self, at: SeriesStep) -> None:
        step, readings = at.step, []
        changed = {name: state for name, state in step.turns.items() if self._turns.get(name) != state}
        self._turns |= changed
        if changed and (at.number or self._phases.is_kept):
            reading = TrackerReading()
            for name, state in self._turns.items():
                index = whole_number(name.removeprefix("TurnTracker"))
                for tracker in self._trackers[index : index + 1]:
                    reading = reading.over(self._tracker_words.of_tracker(tracker, state))
            readings.append(reading)
        readings += (self._tracker_words.read(found[1]) for found in map(WHEEL.match, step.lines) if found)
        for reading in readings:
            self._drags.settle()
            self._drags.manners.clear()
            self._phases.state(reading, at)

    def _next_roll(self, index: int) -> ChatRoll | None:
        """The roll that follows this step, if nothing comes between but undone steps."""
        for _, number, step in self._series.line[index + 1 : index + _LOOK_AHEAD]:
            if step.lines_stand and step.rolls:
                return step.rolls[0]
            if not number or (step.lines_stand and step.said()) or (step.changes_stand and step.changes):
                break
        return None
