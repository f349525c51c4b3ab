"""Compares the faces that came up with what fair dice give. It knows no game, and accuses nobody.

The statistic is Pearson's. Its tail is counted exactly for small samples of ordinary dice, and otherwise
taken from the chi-squared distribution, once each face is expected ten times. That is too thin far out, just
where an audit of many players looks, so there the tail for ordinary dice is summed exactly too.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

LEVEL = 0.01  # how often fair dice are called unusual, over all the comparisons of one audit
_FEWEST_A_FACE, _APPROXIMATE_FROM = 5, 10
_MOST_SIDES_EXACTLY = 6
_MOST_DICE_EXACTLY = 2000
_BEYOND_DOUBT = 1e-12


class Comparison(NamedTuple):
    counts: tuple[int, ...]  # of each face, from 1
    p_value: float | None  # how often fair dice are at least this uneven; None if there are too few to tell
    is_unusual: bool

    @property
    def expected(self) -> float:
        return sum(self.counts) / len(self.counts)

    def in_words(self) -> str:
        if self.p_value is None:
            return f"too few to tell, which takes {fewest_dice(len(self.counts))} dice"
        if not self.is_unusual:
            return f"in line with fair dice (p = {self.p_value:.2g})"
        size = f"= {self.p_value:.2g}" if self.p_value >= 1e-6 else "< 0.000001"
        return f"more uneven than fair dice usually are (p {size}), which by itself proves nothing"

    def as_value(self) -> dict[str, object]:
        return {
            "sides": len(self.counts),
            "counts": list(self.counts),
            "expected": round(self.expected, 2),
            "p_value": None if self.p_value is None else float(f"{self.p_value:.4g}"),
            "unusual": self.is_unusual,
        }


def fewest_dice(sides: int) -> int:
    return sides * (_FEWEST_A_FACE if sides <= _MOST_SIDES_EXACTLY else _APPROXIMATE_FROM)


def compare_with_fair(counts: Sequence[int], comparisons: int = 1) -> Comparison:
    """`comparisons` is how many are made at once: the more players, the more one is lucky (Bonferroni)."""
    sides, dice = len(counts), sum(counts)
    if dice < fewest_dice(sides):
        return Comparison(tuple(counts), None, False)
    squares = sum(count * count for count in counts)
    if dice < sides * _APPROXIMATE_FROM:
        ways = _ways_by_squares(dice, sides)
        p_value = sum(number for total, number in ways.items() if total >= squares) / sides**dice
    else:
        p_value = _chi_squared_tail(sides * squares / dice - dice, sides - 1)
        if sides == 6 and dice <= _MOST_DICE_EXACTLY and _BEYOND_DOUBT < p_value < LEVEL:
            p_value = max(_BEYOND_DOUBT, 1 - _share_more_even(counts))
    return Comparison(tuple(counts), p_value, p_value * comparisons < LEVEL)


def _partitions(total: int, parts: int, most: int) -> Iterator[tuple[int, ...]]:
    if parts == 1:
        yield (total,)
        return
    for first in range(-(-total // parts), min(total, most) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, parts - 1, first))


@cache
def _ways_by_squares(dice: int, sides: int) -> Counter[int]:
    """How many sequences of rolls give each sum of squared counts."""
    ways: Counter[int] = Counter()
    factorials = [math.factorial(number) for number in range(max(dice, sides) + 1)]
    for counts in _partitions(dice, sides, dice):
        repeats = math.prod(factorials[each] for each in (*counts, *map(counts.count, set(counts))))
        ways[sum(count * count for count in counts)] += factorials[dice] * factorials[sides] // repeats
    return ways


def _share_more_even(counts: Sequence[int]) -> float:
    """For six faces. The counts are Poisson variables with a given sum, so two halves can be listed apart."""
    dice = sum(counts)

    def poisson(count: int, mean: float) -> float:
        return math.exp(count * math.log(mean) - mean - math.lgamma(count + 1))

    limit = sum((6 * count - dice) ** 2 for count in counts)
    everyone = ((count, (6 * count - dice) ** 2) for count in range(dice + 1))
    faces = {count: (spread, poisson(count, dice / 6)) for count, spread in everyone if spread < limit}

    def half(total: int) -> list[tuple[int, float]]:
        """The spread and chance of each way for three faces to have this many dice."""
        room = limit - (6 * total - 3 * dice) ** 2 // 3  # the other three are at least this far out
        if room <= 0:
            return []
        return sorted(
            (spread, (1, 3, 6)[len({a, b, c}) - 1] * faces[a][1] * faces[b][1] * faces[c][1])
            for a in faces
            for b in range(a, (total - a) // 2 + 1)
            if (c := total - a - b) in faces and (spread := faces[a][0] + faces[b][0] + faces[c][0]) < room
        )

    share = 0.0
    for total in range(dice // 2 + 1):
        others = half(dice - total)
        spreads, below = [spread for spread, _ in others], [0.0, *accumulate(chance for _, chance in others)]
        within = sum(chance * below[bisect_left(spreads, limit - spread)] for spread, chance in half(total))
        share += within * (1 if 2 * total == dice else 2)
    return share / poisson(dice, dice)


def _chi_squared_tail(statistic: float, freedom: int) -> float:
    """The upper incomplete gamma function, which for whole and half orders is a finite sum."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    odd = freedom % 2
    orders = (index + odd / 2 for index in range(freedom // 2))
    terms = (math.exp(order * math.log(half) - half - math.lgamma(order + 1)) for order in orders)
    first = math.erfc(math.sqrt(half)) if odd else 0.0
    return min(1.0, first + sum(terms))
