"""A leader who steps forward after a roll of 2."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import ClassVar

from verifier.engine.conditions import cites
from verifier.engine.dice_roll import Dice, Results, RollReading
from verifier.engine.position import Deployment
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.dice_roll import StarterKitRoll, Term, sum_text, total
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.pieces import Infantry, Piece

_SOURCE = "Starter Kit 5.3"
CREATING_ROLL = 2
_NOBODY = "-"
_BY_ROLL = ("8-1", "8-0", "8-0", "7-0", "7-0", "6+1", _NOBODY)  # from 1 or less to 7 or more
_BY_NATION = {"american": -1, "british": -1, "german": -1, "italian": 1, "russian": 1}


@cites(_SOURCE)
def creation_modifiers(unit: Infantry) -> Iterator[Term]:
    """The die is modified for the unit's nationality, for a high or low morale, and if it is broken."""
    if unit.nation:
        yield _BY_NATION.get(unit.nation, 0), unit.nation
    if unit.morale <= 6:
        yield 1, f"morale {unit.morale}"
    if unit.morale >= 8:
        yield -1, f"morale {unit.morale}"
    if unit.is_broken:
        yield 1, "broken"


@cites(_SOURCE)
def best_creator(units: Sequence[Infantry]) -> Infantry | None:
    """Of several units that attack together, the one with the best modifiers rolls for the leader."""

    def rank(unit: Infantry) -> tuple[int, int, str]:
        return total(list(creation_modifiers(unit))), -unit.counter.firepower, unit.id

    return min((unit for unit in units if unit.is_mmc), key=rank, default=None)


@cites(_SOURCE)
def leader_for(final: int) -> str:
    """The lower the final roll, the better the leader; on 7 or more there is none."""
    return _BY_ROLL[min(max(final, 1), len(_BY_ROLL)) - 1]


class LeaderCreation(StarterKitRoll):
    dice = 1
    purposes = ("leader-creation", "leader")
    claimable: ClassVar = {name: name for name in _BY_ROLL} | {"none": _NOBODY}
    dies_with_units = False

    def __init__(
        self,
        game: StarterKitGame,
        unit: Infantry,
        place: Hex,
        terms: Sequence[Term] = (),
        then: Callable[[Piece | None], None] = lambda leader: None,
        sequel: str = "",
    ) -> None:
        """Made before the unit's own roll is played, since its state then is what counts."""
        super().__init__(game, [unit], f"the creation of a leader by {unit.id}")
        self._unit, self._place, self._then, self._sequel = unit, place, then, sequel
        self._terms = [*creation_modifiers(unit), *terms]

    def read(self, dice: Dice) -> RollReading:
        name = leader_for(dice[0] + total(self._terms))
        working = f"{sum_text(dice, self._terms)}: {'no leader' if name == _NOBODY else name}"
        return RollReading((name,), f"{working}\n{self._sequel}".strip())

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterator[Results]:
        if self.game.uncertainty.may_be(self.units[0], Doubt.REDUCED):  # so its morale may be lower
            yield self.read((dice[0] + 1,)).results

    def play(self, dice: Dice, results: Results) -> None:
        self._then(None if results[0] == _NOBODY else self._create(results[0]))

    def _create(self, name: str) -> Piece:
        game, unit = self.game, self._unit
        ids = (f"{unit.id[:90]}-leader{number if number > 1 else ''}" for number in count(1))
        free = next(each for each in ids if each not in game.position.units)
        deployment = Deployment(free, unit.side, self._place, frozenset(), None)
        leader = Infantry(deployment, unit.nation, game.tray.named(unit.nation, name))
        leader.elr = unit.elr
        game.add_unit(leader)
        game.place([leader], self._place)
        return leader

    def lapse(self) -> None:
        super().lapse()
        self._then(None)
