"""The one way to watch a replay."""

from collections.abc import Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game, StandingOrder
from verifier.engine.judgement import Judgement
from verifier.engine.owed import OwedRoll
from verifier.findings import Fault


class Observer:
    """It is told of each entry, in the order of play. The number of the entry is `game.entry`."""

    game: Game[Any]

    def start(self, game: Game[Any]) -> None:
        """A replay begins. There may be another, if an entry that is added later changes the past."""
        self.game = game

    def before(self, entry: Raw) -> None:
        """The entry is about to be judged."""

    def judged(self, entry: Raw, judgement: Judgement) -> Sequence[Fault]:
        """The entry can be played, and is about to be. Gives any faults of the observer's own finding."""
        return ()

    def lapsed(self, rolls: Sequence[OwedRoll]) -> Sequence[Fault]:
        """It has let these rolls lapse."""
        return ()

    def set_off(self, order: StandingOrder, judgement: Judgement) -> None:
        """It has set off an order left in advance, which is about to be carried out."""

    def after(self, entry: Raw, faults: Sequence[Fault]) -> None:
        """It has been played, or has proved unplayable."""


class Outcomes(Observer):
    """Keeps what the dice of each entry came to."""

    def __init__(self, since: int = 1) -> None:
        self._since = since
        self._lines: dict[int, Sequence[str]] = {}

    def start(self, game: Game[Any]) -> None:
        super().start(game)
        self._lines = {}

    def judged(self, entry: Raw, judgement: Judgement) -> Sequence[Fault]:
        if "dice" in entry and self.game.entry >= self._since:
            self._lines[self.game.entry] = judgement.outcome_lines()
        return ()

    def of(self, entry: int) -> Sequence[str]:
        return self._lines.get(entry, ())


class Workings(Observer):
    """Keeps the arithmetic of one entry."""

    def __init__(self, entry: int) -> None:
        self._entry = entry
        self.lines: list[str] = []

    def start(self, game: Game[Any]) -> None:
        super().start(game)
        self.lines = []

    def judged(self, entry: Raw, judgement: Judgement) -> Sequence[Fault]:
        if self.game.entry == self._entry:
            self.lines += judgement.workings()
        return ()

    def set_off(self, order: StandingOrder, judgement: Judgement) -> None:
        if self.game.entry == self._entry:
            self.lines += order_workings(order, judgement)


def order_workings(order: StandingOrder, judgement: Judgement) -> list[str]:
    return [f"by the order of entry {order.entry}: {line}" for line in judgement.workings()]
