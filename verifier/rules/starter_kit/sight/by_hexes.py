"""A line of sight, and how it is traced on a map that gives terrain hex by hex."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from verifier.hexes.coordinates import Hex, Hexside, adjacent, distance
from verifier.hexes.lines import Line, line_between
from verifier.maps.drawing import Patch
from verifier.rules.starter_kit.terrain import ORCHARD, Ground
from verifier.text.prose import listing

BLINDING_HINDRANCE = 6


class Sight(NamedTuple):
    range: int
    hedge_block: str | None  # the first hedge that blocks it, in words
    terrain_block: str | None  # the same of anything else; the players may overrule this
    hindrance: int
    hindrances: tuple[tuple[int, str], ...]  # one for each range at which there is any
    entry: tuple[Hexside, ...]  # the hexsides where the line enters the target's hex
    cover: Hexside | None  # a hedge among those
    touched: tuple[Hex, ...]  # every hex that the line meets, its ends included
    obstacles: Sequence[Hex | Hexside]  # where the blocks are
    hindering: Mapping[Hex, tuple[int, str]]  # every hindrance, counted or not
    # The rest is known only from a drawing.
    doubt: str | None = None  # what it passes so near that it is too close to call
    varies: bool = False  # whether its hindrance is too close to call
    shifted: tuple[int, ...] = ()  # the hindrance of each slight shift of the line that is clear
    on_road: bool | None = None  # whether it meets no trees in the target's hex; None if that is in doubt
    stops: tuple[Patch, ...] = ()  # what blocks it, or nearly does

    @property
    def is_clear(self) -> bool:
        return not (self.hedge_block or self.terrain_block or self.doubt)

    @property
    def block(self) -> str | None:
        return self.hedge_block or self.terrain_block

    def hindrance_text(self) -> str:
        return ", ".join(text for _, text in self.hindrances)


Block = tuple[int, str, tuple[Hex | Hexside, ...]]  # its range, in words, and where


class Screens(NamedTuple):
    """The hindrances that come and go. The game keeps these up to date."""

    smoke: Mapping[Hex, int]
    vehicles: set[Hex]  # where there is a vehicle or a wreck
    parked: Callable[[Hex], object]  # whether it hinders


def obstacles_at(ground: Ground, level: int) -> tuple[set[Hex], set[Hexside]]:
    """The hexes that block a line whose lower end is at this level; the hedges that do if both ends are."""
    effects = {place: _effect(ground, place, level, level) for place in ground.featured}
    hexes = {place for place, effect in effects.items() if effect and effect.blocks}
    return hexes, {side for side in ground.hedges if _hedge_level(ground, side) == level}


def sight_between(ground: Ground, viewer: Hex, target: Hex, screens: Screens) -> Sight:
    line = line_between(viewer, target)
    low, high = sorted((ground.level(viewer), ground.level(target)))
    blocks: list[Block] = []
    hindering: dict[Hex, tuple[int, str]] = {}

    def count(place: Hex) -> None:
        effect = _effect(ground, place, low, high)
        if effect and effect.blocks:
            blocks.append((distance(viewer, place), effect.text, (place,)))
        elif effect:
            hindering[place] = 1, effect.text

    for place in line.inside:
        if place in ground.featured:
            count(place)
    edges: list[Hex] = []
    for (left, right), _, _ in line.along:
        edges += left, right
        # Between two hexes, the line suffers only what both of them do.
        one, other = _effect(ground, left, low, high), _effect(ground, right, low, high)
        if one and other and one.blocks and other.blocks:
            blocks.append((distance(viewer, left), f"{one.text} and {other.text}", (left, right)))
        elif one and other and not (one.blocks or other.blocks):
            hindering[left], hindering[right] = (1, one.text), (1, other.text)
    # An orchard fills its hex, so it counts by itself wherever the line touches it. So does smoke.
    edges += line.grazed
    for place in edges:
        if ground.terrain(place) is ORCHARD and ground.level(place) <= low:
            count(place)
    hedges = hedges_in(ground, line, viewer, target)
    return summed_up(ground, line, (viewer, target), hedges, blocks, hindering, screens)


def summed_up(
    ground: Ground,
    line: Line,
    ends: tuple[Hex, Hex],
    hedges: "Hedges",
    blocks: list[Block],
    hindering: dict[Hex, tuple[int, str]],
    screens: Screens,
) -> Sight:
    """From what the ground puts in a line's way, each with its range or its hex, and the screens."""
    (viewer, target), names = ends, ground.grid.names
    for place in filter(screens.vehicles.__contains__, line.inside) if screens.vehicles else ():
        if screens.parked(place) and ground.level(viewer) == ground.level(target) == ground.level(place):
            hindering.setdefault(place, (1, f"vehicle in {names[place]}"))
    edges = [place for spine in line.along for place in spine.side]
    touched = tuple(dict.fromkeys((viewer, *line.inside, *edges, *line.grazed, target)))
    for place in touched if screens.smoke else ():
        if smoke := screens.smoke.get(place):
            amount, text = hindering.get(place, (0, ""))
            where = f"smoke in {names[place]}" + (", with 1 more for firing out" if place == viewer else "")
            hindering[place] = amount + smoke + (place == viewer), f"{text} and {where}" if text else where

    counted = _worst_at_each_range(viewer, hindering) if hindering else ()
    hindrance = sum([amount for amount, _ in counted])
    _, terrain_block, obstacles = min(blocks) if blocks else (0, None, ())
    if terrain_block is None and hindrance >= BLINDING_HINDRANCE:
        terrain_block = f"a hindrance of +{hindrance} ({listing(text for _, text in counted)})"
    cover = next(filter(ground.hedges.__contains__, line.entry), None)
    reach = distance(viewer, target)
    return Sight(
        reach,
        hedges.block,
        terrain_block,
        hindrance,
        counted,
        line.entry,
        cover,
        touched,
        hedges.sides or obstacles,
        hindering,
    )


