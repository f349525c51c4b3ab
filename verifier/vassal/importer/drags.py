"""Turns drags into moves and the like, and deletions into losses. A doubtful one is followed, not judged."""

from collections.abc import Iterable, Sequence

from verifier.engine.board_reading import DragType, MarkedManner
from verifier.engine.position import ELIMINATED, OFF_MAP, Unit
from verifier.engine.sequence import Moment
from verifier.hexes.coordinates import Hex, adjacent
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.doubts import doubt_about
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.phase_tracker import PhaseTracker
from verifier.vassal.importer.readings import (
    LONG_DRAGS,
    DraggedPath,
    Stop,
    as_dragged,
    has_path,
    journey,
    without_loops,
)

_REMOVED = "a unit is deleted or taken off the map, and no typed order explains it"
_RETURNED = "a unit is on the board, though the replay has it lost or off the map"
_INTERLEAVED = "its drags were joined into one move, though another unit moved between them"
_ON_HEXSIDE = "the piece lies on a hexside, and was taken to be in one of its hexes"
_SAME_PLAYER = "the turn was taken to have passed, though the same player drags both sides"
_LONGEST_FORCED_MOVE = 12  # drags


class Drags:
    """Gathers one side's drags until something else happens, so that a unit's drags make one move."""

    def __init__(self, writer: EntryWriter, phases: PhaseTracker) -> None:
        self._writer, self._phases, self._reading = writer, phases, writer.reading
        self._unexplained = writer.reading.reasons.unexplained_drag
        self._pending: dict[Unit, list[Stop]] = {}
        self._ends: dict[Unit, Hex | None] = {}  # of the run that is being settled
        self._steps: list[set[Unit]] = []  # who was dragged in each step of the run
        self._index: dict[SeriesStep, int] = {}  # where each step is among those
        self._mover: tuple[object, str | None] | None = None  # the file and the player of the latest move
        self.manners: dict[MarkedManner, set[Hex | None]] = {}  # where each has been marked in this phase

    def add(self, unit: Unit, stop: Stop) -> None:
        if self._pending and next(iter(self._pending)).side != unit.side:
            self.settle()
        if stop.at not in self._index:
            self._index[stop.at] = len(self._steps)
            self._steps.append(set())
        self._steps[self._index[stop.at]].add(unit)
        self._pending.setdefault(unit, []).append(stop)

    @property
    def has_forced_move(self) -> bool:
        """Whether a drag that is not yet settled may call for a roll."""
        return any(map(self._reading.forced_move, self._pending))

    def withdraw(self, units: Iterable[Unit]) -> dict[Unit, Stop]:
        """The drags of units whose journey is also typed. Gives where each ended."""
        return {unit: self._pending.pop(unit)[-1] for unit in units if unit in self._pending}

    def settle(self) -> None:
        run, self._pending = self._pending, {}
        self._ends = {unit: stops[-1].hex for unit, stops in run.items()}
        for unit, stops in run.items():  # all set-up comes before any move
            del stops[: self._set_up(unit, stops)]
        stacks: dict[object, dict[Unit, list[Stop]]] = {}
        for unit, stops in run.items():
            if unit.holds_ground and (kept := without_loops(unit.hex, stops)):
                key = unit.hex, unit.status, kept[-1].hex, kept[-1].is_deleted
                stacks.setdefault(key, {})[unit] = kept
        for stack in stacks.values():
            self._settle_stack(stack)
        for unit, stops in run.items():
            if not unit.holds_ground and stops[-1].hex != unit.hex:
                self._writer.leave_out(self._reading.reasons.carried_apart, stops[-1].at, unit.side)
        self._writer.doubtful -= run.keys()
        self._steps, self._index = [], {}

    def _settle_stack(self, stack: dict[Unit, list[Stop]]) -> None:
        """Pieces that end together may have been dragged one by one, and still have moved as a stack."""
        by_way: dict[object, list[Unit]] = {}
        for unit, stops in stack.items():
            by_way.setdefault(tuple(stop.hex for stop in stops), []).append(unit)
        ends = [stops[-1].hex for stops in stack.values()]
        units, single_drags = list(stack), [stops for stops in stack.values() if len(stops) == 1]
        if (
            len(by_way) == 2 and single_drags and None not in ends
        ):  # one showed the way, and the others followed
            self._play(units, max(stack.values(), key=len))
            return
        for each in by_way.values():
            self._play(each, stack[each[0]])

    def _play(self, units: Sequence[Unit], stops: Sequence[Stop]) -> None:
        last = stops[-1]
        if last.hex is None:
            if stops[:-1] and units[0].status != ELIMINATED:
                self._writer.doubtful.update(units)  # it may only have been dragged aside
                self._play(units, stops[:-1])
            self._remove(units, last)
        elif units[0].status == ELIMINATED or (units[0].hex is None and not units[0].awaits_arrival):
            self._follow(units, last, _RETURNED)
        elif taken := self._after_combat(units, stops):
            if stops[taken:]:
                self._writer.doubtful.update(units)
                self._play(units, stops[taken:])
        elif len(units) > 1 and any(self._is_due(each) for each in units):
            for each in units:
                self._play([each], stops)
        else:
            self._phases.catch_up()
            if kind := self._kind_of(units[0], stops):
                self._travel(kind, units, stops)
            else:
                self._writer.suspect_combat()
                self._follow(units, last, self._unexplained)

    def _follow(self, units: Sequence[Unit], stop: Stop, why: str) -> None:
        assert stop.hex is not None
        self._writer.follow(units, {"hex": self._writer.game.names[stop.hex]}, stop.at, why)

    def _record(self, found: DraggedPath, stops: Sequence[Stop]) -> None:
        guesses = [found.assumed]
        if stops[-1].is_on_hexside:
            guesses.append(_ON_HEXSIDE)
        if "to" in found.entry and has_path(self._writer, found.entry["type"]):
            self._writer.pass_over(LONG_DRAGS, stops[-1].at)
        assumed = "" if found.errors else "; ".join(filter(None, guesses))
        self._writer.add(found.entry, self._step_of(found, stops), assumed=assumed)

    def _is_interleaved(self, units: Sequence[Unit], stops: Sequence[Stop]) -> bool:
        """Whether a unit that was never dragged with these moved between their first drag and their last."""
        steps = self._steps[self._index[stops[0].at] : self._index[stops[-1].at] + 1]
        stack = set(units).union(*(step for step in steps if not step.isdisjoint(units)))
        return any(unit.holds_ground for step in steps for unit in step - stack)

    def _step_of(self, found: DraggedPath, stops: Sequence[Stop]) -> SeriesStep:
        """The drag that breaks the rule, if one does; and else the last."""
        if found.errors and len(found.entry.get("path", ())) == len(stops):
            for count in range(1, min(len(stops), 50)):
                if self._writer.errors({**found.entry, "path": found.entry["path"][:count]}) == found.errors:
                    return stops[count - 1].at
        return stops[-1].at

    def _set_up(self, unit: Unit, stops: Sequence[Stop]) -> int:
        """How many of the drags place the unit."""
        if not (unit.awaits_setup and unit.holds_ground):
            return 0
        on_map = [(index, stop) for index, stop in enumerate(stops, 1) if stop.hex is not None]
        inside = [(index, stop) for index, stop in on_map if stop.hex in unit.deployment.area]
        taken, stop = (inside or on_map or [(0, stops[0])])[-1]
        if taken and self._writer.game.begun:
            self._follow([unit], stop, "a unit is set up after play began")
        elif taken:
            self._record(journey(self._writer, "setup", [unit], [stop]), [stop])
        return taken

    def _is_due(self, unit: Unit) -> bool:
        """Whether a combat's result could move it."""
        combat = self._reading.after_combat
        if combat is None or unit.hex is None:
            return False
        entry = {"type": combat.forced_move, "units": unit.id, "path": [self._writer.game.where(unit)]}
        return self._writer.errors(entry).isdisjoint(combat.not_due)

    def _after_combat(self, units: Sequence[Unit], stops: Sequence[Stop]) -> int:
        """How many of the drags a typed attack accounts for."""
        writer, combat = self._writer, self._reading.after_combat
        if combat is None or units[0].hex is None:
            return 0
        if not (found := journey(writer, combat.follow_up, units, stops[:1])).errors:
            self._record(found, stops[:1])
            return 1
        if not all(self._is_due(unit) for unit in units):
            return 0
        owing = {unit for duty in writer.game.owed.duties for unit in duty.debtors()}
        if writer.game.now.phase != combat.phase and owing.isdisjoint(units):
            return 0  # a result from long ago: this is a move
        for taken in range(min(len(stops), _LONGEST_FORCED_MOVE), 0, -1):
            if not (found := journey(writer, combat.forced_move, units, stops[:taken])).errors:
                self._record(found, stops[:taken])
                return taken
        if stops[-1].is_vague or owing.isdisjoint(units):
            self._follow(units, stops[-1], self._unexplained)
        else:
            self._record(journey(writer, combat.forced_move, units, stops), stops)
        return len(stops)

    def _remove(self, units: Sequence[Unit], stop: Stop) -> None:
        writer = self._writer
        types = [self._reading.loss] if self._reading.loss else []
        if not stop.is_deleted:
            types.append("exit")
        for unit in units:
            if unit.hex is None:
                continue
            entries = ({"type": each, "units": unit.id} for each in types)
            if entry := next((entry for entry in entries if not writer.errors(entry)), None):
                writer.add(entry, stop.at)
            else:
                writer.suspect_combat()
                writer.follow(
                    [unit], {"status": ELIMINATED if stop.is_deleted else OFF_MAP}, stop.at, _REMOVED
                )

    def _kind_of(self, unit: Unit, stops: Sequence[Stop]) -> str | None:
        """The type of entry, once play has been brought to its phase; None if there is no telling."""
        writer, phases, at = self._writer, self._phases, stops[0].at
        now, calendar = writer.game.now, writer.game.scenario.calendar
        move, one_hex, forced = (
            self._reading.move,
            self._reading.one_hex_move,
            self._reading.forced_move(unit),
        )
        ahead = calendar.phases[calendar.phases.index(now.phase) :]
        is_stated_move = phases.is_exact and (now.side, now.phase) == (unit.side, move.phase)
        if forced and not is_stated_move:
            return self._in_its_phase(forced, now, at) if forced.phase in ahead else None
        if unit.side != now.side:
            return self._out_of_turn(unit, at, now)
        if move.phase in ahead:
            return self._in_its_phase(move, now, at)
        is_one_hex = unit.hex is not None and adjacent(unit.hex, stops[-1].hex or 0)
        if one_hex and one_hex.phase in ahead:
            is_stated = phases.is_exact and now.phase == one_hex.phase
            if is_one_hex or is_stated:
                return self._in_its_phase(one_hex, now, at)
        if not (phases.is_kept or is_one_hex or unit in writer.may_have_fought) and self._is_new_log(at):
            return self._in_its_phase(move, now._replace(turn=now.turn + 1), at)
        if phases.is_exact and not (writer.has_missed_play or writer.in_contact(unit)):
            return move.entry_type  # in the wrong phase, as the players themselves state it
        return None

    def _in_its_phase(self, kind: DragType, player_turn: Moment, at: SeriesStep) -> str | None:
        return kind.entry_type if self._phases.imply(player_turn._replace(phase=kind.phase), at) else None

    def _is_new_log(self, at: SeriesStep) -> bool:
        return self._mover is not None and self._mover[0] is not at.log

    def _out_of_turn(self, unit: Unit, at: SeriesStep, now: Moment) -> str | None:
        writer, phases = self._writer, self._phases
        is_same_player = self._mover == (at.log, at.step.mover)
        if unit in writer.may_have_fought or (is_same_player and writer.in_contact(unit)):
            return None
        if is_same_player and phases.is_kept:
            return None if writer.has_missed_play else "move"
        goal = writer.game.scenario.calendar.first_fit(now, self._reading.move.phase, unit.side, None)
        return "move" if phases.imply(goal, at, _SAME_PLAYER if is_same_player else "") else None

    def _travel(self, kind: str, units: Sequence[Unit], stops: Sequence[Stop]) -> None:
        writer = self._writer
        found = journey(writer, kind, units, stops)
        if found.errors and kind == "move":
            found = self._in_marked_manner(found, units, stops) or found
        if (
            found.errors
            and len(units) > 1
            and not any(journey(writer, kind, [each], stops).errors for each in units)
        ):
            for unit in units:
                self._travel(kind, [unit], stops)
            return
        if units[0].side == writer.game.now.side:
            self._mover = stops[-1].at.log, stops[-1].at.step.mover
        if why := found.errors and doubt_about(writer, self._phases, found, units, stops, self._ends):
            self._follow(units, stops[-1], as_dragged(why, found.errors))
        elif self._is_interleaved(units, stops):
            self._record(found._replace(assumed=found.assumed or _INTERLEAVED), stops)
        else:
            self._record(found._replace(assumed=found.assumed or self._phases.assumed), stops)

    def _in_marked_manner(
        self, found: DraggedPath, units: Sequence[Unit], stops: Sequence[Stop]
    ) -> DraggedPath | None:
        """The move in a manner that a marker shows, if that makes it legal."""
        for manner, marked in self.manners.items():
            other = journey(self._writer, "move", units, stops, **{manner.key: True})
            if other.errors:
                continue
            if marked.isdisjoint([units[0].hex, *(stop.hex for stop in stops)]):
                return other._replace(assumed=as_dragged(manner.if_elsewhere, found.errors))
            return other
        return None
