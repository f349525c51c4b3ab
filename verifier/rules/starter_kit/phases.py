"""What happens as each phase begins and ends, and what a phase requires."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.engine.codes import RESULT_OWED
from verifier.engine.conditions import cites, condition
from verifier.engine.entries import Raw, names
from verifier.engine.owed import Duty
from verifier.engine.position import doing
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.armour.recall import must_drive_on, note_lingering
from verifier.rules.starter_kit.armour.recuperation import end_stuns, owe_recuperation
from verifier.rules.starter_kit.armour.sharing_a_hex import COULD_STAY, stops_with_armour
from verifier.rules.starter_kit.close_combat.melee import begin_close_combat, lock_in_melee
from verifier.rules.starter_kit.codes import FORCED_LOSS
from verifier.rules.starter_kit.deployment import setup_faults
from verifier.rules.starter_kit.pending_choices import first_firers, has_a_choice, way_to_interrupt
from verifier.rules.starter_kit.rally.desperation import lift_desperation
from verifier.rules.starter_kit.rout.danger import why_it_must_rout
from verifier.rules.starter_kit.rout.duties import RequiredRout, required_routs
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.standing_orders import forced_routs, repeated_shot, routs_to_nearest
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt, let_roll_pass, unmodelled_roll
from verifier.rules.starter_kit.state.records import Approach, PhaseRecord, PlacedCharge, TurnRecord
from verifier.rules.starter_kit.state.stacking import too_many_vehicles
from verifier.rules.starter_kit.state.trails import trail_of
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece, armour_in

_SEQUENCE = "Starter Kit 3, the sequence of play"
_ROUT = "Starter Kit 3.6"
_MARKS_REMOVED_AFTER: dict[str, tuple[Marker, ...]] = {
    Phase.DEFENSIVE_FIRE: (Marker.FIRST_FIRE, Marker.FINAL_FIRE),
    Phase.ADVANCING_FIRE: (Marker.PREP_FIRE, Marker.BOUNDING_FIRE, Marker.INTENSIVE_FIRE),
    Phase.CLOSE_COMBAT: (Marker.PINNED,),
}


class _PhaseDuty(NamedTuple):
    entry: int | None
    what: str
    phase: str  # empty if leaving it undone breaks no rule
    units: Sequence[Piece]
    text: str

    def debtors(self) -> Sequence[Piece]:
        return self.units

    def describe(self) -> str:
        return self.text


class GameInPlay(StarterKitGame):
    """Answers what the engine asks of the rules. They import the state, so that cannot answer for itself."""

    def begin_phase(self) -> None:
        self.phase.opened = self.entry
        match self.now.phase:
            case Phase.RALLY if self.has_guns_or_armour:
                owe_recuperation(self)
            case Phase.PREP_FIRE:
                self.smoke_counters.thin(self.now.side)
            case Phase.MOVEMENT:
                _begin_movement(self)
            case Phase.ROUT:
                _begin_rout(self)
            case Phase.CLOSE_COMBAT:
                begin_close_combat(self)

    def end_phase(self, ending: Moment, duties: Sequence[Duty] | None) -> None:
        if self.phase.struck_out_of_turn:  # to the players, the phases that now pass came before those shots
            cast_doubt(self, self.phase.struck_out_of_turn, Doubt.HARMED)
            duties = None
        remove_markers(self, ending.phase)
        match ending.phase:
            case Phase.RALLY:
                lift_desperation(self)
            case Phase.PREP_FIRE:
                self.turn.usage.clear()  # from here on the marker alone says that a unit is spent
                if self.has_guns_or_armour:
                    note_lingering(self)
            case Phase.MOVEMENT:
                _end_movement(self)
            case Phase.ADVANCING_FIRE:
                _end_advancing_fire(self)
            case Phase.ROUT:
                _end_rout(self, list(required_routs(self)) if duties is None else duties)
            case Phase.ADVANCE:
                _end_advance(self)
            case Phase.CLOSE_COMBAT:
                _end_turn(self)
        self.phase = PhaseRecord()
        self.uncertainty.end_phase()

    def duties(self, passing: Sequence[Moment]) -> Iterator[Duty]:
        yield from _routs_in(self, passing)
        if self.weapons.charges and any(moment.phase == Phase.ADVANCING_FIRE for moment in passing):
            for piece, charge in self.weapons.charges.items():
                if must_explode.test(self, piece, charge):
                    text = f"{piece.id}, placed in {self.where(piece)} at entry {charge.entry}, must be fired"
                    yield _PhaseDuty(charge.entry, "attack", Phase.ADVANCING_FIRE, [piece], text)
        if self.has_guns_or_armour:
            yield from _recalls_in(self, passing)
        if self.now.phase in (Phase.MOVEMENT, Phase.ADVANCE) and (
            due := failed_to_enter.test(self, self.now)
        ):
            text = f"{doing(due, 'are', 'is')} to enter by the end of the advance phase, or be eliminated"
            yield _PhaseDuty(None, "entry", "", due, text)

    def judge_phase_end(self, passing: Sequence[Moment], duties: Sequence[Duty]) -> Iterator[Fault]:
        absent, cornered = [], []
        for moment in passing:
            if moment.phase == Phase.ADVANCE and (due := failed_to_enter.test(self, moment)):
                absent.append(f"{doing(due, 'are', 'is')} eliminated for not entering in turn {moment.turn}")
        for duty in duties:
            if isinstance(duty, RequiredRout) and failed_to_rout.test(duty):
                cornered.append(f"{duty.unit.id} is eliminated for failure to rout: {duty.why}")
        if absent and cornered:
            yield FORCED_LOSS.fault("; ".join([*absent, *cornered]))
        elif absent:
            yield failed_to_enter.fault("; ".join(absent))
        elif cornered:
            yield failed_to_rout.fault("; ".join(cornered))
        if self.now.phase == Phase.MOVEMENT and (why := too_many_vehicles.test(self)):
            yield too_many_vehicles.fault(why)
        if self.has_guns_or_armour and self.now.phase == Phase.MOVEMENT:
            yield from _left_with_armour(self)

    def awaits(self, side: str, moment: Moment, *, has_acted: bool) -> bool:
        return has_a_choice(self, side, moment, has_acted)

    def could_interrupt_at(self, side: str, place: Hex, movers: Sequence[Piece]) -> str | None:
        return way_to_interrupt(self, side, place, movers)

    def able_to_interrupt(self, units: Sequence[Piece], place: Hex, movers: Sequence[Piece]) -> list[Piece]:
        return first_firers(self, units, place, movers)

    def repeated(self, entry: Raw) -> Raw | None:
        return repeated_shot(self, entry)

    def routine_entries(self, side: str) -> Iterator[Raw]:
        return routs_to_nearest(self, side)

    def forced_entries(self) -> Iterator[Raw]:
        return forced_routs(self)

    def conditions_for_moves(self) -> object:
        in_motion = set(self.position.marked(Marker.MOTION))
        return dict(self.smoke), set(self.forces.hidden), in_motion

    def hex_interrupted(self, entry: Raw, last: Hex | None) -> Hex | None:
        """Reaction fire is in the attackers' hex. Smoke and a Motion attempt answer the mover anywhere."""
        if "defenders" in entry:
            unit = self.find_unit(names(entry["units"])[0])
            return unit.hex if unit else None
        if entry["type"] in ("motion", "smoke"):
            return self.grid.find(entry["mover_in"]) if "mover_in" in entry else last
        return super().hex_interrupted(entry, last)

    def judge_setup(self, units: Sequence[Piece], place: Hex) -> Iterable[Fault]:
        return setup_faults(self, units, place)

    def unmodelled_roll(self, units: Sequence[Piece], dice: Sequence[int]) -> str | None:
        return unmodelled_roll(self, units, dice)

    def let_roll_pass(self, units: Sequence[Piece], what: str) -> None:
        let_roll_pass(self, units, what)


