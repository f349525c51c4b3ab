"""Blames the encoding, and not the player, for what fails to match in a file that is not Unicode."""

from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.files.codes import UNREADABLE
from verifier.files.source import not_unicode
from verifier.findings import Fault, Pointer
from verifier.judging.judged_log import JudgedLog
from verifier.text.prose import quote

_MOST_LISTED = 100


def misread_names(log: JudgedLog) -> list[Fault]:
    """For a log that is not Unicode, or whose scenario or map is not."""
    document = log.file.document
    files = document.tally.not_unicode
    if log.ledger and log.ledger.broken and document.source.path in files:
        message = f"a seal does not match, perhaps because {not_unicode(files[:1])}"
        return [UNREADABLE.fault(message, ("entries", log.ledger.broken[0] - 1))]
    first_places: dict[str, Pointer] = {}
    for found in log.faults:
        for fault in found.faults:
            if name := misread_name(log.game, log.file.entries[found.entry - 1], fault):
                first_places.setdefault(name, ("entries", found.entry - 1, *fault.at))
    return [
        UNREADABLE.fault(f"{quote(name)} matches no name, perhaps because {not_unicode(files)}", at)
        for name, at in list(first_places.items())[:_MOST_LISTED]
    ]


def misread_name(game: Game[Any], entry: Raw | None, fault: Fault) -> str | None:
    """The name that this fault finds unknown. ASCII is the same in every code page, so it is not misread."""
    if not fault.rule.code.startswith("unknown-"):
        return None
    name = fault.facts.get("unit") or _value_at(entry, fault.at)
    return name if isinstance(name, str) and not name.isascii() and game.find_unit(name) is None else None


def _value_at(value: Any, at: Pointer) -> Any:
    try:
        for step in at:
            value = value if isinstance(value, str) else value[step]
    except (LookupError, TypeError):
        return None
    return value
