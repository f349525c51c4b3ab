"""One forgotten phase entry puts many entries out of turn, and is reported on the first alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from verifier.engine.codes import PHASE_ORDER, TOO_EARLY
from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement, OutOfTurn
from verifier.engine.phases import PhaseJudgement
from verifier.engine.sequence import Moment
from verifier.findings import Fault

_OUT_OF_TURN = "entries made out of turn, beyond that fault"
_STILL_OUT_OF_TURN = "it is out of turn, as an earlier entry was, and is played unjudged"
TURN_IN_DOUBT = "it depends on the number of the turn, which a forgotten phase entry left in doubt"


class _OutOfTurnRun(NamedTuple):
    """Where the players seem to think that play is."""

    meant: Sequence[Moment]  # the likeliest first
    headed: bool = False  # a heading has come since, and has not set them right
    stalled: bool = False  # the latest heading moved play nowhere


class ForgottenPhases:
    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self.entries: set[int] = set()  # those that were out of turn
        self.is_suspected = False  # whether the players and the replay may now differ on the phase
        self._run: _OutOfTurnRun | None = None
        self._turn_in_doubt = False  # the players may be whole turns ahead, until a heading names its turn

    def faults_to_report(self, judgement: Judgement, faults: Sequence[Fault]) -> Sequence[Fault]:
        """For an entry that is out of turn, and for every entry while `is_suspected`."""
        if judgement.stray:
            faults = self._out_of_turn(judgement.stray)
        elif self._run:
            faults = self._in_turn(self._run, judgement, faults)
        if self._turn_in_doubt:
            faults = self._without_the_turn(judgement, faults)
        self.is_suspected = self._turn_in_doubt or self._run is not None
        return faults

    def excuses_early_end(self, entry: Raw, fault: Fault) -> bool:
        """Whether an end is early only because the replay may have fallen behind the players."""
        is_behind = self._turn_in_doubt or bool(self._run and self._run.headed)
        return is_behind and entry["type"] == "end" and fault.rule is PHASE_ORDER

    def _out_of_turn(self, stray: OutOfTurn) -> Sequence[Fault]:
        self._note_out_of_turn()
        run, fitting = self._run, {moment[1:] for moment in stray.moments}
        if run and (meant := [moment for moment in run.meant if moment[1:] in fitting]):
            self._run = run._replace(meant=meant)
            self._game.uncertainty.take_on_trust(_STILL_OUT_OF_TURN)
            return []
        self._run = _OutOfTurnRun(stray.moments)
        return [stray.fault]

    def _in_turn(self, run: _OutOfTurnRun, judgement: Judgement, faults: Sequence[Fault]) -> Sequence[Fault]:
        if isinstance(judgement, PhaseJudgement):
            self._run = self._after_heading(run, judgement)
            if self._run and self._run.stalled:
                self._turn_in_doubt = True
        elif judgement.timed and not run.stalled:
            self._run = None
        elif judgement.timed and any(unit in self._game.progress for unit in judgement.actors):
            # The players are a whole turn ahead, so to them this is not a second move.
            self._note_out_of_turn()
            self._game.uncertainty.take_on_trust(_STILL_OUT_OF_TURN)
            return []
        return faults

    def _note_out_of_turn(self) -> None:
        self._game.uncertainty.leave_unchecked(_OUT_OF_TURN)
        self.entries.add(self._game.entry)

    def _after_heading(self, run: _OutOfTurnRun, heading: PhaseJudgement) -> _OutOfTurnRun | None:
        """A heading with no side, meant for the side whose heading was forgotten, finds the other side's.

        From then on the players are a side ahead, until a heading names its side or they act in turn.
        """
        goal = heading.goal
        meant = self._game.scenario.calendar.first_fit(
            run.meant[0], goal.phase, heading.named_side, heading.named_turn
        )
        if meant == goal or (heading.passed and meant.side == goal.side):
            return None
        return _OutOfTurnRun([meant], headed=True, stalled=not heading.passed)

    def _without_the_turn(self, judgement: Judgement, faults: Sequence[Fault]) -> Sequence[Fault]:
        """The faults that do not depend on its number."""
        if isinstance(judgement, PhaseJudgement) and judgement.named_turn:
            self._turn_in_doubt = False
        kept = [fault for fault in faults if fault.rule is not TOO_EARLY]
        if len(kept) < len(faults):
            self._game.uncertainty.take_on_trust(TURN_IN_DOUBT)
        return kept
