"""A draft in which a take-back or an interruption costs only a replay of the latest entries."""

from collections.abc import Sequence
from operator import is_
from typing import NamedTuple

from verifier.engine.checkpoint import Checkpoint
from verifier.engine.entries import Raw
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.engine.uncertainty import Unverified
from verifier.findings import Fault
from verifier.judging.draft import Draft
from verifier.judging.judged_log import JudgedLog
from verifier.judging.sealed_log import SealedLog, ledger_of
from verifier.sealed.history import History
from verifier.sealed.kinds import SEALED_TYPES
from verifier.sealed.ledger import Ledger
from verifier.sealed.replay import Pause, SealedReplay
from verifier.sealed.running_on import MissingDice

LATEST = 40  # entries: at least so many are replayed
_CHANGING_ALL = (SEALED_TYPES - {"take-back"}) | {SECRET, REVEAL}


class _Paused(NamedTuple):
    checkpoint: Checkpoint
    entries: Sequence[Raw]  # all that the log then had
    dropped: frozenset[int]
    interruptions: dict[int, list[int]]
    untouched: frozenset[int]  # the entries that can be taken back
    to_come: frozenset[int]  # those that can be interrupted
    unverified: Sequence[Unverified]  # of the history, to which play may have added


class ResumingDraft(Draft):
    """The replay is saved shortly before its end. Whatever could reach behind that is replayed in full."""

    _paused: _Paused | None = None

    def _judged(self, earlier: JudgedLog | None) -> JudgedLog:
        if isinstance(earlier, SealedLog) and (resumed := self._resumed(earlier)):
            return resumed
        ledger = ledger_of(self.file, None, earlier.ledger if earlier else None)
        self._paused = None
        pause = Pause(_entry_to_pause_at(ledger), self._save)
        return SealedLog(
            self.file, ledger, self._observers, MissingDice(looks_ahead=self._looks_ahead), pause
        )

    def _save(self, replay: SealedReplay) -> None:
        schedule, history, game = replay.schedule, replay.history, replay.replay.game
        entries = list(history.entries)
        to_come = frozenset(filter(schedule.is_to_come, history.counting))
        untouched = frozenset(filter(schedule.is_untouched, to_come))
        # A ruling or a secret has replays of its own, and an end counts only while it is the last play.
        has_ended = any(entry["type"] == "end" for entry in entries)
        is_involved = replay.ledger.authority or replay.ledger.broken or replay.secrecy.is_needed or has_ended
        # If no play is untouched, what has been played may rest on there being no more.
        is_open = not any(history.kinds.is_play(entries[number - 1]) for number in untouched)
        if is_involved or is_open or schedule.has_looked_ahead:
            return
        fixed = [history, replay.ledger, replay.secrecy, self.rules, self.rules.entry_types, Fault, *entries]
        self._paused = _Paused(
            Checkpoint(replay, [*fixed, *game.unchanging_parts()], ()),
            entries,
            frozenset(history.dropped),
            {move: list(shots) for move, shots in history.interruptions.items() if move not in to_come},
            untouched,
            to_come,
            list(history.unverified),
        )

    def _resumed(self, log: SealedLog) -> SealedLog | None:
        paused = self._paused
        if paused is None or len(self.entries) < len(paused.entries):
            return None
        added = self.entries[len(paused.entries) :]
        if not all(map(is_, paused.entries, self.entries)):
            return None
        if any(entry["type"] in _CHANGING_ALL or "proof" in entry for entry in added):
            return None
        history = log.history_of(self.entries)
        if not _leaves_the_past(history, paused):
            return None
        history.unverified += (each for each in paused.unverified if each not in history.unverified)
        paused.checkpoint.restore()
        return log.resumed(self.file, history, len(paused.entries))


def _entry_to_pause_at(ledger: Ledger) -> int:
    """Before all that the next mailing could interrupt."""
    latest = len(ledger.entries) - LATEST
    return min(latest, max(ledger.mailings[-1].first, ledger.inherited)) if ledger.mailings else latest


def _leaves_the_past(history: History, paused: _Paused) -> bool:
    dropped = (each for each in history.dropped if each not in paused.dropped and each <= len(paused.entries))
    played = {
        move: shots
        for move, shots in history.interruptions.items()
        if move not in paused.to_come and move <= len(paused.entries)
    }
    return paused.untouched.issuperset(dropped) and played == paused.interruptions
