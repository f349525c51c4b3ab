"""Numbers after an order with no word to say what they are: dice, odds, a modifier, or a game's own."""

import re
from fractions import Fraction
from functools import cache

from verifier.errors import OrderError, UnfitWordError
from verifier.orders.cursor import Cursor
from verifier.orders.dialect import Dialect, Entry
from verifier.text.prose import quote

AMOUNT = r"(?:[0-9]{1,3}(?:\.[0-9]{1,3}|\u00bd)?|\u00bd)"
END = r"(?![\w\u00bd]|\.[0-9])"
DRM_WORD = rf"(?:\s*drm{END}(?!\s*[-+=:0-9]))?"  # unless it begins a claim of its own
SIGNED = rf"(?P<sign>[-+]|up|down|plus|minus)\s*(?P<drm>[0-9]{{1,2}}){END}"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_MODIFIED = _pattern(rf"{AMOUNT}\s*(?:[/,(]\s*)?{SIGNED}")
_ODDS = _pattern(rf"(?P<first>{AMOUNT})\s*(?:-\s*to\s*-|to|[-:])\s*(?P<second>{AMOUNT}){END}")
_PERCENT = _pattern(r"(?P<percent>[0-9]{1,6})\s*%")
_SLASHED = _pattern(rf"{AMOUNT}\s*/\s*{AMOUNT}{END}")
_MODIFIER = _pattern(rf"(?P<drm>[0-9]{{1,2}}){END}{DRM_WORD}")
_FURTHER_NUMBER = _pattern(r"[-/:][0-9]")  # as in the three values of a counter


@cache
def _cost(dialect: Dialect) -> re.Pattern[str]:
    return _pattern(
        rf"(?P<cost>{AMOUNT})\s*(?:{'|'.join(dialect.cost_words)}){END}(?:\s+(?:spent|used){END})?"
    )


def sees_figures(cursor: Cursor, dialect: Dialect) -> str | None:
    """The text of what comes next, if it is numbers that are joined as dice never are."""
    for pattern in (*dialect.figure_patterns, _cost(dialect), _MODIFIED, _ODDS, _PERCENT, _SLASHED):
        if found := cursor.ahead(pattern):
            return found[0]
    return None


def read_figures(cursor: Cursor, dialect: Dialect, claimable: tuple[str, ...]) -> Entry | None:
    """The claims that they make. Raises OrderError if they can make none of these."""
    if cursor.sign() and (modifier := cursor.ahead(_MODIFIER)):
        text = cursor.sign() + modifier["drm"]
        if "drm" not in claimable:
            raise OrderError(f"{quote(text)} is a modifier, not a die; give only the dice, as they fell")
        cursor.take(_MODIFIER)
        return {"drm": int(text)}
    figures = sees_figures(cursor, dialect)
    if figures is None:
        return None
    claims = dialect.read_figures(cursor, claimable) or _common_claims(cursor, dialect, claimable)
    if claims is None or cursor.touches(_FURTHER_NUMBER):
        ways = ['write dice as "roll 4" or "roll 3,4"', *dialect.ways_to_claim(claimable)]
        raise UnfitWordError(f"{quote(figures)} is not taken for dice; {'; '.join(ways)}")
    return claims


def _common_claims(cursor: Cursor, dialect: Dialect, claimable: tuple[str, ...]) -> Entry | None:
    if "cost" in claimable and (found := cursor.take(_cost(dialect))):
        return {"cost": plain_number(amount_of(found["cost"]))}
    if "odds" in claimable and (odds := read_odds(cursor)):
        return {"odds": odds}
    if "percent" in claimable and (found := cursor.take(_PERCENT)):
        return {"percent": int(found["percent"])}
    return None


def read_odds(cursor: Cursor) -> str | None:
    beyond = ">" if cursor.gap.lstrip(" ,(") == ">" else ""  # the last column of a table, as in >10-1
    found = cursor.take(_ODDS)
    if found is None:
        return None
    first, second = amount_of(found["first"]), amount_of(found["second"])
    if not (first and second):
        raise OrderError(f"{quote(found[0])} is not odds, which are written as 3-2")
    if first.denominator == second.denominator == 1:
        return f"{beyond}{first}-{second}"
    ratio = first / second
    return f"{ratio.numerator}-{ratio.denominator}"


def amount_of(text: str) -> Fraction:
    return Fraction(text.replace("\u00bd", ".5"))


def plain_number(amount: Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)
