"""A player's private key, and the record beside it of what it has sealed and answered."""

import hmac
import json
import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from verifier.engine.entries import Raw
from verifier.errors import BROKEN_RULE, CommandError, FaultError, ParseError
from verifier.files.parsing import parse
from verifier.files.places import Source
from verifier.files.schemas import Schema
from verifier.files.source import decoded, is_unicode, read_bytes
from verifier.files.tidying import tidied
from verifier.files.writing import locked, refuse_to_replace, write_atomically
from verifier.loading.documents import FORMAT_VERSION
from verifier.mailing.secret_file import record_path
from verifier.sealed.dice import CHAIN_LENGTH, Chain, is_link_of, walk
from verifier.sealed.signing import canonical, signed_bytes
from verifier.text.spelling import trimmed

_PRIVATE = 0o600
_RECORDED = re.compile(r"\s[0-9]{1,9}\s+[0-9a-f]{64}|^[0-9a-f]{32} (?:sealed|answered) ", re.MULTILINE)
_SHAPE: Schema = {"properties": {"version": {"type": "integer"}, "private_key": {}}}
_WARNING = "The private key of a verifier player. Keep a copy somewhere safe, and never send it to anybody."


class Key:
    def __init__(self, path: str, seed: bytes) -> None:
        self.path, self._seed = path, seed
        self._signer = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = self._signer.public_key().public_bytes_raw().hex()
        self._record = record_path(path)

    @classmethod
    def create(cls, path: str) -> "Key":
        seed = secrets.token_bytes(32)
        content = {"version": FORMAT_VERSION, "note": _WARNING, "private_key": seed.hex()}
        write_atomically(path, json.dumps(content, indent=1).encode() + b"\n", mode=_PRIVATE)
        return cls(path, seed)

    @classmethod
    def open(cls, path: str) -> "Key":
        try:
            text = decoded(read_bytes(path))
            content = tidied(parse(text), _SHAPE)
            if content["version"] > FORMAT_VERSION:
                raise CommandError(f"the key {path} needs a newer verifier")
            key = cls(path, bytes.fromhex(trimmed(str(content["private_key"]))))
        except ParseError as error:
            line, _ = Source(path, text).line_and_column(error.offset)
            cause = re.sub("[0-9a-fA-F]{8,}", "...", str(error))
            cause = f"line {line}: {cause}" if "private_key" in text.lower() else "it is not a key file"
            raise CommandError(f"cannot read the key {path}: {cause}") from error
        except FaultError as error:
            raise CommandError(f"cannot read the key {path}: {error}") from error
        except (ValueError, LookupError, TypeError) as error:
            raise CommandError(f"{path} is not a key file, and is left as it is") from error
        key._record_text()  # so that a damaged record stops a command before it has changed anything
        return key

    @property
    def is_exposed(self) -> bool:
        """Whether other users of this computer can read it. Windows keeps that elsewhere."""
        return os.name == "posix" and bool(os.stat(self.path).st_mode & 0o077)

    def locked(self) -> AbstractContextManager[None]:
        """Held from `vet` to `record`, so that two copies of a log cannot both be sealed or answered."""
        refuse_to_replace(self._record, _objection_to_record)  # now, before the log is changed
        return locked(self._record)

    def refuse_to_reveal(self, entries: Sequence[Raw], sealed: int) -> None:
        """Before the entries after the first so many are mailed."""
        for number, entry in enumerate(entries[sealed:], sealed + 1):
            if self._seed.hex() in json.dumps(entry).lower():
                raise CommandError(
                    f"nothing is sealed: entry {number} holds your private key; delete it from the log"
                )

    def signed(self, game: str, entry: Raw) -> Raw:
        return {**entry, "signature": self._signer.sign(signed_bytes(game, entry)).hex()}

    def _secret(self, game: str, salt: str) -> str:
        """Fresh for each salt, yet with nothing to store: the key file is never written again."""
        return hmac.digest(self._seed, canonical("secret", [game, salt]), "sha256").hex()

    def new_chain(self, game: str) -> dict[str, str]:
        salt = secrets.token_hex(32)
        return {"chain": walk(self._secret(game, salt), CHAIN_LENGTH), "salt": salt}

    def link(self, game: str, chain: Chain, mailing: int) -> str:
        link = walk(self._secret(game, chain.salt), CHAIN_LENGTH - (mailing - chain.base))
        if not is_link_of(chain, mailing, link):
            raise CommandError(
                f"your key has no dice link for mailing {mailing}; ask for a ruling to rewind it"
            )
        return link

    def _record_text(self) -> str:
        try:
            return decoded(read_bytes(self._record)) if os.path.exists(self._record) else ""
        except FaultError as error:
            raise CommandError(f"cannot read {self._record}: {error}") from error

    def _recorded(self, game: str, action: str) -> Iterator[tuple[int, str]]:
        for words in map(str.split, self._record_text().splitlines()):
            if len(words) == 4 and words[:2] == [game, action] and re.fullmatch("[0-9]{1,9}", words[2]):
                yield int(words[2]), words[3]

    def vet(self, game: str, action: str, mailing: int, digest: str) -> bool:
        """Whether this was done before. Raises CommandError if something else was done in its place."""
        done = dict(self._recorded(game, action))
        if done.get(mailing) == digest:
            return True
        latest = max(done, default=0)
        if latest < mailing:
            return False
        what = f"another mailing {mailing}" if mailing in done else f"mailing {latest}, which comes later"
        cure = (
            "that is a fork, or this log is an old copy, so the link is not revealed"
            if action == "answered"
            else "this log is an old copy; receive the mailings that it lacks, your own too"
        )
        raise CommandError(f"your key has already {action} {what} (see {self._record}): {cure}", BROKEN_RULE)

    def record(self, game: str, action: str, mailing: int, digest: str) -> None:
        with self.locked():
            if self.vet(game, action, mailing, digest):
                return
            text = f"{self._record_text().rstrip()}\n{game} {action} {mailing} {digest}\n".lstrip()
            write_atomically(self._record, text.encode(), mode=_PRIVATE, objection=_objection_to_record)


def _objection_to_record(old: bytes) -> str | None:
    """A record that somebody has added remarks to is still one, and they are kept."""
    if not is_unicode(old):
        return "is not saved as Unicode"
    text = decoded(old)
    return None if not text.strip() or _RECORDED.search(text) else "is not the record of a key"


def public_half(digits: str) -> str:
    """Of the key that these 64 digits would be."""
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(digits)).public_key().public_bytes_raw().hex()
