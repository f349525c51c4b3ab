"""Who is at the screen: the key that he has for a log, and the part that it gives him."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from verifier.errors import CommandError
from verifier.judging.sealed_log import ledger_of
from verifier.loading.game_file import GameFile
from verifier.mailing.holder import allow_key, known_with
from verifier.mailing.keys import Key
from verifier.mailing.remembered import Remembered, recall
from verifier.mailing.setting_aside import unsigned_entries

KEY_SUFFIX = ".key"
_MOST_KEYS_TRIED = 50


class Seat(NamedTuple):
    details: Remembered | None = None  # None unless his key has joined the log
    problem: str = ""  # why the key that he gave, or used before, is of no use
    # The key that he gave, if the log is new to it and ends in entries that anybody could have written.
    unconfirmed: Remembered | None = None

    @property
    def key_path(self) -> str | None:
        return self.details.key_path if self.details else None


def _joined_keys(file: GameFile) -> set[str]:
    return {entry["key"] for entry in file.entries if entry["type"] == "join"}


def seat_for(file: GameFile, given: str | None) -> Seat:
    """By the key that the page was opened with, if that has joined; or else by the one that is remembered."""
    joined, problem = _joined_keys(file), ""
    known = recall(file) if joined else None
    for path in filter(None, (given if joined else None, known and known.key_path)):
        allow_key(path)
        try:
            key = Key.open(path)
        except CommandError as error:
            if path != given or os.path.lexists(path):  # one that is given is made as he joins
                problem = str(error)
            continue
        if key.public in joined and known and key.public == known.public_key:
            return Seat(known_with(file, key))
        if key.public in joined and path == given:
            details = known_with(file, key)
            return Seat(unconfirmed=details) if unsigned_entries(ledger_of(file)) else Seat(details)
        if path != given:
            problem = f"{path} is no longer the key that you used for this game"
    return Seat(None, problem)


def keys_beside(file: GameFile) -> Iterator[tuple[str, str]]:
    """The path and the public half of each that has joined it, for a player who has moved his folder."""
    folder, joined = os.path.dirname(file.document.source.path), _joined_keys(file)
    names = sorted(name for name in os.listdir(folder or os.curdir) if name.lower().endswith(KEY_SUFFIX))
    for path in (os.path.join(folder, name) for name in names[:_MOST_KEYS_TRIED]):
        try:
            public = Key.open(path).public
        except CommandError:
            continue
        if public in joined:
            yield path, public
