"""Copies of one game that part ways. Each may be legal by itself, so only the audit can show it."""

import os
from collections import Counter
from collections.abc import Sequence

from verifier.checking.audit_codes import GAME_FORK
from verifier.judging.opening import load_log
from verifier.local_page.listing.summaries import Attention, FileSummary
from verifier.local_page.screens import link
from verifier.text.prose import listing
from verifier.tournament.forks import settled
from verifier.tournament.reading import GameSummariser
from verifier.tournament.summary import Summary

_MOST_NAMED = 3


def possible_copies(logs: Sequence[FileSummary]) -> list[str]:
    """So that the audit need not read the others."""
    counts = Counter(mark for log in logs for mark in set(log.marks))
    return [log.name for log in logs if any(counts[mark] > 1 for mark in log.marks)]


def audited(name: str, boards: str | None) -> Summary | None:
    return GameSummariser(os.curdir, boards=boards).read(name)


def forks_among(copies: Sequence[Summary], boards: str | None) -> dict[str, Attention]:
    """By the name of each file that it is to be said of."""
    family = settled(copies, lambda game: load_log(game.file, boards))
    forks = {name: each for name, each in family.findings.items() if each.code == GAME_FORK.code}
    said = {
        name: Attention(
            "warning",
            f"Another copy of this game differs: {each.message}.",
            "Look",
            f"{link('review', os.path.normpath(name))}#{each.entry or 0}",
        )
        for name, each in forks.items()
    }
    if forks:
        words = f"Another copy of this game parts from this one: {listing(forks, most=_MOST_NAMED)}."
        said[family.counted.file] = next(iter(said.values()))._replace(words=words)
    return {os.path.normpath(name): each for name, each in said.items()}
