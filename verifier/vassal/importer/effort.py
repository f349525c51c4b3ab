"""Reads a whole game, and decides how hard to look for a better reading after each charge."""

from verifier.vassal.importer.backtracking import Backtracking, Breadth
from verifier.vassal.importer.choice import ChoicePoint
from verifier.vassal.importer.costs import MOST_GUESSES, Bound, Cost
from verifier.vassal.importer.search import WINDOW, Search

# Work is in observations that are read again. Errors have a stock of their own, since one that cannot be
# made sure of is not reported.
_WORK_AT_FIRST, _WORK_FOR_EACH = 8_000, 4
_ERROR_WORK_AT_FIRST, _ERROR_WORK_FOR_EACH = 30_000, 10
_LEAST_WORK, _WORK_ON_A_GUESS, _WORK_ON_A_SLIP, _WORK_ON_A_DOUBT, _WORK_ON_AN_ERROR = 8, 30, 120, 500, 6_000
_FREE, _ON_TRUST = 1, MOST_GUESSES + 1  # a reading costs less if it has no charge; or only guesses


class Effort:
    def __init__(self, search: Search, length: int) -> None:
        self._search, self._length = search, length
        self._work, self._error_work = _WORK_AT_FIRST, _ERROR_WORK_AT_FIRST
        self._failures: list[int] = []  # the latest observations that were left unexplained or in error
        self._changed: dict[ChoicePoint, None] = {}

    def read_game(self) -> None:
        while self._search.index < self._length:
            self._search.go_on()
            self._work += _WORK_FOR_EACH  # as it goes, so that one muddle does not starve the rest
            self._error_work += _ERROR_WORK_FOR_EACH
            if self._search.charges:
                self._improve()

    def _improve(self) -> None:
        """A reading with nothing on trust is quickest to look for, since any charge rules one out."""
        search, self._changed, start = self._search, {}, self._search.work
        allowed = min(self._work_allowed(), self._work)
        last = self._backtrack(_FREE, allowed)
        if search.cost > _FREE:
            last = self._backtrack(_ON_TRUST, allowed)
        self._work -= search.work - start
        is_exhausted = not last.is_cut_short
        if search.cost > _ON_TRUST and not self._find_least_fault(allowed, is_exhausted=is_exhausted):
            search.withdraw_errors()
            return
        if search.cost >= Cost.COMMON_SLIP:
            recent = (each for each in self._failures if each > search.index - WINDOW // 2)
            self._failures = [*recent, search.index]
        search.accept(self._changed)

    def _find_least_fault(self, allowed: int, *, is_exhausted: bool) -> bool:
        """False if errors are left that could not be made sure of."""
        search, start = self._search, self._search.work
        if not self._has_new_errors():
            least = self._backtrack(Cost.DEAD_END, allowed)
            self._work -= search.work - start
            if not self._has_new_errors():
                return True
            least.undo()  # what is to blame is told by the failure itself, and not by the fault that fits it
        if search.index - 1 in search.cut_short or not self._make_sure(is_exhausted=is_exhausted):
            return not self._has_new_errors()
        if search.cost > _ON_TRUST:
            start = search.work
            self._backtrack(Cost.DEAD_END, min(2 * _WORK_ON_A_DOUBT, self._error_work))
            if self._has_new_errors():  # the fault that fits best may itself blame other choices
                self._backtrack(_FREE, min(2 * _WORK_ON_A_DOUBT, self._error_work))
            self._error_work -= search.work - start
        return True

    def _has_new_errors(self) -> bool:
        return not self._search.cut_short.issuperset(each.observation for each in self._search.errors)

    def _work_allowed(self) -> int:
        """Where the replay has just lost its way, further searches seldom find it again."""
        if self._search.errors:
            return 2 * _WORK_ON_A_DOUBT
        allowed = _WORK_ON_A_SLIP if self._search.cost >= Cost.SPARE_ROLL else _WORK_ON_A_GUESS
        if self._search.cost >= Cost.COMMON_SLIP:
            allowed = _WORK_ON_A_DOUBT
        return allowed >> len(self._failures)

    def _make_sure(self, *, is_exhausted: bool) -> bool:
        """Whether a reading without a fault is found, or all that need one more guess at most are tried.

        A change may tell in some way that no snapshot records, so the nearest are tried in full.
        """
        search, start = self._search, self._search.work
        allowed = min(_WORK_ON_AN_ERROR, self._error_work)
        self._backtrack(_FREE, allowed // 5, Breadth.THOROUGH)
        if search.cost and not is_exhausted:
            guesses = 1 + sum(charge.cost < Cost.COMMON_SLIP for charge in search.charges)
            is_exhausted = not self._backtrack(_ON_TRUST, allowed, Breadth.DIRECT, guesses).is_cut_short
        self._error_work -= search.work - start
        return is_exhausted or search.cost < _ON_TRUST

    def _backtrack(
        self, cost: int, allowed: int, breadth: Breadth = Breadth.USUAL, guesses: int = MOST_GUESSES
    ) -> Backtracking:
        bound = Bound(min(cost, self._search.cost), guesses)
        backtracking = Backtracking(self._search, bound, max(_LEAST_WORK, allowed), breadth)
        backtracking.run()
        self._changed |= backtracking.changed
        return backtracking