@cites(_SEQUENCE)
def remove_markers(game: StarterKitGame, phase: str) -> None:
    """First and Final Fire go after defensive fire, Prep Fire after advancing fire, and pins last."""
    for mark in _MARKS_REMOVED_AFTER.get(phase, ()):
        for unit in game.position.marked(mark):
            game.position.unmark(unit, mark)
    if game.has_guns_or_armour and phase == Phase.DEFENSIVE_FIRE:
        for unit in game.position.marked(Marker.INTENSIVE_FIRE):
            if unit.side != game.now.side:
                game.position.unmark(unit, Marker.INTENSIVE_FIRE)


@cites("Starter Kit 3.3")
def _begin_movement(game: StarterKitGame) -> None:
    """A side removes its CX markers as its movement phase begins."""
    game.turn.began_exhausted = {
        unit for unit in game.position.marked(Marker.CX) if unit.side == game.now.side
    }
    for unit in game.turn.began_exhausted:
        game.position.unmark(unit, Marker.CX)
    _note_motion(game)


def _note_motion(game: StarterKitGame) -> None:
    if game.has_guns_or_armour:
        game.turn.in_motion.update(
            unit for unit in game.position.marked(Marker.MOTION) if unit.side == game.now.side
        )


@cites("Starter Kit 3.3")
def _end_movement(game: StarterKitGame) -> None:
    """Smoke from grenades and residual fire last until the movement phase ends."""
    _note_motion(game)
    game.smoke_counters.clear_grenades()
    game.residual.clear()
    game.approach = Approach()


