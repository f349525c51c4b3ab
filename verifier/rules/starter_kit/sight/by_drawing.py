"""What the drawing on a board does to a line of sight."""

from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from verifier.engine.conditions import cites
from verifier.hexes.coordinates import Hex, Hexside, adjacent, distance
from verifier.hexes.lines import line_between
from verifier.maps.drawing import Patch
from verifier.rules.starter_kit.hedges import sheet
from verifier.rules.starter_kit.sight.by_hexes import hill_blocks, terrain_blocks, terrain_hinders
from verifier.rules.starter_kit.sight.sight import SIGHT, Block, Screens, Sight, Trace
from verifier.rules.starter_kit.terrain import OPEN_GROUND, ORCHARD, TERRAIN, WOODS, Ground, Terrain


class Thread(NamedTuple):
    """What one thread meets between the two hexes."""

    blocks: list[Patch]
    hindrances: list[Patch]
    is_on_road: bool  # it meets no trees in the target's hex


class DrawnTrace(Trace):
    """A line is followed as several threads, each shifted a little."""

    def __init__(self, ground: Ground, viewer: Hex, target: Hex) -> None:
        assert ground.drawing
        line = line_between(viewer, target)
        super().__init__(ground, viewer, target, line)
        self._drawing, self._ends = ground.drawing, (viewer, target)
        self._low, self._high = sorted((ground.level(viewer), ground.level(target)))
        self._summit = viewer if ground.level(viewer) > self._low else target
        # An orchard fills its hex, vertices and all. Only one with a road in it has to be looked at.
        edges = (*(place for spine in line.along for place in spine.side), *line.grazed)
        self._orchards = [
            Patch("orchard", ground.level(place), place)
            for place in (*edges, *(place for place in line.inside if not ground.road_between(None, place)))
            if ground.terrain(place) is ORCHARD
        ]
        self._threads = self._follow_each(self._drawing.threads(viewer, target))

    @cached_property
    def _inner_threads(self) -> list[Thread]:
        return self._follow_each(self._drawing.inner_threads(*self._ends))

    @cites(SIGHT)
    def through(self, screens: Screens) -> Sight:
        """Artwork blocks a line only if it shows on both sides of it."""
        threads, hedges = self._threads, self.hedges
        sights = self._sights(threads, screens)
        if not hedges.block and all(sight.block for sight in sights) and not _share_a_block(threads):
            threads = threads + self._inner_threads  # there may be a gap between two obstacles
            sights += self._sights(self._inner_threads, screens)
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

    def _sights(self, threads: Sequence[Thread], screens: Screens) -> list[Sight]:
        sights: list[Sight] = []
        for thread, alike in groupby(threads):
            blocks: list[Block] = [
                (distance(self.viewer, patch.hex), _text(self.ground, patch), (patch.hexside or patch.hex,))
                for patch in thread.blocks
            ]
            hindering = {patch.hex: (1, _text(self.ground, patch)) for patch in thread.hindrances}
            sight = self.summed_up(blocks, hindering, screens)
            sights += (sight for _ in alike)
        return sights

    def _follow_each(self, drawn: Sequence[Set[Patch]]) -> list[Thread]:
        threads: list[Thread] = []
        for patches, alike in groupby(drawn):
            thread = self._follow(patches)
            threads += (thread for _ in alike)
        return threads

    def _follow(self, patches: Iterable[Patch]) -> Thread:
        blocks, hindrances, on_road = list[Patch](), list[Patch](), True
        for patch in (*patches, *self._orchards):
            if patch.hexside is None and patch.hex in self._ends:
                on_road &= not (patch.hex == self._ends[1] and patch.kind in (WOODS.name, ORCHARD.name))
            elif self._is_hill(patch):
                blocks.append(Patch("open", patch.level, patch.hex))
            elif patch.level >= self._low and self._blocks(patch):
                blocks.append(patch)
            elif patch.level >= self._low and self._hinders(patch):
                hindrances.append(patch)
        return Thread(sorted(blocks, key=_order), sorted(hindrances, key=_order), on_road)

    def _blocks(self, patch: Patch) -> bool:
        if hedge := sheet.hedge_drawn_at(patch):
            return sheet.is_obstacle(self.ground, hedge, *self._ends) and hedge not in self.hedges.harmless
        terrain = self._terrain(patch)
        return terrain_blocks(self.ground, terrain, between_levels=self._low < self._high)

    def _hinders(self, patch: Patch) -> bool:
        return terrain_hinders(self._terrain(patch), between_levels=self._low < self._high)

    def _terrain(self, patch: Patch) -> Terrain:
        if patch.hexside or (patch.kind == "grain" and not self.ground.has_grain):
            return OPEN_GROUND
        return TERRAIN.get(patch.kind, OPEN_GROUND)

    def _is_hill(self, patch: Patch) -> bool:
        """Whether it is ground that blocks. The slope of the higher hex may spill over into a lower one."""
        if not hill_blocks(patch.level, self._low) or patch.hexside:
            return False
        spills = adjacent(patch.hex, self._summit) and not self.ground.level(patch.hex)
        return not (self._low < self._high and spills)


def _share_a_block(threads: Sequence[Thread]) -> bool:
    return any(all(patch in thread.blocks for thread in threads) for patch in threads[0].blocks)


def _order(patch: Patch) -> tuple[Hex, str, int, Hexside]:
    return patch.hex, patch.kind, patch.level, patch.hexside or (0, 0)


def _text(ground: Ground, patch: Patch) -> str:
    if patch.hexside:
        return f"the drawing of the hedge {'-'.join(map(ground.grid.drawn_name, patch.hexside))}"
    where = ground.grid.drawn_name(patch.hex)
    return f"{TERRAIN[patch.kind].name if patch.kind in TERRAIN else 'the hill'} in {where}"
