"""The words that the text and the index share."""

from collections import Counter
from collections.abc import Iterable

from verifier.fairness import LEVEL
from verifier.output.reports.as_text import trust_in_words
from verifier.text.prose import counted, listing
from verifier.tournament.audit import TournamentAudit
from verifier.tournament.overdue import Deadline, Overdue
from verifier.tournament.runs import ODDS
from verifier.tournament.summary import FindingCount, Summary
from verifier.tournament.totals import OUTCOMES, SEVERITIES, Player
from verifier.verdicts import VERDICTS

_MOST_ON_TRUST = 10  # listed for one game
OVERDUE_HEADINGS = ("player", "game", "since", "days over", "doubts")
PLAYER_HEADINGS = ("player", "games", *OUTCOMES, "errors", "warnings")


def player_cells(player: Player) -> list[str]:
    return [player.name, *(str(player.counts[key]) for key in ("games", *OUTCOMES, "error", "warning"))]


def players(audit: TournamentAudit, game: Summary) -> list[str]:
    return [f"{name} ({seat.side})" if (name := audit.names.of(seat)) else seat.side for seat in game.seats]


def player_of(audit: TournamentAudit, game: Summary, side: str | None) -> str | None:
    return next((audit.names.of(seat) for seat in game.seats if seat.side == side), None)


def standing(audit: TournamentAudit, game: Summary) -> str:
    words = _as_written(audit, game)
    return f"{words} (forked)" if game.file in audit.forked else words


def _as_written(audit: TournamentAudit, game: Summary) -> str:
    if claimed := game.claimed:
        return f"no result: {claimed.doubt} (as written, {_result(audit, game, claimed.how, claimed.winner)})"
    if turn := game.to_move:
        since = turn.date or (f"entry {turn.entry}" if turn.entry else "the start")
        return f"{player_of(audit, game, turn.side) or turn.side} to move since {since}"
    return _result(audit, game, game.ended, game.winner) if game.ended else ""


def _result(audit: TournamentAudit, game: Summary, ended: str, winner: str | None) -> str:
    if winner:
        how = "" if ended in ("completed", "victory") else f" by {ended}"
        return f"{player_of(audit, game, winner) or winner} won{how}"
    return "drawn" if ended == "draw" else f"ended ({ended}), no winner stated"


def overdue_heading(deadline: Deadline) -> str:
    return f"Overdue on {deadline.as_of}, with {counted(deadline.days, 'day')} for a mailing"


def overdue_cells(audit: TournamentAudit, late: Overdue) -> list[str]:
    player = player_of(audit, late.game, late.side)
    who = f"{player} ({late.side})" if player else late.side
    return [who, late.game.file, str(late.since), f"{late.days_over:,}", "; ".join(late.doubts)]


def also_in(audit: TournamentAudit, game: Summary) -> str:
    return f"also in {listing(audit.also_in[game.file], most=5)}"


def judged(game: Summary) -> str:
    return f"{game.judged:,} of {game.actions:,}"


def on_trust(game: Summary) -> list[str]:
    lines = [trust_in_words(item) for item in game.on_trust[:_MOST_ON_TRUST]]
    if more := len(game.on_trust) - len(lines):
        lines.append(f"and {more:,} more")
    return lines


def severities(tallies: Iterable[FindingCount]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for tally in tallies:
        counts[tally.severity] += tally.number
    return counts


def findings_by_side(game: Summary) -> dict[str, int | None]:
    """Each with the first entry of the gravest of them. Notes are left to the totals by code."""
    parts = {}
    for side in (*(seat.side for seat in game.seats), None):
        own = [tally for tally in game.tallies if tally.side == side and tally.severity != "note"]
        counts = severities(own)
        words = [
            counted(counts[each], each, "waived" if each == "waived" else "")
            for each in SEVERITIES
            if counts[each]
        ]
        if words:
            first = min(own, key=lambda tally: (SEVERITIES.index(tally.severity), tally.first_entry or 0))
            parts[f"{side or 'neither side'}: {', '.join(words)}"] = first.first_entry
    return parts


def flags(audit: TournamentAudit, game: Summary) -> list[str]:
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


def headline(audit: TournamentAudit) -> str:
    verdicts = Counter(game.verdict for game in audit.games)
    tally = ", ".join(f"{verdicts[each]:,} {each}" for each in VERDICTS if verdicts[each])
    across = sum(
        len(audit.findings.get(game.file, ())) for game in audit.games if game.verdict != "unchecked"
    )
    line = f"{counted(len(audit.games), 'file')}: {tally}; {counted(across, 'finding')} across games"
    if audit.originals:
        line += f"; {counted(len(audit.originals), 'copy', 'copies')} left out of the totals"
    return line


def odds(audit: TournamentAudit) -> list[str]:
    return [
        f"Fair dice are called uneven, for any player at all, in about {LEVEL:.0%} of audits at most.",
        f"They give two games a run of {audit.run_length} in common in under 1 audit in {ODDS:,}.",
    ]
