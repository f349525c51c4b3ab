"""Searches for the reading of a game that leaves least unexplained.

The import goes through its observations in order. Where one can be read in several ways it calls `choose`,
and where it has to leave something on trust or report an error it calls `charge`. After each new charge, the
choices that could have led to it are made again in other ways, from a checkpoint. The cheapest way is kept.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

from verifier.engine.checkpoint import Checkpoint

T = TypeVar("T")

_CHECKPOINT_EVERY = 8  # observations
_WINDOW = 240  # observations, over which a choice can still be made again
# The work is counted in observations that are read again, and never timed, so that reports repeat.
_WORK_AT_FIRST, _WORK_FOR_EACH = 8_000, 4
_LEAST_WORK, _WORK_ON_A_GUESS, _WORK_ON_A_SLIP, _WORK_ON_A_DOUBT, _WORK_ON_AN_ERROR = 8, 30, 120, 500, 2_000
_MOST_GUESSES = 4  # their cost, in one search: a slip of the mouse and a guess


class Cost(IntEnum):
    """A few guesses are better than an error. But an error is better than no account at all."""

    GUESS = 1
    SPARE_ROLL = 3
    OTHER_BUTTON = 4
    COMMON_SLIP = 90
    LAPSE = 95
    ERROR = 100
    MISMATCH = 110
    UNEXPLAINED = 125
    DEAD_END = 10_000


class Actor(NamedTuple):
    """A subject: a unit that acts, and so is used up. A plain id is a unit that is acted on."""

    id: str


class Lasting(NamedTuple):
    """A subject: a unit whose unseen state can outlast the player turn. Any other subject ends with that."""

    id: str
    is_lasting: bool = True  # so that it is not equal to an `Actor`


class _InTurn(NamedTuple):
    player_turn: Hashable
    subject: Hashable


Subjects = set[Hashable]  # what a choice bears on, or a charge could come from; a number is an observation


class Charge(NamedTuple):
    index_and_cause: tuple[int, Hashable]
    cost: int
    subjects: Subjects
    is_error: bool


def _is_of_actor(subject: Hashable) -> bool:
    return isinstance(subject, _InTurn) and isinstance(subject.subject, Actor)


class _ChoicePoint:
    def __init__(self, index: int, order: int, action: int, options: Iterable[Any]) -> None:
        self.action = action  # the observation at which the latest action began
        self.index, self.order = index, order  # its observation, and its place among the choices there
        self.subjects: Subjects = {index}
        self.seen: list[Any] = []
        self._rest: Iterator[Any] | None = iter(options)
        self.taken = 0
        self.tried: set[int] = set()  # in the present search
        self.blame: Subjects = set()  # for the failure of those

    def reach(self, position: int) -> bool:
        """Options are made only as they are wanted, and only while the game is as it was at the choice."""
        while self._rest and len(self.seen) <= position:
            try:
                self.seen.append(next(self._rest))
            except StopIteration:
                self._rest = None
        return position < len(self.seen)

    def prefer(self, wanted: object) -> None:
        position = 0
        while self.reach(position) and self.seen[position] != wanted:
            position += 1
        self.taken = position if position < len(self.seen) else 0

    def move_on(self) -> bool:
        """False if it is known to have no other option."""
        self.tried.add(self.taken)
        self.taken = next(each for each in range(len(self.tried) + 1) if each not in self.tried)
        return self._rest is not None or self.taken < len(self.seen)


class _Saved(NamedTuple):
    observation: int
    choices: int
    checkpoint: Checkpoint


class _NoBetterError(Exception):
    """The way that is being tried costs as much as the best, or has come to a choice with no more options."""


class _Backtracking:
    """The choices during one search, and the best of them so far."""

    def __init__(self, choices: list[_ChoicePoint], start: int, blame: Subjects) -> None:
        """Those before `start` are too old to be made again."""
        self._choices, self._start, self._first_blame = choices, start, blame
        self._untouched = len(choices)
        self.changed: dict[_ChoicePoint, None] = {}
        self.keep()

    def keep(self) -> None:
        self._best = [(choice, choice.taken) for choice in self._choices[self._start :]]

    def put_best_back(self) -> None:
        del self._choices[self._start :]
        for choice, taken in self._best:
            choice.taken = taken
            self._choices.append(choice)

    def forget_later_actions(self) -> None:
        """A change has led to the same failure. The other readings of later actions have failed already."""
        if self._untouched < len(self._choices):
            action = self._choices[self._untouched].action
            while self._choices[-1].action > action and not self._choices[-1].tried:
                self._choices.pop()

    def change_one(self, blame: Subjects) -> _ChoicePoint | None:
        """The latest that bears on a failure, and has another option. Those after it are forgotten."""
        while len(self._choices) > self._start:
            choice = self._choices[-1]
            if len(self._choices) <= self._untouched:
                # Only the want of a unit is passed back to older choices, or all of them would be tried.
                self._first_blame.update(filter(_is_of_actor, blame))
                self._untouched, blame = len(self._choices) - 1, self._first_blame
                choice.tried, choice.blame = set(), set()
            if choice.tried or not choice.subjects.isdisjoint(blame):
                choice.blame |= blame
                self.changed[choice] = None
                if choice.move_on():
                    return choice
                blame = choice.blame
            self._choices.pop()
        return None


class Search:
    def __init__(self, player_turn: Callable[[], Hashable]) -> None:
        self._player_turn, self._turn_before = player_turn, player_turn()
        self.index = 0  # of the observation that is being read
        self.cut_short: set[int] = set()  # observations at which an error could not be made sure of
        self.tried: dict[tuple[int, Hashable], list[Any]] = {}  # for each error, the options that were tried
        self._choices: list[_ChoicePoint] = []
        self._made = self._made_here = 0  # how many of them this pass has come to; and at this observation
        self._charges: list[Charge] = []  # the new ones
        self._accepted: set[tuple[int, Hashable]] = set()
        self._charged: set[int] = set()  # the observations of those
        self._preferred: dict[tuple[int, int], Any] = {}  # what an earlier search found best
        self._saved: list[_Saved] = []
        self._bound: int | None = None
        self._states: dict[Hashable, Subjects] = {}  # that the present search has come to
        self._first_blame: Subjects = set()
        self._changed_at = 0
        self._failures: list[int] = []  # the latest observations that a search left unexplained or in error
        self._work = _WORK_AT_FIRST
        self._read: Callable[[int], None]
        self._checkpoint: Callable[[], Checkpoint]

    # For the import.

    def choose(
        self,
        options: Iterable[T],
        subjects: Collection[Hashable] = (),
        least_cost: Callable[[T], int] | None = None,
        *,
        is_sequel: bool = False,
    ) -> T:
        """One of the options, of which there must be one at least. The likeliest comes first.

        `least_cost` saves trying those that could be no better. The `subjects` are to blame if none is left.
        A sequel is part of the same action as the choice before it.
        """
        if isinstance(options, list) and len(options) == 1:
            only: T = options[0]
            return only
        if self._made == len(self._choices):
            action = self._choices[-1].action if is_sequel and self._choices else self.index
            self._choices.append(_ChoicePoint(self.index, self._made_here, action, options))
            if (self.index, self._made_here) in self._preferred:
                self._choices[-1].prefer(self._preferred[self.index, self._made_here])
        choice = self._choices[self._made]
        self._made, self._made_here = self._made + 1, self._made_here + 1
        choice.subjects |= self._dated(subjects)
        is_open = self._bound is not None and choice is self._choices[-1] and self.index not in self._charged
        if least_cost and is_open:
            while choice.reach(choice.taken) and self._is_too_dear(least_cost(choice.seen[choice.taken])):
                choice.move_on()
        if not choice.reach(choice.taken):
            self._charges.append(Charge((self.index, None), 0, self._dated(subjects), False))
            raise _NoBetterError
        option: T = choice.seen[choice.taken]
        return option

    def bears_on(self, subjects: Iterable[Hashable]) -> None:
        """Said of the latest choice at this observation, once it is known what that has come to."""
        if self._made_here:
            self._choices[self._made - 1].subjects |= self._dated(subjects)

    def arrive(self, state: Hashable) -> None:
        """The last few choices have led to this state. If others already did, there is no more to try."""
        if self._bound is None or self.index < self._changed_at:
            return
        key = self.index, self._cost(), state
        if key in self._states:
            self._charges.append(Charge((self.index, None), 0, self._states[key], False))
            raise _NoBetterError
        self._states[key] = self._first_blame | {self.index}

    def charge(
        self, cost: int, cause: Hashable, subjects: Iterable[Hashable], *, is_error: bool = False
    ) -> None:
        if (self.index, cause) in self._accepted:
            return
        self._charges.append(Charge((self.index, cause), cost, self._dated(subjects), is_error))
        if self._is_too_dear(0):
            raise _NoBetterError

    def _dated(self, subjects: Iterable[Hashable]) -> Subjects:
        """By the player turn in which this observation began, and by the present one."""
        found: Subjects = {self.index}
        turns = {self._turn_before, self._player_turn()}
        for each in subjects:
            found.update(
                [each] if isinstance(each, int | Lasting) else (_InTurn(turn, each) for turn in turns)
            )
        return found

    def _is_too_dear(self, more: int) -> bool:
        if self._bound is None:
            return False
        costs = [more, *(each.cost for each in self._charges)]
        return (
            sum(costs) >= self._bound
            or sum(each for each in costs if each < Cost.COMMON_SLIP) > _MOST_GUESSES
        )

    # The search.

    def run(self, length: int, read: Callable[[int], None], checkpoint: Callable[[], Checkpoint]) -> None:
        self._read, self._checkpoint = read, checkpoint
        self._work += _WORK_FOR_EACH * length
        while self.index < length:
            self._step()
            if self._charges:
                self._improve()
            while self._saved[1:] and self._saved[1].observation < self.index - _WINDOW:
                del self._saved[0]

    def _cost(self) -> int:
        return sum(charge.cost for charge in self._charges)

    def _blame(self) -> Subjects:
        return set().union(*(charge.subjects for charge in self._charges))

    def _step(self) -> None:
        if not self._saved or self.index >= self._saved[-1].observation + _CHECKPOINT_EVERY:
            self._save()
        self._made_here, self._turn_before = 0, self._player_turn()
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
        self._charges = [each for each in self._charges if each.index_and_cause[0] < self.index]
        if self.index < index:
            self._read_to(index)
            self._save()

    def _read_to(self, index: int) -> None:
        while self.index < index:
            self._work -= 1
            self._step()

    def _improve(self) -> None:
        """A reading with nothing on trust is quickest to look for, since any charge rules one out."""
        allowed = self._work_allowed()
        changed: dict[_ChoicePoint, None] = {}
        is_whole, least = True, 0
        for bound in (1, _MOST_GUESSES + 1, Cost.DEAD_END):
            if self._cost() > least:
                work = allowed // 3 if bound == Cost.DEAD_END else allowed
                is_done = self._search_below(min(bound, self._cost()), work, changed)
                is_whole &= is_done or bound == Cost.DEAD_END  # the last only chooses among errors
            least = bound
        if self._cost() >= Cost.COMMON_SLIP:
            self._failures = [
                each for each in (*self._failures, self.index) if each > self.index - _WINDOW // 2
            ]
        self._accept(changed, is_whole=is_whole)

    def _work_allowed(self) -> int:
        """Where the replay has just lost its way, further searches seldom find it again."""
        if any(charge.is_error for charge in self._charges):
            return _WORK_ON_AN_ERROR
        allowed = _WORK_ON_A_SLIP if self._cost() >= Cost.SPARE_ROLL else _WORK_ON_A_GUESS
        if self._cost() >= Cost.COMMON_SLIP:
            allowed = _WORK_ON_A_DOUBT
        return allowed >> len(self._failures)

    def _search_below(self, bound: int, allowed: int, changed: dict[_ChoicePoint, None]) -> bool:
        """Leaves the best reading in place. False if the work that is allowed ran out first."""
        goal, self._bound = self.index, bound
        stop_at = self._work - max(_LEAST_WORK, min(allowed, self._work))
        choices, blame = _Backtracking(self._choices, self._saved[0].choices, self._blame()), self._blame()
        failure = {charge.index_and_cause for charge in self._charges}
        earliest, choice, self._states, self._first_blame = goal, None, {}, self._blame()
        while self._bound and (choice := choices.change_one(blame)) and self._work >= stop_at:
            earliest, self._changed_at = min(earliest, choice.index), choice.index
            try:
                self._go_back_to(choice.index)
                self._read_to(goal)
            except _NoBetterError:
                del self._choices[self._made :]
                if self.index == goal - 1 or self._charges[-1].index_and_cause in failure:
                    choices.forget_later_actions()
            else:
                self._bound = self._cost()
                choices.keep()
            blame = self._blame()
        is_solved, self._bound = not self._bound, None
        choices.put_best_back()
        changed |= choices.changed
        if earliest < goal and not is_solved:
            self._go_back_to(earliest)
            self._read_to(goal)
        return choice is None

    def _accept(self, changed: Iterable[_ChoicePoint], *, is_whole: bool) -> None:
        for choice in self._choices[self._saved[0].choices :]:
            self._preferred.pop((choice.index, choice.order), None)
            if choice.taken:
                self._preferred[choice.index, choice.order] = choice.seen[choice.taken]
        errors = [charge.index_and_cause for charge in self._charges if charge.is_error]
        if not (is_whole or self.cut_short.issuperset(index for index, _ in errors)):
            self.cut_short.update(range(errors[0][0], self.index))
            self._go_back_to(errors[0][0])
            del self._choices[self._made :]
            return
        for error in errors:
            self.tried[error] = [option for choice in changed for option in choice.seen]
        self._accepted.update(charge.index_and_cause for charge in self._charges)
        self._charged.update(charge.index_and_cause[0] for charge in self._charges)
        self._charges = []
