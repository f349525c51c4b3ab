"""A move that is a forced march, and its roll.

The path of a forced march is what the units attempt. While its roll is owed they are shown at its end, but
have taken control of nothing on the way.
"""

from collections.abc import Iterator, Sequence

from verifier.engine.conditions import cites
from verifier.engine.dice_roll import Dice, DiceRoll, Results, RollReading
from verifier.engine.entries import NOTHING
from verifier.engine.game import Progress
from verifier.engine.judgement import ActualValue
from verifier.engine.movement import MoveJudgement
from verifier.engine.position import ids
from verifier.engine.routes import Step
from verifier.engine.travel import Trip
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.codes import ERRATA
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.movement import allowance
from verifier.rules.russia_1812.options import MarchResult
from verifier.rules.russia_1812.stack_move import MoveEntry, StackMove, hexes_of
from verifier.rules.russia_1812.units import ForcedMarch

_FORCED_MARCH = f"{ERRATA}, forced march"
MARCH_TABLE = "1812, the scenario's table for forced marches"


class ForcedMarchJudgement(MoveJudgement):
    """The first entry of a forced march."""

    def __init__(self, stack: StackMove, trip: Trip, move: MoveEntry) -> None:
        super().__init__(stack, trip, move.claims)
        self._game, self._dice = stack.game, move.dice
        self._roll = MarchRoll(stack, trip, move.march)

    def play(self) -> None:
        game, roll, units = self._game, self._roll, self.move_rules.units
        for unit in units:
            unit.march = roll.march
        if not roll.table:
            game.uncertainty.take_on_trust(f"the scenario has no table for {roll.subject}")
            super().play()
            return
        for unit in units:
            game.position.put(unit, roll.hexes[-1])
        game.entered.add(roll.hexes[-1])
        roll.attempt(self._dice, NOTHING).apply()

    def workings(self) -> Iterator[str]:
        yield from super().workings()
        if not self._roll.table:
            yield "the scenario has no table for this forced march, so it is taken on trust"
        elif self._dice:
            yield self._roll.read(self._dice).working
        else:
            yield "the roll for the forced march is owed"


class MarchRoll(DiceRoll):
    """One die serves the whole stack, for the whole move."""

    game: Russia1812Game
    dice = 1
    purposes = ("march",)
    plays_wrong_claim = False

    def __init__(self, stack: StackMove, trip: Trip, multiple: int) -> None:
        game = stack.game
        super().__init__(game, stack.units, f"the forced march of {ids(stack.units)}")
        self._stack, self._steps, self._multiple = stack, trip.steps, multiple
        self.table = game.march_table.get(multiple, ())
        self.march = ForcedMarch(game.entry, game.now, stack.units)
        self.hexes = hexes_of(trip.tokens)
        self._came_from = {unit: (unit.hex, unit.last_hex) for unit in stack.units}

    def read(self, dice: Dice) -> RollReading:
        result = self.table[dice[0] - 1]
        return RollReading(
            (result.name,), f'{self._rolled(dice)} gives "{result.name}": {self._effect(result)}'
        )

    def actual_result(self, dice: Dice, reading: RollReading) -> ActualValue:
        return ActualValue(reading.results[0], self._rolled(dice))

    def _rolled(self, dice: Dice) -> str:
        return f"a roll of {dice[0]} for a march of {self._multiple}"

    def _effect(self, result: MarchResult) -> str:
        effect = "the march is made"
        if not result.succeeds:
            hexes = self._hexes_on_failure()
            end = f"ends in {self.game.names[hexes[-1]]}" if hexes else "enters no hex"
            effect = f"on the usual allowance the move {end}"
        return f"{effect}, and one of the units must be lost" if result.costs_a_unit else effect

    @cites(_FORCED_MARCH)
    def play(self, dice: Dice, results: Results) -> None:
        """A forced march is an attempt, which can fail, and can cost a unit."""
        game, stack = self.game, self._stack
        result = self.march.result = self.table[dice[0] - 1]
        if result.costs_a_unit:
            game.owed.duties.append(self.march)
        if result.succeeds:
            self._go(self.hexes)
            return
        hexes = self._hexes_on_failure()
        for unit in stack.units:
            game.progress[unit] = Progress(self.entry, stack.cost(unit, self._steps[: len(hexes)]), 1)
        self._go(hexes)

    def lapse(self) -> None:
        self._go(self.hexes)

    @cites(MARCH_TABLE)
    def _hexes_on_failure(self) -> list[Hex]:
        """A stack that fails stops in the last hex that all of it can reach as usual, and has room in."""
        steps = self._steps
        if self._affordable(steps):
            return self.hexes  # a path that could not be followed is played as written
        count = 0
        while self._affordable(steps[: count + 1]):
            count += 1
        while count and not self.game.has_room(self.hexes[count - 1], self._stack.units):
            count -= 1
        return self.hexes[:count]

    def _affordable(self, steps: Sequence[Step]) -> bool:
        return all(self._stack.cost(unit, steps) <= allowance(unit) for unit in self._stack.units)

    def _go(self, hexes: Sequence[Hex]) -> None:
        """Make the move in earnest, from where it began. An edit may have put some units elsewhere."""
        units = [unit for unit in self._stack.units if unit.hex == self.hexes[-1]]
        for unit in units:
            origin, last_hex = self._came_from[unit]
            self.game.position.put(unit, origin)
            unit.last_hex = last_hex
        if units and hexes:
            self.game.march(units, hexes)
        elif units and units[0].hex is not None:
            self.game.entered.add(units[0].hex)  # others may have come in, counting on the room
