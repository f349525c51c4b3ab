"""Chat lines that are typed orders, and the dice that are rolled after them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Role
from verifier.engine.position import Unit
from verifier.engine.sequence import Moment
from verifier.errors import FaultError
from verifier.orders.dialect import AS_WRITTEN, NO_PHASE, STATED_PHASE, Entry
from verifier.orders.headings import is_in_turn, likely_phases, other_timing
from verifier.orders.names import OrderError, loosened
from verifier.orders.pasted import TypedLine
from verifier.orders.reading import OrderParser
from verifier.sealed.kinds import is_sealed_kind
from verifier.text.prose import clip
from verifier.vassal.format.chat import ChatRoll, Said
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.format.trackers import TrackerReading
from verifier.vassal.importer.drags import Drags
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.phase_tracker import PhaseTracker
from verifier.vassal.importer.piece_follower import PieceFollower

_TABLE_TALK = "chat lines that are not orders"
_NOT_FOR_CHAT = "chat lines that read as a take-back, a ruling or the end of the game"
_UNSEEN = "an order involves pieces that are not in view"
_UNCALLED_FOR = "a roll or a result is typed, for combat that was not typed or not understood"
_SPARE_ROLL = "no typed order clearly calls for this roll"
_OTHER_FIGURES = "its claims were left out, since they do not fit a replay that has missed some of the play"
_NO_COVER = "its claims were left out, since they do not fit a map whose terrain is still to be filled in"
_ROLLED_FIRST = "its dice were rolled before the order was typed"
_TYPED_DICE = "dice that were typed in chat, and not rolled in VASSAL"
_DOES_NOT_FIT = "an order does not fit the replay, which has missed some of the play"

_NAME_KEYS = ("type", "units", "target", "path", "to", "hex", "phase", "side")
_LONGEST_ORDER = 2_000
_COMBAT = re.compile(r"\b(attack|fir(e|ing)|shoot|vs\b)")


class ChatOrders:
    def __init__(
        self,
        writer: EntryWriter,
        phases: PhaseTracker,
        drags: Drags,
        pieces: PieceFollower,
        redactor: Redactor,
        synonyms: Mapping[str, str],
    ) -> None:
        """`synonyms` are the scenario's names for the module's sides and hexes, by those in lower case."""
        self._writer, self._phases, self._drags, self._redactor = writer, phases, drags, redactor
        self._pieces = pieces
        self._parser = OrderParser(writer.draft.rules, writer.game, writer.draft.entries)
        self._synonyms, self._reading, rules = synonyms, writer.reading, writer.draft.rules
        self._journeys, self._aftermath = rules.types_with(Role.RELOCATES), rules.types_with(Role.CALLED_FOR)
        self._name_keys = (*_NAME_KEYS, *writer.reading.name_keys)
        self._declared: set[int] = set()  # tickets of the rolls that typed orders asked for
        self._taken: ChatRoll | None = None  # went into the order before it
        self._latest: tuple[list[int], bool] = [], False  # the last roll, and whether it was played
        self._spare: SeriesStep | None = None  # the step of the last roll that no order called for

    def say(self, said: Said, at: SeriesStep, next_roll: Callable[[], ChatRoll | None]) -> None:
        text = said.text
        words = re.sub(
            r"[\w.-]*\w", lambda word: self._synonyms.get(word[0].lower(), word[0]), text[:_LONGEST_ORDER]
        )
        line, writer = TypedLine(1, words.strip()), self._writer
        self._parser.follow(writer.game, None, ())
        if len(text) > _LONGEST_ORDER or not self._parser.looks_like_order(line):
            is_combat = self._speaks_of_combat(line.text)
            writer.pass_over(self._reading.reasons.combat_in_prose if is_combat else _TABLE_TALK, at)
            self._keep_as_note(said, at)
            return
        try:
            first = next(self._parser.orders(line))
            dragged = self._drags.withdraw(self._units(first) if first["type"] in self._journeys else ())
            try:
                self._drags.settle()  # before it is read in earnest, since it may name a unit for its hex
                for order in self._parser.orders(line):
                    self._take(order, at, next_roll if ";" not in text else lambda: None)
                    self._parser.follow(writer.game, None, ())
            finally:
                for unit, stop in dragged.items():
                    self._drags.add(unit, stop)
        except (OrderError, FaultError) as error:
            self._drags.settle()
            writer.suspect_combat()
            cause = (
                clip(self._redactor.text(str(error)), 150)
                if self._redactor.text(text) == text
                else "unreadable"
            )
            writer.pass_over(f"chat that looks like an order, but is not one ({cause})", at)
            self._keep_as_note(said, at)

    def _keep_as_note(self, said: Said, at: SeriesStep) -> None:
        text = self._redactor.text(said.text)[:_LONGEST_ORDER]
        self._writer.queue_chat(f"{self._redactor.player(said.player)}: {text}", at)

    def _speaks_of_combat(self, text: str) -> bool:
        text = loosened(text)
        return bool(_COMBAT.search(text)) and any(
            loosened(name) in text for name in self._writer.game.position.units if len(name) > 1
        )

    def _units(self, entry: Raw) -> list[Unit]:
        units, listed = self._writer.game.position.units, entry.get("units")
        listed = listed if isinstance(listed, list) else [listed]
        return [units[name] for name in listed if isinstance(name, str) and name in units]

    def _side_of(self, entry: Raw) -> str | None:
        return next((unit.side for unit in self._units(entry)), None)

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            kept = {
                key: item
                for key, item in value.items()
                if self._redactor.text(key) == key or key in self._name_keys
            }
            return {
                key: item if key in self._name_keys else self._redacted(item) for key, item in kept.items()
            }
        if isinstance(value, list):
            return list(map(self._redacted, value))
        return self._redactor.text(value) if isinstance(value, str) else value

    def _take(self, order: Entry, at: SeriesStep, next_roll: Callable[[], ChatRoll | None]) -> None:
        writer = self._writer
        is_vague, stated = order.pop(NO_PHASE, False), order.pop(STATED_PHASE, None)
        for key in (AS_WRITTEN, "origin"):
            order.pop(key, None)
        if order["type"] == "end" or (isinstance(order["type"], str) and is_sealed_kind(order)):
            writer.pass_over(_NOT_FOR_CHAT, at)
            return
        entry = self._redacted(writer.draft.conformed(order))
        if entry["type"] == "phase":
            side = entry.get("side") and writer.game.side_named(entry["side"], ())
            reading = TrackerReading(entry.get("turn"), side, None if is_vague else entry["phase"])
            self._phases.state(reading, at, runs_on=True)
        elif entry["type"] == "note":
            writer.add(entry, at)
        elif self._is_out_of_view(entry):
            writer.suspect_combat()
            writer.leave_out(_UNSEEN, at, self._side_of(entry))
        elif not self._is_done(entry):
            self._play(entry, at, next_roll, stated)

    def _is_out_of_view(self, entry: Raw) -> bool:
        targets = {self._writer.game.grid.find(name) for name in names(entry.get("target", []))}
        out_of_view, masked = self._pieces.out_of_view, self._pieces.masked.values()
        if not out_of_view.isdisjoint(self._units(entry)) or not targets.isdisjoint(masked):
            return True
        return bool(out_of_view and self._writer.errors(entry) & {"no-target", "unknown-unit"})

    def _is_done(self, entry: Raw) -> bool:
        """Whether it only says in words what drags or dice have done."""
        if entry["type"] == "roll":
            return self._latest == (entry["dice"], True)
        if entry["type"] not in self._journeys:
            return False
        end = entry.get("to") or entry.get("path", [None])[-1]
        place = end and self._writer.game.grid.find(end)
        return (place is not None or not end) and all(unit.hex == place for unit in self._units(entry))

    def _play(
        self, entry: Entry, at: SeriesStep, next_roll: Callable[[], ChatRoll | None], stated: str | None
    ) -> None:
        """`stated` is the phase that the order's verb names."""
        writer, game, units = self._writer, self._writer.game, self._units(entry)
        if entry["type"] not in self._aftermath or writer.errors(entry):
            self._phases.catch_up()
        if entry["type"] != "roll":
            for unit in units:
                self._pieces.follow_face(unit, at)
        may_be_talk = entry["type"] == "roll" or (entry["type"] in self._aftermath and writer.has_missed_play)
        if may_be_talk and "not-due" in writer.errors(entry):
            writer.leave_out(_UNCALLED_FOR, at, self._side_of(entry))
            return
        if not self._reach_phase(entry, at, stated):
            writer.suspect_combat()
            writer.leave_out(_DOES_NOT_FIT, at, self._side_of(entry))
            return
        assumed = self._assumed(entry, at, stated)
        assumed = self._drop_doubtful_claims(entry, assumed)
        roll = None if "dice" in entry or game.owed.rolls else next_roll()
        if (
            roll
            and (dice := self._dice_of(roll))
            and len(dice) == writer.draft.rules.entry_types[entry["type"]].dice
        ):
            entry["dice"], self._taken = dice, roll
        owed = set(game.owed.rolls)
        writer.add(entry, at, assumed=assumed)
        self._latest = [], False
        if "dice" not in entry:
            self._declared |= game.owed.rolls.keys() - owed
        if entry["type"] in self._journeys:
            writer.doubtful.update(units)  # the drags that go with it may be yet to come

    def _drop_doubtful_claims(self, entry: Entry, assumed: str) -> str:
        """A claim may be right where the replay is wrong. Gives why the order is on trust, or empty."""
        writer = self._writer
        is_unsure = writer.may_have_drifted or writer.lacks_cover
        if not (is_unsure and "claims" in entry and "claim-mismatch" in writer.errors(entry)):
            return assumed
        del entry["claims"]
        return assumed or (_OTHER_FIGURES if writer.may_have_drifted else _NO_COVER)

    def _assumed(self, entry: Raw, at: SeriesStep, stated: str | None) -> str:
        """Why an order cannot be vouched for, even if it breaks no rule; or empty."""
        if "dice" in entry and self._spare and self._latest == (entry["dice"], False):
            self._writer.cancel_leaving_out(_SPARE_ROLL, self._spare)
            return _ROLLED_FIRST  # so the order could be chosen to suit the roll
        if "dice" in entry:
            self._writer.pass_over(_TYPED_DICE, at)
        if stated not in (None, self._writer.game.now.phase):
            return self._reading.reasons.other_timing
        return "" if entry["type"] in self._aftermath else self._phases.assumed

    def _reach_phase(self, entry: Raw, at: SeriesStep, stated: str | None) -> bool:
        """Supply a forgotten phase. False if a fault of the order's could be the replay's own."""
        writer, phases = self._writer, self._phases
        may_have_drifted = writer.may_have_drifted
        if not (may_have_drifted and phases.is_exact) and (goal := self._forgotten_phase(entry, stated)):
            is_doubtful = goal.phase != stated and other_timing(writer.draft, entry, goal)
            phases.imply(goal, at, self._reading.reasons.later_timing if is_doubtful else "")
        errors = writer.errors(entry)
        return not (errors and phases.is_ahead) and not (
            may_have_drifted and errors & self._reading.codes_resting_on_marks
        )

    def _forgotten_phase(self, entry: Raw, stated: str | None) -> Moment | None:
        draft = self._writer.draft
        fits_now = is_in_turn(draft, entry, draft.game.now)
        if fits_now and stated in (None, draft.game.now.phase):
            return None
        phases = likely_phases(draft, entry)
        if named := [moment for moment in phases if moment.phase == stated]:
            return named[0]
        return None if fits_now else next(iter(phases), None)

    def roll(self, rolls: Sequence[ChatRoll], at: SeriesStep) -> None:
        for roll in rolls:
            dice = self._dice_of(roll)
            self._latest = dice, roll is self._taken or self._answer(dice, at)
            if not self._latest[1]:
                self._spare = at
                self._writer.leave_out(_SPARE_ROLL, at, self.side_of_player(roll.player, at))

    def _dice_of(self, roll: ChatRoll) -> list[int]:
        """Empty if it cannot be a roll of the rules."""
        dice = list(self._reading.dice_in(roll.button, roll.dice))
        return dice if all(1 <= die <= 6 for die in dice) else []

    def side_of_player(self, name: str, at: SeriesStep) -> str | None:
        side = self._synonyms.get(loosened(at.log.recording.roster.get(name, "")))
        return side if side in self._writer.game.scenario.calendar.sides else None

    def _answer(self, dice: list[int], at: SeriesStep) -> bool:
        writer = self._writer
        owed = writer.game.owed.rolls
        if owed or self._drags.has_forced_move or self._reading.after_combat:
            self._drags.settle()
        fitting = [ticket for ticket, each in owed.items() if each.dice == len(dice)]
        # Orders take their dice in turn. The checks that follow an attack are rolled in any order.
        if fitting and (len(owed) == 1 or self._declared.issuperset(fitting)):
            entry = {"type": "roll", "dice": dice}
            if "not-due" not in writer.errors(entry):
                writer.add(entry, at)
                return True
        writer.suspect_combat()
        return False
