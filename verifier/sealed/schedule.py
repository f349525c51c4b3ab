"""The order of play in a sealed game: headings and passes, with the standing orders for each phase."""

from collections.abc import Iterator

from verifier.engine.codes import ORDER_FAILED
from verifier.engine.entries import Raw
from verifier.engine.game import COMPLETED, PhaseOrder
from verifier.engine.phases import PhaseJudgement
from verifier.engine.sequence import Moment
from verifier.engine.standing_orders import orders_for_now
from verifier.findings import Fault
from verifier.sealed.interruptions import first_error
from verifier.sealed.moves_in_parts import MovesInParts

_MOST_CARRIED_OUT = 1000  # by one order as one phase ends


class Schedule(MovesInParts):
    def run(self) -> None:
        end = len(self._history.entries) + 1
        self.run_up_to(end)
        while self.roller and not self.suspended and (roll := self._new_roll()):
            self._play(*roll)
        if not self.suspended:
            self._authorship.seals.pass_up_to(end)

    def take(self, number: int, entry: Raw) -> None:
        if not self.suspended:
            self._authorship.seals.pass_up_to(number)
        if self.suspended or "during" in entry or not self._ledger.runs_on(number):
            is_unforeseen = self.meets_a_secret(number) or self._authorship.seals.is_overtaken(number)
            may_lapse = is_unforeseen and not (self.suspended or "during" in entry)
            if not may_lapse or self._as_it_can_be_played(number, entry):
                super().take(number, entry)
        elif self._is_plain(number, entry):
            self._play(number, entry)
        elif not self._draws_first(entry) or self._has_dice_for(number, entry):
            self._take_in_turn(number, entry)

    def _is_plain(self, number: int, entry: Raw) -> bool:
        """Most entries of a game whose moves nobody interrupts have nothing to wait for, or to set off."""
        if self._kinds.interrupting or self._game.owed.rolls or entry["type"] in ("phase", "end"):
            return False
        return self.offers.is_empty and not self._is_blind(number) and not self._shots_at(number)

    def _draws_first(self, entry: Raw) -> bool:
        return bool(self._game.owed.rolls) and not self._is_heading(entry) and self._needs_dice(entry)

    def _is_heading(self, entry: Raw) -> bool:
        """One that goes on to a later phase. It draws its dice itself, after any standing orders."""
        return self._is_last_pass(entry) or (entry["type"] == "phase" and self._goal_of(entry) is not None)

    def _is_last_pass(self, entry: Raw) -> bool:
        """One that goes to the end of the game. From an earlier player turn, it is an end like any other."""
        game, last = self._game, self._game.scenario.last_moment
        if entry["type"] != "end" or not entry.get("pass") or entry["reason"] != COMPLETED or game.ending:
            return False
        return last is not None and (last.turn, last.side) == (game.now.turn, game.now.side)

    def _take_in_turn(self, number: int, entry: Raw) -> None:
        kind = entry["type"]
        if not self._is_blind(number) and self._kinds.is_play(entry) and kind not in self._kinds.follow_ups:
            self.offers.held_phase = None
            if number <= self._ledger.sealed:
                self.offers.withdraw(self._ledger.author_of(number))
        if kind == "phase":
            self._heading(number, entry)
        elif self._is_last_pass(entry):
            self._last_pass(number, entry)
        else:
            self._take_order(number, entry)

    def _heading(self, number: int, entry: Raw) -> None:
        if goal := self._goal_of(entry):
            self._go_to(goal, number, {**entry, **goal._asdict()})
        elif playable := self._as_it_can_be_played(number, entry):
            self._play(number, playable)

    def _last_pass(self, number: int, entry: Raw) -> None:
        last = self._game.scenario.last_moment
        if last and self._go_to(last, number, entry) and self._may_end_phase(number, entry, entry):
            self._play(number, entry)

    def _go_to(self, goal: Moment, number: int, entry: Raw) -> bool:
        """A phase at a time, since each may have standing orders to carry out, and dice to roll."""
        game, calendar = self._game, self._game.scenario.calendar
        heading = entry if entry["type"] == "phase" else {"type": "phase", "pass": True}
        while (before := game.now) != goal:
            step = {**heading, **calendar.moment(calendar.number(game.now) + 1)._asdict()}
            if not self._may_end_phase(number, entry, step):
                return False
            self._play(number, step)
            self._authorship.chances.end_declarations()
            if game.now == before:
                return False
        return True

    def _may_end_phase(self, number: int, entry: Raw, step: Raw) -> bool:
        """`step` is the part of the entry that would end it. If it may not, play stops here."""
        if not self._finish_phase(number, entry):
            return False
        if why := self._why_not_end(number, step):
            self._void_the_rest(number, None, f"play stops in {self._game.now}, since {why}")
            # A pass that asked for no more than this is spent: the opponent may now end the phase.
            is_spent = step == entry and entry.get("pass") and self.offers.held_phase != self._game.now
            if not is_spent or self.offers.has_any_after(number) or self._error_in_own(number, step):
                self.offers.add(number, entry)
        return not why

    def _error_in_own(self, number: int, step: Raw) -> Fault | None:
        """What its writer has left undone in the phase that it would end."""
        judgement = self._judged(step)
        is_his = judgement is not None and judgement.side == self._writer_of(number)
        return first_error(judgement.faults) if judgement and is_his else None

    def _writer_of(self, number: int) -> str:
        """No seal says so for the draft of the first mailing."""
        return self._ledger.author_of(number) or self._game.scenario.start.side

    def _goal_of(self, heading: Raw) -> Moment | None:
        """None unless it is a later phase of the game."""
        game, calendar = self._game, self._game.scenario.calendar
        side = heading.get("side")
        if game.ending or (side is not None and side not in calendar.sides):
            judgement = self._judged(heading)
            goal = judgement.goal if isinstance(judgement, PhaseJudgement) and not game.ending else game.now
        else:
            goal = calendar.first_fit(game.now, heading["phase"], side, heading.get("turn"))
        is_later = calendar.number(goal) > calendar.number(game.now) and not game.scenario.is_over_by(goal)
        return goal if is_later else None

    def _finish_phase(self, number: int, heading: Raw) -> bool:
        """Whether all that comes before its end has been played."""
        game, chances = self._game, self._authorship.chances
        if not chances.is_declaration_awaited(number) and not self._has_dice_for(number, heading):
            return False
        for side in (game.now.side, game.opponent(game.now.side)):
            orders = [order for order in orders_for_now(game, side) if not order.hexes]
            for order in orders:
                for entry in self._entries_of(order):
                    if self._needs_dice(entry) and not self._has_dice_for(number, heading):
                        return False
                    if not self._error_in(entry):
                        self._carry_out(number, order.entry, entry)
                    if order.is_routine and not self._has_dice_for(number, heading):
                        return False
        if chances.is_declaration_awaited(number):
            return True  # the phase does not end
        for _ in range(_MOST_CARRIED_OUT):
            if not self._has_dice_for(number, heading):
                return False
            forced = next(iter(game.forced_entries()), None)
            if forced is None or self._error_in(forced):
                break
            self._carry_out(number, None, forced)
        return True

    def _entries_of(self, order: PhaseOrder) -> Iterator[Raw]:
        """Each is asked for once the one before has been played. The order is the side's whole say."""
        judgement = self._judged(order.then) if order.then else None
        if judgement and judgement.stray:
            return  # it is for this phase of the other player turn
        self._use_up(order)
        self._authorship.turns.note_pass(order.side)
        if order.then and not (error := self._error_in(order.then)):
            yield order.then
        elif order.then and error and order.last is not None:
            self._fault(
                order.entry, ORDER_FAILED.fault(f"this order is not carried out: {error.without_hint}")
            )
        for _ in range(_MOST_CARRIED_OUT if order.is_routine else 0):
            entry = next(iter(self._game.routine_entries(order.side)), None)
            if entry is None or self._error_in(entry):
                return
            yield entry

    def _why_not_end(self, number: int, step: Raw) -> str | None:
        """A heading that is blind, or is a pass, takes no choice from anybody."""
        game = self._game
        author = self._writer_of(number)
        is_blind = self._is_blind(number) or self.has_looked_ahead
        must_wait = self._authorship.chances.is_declaration_awaited(number)
        if not (is_blind or must_wait or step.get("pass")):
            return None
        if is_blind and self.offers.held_phase == game.now:
            return "a move can be given again"
        if is_blind and game.special.ended_at and step["type"] != "end":
            return "the game is over"
        judgement = self._judged(step)
        error = first_error(judgement.faults) if judgement else None
        if error and judgement and judgement.side == author:
            return error.without_hint if self._is_blind(number) else None
        mailing = self._ledger.mailing_with(number)
        if step["type"] == "end" and mailing and not self._authorship.chances.allow(mailing):
            must_wait = True  # once the game is over, he could no longer interrupt
        if error or must_wait or self._authorship.choice_ended_by(number, game.opponent(author)):
            self._authorship.turns.note_pass(author)
            return f"{game.opponent(author)} has a choice to make"
        return None
