"""Turns drags into moves, retreats, advances and losses. A doubtful one is followed, not judged."""

from collections.abc import Iterable, Sequence

from verifier.engine.position import ELIMINATED, OFF_MAP, Unit
from verifier.engine.sequence import Moment
from verifier.hexes.coordinates import Hex, adjacent
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.phase_tracker import PhaseTracker
from verifier.vassal.importer.readings import (
    LONG_DRAGS,
    TOO_FAR,
    DraggedPath,
    Stop,
    as_dragged,
    is_near_miss,
    journey,
    without_loops,
)

_UNEXPLAINED = "a drag may be a retreat, an advance or a correction, and no typed order explains it"
_REMOVED = "a unit is deleted or taken off the map, and no typed order explains it"
_RETURNED = "a unit is on the board, though the replay has it lost or off the map"
_INTERLEAVED = "its drags were joined into one move, though another unit moved between them"
_ON_HEXSIDE = "the piece lies on a hexside, and was taken to be in one of its hexes"
_HURRIED = "double time was assumed, from a CX counter in another hex"
_SAME_PLAYER = "the turn was taken to have passed, though the same player drags both sides"
_WEAPON = "a weapon is dragged apart from its carrier"
_VEHICLE = "a vehicle's move needs more than drags to be judged"
_LONGEST_RETREAT = 12  # drags


