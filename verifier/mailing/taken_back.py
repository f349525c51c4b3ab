"""Leaves out of a draft the orders that its writer took back before he mailed them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.judging.sealed_log import SealedLog
from verifier.loading.game_file import GameFile
from verifier.sealed.ledger import Ledger

_NUMBERING = ("during", "entry", "entries", "cancel")  # the keys with which one entry names another


def _fixed(entries: Sequence[Raw], ledger: Ledger) -> int:
    """What comes before a join stays, since the opponent has it or has signed it."""
    unsealed = enumerate(entries[ledger.sealed :], ledger.sealed + 1)
    return max((number for number, entry in unsealed if entry["type"] == "join"), default=ledger.sealed)


def left_out(entries: Sequence[Raw], ledger: Ledger, dropped: Mapping[int, int]) -> set[int]:
    """The entries that no mail will have. `dropped` is the judged log's."""
    fixed = _fixed(entries, ledger)
    gone = {
        number for number, by in dropped.items() if number > fixed and entries[by - 1]["type"] == "take-back"
    }
    return gone | {by for by in map(dropped.__getitem__, gone) if gone.issuperset(entries[by - 1]["entries"])}


def without_taken_back(file: GameFile, ledger: Ledger) -> GameFile:
    """Nothing is saved."""
    entries, fixed = file.entries, _fixed(file.entries, ledger)
    if not any(entry["type"] == "take-back" for entry in entries[fixed:]):
        return file
    gone = left_out(entries, ledger, SealedLog(file, ledger).dropped)
    in_order = sorted(gone)
    written, tidied = list(file.document.value["entries"][:fixed]), list(entries[:fixed])
    for number, entry in enumerate(entries[fixed:], fixed + 1):
        if number in gone:
            continue
        if entry["type"] == "take-back":
            entry = {**entry, "entries": [each for each in entry["entries"] if each not in gone]}
        entry = _renumbered(entry, in_order)
        tidied.append(entry)
        written.append(file.document.value["entries"][number - 1] if entry == entries[number - 1] else entry)
    document = file.document._replace(value={**file.document.value, "entries": written})
    return file._replace(document=document, entries=tidied)


def _renumbered(entry: Raw, gone: Sequence[int]) -> Raw:
    def moved(value: Any) -> Any:
        return [*map(moved, value)] if isinstance(value, list) else value - bisect_left(gone, value)

    return {key: moved(value) if key in _NUMBERING else value for key, value in entry.items()}
