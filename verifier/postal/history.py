"""The first pass: from the list as written to the list as it counts. It needs no rules."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from verifier.engine.entries import Raw
from verifier.findings import Fault, FaultError
from verifier.postal.codes import BAD_RULING, ON_BEHALF, RULING, TAKEN_BACK, TOO_LATE
from verifier.postal.kinds import POSTAL_TYPES, REFEREE, is_play
from verifier.postal.ledger import Ledger, Mailing
from verifier.postal.signing import fingerprint
from verifier.prose import entry_numbers, quote
from verifier.spelling import lowered

FOLLOWERS = ("roll", "select", "forgo")  # they settle a shot, and so go wherever it does

_MOST_AMENDMENTS = _MOST_FAILED_AMENDMENTS = 20  # each reads the whole scenario again


class History:
    def __init__(self, entries: Sequence[Raw], ledger: Ledger, amend: Callable[[Raw], None]) -> None:
        """`amend` takes each amendment that counts, and raises FaultError if it cannot be made."""
        self.entries, self.ledger = entries, ledger
        self._amend = amend
        self.counting: dict[int, Raw] = {}
        self.dropped: dict[int, int] = {}  # each entry that no longer counts, and the entry that saw to it
        self.faults: dict[int, list[Fault]] = {}
        self.amendments: list[int] = []
        self._failed_amendments = 0
        self.decisions: dict[int, Raw] = {}  # the rulings that uphold or waive
        self.rewound: set[int] = set()  # the seals of mailings whose requests went with a rewind
        self.interruptions: dict[int, list[int]] = {}  # by the move that they interrupt
        self._locks: list[tuple[int, Mailing]] = []  # each request, with the last entry that it fixes
        self._played: dict[str | None, list[int]] = {}  # each author's entries, of those that are play
        effective = {authority.entry: ruling for ruling, authority in ledger.authority.items()}
        for number, entry in enumerate(entries, 1):
            faults = list(self._read(number, entry))
            if number in effective:
                faults += self._enact(effective[number], number)
            if faults:
                self.faults[number] = faults

    def _read(self, number: int, entry: Raw) -> Iterator[Fault]:
        kind = entry["type"]
        if "during" in entry and (why := self._uninterruptible(number, entry["during"])):
            yield TOO_LATE.fault(f"entry {entry['during']} cannot be interrupted: {why}", ("during",))
        elif kind not in POSTAL_TYPES:
            self.counting[number] = entry
            if "during" in entry:
                self.interruptions.setdefault(entry["during"], []).append(number)
            if is_play(entry):
                self._played.setdefault(self.ledger.author_of(number), []).append(number)
        elif kind == "seal":
            self._lock(number)
        elif kind == "take-back":
            yield self._take_back(number, sorted(entry["entries"]))
        elif kind == "protest" and lowered(entry["code"]) == ON_BEHALF.code:
            yield from self._disown(number, entry["entry"])
        elif kind == "ruling" and number not in self.ledger.authority:
            waiting = (
                "the referee seals it, or the other player agrees"
                if self.ledger.signer_of(number)
                else "it is sealed"
            )
            yield RULING.fault(f"proposed: {self._wording(entry)}. It does not count until {waiting}")
        elif kind == "agree" and (why := self._idle_consent(number, entry["entry"])):
            yield BAD_RULING.fault(f"entry {entry['entry']} {why}", ("entry",))

    def _idle_consent(self, number: int, ruling: int) -> str | None:
        if ruling >= number or self.entries[ruling - 1]["type"] != "ruling":
            return "is not an earlier ruling"
        authority = self.ledger.authority.get(ruling)
        if self.ledger.signer_of(number) and not (authority and authority.entry <= number):
            return "can be agreed to only by the other player, and only in his next mailing"
        return None

    def _lock(self, seal: int) -> None:
        mailing = self.ledger.mailing_with(seal)
        if mailing and mailing.requests:
            own = [self.counting[at] for at in range(mailing.first, seal) if at in self.counting]
            play = [entry for entry in own if is_play(entry) and entry["type"] not in FOLLOWERS]
            # Dice for an interruption fix the game only up to the move interrupted.
            inside = bool(play) and all("during" in entry for entry in play)
            self._locks.append((max(entry["during"] for entry in play) - 1 if inside else seal, mailing))

    def _locked(self, entry: int, *, whole: bool = False) -> str | None:
        for fixed, mailing in reversed(self._locks):
            if mailing.entry < entry:
                break
            if whole or entry <= fixed:
                return f"mailing {mailing.number} has since asked for dice"
        return None

    def played_on(self, author: str | None, after: int, before: int, *, replies: bool = True) -> int | None:
        """The first entry between these two with which this player went on with the game.

        `replies`: whether interruptions, and the rolls and choices that settle a shot, count as that.
        """
        played = self._played.get(author, []) if author else []
        for index in range(bisect_left(played, after + 1), bisect_left(played, before)):
            number = played[index]
            entry = self.counting.get(number)
            if entry and (replies or not (entry["type"] in FOLLOWERS or "during" in entry)):
                return number
        return None

    def _uninterruptible(self, number: int, move: int) -> str | None:
        if move not in self.counting or "during" in self.counting[move]:
            return "it is not an earlier move that still counts"
        if move <= self.ledger.inherited < number:
            return "both players accepted it by joining"
        author = self.ledger.author_of(number)
        if later := self.played_on(author, move, number, replies=False):
            return f"{author} has played on since (entry {later})"
        return self._locked(move)

    def _take_back(self, number: int, entries: Sequence[int]) -> Fault:
        ledger, author = self.ledger, self.ledger.author_of(number)
        for target in entries:
            why = self._locked(target, whole=True)
            if target not in self.counting:
                why = "it is not an earlier entry of the game that still counts"
            elif target <= ledger.inherited < number:
                why = "both players accepted it by joining"
            elif "proof" in self.counting[target]:
                why = "it is a proved roll"
            elif author and ledger.author_of(target) not in (author, None):
                why = f"it is not {author}'s own"
            elif any(
                fire in self.counting and fire not in entries for fire in self.interruptions.get(target, ())
            ):
                why = "it has been fired at"
            elif author and (later := self.played_on(ledger.opponent(author), target, number)):
                why = f"{ledger.opponent(author)} has played on since (entry {later})"
            if why:
                return TOO_LATE.fault(
                    f"entry {target} cannot be taken back: {why}", ("entries",), entry=target
                )
        return self._drop(entries, number, "")

    def _drop(self, entries: Sequence[int], by: int, why: str) -> Fault:
        rolled = [number for number in entries if "dice" in self.counting[number]]
        for number in entries:
            del self.counting[number]
            self.dropped[number] = by
        message = f"{why}{entry_numbers(entries)} no longer {'count' if len(entries) > 1 else 'counts'}"
        dice = f", and nor do the dice of {entry_numbers(rolled)}" if rolled else ""
        return TAKEN_BACK.fault(message + dice, entries=list(entries), dice=rolled)

    def _from(self, first: int) -> list[int]:
        numbers = []
        for number in reversed(self.counting):
            if number < first:
                break
            numbers.append(number)
        return numbers[::-1]

    def _disown(self, number: int, target: int) -> Iterator[Fault]:
        """A choice made on a player's behalf is void if he protests at once, and no dice hang on it."""
        made, protested = self.ledger.signer_of(target), self.ledger.author_of(number)
        mailing = self.ledger.mailing_with(number)
        late = self.played_on(protested, target, mailing.first if mailing else self.ledger.sealed)
        choice = {} if target <= self.ledger.inherited < number else self.counting.get(target, {})
        if "on_behalf" not in choice or "proof" in choice or (made and (made == protested or late)):
            return
        why = f"the choice of entry {target} is protested, so "
        if choice["type"] == "in-advance":  # nothing was played on the strength of it
            yield self._drop([target], number, why)
        elif not self._locked(target, whole=True):
            yield self._drop(self._from(target), number, why)

    def _wording(self, ruling: Raw) -> str:
        action, target = ruling["action"], ruling.get("entry")
        if action in ("uphold", "waive"):
            return f"the {ruling['code']} of entry {target} is {'upheld' if action == 'uphold' else 'waived'}"
        if action == "rewind":
            return f"play goes back to before entry {target}"
        if action == "amend":
            return f"the scenario is amended in {', '.join(map(quote, ruling['scenario'])) or 'nothing'}"
        member = self.ledger.applicants.get(target or 0)
        whose = "the referee" if member and member.role == REFEREE else member.role if member else "nobody"
        key = f" ({fingerprint(member.key)})" if member else ""
        return f"the key of entry {target}{key} is now that of {whose}"

    def _enact(self, number: int, at: int) -> Iterator[Fault]:
        ruling, by = self.entries[number - 1], self.ledger.authority[number].by
        if why := self._carry_out(number, ruling, at):
            yield BAD_RULING.fault(f"the ruling of entry {number} changes nothing: {why}")
        else:
            signed = "; the ruling is unsigned" if by == "unsigned" else f", {by}"
            yield RULING.fault(self._wording(ruling) + signed, ruling=number, action=ruling["action"], by=by)

    def _carry_out(self, number: int, ruling: Raw, at: int) -> str | None:
        action = ruling["action"]
        if action == "amend":
            if len(self.amendments) == _MOST_AMENDMENTS:
                return f"a scenario can be amended {_MOST_AMENDMENTS} times at most"
            if self._failed_amendments == _MOST_FAILED_AMENDMENTS:
                return f"no amendment is tried after {_MOST_FAILED_AMENDMENTS} have failed"
            try:
                self._amend(ruling["scenario"])
            except FaultError as error:
                self._failed_amendments += 1
                return str(error)
            self.amendments.append(at)
        elif ruling["entry"] >= number:
            return f"entry {ruling['entry']} does not come before it"
        elif action == "rewind":
            if undone := self._from(ruling["entry"]):
                self._drop(undone, at, "")
            while self._locks and self._locks[-1][1].entry >= ruling["entry"]:
                self._locks.pop()
            self.rewound.update(
                each.entry for each in self.ledger.mailings if ruling["entry"] <= each.entry < at
            )
        elif action == "replace-key":
            if number not in self.ledger.admitting:
                return f"entry {ruling['entry']} is not a late join, with a key of its own, in a sealed game"
        else:
            self.decisions[number] = ruling
        return None
