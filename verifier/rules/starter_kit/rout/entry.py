"""A rout entry."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from verifier.engine.budget import SearchTooLongError
from verifier.engine.codes import MOVE_ALLOWANCE, MOVED_TWICE, NO_ROUTE, NOT_DUE
from verifier.engine.entry_types import PATH, EntryType, Role, Wording
from verifier.engine.evidence import Overlay
from verifier.engine.journey_evidence import trip_evidence
from verifier.engine.judgement import Judgement, out_of_turn
from verifier.engine.position import doing
from verifier.engine.routes import Step, Token, cheapest_route
from verifier.engine.travel import Trip, tokens_of, travel, trip_workings
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent
from verifier.rules.starter_kit.codes import CANNOT_MOVE, OUT_OF_ORDER, ROUT_PATH
from verifier.rules.starter_kit.entries import Rout
from verifier.rules.starter_kit.movement.interruptible_move import InterruptibleMove
from verifier.rules.starter_kit.movement.portage import leader_is_overloaded, stray_weapons
from verifier.rules.starter_kit.rout.choices import choices
from verifier.rules.starter_kit.rout.danger import Danger, why_it_must_rout
from verifier.rules.starter_kit.rout.duties import SEARCH_LIMIT, required_routs
from verifier.rules.starter_kit.rout.interdiction import interdict
from verifier.rules.starter_kit.rout.load import shed_weapons
from verifier.rules.starter_kit.rout.routes import EXPOSED, RoutMove
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import presume
from verifier.rules.starter_kit.state.records import RoutProgress
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker, Status
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, carrier_of
from verifier.text.prose import counted, listing

_UNSEEN_ENEMY = "which shelter it had to make for is not known, since it could not see every enemy"
_OVERTAKEN = "the path of a late rout cannot be judged once play has moved on"
_OUT_OF_ORDER = "routs out of order, beyond the first"


class RoutJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: Rout) -> None:
        self.game, self.entry = game, entry
        self.listed = game.units_on_map(entry.journey.units)
        units = [unit for unit in self.listed if carrier_of(unit) not in self.listed]
        self.routers = [unit for unit in units if unit.is_broken or not unit.is_leader] or units[:1]
        self.actors = self.units = [*self.routers, *(unit for unit in units if unit not in self.routers)]
        self.is_late = game.now.phase != Phase.ROUT and all(map(self._pays_late, self.routers))
        self.timed = not self.is_late
        self.stray = None if self.is_late else out_of_turn(game, units, "rout", (Phase.ROUT,), None)
        self.earlier = earlier = game.phase.flights.get(self.routers[0])
        if earlier and (earlier.crawled or not (earlier.unfinished or self.routers[0] in game.phase.routing)):
            self.earlier = None
        self.unfinished = self.is_guessed = self.chose_afresh = False
        self.remarks: list[str] = []  # what goes unjudged only because of an error that has been found
        self.faults = faults = [*self._unit_faults(), *self._order_faults()]
        self._note_pre_emption()
        self.flee: RoutMove | None
        try:
            self.flee = RoutMove(game, self.units, self.earlier)
            self.trip = self._trip(self.flee)
            # A rout that should not be made at all has no right way.
            if not any(fault.rule in (NOT_DUE, CANNOT_MOVE, MOVED_TWICE) for fault in faults):
                faults += self._path_faults(self.flee)
        except SearchTooLongError:
            self.flee, self.trip = None, Trip(tokens_of(game, entry.journey), (), [], SEARCH_LIMIT)

    def route(self) -> Sequence[Token]:
        return () if self.faults else self.trip.tokens if self.trip.whole else ()

    def _pays_late(self, unit: Piece) -> bool:
        flight = self.game.phase.flights.get(unit)
        return unit.is_broken and (unit in self.game.late_routs or bool(flight and flight.late))

    def _unit_faults(self) -> Iterator[Fault]:
        phase = self.game.phase
        yield from stray_weapons(self.units)
        for unit in self.units:
            if why := self._bar(unit):
                verb = "rout" if unit in self.routers else f"go along with {self.routers[0].id}"
                yield CANNOT_MOVE.fault(f"{unit.id} cannot {verb}: {why}", ("units",), unit=unit.id)
            elif unit in self.routers and not unit.is_weapon and (objection := self._not_due(unit)):
                yield NOT_DUE.fault(f"{unit.id} routs, but {objection}", ("units",), unit=unit.id)
            elif unit in phase.flights and not self._carries_on(unit):
                message = f"{unit.id} routs again: its rout of entry {phase.flights[unit].entry} was over"
                yield MOVED_TWICE.fault(message, ("units",), units=[unit.id])

    def _carries_on(self, unit: Piece) -> bool:
        """The MF left are those of the first unit, so one that has spent more cannot share them."""
        return self.earlier is not None and self.game.phase.flights[unit].spent <= self.earlier.spent

    def _bar(self, unit: Piece) -> str | None:
        game, earlier = self.game, self.earlier
        if unit.in_melee and not game.uncertainty.may_be(unit, Doubt.DISENGAGED):
            return "it is in melee"
        if unit.is_pinned and not game.uncertainty.may_be(unit, Doubt.HARMED):
            return "it is pinned"
        if unit not in self.routers and (overload := leader_is_overloaded.test(game, unit)):
            return overload
        if earlier is None:
            return None
        if unit not in self.routers:
            return (
                None if unit in game.phase.flights else f"he did not set out with it at entry {earlier.entry}"
            )
        stack = game.position.at(game.hex_of(unit))
        left = [each for each in stack if game.phase.flights.get(each) is earlier and each not in self.units]
        if (
            left
            and all(each.can_lead for each in left)
            and not any(map(game.uncertainty.is_state_unknown, (unit, *left)))
        ):
            return (
                f"{left[0].id} set out with it at entry {earlier.entry}, and must be listed to stay with it"
            )
        return None

    def _order_faults(self) -> Iterator[Fault]:
        game, side = self.game, self.game.now.side
        first = game.phase.done.get((game.opponent(side), "rout"))
        if not first or self.units[0].side != side or self.earlier or self.is_late:
            return
        if any(
            enemy in game.phase.flights
            for enemy in game.forces.enemies_beside(game.hex_of(self.units[0]), side)
        ):
            return  # it has only now been flushed out, by a leader who went along with a rout
        if (side, _OUT_OF_ORDER) in game.phase.done:
            self.remarks.append(_OUT_OF_ORDER)
            return
        yield OUT_OF_ORDER.fault(
            f"{doing(self.routers, 'rout')} after the other side began to (entry {first}), "
            f"but {side}, whose turn it is, routs first"
        )

    def _note_pre_emption(self) -> None:
        """Under seals, the defender may not put the attacker in the wrong by sending his routs first."""
        game, attacker = self.game, self.game.now.side
        if not game.is_authored or self.units[0].side == attacker or game.now.phase != Phase.ROUT:
            return
        waiting = (
            unit for unit in game.forces.broken if unit.side == attacker and unit not in game.phase.flights
        )
        if first := next(
            (required_rout.unit for required_rout in required_routs(game, waiting) if required_rout.ways),
            None,
        ):
            game.uncertainty.give_benefit(f"it comes before the rout of {first.id}, whose side routs first")

    def _not_due(self, unit: Piece) -> str | None:
        game = self.game
        if self._pays_late(unit) or game.uncertainty.may_be(unit, Doubt.HARMED):
            return None
        if not unit.is_broken:
            return "it is not broken" + ", and may only go along with a unit that is" * unit.is_leader
        if Marker.DM in unit.marks or game.uncertainty.is_state_unknown(unit) or why_it_must_rout(game, unit):
            return None
        if threat := Danger(game, unit).unjudged_threat(None, game.hex_of(unit)):
            game.uncertainty.give_benefit(threat)
            return None
        return "it is not under DM, and nothing forces it to"

    def _trip(self, flee: RoutMove) -> Trip:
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
        self.is_guessed = True
        faults = [*(fault for step in steps for fault in step.faults), *filter(None, [flee.shortfall(steps)])]
        faults = [
            fault._replace(rule=ROUT_PATH) if fault.rule is MOVE_ALLOWANCE else fault for fault in faults
        ]
        return Trip([step.token for step in steps] or [goal], steps, [fault.within("to") for fault in faults])

    def _path_faults(self, flee: RoutMove) -> Iterator[Fault]:
        steps, faults = self.trip.steps, self.trip.faults
        sound = bool(self.trip.whole and steps) and not any(step.faults for step in steps)
        if self.entry.low_crawl and sound:
            faults = list(self._crawl_faults(flee, steps))
        elif faults and sound and not flee.overspent(steps) and self._is_excused(flee, steps):
            return
        # Units may have moved since it was owed, so what was right then cannot be told.
        overtaken = self.is_late and (self.game.now.phase != Phase.ADVANCE or bool(self.game.phase.done))
        for fault in faults[:1]:
            if fault.rule is ROUT_PATH and overtaken:
                self.game.uncertainty.give_benefit(_OVERTAKEN)
                return
            if fault.rule in (ROUT_PATH, MOVE_ALLOWANCE):
                ways, facts = choices(flee, self.trip.tokens[-1] if self.trip.tokens else None)
                could = f"{self.routers[0].id} could {ways}" if ways else "there is no legal rout"
                fault = fault._replace(message=f"{fault.message}; {could}", facts={**fault.facts, **facts})
            yield fault

    def _crawl_faults(self, flee: RoutMove, steps: Sequence[Step]) -> Iterator[Fault]:
        crawls = f"{doing(self.units, 'low crawl')}"
        if len(steps) > 1 or self.earlier:
            hexes = "after routing" if self.earlier else counted(len(steps), "hex", "hexes")
            yield ROUT_PATH.fault(
                f"{crawls} {hexes}, but a low crawl is a whole rout of one hex", ("low_crawl",)
            )
        elif not (flee.gains_ground(steps) or self._follows_what_it_sees(flee, steps, may_stop_short=True)):
            yield ROUT_PATH.fault(f"{crawls} to {flee.where(steps)}, but {flee.duty()}")

    def _is_excused(self, flee: RoutMove, steps: Sequence[Step]) -> bool:
        """Whether a rout that ends short of its shelter is right to."""
        source = steps[-2].hex if len(steps) > 1 else flee.origin
        assert steps[-1].hex is not None
        place, danger = steps[-1].hex, flee.danger
        halted = bool(any(danger.interdictors(source, place)) or danger.unjudged_threat(source, place))
        self.unfinished = halted and flee.is_on_course(steps)
        if self.unfinished or self._follows_what_it_sees(flee, steps, may_stop_short=halted):
            return True
        if self.earlier and not self.earlier.lawful:
            self.game.uncertainty.give_benefit(
                "the rest of a rout is not judged where its start could not be"
            )
            return True
        return False

    def _follows_what_it_sees(self, flee: RoutMove, steps: Sequence[Step], *, may_stop_short: bool) -> bool:
        self.chose_afresh = flee.follows_what_it_sees(
            steps, may_stop_short=may_stop_short, crawls=self.entry.low_crawl
        )
        if self.chose_afresh and may_stop_short and not self.entry.low_crawl:
            self.game.uncertainty.give_benefit(_UNSEEN_ENEMY)  # so the rest of it cannot be required
        return self.chose_afresh

    def apply(self) -> None:
        game, trip, phase = self.game, self.trip, self.game.phase
        for what in self.remarks:
            game.uncertainty.leave_unchecked(what)
        if self.flee and self.flee.rests_on:
            game.uncertainty.take_on_trust(self.flee.rests_on)
        if self.earlier and self.earlier.chose_afresh:
            game.uncertainty.take_on_trust(_UNSEEN_ENEMY)
        if not trip.whole:
            self._let_interdiction_pass(trip.unjudged)
        if any(fault.rule is OUT_OF_ORDER for fault in self.faults):
            phase.done[game.now.side, _OUT_OF_ORDER] = game.entry
        presume(game, self.routers, Status.BROKEN)
        for unit in self.routers:
            game.late_routs.discard(unit)
            if isinstance(unit, Infantry) and unit.is_broken:
                game.position.mark(unit, Marker.DM)
                shed_weapons(game, unit, self.listed)
        self._record()
        if not self.is_late:
            phase.done.setdefault((self.units[0].side, "rout"), game.entry)
        phase.routing = self.units
        trail = InterruptibleMove(game, self.units)
        threats = {index: (enemies, unjudged) for index, enemies, unjudged in self._threats()}
        for index, token in enumerate(trip.tokens):
            assert not isinstance(token, str)
            trail.enter(token)
            enemies, unjudged = threats.get(index, ([], ""))
            if (
                enemies
                and self.faults
                and (self.is_guessed or game.position.enemies_at(token, self.units[0].side))
            ):
                self._let_interdiction_pass("a rout that has no legal route may have been interdicted")
            elif enemies:
                trail.hazard(partial(interdict, game, enemies, game.entry))
            elif unjudged:
                self._let_interdiction_pass(unjudged)
        trail.run()

    def _let_interdiction_pass(self, why: str) -> None:
        self.game.phase.last_targets = self.units
        self.game.uncertainty.allow_rolls(self.units, why)

    def _threats(self) -> Iterator[tuple[int, list[Piece], str]]:
        """Who interdicts each step; or if nobody is known to, what might."""
        flee, here = self.flee, self.units[0].hex
        for index, step in enumerate(self.trip.steps if flee and not self.entry.low_crawl else ()):
            assert flee
            assert step.hex is not None
            enemies = list(flee.danger.interdictors(here, step.hex))
            yield index, enemies, "" if enemies else flee.danger.unjudged_threat(here, step.hex)
            here = step.hex

    def _record(self) -> None:
        game, flee, steps = self.game, self.flee, self.trip.steps
        lawful = not self.faults and self.trip.whole and not self.stray
        flight = RoutProgress(game.entry, 0, frozenset(), {}, 0, False, False, True)
        if flee and steps:
            spent = flee.spent + sum(step.cost for step in steps)
            seen, stage = steps[-1].state
            goals, stage = ({}, EXPOSED) if self.chose_afresh else (flee.goals, stage)
            flight = RoutProgress(
                game.entry,
                spent,
                seen,
                goals,
                stage,
                self.unfinished,
                lawful,
                self.entry.low_crawl,
                self.is_late,
                self.chose_afresh,
            )
        game.phase.flights.update(dict.fromkeys(self.units, flight))

    def evidence(self) -> Iterable[Overlay]:
        return trip_evidence(self.flee, self.trip, self.flee.spent) if self.flee else ()

    def workings(self) -> Iterator[str]:
        game, flee = self.game, self.flee
        for unit in self.routers:
            why = why_it_must_rout(game, unit)
            if self.earlier:
                yield f"{unit.id} carries on its rout of entry {self.earlier.entry}"
            else:
                yield f"{unit.id} must rout: {why}" if why else f"{unit.id} is not forced to rout"
        if flee is None:
            return
        yield f"enemies in sight: {listing(map(flee.danger.enemies_in, sorted(flee.start.seen))) or 'none'}"
        yield "no woods or building in reach binds it" if flee.is_free else f"it {flee.duty()}"
        if ignorable := [game.names[place] for place, binds in flee.goals.items() if not binds]:
            yield f"it may ignore {listing(ignorable)}: no farther from a known enemy, or in its own building"
        yield from trip_workings(flee, self.trip, flee.spent)
        if self.entry.low_crawl:
            yield "a low crawl is free of interdiction"
        for index, enemies, _ in self._threats():
            place: Hex | None = self.trip.steps[index].hex
            if enemies and place is not None:
                yield f"{doing(enemies, 'interdict')} in {game.names[place]}"


ROUT_ENTRY = EntryType(
    "rout",
    Rout.read,
    RoutJudgement,
    wording=Wording(
        "routs, rout, routes, retreats, retreat, withdraws, withdraw",
        (PATH,),
        "A routs C4 C5",
        flags={"low_crawl": "low crawl, low crawls, crawl, crawls"},
    ),
    roles=(Role.RELOCATES, Role.ROUTINE),
)
