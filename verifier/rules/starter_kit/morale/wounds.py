"""Casualty reduction of a leader: a die decides whether he is wounded or killed."""

from collections.abc import Callable
from typing import ClassVar

from verifier.engine.conditions import cites
from verifier.engine.dice_roll import Dice, Results, RollReading
from verifier.rules.starter_kit.dice_roll import StarterKitRoll, sum_text, total, words
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece

_FATAL_WOUND = 5


class WoundRoll(StarterKitRoll):
    dice = 1
    purposes = ("wound", "wound-severity")
    claimable: ClassVar = words(wounded="wound pass", eliminated="dead killed kia fail")

    def __init__(
        self,
        game: StarterKitGame,
        leader: Piece,
        kill: Callable[[Piece], None],
        then: Callable[[Piece], None],
    ) -> None:
        super().__init__(game, [leader], f"the wound of {leader.id}")
        self.leader, self._kill, self._then = leader, kill, then

    @cites("Starter Kit 3.2.3")
    def read(self, dice: Dice) -> RollReading:
        """A die of 5 or more kills the leader, and a lower one wounds him; +1 if he is already wounded."""
        terms = [(1, "already wounded")] if Marker.WOUNDED in self.leader.marks else []
        result = "eliminated" if sum(dice) + total(terms) >= _FATAL_WOUND else "wounded"
        return RollReading((result,), f"{sum_text(dice, terms)}; {_FATAL_WOUND} or more kills: {result}")

    def other_results(self, dice: Dice, *, is_disputed: bool) -> list[Results]:
        leader = self.leader
        in_doubt = Marker.WOUNDED not in leader.marks and self.game.uncertainty.may_be(leader, Doubt.REDUCED)
        return [self.read((dice[0] + 1,)).results] if in_doubt else []

    def play(self, dice: Dice, results: Results) -> None:
        if "eliminated" in results:
            self._kill(self.leader)
        else:
            self.game.position.mark(self.leader, Marker.WOUNDED)

    def lapse(self) -> None:
        cast_doubt(self.game, self.units, Doubt.HARMED, Doubt.REDUCED)
        self.finish()

    def finish(self) -> None:
        self._then(self.leader)
