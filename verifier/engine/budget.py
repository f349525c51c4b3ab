"""Bounds the work that one log can ask for. It is counted, never timed, so that reports repeat."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from verifier.errors import SearchTooLongError

T = TypeVar("T")


class Budget:
    def __init__(self, at_first: int, each_search: int) -> None:
        self._left = at_first
        self._each_search = each_search

    def spend(self, amount: int) -> None:
        """Begin a search, and pay so much for it at once."""
        self._left += self._each_search
        if amount:
            self.take(amount)

    def take(self, amount: int = 1) -> None:
        if amount > self._left:
            raise SearchTooLongError
        self._left -= amount

    def spend_on(self, search: Iterable[T]) -> Iterator[T]:
        self.spend(0)
        for item in search:
            self.take()
            yield item
