"""Walks a series of VASSAL logs, step by step, and writes the entries that it stands for."""

from collections.abc import Iterator
from functools import partial

from verifier.engine.entries import Raw
from verifier.files.codes import unreadable
from verifier.judging.draft import Draft
from verifier.judging.origins import LOG_GAP, step_in_words
from verifier.orders.names import loosened
from verifier.vassal.audit.remarks import remarks_on, skipped_commands
from verifier.vassal.format.chat import ChatRoll
from verifier.vassal.format.container import about, whole_number
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesStep
from verifier.vassal.format.steps import LogStep
from verifier.vassal.format.trackers import WHEEL, TrackerReading, TrackerWords
from verifier.vassal.importer.chat_orders import ChatOrders
from verifier.vassal.importer.drags import Drags
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.phase_tracker import PhaseTracker
from verifier.vassal.importer.piece_follower import PieceFollower
from verifier.vassal.mapping import NameMapping

_HIDDEN = "masked and invisible pieces; a referee can add --reveal"
_UNREAD_ROLL = "a report looks like a roll, but its dice could not be read"
_ALTERED = "a board has overlays or terrain rules, which are not read: play was judged on the scenario's map"
_LOOK_AHEAD = 20  # steps of talk between an order and its roll


class Conversion:
    def __init__(
        self, series: Series, draft: Draft, module: Module | None, mapping: NameMapping, redactor: Redactor
    ) -> None:
        """Raises FileError if the logs do not fit the scenario."""
        self._series, self._trackers = series, module.trackers if module else []
        self._writer = writer = EntryWriter(draft, series.logs)
        self._remarks = remarks_on(series, redactor)
        steps = [at.step for at in series.line if at.number]
        is_kept = any(step.turns or any(map(WHEEL.match, step.lines)) for step in steps)
        self._phases = PhaseTracker(writer, is_kept=is_kept)
        self._turns: dict[str, str] = {}  # the state of each turn tracker
        self._drags = Drags(writer, self._phases)
        self._pieces = PieceFollower(writer, self._drags, mapping, redactor, series.line[0])

        calendar = draft.game.scenario.calendar
        words = writer.reading.words_for_sides(calendar.sides), self._pieces.matching.sides, mapping.words
        self._tracker_words = TrackerWords(calendar, draft.rules.phase_names, *words)
        unit_names = set(map(loosened, draft.game.position.units))
        synonyms = self._tracker_words.sides | {name.lower(): place for name, place in mapping.hexes.items()}
        synonyms = {word: name for word, name in synonyms.items() if word not in unit_names}
        self._chat_orders = ChatOrders(writer, self._phases, self._drags, self._pieces, redactor, synonyms)

    def run(self) -> None:
        line, pieces = self._series.line, self._pieces
        pieces.start(line[0])
        has_matched = bool(pieces.matching.units)
        for index, at in enumerate(line):
            if not at.number:
                self._between_logs(at)
            elif at.step.changes_stand:
                pieces.follow(at.step.changes, at)
            if at.step.lines_stand:
                self._read_phases(at)
                self._read_chat(at, index)
            has_matched |= bool(pieces.matching.units)
            pieces.unmatched.state_markers.review()
        self._drags.settle()
        pieces.unmatched.state_markers.review(is_last=True)
        self._phases.finish()
        pieces.compare_with_replay(line[-1])
        self._take_remarks()
        self._writer.write_chat()
        if not has_matched and not pieces.saw_hidden:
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
        yield from self._pieces.unmatched.notes()
        if self._pieces.saw_hidden:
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

    def _between_logs(self, at: SeriesStep) -> None:
        self._drags.settle()
        for remark in self._remarks:
            if remark.log is at.log and remark.fault.rule is LOG_GAP:
                note = {"type": "note", "text": "a gap between logs"}
                self._writer.add(note, at, gap=remark.fault.message)
        self._pieces.follow(at.step.changes, at)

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

    def _read_chat(self, at: SeriesStep, index: int) -> None:
        for said in at.step.said():
            self._chat_orders.say(said, at, partial(self._next_roll, index))
        self._chat_orders.roll(at.step.rolls, at)
        if at.step.has_unread_roll:
            self._writer.leave_out(_UNREAD_ROLL, at)

    def _next_roll(self, index: int) -> ChatRoll | None:
        """The roll that follows this step, if nothing comes between but undone steps."""
        for _, number, step in self._series.line[index + 1 : index + _LOOK_AHEAD]:
            if step.lines_stand and step.rolls:
                return step.rolls[0]
            if not number or (step.lines_stand and step.said()) or (step.changes_stand and step.changes):
                break
        return None
