"""Rolls of the dice: how one is owed, read, checked against its claim, and played."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import ClassVar, NamedTuple

from verifier.engine.codes import ROLL_MISSING
from verifier.engine.entries import Raw
from verifier.engine.owed import Outcome, OwedRoll
from verifier.engine.ruling import Truth, claim_faults
from verifier.findings import Fault
from verifier.prose import Words, quote, spelt_out
from verifier.rules.starter_kit.firefight import IN_DOUBT, Firefight
from verifier.rules.starter_kit.pieces import Piece
from verifier.spelling import lowered

UNKNOWN_WORD = "a claimed result that is not one of the words for that roll"

Dice = tuple[int, ...]
Term = tuple[int, str]  # a modifier, and what it is for
Results = tuple[str, ...]  # every word that is true of a roll, the most telling first
_AMOUNT = itemgetter(0)


class Reading(NamedTuple):
    results: Results
    words: Words

    @property
    def working(self) -> str:
        """Asked for before the roll is played."""
        return spelt_out(self.words)


def words(**synonyms: str) -> dict[str, str]:
    """From each result and the other words for it, a table of what may be claimed."""
    return {word: result for result, others in synonyms.items() for word in (result, *others.split())}


PASS_OR_FAIL = {"pass": "passed passes ok success yes", "fail": "failed fails failure no"}
MORALE_WORDS = words(
    **PASS_OR_FAIL,
    pinned="pin pins",
    broken="break breaks broke",
    reduced="casualty-reduction cr halved",
    replaced="elr",
    eliminated="dead killed kia",
) | {"-": "pass", "no-effect": "pass"}


def total(terms: Iterable[Term]) -> int:
    return sum(map(_AMOUNT, terms))


def sum_text(dice: Dice, terms: Sequence[Term]) -> str:
    """As in "3 + 4 = 7, +2 stone building, -1 leader L: 8"."""
    rolled = f"{' + '.join(map(str, dice))} = {sum(dice)}" if len(dice) > 1 else str(dice[0])
    modifiers = terms_text(terms)
    return f"{rolled}, {modifiers}: {sum(dice) + total(terms)}" if modifiers else rolled


def terms_text(terms: Iterable[Term]) -> str:
    return ", ".join([f"{amount:+} {reason}" for amount, reason in terms if amount])


class Throw(ABC):
    """One roll. `read` changes nothing; `play` gets what it gave, or else the result that was claimed."""

    dice = 2
    purposes: ClassVar[tuple[str, ...]]
    claimable: ClassVar[Mapping[str, str]] = words(**PASS_OR_FAIL)
    per_unit = False
    dies_with_units = True  # it is no longer owed once they are all lost

    def __init__(self, game: Firefight, units: Sequence[Piece], subject: str) -> None:
        self.game, self.units, self.subject = game, units, subject
        self.side = units[0].side
        self.affects: Sequence[Piece] = ()
        self.entry = game.entry
        self.ticket: int | None = None

    @abstractmethod
    def read(self, dice: Dice) -> Reading: ...

    @abstractmethod
    def play(self, dice: Dice, results: Results) -> None:
        """`dice` is empty if a result was claimed without any."""

    def lapse(self) -> None:
        """The roll was never made."""
        self.game.phase.unsure = True
        self.finish()

    def finish(self) -> None:  # noqa: B027
        """Called once it is played, has lapsed, or is no longer needed."""

    def is_uncertain(self) -> bool:
        """Whether the players may know something about the roll that the log does not show."""
        return any(unit.doubts for unit in (*self.units, *self.affects))

    def background(self) -> list[str]:
        """What the roll rests on, for a reader who has not seen the entry that called for it."""
        return []

    def claimed(self, word: str) -> str | None:
        return self.claimable.get(lowered(word).replace(" ", "-"))

    def owe(self) -> None:
        game = self.game
        self.ticket = game.owed.add_roll(
            OwedRoll(
                self.entry,
                self.side,
                tuple(self.units),
                self.purposes,
                self.dice,
                game.now.phase,
                self.subject,
                self.outcome,
                tuple(self.affects),
                self.lapse,
                self.per_unit,
            )
        )
        if self.dies_with_units:
            game.moot_when_lost[self.ticket] = self.finish

    def attempt(self, dice: Dice, claims: Raw) -> Outcome:
        """For an entry that may carry its own dice."""
        if dice:
            return self.outcome(dice, claims)
        claim = self.claimed(claims["result"]) if "result" in claims else None
        if claim is None:
            return Outcome((), f"the roll for {self.subject} is owed", self._owe_despite(claims))
        message = (
            f"{self.subject}: the result {quote(claim)} is claimed with no dice, and is played as claimed"
        )
        fault = ROLL_MISSING.fault(message, ("claims", "result"))
        return Outcome([fault], message, self._playing((), (claim,), None))

    def _owe_despite(self, claims: Raw) -> Callable[[], None]:
        def apply() -> None:
            if "result" in claims:
                self.game.not_checked(UNKNOWN_WORD)
            self.owe()

        return apply

    def outcome(self, dice: Dice, claims: Raw) -> Outcome:
        reading = self.read(dice)
        results, remarks = reading.results, []
        faults: list[Fault] = []
        unjudged = IN_DOUBT if self.is_uncertain() else None
        if "result" in claims:
            claim = self.claimed(claims["result"])
            if claim is None:
                unjudged = UNKNOWN_WORD
            elif claim not in results:
                if not unjudged:
                    lines = [*self.background(), *reading.working.splitlines()]
                    truth = {"result": Truth(results[0], "; ".join(lines))}
                    faults += self.mismatch(
                        dice, claim, claim_faults(self.subject, claims, truth, ["result"])
                    )
                results = (claim,)
                remarks.append(f"the claimed result, {claim}, is played")

        def working() -> str:
            return "\n".join([*(() if self.ticket is None else self.background()), reading.working, *remarks])

        return Outcome(faults, working, self._playing(dice, results, unjudged))

    def mismatch(self, dice: Dice, claim: str, faults: Iterable[Fault]) -> Iterable[Fault]:
        """The findings for a result that is claimed wrongly."""
        return faults

    def _playing(self, dice: Dice, results: Results, unjudged: str | None) -> Callable[[], None]:
        def apply() -> None:
            self.game.moot_when_lost.pop(self.ticket or 0, None)
            if unjudged:
                self.game.not_checked(unjudged)
                self.game.phase.unsure |= unjudged is IN_DOUBT
            self.play(dice, results)
            self.finish()

        return apply
