"""What the drawing on a board does to a line of sight."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from verifier.hexes.coordinates import Hex, Hexside, adjacent, distance
from verifier.hexes.lines import Line, line_between
from verifier.maps.drawing import Patch
from verifier.rules.starter_kit.sight.by_hexes import Block, Screens, Sight, hedges_in, summed_up
from verifier.rules.starter_kit.terrain import ORCHARD, TERRAIN, Ground


def drawn_sight(ground: Ground, viewer: Hex, target: Hex, screens: Screens) -> Sight:
    """Artwork blocks only if it shows on both sides of the line. It is close if a shift would differ."""
    assert ground.drawing
    line, ends = line_between(viewer, target), (viewer, target)
    hedges = hedges_in(ground, line, viewer, target)
    tracing = Tracing(ground, viewer, target, line, hedges.harmless)
    threads: list[Thread] = []
    sights: list[Sight] = []

    def stretch(drawn: Sequence[Set[Patch]]) -> None:
        for index, patches in enumerate(drawn):
            thread = threads[-1] if index and patches == drawn[index - 1] else tracing.follow(patches)
            if index and thread[:2] == threads[-1][:2]:
                sights.append(sights[-1])
            else:
                blocks: list[Block] = [
                    (distance(viewer, patch.hex), _text(ground, patch), (patch.hexside or patch.hex,))
                    for patch in thread.blocks
                ]
                hindering = {patch.hex: (1, _text(ground, patch)) for patch in thread.hindrances}
                sights.append(summed_up(ground, line, ends, hedges, blocks, hindering, screens))
            threads.append(thread)

    stretch(ground.drawing.threads(viewer, target))
    if not hedges.block and all(sight.block for sight in sights) and not _share_a_block(threads):
        stretch(ground.drawing.inner_threads(viewer, target))  # there may be a gap between two obstacles
    blocked = [sight for sight in sights if sight.block]
    clear = [sight.hindrance for sight in sights if not sight.block]
    main = min(sights[1:3], key=lambda sight: (sight.block is not None, sight.hindrance))
    stops = [Patch("hedge", 0, side[0], side) for side in hedges.sides]
    stops += sorted({patch for thread in threads for patch in thread.blocks}, key=_order)
    return main._replace(
        doubt=blocked[0].block if blocked and clear else None,
        obstacles=main.obstacles if main.block or not blocked else blocked[0].obstacles,
        varies=len(set(clear)) > 1,
        shifted=tuple(clear),
        on_road=threads[0].is_on_road if len({thread.is_on_road for thread in threads}) == 1 else None,
        stops=tuple(stops),
    )


def _share_a_block(threads: Sequence["Thread"]) -> bool:
    return any(all(patch in thread.blocks for thread in threads) for patch in threads[0].blocks)


def _order(patch: Patch) -> tuple[Hex, str, int, Hexside]:
    return patch.hex, patch.kind, patch.level, patch.hexside or (0, 0)


def _text(ground: Ground, patch: Patch) -> str:
    if patch.hexside:
        return f"the drawing of the hedge {'-'.join(map(ground.grid.drawn_name, patch.hexside))}"
    where = ground.grid.drawn_name(patch.hex)
    return f"{TERRAIN[patch.kind].name if patch.kind in TERRAIN else 'the hill'} in {where}"


class Thread(NamedTuple):
    """What one thread meets between the two hexes."""

    blocks: list[Patch]
    hindrances: list[Patch]
    is_on_road: bool  # it meets no trees in the target's hex


class Tracing:
    def __init__(self, ground: Ground, viewer: Hex, target: Hex, line: Line, harmless: Set[Hexside]) -> None:
        """`harmless` are the hedges that the hedge sheet excuses, beside those of the two hexes."""
        self._ground, self._ends, self._harmless = ground, (viewer, target), harmless
        self._low, self._high = sorted((ground.level(viewer), ground.level(target)))
        self._summit = viewer if ground.level(viewer) > self._low else target
        # An orchard fills its hex, vertices and all. Only one with a road in it has to be looked at.
        edges = (*(place for spine in line.along for place in spine.side), *line.grazed)
        self._orchards = [
            Patch("orchard", ground.level(place), place)
            for place in (*edges, *(place for place in line.inside if not ground.road_between(None, place)))
            if ground.terrain(place) is ORCHARD
        ]

    def follow(self, patches: Iterable[Patch]) -> Thread:
        blocks, hindrances, on_road = list[Patch](), list[Patch](), True
        for patch in (*patches, *self._orchards):
            if patch.hexside is None and patch.hex in self._ends:
                on_road &= not (patch.hex == self._ends[1] and patch.kind in ("woods", "orchard"))
            elif self._is_hill(patch):
                blocks.append(Patch("open", patch.level, patch.hex))
            elif patch.level >= self._low and (effect := self._effect(patch)) is not None:
                (blocks if effect else hindrances).append(patch)
        return Thread(sorted(blocks, key=_order), sorted(hindrances, key=_order), on_road)

    def _effect(self, patch: Patch) -> bool | None:
        """True if it blocks, and False if it hinders."""
        ground, low, high = self._ground, self._low, self._high
        if patch.hexside:
            is_own = self._ends[0] in patch.hexside or self._ends[1] in patch.hexside
            return None if low < high or is_own or patch.hexside in self._harmless else True
        terrain = TERRAIN.get(patch.kind)
        if terrain is None or (patch.kind == "grain" and not ground.has_grain):
            return None
        if terrain.blocks:
            return True
        if terrain is ORCHARD:
            return low < high and ground.orchards_in_leaf
        return False if low == high else None

    def _is_hill(self, patch: Patch) -> bool:
        """Whether it is ground that blocks. The slope of the higher hex may spill over into a lower one."""
        if patch.level <= self._low or patch.hexside:
            return False
        spills = adjacent(patch.hex, self._summit) and not self._ground.level(patch.hex)
        return not (self._low < self._high and spills)
