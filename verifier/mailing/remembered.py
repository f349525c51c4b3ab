"""Remembers which key and which addresses a player uses for each of his logs.

That is kept among the user's own settings. Beside the log, a folder that came by mail could replace it.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

import click

from verifier.errors import CommandError, FaultError
from verifier.files.confinement import allow
from verifier.files.source import decoded, read_bytes
from verifier.files.writing import make_folder, write_atomically
from verifier.loading.game_file import GameFile

_GAMES = "games"


class Remembered(NamedTuple):
    key_path: str
    public_key: str  # so that another key in that place is noticed
    sender: str | None = None
    recipients: tuple[str, ...] = ()


def _settings_folder() -> str:
    return os.environ.get("VERIFIER_HOME") or click.get_app_dir("verifier")


def _log_path(file: GameFile) -> str:
    return os.path.realpath(file.document.source.path)


def _path_for(file: GameFile) -> str:
    """By place too, since one computer may hold both players' copies of a game."""
    name = json.dumps([file.document.value.get("game"), os.path.normcase(_log_path(file))])
    return os.path.join(_settings_folder(), _GAMES, f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.json")


def recall(file: GameFile) -> Remembered | None:
    """None also if it is damaged: to give the key again mends that."""
    return _read(_path_for(file))


def remembered_keys() -> set[str]:
    """The public halves of all that he has used, for any log."""
    paths = Path(_settings_folder(), _GAMES).glob("*.json")
    return {known.public_key for path in paths if (known := _read(str(path)))}


def _read(path: str) -> Remembered | None:
    allow(path)
    try:
        kept = json.loads(decoded(read_bytes(path)))
        key_path, public_key, sender, recipients = (kept[name] for name in ("key", "public", "from", "to"))
    except (FaultError, ValueError, LookupError, TypeError, RecursionError):
        return None
    if not isinstance(recipients, list):
        return None
    if not all(isinstance(each, str) for each in (key_path, public_key, sender or "", *recipients)):
        return None
    return Remembered(key_path, public_key, sender or None, tuple(recipients))


def remember(file: GameFile, details: Remembered) -> list[str]:
    """Gives a warning if it cannot, since the command has done its work by now."""
    details = details._replace(key_path=os.path.abspath(details.key_path))
    if details == recall(file):
        return []
    kept = {
        "log": _log_path(file),
        "key": details.key_path,
        "public": details.public_key,
        "from": details.sender,
        "to": details.recipients,
    }
    allow(_settings_folder())
    try:
        make_folder(os.path.realpath(_settings_folder()), _GAMES)
        text = json.dumps(kept, indent=1) + "\n"
        write_atomically(_path_for(file), text.encode(), mode=0o600, objection=lambda old: None)
    except CommandError as error:
        return [f"warning: your key and the address are not remembered: {error}"]
    return []
