"""What a rule set from another package is built from. docs/rule-sets.md is the tutorial.

These classes inherit nothing from the engine, so no name that a plug-in picks can clash with one of its own.
"""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from verifier.findings import Fault, Rule
from verifier.hexes.coordinates import Hex, distance

__all__ = [
    "DICE",
    "HEX",
    "Action",
    "Fault",
    "Game",
    "Hex",
    "Movement",
    "RolledAction",
    "Rule",
    "RuleSet",
    "Unit",
    "Words",
    "distance",
]

HEX: Mapping[str, Any] = {"$ref": "log.schema.json#/$defs/hex"}
DICE: Mapping[str, Any] = {
    "type": "array",
    "minItems": 1,
    "maxItems": 20,
    "items": {"$ref": "log.schema.json#/$defs/die"},
}


class Unit(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def side(self) -> str: ...

    @property
    def hex(self) -> Hex | None:
        """None off the map."""

    @property
    def values(self) -> Mapping[str, Any]:
        """What the scenario gives for the rule set's `unit_keys`."""


class Game(Protocol):
    @property
    def turn(self) -> int: ...

    @property
    def side(self) -> str: ...

    @property
    def phase(self) -> str: ...

    def name(self, place: Hex) -> str: ...

    def terrain(self, place: Hex) -> str: ...

    def has_hexside(self, kind: str, one: Hex, other: Hex) -> bool: ...

    def neighbours(self, place: Hex) -> Sequence[Hex]: ...

    def units_at(self, place: Hex) -> Sequence[Unit]: ...

    # The rest are for `Action.apply` and `RolledAction.apply_result` alone.

    def place(self, units: Sequence[Unit], place: Hex) -> None: ...

    def eliminate(self, units: Sequence[Unit]) -> None: ...

    def not_checked(self, what: str) -> None:
        """Let this pass unjudged. The present entry is then on trust, and the game is not `legal`."""


class Movement:
    """How a stack moves. Costs and allowances are in halves of a point."""

    phase = "movement"

    def __init__(self, game: Game, units: Sequence[Unit]) -> None:
        self.game, self.units = game, units

    def points_of(self, unit: Unit) -> int:
        """What it may spend in one phase."""
        raise NotImplementedError(f"{type(self).__name__} needs a method points_of")

    def costs(self, here: Hex | None, there: Hex) -> Sequence[tuple[int, str]]:
        """Each part of a step's cost, and what it is for. `here` is None for a step onto the map."""
        return [(2, self.game.terrain(there))]

    def objections(self, here: Hex | None, there: Hex) -> Iterable[Fault]:
        """What forbids the step, beside an enemy in the hex."""
        return ()


class Words(NamedTuple):
    """How an action is typed. The first verb is the one that is written back."""

    verbs: Sequence[str]
    example: str = ""  # a whole order, shown to a player who mistypes one


class Action:
    """A type of entry in which units of the side on move do something."""

    phases: Sequence[str]
    keys: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
    words: Words | None = None

    def __init__(
        self, game: Game, units: Sequence[Unit], entry: Mapping[str, Any], hexes: Mapping[str, Hex]
    ) -> None:
        self.game, self.units, self.entry, self.hexes = game, units, entry, hexes

    def objections(self) -> Iterable[Fault]:
        """Every rule that it breaks. This may only read the game."""
        return ()

    def workings(self) -> Iterable[str]:
        """The arithmetic that `verifier explain` shows. This may only read the game."""
        return ()

    def apply(self) -> None:
        """Play the entry as the players did, whatever the objections."""


class RolledAction(Action):
    """An action that dice decide. An entry with no dice leaves its roll owed, so the dice can be proved."""

    dice = 1

    def result(self, dice: Sequence[int]) -> str:
        """A word for what these dice would give. It is asked before `apply`, and may only read the game."""
        raise NotImplementedError(f"{type(self).__name__} needs a method result")

    def apply_result(self, result: str) -> None:
        """Play the result. Other entries may have been played since `apply`."""


class RuleSet:
    name: str
    revision: int
    phases: Sequence[str]
    movement: type[Movement]
    terrain: Sequence[str] = ()
    hexsides: Sequence[str] = ()
    unit_keys: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
    actions: Mapping[str, type[Action]] = MappingProxyType({})
    rules: Sequence[Rule] = ()
    not_checked: Sequence[str] = ()
