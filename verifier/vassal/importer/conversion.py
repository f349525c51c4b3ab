"""Turns a series of VASSAL logs into entries: first what the logs show, and then what that stands for."""

from collections.abc import Iterator

from verifier.engine.clues import ANY_BUTTON
from verifier.engine.entries import Raw, names
from verifier.files.codes import unreadable
from verifier.judging.draft import Draft
from verifier.judging.origins import LOG_GAP, step_in_words
from verifier.orders.names import loosened
from verifier.orders.writing import in_plain_words
from verifier.text.prose import clip, listing
from verifier.vassal.audit.remarks import Remark, remarks_on, skipped_commands
from verifier.vassal.drafting.map import unread_terrain
from verifier.vassal.format.container import about
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile, SeriesStep
from verifier.vassal.format.steps import LogStep
from verifier.vassal.format.trackers import TrackerWords
from verifier.vassal.importer.chat_reader import ChatReader
from verifier.vassal.importer.effort import Effort
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.interpreter import Interpreter
from verifier.vassal.importer.observations import Rolled, Unread
from verifier.vassal.importer.opening import open_game
from verifier.vassal.importer.parts import Parts
from verifier.vassal.importer.piece_follower import PieceFollower
from verifier.vassal.importer.record import ImportRecord, ReadRoll, UnfollowedPiece
from verifier.vassal.importer.roll_options import RollOption
from verifier.vassal.importer.search import Search, Tried
from verifier.vassal.importer.timeline import Timeline
from verifier.vassal.importer.watching import Watcher, keeps_phases
from verifier.vassal.mapping import NameMapping

_HIDDEN = "masked and invisible pieces; a referee can add --reveal"
_MOST_READINGS = 4  # that a message lists


