"""How far a game by mail has come, and what the player at the screen should do next."""

from enum import StrEnum
from typing import NamedTuple

from verifier.engine.snapshot import waiting_for
from verifier.judging.draft import Draft
from verifier.local_page.player.interrupting import has_moves_to_answer
from verifier.local_page.player.kept_game import KeptGame
from verifier.local_page.player.previews import Preview
from verifier.mailing.readiness import duties_of
from verifier.sealed.codes import TAKEN_BACK
from verifier.sealed.kinds import REFEREE, SEALED_TYPES


class Stage(StrEnum):
    AT_ONE_SCREEN = "at-one-screen"  # nobody has joined
    TO_JOIN = "to-join"  # others have, but no key of his
    APPLIED = "applied"  # his key waits for a ruling
    INVITING = "inviting"  # his opponent has yet to join
    JOINED = "joined"  # both have, and there is no mailing yet
    HIS_MOVE = "his-move"
    WAITING = "waiting"
    REFEREEING = "refereeing"


# In these an order could not be sent, and would have to be set aside when the next mail came.
NOT_YET = (Stage.TO_JOIN, Stage.APPLIED, Stage.INVITING, Stage.WAITING)


class NextStep(StrEnum):
    """For one who holds the next mailing."""

    SET_UP = "set-up"
    SETTLE = "settle"  # something that he owes
    ORDER = "order"  # in his own player turn
    INTERRUPT = "interrupt"
    ANSWER = "answer"  # in a phase of his opponent's turn that he may use
    PASS = "pass"  # in one that he may not
    SEND = "send"


class Situation(NamedTuple):
    """Who is at the screen and what he should do, which every panel is told."""

    stage: Stage
    step: NextStep | None
    role: str | None
    opponent: str | None
    has_unsent: bool
    has_secrets: bool
    is_opponent_first: bool  # both have joined, and the first mailing is not his


def situation_of(kept: KeptGame) -> Situation:
    stage, role, log = stage_of(kept), kept.role, kept.shown.log
    step = next_step(kept.own, role) if role and stage in (Stage.JOINED, Stage.HIS_MOVE) else None
    return Situation(
        stage=stage,
        step=step,
        role=role,
        opponent=log.ledger.opponent(role) if log.ledger and role else None,
        has_unsent=log.is_signed and bool(unsent_entries(kept.shown)),
        has_secrets=kept.has_secrets,
        is_opponent_first=stage is Stage.JOINED and step is NextStep.PASS,
    )


def stage_of(kept: KeptGame) -> Stage:
    ledger = kept.own.log.ledger
    if ledger is None or not ledger.is_signed:
        return Stage.AT_ONE_SCREEN
    if kept.role is None:
        return Stage.APPLIED if kept.seat.details else Stage.TO_JOIN
    if kept.role == REFEREE:
        return Stage.REFEREEING
    if not ledger.has_both_players:
        return Stage.INVITING
    if not ledger.mailings:
        return Stage.JOINED
    return Stage.WAITING if ledger.mailings[-1].signer == kept.role else Stage.HIS_MOVE


def is_too_soon(kept: KeptGame, preview: Preview) -> bool:
    """To take back what was given too soon is not."""
    return stage_of(kept) in NOT_YET and any(entry["type"] != "take-back" for entry in preview.entries)


def unsent_entries(draft: Draft) -> list[int]:
    """Those that his next mail would carry. What he has taken back leaves the log."""
    log = draft.log
    sealed = log.ledger.sealed if log.ledger else 0
    undoing = {by for number, by in log.dropped.items() if number > sealed}
    return [
        number
        for number, entry in enumerate(draft.entries[sealed:], sealed + 1)
        if number not in log.dropped
        and entry["type"] != "join"
        and not (entry["type"] == "take-back" and number in undoing)
    ]


def unsent_orders(draft: Draft) -> list[int]:
    """Those of them that he chose, and can undo."""
    entries = ((number, draft.entries[number - 1]) for number in unsent_entries(draft))
    return [number for number, entry in entries if entry["type"] not in SEALED_TYPES and "proof" not in entry]


def next_step(draft: Draft, side: str) -> NextStep:
    game, opponent = draft.game, draft.game.opponent(side)
    has_mail = any(draft.entries[number - 1]["type"] != "note" for number in unsent_entries(draft))
    if game.ending:
        return NextStep.SEND
    owed = [item for item in waiting_for(game) if item["what"] != "roll"]
    if any((item["side"], item["what"]) == (side, "setup") for item in owed):
        return NextStep.SET_UP
    if any(duties_of(draft.log, side)):
        return NextStep.SETTLE
    if any(item["side"] == opponent for item in owed) or _has_gone_as_far_as_he_may(draft, side):
        return NextStep.SEND if has_mail else NextStep.PASS
    if game.now.side == side:
        return NextStep.ORDER
    if has_moves_to_answer(draft):
        return NextStep.INTERRUPT
    return NextStep.ANSWER if game.awaits(side, game.now, has_acted=False) else NextStep.PASS


def _has_gone_as_far_as_he_may(draft: Draft, side: str) -> bool:
    """His last heading was stopped, or has begun a phase that only his opponent can use."""
    game = draft.game
    orders = [number for number in unsent_orders(draft) if draft.entries[number - 1]["type"] != "note"]
    if not orders or draft.entries[orders[-1] - 1]["type"] != "phase":
        return False
    faults = (fault for found in draft.log.faults if found.entry == orders[-1] for fault in found.faults)
    if any(fault.rule is TAKEN_BACK for fault in faults):
        return True
    is_his, is_opponents = (
        game.awaits(each, game.now, has_acted=False) for each in (side, game.opponent(side))
    )
    return is_opponents and not is_his
