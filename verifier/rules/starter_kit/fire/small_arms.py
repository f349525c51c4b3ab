"""The roll for a shot by small arms, a flamethrower or a demolition charge."""

from collections.abc import Collection, Iterable, Mapping

from verifier.engine.entries import Raw
from verifier.engine.owed import Outcome
from verifier.findings import Fault
from verifier.rules.starter_kit.cover import Cover, Supposition, contested_hedges, with_other_holder
from verifier.rules.starter_kit.dice_roll import Dice, Results, RollReading
from verifier.rules.starter_kit.fire.aim import Aim
from verifier.rules.starter_kit.fire.discharge import Discharge, breakdown_number
from verifier.rules.starter_kit.fire.effects import ColumnAndDrm, TableRoll
from verifier.rules.starter_kit.fire.residual import leave_residual
from verifier.rules.starter_kit.fire.table import NO_EFFECT, column_for
from verifier.rules.starter_kit.hedge_claims import as_hedge_faults
from verifier.rules.starter_kit.morale.attack_effects import TargetHex
from verifier.rules.starter_kit.state.ability import is_inexperienced
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, infantry_in

_STEADY = ("elite", "first-line")
_AS_DECLARED = "the result fits the shot as it was declared, but an earlier roll has changed its target"


def scene_of(aim: Aim) -> TargetHex:
    return TargetHex(aim.target, aim.victims if aim.shot.at_movers else ())


class SmallArmsRoll(TableRoll):
    def __init__(
        self, aim: Aim, cover: Cover, supposed: Supposition, discharge: Discharge, subject: str
    ) -> None:
        super().__init__(aim.game, aim.group.units, subject, scene_of(aim), aim.blows(cover))
        self.aim, self._discharge, self._supposed = aim, discharge, supposed
        self._cover, self._declared = cover, self.blows
        troops = (
            [unit for unit in infantry_in(aim.group.crew) if unit.is_mmc] if aim.leadership is None else []
        )
        cowers = any(map(self._may_cower, troops))
        self._cowering = 1 + any(is_inexperienced(self.game, unit) for unit in troops) if cowers else 0

    def _may_cower(self, unit: Infantry) -> bool:
        if unit.nation == "british" and unit.counter.quality in _STEADY and not unit.never_cowers:
            return bool(self.game.options.get("british_cower", True))
        return not unit.never_cowers

    def shift(self, dice: Dice) -> int:
        return self._cowering if dice and dice[0] == dice[1] else 0

    def attempt(self, dice: Dice, claims: Raw) -> Outcome:
        if not (dice or self.aim.shot.lines or self._discharge.needs_roll):
            return self.outcome((), claims)
        return super().attempt(dice, claims)

    def background(self) -> list[str]:
        return self.aim.background(self._cover)

    def read(self, dice: Dice) -> RollReading:
        reading = (
            super().read(dice) if self.aim.shot.lines else RollReading((NO_EFFECT,), "the shot is wasted")
        )

        def working() -> str:
            cowered, loss = bool(self.shift(dice)), "two columns" if self._cowering > 1 else "a column"
            cowering = [f"doubles with no leader: the firers cower {loss}"] * cowered
            lines = self._discharge.workings(dice, cowered) if dice else ()
            return "\n".join([*cowering, reading.working, *lines])

        return RollReading(reading.results, working)

    def mismatch(self, dice: Dice, claim: str, faults: Iterable[Fault]) -> Iterable[Fault]:
        aim = self.aim
        if contested_hedges(aim.shot):
            rival = aim.cover(with_other_holder(self.game, aim.shot, self._supposed))
            if self._gives(dice, aim.blows(rival), claim):
                return as_hedge_faults(self.game, aim.shot, faults)
        return faults

    def _gives(self, dice: Dice, blows: Mapping[Piece, ColumnAndDrm], claim: str | None) -> bool:
        return any(self.result(dice, blow) == claim for blow in blows.values())

    def _late_outcome(self, dice: Dice, claims: Raw) -> Outcome:
        """Shots are resolved one by one, so an earlier one may have pinned a mover, or won a hedge."""
        self._cover = self.aim.cover(self._supposed)
        self.blows = self.aim.blows(self._cover)
        claim = self.claimed(claims.get("result", ""))
        if self._gives(dice, self.blows, claim) or not self._gives(dice, self._declared, claim):
            return super().outcome(dice, claims)
        self.blows = self._declared
        self.game.uncertainty.give_benefit(_AS_DECLARED)
        return super().outcome(dice, claims)

    def outcome(self, dice: Dice, claims: Raw) -> Outcome:
        return super().outcome(dice, claims) if self.ticket is None else self._late_outcome(dice, claims)

    def play(self, dice: Dice, results: Results) -> None:
        aim, shift = self.aim, self.shift(dice)
        # Read before the result is played, since that can take the movers out of the hex.
        leaves = aim.shot.at_movers and any(
            unit.hex == aim.target or (unit.is_lost and unit.last_hex == aim.target)
            for unit in aim.shot.targets
        )
        super().play(dice, results)
        if leaves and aim.shot.lines and not dice:
            self.game.uncertainty.doubt_residual(aim.target)  # cowering and rate of fire decide it

        def residue(idle: Collection[Piece]) -> None:
            if leaves:
                column = column_for(sum(share.firepower for share in aim.shares if share.piece not in idle))
                leave_residual(self.game, aim.target, column - shift, aim.residual_shift(self._cover))

        self._discharge.settle(dice, bool(shift), residue)

    def lapse(self) -> None:
        self._discharge.lapse()
        if self.aim.shot.lines:
            if self.aim.shot.at_movers:
                self.game.uncertainty.doubt_residual(self.aim.target)
            super().lapse()


class Explosion(TableRoll):
    def __init__(self, aim: Aim, cover: Cover, subject: str) -> None:
        game, (charge, holder, _, _) = aim.game, aim.group.firers[0]
        super().__init__(game, aim.group.units, subject, scene_of(aim), aim.blows(cover))
        self._background = aim.background(cover)
        placed = game.weapons.charges.get(charge)
        self._dud_at = placed.dud_at if placed else breakdown_number(game, charge, holder)

    def background(self) -> list[str]:
        return self._background

    def result(self, dice: Dice, blow: ColumnAndDrm) -> str:
        return NO_EFFECT if sum(dice) >= self._dud_at else super().result(dice, blow)

    def read(self, dice: Dice) -> RollReading:
        if sum(dice) >= self._dud_at:
            return RollReading((NO_EFFECT,), f"{sum(dice)} is {self._dud_at} or more, so the charge is a dud")
        return super().read(dice)
