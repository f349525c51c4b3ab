"""Units, and where they stand."""

from collections.abc import Collection, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from verifier.engine.evidence import Face
from verifier.hexes.coordinates import Hex
from verifier.text.prose import listing

GOOD_ORDER = "good-order"
OFF_MAP = "off-map"
ELIMINATED = "eliminated"
EXITED = "exited"  # the mark of a unit that has left the map by an exit


class Deployment(NamedTuple):
    """What a scenario says of any unit, whatever the game."""

    id: str
    side: str
    hex: Hex | None
    area: frozenset[Hex]  # where it may set up or enter; empty if it starts on the map
    arrives: int | None  # a reinforcement's turn
    points: int | None = None  # its worth towards victory, if the scenario sets that


class Unit:
    """Rule sets add their own values. Hex, status and marks change only through `Position`."""

    holds_ground = True  # false of equipment, which keeps nobody out of a hex
    is_built_in = False  # true of a part of another unit, which has no counter of its own
    is_in_secret_place = False  # it has been set up, but this replay does not know where

    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.id = deployment.id
        self.side = deployment.side
        self.hex: Hex | None = None
        self.last_hex: Hex | None = None  # where an edit brings it back
        self.status = GOOD_ORDER  # kept while it waits off the map
        self.marks: frozenset[str] = frozenset()
        self.eliminated_at: int | None = None
        self.eliminated_for = ""  # why, if no entry says so itself

    @property
    def awaits_arrival(self) -> bool:
        """Whether it has yet to be set up, or to enter."""
        is_unplaced = self.hex is None and self.last_hex is None and not self.is_in_secret_place
        return is_unplaced and self.status != ELIMINATED

    @property
    def awaits_setup(self) -> bool:
        return self.awaits_arrival and bool(self.deployment.area) and self.deployment.arrives is None

    def shown_status(self) -> str:
        return OFF_MAP if self.hex is None and self.status != ELIMINATED else self.status

    @property
    def has_exited(self) -> bool:
        return self.hex is None and EXITED in self.marks

    @property
    def takes_control(self) -> bool:
        """Whether a place that it has to itself stays its side's after it leaves."""
        return self.holds_ground

    @property
    def lends_control(self) -> bool:
        """Whether a hex that it has to itself is its side's while it stays."""
        return False

    def printed_points(self) -> int:
        """Its worth towards victory at full strength, unless the scenario sets that."""
        return 1

    def points(self) -> int:
        return self.printed_points() if self.deployment.points is None else self.deployment.points

    def points_lost(self) -> int:
        return self.points() if self.status == ELIMINATED else 0

    def label(self) -> str:
        """What kind of unit it is, with its printed values."""
        return ""

    def face(self) -> Face:
        return Face()

    def stance(self) -> list[str]:
        """How it stands beside its status and marks, in words for a list of units."""
        return []

    def armament(self) -> str:
        """A weapon of its own that is no unit, in words."""
        return ""

    @property
    def carrier_id(self) -> str | None:
        """The id of the unit that carries it."""
        return None

    @property
    def shown_by(self) -> str:
        """The id of the counter that stands for it."""
        return self.id

    @property
    def is_listed(self) -> bool:
        """Whether a list of units has it. A built-in part is there only while something is wrong with it."""
        return not self.is_built_in

    def details(self) -> dict[str, object]:
        """What a report shows of it, beside its hex, status and marks."""
        return {}


U = TypeVar("U", bound=Unit)


class Position(Generic[U]):
    """Indexed by id, hex and mark, so that no entry has to look at every unit."""

    def __init__(self) -> None:
        self.units: dict[str, U] = {}
        self.stacks: dict[Hex, list[U]] = {}
        self._marked: dict[str, dict[U, None]] = {}

    def at(self, place: Hex) -> Sequence[U]:
        return self.stacks.get(place, ())

    def enemies_at(self, place: Hex, side: str) -> list[U]:
        enemies = []
        for unit in self.stacks.get(place, ()):
            if unit.side != side and unit.holds_ground:
                enemies.append(unit)
        return enemies

    def marked(self, mark: str) -> list[U]:
        return list(self._marked.get(mark, ()))

    def always_marked(self, mark: str) -> Collection[U]:
        """As `marked`, but it keeps up with the position, and so need be asked for only once."""
        return self._marked.setdefault(mark, {})

    def put(self, unit: U, place: Hex | None) -> None:
        stacks, left = self.stacks, unit.hex
        if left is not None:
            stack = stacks[left]
            stack.remove(unit)
            if not stack:
                del stacks[left]
            unit.last_hex = left
        unit.hex = place
        if place in stacks:
            stacks[place].append(unit)
        elif place is not None:
            stacks[place] = [unit]

    def set_marks(self, unit: U, marks: Iterable[str]) -> None:
        new = frozenset(marks)
        if new == unit.marks:
            return
        for mark in unit.marks - new:
            del self._marked[mark][unit]
        for mark in new - unit.marks:
            self._marked.setdefault(mark, {})[unit] = None
        unit.marks = new

    def mark(self, unit: U, mark: str) -> None:
        if mark not in unit.marks:
            self._marked.setdefault(mark, {})[unit] = None
            unit.marks |= {mark}

    def unmark(self, unit: U, *marks: str) -> None:
        for mark in marks:
            if mark in unit.marks:
                del self._marked[mark][unit]
                unit.marks -= {mark}


def ids(units: Iterable[Unit]) -> str:
    return listing([unit.id for unit in units])


def doing(units: Sequence[Unit], plural: str, singular: str = "") -> str:
    """Units and a verb that agrees with them: "F1 attacks", "F1 and F2 attack"."""
    return f"{ids(units)} {plural if len(units) > 1 else singular or plural + 's'}"
