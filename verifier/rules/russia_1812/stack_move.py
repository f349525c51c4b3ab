"""Movement: terrain, rivers, zones of control and the allowance."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from verifier.engine.entries import NOTHING, Journey, Raw, Units
from verifier.engine.evidence import Mark
from verifier.engine.exits import ExitJudgement
from verifier.engine.movement import EXIT, MoveRules
from verifier.engine.routes import CostItem, Step, Token
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.codes import ZOC_STOP, ZOC_TO_ZOC
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.units import PARTIAL, TOTAL, UNCONTROLLED, Formation

_DISENGAGING: CostItem = (4, "leaving a partial zone")


def _disengaging(step: Step) -> Step:
    return step._replace(cost=step.cost + _DISENGAGING[0], charges=(*step.charges, _DISENGAGING))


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
        self._on_foot = [unit for unit in self.units if not unit.mounted]
        self._has_riders = len(self._on_foot) < len(self.units)

    def ceiling(self) -> int:
        return min(self.allowance(unit, ()) - self.spent_before(unit) for unit in self.units)

    def least_cost(self, here: Hex, there: Hex) -> int | None:
        if there in self.game.enemy_posts[self._side]:
            return None
        return self.game.ways_from[here].steps[there].cost

    def step(self, here: Hex | None, state: bool, token: Token) -> Step:
        assert not isinstance(token, str)
        game = self.game
        step = game.ways_from.into(token) if here is None else game.ways_from[here].steps[token]
        if here is not None and (control := game.control(here, self._side)):
            faults = (
                self._leaving_zone(here, control, token) if state else self._starting_in_zone(here, token)
            )
            if state and control == PARTIAL and self._has_riders:
                step = _disengaging(step)
            if faults:
                step = step._replace(faults=faults)
        if token in game.enemy_posts[self._side]:
            enemies = game.position.enemies_at(token, self._side)
            step = step._replace(faults=(*step.faults, self.held_by_enemy(token, enemies)))
        return step

    def exit_step(self, here: Hex) -> Step:
        """Nobody controls what lies off the map, so only a zone entered in this phase hinders an exit."""
        step = super().exit_step(here)
        control = self.game.control(here, self._side) if self.start else UNCONTROLLED
        if control == PARTIAL and self._has_riders:
            step = _disengaging(step)
        return step._replace(faults=self._leaving_zone(here, control, EXIT))

    def _bound_by(self, control: int) -> Formation | None:
        """A unit of the stack that such control binds: any unit if it is total, one on foot if partial."""
        bound = () if control == UNCONTROLLED else self.units if control == TOTAL else self._on_foot
        return bound[0] if bound else None

    def _leaving_zone(self, here: Hex, control: int, there: Token) -> tuple[Fault, ...]:
        unit, names = self._bound_by(control), self.game.names
        if unit is None:
            return ()
        onward = "off the map" if isinstance(there, str) else f"to {names[there]}"
        message = (
            f"{unit.id} ({unit.type}) goes on from {names[here]} {onward}, but must stop in "
            f"{names[here]}, under {self.game.control_text(here, self._side)}"
        )
        return (ZOC_STOP.fault(message, unit=unit.id, hex=names[here]),)

    def _starting_in_zone(self, here: Hex, there: Hex) -> tuple[Fault, ...]:
        game = self.game
        unit = self._bound_by(game.control(there, self._side))
        if unit is None:
            return ()
        message = (
            f"{unit.id} ({unit.type}) starts in {game.names[here]}, "
            f"under {game.control_text(here, self._side)}, "
            f"so its first hex must be {'free of total control' if unit.mounted else 'uncontrolled'}, "
            f"but {game.names[there]} is under {game.control_text(there, self._side)}"
        )
        return (ZOC_TO_ZOC.fault(message, unit=unit.id, hex=game.names[there]),)

    def steps_of(self, unit: Formation, steps: Sequence[Step]) -> Sequence[Step]:
        if unit.mounted or not self._has_riders:
            return steps
        # Only riders can buy their way out of a zone. For the rest it is a fault, and has no price.
        return [
            step._replace(cost=step.cost - _DISENGAGING[0], charges=step.charges[:-1])
            if step.charges[-1] is _DISENGAGING
            else step
            for step in steps
        ]

    def surroundings(self, hexes: Sequence[Hex]) -> Iterator[Mark]:
        return self.game.zones_near(hexes, self._side)

    def memo(self, unit: Formation, steps: Sequence[Step]) -> int:
        """A forced march, or the lack of one, is settled when the move starts."""
        return int(self.earlier[unit].memo) if self.carries_on else self._march

    def allowance(self, unit: Formation, steps: Sequence[Step]) -> int:
        return 2 * unit.movement * self.memo(unit, steps)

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
