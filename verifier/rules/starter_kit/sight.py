"""Line of sight on a map that gives terrain hex by hex."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from verifier.hexes.coordinates import Hex, Hexside, adjacent, distance
from verifier.hexes.lines import Line, line_between
from verifier.prose import listing
from verifier.rules.starter_kit.ground import ORCHARD, Ground

BLINDING_HINDRANCE = 6


class Sight(NamedTuple):
    range: int
    hedge_block: str | None  # the first hedge that blocks it, in words
    terrain_block: str | None  # the same of anything else; the players may overrule this
    hindrances: tuple[str, ...]  # each is worth 1
    entry: tuple[Hexside, ...]  # the hexsides where the line enters the target's hex
    cover: Hexside | None  # a hedge among those

    @property
    def block(self) -> str | None:
        return self.hedge_block or self.terrain_block


def sight_between(ground: Ground, viewer: Hex, target: Hex, parked: Callable[[Hex], object]) -> Sight:
    """`parked` says whether a hex holds a vehicle that hinders."""
    line = line_between(viewer, target)
    low, high = sorted((ground.level(viewer), ground.level(target)))
    hedge_block = next(_blocking_hedges(ground, line, viewer, target, low), None) if low == high else None
    blocks: list[tuple[int, str]] = []
    hindrances: dict[int, list[str]] = {}

    def count(*hexes: Hex) -> None:
        """Hexes on one stretch of the line: the one that it crosses, or the two that it runs between."""
        effects = [_effect(ground, place, low, high) for place in hexes]
        reach = distance(viewer, hexes[0])
        if all(effect and effect.blocks for effect in effects):
            blocks.append((reach, " and ".join(effect.text for effect in effects if effect)))
        elif all(effect and not effect.blocks for effect in effects):
            hindrances.setdefault(reach, []).extend(effect.text for effect in effects if effect)

    for place in line.inside:
        count(place)
        if low == high == ground.level(place) and parked(place):
            hindrances.setdefault(distance(viewer, place), []).append(
                f"vehicle in {ground.grid.names[place]}"
            )
    for spine in line.along:
        count(*spine.side)
    # An orchard fills its hex, so it counts by itself wherever the line touches it.
    for place in (*(place for spine in line.along for place in spine.side), *line.grazed):
        if ground.terrain(place) is ORCHARD and ground.level(place) <= low:
            count(place)

    counted = tuple(" or ".join(dict.fromkeys(hindrances[reach])) for reach in sorted(hindrances))
    terrain_block = min(blocks)[1] if blocks else None
    if terrain_block is None and len(counted) >= BLINDING_HINDRANCE:
        terrain_block = f"a hindrance of +{len(counted)} ({listing(counted)})"
    cover = next((side for side in line.entry if side in ground.hedges), None)
    return Sight(distance(viewer, target), hedge_block, terrain_block, counted, line.entry, cover)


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
