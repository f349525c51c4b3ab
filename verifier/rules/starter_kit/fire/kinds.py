"""The kinds of attack. CONTRIBUTING.md lists what a new weapon needs."""

from collections.abc import Mapping

from verifier.rules.starter_kit.fire.attack import FireAttack
from verifier.rules.starter_kit.fire.demolition import ChargeAttack
from verifier.rules.starter_kit.fire.flamethrowers import FlamethrowerAttack
from verifier.rules.starter_kit.fire.group import FireGroup
from verifier.rules.starter_kit.fire.mortars import MortarAttack
from verifier.rules.starter_kit.fire.small_arms import MachineGunAttack, SmallArmsAttack
from verifier.rules.starter_kit.fire.unjudged import GunAttack, UnjudgedAttack, VehicleAttack
from verifier.rules.starter_kit.units.counters import Kind

ATTACKS: Mapping[Kind, type[FireAttack]] = {
    Kind.SQUAD: SmallArmsAttack,
    Kind.HALF_SQUAD: SmallArmsAttack,
    Kind.CREW: SmallArmsAttack,
    Kind.MACHINE_GUN: MachineGunAttack,
    Kind.FT: FlamethrowerAttack,
    Kind.MORTAR: MortarAttack,
    Kind.DC: ChargeAttack,
    Kind.GUN: GunAttack,
    Kind.VEHICLE: VehicleAttack,
}


def attack_type(group: FireGroup) -> type[FireAttack]:
    """Each firer meets the conditions of its own kind, but a mixed group rolls as small arms do."""
    kinds = {ATTACKS[firer.piece.kind] for firer in group.firers}
    if len(kinds) == 1:
        return kinds.pop()
    return UnjudgedAttack if any(issubclass(kind, UnjudgedAttack) for kind in kinds) else SmallArmsAttack
