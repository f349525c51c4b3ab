"""Rolls of the dice: how one is owed, read, checked against its claim, and played."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from operator import itemgetter
from typing import ClassVar, NamedTuple

from verifier.engine.codes import CLAIM_MISMATCH, ROLL_MISSING
from verifier.engine.entries import Raw
from verifier.engine.judgement import ActualValue, claim_faults
from verifier.engine.owed import Outcome, OwedRoll
from verifier.findings import Fault
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import Words, listing, quote, spelt_out
from verifier.text.spelling import lowered

Dice = tuple[int, ...]
Term = tuple[int, str]  # a modifier, and what it is for
Results = tuple[str, ...]  # every word that is true of a roll, the most telling first
_AMOUNT = itemgetter(0)


class RollReading(NamedTuple):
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


def every_roll(dice: int) -> list[Dice]:
    return list(product(range(1, 7), repeat=dice))


def total(terms: Iterable[Term]) -> int:
    return sum(map(_AMOUNT, terms))


def sum_text(dice: Dice, terms: Sequence[Term]) -> str:
    """As in "3 + 4 = 7, +2 stone building, -1 leader L: 8"."""
    rolled = f"{' + '.join(map(str, dice))} = {sum(dice)}" if len(dice) > 1 else str(dice[0])
    modifiers = terms_text(terms)
    return f"{rolled}, {modifiers}: {sum(dice) + total(terms)}" if modifiers else rolled


def terms_text(terms: Iterable[Term]) -> str:
    return ", ".join([f"{amount:+} {reason}" for amount, reason in terms if amount])


class DiceRoll(ABC):
    """One roll. `read` changes nothing; `play` gets what it gave, or else the result that was claimed."""

    dice = 2
    purposes: ClassVar[tuple[str, ...]]
    claimable: ClassVar[Mapping[str, str]] = words(**PASS_OR_FAIL)
    per_unit = False
    dies_with_units = True  # it is no longer owed once they are all lost

    def __init__(self, game: StarterKitGame, units: Sequence[Piece], subject: str) -> None:
        self.game, self.units, self.subject = game, units, subject
        self.side = units[0].side
        self.affects: Sequence[Piece] = ()
        self.entry = game.entry
        self.ticket: int | None = None

    @property
    def named(self) -> str:
        return f"{self.subject} (entry {self.entry})" if self.entry else self.subject

    @abstractmethod
    def read(self, dice: Dice) -> RollReading: ...

    @abstractmethod
    def play(self, dice: Dice, results: Results) -> None:
        """`dice` is empty if a result was claimed without any."""

    def lapse(self) -> None:
        """The roll was never made."""
        self.game.uncertainty.allow_rolls(self.units, f"no roll was made for {self.named}", at_risk=False)
        self.finish()

    def finish(self) -> None:  # noqa: B027
        """Called once it is played, has lapsed, or is no longer needed."""

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterable[Results]:
        """What the dice give for other values of what is unknown. `is_disputed`: the claim does not fit."""
        return ()

    def accept(self, dice: Dice, claim: str, results: Results) -> Results:
        """Before a claim is played that only one of `other_results` holds. Gives what is to be played."""
        return results

    def leave_open(self, results: Results, others: Sequence[Results]) -> None:
        """After the roll is played with no claim to say which of these the players found."""
        why = f"{self.subject} may have had another result"
        self.game.uncertainty.allow_rolls([*self.units, *self.affects], why)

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
            game.phase.moot_when_lost[self.ticket] = self.finish

    def attempt(self, dice: Dice, claims: Raw) -> Outcome:
        """For an entry that may carry its own dice."""
        if dice:
            return self.outcome(dice, claims)
        claim = self._claim_in(claims)
        if claim is None:
            return Outcome((), f"the roll for {self.subject} is owed", self.owe)
        if claim not in (possible := self._possible_results(claim)):
            message = (
                f"{self.subject}: result is claimed as {quote(claims['result'])}, with no dice, "
                f"but a roll could give only {listing(map(quote, possible), 'or')}"
            )
            return Outcome([CLAIM_MISMATCH.fault(message, ("claims", "result"))], message, self.owe)
        message = (
            f"{self.subject}: the result {quote(claim)} is claimed with no dice, and is played as claimed"
        )
        self.game.uncertainty.give_benefit(f"{quote(claim)} is claimed for {self.subject}, with no dice")
        fault = ROLL_MISSING.fault(message, ("claims", "result"))
        return Outcome([fault], message, lambda: self._play_out((), (claim,)))

    def _claim_in(self, claims: Raw) -> str | None:
        if "result" not in claims:
            return None
        claim = self.claimed(claims["result"])
        if claim is None:
            word = quote(claims["result"])
            self.game.uncertainty.give_benefit(f"{word} is claimed, which is no word for {self.subject}")
        return claim

    def _possible_results(self, claim: str) -> list[str]:
        """All that any roll could give; or enough of them to hold the claim."""
        rolls = every_roll(self.dice)
        found = dict.fromkeys(word for dice in rolls for word in self.read(dice).results)
        for dice in rolls:
            if claim in found:
                break
            for results in self.other_results(dice, is_disputed=True):
                found.update(dict.fromkeys(results))
        return list(found)

    def outcome(self, dice: Dice, claims: Raw) -> Outcome:
        reading, claim = self.read(dice), self._claim_in(claims)
        results = reading.results
        is_disputed = claim is not None and claim not in results
        others = self.game.uncertainty.other_values(
            results, lambda: self.other_results(dice, is_disputed=False)
        )
        excused = self._excuse(dice, claim, results) if claim and is_disputed else None
        is_played = is_disputed and bool(dice)  # with no dice, nothing could have given it
        faults: list[Fault] = []
        if claim and is_disputed and not excused:
            lines = [*self.background(), *reading.working.splitlines()]
            truth = {"result": ActualValue(results[0], "; ".join(lines))}
            faults += self.mismatch(dice, claim, claim_faults(self.subject, claims, truth, ["result"]))

        def working() -> str:
            remarks = [f"the claimed result, {claim}, is played"] if is_played else []
            return "\n".join([*(() if self.ticket is None else self.background()), reading.working, *remarks])

        def apply() -> None:
            if claim and excused:
                self._play_out(dice, self.accept(dice, claim, excused))
            elif claim and is_played:
                self._play_out(dice, (claim,))
            else:
                self._play_out(dice, results, () if claim else others)

        return Outcome(faults, working, apply)

    def _excuse(self, dice: Dice, claim: str, known: Results) -> Results | None:
        """The results for a value of what is unknown that would make the claim true."""
        fitting = self.game.uncertainty.other_values(
            known, lambda: [each for each in self.other_results(dice, is_disputed=True) if claim in each]
        )
        return fitting[0] if fitting else None

    def mismatch(self, dice: Dice, claim: str, faults: Iterable[Fault]) -> Iterable[Fault]:
        """The findings for a result that is claimed wrongly."""
        return faults

    def _play_out(self, dice: Dice, results: Results, others: Sequence[Results] = ()) -> None:
        self.game.phase.moot_when_lost.pop(self.ticket or 0, None)
        self.play(dice, results)
        if others:
            self.leave_open(results, others)
        self.finish()
