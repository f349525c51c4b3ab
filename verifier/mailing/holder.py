"""Whoever holds a copy of a log: his key, as given or as remembered for it, and his secret set-ups."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from itertools import takewhile
from typing import TYPE_CHECKING

from verifier.engine.secret_setups import SECRET
from verifier.errors import CommandError
from verifier.files.confinement import allow
from verifier.files.writing import locked, refuse_link
from verifier.judging.opening import load_log
from verifier.loading.game_file import GameFile
from verifier.loading.saving import refuse_to_garble
from verifier.mailing.remembered import Remembered, recall, remember
from verifier.mailing.secret_file import record_path, secrets_path, stored_secrets

if TYPE_CHECKING:
    from verifier.mailing.keys import Key

_IN_CLEAR = (
    "warning: no key is remembered for this log, so it holds a hidden set-up in clear until you "
    "send with --key; do not pass it on before then"
)


def allow_key(path: str) -> None:
    """The user has named it, so the page may use it and its own files wherever they are."""
    # A link beside the key could have come in a zip, and lead anywhere.
    own = (each for each in (record_path(path), secrets_path(path)) if not os.path.islink(each))
    allow(*(each for each in (path, *own) if not os.path.isdir(each)))


def as_its_holder_sees(file: GameFile, key_path: str | None = None) -> GameFile:
    """With his secret set-ups. Only for what is shown to him, and never for a file that he might pass on."""
    if not any(entry["type"] == SECRET for entry in file.entries):
        return file
    if key_path is None and (known := recall(file)):
        key_path = known.key_path
    if key_path is None:
        return file
    allow_key(key_path)
    return file._replace(own_secrets=stored_secrets(key_path))


def known_with(file: GameFile, key: "Key") -> Remembered:
    """The addresses that went with another key are another player's."""
    known = recall(file)
    if known and known.public_key == key.public:
        return known._replace(key_path=key.path)
    return Remembered(key.path, key.public)


class LogHolder:
    """For one command, or one request of the page. It prints nothing."""

    def __init__(self, locks: ExitStack, warn: Callable[[str], None]) -> None:
        """What he opens stays locked until `locks` is closed."""
        self._locks, self._warn = locks, warn

    def load_to_change(self, path: str, boards: str | None, *, lock: bool = True) -> GameFile:
        refuse_link(path)
        if lock:
            self._locks.enter_context(locked(path))
        file = load_log(path, boards)
        refuse_to_garble(file)
        return file

    def open_key(self, path: str) -> "Key":
        """Its record is locked. Open the log first, so that locks keep one order."""
        from verifier.mailing.keys import Key  # cryptography is slow to import

        allow_key(path)
        key = Key.open(path)
        self._locks.enter_context(key.locked())
        if key.is_exposed:
            self._warn(f"warning: other users can read your key; run: chmod 600 {path}")
        return key

    def key_for(self, file: GameFile, path: str | None) -> "Key | None":
        """The key at this path, or else the one that is remembered for the log."""
        if path is not None:
            return self.open_key(path)
        known = recall(file)
        if known is None:
            return None
        try:
            key = self.open_key(known.key_path)
        except CommandError as error:
            raise CommandError(f"{error}; if your key has moved, give --key", error.status) from error
        if key.public != known.public_key:
            raise CommandError(f"{key.path} is no longer the key that you used for this game; give --key")
        return key

    def remember_key(self, file: GameFile, key: "Key") -> None:
        self.remember(file, known_with(file, key))

    def remember(self, file: GameFile, details: Remembered) -> None:
        for warning in remember(file, details):
            self._warn(warning)

    def concealed(self, file: GameFile, known: Remembered | None = None) -> GameFile:
        """As it is to be saved: with commitments in place of his new hidden set-ups.

        `known` stands in for the key that is remembered.
        """
        kinds = [entry["type"] for entry in file.entries]
        if "join" not in kinds or "setup" not in takewhile(lambda kind: kind != "seal", reversed(kinds)):
            return file
        from verifier.judging.sealed_log import ledger_of  # these bring in the cryptography
        from verifier.mailing.keeping_secrets import setups_in_clear, with_commitments

        known = known or recall(file)
        side = ledger_of(file).role_of(known.public_key) if known else None
        if known is None or side is None:
            if setups_in_clear(file):
                self._warn(_IN_CLEAR)
            return file
        allow_key(known.key_path)
        file, remarks = with_commitments(file, known.key_path, side)
        for remark in remarks:
            self._warn(remark)
        return file