class Conversion:
    def __init__(
        self, series: Series, draft: Draft, module: Module | None, mapping: NameMapping, redactor: Redactor
    ) -> None:
        """Raises FileError if the logs do not fit the scenario."""
        self._series, self._module, self._mapping, self._redactor = series, module, mapping, redactor
        self._writer = EntryWriter(draft, series.logs, Search(draft))
        self._remarks = remarks_on(series, redactor)
        self._pieces = PieceFollower(draft.game, self._writer.reading, mapping, redactor, series.line[0])

    def run(self) -> ImportRecord:
        """Raises FileError, or InputError for a step that the mapping settles wrongly."""
        writer, line, draft = self._writer, self._series.line, self._writer.draft
        terrain = list(
            unread_terrain(self._series.logs, draft.value["scenario"], reveal=self._redactor.reveal)
        )
        writer.has_lost_track = bool(terrain)
        calendar = draft.game.scenario.calendar
        synonyms = (
            writer.reading.words_for_sides(calendar.sides),
            self._pieces.matching.sides,
            self._mapping.words,
        )
        words = TrackerWords(calendar, draft.rules.phase_names, *synonyms)
        open_game(writer, self._pieces, line[0])
        timeline = self._watch(words)
        settled = self._mapping.settled_rolls(timeline.steps_with_rolls())
        parts = Parts(writer, timeline, self._chat_reader(words), settled, keeps_phases=keeps_phases(line))
        interpreter = Interpreter(parts, self._redactor, self._gaps())
        writer.search.begin(interpreter.read, interpreter.checkpoint)
        Effort(writer.search, len(timeline.observations)).read_game()
        self._mapping.refuse_steps([(at.log.name, at.number) for at in parts.rolls.unsettled])
        self._say_what_was_tried()
        for remark in self._remarks:
            if remark.is_on_trust and not self._is_read(remark):
                at = SeriesStep(remark.log, remark.step, LogStep(remark.step))
                writer.leave_out(remark.fault.message, at, parts.rolls.side_of_player(remark.player, at))
        for why in terrain:
            self.take_on_trust(why)
        writer.write_chat()
        return ImportRecord(
            [log.name for log in self._series.logs],
            list(self._rolls_read(parts)),
            list(self._unfollowed(timeline)),
            {((each.log.name, each.step), each.fault.message) for each in self._remarks if each.is_on_trust},
            self._pieces.matching.ever_matched,
            dict(self._mapping_pieces()),
        )

    def _rolls_read(self, parts: Parts) -> Iterator[ReadRoll]:
        inference = self._writer.reading.rolls
        for place in parts.rolls.places:
            rolled = parts.timeline.observations[place.observation]
            assert isinstance(rolled, Rolled)
            roll, count = rolled.roll, len(parts.rolls.dice_of(rolled.roll))
            yield ReadRoll(
                (rolled.at.log.name, rolled.at.number),
                self._redactor.player(roll.player),
                clip(self._redactor.text(roll.button)),
                roll.dice,
                place,
                inference.types_for(ANY_BUTTON, count),
                inference.types_for(roll.button, count),
                parts.rolls.considered.of(place.observation),
            )

    def _unfollowed(self, timeline: Timeline) -> Iterator[UnfollowedPiece]:
        for each in (each for each in timeline.observations if isinstance(each, Unread)):
            if (each.loose or each.is_hidden) and each.piece not in self._writer.new_units:
                yield UnfollowedPiece((each.at.log.name, each.at.number), each.why, each.loose)

    def _mapping_pieces(self) -> Iterator[tuple[str, str]]:
        """Each as it was first seen."""
        wanted = set(self._mapping.pieces)
        if not wanted:
            return
        for log in self._series.logs:
            changed = (change.piece for step in log.recording.steps for change in step.changes)
            for piece in (*log.recording.start.values(), *changed):
                if piece.id in wanted:
                    wanted.remove(piece.id)
                    yield piece.id, self._redactor.name(piece, log.layout)

    def _watch(self, words: TrackerWords) -> Timeline:
        line, at_first = self._series.line, self._pieces.in_view()
        watcher = Watcher(line, self._pieces, words, self._module)
        observations = watcher.observations()
        if not watcher.has_matched and not self._pieces.saw_hidden:
            with about(line[0].log.path):
                raise unreadable(
                    "none of its pieces is a unit of the scenario, by name, label or starting hex; "
                    "say which is which with --mapping, or let verifier draft make the scenario"
                )
        faces = [each.face for each in at_first.values() if each.face]
        self._writer.shows_counters = not faces or any(map(self._writer.reading.counter_in, faces))
        return Timeline(observations, at_first)

    def _chat_reader(self, words: TrackerWords) -> ChatReader:
        draft = self._writer.draft
        unit_names = set(map(loosened, draft.game.position.units))
        synonyms = words.sides | {name.lower(): place for name, place in self._mapping.hexes.items()}
        return ChatReader(draft, {word: name for word, name in synonyms.items() if word not in unit_names})

    def _gaps(self) -> dict[SeriesFile, list[str]]:
        gaps: dict[SeriesFile, list[str]] = {}
        for remark in self._remarks:
            if remark.fault.rule is LOG_GAP:
                gaps.setdefault(remark.log, []).append(remark.fault.message)
        return gaps

    def _is_read(self, remark: Remark) -> bool:
        """A marker that is placed between logs is held against the replay, like any other."""
        placed = remark.marker.after if remark.marker else None
        return placed is not None and self._writer.reading.marker_in(placed.face_name()) is not None

    def _say_what_was_tried(self) -> None:
        for charge, origin in self._writer.with_errors:
            readings = self._in_words(self._writer.search.tried.get(charge, Tried((), ())))
            if readings[1:] or (readings and "mismatch" in origin):
                origin["tried"] = listing(readings, most=_MOST_READINGS)

    def _in_words(self, tried: Tried) -> list[str]:
        """Those in which the error's own units act come first."""
        entries = sorted(
            (each.entry for each in tried.options if isinstance(each, RollOption)),
            key=lambda entry: not any(name in tried.units for name in names(entry.get("units", []))),
        )
        unclaimed = ({key: value for key, value in entry.items() if key != "claims"} for entry in entries)
        return list(
            dict.fromkeys(
                f'"{clip(in_plain_words(entry, self._writer.draft.rules), 120)}"' for entry in unclaimed
            )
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
