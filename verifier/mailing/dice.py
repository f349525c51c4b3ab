"""Answers a mailing: accepts its proposals, and gives the dice that it asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.judging.draft import Draft
from verifier.judging.judged_log import Played
from verifier.loading.game_file import Loaded
from verifier.loading.saving import save_log
from verifier.mailing.keys import Key
from verifier.report import Finding
from verifier.sealed.codes import DICE_FORGED
from verifier.sealed.dice import dice_for
from verifier.sealed.requests import Request

_MOST_ACCEPTED = 1000  # in one entry


def open_request(played: Played) -> Request | None:
    return played.sitting.conduct.requests.open if played.sitting else None


def first_stale_roll(played: Played) -> int | None:
    """The first unsealed roll that is not the one due, as after a correction to the rules."""
    sealed = played.sitting.ledger.sealed if played.sitting else played.entries
    stale = (
        verdict.entry
        for verdict in played.verdicts
        if verdict.entry > sealed and any(fault.rule is DICE_FORGED for fault in verdict.faults)
    )
    return min(stale, default=None)


def objections(played: Played, findings: Sequence[Finding], side: str) -> list[Finding]:
    """What this side would accept by rolling: the opponent's errors that it has not yet passed."""
    sitting = played.sitting
    assert sitting
    return [
        finding
        for finding in findings
        if finding.entry
        and sitting.ledger.signer_of(finding.entry) == sitting.ledger.opponent(side)
        and finding.severity == "error"
        and finding.state != "waived"
        and not sitting.history.played_on(side, finding.entry, played.entries + 1)
    ]


class Proposal(NamedTuple):
    entry: int
    why: str
    is_fresh: bool  # it can still be protested


def unanswered(played: Played, side: str) -> list[Proposal]:
    """The opponent's proposals that this side has neither accepted nor protested."""
    sitting = played.sitting
    assert sitting
    ledger, history = sitting.ledger, sitting.history
    proposals = []
    for entry, why in sitting.proposals().items():
        is_answered = entry in history.accepted or entry in history.protested
        if ledger.signer_of(entry) == ledger.opponent(side) and not is_answered:
            proposals.append(Proposal(entry, why, not history.passed_by(side, entry, played.entries + 1)))
    return proposals


def accept_all(loaded: Loaded, proposals: Sequence[Proposal]) -> Loaded:
    numbers = [each.entry for each in proposals]
    acceptances = [
        {"type": "accept", "entries": numbers[start : start + _MOST_ACCEPTED]}
        for start in range(0, len(numbers), _MOST_ACCEPTED)
    ]
    log = loaded.document.value
    return save_log(loaded, {**log, "entries": [*log["entries"], *acceptances]})


def answer(loaded: Loaded, key: Key) -> Loaded:
    """Append every roll of the open request, which must be this key's to answer, and save the log."""
    draft = Draft(loaded)
    request, sitting = open_request(draft.played), draft.played.sitting
    assert request
    assert sitting
    ledger, mailing = sitting.ledger, request.mailing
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
