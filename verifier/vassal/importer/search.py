"""The reading of a game so far: its choices, and what it is charged. It can be taken back and made again.

The import goes through its observations in order. Where one can be read in several ways it calls `choose`,
and where it has to leave something on trust or report an error it calls `charge`.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from verifier.engine.checkpoint import Checkpoint
from verifier.judging.draft import Draft
from verifier.vassal.importer.blame import InTurn, Lasting, Subjects, ids_in
from verifier.vassal.importer.choice import ChoicePoint, Likeness
from verifier.vassal.importer.costs import Bound, Charge, Cost
from verifier.vassal.importer.snapshots import Snapshots

T = TypeVar("T")

WINDOW = 240  # observations, over which a choice can still be made again
_CHECKPOINT_EVERY = 16  # observations


class _Saved(NamedTuple):
    observation: int
    choices: int
    checkpoint: Checkpoint


class Tried(NamedTuple):
    units: Collection[str]  # that an error is about
    options: Sequence[Any]  # that were tried in its place


class NoBetterError(Exception):
    """The way that is being tried costs as much as the best, or has come to a choice with no more options."""


class Search:
    def __init__(self, draft: Draft) -> None:
        self._game, self.snapshots = draft.game, Snapshots(draft)
        self._turn_before = self._player_turn()
        self.index = 0  # of the observation that is being read
        self.cut_short: set[int] = set()  # observations at which an error could not be made sure of
        self.tried: dict[tuple[int, Hashable], Tried] = {}  # for each error
        self.choices: list[ChoicePoint] = []
        self.made = self._made_here = 0  # how many of them this pass has come to; and at this observation
        self.charges: list[Charge] = []  # the new ones
        self.work = 0  # observations that were read again; it is never timed, so that reports repeat
        self.bound: Bound | None = None  # while other ways are tried
        self.changed_at = 0  # the observation at which the present way departs from the last
        self.states: set[Hashable] = set()  # that those ways have come to
        self._accepted: set[tuple[int, Hashable]] = set()
        self._charged: set[int] = set()  # the observations of those
        self._preferred: dict[tuple[int, int], tuple[Any, Any]] = {}  # as an earlier search found
        self._saved: list[_Saved] = []
        self._read: Callable[[int], int]
        self._checkpoint: Callable[[], Checkpoint]

    # For the import.

    def choose(
        self,
        options: Iterable[T],
        subjects: Collection[Hashable] = (),
        least_cost: Callable[[T], int] | None = None,
        *,
        wanted: Collection[Hashable] = (),
        likeness: Callable[[T], Likeness | None] | None = None,
    ) -> T:
        """One of the options, of which there must be one at least. The likeliest comes first.

        `least_cost` and `likeness` save trying those that could be no better. `wanted` are subjects that
        earlier choices may have kept from being among the options.
        """
        if isinstance(options, list) and len(options) == 1:
            only: T = options[0]
            return only
        if self.made == len(self.choices):
            self.choices.append(ChoicePoint(self.index, self._made_here, options, likeness))
            if (self.index, self._made_here) in self._preferred:
                self.choices[-1].prefer(*self._preferred[self.index, self._made_here])
        choice = self.choices[self.made]
        is_open = self.bound is not None and choice is self.choices[-1] and self.index not in self._charged
        if least_cost and is_open:
            while choice.reach(choice.taken) and (
                self._is_too_dear(least_cost(choice.option)) or choice.is_like_one_that_failed
            ):
                choice.move_on()
        if not choice.reach(choice.taken):
            self._fail(self._dated([*subjects, *wanted]))
        self.made, self._made_here = self.made + 1, self._made_here + 1
        choice.wanted, choice.states = self._dated(wanted), {}
        self.bears_on(subjects)
        option: T = choice.option
        return option

    def bears_on(self, subjects: Collection[Hashable]) -> None:
        """Said of the latest choice at this observation, once it is known what that has come to."""
        if self._made_here:
            choice = self.choices[self.made - 1]
            choice.subjects |= self._dated(subjects)
            choice.states |= {name: self.snapshots.state_of(name) for name in ids_in(subjects)}

    def arrive(self, state: Hashable, subjects: Collection[Hashable]) -> None:
        """The last few choices have led to this state. If others already did, there is no more to try."""
        if self.bound is None or self.index < self.changed_at:
            return
        key = self.index, self.cost, state
        if key in self.states:
            self._fail(self._dated(subjects))
        self.states.add(key)

    def charge(
        self, cost: int, cause: Hashable, subjects: Iterable[Hashable], *, is_error: bool = False
    ) -> None:
        if (self.index, cause) in self._accepted:
            if self.bound is not None and self.errors and not is_error:
                self._fail(set())  # an error is not put ahead of a doubt that it does not clear up
            return
        self.charges.append(Charge(self.index, cause, cost, self._dated(subjects), self.made, is_error))
        if self._is_too_dear(0):
            raise NoBetterError

    def _fail(self, subjects: Subjects) -> None:
        self.charges.append(Charge(self.index, None, Cost.DEAD_END, subjects, self.made))
        raise NoBetterError

    def _dated(self, subjects: Iterable[Hashable]) -> Subjects:
        """By the player turn in which this observation began, and by the present one."""
        found: Subjects = {self.index}
        turns = {self._turn_before, self._player_turn()}
        for each in subjects:
            if isinstance(each, int):
                found.add(each)
            else:
                found.update(InTurn(turn, each) for turn in turns)
            if isinstance(each, Lasting):
                found.add(InTurn(max(turns) + 1, each))
        return found

    def _player_turn(self) -> int:
        calendar = self._game.scenario.calendar
        return calendar.number(self._game.now) // len(calendar.phases)

    def _is_too_dear(self, more: int) -> bool:
        costs = [more, *(each.cost for each in self.charges)]
        return self.bound is not None and self.bound.is_reached(costs)

    # Reading, and going back.

    @property
    def cost(self) -> int:
        return sum(charge.cost for charge in self.charges)

    @property
    def errors(self) -> list[Charge]:
        return [charge for charge in self.charges if charge.is_error]

    @property
    def oldest_choice(self) -> int:
        """The position of the first that can still be made again."""
        return self._saved[0].choices

    def begin(self, read: Callable[[int], int], checkpoint: Callable[[], Checkpoint]) -> None:
        """`read` gives the number of drags that wait after that observation."""
        self._read, self._checkpoint = read, checkpoint

    def go_on(self) -> None:
        """Reads the next observation."""
        while self._saved[1:] and self._saved[1].observation < self.index - WINDOW:
            self.snapshots.forget(range(self._saved[0].observation, self._saved[1].observation))
            del self._saved[0]
        self._step()

    def _step(self) -> None:
        if not self._saved or self.index >= self._saved[-1].observation + _CHECKPOINT_EVERY:
            self._save()
        self._made_here, self._turn_before = 0, self._player_turn()
        self.snapshots.record(self.index, self._read(self.index))
        self.index += 1

    def _save(self) -> None:
        self._saved.append(_Saved(self.index, self.made, self._checkpoint()))

    def go_back_to(self, index: int) -> None:
        """To just before that observation, with the choices up to it as they are."""
        while self._saved[-1].observation > index:
            self._saved.pop()
        self.index, self.made, checkpoint = self._saved[-1]
        checkpoint.restore()
        self.charges = [each for each in self.charges if each.observation < self.index]
        if self.index < index:
            self.read_to(index)
            self._save()

    def read_to(self, index: int) -> None:
        while self.index < index:
            self.work += 1
            self._step()

    def prefer_choices(self) -> None:
        """When an earlier choice is changed, the later ones are first made as they are now."""
        for choice in self.choices[self.oldest_choice :]:
            self._preferred.pop((choice.observation, choice.order), None)
            if choice.taken:
                self._preferred[choice.observation, choice.order] = choice.option, choice.seen[0]

    def accept(self, changed: Iterable[ChoicePoint]) -> None:
        """The new charges stand."""
        for error in self.errors:
            options = [option for choice in changed for option in choice.seen]
            self.tried[error.observation, error.cause] = Tried(ids_in(error.subjects), options)
        self._accepted.update((charge.observation, charge.cause) for charge in self.charges)
        self._charged.update(charge.observation for charge in self.charges)
        self.charges = []

    def withdraw_errors(self) -> None:
        """They are read again, as things on trust."""
        first = self.errors[0].observation
        self.cut_short.update(range(first, self.index))
        self.go_back_to(first)
        del self.choices[self.made :]
