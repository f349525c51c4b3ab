"""The director's list of who holds which key."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.checking.audit_codes import ROSTER_MISMATCH
from verifier.errors import CommandError, FaultError
from verifier.files.private_keys import masked
from verifier.files.source import is_unicode, not_unicode, read_bytes, read_text
from verifier.files.tables import rows_of
from verifier.findings import Fault
from verifier.judging.judged_log import JudgedLog
from verifier.sealed.kinds import REFEREE
from verifier.sealed.signing import fingerprint
from verifier.text.prose import quote
from verifier.text.spelling import lowered
from verifier.tournament.summary import PlayerSide, name_key

_HEADINGS = {"name": ("name", "player"), "key": ("fingerprint", "key")}


class Holder(NamedTuple):
    name: str
    is_referee: bool


class Roster(NamedTuple):
    holders: dict[str, Holder]  # by fingerprint
    encoding_doubt: str | None = None  # the cause and the cure, if the file is not Unicode

    def faults(self, log: JudgedLog, seats: Sequence[PlayerSide]) -> Iterator[Fault]:
        """Of every key that was ever enrolled, since one that was replaced has sealed mailings too.

        Raises CommandError if a name does not match, and the roster's encoding may be to blame.
        """
        for seat in seats:
            if seat.key is None:
                message = f"{seat.side} has no key in this game, so nothing shows who played that side"
                yield ROSTER_MISMATCH.fault(message, role=seat.side, fingerprint=None)
        chains = log.ledger.chains if log.ledger else {}
        names = {seat.side: seat.name for seat in seats}
        for index, entry in enumerate(log.file.entries):
            role = lowered(entry.get("side", REFEREE)) if entry["type"] == "join" else ""
            if any(chain.salt == entry["salt"] for chain in chains.get(role, ())):
                key = fingerprint(entry["key"])
                if why := self._objection(key, role, names.get(role)):
                    message = f"the key of {role}, {key}, {why}"
                    yield ROSTER_MISMATCH.fault(message, ("entries", index), role=role, fingerprint=key)

    def _objection(self, key: str, role: str, name: str | None) -> str | None:
        holder = self.holders.get(key)
        if holder is None:
            return "is not on the roster"
        if role == REFEREE and not holder.is_referee:
            return f"is that of {quote(holder.name)}, whom the roster does not list as a referee"
        if name and name_key(name) != name_key(holder.name):
            if self.encoding_doubt and not holder.name.isascii():
                message = f"{quote(holder.name)} is not {quote(name)}, perhaps because {self.encoding_doubt}"
                raise CommandError(message)
            return f"is that of {quote(holder.name)}, but the game names {quote(name)}"
        return None


def read_roster(path: str) -> Roster:
    """CSV as a spreadsheet saves it. Without headings, the columns are name, fingerprint and role."""
    holders: dict[str, Holder] = {}
    try:
        doubt = None if is_unicode(read_bytes(path)) else not_unicode([path])
        for line, row in rows_of(read_text(path), _HEADINGS, {"role": ["role"]}, needs_heading=False):
            try:
                _enter(holders, row["name"], row["key"], row["role"])
            except ValueError as error:
                raise CommandError(f"{path}:{line}: {error}") from error
    except FaultError as error:
        raise CommandError(f"cannot read the roster {path}: {error}") from error
    if not holders:
        raise CommandError(f"{path} lists nobody; give a line for each key: name, fingerprint")
    return Roster(holders, doubt)


def _enter(holders: dict[str, Holder], name: str, written: str, role: str) -> None:
    digits = re.sub("[- \u2010-\u2015]", "", written.lower())
    if not re.fullmatch("[0-9a-f]{24}", digits):
        raise ValueError(
            f"{quote(masked(written))} is not a fingerprint, which is six groups of four digits and "
            "letters, as verifier join prints it; a line is: name, fingerprint"
        )
    if not name:
        raise ValueError("this key has no name")
    key = "-".join(re.findall("....", digits))
    earlier = holders.get(key, Holder(name, False))
    if name_key(earlier.name) != name_key(name):
        raise ValueError(f"this key is already listed for {quote(earlier.name)}")
    holders[key] = Holder(earlier.name, earlier.is_referee or name_key(role) == REFEREE)
