"""Walks a series of VASSAL logs, step by step, and writes the entries that it stands for."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from verifier.checking.draft import Draft
from verifier.checking.origins import LOG_GAP, step_in_words
from verifier.documents.codes import unreadable
from verifier.engine.entries import Raw
from verifier.engine.position import GOOD_ORDER, OFF_MAP, Unit, ids
from verifier.hexes.coordinates import Hex
from verifier.orders.names import loosened
from verifier.prose import counted, listing
from verifier.vassal.chat import Roll
from verifier.vassal.clock import Clock
from verifier.vassal.container import about, whole_number
from verifier.vassal.drags import Drags
from verifier.vassal.locating import Locator
from verifier.vassal.mapping import Glossary
from verifier.vassal.matching import Matching, counter_of, is_marker
from verifier.vassal.module import Module
from verifier.vassal.pieces import Piece
from verifier.vassal.readings import Stop
from verifier.vassal.remarks import remarks_on, skipped_commands
from verifier.vassal.screen import Screen
from verifier.vassal.scribe import Scribe
from verifier.vassal.series import Played, Series
from verifier.vassal.table import Change
from verifier.vassal.talk import Talk
from verifier.vassal.trackers import WHEEL, Reading, Wording

_HIDDEN = "masked and invisible pieces, and their effect on others; a referee can add --reveal"
_OUT_OF_VIEW = "units that go out of view or come into it"
_FLIPS = "flips and labels that change a unit's name"
_STATES = "units that broke, rallied or were replaced on the board, but not by typed orders and their dice"
_LOOK_AHEAD = 20  # steps of talk between an order and its roll


class Conversion:
    def __init__(
        self, series: Series, draft: Draft, module: Module | None, glossary: Glossary, screen: Screen
    ) -> None:
        """Raises FileError if the logs do not fit the scenario."""
        self._series, self._screen, self._trackers = series, screen, module.trackers if module else []
        self._scribe = scribe = Scribe(draft, series.logs)
        self._locator = Locator(draft.game.grid, glossary)
        self._matching = Matching(draft.game, glossary)
        self._remarks = remarks_on(series, screen)
        steps = [played.step for played in series.line if played.number]
        is_kept = any(step.turns or any(map(WHEEL.match, step.lines)) for step in steps)
        self._clock = Clock(scribe, is_kept=is_kept)
        self._drags = Drags(scribe, self._clock)
        self._turns: dict[str, str] = {}
        self._masked: dict[str, Hex | None] = {}
        self._strangers: dict[str, str] = {}  # the names of pieces that are no unit, by id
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
        self._talk = Talk(scribe, self._clock, self._drags, screen, synonyms)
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
            has_matched |= bool(self._matching.units)
        self._drags.settle()
        self._clock.finish()
        self._scribe.write_chat()
        if not has_matched and not self._saw_hidden:
            with about(line[0].log.path):
                raise unreadable(
                    "none of its pieces is a unit of the scenario, by name, label or starting hex; "
                    "say which is which with --mapping, or let verifier draft make the scenario"
                )

    def not_imported(self) -> Iterator[str]:
        if self._strangers:
            names = listing(sorted(set(self._strangers.values())), most=30)
            yield f"{counted(len(self._strangers), 'piece')} that the scenario does not have: {names}"
        yield from [_HIDDEN] * self._saw_hidden
        yield from self._scribe.omissions()
        for log, step, fault in self._remarks:
            if fault.rule is not LOG_GAP:
                yield f"{log.name}, {step_in_words(step)}: {fault.message}"
        if any(board.is_altered for log in self._series.logs for board in log.layout.vasl_boards):
            yield "VASL's overlays and terrain rules: the terrain is that of the scenario's map"
        yield from skipped_commands(self._series.logs)

    def _is_seen(self, piece: Piece, played: Played) -> bool:
        return not self._screen.is_hidden(piece, played.log.layout)

    def _hex_of(self, piece: Piece, played: Played) -> Hex | None:
        return self._locator.hex(piece.spot, played.log.layout)

    def _note_hiding(self, piece: Piece, played: Played) -> None:
        self._saw_hidden = True
        if not self._screen.is_unseen(piece, played.log.layout):
            self._masked[piece.id] = self._hex_of(piece, played)

    def _adopt(self, pieces: Sequence[Piece], played: Played) -> None:
        matching, seen = self._matching, []
        for piece in pieces:
            if self._is_seen(piece, played):
                seen.append(piece)
            else:
                self._note_hiding(piece, played)
        matching.adopt(seen, partial(self._hex_of, played=played))
        for piece in seen:
            if piece.id in matching.units or piece.id in matching.markers:
                self._strangers.pop(piece.id, None)
            elif self._hex_of(piece, played) is not None:
                self._strangers[piece.id] = self._screen.name(piece, played.log.layout)

    def _open(self, played: Played) -> None:
        """Bring the scenario's set-up into line with the first log's."""
        scribe, pieces = self._scribe, self._matching.pieces
        units = list(scribe.game.position.units.values())
        if absent := [
            unit for unit in units if unit not in pieces and unit.hex is not None and unit.holds_ground
        ]:
            self._talk.out_of_view.update(absent)
            for unit in absent:
                why = f"units with no piece in view, which were left off the map: {ids(absent)}"
                scribe.follow([unit], {"status": OFF_MAP}, played, why)
        for unit in (unit for unit in units if unit in pieces and unit.holds_ground):
            place = self._hex_of(pieces[unit], played)
            if unit.awaits_setup and place in unit.deployment.area:
                scribe.add({"type": "setup", "units": unit.id, "to": scribe.game.names[place or 0]}, played)
            elif place != unit.hex and not unit.awaits_arrival:
                self._put(
                    unit,
                    place,
                    played,
                    f"{unit.id} starts in {self._name(place)}, not in {self._name(unit.hex)}",
                )
            elif place is not None and unit.awaits_setup:
                scribe.omit(f"{unit.id} lies in {self._name(place)}, outside its set-up area", played)
            self._reconcile(unit, played)
        scribe.is_murky = bool(absent)

    def _name(self, place: Hex | None) -> str:
        return "no hex" if place is None else self._scribe.game.names[place]

    def _put(self, unit: Unit, place: Hex | None, played: Played, why: str) -> None:
        self._drags.settle()
        if place != unit.hex and unit.holds_ground:
            self._scribe.follow([unit], {"hex": None if place is None else self._name(place)}, played, why)

    def _between_logs(self, played: Played) -> None:
        self._drags.settle()
        for log, _, fault in self._remarks:
            if log is played.log and fault.rule is LOG_GAP:
                self._scribe.add({"type": "note", "text": "a gap between logs"}, played, gap=fault.message)
        self._changes(played.step.changes, played)

    def _replace(self, changes: Sequence[Change]) -> None:
        """A counter that is put in another's place, as the Replace trait does, is the same unit."""
        gone = [each.piece for each in changes if not each.after]
        added = [each.piece for each in changes if not each.before]
        if len(gone) != 1 or len(added) != 1 or gone[0].spot != added[0].spot or is_marker(added[0]):
            return
        if unit := self._matching.units.get(gone[0].id):
            self._matching.release(gone[0])
            self._matching.bind(added[0], unit)

    def _changes(self, changes: Sequence[Change], played: Played) -> None:
        matching = self._matching
        self._replace(changes)
        for change in changes:
            self._masked.pop(change.piece.id, None)
        fresh = [
            each.after
            for each in changes
            if each.after and each.after.id not in matching.units and each.after.id not in matching.markers
        ]
        self._adopt(fresh, played)
        for change in changes:
            if unit := matching.units.get(change.piece.id):
                self._change(unit, change, played)
            elif change.piece.id in self._strangers and change.start != change.end:
                self._scribe.omit("moves of pieces that the scenario does not have", played)
            if change.after and played.log.recording.is_vasl and self._is_seen(change.after, played):
                self._drags.is_hurried |= bool(re.search(r"\bCX\b", change.after.shown_name(labelled=False)))

    def _change(self, unit: Unit, change: Change, played: Played) -> None:
        before, after, out_of_view = change.before, change.after, self._talk.out_of_view
        if after is None:
            self._matching.release(change.piece)
            if unit not in out_of_view:
                self._go(unit, Stop(None, played, is_deleted=True))
            return
        self._matching.pieces[unit] = after
        if not self._is_seen(after, played):
            self._note_hiding(after, played)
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
            self._go(unit, Stop(place, played, is_casualty, is_vague))
            if is_vague:
                self._vague.add(unit)
        is_renamed = before and before.state != after.state and before.shown_name() != after.shown_name()
        if (is_renamed or not before) and not self._reconcile(unit, played) and is_renamed:
            self._scribe.omit(_FLIPS, played)

    def _go(self, unit: Unit, stop: Stop) -> None:
        if stop.played.number:
            if unit in self._vague:  # where it starts from is in doubt too
                self._vague.remove(unit)
                self._scribe.doubtful.add(unit)
            self._drags.add(unit, stop)
        elif not (unit.awaits_arrival and stop.hex is None):
            self._put(unit, stop.hex, stop.played, "units that changed place between logs")

    def _reconcile(self, unit: Unit, played: Played) -> bool:
        """VASL's names say what is broken or reduced, and the board outranks a replay from guessed dice."""
        piece = self._matching.pieces.get(unit)
        if not (piece and played.log.recording.is_vasl and getattr(unit, "is_infantry", False)):
            return False
        if unit.hex is None or unit in self._talk.out_of_view:
            return False
        is_broken, counter = "broken" in piece.shown_name(labelled=False).lower(), counter_of(piece)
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
            self._scribe.follow([unit], changes, played, _STATES)
        return True

    def _phases(self, played: Played) -> None:
        step, readings = played.step, []
        changed = {name: state for name, state in step.turns.items() if self._turns.get(name) != state}
        self._turns |= changed
        if changed and (played.number or self._clock.is_kept):
            reading = Reading()
            for name, state in self._turns.items():
                index = whole_number(name.removeprefix("TurnTracker"))
                for tracker in self._trackers[index : index + 1]:
                    reading = reading.over(self._wording.of_tracker(tracker, state))
            readings.append(reading)
        readings += (self._wording.read(found[1]) for found in map(WHEEL.match, step.lines) if found)
        for reading in readings:
            self._drags.settle()
            self._drags.is_hurried = False
            self._clock.state(reading, played)

    def _next_roll(self, index: int) -> Roll | None:
        """The roll that follows this step, if nothing comes between but undone steps."""
        for _, number, step in self._series.line[index + 1 : index + _LOOK_AHEAD]:
            if step.lines_stand and step.rolls:
                return step.rolls[0]
            if not number or (step.lines_stand and step.said()) or (step.changes_stand and step.changes):
                break
        return None
