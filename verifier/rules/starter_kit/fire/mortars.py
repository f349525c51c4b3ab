"""A light mortar's attack: its roll to hit, and then its roll for effect."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from verifier.engine.conditions import cites, condition
from verifier.engine.dice_roll import Dice, Results, RollReading
from verifier.rules.starter_kit.codes import CANNOT_FIRE, OUT_OF_RANGE
from verifier.rules.starter_kit.cover import Cover
from verifier.rules.starter_kit.dice_roll import Term, sum_text, total, words
from verifier.rules.starter_kit.fire.attack import FireAttack
from verifier.rules.starter_kit.fire.effects import ColumnAndDrm, FireRoll, TableRoll
from verifier.rules.starter_kit.fire.firer_effects import FirerEffects
from verifier.rules.starter_kit.fire.fitness import WEAPON_FITNESS
from verifier.rules.starter_kit.fire.group import FireGroup, Firer
from verifier.rules.starter_kit.fire.modifiers import Share, fuel_terms
from verifier.rules.starter_kit.fire.residual import residual_shift
from verifier.rules.starter_kit.fire.shots_left import OTHER_WEAPON_SHOTS, heavy_weapon_moved
from verifier.rules.starter_kit.fire.table import column_of
from verifier.rules.starter_kit.fire.targets import OWN_HEX
from verifier.rules.starter_kit.fire.variants import variants_of
from verifier.rules.starter_kit.morale.selection import select
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt
from verifier.rules.starter_kit.state.records import Residue
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece, Weapon, weapons_in

# By calibre: the column of a hit, and of a critical hit.
_COLUMNS = {45: (2, 8), 50: (2, 12), 51: (2, 12), 60: (4, 16)}
_CRITICAL_ROLL = 2
_BEST_ACQUISITION = -2
_RANGE_BAND = 12


@condition(CANNOT_FIRE, "Starter Kit 6.9")
def mortar_in_building(game: StarterKitGame, firer: Firer) -> str | None:
    """A mortar cannot fire from a building."""
    if game.ground.terrain(firer.hex).is_building:
        return f"a mortar cannot fire from a building ({game.names[firer.hex]})"
    return None


@condition(OUT_OF_RANGE, "Starter Kit 6.9")
def outside_printed_range(group: FireGroup, firer: Firer) -> str | None:
    """A mortar fires only between its minimum and its maximum range."""
    least, most = firer.counter.minimum_range, firer.counter.range
    return None if least <= firer.reach <= most else f"its range is {least} to {most}"


@cites("Starter Kit 3.2.4")
def to_hit_number(calibre: int, reach: int) -> int:
    """A mortar hits on 7 or less within 12 hexes, and on less beyond, by its calibre."""
    band = max(0, reach - 1) // _RANGE_BAND
    return 7 - min(band, 1) if calibre in (50, 51) else max(4, 7 - max(0, band - 1))


@cites("Starter Kit 6.1")
def _results(dice: Dice, *, hits: bool) -> Results:
    """An original 2 that hits is a critical hit."""
    if not hits:
        return ("miss",)
    return ("critical", "hit") if sum(dice) == _CRITICAL_ROLL else ("hit",)


class MortarAttack(FireAttack):
    fitness = (*WEAPON_FITNESS, mortar_in_building)
    shots_left = OTHER_WEAPON_SHOTS
    conditions = (heavy_weapon_moved, *shots_left, *OWN_HEX)
    range_limits = (outside_printed_range,)
    weapon = Kind.MORTAR
    pinned_drm = 2
    fires_at_empty_hex = True  # to acquire it
    modifiers_label = "modifiers to hit"

    @classmethod
    @cites("Starter Kit 3.2.4")
    def share_of(cls, group: FireGroup, firer: Firer) -> Share:
        """A mortar's column is set by its calibre, whatever the range or the phase."""
        return Share(firer, _COLUMNS[firer.counter.calibre][0])

    @classmethod
    def interdicts(cls, game: StarterKitGame, firer: Firer) -> bool:
        return isinstance(firer.piece, Weapon) and not firer.piece.is_captured

    @property
    def mortar(self) -> Weapon:
        return weapons_in(self.group.units)[0]

    @property
    def acquisition(self) -> int:
        acquired = self.mortar.acquired
        return acquired[1] if acquired and acquired[0] == self.game.names[self.target] else 0

    @cites("Starter Kit 3.2.4, 3.5 and 5.5")
    def _firer_terms(self) -> list[Term]:
        """To hit: +2 in advancing fire (+3 from woods), if pinned, or if captured; and any acquisition."""
        firer, terms = self.group.firers[0], []
        if self.group.is_advancing:
            terms.append((3 if self.game.ground.terrain(firer.hex).blocks else 2, "advancing fire"))
        if firer.is_pinned:
            terms.append((self.pinned_drm, "pinned"))
        if self.mortar.is_captured:
            terms.append((2, "captured"))
        if self.acquisition:
            terms.append((self.acquisition, "acquired"))
        return terms + super()._firer_terms()

    @cites("Starter Kit 3.2.4")
    def terms(self, unit: Piece | None, cover: Cover) -> tuple[Term, ...]:
        """The TEM modifies a mortar's roll for effect, and not its roll to hit."""
        moving = self.moving_terms(unit, cover) if unit else []
        return (*self.firer_terms, *moving)

    def roll(self, firers: FirerEffects) -> FireRoll:
        return ToHitRoll(self, firers)


