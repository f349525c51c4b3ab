"""What can strand a vehicle: bog, the attempt to get free, and an engine that fails."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from verifier.engine.entry_types import EntryType, Wording
from verifier.engine.game import Progress
from verifier.engine.judgement import Judgement, out_of_turn
from verifier.rules.starter_kit.codes import cannot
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
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.morale.attack_effects import TargetHex
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.records import Approach
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece, Vehicle

_STRANDS_AT = 12
_GROUND_PRESSURE = {"low": 0, "normal": 1, "high": 2}
_MIRES_AT = 5
_REMOVAL = "bog-removal"

# How much of its move a vehicle has made. It may always go one hex without turning, whatever that costs.
FRESH, ONE_HEX, MORE = range(3)


def may_be_free(game: StarterKitGame, vehicle: Piece) -> bool:
    """It has tried to get free, and the log does not show with what luck."""
    return game.uncertainty.may_be(vehicle, Doubt.FREED) or game.uncertainty.awaits_roll(vehicle, _REMOVAL)


def bog_terms(vehicle: Vehicle) -> list[Term]:
    pressure = vehicle.ground_pressure
    return [
        (_GROUND_PRESSURE[pressure], f"{pressure} ground pressure"),
        (int(not vehicle.is_tracked), "not fully tracked"),
    ]


class StrandingRoll(DiceRoll):
    """A bog check, or the roll of an unreliable vehicle when it starts."""

    purposes = ("bog", "bog-check", "start", "reliability")
    claimable: ClassVar = words(
        **{"pass": "passed ok -", "fail": "failed bog bogged immobilised immobilized"}
    )

    def __init__(
        self,
        scene: TargetHex,
        game: StarterKitGame,
        subject: str,
        terms: Sequence[Term],
        strand: Callable[[], None],
    ) -> None:
        super().__init__(game, scene.movers, subject)
        self._scene, self._terms, self._strand = scene, terms, strand

    def read(self, dice: Dice) -> RollReading:
        return stranding(dice, self._terms)

    def play(self, dice: Dice, results: Results) -> None:
        if "fail" in results:
            self._scene.halt(self.units[0])
            self._strand()

    def lapse(self) -> None:
        if self._terms:  # a roll to start has none, and cannot bog it
            self.game.uncertainty.doubt(self.units, Doubt.BOGGED)
        super().lapse()

    def finish(self) -> None:
        self._scene.then()


def stranding(dice: Dice, terms: Sequence[Term]) -> RollReading:
    result = "fail" if sum(dice) + total(terms) >= _STRANDS_AT else "pass"
    return RollReading((result,), f"{sum_text(dice, terms)}; {_STRANDS_AT} or more fails: {result}")


class Unbogging(DiceRoll):
    purposes = (_REMOVAL, "bog")
    claimable: ClassVar = words(freed="free pass", mired="", immobilised="immobilized")

    def __init__(self, game: StarterKitGame, vehicle: Piece) -> None:
        super().__init__(game, [vehicle], f"the attempt to free {vehicle.id}")
        self._vehicle = vehicle
        self._is_tracked = isinstance(vehicle, Vehicle) and vehicle.is_tracked

    def _cost(self, dice: Dice) -> int:
        return dice[0] * dice[1] * (1 if self._is_tracked else 2)

    def read(self, dice: Dice) -> RollReading:
        terms = [(int(Marker.MIRED in self._vehicle.marks), "mired")]
        final = dice[0] + total(terms)
        result = "freed" if final < _MIRES_AT else "mired" if final == _MIRES_AT else "immobilised"
        cost = f"{dice[0]} x {dice[1]}{'' if self._is_tracked else ' x 2'} = {self._cost(dice)} MP"
        return RollReading(
            (result,), f"the start costs {cost}; the coloured die is {sum_text(dice[:1], terms)}: {result}"
        )

    def play(self, dice: Dice, results: Results) -> None:
        game, vehicle = self.game, self._vehicle
        game.uncertainty.resolve(vehicle)
        if vehicle.hex is None or not isinstance(vehicle, Vehicle):
            return
        if "freed" not in results:
            game.position.mark(vehicle, results[0])
            return
        game.position.set_marks(vehicle, (vehicle.marks - {Marker.BOGGED, Marker.MIRED}) | {Marker.MOTION})
        spent = 2 * min(self._cost(dice), vehicle.mp) if dice else 2
        game.progress[vehicle] = Progress(self.entry, spent, MORE)
        game.approach.spend(spent)

    def lapse(self) -> None:
        cast_doubt(self.game, self.units, Doubt.FREED)


class BogRemovalJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        self.game = game
        self.actors = self.units = game.units_on_map(entry.units)
        self.vehicle = vehicle = self.units[0]
        self.stray = out_of_turn(game, self.units, "try to get free", (Phase.MOVEMENT,), game.now.side)
        self.outcome = Unbogging(game, vehicle).attempt(entry.dice, entry.claims)
        self.faults = [*filter(None, [cannot(vehicle, "try to get free", self._bar())]), *self.outcome.faults]

    def _bar(self) -> str | None:
        vehicle = self.vehicle
        if len(self.units) > 1:
            return "one vehicle tries at a time"
        if not isinstance(vehicle, Vehicle) or not (
            vehicle.is_bogged or self.game.uncertainty.may_be(vehicle, Doubt.BOGGED)
        ):
            return "it is not bogged"
        if (progress := self.game.progress.get(vehicle)) and progress.memo != FRESH:  # hatches are no move
            return f"that must open its move, which began at entry {progress.entry}"
        return unable(self.game, vehicle, Marker.IMMOBILISED, Marker.PREP_FIRE)

    def apply(self) -> None:
        game, vehicle = self.game, self.vehicle
        if not vehicle.is_vehicle:
            return
        game.progress[vehicle] = Progress(game.entry, 0, MORE)
        if game.uncertainty.may_be(vehicle, Doubt.BOGGED):
            game.position.set_marks(vehicle, (vehicle.marks - {Marker.MOTION}) | {Marker.BOGGED})
        if not self.stray:
            game.may_carry_on = game.moving = [vehicle]
            game.approach = Approach()
        game.forces.driven.add(vehicle)
        self.outcome.apply()

    def workings(self) -> Iterator[str]:
        yield from self.outcome.working.splitlines()


BOG_REMOVAL_ENTRY = EntryType(
    "bog-removal", UnitAction.read, BogRemovalJudgement, wording=Wording("unbogs, unbog, bog removal")
)
