"""The one replay: each entry is judged, and then played as the players played it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from verifier.engine.codes import BAD_SETUP, CLAIM_MISMATCH, PHASE_ORDER, TOO_EARLY
from verifier.engine.entries import End, Raw
from verifier.engine.game import COMPLETED, Game
from verifier.engine.judgement import Judgement, with_more_claims
from verifier.engine.owed import OwedRoll
from verifier.engine.phases import EndJudgement, PhaseJudgement, lapsed
from verifier.engine.position import doing
from verifier.engine.procedure import SetupJudgement, yet_to_set_up
from verifier.engine.ruleset import RuleSet
from verifier.engine.sequence import Moment
from verifier.engine.standing_orders import carry_out_orders
from verifier.findings import Fault, FaultError

_OUT_OF_TURN = "entries made out of turn, beyond that fault"
_STILL_OUT_OF_TURN = "it is out of turn, as an earlier entry was, and is played unjudged"
TURN_IN_DOUBT = "it depends on the number of the turn, which a forgotten phase entry left in doubt"


class EntryFaults(NamedTuple):
    """What is wrong with one entry."""

    entry: int
    side: str | None
    moment: Moment | None  # None for an entry that is not part of play, such as a seal
    faults: Sequence[Fault]


class _OutOfTurnRun(NamedTuple):
    """Where the players seem to think that play is."""

    meant: Sequence[Moment]  # the likeliest first
    headed: bool = False  # a heading has come since, and has not set them right
    stalled: bool = False  # the latest heading moved play nowhere


class Replay:
    def __init__(
        self, rules: RuleSet, game: Game[Any], explained: int | None = None, *, outcomes: bool = False
    ) -> None:
        self.game = game
        self.watch: Callable[[Raw, Judgement], Sequence[Fault]] | None = None  # before each is played
        self.watch_lapses: Callable[[Sequence[OwedRoll]], Sequence[Fault]] | None = None
        self.workings: list[str] = []  # of the entry that is to be explained
        self.last_acted: dict[str, int] = {}  # each side's latest entry
        self.out_of_turn: set[int] = set()  # entries
        self.turn_began: dict[str, int] = {}  # the entry that opened each side's latest player turn
        self.outcomes: dict[int, Sequence[str]] = {}  # what each entry's dice came to, if that is wanted
        self._wants_outcomes = outcomes
        self._explained = explained
        self._entry_types = rules.entry_types
        self._stray_run: _OutOfTurnRun | None = None
        self._turn_in_doubt = False  # the players may be whole turns ahead, until a heading names its turn

    def run(self, entries: Iterable[tuple[int, Raw]]) -> list[EntryFaults]:
        return list(filter(None, starmap(self.play, entries)))

    def judge(self, entry: Raw) -> Judgement:
        """Changes nothing. Raises FaultError if the entry cannot be played at all."""
        read, judge = self._entry_types[entry["type"]]
        return judge(self.game, read(entry))

    def play(self, number: int, entry: Raw, workings: list[str] | None = None) -> EntryFaults | None:
        """Judge and apply one entry, adding its arithmetic to `workings` if that is given."""
        game = self.game
        game.entry, game.acting_side, moment = number, None, game.now
        if number == self._explained:
            workings = self.workings
        try:
            judgement, benefits = game.uncertainty.noting(self.judge, entry)
        except FaultError as error:
            if game.ending or not self._completed_by_their_count(entry, error):
                return EntryFaults(number, None, moment, [self._after_end()] if game.ending else error.faults)
            judgement, benefits = EndJudgement(game, End.read(entry), on_trust=True), []
            game.uncertainty.take_on_trust(TURN_IN_DOUBT)
        side = game.acting_side = judgement.actors[0].side if judgement.actors else judgement.side
        if game.ending and not judgement.allowed_after_end:
            return EntryFaults(number, side, moment, [self._after_end()])
        if workings is not None:
            self.explain(judgement, workings)
        if self._wants_outcomes and "dice" in entry:
            self.outcomes[number] = judgement.outcome_lines()
        faults = judgement.faults
        conduct = self.watch(entry, judgement) if self.watch else ()
        if game.owed.rolls and (tickets := judgement.overtaken(game)):
            faults = [lapsed([game.owed.rolls[ticket] for ticket in tickets]), *faults]
            game.let_lapse(tickets)
        if judgement.stray or self._stray_run:
            faults = self._within_stray_run(judgement, faults)
        if self._turn_in_doubt:
            faults = self._within_doubt(judgement, faults)
        if judgement.begins_play:
            if not game.begun:
                faults = [*faults, *self._begin(judgement)]
            if side and not isinstance(judgement, PhaseJudgement):
                self.last_acted[side] = number
                game.locked_out.discard(side)
        game.uncertainty.play(judgement.apply, benefits)
        if game.lapsed:
            faults = [*faults, *(self.watch_lapses(game.lapsed) if self.watch_lapses else ())]
            game.lapsed = []
        if game.now is not moment and game.now[:2] != moment[:2]:
            self.turn_began[game.now.side] = number
        if conduct or game.standing_orders:
            faults = [*faults, *conduct, *carry_out_orders(game, self.judge, workings)]
        if not game.begun and isinstance(judgement, SetupJudgement):
            game.victory.reset(unit.last_hex for unit in judgement.actors)
        elif game.ending and isinstance(judgement, EndJudgement):
            faults = [*faults, *judgement.winner_faults()]
        return EntryFaults(number, side, moment, each_code_once(faults)) if faults else None

    def explain(self, judgement: Judgement, workings: list[str]) -> None:
        workings += judgement.workings()

    def _begin(self, judgement: Judgement) -> list[Fault]:
        """Whoever begins play before the other has set up is at fault, and the other may still do so."""
        game = self.game
        game.begun = True
        if game.on_earlier_terms or isinstance(judgement, EndJudgement):
            return []
        unplaced = yet_to_set_up(game)
        if not unplaced:
            return []
        game.locked_out = {unit.side for unit in unplaced}
        message = f"play begins, but {doing(unplaced, 'are', 'is')} still to be set up"
        return [BAD_SETUP.fault(message, units=[unit.id for unit in unplaced])]

    def _after_end(self) -> Fault:
        ending = self.game.ending
        assert ending
        how = "was completed" if ending.reason == COMPLETED else f"ended by {ending.reason}"
        return PHASE_ORDER.fault(f"the game {how} at entry {ending.entry}; only notes may follow")

    def _within_stray_run(self, judgement: Judgement, faults: Sequence[Fault]) -> Sequence[Fault]:
        """One forgotten phase entry puts many entries out of turn, and is reported on the first alone."""
        game, stray, run = self.game, judgement.stray, self._stray_run
        if stray:
            game.uncertainty.leave_unchecked(_OUT_OF_TURN)
            self.out_of_turn.add(game.entry)
            fitting = {moment[1:] for moment in stray.moments}
            if run and (meant := [moment for moment in run.meant if moment[1:] in fitting]):
                self._stray_run = run._replace(meant=meant)
                game.uncertainty.take_on_trust(_STILL_OUT_OF_TURN)
                return []
            self._stray_run = _OutOfTurnRun(stray.moments)
            return [stray.fault]
        assert run
        if isinstance(judgement, PhaseJudgement):
            self._stray_run = run = self._after_heading(run, judgement)
            self._turn_in_doubt |= bool(run and run.stalled)
        elif judgement.timed and not run.stalled:
            self._stray_run = None
        elif judgement.timed and any(unit in game.progress for unit in judgement.actors):
            # The players are a whole turn ahead, so to them this is not a second move.
            game.uncertainty.leave_unchecked(_OUT_OF_TURN)
            self.out_of_turn.add(game.entry)
            game.uncertainty.take_on_trust(_STILL_OUT_OF_TURN)
            return []
        return faults

    def _within_doubt(self, judgement: Judgement, faults: Sequence[Fault]) -> Sequence[Fault]:
        if isinstance(judgement, PhaseJudgement) and judgement.named_turn:
            self._turn_in_doubt = False
        kept = [fault for fault in faults if fault.rule is not TOO_EARLY]
        if len(kept) < len(faults):
            self.game.uncertainty.take_on_trust(TURN_IN_DOUBT)
        return kept

    def _completed_by_their_count(self, entry: Raw, error: FaultError) -> bool:
        """Whether an end is early only because the replay may have fallen behind the players."""
        behind = self._turn_in_doubt or bool(self._stray_run and self._stray_run.headed)
        return behind and entry["type"] == "end" and error.faults[0].rule is PHASE_ORDER

    def _after_heading(self, run: _OutOfTurnRun, heading: PhaseJudgement) -> _OutOfTurnRun | None:
        """A bare "combat", meant for the side whose heading was forgotten, finds the other side's.

        From then on the players are a side ahead, until a heading names its side or they act in turn.
        """
        goal = heading.goal
        meant = self.game.scenario.calendar.first_fit(
            run.meant[0], goal.phase, heading.named_side, heading.named_turn
        )
        if meant == goal or (heading.passed and meant.side == goal.side):
            return None
        return _OutOfTurnRun([meant], headed=True, stalled=not heading.passed)


def each_code_once(faults: Sequence[Fault]) -> list[Fault]:
    first: dict[str, Fault] = {}
    for fault in faults:
        earlier = first.setdefault(fault.rule.code, fault)
        if earlier is not fault and fault.rule is CLAIM_MISMATCH:
            first[fault.rule.code] = with_more_claims(earlier, fault)
    return list(first.values())
