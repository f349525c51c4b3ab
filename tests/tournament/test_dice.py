"""Fair dice raise a flag no more often than an audit says."""

import math
import random
from collections import Counter

import pytest

from verifier.fairness import LEVEL, compare_with_fair
from verifier.tournament.runs import ODDS, shared_runs, telling_length
from verifier.tournament.summary import PlayerSide, Summary
from verifier.tournament.totals import PlayerNames, player_totals


def fair_game(chance, number, dice):
    seats = (PlayerSide("french", f"North {number}", None), PlayerSide("russian", f"South {number}", None))
    faces = bytes(chance.choices(range(1, 7), k=2 * dice))
    return Summary(f"{number}.json", "legal", (), (), seats=seats, faces=faces, rollers=b"\0\1" * dice)


def test_fair_tournaments_are_seldom_flagged():
    chance, audits, flagged, uncorrected = random.Random(1812), 1000, 0, 0
    for _ in range(audits):
        games = [fair_game(chance, number, dice) for number, dice in enumerate((30, 45, 60, 100))]
        dice = [player.dice for player in player_totals(games, PlayerNames(games, None), (), {})]
        flagged += any(each.is_unusual for each in dice)
        uncorrected += any(each.p_value < LEVEL for each in dice)
    expected = audits * LEVEL
    assert 0 < flagged <= expected + 2 * math.sqrt(expected)
    assert uncorrected > 4 * expected


@pytest.mark.parametrize("counts", [(25, 7, 7, 7, 7, 7), (1, 3, 9, 12, 16, 20), (2, 4, 10, 12, 14, 18)])
def test_the_far_tail_is_exact(counts):
    """Against a count of all sequences, a face at a time, in whole numbers."""
    dice, squares = sum(counts), sum(count * count for count in counts)
    ways = Counter({(dice, 0): 1})
    for face in range(6):
        before, ways = ways, Counter()
        for (left, total), number in before.items():
            for count in range(left + 1) if face < 5 else [left]:
                if total + count * count < squares:
                    ways[left - count, total + count * count] += number * math.comb(left, count)
    assert compare_with_fair(counts).p_value == pytest.approx(1 - ways.total() / 6**dice, rel=1e-5)


def test_fair_games_share_no_run_but_would_share_a_short_one():
    chance = random.Random(1)
    games = [fair_game(chance, number, 100) for number in range(100)]
    assert list(shared_runs(games, {}, telling_length(20_000))) == []
    assert list(shared_runs(games, {}, 9))


@pytest.mark.parametrize("dice", [100, 40_000, 10**6, 10**8])
def test_the_run_grows_with_the_tournament(dice):
    assert math.comb(2 * dice, 2) / 6 ** telling_length(dice) < 1 / ODDS
