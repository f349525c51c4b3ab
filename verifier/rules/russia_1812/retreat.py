"""The path of a retreat: zones of control, and its length."""

from collections.abc import Iterator, Sequence

from verifier.engine.budget import SearchTooLongError
from verifier.engine.codes import NO_ROUTE
from verifier.engine.entries import Journey
from verifier.engine.evidence import Mark
from verifier.engine.position import doing, ids
from verifier.engine.routes import Mover, Step, Token, token_name
from verifier.engine.travel import UNSEARCHED, Trip, travel
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.russia_1812.codes import RETREAT_LENGTH, ZOC_RETREAT
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.units import Formation
from verifier.text.prose import counted

_NO_ROUTE = "the path of a retreat that has no legal route"


class RetreatPath(Mover[Formation]):
    """A retreating stack. Its state counts the hexes entered, if the scenario sets their number."""

    game: Russia1812Game
    start = 0

    def __init__(
        self, game: Russia1812Game, units: Sequence[Formation], into_zones: bool, length: int | None
    ) -> None:
        super().__init__(game, units)
        self._into_zones = into_zones
        self.length = length
        # Enemies in its own hex came too soon. That was their fault, and must not close every way out.
        self.overrun = self.origin in game.enemy_posts[units[0].side]

    def ceiling(self) -> int:
        return self.cheapest_hex * (self.length or len(self.game.names))

    def least_cost(self, here: Hex, there: Hex) -> int | None:
        return None if self.step(here, 0, there).faults else self.cheapest_hex

    def step(self, here: Hex | None, state: int, token: Token) -> Step:
        assert not isinstance(token, str)
        game, side = self.game, self.units[0].side
        faults: tuple[Fault, ...] = ()
        if token in game.enemy_posts[side]:
            faults = (self.held_by_enemy(token, game.position.enemies_at(token, side)),)
        elif not self._into_zones and game.control(token, side, self.origin):
            message = (
                f"{doing(self.units, 'retreat')} into {game.names[token]}, "
                f"under {game.control_text(token, side, self.origin)}"
            )
            faults = (ZOC_RETREAT.fault(message, hex=game.names[token]),)
        count = min(state + 1, self.length + 1) if self.length else 0
        return Step(token, token, count, self.cheapest_hex, (), faults)

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        for token in tokens:
            assert not isinstance(token, str)
            self.game.entered.add(token)
            self.game.place(self.units, token)

    def surroundings(self, hexes: Sequence[Hex]) -> Iterator[Mark]:
        return self.game.zones_near(hexes, self.units[0].side, self.origin)

    def shortfall(self, steps: Sequence[Step]) -> Fault | None:
        if not steps or steps[-1].hex == self.origin:
            message = (
                f"{doing(self.units, 'end')} the retreat in {self.game.where(self.units[0])}, where it began"
            )
            return RETREAT_LENGTH.fault(message, length=0)
        if self.length and len(steps) != self.length:
            message = (
                f"{doing(self.units, 'retreat')} {counted(len(steps), 'hex', 'hexes')}, "
                f"but the scenario sets exactly {self.length}"
            )
            return RETREAT_LENGTH.fault(message, length=len(steps), required=self.length)
        return None


def withdraw(mover: RetreatPath, journey: Journey) -> Trip:
    """Judge a retreat. One of a set length may not make it up by entering a hex again."""
    game, trip = mover.game, travel(mover, journey)
    length = mover.length
    if trip.faults and any(fault.rule is NO_ROUTE for fault in trip.faults):
        return trip._replace(unjudged=_NO_ROUTE)
    if not length or not trip.whole or (again := _first_repeat(mover.origin, trip.tokens)) is None:
        return trip
    hexes = counted(length, "different hex", "different hexes")
    if journey.to is None:
        message = (
            f"{doing(mover.units, 'retreat')} back into {token_name(game, again)}, "
            f"but the scenario sets exactly {hexes}"
        )
        fault = RETREAT_LENGTH.fault(message, ("path",), length=len(trip.tokens), required=length)
        return trip._replace(faults=[*trip.faults, fault])
    goal = game.hex_named(journey.to, ("to",))
    try:
        path = next(filter(None, game.judging_budget.spend_on(_simple_paths(mover, goal, length))), None)
    except SearchTooLongError:
        return Trip([goal], (), [], UNSEARCHED)
    if path is None:
        message = f"{ids(mover.units)} cannot reach {game.names[goal]} by a retreat of exactly {hexes}"
        return Trip([goal], (), [NO_ROUTE.fault(message, ("to",), to=game.names[goal])], _NO_ROUTE)
    return travel(mover, Journey(journey.units, tuple(game.names[place] for place in path), None))


def _first_repeat(origin: Hex | None, tokens: Sequence[Token]) -> Token | None:
    seen: set[Token | None] = {origin}
    for token in tokens:
        if token in seen:
            return token
        seen.add(token)
    return None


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
