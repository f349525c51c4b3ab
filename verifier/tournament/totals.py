"""Adds the games up, by player and by code."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from verifier.fairness import Comparison, compare_with_fair
from verifier.report import Finding
from verifier.tournament.roster import Roster
from verifier.tournament.summary import PlayerSide, Summary, name_key

SEVERITIES = ("error", "warning", "note", "waived")
OUTCOMES = ("won", "lost", "drawn", "open")
_FACES = range(1, 7)


class PlayerNames:
    """Gives each player one name in all games: his own, as first spelt, or else the one his key has."""

    def __init__(self, games: Sequence[Summary], roster: Roster | None) -> None:
        listed = {key: holder.name for key, holder in roster.holders.items()} if roster else {}
        seats = [seat for game in games for seat in game.seats]
        self._spellings: dict[str, str] = {}
        for name in filter(None, (*listed.values(), *(seat.name for seat in seats))):
            self._spellings.setdefault(name_key(name), name)
        self._by_key = {seat.key: seat.name for seat in reversed(seats) if seat.key and seat.name} | listed

    def of(self, seat: PlayerSide) -> str | None:
        name = seat.name or self._by_key.get(seat.key or "")
        return self._spellings[name_key(name)] if name else seat.key and f"key {seat.key}"

    def in_totals(self, game: Summary, seat: PlayerSide) -> str:
        return self.of(seat) or f"{seat.side} in {game.file}"


class Player(NamedTuple):
    name: str
    counts: Counter[str]  # of games, and of each outcome and severity
    dice: Comparison


class CodeTotal(NamedTuple):
    code: str
    severity: str
    findings: int
    games: int


def player_totals(
    games: Iterable[Summary],
    names: PlayerNames,
    forked: Collection[str],
    forkers: Mapping[str, Sequence[str]],
) -> list[Player]:
    """`forkers` has, by game, a side for each fork that it has made."""
    counts: dict[str, Counter[str]] = {}
    faces: dict[str, Counter[int]] = {}
    for game in games:
        for index, seat in enumerate(game.seats):
            name = names.in_totals(game, seat)
            own = counts.setdefault(name, Counter())
            own.update(("games", "open" if game.file in forked else _outcome(game, seat.side)))
            for tally in game.tallies:
                if tally.side == seat.side:
                    own[tally.severity] += tally.number
            own["error"] += forkers.get(game.file, ()).count(seat.side)
            faces.setdefault(name, Counter()).update(game.faces_of(index))
    rollers = sum(map(bool, faces.values()))
    return [
        Player(name, counts[name], compare_with_fair([faces[name][face] for face in _FACES], rollers))
        for name in sorted(counts, key=lambda name: (-counts[name]["won"], name_key(name), name))
    ]


def _outcome(game: Summary, side: str) -> str:
    if game.winner:
        return "won" if game.winner == side else "lost"
    return "drawn" if game.ended == "draw" else "open"


def code_totals(games: Iterable[Summary], across: Iterable[Finding]) -> list[CodeTotal]:
    found = [(each.code, each.severity, game.file, each.number) for game in games for each in game.tallies]
    found += [(each.code, each.severity, each.file, 1) for each in across]
    numbers: Counter[tuple[str, str]] = Counter()
    files: dict[tuple[str, str], set[str]] = {}
    for code, severity, file, number in found:
        numbers[code, severity] += number
        files.setdefault((code, severity), set()).add(file)
    order = sorted(numbers, key=lambda kind: (SEVERITIES.index(kind[1]), -numbers[kind], kind[0]))
    return [CodeTotal(*kind, numbers[kind], len(files[kind])) for kind in order]
