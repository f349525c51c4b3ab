"""A judged log that has something of play by mail in it. This module brings in the cryptography."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

from verifier.engine.entries import NOTHING, Raw
from verifier.engine.observers import Observer
from verifier.engine.replay import EntryFaults
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.engine.uncertainty import Unverified
from verifier.judging.judged_log import JudgedLog
from verifier.loading.game_file import GameFile, amended
from verifier.sealed.history import History
from verifier.sealed.kinds import SEALED_TYPES, Kinds
from verifier.sealed.ledger import Ledger
from verifier.sealed.replay import Pause, SealedReplay
from verifier.sealed.requests import Request
from verifier.sealed.rulings import Amendments
from verifier.sealed.running_on import WAIT, MissingDice
from verifier.sealed.secrecy import EarlierView, LookBack, Secrecy
from verifier.sealed.strikes import Strikes

# Past either limit, a protest of something that its author did not list as a proposal waits for a ruling.
_MOST_REPLAYS = 20
_MOST_REPLAYED = 100_000  # entries
_MOST_LOOKED_BACK = 200_000  # entries, over the replays that show what a player knew of a secret


def ledger_of(file: GameFile, length: int | None = None, earlier: Ledger | None = None) -> Ledger:
    """Of its first so many entries, or all. No seal that `earlier` has verified is verified again."""
    return Ledger(file.document.value, file.entries[:length], file.scenario.calendar.sides, earlier)


class SealedLog(JudgedLog):
    ledger: Ledger

    def __init__(
        self,
        file: GameFile,
        ledger: Ledger,
        observers: Sequence[Observer] = (),
        missing_dice: MissingDice = WAIT,
        pause: Pause | None = None,
    ) -> None:
        """Judges the entries that the ledger has read."""
        length = len(ledger.entries)
        self._replays, look_back = _Replays(file, ledger), _EarlierViews(file, ledger).up_to
        self._take_over(
            file, self._replays.up_to(length, observers, missing_dice, file.own_secrets, look_back, pause)
        )

    def _take_over(self, file: GameFile, sealed: SealedReplay) -> None:
        super().__init__(file, len(sealed.history.entries), sealed.replay, sealed.faults())
        self._sealed = sealed
        self.ledger, self.history, self.secrecy = sealed.ledger, sealed.history, sealed.secrecy
        self.dropped, self.void = sealed.history.dropped, sealed.schedule.void
        self.waiting = sealed.schedule.waiting
        self.ending_for_opponent = sealed.authorship.ending_for_opponent
        self.proved = sealed.authorship.requests.proved
        self.unmarked = sealed.authorship.unmarked  # routine choices for the opponent that lack their mark

    def history_of(self, entries: Sequence[Raw]) -> History:
        """Of its own entries and more, of which none is a join, a seal or a ruling."""
        return self._replays.history_of(entries, lambda patch: None)

    def resumed(self, file: GameFile, history: History, length: int) -> "SealedLog":
        """Once its replay is put back to its pause, when it had so many entries. This log is spent."""
        self._sealed.resume(history, length)
        log = copy(self)
        log._take_over(file, self._sealed)
        return log

    def can_go_on_with(self, entries: Sequence[Raw]) -> bool:
        if any(entry["type"] in (*SEALED_TYPES, SECRET, REVEAL) or "during" in entry for entry in entries):
            return False
        return not (entries and self._sealed.schedule.is_open)

    def _play(self, entry: Raw) -> EntryFaults | None:
        return self._sealed.go_on_with(entry)

    @property
    def has_looked_ahead(self) -> bool:
        return self._sealed.schedule.has_looked_ahead

    @property
    def writer(self) -> str | None:
        return self.ledger.author_of(self.length + 1)

    def offered(self, side: str | None) -> dict[int, Raw]:
        return self._sealed.schedule.offers.of(side)

    @property
    def declarer(self) -> str | None:
        """Who may still declare attacks, before the dice for those in the last mailing are drawn."""
        last = self.ledger.mailings[-1] if self.ledger.mailings else None
        is_awaited = last and self._sealed.authorship.chances.is_declaration_awaited(last.first)
        return self.ledger.opponent(last.signer) if last and is_awaited else None

    @property
    def open_request(self) -> Request | None:
        return self._sealed.authorship.requests.open

    def proposals(self) -> dict[int, str]:
        return self._sealed.proposals()

    def has_played_on(self, side: str, entry: int) -> bool:
        return self.history.played_on(side, entry, self.length + 1) is not None

    def can_protest(self, side: str, entry: int) -> bool:
        """Whether the side is still in time to."""
        return not self.history.passed_by(side, entry, self.length + 1)

    def is_answered(self, proposal: int) -> bool:
        return proposal in self.history.accepted or proposal in self.history.protested

    def seals(self) -> Mapping[str, Any] | None:
        return self._sealed.seals()

    def _state_of(self, found: EntryFaults, code: str) -> str:
        return self._sealed.state_of(found.entry, code) or super()._state_of(found, code)

    def _imported(self) -> int:
        """A referee who rules on an imported log must not thereby take its excuses away."""
        sealed_types = SEALED_TYPES.intersection(entry["type"] for entry in self.file.entries)
        return super()._imported() if sealed_types == {"ruling"} else 0

    def _unverified(self) -> Sequence[Unverified]:
        return [*self._sealed.still_on_trust, *self.secrecy.unverified()]


class _EarlierViews:
    """The log as it stood after earlier mailings, when less was opened."""

    def __init__(self, file: GameFile, ledger: Ledger) -> None:
        self._file, self._ledger = file, ledger
        self._views: dict[tuple[object, ...], EarlierView] = {}
        self._replayed = 0

    def up_to(self, length: int, secrets: Raw) -> EarlierView | None:
        key = length, *secrets
        if key not in self._views and self._replayed <= _MOST_LOOKED_BACK:
            self._replayed += length
            replays = _Replays(self._file, ledger_of(self._file, length, self._ledger))
            replay = replays.up_to(length, secrets=secrets)
            findings = {(found.entry, fault.rule.code) for found in replay.faults() for fault in found.faults}
            self._views[key] = EarlierView(findings, replay.secrecy.due())
        return self._views.get(key)


class _Replays:
    """The replay of a log, and those that its protests and strikes call for."""

    def __init__(self, file: GameFile, ledger: Ledger) -> None:
        self._file, self._ledger = file, ledger
        self._proposed: dict[int, bool] = {}  # by protest
        self._replays = self._replayed = 0
        self._strikes = Strikes(self.up_to)

    def up_to(
        self,
        length: int,
        observers: Sequence[Observer] = (),
        missing_dice: MissingDice = WAIT,
        secrets: Raw = NOTHING,
        look_back: LookBack | None = None,
        pause: Pause | None = None,
    ) -> SealedReplay:
        latest = self._file

        def amend(patch: Raw) -> None:
            nonlocal latest
            latest = amended(latest, patch)

        history = self.history_of(self._ledger.entries[:length], amend)
        game, secrecy = latest.rules.start(latest.scenario, []), Secrecy(history, secrets, look_back)
        return SealedReplay(latest.rules, game, history, secrecy, observers, missing_dice, pause)

    def history_of(self, entries: Sequence[Raw], amend: Callable[[Raw], None]) -> History:
        kinds = Kinds(self._file.rules)
        return History(entries, self._ledger, kinds, Amendments(amend), self._was_proposed, self._strikes)

    def _was_proposed(self, target: int, protest: int) -> bool:
        """A seal lists its proposals, but its signer must gain nothing by leaving one out."""
        if protest not in self._proposed:
            self._replays += 1
            self._replayed += protest
            is_affordable = self._replays <= _MOST_REPLAYS and self._replayed <= _MOST_REPLAYED
            self._proposed[protest] = is_affordable and target in self.up_to(protest - 1).proposals()
        return self._proposed[protest]
