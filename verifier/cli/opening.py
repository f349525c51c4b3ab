"""Opens the files that a command is given."""

from typing import TYPE_CHECKING

import click

from verifier.cli.printing import emit
from verifier.errors import CommandError
from verifier.files.stamps import Subject, write_stamped
from verifier.files.writing import locked, refuse_link
from verifier.judging.judge import open_any
from verifier.loading.game_file import GameFile, LoadedFile
from verifier.loading.saving import refuse_to_garble
from verifier.output.reports.terminal import plain

if TYPE_CHECKING:
    from verifier.mailing.keys import Key


def load_any(path: str, boards: str | None, entry: int | None = None) -> LoadedFile:
    """A log that has this entry, a scenario or a map."""
    file = open_any(path, boards=boards)
    entries = len(file.entries) if isinstance(file, GameFile) else 0
    if entry is not None and entry > entries:
        raise CommandError(f"there is no entry {entry}: {path} has {entries}")
    return file


def load_game(path: str, boards: str | None, entry: int | None = None) -> GameFile:
    """A log that has this entry, or a scenario."""
    file = load_any(path, boards, entry)
    if not isinstance(file, GameFile):
        raise CommandError(f"{path} is a map; give a log or a scenario")
    return file


def load_log(path: str, boards: str | None) -> GameFile:
    file = open_any(path, boards=boards)
    if not isinstance(file, GameFile) or file.kind != "log":
        kind = file.kind if isinstance(file, GameFile) else "map"
        raise CommandError(f"{path} is a {kind}, not a log; start one with verifier new")
    return file


def load_to_change(path: str, boards: str | None, *, lock: bool = True) -> GameFile:
    """Other commands wait for this log until this one ends."""
    refuse_link(path)
    if lock:
        click.get_current_context().with_resource(locked(path))
    file = load_log(path, boards)
    refuse_to_garble(file)
    return file


def save(path: str, text: str, subject: Subject) -> None:
    """A page or a picture."""
    write_stamped(path, text.encode(), subject)
    emit([plain(f"wrote {path}")])


def open_key(path: str) -> "Key":
    """Its record is locked until the command ends. Open the log first, so that locks keep one order."""
    from verifier.mailing.keys import Key  # cryptography is slow to import

    key = Key.open(path)
    click.get_current_context().with_resource(key.locked())
    if key.is_exposed:
        emit([plain(f"warning: other users can read your key; run: chmod 600 {path}")], err=True)
    return key
