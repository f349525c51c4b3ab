"""A rally entry."""

from collections.abc import Iterator

from verifier.engine.codes import OPEN_RULE
from verifier.engine.conditions import first_breach
from verifier.engine.entries import Raw
from verifier.engine.entry_types import EntryType, Operand, Takes, Wording
from verifier.engine.judgement import ActualValue, Judgement, claim_faults, out_of_turn
from verifier.engine.position import GOOD_ORDER, doing
from verifier.findings import Fault
from verifier.rules.starter_kit.codes import CANNOT_RALLY, refusal
from verifier.rules.starter_kit.dice_roll import terms_text, total
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.rally import eligibility
from verifier.rules.starter_kit.rally.eligibility import BESIDE_LEADER, BY_ITSELF, BY_LEADER, RallyAttempt
from verifier.rules.starter_kit.rally.order import RallyStep, record_step, step_order_faults, take_action
from verifier.rules.starter_kit.rally.roll import RallyRoll, is_trying
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import presume
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker, Status
from verifier.rules.starter_kit.units.pieces import Piece

_SELF_RALLY, _FIRST_SELF_RALLY = "self-rally", "first self-rally"  # chances that a side has once in a phase


class RallyJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        self.game = game
        self.actors = self.units = units = game.units_on_map(entry.units)
        self.leader = leader = next(iter(game.units_on_map(entry.others, "leader")), None)
        self.stray = out_of_turn(game, units, "rally", (Phase.RALLY,), None)
        self.chances_used: list[tuple[Piece | str, str]] = []
        self.leader_tries = bool(leader and leader.is_broken and (leader in units or is_trying(game, leader)))
        self.faults = faults = [fault for unit in units if (fault := self._fault(unit))]
        first, *others = map(self._roll, units)
        self.roll, self.subject = first, first.subject
        if not any(fault.rule is CANNOT_RALLY for fault in faults):
            faults += step_order_faults(game, units, self._step(units[0]))
        if "drm" in entry.claims:
            faults += _modifier_faults(first, entry.claims)
        self.outcomes = [first.attempt(entry.dice, entry.claims), *(each.left_owed() for each in others)]
        faults += self.outcomes[0].faults

    def _leader_of(self, unit: Piece) -> Piece | None:
        return None if self.leader is unit else self.leader

    def _step(self, unit: Piece) -> RallyStep:
        return RallyStep.RALLY_BY_LEADER if self._leader_of(unit) else RallyStep.SELF_RALLY

    def _used_at(self, side: str, chance: str) -> int | None:
        """The entry that used up the chance, which may be this one."""
        key = side, chance
        return self.game.phase.done.get(key, self.game.entry if key in self.chances_used else None)

    def _fault(self, unit: Piece) -> Fault | None:
        game, leader = self.game, self._leader_of(unit)
        attempt = RallyAttempt(unit, leader, self.leader_tries, self._used_at(unit.side, _SELF_RALLY))
        if breach := first_breach(BY_LEADER if leader else BY_ITSELF, game, attempt):
            return refusal(unit, "rally", breach)
        if leader:
            return None
        if not eligibility.always_self_rallies(unit):
            self.chances_used.append((unit.side, _SELF_RALLY))
        if BESIDE_LEADER not in game.options and (present := eligibility.leaders_with(game, unit)):
            message = (
                f'{unit.id} rallies itself, naming no "leader", though {doing(present, "are", "is")} there; '
                f'with the option "{BESIDE_LEADER}": false, it could not'
            )
            return OPEN_RULE.fault(message, options=[BESIDE_LEADER])
        return None

    def _roll(self, unit: Piece) -> RallyRoll:
        leader, may_create = self._leader_of(unit), False
        if unit.is_mmc and leader is None:
            may_create = not self._used_at(unit.side, _FIRST_SELF_RALLY)
            self.chances_used.append((unit.side, _FIRST_SELF_RALLY))
        return RallyRoll(self.game, unit, leader, may_create=may_create, waits_on_leader=self.leader_tries)

    def apply(self) -> None:
        game = self.game
        for unit in self.units:
            record_step(game, [unit], self._step(unit))
            if game.uncertainty.may_be(unit, Doubt.DISENGAGED):  # the players take the melee to be over
                game.position.unmark(unit, Marker.MELEE)
        presume(game, self.units, Status.BROKEN)
        if self.leader and self.leader not in self.units:
            presume(game, [self.leader], GOOD_ORDER)
        take_action(game, [*self.units, *filter(None, [self.leader])], eligibility.RALLYING)
        for key in (*self.chances_used, *((unit, eligibility.RALLYING) for unit in self.units)):
            game.phase.done.setdefault(key, game.entry)
        for outcome in self.outcomes:
            outcome.apply()

    def workings(self) -> list[str]:
        return [self.subject, *(line for outcome in self.outcomes for line in outcome.working.splitlines())]


def _modifier_faults(roll: RallyRoll, claims: Raw) -> Iterator[Fault]:
    terms = roll.terms()
    if claims["drm"] != total(terms) and claims["drm"] not in roll.other_modifiers():
        yield from claim_faults(
            roll.subject, claims, {"drm": ActualValue(total(terms), terms_text(terms))}, ["drm"]
        )


_BY_ITSELF = "self rallies, self rally, self rallying, selfrally, self rally attempt"
RALLY_ENTRY = EntryType(
    "rally",
    UnitAction.read,
    RallyJudgement,
    wording=Wording(
        "rallies, rally, self rallies, self rally",
        (Operand("leader", Takes.HELPER, "with, by, under", written_lead="with", verbs_without=_BY_ITSELF),),
        "A rallies with L 3,4",
        claims=("drm", "result"),
        figures=("drm",),
        other_verbs="rallying, self rallying, selfrally, rally attempt, self rally attempt, tries to rally, "
        "try to rally, trying to rally, attempts to rally",
    ),
    dice=2,
)
