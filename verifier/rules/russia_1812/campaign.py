"""The state of a game of 1812, its zones of control and its stacking."""

from collections.abc import Iterable, Iterator, Sequence

from verifier.engine.codes import ENEMY_HEX, STACKING
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.game import Game
from verifier.engine.position import ids
from verifier.engine.scenario import Scenario
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, neighbours
from verifier.prose import listing
from verifier.rules.russia_1812.options import CombatTable, Options
from verifier.rules.russia_1812.units import CONTROL_NAMES, UNCONTROLLED, Battle, Formation

TERRAIN = ("city", "fortress")


class Campaign(Game[Formation]):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        document = scenario.document
        self.chosen_options: Raw = document.get("options", NOTHING)
        self.options = Options.read(self.chosen_options)
        table = document.get("tables", NOTHING).get("combat")
        self.table = CombatTable.read(table) if table else None
        self.terrain = scenario.map.terrain_by_hex(TERRAIN)
        self.bridges = scenario.map.crossings("bridge")
        self.fords = {  # unbridged river hexsides
            place: across - self.bridges.get(place, set())
            for place, across in scenario.map.crossings("river").items()
        }
        self._in_touch = {  # the hexes from which each can be controlled
            place: [beside for beside in neighbours(place) if beside not in self.fords.get(place, ())]
            for place in self.names
        }
        self.entered: set[Hex] = set()  # in this phase
        self.force_marched: set[Formation] = set()  # in this phase
        self.fought: dict[Formation, Battle] = {}  # attackers and defenders, in this combat phase
        for deployment, raw in zip(scenario.deployments, document["units"], strict=True):
            unit = self.position.units[deployment.id] = Formation(deployment, raw)
            self.position.put(unit, deployment.hex)
        self.review(list(self.position.stacks))

    def control(self, place: Hex, side: str) -> int:
        """The strongest control that the enemies of this side have over a hex."""
        strongest = UNCONTROLLED
        stacks = self.position.stacks
        for beside in self._in_touch[place]:
            if beside in stacks:
                for unit in stacks[beside]:
                    if unit.side != side and unit.control > strongest:
                        strongest = unit.control
        return strongest

    def control_text(self, place: Hex, side: str) -> str:
        """As in "the total control of R1 in 0304"."""
        control = self.control(place, side)
        controllers = (
            f"{unit.id} in {self.names[beside]}"
            for beside in sorted(self._in_touch[place])
            for unit in self.position.enemies_at(beside, side)
            if unit.control == control
        )
        return f"the {CONTROL_NAMES[control]} control of {listing(controllers, most=3)}"

    def across_river(self, one: Hex, other: Hex) -> bool:
        return other in self.fords.get(one, ()) or other in self.bridges.get(one, ())

    def edit(self, units: Sequence[Formation], places: Sequence[Hex | None], changes: Raw) -> None:
        for unit, place in zip(units, places, strict=True):
            if place != unit.hex:
                unit.retreat = None  # the players have settled where it goes
        super().edit(units, places, changes)

    def end_phase(self, ending: Moment) -> None:
        self.entered.clear()
        self.force_marched.clear()
        if ending.phase == "combat":
            self.fought.clear()

    def judge_phase_end(self, passing: Sequence[Moment]) -> Iterator[Fault]:
        if self.now.phase == "movement" and self.options.stacking_limit:
            crowds = (self._crowd(place, self.position.at(place)) for place in sorted(self.entered))
            if found := [crowd for crowd in crowds if crowd]:
                yield self._stacking_fault(f"as {self.now} ends, {listing(found)}")

    def judge_setup(self, units: Sequence[Formation], place: Hex) -> Iterator[Fault]:
        if crowd := self._crowd(place, dict.fromkeys([*self.position.at(place), *units])):
            yield self._stacking_fault(crowd).within("to")

    def scenario_faults(self) -> Iterator[Fault]:
        if self.table:
            yield from self.table.faults()
        order = {unit_id: index for index, unit_id in enumerate(self.position.units)}
        for place, stack in self.position.stacks.items():
            if enemies := self.position.enemies_at(place, stack[0].side):
                message = (
                    f"{ids(enemies)} cannot start in {self.names[place]}, which is held by {stack[0].id}"
                )
                yield ENEMY_HEX.fault(message, ("units", order[enemies[0].id], "hex"))
            elif crowd := self._crowd(place, stack):
                yield self._stacking_fault(crowd).within("units", order[stack[-1].id], "hex")

    def _crowd(self, place: Hex, stack: Iterable[Formation]) -> str | None:
        """Describe a stack that is over the limit. Enemies in it are another rule's matter."""
        limit = self.options.stacking_limit
        for side in self.scenario.calendar.sides if limit else ():
            counting = [unit for unit in stack if unit.side == side and unit.type != "leader"]
            if limit and len(counting) > limit:
                return f"{self.names[place]} holds {len(counting)} units ({ids(counting)})"
        return None

    def _stacking_fault(self, crowds: str) -> Fault:
        limit = self.options.stacking_limit
        return STACKING.fault(f"{crowds}, but the limit is {limit}, leaders aside", limit=limit)
