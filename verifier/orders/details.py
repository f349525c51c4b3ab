"""What may follow the body of any order: dice, flags, claims and remarks."""

import re
from typing import Any

from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor, phrases
from verifier.orders.dice import read_dice, sees_dice, sees_number
from verifier.orders.figures import read_figures, read_firepower, read_odds, sees_figures
from verifier.orders.names import OrderError
from verifier.text.prose import quote

Entry = dict[str, Any]

# A key for the clerk: the order's "destination", or the whole "entry", is to be recorded as it stands.
AS_WRITTEN = "as written"
STATED_PHASE = "stated phase"  # another: the phase that the verb names, as "prep fires" does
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
        times = cursor.phrase({"x2": 2, "x3": 3}) or cursor.number(99)
        put(entry, "march", 2 if times is None else times)


def read_details(cursor: Cursor, entry: Entry) -> None:
    """Stops at the first word that is none of them."""
    for _ in range(_MOST_DETAILS):
        if not _read_detail(cursor, entry):
            return


def _read_detail(cursor: Cursor, entry: Entry) -> bool:
    if not cursor.follows(">") and cursor.passes("="):  # first, since "= -" looks like an end
        if not _read_figures(cursor, entry):
            _claim(cursor, entry, "result")
        return True
    if cursor.is_done:
        return False
    return _read_outcome(cursor, entry) or _read_keyed(cursor, entry)


def _read_figures(cursor: Cursor, entry: Entry) -> bool:
    claims = read_figures(cursor, str(entry["type"]))
    for key, value in (claims or {}).items():
        put(_claims(entry), key, value)
    return bool(claims)


def _read_outcome(cursor: Cursor, entry: Entry) -> bool:
    """Dice, and claims."""
    if result := _bare_result(cursor, entry):
        put(_claims(entry), "result", result)
    elif entry["type"] == "roll" and "dice" not in entry and sees_number(cursor):
        entry["dice"] = read_dice(cursor, "roll")
    elif _read_figures(cursor, entry):
        return True
    elif "dice" not in entry and sees_dice(cursor):
        entry["dice"] = read_dice(cursor, str(entry["type"]))
    elif cursor.word("claim", "claims", "claiming"):
        if cursor.is_done:
            raise OrderError('a claim needs a value, as in "result Dr"')
    elif key := cursor.phrase(vocabulary.CLAIM_WORDS):
        _claim(cursor, entry, key)
    else:
        return False
    return True


def _read_keyed(cursor: Cursor, entry: Entry) -> bool:
    """The entry's other keys."""
    if cursor.sees(lambda: cursor.phrase(FLAGS) or cursor.word(*_MARCHES)):
        read_flags(cursor, entry)
    elif cursor.word("as written"):
        entry[AS_WRITTEN] = "entry"
    elif cursor.word("sight"):
        put(entry, "sight", (cursor.value() or "").lower())
    elif cursor.word("during", "during entry", "interrupting"):
        put(entry, "during", required_number(cursor, "the number of the move that it interrupts"))
    elif entry["type"] == "roll" and cursor.word("for", "for entry"):
        number = cursor.number()
        put(entry, "for", cursor.value() or "" if number is None else number)
    elif key := cursor.phrase({"source": "dice_source", "note": "note"}):
        _read_remark(cursor, entry, key)
    elif (rest := cursor.json_object()) is not None:
        for key, value in rest.items():
            put(entry, key, value)
    else:
        return False
    return True


def _read_remark(cursor: Cursor, entry: Entry, key: str) -> None:
    quoted = cursor.string()
    if quoted is None and key == "dice_source" and "dice" not in entry:
        raise OrderError("a source takes the rest of the line; give the dice before it, or put it in quotes")
    put(entry, key, cursor.text() if quoted is None else quoted)


def _bare_result(cursor: Cursor, entry: Entry) -> str | None:
    """As in "roll 4, Dr". In "dr 4" and "DR 4" it is a die roll."""
    if entry["type"] not in ("attack", "roll"):
        return None
    start, written = cursor.at, cursor.peek()
    result = cursor.phrase(vocabulary.RESULTS)
    if result != "Dr" or not sees_number(cursor):
        return result
    if written != result:
        cursor.at = start
        return None
    if "," in cursor.gap or sees_figures(cursor):
        return result
    face = cursor.peek()
    raise OrderError(f'"Dr {face}" could be a die roll or a result; write "roll {face}", or "= Dr"')


def _claims(entry: Entry) -> Entry:
    claims = entry.setdefault("claims", {})
    if not isinstance(claims, dict):
        raise OrderError('"claims" must be an object')
    return claims


def _claim(cursor: Cursor, entry: Entry, key: str) -> None:
    if key == "odds" and (odds := read_odds(cursor)):
        put(_claims(entry), key, odds)
        return
    if key == "firepower" and not cursor.sign() and (claims := read_firepower(cursor)):
        for each, amount in claims.items():
            put(_claims(entry), each, amount)
        return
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


def required_number(cursor: Cursor, what: str) -> int:
    cursor.word("entry")
    number = cursor.number()
    if number is None:
        raise OrderError(f"it needs {what}")
    return number
