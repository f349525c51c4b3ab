"""Tells a retreat that could go only one way, and so is no choice."""

from collections.abc import Iterator
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.ruleset import RuleSet
from verifier.errors import FaultError
from verifier.hexes.coordinates import Hex, neighbours

_LONGEST = 3  # hexes; each more is six times the paths to try, so a longer retreat counts as a choice


def is_only_way(rules: RuleSet, game: Game[Any], entry: Raw, ruling: Judgement) -> bool:
    """Whether every legal retreat of that length ends where this one does."""
    route = ruling.route() if entry["type"] == "retreat" and not ruling.faults else ()
    if not 0 < len(route) <= _LONGEST:
        return False
    read, judge = rules.entry_types["retreat"]
    for unit in ruling.actors:
        for path in _paths(game, game.hex_of(unit), len(route)):
            if path[-1] == route[-1] or not game.has_room(path[-1], [unit]):
                continue
            other = {"type": "retreat", "units": unit.id, "path": [game.names[place] for place in path]}
            try:
                faults = judge(game, read(other)).faults
            except FaultError:
                continue
            if all(fault.rule.severity != "error" for fault in faults):
                return False
    return True


def _paths(game: Game[Any], start: Hex, length: int) -> Iterator[tuple[Hex, ...]]:
    if length == 0:
        yield ()
        return
    for place in neighbours(start):
        if place in game.names:
            yield from ((place, *rest) for rest in _paths(game, place, length - 1))
