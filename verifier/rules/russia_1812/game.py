"""The state of a game of 1812."""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import NOTHING, Raw
from verifier.engine.game import Game
from verifier.engine.owed import Duty, OwedRoll
from verifier.engine.position import Unit
from verifier.engine.scenario import Scenario
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.ground import TerrainMap
from verifier.rules.russia_1812.occupancy import Occupancy
from verifier.rules.russia_1812.options import CombatTable, Options, read_march_table, result_named
from verifier.rules.russia_1812.stacking import crowded_as_phase_ends, crowded_at_setup, excess
from verifier.rules.russia_1812.units import COMBAT, SUPPLY, Battle, Formation
from verifier.rules.russia_1812.zones import Zones


class Russia1812Game(Game[Formation]):
    position: Occupancy

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario, Occupancy(scenario.calendar.sides))
        document = scenario.document
        self.chosen_options: Raw = document.get("options", NOTHING)
        self.options = Options.read(self.chosen_options)
        tables = document.get("tables", NOTHING)
        self.table = CombatTable.read(tables["combat"]) if "combat" in tables else None
        self.march_table = read_march_table(tables.get("march", NOTHING))
        self.ground = TerrainMap(scenario.map)
        self.zones = Zones(self.ground, self.position)
        self.entered: set[Hex] = set()  # in this phase
        self.vacated: set[Hex] = set()  # by retreats before combat, in this player turn
        self.followers: list[Formation] = []  # of the attacks of this phase
        self.left_out: set[Formation] = set()  # of their stacks' attacks in this phase, and reported
        self.fought: dict[Formation, Battle] = {}  # attackers and defenders, in this combat phase
        self.combat_number = 0  # how many combat phases have ended
        self.paid_late: set[Battle] = set()  # earlier battles, paid for in this phase
        self.unrolled: list[OwedRoll] = []  # for results claimed with no die: welcome, but not owed
        self._objectives = {each for place in self.victory.owners for each in place}
        self.overstacked: set[Formation] = set()  # reported, and still where they were then
        for deployment, raw in zip(scenario.deployments, document["units"], strict=True):
            unit = self.position.units[deployment.id] = Formation(deployment, raw)
            self.position.put(unit, deployment.hex)
        self.review(list(self.position.stacks))
        self._has_supply = bool(scenario.map.crossings("supply-boundary")) or any(
            unit.type is SUPPLY for unit in self.position.units.values()
        )

    def unchanging_parts(self) -> list[object]:
        return [*super().unchanging_parts(), self.ground, self.table, self.march_table]

    def forget_old_results(self, units: Sequence[Formation], *, moving: bool) -> None:
        """Units that move or attack again are past paying late. A move also stands for a retreat."""
        if self._has_supply:  # it could bear on any move or attack
            self.uncertainty.touch_subject("supply")
        for unit in units:
            if unit.march and unit.march.moment != self.now:
                unit.march = None
            if unit.battle is None:  # so it owes nothing
                continue
            if unit.retreat and (moving or unit.retreat.battle.combat_number < self.combat_number):
                unit.retreat = None
            if unit.exchange and unit.exchange.battle.combat_number < self.combat_number:
                unit.exchange = None
            if unit.battle.combat_number < self.combat_number:
                unit.battle = None

    def note_payment(self, battle: Battle) -> None:
        if battle.combat_number < self.combat_number:
            self.paid_late.add(battle)

    def march(self, units: Sequence[Formation], hexes: Sequence[Hex]) -> None:
        self.entered.update(hexes)
        self.forget_old_results(units, moving=True)
        if self._objectives:  # only the control of places depends on the hexes between
            for place in hexes[:-1]:
                if place in self._objectives:
                    self.place(units, place)
        self.place(units, hexes[-1])

    def place(self, units: Sequence[Formation], place: Hex | None) -> None:
        origin = units[0].hex
        if len(units) > 1 or origin is None or origin in self._objectives or place in self._objectives:
            super().place(units, place)
        else:  # the commonest step of all, and one that cannot change the score
            self.position.put(units[0], place)
        if self.options.stacking_limit:
            self.overstacked.difference_update(units)
            if not self.begun and place is not None:
                self.overstacked.update(excess(self, self.position.at(place)))

    def take_off(self, units: Sequence[Formation]) -> None:
        self.forget_old_results(units, moving=True)
        super().take_off(units)

    def edit(self, units: Sequence[Formation], places: Sequence[Hex | None], changes: Raw) -> None:
        for unit, place in zip(units, places, strict=True):
            if place != unit.hex:
                unit.retreat = None  # the players have settled where it goes
                self.overstacked.discard(unit)
        super().edit(units, places, changes)

    def end_phase(self, ending: Moment, duties: Sequence[Duty] | None) -> None:
        if ending.phase == COMBAT:
            self.combat_number += 1
            for unit in self.followers:  # they owed nothing, so they cannot pay late
                unit.battle = unit.retreat = unit.exchange = None
            self.followers.clear()
            self.fought.clear()
            self.unrolled.clear()
            self.left_out.clear()
            self.vacated.clear()
        if self.options.stacking_limit:
            for place in self.entered:
                self.overstacked.update(excess(self, self.position.at(place)))
        self.entered.clear()
        self.paid_late.clear()

    def calls_for(self, entry_type: str, unit: Unit, results: Sequence[str]) -> bool:
        assert isinstance(unit, Formation)
        battle = self.fought.get(unit)
        if battle is None or battle.result is None:
            return False
        if results:  # an order for Dr serves for Drs too
            return not {battle.result, battle.result.removesuffix("s")}.isdisjoint(map(result_named, results))
        return entry_type != "lose" or bool(unit.exchange and unit.exchange.debtors())

    def judge_phase_end(self, passing: Sequence[Moment], duties: Sequence[Duty]) -> Iterator[Fault]:
        if fault := crowded_as_phase_ends.test(self):
            yield fault

    def judge_setup(self, units: Sequence[Formation], place: Hex) -> Iterator[Fault]:
        if fault := crowded_at_setup.test(self, place, units):
            yield fault.within("to")

    def scenario_faults(self) -> Iterator[Fault]:
        if self.table:
            yield from self.table.faults()
        yield from self.mixed_stacks()
        order = {unit_id: index for index, unit_id in enumerate(self.position.units)}
        for place, stack in self.position.stacks.items():
            fault = crowded_at_setup.test(self, place, ())
            if fault and not self.position.enemies_at(place, stack[0].side):
                yield fault.within("units", order[stack[-1].id], "hex")

    def has_room(self, place: Hex, units: Sequence[Formation]) -> bool:
        return not excess(self, dict.fromkeys([*self.position.at(place), *units]))
