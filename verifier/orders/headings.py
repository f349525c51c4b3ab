"""Works out what an order that is out of turn has left unsaid: a heading, or the move that it interrupts."""

from collections.abc import Iterator

from verifier.checking.draft import Draft
from verifier.engine.entries import Raw, names
from verifier.engine.sequence import Moment
from verifier.findings import FaultError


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


def interruptible_moves(draft: Draft, entry: Raw) -> Iterator[int]:
    """The enemy's latest moves through the target of a shot."""
    game, sitting = draft.game, draft.played.sitting
    if entry["type"] != "fire" or "during" in entry:
        return
    mailings = sitting.ledger.mailings if sitting else ()
    first = mailings[-1].first if mailings else draft.played.replay.turn_began.get(game.now.side, 0) + 1
    firer, target = game.find_unit(names(entry["units"])[0]), game.grid.find(entry["target"])
    for number, move in enumerate(draft.entries[first - 1 :], first):
        counts = not sitting or not (number in sitting.history.dropped or number in sitting.schedule.void)
        if (
            move["type"] == "move"
            and counts
            and target in map(game.grid.find, move.get("path", [move.get("to")]))
        ):
            mover = game.find_unit(names(move["units"])[0])
            if mover and firer and mover.side != firer.side:
                yield number
