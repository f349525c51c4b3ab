"""Keeps the phase: as the players state it, and else as their actions imply it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.position import Unit
from verifier.engine.sequence import Calendar, Moment
from verifier.orders.headings import heading_for
from verifier.vassal.format.series import SeriesFile, SeriesStep
from verifier.vassal.format.trackers import TrackerReading
from verifier.vassal.importer.blame import PHASE, Lasting
from verifier.vassal.importer.costs import Cost
from verifier.vassal.importer.entry_writer import EntryWriter
from verifier.vassal.importer.markers import MarkerCheck
from verifier.vassal.importer.timeline import Timeline

_IMPLIED = "phases that nobody stated, and that were taken from what was done"
_OUT_OF_ORDER = "turns or phases that go backwards or past the last turn, and were passed over"
_SKIPPED = "a new turn is assumed, though the other side has not played and nobody passed the turn"
_PASSED = "it belongs in a phase that had been passed in the opponent's log"
_PAST_END = "it comes after the last turn was passed, and was judged as part of that turn"
_NOT_UNDERSTOOD = 'settings of the turn tracker that name no side or phase; see "words" in the mapping'
_LEFT_BEHIND = "the wheel was taken to have been left behind, since this fits only a later phase"
_FARTHEST = 200  # observations, to a drag that shows what was ordered unseen
_LATE_BY = 8  # observations by which a drag may wait to be played
_MOST_LATER = 3  # phases that are tried, beyond the stated one


def _turn_end(calendar: Calendar, number: int) -> int:
    """The last phase of that phase's player turn."""
    return number - number % len(calendar.phases) + len(calendar.phases) - 1


class PhaseOption(NamedTuple):
    moment: Moment
    assumed: str = ""


