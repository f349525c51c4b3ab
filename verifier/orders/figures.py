"""Numbers after an order with no word to say what they are: dice, firepower and DRM, or odds."""

import re
from fractions import Fraction
from typing import Any

from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor
from verifier.orders.names import OrderError
from verifier.text.prose import quote

_AMOUNT = r"(?:[0-9]{1,3}(?:\.[0-9]{1,3}|\u00bd)?|\u00bd)"
_END = r"(?![\w\u00bd]|\.[0-9])"
_DRM_WORD = rf"(?:\s*drm{_END}(?!\s*[-+=:0-9]))?"  # unless it begins a claim of its own
_SIGNED = rf"(?P<sign>[-+]|up|down|plus|minus)\s*(?P<drm>[0-9]{{1,2}}){_END}"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_FIREPOWER_AND_DRM = _pattern(
    rf"(?P<firepower>{_AMOUNT})\s*(?:(?:fp|firepower)\s*)?"
    rf"(?:(?:[/,(]\s*)?(?:{_SIGNED}|(?:flat|even){_END})|/\s*0{_END}){_DRM_WORD}"
)
_FIREPOWER = _pattern(rf"(?P<firepower>{_AMOUNT})\s*(?:fp|firepower){_END}")
_ODDS = _pattern(rf"(?P<attack>{_AMOUNT})\s*(?:-\s*to\s*-|to|[-:])\s*(?P<defence>{_AMOUNT}){_END}")
_PERCENT = _pattern(r"(?P<percent>[0-9]{1,6})\s*%")
_SLASHED = _pattern(rf"{_AMOUNT}\s*/\s*{_AMOUNT}{_END}")
_MODIFIER = _pattern(rf"(?P<drm>[0-9]{{1,2}}){_END}{_DRM_WORD}")
_FURTHER_NUMBER = _pattern(r"[-/:][0-9]")  # as in 4-6-7, which is a counter
_JOINED = (_FIREPOWER_AND_DRM, _FIREPOWER, _ODDS, _PERCENT, _SLASHED)


def sees_figures(cursor: Cursor) -> str | None:
    """The text of what comes next, if it is numbers that are joined as dice never are."""
    found = next(filter(None, map(cursor.ahead, _JOINED)), None)
    return found[0] if found else None


def read_figures(cursor: Cursor, kind: str) -> dict[str, Any] | None:
    """The claims that they make, after an order of this kind. Raises OrderError if they can make none."""
    if cursor.sign() and (modifier := cursor.ahead(_MODIFIER)):
        return _modifier(cursor, kind, modifier)
    text = sees_figures(cursor)
    if text is None:
        return None
    claims = _claims(cursor, vocabulary.FIGURES.get(kind, ()))
    if claims is None or cursor.touches(_FURTHER_NUMBER):
        raise OrderError(f"{quote(text)} is not taken for dice; {_ways_to_write(kind)}")
    return claims


def _claims(cursor: Cursor, keys: tuple[str, ...]) -> dict[str, Any] | None:
    if "firepower" in keys:
        return read_firepower(cursor)
    if "odds" in keys and (odds := read_odds(cursor)):
        return {"odds": odds}
    if "percent" in keys and (found := cursor.take(_PERCENT)):
        return {"percent": int(found["percent"])}
    return None


def read_firepower(cursor: Cursor) -> dict[str, Any] | None:
    if found := cursor.take(_FIREPOWER_AND_DRM):
        size = int(found["drm"] or 0)
        is_negative = (found["sign"] or "").lower() in ("-", "down", "minus")
        return {"firepower": _plain(_amount(found["firepower"])), "drm": -size if is_negative else size}
    if found := cursor.take(_FIREPOWER):
        return {"firepower": _plain(_amount(found["firepower"]))}
    return None


def read_odds(cursor: Cursor) -> str | None:
    beyond = ">" if cursor.gap.lstrip(" ,(") == ">" else ""  # the last column of a table, as in >10-1
    found = cursor.take(_ODDS)
    if found is None:
        return None
    attack, defence = _amount(found["attack"]), _amount(found["defence"])
    if not (attack and defence):
        raise OrderError(f"{quote(found[0])} is not odds, which are written as 3-2")
    if attack.denominator == defence.denominator == 1:
        return f"{beyond}{attack}-{defence}"
    ratio = attack / defence
    return f"{ratio.numerator}-{ratio.denominator}"


def _modifier(cursor: Cursor, kind: str, found: re.Match[str]) -> dict[str, Any]:
    text = cursor.sign() + found["drm"]
    if "drm" not in vocabulary.FIGURES.get(kind, ()):
        raise OrderError(f"{quote(text)} is a modifier, not a die; give only the dice, as they fell")
    cursor.take(_MODIFIER)
    return {"drm": int(text)}


def _amount(text: str) -> Fraction:
    return Fraction(text.replace("\u00bd", ".5"))


def _plain(amount: Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)


def _ways_to_write(kind: str) -> str:
    keys = vocabulary.FIGURES.get(kind, ())
    ways = ['write dice as "roll 4" or "roll 3,4"']
    if "firepower" in keys:
        ways.append('firepower and DRM as "6+1"')
    if "odds" in keys:
        ways.append('odds as "3-2"')
    if "drm" in keys and "firepower" not in keys:
        ways.append('a modifier as "drm +1"')
    if "percent" in keys:
        ways.append('a strength as "attack 7"')
    return "; ".join(ways)
