"""The path of a retreat: zones of control, and its length."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_ROUTE
from verifier.engine.conditions import condition
from verifier.engine.entries import Journey
from verifier.engine.evidence import Mark
from verifier.engine.position import doing, ids
from verifier.engine.routes import Mover, Step, Token, token_name
from verifier.engine.travel import UNSEARCHED, Trip, travel
from verifier.errors import SearchTooLongError
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.russia_1812.codes import OPEN, RETREAT_LENGTH, ZOC_RETREAT
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.units import Formation
from verifier.text.prose import counted

_NO_ROUTE = "the path of a retreat that has no legal route"
_LENGTH = f"{OPEN}: retreat_length"


@condition(ZOC_RETREAT, f"{OPEN}: retreat_into_zoc")
def enters_zone(retreat: "RetreatPath", place: Hex) -> Fault | None:
    """A retreat enters no hex that the enemy controls, unless the scenario allows that."""
    game, side = retreat.game, retreat.side
    if not retreat.is_barred_by_zone(place):
        return None
    message = (
        f"{doing(retreat.units, 'retreat')} into {game.names[place]}, "
        f"under {game.zones.describe(place, side, retreat.origin)}"
    )
    return enters_zone.fault(message, hex=game.names[place])


@condition(RETREAT_LENGTH, _LENGTH)
def ends_where_it_began(retreat: "RetreatPath", steps: Sequence[Step]) -> Fault | None:
    """A retreat ends away from the hex where it began."""
    if steps and steps[-1].hex != retreat.origin:
        return None
    units = retreat.units
    message = f"{doing(units, 'end')} the retreat in {retreat.game.where(units[0])}, where it began"
    return ends_where_it_began.fault(message, length=0)


@condition(RETREAT_LENGTH, _LENGTH)
def wrong_length(retreat: "RetreatPath", steps: Sequence[Step]) -> Fault | None:
    """If the scenario sets a length, a retreat enters exactly that many hexes."""
    if not retreat.length or len(steps) == retreat.length:
        return None
    message = (
        f"{doing(retreat.units, 'retreat')} {counted(len(steps), 'hex', 'hexes')}, "
        f"but the scenario sets exactly {retreat.length}"
    )
    return wrong_length.fault(message, length=len(steps), required=retreat.length)


@condition(RETREAT_LENGTH, _LENGTH)
def doubles_back(retreat: "RetreatPath", trip: Trip) -> Fault | None:
    """A retreat of a set length may not make it up by entering a hex again."""
    if not retreat.length or not trip.whole:
        return None
    seen: set[Token | None] = {retreat.origin}
    for token in trip.tokens:
        if token in seen:
            message = (
                f"{doing(retreat.units, 'retreat')} back into {token_name(retreat.game, token)}, "
                f"but the scenario sets exactly {_different_hexes(retreat.length)}"
            )
            return doubles_back.fault(message, ("path",), length=len(trip.tokens), required=retreat.length)
        seen.add(token)
    return None


def _different_hexes(length: int) -> str:
    return counted(length, "different hex", "different hexes")


class RetreatPath(Mover[Formation]):
    """A retreating stack. Its state counts the hexes entered, if the scenario sets their number."""

    game: Russia1812Game
    start = 0

    def __init__(
        self, game: Russia1812Game, units: Sequence[Formation], into_zones: bool, length: int | None
    ) -> None:
        super().__init__(game, units)
        self.side, self.into_zones, self.length = units[0].side, into_zones, length
        # Enemies in its own hex came too soon. That was their fault, and must not close every way out.
        self.overrun = self.origin in game.position.enemy_posts[self.side]

    def ceiling(self) -> int:
        return self.cheapest_hex * (self.length or len(self.game.names))

    def least_cost(self, here: Hex, there: Hex) -> int | None:
        return None if self.step(here, 0, there).faults else self.cheapest_hex

    def step(self, here: Hex | None, state: int, token: Token) -> Step:
        assert not isinstance(token, str)
        faults: tuple[Fault, ...] = ()
        if enemies := self.game.position.enemies_at(token, self.side):
            faults = (self.held_by_enemy(token, enemies),)
        elif fault := enters_zone.test(self, token):
            faults = (fault,)
        count = min(state + 1, self.length + 1) if self.length else 0
        return Step(token, token, count, self.cheapest_hex, (), faults)

    def is_barred_by_zone(self, place: Hex) -> bool:
        return not self.into_zones and bool(self.game.zones.control(place, self.side, self.origin))

    def open_paths(self, start: Hex, length: int) -> Iterator[tuple[Hex, ...]]:
        """Those of this length that meet no enemy, and no zone that bars them."""
        enemy_posts = self.game.position.enemy_posts[self.side]
        for place in neighbours(start):
            if place not in self.game.names or place in enemy_posts or self.is_barred_by_zone(place):
                continue
            if length == 1:
                yield (place,)
            else:
                yield from ((place, *rest) for rest in self.open_paths(place, length - 1))

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        for token in tokens:
            assert not isinstance(token, str)
            self.game.entered.add(token)
            self.game.place(self.units, token)

    def surroundings(self, hexes: Sequence[Hex]) -> Iterator[Mark]:
        return self.game.zones.near(hexes, self.side, self.origin)

    def shortfall(self, steps: Sequence[Step]) -> Fault | None:
        return ends_where_it_began.test(self, steps) or wrong_length.test(self, steps)


def withdraw(mover: RetreatPath, journey: Journey) -> Trip:
    """Judge the path of a retreat, or find one to its destination."""
    game, trip, length = mover.game, travel(mover, journey), mover.length
    if trip.faults and any(fault.rule is NO_ROUTE for fault in trip.faults):
        return trip._replace(unjudged=_NO_ROUTE)
    if not length or (fault := doubles_back.test(mover, trip)) is None:
        return trip
    if journey.to is None:
        return trip._replace(faults=[*trip.faults, fault])
    goal = game.hex_named(journey.to, ("to",))
    try:
        path = next(filter(None, game.judging_budget.spend_on(_simple_paths(mover, goal, length))), None)
    except SearchTooLongError:
        return Trip([goal], (), [], UNSEARCHED)
    if path is None:
        hexes = _different_hexes(length)
        message = f"{ids(mover.units)} cannot reach {game.names[goal]} by a retreat of exactly {hexes}"
        return Trip([goal], (), [NO_ROUTE.fault(message, ("to",), to=game.names[goal])], _NO_ROUTE)
    return travel(mover, Journey(journey.units, tuple(game.names[place] for place in path), None))


def _simple_paths(mover: RetreatPath, goal: Hex, length: int) -> Iterator[tuple[Hex, ...] | None]:
    """The legal paths of this length that enter no hex twice, lowest first; None for each hex looked at.

    The engine's search cannot do this: it keeps one route to each hex, which may be the one in the way.
    """
    waiting: list[tuple[Hex, ...]] = [(mover.game.hex_of(mover.units[0]),)]
    while waiting:
        path = waiting.pop()
        if path[-1] == goal:
            yield path[1:] if len(path) > length else None
            continue
        # Going on only to hexes from which the goal is still in reach keeps the search out of dead ends.
        near, edge, seen = {goal}, [goal], {goal, *path}
        for _ in range(length - len(path)):
            beyond = []
            for place in (beside for each in edge for beside in neighbours(each)):
                if place not in seen and place in mover.game.names:
                    yield None
                    seen.add(place)
                    if not mover.step(None, 0, place).faults:
                        beyond.append(place)
            near.update(edge := beyond)
        waiting += [(*path, place) for place in sorted(near.intersection(neighbours(path[-1])), reverse=True)]
