"""Set-ups that a log holds only as commitments, and what a replay knows of each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.position import Unit
from verifier.findings import Fault

SECRET, REVEAL = "secret", "reveal"  # the types of the entry that commits, and of the one that opens it


class Opened(NamedTuple):
    setup: Raw  # the set-up entry that the commitment stands for
    at: int | None  # the entry that opens it; None if only its owner knows it


class SecretSetup(NamedTuple):
    side: str
    units: Sequence[Unit]  # with all that they carry
    faults: Sequence[Fault]  # those that only its opening shows


class SecretSetups:
    def __init__(self) -> None:
        self.known: Mapping[int, Opened] = {}  # by entry; filled in before the replay begins
        self.played: dict[int, SecretSetup] = {}
        self.unnameable: frozenset[str] = frozenset()  # kept from whoever wrote the entry being judged

    def opened_at(self, secret: int) -> int | None:
        return self.known[secret].at if secret in self.known else None

    def is_kept(self, secret: int, entry: int) -> bool:
        """Whether the log had yet to open it when this entry was written."""
        at = self.opened_at(secret)
        return at is None or at > entry

    def are_kept_by(self, side: str, entry: int) -> bool:
        """The answer does not depend on who knows them, so a rule that asks this gives nothing away."""
        return any(each.side == side and self.is_kept(at, entry) for at, each in self.played.items())
