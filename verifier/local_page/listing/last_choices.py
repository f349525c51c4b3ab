"""Notes the files that each game of VASSAL logs was given, so that they can be offered after a restart.

The note is in the folder, where anybody could have put it. So it only ever suggests.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from verifier.errors import CommandError, FaultError
from verifier.files.source import read_bytes
from verifier.files.writing import write_atomically
from verifier.local_page.folder import OpenFolder, VassalChoices

NOTE = ".verifier-choices.json"


def _noted() -> dict[str, Any]:
    """By one log of each game. A note that cannot be read is as good as none."""
    try:
        value = json.loads(read_bytes(NOTE))
    except (CommandError, FaultError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def choose_and_note(folder: OpenFolder, name: str, choices: VassalChoices) -> None:
    folder.choose(name, choices)
    logs = folder.vassal_logs(name)
    others = {log: each for log, each in _noted().items() if log not in logs}
    text = json.dumps(others | {logs[0]: choices._asdict()}, indent=1) + "\n"
    with suppress(CommandError):  # a folder that cannot be written can still be refereed
        write_atomically(NOTE, text.encode(), objection=lambda old: None)


def last_choices(folder: OpenFolder, logs: Sequence[str]) -> VassalChoices | None:
    noted = folder.summaries.get("last choices", _noted)
    for each in map(noted.get, logs):
        if isinstance(each, dict):
            return VassalChoices(*map(each.get, VassalChoices._fields))
    return None
