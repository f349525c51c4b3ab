"""Looks for a cheaper reading, by making again the choices that could have led to a charge.

Two changes are tried together only if the first alters the units of the second, or leads to a new failure.
So the readings of separate attacks add up, and are not multiplied.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from verifier.vassal.importer.blame import can_be_used_up, ids_in
from verifier.vassal.importer.choice import ChoicePoint
from verifier.vassal.importer.costs import Bound, Charge, Cost
from verifier.vassal.importer.search import NoBetterError, Search
from verifier.vassal.importer.snapshots import Snapshot

_SETTLING = 4  # observations, within which a change may tell though no unit shows it
_MOST_CHANGES = 40  # in one reading


class _Repair(NamedTuple):
    """A failure that is being repaired, and the reading that led to it."""

    failure: Charge
    readings: Sequence[object]  # of its choices
    snapshots: Mapping[int, Snapshot]


class _StopError(Exception):
    """A reading that costs nothing has been found, or the work is used up."""


class Breadth(Enum):
    DIRECT = auto()  # only the choices that a failure blames
    USUAL = auto()  # and those that may have used up a unit which one of these wants
    THOROUGH = auto()  # and no change is given up as being of no effect


class Backtracking:
    def __init__(self, search: Search, bound: Bound, work: int, breadth: Breadth) -> None:
        self._breadth = breadth
        self._search, self._bound, self._stop_at = search, bound, search.work + work
        self._goal = self._earliest = search.index
        self._first_causes = {charge.cause for charge in search.charges}
        self.changed: dict[ChoicePoint, None] = {}
        self.is_cut_short = False  # the work ran out first
        self._keep()
        self._first = self._best

    def run(self) -> None:
        """Leaves the best reading in place."""
        search = self._search
        search.bound, search.states = self._bound, set()
        try:
            self._repair(search.oldest_choice, ())
        except _StopError:
            self.is_cut_short = bool(self._bound.cost)
        search.bound = None
        if self._bound.cost:
            self._put_back(self._best)
        search.prefer_choices()

    def undo(self) -> None:
        """Puts back the reading that it began with."""
        self._put_back(self._first)
        self._search.prefer_choices()

    def _put_back(self, choices: Sequence[tuple[ChoicePoint, int]]) -> None:
        search = self._search
        search.choices[search.oldest_choice :] = [choice for choice, _ in choices]
        for choice, taken in choices:
            choice.taken = taken
        if self._earliest < self._goal:
            search.go_back_to(self._earliest)
            search.read_to(self._goal)

    def _keep(self) -> None:
        self._best = [(each, each.taken) for each in self._search.choices[self._search.oldest_choice :]]

    def _failure(self) -> Charge:
        """The charge that makes the present reading too dear, with the subjects of all the charges."""
        charges, costs = self._search.charges, []
        for charge in charges:
            costs.append(charge.cost)
            if self._bound.is_reached(costs):
                break
        return charge._replace(subjects=set().union(*(each.subjects for each in charges)))

    def _is_same(self, one: Charge, other: Charge) -> bool:
        """One observation can settle several actions, each with a failure of its own."""
        are_two = one.cause != other.cause and self._first_causes >= {one.cause, other.cause}
        return one.observation == other.observation and not are_two

    def _repair(self, first: int, repairs: Sequence[_Repair]) -> set[str]:
        """Makes again each choice from the `first` on that bears on the failure.

        Gives the ids of the units in all the failures that it meets.
        """
        failure = self._failure()
        choices = self._search.choices[first : failure.choices]
        alike = [each for each in repairs if self._is_same(each.failure, failure)]
        blame, wanted = failure.subjects.union(*(each.failure.subjects for each in alike)), set[Hashable]()
        snapshots = {} if self._breadth is Breadth.THOROUGH else self._search.snapshots.before(failure)
        this = _Repair(failure, [each.reading for each in choices], snapshots)
        met = ids_in(blame)
        for position, choice in reversed(list(enumerate(choices, first))):
            is_blamed = not choice.subjects.isdisjoint(blame)
            is_covered = any(choice.reading in each.readings for each in alike)
            if (is_blamed or not choice.subjects.isdisjoint(wanted)) and not is_covered:
                met |= self._try_options(position, [*repairs, this], ids_in(blame | wanted))
            if is_blamed and self._breadth is not Breadth.DIRECT:
                wanted.update(filter(can_be_used_up, choice.wanted))
        return met

    def _try_options(self, position: int, repairs: Sequence[_Repair], units: set[str]) -> set[str]:
        """`units` are those by which a change could mend the failure."""
        choice, met = self._search.choices[position], set[str]()
        self.changed[choice], choice.tried, choice.failed = None, set(), []
        while choice.move_on() and self._is_taken(position, repairs, units):
            bound, likeness = self._bound, choice.likeness
            found = self._repair(position + 1, repairs)
            if likeness and bound == self._bound and self._breadth is not Breadth.THOROUGH:
                choice.failed.append((likeness, found | units))
            met |= found
        choice.failed = []
        return met

    def _is_taken(self, position: int, repairs: Sequence[_Repair], units: Collection[str]) -> bool:
        """Reads on from this choice, with its next option. False if it has none."""
        search = self._search
        if search.work > self._stop_at or len(repairs) > _MOST_CHANGES:
            raise _StopError
        del search.choices[position + 1 :]
        search.changed_at = search.choices[position].observation
        self._earliest = min(self._earliest, search.changed_at)
        try:
            search.go_back_to(search.changed_at)
            self._read_on(repairs[-1], units)
        except NoBetterError:
            return search.made > position
        self._bound = search.bound = self._bound._replace(cost=search.cost)
        self._keep()
        if not self._bound.cost:
            raise _StopError
        return True

    def _read_on(self, repair: _Repair, units: Collection[str]) -> None:
        """Once these units are again as they were before the change, the same failure must follow."""
        search = self._search
        while (index := search.index) < self._goal:
            search.read_to(index + 1)
            before = repair.snapshots.get(index) if index >= search.changed_at + _SETTLING else None
            if before and before.agrees(search.snapshots.after(index), units):
                search.charges.append(repair.failure._replace(cost=Cost.DEAD_END, choices=search.made))
                raise NoBetterError
