"""One roll on the fire table, and what each result does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from verifier.engine.position import ids
from verifier.rules.starter_kit.dice_roll import (
    Dice,
    DiceRoll,
    Results,
    RollReading,
    Term,
    sum_text,
    total,
    words,
)
from verifier.rules.starter_kit.fire.table import NO_EFFECT, column_name, result_named, result_of
from verifier.rules.starter_kit.morale import harm
from verifier.rules.starter_kit.morale.attack_effects import AttackEffects, TargetHex
from verifier.rules.starter_kit.morale.selection import select
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece

_BEST_ROLLS = ((1, 1), (1, 2))  # the first may cower
_HARMLESS = {NO_EFFECT, "PTC"}  # to a broken unit


class ColumnAndDrm(NamedTuple):
    """How an attack falls on one unit."""

    column: int
    terms: tuple[Term, ...]


class TableRoll(DiceRoll):
    purposes: ClassVar[tuple[str, ...]] = ("fire", "attack", "ift", "effect")
    dies_with_units = False

    def __init__(
        self,
        game: StarterKitGame,
        rollers: Sequence[Piece],
        subject: str,
        scene: TargetHex,
        blows: Mapping[Piece, ColumnAndDrm],
    ) -> None:
        super().__init__(game, rollers, subject)
        self.scene, self.blows = scene, blows
        self.affects = [unit for unit in blows if unit not in rollers]
        # How else it may fall, for all that the log shows; given whether a claim disputes it.
        self.other_blows: Callable[[bool], Iterable[Mapping[Piece, ColumnAndDrm]]] = lambda is_disputed: ()

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterator[Results]:
        return (self._results(dice, blows) for blows in self.other_blows(is_disputed))

    def accept(self, dice: Dice, claim: str, results: Results) -> Results:
        return (claim,)

    def leave_open(self, results: Results, others: Sequence[Results]) -> None:
        self.game.uncertainty.allow_rolls(self.blows, f"{self.subject} may have had another result")

    def _results(self, dice: Dice, blows: Mapping[Piece, ColumnAndDrm]) -> Results:
        return tuple(dict.fromkeys([self.result(dice, blow) for blow in blows.values()])) or (NO_EFFECT,)

    def claimed(self, word: str) -> str | None:
        return result_named(word)

    def shift(self, dice: Dice) -> int:
        """The columns lost to this roll."""
        return 0

    def result(self, dice: Dice, blow: ColumnAndDrm) -> str:
        return result_of(blow.column - self.shift(dice), sum(dice) + total(blow.terms))

    def read(self, dice: Dice) -> RollReading:
        return RollReading(self._results(dice, self.blows), partial(self._working, dice))

    def _working(self, dice: Dice) -> str:
        alike: dict[ColumnAndDrm, list[Piece]] = {}
        for unit, blow in self.blows.items():
            alike.setdefault(blow, []).append(unit)
        results = [self.result(dice, blow) for blow in alike]
        lines = [
            f"{sum_text(dice, blow.terms)} on {column_name(blow.column - self.shift(dice))}"
            f"{f' for {ids(units)}' * (len(alike) > 1)}: {'no effect' if result == NO_EFFECT else result}"
            for (blow, units), result in zip(alike.items(), results, strict=True)
        ]
        return "\n".join(lines) or "there is nobody to hit"

    def dismay(self) -> None:
        """A broken unit comes under DM if the attack could give it a morale check, however it turns out."""
        for unit, blow in self.blows.items():
            calm = unit.is_broken and Marker.DM not in unit.marks
            if calm and {self.result(dice, blow) for dice in _BEST_ROLLS} - _HARMLESS:
                self.game.position.mark(unit, Marker.DM)

    def play(self, dice: Dice, results: Results) -> None:
        rolled = {unit: self.result(dice, blow) for unit, blow in self.blows.items()} if dice else {}
        as_rolled = results[0] in rolled.values()
        struck: dict[str, list[Piece]] = {}
        for unit in self.blows:
            # A mover that an earlier roll has stopped short was never in the hex.
            if not unit.is_lost and (unit.hex == self.scene.place or unit in self.units):
                result = rolled[unit] if as_rolled else results[0]
                struck.setdefault(result, []).append(unit)
                if unit.is_broken and result not in _HARMLESS:
                    self.game.position.mark(unit, Marker.DM)
        self.game.phase.last_targets = list(self.blows)
        aftermath = AttackEffects(self.game, self.scene)
        # Leaders check first, even where their modifiers give them another result than the rest.
        for result, units in sorted(
            struck.items(), key=lambda each: not any(unit.is_leader for unit in each[1])
        ):
            _inflict(aftermath, result, units, self.blows[units[0]].column - self.shift(dice))
        aftermath.release()

    def lapse(self) -> None:
        """Each target is in doubt only as far as the best roll would have gone."""
        ways = [self.blows, *self.other_blows(False)]
        for unit in self.blows:
            results = {self.result(dice, blows[unit]) for blows in ways for dice in _BEST_ROLLS}
            if any("K" in result for result in results):
                cast_doubt(self.game, [unit], Doubt.HARMED, Doubt.REDUCED)
            elif results - _HARMLESS:
                cast_doubt(self.game, [unit], Doubt.HARMED)
            elif "PTC" in results and not unit.is_broken:
                cast_doubt(self.game, [unit], Doubt.PINNED)
        self.game.uncertainty.allow_rolls(self.units, f"no roll was made for {self.named}", at_risk=False)
        self.scene.then()


def _inflict(aftermath: AttackEffects, result: str, units: Sequence[Piece], column: int) -> None:
    if result == "PTC":
        aftermath.pin_checks(units, "pin task check", (0, ""))
    elif result.endswith("MC"):
        aftermath.morale_checks(
            units, result, (0 if result == "NMC" else int(result[0]), f"for the {result}")
        )
    elif result != NO_EFFECT:

        def strike(chosen: Sequence[Piece] | None) -> None:
            if chosen is not None and result.endswith("KIA"):
                _kill(aftermath, chosen, units, column)
            elif chosen is not None:
                _reduce(aftermath, chosen[0], units, int(result[-1]))
            aftermath.release()

        aftermath.hold()
        count = int(result[0]) if result.endswith("KIA") else 1
        select(aftermath.game, units, count, f"the {result}", strike)


def _kill(aftermath: AttackEffects, victims: Sequence[Piece], units: Sequence[Piece], column: int) -> None:
    for unit in victims:  # a charge that he was placing is still his, and shares his weapons' fate
        harm.spoil_charge(aftermath.game, unit)
    weapons = [weapon for unit in victims for weapon in unit.weapons]
    for unit in victims:
        aftermath.kill(unit)
    for unit in units:
        if unit.is_broken:
            aftermath.reduce(unit)
        elif not unit.is_lost:
            aftermath.break_unit(unit)
    for weapon in weapons:
        WeaponLoss(aftermath.game, weapon, column).owe()


def _reduce(aftermath: AttackEffects, victim: Piece, units: Sequence[Piece], number: int) -> None:
    aftermath.reduce(victim)
    checking = [unit for unit in units if not (unit is victim and unit.is_leader)]
    aftermath.morale_checks(checking, f"{number}MC", (number, f"for the {number}MC"))


class WeaponLoss(DiceRoll):
    dice = 1
    purposes = ("weapon", "destruction", "weapon-loss")
    claimable: ClassVar = words(eliminated="destroyed", malfunctioned="malfunction") | {"-": NO_EFFECT}

    def __init__(self, game: StarterKitGame, weapon: Piece, column: int) -> None:
        super().__init__(game, [weapon], f"the fate of {weapon.id}, whose holder was killed")
        self._column = column

    def read(self, dice: Dice) -> RollReading:
        result = result_of(self._column, dice[0])
        fate = "eliminated" if "KIA" in result else "malfunctioned" if "K" in result else NO_EFFECT
        said = "it is unharmed" if fate == NO_EFFECT else f"it is {fate}"
        return RollReading((fate,), f"{dice[0]} on {column_name(self._column)} is {result}, so {said}")

    def play(self, dice: Dice, results: Results) -> None:
        if "eliminated" in results:
            self.game.eliminate(self.units)
        elif "malfunctioned" in results:
            harm.malfunction(self.game, self.units[0])

    def lapse(self) -> None:
        self.game.uncertainty.doubt(self.units, Doubt.MALFUNCTIONED)
        super().lapse()
