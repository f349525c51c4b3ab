"""What threatens a broken unit: the enemies that it can see, and those that could interdict it."""

from collections.abc import Iterator

from verifier.engine.position import ids
from verifier.hexes.coordinates import Hex, distance
from verifier.rules.starter_kit.cover import Shot, Supposition, cover_of
from verifier.rules.starter_kit.fire.rights import UNDIRECTED_RANGE
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.ground import OPEN_GROUND
from verifier.rules.starter_kit.pieces import Piece

_ANY_RANGE = 1 << 20


class Danger:
    """For the units of one side, while the enemy stands still."""

    def __init__(self, game: Firefight, unit: Piece) -> None:
        self._game, self._unit = game, unit
        self._enemy_hexes = game.enemy_hexes(unit.side, game.hex_of(unit), _ANY_RANGE)
        self._visible: dict[Hex, frozenset[Hex]] = {}

    def seen_from(self, place: Hex) -> frozenset[Hex]:
        """The enemy hexes in sight. Raises `SearchTooLongError`."""
        if place not in self._visible:
            game = self._game
            game.sight_budget.spend(len(self._enemy_hexes))
            self._visible[place] = frozenset(
                [enemy for enemy in self._enemy_hexes if not game.sight(place, enemy).block]
            )
        return self._visible[place]

    def enemies_in(self, place: Hex) -> str:
        return f"{ids(self._game.position.enemies_at(place, self._unit.side))} in {self._game.names[place]}"

    def interdictors(self, source: Hex | None, place: Hex) -> Iterator[Piece]:
        """Those who could catch the unit in the open there, with full firepower and no modifier against."""
        game, unit = self._game, self._unit
        if game.ground.terrain(place) is not OPEN_GROUND:
            return
        supposed = Supposition(None, game.options.get("broken_behind_hedge", False))
        for post in self._enemy_hexes:
            reach = distance(post, place)
            if reach > UNDIRECTED_RANGE or post in game.contested:
                continue
            for piece in game.position.at(post):
                if piece.side != unit.side and self._can_interdict(piece, reach):
                    sight = game.sight(post, place)
                    weapon = "mortar" if piece.kind == "mortar" else None
                    shot = Shot(piece.side, weapon, place, {post: sight}, [unit], True, source)
                    if not sight.block and cover_of(game, shot, supposed).ffmo:
                        yield piece

    def _can_interdict(self, piece: Piece, reach: int) -> bool:
        game, unit, counter = self._game, piece.carrier or piece, piece.counter
        if not (counter.minimum_range <= reach <= counter.range and unit.is_infantry and unit.in_good_order):
            return False
        if unit.in_doubt or unit.is_pinned or "cx" in unit.marks or "malfunctioned" in piece.marks:
            return False
        if piece.kind == "mortar":
            return not (piece.is_captured or game.ground.terrain(game.hex_of(piece)).is_building)
        if piece.kind == "machine-gun" and unit.is_leader:
            crew = [
                each
                for each in game.position.at(game.hex_of(unit))
                if each.can_lead and "cx" not in each.marks
            ]
            return len(crew) > 1
        return piece.is_mmc or piece.kind == "machine-gun"

    def is_seen_by_armour(self, place: Hex) -> bool:
        """Whether a vehicle or a gun might interdict there, which is not judged."""
        game = self._game
        return game.ground.terrain(place) is OPEN_GROUND and any(
            piece.kind in ("vehicle", "gun") and not game.sight(post, place).block
            for post in self._enemy_hexes
            for piece in game.position.at(post)
        )


def menace(game: Firefight, unit: Piece, place: Hex) -> str | None:
    """The unbroken enemies next to a hex, or in it; a broken unit cannot stay there."""
    for enemy in game.enemies_beside(place, unit.side):
        if not (enemy.is_broken or enemy.in_doubt):
            return f"{'with' if enemy.hex == place else 'next to'} {enemy.id} in {game.where(enemy)}"
    return None


def why_it_must_rout(game: Firefight, unit: Piece) -> str | None:
    if unit.hex is None or not unit.is_broken or unit.in_melee or unit.in_doubt:
        return None
    if near := menace(game, unit, unit.hex):
        return f"it is {near}"
    if game.ground.terrain(unit.hex) is OPEN_GROUND:
        for enemy in Danger(game, unit).interdictors(None, unit.hex):
            return f"it is in open ground, under the fire of {enemy.id} in {game.where(enemy)}"
    return None
