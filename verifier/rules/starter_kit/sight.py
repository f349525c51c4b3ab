"""Line of sight on a map that gives terrain hex by hex."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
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
    hindrances: tuple[tuple[int, str], ...]  # one for each range at which there is any
    entry: tuple[Hexside, ...]  # the hexsides where the line enters the target's hex
    cover: Hexside | None  # a hedge among those
    touched: tuple[Hex, ...]  # every hex that the line meets, its ends included

    @property
    def block(self) -> str | None:
        return self.hedge_block or self.terrain_block

    @property
    def hindrance(self) -> int:
        return sum([amount for amount, _ in self.hindrances])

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
        self._blocked: defaultdict[Hex, dict[Hex, bool]] = defaultdict(dict)  # by the bare ground
        self._remembered = 0

    def _make_room(self) -> None:
        self._remembered += 1
        if self._remembered > _MOST_REMEMBERED:
            self._remembered = 0
            self._bare.clear()
            self._blocked.clear()

    def _unscreened(self, viewer: Hex, target: Hex) -> Sight:
        sight = self._bare.get((viewer, target))
        if sight is None:
            self._make_room()
            sight = self._bare[viewer, target] = sight_between(self._ground, viewer, target, _NO_SCREENS)
        return sight

    def between(self, viewer: Hex, target: Hex) -> Sight:
        sight, (smoke, vehicles, _) = self._unscreened(viewer, target), self._screens
        if vehicles.isdisjoint(sight.touched[1:-1]) and (not smoke or smoke.keys().isdisjoint(sight.touched)):
            return sight
        return sight_between(self._ground, viewer, target, self._screens)

    def seen(self, viewer: Hex, hexes: Iterable[Hex]) -> list[Hex]:
        """Those that are in sight. Most long lines are plainly blocked, which is quick to tell."""
        blocked, found = self._blocked[viewer], []
        for target in hexes:
            if target not in blocked:
                self._make_room()
                blocked[target] = self._blocked[target][viewer] = self._is_blocked(viewer, target)
            if not blocked[target] and not self._is_blinded(viewer, target):
                found.append(target)
        return found

    def _is_blocked(self, viewer: Hex, target: Hex) -> bool:
        ground = self._ground
        is_low = not (ground.level(viewer) or ground.level(target))
        if is_low and runs_into(viewer, target, ground.low_obstacles, ground.low_hedges):
            return True
        return self._unscreened(viewer, target).block is not None

    def _is_blinded(self, viewer: Hex, target: Hex) -> bool:
        """Whether the screens block a line that the ground leaves clear."""
        smoke, vehicles, _ = self._screens
        if not smoke and (not vehicles or distance(viewer, target) <= BLINDING_HINDRANCE):
            return False
        sight = self._unscreened(viewer, target)
        worst = sight.hindrance + len(vehicles.intersection(sight.touched))
        return (bool(smoke) or worst >= BLINDING_HINDRANCE) and self.between(viewer, target).block is not None


def sight_between(ground: Ground, viewer: Hex, target: Hex, screens: Screens) -> Sight:
    line, names = line_between(viewer, target), ground.grid.names
    low, high = sorted((ground.level(viewer), ground.level(target)))
    hedge_block = next(_blocking_hedges(ground, line, viewer, target, low), None) if low == high else None
    blocks: list[tuple[int, str]] = []
    hindering: dict[Hex, tuple[int, str]] = {}

    def count(*hexes: Hex) -> None:
        """Hexes on one stretch of the line: the one that it crosses, or the two that it runs between."""
        effects = [effect for place in hexes if (effect := _effect(ground, place, low, high))]
        if len(effects) < len(hexes):
            return
        if all(effect.blocks for effect in effects):
            blocks.append((distance(viewer, hexes[0]), " and ".join(effect.text for effect in effects)))
        elif not any(effect.blocks for effect in effects):
            hindering.update((place, (1, effect.text)) for place, effect in zip(hexes, effects, strict=True))

    for place in line.inside:
        count(place)
        if place in screens.vehicles and screens.parked(place) and low == high == ground.level(place):
            hindering.setdefault(place, (1, f"vehicle in {names[place]}"))
    for spine in line.along:
        count(*spine.side)
    # An orchard fills its hex, so it counts by itself wherever the line touches it. So does smoke.
    edges = (*(place for spine in line.along for place in spine.side), *line.grazed)
    for place in edges:
        if ground.terrain(place) is ORCHARD and ground.level(place) <= low:
            count(place)
    touched = tuple(dict.fromkeys((viewer, *line.inside, *edges, target)))
    for place in touched if screens.smoke else ():
        if smoke := screens.smoke.get(place):
            amount, text = hindering.get(place, (0, ""))
            where = f"smoke in {names[place]}" + (", with 1 more for firing out" if place == viewer else "")
            hindering[place] = amount + smoke + (place == viewer), f"{text} and {where}" if text else where

    counted = _worst_at_each_range(viewer, hindering)
    terrain_block = min(blocks)[1] if blocks else None
    if terrain_block is None and (hindrance := sum(amount for amount, _ in counted)) >= BLINDING_HINDRANCE:
        terrain_block = f"a hindrance of +{hindrance} ({listing(text for _, text in counted)})"
    cover = next((side for side in line.entry if side in ground.hedges), None)
    return Sight(distance(viewer, target), hedge_block, terrain_block, counted, line.entry, cover, touched)


def _worst_at_each_range(
    viewer: Hex, hindering: Mapping[Hex, tuple[int, str]]
) -> tuple[tuple[int, str], ...]:
    by_range: dict[int, list[tuple[int, str]]] = {}
    for place, hindrance in hindering.items():
        by_range.setdefault(distance(viewer, place), []).append(hindrance)
    counted = []
    for _, level in sorted(by_range.items()):
        worst = max(amount for amount, _ in level)
        counted.append((worst, " or ".join(text for amount, text in level if amount == worst)))
    return tuple(counted)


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


def _blocking_hedges(ground: Ground, line: Line, viewer: Hex, target: Hex, level: int) -> Iterator[str]:
    hedges = [side for side in line.met if side in ground.hedges and min(map(ground.level, side)) == level]
    if not hedges:
        return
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
