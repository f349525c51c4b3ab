"""Moves entries that are not sealed out of a log, and into a file of orders."""

import json
import os
from collections.abc import Sequence
from itertools import count

from verifier.engine.entries import Raw
from verifier.files.writing import write_atomically
from verifier.loading.game_file import GameFile
from verifier.loading.saving import save_log
from verifier.orders.writing import in_words
from verifier.output.reports.terminal import plain
from verifier.sealed.ledger import Ledger
from verifier.text.prose import entry_numbers


def write_aside(file: GameFile, entries: Sequence[Raw]) -> str:
    """Gives the path, which is always a new one."""
    stem = os.path.splitext(file.document.source.path)[0]
    path = next(name for number in count(1) if not os.path.lexists(name := f"{stem}.aside-{number}.txt"))
    lines = (
        f"# {json.dumps(entry)}"
        if entry["type"] in ("join", "seal") or "proof" in entry
        else in_words(entry, file.rules) or json.dumps(entry)
        for entry in entries
    )
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())
    return path


def unsigned_entries(ledger: Ledger) -> list[int]:
    """Those that no seal or join has fixed, and that anybody could have written. A join signs itself."""
    later = enumerate(ledger.entries[ledger.signed :], ledger.signed + 1)
    return [number for number, entry in later if entry["type"] != "join"]


def set_aside_unsigned(file: GameFile, ledger: Ledger) -> tuple[GameFile, list[str]]:
    """For a copy that is new to its holder, whose next seal would make them his. Also gives lines to show."""
    unsigned = unsigned_entries(ledger)
    if not unsigned:
        return file, []
    path, log = write_aside(file, [file.entries[number - 1] for number in unsigned]), file.document.value
    gone = set(unsigned)
    kept = [entry for number, entry in enumerate(log["entries"], 1) if number not in gone]
    remark = (
        f"nobody had signed {entry_numbers(unsigned)}, so that is set aside in {path}; "
        "give again only the orders that you wrote yourself"
    )
    return save_log(file, {**log, "entries": kept}), [plain(remark)]