def _worst_at_each_range(
    viewer: Hex, hindering: Mapping[Hex, tuple[int, str]]
) -> tuple[tuple[int, str], ...]:
    by_range: dict[int, tuple[int, str]] = {}
    for place, (amount, text) in hindering.items():
        reach = distance(viewer, place)
        worst, texts = by_range.get(reach, (0, ""))
        if amount >= worst:
            by_range[reach] = amount, f"{texts} or {text}" if amount == worst else text
    return tuple([by_range[reach] for reach in sorted(by_range)])


class _Effect(NamedTuple):
    blocks: bool  # or else it hinders
    text: str


def _effect(ground: Ground, place: Hex, low: int, high: int) -> _Effect | None:
    """What a hex does to a line between two levels."""
    level, terrain = ground.level(place), ground.terrain(place)
    if level > low:
        return _Effect(True, f"the hill in {ground.grid.names[place]}")
    if (
        level < low
        or not (terrain.blocks or terrain.hinders)
        or (low < high and terrain.hinders and terrain is not ORCHARD)
    ):
        return None
    blocks = terrain.blocks or (low < high and ground.orchards_in_leaf)
    return _Effect(blocks, f"{terrain.name} in {ground.grid.names[place]}")


def _hedge_level(ground: Ground, side: Hexside) -> int:
    return min(map(ground.level, side))


class Hedges(NamedTuple):
    block: str | None
    sides: tuple[Hexside, ...]  # those that block
    harmless: frozenset[Hexside]  # those that the sheet excuses, beside the sides of the two hexes


_NO_HEDGES = Hedges(None, (), frozenset())


def hedges_in(ground: Ground, line: Line, viewer: Hex, target: Hex) -> Hedges:
    """The hedge hexsides that a line meets, each taken as a line without width."""
    level = ground.level(viewer)
    if level != ground.level(target) or ground.hedges.isdisjoint(line.met):
        return _NO_HEDGES
    hedges = [side for side in line.met if side in ground.hedges and _hedge_level(ground, side) == level]
    harmless: set[Hexside] = set()
    for spine in line.along:
        of_viewer, of_target = (all(adjacent(end, place) for place in spine.side) for end in (viewer, target))
        if spine.side not in hedges or not (of_viewer or of_target):
            continue
        fork = spine.far_fork if of_viewer else spine.near_fork
        if of_viewer != of_target and all(side in ground.hedges for side in fork):
            three = listing(map(ground.grid.hexside_name, (spine.side, *fork)))
            return Hedges(f"the meeting of three hedges ({three})", (spine.side, *fork), frozenset())
        harmless.update((spine.side, *fork))
    for side in hedges:
        if side not in harmless:
            return Hedges(f"the hedge {ground.grid.hexside_name(side)}", (side,), frozenset(harmless))
    return Hedges(None, (), frozenset(harmless))
