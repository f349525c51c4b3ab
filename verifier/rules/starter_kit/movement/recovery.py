"""Picking up a weapon, which in the movement phase is part of a move."""

from verifier.engine.conditions import cites, first_breach
from verifier.engine.entry_types import EntryType, Operand, Takes, Wording
from verifier.engine.judgement import Judgement
from verifier.engine.routes import CostItem
from verifier.rules.starter_kit.codes import refusal
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.movement.in_hex import InHexJudgement
from verifier.rules.starter_kit.movement.portage import PORTAGE
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.weapons.recovery import RECOVERING, RecoveryJudgement, RecoveryRoll


@cites(PORTAGE)
def recovery_cost() -> CostItem:
    """An attempt to recover a weapon in the movement phase costs 1 MF."""
    return 2, "recovery"


class _PickUpJudgement(InHexJudgement):
    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        (self.weapon,) = game.units_on_map(entry.others, "weapon")
        super().__init__(game, game.units_on_map(entry.units), entry, "recover", (recovery_cost(),))
        roll = RecoveryRoll(game, self.unit, self.weapon)
        roll.exhausted |= entry.manner.double_time
        breach = first_breach(RECOVERING, game, self.unit, self.weapon)
        self.add(
            refusal(self.unit, f"recover {self.weapon.id}", breach) if breach else None,
            outcome=roll.attempt(entry.dice, entry.claims),
        )


def judge_recovery(game: StarterKitGame, entry: UnitAction) -> Judgement:
    return (
        _PickUpJudgement(game, entry) if game.now.phase == Phase.MOVEMENT else RecoveryJudgement(game, entry)
    )


RECOVER_ENTRY = EntryType(
    "recover",
    UnitAction.read,
    judge_recovery,
    wording=Wording(
        "recovers, recover, picks up, pick up", (Operand("weapon", Takes.UNIT),), "F recovers M roll 2"
    ),
)
