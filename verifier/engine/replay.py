"""The one replay: each entry is judged, and then played as the players played it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from verifier.engine.codes import PHASE_ORDER
from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.phases import PhaseRuling, lapsed
from verifier.engine.ruleset import RuleSet
from verifier.engine.ruling import Ruling
from verifier.engine.sequence import Moment
from verifier.findings import Fault, FaultError

OUT_OF_TURN = "entries made out of turn, beyond that fault"


class Verdict(NamedTuple):
    """What is wrong with one entry."""

    entry: int
    side: str | None
    moment: Moment
    faults: Sequence[Fault]


class _StrayRun(NamedTuple):
    """Where the players seem to think that play is."""

    side: str
    phase: str
    adrift: bool  # a heading since then has moved play nowhere


def as_it_counts(entries: Sequence[Raw]) -> Iterator[tuple[int, Raw]]:
    """The first pass: the entries to play, in order, under the numbers that they were written with."""
    return enumerate(entries, 1)


class Replay:
    def __init__(self, rules: RuleSet, game: Game[Any]) -> None:
        self.game = game
        self._entry_types = rules.entry_types
        self._stray_run: _StrayRun | None = None

    def run(self, entries: Iterable[tuple[int, Raw]]) -> list[Verdict]:
        verdicts = (self.play(number, entry) for number, entry in entries)
        return [verdict for verdict in verdicts if verdict]

    def play(self, number: int, entry: Raw, workings: list[str] | None = None) -> Verdict | None:
        """Judge and apply one entry, adding its arithmetic to `workings` if that is given."""
        game = self.game
        game.entry, moment = number, game.now
        read, judge = self._entry_types[entry["type"]]
        try:
            ruling = judge(game, read(entry))
        except FaultError as error:
            return Verdict(number, None, moment, [self._after_end()] if game.ending else error.faults)
        side = ruling.actors[0].side if ruling.actors else ruling.side
        if game.ending and not ruling.allowed_after_end:
            return Verdict(number, side, moment, [self._after_end()])
        if workings is not None:
            workings += ruling.workings()
        faults = ruling.faults
        if game.owed.rolls and (tickets := ruling.overtaken(game)):
            faults = [lapsed([game.owed.rolls[ticket] for ticket in tickets]), *faults]
            game.owed.let_lapse(tickets)
        if ruling.stray or self._stray_run:
            faults = self._within_stray_run(ruling, faults)
        if ruling.begins_play:
            game.begun = True
        ruling.apply()
        return Verdict(number, side, moment, _each_code_once(faults)) if faults else None

    def _after_end(self) -> Fault:
        ending = self.game.ending
        assert ending
        return PHASE_ORDER.fault(
            f"the game ended by {ending.reason} at entry {ending.entry}; only notes may follow"
        )

    def _within_stray_run(self, ruling: Ruling, faults: Sequence[Fault]) -> Sequence[Fault]:
        """One forgotten phase entry puts many entries out of turn, and is reported on the first alone."""
        stray, run = ruling.stray, self._stray_run
        if stray:
            self.game.not_checked(OUT_OF_TURN)
            if run and run.side == stray.side and run.phase in stray.phases:
                return []
            self._stray_run = _StrayRun(stray.side, stray.phases[0], adrift=False)
            return [stray.fault]
        self._stray_run = run if not ruling.timed else None
        if run and isinstance(ruling, PhaseRuling):
            # A bare "combat", meant for the side whose heading was forgotten, finds the other side's.
            # From then on the players are a side ahead, until a heading names its side.
            meant = self.game.scenario.calendar.first_fit(
                Moment(1, run.side, run.phase), ruling.goal.phase, ruling.named_side, None
            )
            adrift = run.adrift or not ruling.passed
            self._stray_run = _StrayRun(meant.side, meant.phase, adrift) if adrift else None
            if ruling.named_side and ruling.passed:
                self._stray_run = None
        return faults


def _each_code_once(faults: Sequence[Fault]) -> list[Fault]:
    first: dict[str, Fault] = {}
    for fault in faults:
        first.setdefault(fault.rule.code, fault)
    return list(first.values())
