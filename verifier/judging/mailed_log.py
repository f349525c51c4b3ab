"""Reads a log of play by mail as far as its replay: which entries count, and under what scenario."""

from collections.abc import Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.replay import Replay
from verifier.loading.game_file import GameFile, amended
from verifier.sealed.history import History
from verifier.sealed.ledger import Ledger
from verifier.sealed.replay import SealedReplay

# Past either limit, a protest of something that its author did not list as a proposal waits for a ruling.
_MOST_REPLAYS = 20
_MOST_REPLAYED = 100_000  # entries


class MailedLog:
    def __init__(self, loaded: GameFile, entries: Sequence[Raw]) -> None:
        assert loaded.scenario
        self._loaded, self._entries = loaded, entries
        self._ledger = Ledger(loaded.document.value, entries, loaded.scenario.calendar.sides)
        self._proposed: dict[int, bool] = {}  # by protest
        self._replays = self._replayed = 0

    def start(self, entries: int) -> tuple[History, Game[Any]]:
        """The history of the first so many entries, and a game in which none is played yet."""
        latest = self._loaded

        def amend(patch: Raw) -> None:
            nonlocal latest
            latest = amended(latest, patch)

        history = History(self._entries[:entries], self._ledger, amend, self._was_proposed)
        assert latest.rules
        assert latest.scenario
        return history, latest.rules.start(latest.scenario, [])

    def _was_proposed(self, target: int, protest: int) -> bool:
        """A seal lists its proposals, but its signer must gain nothing by leaving one out."""
        if protest not in self._proposed:
            self._replays += 1
            self._replayed += protest
            is_affordable = self._replays <= _MOST_REPLAYS and self._replayed <= _MOST_REPLAYED
            self._proposed[protest] = is_affordable and target in self._proposals_before(protest)
        return self._proposed[protest]

    def _proposals_before(self, protest: int) -> dict[int, str]:
        rules = self._loaded.rules
        assert rules
        history, game = self.start(protest - 1)
        return SealedReplay(rules, Replay(rules, game), history).proposals()
