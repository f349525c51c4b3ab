"""Vehicle movement. Amounts are in halves."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from verifier.engine.entries import NOTHING
from verifier.engine.movement import EXIT, MoveRules
from verifier.engine.position import GOOD_ORDER
from verifier.engine.routes import CostItem, Step, Token
from verifier.findings import Fault
from verifier.hexes.coordinates import DIRECTIONS, Hex, hexside
from verifier.rules.starter_kit.codes import CANNOT_MOVE
from verifier.rules.starter_kit.dice_roll import Term
from verifier.rules.starter_kit.entries import Move
from verifier.rules.starter_kit.foot_costs import SMOKE
from verifier.rules.starter_kit.morale.attack_effects import TargetHex
from verifier.rules.starter_kit.movement.bog import (
    FRESH,
    MORE,
    ONE_HEX,
    StrandingRoll,
    bog_terms,
    may_be_free,
    stranding,
)
from verifier.rules.starter_kit.movement.interruptible_move import InterruptibleMove
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import presume
from verifier.rules.starter_kit.state.records import Approach
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.terrain import OPEN_GROUND, STONE_BUILDING, WOODS
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import ANY_FACING, FACING_NAMES, Piece, Vehicle
from verifier.text.prose import listing
from verifier.text.spelling import lowered

_TRACKED_HEDGE: CostItem = (2, "hedge")
_WHEELED_HEDGE: CostItem = (6, "hedge")
_DEAREST_STEP = 20  # beyond the vehicle's own MP: a climb, a hedge, a start and a stop
_HATCHES = {"button-up": Marker.BUTTONED_UP, "open-up": Marker.CREW_EXPOSED}
_TOWARD = {step: frozenset((index, (index - 1) % 6)) for index, step in enumerate(DIRECTIONS)}  # facings


class Driving(NamedTuple):
    facings: frozenset[int]
    under_way: bool
    extent: int
    hatches: str | None  # None until the log says; it is taken to be open, but may be shut for a building
    hatches_moved: bool  # in this phase


class Risk(NamedTuple):
    """A roll that could strand the vehicle."""

    subject: str
    terms: Sequence[Term]
    mark: Marker
    state: Driving  # in which it is stranded
    before: bool  # the step is then not made


class VehicleMove(MoveRules[Piece]):
    game: StarterKitGame
    manoeuvres = ("start", "left", "right", "stop")
    other_tokens = ("delay", *_HATCHES)
    cheapest_hex = 1

    def __init__(self, game: StarterKitGame, units: Sequence[Piece], move: Move) -> None:
        super().__init__(game, units)
        self.vehicle = vehicle = next(unit for unit in units if isinstance(unit, Vehicle))
        self._dice, self._manner = move.dice, move.manner
        self._tracked = vehicle.is_tracked
        self._may_be_free = vehicle.is_bogged and may_be_free(game, vehicle)
        words = list(map(lowered, move.journey.path))
        self._only_hatches = bool(words) and all(word in _HATCHES for word in words)
        if self._only_hatches and game.now.phase == Phase.ADVANCE:
            self.phase = Phase.ADVANCE
        extent = self.earlier[vehicle].memo if vehicle in self.earlier else FRESH
        self.start: Driving = Driving(
            vehicle.facings,
            Marker.MOTION in vehicle.marks
            or self.origin is None
            or (self._may_be_free and not self._only_hatches),
            extent if isinstance(extent, int) else MORE,  # it may have been listed with infantry
            next((mark for mark in _HATCHES.values() if mark in vehicle.marks), None),
            (vehicle, "hatches") in game.phase.done,
        )

    def allowance(self, unit: Piece, steps: Sequence[Step]) -> int:
        printed = 2 * self.vehicle.mp
        if self.memo(unit, steps) == ONE_HEX:
            return max(printed, self.spent_before(unit) + self.cost(unit, steps))
        return printed

    def ceiling(self) -> int:
        return 2 * self.vehicle.mp + _DEAREST_STEP

    def least_cost(self, here: Hex, there: Hex) -> int:
        ground = self.game.ground
        if ground.road_between(here, there):
            return self.cheapest_hex
        terrain = ground.terrain(there)
        if self._tracked:
            return terrain.tracked or self.vehicle.mp
        return terrain.wheeled or 2 * self.vehicle.mp

    def memo(self, unit: Piece, steps: Sequence[Step]) -> int:
        state: Driving = steps[-1].state if steps else self.start
        return state.extent

    def restrictions(self, steps: Sequence[Step]) -> list[Fault]:
        vehicle = self.vehicle
        stranded = (
            (Marker.IMMOBILISED,) if self._may_be_free else (Marker.IMMOBILISED, Marker.BOGGED, Marker.MIRED)
        )
        why = None if self._only_hatches else unable(self.game, vehicle, *stranded, Marker.PREP_FIRE)
        if len(self.units) > 1:
            why = "a vehicle moves by itself, not in a stack"
        elif self._manner.assault or self._manner.double_time:
            why = "assault movement and double time are for infantry"
        return [self._refusal(f"move: {why}").within("units")] if why else []

    def _refusal(self, what: str) -> Fault:
        return CANNOT_MOVE.fault(f"{self.vehicle.id} cannot {what}", unit=self.vehicle.id)

    def exit_step(self, here: Hex) -> Step:
        cost = OPEN_GROUND.tracked if self._tracked else OPEN_GROUND.wheeled
        if self.game.ground.road_between(None, here):
            cost = _road_cost(self.start)
        assert cost
        charges = ((cost, EXIT), *[(2, "start")] * (not self.start.under_way))
        after = self.start._replace(extent=min(self.start.extent + 1, MORE))
        return Step(EXIT, None, after, sum(each for each, _ in charges), charges, ())

    def can_drive_off(self) -> bool:
        """Whether it faces the edge, and needs no roll to start."""
        state, here = self.start, self.game.hex_of(self.vehicle)
        ahead = self.ways_on(here, state._replace(under_way=True))
        starts = state.under_way or not self.vehicle.unreliable
        return starts and any(place not in self.game.names for place in ahead)

    def step(self, here: Hex | None, state: Driving, token: Token) -> Step:
        if not isinstance(token, str):
            return self._enter(here, state, token)
        cost, why = 2, None
        if token in _HATCHES:
            cost, after = 0, state._replace(hatches=_HATCHES[token], hatches_moved=True)
            why = f"{token}: that changes only once in a phase" if state.hatches_moved else None
        elif token == "delay":
            after, why = state._replace(extent=MORE), 'delay before "stop"' if state.under_way else None
        elif token in ("start", "stop"):
            # The start comes free with a one-hex move, and in woods so does the stop.
            if token == "start":
                free = not state.under_way and state.extent == FRESH
            else:
                in_woods = here is not None and self.game.ground.terrain(here) is WOODS
                free = state.under_way and state.extent == ONE_HEX and in_woods
            after = state._replace(under_way=token == "start", extent=state.extent if free else MORE)
        else:
            cost = 4 if here is not None and self._is_cramped(here) else 2
            why = None if state.under_way else f'turn {token} before "start"'
            turn = 1 if token == "right" else -1
            facings = frozenset([(facing + turn) % 6 for facing in state.facings])
            after = Driving(facings, True, MORE, state.hatches, state.hatches_moved)
        return Step(token, here, after, cost, ((cost, token),), (self._refusal(why),) if why else ())

    def ways_on(self, here: Hex, state: Driving) -> list[Hex]:
        return [here + step for step, toward in _TOWARD.items() if state.under_way and state.facings & toward]

    def _enter(self, here: Hex | None, state: Driving, there: Hex) -> Step:
        ground, name = self.game.ground, self.game.names[there]
        faults = []
        facings, hatches = state.facings, state.hatches
        if not state.under_way:
            faults.append(self._refusal(f'enter {name} before "start"'))
        if here is not None:
            toward = _TOWARD[there - here]
            facings = state.facings & toward or toward
            if not state.facings & toward:
                faces = listing((FACING_NAMES[facing] for facing in sorted(state.facings)), "or")
                faults.append(self._refusal(f"enter {name} from {self.game.names[here]}: it faces {faces}"))
        if ground.terrain(there).is_building:
            hatches = hatches or _HATCHES["button-up"]
            if not self._tracked:
                faults.append(self._refusal(f"enter {name}: an armored car may not enter a building"))
            elif hatches == _HATCHES["open-up"]:
                faults.append(self._refusal(f'enter the building in {name} before "button-up"'))
        charges = tuple(self._charges(here, state, there))
        after = Driving(facings, True, min(state.extent + 1, MORE), hatches, state.hatches_moved)
        return Step(there, there, after, sum(cost for cost, _ in charges), charges, tuple(faults))

    def _charges(self, here: Hex | None, state: Driving, there: Hex) -> Iterator[CostItem]:
        game, ground, vehicle = self.game, self.game.ground, self.vehicle
        terrain, by_road = ground.terrain(there), ground.road_between(here, there)
        if by_road:
            yield _road_cost(state), "road"
        elif self._tracked:
            yield terrain.tracked or vehicle.mp * (1 + self._takes_all_mp(there)), terrain.name
        else:  # a building is barred to it, which is finding enough
            yield terrain.wheeled or (2 * vehicle.mp if terrain is WOODS else 2), terrain.name
        if ground.climbs(here, there):
            yield 4 if by_road else 8, "uphill"
        if ground.hedge_between(here, there):
            yield _TRACKED_HEDGE if self._tracked else _WHEELED_HEDGE
        if there in game.smoke:
            yield SMOKE
        for other in (*game.position.at(there), *game.forces.wrecks.get(there, ())):
            if other.is_vehicle and other is not vehicle:
                yield (4 if by_road else 2) * (2 if terrain is WOODS else 1), f"passing {other.id}"

    def _takes_all_mp(self, there: Hex) -> bool:
        return self.game.ground.terrain(there) is WOODS and (self._manner.all_mp or not self._tracked)

    def completed(self, steps: list[Step]) -> list[Step]:
        """A vehicle sent to a destination stops there if it can."""
        stopped = [*steps, self.step(steps[-1].hex, steps[-1].state, "stop")] if steps else steps
        return steps if self.shortfall(stopped) else stopped

    def _risks_of(self, here: Hex | None, state: Driving, step: Step) -> Iterator[Risk]:
        game, ground, vehicle, there = self.game, self.game.ground, self.vehicle, step.hex
        if there is None:
            return
        terrain, check = ground.terrain(there), f"the bog check of {vehicle.id}"
        if step.token == "start" and vehicle.unreliable and not state.under_way:
            yield Risk(
                f"the start of {vehicle.id} in {game.names[there]}", (), Marker.IMMOBILISED, state, True
            )
        elif step.token in ("left", "right") and self._is_cramped(there):
            yield Risk(
                f"{check}, turning in {game.names[there]}", bog_terms(vehicle), Marker.BOGGED, state, True
            )
        elif not isinstance(step.token, str):
            if here is not None and _WHEELED_HEDGE in step.charges:
                hedge = game.grid.hexside_name(hexside(here, there))
                yield Risk(f"{check} at the hedge {hedge}", bog_terms(vehicle), Marker.BOGGED, state, True)
            if (
                terrain.blocks
                and (self._tracked or terrain is WOODS)
                and not ground.road_between(here, there)
            ):
                entering = 4 if terrain is STONE_BUILDING else 0 if self._takes_all_mp(there) else 3
                climbing = int(terrain is WOODS and ground.climbs(here, there))
                terms = [*bog_terms(vehicle), (entering, f"entering {terrain.name}"), (climbing, "climbing")]
                yield Risk(f"{check}, entering {game.names[there]}", terms, Marker.BOGGED, step.state, False)

    def _is_cramped(self, place: Hex) -> bool:
        """Whether a turn there is slow and risky. In woods with a road, a vehicle is on the road."""
        terrain = self.game.ground.terrain(place)
        return terrain.blocks and not (terrain is WOODS and self.game.ground.road_between(None, place))

    def _risks_by_step(self, steps: Sequence[Step]) -> Iterator[tuple[Step, list[Risk]]]:
        here, state = self.origin, self.start
        for step in steps:
            yield step, list(self._risks_of(here, state, step))
            here, state = step.hex, step.state

    def _all_risks(self, steps: Sequence[Step]) -> list[Risk]:
        return [risk for _, risks in self._risks_by_step(steps) for risk in risks]

    def risks(self, steps: Sequence[Step]) -> list[str]:
        kinds = (
            "bog check" if risk.mark == Marker.BOGGED else "roll to start" for risk in self._all_risks(steps)
        )
        return list(dict.fromkeys(kinds))

    def workings(self, steps: Sequence[Step]) -> Iterator[str]:
        dice = self._dice
        for risk in self._all_risks(steps):
            rolled = dice and risk.mark == Marker.BOGGED
            yield f"{risk.subject}: {stranding(dice, risk.terms).working if rolled else 'the roll is owed'}"
            dice = () if rolled else dice

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        game, vehicle = self.game, self.vehicle
        if not self._only_hatches:
            if self._may_be_free:
                game.position.unmark(vehicle, Marker.BOGGED, Marker.MIRED)
            presume(game, [vehicle], GOOD_ORDER)
            if game.uncertainty.may_be(vehicle, Doubt.BOGGED, Doubt.FREED):
                game.uncertainty.resolve(vehicle, Doubt.BOGGED, Doubt.FREED)
            game.forces.driven.add(vehicle)
        if vehicle not in self.earlier:
            game.approach = Approach()
        trail, dice, state = InterruptibleMove(game, self.units), self._dice, self.start
        for step, risks in self._risks_by_step(steps):
            rolls = []
            for risk in risks:
                given, dice = (dice, ()) if risk.mark == Marker.BOGGED else ((), dice)
                rolls.append((risk.before, partial(self._roll_for, risk, given, game.entry)))
            for roll in (roll for before, roll in rolls if before):
                trail.hazard(roll)
            if not isinstance(step.token, str):
                game.approach = Approach(vehicle.hex)
                trail.enter(step.token)
            game.approach.spend(step.cost)
            for roll in (roll for before, roll in rolls if not before):
                trail.hazard(roll)
            state = step.state
        if dice:
            game.uncertainty.leave_unchecked("dice given with a move that owes no bog check")
        if len(steps) < len(tokens):
            super().go(tokens[len(steps) :], ())
            stops = tokens[-1] == "stop" or len(tokens) == 1  # a destination alone implies the stop
            state = state._replace(facings=ANY_FACING, under_way=not stops, extent=MORE)
        if state.hatches_moved:
            game.phase.done[vehicle, "hatches"] = game.entry
        self._settle(state)
        trail.run()
        if Marker.MOTION in vehicle.marks and game.progress[vehicle].spent < 2 * vehicle.mp:
            # It may declare more MP than a hex costs, so it could have spent them all on the way.
            game.uncertainty.leave_unchecked("whether a vehicle left in Motion had the MP to go on")

    def _roll_for(self, risk: Risk, dice: tuple[int, ...], entry: int, scene: TargetHex) -> None:
        def strand() -> None:
            self._settle(risk.state._replace(under_way=False))
            self.game.position.mark(self.vehicle, risk.mark)

        roll = StrandingRoll(
            scene._replace(movers=[self.vehicle]), self.game, risk.subject, risk.terms, strand
        )
        roll.entry = entry
        roll.attempt(dice, NOTHING).apply()

    def _settle(self, state: Driving) -> None:
        self.vehicle.facings = state.facings
        marks = self.vehicle.marks.difference([Marker.MOTION], _HATCHES.values())
        self.game.position.set_marks(
            self.vehicle, marks.union([Marker.MOTION] * state.under_way, filter(None, [state.hatches]))
        )


def _road_cost(state: Driving) -> int:
    return 2 if state.hatches == _HATCHES["button-up"] else 1
