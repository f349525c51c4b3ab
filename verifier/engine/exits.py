"""Leaving the map. An exit is the last step of a move."""

from collections.abc import Iterator, Sequence
from typing import Any

from verifier.engine.codes import CANNOT_EXIT
from verifier.engine.conditions import cites
from verifier.engine.entries import NOTHING
from verifier.engine.game import Game
from verifier.engine.movement import MoveJudgement, MoveRules
from verifier.engine.position import Unit
from verifier.engine.travel import on_the_spot
from verifier.findings import Fault
from verifier.text.prose import listing


@cites(CANNOT_EXIT)
def exit_faults(game: Game[Any], units: Sequence[Unit]) -> Iterator[Fault]:
    """A unit leaves the map only from an exit that the scenario gives its side."""
    for unit in units:
        exits = game.victory.exits(unit.side)
        if unit.hex not in exits:
            names = listing(game.names[place] for place in sorted(exits))
            but = f"the {unit.side} exits are {names}" if exits else f"the scenario gives {unit.side} no exit"
            message = f"{unit.id} leaves the map from {game.where(unit)}, but {but}"
            yield CANNOT_EXIT.fault(message, ("units",), unit=unit.id, hex=game.where(unit))


class ExitJudgement(MoveJudgement):
    def __init__(self, move_rules: MoveRules[Any]) -> None:
        step = move_rules.exit_step(move_rules.game.hex_of(move_rules.units[0]))
        super().__init__(move_rules, on_the_spot(move_rules, step), NOTHING)
        self.faults = [*self.faults, *exit_faults(move_rules.game, move_rules.units)]

    def play(self) -> None:
        self.move_rules.game.take_off(self.move_rules.units)
