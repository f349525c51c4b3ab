"""How else a shot may have stood, for all that the log shows."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from verifier.rules.starter_kit.cover import (
    Cover,
    Supposition,
    contested_hedges,
    cover_of,
    with_other_holder,
)
from verifier.rules.starter_kit.dice_roll import total
from verifier.rules.starter_kit.fire.agreement import CLOSE_CALL
from verifier.rules.starter_kit.fire.aim import Aim
from verifier.rules.starter_kit.fire.effects import ColumnAndDrm
from verifier.rules.starter_kit.fire.firepower import share_of
from verifier.rules.starter_kit.fire.group import Firer
from verifier.rules.starter_kit.fire.table import column_for
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece

ROAD_COVER = "the cover of movers on a road through trees turns on the drawing, and is not the usual one"
_MOST_SMOKE = 4  # in one hex, for fire out of it
_MOST_HINDRANCE = 5
_MOST_FIREPOWERS = 64  # beyond this many sums, only one is kept for each column


class Variant(NamedTuple):
    firepower: int
    cover: Cover
    hindrance: int
    modifier: int  # what the firers' own doubts add
    are_movers_pinned: bool


class Variants:
    """Each answer gives the benefit of the doubts that it rests on."""

    def __init__(self, aim: Aim, supposed: Supposition, *, is_out_of_turn: bool) -> None:
        self._aim, self._supposed, self._is_out_of_turn = aim, supposed, is_out_of_turn
        self._game, self._uncertainty = aim.game, aim.game.uncertainty
        self._hindrance = aim.worst.hindrance if aim.worst else 0
        self._smoke_then = set(aim.game.smoke)

    def others(self, *, is_disputed: bool, ticket: int | None = None) -> list[Variant]:
        """`is_disputed`: a claim does not fit what is known. `ticket` is the shot's, if its roll was owed."""
        aim = self._aim
        if not aim.shot.lines:
            return []
        pins = [False, True] if self._may_be_pinned(None if is_disputed else ticket) else [False]
        suppositions, hindrances = self._suppositions(is_disputed), self._hindrances()
        firepowers, modifiers = self._firepowers(), self._modifiers()
        if all(len(each) == 1 for each in (pins, suppositions, hindrances, firepowers, modifiers)):
            return []
        return [
            Variant(firepower, cover, hindrance, modifier, pinned)
            for supposed, hindrance, pinned in product(suppositions, hindrances, pins)
            for cover in [self._cover(supposed, hindrance, pinned)]
            for firepower, modifier in product(firepowers, modifiers)
        ]

    def drm(self, variant: Variant, unit: Piece | None) -> int:
        aim = self._aim
        drm = total(aim.terms(unit, variant.cover)) + variant.hindrance - self._hindrance + variant.modifier
        if unit and variant.are_movers_pinned:
            drm -= total(aim.moving_terms(unit, variant.cover))
        return drm

    def blows(self, variant: Variant) -> dict[Piece, ColumnAndDrm]:
        column = column_for(variant.firepower)
        return {
            unit: ColumnAndDrm(column, ((self.drm(variant, unit), "in all"),)) for unit in self._aim.victims
        }

    def _cover(self, supposed: Supposition, hindrance: int, pinned: bool) -> Cover:
        shot = self._aim.shot
        if not hindrance:
            shot = shot._replace(lines={at: line._replace(hindrances=()) for at, line in shot.lines.items()})
        cover = cover_of(self._game, shot, supposed)
        return cover._replace(ffmo=False) if hindrance or pinned else cover

    def _may_be_pinned(self, ticket: int | None) -> bool:
        uncertainty = self._uncertainty
        return self._aim.shot.at_movers and any(
            uncertainty.may_be(unit, Doubt.PINNED, Doubt.HARMED)
            or uncertainty.awaits_roll(unit, "morale", ticket)
            for unit in self._aim.victims
        )

    def _suppositions(self, is_disputed: bool) -> list[Supposition]:
        aim, found = self._aim, [self._supposed]
        if self._uncertainty.may_have_other_holder(contested_hedges(aim.shot)):
            found.append(with_other_holder(self._game, aim.shot, self._supposed))
        # On a map of hexes the usual reading is a ruling, and so in doubt only if a player disputes it.
        if (is_disputed or self._game.ground.drawing) and aim.is_road_in_doubt():
            self._uncertainty.give_benefit(CLOSE_CALL if self._game.ground.drawing else ROAD_COVER)
            found += [each._replace(on_road=not each.on_road) for each in found]
        return found

    def _hindrances(self) -> range:
        game, lines = self._game, self._aim.shot.lines.values()
        least = most = self._hindrance
        if self._aim.group.weapon == Kind.DC:
            return range(least, most + 1)
        for line in lines:
            smoke = self._uncertainty.possible_smoke(line.touched)
            if len(game.smoke) > len(self._smoke_then):
                smoke += (at for at in line.touched if at in game.smoke and at not in self._smoke_then)
                self._uncertainty.give_benefit("smoke was placed after the shot was declared")
            most = max(most, line.hindrance + _MOST_SMOKE * len(smoke))
        if any(each != line.hindrance for line in lines for each in line.shifted):
            self._uncertainty.give_benefit(CLOSE_CALL)
            least = max(min((line.hindrance, *line.shifted)) for line in lines)
            most += max(each - line.hindrance for line in lines for each in (line.hindrance, *line.shifted))
        return range(least, max(self._hindrance, min(most, _MOST_HINDRANCE)) + 1)

    def _firepowers(self) -> set[int]:
        aim, sums = self._aim, {0}
        firers = [firer for firer in aim.group.firers if firer.hex in aim.shot.lines]
        for firer, share in zip(firers, aim.shares, strict=True):
            shares = {share.firepower, *self._other_shares(firer)}
            sums = {earlier + each for earlier in sums for each in shares}
            if len(sums) > _MOST_FIREPOWERS:
                sums = {min(sums), *{column_for(each): each for each in sorted(sums)}.values()}
        if self._is_out_of_turn:
            self._uncertainty.give_benefit("a shot out of turn may have had other firepower and modifiers")
            sums |= {aim.firepower // 2, aim.firepower * 2}
        return sums | {aim.firepower}

    def _other_shares(self, firer: Firer) -> Iterator[int]:
        aim = self._aim
        line, targets = aim.shot.lines[firer.hex], aim.shot.targets
        if line.doubt and aim.agreement.is_guessed:
            self._uncertainty.give_benefit(CLOSE_CALL)
            yield 0
        for condition in self._uncertainty.other_conditions(firer.piece):
            if not condition.is_broken:
                yield share_of(aim.group, firer, line.range, targets, condition.counter).firepower
        if self._uncertainty.may_be(firer.unit, Doubt.PINNED, Doubt.HARMED):
            yield share_of(aim.group, firer, line.range, targets, is_pinned=True).firepower

    def _modifiers(self) -> set[int]:
        aim, uncertainty, found = self._aim, self._uncertainty, {0}
        for leader in aim.group.directors:
            found.update(each.leadership - leader.leadership for each in uncertainty.other_conditions(leader))
            if aim.leadership and uncertainty.may_be(leader, Doubt.PINNED, Doubt.HARMED):
                found.add(-aim.leadership[0])
        if aim.group.weapon == Kind.MORTAR and uncertainty.may_be(
            aim.group.crew[0], Doubt.PINNED, Doubt.HARMED
        ):
            found.update([each + 2 for each in found])
        return found.union(range(-2, 3)) if self._is_out_of_turn else found
