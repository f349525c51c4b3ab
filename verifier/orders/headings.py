"""Works out what an order that is out of turn has left unsaid: a heading, or the move that it interrupts."""

from collections.abc import Iterator

from verifier.engine.entries import Raw, names
from verifier.engine.sequence import Moment
from verifier.findings import FaultError
from verifier.judging.draft import Draft
from verifier.orders import vocabulary


def heading_for(moment: Moment) -> Raw:
    return {"type": "phase", "phase": moment.phase, "side": moment.side, "turn": moment.turn}


def is_in_turn(draft: Draft, entry: Raw, moment: Moment) -> bool:
    game = draft.game
    present, game.now = game.now, moment  # judging only reads the game, so it can be asked "what if"
    try:
        return draft.played.replay.judge(entry).stray is None
    except FaultError:
        return False
    finally:
        game.now = present


def likely_phases(draft: Draft, entry: Raw) -> list[Moment]:
    """Where the entry would be in turn: later in this player turn, or else in the next."""
    game, calendar = draft.game, draft.game.scenario.calendar
    length, present = len(calendar.phases), calendar.number(game.now)
    handover = present - present % length + length
    spans = [range(present + 1, handover)]
    # A whole player turn with nothing in it is more likely a slip of the unit's name.
    if handover == present + 1 or _has_played(draft):
        spans.append(range(handover, handover + length))
    for span in spans:
        moments = [moment for moment in map(calendar.moment, span) if not game.scenario.is_over_by(moment)]
        if fitting := [moment for moment in moments if is_in_turn(draft, entry, moment)]:
            return fitting
    return []


def _has_played(draft: Draft) -> bool:
    """Whether the side whose turn it is has done anything in it."""
    now, latest = draft.game.now, draft.played.replay.last_acted.get(draft.game.now.side, 0)
    return latest > 0 and draft.played.replay.turn_began.get(now.side, 0) < latest


def kind_of_fire(draft: Draft, entry: Raw, moment: Moment) -> str | None:
    """What the entry would be called at that moment; None if it is no shot, or its side has no fire then."""
    firer = draft.game.find_unit(names(entry["units"])[0]) if entry["type"] == "fire" else None
    if firer is None:
        return None
    kinds = vocabulary.OWN_TURN_FIRE if firer.side == moment.side else vocabulary.ENEMY_TURN_FIRE
    return kinds.get(moment.phase)


def other_kind_of_fire(draft: Draft, entry: Raw, goal: Moment) -> str | None:
    """What a shot may be meant as, if not as the fire of the later phase `goal`.

    That is the fire that its side has now, or has only just had, or would lose by going on to the goal.
    """
    calendar, now = draft.game.scenario.calendar, draft.game.now
    present, last = calendar.number(now), calendar.number(goal)
    if last == present + 1:
        return kind_of_fire(draft, entry, now)
    turn_began = present - present % len(calendar.phases)
    for number in (*range(present, turn_began - 1, -1), *range(present + 1, last)):
        if kind := kind_of_fire(draft, entry, calendar.moment(number)):
            return kind
    return None


def changes_kind_of_fire(draft: Draft, entry: Raw, goal: Moment) -> bool:
    return other_kind_of_fire(draft, entry, goal) is not None


def interruptible_moves(draft: Draft, entry: Raw) -> list[int]:
    """The enemy's moves through the target of a shot: in the latest mailing, or else in this player turn."""
    if entry["type"] != "fire" or "during" in entry:
        return []
    sealed_replay = draft.played.sealed_replay
    turn_began = draft.played.replay.turn_began.get(draft.game.now.side, 0)
    if sealed_replay and sealed_replay.ledger.mailings:
        if mailed := list(_moves_through(draft, entry, sealed_replay.ledger.mailings[-1].first)):
            return mailed
        if kind_of_fire(draft, entry, draft.game.now) != vocabulary.FIRST_FIRE:
            return []
    return list(_moves_through(draft, entry, turn_began + 1))


def _moves_through(draft: Draft, entry: Raw, first: int) -> Iterator[int]:
    game, sealed_replay = draft.game, draft.played.sealed_replay
    firer, target = game.find_unit(names(entry["units"])[0]), game.grid.find(entry["target"])
    for number, move in enumerate(draft.entries[first - 1 :], first):
        counts = not sealed_replay or not (
            number in sealed_replay.history.dropped or number in sealed_replay.schedule.void
        )
        if (
            move["type"] == "move"
            and counts
            and target in map(game.grid.find, move.get("path", [move.get("to")]))
        ):
            mover = game.find_unit(names(move["units"])[0])
            if mover and firer and mover.side != firer.side:
                yield number
