"""The key to a picture. Each sample is drawn by the code that draws the real thing."""

from collections.abc import Iterator
from typing import cast

from markupsafe import Markup

from verifier.engine.evidence import Leg, Mark, MarkKind, Overlay, Ray, Track
from verifier.hexes.coordinates import DIRECTIONS, hex_at, hexside
from verifier.hexes.grid import Grid
from verifier.maps.hexmap import HexMap
from verifier.output.pictures.geometry import Box, between, centre, middle, near_end
from verifier.output.pictures.markup import Point, tag
from verifier.output.pictures.overlays import KEY, SPOTS, Overlays
from verifier.output.pictures.terrain import terrain_layer

_HEX = hex_at(0, 0)  # which is on no map
_NEXT = _HEX + DIRECTIONS[2]
_SIDE = hexside(_HEX, _NEXT)


def _sample(kind: str, side: str) -> tuple[Overlay, Point, float]:
    """With the point to look at, and how much to show round it."""
    match kind:
        case "track" | "faulty-leg":
            return Track(None, [Leg(_HEX, "2", kind != "track")]), centre(_HEX), 28
        case "leap":
            return Track(_HEX, [Leg(_NEXT, is_known=False)]), between(centre(_HEX), middle(_SIDE)), 40
        case "attack" | "clear" | "blocked" | "close":
            return Ray(kind, _HEX, _HEX + 2 * DIRECTIONS[2]), (75, 43), 40
        case "crossing" | "hold":
            return Mark(kind, _SIDE), middle(_SIDE), 40
        case "advantage":
            return Mark(kind, _SIDE, side=side), near_end(_SIDE), 15
        case "total-zone" | "partial-zone":
            return Mark(kind, _HEX), centre(_HEX), 21
    mark = Mark(cast(MarkKind, kind), _HEX, side=side)
    return (mark, SPOTS[kind], 19) if kind in SPOTS else (mark, centre(_HEX), 78)


def _swatch(point: Point, size: float, *parts: Markup) -> Markup:
    box = Box(point[0] - size / 2, point[1] - size / 2, size, size)
    ground = tag("rect", "ground", x=box.x, y=box.y, width=size, height=size)
    return tag("svg", "swatch", ground, *parts, viewBox=str(box), width=22, height=22, aria_hidden="true")


def exhibit_key(overlays: Overlays, side: str) -> dict[str, tuple[Markup, str]]:
    key = {}
    for kind, words in KEY.items():
        overlay, point, size = _sample(kind, side)
        key[kind] = _swatch(point, size, *overlays.layers([overlay])[:2]), words
    return key


def terrain_key(hexmap: HexMap) -> Iterator[tuple[Markup, str]]:
    """Of the terrain that this map has."""
    if hexmap.drawing:
        from verifier.boards.picture import terrain_colours

        for kind, colour in terrain_colours(hexmap).items():
            patch = tag("rect", x=-11, y=-11, width=22, height=22, fill="#" + bytes(colour).hex())
            yield _swatch((0, 0), 22, patch), kind.replace("-", " ")
        return
    bare = HexMap(Grid([("", _HEX)]), {}, {}, {})
    if hexmap.levels:
        yield _swatch(centre(_HEX), 60, terrain_layer(bare._replace(levels={_HEX: 1}))), "hill"
    for kind in (kind for kind, places in hexmap.terrain.items() if places):
        sample = terrain_layer(bare._replace(terrain={kind: frozenset([_HEX])}))
        yield _swatch(centre(_HEX), 24 if kind == "grain" else 66, sample), kind.replace("-", " ")
    for kind in (kind for kind, sides in hexmap.hexsides.items() if sides):
        sample = terrain_layer(bare._replace(hexsides={kind: frozenset([_SIDE])}))
        yield _swatch(middle(_SIDE), 36, sample), kind.replace("-", " ")
