"""A flamethrower's attack. It is rolled as small arms are."""

from verifier.engine.conditions import cites, condition
from verifier.rules.starter_kit.codes import CANNOT_FIRE
from verifier.rules.starter_kit.fire.attack import FireAttack
from verifier.rules.starter_kit.fire.effects import FireRoll
from verifier.rules.starter_kit.fire.firer_effects import FirerEffects
from verifier.rules.starter_kit.fire.fitness import WEAPON_FITNESS
from verifier.rules.starter_kit.fire.group import FireGroup, Firer
from verifier.rules.starter_kit.fire.modifiers import Share, fired_before, long_range, pinned_firer
from verifier.rules.starter_kit.fire.shots_left import OTHER_WEAPON_SHOTS, second_flamethrower
from verifier.rules.starter_kit.fire.small_arms import SmallArmsRoll
from verifier.rules.starter_kit.fire.targets import OWN_HEX
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.counters import Kind


@condition(CANNOT_FIRE, "Starter Kit 4.2")
def holder_pinned(game: StarterKitGame, firer: Firer) -> str | None:
    """A pinned unit cannot use a flamethrower."""
    return f"its holder, {firer.unit.id}, is pinned" if firer.is_pinned else None


class FlamethrowerAttack(FireAttack):
    fitness = (*WEAPON_FITNESS, holder_pinned)
    shots_left = (*OTHER_WEAPON_SHOTS, second_flamethrower)
    conditions = (*shots_left, *OWN_HEX)
    halvings = (long_range, pinned_firer, fired_before)
    weapon = Kind.FT
    is_directed = False

    @classmethod
    @cites("Starter Kit 4.2")
    def share_of(cls, group: FireGroup, firer: Firer) -> Share:
        """A flamethrower is neither doubled at point blank nor halved in advancing fire."""
        share = Share(firer, firer.counter.firepower)
        share.halve(cls.halvings, group)
        return share

    def roll(self, firers: FirerEffects) -> FireRoll:
        return SmallArmsRoll(self, firers)
