"""What the hedges do to one whole line of sight."""

from typing import NamedTuple

from verifier.hexes.coordinates import Hex, Hexside
from verifier.hexes.lines import Line
from verifier.rules.starter_kit.hedges import sheet
from verifier.rules.starter_kit.terrain import Ground
from verifier.text.prose import listing


class Hedges(NamedTuple):
    block: str | None  # in words
    sides: tuple[Hexside, ...]  # those that block
    harmless: frozenset[Hexside]  # hexspines that do not, and what branches from their far ends


_NO_HEDGES = Hedges(None, (), frozenset())


def level_of(ground: Ground, hedge: Hexside) -> int:
    return min(map(ground.level, hedge))


def hedges_in(ground: Ground, line: Line, viewer: Hex, target: Hex) -> Hedges:
    """Each hedge is taken as a line without width."""
    if ground.hedges.isdisjoint(line.met):
        return _NO_HEDGES
    hedges = [
        hedge
        for hedge in sheet.hedges_met(ground, line)
        if sheet.is_obstacle(ground, hedge, viewer, target)
        and level_of(ground, hedge) == ground.level(viewer)
    ]
    harmless: set[Hexside] = set()
    for spine in line.along:
        if spine.side not in hedges:
            continue
        three = (spine.side, *sheet.far_fork(spine, viewer))
        if not sheet.spine_blocks(ground, spine, viewer, target):
            harmless.update(three)
        elif sheet.touches(spine, viewer) or sheet.touches(spine, target):
            names = listing(map(ground.grid.hexside_name, three))
            return Hedges(f"the meeting of three hedges ({names})", three, frozenset())
    for hedge in hedges:
        if hedge not in harmless:
            return Hedges(f"the hedge {ground.grid.hexside_name(hedge)}", (hedge,), frozenset(harmless))
    return Hedges(None, (), frozenset(harmless))
