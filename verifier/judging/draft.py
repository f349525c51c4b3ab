"""A log that is being added to in memory, and judged as it grows."""

from collections.abc import Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.findings import Fault, FaultError
from verifier.judging.judged_log import play
from verifier.loading import validators
from verifier.loading.game_file import GameFile
from verifier.sealed.kinds import SEALED_TYPES


class Draft:
    def __init__(self, loaded: GameFile, *, outcomes: bool = False) -> None:
        assert loaded.rules
        self._outcomes = outcomes
        self.loaded, self.rules = loaded, loaded.rules
        self.written: list[Raw] = list(loaded.document.value["entries"])  # as seals see them
        self.entries = list(loaded.entries)  # tidied
        self.replayed = 0  # entries, over every replay from the start
        self.replay_all()

    @property
    def value(self) -> dict[str, Any]:
        return {**self.loaded.document.value, "entries": self.written}

    @property
    def game(self) -> Game[Any]:
        return self.played.game

    def replay_all(self) -> None:
        self.replayed += len(self.entries)
        document = self.loaded.document._replace(value=self.value)
        self.played = play(
            self.loaded._replace(document=document, entries=self.entries), outcomes=self._outcomes
        )
        self._known = {
            (each.entry, fault.rule.code) for each in self.played.verdicts for fault in each.faults
        }

    def conformed(self, entry: Raw) -> Raw:
        """The entry, tidied. Raises FaultError if it does not fit the schema."""
        tidy, faults = validators.for_entries(self.rules).conform(entry, "the order", 1)
        if faults:
            raise FaultError(*faults)
        conformed: Raw = tidy
        return conformed

    def append(self, entry: Raw) -> list[tuple[int, Fault]]:
        """Add an entry that fits the schema. Gives the faults that are new, each with its entry."""
        self.written.append(entry)
        self.entries.append(entry)
        number, sealed_replay = len(self.entries), self.played.sealed_replay
        rewrites = entry["type"] in SEALED_TYPES or "during" in entry
        if rewrites or (
            sealed_replay.schedule.is_open if sealed_replay else "on_behalf" in entry or "proof" in entry
        ):
            known = self._known
            self.replay_all()
            found = [(each.entry, fault) for each in self.played.verdicts for fault in each.faults]
            return [(at, fault) for at, fault in found if (at, fault.rule.code) not in known]
        verdict = self.played.replay.play(number, entry)
        faults: Sequence[Fault] = verdict.faults if verdict else ()
        self._known.update((number, fault.rule.code) for fault in faults)
        return [(number, fault) for fault in faults]

    def cut_back(self, entries: int) -> None:
        if entries < len(self.entries):
            del self.written[entries:], self.entries[entries:]
            self.replay_all()
