"""Tells a slip of the fingers from another word: "dubling" is "doubling", but "forest" is not "fortress"."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_MOST_COMPARED = 20
_SHORTEST_ABBREVIATION = 4

# Two wrong letters make another word, as in "minimum" and "maximum", so no allowance pays for them.
_ADDED_OR_DROPPED = _SWAPPED = 2
_WRONG_LETTER = 3


def word_meant(word: str, known: Iterable[str]) -> str | None:
    typed, by_letters = _letters(word), {_letters(each): each for each in known}
    if typed in by_letters:
        return by_letters[typed] if typed else None
    if not any(map(str.isalpha, typed)):
        return None
    alike = get_close_matches(typed, by_letters, n=_MOST_COMPARED)
    slips = [each for each in alike if _is_slip(typed, each)]
    if slips:
        return by_letters[min(slips, key=lambda each: _cost(typed, each))]
    completions = [each for each in by_letters if each.startswith(typed)]
    if len(typed) >= _SHORTEST_ABBREVIATION and len(completions) == 1:
        return by_letters[completions[0]]
    return None


def _letters(word: str) -> str:
    return re.sub(r"[\s_.-]", "", word.casefold())


def _is_slip(typed: str, meant: str) -> bool:
    """People seldom mistype the first letter: "ridge" is not "bridge", nor "prussian" "russian"."""
    if typed[0] != meant[0] and typed[:2] != meant[1::-1]:
        return False
    numbers = [re.sub(r"\D", "", each) for each in (typed, meant)]
    if len(numbers[0]) == len(numbers[1]) and numbers[0] != numbers[1]:
        return False  # another number is another thing: "mortar-82" is not "mortar-81"
    shorter = min(len(typed), len(meant))
    allowance = 3 if shorter < 6 else 4 if shorter < 9 else 5
    return _cost(typed, meant) <= allowance


def _cost(typed: str, meant: str) -> int:
    """The edit distance, with the weights above."""
    rows = [[_ADDED_OR_DROPPED * count for count in range(len(meant) + 1)]]
    for i, letter in enumerate(typed, 1):
        above, row = rows[-1], [_ADDED_OR_DROPPED * i]
        for j, other in enumerate(meant, 1):
            cost = min(above[j], row[j - 1]) + _ADDED_OR_DROPPED
            cost = min(cost, above[j - 1] + (0 if letter == other else _WRONG_LETTER))
            if i > 1 and j > 1 and letter == meant[j - 2] and other == typed[i - 2]:
                cost = min(cost, rows[-2][j - 2] + _SWAPPED)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
