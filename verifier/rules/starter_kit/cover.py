"""What shelters a target: its hex, a hedge, a height, a vehicle; and whether it is caught in the open."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.conditions import cites
from verifier.engine.evidence import Mark, Overlay, Ray
from verifier.engine.ruleset import View
from verifier.hexes.coordinates import Hex, Hexside, distance, hexside
from verifier.rules.starter_kit.hedges import sheet
from verifier.rules.starter_kit.hedges.sheet import HEDGE_TEM, Shelter
from verifier.rules.starter_kit.sight.sight import Sight
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.terrain import OPEN_GROUND, ORCHARD, WOODS, Terrain
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.prose import listing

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
    sole_shelter: Piece | None = None  # a vehicle, if that is all the cover there is


def is_seen_on_road(game: StarterKitGame, shot: Shot) -> bool | None:
    """Whether movers who came by road are seen on it, clear of the trees. None if that cannot arise.

    Where the drawing does not settle it, a line that comes in along the road is taken to stay on it.
    """
    ground = game.ground
    if not shot.at_movers or ground.terrain(shot.target) not in (WOODS, ORCHARD):
        return None
    return all(
        any(map(ground.has_road_at, sight.entry)) if sight.on_road is None else sight.on_road
        for sight in shot.lines.values()
    )


def contested_hedges(shot: Shot) -> list[Hexside]:
    """The hedges that lie between the target and a firer in the next hex."""
    return [sight.cover for sight in shot.lines.values() if sight.range == 1 and sight.cover]


def with_other_holder(game: StarterKitGame, shot: Shot, supposed: Supposition) -> Supposition:
    """The hedges in dispute, as they would be if the other side held them."""
    holds = all(game.advantages.holder(hedge) == shot.side for hedge in contested_hedges(shot))
    return supposed._replace(firer_holds=not holds)


def cover_of(game: StarterKitGame, shot: Shot, supposed: Supposition) -> Cover:
    in_hex = game.ground.terrain(shot.target)
    terrain = _ROAD if supposed.on_road else in_hex
    hedge, remark = _hedge_cover(game, shot, supposed)
    hedge_counts = hedge is not None and sheet.gives_tem_against(shot.weapon)
    shelters = [(terrain.tem, terrain.name)] if terrain.tem else []
    if hedge and hedge_counts:
        shelters.append((HEDGE_TEM, _named(game, hedge)))
    if has_height_advantage(game, shot):
        shelters.append((1, "height advantage"))
    if vehicle := sheltering_vehicle(game, shot):
        shelters.append((1, f"the vehicle {vehicle.id}"))

    tem, why = sheet.best_shelter(shelters) if shelters else (0, terrain.name)
    if len(shelters) > 1:
        why += f", not added to {listing(name for _, name in shelters if name != why)}"
    if sheet.is_airburst(in_hex, shot.weapon):
        tem, why = _AIRBURST, "an airburst in woods"
    elif ignores_tem(shot.weapon):
        tem, why = 0, "no TEM counts against a flamethrower"
    if remark:
        why += f"; {remark}"
    no_ffmo = why_no_ffmo(game, shot, terrain, hedge, shelters)
    sole = vehicle if len(shelters) == 1 else None
    return Cover(tem, why, no_ffmo is None, no_ffmo or "it is moving in open ground", hedge_counts, sole)


def _named(game: StarterKitGame, hedge: Hexside) -> str:
    return f"the hedge {game.grid.hexside_name(hedge)}"


def _hedge_cover(game: StarterKitGame, shot: Shot, supposed: Supposition) -> tuple[Hexside | None, str]:
    """The hedge that covers the target; and why a hedge gives no TEM, if one does not."""
    hedged = [sight for sight in shot.lines.values() if sight.cover]
    if not hedged:
        return None, ""
    hedge = sheet.cover_against_group(_cover_against(game, shot, sight, supposed) for sight in hedged)
    if hedge is None:
        assert hedged[-1].cover
        return None, f"{_named(game, hedged[-1].cover)} does not count, since the firer holds the advantage"
    if shot.weapon and not sheet.gives_tem_against(shot.weapon):
        return hedge, f"{_named(game, hedge)} gives nothing against {_WEAPON_NAMES[shot.weapon]}"
    return hedge, ""


def _cover_against(game: StarterKitGame, shot: Shot, sight: Sight, supposed: Supposition) -> Hexside | None:
    assert sight.cover
    firer_holds = supposed.firer_holds
    if firer_holds is None:
        firer_holds = game.advantages.holder(sight.cover) == shot.side
    if not sheet.is_lost_to_advantage(sight.range, firer_holds=firer_holds):
        return sight.cover
    # The sheet speaks only of Good Order units, so the scenario may let others keep their cover.
    steady = any(unit.in_good_order for unit in game.position.enemies_at(shot.target, shot.side))
    return sight.cover if supposed.broken_behind_hedge and not steady else None


@cites("Starter Kit 1.1.1")
def has_height_advantage(game: StarterKitGame, shot: Shot) -> bool:
    """A target has +1 against fire from below, unless from a mortar or over the hexside that it climbed."""
    ground, source = game.ground, shot.source
    if shot.target not in ground.levels or shot.weapon is Kind.MORTAR:
        return False
    climbed = None
    if shot.at_movers and source and ground.climbs(source, shot.target):
        climbed = hexside(source, shot.target)
    return any(
        ground.level(viewer) < ground.level(shot.target) and climbed not in sight.entry
        for viewer, sight in shot.lines.items()
    )


@cites("Starter Kit 7.4")
def sheltering_vehicle(game: StarterKitGame, shot: Shot) -> Piece | None:
    """A vehicle or wreck that stands still gives +1 to infantry in its hex."""
    vehicle = game.forces.parked_in(shot.target)
    if vehicle and vehicle.side == shot.side and shot.target in shot.lines:
        return None  # it is the firer
    return vehicle if vehicle and any(unit.is_infantry for unit in shot.targets) else None


@cites("Starter Kit 4.2")
def ignores_tem(weapon: Kind | None) -> bool:
    """No TEM counts against a flamethrower."""
    return weapon is Kind.FT


@cites("Starter Kit 3.3.3")
def why_no_ffmo(
    game: StarterKitGame, shot: Shot, terrain: Terrain, hedge: Hexside | None, shelters: Sequence[Shelter]
) -> str | None:
    """FFMO is for unpinned infantry that moves in open ground, with no shelter and no hindrance."""
    if not shot.at_movers or not any(unit.is_infantry for unit in shot.targets):
        return "the target is not moving infantry"
    if all(unit.is_pinned for unit in shot.targets):
        return "the target is pinned"
    if terrain not in (OPEN_GROUND, _ROAD):
        return f"{terrain.name} is not open ground"
    if sheet.cancels_ffmo(hedge):
        assert hedge
        return f"{_named(game, hedge)} cancels it"
    if shelters:
        return f"{shelters[0][1]} cancels it"
    return "a hindrance cancels it" if any(sight.cancels_ffmo for sight in shot.lines.values()) else None


def describe_line(game: StarterKitGame, viewer: Hex, target: Hex, sight: Sight) -> str:
    line = f"{game.names[viewer]} to {game.names[target]}: range {sight.range}"
    if sight.doubt:
        line += f", too close to call ({sight.doubt}); on the line itself"
    if sight.block:
        return f"{line}, blocked by {sight.block}"
    hindrances = f" ({sight.hindrance_text()})" if sight.hindrances else ""
    if sight.varies:
        hindrances += ", which is too close to call"
    return f"{line}, clear, hindrance {sight.hindrance}{hindrances}"


def line_overlays(viewer: Hex, target: Hex, sight: Sight, contested: Sequence[Hexside]) -> Iterator[Overlay]:
    """A line, and what blocks and hinders it. A `contested` hedge is left to be shown with its holder."""
    yield Ray("close" if sight.doubt else "blocked" if sight.block else "clear", viewer, target)
    if words := sight.doubt or sight.block:
        yield from (Mark("obstacle", place, words=words) for place in sight.obstacles)
    for place, (amount, words) in sight.hindering.items():
        yield Mark("hindrance", place, f"+{amount}", words)
    if sight.cover and not sight.block and sight.cover not in contested:
        yield Mark("hold", sight.cover, words="the line enters the target's hex across this hedge")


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
        line = list(line_overlays(viewer, target, sight, ()))
        return View(sight.range, True, 0, 0, workings, sight.doubt is not None, sight.stops, line)
    side = next((unit.side for unit in game.position.at(viewer) if unit.in_good_order), "")
    shot = Shot(side, None, target, {viewer: sight}, game.position.enemies_at(target, side), False)
    cover = cover_of(game, shot, Supposition(None, game.options.get("broken_behind_hedge", False)))
    workings.append(f"cover: TEM {cover.tem:+} ({cover.why})")
    contested = contested_hedges(shot)
    line = [*line_overlays(viewer, target, sight, contested), *map(game.advantages.evidence, contested)]
    for hedge in contested:
        if hedge in game.advantages.holds:
            workings.append(game.advantages.history(hedge))
        else:
            workings.append("the hedge does not count if the firer holds the advantage")
    return View(
        sight.range, False, sight.hindrance, cover.tem, workings, sight.doubt is not None, sight.stops, line
    )
