"""What the mailings since a player's last one put before him."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.judging.draft import Draft
from verifier.judging.sealed_log import SealedLog
from verifier.mailing.dice import Proposal, first_stale_roll, objections, unanswered
from verifier.report import Finding
from verifier.sealed.rulings import in_words


class Questions(NamedTuple):
    findings: Sequence[Finding] = ()  # in those mailings
    errors: Sequence[Finding] = ()  # those that he could still protest
    proposals: Sequence[Proposal] = ()
    rulings: Sequence[tuple[int, str]] = ()  # those that he could agree to
    owes_dice: bool = False

    @property
    def are_open(self) -> bool:
        return bool(self.errors or self.proposals or self.rulings or self.owes_dice)


def questions_for(draft: Draft, role: str | None) -> Questions:
    ledger = draft.log.ledger
    if role is None or ledger is None or not ledger.mailings or ledger.mailings[-1].signer == role:
        return Questions()
    log = draft.as_it_stands()
    assert isinstance(log, SealedLog)
    first = max((each.entry for each in ledger.mailings if each.signer == role), default=0) + 1
    unsealed = draft.entries[ledger.sealed :]
    agreed = {entry["entry"] for entry in unsealed if entry["type"] == "agree"}
    rulings = [
        (number, in_words(entry, ledger))
        for number, entry in enumerate(draft.entries[first - 1 : ledger.sealed], first)
        if entry["type"] == "ruling" and number not in ledger.authority and number not in agreed
    ]
    found = (each.entry for each in log.faults if first <= each.entry <= ledger.sealed)
    findings = [finding for number in dict.fromkeys(found) for finding in log.findings_of(number)]
    if role not in ledger.sides:
        return Questions(findings, rulings=rulings)
    errors = [each for each in objections(log, role) if each.state == "fresh"]
    request = log.open_request
    owes_dice = bool((request and request.answerer == role) or first_stale_roll(log))
    return Questions(
        [each for each in findings if each not in errors], errors, unanswered(log, role), rulings, owes_dice
    )
