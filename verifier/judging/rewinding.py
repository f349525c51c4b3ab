"""Puts a game that has been replayed back as it stood at any frame, in the time of a few entries."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from verifier.engine.checkpoint import Checkpoint
from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.observers import Observer
from verifier.engine.replay import Replay
from verifier.engine.ruleset import RuleSet
from verifier.findings import Fault
from verifier.judging.frames import Frame

_PLAYS_APART = 100  # a checkpoint costs as much as some fifty entries


class _Play(NamedTuple):
    """An entry or a part of one, with all that a sealed replay tells the game about it."""

    number: int
    entry: Raw
    author: str | None
    on_earlier_terms: bool
    may_carry_on: Sequence[str]
    is_applied: bool


class Rewinder(Observer):
    """Give it to `judge`. It goes by the order of play, as the frames do.

    The game is changed in place, so take all that is wanted from the judged log first.
    """

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules

    def start(self, game: Game[Any]) -> None:
        super().start(game)
        self._plays: list[_Play] = []
        self._checkpoints = [self._checkpoint()]
        self._reached: int | None = None  # how many plays the game has had, once it has been rewound

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self.game, self.game.unchanging_parts(), ())

    def before(self, entry: Raw) -> None:
        self._may_carry_on, self._is_applied = [unit.id for unit in self.game.may_carry_on], False

    def judged(self, entry: Raw, judgement: Judgement) -> Sequence[Fault]:
        self._is_applied = True
        return ()

    def after(self, entry: Raw, faults: Sequence[Fault]) -> None:
        game = self.game
        self._plays.append(
            _Play(game.entry, entry, game.author, game.on_earlier_terms, self._may_carry_on, self._is_applied)
        )
        if len(self._plays) % _PLAYS_APART == 0:
            self._checkpoints.append(self._checkpoint())

    def plays_by_frame(self, frames: Sequence[Frame]) -> list[int]:
        """How many plays lead to each. The start has none of its own, nor has an entry that is void."""
        played = {play.number for play in self._plays}
        return list(accumulate(int(frame.entry in played) for frame in frames))

    def game_after(self, plays: int) -> Game[Any]:
        """It stays so until this is called again."""
        game = self.game
        if plays == self._reached:
            return game
        self._reached = None
        replay = Replay(self._rules, game)  # before the game is put back, since to make one may change it
        self._checkpoints[plays // _PLAYS_APART].restore()
        for play in self._plays[plays - plays % _PLAYS_APART : plays]:
            game.author, game.on_earlier_terms = play.author, play.on_earlier_terms
            game.may_carry_on = [game.position.units[name] for name in play.may_carry_on]
            if play.is_applied:
                replay.play(play.number, play.entry)
        self._reached = plays
        return game
