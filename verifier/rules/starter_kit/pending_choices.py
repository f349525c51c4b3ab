"""What a side could still do, so that its opponent's mailing may not pass over it."""

from collections.abc import Sequence

from verifier.engine.grouping import able_group
from verifier.engine.sequence import Moment
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.armour.dispensers import could_make_smoke
from verifier.rules.starter_kit.armour.motion import could_try_for_motion
from verifier.rules.starter_kit.close_combat.turns import may_still_attack
from verifier.rules.starter_kit.fire.eligibility import could_fire, is_faultless
from verifier.rules.starter_kit.fire.group import SupposedShot
from verifier.rules.starter_kit.fire.turning import NO_TURNING
from verifier.rules.starter_kit.ordnance.panzerfaust import panzerfaust_of
from verifier.rules.starter_kit.ordnance.turn_entry import has_no_shot_left
from verifier.rules.starter_kit.rally.eligibility import RALLYING
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece, armour_in, carrier_of, infantry_in, vehicle_of


def way_to_interrupt(game: StarterKitGame, side: str, place: Hex, movers: Sequence[Piece]) -> str | None:
    """Something that it could do about these units, once they have moved into the hex."""
    if game.secrets.are_kept_by(side, game.entry):
        return "fire from hiding at"
    if _has_a_shot(game, side, place, SupposedShot(Phase.MOVEMENT, movers)):
        return "fire at"
    if not game.has_guns_or_armour:
        return None
    watchers = [
        unit
        for post in game.seen(place, game.forces.held[side])
        for unit in game.position.at(post)
        if unit.side == side and unit.in_good_order
    ]
    for vehicle in armour_in(watchers):
        if could_try_for_motion(game, vehicle, movers):
            return "try for Motion in answer to"
        if could_make_smoke(game, vehicle):
            return "make smoke in answer to"
    for unit in infantry_in(watchers):
        if unit.hex == place and not unit.is_pinned and armour_in(movers):
            return "use reaction fire on"
        if is_faultless(game, [panzerfaust_of(game, unit)], place, SupposedShot(Phase.MOVEMENT, movers)):
            return "fire a Panzerfaust at"
    return None


def first_firers(
    game: StarterKitGame, units: Sequence[Piece], place: Hex, movers: Sequence[Piece]
) -> list[Piece]:
    """The first that could fire at them alone, a gun if it can, and all that could join it."""
    supposed = SupposedShot(Phase.MOVEMENT, movers)
    if is_faultless(game, units, place, supposed):
        return list(units)
    singly = sorted(
        (unit for unit in units if not unit.is_leader), key=lambda unit: unit.kind is not Kind.GUN
    )
    return able_group(units, singly, lambda group: is_faultless(game, group, place, supposed))


def _has_a_shot(game: StarterKitGame, side: str, place: Hex, supposed: SupposedShot) -> bool:
    for post in game.seen(place, game.forces.held[side]):
        for unit in game.position.at(post):
            if unit.side == side and _is_ready(game, unit) and could_fire(game, unit, place, supposed):
                return True
    return False


def _is_ready(game: StarterKitGame, unit: Piece) -> bool:
    """A unit whose state is in doubt accuses nobody. Nor, in the first release, did a gun with no holder."""
    return unit.in_good_order or (
        unit.kind is Kind.BARE_GUN and not carrier_of(unit) and not game.on_earlier_terms
    )


def has_a_choice(game: StarterKitGame, side: str, moment: Moment, has_acted: bool) -> bool:
    if moment.phase in (Phase.PREP_FIRE, Phase.MOVEMENT, Phase.ADVANCING_FIRE, Phase.ADVANCE):
        return side == moment.side  # he may have sealed only to get dice, or to let the defender fire
    if has_acted:
        return False
    broken = [unit for unit in game.forces.broken if unit.side == side and unit.hex is not None]
    if game.secrets.are_kept_by(side, game.entry) and _could_act_from_hiding(side, moment, broken):
        return True
    if moment.phase == Phase.RALLY:
        mendable = (
            weapon
            for weapon in game.position.marked(Marker.MALFUNCTIONED)
            if carrier_of(weapon) or vehicle_of(weapon)
        )
        if any(weapon.side == side for weapon in mendable) or _may_recover(game, side):
            return True
        tried = game.phase.done if moment == game.now else ()
        return any(_may_rally(game, unit, moment) and (unit, RALLYING) not in tried for unit in broken)
    if moment.phase == Phase.ROUT:
        routs = game.phase.routs if moment == game.now else {}
        left = (unit for unit in broken if unit not in routs or routs[unit].unfinished)
        return any(Marker.DM in unit.marks and not unit.in_melee for unit in left)
    if moment.phase == Phase.CLOSE_COMBAT:
        if moment != game.now or game.on_earlier_terms:
            return bool(game.forces.contested)
        hexes = {*game.forces.contested, *game.phase.close_combats}
        return any(may_still_attack(game, place, side) for place in hexes)
    if side == moment.side:
        return False
    final_fire = SupposedShot(Phase.DEFENSIVE_FIRE)
    if any(_has_a_shot(game, side, place, final_fire) for place in game.forces.enemy_hexes(side)):
        return True
    return game.has_guns_or_armour and _has_another_use_for_defensive_fire(game, side)


def _could_act_from_hiding(side: str, moment: Moment, broken: Sequence[Piece]) -> bool:
    """From some place or other, since an answer that went by the true one would give it away."""
    if moment.phase == Phase.RALLY:
        return bool(broken)
    return side != moment.side and moment.phase in (Phase.DEFENSIVE_FIRE, Phase.CLOSE_COMBAT)


def _has_another_use_for_defensive_fire(game: StarterKitGame, side: str) -> bool:
    """A gun or a vehicle needs no enemy in sight to turn, to lay smoke or to acquire a hex."""
    pieces = [piece for place in game.forces.held[side] for piece in game.position.at(place)]
    mountings = (each for each in pieces if each.side == side and each.kind in (Kind.GUN, Kind.VEHICLE))
    if not all(has_no_shot_left.test(game, each, NO_TURNING) for each in mountings):
        return True
    final_fire = SupposedShot(Phase.DEFENSIVE_FIRE)
    return any(
        is_faultless(game, [panzerfaust_of(game, unit)], place, final_fire)
        for unit in infantry_in(pieces)
        if unit.side == side
        for place in game.seen(game.hex_of(unit), game.forces.enemy_hexes(side))
    )


def _may_recover(game: StarterKitGame, side: str) -> bool:
    for place in game.forces.held[side]:
        stack = game.position.at(place)
        loose = any(
            piece.is_weapon
            and not (carrier_of(piece) or piece.is_built_in)
            and piece not in game.weapons.charges
            for piece in stack
        )
        is_secret = game.secrets.are_kept_by(side, game.entry)
        seen = (unit for unit in stack if not (is_secret and game.is_concealed(unit)))
        if loose and any(unit.side == side and unit.is_infantry and unit.in_good_order for unit in seen):
            return True
    return False


def _may_rally(game: StarterKitGame, unit: Piece, moment: Moment) -> bool:
    stack = game.position.at(game.hex_of(unit))
    return unit.side == moment.side or unit.kind == Kind.CREW or any(each.is_leader for each in stack)
