"""A moving stack, and the exit entry. Its rules are in movement.py, rivers.py and zones.py."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from verifier.engine.entries import NOTHING, Journey, Raw, Units
from verifier.engine.entry_types import EXITING, EntryType, Role
from verifier.engine.evidence import Mark
from verifier.engine.movement import ExitJudgement, MoveRules
from verifier.engine.routes import Step, Token
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.movement import forced_allowance
from verifier.rules.russia_1812.units import Formation
from verifier.rules.russia_1812.zones import cavalry_penalty


class MoveEntry(NamedTuple):
    journey: Journey
    march: int
    claims: Raw
    dice: tuple[int, ...] = ()

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(
            Journey.read(raw), raw.get("march", 1), raw.get("claims", NOTHING), tuple(raw.get("dice", ()))
        )


class StackMove(MoveRules[Formation]):
    """A moving stack. Its state is whether it has entered a hex in this phase."""

    game: Russia1812Game

    def __init__(self, game: Russia1812Game, move: MoveEntry) -> None:
        super().__init__(game, game.units_named(move.journey.units))
        self.start = self.carries_on and self.spent_before(self.units[0]) > 0
        self._side = self.units[0].side
        self._march = move.march
        self._enemy_posts = game.position.enemy_posts[self._side]
        self._has_riders = any(unit.mounted for unit in self.units)

    def ceiling(self) -> int:
        return min(self.allowance(unit, ()) - self.spent_before(unit) for unit in self.units)

    def least_cost(self, here: Hex, there: Hex) -> int | None:
        return None if there in self._enemy_posts else self.game.ground.step(here, there).cost

    def step(self, here: Hex | None, state: bool, token: Token) -> Step:
        assert not isinstance(token, str)
        game = self.game
        step = game.ground.step(here, token)
        if here is not None and not self._enemy_posts.isdisjoint(neighbours(here)):
            step = game.zones.step_from(here, self.units, step, state)
        if token in self._enemy_posts:
            enemies = game.position.enemies_at(token, self._side)
            step = step._replace(faults=(*step.faults, self.held_by_enemy(token, enemies)))
        return step

    def exit_step(self, here: Hex) -> Step:
        return self.game.zones.step_from(here, self.units, super().exit_step(here), bool(self.start))

    def steps_of(self, unit: Formation, steps: Sequence[Step]) -> Sequence[Step]:
        if unit.mounted or not self._has_riders:
            return steps
        # Only riders can buy their way out of a zone. For the rest it is a fault, and has no price.
        penalty = cavalry_penalty()
        return [
            step._replace(cost=step.cost - penalty[0], charges=step.charges[:-1])
            if step.charges[-1] == penalty
            else step
            for step in steps
        ]

    def surroundings(self, hexes: Sequence[Hex]) -> Iterator[Mark]:
        return self.game.zones.near(hexes, self._side)

    def memo(self, unit: Formation, steps: Sequence[Step]) -> int:
        """A forced march, or the lack of one, is settled when the move starts."""
        return int(self.earlier[unit].memo) if self.carries_on else self._march

    def allowance(self, unit: Formation, steps: Sequence[Step]) -> int:
        return forced_allowance(unit, self.memo(unit, steps))

    def allowance_working(self, unit: Formation, steps: Sequence[Step]) -> str:
        march = self.memo(unit, steps)
        if self.carries_on and unit.march and unit.march.result and not unit.march.result.succeeds:
            return "its forced march failed"
        terms = [f"{unit.movement} x {march} for a forced march"] if march > 1 else []
        if self._march > march:
            terms.append(f"a march of {self._march} had to be declared when the move started")
        return "; ".join(terms)

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        self.game.march(self.units, hexes_of(tokens))


def hexes_of(tokens: Sequence[Token]) -> list[Hex]:
    return [token for token in tokens if not isinstance(token, str)]


def judge_exit(game: Russia1812Game, entry: Units) -> ExitJudgement:
    game.units_on_map(entry.units)
    return ExitJudgement(StackMove(game, MoveEntry(Journey(entry.units, (), None), 1, NOTHING)))


EXIT = EntryType("exit", Units.read, judge_exit, wording=EXITING, roles=(Role.RELOCATES,))
