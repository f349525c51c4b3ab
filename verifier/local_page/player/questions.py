"""What the mailings since a player's last one put before him."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from verifier.judging.draft import Draft
from verifier.judging.sealed_log import SealedLog
from verifier.mailing.dice import Proposal, first_stale_roll, objections, unanswered
from verifier.mailing.public_wording import PublicWording
from verifier.report import Finding
from verifier.sealed.kinds import can_be_made_void
from verifier.sealed.rulings import amendment_lines, in_words


class ProposedRuling(NamedTuple):
    entry: int
    words: str
    reason: str
    changes: Sequence[str]  # of an amendment


class Questions(NamedTuple):
    findings: Sequence[Finding] = ()  # in those mailings
    errors: Sequence[Finding] = ()  # those that he could still protest
    proposals: Sequence[Proposal] = ()
    rulings: Sequence[ProposedRuling] = ()  # those that he could agree to
    owes_dice: bool = False
    voidable: Set[int] = frozenset()  # the proposals that a protest makes void

    @property
    def are_open(self) -> bool:
        return bool(self.errors or self.proposals or self.rulings or self.owes_dice)


def questions_for(draft: Draft, shown: Draft, role: str | None) -> Questions:
    """`draft` has his secrets, and decides what they are. Their words come from `shown`."""
    ledger = draft.log.ledger
    if role is None or ledger is None or not ledger.mailings or ledger.mailings[-1].signer == role:
        return Questions()
    log = draft.as_it_stands()
    assert isinstance(log, SealedLog)
    wording = PublicWording(log, log if shown is draft else shown.as_it_stands())
    first = max((each.entry for each in ledger.mailings if each.signer == role), default=0) + 1
    unsealed = draft.entries[ledger.sealed :]
    agreed = {entry["entry"] for entry in unsealed if entry["type"] == "agree"}
    rulings = [
        ProposedRuling(number, in_words(entry, ledger), entry.get("text", ""), amendment_lines(entry))
        for number, entry in enumerate(draft.entries[first - 1 : ledger.sealed], first)
        if entry["type"] == "ruling" and number not in ledger.authority and number not in agreed
    ]
    found = (each.entry for each in log.faults if first <= each.entry <= ledger.sealed)
    findings = [wording.finding(each) for number in dict.fromkeys(found) for each in log.findings_of(number)]
    if role not in ledger.sides:
        return Questions(findings, rulings=rulings)
    errors = [wording.finding(each) for each in objections(log, role) if each.state == "fresh"]
    request = log.open_request
    owes_dice = bool((request and request.answerer == role) or first_stale_roll(log))
    proposals = wording.proposals(unanswered(log, role))
    fresh = (each.entry for each in proposals if each.is_fresh)
    voidable = {number for number in fresh if can_be_made_void(draft.entries[number - 1])}
    proposals.sort(key=lambda each: each.entry not in voidable)
    others = [each for each in findings if each not in errors]
    return Questions(others, errors, proposals, rulings, owes_dice, voidable)
