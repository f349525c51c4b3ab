"""The state of a Starter Kit game."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.engine.codes import OPEN_RULE, STACKING
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.game import Game
from verifier.engine.position import ids
from verifier.engine.scenario import Scenario
from verifier.engine.sequence import Moment
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import Hex, Hexside
from verifier.prose import halves, quote
from verifier.rules.starter_kit.advantage import Advantages, Hold
from verifier.rules.starter_kit.codes import UNKNOWN_COUNTER
from verifier.rules.starter_kit.ground import Ground
from verifier.rules.starter_kit.pieces import Piece, counter_named

FIRE_PHASES = ("prep-fire", "movement", "defensive-fire", "advancing-fire")
IN_DOUBT = "whatever turns on the state of a unit after a roll, rally, rout or combat that no edit records"

_MOST_HALF_SQUADS = 6
_MOST_LEADERS = 4
_MARKS_REMOVED_AFTER = {
    "defensive-fire": ("first-fire", "final-fire"),
    "advancing-fire": ("prep-fire",),
    "close-combat": ("pinned",),
}


class Approach(NamedTuple):
    """How the units now moving came into their hex."""

    source: Hex | None = None
    assault: bool = False


class Firefight(Game[Piece]):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.options: Raw = scenario.document.get("options", NOTHING)
        self.ground = Ground(scenario.map, self.options)
        self.advantages = Advantages(self.ground, self.position)
        self.named_holders: dict[Hexside, str] = {}  # from the scenario
        self.approach = Approach()
        self.driven: set[Piece] = set()  # vehicles that have moved in this player turn
        self.advanced: dict[Piece, int] = {}  # in this phase, with the entry
        self.began_exhausted: set[Piece] = set()  # CX when their latest movement phase began
        self.last_targets: Sequence[Piece] | None = None  # of the latest shot in this phase

    def place(self, units: Iterable[Piece], place: Hex | None) -> None:
        touched = {place: None}
        for unit in units:
            touched[unit.hex] = None
            for piece in (unit, *unit.weapons):
                self.position.put(piece, place)
        self.advantages.review(touched, self.entry)
        if not self.begun:
            self.grant_named_holds(touched)

    def grant_named_holds(self, hexes: Iterable[Hex | None]) -> None:
        """During set-up the scenario's word stands, unless the other side has the hexside to itself."""
        for hedge in self.advantages.hedges_of(hexes):
            side = self.named_holders.get(hedge)
            present = {unit.side for unit in self.advantages.beside(hedge) if unit.in_good_order}
            if side and (side in present or not present):
                self.advantages.holds[hedge] = Hold(side, 0, (), decree="as the scenario states")

    def eliminate(self, units: Sequence[Piece], why: str = "") -> None:
        hexes = [unit.hex for unit in units]
        for unit in units:
            unit.in_doubt = False
            for weapon in [unit] if unit.is_weapon else list(unit.weapons):
                self._drop(weapon)
        super().eliminate(units)
        self.advantages.review(hexes, self.entry, settled=True)

    def edit(self, units: Sequence[Piece], places: Sequence[Hex | None], changes: Raw) -> None:
        hexes = [*(unit.hex for unit in units), *places]
        super().edit(units, places, changes)
        for unit in units:
            if "counter" in changes:
                unit.counter = counter_named(unit.nation, changes["counter"], ())
            if "status" in changes:
                unit.in_doubt = False
            if unit.carrier and unit.carrier.hex != unit.hex:
                self._drop(unit)
            for weapon in unit.weapons:
                self.position.put(weapon, unit.hex)
        self.advantages.review(hexes, self.entry, settled="status" in changes)

    def _drop(self, weapon: Piece) -> None:
        if weapon.carrier:
            weapon.carrier.weapons.remove(weapon)
            weapon.carrier = None

    def cast_doubt(self, units: Sequence[Piece]) -> None:
        """These units may have changed state in a way that is not judged, so their state accuses nobody."""
        for unit in units:
            unit.in_doubt = unit.hex is not None and not unit.is_weapon
        self.advantages.review([unit.hex for unit in units], self.entry)
        self.not_checked(IN_DOUBT)

    def end_phase(self, ending: Moment) -> None:
        self.advanced.clear()
        self.last_targets = None
        for mark in _MARKS_REMOVED_AFTER.get(ending.phase, ()):
            for unit in self.position.marked(mark):
                self.position.unmark(unit, mark)
        if ending.phase == "advancing-fire":
            self.driven.clear()
        elif ending.phase == "prep-fire":
            self.recover_breath(ending.side)

    def recover_breath(self, side: str) -> None:
        """CX comes off as a side's movement phase begins."""
        self.began_exhausted = {unit for unit in self.position.marked("cx") if unit.side == side}
        for unit in self.began_exhausted:
            self.position.unmark(unit, "cx")

    def parked_in(self, place: Hex) -> Piece | None:
        """A vehicle that has been still long enough to shelter infantry and hinder sight."""
        for unit in self.position.at(place):
            if unit.is_vehicle and "motion" not in unit.marks and unit not in self.driven:
                return unit
        return None

    def overstacking(self, place: Hex, arriving: Sequence[Piece]) -> Fault | None:
        """The fault, if these units would put their side over the limit there."""
        side = arriving[0].side
        everyone = dict.fromkeys([*self.position.at(place), *arriving])
        stack = [unit for unit in everyone if unit.side == side and not unit.in_doubt]
        if len(stack) <= _MOST_HALF_SQUADS // 2:
            return None
        squads = [unit for unit in stack if unit.is_mmc]
        size = sum(2 if unit.counter.kind == "squad" else 1 for unit in squads)
        leaders = [unit for unit in stack if unit.is_leader]
        if size > _MOST_HALF_SQUADS:
            excess = f"{halves(size)} squads ({ids(squads)}), but the limit is {halves(_MOST_HALF_SQUADS)}"
        elif len(leaders) > _MOST_LEADERS:
            excess = f"{len(leaders)} leaders ({ids(leaders)}), but the limit is {_MOST_LEADERS}"
        else:
            return None
        return STACKING.fault(
            f"with {ids(arriving)}, {self.names[place]} holds {excess}", hex=self.names[place]
        )

    def judge_setup(self, units: Sequence[Piece], place: Hex) -> Iterator[Fault]:
        if fault := self.overstacking(place, units):
            yield fault.within("to")
        if self.begun or not any(unit.in_good_order for unit in units):
            return
        for hedge in self.advantages.hedges_of([place]):
            rivals = [unit for unit in self.advantages.beside(hedge) if unit.side != units[0].side]
            if hedge not in self.named_holders and any(unit.in_good_order for unit in rivals):
                yield self.unnamed_holder_note(hedge, f"{rivals[0].side} was placed first")

    def unnamed_holder_note(self, hedge: Hexside, why: str) -> Fault:
        name = self.grid.hexside_name(hedge)
        message = (
            f"both sides set up along the hedge {name}, and {why}, so takes the advantage; "
            'name the holder in the scenario\'s "advantage"'
        )
        return OPEN_RULE.fault(message, options=["advantage"], hexside=name)

    def judge_edit(self, units: Sequence[Piece], changes: Raw) -> None:
        for unit in units if "counter" in changes else ():
            counter = counter_named(unit.nation, changes["counter"], ("set", "counter"))
            if counter.family != unit.counter.family:
                message = (
                    f"{quote(counter.name)} cannot replace {unit.id}: it is no {unit.counter.family} counter"
                )
                raise FaultError(UNKNOWN_COUNTER.fault(message, ("set", "counter")))

    def unmodelled_roll(self, units: Sequence[Piece], dice: Sequence[int]) -> str | None:
        # Until someone fires, two dice in a fire phase can only be a vehicle's.
        quiet = self.now.phase in FIRE_PHASES and self.last_targets is None and len(dice) == 2
        if quiet and not any(unit.is_vehicle for unit in units or self.moving):
            return None
        return "rolls other than for fire and for bog at a hedge"

    def let_roll_pass(self, units: Sequence[Piece], what: str) -> None:
        super().let_roll_pass(units, what)
        if concerned := units or self.last_targets or [unit for unit in self.moving if unit.is_vehicle]:
            self.cast_doubt(concerned)

    def details(self) -> dict[str, object]:
        holds = sorted(self.advantages.holds.items())
        return {"advantage": {self.grid.hexside_name(hedge): hold.side for hedge, hold in holds}}
