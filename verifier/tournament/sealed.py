"""The part of a game that counts in an audit. What follows the last sound seal, its holder wrote alone."""

from typing import NamedTuple

from verifier.checking.judging import Played
from verifier.checking.report import Report


class Extent(NamedTuple):
    """Each is a number of entries, from the first."""

    counted: int  # all, in a game that nobody has joined
    binding: int  # those that a seal, or both players' joins, vouch for


def extent_of(played: Played) -> Extent:
    if not (played.sitting and played.sitting.ledger.is_signed):
        return Extent(played.entries, 0)
    ledger, entries = played.sitting.ledger, played.loaded.entries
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


def result_of(report: Report) -> Result | None:
    """None while the game goes on."""
    assert report.position
    trusted = {item["entry"] for item in report.on_trust}
    leans_on_trust = "it rests on play that is on trust" if trusted else None
    ended, victory = report.position.get("ended"), report.position.get("victory")
    if not ended:
        return (
            Result("victory", victory["winner"], leans_on_trust) if victory and victory["decided"] else None
        )
    doubt = None
    if ended["entry"] in trusted:
        doubt = "the ending is not agreed" if report.seals else "the ending is on trust"
    elif ended["reason"] == "completed":  # the position decides it, where a resignation or a draw does not
        doubt = leans_on_trust
    return Result(ended["reason"], ended["winner"], doubt)
