"""What may follow the body of any order: dice, flags, claims and remarks."""

import re
from typing import Any

from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor, OrderError, phrases
from verifier.prose import quote

Entry = dict[str, Any]

# A key for the clerk: the order's "destination", or the whole "entry", is to be recorded as it stands.
AS_WRITTEN = "as written"
FLAGS = phrases(vocabulary.FLAGS)
_TRUTHS = {"yes": True, "true": True, "clear": True, "no": False, "false": False, "blocked": False}
_WORDS = ("result", "odds")


def read_flags(cursor: Cursor, entry: Entry) -> None:
    for flag in cursor.several(lambda: cursor.phrase(FLAGS)):
        entry[flag] = True


def read_details(cursor: Cursor, entry: Entry) -> None:
    """Stops at the first word that is none of them."""
    while not cursor.is_done and _read_detail(cursor, entry):
        pass


def _read_detail(cursor: Cursor, entry: Entry) -> bool:
    if cursor.follows("=") and not cursor.follows(">"):
        return _claim(cursor, entry, "result")
    if flag := cursor.phrase(FLAGS):
        entry[flag] = True
    elif "dice" not in entry and (dice := _dice(cursor)):
        entry["dice"] = dice
    elif cursor.word("as written"):
        entry[AS_WRITTEN] = "entry"
    elif cursor.word("claim", "claims", "claiming"):
        pass
    elif key := cursor.phrase(vocabulary.CLAIM_WORDS):
        return _claim(cursor, entry, key)
    elif cursor.word("march", "forced march", "force march"):
        entry["march"] = cursor.phrase({"x2": 2, "x3": 3}) or cursor.number(3) or 2
    elif cursor.word("sight"):
        entry["sight"] = (cursor.value() or "").lower()
    elif cursor.word("during", "during entry", "interrupting"):
        entry["during"] = required_number(cursor, "the number of the move that it interrupts")
    elif entry["type"] == "roll" and cursor.word("for", "for entry"):
        entry["for"] = cursor.number() or cursor.value() or ""
    elif key := cursor.phrase({"source": "dice_source", "note": "note"}):
        quoted = cursor.string()
        entry[key] = cursor.text() if quoted is None else quoted
    elif (rest := cursor.json_object()) is not None:
        entry.update(rest)
    else:
        return False
    return True


def _dice(cursor: Cursor) -> list[int]:
    announced = cursor.word("roll", "rolls", "rolled", "rolling", "dice", "die", "dr")
    dice = cursor.several(lambda: cursor.number(99))
    if any(not 1 <= die <= 6 for die in dice):
        rolled = ",".join(map(str, dice))
        raise OrderError(
            f"{rolled} is not a roll: give each die by itself, the coloured one first, as in 3,4"
        )
    if announced and not dice and not cursor.is_done and cursor.peek().lower() != "for":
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
    entry.setdefault("claims", {})[key] = value
    return True


def required_number(cursor: Cursor, what: str) -> int:
    cursor.word("entry")
    number = cursor.number()
    if number is None:
        raise OrderError(f"it needs {what}")
    return number
