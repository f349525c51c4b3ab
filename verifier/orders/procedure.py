"""Reads the orders that name no units first: headings, notes, the end, and disputes."""

from collections.abc import Sequence

from verifier.findings import FaultError
from verifier.maps.hexmap import hexside_named
from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor, OrderError, phrases
from verifier.orders.details import Entry, read_details, required_number

NO_PHASE = "no phase"  # a key for the clerk: the heading named only a turn

_OPENERS = phrases(vocabulary.OPENERS)
_MOST_AT_ONCE = 1000


def read_heading(cursor: Cursor, phases: Sequence[str]) -> Entry | None:
    """As in "Turn 2, French combat phase". It leaves the cursor anywhere if there is none."""
    names = {phase.replace("-", " "): phase for phase in phases}
    names |= phrases({phase: words for phase, words in vocabulary.PHASE_NAMES.items() if phase in phases})
    entry: Entry = {"type": "phase"}
    said_turn = False
    for _ in range(6):
        if "phase" not in entry and (phase := cursor.phrase(names)):
            entry["phase"] = phase
        elif cursor.word("turn", "game turn", "player turn", "gt"):
            said_turn = True
            entry |= {"turn": turn} if (turn := cursor.number()) else {}
        elif "side" not in entry and (side := cursor.side()):
            entry["side"] = side
        elif not cursor.word("phase"):
            break
    if said_turn and len(entry) > 1 and "phase" not in entry:
        entry |= {"phase": phases[0], NO_PHASE: True}
    return entry if "phase" in entry else None


def read_procedure(cursor: Cursor, latest: int | None) -> Entry | None:
    """`latest` is the entry that a bare "undo" means."""
    start = cursor.at
    if (side := cursor.side()) and (reason := cursor.phrase(vocabulary.END_REASONS)) in (
        "resignation",
        "forfeit",
    ):
        return {"type": "end", "reason": reason, "winner": cursor.names.game.opponent(side)}
    cursor.at = start
    if cursor.word("draw", "draw agreed"):
        return {"type": "end", "reason": "draw"}
    match cursor.phrase(_OPENERS):
        case "note":
            return {"type": "note", "text": cursor.text()}
        case "advantage":
            return _advantage(cursor)
        case "end":
            return _end(cursor)
        case "take-back":
            return _with_reasons(cursor, {"type": "take-back", "entries": _entry_numbers(cursor, latest)})
        case "protest":
            return _with_reasons(cursor, {"type": "protest", **_finding(cursor)})
        case "ruling":
            return _with_reasons(cursor, _ruling(cursor))
        case "agree":
            return {"type": "agree", "entry": required_number(cursor, "the number of the ruling")}
    return None


def _advantage(cursor: Cursor) -> Entry:
    game = cursor.names.game
    side = cursor.side()
    cursor.word("at")
    hexes = cursor.several(cursor.hex)
    side = side or cursor.side()
    if side is None or len(hexes) != 2:
        raise OrderError(
            f'it needs a side and the two hexes of a hedge, as in "{vocabulary.EXAMPLES["advantage"]}"'
        )
    try:
        hexside_named(game.grid, "-".join(hexes), ())
    except FaultError as error:
        raise OrderError(str(error)) from error
    return {"type": "advantage", "side": side, "hexside": "-".join(hexes)}


def _end(cursor: Cursor) -> Entry:
    cursor.word("by")
    reason = cursor.phrase(vocabulary.END_REASONS)
    if reason is None:
        raise OrderError('to end the game, say why: "end completed", "end draw" or "french resigns"')
    cursor.word("winner")
    winner = cursor.side()
    cursor.word("wins", "win")
    return {"type": "end", "reason": reason} | ({"winner": winner} if winner else {})


def _entry_numbers(cursor: Cursor, latest: int | None) -> list[int]:
    cursor.word("entry", "entries")
    numbers: list[int] = []
    while True:
        spans = bool(numbers) and (cursor.follows_dash() or cursor.word("to"))
        number = cursor.number()
        if number is None:
            break
        if spans and not 0 < number - numbers[-1] < _MOST_AT_ONCE:
            raise OrderError(f"{numbers[-1]}-{number} is not a run of at most {_MOST_AT_ONCE:,} entries")
        numbers += range(numbers[-1] + 1, number + 1) if spans else [number]
    if not numbers and (latest is None or not cursor.is_done):
        raise OrderError(f'it needs the numbers of the entries, as in "{vocabulary.EXAMPLES["take-back"]}"')
    return list(dict.fromkeys(numbers)) or [latest or 0]


def _finding(cursor: Cursor) -> Entry:
    entry = required_number(
        cursor, 'the number of the entry and the code of its finding, as in "57 river-odds"'
    )
    code = cursor.value()
    if code is None:
        raise OrderError(f'it needs the code of the finding too, as in "{entry} river-odds"')
    return {"entry": entry, "code": code.lower().rstrip(":")}


def _ruling(cursor: Cursor) -> Entry:
    action = cursor.phrase(vocabulary.RULINGS)
    entry: Entry = {"type": "ruling", "action": action}
    if action in ("uphold", "waive"):
        return entry | _finding(cursor)
    if action in ("rewind", "replace-key"):
        return entry | {"entry": required_number(cursor, "the number of an entry")}
    if action == "amend" and (patch := cursor.json_object()) is not None:
        return entry | {"scenario": patch}
    raise OrderError(
        'a ruling is "uphold N CODE", "waive N CODE", "rewind N", "amend {...}" or "replace key N"'
    )


def _with_reasons(cursor: Cursor, entry: Entry) -> Entry:
    if cursor.word("because") or not (cursor.is_done or cursor.peek() == "{"):
        entry["text"] = cursor.text()
    read_details(cursor, entry)
    return entry
