"""Moves, and the roll for one that is a forced march.

The path of a forced march is what the units attempt. While its roll is owed they are shown at its end, but
have taken control of nothing on the way.
"""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NOT_DUE
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.game import Progress
from verifier.engine.judgement import ActualValue, claim_faults, wrong_claims
from verifier.engine.movement import MoveJudgement
from verifier.engine.owed import Outcome, OwedRoll
from verifier.engine.position import doing, ids
from verifier.engine.routes import Step
from verifier.engine.travel import Trip, travel
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.options import MarchResult
from verifier.rules.russia_1812.stack_move import MoveEntry, StackMove, hexes_of
from verifier.rules.russia_1812.units import ForcedMarch, Formation


def judge_move(game: Russia1812Game, move: MoveEntry) -> MoveJudgement:
    column = StackMove(game, move)
    trip = travel(column, move.journey)
    if move.march > 1 and not column.carries_on:
        judgement: MoveJudgement = ForcedMarchJudgement(column, trip, move)
    else:
        judgement = MoveJudgement(column, trip, move.claims)
        if move.dice:
            message = f"a die is given with the move of {ids(column.units)}, but it starts no forced march"
            judgement.faults = [*judgement.faults, NOT_DUE.fault(message, ("dice",))]
    if stray := judgement.stray:
        owed = (unit.retreat for unit in column.units if unit.retreat and unit.retreat.debtors())
        if retreat := next((each for each in owed if each.battle.bout == game.bout), None):
            message = (
                f"{doing(column.units, 'move')} in {game.now}, but {retreat.describe()}; the move is taken "
                'for that retreat, whose type should be "retreat"'
            )
            judgement.stray = stray._replace(fault=stray.fault._replace(message=message))
    return judgement


class ForcedMarchJudgement(MoveJudgement):
    """The first entry of a forced march. One roll serves the whole stack, for the whole move."""

    def __init__(self, column: StackMove, trip: Trip, move: MoveEntry) -> None:
        super().__init__(column, trip, move.claims)
        self._column, self._game, self._move = column, column.game, move
        self._results = column.game.march_table.get(move.march)
        self._march = ForcedMarch(column.game.entry, column.game.now, column.units)
        self._hexes = hexes_of(trip.tokens)
        self._subject = f"the forced march of {ids(column.units)}"
        self._came_from = {unit: (unit.hex, unit.last_hex) for unit in column.units}

    def play(self) -> None:
        game, units = self._game, self._column.units
        for unit in units:
            unit.march = self._march
        if self._results is None:
            game.uncertainty.take_on_trust(f"the scenario has no table for {self._subject}")
            super().play()
            return
        for unit in units:
            game.position.put(unit, self._hexes[-1])
        game.entered.add(self._hexes[-1])
        if self._move.dice:
            self._read(self._move.dice, NOTHING).apply()
            return
        game.owed.add_roll(
            OwedRoll(
                game.entry,
                units[0].side,
                tuple(units),
                ("march",),
                1,
                game.now.phase,
                self._subject,
                self._read,
                lapse=lambda: self._go(self._hexes),
            )
        )

    def _read(self, dice: tuple[int, ...], claims: Raw) -> Outcome:
        assert self._results
        result = self._results[dice[0] - 1]
        rolled = f"a roll of {dice[0]} for a march of {self._move.march}"
        actual_values = {"result": ActualValue(result.name, rolled)}
        faults = list(claim_faults(self._subject, claims, actual_values, wrong_claims(claims, actual_values)))
        words = f'{rolled} gives "{result.name}": {self._effect(result)}'
        return Outcome(faults, words, lambda: self._conclude(result))

    def _effect(self, result: MarchResult) -> str:
        effect = "the march is made"
        if not result.succeeds:
            hexes = self._hexes_on_failure()
            end = f"ends in {self._game.names[hexes[-1]]}" if hexes else "enters no hex"
            effect = f"on the usual allowance the move {end}"
        return f"{effect}, and one of the units must be lost" if result.costs_a_unit else effect

    def _affordable(self, steps: Sequence[Step]) -> bool:
        return all(self._column.cost(unit, steps) <= 2 * unit.movement for unit in self._column.units)

    def _hexes_on_failure(self) -> list[Hex]:
        """Up to the last hex that the whole stack can reach on its usual allowance, and has room in."""
        steps = self.trip.steps
        if self._affordable(steps):
            return self._hexes  # a path that could not be followed is played as written
        count = 0
        while self._affordable(steps[: count + 1]):
            count += 1
        while count and not self._game.has_room(self._hexes[count - 1], self._column.units):
            count -= 1
        return self._hexes[:count]

    def _conclude(self, result: MarchResult) -> None:
        game, column = self._game, self._column
        self._march.result = result
        if result.costs_a_unit:
            game.owed.duties.append(self._march)
        if result.succeeds:
            self._go(self._hexes)
            return
        hexes = self._hexes_on_failure()
        for unit in column.units:
            game.progress[unit] = Progress(
                self._march.entry, column.cost(unit, self.trip.steps[: len(hexes)]), 1
            )
        self._go(hexes)

    def _go(self, hexes: Sequence[Hex]) -> None:
        """Make the move in earnest, from where it began. An edit may have put some units elsewhere."""
        units: list[Formation] = [unit for unit in self._column.units if unit.hex == self._hexes[-1]]
        for unit in units:
            origin, last_hex = self._came_from[unit]
            self._game.position.put(unit, origin)
            unit.last_hex = last_hex
        if units and hexes:
            self._game.march(units, hexes)
        elif units and units[0].hex is not None:
            self._game.entered.add(units[0].hex)  # others may have come in, counting on the room

    def workings(self) -> Iterator[str]:
        yield from super().workings()
        if self._results is None:
            yield "the scenario has no table for this forced march, so it is taken on trust"
        elif self._move.dice:
            yield self._read(self._move.dice, NOTHING).working
        else:
            yield "the roll for the forced march is owed"
