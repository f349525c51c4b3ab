"""The move entry, and a short cut for the commonest of all: a whole move with no fault.

The short cut states no rule and finds no fault. It asks the cited functions, or `TerrainMap` for their
answers, and spares only the bookkeeping of a fault or an unfinished move. Those go to `judge_move`.
"""

from collections.abc import Iterable, Sequence

from verifier.engine.codes import NOT_DUE
from verifier.engine.conditions import condition
from verifier.engine.entries import Raw, as_written
from verifier.engine.entry_types import MOVING, EntryType, Role
from verifier.engine.evidence import Overlay
from verifier.engine.game import Progress
from verifier.engine.judgement import Judgement
from verifier.engine.movement import MoveJudgement, points
from verifier.engine.position import doing, ids
from verifier.engine.routes import Token
from verifier.engine.travel import travel
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, lowest_shortest_path, neighbours
from verifier.rules.russia_1812.forced_march import MARCH_TABLE, ForcedMarchJudgement
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.movement import allowance
from verifier.rules.russia_1812.stack_move import MoveEntry, StackMove
from verifier.rules.russia_1812.units import MOVEMENT, Formation


def judge_move_entry(game: Russia1812Game, entry: Raw) -> Judgement:
    return _faultless_move(game, entry) or judge_move(game, MoveEntry.read(entry))


def judge_move(game: Russia1812Game, move: MoveEntry) -> MoveJudgement:
    stack = StackMove(game, move)
    trip = travel(stack, move.journey)
    if move.march > 1 and not stack.carries_on:
        judgement: MoveJudgement = ForcedMarchJudgement(stack, trip, move)
    else:
        judgement = MoveJudgement(stack, trip, move.claims)
        if fault := die_without_march.test(stack, move):
            judgement.faults = [*judgement.faults, fault]
    if stray := judgement.stray:
        owed = (unit.retreat for unit in stack.units if unit.retreat and unit.retreat.debtors())
        if retreat := next((each for each in owed if each.battle.combat_number == game.combat_number), None):
            message = (
                f"{doing(stack.units, 'move')} in {game.now}, but {retreat.describe()}; the move is taken "
                'for that retreat, whose type should be "retreat"'
            )
            judgement.stray = stray._replace(fault=stray.fault._replace(message=message))
    return judgement


@condition(NOT_DUE, MARCH_TABLE)
def die_without_march(stack: StackMove, move: MoveEntry) -> Fault | None:
    """A move has a die only if it starts a forced march."""
    if not move.dice:
        return None
    message = f"a die is given with the move of {ids(stack.units)}, but it starts no forced march"
    return die_without_march.fault(message, ("dice",))


def _faultless_move(game: Russia1812Game, entry: Raw) -> "FastMove | None":
    if game.now.phase != MOVEMENT or "march" in entry or "dice" in entry:
        return None
    stack = _fresh_stack(game, entry["units"])
    if not stack or (origin := stack[0].hex) is None:
        return None
    path, named = entry.get("path"), game.grid.hexes
    try:
        hexes = list(map(named.__getitem__, path)) if path else _straight(game, origin, named[entry["to"]])
    except KeyError:
        return None
    if hexes and hexes[0] == origin:
        del hexes[0]
    spent = _cost(game, stack, origin, hexes)
    if not spent or (not path and spent > StackMove.cheapest_hex * len(hexes)):
        return None
    for unit in stack:
        if spent > allowance(unit):
            return None
    if "claims" in entry and entry["claims"].get("cost") != points(spent):
        return None
    return FastMove(game, entry, stack, hexes, spent)


def _fresh_stack(game: Russia1812Game, written: str | list[str]) -> list[Formation] | None:
    """The units, if they are named exactly, stand together, and have yet to move in their own phase."""
    if isinstance(written, str):
        unit = game.position.units.get(written)
        return [unit] if unit and unit.side == game.now.side and unit not in game.progress else None
    stack: list[Formation] = []
    for name in written:
        one = _fresh_stack(game, name)
        if not one or (stack and (one[0].hex != stack[0].hex or one[0] in stack)):
            return None
        stack += one
    return stack


def _straight(game: Russia1812Game, here: Hex, goal: Hex) -> list[Hex]:
    """The lowest of the shortest paths. If each hex costs the least that any can, no route is better."""
    hexes = list(map(here.__add__, lowest_shortest_path(goal - here)))
    return hexes if all(map(game.names.__contains__, hexes)) else []


def _cost(game: Russia1812Game, stack: Sequence[Formation], here: Hex, hexes: Sequence[Hex]) -> int | None:
    """None if any step has a fault."""
    ground, enemies = game.ground, game.position.enemy_posts[stack[0].side]
    if not enemies.isdisjoint(hexes):
        return None
    spent, dearer = 0, ground.dearer
    for there in hexes:
        around = neighbours(here)
        if there not in around:
            return None
        if enemies.isdisjoint(around):
            spent += ground.step(here, there).cost if there in dearer else ground.clear_cost
        else:
            step = game.zones.step_from(here, stack, ground.step(here, there), spent > 0)
            if step.faults:
                return None
            spent += step.cost
        here = there
    return spent


class FastMove(Judgement):
    timed = True
    actors: Sequence[Formation]

    def __init__(
        self, game: Russia1812Game, entry: Raw, stack: Sequence[Formation], hexes: Sequence[Hex], spent: int
    ) -> None:
        self._game, self._entry, self.actors = game, entry, stack
        self._hexes, self._spent = hexes, spent

    def apply(self) -> None:
        game, stack = self._game, self.actors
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


MOVE = EntryType(
    "move", as_written, judge_move_entry, wording=MOVING._replace(options=("march",)), roles=(Role.RELOCATES,)
)
