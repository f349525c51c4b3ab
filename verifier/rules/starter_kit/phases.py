"""What happens as each phase begins and ends, and what a phase requires."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.engine.codes import STACKING
from verifier.engine.owed import Duty
from verifier.engine.position import doing, ids
from verifier.engine.scenario import Scenario
from verifier.engine.sequence import Moment
from verifier.findings import Fault
from verifier.rules.starter_kit.close_combat.ambush import begin_close_combat, lock_in_melee
from verifier.rules.starter_kit.codes import FORCED_LOSS
from verifier.rules.starter_kit.deployment import setup_faults
from verifier.rules.starter_kit.pending_choices import could_fire_at, has_a_choice
from verifier.rules.starter_kit.rally.entry import lift_desperation
from verifier.rules.starter_kit.rout.danger import why_it_must_rout
from verifier.rules.starter_kit.rout.duties import RequiredRout, required_routs
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import Hooks, StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt, let_roll_pass, unmodelled_roll
from verifier.rules.starter_kit.state.records import Approach, PhaseRecord, TurnRecord
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing

_MARKS_REMOVED_AFTER: dict[str, tuple[Marker, ...]] = {
    Phase.DEFENSIVE_FIRE: (Marker.FIRST_FIRE, Marker.FINAL_FIRE),
    Phase.ADVANCING_FIRE: (Marker.PREP_FIRE,),
    Phase.CLOSE_COMBAT: (Marker.PINNED,),
}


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


def begin_phase(game: StarterKitGame) -> None:
    phase, game.phase.opened = game.now.phase, game.entry
    if phase == Phase.MOVEMENT:
        game.turn.began_exhausted = {
            unit for unit in game.position.marked(Marker.CX) if unit.side == game.now.side
        }
        for unit in game.turn.began_exhausted:
            game.position.unmark(unit, Marker.CX)
    elif phase == Phase.ROUT:
        game.late_routs.clear()
        for unit in game.forces.broken:
            if Marker.DM not in unit.marks and why_it_must_rout(game, unit):
                game.position.mark(unit, Marker.DM)
    elif phase == Phase.CLOSE_COMBAT:
        begin_close_combat(game)


def end_phase(game: StarterKitGame, ending: Moment) -> None:
    if game.phase.struck_out_of_turn:  # to the players, the phases that now pass came before those shots
        cast_doubt(game, game.phase.struck_out_of_turn, Doubt.HARMED)
    for mark in _MARKS_REMOVED_AFTER.get(ending.phase, ()):
        for unit in game.position.marked(mark):
            game.position.unmark(unit, mark)
    match ending.phase:
        case Phase.RALLY:
            lift_desperation(game)
        case Phase.PREP_FIRE:
            game.turn.usage.clear()  # from here on the marker alone says that a unit is spent
        case Phase.MOVEMENT:
            game.smoke.clear()
            game.residual.clear()
            game.approach = Approach()
        case Phase.ADVANCING_FIRE:
            game.forces.driven.clear()
            game.weapons.charges.update(
                {each: charge._replace(overdue=True) for each, charge in game.weapons.charges.items()}
            )
        case Phase.ROUT:
            _end_routs(game)
        case Phase.ADVANCE:
            for unit in _stragglers(game, ending):
                game.eliminate([*unit.weapons, unit], "for not entering in its turn")
        case Phase.CLOSE_COMBAT:
            lock_in_melee(game)
            game.forces.driven.clear()
            game.turn = TurnRecord()
            game.turn.opened = game.entry
    game.phase = PhaseRecord()
    game.uncertainty.end_phase(ends_turn=ending.phase == Phase.CLOSE_COMBAT)


def _end_routs(game: StarterKitGame) -> None:
    for required_rout in list(required_routs(game)):
        if game.turn.opened == game.entry:  # pins and CX may have gone since the heading was judged
            game.uncertainty.take_on_trust(
                f"the rout of {required_rout.unit.id} falls in a player turn that has no entries",
                required_rout.unit.side,
            )
        if required_rout.ways:
            game.late_routs.add(required_rout.unit)
        elif required_rout.is_fatal:
            game.eliminate([required_rout.unit], "for failure to rout")
        else:
            game.uncertainty.take_on_trust(
                f"{required_rout.unit.id} does not rout, and {required_rout.unjudged}",
                required_rout.unit.side,
            )
            if required_rout.may_be_lost:
                cast_doubt(game, [required_rout.unit], Doubt.HARMED)


def _routs_in(game: StarterKitGame, passing: Sequence[Moment]) -> Iterable[RequiredRout]:
    """Those of the first rout phase among these."""
    phases = [moment.phase for moment in passing]
    if Phase.ROUT not in phases:
        return ()
    locked = game.forces.contested if Phase.CLOSE_COMBAT in phases[: phases.index(Phase.ROUT)] else ()
    return required_routs(game, (unit for unit in game.forces.broken if unit.hex not in locked))


def _stragglers(game: StarterKitGame, moment: Moment) -> list[Piece]:
    due = game.forces.reinforcements.get((moment.turn, moment.side), ())
    return [] if game.options.get("late_entry") else [unit for unit in due if unit.awaits_arrival]


def duties(game: StarterKitGame, passing: Sequence[Moment]) -> Iterator[Duty]:
    yield from _routs_in(game, passing)
    due_now = game.weapons.charges and any(moment.phase == Phase.ADVANCING_FIRE for moment in passing)
    for piece, charge in game.weapons.charges.items() if due_now else ():
        at_risk = piece is game.approach.charge and game.owed.tickets_concerning([charge.placer])
        if not (charge.overdue or at_risk or game.uncertainty.possible_holder(piece)):
            text = f"{piece.id}, placed in {game.where(piece)} at entry {charge.entry}, must be fired"
            yield _Task(charge.entry, "attack", Phase.ADVANCING_FIRE, [piece], text)
    if game.now.phase in (Phase.MOVEMENT, Phase.ADVANCE) and (due := _stragglers(game, game.now)):
        text = f"{doing(due, 'are', 'is')} to enter by the end of the advance phase, or be eliminated"
        yield _Task(None, "entry", "", due, text)


def judge_phase_end(game: StarterKitGame, passing: Sequence[Moment]) -> Iterator[Fault]:
    losses = [
        f"{doing(due, 'are', 'is')} eliminated for not entering in turn {moment.turn}"
        for moment in passing
        if moment.phase == Phase.ADVANCE and (due := _stragglers(game, moment))
    ]
    losses += (
        f"{required_rout.unit.id} is eliminated for failure to rout: {required_rout.why}"
        for required_rout in _routs_in(game, passing)
        if required_rout.is_fatal
    )
    if losses:
        yield FORCED_LOSS.fault("; ".join(losses))
    if game.now.phase == Phase.MOVEMENT and (jams := list(_jams(game))):
        yield STACKING.fault(f"as {game.now} ends, {listing(jams)}, but the limit is one vehicle a side")


def _jams(game: StarterKitGame) -> Iterator[str]:
    for place in sorted({unit.hex for unit in game.forces.driven if unit.hex is not None}):
        vehicles = [
            unit for unit in game.position.at(place) if unit.is_vehicle and unit.side == game.now.side
        ]
        if len(vehicles) > 1:
            yield f"{game.names[place]} holds {ids(vehicles)}"


def new_game(scenario: Scenario) -> StarterKitGame:
    hooks = Hooks(
        begin_phase,
        end_phase,
        duties,
        judge_phase_end,
        has_a_choice,
        could_fire_at,
        setup_faults,
        unmodelled_roll,
        let_roll_pass,
    )
    return StarterKitGame(scenario, hooks)
