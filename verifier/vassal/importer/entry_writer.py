"""Writes the entries of an import, each with its origin, and keeps a list of what is left out."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.position import Unit
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.hexes.coordinates import neighbours
from verifier.judging.draft import Draft
from verifier.judging.origins import EXCUSABLE, steps_in_words
from verifier.vassal.drafting.map import lacks_terrain
from verifier.vassal.format.series import SeriesFile, SeriesStep

_MARKERS_LAST = 2  # player turns for which a marker can last


def ids_of(units: Sequence[Unit]) -> str | list[str]:
    return units[0].id if len(units) == 1 else [unit.id for unit in units]


def errors_in(faults: Sequence[Fault]) -> set[str]:
    return {fault.rule.code for fault in faults if fault.rule.severity == "error"}


class EntryWriter:
    def __init__(self, draft: Draft, logs: Sequence[SeriesFile]) -> None:
        self.draft = draft
        self.reading = reading = draft.rules.board_reading()
        # Whether the map may yet get terrain that helps a unit on its way.
        self.lacks_cover = bool(reading.reasons.blank_map) and lacks_terrain(draft.value["scenario"])
        self._order = {log: index for index, log in enumerate(logs)}
        self._chat: deque[tuple[SeriesStep, str]] = deque()
        self.has_missed_play = False  # something in this player turn was not understood
        self.may_have_fought: set[Unit] = set()  # may have fought in it, in a combat that was not typed
        self.doubtful: set[Unit] = set()  # their next drag may be more than a move
        self._left_out: list[tuple[SeriesStep, str | None, str]] = []
        self._passed_over: dict[str, list[tuple[str, int]]] = {}
        self._suspected_at = -1
        self._clear_turns = _MARKERS_LAST  # player turns since the last with missed play

    @property
    def game(self) -> Game[Any]:
        return self.draft.game

    @property
    def may_have_drifted(self) -> bool:
        """Whether the replay's marks may no longer be those on the board."""
        has_markers = bool(self.reading.codes_resting_on_marks)
        return has_markers and (self.has_missed_play or self._clear_turns < _MARKERS_LAST)

    def errors(self, entry: Raw) -> set[str]:
        """The codes that it would get. It changes nothing."""
        try:
            judgement = self.draft.log.try_out(self.draft.conformed(entry))
        except FaultError as error:
            return errors_in(error.faults)
        return errors_in([judgement.stray.fault] if judgement.stray else judgement.faults)

    def queue_chat(self, text: str, at: SeriesStep) -> None:
        """Chat waits for the drags before it, which are written late."""
        self._chat.append((at, text))

    def write_chat(self, until: SeriesStep | None = None) -> None:
        while self._chat and (until is None or self._place(self._chat[0][0]) <= self._place(until)):
            at, text = self._chat.popleft()
            origin = {"file": at.log.name, "step": at.number}
            self.draft.append({"type": "note", "text": text, "origin": origin})

    def _place(self, at: SeriesStep) -> tuple[int, int]:
        return self._order[at.log], at.number

    def add(self, entry: Raw, at: SeriesStep, *, is_guess: bool = False, **remarks: str) -> None:
        """`remarks` go into its origin, unless they are empty."""
        self.write_chat(at)
        origin: dict[str, Any] = {"file": at.log.name, "step": at.number}
        origin |= {key: text for key, text in remarks.items() if text}
        before = self.game.now
        faults = self.draft.append({**entry, "origin": origin})
        is_owing = entry["type"] != "edit" and any(fault.rule.code in EXCUSABLE for _, fault in faults)
        if is_owing and (self.has_missed_play or is_guess):
            origin.setdefault("unjudged", self.reading.reasons.still_owed)
        if self.game.now[:2] != before[:2]:
            self._clear_turns = 0 if self.has_missed_play else self._clear_turns + 1
            # A retreat is often made at the start of its owner's next log, and runs into his move.
            self.doubtful, self.may_have_fought, self.has_missed_play = (
                self.doubtful & self.may_have_fought,
                set(),
                False,
            )

    def follow(self, units: Sequence[Unit], changes: Raw, at: SeriesStep, why: str) -> None:
        """Do as the board does, without a judgement."""
        entry = {"type": "edit", "units": ids_of(units), "set": changes, "reason": "as in the VASSAL log"}
        if self.errors(entry):
            self.leave_out(why, at, units[0].side)
        else:
            self.add(entry, at, unjudged=why)
        self.has_missed_play = True

    def suspect_combat(self) -> None:
        """Units in contact may now retreat, advance or be lost for reasons that the log does not give."""
        self.has_missed_play = True
        if self._suspected_at != self.game.entry and self.reading.after_combat:
            self._suspected_at = self.game.entry
            self.may_have_fought.update(filter(self.in_contact, self.game.position.units.values()))
            self.doubtful |= self.may_have_fought

    def in_contact(self, unit: Unit) -> bool:
        position = self.game.position
        if unit.hex is None:
            return False
        beside = neighbours(unit.hex)
        return any(place in position.stacks and position.enemies_at(place, unit.side) for place in beside)

    def leave_out(self, why: str, at: SeriesStep, side: str | None = None) -> None:
        """A move, a roll or a change to a unit becomes no entry, and so is on trust."""
        self._left_out.append((at, side, why))

    def cancel_leaving_out(self, why: str, at: SeriesStep) -> None:
        """The latest action that was left out for this reason becomes an entry after all."""
        for index in reversed(range(len(self._left_out))):
            if self._left_out[index][::2] == (at, why):
                del self._left_out[index]
                return

    def not_imported(self) -> Iterator[Raw]:
        for at, side, why in sorted(self._left_out, key=lambda each: self._place(each[0])):
            action = {"file": at.log.name, "step": at.number, "side": side, "why": why}
            yield {key: value for key, value in action.items() if value is not None}

    def pass_over(self, what: str, at: SeriesStep) -> None:
        """Only for what changes no unit, and can help neither player."""
        self._passed_over.setdefault(what, []).append((at.log.name, at.number))

    def notes(self) -> Iterator[str]:
        return (
            f"{what}: {len(steps):,} ({steps_in_words(steps)})" for what, steps in self._passed_over.items()
        )
