"""A picture of only the hexes round one entry, which stays readable at the width of a mail."""

from collections.abc import Collection, Sequence

from verifier.engine.artwork import Artwork, Shape
from verifier.engine.evidence import Mark, Overlay, hexes_in
from verifier.hexes.coordinates import Hex
from verifier.hexes.grid import Grid
from verifier.judging.frames import Frame, UnitView
from verifier.loading.game_file import GameFile
from verifier.maps.hexmap import HexMap
from verifier.output.pictures.artwork import artwork_for
from verifier.output.pictures.geometry import COLUMN, HALF_HEIGHT, Box, box_round, centre
from verifier.output.pictures.svg_file import captioned_picture

_LEAST_WIDTH, _LEAST_HEIGHT = 9 * COLUMN, 9 * HALF_HEIGHT
_MARGIN = 50


def close_view(
    file: GameFile,
    frames: Sequence[Frame],
    shown: Sequence[Frame],
    around: Collection[Hex],
    captions: Sequence[str],
) -> str | None:
    """The position after these `frames`, with the evidence of those that are `shown`. It is for a mail.

    It takes in that evidence, or else the hexes `around`. None if there is neither.
    """
    artwork = artwork_for(file.rules)
    overlays = [each for frame in shown for each in frame.overlays]
    vital = [place for each in overlays if not _is_background(each, artwork) for place in hexes_in(each)]
    vital += (old.hex for frame in shown for old, _ in frame.changes if old and old.hex is not None)
    if not (vital or around):
        return None
    hexes = _hexes_round(box_round(vital or around, _MARGIN), file.map.grid)

    def is_in_view(overlay: Overlay) -> bool:
        return hexes.issuperset(hexes_in(overlay))

    def as_seen(unit: UnitView) -> UnitView:
        is_unseen = not {unit.status, *unit.marks}.isdisjoint(artwork.unseen)
        return unit if unit.hex in hexes and not is_unseen else unit._replace(hex=None)

    *earlier, last = frames
    standing = {new.id: new for frame in earlier for _, new in frame.changes}
    markers = list(filter(is_in_view, last.markers))
    actors = [name for frame in shown for name in frame.actors]
    cropped = [  # two, so that a unit that the last has lost is still drawn
        last._replace(changes=[(None, as_seen(unit)) for unit in changed], markers=markers, actors=actors)
        for changed in (standing.values(), [new for _, new in last.changes])
    ]
    part = file._replace(map=_part_of(file.map, hexes))
    return captioned_picture(part, cropped, list(filter(is_in_view, overlays)), captions)


def _is_background(overlay: Overlay, artwork: Artwork) -> bool:
    style = artwork.marks.get(overlay.kind) if isinstance(overlay, Mark) else None
    return style is not None and style.shape is Shape.ZONE


def _hexes_round(box: Box, grid: Grid) -> set[Hex]:
    whole = box_round(grid.names)
    left, right = _span(box.x, box.width, _LEAST_WIDTH, whole.x, whole.width)
    top, bottom = _span(box.y, box.height, _LEAST_HEIGHT, whole.y, whole.height)
    centres = ((place, *centre(place)) for place in grid.names)
    return {place for place, x, y in centres if left <= x <= right and top <= y <= bottom}


def _span(start: float, length: float, least: float, first: float, whole: float) -> tuple[float, float]:
    """At an edge of the map, it takes in more on the other side."""
    wanted = max(length, least)
    start = max(first, min(start - (wanted - length) / 2, first + whole - wanted))
    return start, start + wanted


def _part_of(hexmap: HexMap, hexes: set[Hex]) -> HexMap:
    return hexmap._replace(
        grid=Grid((name, place) for place, name in hexmap.grid.names.items() if place in hexes),
        terrain={kind: found & hexes for kind, found in hexmap.terrain.items()},
        hexsides={
            kind: frozenset(filter(hexes.issuperset, found)) for kind, found in hexmap.hexsides.items()
        },
        levels={place: level for place, level in hexmap.levels.items() if place in hexes},
    )
