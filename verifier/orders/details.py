"""What may follow the body of any order: dice, flags, claims and remarks."""

import re
from typing import Any

from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor, phrases
from verifier.orders.names import OrderError
from verifier.prose import quote

Entry = dict[str, Any]

# A key for the clerk: the order's "destination", or the whole "entry", is to be recorded as it stands.
AS_WRITTEN = "as written"
FLAGS = phrases(vocabulary.FLAGS)
_MOST_DETAILS = 50
_TRUTHS = {"yes": True, "true": True, "clear": True, "no": False, "false": False, "blocked": False}
_WORDS = ("result", "odds")
_MARCHES = ("march", "forced march", "force march", "force marches")


def put(entry: Entry, key: str, value: object) -> None:
    """Of two values for one thing, neither may be dropped."""
    if entry.setdefault(key, value) != value:
        raise OrderError(f"{quote(key)} is given twice; keep the one that is meant")


def read_flags(cursor: Cursor, entry: Entry) -> None:
    for flag in cursor.several(lambda: cursor.phrase(FLAGS)):
        entry[flag] = True
    if cursor.word(*_MARCHES):
        put(entry, "march", cursor.phrase({"x2": 2, "x3": 3}) or cursor.number(99) or 2)


def read_details(cursor: Cursor, entry: Entry) -> None:
    """Stops at the first word that is none of them."""
    for _ in range(_MOST_DETAILS):
        if not _read_detail(cursor, entry):
            return


def _read_detail(cursor: Cursor, entry: Entry) -> bool:
    if not cursor.follows(">") and cursor.passes("="):  # first, since "= -" looks like an end
        return _claim(cursor, entry, "result")
    if cursor.is_done:
        return False
    if cursor.sees(lambda: cursor.phrase(FLAGS) or cursor.word(*_MARCHES)):
        read_flags(cursor, entry)
    elif result := _bare_result(cursor, entry):
        put(_claims(entry), "result", result)
    elif "dice" not in entry and cursor.sees(lambda: sees_dice(cursor)):
        entry["dice"] = _dice(cursor)
    elif cursor.word("as written"):
        entry[AS_WRITTEN] = "entry"
    elif cursor.word("claim", "claims", "claiming"):
        if cursor.is_done:
            raise OrderError('a claim needs a value, as in "result Dr"')
    elif key := cursor.phrase(vocabulary.CLAIM_WORDS):
        return _claim(cursor, entry, key)
    elif cursor.word("sight"):
        put(entry, "sight", (cursor.value() or "").lower())
    elif cursor.word("during", "during entry", "interrupting"):
        put(entry, "during", required_number(cursor, "the number of the move that it interrupts"))
    elif entry["type"] == "roll" and cursor.word("for", "for entry"):
        number = cursor.number()
        put(entry, "for", cursor.value() or "" if number is None else number)
    elif key := cursor.phrase({"source": "dice_source", "note": "note"}):
        quoted = cursor.string()
        put(entry, key, cursor.text() if quoted is None else quoted)
    elif (rest := cursor.json_object()) is not None:
        for key, value in rest.items():
            put(entry, key, value)
    else:
        return False
    return True


def sees_dice(cursor: Cursor) -> bool:
    return cursor.sees(lambda: cursor.word(*vocabulary.DICE) or cursor.number(99, hashed=False) is not None)


def _bare_result(cursor: Cursor, entry: Entry) -> str | None:
    """As in "roll 4, Dr". Before a number, "dr" is a die roll."""
    start = cursor.at
    result = cursor.phrase(vocabulary.RESULTS) if entry["type"] in ("attack", "roll") else None
    if result and not (result == "Dr" and cursor.number(99) is not None):
        return result
    cursor.at = start
    return None


def _claims(entry: Entry) -> Entry:
    claims = entry.setdefault("claims", {})
    if not isinstance(claims, dict):
        raise OrderError('"claims" must be an object')
    return claims


def _dice(cursor: Cursor) -> list[int]:
    if cursor.word(*vocabulary.DICE):
        cursor.word("a", "of")
    dice = cursor.several(lambda: cursor.number(99, hashed=False))
    if any(not 1 <= die <= 6 for die in dice):
        rolled = ",".join(map(str, dice))
        raise OrderError(
            f"{rolled} is not a roll: give each die by itself, the coloured one first, as in 3,4"
        )
    if not dice and cursor.is_done:
        raise OrderError('the dice are missing: give them, or leave out "roll" to have them owed')
    if not dice:
        raise OrderError(f"{quote(cursor.peek())} is not a die, which is a number from 1 to 6")
    return dice


def _claim(cursor: Cursor, entry: Entry, key: str) -> bool:
    word = cursor.value()
    if word is None:
        raise OrderError(f"{key} needs a value")
    value: object = word
    if key not in _WORDS:
        number = word.removesuffix("%").replace("\u00bd", ".5")
        if re.fullmatch(r"[-+]?[0-9]{0,9}(\.[0-9]{1,9})?", number) and re.search("[0-9]", number):
            value = int(float(number)) if float(number).is_integer() else float(number)
        else:
            value = _TRUTHS.get(word.lower(), word)
    put(_claims(entry), key, value)
    return True


def required_number(cursor: Cursor, what: str) -> int:
    cursor.word("entry")
    number = cursor.number()
    if number is None:
        raise OrderError(f"it needs {what}")
    return number
