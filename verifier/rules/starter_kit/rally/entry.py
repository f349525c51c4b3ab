"""Rallying, and desperation morale."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from verifier.engine.codes import OPEN_RULE
from verifier.engine.entries import NOTHING, Units
from verifier.engine.entry_types import EntryType, Operand, Takes, Wording
from verifier.engine.judgement import ActualValue, Judgement, claim_faults, out_of_turn, wrong_claims
from verifier.engine.position import GOOD_ORDER, doing, ids
from verifier.findings import Fault
from verifier.rules.starter_kit.codes import CANNOT_RALLY, cannot
from verifier.rules.starter_kit.dice_roll import (
    Dice,
    DiceRoll,
    Results,
    RollReading,
    Term,
    sum_text,
    terms_text,
    total,
    words,
)
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.morale import harm
from verifier.rules.starter_kit.morale.attack_effects import AttackEffects, TargetHex
from verifier.rules.starter_kit.rally.leader_creation import CREATING_ROLL, LeaderCreation
from verifier.rules.starter_kit.rally.order import (
    RallyStep,
    busy,
    record_step,
    step_order_faults,
    take_action,
)
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt, presume
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker, Status
from verifier.rules.starter_kit.units.pieces import Infantry, Piece

_DESPERATION = 4
_FATE = 12
_RALLY = "a rally"
_OPTION = "self_rally_beside_leader"


class RallyRoll(DiceRoll):
    purposes = ("rally", "self-rally")
    claimable: ClassVar = words(
        rallied="rally rallies pass passed ok good-order",
        failed="fail fails broken -",
        reduced="cr eliminated",
    )

    def __init__(
        self,
        game: StarterKitGame,
        unit: Piece,
        leader: Piece | None,
        *,
        may_create: bool,
        waits_on_leader: bool,
    ) -> None:
        super().__init__(game, [unit], f"the rally of {unit.id}" + (f" by {leader.id}" if leader else ""))
        self.unit, self._leader, self._may_create = unit, leader, may_create
        self._waits_on_leader = waits_on_leader

    def _is_early(self) -> bool:
        return self._leader is not None and _is_trying(self.game, self._leader)

    def _is_void(self) -> bool:
        """Whether the leader was to rally himself first, and failed."""
        return bool(
            self._waits_on_leader
            and self._leader
            and unable(self.game, self._leader)
            and not self._is_early()
        )

    def _margin(self, dice: Dice) -> int:
        return (
            self.unit.counter.broken_morale
            - (Marker.WOUNDED in self.unit.marks)
            - sum(dice)
            - total(self.terms())
        )

    def other_modifiers(self) -> set[int]:
        """What the total of its modifiers may be, for all that the log shows."""
        uncertainty, unit, leader = self.game.uncertainty, self.unit, self._leader
        found = {total(self.terms())}
        if isinstance(leader, Infantry):
            changes = {each.leadership - leader.leadership for each in uncertainty.other_conditions(leader)}
            found.update([drm + change for drm in found for change in changes])
        if Marker.DM not in unit.marks and uncertainty.may_be(unit, Doubt.HARMED):
            found.update([drm + _DESPERATION for drm in found])
        elif Marker.DM in unit.marks and self._may_be_unthreatened():
            found.update([drm - _DESPERATION for drm in found])
        return found

    def _may_be_unthreatened(self) -> bool:
        """Whether the enemies beside it, who keep it under DM, may all be dead."""
        game, unit = self.game, self.unit
        enemies = [] if unit.hex is None else game.forces.enemies_beside(unit.hex, unit.side)
        return bool(enemies) and all(game.uncertainty.may_be(enemy, Doubt.HARMED) for enemy in enemies)

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterator[Results]:
        uncertainty = self.game.uncertainty
        if self._is_void():
            return
        if self._leader and self._is_early() and uncertainty.awaits_roll(self._leader, "rally"):
            yield ("failed",)
        if sum(dice) == _FATE or not isinstance(self.unit, Infantry):
            return
        for condition in (self.unit.condition, *uncertainty.other_conditions(self.unit)):
            morale = condition._replace(is_broken=True).morale
            for drm in self.other_modifiers():
                yield ("rallied",) if sum(dice) + drm <= morale else ("failed",)

    def leave_open(self, results: Results, others: Sequence[Results]) -> None:
        if "rallied" in results:
            cast_doubt(self.game, self.units, Doubt.HARMED)
        elif ("rallied",) in others:
            cast_doubt(self.game, self.units, Doubt.RALLIED)

    def terms(self) -> list[Term]:
        unit, leader = self.unit, self._leader
        terrain = self.game.ground.terrain(self.game.hex_of(unit)) if unit.hex else None
        return [
            (_DESPERATION * (Marker.DM in unit.marks), "DM"),
            (_leadership(leader), f"leader {leader.id}") if leader else (1, "self-rally"),
            (-1, terrain.name) if terrain and terrain.blocks else (0, ""),
        ]

    def read(self, dice: Dice) -> RollReading:
        if self._leader and self._is_void():
            return RollReading(
                ("failed",), f"{self._leader.id} has not rallied himself, so nothing comes of it"
            )
        morale = self.unit.counter.broken_morale - (Marker.WOUNDED in self.unit.marks)
        results: Results = ("rallied",) if self._margin(dice) >= 0 else ("failed",)
        if sum(dice) == _FATE:
            results = ("reduced", "failed")
        said = (
            "eliminated"
            if sum(dice) == _FATE and self.unit.kind in (Kind.HALF_SQUAD, Kind.CREW)
            else results[0]
        )
        return RollReading(
            results, lambda: f"{sum_text(dice, self.terms())} against broken morale {morale}: {said}"
        )

    def play(self, dice: Dice, results: Results) -> None:
        game, unit = self.game, self.unit
        if unit.hex is None or not unit.is_broken or not isinstance(unit, Infantry):
            return
        if self._may_create and sum(dice) == CREATING_ROLL:
            LeaderCreation(game, unit, unit.hex).owe()
        elif self._may_create and not dice:
            game.uncertainty.allow_rolls([unit], f"{self.subject} may have made a leader", at_risk=False)
        if "rallied" in results:
            harm.rally(game, unit)
        elif "reduced" in results:
            aftermath = AttackEffects(game, TargetHex(unit.hex))
            aftermath.reduce(unit)
            aftermath.release()

    def lapse(self) -> None:
        if not self._is_void():
            cast_doubt(self.game, self.units, Doubt.RALLIED)


def _leadership(leader: Piece) -> int:
    return leader.leadership if isinstance(leader, Infantry) else 0


def _is_trying(game: StarterKitGame, leader: Piece) -> bool:
    """Whether a broken leader's own roll is still owed."""
    rolls = (game.owed.rolls[ticket] for ticket in game.owed.tickets_concerning([leader]))
    return leader.is_broken and any("rally" in roll.purposes for roll in rolls)


class RallyJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        self.game = game
        self.actors = self.units = units = game.units_on_map(entry.units)
        self.leader = next(iter(game.units_on_map(entry.others, "leader")), None)
        self.stray = out_of_turn(game, units, "rally", (Phase.RALLY,), None)
        self.once: list[tuple[Piece | str, str]] = []  # what this entry uses up of its side's chances
        leader = self.leader
        self.leader_tries = bool(
            leader and leader.is_broken and (leader in units or _is_trying(game, leader))
        )
        self.faults = faults = [fault for unit in units for fault in self._faults(unit)]
        rolls = [
            RallyRoll(
                game,
                unit,
                self._helper(unit),
                may_create=self._may_create(unit),
                waits_on_leader=self.leader_tries,
            )
            for unit in units
        ]
        self.subject = rolls[0].subject
        if not any(fault.rule is CANNOT_RALLY for fault in faults):
            faults += step_order_faults(game, units, self._step(units[0]))
        drm = entry.claims.get("drm")
        if drm not in (None, total(rolls[0].terms())) and drm not in rolls[0].other_modifiers():
            actual_values = {"drm": ActualValue(total(rolls[0].terms()), terms_text(rolls[0].terms()))}
            faults += claim_faults(
                rolls[0].subject, entry.claims, actual_values, wrong_claims(entry.claims, actual_values)
            )
        self.outcomes = [
            rolls[0].attempt(entry.dice, entry.claims),
            *(each.attempt((), NOTHING) for each in rolls[1:]),
        ]
        faults += self.outcomes[0].faults

    def _helper(self, unit: Piece) -> Piece | None:
        return None if self.leader is unit else self.leader

    def _step(self, unit: Piece) -> RallyStep:
        return RallyStep.RALLY_BY_LEADER if self._helper(unit) else RallyStep.SELF_RALLY

    def _first_to(self, unit: Piece, what: str) -> int | None:
        """Use up a chance that a side has once in the phase; or give the entry that already did."""
        key = unit.side, what
        earlier = self.game.phase.done.get(key, self.game.entry if key in self.once else None)
        self.once.append(key)
        return earlier

    def _may_create(self, unit: Piece) -> bool:
        return unit.is_mmc and self._helper(unit) is None and not self._first_to(unit, "first self-rally")

    def _faults(self, unit: Piece) -> Iterator[Fault]:
        game, leader = self.game, self._helper(unit)
        why: str | None
        if earlier := game.phase.done.get((unit, "rally")):
            why = f"it has already tried, at entry {earlier}"
        elif not unit.is_broken and not game.uncertainty.may_be(unit, Doubt.HARMED):
            why = "it is not broken"
        elif unit.in_melee and not game.uncertainty.may_be(unit, Doubt.DISENGAGED):
            why = "it is in melee"
        else:
            why = self._leader_bar(unit, leader) if leader else self._self_rally_bar(unit)
        if why:
            yield CANNOT_RALLY.fault(f"{unit.id} cannot rally: {why}", ("units",), unit=unit.id)
        elif not leader and _OPTION not in game.options and (present := self._leaders_with(unit)):
            message = (
                f'{unit.id} rallies itself, naming no "leader", though {doing(present, "are", "is")} there; '
                f'with the option "{_OPTION}": false, it could not'
            )
            yield OPEN_RULE.fault(message, options=[_OPTION])

    def _leaders_with(self, unit: Piece) -> list[Piece]:
        stack = self.game.position.at(self.game.hex_of(unit))
        leaders = [each for each in stack if each.can_lead and each.side == unit.side]
        return [each for each in leaders if not self.game.uncertainty.is_state_unknown(each)]

    def _leader_bar(self, unit: Piece, leader: Piece) -> str | None:
        game = self.game
        if not leader.is_leader or leader.side != unit.side:
            return f"{leader.id} is not a leader of its side"
        if leader.hex != unit.hex:
            return f"{leader.id} is in {game.where(leader)}, not in {game.where(unit)}"
        if unable(game, leader) and not self.leader_tries:
            return f"{leader.id} is not in Good Order"
        return busy(game, leader, _RALLY)

    def _self_rally_bar(self, unit: Piece) -> str | None:
        game, present = self.game, self._leaders_with(unit)
        hint = f'; to have {present[0].id} rally it, name him as "leader"' if present else ""
        if present and not game.options.get(_OPTION, True):
            return f"it may not rally itself with a Good Order leader there{hint}"
        if unit.kind in (Kind.LEADER, Kind.CREW):
            return None
        if unit.side != game.now.side:
            return f"a {unit.kind} cannot rally itself in the enemy's turn{hint}"
        earlier = self._first_to(unit, "self-rally")
        return (
            f"only one squad or half-squad may rally itself, and one has (entry {earlier}){hint}"
            if earlier
            else None
        )

    def apply(self) -> None:
        game = self.game
        for unit in self.units:
            record_step(game, [unit], self._step(unit))
            if game.uncertainty.may_be(unit, Doubt.DISENGAGED):  # the players take the melee to be over
                game.position.unmark(unit, Marker.MELEE)
        presume(game, self.units, Status.BROKEN)
        if self.leader and self.leader not in self.units:
            presume(game, [self.leader], GOOD_ORDER)
        take_action(game, [*self.units, *filter(None, [self.leader])], _RALLY)
        for key in (*self.once, *((unit, "rally") for unit in self.units)):
            game.phase.done.setdefault(key, game.entry)
        for outcome in self.outcomes:
            outcome.apply()

    def workings(self) -> list[str]:
        return [self.subject, *(line for outcome in self.outcomes for line in outcome.working.splitlines())]


class KeepDesperationJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: Units) -> None:
        self.game = game
        self.units = game.units_on_map(entry.units)
        self.side = self.units[0].side
        self.stray = out_of_turn(game, self.units, "keep DM", (Phase.RALLY,), None)
        self.faults = [
            fault for unit in self.units if (fault := cannot(unit, "keep its DM", self._bar(unit)))
        ]

    def _bar(self, unit: Piece) -> str | None:
        game, place = self.game, self.game.hex_of(unit)
        if Marker.DM not in unit.marks and not game.uncertainty.may_be(unit, Doubt.HARMED):
            return "it has none"
        if game.ground.terrain(place).blocks and not any(game.forces.enemies_beside(place, unit.side)):
            return f"it is in {game.ground.terrain(place).name}"
        return None

    def apply(self) -> None:
        for unit in self.units:
            self.game.phase.done[unit, "keep-dm"] = self.game.entry

    def workings(self) -> list[str]:
        return [f"{ids(self.units)} will still be under DM when the phase ends"]


def lift_desperation(game: StarterKitGame) -> None:
    """As the rally phase ends."""
    for unit in game.position.marked(Marker.DM):
        threatened = unit.hex is not None and any(game.forces.enemies_beside(unit.hex, unit.side))
        if not threatened and (unit, "keep-dm") not in game.phase.done:
            game.position.unmark(unit, Marker.DM)


RALLY_ENTRY = EntryType(
    "rally",
    UnitAction.read,
    RallyJudgement,
    wording=Wording(
        "rallies, rally, self rallies, self rally",
        (Operand("leader", Takes.HELPER, "with, by, under", written_lead="with"),),
        "A rallies with L 3,4",
        claims=("drm", "result"),
        figures=("drm",),
    ),
    dice=2,
)


KEEP_DM_ENTRY = EntryType(
    "keep-dm", Units.read, KeepDesperationJudgement, wording=Wording("keeps dm, keep dm")
)
