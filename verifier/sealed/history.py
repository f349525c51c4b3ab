"""The first pass: from the list as written to the list as it counts. It judges no play."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from verifier.engine.entries import Raw
from verifier.engine.uncertainty import Unverified
from verifier.findings import Fault
from verifier.sealed.codes import BAD_RULING, NOT_HIS_OWN, ON_BEHALF, RULING, TAKEN_BACK, TOO_LATE
from verifier.sealed.enactment import Enactment
from verifier.sealed.kinds import SEALED_TYPES, Kinds, can_be_made_void, is_plain_proposal
from verifier.sealed.ledger import Ledger, Mailing
from verifier.sealed.probing import AnsweredOrders
from verifier.sealed.request_locks import RequestLocks
from verifier.sealed.rulings import PROPOSAL_CODES, Amendments, in_words
from verifier.sealed.strikes import Strikes
from verifier.text.prose import entry_numbers
from verifier.text.spelling import lowered


class History:
    def __init__(
        self,
        entries: Sequence[Raw],
        ledger: Ledger,
        kinds: Kinds,
        amendments: Amendments,
        was_proposed: Callable[[int, int], bool],
        strikes: Strikes,
    ) -> None:
        """`was_proposed` says whether a replay up to a protest finds the entry protested to be a proposal."""
        self.entries, self.ledger, self.kinds = list(entries), ledger, kinds
        self.amendments, self._was_proposed = amendments, was_proposed
        self.counting: dict[int, Raw] = {}
        self.dropped: dict[int, int] = {}  # each entry that no longer counts, and the entry that saw to it
        self.faults: dict[int, list[Fault]] = {}
        self.protests: dict[int, Raw] = {}
        self.decisions: dict[int, Raw] = {}  # the rulings that uphold or waive
        self.rewound: set[int] = set()  # the seals of mailings whose requests went with a rewind
        self.cut: set[int] = set()  # those of mailings that lost entries, and still ask for the rest
        self.going_back: dict[int, int] = {}  # those of the mailings that did that, each with the entry
        self.accepted: dict[int, int] = {}  # each entry that is accepted, and the entry that does so
        self.protested: set[int] = set()  # proposals that a protest has not made void
        self.excused: set[tuple[int, str]] = set()  # errors that only a strike has brought about
        self.unverified: list[Unverified] = []
        self.interruptions: dict[int, list[int]] = {}  # by the move that they interrupt
        self._ends: list[int] = []
        self._rolled: list[int] = []  # the entries that have dice
        self._last_accepted: dict[str | None, int] = {}  # of each author's entries
        self.locks = RequestLocks()
        self._played: dict[str | None, list[int]] = {}  # each author's entries, of those that are play
        self._went_on: dict[str | None, list[int]] = {}  # the same, without interruptions and rolls
        self._read_all(Enactment(self, strikes))

    def _read_all(self, enactment: Enactment) -> None:
        effective = {authority.entry: ruling for ruling, authority in self.ledger.authority.items()}
        not_play, last = self.kinds.not_play, 0.0
        for number, entry in enumerate(self.entries, 1):
            if number > last:
                run = self.ledger.run_from(number)
                last, played = run.last, self._played.setdefault(run.author, [])
            kind = entry["type"]
            if kind in SEALED_TYPES:
                faults = list(self._read(number, entry))
                if number in effective:
                    faults += enactment.enact(effective[number], number)
                self.faults[number] = faults
            elif "during" not in entry or self._interrupts(number, entry["during"]):
                self.counting[number] = entry
                if "dice" in entry:
                    self._rolled.append(number)
                if kind == "end":
                    self._ends.append(number)
                if kind not in not_play:
                    played.append(number)
                    if kind not in self.kinds.follow_ups and "during" not in entry:
                        self._went_on.setdefault(run.author, []).append(number)

    def add(self, entry: Raw) -> int:
        """An entry of play that comes after all the others. Gives its number."""
        self.entries.append(entry)
        return len(self.entries)

    def _interrupts(self, number: int, move: int) -> bool:
        """Take in an interruption, unless it is too late."""
        if why := self._uninterruptible(number, move):
            self.faults[number] = [TOO_LATE.fault(f"entry {move} cannot be interrupted: {why}", ("during",))]
            return False
        self.interruptions.setdefault(move, []).append(number)
        return True

    def _read(self, number: int, entry: Raw) -> Iterator[Fault]:
        kind = entry["type"]
        if kind == "seal":
            self._lock(number)
        elif kind == "take-back":
            yield self._take_back(number, sorted(entry["entries"]))
        elif kind == "protest":
            self.protests[number] = entry
            yield from self._protest(number, entry["entry"], lowered(entry["code"]))
        elif kind == "accept":
            yield from self._accept(number, entry["entries"])
        elif kind == "ruling" and number not in self.ledger.authority:
            waiting = (
                "the referee seals it, or the other player agrees"
                if self.ledger.signer_of(number)
                else "it is sealed"
            )
            yield RULING.fault(f"proposed: {in_words(entry, self.ledger)}. It does not count until {waiting}")
        elif kind == "agree" and (why := self._idle_consent(number, entry["entry"])):
            yield BAD_RULING.fault(f"entry {entry['entry']} {why}", ("entry",))

    def _idle_consent(self, number: int, ruling: int) -> str | None:
        if ruling >= number or self.entries[ruling - 1]["type"] != "ruling":
            return f'is not an earlier ruling; if it is a proposal, write "accept {ruling}"'
        authority = self.ledger.authority.get(ruling)
        if self.ledger.signer_of(number) and not (authority and authority.entry <= number):
            return "can be agreed to only by the other player, and only in his next mailing"
        return None

    def _accept(self, number: int, targets: Sequence[int]) -> Iterator[Fault]:
        author = self.ledger.author_of(number)
        for target in targets:
            made = self.ledger.signer_of(target)
            if target >= number or made is None or made == author:
                message = f"entry {target} cannot be accepted: it is not one that the opponent has sealed"
                yield BAD_RULING.fault(message, ("entries",))
            else:
                self.note_accepted(target, made, number)

    def note_accepted(self, target: int, made: str | None, by: int) -> None:
        # An offer to end the game that never lapsed could be kept until the game went badly.
        if self.entries[target - 1]["type"] == "end" and self._last_play() != target:
            return
        self.accepted.setdefault(target, by)
        self._last_accepted[made] = max(target, self._last_accepted.get(made, 0))

    def _last_play(self) -> int:
        return max(self._last_played_by(author) for author in (None, *self._played))

    def _last_played_by(self, author: str | None) -> int:
        played = self._played.get(author, [])
        while played and played[-1] not in self.counting:
            played.pop()
        return played[-1] if played else 0

    def is_last_play(self, entry: int) -> bool:
        return self._last_play() == entry

    def _lock(self, seal: int) -> None:
        mailing = self.ledger.mailing_with(seal)
        if mailing and mailing.requests:
            follow_ups = self.kinds.follow_ups
            own = [self.counting[at] for at in range(mailing.first, seal) if at in self.counting]
            play = [entry for entry in own if self.kinds.is_play(entry) and entry["type"] not in follow_ups]
            # Dice for an interruption fix the game only up to the move interrupted.
            inside = bool(play) and all("during" in entry for entry in play)
            fixed = max(entry["during"] for entry in play) - 1 if inside else seal
            if mailing.runs_on:  # its request stops where the opponent could first interrupt
                numbers = range(self._unanswered_from(mailing), seal)
                moves = (at for at in numbers if self.counting.get(at, {}).get("type") == "move")
                fixed = min(fixed, next(moves, seal + 1) - 1)
            self.locks.add(mailing, fixed)

    def _unanswered_from(self, mailing: Mailing) -> int:
        """The entry after the opponent's last seal. A referee's mailing gives him no turn."""
        mailings, opponent = self.ledger.mailings, self.ledger.opponent(mailing.signer)
        earlier = (mailings[index] for index in reversed(range(mailing.number - 1)))
        return next((each.entry for each in earlier if each.signer == opponent), 0) + 1

    def played_on(self, author: str | None, after: int, before: int, *, replies: bool = True) -> int | None:
        """The first entry between these two with which this player went on with the game.

        `replies`: whether interruptions, and the rolls and choices that settle a shot, count as that.
        """
        played = (self._played if replies else self._went_on).get(author, []) if author else []
        between = range(bisect_left(played, after + 1), bisect_left(played, before))
        return next((played[index] for index in between if played[index] in self.counting), None)

    def _uninterruptible(self, number: int, move: int) -> str | None:
        if move not in self.counting or "during" in self.counting[move]:
            return "it is not an earlier move that still counts"
        if move <= self.ledger.inherited < number:
            return "both players accepted it by joining"
        author = self.ledger.author_of(number)
        if later := self.played_on(author, move, number, replies=False):
            return f"{author} has played on since (entry {later})"
        return self.locks.against(move)

    @cached_property
    def _answered(self) -> AnsweredOrders:
        return AnsweredOrders(self.entries, self.ledger)

    def _objection_to_take_back(
        self, number: int, target: int, entries: Sequence[int]
    ) -> tuple[str | None, str]:
        """Why it is too late, if it is, and the cause of that fault."""
        ledger, author = self.ledger, self.ledger.author_of(number)
        why = self.locks.against(target, whole=True) or self._settled(target, number)
        if target not in self.counting:
            why = "it is not an earlier entry of the game that still counts"
        elif target <= ledger.inherited < number:
            why = "both players accepted it by joining"
        elif "proof" in self.counting[target]:
            why = "it is a proved roll"
        elif author and ledger.author_of(target) not in (author, None):
            return f"it is not {author}'s own", NOT_HIS_OWN
        elif any(at in self.counting and at not in entries for at in self.interruptions.get(target, ())):
            why = "it has been fired at"
        elif author and (later := self.played_on(ledger.opponent(author), target, number)):
            why = f"{ledger.opponent(author)} has played on since (entry {later})"
        elif author and (reply := self._answered.reply_that_told(author, target, number)):
            why = f"{reply.signer} keeps a secret, and his mailing {reply.number} has shown what it met"
        return why, ""

    def _take_back(self, number: int, entries: Sequence[int]) -> Fault:
        ledger, author = self.ledger, self.ledger.author_of(number)
        for target in entries:
            why, cause = self._objection_to_take_back(number, target, entries)
            if why:
                message = f"entry {target} cannot be taken back: {why}"
                return TOO_LATE.fault(message, ("entries",), entry=target)._replace(cause=cause)
        # Under seals, dice in the writer's own mailing were never shown, so he has nothing to gain by them.
        shown = self._start_of_mailing(number) if ledger.has_both_players else number
        if rolled := [each for each in entries if "dice" in self.counting[each] and each < shown]:
            why = f"it takes back the dice of {entry_numbers(rolled)}"
            self.unverified.append(Unverified(number, author, why))
        elif later := self._next_dice(entries[0], shown):
            why = f"it takes back what came before the dice of entry {later}"
            self.unverified.append(Unverified(number, author, why))
        return self.drop(entries, number, "")

    def _next_dice(self, after: int, before: int) -> int | None:
        """The first dice between these that still count. They may rest on what is taken back."""
        index = bisect_left(self._rolled, after)
        while index < len(self._rolled) and self._rolled[index] not in self.counting:
            del self._rolled[index]
        return self._rolled[index] if index < len(self._rolled) and self._rolled[index] < before else None

    def _start_of_mailing(self, entry: int) -> int:
        mailing = self.ledger.mailing_with(entry)
        return mailing.first if mailing else self.ledger.sealed + 1

    def _settled(self, target: int, number: int) -> str | None:
        """Why a take-back comes too late, though nobody has played on."""
        if number <= self.ledger.earlier_terms:
            return None
        if target <= self._last_accepted.get(self.ledger.signer_of(target), 0):
            return "it has been accepted, or something that rests on it has"
        while self._ends and self._ends[-1] not in self.counting:
            self._ends.pop()
        sealed = bisect_left(self._ends, self._start_of_mailing(number))
        if sealed and target <= (end := self._ends[sealed - 1]):
            return f"an end of the game is under seal (entry {end})"
        return None

    def drop(self, entries: Sequence[int], by: int, why: str) -> Fault:
        rolled = [number for number in entries if "dice" in self.counting[number]]
        for number in entries:
            del self.counting[number]
            self.dropped[number] = by
        message = f"{why}{entry_numbers(entries)} no longer {'count' if len(entries) > 1 else 'counts'}"
        dice = f", and nor do the dice of {entry_numbers(rolled)}" if rolled else ""
        return TAKEN_BACK.fault(message + dice, entries=list(entries), dice=rolled)

    def counting_from(self, first: int) -> list[int]:
        numbers = []
        for number in reversed(self.counting):
            if number < first:
                break
            numbers.append(number)
        return numbers[::-1]

    def _protest(self, number: int, target: int, code: str) -> Iterator[Fault]:
        if code not in PROPOSAL_CODES or target >= number:
            return
        ledger = self.ledger
        made, author = ledger.signer_of(target), ledger.author_of(number)
        if made not in ledger.sides or number <= ledger.earlier_terms:
            if code == ON_BEHALF.code:
                yield from self._disown(number, target)
        elif made != author and target not in self.accepted and not self.passed_by(author, target, number):
            yield from self._void(number, target)

    def passed_by(self, side: str | None, target: int, number: int) -> int | None:
        """The entry with which a side went on from the target, in a mailing before that of this entry."""
        start = self._start_of_mailing(number)
        if played := self.played_on(side, target, start):
            return played
        if number <= self.ledger.earlier_terms:
            return None
        return self.locks.request_of(side, target, start) or self._silent_reply(side, target, start)

    def _silent_reply(self, side: str | None, target: int, before: int) -> int | None:
        """His seal since the target, if he was then asked for dice: a protest could be kept for bad ones."""
        ledger, mailing = self.ledger, self.ledger.mailing_with(target)
        if side is None or mailing is None:
            return None
        answer = ledger.reply_to(mailing, side)
        reply = answer.entry if answer else before
        return reply if self.locks.request_of(ledger.opponent(side), reply, before) else None

    def _void(self, number: int, target: int) -> Iterator[Fault]:
        """A proposal that is protested in time goes, and so does all that was played from there."""
        entry = self.entries[target - 1]
        if not (can_be_made_void(entry) and target in self.counting and self._is_proposal(target, number)):
            self.protested.add(target)
            return
        why = f"the proposal of entry {target} is protested, so "
        if entry["type"] == "in-advance" and not self._has_set_off(target):
            yield self.drop([target], number, why)
        else:
            void = [each for each in self.counting_from(target) if not self._is_roll_before(each, target)]
            yield self.drop(void, number, why)
            self.go_back(target, number)

    def _is_roll_before(self, number: int, target: int) -> bool:
        """Whether it is a proved roll that is played before the target, though it was written after."""
        proof = self.counting[number].get("proof")
        return bool(proof and proof["entry"] < target and self.ledger.runs_on(target))

    def _has_set_off(self, order: int) -> bool:
        """Whether dice have followed an order in advance, so that it may have been carried out."""
        return any("dice" in self.counting[number] for number in self.counting_from(order))

    def _is_proposal(self, target: int, protest: int) -> bool:
        entry, mailing = self.counting[target], self.ledger.mailing_with(target)
        assert mailing
        is_listed = target in (mailing.proposals or ())
        return is_plain_proposal(entry) or is_listed or self._was_proposed(target, protest)

    def go_back(self, target: int, at: int) -> None:
        """The mailings that lose entries still ask for the dice of those that are left."""
        ledger = self.ledger
        first, last = ledger.mailing_with(target), ledger.mailing_with(at)
        if first is None:
            return
        self.cut.update(each.entry for each in ledger.mailings[first.number - 1 :] if each.entry < at)
        if last:
            self.going_back[last.entry] = at
        self.locks.cut_from(target)

    def _disown(self, number: int, target: int) -> Iterator[Fault]:
        """With no seal, or on earlier terms, a choice for the opponent is void if no dice hang on it."""
        made, protested = self.ledger.signer_of(target), self.ledger.author_of(number)
        late = self.passed_by(protested, target, number)
        choice = {} if target <= self.ledger.inherited < number else self.counting.get(target, {})
        if "on_behalf" not in choice or "proof" in choice or (made and (made == protested or late)):
            return
        why = f"the choice of entry {target} is protested, so "
        if choice["type"] == "in-advance":  # nothing was played on the strength of it
            yield self.drop([target], number, why)
        elif not self.locks.against(target, whole=True):
            void = self.counting_from(target)
            if not made and (rolled := [each for each in void if "dice" in self.counting[each]]):
                why_trusted = f"it makes void the dice of {entry_numbers(rolled)}"
                self.unverified.append(Unverified(number, protested, why_trusted))
            yield self.drop(void, number, why)
