"""What a game's typed orders have beyond the wording of its entry types. Its `words` makes a subclass."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.engine.game import Game
from verifier.errors import OrderError
from verifier.hexes.coordinates import Hex
from verifier.orders.cursor import Cursor
from verifier.text.prose import quote
from verifier.text.spelling import lowered

Entry = dict[str, Any]

# Keys that a reader adds to an order, and that are taken out before it is recorded.
AS_WRITTEN = "as written"  # the order's "destination", or the whole "entry", is to be recorded as it stands
STATED_PHASE = "stated phase"  # the phase that the verb names
NO_PHASE = "no phase"  # the heading named only a turn
NO_VERB = "no verb"  # the order gave only units and hexes
DESCRIBED = "described"  # how the order names its units, if they are still to be chosen


def put(entry: Entry, key: str, value: object) -> None:
    """Of two values for one thing, neither may be dropped."""
    if entry.setdefault(key, value) != value:
        raise OrderError(f"{quote(key)} is given twice; keep the one that is meant")


class OrderContext(NamedTuple):
    """What an order that leaves things unsaid can take them from."""

    game: Game[Any]
    this_phase: Callable[[], Iterator[Raw]]  # the entries of this phase that still count, the latest first
    read_order: Callable[[Cursor], Entry]  # reads units, a verb and its operands


class Dialect:
    """That of a game with no irregular orders. A `read_` method takes nothing unless it fits."""

    example_side = "blue"
    example_code = "stacking"
    examples: Mapping[str, str] = NOTHING  # of the entry types that have no wording
    openers: Sequence[str] = ()  # the words that begin orders of those types
    order_starters: Sequence[str] = ()  # other words that, in the middle of an order, may begin the next
    words: Sequence[str] = ()  # any others that it reads, in lower case
    claim_words: Mapping[str, str] = NOTHING  # other phrases for its claims
    figure_patterns: Sequence[re.Pattern[str]] = ()  # numbers that are joined as dice never are
    options: Sequence[str] = ()  # the keys that `read_option` reads
    option_words: Mapping[str, str] = NOTHING  # the phrase of any option that its key would not do for
    option_values: Mapping[str, Sequence[str | int]] = NOTHING  # of those that a player can pick from a list
    option_labels: Mapping[str, str] = NOTHING  # for such a list, where the key alone would not be understood
    reasons: Sequence[str] = ()  # what players say that a modifier is for, besides terrain
    cost_words: Sequence[str] = ("mp", "mps")  # what a move is paid in
    move_phase = ""  # the phase in which a move can be interrupted
    mover_option = ""  # the key that says where the mover is, in an interruption that has no target

    def read_order(self, cursor: Cursor, context: OrderContext) -> Entry:
        """Any order but a heading or one that all games have."""
        return context.read_order(cursor)

    def check_verb(self, cursor: Cursor) -> None:
        """Raises OrderError if what follows the units could be either of two orders."""

    def verb_implied(self, entry: Entry) -> str | None:
        """The type of an order that has no verb, if its flags say."""
        return None

    def as_due(self, game: Game[Any], move: Entry) -> Entry:
        """Units and hexes with no verb mean the one way in which those units can go in this phase."""
        return move

    def verbless_types(self, game: Game[Any]) -> Sequence[str]:
        """What an order with no verb may be, the likeliest first. If none, a move or else an attack."""
        return ()

    def names_of(self, unit: Any) -> Collection[str]:
        """What players call its counter as it now is, in lower case."""
        return [lowered(words) for words in unit.face()[:2] if words]

    def counter_names(self, game: Game[Any]) -> Iterable[str]:
        """All that a unit of this game is called, or may come to be."""
        return (name for unit in game.position.units.values() for name in self.names_of(unit))

    def units_in(self, game: Game[Any], place: Hex) -> Sequence[Any]:
        """Those that an order for the hex could be for."""
        return game.position.at(place)

    def check_chosen(self, entry: Raw) -> None:
        """Raises OrderError if the units that a hex stands for leave the order with two meanings."""

    def is_meant_by_hex(self, unit: Any, kind: str) -> bool:
        """Whether an order of this type for a whole hex is for this unit too, if the rules let it be."""
        return True

    def has_use_for(self, unit: Any, kind: str, key: str) -> bool:
        """Whether a flag or an option of this type of order can mean anything for the unit."""
        return True

    def is_plausible(self, kind: str, claims: Raw) -> bool:
        """Whether figures that are all of a line of chat are likely to be these claims."""
        return True

    def read_aside(self, cursor: Cursor, kind: str) -> bool:
        """Figures that players give with an order of this type, and that claim nothing."""
        return False

    def carrier_of(self, unit: Any) -> str | None:
        """The id of the unit that carries this one."""
        return None

    def read_option(self, cursor: Cursor, entry: Entry) -> bool:
        """A key with a value that may stand wherever a flag may."""
        return False

    def aim_at(self, game: Game[Any], kind: str, actors: Sequence[Any], target: Any) -> Entry:
        """What an order says beyond the hex, by naming a unit as its target."""
        return {}

    def read_result(self, cursor: Cursor, kind: str) -> str | None:
        """A result with no word before it, after an order of this type."""
        return None

    def read_figures(self, cursor: Cursor, claims: Sequence[str]) -> Entry | None:
        """Bare numbers, as some of these claims. Odds, percentages and a DRM are read for every game."""
        return None

    def ways_to_claim(self, claims: Sequence[str]) -> list[str]:
        """How to write these claims, for one whose numbers could not be read."""
        return []

    def write(self, rest: Entry, kind: str, write_order: Callable[[Raw], str]) -> str | None:
        """An entry of a type that has no wording. The keys that are written are taken out of `rest`."""
        return None
