"""Findings that only repeat a mistake that has been reported. Each is listed as not checked instead."""

from collections.abc import Sequence
from typing import Any

from verifier.engine import codes
from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.engine.movement import MoveRuling
from verifier.engine.position import Unit
from verifier.engine.ruling import Ruling
from verifier.engine.sequence import Moment
from verifier.findings import Fault, Rule
from verifier.hexes.coordinates import Hex
from verifier.maps.codes import NOT_ADJACENT

AFTER_UNPLAYED = "what may follow from an entry that could not be played"
MOVE_CARRIED_ON = "the rest of a move, for a fault that it has already had"

# What a unit earns by being somewhere else than its player thinks.
_MISPLACED = (NOT_ADJACENT, codes.NO_ROUTE, codes.NOT_STACKED, codes.BAD_SETUP, codes.WRONG_ENTRY)


class Fallout:
    """It is consulted only about entries with faults, so a legal game pays nothing for it."""

    def __init__(self, game: Game[Any], routine: Sequence[str]) -> None:
        self._game, self._routine = game, routine
        self._adrift: dict[Unit, Hex | None] = {}  # each, and the hex that an unplayed entry left it in
        self._marred: dict[tuple[object, Rule], int] = {}  # a unit's id and fault, and where that move began
        self._moment: Moment | None = None  # the phase of which the next three are true
        self._heading: str | None = None  # the phase that a refused heading named
        self._excuses_results = self._excuses_debts = False

    def _in_this_phase(self) -> None:
        if self._moment != self._game.now:
            self._moment, self._heading = self._game.now, None
            self._excuses_results = self._excuses_debts = False

    def note_unplayed(self, entry: Raw) -> None:
        """The position does not change, but the players will go on as if it had."""
        game = self._game
        self._in_this_phase()
        if entry["type"] == "phase":
            self._heading = entry["phase"]
            return
        is_journey = "path" in entry or "to" in entry
        for unit in map(game.find_unit, names(entry.get("units", [])) if is_journey else ()):
            if unit:
                self._adrift[unit] = unit.hex
        self._excuses_debts |= entry["type"] in self._routine
        if entry["type"] in self._routine or "target" in entry or "dice" in entry:
            self._excuses_results = True
            game.lose_track(entry)

    def sift(self, ruling: Ruling, faults: Sequence[Fault]) -> list[Fault]:
        """Called before the entry is played."""
        self._in_this_phase()
        kept = []
        for fault in faults:
            if self._follows_unplayed(ruling, fault):
                self._game.not_checked(AFTER_UNPLAYED)
            elif self._repeats_in_move(ruling, fault):
                self._game.not_checked(MOVE_CARRIED_ON)
            else:
                kept.append(fault)
        return kept

    def _follows_unplayed(self, ruling: Ruling, fault: Fault) -> bool:
        rule, stray = fault.rule, ruling.stray
        if stray and fault is stray.fault:
            heading, self._heading = self._heading, None
            return any(moment.phase == heading for moment in stray.moments)
        if rule is codes.NOT_DUE:
            return self._excuses_results and not ruling.timed
        if rule in (codes.RESULT_OWED, codes.ROLL_MISSING):
            return self._excuses_debts and not fault.at
        adrift = self._adrift
        return rule in _MISPLACED and any(
            unit in adrift and adrift[unit] == unit.hex for unit in ruling.actors
        )

    def _repeats_in_move(self, ruling: Ruling, fault: Fault) -> bool:
        """A unit that had no right to move, or has gone too far, is not told so again at each step."""
        is_too_far = fault.rule is codes.NO_ROUTE and "allowance" in fault.facts
        rule = codes.MOVE_ALLOWANCE if is_too_far else fault.rule
        if not isinstance(ruling, MoveRuling) or rule.code not in ("move-allowance", "cannot-move"):
            return False
        name = fault.facts.get("unit")
        earlier = (progress.entry for unit, progress in ruling.marcher.earlier.items() if unit.id == name)
        began = next(earlier, self._game.entry)
        is_repeat = began < self._game.entry and self._marred.get((name, rule)) == began
        self._marred[name, rule] = began
        return is_repeat
