"""The advance phase: one hex, even into the enemy's."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import MOVED_TWICE
from verifier.engine.entries import Placement
from verifier.engine.entry_types import DESTINATION, EntryType, Role, Wording
from verifier.engine.exits import exit_faults
from verifier.engine.judgement import Judgement, out_of_turn
from verifier.engine.position import GOOD_ORDER, ids
from verifier.engine.routes import Step, sum_of_charges
from verifier.engine.travel import arrival_faults
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.rules.starter_kit.codes import CANNOT_MOVE, not_modelled
from verifier.rules.starter_kit.entries import Manner
from verifier.rules.starter_kit.movement.infantry import InfantryMove, bearers, stray_weapons, take_along
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import presume, rule_out_pins
from verifier.rules.starter_kit.state.stacking import overstacking
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import counted, halves


def judge_advance(game: StarterKitGame, entry: Placement) -> "AdvanceJudgement":
    return AdvanceJudgement(game, game.units_named(entry.units), game.hex_named(entry.to, ("to",)))


class AdvanceJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, listed: Sequence[Piece], place: Hex | None) -> None:
        """With no `place`, the units leave the map."""
        self.game, self.place = game, place
        self.actors = self.units = bearers(game, listed)
        self.stray = out_of_turn(game, self.units, "advance", (Phase.ADVANCE,), game.now.side)
        self.whither = "off the map" if place is None else f"to {game.names[place]}"
        self.prices: list[tuple[Piece, Step, int]] = []  # with the allowance of each unit
        self.exhausted: list[Piece] = []
        self.armour: list[Piece] = []
        self.faults = faults = list(stray_weapons(self.units))
        for source in dict.fromkeys(unit.hex for unit in self.units):
            faults += self._faults(
                InfantryMove(game, [unit for unit in self.units if unit.hex == source], Manner())
            )
        if place is None:
            faults += exit_faults(game, self.units)
            return
        faults += filter(None, [overstacking(game, place, self.units)])
        self.armour = [
            unit for unit in game.position.enemies_at(place, self.units[0].side) if unit.is_vehicle
        ]
        if self.armour:
            faults.append(not_modelled(f"the check to advance on a vehicle ({ids(self.armour)})"))

    def _faults(self, patrol: InfantryMove) -> Iterator[Fault]:
        game, source, place = self.game, patrol.origin, self.place
        if place is None:
            step = patrol.exit_step(game.hex_of(patrol.units[0]))._replace(state=False)
        elif source is not None and not adjacent(source, place):
            apart = (
                f"{counted(distance(source, place), 'hex', 'hexes')} away"
                if place != source
                else "where it is"
            )
            message = (
                f"{patrol.units[0].id} advances from {game.names[source]} {self.whither}, {apart}; "
                "an advance is one hex"
            )
            yield NOT_ADJACENT.fault(message, ("to",))
            return
        else:
            yield from arrival_faults(patrol, [place]) if source is None else ()
            step = patrol.step(source, False, place)
        for unit in patrol.units:
            if why := self._bar(patrol, unit, step):
                yield CANNOT_MOVE.fault(
                    f"{unit.id} cannot advance {self.whither}: {why}", ("units",), unit=unit.id
                )
            if earlier := game.phase.done.get((unit, "advance")):
                message = f"{unit.id} advances {self.whither}, but already advanced at entry {earlier}"
                yield MOVED_TWICE.fault(message, ("units",), units=[unit.id])

    def _bar(self, patrol: InfantryMove, unit: Piece, step: Step) -> str | None:
        allowance = patrol.allowance(unit, [step])
        self.prices.append((unit, step, allowance))
        why = (
            "vehicles do not"
            if unit.is_vehicle
            else unable(self.game, unit, Marker.PINNED) or patrol.load_bar(unit)
        )
        if step.cost >= allowance and unit.is_infantry:
            self.exhausted.append(unit)
            if Marker.CX in unit.marks and not self.game.uncertainty.is_state_unknown(unit):
                return why or f"it is CX, and the hex costs {self._costs(step, allowance)}"
        return why

    def _costs(self, step: Step, allowance: int) -> str:
        return f"{sum_of_charges(self.game, [step])} = {halves(step.cost)} MF of its {halves(allowance)}"

    def apply(self) -> None:
        game = self.game
        presume(game, self.units, GOOD_ORDER)
        rule_out_pins(game, self.units)
        take_along(game, self.units)
        for unit in self.units:
            game.phase.done[unit, "advance"] = game.entry
            if unit.hex is None and not unit.awaits_arrival:
                game.uncertainty.take_on_trust(
                    f"{unit.id} had left the map, and comes back where its player likes"
                )
            if any(weapon.is_heavy_gun for weapon in unit.weapons):
                game.uncertainty.take_on_trust(f"{unit.id} manhandles a gun, which is not judged")
        for unit in self.exhausted:
            game.position.mark(unit, Marker.CX)
        if self.armour:
            game.uncertainty.allow_rolls(
                self.units, "the check to advance on a vehicle is not judged", at_risk=False
            )
        if self.place is None:
            game.take_off(self.units)
        else:
            game.place(self.units, self.place)

    def workings(self) -> Iterator[str]:
        for unit, step, allowance in self.prices:
            exhausts = ", and so is CX" * (step.cost >= allowance)
            yield f"{unit.id} advances for {self._costs(step, allowance)}{exhausts}"


ADVANCE_ENTRY = EntryType(
    "advance",
    Placement.read,
    judge_advance,
    wording=Wording("advances, advance", (DESTINATION,), "F1 advances 0504"),
    roles=(Role.RELOCATES, Role.AFTERMATH),
)
