"""Takes typed lines, completes them as a careful opponent would, and judges each at once."""

from collections.abc import Iterator
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.routes import token_name
from verifier.engine.sequence import Moment
from verifier.findings import Fault, FaultError
from verifier.judging.draft import Draft
from verifier.orders import vocabulary
from verifier.orders.details import AS_WRITTEN, STATED_PHASE, Entry
from verifier.orders.headings import (
    heading_for,
    interruptible_moves,
    is_in_turn,
    kind_of_fire,
    likely_phases,
    other_kind_of_fire,
)
from verifier.orders.names import OrderError
from verifier.orders.pasted import TypedLine
from verifier.orders.procedure import NO_PHASE
from verifier.orders.reading import OrderParser
from verifier.sealed.kinds import SEALED_TYPES
from verifier.text.prose import listing


class Taken(NamedTuple):
    """What came of one order."""

    number: int | None  # of the entry made
    entry: Raw | None
    remark: str = ""
    faults: tuple[tuple[int, Fault], ...] = ()  # each with its entry, since a take-back can spoil others

    @property
    def is_illegal(self) -> bool:
        return any(fault.rule.severity == "error" for _, fault in self.faults)


class OrderInterpreter:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._reader = OrderParser(draft.rules, draft.game, draft.entries)

    def _latest(self) -> int | None:
        draft, sealed_replay = self._draft, self._draft.played.sealed_replay
        for number in range(len(draft.entries), 0, -1):
            if draft.entries[number - 1]["type"] not in SEALED_TYPES and not (
                sealed_replay and number in sealed_replay.history.dropped
            ):
                return number
        return None

    def _prepare(self) -> None:
        sealed_replay = self._draft.played.sealed_replay
        self._reader.follow(
            self._draft.game, self._latest(), sealed_replay.history.dropped if sealed_replay else ()
        )

    def looks_like_order(self, line: TypedLine) -> bool:
        self._prepare()
        return self._reader.looks_like_order(line)

    def take(self, line: TypedLine) -> Iterator[Taken]:
        """Raises OrderError where the line stops making sense. What came before that has been played."""
        self._prepare()
        for order in self._reader.orders(line):
            yield from self._take(order)
            self._prepare()

    def _take(self, order: Entry) -> Iterator[Taken]:
        draft = self._draft
        as_written, vague = order.pop(AS_WRITTEN, None), order.pop(NO_PHASE, False)
        stated = order.pop(STATED_PHASE, None)
        try:
            entry = draft.conformed(order)
        except FaultError as error:
            raise OrderError(str(error)) from error
        if as_written == "entry" or entry["type"] in SEALED_TYPES or "during" in entry:
            yield self._record(entry)
        elif entry["type"] == "phase":
            yield self._heading(entry, vague)
        elif is_in_turn(draft, entry, draft.game.now):
            self._refuse_other_fire(entry, stated)
            yield self._record(entry if as_written else self._routed(entry))
        else:
            yield from self._out_of_turn(entry, bool(as_written), stated)

    def _record(self, entry: Raw, remark: str = "") -> Taken:
        faults = self._draft.append(entry)
        return Taken(len(self._draft.entries), entry, remark, tuple(faults))

    def _heading(self, entry: Raw, vague: bool) -> Taken:
        now = self._draft.game.now
        goal = self._draft.game.scenario.calendar.first_fit(
            now, entry["phase"], entry.get("side"), entry.get("turn")
        )
        if vague and (entry.get("turn", now.turn), entry.get("side", now.side)) == now[:2]:
            goal, entry = now, {**entry, "phase": now.phase}
        if goal == now and entry.keys() <= heading_for(now).keys():  # one with a note is kept for the note
            return Taken(None, None, f"play is already in {now}, so the heading is left out")
        return self._record({**heading_for(goal), **entry})

    def _routed(self, entry: Raw) -> Raw:
        """A destination becomes the route that is taken to it, so that the opponent sees the way."""
        draft = self._draft
        if "to" not in entry:
            return entry
        try:
            route = draft.played.replay.judge(entry).route()
        except FaultError:
            return entry
        path = [token_name(draft.game, token) for token in route]
        return (
            {
                ("path" if key == "to" else key): (path if key == "to" else value)
                for key, value in entry.items()
            }
            if path
            else entry
        )

    def _out_of_turn(self, entry: Raw, as_written: bool, stated: str | None) -> Iterator[Taken]:
        """`stated` is the phase that the order's verb names."""
        draft = self._draft
        moves, phases = interruptible_moves(draft, entry), likely_phases(draft, entry)
        if stated:
            phases = [moment for moment in phases if moment.phase == stated]
            if vocabulary.ENEMY_TURN_FIRE.get(stated) != vocabulary.FIRST_FIRE:
                moves = []
        elif len(phases) == 1:
            self._refuse_two_kinds_of_fire(entry, moves, phases[0])
        if len(moves) == 1 and not phases:
            yield self._record({**entry, "during": moves[0]}, f"it interrupts the move of entry {moves[0]}")
        elif len(phases) == 1 and not moves and not self._leaves_something_owed(heading_for(phases[0])):
            yield self._record(heading_for(phases[0]), "this heading was forgotten")
            yield self._record(entry if as_written else self._routed(entry))
        else:
            ways = [f'"during {number}" after it' for number in moves]
            ways += (f'"{moment.side} {moment.phase}" before it' for moment in phases)
            yield self._record(entry, f"write {listing(ways, 'or')}" if ways else "")

    def _refuse_other_fire(self, entry: Raw, stated: str | None) -> None:
        """As for "F prep fires" in the advancing fire phase."""
        now = self._draft.game.now
        if stated and stated != now.phase:
            said = (vocabulary.OWN_TURN_FIRE | vocabulary.ENEMY_TURN_FIRE)[stated]
            actual = kind_of_fire(self._draft, entry, now) or "fire of another kind"
            raise OrderError(
                f'it says {said}, but in {now} it would be {actual}; for {actual}, write just "fires"; '
                f"for {said}, {self._way_to(said)}"
            )

    def _refuse_two_kinds_of_fire(self, entry: Raw, moves: list[int], goal: Moment) -> None:
        other = other_kind_of_fire(self._draft, entry, goal)
        if moves:
            other = vocabulary.FIRST_FIRE
            way = "write " + listing((f'"during {number}"' for number in moves), "or") + " after it"
        elif other:
            way = self._way_to(other)
        else:
            return
        later = kind_of_fire(self._draft, entry, goal) or "later fire"
        raise OrderError(
            f"it could be {other} or {later}; for {other}, {way}; "
            f'for {later}, write "{goal.side} {goal.phase}" before it'
        )

    def _way_to(self, fire: str) -> str:
        """What to do, to make a shot that kind of fire."""
        if fire == vocabulary.FIRST_FIRE:
            return 'name a hex that an enemy moves through in his movement phase, with "during" and his entry'
        kinds = vocabulary.OWN_TURN_FIRE | vocabulary.ENEMY_TURN_FIRE
        phase = next(phase for phase, kind in kinds.items() if kind == fire)
        phases, now = self._draft.rules.phases, self._draft.game.now
        if phases.index(phase) > phases.index(now.phase):
            return f'write "{phase}" before it'
        return f"take back what has been played since the {phase} phase"

    def _leaves_something_owed(self, heading: Raw) -> bool:
        return any(fault.rule.severity != "note" for fault in self._draft.played.replay.judge(heading).faults)
