"""What a planter is. None asks the checker whether its fault is one: each reasons from the rules."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

# The players did as the log says, and went on from there; or they played legally, and the log has a slip.
PLAYED, MISWRITTEN = "played", "miswritten"


class Way(NamedTuple):
    """One way to earn one code."""

    rules: str
    code: str
    kind: str
    name: str
    planter: Callable | None  # from a `Spot` to a `Change`, if the fault fits there


class Planted(NamedTuple):
    log: dict
    entry: int  # where it should be found


class Spot(NamedTuple):
    """An entry of a legal game, and the position before it."""

    game: Any
    entries: list
    index: int
    dice: Random

    @property
    def entry(self):
        return self.entries[self.index]

    @property
    def following(self):
        return self.entries[self.index + 1] if self.index + 1 < len(self.entries) else {"type": None}

    def units(self, entry=None):
        names = (entry or self.entry).get("units", [])
        return [self.game.position.units[name] for name in ([names] if isinstance(names, str) else names)]

    def ends(self, *phases):
        return self.entry["type"] == "phase" and self.game.begun and self.game.now.phase in phases

    def altered(self, **changes):
        """A key that is given None is dropped."""
        return Change([{key: value for key, value in (self.entry | changes).items() if value is not None}], 1)


class Change(NamedTuple):
    entries: list  # what is written at the spot
    replaces: int = 0  # in place of so many
    faulty: int = 0  # which entry from the spot on has the fault
    plays_on: bool = False  # it changes the position, so the rest of the game is played afresh


def register(ways, rule_sets, kind):
    """A decorator that adds a planter to `ways`, under its own name."""

    def for_code(code, only=rule_sets):
        def add(planter):
            ways.extend(Way(rules, code, kind, planter.__name__.replace("_", " "), planter) for rules in only)
            return planter

        return add

    return for_code
