"""Where a rout may go. Any search here can raise `SearchTooLongError`."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple, Self

from verifier.engine.codes import MOVE_ALLOWANCE
from verifier.engine.movement import points
from verifier.engine.position import doing
from verifier.engine.routes import Mover, Step, Token, sum_of_charges
from verifier.findings import Fault
from verifier.hexes.coordinates import DIRECTIONS, Hex, distance, hex_at, neighbours
from verifier.rules.starter_kit.codes import ROUT_PATH
from verifier.rules.starter_kit.fire.agreement import CLOSE_CALL
from verifier.rules.starter_kit.rout.danger import Danger, menace
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import RoutProgress
from verifier.rules.starter_kit.state.stacking import overstacking
from verifier.rules.starter_kit.state.uncertainty import STATE_DOUBTS, Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import halves, listing

_ALLOWANCE, _WOUNDED_ALLOWANCE = 12, 6
_FULL_STACK = 3
_ANYWHERE = hex_at(0, 0)

# Short of any shelter; in one that it could have ignored; in the one that it had to make for.
EXPOSED, RESTING, SHELTERED = range(3)


class RoutState(NamedTuple):
    seen: frozenset[Hex]  # the enemy hexes
    stage: int


class Reached(NamedTuple):
    cost: int
    route: tuple[Hex, ...]  # its start first
    stage: int


@lru_cache(maxsize=1 << 16)
def _closing(offset: int) -> int:
    """The steps that an enemy so far off forbids, as a bit for each direction."""
    enemy = _ANYWHERE + offset
    before, after = distance(_ANYWHERE, enemy), [distance(place, enemy) for place in neighbours(_ANYWHERE)]
    return sum(1 << index for index, reach in enumerate(after) if reach < before or reach == before == 1)


class RoutMove(Mover[Piece]):
    game: StarterKitGame
    points = "MF"

    def __init__(
        self, game: StarterKitGame, units: Sequence[Piece], earlier: RoutProgress | None = None
    ) -> None:
        super().__init__(game, units)
        self.danger = Danger(game, units[0])
        self.allowance = (
            _WOUNDED_ALLOWANCE if any(Marker.WOUNDED in unit.marks for unit in units) else _ALLOWANCE
        )
        self._blind = False  # to enemies that it did not see at the start
        self.rests_on = ""  # the doubt but for which a shelter would bind it
        self.spent = earlier.spent if earlier else 0
        self.start: RoutState
        # The woods and buildings that it may make for, and whether it is bound to each.
        self.goals: dict[Hex, bool] = {}
        if earlier:
            self.start, self.goals = RoutState(earlier.seen, earlier.stage), earlier.goals
        else:
            self.start = RoutState(self.danger.seen_from(game.hex_of(units[0])), EXPOSED)
            self._choose_goals()

    @property
    def is_free(self) -> bool:
        """Whether any hex will do, since no shelter in reach binds it."""
        return not any(self.goals.values())

    def ceiling(self) -> int:
        return self.allowance - self.spent

    def _search(self, *, looking: bool = True) -> Iterator[Reached]:
        """Every legal way on, the cheapest first, and of those the lowest hexes.

        It gives the same as `routes` would, but looks round only from the hexes that it goes on from, and
        drops a way that has seen all that a cheaper one to the same hex has. Unless `looking`, it heeds only
        the enemies that it has seen so far.
        """
        game, ceiling, stacks = self.game, self.ceiling(), self.game.position.stacks
        assert self.origin is not None
        # A way is queued to arrive, and again to go on: then at the least that one more hex could make it.
        queue: list[tuple[int, tuple[Hex, ...], bool, frozenset[Hex], int]]
        queue = [(self.cheapest_hex, (self.origin,), True, *self.start)]
        settled = {(self.origin, self.start.stage): [self.start.seen]}
        game.judging_budget.spend(0)
        while queue:
            cost, route, going_on, seen, stage = heappop(queue)
            here = route[-1]
            if not going_on:
                rivals = settled.setdefault((here, stage), [])
                if not any(map(seen.issuperset, rivals)):
                    rivals.append(seen)
                    game.judging_budget.take()
                    yield Reached(cost, route, stage)
                    if cost + self.cheapest_hex <= ceiling:
                        heappush(queue, (cost + self.cheapest_hex, route, True, seen, stage))
                continue
            if looking and len(route) > 1 and not self._blind:
                seen |= self.danger.seen_from(here)
            cost, barred = cost - self.cheapest_hex, 0
            for enemy in seen:
                barred |= _closing(enemy - here)
            for bit, there, price in game.foot_costs.ways_out(here):
                if bit & barred or cost + price > ceiling or (there in stacks and self._no_room(there)):
                    continue
                if stage != SHELTERED or game.ground.terrain(there).blocks:
                    heappush(queue, (cost + price, (*route, there), False, seen, self._stage(stage, there)))

    def _choose_goals(self) -> None:
        """Looking round is slow, and can only close ways. So it is first tried on the best ways alone."""
        self.goals, doubt = {}, self.rests_on
        ways = self._ways_to_shelter(self._search(looking=False))
        if not self._blind and not all(self._stays_open(route) for route in ways):
            self.rests_on = doubt
            ways = self._ways_to_shelter(self._search())
        self.goals = {route[-1]: binds for route, binds in ways.items()}

    def _ways_to_shelter(self, search: Iterator[Reached]) -> dict[tuple[Hex, ...], bool]:
        """The best to each, as far as the nearest that binds; and whether it does."""
        game, origin, known = self.game, self.origin, self.start.seen
        assert origin is not None
        ways, passed = {}, {origin}
        building, nearest = game.ground.building(origin), None
        for cost, route, _ in search:
            place = route[-1]
            if nearest is not None and cost > nearest:
                break
            if game.ground.terrain(place).blocks and place not in passed and self._is_safe(place):
                passed.add(place)
                farther = all(distance(place, enemy) > distance(origin, enemy) for enemy in known)
                ways[route] = farther and place not in building and not self._may_be_closed(route)
                nearest = cost if ways[route] else nearest
        return ways

    def _stays_open(self, route: Sequence[Hex]) -> bool:
        """Whether no enemy that comes into sight on the way bars a later step."""
        met: frozenset[Hex] = frozenset()
        for here, there in pairwise(route[1:]):
            met |= self.danger.seen_from(here) - self.start.seen
            bit = 1 << DIRECTIONS.index(there - here)
            if any(_closing(enemy - here) & bit for enemy in met):
                return False
        return True

    def _is_safe(self, place: Hex) -> bool:
        enemies = self.start.seen if self._blind else self.start.seen | self.danger.enemy_hexes
        return enemies.isdisjoint((place, *neighbours(place)))

    def _may_be_closed(self, route: Sequence[Hex]) -> bool:
        """Whether a unit in doubt, or one that it may see, could bar the way or fill a hex of it."""
        stacks = map(self.game.position.at, route[1:])
        crowded = any(len(stack) >= _FULL_STACK and any(map(self._may_be_smaller, stack)) for stack in stacks)
        if crowded or (self.danger.doubtful and self.danger.might_bar(route)):
            self.rests_on = "which shelter it must make for turns on a unit whose state is not known"
        elif self.danger.might_see_more(route):
            self.rests_on = CLOSE_CALL
        else:
            return False
        return True

    def _may_be_smaller(self, unit: Piece) -> bool:
        return self.game.uncertainty.may_be(unit, Doubt.REDUCED, *STATE_DOUBTS)

    def may_be_barred(self, route: Sequence[Hex]) -> bool:
        return (bool(self.danger.doubtful) and self.danger.might_bar(route)) or self.danger.might_see_more(
            route
        )

    def step(self, here: Hex | None, state: RoutState, token: Token) -> Step:
        assert here is not None
        assert not isinstance(token, str)
        game = self.game
        cost = game.foot_costs.of_step(here, token)
        fault = self._fault(here, state, token)
        seen = state.seen if fault or self._blind else state.seen | self.danger.seen_from(token)
        after = RoutState(seen, self._stage(state.stage, token))
        return Step(token, token, after, cost.total, cost.items, (fault,) if fault else ())

    def _stage(self, stage: int, place: Hex) -> int:
        if place in self.goals:
            return max(stage, SHELTERED if self.goals[place] else RESTING)
        return stage if stage and self.game.ground.terrain(place).blocks else EXPOSED

    def _enemies_in(self, place: Hex) -> list[Piece]:
        enemies = self.game.position.enemies_at(place, self.units[0].side)
        return enemies and [unit for unit in enemies if not self.game.uncertainty.is_fate_open(unit)]

    def _no_room(self, place: Hex) -> bool:
        return bool(self._enemies_in(place) or overstacking(self.game, place, self.units))

    def _fault(self, here: Hex, state: RoutState, there: Hex) -> Fault | None:
        game = self.game
        if enemies := self._enemies_in(there):
            return self.held_by_enemy(there, enemies)
        bit = 1 << DIRECTIONS.index(there - here)
        for enemy in sorted([enemy for enemy in state.seen if _closing(enemy - here) & bit]):
            before, after, who = distance(here, enemy), distance(there, enemy), self.danger.enemies_in(enemy)
            how = (
                f"nearer to {who} (range {after}, from {before})"
                if after < before
                else f"still next to {who}"
            )
            return self._breach(here, there, f"which is {how}")
        if state.stage == SHELTERED and not game.ground.terrain(there).blocks:
            return self._breach(
                here, there, "though from its shelter it may go on only through woods or buildings"
            )
        return overstacking(game, there, self.units) if there in game.position.stacks else None

    def _breach(self, here: Hex, there: Hex, how: str) -> Fault:
        names = self.game.names
        message = f"{doing(self.units, 'rout')} from {names[here]} to {names[there]}, {how}"
        return ROUT_PATH.fault(message, hex=names[there])

    def overspent(self, steps: Sequence[Step]) -> Fault | None:
        cost = sum([step.cost for step in steps])
        if cost <= self.ceiling():
            return None
        earlier = f"{halves(self.spent)} (earlier) + " if self.spent else ""
        message = (
            f"{doing(self.units, 'spend')} {earlier}{sum_of_charges(self.game, steps)} = "
            f"{halves(self.spent + cost)} MF, but a rout has {halves(self.allowance)}"
        )
        return MOVE_ALLOWANCE.fault(
            message, spent=points(self.spent + cost), allowance=points(self.allowance)
        )

    def shortfall(self, steps: Sequence[Step]) -> Fault | None:
        if not steps:
            return ROUT_PATH.fault(f"{doing(self.units, 'end')} the rout where it began")
        if fault := self.overspent(steps):
            return fault
        if steps[-1].state.stage != EXPOSED or self.is_free:
            return None
        return ROUT_PATH.fault(
            f"{doing(self.units, 'end')} the rout in {self.where(steps)}, but {self.duty()}"
        )

    def where(self, steps: Sequence[Step]) -> str:
        assert steps[-1].hex is not None
        return self.game.names[steps[-1].hex]

    def duty(self) -> str:
        bound = listing((self.game.names[place] for place in sorted(self.goals) if self.goals[place]), "or")
        return f"must make for the nearest woods or building, {bound}"

    def _after(self, steps: Sequence[Step]) -> Self:
        """The same rout, taken up from the end of these steps."""
        rest = copy(self)
        rest.origin, rest.start = steps[-1].hex, steps[-1].state
        rest.spent += sum(step.cost for step in steps)
        return rest

    def is_on_course(self, steps: Sequence[Step]) -> bool:
        """Whether these steps could be the start of a legal rout."""
        if self.is_free or steps[-1].state.stage != EXPOSED:
            return True
        return any(more.stage != EXPOSED for more in self._after(steps)._search())

    def gains_ground(self, steps: Sequence[Step]) -> bool:
        """Whether these steps leave less to go, to some shelter that it may make for. A low crawl must."""
        if self.is_free or steps[-1].state.stage != EXPOSED:
            return True
        before: dict[Hex, int] = {}
        for cost, route, _ in self._search():
            before.setdefault(route[-1], cost)
        rest = self._after(steps)._search()
        return any(route[-1] in self.goals and cost < before[route[-1]] for cost, route, _ in rest)

    def follow(self, hexes: Sequence[Token]) -> list[Step]:
        here, state, steps = self.origin, self.start, []
        for there in hexes:
            steps.append(self.step(here, state, there))
            here, state = steps[-1].hex, steps[-1].state
        return steps

    def follows_what_it_sees(
        self, steps: Sequence[Step], *, may_stop_short: bool, crawls: bool = False
    ) -> bool:
        """Whether it set out rightly by what it could see, and chose afresh if it met another enemy."""
        hexes, seen = [step.token for step in steps], self.start.seen
        if steps[-1].state.seen == seen and not may_stop_short:
            return False
        blind = copy(self)
        blind._blind = True
        if not self.spent:
            blind._choose_goals()
        if crawls:
            return blind.gains_ground(blind.follow(hexes))
        for count, step in enumerate(steps, 1):
            if step.state.seen != seen and blind.is_on_course(blind.follow(hexes[:count])):
                rest = self._after(steps[:count])
                rest.start = rest.start._replace(stage=EXPOSED)
                rest._choose_goals()
                later = rest.follow(hexes[count:])
                if rest.is_free or (later and later[-1].state.stage != EXPOSED):
                    return True
                if may_stop_short and (not later or rest.is_on_course(later)):
                    return True
            seen = step.state.seen
        return may_stop_short and blind.is_on_course(blind.follow(hexes))

    def destinations(self) -> dict[Hex, Sequence[Hex]]:
        """Where a full rout may end, and survive; each with the way there, its start first."""
        found: dict[Hex, Sequence[Hex]] = {}
        for _, route, stage in self._search():
            place, ends = route[-1], self.is_free or stage != EXPOSED
            if ends and place != self.origin and not menace(self.game, self.units[0], place):
                found.setdefault(place, route)
        return dict(sorted(found.items()))

    def crawls(self) -> list[Hex]:
        """Where a low crawl may end, and survive."""
        assert self.origin is not None
        beside = [place for place in sorted(neighbours(self.origin)) if place in self.game.names]
        return [
            place
            for place in beside
            if not (steps := self.follow([place]))[0].faults
            and not menace(self.game, self.units[0], place)
            and self.gains_ground(steps)
        ]
