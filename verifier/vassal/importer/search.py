"""Searches for the reading of a game that leaves least unexplained.

The import goes through its observations in order. Where one can be read in several ways it calls `choose`,
and where it has to leave something on trust or report an error it calls `charge`. After each new charge, the
choices that could have led to it are made again in other ways, from a checkpoint. The cheapest way is kept.

Two changes are tried together only if they share a unit, or if the first has led to a new failure. So the
readings of separate attacks add up, and are not multiplied.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from verifier.engine.checkpoint import Checkpoint
from verifier.engine.game import Game
from verifier.vassal.importer.blame import InTurn, Lasting, Subjects, ids_in, is_of_actor, state_of
from verifier.vassal.importer.choice import Choice
from verifier.vassal.importer.costs import MOST_GUESSES, Charge, Cost, is_too_dear

T = TypeVar("T")

_CHECKPOINT_EVERY = 8  # observations
_WINDOW = 240  # observations, over which a choice can still be made again
# The work is counted in observations that are read again, and never timed, so that reports repeat.
_WORK_AT_FIRST, _WORK_FOR_EACH = 8_000, 4
_LEAST_WORK, _WORK_ON_A_GUESS, _WORK_ON_A_SLIP, _WORK_ON_A_DOUBT, _WORK_ON_AN_ERROR = 8, 30, 120, 500, 2_000
_MOST_CHANGES = 40  # in one reading


class _Saved(NamedTuple):
    observation: int
    choices: int
    checkpoint: Checkpoint


class _Repair(NamedTuple):
    """A failure that is being repaired."""

    failure: Charge
    readings: Sequence[object]  # of the choices that led to it


class _NoBetterError(Exception):
    """The way that is being tried costs as much as the best, or has come to a choice with no more options."""


class _StopError(Exception):
    """A search has found a reading that costs nothing, or has used up its work."""


class Search:
    def __init__(self, game: Game[Any]) -> None:
        self._game, self._turn_before = game, game.now[:2]
        self.index = 0  # of the observation that is being read
        self.cut_short: set[int] = set()  # observations at which an error could not be made sure of
        self.tried: dict[tuple[int, Hashable], list[Any]] = {}  # for each error, the options that were tried
        self._choices: list[Choice] = []
        self._made = self._made_here = 0  # how many of them this pass has come to; and at this observation
        self._charges: list[Charge] = []  # the new ones
        self._accepted: set[tuple[int, Hashable]] = set()
        self._charged: set[int] = set()  # the observations of those
        self._preferred: dict[tuple[int, int], Any] = {}  # what an earlier search found best
        self._saved: list[_Saved] = []
        self._failures: list[int] = []  # the latest observations that a search left unexplained or in error
        self._work = _WORK_AT_FIRST
        self._read: Callable[[int], None]
        self._checkpoint: Callable[[], Checkpoint]
        # Of the present search.
        self._bound: int | None = None
        self._goal = self._stop_at = self._earliest = self._changed_at = 0
        self._best: list[tuple[Choice, int]] = []
        self._changed: dict[Choice, None] = {}
        self._states: set[Hashable] = set()  # that it has come to
        self._first_blame: Subjects = set()
        self._first_causes: set[Hashable] = set()

    # For the import.

    def choose(
        self,
        options: Iterable[T],
        subjects: Collection[Hashable] = (),
        least_cost: Callable[[T], int] | None = None,
        wanted: Collection[Hashable] = (),
    ) -> T:
        """One of the options, of which there must be one at least. The likeliest comes first.

        `least_cost` saves trying those that could be no better. `wanted` are further subjects, which
        earlier choices may have kept from being among the options.
        """
        if isinstance(options, list) and len(options) == 1:
            only: T = options[0]
            return only
        if self._made == len(self._choices):
            self._choices.append(Choice(self.index, self._made_here, options))
            if (self.index, self._made_here) in self._preferred:
                self._choices[-1].prefer(self._preferred[self.index, self._made_here])
        choice = self._choices[self._made]
        is_open = self._bound is not None and choice is self._choices[-1] and self.index not in self._charged
        if least_cost and is_open:
            while choice.reach(choice.taken) and self._is_too_dear(least_cost(choice.option)):
                choice.move_on()
        if not choice.reach(choice.taken):
            self._fail(self._dated([*subjects, *wanted]))
        self._made, self._made_here = self._made + 1, self._made_here + 1
        choice.wanted, choice.states = self._dated(wanted), {}
        self.bears_on(subjects)
        option: T = choice.option
        return option

    def bears_on(self, subjects: Collection[Hashable]) -> None:
        """Said of the latest choice at this observation, once it is known what that has come to."""
        if self._made_here:
            choice = self._choices[self._made - 1]
            choice.subjects |= self._dated(subjects)
            choice.states |= {name: state_of(self._game, name) for name in ids_in(subjects)}

    def arrive(self, state: Hashable) -> None:
        """The last few choices have led to this state. If others already did, there is no more to try."""
        if self._bound is None or self.index < self._changed_at:
            return
        key = self.index, self._cost(), state
        if key in self._states:
            self._fail(self._first_blame | {self.index})
        self._states.add(key)

    def charge(
        self, cost: int, cause: Hashable, subjects: Iterable[Hashable], *, is_error: bool = False
    ) -> None:
        if (self.index, cause) in self._accepted:
            return
        self._charges.append(Charge(self.index, cause, cost, self._dated(subjects), self._made, is_error))
        if self._is_too_dear(0):
            raise _NoBetterError

    def _fail(self, subjects: Subjects) -> None:
        self._charges.append(Charge(self.index, None, Cost.DEAD_END, subjects, self._made))
        raise _NoBetterError

    def _dated(self, subjects: Iterable[Hashable]) -> Subjects:
        """By the player turn in which this observation began, and by the present one."""
        found: Subjects = {self.index}
        turns = {self._turn_before, self._game.now[:2]}
        for each in subjects:
            found.update(
                [each] if isinstance(each, int | Lasting) else (InTurn(turn, each) for turn in turns)
            )
        return found

    def _is_too_dear(self, more: int) -> bool:
        costs = [more, *(each.cost for each in self._charges)]
        return self._bound is not None and is_too_dear(costs, self._bound)

    def _cost(self) -> int:
        return sum(charge.cost for charge in self._charges)

    # Reading, and going back.

    def run(self, length: int, read: Callable[[int], None], checkpoint: Callable[[], Checkpoint]) -> None:
        self._read, self._checkpoint = read, checkpoint
        self._work += _WORK_FOR_EACH * length
        while self.index < length:
            self._step()
            if self._charges:
                self._improve()
            while self._saved[1:] and self._saved[1].observation < self.index - _WINDOW:
                del self._saved[0]

    def _step(self) -> None:
        if not self._saved or self.index >= self._saved[-1].observation + _CHECKPOINT_EVERY:
            self._save()
        self._made_here, self._turn_before = 0, self._game.now[:2]
        self._read(self.index)
        self.index += 1

    def _save(self) -> None:
        self._saved.append(_Saved(self.index, self._made, self._checkpoint()))

    def _go_back_to(self, index: int) -> None:
        """To just before that observation, with the choices up to it as they are."""
        while self._saved[-1].observation > index:
            self._saved.pop()
        self.index, self._made, checkpoint = self._saved[-1]
        checkpoint.restore()
        self._charges = [each for each in self._charges if each.observation < self.index]
        if self.index < index:
            self._read_to(index)
            self._save()

    def _read_to(self, index: int) -> None:
        while self.index < index:
            self._work -= 1
            self._step()

    # The search.

    def _improve(self) -> None:
        """A reading with nothing on trust is quickest to look for, since any charge rules one out."""
        allowed, self._changed = self._work_allowed(), {}
        is_whole, least = True, 0
        for bound in (1, MOST_GUESSES + 1, Cost.DEAD_END):
            if self._cost() > least:
                work = allowed // 3 if bound == Cost.DEAD_END else allowed
                is_done = self._search_below(min(bound, self._cost()), work)
                is_whole &= is_done or bound == Cost.DEAD_END  # the last only chooses among errors
            least = bound
        if self._cost() >= Cost.COMMON_SLIP:
            self._failures = [
                each for each in (*self._failures, self.index) if each > self.index - _WINDOW // 2
            ]
        self._accept(is_whole=is_whole)

    def _work_allowed(self) -> int:
        """Where the replay has just lost its way, further searches seldom find it again."""
        if any(charge.is_error for charge in self._charges):
            return _WORK_ON_AN_ERROR
        allowed = _WORK_ON_A_SLIP if self._cost() >= Cost.SPARE_ROLL else _WORK_ON_A_GUESS
        if self._cost() >= Cost.COMMON_SLIP:
            allowed = _WORK_ON_A_DOUBT
        return allowed >> len(self._failures)

    def _search_below(self, bound: int, allowed: int) -> bool:
        """Leaves the best reading in place. False if the work that is allowed ran out first."""
        start, is_done = self._saved[0].choices, True
        self._bound, self._goal, self._earliest = bound, self.index, self.index
        self._stop_at = self._work - max(_LEAST_WORK, min(allowed, self._work))
        self._states, self._first_blame = set(), self._failure().subjects
        self._first_causes = {charge.cause for charge in self._charges}
        self._keep()
        try:
            self._repair(start, ())
        except _StopError:
            is_done = not self._bound
        is_solved, self._bound = not self._bound, None
        self._choices[start:] = [choice for choice, _ in self._best]
        for choice, taken in self._best:
            choice.taken = taken
        if self._earliest < self._goal and not is_solved:
            self._go_back_to(self._earliest)
            self._read_to(self._goal)
        return is_done

    def _keep(self) -> None:
        self._best = [(choice, choice.taken) for choice in self._choices[self._saved[0].choices :]]

    def _failure(self) -> Charge:
        """The charge that makes the present reading too dear, with the subjects of all the charges."""
        costs = []
        for charge in self._charges:
            costs.append(charge.cost)
            if is_too_dear(costs, self._bound or 0):
                break
        return charge._replace(subjects=set().union(*(each.subjects for each in self._charges)))

    def _repair(self, first: int, repairs: Sequence[_Repair]) -> None:
        """Makes again each choice from the `first` on that bears on the failure."""
        failure = self._failure()
        choices = self._choices[first : failure.choices]
        alike = [each for each in repairs if self._is_same(each.failure, failure)]
        blame, wanted = failure.subjects.union(*(each.failure.subjects for each in alike)), set[Hashable]()
        repairs = [*repairs, _Repair(failure, [each.reading for each in choices])]
        for position, choice in reversed(list(enumerate(choices, first))):
            if not choice.subjects.isdisjoint(blame):
                wanted.update(filter(is_of_actor, choice.wanted))
            elif choice.subjects.isdisjoint(wanted):
                continue
            if not any(choice.reading in each.readings for each in alike):
                self._changed[choice], choice.tried = None, set()
                while choice.move_on() and self._is_taken(position, len(repairs)):
                    self._repair(position + 1, repairs)

    def _is_same(self, one: Charge, other: Charge) -> bool:
        """One observation can settle several actions, each with a failure of its own."""
        are_two = one.cause != other.cause and self._first_causes >= {one.cause, other.cause}
        return one.observation == other.observation and not are_two

    def _is_taken(self, position: int, changes: int) -> bool:
        """Reads on from this choice, with its next option. False if it has none."""
        if self._work < self._stop_at or changes > _MOST_CHANGES:
            raise _StopError
        del self._choices[position + 1 :]
        self._changed_at = self._choices[position].observation
        self._earliest = min(self._earliest, self._changed_at)
        try:
            self._go_back_to(self._changed_at)
            self._read_to(self._goal)
        except _NoBetterError:
            return self._made > position
        self._bound = self._cost()
        self._keep()
        if not self._bound:
            raise _StopError
        return True

    def _accept(self, *, is_whole: bool) -> None:
        for choice in self._choices[self._saved[0].choices :]:
            self._preferred.pop((choice.observation, choice.order), None)
            if choice.taken:
                self._preferred[choice.observation, choice.order] = choice.option
        errors = [charge for charge in self._charges if charge.is_error]
        if not (is_whole or self.cut_short.issuperset(each.observation for each in errors)):
            self.cut_short.update(range(errors[0].observation, self.index))
            self._go_back_to(errors[0].observation)
            del self._choices[self._made :]
            return
        for error in errors:
            self.tried[error.observation, error.cause] = [each for one in self._changed for each in one.seen]
        self._accepted.update((charge.observation, charge.cause) for charge in self._charges)
        self._charged.update(charge.observation for charge in self._charges)
        self._charges = []
