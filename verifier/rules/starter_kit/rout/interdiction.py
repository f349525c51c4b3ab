"""The morale check of a unit that routs through open ground under an enemy's eye."""

from collections.abc import Sequence

from verifier.engine.dice_roll import Dice, Results
from verifier.engine.position import ids
from verifier.rules.starter_kit.morale.attack_effects import AttackEffects, MoraleCheck, TargetHex
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.pieces import Infantry, InfantryState, Piece, infantry_in

INTERDICTION = "interdiction"


class Interdiction(MoraleCheck):
    purposes = (INTERDICTION, "morale", "mc", "nmc")

    def __init__(self, aftermath: AttackEffects, unit: Infantry, enemies: Sequence[Piece]) -> None:
        super().__init__(aftermath, unit, INTERDICTION, (0, ""))
        self.subject += f" by {ids(enemies)}" if len(enemies) == 1 else f" by {enemies[0].id} or others"
        self._enemies = enemies

    def leaders(self) -> list[Infantry]:
        return [
            unit
            for unit in infantry_in(self.effects.target_hex.movers)
            if unit.is_leader and unit is not self.unit
        ]

    def results(self, unit: InfantryState, original: int, final: int) -> Results:
        results = super().results(unit, original, final)
        return ("pinned", "pass") if results == ("pass",) and final == unit.morale else results

    def play(self, dice: Dice, results: Results) -> None:
        if len(self._enemies) == 1:
            self._enemies[0].lose_acquisition()
        for escort in self.helpers():
            if "pinned" in results:
                self.effects.target_hex.halt(escort)
            elif "pass" not in results:
                self.effects.kill(escort)
        super().play(dice, results)


def interdict(game: StarterKitGame, enemies: Sequence[Piece], entry: int, scene: TargetHex) -> None:
    aftermath = AttackEffects(game, scene, leader_loss=False)
    for unit in infantry_in(scene.movers):
        if unit.is_broken:
            check = Interdiction(aftermath, unit, enemies)
            check.entry = entry
            aftermath.hold()
            check.owe()
    aftermath.release()
