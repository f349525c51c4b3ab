"""The die of an attack. It may still be given for a result that was claimed without one."""

from collections.abc import Iterable, Iterator, Sequence

from verifier.engine.codes import CLAIM_MISMATCH, ROLL_MISSING
from verifier.engine.dice_roll import Dice, DiceRoll, Results, RollReading
from verifier.engine.entries import Raw, Roll
from verifier.engine.entry_types import ROLLING, EntryType, Role
from verifier.engine.judgement import ActualValue, claim_faults
from verifier.engine.owed import Outcome, OwedRoll
from verifier.engine.position import ids
from verifier.engine.procedure import RollJudgement
from verifier.engine.uncertainty import Unverified
from verifier.findings import Fault
from verifier.rules.russia_1812 import fortresses
from verifier.rules.russia_1812.combat import Attack, odds_of
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.options import result_named
from verifier.rules.russia_1812.results import carry_out, effect_of
from verifier.rules.russia_1812.units import COMBAT, RESULTS, CombatResult
from verifier.text.prose import listing, quote

_NO_DIE = "no die is given"


class CombatTableRoll(DiceRoll):
    """With no table it has no results, and whatever is claimed is played on trust."""

    game: Russia1812Game
    dice = 1
    purposes = ("attack", "combat")

    def __init__(self, attack: Attack) -> None:
        self._attack, self._odds = attack, attack.odds
        self._battle = battle = attack.battle
        super().__init__(
            attack.game,
            (*battle.attackers, *battle.defenders),
            lambda: f"the attack of {ids(battle.attackers)} on {attack.target_names()}",
        )

    def read(self, dice: Dice) -> RollReading:
        table = self.game.table
        if table is None:
            return RollReading((), f"the roll is {dice[0]}, but the scenario has no combat table")
        result = table.rows[dice[0] - 1][table.column(self._odds.percent)]
        results: Results = (result,)
        if self._odds.all_in_fortresses and fortresses.ignores_retreat(result):
            results = (result, CombatResult.NONE)  # such a claim gives the effect rightly
        return RollReading(results, lambda: f'{self._on_column(dice)} gives "{result}"')

    def _column_name(self) -> str:
        table = self.game.table
        assert table
        return f"the {table.columns[table.column(self._odds.percent)]}% column"

    def _on_column(self, dice: Dice) -> str:
        return f"a roll of {dice[0]} on {self._column_name()}"

    def play(self, dice: Dice, results: Results) -> None:
        game = self.game
        if not dice:
            game.uncertainty.take_on_trust(self._unrolled_claim(results[0]).why, self.side)
            game.unrolled.append(self.as_owed()._replace(read=self._confirming))
        elif game.table is None:
            what = f"{results[0]} is claimed" if results else "the attack has no result"
            game.uncertainty.take_on_trust(f"{what}, and the scenario has no combat table", self.side)
        self._battle.unreadable = not results
        if results:
            carry_out(game, self._battle, RESULTS[results[0]])

    def working(self, reading: RollReading, played: str | None) -> str:
        if played:
            return f'{reading.working}; "{played}" is played: {self._effect(played)}'
        if reading.results:
            return f"{reading.working}: {self._effect(reading.results[0])}"
        return reading.working

    def _effect(self, result: str) -> str:
        return effect_of(self.game, self._odds, RESULTS[result])

    # Claims.

    def claimed(self, word: str) -> str:
        return result_named(word)

    def actual_result(self, dice: Dice, reading: RollReading) -> ActualValue:
        return ActualValue(reading.results[0], self._on_column(dice))

    def wrong_result(self, dice: Dice, reading: RollReading, claim: str, claims: Raw) -> Iterable[Fault]:
        if not reading.results:
            return ()
        actual = {"result": self.actual_result(dice, reading)}
        return claim_faults(self._attack.subject(), {"result": claim}, actual, ["result"])

    def possible_results(self, claim: str) -> list[str]:
        return super().possible_results(claim) if self.game.table else [claim]

    # An attack with no die.

    def left_owed(self) -> Outcome:
        return Outcome((), _NO_DIE, self.owe)

    def taken_on_trust(self, claim: str) -> Outcome:
        message = f'{self._attack.subject()}: "{claim}" is claimed with no die, and is played on trust'
        fault = ROLL_MISSING.fault(message, ("claims", "result"))
        working = self.working(RollReading((), _NO_DIE), claim)
        return Outcome([fault], working, lambda: self.play_out((), (claim,)))

    def impossible(self, written: str, possible: Sequence[str]) -> Outcome:
        claim = self.claimed(written)
        column = list(dict.fromkeys(self.read((die,)).results[0] for die in range(1, 7)))
        message = (
            f'{self._attack.subject()}: "{claim}" is claimed with no die, and is not played: '
            f"{self._column_name()} has only {listing(map(quote, column))}"
        )
        fault = CLAIM_MISMATCH.fault(
            message, ("claims", "result"), claimed={"result": claim}, actual={"result": column}
        )
        return Outcome([fault], _NO_DIE, self._leave_unread)

    def _leave_unread(self) -> None:
        """One finding covers what follows from the claim. A roll may still settle the attack."""
        self._battle.unreadable = True
        self.game.unrolled.append(self.as_owed())

    def owe(self) -> None:
        super().owe()
        self._battle.ticket = self.ticket

    def as_owed(self) -> OwedRoll:
        return super().as_owed()._replace(phase=COMBAT, read=self._late)

    def _late(self, dice: Dice, claims: Raw) -> Outcome:
        if self.game.vacated:  # some defenders may have retreated before combat
            self._odds = odds_of(self.game, self._battle, self.game.options)
        return self.outcome(dice, claims)

    def _confirming(self, dice: Dice, claims: Raw) -> Outcome:
        """The die for a result that was claimed without one. That result has been played, and stands."""
        played, reading = str(self._battle.result), self.read(dice)
        faults = [fault._replace(at=("dice",)) for fault in self.outcome(dice, {"result": played}).faults]

        def confirm() -> None:
            if self.game.table:
                self.game.uncertainty.confirm(self._unrolled_claim(played))

        working = self.working(reading, None if reading.results[:1] == (played,) else played)
        return Outcome(faults or self.outcome(dice, claims).faults, working, confirm)

    def _unrolled_claim(self, result: str) -> Unverified:
        return Unverified(self.entry, self.side, f"{result} is claimed, with no die")


class DieJudgement(RollJudgement):
    game: Russia1812Game

    def __init__(self, game: Russia1812Game, entry: Roll) -> None:
        super().__init__(game, entry)
        self.confirmed = next(filter(self._fits, game.unrolled), None) if self.ticket is None else None
        if self.confirmed:
            self.outcome = self.confirmed.read(entry.dice, entry.claims)
            self.faults, self.side = self.outcome.faults, self.confirmed.side

    def apply(self) -> None:
        if self.confirmed:
            self.game.unrolled.remove(self.confirmed)
            self.outcome.apply()
        else:
            super().apply()

    def workings(self) -> Iterator[str]:
        if self.confirmed:
            yield f"this is the roll for {self.confirmed.named}, whose result was claimed before it"
            yield self.outcome.working
        else:
            yield from super().workings()


ROLL = EntryType(
    "roll", Roll.read, DieJudgement, wording=ROLLING, roles=(Role.CALLED_FOR, Role.FOLLOW_UP, Role.ON_BEHALF)
)
