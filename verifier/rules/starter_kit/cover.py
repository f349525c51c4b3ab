"""What shelters a target: its hex, a hedge, a height, a vehicle; and whether it is caught in the open."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.ruleset import View
from verifier.hexes.coordinates import Hex, Hexside, distance, hexside
from verifier.rules.starter_kit.sight.by_hexes import Sight
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.terrain import OPEN_GROUND, WOODS, Terrain
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing

_HEDGE_TEM = 1
_AIRBURST = -1
_ROAD = OPEN_GROUND._replace(name="the road")
_WEAPON_NAMES = {Kind.MORTAR: "a mortar", Kind.DC: "a demolition charge", Kind.FT: "a flamethrower"}


class Shot(NamedTuple):
    side: str
    weapon: Kind | None  # a mortar, a charge or a flamethrower; None for small arms
    target: Hex
    lines: dict[Hex, Sight]  # from each hex of firers that sees the target
    targets: Sequence[Piece]
    at_movers: bool
    source: Hex | None = None  # the hex that the movers came from


class Supposition(NamedTuple):
    """What is supposed of the matters in dispute."""

    firer_holds: bool | None = None  # None: as the replay has it
    broken_behind_hedge: bool = False
    on_road: bool = False  # the line finds the movers on a road through trees, clear of them


class Cover(NamedTuple):
    tem: int
    why: str
    ffmo: bool
    ffmo_why: str
    hedge: bool  # whether a hedge is among the modifiers, counted or not


def contested_hedges(shot: Shot) -> list[Hexside]:
    """The hedges that lie between the target and a firer in the next hex."""
    return [sight.cover for sight in shot.lines.values() if sight.range == 1 and sight.cover]


def with_other_holder(game: StarterKitGame, shot: Shot, supposed: Supposition) -> Supposition:
    """The hedges in dispute, as they would be if the other side held them."""
    holds = all(game.advantages.holder(hedge) == shot.side for hedge in contested_hedges(shot))
    return supposed._replace(firer_holds=not holds)


def cover_of(game: StarterKitGame, shot: Shot, supposed: Supposition) -> Cover:
    terrain = _ROAD if supposed.on_road else game.ground.terrain(shot.target)
    hedge, lost = _hedge_cover(game, shot, supposed)
    shelters = [(terrain.tem, terrain.name)] if terrain.tem else []
    remarks = []
    if hedge:
        name = f"the hedge {game.grid.hexside_name(hedge)}"
        if shot.weapon is None:
            shelters.append((_HEDGE_TEM, name))
        else:
            remarks.append(f"{name} gives nothing against {_WEAPON_NAMES[shot.weapon]}")
    elif lost:
        remarks.append(
            f"the hedge {game.grid.hexside_name(lost)} does not count, since the firer holds the advantage"
        )
    if shot.weapon != Kind.MORTAR and _has_height(game, shot):
        shelters.append((1, "height advantage"))
    if (vehicle := game.forces.parked_in(shot.target)) and any(unit.is_infantry for unit in shot.targets):
        shelters.append((1, f"the vehicle {vehicle.id}"))

    tem, why = max(shelters, key=lambda shelter: shelter[0], default=(0, terrain.name))
    if len(shelters) > 1:
        why += f", not added to {listing(name for _, name in shelters if name != why)}"
    if shot.weapon == Kind.MORTAR and game.ground.terrain(shot.target) is WOODS:
        tem, why = _AIRBURST, "an airburst in woods"
    elif shot.weapon == Kind.FT:
        tem, why = 0, "no TEM counts against a flamethrower"
    cancelled = _ffmo_cancelled(game, shot, terrain, hedge, shelters)
    return Cover(
        tem,
        "; ".join([why, *remarks]),
        cancelled is None,
        cancelled or "it is moving in open ground",
        hedge is not None and shot.weapon is None,
    )


def _hedge_cover(
    game: StarterKitGame, shot: Shot, supposed: Supposition
) -> tuple[Hexside | None, Hexside | None]:
    """A hedge that covers the target against any one firer; and one that the advantage cancels."""
    lost = None
    for sight in shot.lines.values():
        if sight.cover is None:
            continue
        steady = any(unit.in_good_order for unit in game.position.enemies_at(shot.target, shot.side))
        holds = (
            game.advantages.holder(sight.cover) == shot.side
            if supposed.firer_holds is None
            else supposed.firer_holds
        )
        if sight.range == 1 and holds and (steady or not supposed.broken_behind_hedge):
            lost = sight.cover
        else:
            return sight.cover, None
    return None, lost


def _has_height(game: StarterKitGame, shot: Shot) -> bool:
    ground, source = game.ground, shot.source
    if not ground.level(shot.target):
        return False
    climbed = (
        hexside(source, shot.target)
        if shot.at_movers and source and ground.climbs(source, shot.target)
        else None
    )
    return any(
        ground.level(viewer) < ground.level(shot.target) and climbed not in sight.entry
        for viewer, sight in shot.lines.items()
    )


def _ffmo_cancelled(
    game: StarterKitGame, shot: Shot, terrain: Terrain, hedge: Hexside | None, shelters: list[tuple[int, str]]
) -> str | None:
    if not shot.at_movers or not any(unit.is_infantry for unit in shot.targets):
        return "the target is not moving infantry"
    if all(Marker.PINNED in unit.marks for unit in shot.targets):
        return "the target is pinned"
    if terrain not in (OPEN_GROUND, _ROAD):
        return f"{terrain.name} is not open ground"
    if hedge:
        return f"the hedge {game.grid.hexside_name(hedge)} cancels it"
    if shelters:
        return f"{shelters[0][1]} cancels it"
    return "a hindrance cancels it" if any(sight.hindrances for sight in shot.lines.values()) else None


def describe_line(game: StarterKitGame, viewer: Hex, target: Hex, sight: Sight) -> str:
    line = f"{game.names[viewer]} to {game.names[target]}: range {sight.range}"
    if sight.doubt:
        line += f", too close to call ({sight.doubt}); on the line itself"
    if sight.block:
        return f"{line}, blocked by {sight.block}"
    hindrances = f" ({sight.hindrance_text()})" if sight.hindrances else ""
    hindrances += ", which is too close to call" * sight.varies
    return f"{line}, clear, hindrance {sight.hindrance}{hindrances}"


def glance_between(game: StarterKitGame, viewer: Hex, target: Hex) -> View:
    if game.sights.is_plainly_blocked(viewer, target):
        return View(distance(viewer, target), True, 0, 0, ())
    sight = game.sight(viewer, target)
    blocked = sight.block is not None
    return View(sight.range, blocked, 0 if blocked else sight.hindrance, 0, (), sight.doubt is not None)


def view_between(game: StarterKitGame, viewer: Hex, target: Hex) -> View:
    """Sight, and the cover against small arms, for whoever stands in the viewer's hex."""
    sight = game.sight(viewer, target)
    workings = [describe_line(game, viewer, target, sight)]
    if sight.block:
        return View(sight.range, True, 0, 0, workings, sight.doubt is not None, sight.stops)
    side = next((unit.side for unit in game.position.at(viewer) if unit.in_good_order), "")
    shot = Shot(side, None, target, {viewer: sight}, game.position.enemies_at(target, side), False)
    cover = cover_of(game, shot, Supposition(None, game.options.get("broken_behind_hedge", False)))
    workings.append(f"cover: TEM {cover.tem:+} ({cover.why})")
    for hedge in contested_hedges(shot):
        known = hedge in game.advantages.holds
        workings.append(
            game.advantages.history(hedge)
            if known
            else "the hedge does not count if the firer holds the advantage"
        )
    return View(
        sight.range, False, sight.hindrance, cover.tem, workings, sight.doubt is not None, sight.stops
    )