def _end_advancing_fire(game: StarterKitGame) -> None:
    game.forces.driven.clear()
    charges = game.weapons.charges
    for piece, charge in charges.items():
        charges[piece] = charge._replace(overdue=True)


@cites(_ROUT)
def _begin_rout(game: StarterKitGame) -> None:
    """A broken unit that must rout comes under DM."""
    game.late_routs.clear()
    for unit in game.forces.broken:
        if Marker.DM not in unit.marks and why_it_must_rout(game, unit):
            game.position.mark(unit, Marker.DM)


def _end_rout(game: StarterKitGame, duties: Sequence[Duty]) -> None:
    for rout in duties:
        if not isinstance(rout, RequiredRout):
            continue
        if game.turn.opened == game.entry:  # pins and CX may have gone since the heading was judged
            game.uncertainty.take_on_trust(
                f"the rout of {rout.unit.id} falls in a player turn that has no entries",
                rout.unit.side,
            )
        if rout.ways:
            game.late_routs.add(rout.unit)
        elif failed_to_rout.test(rout):
            game.eliminate([rout.unit], "for failure to rout")
        else:
            game.uncertainty.take_on_trust(
                f"{rout.unit.id} does not rout, and {rout.unjudged}",
                rout.unit.side,
            )
            if rout.may_be_lost:
                cast_doubt(game, [rout.unit], Doubt.HARMED)


def _end_advance(game: StarterKitGame) -> None:
    for unit in failed_to_enter.test(game, game.now):
        game.eliminate([*unit.weapons, unit], "for not entering in its turn")


def _end_turn(game: StarterKitGame) -> None:
    lock_in_melee(game)
    end_stuns(game)
    game.forces.driven.clear()
    game.turn = TurnRecord()
    game.turn.opened = game.entry
    game.uncertainty.end_turn(game.now.side)


# What a phase requires before it ends.


def _routs_in(game: StarterKitGame, passing: Sequence[Moment]) -> Iterable[RequiredRout]:
    """Those of the first rout phase among these."""
    locked: Container[Hex] = ()
    for moment in passing:
        if moment.phase == Phase.ROUT:
            with game.forces.as_after_advancing_fire():
                return list(
                    required_routs(game, [unit for unit in game.forces.broken if unit.hex not in locked])
                )
        if moment.phase == Phase.CLOSE_COMBAT:
            locked = game.forces.contested
    return ()


def _recalls_in(game: StarterKitGame, passing: Sequence[Moment]) -> Iterator[Duty]:
    for vehicle in armour_in(game.position.marked(Marker.RECALLED)):
        if any(
            moment.phase == Phase.MOVEMENT and must_drive_on.test(game, vehicle, moment) for moment in passing
        ):
            text = f"{vehicle.id} is recalled, and must drive on towards its side's edge"
            yield _PhaseDuty(None, "move", Phase.MOVEMENT, [vehicle], text)


def _left_with_armour(game: StarterKitGame) -> Iterator[Fault]:
    """Of the vehicles that end in Motion in an enemy's hex. One that stopped there has had its finding."""
    for vehicle in armour_in(game.turn.trails):
        # What befell it after its move was no choice of its own, and nor is the way of a recall.
        if (vehicle, COULD_STAY) in game.phase.done or Marker.RECALLED in vehicle.marks:
            continue
        origin, spent = trail_of(game, vehicle)
        hexes = [origin, *(place for place, _ in spent)]
        if not vehicle.is_stopped and (why := stops_with_armour.test(game, vehicle, hexes)):
            yield stops_with_armour.fault(f"as {game.now} ends, {vehicle.id} cannot {why}", unit=vehicle.id)


@condition(RESULT_OWED, "Starter Kit 4.3")
def must_explode(game: StarterKitGame, piece: Piece, charge: PlacedCharge) -> bool:
    """A demolition charge that has been placed is set off in the advancing fire phase."""
    is_at_risk = piece is game.approach.charge and game.owed.tickets_concerning([charge.placer])
    return not (charge.overdue or is_at_risk or game.uncertainty.possible_holder(piece))


@condition(FORCED_LOSS, "Starter Kit 3.3")
def failed_to_enter(game: StarterKitGame, moment: Moment) -> list[Piece]:
    """Reinforcements that have not entered by the end of their advance phase are eliminated."""
    due = game.special.due_in(moment, game.forces.reinforcements.get((moment.turn, moment.side), ()))
    return [] if game.options.get("late_entry") else [unit for unit in due if unit.awaits_arrival]


@condition(FORCED_LOSS, _ROUT)
def failed_to_rout(rout: RequiredRout) -> bool:
    """A unit that must rout, and cannot get clear, is eliminated."""
    return not (rout.ways or rout.unjudged)
