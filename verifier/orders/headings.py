"""Works out what an order that is out of turn has left unsaid: a heading, or the move that it interrupts."""

from collections.abc import Iterator, Sequence
from copy import copy

from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Role, Timing
from verifier.engine.judgement import Judgement
from verifier.engine.position import Unit
from verifier.engine.sequence import Moment
from verifier.engine.standing_orders import phase_orders
from verifier.errors import FaultError
from verifier.judging.draft import Draft
from verifier.orders.grammar import grammar_of
from verifier.text.recourse import Advised, Recourse


def heading_for(moment: Moment) -> Raw:
    return {"type": "phase", "phase": moment.phase, "side": moment.side, "turn": moment.turn}


def judged_at(draft: Draft, entry: Raw, moment: Moment) -> Judgement:
    """With the position as it stands. Raises FaultError if it cannot be played at all."""
    game_then = copy(draft.game)  # judging only reads a game, so the two can share the position
    game_then.now = moment
    return draft.rules.entry_types[entry["type"]].judged(game_then, entry)


def is_in_turn(draft: Draft, entry: Raw, moment: Moment) -> bool:
    try:
        return judged_at(draft, entry, moment).stray is None
    except FaultError:
        return False


def likely_phases(draft: Draft, entry: Raw) -> list[Moment]:
    """Where the entry would be in turn: later in this player turn, or else in the next."""
    scenario, calendar = draft.game.scenario, draft.game.scenario.calendar
    length, present = len(calendar.phases), calendar.number(draft.game.now)
    handover = present - present % length + length
    spans = [range(present + 1, handover)]
    # A whole player turn with nothing in it is more likely a slip of the unit's name.
    if handover == present + 1 or _has_played(draft):
        spans.append(range(handover, handover + length))
    for span in spans:
        moments = [moment for moment in map(calendar.moment, span) if not scenario.is_over_by(moment)]
        if fitting := [moment for moment in moments if is_in_turn(draft, entry, moment)]:
            return fitting
    return []


def _has_played(draft: Draft) -> bool:
    """Whether the side whose turn it is has done anything in it."""
    side = draft.game.now.side
    return draft.log.turn_began(side) < draft.log.last_acted(side)


def timing_of(draft: Draft, entry: Raw, moment: Moment) -> Timing | None:
    """What the entry would be at that moment; None if its type has no timings, or its side none then."""
    for timing in grammar_of(draft.rules).timings(entry["type"]):
        if timing.phase == moment.phase:
            unit = draft.game.find_unit(names(entry["units"])[0])
            if unit and timing.is_own_turn == (unit.side == moment.side):
                return timing
    return None


def other_timing(draft: Draft, entry: Raw, goal: Moment) -> Timing | None:
    """What an order may be meant as, if not as that of the later phase `goal`.

    That is the one that its side has now, or has only just had, or would lose by going on to the goal.
    """
    calendar, now = draft.game.scenario.calendar, draft.game.now
    present, last = calendar.number(now), calendar.number(goal)
    if last == present + 1:
        return timing_of(draft, entry, now)
    turn_began = present - present % len(calendar.phases)
    for number in (*range(present, turn_began - 1, -1), *range(present + 1, last)):
        if timing := timing_of(draft, entry, calendar.moment(number)):
            return timing
    return None


def interruptible_moves(draft: Draft, entry: Raw) -> list[int]:
    """The enemy's moves through the entry's target: in the latest mailing, or else in this player turn."""
    if Role.INTERRUPTS not in draft.rules.entry_types[entry["type"]].roles or "during" in entry:
        return []
    if first := draft.log.last_mailing_began:
        if mailed := list(_moves_through(draft, entry, first)):
            return mailed
        if not grammar_of(draft.rules).interrupts(timing_of(draft, entry, draft.game.now)):
            return []
    return list(_moves_through(draft, entry, draft.log.turn_began(draft.game.now.side) + 1))


def is_yet_to_answer(draft: Draft, even_in_part: bool) -> bool:
    """Whether the writer's draft has no orders yet; or, `even_in_part`, none but interruptions."""
    if draft.log.ledger is None or draft.log.writer is None:
        return False
    unsealed = range(draft.log.ledger.sealed + 1, len(draft.entries) + 1)
    entries = (draft.entries[number - 1] for number in unsealed if number not in draft.log.dropped)
    orders = [entry for entry in entries if entry["type"] not in ("note", "accept", "roll")]
    return all(even_in_part and "during" in entry for entry in orders)


def open_moves(draft: Draft) -> Iterator[tuple[int, Raw]]:
    """Those that can still be answered: by mail, since the writer's last mailing; or else the latest."""
    log, game = draft.log, draft.game
    if log.ledger and log.ledger.mailings:
        if is_yet_to_answer(draft, even_in_part=True):
            own = (each.entry for each in reversed(log.ledger.mailings) if each.signer == log.writer)
            yield from _moves_between(draft, max(next(own, 0), log.ledger.inherited) + 1, log.ledger.sealed)
    elif game.now.phase == grammar_of(draft.rules).dialect.move_phase:
        begun = (game.progress[unit].entry for unit in game.may_carry_on if unit in game.progress)
        yield from _moves_between(draft, min(begun, default=len(draft.entries) + 1), len(draft.entries))


def _moves_between(draft: Draft, first: int, last: int) -> Iterator[tuple[int, Raw]]:
    for number, entry in enumerate(draft.entries[first - 1 : last], first):
        if entry["type"] == "move" and draft.log.counts(number):
            yield number, entry


def steps_of(move: Raw) -> Sequence[str]:
    """Of a move that gives only its destination, that is the one step that can be answered."""
    steps: Sequence[str] = move.get("path") or [move["to"]]
    return steps


def enemies_moving(draft: Draft, move: Raw, side: str) -> list[Unit]:
    """None if the move is this side's own."""
    movers = list(filter(None, map(draft.game.find_unit, names(move["units"]))))
    return movers if movers and movers[0].side != side else []


def _moves_through(draft: Draft, entry: Raw, first: int) -> Iterator[int]:
    game = draft.game
    actor = game.find_unit(names(entry["units"])[0])
    for number, move in _moves_between(draft, first, len(draft.entries)):
        hexes = [each for each in map(game.grid.find, steps_of(move)) if each is not None]
        is_through = hexes and game.hex_interrupted(entry, hexes[-1]) in hexes
        if is_through and actor and enemies_moving(draft, move, actor.side):
            yield number


def skipped_choices(draft: Draft, goal: Moment) -> Iterator[str]:
    """By mail, what a heading would give up for its writer."""
    game, writer = draft.game, draft.log.writer
    if writer is None or game.scenario.is_over_by(goal):
        return
    for moment in game.scenario.calendar.passed(game.now, goal)[: game.scenario.calendar.turn_length]:
        is_unused = moment != game.now or draft.log.last_acted(writer) < _phase_began(draft)
        is_shared = not game.awaits(writer, moment, has_acted=True)
        is_ordered = any((each.side, each.phase) == (writer, moment.phase) for each in phase_orders(game))
        if is_unused and is_shared and not is_ordered and game.awaits(writer, moment, has_acted=False):
            yield Advised(f"you could still act in {moment}; ", Recourse.DECLINE_PHASE, phase=moment.phase)


def _phase_began(draft: Draft) -> int:
    numbers = range(len(draft.entries), 0, -1)
    return next(
        (at for at in numbers if draft.entries[at - 1]["type"] == "phase" and draft.log.counts(at)), 0
    )
