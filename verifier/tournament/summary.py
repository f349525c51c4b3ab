"""The little that is kept of each game, so that a thousand of them fit where a few logs would."""

import sys
import unicodedata
from typing import NamedTuple

from verifier.report import Finding, OnTrust
from verifier.text import spelling
from verifier.tournament.sealed import CountedEntries, Result


class PlayerSide(NamedTuple):
    side: str
    name: str | None
    key: str | None  # its fingerprint


class FindingCount(NamedTuple):
    """How many findings of one kind a side has."""

    side: str | None
    code: str
    severity: str  # or "waived"
    number: int
    first_entry: int | None


class Turn(NamedTuple):
    """Whose move it is, and since when. Only a seal states a date."""

    side: str
    entry: int | None
    date: str | None


class Summary(NamedTuple):
    file: str  # within the folder, with forward slashes
    verdict: str
    tallies: tuple[FindingCount, ...]
    findings: tuple[Finding, ...]  # why it is unchecked; or how it differs from what the director holds
    scenario: str | None = None
    rules: str | None = None
    entries: int = 0
    extent: CountedEntries = CountedEntries(0, 0)
    judged: int = 0
    actions: int = 0
    on_trust: tuple[OnTrust, ...] = ()
    seats: tuple[PlayerSide, ...] = ()
    turn: int | None = None
    to_move: Turn | None = None
    ended: str | None = None  # how
    winner: str | None = None
    claimed: Result | None = None  # in place of those two, a result that does not count
    seals: str | None = None  # "none", "intact" or "broken"
    is_off_roster: bool = False  # a key that it began with is not on the roster, or is somebody else's
    unsealed: int = 0
    last_seal: str | None = None
    opening: str | None = None  # the hash of its scenario and players, if seals could cover them
    previous_date: str | None = None  # as the last seal but one states it
    awaits_referee: bool = False
    proved: int = 0
    typed: int = 0
    edits: int = 0
    rulings: int = 0
    not_checked: tuple[str, ...] = ()
    faces: bytes = b""  # every die, as written
    rollers: bytes = b""  # for each, the index of its seat, or NOBODY
    marks: tuple[bytes, ...] = ()  # two files that have one in common hold the same game
    page: str | None = None

    def faces_of(self, seat: int) -> bytes:
        return bytes(face for face, roller in zip(self.faces, self.rollers, strict=True) if roller == seat)

    def compacted(self) -> "Summary":
        """Most games leave the same things unchecked, and can share the words."""
        return self._replace(not_checked=tuple(map(sys.intern, self.not_checked)))


NOBODY = 255


def name_key(name: str) -> str:
    """Two spellings of a name are one player if they agree in this."""
    return spelling.folded(unicodedata.normalize("NFKC", name))
