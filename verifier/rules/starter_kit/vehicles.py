"""Vehicle movement, and the bog check of an armored car at a hedge. Amounts are in halves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.movement import Marcher
from verifier.engine.owed import Outcome, OwedRoll
from verifier.engine.routes import Charge, Step, Token
from verifier.findings import Fault
from verifier.hexes.coordinates import DIRECTIONS, Hex, hexside
from verifier.prose import listing
from verifier.rules.starter_kit.codes import CANNOT_MOVE
from verifier.rules.starter_kit.entries import Move
from verifier.rules.starter_kit.firefight import Approach, Firefight
from verifier.rules.starter_kit.ground import WOODS
from verifier.rules.starter_kit.pieces import ANY_FACING, FACING_NAMES, Piece

_TRACKED_HEDGE: Charge = (2, "hedge")
_WHEELED_HEDGE: Charge = (6, "hedge")
_BOGS_AT = 12
_GROUND_PRESSURE = {"low": 0, "normal": 1, "high": 2}
_NOT_FULLY_TRACKED = 1
_DEAREST_STEP = 20  # beyond the vehicle's own MP: a climb, a hedge, a start and a stop

# A vehicle may always move one hex without turning, whatever that costs.
_FRESH, _ONE_HEX, _MORE = range(3)


class Driving(NamedTuple):
    facings: frozenset[int]
    under_way: bool
    extent: int


class Drive(Marcher[Piece]):
    game: Firefight
    manoeuvres = ("start", "left", "right", "stop")
    cheapest_hex = 1

    def __init__(self, game: Firefight, units: Sequence[Piece], move: Move) -> None:
        super().__init__(game, units)
        self.vehicle = vehicle = next(unit for unit in units if unit.is_vehicle)
        self._dice = move.dice
        self._on_foot_rules = move.assault or move.double_time
        self._tracked = vehicle.counter.name == "fully-tracked"
        extent = self.earlier[vehicle].memo if self.carries_on else _FRESH
        self.start: Driving = Driving(
            vehicle.facings, "motion" in vehicle.marks or self.origin is None, extent
        )

    def allowance(self, unit: Piece, steps: Sequence[Step]) -> int:
        printed = 2 * self.vehicle.mp
        if self.memo(unit, steps) == _ONE_HEX:
            return max(printed, self.spent_before(unit) + self.cost(unit, steps))
        return printed

    def ceiling(self) -> int:
        return 2 * self.vehicle.mp + _DEAREST_STEP

    def memo(self, unit: Piece, steps: Sequence[Step]) -> int:
        state: Driving = steps[-1].state if steps else self.start
        return state.extent

    def restrictions(self, steps: Sequence[Step]) -> list[Fault]:
        why = self.vehicle.hindered_by("bogged", "prep-fire")
        if len(self.units) > 1:
            why = "a vehicle moves by itself, not in a stack"
        elif self._on_foot_rules:
            why = "assault movement and double time are for infantry"
        return [self._refusal(f"move: {why}").within("units")] if why else []

    def _refusal(self, what: str) -> Fault:
        return CANNOT_MOVE.fault(f"{self.vehicle.id} cannot {what}", unit=self.vehicle.id)

    def step(self, here: Hex | None, state: Driving, token: Token) -> Step:
        if not isinstance(token, str):
            return self._enter(here, state, token)
        faults: tuple[Fault, ...] = ()
        cost = 2
        if token in ("start", "stop"):
            # The start comes free with a one-hex move, and in woods or a building so does the stop.
            if token == "start":
                free = not state.under_way and state.extent == _FRESH
            else:
                in_woods = here is not None and self.game.ground.terrain(here).blocks
                free = state.under_way and state.extent == _ONE_HEX and in_woods
            after = Driving(state.facings, token == "start", state.extent if free else _MORE)
        else:
            if not state.under_way:
                faults = (self._refusal(f'turn {token} before "start"'),)
            if here is not None and self.game.ground.terrain(here).blocks:
                cost = 4
            turn = 1 if token == "right" else -1
            after = Driving(frozenset((facing + turn) % 6 for facing in state.facings), True, _MORE)
        return Step(token, here, after, cost, ((cost, token),), faults)

    def _enter(self, here: Hex | None, state: Driving, there: Hex) -> Step:
        name = self.game.names[there]
        faults = []
        facings = state.facings
        if not state.under_way:
            faults.append(self._refusal(f'enter {name} before "start"'))
        if here is not None:
            direction = DIRECTIONS.index(there - here)
            toward = frozenset((direction, (direction - 1) % 6))
            facings = state.facings & toward or toward
            if not state.facings & toward:
                faces = listing((FACING_NAMES[facing] for facing in sorted(state.facings)), "or")
                faults.append(self._refusal(f"enter {name} from {self.game.names[here]}: it faces {faces}"))
        if self.game.ground.terrain(there).is_building and not self._tracked:
            faults.append(self._refusal(f"enter {name}: an armored car may not enter a building"))
        charges = tuple(self._charges(here, there))
        after = Driving(facings, True, min(state.extent + 1, _MORE))
        return Step(there, there, after, sum(cost for cost, _ in charges), charges, tuple(faults))

    def _charges(self, here: Hex | None, there: Hex) -> Iterator[Charge]:
        ground, vehicle = self.game.ground, self.vehicle
        terrain, by_road = ground.terrain(there), ground.road_between(here, there)
        if by_road:
            yield 2 if "buttoned-up" in vehicle.marks else 1, "road"
        elif self._tracked:
            yield terrain.tracked or vehicle.mp, terrain.name
        else:
            yield terrain.wheeled or 2 * vehicle.mp, terrain.name
        if ground.climbs(here, there):
            yield 4 if by_road else 8, "uphill"
        if ground.hedge_between(here, there):
            yield _TRACKED_HEDGE if self._tracked else _WHEELED_HEDGE
        for other in self.game.position.at(there):
            if other.is_vehicle and other is not vehicle:
                yield (4 if by_road else 2) * (2 if terrain is WOODS else 1), f"passing {other.id}"

    def completed(self, steps: list[Step]) -> list[Step]:
        """A vehicle sent to a destination stops there if it can."""
        stopped = [*steps, self.step(steps[-1].hex, steps[-1].state, "stop")] if steps else steps
        return steps if self.shortfall(stopped) else stopped

    def bog_check(self, dice: Sequence[int]) -> tuple[bool, str]:
        """Whether it bogs at a hedge, and the sum."""
        pressure = self.vehicle.ground_pressure
        total = sum(dice) + _GROUND_PRESSURE[pressure] + _NOT_FULLY_TRACKED
        return total >= _BOGS_AT, (
            f"bog check: {dice[0]} + {dice[1]} + {_GROUND_PRESSURE[pressure]} ({pressure} ground pressure) + "
            f"{_NOT_FULLY_TRACKED} (not fully tracked) = {total}; {_BOGS_AT} or more bogs, "
            f"so {self.vehicle.id} "
            + ("is bogged in the hex that it tried to leave" if total >= _BOGS_AT else "gets across")
        )

    def risks(self, steps: Sequence[Step]) -> list[str]:
        return ["bog check"] if any(_WHEELED_HEDGE in step.charges for step in steps) else []

    def workings(self, steps: Sequence[Step]) -> Iterator[str]:
        if any(_WHEELED_HEDGE in step.charges for step in steps):
            yield (
                self.bog_check(self._dice)[1] if self._dice else "a bog check is owed for each hedge crossed"
            )

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        game, vehicle = self.game, self.vehicle
        game.driven.add(vehicle)
        dice, state = self._dice, self.start
        owed: list[int] = []  # tickets of the checks that the rest of the move hangs on
        for index, step in enumerate(steps):
            if _WHEELED_HEDGE in step.charges:
                if not dice:
                    self._owe_bog_check(state, steps[index:], owed)
                elif self.bog_check(dice)[0]:
                    self._bog(state)
                    return
                dice = ()
            if (
                step.hex is not None
                and step.token not in ("start", "stop")
                and game.ground.terrain(step.hex).blocks
            ):
                game.not_checked("bog checks in woods and buildings")
            if not isinstance(step.token, str):
                game.approach = Approach(vehicle.hex)
                game.place(self.units, step.token)
            state = step.state
        if dice:
            game.not_checked("dice given with a move that owes no bog check at a hedge")
        if len(steps) < len(tokens):
            super().go(tokens[len(steps) :], ())
            stops = tokens[-1] == "stop" or len(tokens) == 1  # a destination alone implies the stop
            state = Driving(ANY_FACING, not stops, _MORE)
        self._settle(state)

    def _settle(self, state: Driving) -> None:
        self.vehicle.facings = state.facings
        marks = self.vehicle.marks - {"motion"}
        self.game.position.set_marks(self.vehicle, marks | {"motion"} if state.under_way else marks)

    def _bog(self, state: Driving) -> None:
        self._settle(state._replace(under_way=False))
        self.game.position.mark(self.vehicle, "bogged")

    def _owe_bog_check(self, state: Driving, rest: Sequence[Step], owed: list[int]) -> None:
        """The car drives on for now. If it fails it comes back, and so does every hedge that it took."""
        game, advantages = self.game, self.game.advantages
        here, there = game.hex_of(self.vehicle), rest[0].hex
        assert there is not None
        hexes = [here, *(step.hex for step in rest)]
        holds = {hedge: advantages.holds.get(hedge) for hedge in advantages.hedges_of(hexes)}
        entry, later = game.entry, len(owed)

        def come_back() -> None:
            for ticket in owed[later:]:
                game.owed.drop_roll(ticket)
            if self.vehicle.hex is None:
                return
            game.position.put(self.vehicle, here)
            for hedge, hold in holds.items():
                now = advantages.holds.get(hedge)
                if now and now.entry >= entry >= advantages.manned_at.get(hedge, 0):
                    del advantages.holds[hedge]
                    advantages.holds |= {hedge: hold} if hold else {}
            advantages.review(hexes, game.entry)
            self._bog(state)

        def read(dice: tuple[int, ...], claims: Raw) -> Outcome:
            bogged, working = self.bog_check(dice)

            def apply() -> None:
                if "result" in claims:
                    game.not_checked("the result claimed for a bog check")
                if bogged:
                    come_back()

            return Outcome((), working, apply)

        subject = (
            f"the bog check of {self.vehicle.id} at the hedge {game.grid.hexside_name(hexside(here, there))}"
        )
        roll = OwedRoll(
            entry, self.vehicle.side, (self.vehicle,), ("bog", "bog-check"), 2, game.now.phase, subject, read
        )
        owed.append(game.owed.add_roll(roll))
