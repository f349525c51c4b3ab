"""The part of a game that counts in an audit. What follows the last sound seal, its holder wrote alone."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.game import COMPLETED
from verifier.judging.judged_log import JudgedLog
from verifier.report import Report
from verifier.sealed.ledger import Ledger


class CountedEntries(NamedTuple):
    """Each is a number of entries, from the first."""

    counted: int  # all, in a game that nobody has joined
    binding: int  # those that a seal, or both players' joins, vouch for


def extent_of(entries: Sequence[Raw], ledger: Ledger | None) -> CountedEntries:
    if not (ledger and ledger.is_signed):
        return CountedEntries(len(entries), 0)
    if ledger.sealed:
        return CountedEntries(ledger.sealed, ledger.sealed)
    counted = ledger.inherited
    while counted < len(entries) and entries[counted]["type"] == "join":  # each is signed by itself
        counted += 1
    return CountedEntries(counted, ledger.inherited)


class Result(NamedTuple):
    how: str  # the reason of its end, or "victory"
    winner: str | None
    doubt: str | None  # why it does not count


def result_of(report: Report, log: JudgedLog) -> Result | None:
    """None while the game goes on."""
    ending, victory = log.game.ending, log.game.victory
    if ending is None:
        if victory.winner and not victory.is_in_dispute:
            return Result("victory", victory.winner, _doubt_of_position(report, log, victory.winner))
        return None
    trusted = {item["entry"] for item in report.on_trust}
    earlier = (log.file.entries[number - 1] for number in trusted if number and number < ending.entry)
    doubt = None
    if ending.entry in trusted:
        doubt = "the ending is not agreed" if log.is_signed else "the ending is on trust"
    elif any(entry.get("action") == "replace-key" for entry in earlier):
        doubt = "a key was replaced by a ruling that is on trust"
    elif ending.reason == COMPLETED:  # the position decides it, where a resignation or a draw does not
        doubt = _doubt_of_position(report, log, ending.winner)
    return Result(ending.reason, ending.winner, doubt)


def _doubt_of_position(report: Report, log: JudgedLog, winner: str | None) -> str | None:
    """Why a result that the position decides does not count. Nothing that the loser seals can undo it."""
    losers = [log.game.opponent(winner)] if winner else []
    if any(log.signer_of(item["entry"]) not in losers for item in report.on_trust):
        return "it rests on play that is on trust"
    for finding in report.findings:
        is_open = finding.severity == "error" and finding.state in ("fresh", "protested", "upheld")
        if is_open and (log.signer_of(finding.entry) or finding.side) not in losers:
            return "it rests on an error that the opponent has not let stand"
    return None