class Drags:
    """Gathers one side's drags until something else happens, so that a unit's drags make one move."""

    def __init__(self, writer: EntryWriter, phases: PhaseTracker) -> None:
        self._writer, self._phases = writer, phases
        self._pending: dict[Unit, list[Stop]] = {}
        self._ends: dict[Unit, Hex | None] = {}  # of the run that is being settled
        self._steps: list[set[Unit]] = []  # who was dragged in each step of the run
        self._index: dict[SeriesStep, int] = {}  # where each step is among those
        self._mover: tuple[object, str | None] | None = None  # the file and the player of the latest move
        self.hurried: set[Hex | None] = set()  # where a CX counter has been seen in this phase

    def add(self, unit: Unit, stop: Stop) -> None:
        if self._pending and next(iter(self._pending)).side != unit.side:
            self.settle()
        if stop.at not in self._index:
            self._index[stop.at] = len(self._steps)
            self._steps.append(set())
        self._steps[self._index[stop.at]].add(unit)
        self._pending.setdefault(unit, []).append(stop)

    @property
    def has_rout(self) -> bool:
        """Whether a drag that is not yet settled may call for a roll."""
        return any(unit.status == "broken" for unit in self._pending)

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
                self._writer.leave_out(_WEAPON, stops[-1].at, unit.side)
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
                self._follow(units, last, _UNEXPLAINED)

    def _follow(self, units: Sequence[Unit], stop: Stop, why: str) -> None:
        assert stop.hex is not None
        self._writer.follow(units, {"hex": self._writer.game.names[stop.hex]}, stop.at, why)

    def _record(self, found: DraggedPath, stops: Sequence[Stop]) -> None:
        guesses = [found.assumed]
        if stops[-1].is_on_hexside:
            guesses.append(_ON_HEXSIDE)
        if "to" in found.entry and found.entry["type"] in ("move", "retreat", "rout"):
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
        if "retreat" not in self._writer.draft.rules.entry_types or unit.hex is None:
            return False
        errors = self._writer.errors(
            {"type": "retreat", "units": unit.id, "path": [self._writer.game.where(unit)]}
        )
        return errors.isdisjoint(("not-due", "fortress-immune"))

    def _after_combat(self, units: Sequence[Unit], stops: Sequence[Stop]) -> int:
        """How many of the drags are a retreat or an advance that a typed attack accounts for."""
        writer = self._writer
        if "retreat" not in writer.draft.rules.entry_types or units[0].hex is None:
            return 0
        if not (advance := journey(writer, "advance", units, stops[:1])).errors:
            self._record(advance, stops[:1])
            return 1
        if not all(self._is_due(unit) for unit in units):
            return 0
        owing = {unit for duty in writer.game.owed.duties for unit in duty.debtors()}
        if writer.game.now.phase != "combat" and owing.isdisjoint(units):
            return 0  # a retreat from long ago: this is a move
        for taken in range(min(len(stops), _LONGEST_RETREAT), 0, -1):
            if not (retreat := journey(writer, "retreat", units, stops[:taken])).errors:
                self._record(retreat, stops[:taken])
                return taken
        if stops[-1].is_vague or owing.isdisjoint(units):
            self._follow(units, stops[-1], _UNEXPLAINED)
        else:
            self._record(journey(writer, "retreat", units, stops), stops)
        return len(stops)

    def _remove(self, units: Sequence[Unit], stop: Stop) -> None:
        writer = self._writer
        for unit in units:
            if unit.hex is None:
                continue
            entries = [{"type": "lose", "units": unit.id}]
            entries += [{"type": "exit", "units": unit.id}] * (not stop.is_deleted)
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
        ahead = calendar.phases[calendar.phases.index(now.phase) :]
        is_stated_move = phases.is_exact and (now.side, now.phase) == (unit.side, "movement")
        if unit.status == "broken" and not is_stated_move:
            return "rout" if "rout" in ahead and phases.imply(now._replace(phase="rout"), at) else None
        if unit.side != now.side:
            return self._out_of_turn(unit, at, now)
        if "movement" in ahead:
            return "move" if phases.imply(now._replace(phase="movement"), at) else None
        is_one_hex = unit.hex is not None and adjacent(unit.hex, stops[-1].hex or 0)
        if "advance" in ahead and (is_one_hex or (now.phase == "advance" and phases.is_exact)):
            return "advance" if phases.imply(now._replace(phase="advance"), at) else None
        if not (phases.is_kept or is_one_hex or unit in writer.may_have_fought) and self._is_new_log(at):
            return "move" if phases.imply(now._replace(turn=now.turn + 1, phase="movement"), at) else None
        return "move" if phases.is_exact and not (writer.has_missed_play or writer.in_contact(unit)) else None

    def _is_new_log(self, at: SeriesStep) -> bool:
        return self._mover is not None and self._mover[0] is not at.log

    def _out_of_turn(self, unit: Unit, at: SeriesStep, now: Moment) -> str | None:
        writer, phases = self._writer, self._phases
        is_same_player = self._mover == (at.log, at.step.mover)
        if unit in writer.may_have_fought or (is_same_player and writer.in_contact(unit)):
            return None
        if is_same_player and phases.is_kept:
            return None if writer.has_missed_play else "move"
        goal = writer.game.scenario.calendar.first_fit(now, "movement", unit.side, None)
        return "move" if phases.imply(goal, at, _SAME_PLAYER if is_same_player else "") else None

    def _travel(self, kind: str, units: Sequence[Unit], stops: Sequence[Stop]) -> None:
        writer = self._writer
        found = journey(writer, kind, units, stops)
        if found.errors and kind == "move" and self.hurried:
            hurried = journey(writer, kind, units, stops, double_time=True)
            if self.hurried.isdisjoint([units[0].hex, *(stop.hex for stop in stops)]):
                hurried = hurried._replace(assumed=as_dragged(_HURRIED, found.errors))
            found = found if hurried.errors else hurried
        if (
            found.errors
            and len(units) > 1
            and not any(journey(writer, kind, [u], stops).errors for u in units)
        ):
            for unit in units:
                self._travel(kind, [unit], stops)
            return
        if units[0].side == writer.game.now.side:
            self._mover = stops[-1].at.log, stops[-1].at.step.mover
        if why := found.errors and self._doubt(found, units, stops):
            self._follow(units, stops[-1], as_dragged(why, found.errors))
        elif self._is_interleaved(units, stops):
            self._record(found._replace(assumed=found.assumed or _INTERLEAVED), stops)
        else:
            self._record(found._replace(assumed=found.assumed or self._phases.assumed), stops)

    def _may_be_led(self, unit: Unit) -> bool:
        """By one who is hidden, or who came about in play."""
        game = self._writer.game
        in_scenario = {each.id for each in game.scenario.deployments}
        return any(
            (other.hex is None and other.last_hex == unit.hex and other.status != ELIMINATED)
            or (other.hex == unit.hex and other.id not in in_scenario)
            for other in game.position.units.values()
            if other.side == unit.side and getattr(other, "is_leader", False)
        )

    def _doubt(self, found: DraggedPath, units: Sequence[Unit], stops: Sequence[Stop]) -> str:
        """Why a fault may be the import's, and not the player's; or empty."""
        writer, phases, errors = self._writer, self._phases, found.errors
        if any(getattr(unit, "is_vehicle", False) for unit in units):
            return _VEHICLE
        carried = [weapon for unit in units for weapon in getattr(unit, "weapons", ())]
        if errors & TOO_FAR and any(self._ends.get(weapon) != stops[-1].hex for weapon in carried):
            return "the unit may have left a weapon behind"
        if errors & TOO_FAR and self._may_be_led(units[0]):
            return "the unit may have had a leader whose piece is not known"
        if any(stop.is_vague for stop in stops) and is_near_miss(writer, found, units, stops):
            return "a drag ends on a hexside or far from the centre of a hex"
        if writer.lacks_cover and (
            found.entry["type"] == "rout" or (errors <= TOO_FAR and is_near_miss(writer, found, units, stops))
        ):
            return "cover or a road could allow it, on a map with no terrain yet"
        if "too-early" in errors and not phases.knows_turn:
            return "a unit arrives, and the turn is not known"
        if "moved-twice" in errors:
            return "a unit is dragged again after its move"
        is_barred = all("prep-fire" in unit.marks for unit in units) or (
            phases.is_exact and units[0].status == "broken"
        )
        is_unsure = writer.may_have_drifted or any("pinned" in unit.marks for unit in units)
        if "cannot-move" in errors and is_unsure and not is_barred:
            return "the replay has the unit pinned or the like, though the board may not"
        if phases.is_ahead or (found.entry["type"] != "move" and not phases.is_exact):
            return _UNEXPLAINED
        may_end_in_advance = (
            "advance" in writer.game.scenario.calendar.phases
            and not phases.is_exact
            and len(stops) > 1
            and not journey(writer, "move", units, stops[:-1]).errors
        )
        is_unplayable = errors & {"schema", "too-large", "unknown-unit", "unknown-hex"}
        is_open = (
            may_end_in_advance or is_unplayable or (found.entry["type"] == "rout" and writer.may_have_drifted)
        )
        return _UNEXPLAINED if is_open or not writer.doubtful.isdisjoint(units) else ""
