"""What happens as each phase begins and ends, and what a phase requires."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.engine.codes import STACKING
from verifier.engine.entries import Raw
from verifier.engine.owed import Duty
from verifier.engine.position import doing, ids
from verifier.engine.sequence import Moment
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.close_combat.ambush import begin_close_combat, lock_in_melee
from verifier.rules.starter_kit.codes import FORCED_LOSS, UNKNOWN_COUNTER
from verifier.rules.starter_kit.deployment import setup_faults
from verifier.rules.starter_kit.pending_choices import could_fire_at, has_a_choice
from verifier.rules.starter_kit.rally.entry import lift_desperation
from verifier.rules.starter_kit.rout.danger import why_it_must_rout
from verifier.rules.starter_kit.rout.duties import RequiredRout, required_routs
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import Approach, PhaseRecord, TurnRecord
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing, quote

_MARKS_REMOVED_AFTER = {
    "defensive-fire": ("first-fire", "final-fire"),
    "advancing-fire": ("prep-fire",),
    "close-combat": ("pinned",),
}
_WASTED_SHOT = "the roll for a shot that was blocked"


class _Task(NamedTuple):
    entry: int | None
    what: str
    phase: str  # empty if leaving it undone breaks no rule
    units: Sequence[Piece]
    text: str

    def debtors(self) -> Sequence[Piece]:
        return self.units

    def describe(self) -> str:
        return self.text


class Engagement(StarterKitGame):
    """A firefight that keeps to the sequence of play."""

    def begin_phase(self) -> None:
        phase, self.phase.opened = self.now.phase, self.entry
        if phase == "movement":
            self.turn.began_exhausted = {
                unit for unit in self.position.marked("cx") if unit.side == self.now.side
            }
            for unit in self.turn.began_exhausted:
                self.position.unmark(unit, "cx")
        elif phase == "rout":
            self.late_routs.clear()
            for unit in self.broken:
                if "dm" not in unit.marks and why_it_must_rout(self, unit):
                    self.position.mark(unit, "dm")
        elif phase == "close-combat":
            begin_close_combat(self)

    def end_phase(self, ending: Moment) -> None:
        if self.phase.struck_out_of_turn:  # to the players, the phases that now pass came before those shots
            self.cast_doubt(self.phase.struck_out_of_turn, Doubt.HARMED)
        for mark in _MARKS_REMOVED_AFTER.get(ending.phase, ()):
            for unit in self.position.marked(mark):
                self.position.unmark(unit, mark)
        match ending.phase:
            case "rally":
                lift_desperation(self)
            case "prep-fire":
                self.turn.usage.clear()  # from here on the marker alone says that a unit is spent
            case "movement":
                self.smoke.clear()
                self.residual.clear()
                self.approach = Approach()
            case "advancing-fire":
                self.turn.driven.clear()
                self.charges.update(
                    {each: charge._replace(overdue=True) for each, charge in self.charges.items()}
                )
            case "rout":
                self._end_routs()
            case "advance":
                for unit in self._stragglers(ending):
                    self.eliminate([*unit.weapons, unit], "for not entering in its turn")
            case "close-combat":
                lock_in_melee(self)
                self.turn = TurnRecord()
                self.turn.opened = self.entry
        self.phase = PhaseRecord()
        self.uncertainty.end_phase(ends_turn=ending.phase == "close-combat")
        self.moot_when_lost.clear()
        self.selections.clear()

    def _end_routs(self) -> None:
        for required_rout in list(required_routs(self)):
            if self.turn.opened == self.entry:  # pins and CX may have gone since the heading was judged
                self.uncertainty.take_on_trust(
                    f"the rout of {required_rout.unit.id} falls in a player turn that has no entries",
                    required_rout.unit.side,
                )
            if required_rout.ways:
                self.late_routs.add(required_rout.unit)
            elif required_rout.is_fatal:
                self.eliminate([required_rout.unit], "for failure to rout")
            else:
                self.uncertainty.take_on_trust(
                    f"{required_rout.unit.id} does not rout, and {required_rout.unjudged}",
                    required_rout.unit.side,
                )
                if required_rout.may_be_lost:
                    self.cast_doubt([required_rout.unit], Doubt.HARMED)

    def _plights_in(self, passing: Sequence[Moment]) -> Iterable[RequiredRout]:
        """Those of the first rout phase among these."""
        phases = [moment.phase for moment in passing]
        if "rout" not in phases:
            return ()
        locked = self.contested if "close-combat" in phases[: phases.index("rout")] else ()
        return required_routs(self, (unit for unit in self.broken if unit.hex not in locked))

    def _stragglers(self, moment: Moment) -> list[Piece]:
        due = self.reinforcements.get((moment.turn, moment.side), ())
        return [] if self.options.get("late_entry") else [unit for unit in due if unit.awaits_arrival]

    def duties(self, passing: Sequence[Moment]) -> Iterator[Duty]:
        yield from self._plights_in(passing)
        due_now = self.charges and any(moment.phase == "advancing-fire" for moment in passing)
        for piece, charge in self.charges.items() if due_now else ():
            at_risk = piece is self.approach.charge and self.owed.tickets_concerning([charge.placer])
            if not (charge.overdue or at_risk or self.uncertainty.possible_holder(piece)):
                text = f"{piece.id}, placed in {self.where(piece)} at entry {charge.entry}, must be fired"
                yield _Task(charge.entry, "attack", "advancing-fire", [piece], text)
        if self.now.phase in ("movement", "advance") and (due := self._stragglers(self.now)):
            text = f"{doing(due, 'are', 'is')} to enter by the end of the advance phase, or be eliminated"
            yield _Task(None, "entry", "", due, text)

    def judge_phase_end(self, passing: Sequence[Moment]) -> Iterator[Fault]:
        losses = [
            f"{doing(due, 'are', 'is')} eliminated for not entering in turn {moment.turn}"
            for moment in passing
            if moment.phase == "advance" and (due := self._stragglers(moment))
        ]
        losses += (
            f"{required_rout.unit.id} is eliminated for failure to rout: {required_rout.why}"
            for required_rout in self._plights_in(passing)
            if required_rout.is_fatal
        )
        if losses:
            yield FORCED_LOSS.fault("; ".join(losses))
        if self.now.phase == "movement" and (jams := list(self._jams())):
            yield STACKING.fault(f"as {self.now} ends, {listing(jams)}, but the limit is one vehicle a side")

    def _jams(self) -> Iterator[str]:
        for place in sorted({unit.hex for unit in self.turn.driven if unit.hex is not None}):
            vehicles = [
                unit for unit in self.position.at(place) if unit.is_vehicle and unit.side == self.now.side
            ]
            if len(vehicles) > 1:
                yield f"{self.names[place]} holds {ids(vehicles)}"

    def awaits(self, side: str, moment: Moment, *, has_acted: bool) -> bool:
        return has_a_choice(self, side, moment, has_acted=has_acted)

    def could_fire_at(self, side: str, place: Hex) -> bool:
        return could_fire_at(self, side, place)

    def judge_setup(self, units: Sequence[Piece], place: Hex) -> Iterable[Fault]:
        return setup_faults(self, units, place)

    def judge_edit(self, units: Sequence[Piece], changes: Raw) -> None:
        for unit in units if "counter" in changes else ():
            counter = self.tray.named(unit.nation, changes["counter"], ("set", "counter"))
            if counter.family != unit.counter.family:
                message = (
                    f"{quote(counter.name)} cannot replace {unit.id}: it is no {unit.counter.family} counter"
                )
                raise FaultError(UNKNOWN_COUNTER.fault(message, ("set", "counter")))

    def unmodelled_roll(self, units: Sequence[Piece], dice: Sequence[int]) -> str | None:
        if self.phase.idle_shot == self.entry - 1:
            return _WASTED_SHOT
        # Players often choose at random among themselves, and record only the checks that follow.
        unchosen = len(dice) == 2 and not self.selections.keys().isdisjoint(
            self.owed.tickets_concerning(units)
        )
        if unchosen:
            return "a check is rolled before the random selection that would call for it"
        if self.uncertainty.may_owe_roll(units):
            return "what the roll does is not played"
        if units and all(unit.kind in ("vehicle", "gun") for unit in units):
            return "a roll for a gun or a vehicle is not judged"
        return None

    def let_roll_pass(self, units: Sequence[Piece], what: str) -> None:
        if what is _WASTED_SHOT:
            self.uncertainty.leave_unchecked(what)
            return
        self.uncertainty.take_on_trust(what)
        exposed = [
            unit
            for unit in units or self.phase.last_targets
            if unit.kind in ("vehicle", "gun")
            or self.owed.tickets_concerning([unit])
            or self.uncertainty.may_be_at_risk(unit)
        ]
        self.cast_doubt(exposed, Doubt.HARMED, Doubt.REDUCED)
        self.uncertainty.doubt([unit for unit in exposed if unit.is_weapon], Doubt.MALFUNCTIONED)
