"""A rout entry."""

from collections.abc import Iterator, Sequence
from functools import partial

from verifier.engine.budget import SearchTooLongError
from verifier.engine.codes import MOVED_TWICE, NO_ROUTE, NOT_DUE
from verifier.engine.position import doing
from verifier.engine.routes import Step, cheapest_route
from verifier.engine.ruling import Ruling, out_of_turn
from verifier.engine.travel import Trip, tokens_of, travel, trip_workings
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent
from verifier.prose import counted, listing
from verifier.rules.starter_kit.codes import CANNOT_MOVE, OUT_OF_ORDER, ROUT_PATH
from verifier.rules.starter_kit.entries import Rout
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.movement.infantry import stray_weapons, without_carried_weapons
from verifier.rules.starter_kit.pieces import BROKEN, MAY_BE_HARMED, Piece
from verifier.rules.starter_kit.records import Flight
from verifier.rules.starter_kit.rout.danger import why_it_must_rout
from verifier.rules.starter_kit.rout.interdiction import interdict
from verifier.rules.starter_kit.rout.routes import Flee
from verifier.rules.starter_kit.trail import Trail

SEARCH_LIMIT = "routs, once the limit on route searches was reached"


class RoutRuling(Ruling):
    timed = True

    def __init__(self, game: Firefight, entry: Rout) -> None:
        self.game, self.entry = game, entry
        self.listed = game.units_on_map(entry.journey.units)
        units = without_carried_weapons(self.listed)
        self.routers = [unit for unit in units if unit.is_broken or not unit.is_leader] or units[:1]
        self.actors = self.units = [*self.routers, *(unit for unit in units if unit not in self.routers)]
        self.is_late = game.now.phase != "rout" and all(unit in game.late_routs for unit in self.routers)
        self.timed = not self.is_late
        self.stray = None if self.is_late else out_of_turn(game, units, "rout", ("rout",), None)
        self.earlier = earlier = game.phase.flights.get(self.routers[0])
        if earlier and (earlier.crawled or not (earlier.unfinished or self.routers[0] in game.phase.routing)):
            self.earlier = None
        self.unfinished, self.unjudged = False, ""
        self.faults = faults = list(self._unit_faults())
        self.flee: Flee | None
        try:
            self.flee = Flee(game, self.units, self.earlier)
            self.trip = self._trip(self.flee)
            # A rout that should not be made at all has no right way.
            if not any(fault.rule in (NOT_DUE, CANNOT_MOVE) for fault in faults):
                faults += self._path_faults(self.flee)
        except SearchTooLongError:
            self.flee, self.trip = None, Trip(tokens_of(game, entry.journey), (), [], SEARCH_LIMIT)

    def _unit_faults(self) -> Iterator[Fault]:
        game, phase = self.game, self.game.phase
        yield from stray_weapons(self.units)
        for unit in self.units:
            if unit.in_melee or (unit.is_pinned and not unit.in_doubt):
                why = "it is in melee" if unit.in_melee else "it is pinned"
                yield CANNOT_MOVE.fault(f"{unit.id} cannot rout: {why}", ("units",), unit=unit.id)
            elif unit in self.routers and not unit.is_weapon and (objection := self._not_due(unit)):
                yield NOT_DUE.fault(f"{unit.id} routs, but {objection}", ("units",), unit=unit.id)
            elif unit in phase.flights and not self.earlier:
                message = f"{unit.id} routs again: its rout of entry {phase.flights[unit].entry} was over"
                yield MOVED_TWICE.fault(message, ("units",), units=[unit.id])
        first = phase.done.get((game.opponent(game.now.side), "rout"))
        if first and self.units[0].side == game.now.side and not (self.earlier or self.is_late):
            message = (
                f"{doing(self.routers, 'rout')} after the other side began to (entry {first}), "
                f"but {game.now.side}, whose turn it is, routs first"
            )
            yield OUT_OF_ORDER.fault(message)

    def _not_due(self, unit: Piece) -> str | None:
        if MAY_BE_HARMED in unit.doubts or unit in self.game.late_routs:
            return None
        if not unit.is_broken:
            return "it is not broken" + ", and may only go along with a unit that is" * unit.is_leader
        if "dm" in unit.marks or unit.in_doubt or why_it_must_rout(self.game, unit):
            return None
        return "it is not under DM, and nothing forces it to"

    def _trip(self, flee: Flee) -> Trip:
        game, journey = self.game, self.entry.journey
        goal = None if journey.to is None else game.hex_named(journey.to, ("to",))
        if goal is not None and self.entry.low_crawl and adjacent(game.hex_of(self.units[0]), goal):
            journey = journey._replace(path=(game.names[goal],), to=None)
        trip = travel(flee, journey)
        if goal is None or not any(fault.rule is NO_ROUTE for fault in trip.faults):
            return trip
        # No legal rout ends there. The way that comes nearest to being one shows why, or may yet be excused.
        steps = cheapest_route(flee, goal, lawful=True)
        if not steps or flee.overspent(steps):
            steps = cheapest_route(flee, goal, lawful=False) or []
        faults = [*(fault for step in steps for fault in step.faults), *filter(None, [flee.shortfall(steps)])]
        return Trip([step.token for step in steps] or [goal], steps, [fault.within("to") for fault in faults])

    def _path_faults(self, flee: Flee) -> Iterator[Fault]:
        steps, faults = self.trip.steps, self.trip.faults
        sound = bool(self.trip.whole and steps) and not any(step.faults for step in steps)
        if self.entry.low_crawl and sound:
            faults = list(self._crawl_faults(flee, steps))
        elif faults and sound and not flee.overspent(steps) and self._is_excused(flee, steps):
            return
        for fault in faults[:1]:
            if fault.rule is ROUT_PATH:
                ways, facts = flee.choices()
                could = f"{self.routers[0].id} could {ways}" if ways else "there is no legal rout"
                fault = fault._replace(message=f"{fault.message}; {could}", facts={**fault.facts, **facts})
            yield fault

    def _crawl_faults(self, flee: Flee, steps: Sequence[Step]) -> Iterator[Fault]:
        crawls = f"{doing(self.units, 'low crawl')}"
        if len(steps) > 1 or self.earlier:
            hexes = "after routing" if self.earlier else counted(len(steps), "hex", "hexes")
            yield ROUT_PATH.fault(
                f"{crawls} {hexes}, but a low crawl is a whole rout of one hex", ("low_crawl",)
            )
        elif not flee.is_on_course(steps):
            yield ROUT_PATH.fault(f"{crawls} to {flee.where(steps)}, but {flee.duty()}")

    def _is_excused(self, flee: Flee, steps: Sequence[Step]) -> bool:
        """Whether a rout that ends short of its shelter is right to."""
        source = steps[-2].hex if len(steps) > 1 else flee.origin
        assert steps[-1].hex is not None
        if any(flee.danger.interdictors(source, steps[-1].hex)) and flee.is_on_course(steps):
            self.unfinished = True
        elif flee.was_turned_aside(steps):
            self.unjudged = "the choice of shelter by a rout that met an enemy that it had not seen"
        return bool(self.unfinished or self.unjudged or (self.earlier and not self.earlier.lawful))

    def apply(self) -> None:
        game, trip, phase = self.game, self.trip, self.game.phase
        if self.unjudged or not trip.whole:
            game.not_checked(self.unjudged or trip.unjudged)
        game.presume(self.routers, BROKEN)
        for unit in self.routers:
            game.late_routs.discard(unit)
            if unit.is_broken:
                game.position.mark(unit, "dm")
                self._shed_weapons(unit)
        self._record()
        if not self.is_late:
            phase.done.setdefault((self.units[0].side, "rout"), game.entry)
        phase.routing = self.units
        trail = Trail(game, self.units)
        threats = dict(self._threats())
        for index, token in enumerate(trip.tokens):
            assert not isinstance(token, str)
            trail.enter(token)
            if threats.get(index):
                trail.hazard(partial(interdict, game, threats[index], game.entry))
            elif index in threats:
                phase.unsure = True
                game.not_checked("interdiction by vehicles and guns")
        trail.run()

    def _threats(self) -> Iterator[tuple[int, list[Piece]]]:
        """Who interdicts each step; nobody, if only armour might."""
        flee, here = self.flee, self.units[0].hex
        for index, step in enumerate(self.trip.steps if flee and not self.entry.low_crawl else ()):
            assert flee
            assert step.hex is not None
            enemies = list(flee.danger.interdictors(here, step.hex))
            if enemies or flee.danger.is_seen_by_armour(step.hex):
                yield index, enemies
            here = step.hex

    def _record(self) -> None:
        game, flee, steps = self.game, self.flee, self.trip.steps
        lawful = not self.faults and self.trip.whole and not self.stray
        flight = Flight(game.entry, 0, frozenset(), {}, 0, False, False, True)
        if flee and steps:
            spent = flee.spent + sum(step.cost for step in steps)
            seen, stage = steps[-1].state
            flight = Flight(
                game.entry, spent, seen, flee.goals, stage, self.unfinished, lawful, self.entry.low_crawl
            )
        game.phase.flights.update(dict.fromkeys(self.units, flight))

    def _shed_weapons(self, unit: Piece) -> None:
        """It keeps as many portage points as it can carry; of equal loads, the weapons listed with it."""
        loads: dict[int, list[Piece]] = {0: []}
        for weapon in sorted(unit.weapons, key=lambda each: each not in self.listed):
            for load, kept in list(loads.items()):
                if weapon.counter.portage and load + weapon.counter.portage <= unit.portage_capacity:
                    loads.setdefault(load + weapon.counter.portage, [*kept, weapon])
        for weapon in list(unit.weapons):
            if weapon not in loads[max(loads)]:
                self.game.hand_over(weapon, None)

    def workings(self) -> Iterator[str]:
        game, flee = self.game, self.flee
        for unit in self.routers:
            why = why_it_must_rout(game, unit)
            yield f"{unit.id} must rout: {why}" if why else f"{unit.id} is not forced to rout"
        if flee is None:
            return
        yield f"enemies in sight: {listing(map(flee.danger.enemies_in, sorted(flee.start.seen))) or 'none'}"
        yield "no woods or building in reach binds it" if flee.is_free else f"it {flee.duty()}"
        if ignorable := [game.names[place] for place, binds in flee.goals.items() if not binds]:
            yield f"it may ignore {listing(ignorable)}: no farther from a known enemy, or in its own building"
        yield from trip_workings(flee, self.trip, flee.spent)
        for index, enemies in self._threats():
            place: Hex | None = self.trip.steps[index].hex
            if enemies and place is not None:
                yield f"{doing(enemies, 'interdict')} in {game.names[place]}"
