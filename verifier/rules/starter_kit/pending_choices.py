"""What a side could still do, so that its opponent's mailing may not pass over it."""

from verifier.engine.sequence import Moment
from verifier.hexes.coordinates import Hex, distance
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece, carrier_of


def _reach(piece: Piece, *, final: bool) -> int:
    """How far it could fire in defence: in final fire, or at a mover."""
    if (
        not (carrier_of(piece) or piece).in_good_order
        or Marker.MALFUNCTIONED in piece.marks
        or piece.kind == Kind.DC
    ):
        return -1
    if Marker.FINAL_FIRE in piece.marks:
        return -1 if final else 1
    if Marker.FIRST_FIRE in piece.marks:
        return 1 if final else piece.counter.range
    if piece.kind in (Kind.VEHICLE, Kind.GUN):
        return 1 << 20
    return -1 if piece.is_leader else piece.counter.range * (1 if piece.kind == Kind.MORTAR else 2)


def could_fire_at(game: StarterKitGame, side: str, place: Hex, *, final: bool = False) -> bool:
    return any(
        piece.side == side and distance(post, place) <= _reach(piece, final=final)
        for post in game.seen(place, game.forces.enemy_hexes(game.opponent(side)))
        for piece in game.position.at(post)
    )


def has_a_choice(game: StarterKitGame, side: str, moment: Moment, has_acted: bool) -> bool:
    if moment.phase in (Phase.PREP_FIRE, Phase.MOVEMENT, Phase.ADVANCING_FIRE, Phase.ADVANCE):
        return side == moment.side  # he may have sealed only to get dice, or to let the defender fire
    if has_acted:
        return False
    broken = [unit for unit in game.forces.broken if unit.side == side and unit.hex is not None]
    if moment.phase == Phase.RALLY:
        mendable = (weapon for weapon in game.position.marked(Marker.MALFUNCTIONED) if carrier_of(weapon))
        if any(weapon.side == side for weapon in mendable) or _may_recover(game, side):
            return True
        return any(_may_rally(game, unit, moment) for unit in broken)
    if moment.phase == Phase.ROUT:
        return any(Marker.DM in unit.marks and not unit.in_melee for unit in broken)
    if moment.phase == Phase.CLOSE_COMBAT:
        return bool(game.forces.contested)
    targets = game.forces.enemy_hexes(side) if side != moment.side else ()
    return any(could_fire_at(game, side, place, final=True) for place in targets)


def _may_recover(game: StarterKitGame, side: str) -> bool:
    for place in game.forces.held[side]:
        stack = game.position.at(place)
        loose = any(
            piece.is_weapon and not carrier_of(piece) and piece not in game.weapons.charges for piece in stack
        )
        if loose and any(unit.side == side and unit.is_infantry and unit.in_good_order for unit in stack):
            return True
    return False


def _may_rally(game: StarterKitGame, unit: Piece, moment: Moment) -> bool:
    stack = game.position.at(game.hex_of(unit))
    return unit.side == moment.side or unit.kind == Kind.CREW or any(each.is_leader for each in stack)
