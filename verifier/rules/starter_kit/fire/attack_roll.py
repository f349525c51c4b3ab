"""The roll of an attack that goes straight to the fire table."""

from verifier.rules.starter_kit.fire.attack import FireAttack
from verifier.rules.starter_kit.fire.effects import Lookups, TableRoll
from verifier.rules.starter_kit.fire.firer_effects import FirerEffects
from verifier.rules.starter_kit.fire.variants import variants_of


class AttackRoll(TableRoll):
    def __init__(self, attack: FireAttack, firers: FirerEffects) -> None:
        lookups = attack.lookups(attack.cover)
        super().__init__(attack.game, attack.group.units, attack.roll_subject, attack.target_hex, lookups)
        self.attack, self.firers, self.cover = attack, firers, attack.cover

    def declare(self) -> None:
        super().declare()
        self.firers.declare()

    def background(self) -> list[str]:
        return self.attack.background(self.cover)

    def other_lookups(self, *, is_disputed: bool) -> list[Lookups]:
        attack, is_in_turn = self.attack, self.firers.is_in_turn
        variants = variants_of(attack, self.ticket, is_in_turn=is_in_turn, is_disputed=is_disputed)
        return [variant.lookups(attack) for variant in variants]
