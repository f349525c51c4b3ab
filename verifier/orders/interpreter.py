"""Takes typed lines, completes them as a careful opponent would, and judges each at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.codes import ROLL_MISSING
from verifier.engine.entries import Raw
from verifier.engine.entry_types import Timing
from verifier.engine.phases import is_reached
from verifier.engine.routes import token_name
from verifier.engine.sequence import Moment
from verifier.errors import FaultError, OrderError
from verifier.findings import Fault
from verifier.judging.draft import Draft
from verifier.orders.choosing import UnitChooser
from verifier.orders.descriptions import described_part
from verifier.orders.dialect import AS_WRITTEN, NO_PHASE, STATED_PHASE, Entry
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import (
    heading_for,
    interruptible_moves,
    is_in_turn,
    is_yet_to_answer,
    likely_phases,
    other_timing,
    skipped_choices,
    timing_of,
)
from verifier.orders.passing import AGAIN
from verifier.orders.pasted import TypedLine
from verifier.orders.reading import OrderParser
from verifier.sealed.kinds import SEALED_TYPES
from verifier.text.prose import entry_numbers, listing
from verifier.text.recourse import Advised, Recourse

_TAKES_A_CHOICE = Advised(
    "this takes a choice from your opponent, so it needs his word; ",
    Recourse.PASS_OR_END_TURN,
    " to go only as far as you may",
)
_BY_MAIL_ONLY = {"phase", "enters", "cancel"}
_NOT_BY_MAIL = "a standing order is carried out only in a game that the players have joined"


class OrderResult(NamedTuple):
    """What came of one order."""

    number: int | None  # of the entry made
    entry: Raw | None
    remark: str = ""
    faults: tuple[tuple[int, Fault], ...] = ()  # each with its entry, since a take-back can spoil others
    warnings: tuple[str, ...] = ()
    is_supplied: bool = False  # it is a heading that its writer left out

    @property
    def is_illegal(self) -> bool:
        return any(fault.rule.severity == "error" for _, fault in self.faults)


def is_idle(draft: Draft, key: str) -> bool:
    """Whether this key of an order would do nothing, since only a game by mail carries it out."""
    return key == "repeat" and not draft.log.is_signed


class OrderInterpreter:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._grammar = draft, grammar_of(draft.rules)
        self._reader = OrderParser(draft.rules, draft.game, draft.entries, describes=True)
        self._given: set[int] = set()  # the offers that have been taken up

    def forget_given(self) -> None:
        self._given.clear()

    def _latest(self) -> int | None:
        draft = self._draft
        for number in range(len(draft.entries), 0, -1):
            if draft.entries[number - 1]["type"] not in SEALED_TYPES and number not in draft.log.dropped:
                return number
        return None

    def _prepare(self) -> None:
        self._reader.follow(self._draft.game, self._latest(), self._draft.log.dropped)

    def looks_like_order(self, line: TypedLine) -> bool:
        self._prepare()
        return self._reader.looks_like_order(line)

    def is_talk(self, line: TypedLine) -> bool:
        self._prepare()
        return self._reader.is_talk(line)

    def note(self, text: str) -> OrderResult:
        return self._record({"type": "note", "text": text})

    def take(self, line: TypedLine) -> Iterator[OrderResult]:
        """Raises OrderError where the line stops making sense. What came before that has been played."""
        self._prepare()
        for order in self._reader.orders(line):
            if order["type"] == AGAIN:
                yield from self._again(order["entries"])
            else:
                yield from self._take_described(order) if described_part(order) else self._take(order)
            self._prepare()

    def _again(self, numbers: Sequence[int]) -> Iterator[OrderResult]:
        log = self._draft.log
        offered = {
            number: each for number, each in log.offered(log.writer).items() if number not in self._given
        }
        if missing := [number for number in numbers if number not in offered]:
            choice = f"; {entry_numbers(list(offered))} can" if offered else ""
            raise OrderError(f"entry {missing[0]} cannot be given again{choice}")
        if not offered:
            yield OrderResult(None, None, "no order was made void, so there is none to give again")
        is_stopped = False
        for number in numbers or offered:
            self._given.add(number)
            entry, remark = dict(offered[number]), f"again, from entry {number}"
            if is_stopped:  # the replay makes it void, and so offers it once more
                yield self._record(entry, f"{remark}; it waits for your opponent")._replace(faults=())
            elif entry["type"] != "phase":
                yield from self._again_if_legal(number, entry, insists=bool(numbers))
            elif not is_reached(self._draft.game, entry):
                result = self._heading(entry, vague=False)
                is_stopped = not (result.is_illegal or is_reached(self._draft.game, entry))
                yield result._replace(remark=result.remark or remark)

    def _again_if_legal(self, number: int, entry: Entry, *, insists: bool) -> Iterator[OrderResult]:
        """One that has become illegal is left out, unless its writer has asked for it by number."""
        length, results = len(self._draft.entries), list(self._take(entry | {AS_WRITTEN: "destination"}))
        errors = [fault for each in results for _, fault in each.faults if fault.rule.severity == "error"]
        if errors and not insists:
            self._draft.cut_back(length)
            yield OrderResult(None, None, f"entry {number} is not given again: {errors[0].without_hint}")
        else:
            yield from (
                each._replace(remark=each.remark or f"again, from entry {number}") for each in results
            )

    def _take_described(self, order: Entry) -> Iterator[OrderResult]:
        private = {key: order.pop(key) for key in (AS_WRITTEN, STATED_PHASE) if key in order}
        chosen, remark = UnitChooser(self._draft, order, private.get(STATED_PHASE)).choose()
        for result in self._take(chosen | private):
            is_own = result.entry and result.entry["type"] == chosen["type"] and not result.is_illegal
            yield (
                result._replace(remark="; ".join(filter(None, (result.remark, remark)))) if is_own else result
            )

    def _take(self, order: Entry) -> Iterator[OrderResult]:
        draft = self._draft
        as_written, vague = order.pop(AS_WRITTEN, None), order.pop(NO_PHASE, False)
        phase = order.pop(STATED_PHASE, None)
        if order["type"] == "in-advance" and order.keys() & _BY_MAIL_ONLY:
            order = self._standing(order)
        elif any(order[key] and is_idle(draft, key) for key in order):
            raise OrderError(_NOT_BY_MAIL)
        if order.get("pass") and not (draft.log.is_signed or as_written):
            del order["pass"]
        try:
            entry = draft.conformed(order)
        except FaultError as error:
            raise OrderError(str(error)) from error
        stated = next((each for each in self._grammar.timings(entry["type"]) if each.phase == phase), None)
        if as_written == "entry" or entry["type"] in SEALED_TYPES or "during" in entry:
            yield self._record(entry)
        elif entry["type"] == "phase":
            yield self._heading(entry, vague)
        elif is_in_turn(draft, entry, draft.game.now) and not self._answers_a_move(entry, stated, as_written):
            self._refuse_other_timing(entry, stated)
            yield self._record(entry if as_written else self._routed(entry))
        else:
            yield from self._out_of_turn(entry, bool(as_written), stated)

    def _answers_a_move(self, entry: Raw, stated: Timing | None, as_written: object) -> bool:
        """For an order that is in turn after mailed moves. Raises OrderError if it could mean either."""
        draft, now = self._draft, self._draft.game.now
        present = timing_of(draft, entry, now)
        if as_written or present is None or self._grammar.interrupts(present) or present == stated:
            return False
        moves = interruptible_moves(draft, entry) if is_yet_to_answer(draft, stated is not None) else []
        if moves and stated is None:
            during = listing((f'"during {number}"' for number in moves), "or")
            raise OrderError(
                f"it could answer the move, or be {present.name}; write {during} after it, "
                f'or "{present.verb.split(", ")[0]}"'
            )
        return bool(moves) and self._grammar.interrupts(stated)

    def _standing(self, order: Entry) -> Entry:
        """One that names no units is its writer's."""
        log = self._draft.log
        if not log.is_signed:
            raise OrderError(_NOT_BY_MAIL)
        if order.keys() & {"then", "side", "cancel"}:
            return order
        if log.writer is None:
            raise OrderError(
                f'no seal says yet whose it is; begin it with your side, as in "{log.game.now.side}:"'
            )
        return order | {"side": log.writer}

    def _record(self, entry: Raw, remark: str = "") -> OrderResult:
        faults = self._draft.append(entry)
        return OrderResult(len(self._draft.entries), entry, remark, tuple(faults))

    def _heading(self, entry: Raw, vague: bool) -> OrderResult:
        now = self._draft.game.now
        goal = self._draft.game.scenario.calendar.first_fit(
            now, entry["phase"], entry.get("side"), entry.get("turn")
        )
        if vague and (entry.get("turn", now.turn), entry.get("side", now.side)) == now[:2]:
            goal, entry = now, {**entry, "phase": now.phase}
        if goal == now and entry.keys() <= heading_for(now).keys():  # one with a note is kept for the note
            return OrderResult(None, None, f"play is already in {now}, so the heading is left out")
        warnings = () if entry.keys() & {"pass", "on_behalf"} else tuple(skipped_choices(self._draft, goal))
        return self._warned(self._record({**heading_for(goal), **entry}), warnings)

    def _warned(self, heading: OrderResult, warnings: tuple[str, ...]) -> OrderResult:
        if heading.number in self._draft.log.ending_for_opponent:
            warnings += (_TAKES_A_CHOICE,)
        return heading._replace(warnings=warnings)

    def _routed(self, entry: Raw) -> Raw:
        """A destination becomes the route that is taken to it, so that the opponent sees the way."""
        draft = self._draft
        if "to" not in entry or not self._grammar.has_path(entry["type"]):
            return entry
        try:
            route = draft.log.try_out(entry).route()
        except FaultError:
            return entry
        path = [token_name(draft.game, token) for token in route]
        if not path:
            return entry
        return dict(("path", path) if key == "to" else (key, value) for key, value in entry.items())

    def _out_of_turn(self, entry: Raw, as_written: bool, stated: Timing | None) -> Iterator[OrderResult]:
        """`stated` is what the order's verb says that it is."""
        draft = self._draft
        moves, phases = interruptible_moves(draft, entry), likely_phases(draft, entry)
        if stated:
            phases = [moment for moment in phases if moment.phase == stated.phase]
            if not self._grammar.interrupts(stated):
                moves = []
        elif len(phases) == 1:
            self._refuse_two_timings(entry, moves, phases[0])
        if len(moves) == 1 and not phases:
            yield self._record({**entry, "during": moves[0]}, f"it interrupts the move of entry {moves[0]}")
        elif len(phases) == 1 and not moves and not self._leaves_something_owed(heading_for(phases[0])):
            warnings = tuple(skipped_choices(draft, phases[0]))
            heading = self._record(heading_for(phases[0]), "this heading was forgotten")
            yield self._warned(heading._replace(is_supplied=True), warnings)
            yield self._record(entry if as_written else self._routed(entry))
        else:
            ways = [f'"during {number}" after it' for number in moves]
            ways += (f'"{moment.side} {moment.phase}" before it' for moment in phases)
            yield self._record(entry, f"write {listing(ways, 'or')}" if ways else "")

    def _refuse_other_timing(self, entry: Raw, stated: Timing | None) -> None:
        """For an order whose verb names another phase than the present one."""
        now, kind = self._draft.game.now, entry["type"]
        if stated and stated.phase != now.phase:
            timing = timing_of(self._draft, entry, now)
            actual = timing.name if timing else f"{kind} of another kind"
            verb = self._grammar.wordings[kind].verbs.split(", ")[0]
            raise OrderError(
                f"it says {stated.name}, but in {now} it would be {actual}; "
                f'for {actual}, write just "{verb}"; '
                f"for {stated.name}, {self._way_to(stated)}"
            )

    def _refuse_two_timings(self, entry: Raw, moves: list[int], goal: Moment) -> None:
        if moves:
            other = next(filter(self._grammar.interrupts, self._grammar.timings(entry["type"])), None)
        else:
            other = other_timing(self._draft, entry, goal)
        if other is None:
            return
        way = self._way_to(other)
        if moves:
            way = "write " + listing((f'"during {number}"' for number in moves), "or") + " after it"
        timing = timing_of(self._draft, entry, goal)
        later = timing.name if timing else f"later {entry['type']}"
        raise OrderError(
            f"it could be {other.name} or {later}; for {other.name}, {way}; "
            f'for {later}, write "{goal.side} {goal.phase}" before it'
        )

    def _way_to(self, timing: Timing) -> str:
        """What to do, to give an order that timing."""
        phase, phases = timing.phase, self._draft.rules.phases
        if self._grammar.interrupts(timing):
            return f'name a hex that an enemy moves through in his {phase} phase, with "during" and his entry'
        if phases.index(phase) > phases.index(self._draft.game.now.phase):
            return f'write "{phase}" before it'
        return f"take back what has been played since the {phase} phase"

    def _leaves_something_owed(self, heading: Raw) -> bool:
        """By mail, orders may run on past dice."""
        log = self._draft.log
        faults = (
            fault
            for fault in log.try_out(heading).faults
            if not (log.is_signed and fault.rule is ROLL_MISSING)
        )
        return any(fault.rule.severity != "note" for fault in faults)
