"""Fire by guns and vehicles. Who may fire is judged, but what the shot does is on trust."""

from collections.abc import Sequence
from functools import partial

from verifier.engine.conditions import condition
from verifier.engine.dice_roll import Dice
from verifier.engine.entries import Raw
from verifier.engine.judgement import ActualValue, claim_faults
from verifier.engine.owed import Outcome
from verifier.rules.starter_kit.codes import CANNOT_FIRE
from verifier.rules.starter_kit.fire.attack import FireAttack
from verifier.rules.starter_kit.fire.attack_roll import AttackRoll
from verifier.rules.starter_kit.fire.effects import FireRoll
from verifier.rules.starter_kit.fire.firer_effects import FirerEffects
from verifier.rules.starter_kit.fire.fitness import holder_not_in_good_order, malfunctioned, not_in_good_order
from verifier.rules.starter_kit.fire.group import FireGroup, Firer
from verifier.rules.starter_kit.fire.table import NO_EFFECT, result_named
from verifier.rules.starter_kit.fire.targets import OWN_HEX
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Gun, Piece, Vehicle


@condition(CANNOT_FIRE, "Starter Kit 3.3.2")
def in_motion(group: FireGroup, firer: Firer) -> str | None:
    """A vehicle in Motion cannot prep fire."""
    is_prep_fire = group.game.now.phase == Phase.PREP_FIRE and not group.is_supposed
    return "it is in Motion" if is_prep_fire and Marker.MOTION in firer.piece.marks else None


class UnjudgedAttack(FireAttack):
    range_limits = ()

    def roll(self, firers: FirerEffects) -> FireRoll:
        return UnjudgedRoll(self, firers)

    def unjudged_claims(self) -> set[str]:
        return super().unjudged_claims() | {"firepower", "drm"}

    def unjudged_part(self) -> tuple[str, Sequence[Piece]]:
        pieces = [firer.piece for firer in self.group.firers]
        return "by", [piece for piece in pieces if isinstance(piece, Gun | Vehicle)]

    def workings(self, claims: Raw) -> list[str]:
        return [self.cover_line(self.cover), *self.ffmo_lines()]


class GunAttack(UnjudgedAttack):
    fitness = (malfunctioned, holder_not_in_good_order)  # a gun may stand with no crew on record


class VehicleAttack(UnjudgedAttack):
    fitness = (not_in_good_order,)
    conditions = (in_motion, *OWN_HEX)


class UnjudgedRoll(AttackRoll):
    """It is never owed, and its dice are not read."""

    def declare(self) -> None:
        self.firers.declare()

    def attempt(self, dice: Dice, claims: Raw) -> Outcome:
        attack, claimed = self.attack, result_named(claims.get("result", ""))
        if attack.shot.lines:
            working = "its effect is not judged; a claimed result of the fire table is played"
            return Outcome((), working, partial(self._play_as_claimed, claimed))
        wrong = [] if claimed in (None, NO_EFFECT) else ["result"]
        actual = {"result": ActualValue(NO_EFFECT, f"the line is blocked by {attack.agreement.blocks()}")}
        faults = list(claim_faults(attack.group.subject, claims, actual, wrong))
        return Outcome(faults, "the shot is wasted", lambda: None)

    def _play_as_claimed(self, claimed: str | None) -> None:
        shot = self.attack.shot
        if shot.at_movers:
            self.game.uncertainty.doubt_residual(shot.target)
        if claimed:
            self.play((), (claimed,))
        else:
            cast_doubt(self.game, shot.targets, Doubt.HARMED, Doubt.REDUCED)
