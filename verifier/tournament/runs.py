"""Finds a long run of dice that two games share."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

from verifier.tournament.summary import Summary

SHORTEST = 20
ODDS = 1_000_000  # to one, against fair dice giving any such run in a whole audit


class DiceSequence(NamedTuple):
    """A game's dice, or one side's: a list of rolls that is used twice meets other opponents' between."""

    game: Summary
    seat: int | None
    faces: bytes


class SharedRun(NamedTuple):
    stream: DiceSequence
    start: int
    length: int

    def places(self) -> tuple[int, int]:
        """Its first and last die, among all those of the game."""
        game, seat, _ = self.stream
        own = [at for at, roller in enumerate(game.rollers) if seat in (None, roller)]
        return own[self.start], own[self.start + self.length - 1]


def telling_length(dice: int) -> int:
    """Each die begins a run in two streams at most, and each pair of runs is equal once in 6 ** length."""
    pairs = (2 * dice) ** 2 // 2
    return next(length for length in count(SHORTEST) if pairs * ODDS <= 6**length)


def shared_runs(
    games: Sequence[Summary], originals: Mapping[str, str], length: int
) -> Iterator[tuple[SharedRun, SharedRun]]:
    """For each game, one run from each earlier game that is the first to have it. Copies share none."""
    streams = [
        DiceSequence(game, seat, faces)
        for game in games
        for seat, faces in [(None, game.faces), *((at, game.faces_of(at)) for at in range(len(game.seats)))]
        if len(faces) >= length
    ]
    kin = [originals.get(stream.game.file, stream.game.file) for stream in streams]
    meetings: dict[tuple[int, int], tuple[int, int]] = {}
    # One opening of three dice at a time, so that only a 216th of all runs is ever held.
    for opening in map(bytes, product(range(1, 7), repeat=3)):
        seen: dict[bytes, tuple[int, int]] = {}
        for index, (_, _, faces) in enumerate(streams):
            at, end = -1, len(faces) - length + len(opening)
            while (at := faces.find(opening, at + 1, end)) >= 0:
                other, there = seen.setdefault(faces[at : at + length], (index, at))
                if kin[other] != kin[index]:
                    meetings[index, other] = min(meetings.get((index, other), (at, there)), (at, there))
    longest: dict[tuple[str, str], tuple[SharedRun, SharedRun]] = {}
    for (index, other), (at, there) in sorted(meetings.items()):
        runs = _widened(streams[index], at, streams[other], there)
        pair = kin[index], kin[other]
        if pair not in longest or runs[0].length > longest[pair][0].length:
            longest[pair] = runs
    return iter(longest.values())


def _widened(one: DiceSequence, at: int, other: DiceSequence, there: int) -> tuple[SharedRun, SharedRun]:
    while at and there and one.faces[at - 1] == other.faces[there - 1]:
        at, there = at - 1, there - 1
    most = min(len(one.faces) - at, len(other.faces) - there)
    length = next((step for step in range(most) if one.faces[at + step] != other.faces[there + step]), most)
    return SharedRun(one, at, length), SharedRun(other, there, length)
