"""Walks a series of VASSAL logs, step by step, and writes the entries that it stands for."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from verifier.engine.entries import Raw
from verifier.engine.position import ELIMINATED, GOOD_ORDER, OFF_MAP, Unit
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
from verifier.vassal.format.series import PlayedStep, Series
from verifier.vassal.format.steps import LogStep
from verifier.vassal.format.trackers import WHEEL, TrackerReading, Wording
from verifier.vassal.importer.chat_orders import ChatOrders
from verifier.vassal.importer.drags import Drags
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.faces import differences, face_of, has_known_face, is_flipped, unread_change
from verifier.vassal.importer.locating import Locator
from verifier.vassal.importer.phase_tracker import PhaseTracker
from verifier.vassal.importer.readings import Stop
from verifier.vassal.importer.unmatched_pieces import UnmatchedPieces
from verifier.vassal.mapping import Glossary
from verifier.vassal.matching import Matching, is_marker

_HIDDEN = "masked and invisible pieces; a referee can add --reveal"
_OUT_OF_VIEW = "a unit goes out of view or comes into it"
_STATES = "the board has the unit broken, rallied or replaced, but not by typed orders and their dice"
_UNREAD_ROLL = "a report looks like a roll, but its dice could not be read"
_ALTERED = "a board has overlays or terrain rules, which are not read: play was judged on the scenario's map"
_LOOK_AHEAD = 20  # steps of talk between an order and its roll


class Conversion:
    def __init__(
        self, series: Series, draft: Draft, module: Module | None, glossary: Glossary, screen: Redactor
    ) -> None:
        """Raises FileError if the logs do not fit the scenario."""
        self._series, self._screen, self._trackers = series, screen, module.trackers if module else []
        self._writer = writer = EntryWriter(draft, series.logs)
        self._locator = Locator(draft.game.grid, glossary)
        self._matching = Matching(draft.game, glossary)
        self._remarks = remarks_on(series, screen)
        steps = [played.step for played in series.line if played.number]
        is_kept = any(step.turns or any(map(WHEEL.match, step.lines)) for step in steps)
        self._clock = PhaseTracker(writer, is_kept=is_kept)
        self._drags = Drags(writer, self._clock)
        self._turns: dict[str, str] = {}
        self._masked: dict[str, Hex | None] = {}
        self._strangers = UnmatchedPieces(writer, self._matching, screen, series.line[0])
        self._saw_hidden = False
        self._vague: set[Unit] = set()  # left on a hexside, or near a corner
        self._counters: dict[Unit, str] = {}  # the latest that the board gave each
        first = series.line[0]
        pieces = [*first.log.recording.start.values(), *first.log.recording.end.values()]
        self._locator.require_fit(
            first.log, [each.spot for each in pieces if each.spot and self._is_seen(each, first)]
        )
        self._adopt(list(first.log.recording.start.values()), first)
        self._wording = Wording(draft.game.scenario.calendar, self._matching.sides, glossary.words)
        unit_names = set(map(loosened, draft.game.position.units))
        synonyms = self._wording.sides | {name.lower(): place for name, place in glossary.hexes.items()}
        synonyms = {word: name for word, name in synonyms.items() if word not in unit_names}
        self._talk = ChatOrders(writer, self._clock, self._drags, screen, synonyms)
        self._talk.masked_hexes = lambda: set(self._masked.values())
        self._talk.before_acting = self._reconcile

    def run(self) -> None:
        line = self._series.line
        self._open(line[0])
        has_matched = bool(self._matching.units)
        for index, played in enumerate(line):
            step = played.step
            if not played.number:
                self._between_logs(played)
            elif step.changes_stand:
                self._changes(step.changes, played)
            if step.lines_stand:
                self._phases(played)
                for said in step.said():
                    self._talk.say(said, played, partial(self._next_roll, index))
                self._talk.roll(step.rolls, played)
                if step.has_unread_roll:
                    self._writer.leave_out(_UNREAD_ROLL, played)
            has_matched |= bool(self._matching.units)
            self._strangers.state_markers.review()
        self._drags.settle()
        self._strangers.state_markers.review(is_last=True)
        self._clock.finish()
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
        yield from self._strangers.notes()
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
                played = PlayedStep(remark.log, remark.step, LogStep(remark.step))
                side = self._talk.side_of_player(remark.player, played)
                self._writer.leave_out(remark.fault.message, played, side)
        if any(board.is_altered for log in self._series.logs for board in log.layout.vasl_boards):
            self.take_on_trust(_ALTERED)

    def _compare_with_board(self, last: PlayedStep) -> None:
        """A result that the players ignore leaves no step to be judged, only a piece that is wrong."""
        for unit, piece in self._matching.pieces.items():
            if unit in self._talk.out_of_view:
                continue
            hexes = self._locator.hexes(piece.spot, last.log.layout)
            shown = []
            is_in_place = unit.hex in hexes if hexes else unit.hex is None
            if not is_in_place:
                shown.append(f"in {self._name(hexes[0])}" if hexes else "off the map")
            if hexes and unit.hex is not None and has_known_face(unit, last):
                shown += differences(piece, unit)
            if shown:
                why = f"the logs end with {unit.id} {listing(shown)}, which is not as the replay has it"
                self._writer.leave_out(why, last, unit.side)

    def _is_seen(self, piece: VassalPiece, played: PlayedStep) -> bool:
        return not self._screen.is_hidden(piece, played.log.layout)

    def _hex_of(self, piece: VassalPiece, played: PlayedStep) -> Hex | None:
        return self._locator.hex(piece.spot, played.log.layout)

    def _note_hiding(self, piece: VassalPiece, played: PlayedStep) -> None:
        self._saw_hidden = True
        if not self._screen.is_unseen(piece, played.log.layout):
            self._masked[piece.id] = self._hex_of(piece, played)

    def _adopt(self, pieces: Sequence[VassalPiece], played: PlayedStep) -> None:
        matching, seen = self._matching, []
        for piece in pieces:
            if self._is_seen(piece, played):
                seen.append(piece)
            else:
                self._note_hiding(piece, played)
        matching.adopt(seen, partial(self._hex_of, played=played))

    def _open(self, played: PlayedStep) -> None:
        """Bring the scenario's set-up into line with the first log's."""
        writer, pieces = self._writer, self._matching.pieces
        units = list(writer.game.position.units.values())
        for piece in played.log.recording.start.values():
            if piece.id not in self._matching.units:
                self._strangers.notice(Change(None, piece), played)
        if absent := [
            unit for unit in units if unit not in pieces and unit.hex is not None and unit.holds_ground
        ]:
            self._talk.out_of_view.update(absent)
            for unit in absent:
                why = f"{unit.id} has no piece in view, and was left off the map"
                writer.follow([unit], {"status": OFF_MAP}, played, why)
        for unit in (unit for unit in units if unit in pieces and unit.holds_ground):
            place = self._hex_of(pieces[unit], played)
            if unit.awaits_setup and place in unit.deployment.area:
                writer.add({"type": "setup", "units": unit.id, "to": writer.game.names[place or 0]}, played)
            elif place != unit.hex and not unit.awaits_arrival:
                self._put(
                    unit,
                    place,
                    played,
                    f"{unit.id} starts in {self._name(place)}, not in {self._name(unit.hex)}",
                )
            elif place is not None and unit.awaits_setup:
                why = f"{unit.id} lies in {self._name(place)}, outside its set-up area"
                writer.leave_out(why, played, unit.side)
            is_read = self._reconcile(unit, played)
            if is_read and face_of(pieces[unit]).is_wounded and "wounded" not in unit.marks:
                writer.leave_out(f"{unit.id} starts wounded, but not in the scenario", played, unit.side)
        writer.is_murky = bool(absent)

    def _name(self, place: Hex | None) -> str:
        return "no hex" if place is None else self._writer.game.names[place]

    def _put(self, unit: Unit, place: Hex | None, played: PlayedStep, why: str) -> None:
        self._drags.settle()
        if place != unit.hex and unit.holds_ground:
            self._writer.follow([unit], {"hex": None if place is None else self._name(place)}, played, why)

    def _between_logs(self, played: PlayedStep) -> None:
        self._drags.settle()
        for remark in self._remarks:
            if remark.log is played.log and remark.fault.rule is LOG_GAP:
                note = {"type": "note", "text": "a gap between logs"}
                self._writer.add(note, played, gap=remark.fault.message)
        self._changes(played.step.changes, played)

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

    def _changes(self, changes: Sequence[Change], played: PlayedStep) -> None:
        matching = self._matching
        changes = self._with_replacement(changes)
        for change in changes:
            self._masked.pop(change.piece.id, None)
        fresh = [
            each.after
            for each in changes
            if each.after and each.after.id not in matching.units and each.after.id not in matching.markers
        ]
        self._adopt(fresh, played)
        others = [each for each in changes if each.piece.id not in matching.units]
        moves_unit = any(each.start != each.end for each in changes if each.piece.id in matching.units)
        for change in changes:
            if unit := matching.units.get(change.piece.id):
                self._change(unit, change, played)
            if change.after and self._says_double_time(change.after, played):
                self._drags.hurried.add(self._hex_of(change.after, played))
        for change in others:
            self._strangers.notice(change, played, is_carried=moves_unit)

    def _says_double_time(self, piece: VassalPiece, played: PlayedStep) -> bool:
        is_readable = played.log.recording.is_vasl and self._is_seen(piece, played)
        return is_readable and bool(re.search(r"\bCX\b", piece.shown_name(labelled=False)))

    def _change(self, unit: Unit, change: Change, played: PlayedStep) -> None:
        before, after, out_of_view = change.before, change.after, self._talk.out_of_view
        if after is None:
            self._matching.release(change.piece)
            if unit in out_of_view:
                self._strangers.notice(change, played)
            else:
                self._go(unit, Stop(None, played, is_deleted=True))
            return
        self._matching.pieces[unit] = after
        if not self._is_seen(after, played):
            self._note_hiding(after, played)
            if unit in out_of_view:
                self._strangers.notice(change, played)
            out_of_view.add(unit)
            self._put(unit, None, played, _OUT_OF_VIEW)
            return
        hexes = self._locator.hexes(after.spot, played.log.layout)
        if unit in out_of_view:
            out_of_view.remove(unit)
            self._put(unit, next(iter(hexes), None), played, _OUT_OF_VIEW)
        elif change.start != change.end:
            is_vague = bool(hexes and after.spot and played.log.layout.place(after.spot).is_off_centre)
            place = unit.hex if unit.hex in hexes else next(iter(hexes), None)
            is_casualty = after.spot is None or after.spot.map == "Casualties"
            self._reconcile(unit, played)
            self._go(unit, Stop(place, played, is_casualty, is_vague, len(hexes) > 1))
            if is_vague:
                self._vague.add(unit)
        if not before:
            self._reconcile(unit, played)
        elif unit.status != ELIMINATED or hexes:  # a counter is often flipped on its way to the bin
            self._alter(unit, before, after, played)

    def _alter(self, unit: Unit, before: VassalPiece, after: VassalPiece, played: PlayedStep) -> None:
        is_followed = is_flipped(before, after) and self._reconcile(unit, played)
        if deed := unread_change(before, after, unit, is_followed=is_followed):
            self._writer.leave_out(
                f"{unit.id} is {deed}, and what that means is not known", played, unit.side
            )

    def _go(self, unit: Unit, stop: Stop) -> None:
        if stop.played.number:
            if unit in self._vague:  # where it starts from is in doubt too
                self._vague.remove(unit)
                self._writer.doubtful.add(unit)
            self._drags.add(unit, stop)
        elif not (unit.awaits_arrival and stop.hex is None):
            self._put(unit, stop.hex, stop.played, "a unit changed place between logs")

    def _reconcile(self, unit: Unit, played: PlayedStep) -> bool:
        """VASL's names say what is broken or reduced, and the board outranks a replay from guessed dice."""
        piece = self._matching.pieces.get(unit)
        if not (piece and has_known_face(unit, played)):
            return False
        if unit.hex is None or unit in self._talk.out_of_view:
            return False
        is_broken, _, counter = face_of(piece)
        edits: list[Raw] = []
        if is_broken != (unit.status == "broken"):
            edits.append(
                {"status": "broken", "marks": ["dm"]} if is_broken else {"status": GOOD_ORDER, "marks": []}
            )
        if counter and counter != unit.details()["counter"] and counter != self._counters.get(unit):
            self._counters[unit] = counter
            edits.append({"counter": counter})
        for changes in edits:
            self._drags.settle()
            self._writer.follow([unit], changes, played, _STATES)
        return True

    def _phases(self, played: PlayedStep) -> None:
        step, readings = played.step, []
        changed = {name: state for name, state in step.turns.items() if self._turns.get(name) != state}
        self._turns |= changed
        if changed and (played.number or self._clock.is_kept):
            reading = TrackerReading()
            for name, state in self._turns.items():
                index = whole_number(name.removeprefix("TurnTracker"))
                for tracker in self._trackers[index : index + 1]:
                    reading = reading.over(self._wording.of_tracker(tracker, state))
            readings.append(reading)
        readings += (self._wording.read(found[1]) for found in map(WHEEL.match, step.lines) if found)
        for reading in readings:
            self._drags.settle()
            self._drags.hurried.clear()
            self._clock.state(reading, played)

    def _next_roll(self, index: int) -> ChatRoll | None:
        """The roll that follows this step, if nothing comes between but undone steps."""
        for _, number, step in self._series.line[index + 1 : index + _LOOK_AHEAD]:
            if step.lines_stand and step.rolls:
                return step.rolls[0]
            if not number or (step.lines_stand and step.said()) or (step.changes_stand and step.changes):
                break
        return None
