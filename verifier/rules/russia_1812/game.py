"""The state of a game of 1812, its zones of control and its stacking."""

from collections.abc import Iterable, Iterator, Sequence

from verifier.engine.codes import STACKING
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.evidence import Mark
from verifier.engine.game import Game
from verifier.engine.owed import OwedRoll
from verifier.engine.position import Unit, ids
from verifier.engine.scenario import Scenario
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.russia_1812.ground import WaysFrom
from verifier.rules.russia_1812.occupancy import Occupancy
from verifier.rules.russia_1812.options import CombatTable, Options, read_march_table, result_named
from verifier.rules.russia_1812.units import CONTROL_NAMES, PARTIAL, TOTAL, UNCONTROLLED, Battle, Formation
from verifier.text.prose import listing

TERRAIN = ("city", "fortress")
_ZONES_SHOWN = 2  # how many hexes from a path an enemy may be


class Russia1812Game(Game[Formation]):
    def __init__(self, scenario: Scenario) -> None:
        posts = Occupancy(scenario.calendar.sides)
        super().__init__(scenario, posts)
        document = scenario.document
        self.chosen_options: Raw = document.get("options", NOTHING)
        self.options = Options.read(self.chosen_options)
        tables = document.get("tables", NOTHING)
        self.table = CombatTable.read(tables["combat"]) if "combat" in tables else None
        self.march_table = read_march_table(tables.get("march", NOTHING))
        self.terrain = scenario.map.terrain_by_hex(TERRAIN)
        self.bridges = scenario.map.crossings("bridge")
        self.fords = {  # unbridged river hexsides
            place: across - self.bridges.get(place, set())
            for place, across in scenario.map.crossings("river").items()
        }
        self.riverside = {*self.fords, *self.bridges}
        self.fortresses = {place for place, kind in self.terrain.items() if kind == "fortress"}
        self.ways_from = WaysFrom(self.names, self.terrain, self.fords)
        self.enemy_posts = {side: posts.held[self.opponent(side)] for side in posts.held}
        self._enemy_counts = {side: posts.counts[self.opponent(side)] for side in posts.held}
        self.entered: set[Hex] = set()  # in this phase
        self.vacated: set[Hex] = set()  # by retreats before combat, in this player turn
        self.followers: list[Formation] = []  # of the attacks of this phase
        self.left_out: set[Formation] = set()  # of their stacks' attacks in this phase, and reported
        self.fought: dict[Formation, Battle] = {}  # attackers and defenders, in this combat phase
        self.bout = 0  # how many combat phases have ended
        self.paid_late: set[Battle] = set()  # earlier battles, paid for in this phase
        self.unrolled: list[OwedRoll] = []  # for results claimed with no die: welcome, but not owed
        self._objectives = {each for place in self.victory.owners for each in place}
        self._overstacked: set[Formation] = set()  # reported, and still where they were then
        for deployment, raw in zip(scenario.deployments, document["units"], strict=True):
            unit = self.position.units[deployment.id] = Formation(deployment, raw)
            self.position.put(unit, deployment.hex)
        self.review(list(self.position.stacks))
        self._has_supply = bool(scenario.map.crossings("supply-boundary")) or any(
            unit.type == "supply" for unit in self.position.units.values()
        )

    def control(self, place: Hex, side: str, but_from: Hex | None = None) -> int:
        """The strongest control that the enemies of this side have over a hex, those in one hex aside."""
        strongest = UNCONTROLLED
        for beside in self.ways_from[place].in_touch & self.enemy_posts[side]:
            if beside != but_from:
                counts = self._enemy_counts[side][beside]
                if counts[TOTAL]:
                    return TOTAL
                if counts[PARTIAL]:
                    strongest = PARTIAL
        return strongest

    def control_text(self, place: Hex, side: str, but_from: Hex | None = None) -> str:
        """As in "the total control of R1 in 0304"."""
        control = self.control(place, side, but_from)
        controllers = (
            f"{unit.id} in {self.names[beside]}"
            for beside in sorted(self.ways_from[place].in_touch)
            for unit in self.position.enemies_at(beside, side)
            if unit.control == control and beside != but_from
        )
        return f"the {CONTROL_NAMES[control]} control of {listing(controllers, most=3)}"

    def zones_near(self, hexes: Iterable[Hex], side: str, but_from: Hex | None = None) -> Iterator[Mark]:
        """The whole zone of each enemy of this side that is near any of these hexes."""
        near = set(hexes)
        for _ in range(_ZONES_SHOWN):
            near.update([beside for place in near for beside in neighbours(place)])
        posts = [place for place in near if self.position.enemies_at(place, side)]
        for place in sorted({beside for post in posts for beside in neighbours(post)}):
            if place in self.names and (control := self.control(place, side, but_from)):
                words = f"under {self.control_text(place, side, but_from)}"
                yield Mark("total-zone" if control == TOTAL else "partial-zone", place, words=words)

    def across_river(self, one: Hex, other: Hex | None) -> bool:
        return other in self.fords.get(one, ()) or other in self.bridges.get(one, ())

    def close_accounts(self, units: Sequence[Formation], *, moving: bool) -> None:
        """Units that move or attack again are past paying late. A move also stands for a retreat."""
        if self._has_supply:  # it could bear on any move or attack
            self.uncertainty.touch_subject("supply")
        for unit in units:
            if unit.march and unit.march.moment != self.now:
                unit.march = None
            if unit.battle is None:  # so it owes nothing
                continue
            if unit.retreat and (moving or unit.retreat.battle.bout < self.bout):
                unit.retreat = None
            if unit.exchange and unit.exchange.battle.bout < self.bout:
                unit.exchange = None
            if unit.battle.bout < self.bout:
                unit.battle = None

    def note_payment(self, battle: Battle) -> None:
        if battle.bout < self.bout:
            self.paid_late.add(battle)

    def march(self, units: Sequence[Formation], hexes: Sequence[Hex]) -> None:
        self.entered.update(hexes)
        self.close_accounts(units, moving=True)
        if self._objectives:  # only the control of places depends on the hexes between
            for place in hexes[:-1]:
                if place in self._objectives:
                    self.place(units, place)
        self.place(units, hexes[-1])

    def place(self, units: Sequence[Formation], place: Hex | None) -> None:
        first = units[0].hex if len(units) == 1 else None
        if first is None or first in self._objectives or place in self._objectives:
            super().place(units, place)
        else:  # the commonest step of all, and one that cannot change the score
            self.position.put(units[0], place)
        if self.options.stacking_limit:
            self._overstacked.difference_update(units)
            if not self.begun and place is not None:
                self._overstacked.update(self._excess(self.position.at(place)))

    def take_off(self, units: Sequence[Formation]) -> None:
        self.close_accounts(units, moving=True)
        super().take_off(units)

    def edit(self, units: Sequence[Formation], places: Sequence[Hex | None], changes: Raw) -> None:
        for unit, place in zip(units, places, strict=True):
            if place != unit.hex:
                unit.retreat = None  # the players have settled where it goes
                self._overstacked.discard(unit)
        super().edit(units, places, changes)

    def end_phase(self, ending: Moment) -> None:
        if ending.phase == "combat":
            self.bout += 1
            for unit in self.followers:  # they owed nothing, so they cannot pay late
                unit.battle = unit.retreat = unit.exchange = None
            self.followers.clear()
            self.fought.clear()
            self.unrolled.clear()
            self.left_out.clear()
            self.vacated.clear()
        if self.options.stacking_limit:
            for place in self.entered:
                self._overstacked.update(self._excess(self.position.at(place)))
        self.entered.clear()
        self.paid_late.clear()

    def calls_for(self, deed: str, unit: Unit, results: Sequence[str]) -> bool:
        assert isinstance(unit, Formation)
        battle = self.fought.get(unit)
        if battle is None or battle.result is None:
            return False
        if results:  # an order for Dr serves for Drs too
            return not {battle.result, battle.result.removesuffix("s")}.isdisjoint(map(result_named, results))
        return deed != "lose" or bool(unit.exchange and unit.exchange.debtors())

    def judge_phase_end(self, passing: Sequence[Moment]) -> Iterator[Fault]:
        if self.options.stacking_limit:
            stacks = {place: self._excess(self.position.at(place)) for place in sorted(self.entered)}
            crowded = [place for place, stack in stacks.items() if set(stack) - self._overstacked]
            if crowded:
                found = listing(filter(None, (self._crowd(place, stacks[place]) for place in crowded)))
                fault = self._stacking_fault(f"as {self.now} ends, {found}", crowded)
                # After a retreat, they need not be units of the side whose phase it is.
                yield fault._replace(facts={**fault.facts, "side": stacks[crowded[0]][0].side})

    def judge_setup(self, units: Sequence[Formation], place: Hex) -> Iterator[Fault]:
        limit, stack = self.options.stacking_limit, self.position.at(place)
        if not limit or len(stack) + len(units) <= limit:
            return
        if crowd := self._crowd(place, dict.fromkeys([*stack, *units])):
            yield self._stacking_fault(crowd, [place]).within("to")

    def scenario_faults(self) -> Iterator[Fault]:
        if self.table:
            yield from self.table.faults()
        yield from self.mixed_stacks()
        order = {unit_id: index for index, unit_id in enumerate(self.position.units)}
        for place, stack in self.position.stacks.items():
            if not self.position.enemies_at(place, stack[0].side) and (crowd := self._crowd(place, stack)):
                yield self._stacking_fault(crowd, [place]).within("units", order[stack[-1].id], "hex")

    def has_room(self, place: Hex, units: Sequence[Formation]) -> bool:
        return not self._excess(dict.fromkeys([*self.position.at(place), *units]))

    def _excess(self, stack: Iterable[Formation]) -> list[Formation]:
        """The units that count, if they are over the limit. Enemies in a stack are another rule's matter."""
        limit = self.options.stacking_limit
        for side in self.scenario.calendar.sides if limit else ():
            counting = [unit for unit in stack if unit.side == side and unit.type != "leader"]
            if limit and len(counting) > limit:
                return counting
        return []

    def _crowd(self, place: Hex, stack: Iterable[Formation]) -> str | None:
        units = self._excess(stack)
        return f"{self.names[place]} holds {len(units)} units ({ids(units)})" if units else None

    def _stacking_fault(self, crowds: str, places: Iterable[Hex]) -> Fault:
        limit, hexes = self.options.stacking_limit, [self.names[place] for place in places]
        message = f"{crowds}, but the limit is {limit}, leaders aside"
        return STACKING.fault(message, limit=limit, hexes=hexes)
