"""A shot's lines of sight, firepower and modifiers."""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import Raw
from verifier.engine.judgement import ActualValue
from verifier.engine.position import ids
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.cover import Cover, Shot, Supposition, cover_of
from verifier.rules.starter_kit.dice_roll import Term, terms_text, total
from verifier.rules.starter_kit.entries import Fire
from verifier.rules.starter_kit.fire.agreement import Agreement
from verifier.rules.starter_kit.fire.effects import ColumnAndDrm
from verifier.rules.starter_kit.fire.firepower import share_of
from verifier.rules.starter_kit.fire.group import FireGroup
from verifier.rules.starter_kit.fire.table import amount, column_for, column_name
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.records import Approach
from verifier.rules.starter_kit.terrain import ORCHARD, WOODS
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece, Weapon


def movement_terms(unit: Piece, approach: Approach, *, in_the_open: bool) -> Iterator[Term]:
    """What a unit suffers for being caught on the move."""
    if unit.is_infantry and not unit.is_pinned:
        if unit.is_broken or not approach.assault:
            yield -1, "FFNAM"
        if in_the_open:
            yield -1, "FFMO"


def fuel_terms(unit: Piece) -> list[Term]:
    return [(-1, f"carrying {weapon.id}") for weapon in unit.weapons if weapon.kind == Kind.FT]


