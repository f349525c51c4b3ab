"""A mortar's roll to hit, and then its roll for effect."""

from collections.abc import Collection, Iterator, Sequence
from typing import ClassVar

from verifier.rules.starter_kit.cover import Cover
from verifier.rules.starter_kit.dice_roll import Dice, DiceRoll, Results, RollReading, sum_text, total, words
from verifier.rules.starter_kit.fire.aim import Aim, fuel_terms
from verifier.rules.starter_kit.fire.discharge import Discharge
from verifier.rules.starter_kit.fire.effects import ColumnAndDrm, TableRoll
from verifier.rules.starter_kit.fire.firepower import MORTAR_COLUMNS
from verifier.rules.starter_kit.fire.residual import leave_residual
from verifier.rules.starter_kit.fire.small_arms import scene_of
from verifier.rules.starter_kit.fire.table import column_of
from verifier.rules.starter_kit.fire.variants import Variants
from verifier.rules.starter_kit.morale.selection import select
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.pieces import Piece, Weapon

_CRITICAL_ROLL = 2
_BEST_ACQUISITION = -2
_RANGE_BAND = 12


def to_hit_number(calibre: int, reach: int) -> int:
    band = max(0, reach - 1) // _RANGE_BAND
    return 7 - min(band, 1) if calibre in (50, 51) else max(4, 7 - max(0, band - 1))


def _results(dice: Dice, *, hits: bool) -> Results:
    if not hits:
        return ("miss",)
    return ("critical", "hit") if sum(dice) == _CRITICAL_ROLL else ("hit",)


class ToHit(DiceRoll):
    purposes = ("fire", "attack", "to-hit", "hit")
    claimable: ClassVar = words(hit="", critical="critical-hit ch", miss="- no-effect")
    dies_with_units = False

    def __init__(
        self, aim: Aim, cover: Cover, discharge: Discharge, variants: Variants, subject: str
    ) -> None:
        super().__init__(aim.game, aim.group.units, subject)
        self.aim, self._cover, self._discharge = aim, cover, discharge
        self.affects = aim.victims
        self._variants = variants
        mortar = aim.group.firers[0].piece
        assert isinstance(mortar, Weapon)
        self._mortar = mortar
        self._calibre = mortar.counter.calibre
        self._number = to_hit_number(self._calibre, aim.worst.range) if aim.worst else None
        everyone: Sequence[Piece | None] = aim.victims or [None]
        self._terms = {unit: aim.terms(unit, cover) for unit in everyone}
        self._residual_shift = aim.residual_shift(cover)
        self._moving = {unit: aim.moving_terms(unit, cover) for unit in aim.victims}

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterator[Results]:
        variants = self._variants
        for variant in variants.others(is_disputed=is_disputed, ticket=self.ticket):
            final = sum(dice) + min(variants.drm(variant, unit) for unit in self._terms)
            yield _results(dice, hits=bool(variant.firepower and self._number and final <= self._number))

    def acquire(self) -> None:
        mortar, name = self._mortar, self.game.names[self.aim.target]
        before = mortar.acquired[1] if mortar.acquired and mortar.acquired[0] == name else 0
        mortar.acquired = (name, max(before - 1, _BEST_ACQUISITION)) if self._number else None

    def _hit(self, dice: Dice) -> list[Piece | None]:
        number = self._number
        return [unit for unit, terms in self._terms.items() if number and sum(dice) + total(terms) <= number]

    def read(self, dice: Dice) -> RollReading:
        results = _results(dice, hits=bool(self._hit(dice)))
        sums = " or ".join(dict.fromkeys(sum_text(dice, terms) for terms in self._terms.values()))
        working = (
            f"{sums}; {self._number} or less hits: {results[0]}" if self._number else "the shot is wasted"
        )
        return RollReading(results, "\n".join([working, *self._discharge.workings(dice, False)]))

    def play(self, dice: Dice, results: Results) -> None:
        game, aim, hits = self.game, self.aim, "miss" not in results
        rolled = self._hit(dice) if dice else []
        struck = [
            unit for unit in aim.victims if hits and unit.hex == aim.target and (unit in rolled or not rolled)
        ]
        if struck and "critical" in results:
            select(game, struck, 1, "the critical hit", lambda chosen: self._owe_effect(struck, chosen))
        elif struck:
            self._owe_effect(struck, ())

        def residue(idle: Collection[Piece]) -> None:
            if hits and aim.shot.at_movers and self._mortar not in idle:
                leave_residual(game, aim.target, aim.column, self._residual_shift)

        self._discharge.settle(dice, False, residue)

    def _owe_effect(self, struck: Sequence[Piece], critical: Sequence[Piece] | None) -> None:
        if critical is None:
            return
        normal, worst = map(column_of, MORTAR_COLUMNS[self._calibre])
        tem, name = self.aim.tem_term(self._cover)
        blows = {
            unit: ColumnAndDrm(
                worst, ((-abs(tem), f"{name} (critical hit)"), *self._moving[unit], *fuel_terms(unit))
            )
            if unit in critical
            else ColumnAndDrm(normal, ((tem, name), *fuel_terms(unit)))
            for unit in struck
        }
        subject = f"the effect of the hit by {self._mortar.id} on {self.game.names[self.aim.target]}"
        effect = TableRoll(self.game, self.units, subject, scene_of(self.aim), blows)
        effect.dismay()
        effect.owe()

    def lapse(self) -> None:
        self._discharge.lapse()
        if self._hit((1, 1)):
            cast_doubt(self.game, self.affects, Doubt.HARMED, Doubt.REDUCED)
            if self.aim.shot.at_movers:
                self.game.uncertainty.doubt_residual(self.aim.target)
