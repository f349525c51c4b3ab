"""What infantry spends MF on without leaving its hex."""

from collections.abc import Iterator, Sequence

from verifier.engine.conditions import Condition
from verifier.engine.entries import NOTHING
from verifier.engine.movement import MoveJudgement
from verifier.engine.owed import Outcome
from verifier.engine.routes import CostItem, Step
from verifier.engine.travel import on_the_spot
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, distance
from verifier.rules.starter_kit.dice_roll import total
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.movement.infantry import InfantryMove
from verifier.rules.starter_kit.movement.infantry_rules import is_unfit
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Piece


class InHexJudgement(MoveJudgement):
    """It is part of a move, so it can begin one or carry one on, and can be fired at."""

    outcome: Outcome | None = None

    def __init__(
        self,
        game: StarterKitGame,
        listed: Sequence[Piece],
        entry: UnitAction,
        token: str,
        costs: tuple[CostItem, ...],
    ) -> None:
        self.game = game
        units = list(dict.fromkeys(game.weapons.holder_of(piece) or piece for piece in listed))
        self.unit = unit = units[0]
        # Those who could still move with it are not left behind by this.
        joining = unit in game.may_carry_on
        self.company = [
            other
            for other in game.position.at(game.hex_of(unit))
            if other.side == unit.side
            and other.is_infantry
            and not is_unfit.test(game, other)
            and (other in game.may_carry_on if joining else other not in game.progress)
        ]
        self.were_moving = [other for other in game.moving if joining and other.hex == unit.hex]
        self.moved_last = unit in self.were_moving
        self.move = move = InfantryMove(game, units, entry.manner, self.company)
        self.step = Step(token, unit.hex, True, total(costs), costs, ())
        super().__init__(move, on_the_spot(move, self.step), NOTHING)

    def add(self, *faults: Fault | None, outcome: Outcome | None = None) -> None:
        self.outcome = outcome
        # What is not infantry fails at what it tries to do, and that one finding is enough.
        moving = self.faults if self.unit.is_infantry else ()
        self.faults = [*moving, *filter(None, faults), *(outcome.faults if outcome else ())]

    def reach_fault(self, rule: Condition[[int], str | None], doing: str, target: Hex) -> Fault | None:
        game, unit = self.game, self.unit
        if within := rule.test(distance(game.hex_of(unit), target)):
            attempt = f"{unit.id} {doing} from {game.where(unit)} to {game.names[target]}"
            return rule.fault(f"{attempt}, but can reach only {within}", ("target",))
        return None

    def apply(self) -> None:
        if self.unit.is_infantry:
            super().apply()

    def play(self) -> None:
        game = self.game
        if not self.stray:
            game.may_carry_on = list(dict.fromkeys([*game.may_carry_on, *self.company]))
            game.moving = list(dict.fromkeys([*game.moving, *self.were_moving]))
        expenditure = self.move.stay(self.step.cost, moved_last=self.moved_last)
        self.work()
        if self.outcome:
            self.outcome.apply()
        expenditure.run()

    def work(self) -> None:
        """Whatever it does that needs no roll."""

    def workings(self) -> Iterator[str]:
        yield from super().workings()
        if self.outcome:
            yield from self.outcome.working.splitlines()
