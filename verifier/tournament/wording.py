"""The words that the text and the index share."""

from collections import Counter
from collections.abc import Iterable

from verifier.fairness import LEVEL
from verifier.prose import counted
from verifier.tournament.audit import Audit
from verifier.tournament.runs import ODDS
from verifier.tournament.summary import Summary, Tally
from verifier.tournament.totals import OUTCOMES, SEVERITIES, Player

PLAYER_HEADINGS = ("player", "games", *OUTCOMES, "errors", "warnings")


def player_cells(player: Player) -> list[str]:
    return [player.name, *(str(player.counts[key]) for key in ("games", *OUTCOMES, "error", "warning"))]


def players(audit: Audit, game: Summary) -> list[str]:
    return [f"{name} ({seat.side})" if (name := audit.names.of(seat)) else seat.side for seat in game.seats]


def player_of(audit: Audit, game: Summary, side: str | None) -> str | None:
    return next((audit.names.of(seat) for seat in game.seats if seat.side == side), None)


def standing(audit: Audit, game: Summary) -> str:
    return _as_written(audit, game) + " (forked)" * (game.file in audit.forked)


def _as_written(audit: Audit, game: Summary) -> str:
    if turn := game.to_move:
        since = turn.date or (f"entry {turn.entry}" if turn.entry else "the start")
        return f"{player_of(audit, game, turn.side) or turn.side} to move since {since}"
    if game.winner:
        how = "" if game.ended in ("completed", "victory") else f" by {game.ended}"
        return f"{player_of(audit, game, game.winner) or game.winner} won{how}"
    if game.ended == "draw":
        return "drawn"
    return f"ended ({game.ended}), no winner stated" if game.ended else ""


def severities(tallies: Iterable[Tally]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for tally in tallies:
        counts[tally.severity] += tally.number
    return counts


def findings_by_side(game: Summary) -> list[str]:
    """Notes are left to the totals by code."""
    parts = []
    for side in (*(seat.side for seat in game.seats), None):
        counts = severities(tally for tally in game.tallies if tally.side == side)
        words = [
            counted(counts[each], each, "waived" * (each == "waived"))
            for each in SEVERITIES
            if counts[each] and each != "note"
        ]
        parts += [f"{side or 'neither side'}: {', '.join(words)}"] * bool(words)
    return parts


def flags(audit: Audit, game: Summary) -> list[str]:
    found = audit.findings.get(game.file, ()) if game.verdict != "unchecked" else ()
    return list(dict.fromkeys(finding.code for finding in found))


def seals(game: Summary) -> str:
    loose = game.seals == "intact" and game.unsealed
    return f"intact, {game.unsealed:,} unsealed" if loose else game.seals or ""


def dice(game: Summary) -> str:
    parts = [
        f"{number:,} {how}" for number, how in ((game.proved, "proved"), (game.typed, "typed")) if number
    ]
    return ", ".join(parts) or "none"


def headline(audit: Audit) -> str:
    verdicts = Counter(game.verdict for game in audit.games)
    tally = ", ".join(
        f"{verdicts[each]:,} {each}" for each in ("legal", "illegal", "unchecked") if verdicts[each]
    )
    across = sum(
        len(audit.findings.get(game.file, ())) for game in audit.games if game.verdict != "unchecked"
    )
    copies = f"; {counted(len(audit.originals), 'copy', 'copies')} left out of the totals" * bool(
        audit.originals
    )
    return f"{counted(len(audit.games), 'file')}: {tally}; {counted(across, 'finding')} across games{copies}"


def odds(audit: Audit) -> list[str]:
    return [
        f"Fair dice are called uneven, for any player at all, in about {LEVEL:.0%} of audits at most.",
        f"They give two games a run of {audit.run_length} in common in under 1 audit in {ODDS:,}.",
    ]
