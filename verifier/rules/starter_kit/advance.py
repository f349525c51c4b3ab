"""The advance phase: one hex, even into the enemy's."""

from collections.abc import Iterator

from verifier.engine.codes import MOVED_TWICE
from verifier.engine.entries import Placement
from verifier.engine.routes import sum_of_charges
from verifier.engine.ruling import Ruling, out_of_turn
from verifier.engine.travel import arrival_faults
from verifier.findings import Fault
from verifier.hexes.coordinates import adjacent, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.prose import counted, halves
from verifier.rules.starter_kit.codes import CANNOT_MOVE
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.infantry import Patrol, stray_weapons, without_carried_weapons
from verifier.rules.starter_kit.pieces import Piece


class AdvanceRuling(Ruling):
    timed = True

    def __init__(self, game: Firefight, entry: Placement) -> None:
        self.game = game
        self.actors = self.units = without_carried_weapons(game.units_named(entry.units))
        self.place = game.hex_named(entry.to, ("to",))
        self.stray = out_of_turn(game, self.units, "advance", ("advance",), game.now.side)
        self.sums: list[str] = []
        self.exhausted: list[Piece] = []
        self.faults = faults = list(stray_weapons(self.units))
        for source in dict.fromkeys(unit.hex for unit in self.units):
            patrol = Patrol(game, [unit for unit in self.units if unit.hex == source], False, False)
            faults += self._faults(patrol)
        faults += filter(None, [game.overstacking(self.place, self.units)])

    def _faults(self, patrol: Patrol) -> Iterator[Fault]:
        game, source, name = self.game, patrol.origin, self.game.names[self.place]
        if source is None:
            yield from arrival_faults(patrol, [self.place])
        elif not adjacent(source, self.place):
            apart = counted(distance(source, self.place), "hex", "hexes")
            message = (
                f"{patrol.units[0].id} advances from {game.names[source]} to {name}, {apart} away; "
                "an advance is one hex"
            )
            yield NOT_ADJACENT.fault(message, ("to",))
            return
        step = patrol.step(source, False, self.place)
        for unit in patrol.units:
            allowance = patrol.allowance(unit, [step])
            costs = f"{sum_of_charges(game, [step])} = {halves(step.cost)} MF of its {halves(allowance)}"
            self.sums.append(
                f"{unit.id} advances for {costs}" + (", and so is CX" if step.cost >= allowance else "")
            )
            why = "vehicles do not" if unit.is_vehicle else unit.hindered_by("pinned")
            if step.cost >= allowance and unit.is_infantry:
                self.exhausted.append(unit)
                if "cx" in unit.marks and not unit.in_doubt:
                    why = why or f"it is CX, and the hex costs {costs}"
            if why:
                yield CANNOT_MOVE.fault(
                    f"{unit.id} cannot advance to {name}: {why}", ("units",), unit=unit.id
                )
            if unit in game.advanced:
                message = f"{unit.id} advances to {name}, but already advanced at entry {game.advanced[unit]}"
                yield MOVED_TWICE.fault(message, ("units",), units=[unit.id])

    def apply(self) -> None:
        game = self.game
        game.advanced |= dict.fromkeys(self.units, game.entry)
        for unit in self.exhausted:
            game.position.mark(unit, "cx")
        game.place(self.units, self.place)

    def workings(self) -> list[str]:
        return self.sums
