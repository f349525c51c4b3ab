"""Who has joined a game, what each has sealed, and which rulings have authority."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from itertools import takewhile
from math import inf
from operator import is_
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.findings import Fault
from verifier.sealed import signing
from verifier.sealed.codes import SEAL_BROKEN
from verifier.sealed.dice import Chain
from verifier.sealed.kinds import REFEREE
from verifier.text.prose import counted, entry_numbers
from verifier.text.spelling import lowered

BY_A_STRANGER = "by a referee whose join is not yet under the seals of both players"
BY_THE_REFEREE, BY_BOTH_PLAYERS, UNSIGNED = "by the referee", "by both players", "unsigned"
_READ_HERE = frozenset(("join", "seal", "ruling", "agree"))


class Member(NamedTuple):
    role: str  # a side, or the referee
    name: str | None
    key: str
    entry: int


class Mailing(NamedTuple):
    number: int
    signer: str
    first: int  # its first entry
    entry: int  # its seal, which is its last
    hash: str
    requests: bool  # it asks for the rolls that it leaves owed
    date: str
    revision: int
    proposals: frozenset[int] | None  # by its signer's own word; None if the first release sealed it
    runs_on: bool = False  # its orders may go on past a roll


class EntryRun(NamedTuple):
    """Entries in a row, of which the seals say the same."""

    first: int
    last: float  # infinite for the draft
    mailing: Mailing | None  # None for the draft, and for what both players signed by joining
    author: str | None
    opponent: str | None  # the author's, if he is a player
    is_by_stranger: bool


class Authority(NamedTuple):
    entry: int  # from which a ruling counts
    by: str


class Ledger:
    """Stops at the first seal that is broken: nothing after it is known to be anybody's."""

    def __init__(
        self, log: Raw, entries: Sequence[Raw], sides: Sequence[str], earlier: "Ledger | None" = None
    ) -> None:
        """`log` is as it was parsed, and `entries` are the first of its entries, tidied.

        `earlier` is the ledger of a longer or shorter copy. What it has verified is not verified again.
        """
        self.game: str = log.get("game", "")
        self.sides, self.entries = sides, entries
        self._written: Sequence[Raw] = log.get("entries", ())[: len(entries)]
        self.members: dict[str, Member] = {}
        self.chains: dict[str, list[Chain]] = {}
        self.mailings: list[Mailing] = []
        self.authority: dict[int, Authority] = {}
        self.rekeyed: set[tuple[int, str]] = set()  # each mailing that gave somebody a new key, and whom
        self.admitting: set[int] = set()  # the rulings that did so
        self._keys: set[str] = set()  # all that were ever enrolled: the links of an old one are known
        self.applicants: dict[int, Member] = {}  # joins that count only by a ruling
        self._adopted: dict[str, int] = {}  # each side's join, if it signs the entries before it
        self._proved_from = inf  # the first join in which a player asks for proved dice
        self.broken: tuple[int, Fault] | None = None
        self.opening = signing.opening_hash(log) if signing.is_self_contained(log) else None
        # Each signature that holds, and each run of entries that fits its hash, need be checked only once.
        self._signatures: set[tuple[str, str, bytes]] = earlier._signatures if earlier else set()
        self._hashed: dict[str, Sequence[Raw]] = earlier._hashed if earlier else {}
        numbers = [number for number, entry in enumerate(entries, 1) if entry["type"] in _READ_HERE]
        self.is_signed = any(entries[number - 1]["type"] in ("join", "seal") for number in numbers)
        self._read(numbers)
        self._seal_numbers = [mailing.entry for mailing in self.mailings]
        # How many entries both players signed by joining. No seal says who wrote which of them.
        self.inherited = min(self._adopted.get(side, 1) for side in sides) - 1
        for number, entry in enumerate(entries[: self.inherited], 1):
            if entry["type"] == "ruling":
                self.authority[number] = Authority(number, BY_BOTH_PLAYERS)
        oldest = list(takewhile(lambda mailing: mailing.proposals is None, self.mailings))
        self.first_release = oldest[-1].entry if oldest else 0  # how many entries it sealed
        # How many of those keep its terms: it takes both players' seals, since anybody can write an old one.
        latest = {mailing.signer: mailing.entry for mailing in oldest}
        self.earlier_terms = min(latest.get(side, 0) for side in sides)

    def _read(self, numbers: Sequence[int]) -> None:
        unsealed: list[int] = []  # rulings and agreements
        for number in numbers:
            entry = self.entries[number - 1]
            if entry["type"] == "join":
                self._join(number, entry)
            elif entry["type"] == "seal":
                self._seal(number, entry, unsealed)
                unsealed = []
            elif self.is_signed:
                unsealed.append(number)
            elif entry["type"] == "ruling":
                self.authority[number] = Authority(number, UNSIGNED)
            if self.broken:
                break

    def _is_signed_by(self, key: str, number: int, message: bytes) -> bool:
        signature = self._written[number - 1].get("signature", "")  # none, if the key is respelt
        if (key, signature, message) not in self._signatures:
            if not signing.is_signature(key, signature, message):
                return False
            self._signatures.add((key, signature, message))
        return True

    def _has_hash(self, entries: Sequence[Raw], digest: str) -> bool:
        known = self._hashed.get(digest)
        # The very same objects, since to Python 1 equals true.
        if known is None or len(known) != len(entries) or not all(map(is_, known, entries)):
            if signing.entries_hash(entries) != digest:
                return False
            self._hashed[digest] = entries
        return True

    def role_of(self, public_key: str) -> str | None:
        """A side, or the referee; None unless the key counts now."""
        return next((each.role for each in self.members.values() if each.key == public_key), None)

    def mailing_with(self, entry: int) -> Mailing | None:
        index = bisect_left(self._seal_numbers, entry)
        return self.mailings[index] if index < len(self.mailings) else None

    def signer_of(self, entry: int) -> str | None:
        mailing = self.mailing_with(entry)
        return mailing.signer if mailing and entry > self.inherited else None

    def author_of(self, entry: int) -> str | None:
        """Its signer; or, since mailings alternate, the player who is to seal it."""
        if entry <= max(self.sealed, self.inherited):
            return self.signer_of(entry)
        return self.opponent(self.mailings[-1].signer) if self.mailings and not self.broken else None

    def run_from(self, entry: int) -> EntryRun:
        if entry <= self.inherited:
            return EntryRun(entry, self.inherited, None, None, None, False)
        mailing, author = self.mailing_with(entry), self.author_of(entry)
        opponent = self.opponent(author) if author else None
        last = mailing.entry if mailing else inf
        return EntryRun(entry, last, mailing, author, opponent, self.is_by_stranger(entry))

    def runs_on(self, entry: int) -> bool:
        """Whether the entry waits for any dice that are owed before it, as all in a player's draft do."""
        if entry <= self.inherited:
            return False
        mailing = self.mailing_with(entry)
        return mailing.runs_on if mailing else self.has_both_players and not self.broken

    def reply_to(self, mailing: Mailing, side: str) -> Mailing | None:
        """The side's next mailing."""
        later = (self.mailings[index] for index in range(mailing.number, len(self.mailings)))
        return next((each for each in later if each.signer == side), None)

    def is_by_stranger(self, entry: int) -> bool:
        """A referee who joins before play could be one player's second key, until the other has sealed."""
        return not self.have_both_sealed and self.signer_of(entry) == REFEREE

    @cached_property
    def have_both_sealed(self) -> bool:
        """With their first keys, since a stranger could admit others."""
        signers: set[str] = set()
        for mailing in self.mailings:
            signers.add(mailing.signer)
            if any((mailing.number, side) in self.rekeyed for side in self.sides if side not in signers):
                return False
        return signers.issuperset(self.sides)

    @property
    def has_both_players(self) -> bool:
        return all(side in self.members for side in self.sides)

    def first_needing_proof(self, scenario: Raw) -> float:
        """The entry from which dice must be proved. The scenario's word comes first, since both signed it."""
        if "proved_dice" in scenario:
            return 0 if scenario["proved_dice"] else inf
        return max(self._proved_from, self.inherited + 1)

    def opponent(self, role: str) -> str | None:
        if role not in self.sides:
            return None
        first, second = self.sides
        return second if role == first else first

    @property
    def sealed(self) -> int:
        """How many entries are under seal."""
        return self.mailings[-1].entry if self.mailings else 0

    @property
    def signed(self) -> int:
        """How many entries a seal or a join has fixed."""
        return max((self.sealed, *self._adopted.values()))

    def answerer_of(self, mailing: Mailing) -> str | None:
        """Whose link goes with this seal. Never its signer's, who could then try seals until one suited."""
        if mailing.requests:
            return self.opponent(mailing.signer)
        others = (side for side in self.sides if side != mailing.signer)
        return next((side for side in others if (mailing.number, side) in self.rekeyed), None)

    def under_other_rules(self, first: int, second: int, revision: int) -> bool:
        """Whether two signers sealed these entries under one other revision. One's word is not enough."""
        one, other = self.mailing_with(first), self.mailing_with(second)
        return bool(
            one and other and one.signer != other.signer and one.revision == other.revision != revision
        )

    def chain_for(self, side: str, mailing: int) -> Chain | None:
        return next((chain for chain in reversed(self.chains.get(side, ())) if chain.base < mailing), None)

    def _join(self, number: int, entry: Raw) -> None:
        role = lowered(entry["side"]) if "side" in entry else REFEREE
        member = Member(role, entry.get("name"), entry["key"], number)
        why, adopts = None, entry["opening"] != self.opening
        message = signing.signed_bytes(self.game, self._written[number - 1])
        if not self._is_signed_by(member.key, number, message):
            why = f"the join of {role} (entry {number}) is not as it was signed, or is from another game"
        elif adopts and not self._is_adoption(number, role):
            played = any(each["type"] != "join" for each in self.entries[: number - 1])
            what = "the scenario, the players or earlier entries" if played else "the scenario or the players"
            why = f"{what} have been changed since {role} joined"
        elif (role in self.sides) != ("side" in entry):
            why = f"the join of {role} (entry {number}) names no side of this game"
        elif REFEREE in self.sides:
            why = f'a side is called "{REFEREE}", so its seals could not be told from a referee\'s'
        if why:
            seals = (at for at in range(number, len(self.entries)) if self.entries[at]["type"] == "seal")
            seal = next(seals, None)
            self._break(number if seal is None else seal + 1, why)
        elif self.mailings or role in self.members or member.key in self._keys:
            self.applicants[number] = member
        else:
            self._admit(member, 0)
            if "proved_dice" in entry and role != REFEREE:
                self._proved_from = min(self._proved_from, number)
            if adopts:
                self._adopted[role] = number

    def _is_adoption(self, number: int, role: str) -> bool:
        if self.mailings or role in self.members or self.entries[number - 1]["key"] in self._keys:
            return False
        earlier = self._written[: number - 1]
        return bool(self.entries[number - 1]["opening"] == signing.adoption_hash(self.opening, earlier))

    def _admit(self, member: Member, base: int) -> None:
        self.members[member.role] = member
        self._keys.add(member.key)
        join = self.entries[member.entry - 1]
        self.chains.setdefault(member.role, []).append(Chain(join["chain"], join["salt"], base))

    def _break(self, number: int, why: str) -> None:
        due = len(self.mailings) + 1
        if self.entries[number - 1]["type"] == "seal":
            self.broken = number, SEAL_BROKEN.fault(f"mailing {due} is broken: {why}", mailing=due)
        else:
            self.broken = number, SEAL_BROKEN.fault(why, mailing=None)

    def _seal(self, number: int, seal: Raw, to_weigh: Sequence[int]) -> None:
        message = signing.signed_bytes(self.game, self._written[number - 1])
        if why := self._flaw(number, seal, message):
            self._break(number, why)
            return
        mailing = Mailing(
            seal["mailing"],
            seal["signer"],
            seal["first"],
            number,
            sha256(message).hexdigest(),
            seal["requests"] and seal["signer"] != REFEREE,
            seal["date"],
            seal["rules_revision"],
            frozenset(seal["proposals"]) if "proposals" in seal else None,
            "runs_on" in seal and "proposals" in seal and seal["signer"] != REFEREE,
        )
        self.mailings.append(mailing)
        if "chain" in seal:
            self.chains[mailing.signer].append(Chain(seal["chain"], seal["salt"], mailing.number))
        for at in to_weigh:
            self._weigh(at, self.entries[at - 1], mailing)

    def _flaw(self, number: int, seal: Raw, message: bytes) -> str | None:
        written, signer, due = self._written, seal["signer"], len(self.mailings) + 1
        last = self.mailings[-1] if self.mailings else None
        if missing := [role for role in (signer, *self.sides) if role not in self.members]:
            return f"there is no join for {missing[0]} before its seal"
        if not self._is_signed_by(self.members[signer].key, number, message):
            return f"its seal has been altered, or was not made with the key of {signer}"
        if seal["mailing"] != due:
            return self._out_of_sequence(seal, sha256(message).hexdigest())
        if seal["opening"] != self.opening:
            return f"the scenario or the players are not those that {signer} sealed"
        if seal["previous"] != (last.hash if last else None):
            return f"it follows another version of mailing {due - 1}: that is a fork"
        if last and last.signer == signer != REFEREE:
            return f"{signer} has sealed twice running, but mailings alternate"
        first = last.entry + 1 if last else 1
        if (seal["first"], seal["last"]) != (first, number - 1):
            sealed = counted(max(0, seal["last"] - seal["first"] + 1), "entry", "entries")
            return f"{signer} sealed {sealed} from entry {seal['first']}, not {number - first} from {first}"
        if not self._has_hash(written[first - 1 : number - 1], seal["hash"]):
            span = entry_numbers(range(first, number)) if number > first else "its entries"
            return f"something in {span} has been changed or moved since {signer} sealed it"
        return None

    def _out_of_sequence(self, seal: Raw, digest: str) -> str:
        number = seal["mailing"]
        if number > len(self.mailings):
            return f"its seal is missing, and that of mailing {number} stands in its place"
        earlier = self.mailings[number - 1]
        if earlier.signer == seal["signer"] and earlier.hash != digest:
            return (
                f"{earlier.signer} has sealed two different mailings with the number {number}: that is a fork"
            )
        return f"a second seal for mailing {number} stands in its place"

    def _weigh(self, number: int, entry: Raw, mailing: Mailing) -> None:
        if entry["type"] == "ruling" and mailing.signer == REFEREE:
            self._grant(number, Authority(number, BY_THE_REFEREE), mailing)
        elif entry["type"] == "agree" and (ruling := entry["entry"]) < mailing.first:
            if self.entries[ruling - 1]["type"] != "ruling" or ruling in self.authority:
                return
            if mailing.signer == REFEREE:
                self._grant(ruling, Authority(number, BY_THE_REFEREE), mailing)
            elif not self._has_sealed_since(mailing.signer, ruling):
                self._grant(ruling, Authority(number, BY_BOTH_PLAYERS), mailing)

    def _has_sealed_since(self, signer: str, entry: int) -> bool:
        """Before the latest mailing. An offer that never lapsed could be kept until the game went badly."""
        earlier = (each for each in reversed(self.mailings[:-1]) if each.signer == signer)
        return next((each.entry for each in earlier), 0) >= entry

    def _grant(self, ruling: int, authority: Authority, mailing: Mailing) -> None:
        self.authority[ruling] = authority
        entry = self.entries[ruling - 1]
        member = self.applicants.get(entry["entry"]) if entry["action"] == "replace-key" else None
        if member and member.entry < ruling and member.key not in self._keys:
            # Its chain was chosen before this seal was made, so this seal can take over an open request.
            self._admit(member, mailing.number - 1)
            self.rekeyed.add((mailing.number, member.role))
            self.admitting.add(ruling)
