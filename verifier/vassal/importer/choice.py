"""A point at which the logs can be read in several ways, and the way that is taken."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from verifier.vassal.importer.blame import Subjects


class Likeness(NamedTuple):
    """Options with equal outcomes differ only in the units that they use."""

    outcome: Hashable
    units: frozenset[str]


class ChoicePoint:
    def __init__(
        self,
        observation: int,
        order: int,
        options: Iterable[Any],
        likeness: Callable[[Any], Likeness | None] | None,
    ) -> None:
        self.observation, self.order = observation, order  # and its place among the choices there
        self.subjects: Subjects = {observation}  # of every option that has been taken
        self.wanted: Subjects = set()  # to blame if no option will do
        self.states: dict[str, object] = {}  # of the units that the present option bears on, before it
        self.seen: list[Any] = []
        self._rest: Iterator[Any] | None = iter(options)
        self.taken = 0
        self.tried: set[int] = set()  # in the present repair
        self.failed: list[tuple[Likeness, set[str]]] = []  # of those, each with the units that it failed on
        self._likeness = likeness

    @property
    def option(self) -> Any:
        return self.seen[self.taken]

    @property
    def reading(self) -> tuple[object, ...]:
        """Equal for a choice that is made again in the same way, among units that are as they were."""
        return self.observation, self.option, self.seen[0], self.states

    @property
    def likeness(self) -> Likeness | None:
        return self._likeness(self.option) if self._likeness else None

    @property
    def is_like_one_that_failed(self) -> bool:
        """In its outcome, and in its use of the units that the failure was about."""
        if not (self.failed and (this := self.likeness)):
            return False
        return any(
            that.outcome == this.outcome and units.isdisjoint(this.units ^ that.units)
            for that, units in self.failed
        )

    def reach(self, position: int) -> bool:
        """Options are made only as they are wanted, and only while the game is as it was at the choice."""
        while self._rest and len(self.seen) <= position:
            try:
                self.seen.append(next(self._rest))
            except StopIteration:
                self._rest = None
        return position < len(self.seen)

    def prefer(self, wanted: object, likeliest: object) -> None:
        """As long as the option that it was preferred to is still the likeliest."""
        if not self.reach(0) or self.seen[0] != likeliest:
            return
        position = 0
        while self.reach(position) and self.seen[position] != wanted:
            position += 1
        self.taken = position if position < len(self.seen) else 0

    def move_on(self) -> bool:
        """False if it is known to have no other option."""
        self.tried.add(self.taken)
        self.taken = next(each for each in range(len(self.tried) + 1) if each not in self.tried)
        return self._rest is not None or self.taken < len(self.seen)