class Aim:
    def __init__(self, group: FireGroup, target: Hex, targets: Sequence[Piece], fire: Fire) -> None:
        game = self.game = group.game
        self.group, self.target, self.approach = group, target, game.approach
        self.victims = [unit for unit in targets if unit.is_infantry]
        measured = {place: game.sight(place, target) for place in group.hexes}
        self.agreement = Agreement(fire, measured, drawn=game.ground.drawing is not None)
        self.lines = self.agreement.lines
        clear = {place: sight for place, sight in self.lines.items() if not sight.block}
        at_movers = group.phase == Phase.MOVEMENT
        self.shot = Shot(group.side, group.weapon, target, clear, targets, at_movers, game.approach.source)
        self.shares = [
            share_of(group, firer, clear[firer.hex].range, targets)
            for firer in group.firers
            if firer.hex in clear
        ]
        self.firepower = sum([share.firepower for share in self.shares])
        self.column = column_for(self.firepower)
        self.worst = max(clear.values(), key=lambda sight: sight.hindrance, default=None)
        self.leadership = group.leadership(list(clear) or group.hexes)
        self.firer_terms = list(self._firer_terms(list(clear)))

    def _firer_terms(self, hexes: Sequence[Hex]) -> Iterator[Term]:
        group = self.group
        if group.weapon == Kind.DC:
            charge = self.game.weapons.charges.get(group.firers[0].piece)
            yield int(charge.exhausted if charge else bool(group.exhausted(hexes))), "CX when it was placed"
            return
        if self.worst and self.worst.hindrances:
            yield self.worst.hindrance, f"hindrance ({self.worst.hindrance_text()})"
        if self.leadership and group.weapon != Kind.FT:
            yield self.leadership
        if exhausted := group.exhausted(hexes):
            yield 1, f"CX ({ids(exhausted)})"

    def road_guess(self) -> bool | None:
        """Whether the movers are seen on a road through trees, clear of them; None if that cannot arise.

        Where the drawing does not settle it, a line that comes in along the road is taken to stay on it.
        """
        ground = self.game.ground
        if self.shot.at_movers and self.approach.on_road and ground.terrain(self.target) in (WOODS, ORCHARD):
            return all(
                any(map(ground.has_road_at, sight.entry)) if sight.on_road is None else sight.on_road
                for sight in self.shot.lines.values()
            )
        return None

    def is_road_in_doubt(self) -> bool:
        lines = self.shot.lines.values()
        return self.road_guess() is not None and any(sight.on_road is None for sight in lines)

    def cover(self, supposed: Supposition) -> Cover:
        return cover_of(self.game, self.shot, supposed)

    def moving_terms(self, unit: Piece, cover: Cover) -> list[Term]:
        moving = self.shot.at_movers
        return list(movement_terms(unit, self.approach, in_the_open=cover.ffmo)) if moving else []

    def terms(self, unit: Piece | None, cover: Cover) -> tuple[Term, ...]:
        """Every modifier of the shot's own roll, which for a mortar is the roll to hit."""
        moving = self.moving_terms(unit, cover) if unit else []
        if self.group.weapon == Kind.MORTAR:
            return (*self._ordnance_terms(), *self.firer_terms, *moving)
        return (self.tem_term(cover), *self.firer_terms, *moving, *(fuel_terms(unit) if unit else ()))

    def tem_term(self, cover: Cover) -> Term:
        return cover.tem, f"TEM in {self.game.names[self.target]}"

    def _ordnance_terms(self) -> Iterator[Term]:
        mortar, unit, place, _ = self.group.firers[0]
        assert isinstance(mortar, Weapon)
        if self.group.phase == Phase.ADVANCING_FIRE:
            yield 3 if self.game.ground.terrain(place).blocks else 2, "advancing fire"
        if unit.is_pinned:
            yield 2, "pinned"
        if mortar.is_captured:
            yield 2, "captured"
        if mortar.acquired and mortar.acquired[0] == self.game.names[self.target]:
            yield mortar.acquired[1], "acquired"

    def blows(self, cover: Cover) -> dict[Piece, ColumnAndDrm]:
        """A blocked shot has none to give, but still has its targets, since a claimed result is played."""
        if not self.shot.lines:
            return dict.fromkeys(self.victims, ColumnAndDrm(-1, ()))
        return {unit: ColumnAndDrm(self.column, self.terms(unit, cover)) for unit in self.victims}

    def residual_shift(self, cover: Cover) -> int:
        """Residual fire loses a column for each point against the shot from outside the hex."""
        inside = self.game.smoke.get(self.target, 0)
        terms = self.terms(None, cover) if self.group.weapon == Kind.MORTAR else self.firer_terms
        outside = sum(max(0, points) for points, _ in terms) - inside + cover.hedge
        return (cover.tem < 0) - max(0, outside)

    def firepower_text(self) -> str:
        return f"{', '.join(share.working for share in self.shares)}; {column_name(self.column)}"

    def background(self, cover: Cover) -> list[str]:
        """The firepower and the cover, as a roll's working needs them."""
        if not self.shot.lines:
            return [f"the line is blocked by {self.agreement.blocks()}"]
        firepower = f"firepower: {amount(self.firepower)} ({self.firepower_text()})"
        return [firepower, f"TEM: {cover.tem:+} in {self.game.names[self.target]} ({cover.why})"]

    def actual_values(self, cover: Cover, claims: Raw) -> dict[str, ActualValue]:
        """The right value of each claim. Where firers or targets differ, one that is claimed will do."""
        if self.worst is None:
            return {"los": ActualValue(False, f"blocked by {self.agreement.blocks()}")}
        ranges = [sight.range for sight in self.lines.values()] + [1] * (self.group.weapon == Kind.DC)
        modifiers = [self.terms(unit, cover) for unit in self.victims] or [self.terms(None, cover)]
        terms = next((each for each in modifiers if total(each) == claims.get("drm")), modifiers[0])
        return {
            "los": ActualValue(True, "nothing blocks the line"),
            "range": ActualValue(claims["range"] if claims.get("range") in ranges else max(ranges)),
            "hindrance": ActualValue(
                self.worst.hindrance, self.worst.hindrance_text() or "nothing hinders the line"
            ),
            "tem": ActualValue(cover.tem, cover.why),
            "ffmo": ActualValue(cover.ffmo, cover.ffmo_why),
            "firepower": ActualValue(amount(self.firepower), self.firepower_text()),
            "drm": ActualValue(total(terms), terms_text(terms) or "no modifier applies"),
        }