class ToHitRoll(FireRoll):
    purposes = ("fire", "attack", "to-hit", "hit")
    claimable: ClassVar = words(hit="", critical="critical-hit ch", miss="- no-effect")

    def __init__(self, attack: MortarAttack, firers: FirerEffects) -> None:
        super().__init__(attack.game, attack.group.units, attack.roll_subject)
        self.attack, self._firers, self._mortar = attack, firers, attack.mortar
        self.affects = attack.victims
        self._calibre = self._mortar.counter.calibre
        self._number = to_hit_number(self._calibre, attack.worst.range) if attack.worst else None
        everyone: Sequence[Piece | None] = attack.victims or [None]
        self._terms = {unit: attack.terms(unit, attack.cover) for unit in everyone}
        self._moving = {unit: attack.moving_terms(unit, attack.cover) for unit in attack.victims}
        self._residual_shift = residual_shift(attack.game, attack.target, attack.firer_terms, attack.cover)

    def declare(self) -> None:
        self._acquire()
        self._firers.declare()

    @cites("Starter Kit 6.10 and 6.11")
    def _acquire(self) -> None:
        """Each shot at a hex in sight, hit or miss, earns -1 for the next shot there, up to -2."""
        earned = max(self.attack.acquisition - 1, _BEST_ACQUISITION)
        self._mortar.acquired = (self.game.names[self.attack.target], earned) if self._number else None

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterator[Results]:
        attack, is_in_turn = self.attack, self._firers.is_in_turn
        for variant in variants_of(attack, self.ticket, is_in_turn=is_in_turn, is_disputed=is_disputed):
            final = sum(dice) + min(variant.drm(attack, unit) for unit in self._terms)
            yield _results(dice, hits=bool(variant.firepower and self._number and final <= self._number))

    def _hit(self, dice: Dice) -> list[Piece | None]:
        number = self._number
        return [unit for unit, terms in self._terms.items() if number and sum(dice) + total(terms) <= number]

    def read(self, dice: Dice) -> RollReading:
        results = _results(dice, hits=bool(self._hit(dice)))
        return RollReading(results, partial(self._working, dice, results[0]))

    def _working(self, dice: Dice, result: str) -> str:
        sums = " or ".join(dict.fromkeys(sum_text(dice, terms) for terms in self._terms.values()))
        line = f"{sums}; {self._number} or less hits: {result}" if self._number else "the shot is wasted"
        return "\n".join([line, *self._firers.workings(dice, cowered=False)])

    def play(self, dice: Dice, results: Results) -> None:
        attack, residue = self.attack, None
        if "miss" not in results:
            rolled = self._hit(dice) if dice else []
            there = [unit for unit in attack.victims if unit.hex == attack.target]
            struck = [unit for unit in there if unit in rolled or not rolled]
            if struck and "critical" in results:
                select(self.game, struck, 1, "the critical hit", partial(self._owe_effect, struck))
            elif struck:
                self._owe_effect(struck, ())
            if attack.shot.at_movers:
                residue = Residue(
                    attack.target, {self._mortar: attack.firepower}, set(), 0, self._residual_shift
                )
        self._firers.play(dice, residue, cowered=False)

    def _owe_effect(self, struck: Sequence[Piece], critical: Sequence[Piece] | None) -> None:
        if critical is None:
            return
        lookups = {
            unit: self._critical_hit(unit) if unit in critical else self._plain_hit(unit) for unit in struck
        }
        subject = f"the effect of the hit by {self._mortar.id} on {self.game.names[self.attack.target]}"
        effect = TableRoll(self.game, self.units, subject, self.attack.target_hex, lookups)
        effect.declare()
        effect.owe()

    @cites("Starter Kit 3.2.4")
    def _plain_hit(self, unit: Piece) -> ColumnAndDrm:
        """A hit is rolled on the fire table, modified by the TEM."""
        terms = (self.attack.tem_term(self.attack.cover), *fuel_terms(unit))
        return ColumnAndDrm(column_of(_COLUMNS[self._calibre][0]), terms)

    @cites("Starter Kit 6.1")
    def _critical_hit(self, unit: Piece) -> ColumnAndDrm:
        """One target, at random, takes a critical hit: a higher column, its TEM reversed, FFNAM and FFMO."""
        tem, name = self.attack.tem_term(self.attack.cover)
        terms = ((-abs(tem), f"{name} (critical hit)"), *self._moving[unit], *fuel_terms(unit))
        return ColumnAndDrm(column_of(_COLUMNS[self._calibre][1]), terms)

    def lapse(self) -> None:
        self._firers.lapse()
        if self._hit((1, 1)):
            cast_doubt(self.game, self.attack.victims, Doubt.HARMED, Doubt.REDUCED)
            if self.attack.shot.at_movers:
                self.game.uncertainty.doubt_residual(self.attack.target)
