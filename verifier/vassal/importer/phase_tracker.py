"""Keeps the phase: as the players state it, and else as their actions imply it."""

from verifier.engine.sequence import Moment
from verifier.orders.headings import heading_for
from verifier.vassal.format.series import SeriesStep
from verifier.vassal.format.trackers import TrackerReading
from verifier.vassal.importer.entry_writer import EntryWriter

_IMPLIED = "phases that nobody stated, and that were taken from what was done"
_OUT_OF_ORDER = "turns or phases that go backwards or past the last turn, and were passed over"
_SKIPPED = "a new turn is assumed, though the other side has not played and nobody passed the turn"
_PAST_END = "it comes after the last turn was passed, and was judged as part of that turn"
_NOT_UNDERSTOOD = 'settings of the turn tracker that name no side or phase; see "words" in the mapping'


class PhaseTracker:
    """A stated phase waits for the next action, since players overshoot, and act after passing the turn."""

    def __init__(self, writer: EntryWriter, *, is_kept: bool) -> None:
        self._writer = writer
        self._stated: tuple[Moment, bool, SeriesStep] | None = None
        self.is_kept = is_kept  # the players say when the turn passes
        self.is_exact = False  # they named the present phase
        self.knows_turn = True
        self._has_guessed = False  # since they last stated it
        self.is_ahead = False  # a guess has taken the replay past the phase that they state
        self.assumed = ""  # of whatever is done now

    def state(self, reading: TrackerReading, at: SeriesStep, *, runs_on: bool = False) -> None:
        """With `runs_on`, it is counted from the one stated before, and not from the last action."""
        game = self._writer.game
        calendar = game.scenario.calendar
        now = self._stated[0] if self._stated and runs_on else game.now
        turn, side, phase = reading
        if not (side or phase) and (not turn or turn == now.turn):
            if not runs_on:
                self._writer.pass_over(_NOT_UNDERSTOOD, at)
            return
        is_present = not phase and (turn or now.turn, side or now.side) == now[:2]
        goal = now if is_present else calendar.first_fit(now, phase or calendar.phases[0], side, turn)
        self.assumed = _PAST_END if game.scenario.is_over_by(goal) else ""
        if calendar.number(goal) < calendar.number(game.now) or game.scenario.is_over_by(goal):
            if goal[:2] != game.now[:2] or phase:
                self._writer.pass_over(_OUT_OF_ORDER, at)
            self.is_ahead = bool(phase) and self._has_guessed
            self._stated, self.is_exact = None, False
            return
        self._stated = goal, bool(phase), at
        self.is_ahead = self._has_guessed = False
        self.is_kept |= bool(side or turn)
        self.knows_turn |= bool(turn)

    def catch_up(self) -> None:
        if self._stated:
            (goal, self.is_exact, at), self._stated = self._stated, None
            if goal != self._writer.game.now:
                self._writer.add(heading_for(goal), at)

    def finish(self) -> None:
        """What is still owed may yet come in the next log, so the last phase is not ended over it."""
        game = self._writer.game
        if not (game.owed.rolls or any(duty.debtors() for duty in game.owed.duties)):
            self.catch_up()

    def imply(self, goal: Moment, at: SeriesStep, assumed: str = "") -> bool:
        """False if the game is over by then, or if the replay has to wait for the players."""
        game = self._writer.game
        if game.scenario.is_over_by(goal) or self.is_ahead:
            return False
        if goal != game.now:
            self.is_exact, self._has_guessed = False, True
            self.knows_turn &= goal[:2] == game.now[:2]
            self._writer.pass_over(_IMPLIED, at)
            if goal.side == game.now.side and goal.turn > game.now.turn:
                assumed = _SKIPPED
            self._writer.add(heading_for(goal), at, is_guess=True, assumed=assumed)
        return True
