"""What a player puts his name to by joining, agreeing or sending. He is shown all of it beforehand."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from verifier.local_page.player.kept_game import KeptGame
from verifier.mailing.enrolment import DiceTerms, dice_terms
from verifier.mailing.taken_back import left_out
from verifier.sealed.kinds import REFEREE, SEALED_TYPES, is_plain_proposal
from verifier.sealed.rulings import amendment_lines
from verifier.sealed.signing import fingerprint


class ToSign(NamedTuple):
    entry: int
    words: str
    is_weighty: bool = False  # it is more than an order that the replay has checked
    details: Sequence[str] = ()


class UnsentRun(NamedTuple):
    entries: Sequence[ToSign]
    is_folded: bool  # they are all notes


class JoiningTerms(NamedTuple):
    errors: Sequence[ToSign]
    on_trust: Sequence[ToSign]
    decisions: Sequence[ToSign]  # rulings, which count from then on, and any end
    earlier: int  # entries, but for joins
    typed_rolls: int
    dice: DiceTerms
    referee: str  # the fingerprint of his key, if he has joined


def unsent_runs(kept: KeptGame) -> list[UnsentRun]:
    """All that his next seal would cover. A file can be replaced, so he may not have written it."""
    draft, ledger = kept.shown, kept.shown.log.ledger
    if ledger is None or kept.role is None:
        return []
    start, gone = max(ledger.sealed, ledger.inherited), left_out(draft.entries, ledger, draft.log.dropped)
    joins = {member.entry for member in ledger.members.values() if member.role in (*ledger.sides, kept.role)}
    numbers = (
        each for each in range(start + 1, len(draft.entries) + 1) if each not in gone and each not in joins
    )
    runs = []
    for are_notes, run in groupby(numbers, lambda number: draft.entries[number - 1]["type"] == "note"):
        entries = [_to_sign(kept, number) for number in run]
        runs.append(UnsentRun(entries, are_notes and len(entries) > 1))
    return runs


def _to_sign(kept: KeptGame, number: int) -> ToSign:
    entry = kept.shown.entries[number - 1]
    is_proposal = is_plain_proposal(entry) and "proof" not in entry
    is_weighty = is_proposal or entry["type"] in (*SEALED_TYPES, "end")
    return ToSign(number, kept.entry_in_words(number), is_weighty, list(_details(kept, number)))


def _details(kept: KeptGame, number: int) -> Iterator[str]:
    """An entry that answers others gives only their numbers."""
    entries, entry = kept.shown.entries, kept.shown.entries[number - 1]
    yield from amendment_lines(entry)
    if entry["type"] == "join":
        yield f"with the key {fingerprint(entry['key'])}"
    elif entry["type"] in SEALED_TYPES:
        for other in dict.fromkeys(entry.get("entries") or [entry.get("entry", 0)]):
            if 0 < other < number:
                yield f"entry {other} is: {kept.entry_in_words(other)}"
                yield from amendment_lines(entries[other - 1])


def joining_terms(kept: KeptGame) -> JoiningTerms:
    """Once play has begun, a join signs nothing but itself."""
    log, entries, ledger = kept.shown.log, kept.shown.entries, kept.shown.log.ledger
    referee = ledger.members.get(REFEREE) if ledger else None
    dice = dice_terms(log.game.scenario.document, ledger, log.length + 1)
    key = fingerprint(referee.key) if referee else ""
    if ledger and ledger.mailings:
        return JoiningTerms((), (), (), 0, 0, dice, key)
    return JoiningTerms(
        errors=[
            ToSign(found.entry, fault.without_hint)
            for found in log.faults
            for fault in found.faults
            if fault.rule.severity == "error"
        ],
        on_trust=[ToSign(number, why) for number, why in log.why_on_trust().items()],
        decisions=[
            _to_sign(kept, number)
            for number, entry in enumerate(entries, 1)
            if entry["type"] in ("ruling", "end")
        ],
        earlier=len([entry for entry in entries if entry["type"] != "join"]),
        typed_rolls=len([entry for entry in entries if "dice" in entry]),
        dice=dice,
        referee=key,
    )
