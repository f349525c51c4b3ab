"""Answers a mailing: accepts its proposals, and gives the dice that it asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.judging.draft import Draft
from verifier.judging.judged_log import JudgedLog
from verifier.loading.game_file import GameFile
from verifier.loading.saving import save_log
from verifier.mailing.keys import Key
from verifier.report import Finding
from verifier.sealed.codes import DICE_FORGED
from verifier.sealed.dice import dice_for
from verifier.sealed.requests import Request

_MOST_ACCEPTED = 1000  # in one entry


def open_request(played: JudgedLog) -> Request | None:
    return played.sealed_replay.conduct.requests.open if played.sealed_replay else None


def first_stale_roll(played: JudgedLog) -> int | None:
    """The first unsealed roll that is not the one due, as after a correction to the rules."""
    sealed = played.sealed_replay.ledger.sealed if played.sealed_replay else played.entries
    stale = (
        verdict.entry
        for verdict in played.verdicts
        if verdict.entry > sealed and any(fault.rule is DICE_FORGED for fault in verdict.faults)
    )
    return min(stale, default=None)


def objections(played: JudgedLog, findings: Sequence[Finding], side: str) -> list[Finding]:
    """What this side would accept by rolling: the opponent's errors that it has not yet passed."""
    sealed_replay = played.sealed_replay
    assert sealed_replay
    return [
        finding
        for finding in findings
        if finding.entry
        and sealed_replay.ledger.signer_of(finding.entry) == sealed_replay.ledger.opponent(side)
        and finding.severity == "error"
        and finding.state != "waived"
        and not sealed_replay.history.played_on(side, finding.entry, played.entries + 1)
    ]


class Proposal(NamedTuple):
    entry: int
    why: str
    is_fresh: bool  # it can still be protested


def unanswered(played: JudgedLog, side: str) -> list[Proposal]:
    """The opponent's proposals that this side has neither accepted nor protested."""
    sealed_replay = played.sealed_replay
    assert sealed_replay
    ledger, history = sealed_replay.ledger, sealed_replay.history
    proposals = []
    for entry, why in sealed_replay.proposals().items():
        is_answered = entry in history.accepted or entry in history.protested
        if ledger.signer_of(entry) == ledger.opponent(side) and not is_answered:
            proposals.append(Proposal(entry, why, not history.passed_by(side, entry, played.entries + 1)))
    return proposals


def accept_all(loaded: GameFile, proposals: Sequence[Proposal]) -> GameFile:
    numbers = [each.entry for each in proposals]
    acceptances = [
        {"type": "accept", "entries": numbers[start : start + _MOST_ACCEPTED]}
        for start in range(0, len(numbers), _MOST_ACCEPTED)
    ]
    log = loaded.document.value
    return save_log(loaded, {**log, "entries": [*log["entries"], *acceptances]})


def answer(loaded: GameFile, key: Key) -> GameFile:
    """Append every roll of the open request, which must be this key's to answer, and save the log."""
    draft = Draft(loaded)
    request, sealed_replay = open_request(draft.played), draft.played.sealed_replay
    assert request
    assert sealed_replay
    ledger, mailing = sealed_replay.ledger, request.mailing
    chain = ledger.chain_for(request.answerer, mailing.number)
    assert chain
    link = key.link(ledger.game, chain, mailing.number)
    key.record(ledger.game, "answered", mailing.number, mailing.hash)  # before the link is anywhere else
    while request := open_request(draft.played):
        ticket, label = request.next_roll(draft.game)
        roll = draft.game.owed.rolls[ticket]
        left = draft.game.owed.yet_to_roll(ticket)
        entry = {
            "type": "roll",
            "units": [unit.id for unit in left] if roll.per_unit else label["unit"],
            "for": label["for"],
            "dice": dice_for(mailing.hash, link, label, len(left) if roll.per_unit else roll.dice),
            "proof": {"mailing": mailing.number, "link": link, **label},
        }
        if any(
            fault.rule.code in ("not-due", "dice-forged", "phase-order") for _, fault in draft.append(entry)
        ):
            draft.cut_back(len(draft.entries) - 1)  # the game has ended, and takes no more rolls
            break
    return save_log(loaded, draft.value)
