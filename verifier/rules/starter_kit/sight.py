"""Line of sight on a map that gives terrain hex by hex."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache, partial
from typing import NamedTuple

from verifier.hexes.coordinates import Hex, Hexside, adjacent, distance
from verifier.hexes.lines import Line, line_between, runs_into
from verifier.prose import listing
from verifier.rules.starter_kit.ground import ORCHARD, Ground

BLINDING_HINDRANCE = 6
_MOST_REMEMBERED = 200_000


class Sight(NamedTuple):
    range: int
    hedge_block: str | None  # the first hedge that blocks it, in words
    terrain_block: str | None  # the same of anything else; the players may overrule this
    hindrance: int
    hindrances: tuple[tuple[int, str], ...]  # one for each range at which there is any
    entry: tuple[Hexside, ...]  # the hexsides where the line enters the target's hex
    cover: Hexside | None  # a hedge among those
    touched: tuple[Hex, ...]  # every hex that the line meets, its ends included

    @property
    def block(self) -> str | None:
        return self.hedge_block or self.terrain_block

    def hindrance_text(self) -> str:
        return ", ".join(text for _, text in self.hindrances)


class Screens(NamedTuple):
    """The hindrances that come and go. The game keeps these up to date."""

    smoke: Mapping[Hex, int]
    vehicles: set[Hex]  # where there is a vehicle or a wreck
    parked: Callable[[Hex], object]  # whether it hinders


_NO_SCREENS = Screens({}, set(), lambda place: None)


class Sights:
    """The ground never changes, so a line that meets no screen is judged only once."""

    def __init__(self, ground: Ground, screens: Screens) -> None:
        self._ground, self._screens = ground, screens
        self._bare: dict[tuple[Hex, Hex], Sight] = {}
        # From each hex: those that have been looked at, and which of them the bare ground leaves clear.
        self._looked_at: defaultdict[Hex, set[Hex]] = defaultdict(set)
        self._clear: defaultdict[Hex, set[Hex]] = defaultdict(set)
        self._obstacles = cache(partial(_obstacles_at, ground))
        self._remembered = 0

    def _make_room(self) -> None:
        if self._remembered > _MOST_REMEMBERED:
            self._remembered = 0
            self._bare.clear()
            self._looked_at.clear()
            self._clear.clear()

    def _unscreened(self, viewer: Hex, target: Hex) -> Sight:
        sight = self._bare.get((viewer, target))
        if sight is None:
            self._remembered += 1
            sight = self._bare[viewer, target] = sight_between(self._ground, viewer, target, _NO_SCREENS)
        return sight

    def between(self, viewer: Hex, target: Hex) -> Sight:
        self._make_room()
        sight, (smoke, vehicles, _) = self._unscreened(viewer, target), self._screens
        if vehicles.isdisjoint(sight.touched[1:-1]) and (not smoke or smoke.keys().isdisjoint(sight.touched)):
            return sight
        return sight_between(self._ground, viewer, target, self._screens)

    def seen(self, viewer: Hex, hexes: Set[Hex]) -> set[Hex]:
        """Those that are in sight."""
        self._make_room()
        looked_at, clear = self._looked_at, self._clear
        for target in hexes - looked_at[viewer]:
            self._remembered += 1
            looked_at[viewer].add(target)
            looked_at[target].add(viewer)
            if not self._is_blocked(viewer, target):
                clear[viewer].add(target)
                clear[target].add(viewer)
        found = clear[viewer].intersection(hexes)
        if found and (self._screens.smoke or self._screens.vehicles):
            return {target for target in found if not self._is_blinded(viewer, target)}
        return found

    def _is_blocked(self, viewer: Hex, target: Hex) -> bool:
        """By the bare ground. Most long lines are plainly blocked, which is quick to tell."""
        here, there = self._ground.level(viewer), self._ground.level(target)
        hexes, hedges = self._obstacles(min(here, there))
        if runs_into(viewer, target, hexes, hedges if here == there else frozenset()):
            return True
        return self._unscreened(viewer, target).block is not None

    def _is_blinded(self, viewer: Hex, target: Hex) -> bool:
        """Whether the screens block a line that the ground leaves clear."""
        smoke, vehicles, _ = self._screens
        if not smoke and distance(viewer, target) <= BLINDING_HINDRANCE:
            return False
        sight = self._unscreened(viewer, target)
        worst = sight.hindrance + len(vehicles.intersection(sight.touched))
        return (bool(smoke) or worst >= BLINDING_HINDRANCE) and self.between(viewer, target).block is not None


def _obstacles_at(ground: Ground, level: int) -> tuple[set[Hex], set[Hexside]]:
    """The hexes that block a line whose lower end is at this level; the hedges that do if both ends are."""
    effects = {place: _effect(ground, place, level, level) for place in ground.featured}
    hexes = {place for place, effect in effects.items() if effect and effect.blocks}
    return hexes, {side for side in ground.hedges if _hedge_level(ground, side) == level}


def sight_between(ground: Ground, viewer: Hex, target: Hex, screens: Screens) -> Sight:
    line, names = line_between(viewer, target), ground.grid.names
    low, high = sorted((ground.level(viewer), ground.level(target)))
    hedge_block = None
    if low == high and not ground.hedges.isdisjoint(line.met):
        hedge_block = next(_blocking_hedges(ground, line, viewer, target, low), None)
    blocks: list[tuple[int, str]] = []
    hindering: dict[Hex, tuple[int, str]] = {}

    def count(place: Hex) -> None:
        effect = _effect(ground, place, low, high)
        if effect and effect.blocks:
            blocks.append((distance(viewer, place), effect.text))
        elif effect:
            hindering[place] = 1, effect.text

    for place in line.inside:
        if place in ground.featured:
            count(place)
        if place in screens.vehicles and screens.parked(place) and low == high == ground.level(place):
            hindering.setdefault(place, (1, f"vehicle in {names[place]}"))
    edges: list[Hex] = []
    for (left, right), _, _ in line.along:
        edges += left, right
        # Between two hexes, the line suffers only what both of them do.
        one, other = _effect(ground, left, low, high), _effect(ground, right, low, high)
        if one and other and one.blocks and other.blocks:
            blocks.append((distance(viewer, left), f"{one.text} and {other.text}"))
        elif one and other and not (one.blocks or other.blocks):
            hindering[left], hindering[right] = (1, one.text), (1, other.text)
    # An orchard fills its hex, so it counts by itself wherever the line touches it. So does smoke.
    edges += line.grazed
    for place in edges:
        if ground.terrain(place) is ORCHARD and ground.level(place) <= low:
            count(place)
    touched = tuple(dict.fromkeys((viewer, *line.inside, *edges, target)))
    for place in touched if screens.smoke else ():
        if smoke := screens.smoke.get(place):
            amount, text = hindering.get(place, (0, ""))
            where = f"smoke in {names[place]}" + (", with 1 more for firing out" if place == viewer else "")
            hindering[place] = amount + smoke + (place == viewer), f"{text} and {where}" if text else where

    counted = _worst_at_each_range(viewer, hindering) if hindering else ()
    hindrance = sum([amount for amount, _ in counted])
    terrain_block = min(blocks)[1] if blocks else None
    if terrain_block is None and hindrance >= BLINDING_HINDRANCE:
        terrain_block = f"a hindrance of +{hindrance} ({listing(text for _, text in counted)})"
    cover = next(filter(ground.hedges.__contains__, line.entry), None)
    reach = distance(viewer, target)
    return Sight(reach, hedge_block, terrain_block, hindrance, counted, line.entry, cover, touched)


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


def _blocking_hedges(ground: Ground, line: Line, viewer: Hex, target: Hex, level: int) -> Iterator[str]:
    hedges = [side for side in line.met if side in ground.hedges and _hedge_level(ground, side) == level]
    harmless: set[Hexside] = set()
    for spine in line.along:
        of_viewer, of_target = (all(adjacent(end, place) for place in spine.side) for end in (viewer, target))
        if spine.side not in hedges or not (of_viewer or of_target):
            continue
        fork = spine.far_fork if of_viewer else spine.near_fork
        if of_viewer != of_target and all(side in ground.hedges for side in fork):
            three = listing(map(ground.grid.hexside_name, (spine.side, *fork)))
            yield f"the meeting of three hedges ({three})"
        else:
            harmless.update((spine.side, *fork))
    for side in hedges:
        if side not in harmless:
            yield f"the hedge {ground.grid.hexside_name(side)}"
