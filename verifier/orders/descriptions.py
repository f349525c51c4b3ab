"""Units as players name them: by hex, by counter, by id, or by several of these."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

from verifier.engine.entry_types import Timing
from verifier.engine.game import Game
from verifier.engine.position import ELIMINATED, Unit
from verifier.hexes.coordinates import Hex
from verifier.orders.dialect import DESCRIBED, Dialect, Entry

MOST_SETS = 500


class Part(NamedTuple):
    """An id, some counters of one kind, or with no name all that is in a hex."""

    name: str = ""
    place: Hex | None = None
    is_id: bool = False
    number: int | None = 1  # None for all that there are
    is_companion: bool = False  # it follows "with"


class Description(NamedTuple):
    parts: tuple[Part, ...] = ()
    side: str | None = None

    @property
    def hexes(self) -> tuple[Hex, ...]:
        return tuple(dict.fromkeys(part.place for part in self.parts if part.place is not None))

    @property
    def is_by_ids(self) -> bool:
        return bool(self.parts) and all(part.is_id for part in self.parts)

    @property
    def names_units(self) -> bool:
        return any(part.name for part in self.parts)

    def within(self, place: Hex | None) -> "Description":
        """With that hex for whatever has none."""
        parts = (part._replace(place=place) if part.place is None else part for part in self.parts)
        return self._replace(parts=tuple(parts))

    def in_words(self, game: Game[Any]) -> str:
        words = []
        for part in self.parts:
            name = f"{part.number} x {part.name}" if (part.number or 1) > 1 else part.name or "unit"
            words.append(name if part.place is None else f"{name} in {game.names[part.place]}")
        return " and ".join(words)


class Described(NamedTuple):
    """The units of an order, which are still to be chosen."""

    subjects: Description
    operands: dict[str, Description]  # by their keys
    verb: str  # as the wording has it, or empty
    has_lone_hex: bool  # its one hex could as well be where the order is aimed
    timing: Timing | None  # that its verb names
    is_unhelped: bool  # its verb says that it has no helper
    is_directed: bool  # a word, an arrow or the hexes' being adjacent leads from its units to its hex

    @property
    def has_verb(self) -> bool:
        return bool(self.verb)

    @property
    def is_by_ids(self) -> bool:
        return all(each.is_by_ids for each in (self.subjects, *self.operands.values()))


def described_part(order: Entry) -> Entry | None:
    """The order, or the one that it gives in advance, if its units are still to be chosen."""
    for part in (order, order.get("then")):
        if isinstance(part, dict) and isinstance(part.get(DESCRIBED), Described):
            return part
    return None


def fitting(part: Part, game: Game[Any], dialect: Dialect) -> list[Unit]:
    """Of either side."""
    if part.is_id:
        unit = game.position.units[part.name]
        return [unit] if part.place is None or unit in dialect.units_in(game, part.place) else []
    if part.place is not None:
        units = list(dialect.units_in(game, part.place))
    else:
        units = [each for each in game.position.units.values() if each.status != ELIMINATED]
    if not part.name:
        return units
    return [unit for unit in units if not unit.has_exited and part.name in dialect.names_of(unit)]


def possible_units(description: Description, game: Game[Any], dialect: Dialect) -> list[Unit]:
    """All that any part of it could mean."""
    units = (unit for part in description.parts for unit in fitting(part, game, dialect))
    return [unit for unit in dict.fromkeys(units) if description.side in (None, unit.side)]


def named_sets(description: Description, game: Game[Any], dialect: Dialect) -> list[tuple[Unit, ...]]:
    """Each set, all of one side, that fits its ids and counters. There may be one more than MOST_SETS."""
    parts = _merged([part for part in description.parts if part.name])
    if not parts:
        return []
    fits = [fitting(part, game, dialect) for part in parts]
    found: list[tuple[Unit, ...]] = []
    for side in [description.side] if description.side else game.scenario.calendar.sides:
        sets: list[tuple[Unit, ...]] = [()]
        for part, units in zip(parts, fits, strict=True):
            sets = _extended(sets, [unit for unit in units if unit.side == side], part.number)
        found += sets
    return found[: MOST_SETS + 1]


def _merged(parts: Sequence[Part]) -> list[Part]:
    """A counter that is named twice is two of them."""
    times = Counter(part._replace(is_companion=False) for part in parts)
    return [
        part if part.is_id or part.number is None else part._replace(number=part.number * count)
        for part, count in times.items()
    ]


def _extended(
    sets: Sequence[tuple[Unit, ...]], units: Sequence[Unit], number: int | None
) -> list[tuple[Unit, ...]]:
    found: dict[frozenset[Unit], tuple[Unit, ...]] = {}
    for chosen in sets:
        free = [unit for unit in units if unit not in chosen]
        for more in islice(combinations(free, number or len(free) or 1), MOST_SETS + 1):
            found.setdefault(frozenset(chosen + more), chosen + more)
        if len(found) > MOST_SETS:
            break
    return list(found.values())
