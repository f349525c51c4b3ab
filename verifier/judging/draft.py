"""A log that is being added to in memory, and judged as it grows."""

from collections.abc import Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.observers import Observer
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.judging.judge import judge
from verifier.judging.judged_log import JudgedLog
from verifier.loading import validators
from verifier.loading.game_file import GameFile


class Draft:
    def __init__(
        self,
        file: GameFile,
        observers: Sequence[Observer] = (),
        judged: JudgedLog | None = None,
        *,
        looks_ahead: bool = False,
    ) -> None:
        """If the file is already `judged`, the draft takes that over and goes on from it.

        If it `looks_ahead`, orders that wait for dice are judged as if those might come to anything.
        """
        self._looks_ahead = looks_ahead
        self.rules = file.rules
        self.written: list[Raw] = list(file.document.value["entries"])  # as seals see them
        self.entries = list(file.entries)  # tidied
        self.value: dict[str, Any] = {**file.document.value, "entries": self.written}
        self.file = file._replace(document=file.document._replace(value=self.value), entries=self.entries)
        self._observers = observers
        self.log = judged or self._judged(None)
        self.log.file = self.file
        self.replayed = len(self.entries)  # entries, over every replay from the start

    @property
    def game(self) -> Game[Any]:
        return self.log.game

    def replay_all(self) -> None:
        self.replayed += len(self.entries)
        self.log = self._judged(self.log)

    def _judged(self, earlier: JudgedLog | None) -> JudgedLog:
        ledger = earlier.ledger if earlier else None
        return judge(self.file, None, self._observers, ledger, looks_ahead=self._looks_ahead)

    def as_it_stands(self) -> JudgedLog:
        """With no guess at dice that are still to come."""
        return judge(self.file, None, (), self.log.ledger) if self.log.has_looked_ahead else self.log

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
        if self.log.can_go_on_with([entry]):
            return [(len(self.entries), fault) for fault in self.log.play(entry)]
        before = self.log
        self.replay_all()
        return new_faults(before, self.log)

    def reword(self, file: GameFile) -> None:
        """Take over its entries and its secrets, which come to the same play."""
        if file is not self.file:
            self.written[:], self.entries[:] = file.document.value["entries"], file.entries
            self.file = self.file._replace(own_secrets=file.own_secrets)
            self.replay_all()

    def cut_back(self, entries: int) -> None:
        if entries < len(self.entries):
            del self.written[entries:], self.entries[entries:]
            self.replay_all()


def new_faults(before: JudgedLog, after: JudgedLog) -> list[tuple[int, Fault]]:
    """Each with its entry."""
    known = {(found.entry, fault.rule.code) for found in before.faults for fault in found.faults}
    faults = ((found.entry, fault) for found in after.faults for fault in found.faults)
    return [(entry, fault) for entry, fault in faults if (entry, fault.rule.code) not in known]
