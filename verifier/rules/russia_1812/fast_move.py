"""A short cut for the commonest entry: a whole move that nothing hinders.

It finds no fault. Whatever might be one is left to `judge_move`, and a test holds that the two agree.
"""

from collections.abc import Iterable, Sequence

from verifier.engine.entries import Raw
from verifier.engine.evidence import Overlay
from verifier.engine.game import Progress
from verifier.engine.judgement import Judgement
from verifier.engine.movement import points
from verifier.engine.routes import Token
from verifier.hexes.coordinates import Hex, lowest_shortest_path, neighbours
from verifier.rules.russia_1812.forced_march import judge_move
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.ground import FORD_COST, HEX_COST
from verifier.rules.russia_1812.stack_move import MoveEntry
from verifier.rules.russia_1812.units import Formation


def judge_march(game: Russia1812Game, entry: Raw) -> Judgement:
    return _open_march(game, entry) or judge_move(game, MoveEntry.read(entry))


def _open_march(game: Russia1812Game, entry: Raw) -> "FastMove | None":
    now, written = game.now, entry["units"]
    if now.phase != "movement" or "march" in entry or "dice" in entry:
        return None
    stack: list[Formation] = []
    for name in (written,) if isinstance(written, str) else written:
        unit = game.position.units.get(name)
        if unit is None or unit.side != now.side or unit in game.progress:
            return None
        if stack and (unit.hex != stack[0].hex or unit in stack):
            return None
        stack.append(unit)
    origin, named = stack[0].hex, game.grid.hexes
    if origin is None:
        return None
    try:
        path = entry.get("path")
        hexes = list(map(named.__getitem__, path)) if path else _straight(game, origin, named[entry["to"]])
    except KeyError:
        return None
    if hexes and hexes[0] == origin:
        del hexes[0]
    spent = _open_cost(game, origin, hexes, now.side)
    if not spent or (not path and spent > HEX_COST * len(hexes)):
        return None
    for unit in stack:
        if spent > 2 * unit.movement:
            return None
    if "claims" in entry and entry["claims"].get("cost") != points(spent):
        return None
    return FastMove(game, entry, stack, hexes, spent)


def _straight(game: Russia1812Game, here: Hex, goal: Hex) -> list[Hex]:
    """The lowest of the shortest paths. If it costs no more than its length, no route is better."""
    hexes = [here + offset for offset in lowest_shortest_path(goal - here)]
    return hexes if all(map(game.names.__contains__, hexes)) else []


def _open_cost(game: Russia1812Game, here: Hex, hexes: Sequence[Hex], side: str) -> int | None:
    """None unless the path is whole and leaves no zone, bar one that it starts in for a hex that is free."""
    enemies, fords = game.enemy_posts[side], game.fords
    if not enemies.isdisjoint(hexes):
        return None
    spent, must_be_free = 0, False
    for there in hexes:
        around = neighbours(here)
        if there not in around:
            return None
        if not enemies.isdisjoint(around) and game.control(here, side):
            if spent:
                return None
            must_be_free = True
        spent += HEX_COST + FORD_COST if here in fords and there in fords[here] else HEX_COST
        here = there
    return None if must_be_free and game.control(hexes[0], side) else spent


class FastMove(Judgement):
    timed = True

    def __init__(
        self, game: Russia1812Game, entry: Raw, stack: Sequence[Formation], hexes: Sequence[Hex], spent: int
    ) -> None:
        self._game, self._entry, self._hexes, self._spent = game, entry, hexes, spent
        self.actors = self._stack = stack

    def apply(self) -> None:
        game, stack = self._game, self._stack
        progress = Progress(game.entry, self._spent, 1)  # a single march
        for unit in stack:
            game.progress[unit] = progress
        game.may_carry_on = game.moving = stack
        game.march(stack, self._hexes)

    def route(self) -> Sequence[Token]:
        return self._hexes

    def workings(self) -> Iterable[str]:
        return judge_move(self._game, MoveEntry.read(self._entry)).workings()

    def evidence(self) -> Iterable[Overlay]:
        return judge_move(self._game, MoveEntry.read(self._entry)).evidence()