class PhaseTracker:
    """A stated phase waits for the next action, since players overshoot, and act after passing the turn."""

    def __init__(
        self, writer: EntryWriter, timeline: Timeline, markers: MarkerCheck, *, is_kept: bool
    ) -> None:
        self._writer, self._timeline, self._markers = writer, timeline, markers
        self._pending: tuple[Moment, bool, SeriesStep] | None = None  # and not yet reached
        self.stated: Moment | None = None  # the last phase that was stated, even if play is past it
        self._last_stated: dict[SeriesFile | None, Moment] = {}  # in each of the latest logs
        self._added_turns: dict[str, int] = {}  # to each side's, if the wheel has them in another order
        self._has_lagged = False
        self._ordered_early: Moment | None = None  # the latest phase in which `before_roll` has acted
        self.is_kept = is_kept  # the players say when the turn passes
        self.is_exact = False  # they named the present phase
        self.knows_turn = True
        self._has_guessed = False  # since they last stated it
        self._guessed_at = 0  # the observation of the latest guess against their word
        self.is_ahead = False  # a guess has taken the replay past the phase that they state
        self.assumed = ""  # of whatever is done now

    def state(self, reading: TrackerReading, at: SeriesStep, *, runs_on: bool = False) -> None:
        """With `runs_on`, it is counted from the one stated before, and not from the last action."""
        game = self._writer.game
        calendar = game.scenario.calendar
        now = self._pending[0] if self._pending and runs_on else game.now
        turn, side, phase = reading
        if not (side or phase) and (not turn or turn == now.turn):
            if not runs_on:
                self._writer.pass_over(_NOT_UNDERSTOOD, at)
            return
        if at.log.recording.is_vasl and not runs_on:
            self._allow_for_order_of_sides(reading)
        goal = self.stated = self._moment_of(reading, now)
        if at.number:
            self._last_stated = dict([*self._last_stated.items()][-2:]) | {at.log: goal}
        self.assumed = _PAST_END if game.scenario.is_over_by(goal) else ""
        if calendar.number(goal) < calendar.number(game.now) or game.scenario.is_over_by(goal):
            if goal[:2] != game.now[:2] or phase:
                self._writer.pass_over(_OUT_OF_ORDER, at)
            self.is_ahead = bool(phase) and self._has_guessed
            if phase and self._writer.has_guessed_phase and not self._timeline.is_turned_on(at):
                self._writer.search.charge(Cost.AGAINST_THE_WHEEL, _OUT_OF_ORDER, [self._guessed_at])
            self._pending, self.is_exact = None, False
            return
        self._pending = goal, bool(phase), at
        self.is_ahead = self._has_guessed = self._writer.has_guessed_phase = False
        self.is_kept |= bool(side or turn)
        self.knows_turn |= bool(turn)

    def hint(self, phase: str, at: SeriesStep) -> None:
        """Talk names a phase. It counts only within the present player turn, which may lie ahead."""
        calendar, now = self._writer.game.scenario.calendar, self._writer.game.now
        for turn, side, _ in (self._pending[0] if self._pending else now, now):
            if calendar.number(Moment(turn, side, phase)) >= calendar.number(now):
                self.stated = Moment(turn, side, phase)
                self._pending = self.stated, True, at
                return

    def _moment_of(self, reading: TrackerReading, now: Moment) -> Moment:
        calendar = self._writer.game.scenario.calendar
        turn, side, phase = reading
        if turn and side:
            turn += self._added_turns.get(side, 0)
        if not phase and (turn or now.turn, side or now.side) == now[:2]:
            return now
        return calendar.first_fit(now, phase or calendar.phases[0], side, turn)

    def _allow_for_order_of_sides(self, reading: TrackerReading) -> None:
        """The wheel passes to the other side within one turn, where the scenario begins the next."""
        last, (turn, side, _) = self.stated, reading
        first_side = self._writer.game.scenario.calendar.sides[0]
        if last and side == first_side != last.side and turn == last.turn and not self._added_turns:
            is_last_phase = last.phase == self._writer.game.scenario.calendar.phases[-1]
            self._added_turns = {side: 1} if is_last_phase else {}

    # Which phase an action is in.

    def options(self, fits: Callable[[Moment], bool], at: SeriesStep) -> list[PhaseOption]:
        """The phases that an action at this step could be in, the likeliest first."""
        game = self._writer.game
        calendar, is_vasl = game.scenario.calendar, at.log.recording.is_vasl
        present = calendar.number(game.now)
        stated = calendar.number(self._pending[0]) if self._pending else present
        # The wheel cannot be turned back, so play may be anywhere up to it.
        first = max(present, stated - calendar.turn_length) if is_vasl else stated
        found = [PhaseOption(each) for each in self._moments(range(stated, first - 1, -1)) if fits(each)]
        is_stated = bool(found) and found[0].moment == calendar.moment(stated)
        if is_vasl:
            last = self._furthest(stated, at, fits_sooner=bool(found), is_stated=is_stated)
        else:
            last = stated if found else _turn_end(calendar, stated)
        for moment in islice(filter(fits, self._moments(range(stated + 1, last + 1))), _MOST_LATER):
            is_other_turn = moment[:2] != calendar.moment(stated)[:2]
            is_doubtful = self.stated is not None and (is_stated or is_other_turn)
            found.append(PhaseOption(moment, _LEFT_BEHIND if is_doubtful else ""))
        return found

    def doubt(self, unit: Unit, at: SeriesStep) -> str:
        """About its acting now, at this step; or empty."""
        game = self._writer.game
        number, passed = game.scenario.calendar.number, self._last_stated.get(self._timeline.log_before(at))
        is_passed = passed and number(passed) > number(game.now) and unit.side == game.now.side
        return _PASSED if is_passed else self.assumed

    def is_beyond(self, moment: Moment) -> bool:
        """Whether neither the players nor the replay have come to it."""
        game = self._writer.game
        number = game.scenario.calendar.number
        return self.stated is not None and number(moment) > max(number(self.stated), number(game.now))

    def _moments(self, numbers: Iterable[int]) -> list[Moment]:
        scenario = self._writer.game.scenario
        return [each for each in map(scenario.calendar.moment, numbers) if not scenario.is_over_by(each)]

    def _furthest(self, stated: int, at: SeriesStep, *, fits_sooner: bool, is_stated: bool) -> int:
        """The number of the last phase that play could have reached without the wheel."""
        calendar, index = self._writer.game.scenario.calendar, self._timeline.index_of(at)
        if self.stated is None:
            return stated + calendar.turn_length - 1
        readings = self._timeline.next_reports(index)
        turned_to = calendar.number(self._moment_of(readings[-1], self.stated)) if readings else stated
        is_given_up = not readings and not self._timeline.is_last_action(index)
        if self._writer.has_guessed_phase and self.is_ahead:  # a second guess would only go further astray
            return stated
        if turned_to > stated and (self._has_lagged or not fits_sooner):
            return max(turned_to, _turn_end(calendar, stated))
        if self._has_lagged or is_given_up or not fits_sooner:
            return max(turned_to, stated + len(calendar.phases))
        if not is_stated or (not readings and self._timeline.follows_chat(index)):
            return max(turned_to, _turn_end(calendar, stated))
        return max(turned_to, stated)  # it fits the stated phase, and nothing shows the wheel to lag

    def enter(self, option: PhaseOption, at: SeriesStep) -> None:
        """One of the `options`."""
        game, moment = self._writer.game, option.moment
        number = game.scenario.calendar.number
        if moment != game.now:
            self._writer.search.bears_on([PHASE])
        if self._pending and number(moment) < number(self._pending[0]):
            self.is_exact = False
            self._write_heading(moment, at)
        elif self._pending and moment == self._pending[0]:
            self.catch_up()
        elif moment != game.now:
            self._pending, self.is_ahead = None, False
            self._has_lagged |= self.stated is not None
            if option.assumed == _LEFT_BEHIND:
                self._writer.has_guessed_phase, self._guessed_at = True, self._writer.search.index
            self.imply(moment, at)

    def catch_up(self) -> None:
        if self._pending:
            (goal, self.is_exact, at), self._pending = self._pending, None
            self._write_heading(goal, at)

    def finish(self) -> None:
        """What is still owed may yet come in the next log, so the last phase is not ended over it."""
        game = self._writer.game
        if not self._pending or game.owed.rolls or any(duty.debtors() for duty in game.owed.duties):
            return
        if not self._writer.errors(heading_for(self._pending[0])):
            self.catch_up()

    def imply(self, goal: Moment, at: SeriesStep, assumed: str = "") -> bool:
        """False if the game is over by then, or if the replay has to wait for the players."""
        game = self._writer.game
        if game.scenario.is_over_by(goal) or self.is_ahead:
            return False
        if goal != game.now:
            self.is_exact, self._has_guessed = False, True
            self.knows_turn &= goal[:2] == game.now[:2] or self.stated is not None
            self._writer.pass_over(_IMPLIED, at)
            if (
                goal.side == game.now.side
                and goal.turn > game.now.turn
                and goal[:2] != (self.stated or ())[:2]
            ):
                assumed = _SKIPPED
            self._write_heading(goal, at, is_guess=True, assumed=assumed)
        return True

    def _write_heading(
        self, goal: Moment, at: SeriesStep, *, is_guess: bool = False, assumed: str = ""
    ) -> None:
        writer = self._writer
        if goal == writer.game.now:
            return
        self._markers.before_phase_ends()
        passed = writer.game.scenario.calendar.passed(writer.game.now, goal)
        debtors = [unit for duty in writer.game.duties(passed) for unit in duty.debtors()]
        is_guess = is_guess or self._is_paid_late(debtors)
        quiet = next((each for each in passed if each.phase == writer.reading.quiet_phase), None)
        if quiet and (orders := self._unseen_orders()):
            if quiet != writer.game.now:
                writer.add(heading_for(quiet), at, is_guess=is_guess, debtors=debtors)
            self._give(orders, at)
        writer.add(heading_for(goal), at, is_guess=is_guess, debtors=debtors, assumed=assumed)

    def _is_paid_late(self, debtors: Sequence[Unit]) -> bool:
        """Whether a unit that owes a move is dragged soon, or its owner has had no log to drag it in."""
        writer, index = self._writer, self._writer.search.index
        if not writer.reading.shows_results_at_once:
            return False
        if self._timeline.is_in_last_log(index) and any(
            unit.side != writer.game.now.side for unit in debtors
        ):
            return True
        drags = (self._timeline.drags_of(writer.name_of(unit), index - _LATE_BY) for unit in debtors)
        return any(later <= self._timeline.horizon(index) for each in drags for later, _ in islice(each, 1))

    def before_roll(self, dice: int, at: SeriesStep) -> None:
        """Some unseen orders can no longer be given once such a roll is made."""
        writer = self._writer
        if writer.game.now != self._ordered_early and writer.reading.ends_unseen_orders(writer.game, dice):
            self._ordered_early = writer.game.now
            self._give(self._unseen_orders(is_early=True), at)

    def _give(self, orders: Iterable[Raw], at: SeriesStep) -> None:
        for order in orders:
            if not self._writer.errors(order):
                self._writer.add(order, at, inferred="what its units do later")

    def _unseen_orders(self, *, is_early: bool = False) -> list[Raw]:
        writer = self._writer
        orders = writer.reading.unseen_orders(writer.game, self._companions, is_early=is_early)
        chosen = [writer.search.choose(list(entries), [Lasting(unit.id)]) for unit, entries in orders]
        return [entry for entry in chosen if entry]

    def _companions(self, unit: Unit) -> list[Unit]:
        writer, name, index = self._writer, self._writer.name_of(unit), self._writer.search.index
        for later, step in self._timeline.drags_of(name, index - 1):
            if (
                self._timeline.face(name, later) == self._timeline.face(name, index)
                and later < index + _FARTHEST
            ):
                return list(filter(None, map(writer.unit, step.stops)))
            break
        return []
