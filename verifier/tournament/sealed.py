"""The part of a game that counts in an audit. What follows the last sound seal, its holder wrote alone."""

from typing import NamedTuple

from verifier.judging.judged_log import JudgedLog
from verifier.report import Report


class Extent(NamedTuple):
    """Each is a number of entries, from the first."""

    counted: int  # all, in a game that nobody has joined
    binding: int  # those that a seal, or both players' joins, vouch for


def extent_of(played: JudgedLog) -> Extent:
    if not (played.sealed_replay and played.sealed_replay.ledger.is_signed):
        return Extent(played.entries, 0)
    ledger, entries = played.sealed_replay.ledger, played.loaded.entries
    if ledger.sealed:
        return Extent(ledger.sealed, ledger.sealed)
    counted = ledger.inherited
    while counted < len(entries) and entries[counted]["type"] == "join":  # each is signed by itself
        counted += 1
    return Extent(counted, ledger.inherited)


class Result(NamedTuple):
    how: str  # the reason of its end, or "victory"
    winner: str | None
    doubt: str | None  # why it does not count


def result_of(report: Report, played: JudgedLog) -> Result | None:
    """None while the game goes on."""
    assert report.position
    ended, victory = report.position.get("ended"), report.position.get("victory")
    if not ended:
        if victory and victory["decided"]:
            return Result("victory", victory["winner"], _doubt_of_position(report, played, victory["winner"]))
        return None
    trusted = {item["entry"] for item in report.on_trust}
    earlier = (played.loaded.entries[number - 1] for number in trusted if number and number < ended["entry"])
    doubt = None
    if ended["entry"] in trusted:
        doubt = "the ending is not agreed" if report.seals else "the ending is on trust"
    elif any(entry.get("action") == "replace-key" for entry in earlier):
        doubt = "a key was replaced by a ruling that is on trust"
    elif ended["reason"] == "completed":  # the position decides it, where a resignation or a draw does not
        doubt = _doubt_of_position(report, played, ended["winner"])
    return Result(ended["reason"], ended["winner"], doubt)


def _doubt_of_position(report: Report, played: JudgedLog, winner: str | None) -> str | None:
    """Why a result that the position decides does not count. Nothing that the loser seals can undo it."""
    losers = [side for side in played.game.scenario.calendar.sides if winner and side != winner]
    if any(_signer_of(played, item["entry"]) not in losers for item in report.on_trust):
        return "it rests on play that is on trust"
    for finding in report.findings:
        is_open = finding.severity == "error" and finding.state in ("fresh", "protested", "upheld")
        if is_open and (_signer_of(played, finding.entry) or finding.side) not in losers:
            return "it rests on an error that the opponent has not let stand"
    return None


def _signer_of(played: JudgedLog, entry: int | None) -> str | None:
    return played.sealed_replay.ledger.signer_of(entry) if played.sealed_replay and entry else None
