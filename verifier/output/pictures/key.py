"""The key to a picture. Each sample is drawn by the code that draws the real thing."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from verifier.engine.artwork import Artwork, Shape, TerrainStyle
from verifier.engine.evidence import Leg, Mark, Overlay, Ray, Track
from verifier.hexes.coordinates import DIRECTIONS, hex_at, hexside
from verifier.hexes.grid import Grid
from verifier.maps.hexmap import HexMap
from verifier.output.pictures.counters import MORE, POINTERS, Counters, CounterSign, pointer
from verifier.output.pictures.geometry import Box, between, centre, middle, near_end
from verifier.output.pictures.markup import Point, tag
from verifier.output.pictures.overlays import ON_HEXSIDE, Overlays
from verifier.output.pictures.terrain import terrain_layer

RING = "ring"  # the kind, in the key, of what is drawn round the units that act


class KeyItem(NamedTuple):
    swatch: Markup
    words: str
    width: int = 22  # of the swatch


_HEX = hex_at(0, 0)  # which is on no map
_NEXT = _HEX + DIRECTIONS[2]
_SIDE = hexside(_HEX, _NEXT)


Sample = tuple[Overlay, Point, float]  # with the point to look at, and how much to show round it

_PATHS: dict[str, Sample] = {
    "origin": (Track(_HEX, [Leg(_NEXT)]), between(centre(_HEX), middle(_SIDE)), 50),
    "track": (Track(None, [Leg(_HEX, "2")]), centre(_HEX), 28),
    "faulty-leg": (Track(None, [Leg(_HEX, "2", is_faulty=True)]), centre(_HEX), 28),
    "leap": (Track(_HEX, [Leg(_NEXT, is_known=False)]), between(centre(_HEX), middle(_SIDE)), 40),
}


def _sample(kind: str, artwork: Artwork, side: str) -> Sample:
    if kind.endswith(ON_HEXSIDE):
        return Mark(kind.removesuffix(ON_HEXSIDE), _SIDE), middle(_SIDE), 40
    style = artwork.marks[kind]
    match style.shape:
        case Shape.ARROW:
            return Ray(kind, _HEX, _HEX + 2 * DIRECTIONS[2]), (75, 43), 40
        case Shape.HEXSIDE:
            return Mark(kind, _SIDE), middle(_SIDE), 40
        case Shape.PENNANT:
            return Mark(kind, _SIDE, side=side), near_end(_SIDE), 15
        case Shape.WEDGE:
            return Mark(kind, _HEX, side=side, corner=1), (45, 0), 100
        case Shape.ZONE:
            return Mark(kind, _HEX), centre(_HEX), 21
        case Shape.SYMBOL:
            return Mark(kind, _HEX, side=side), style.offset, 19
        case _:
            return Mark(kind, _HEX, side=side), centre(_HEX), 82


def _swatch(point: Point, size: float, *parts: Markup) -> Markup:
    box = Box(point[0] - size / 2, point[1] - size / 2, size, size)
    ground = tag("rect", "ground", x=box.x, y=box.y, width=size, height=size)
    return tag("svg", "swatch", ground, *parts, viewBox=str(box), width=22, height=22, aria_hidden="true")


def overlay_key(overlays: Overlays, artwork: Artwork, side: str) -> dict[str, KeyItem]:
    key = {}
    for kind, words in overlays.key.items():
        overlay, point, size = _PATHS.get(kind) or _sample(kind, artwork, side)
        key[kind] = KeyItem(_swatch(point, size, *overlays.layers([overlay])[:2]), words)
    return key


def counter_key(counters: Counters, side: str) -> dict[str, KeyItem]:
    """Of the ring, and of all that the artwork knows a counter to show."""
    artwork = counters.artwork
    ring = _swatch((0, 0), 54, tag("use", href="#ring"), counters.blank(side))
    signs = [
        *(CounterSign("pointer", name) for name in POINTERS if name in artwork.meanings),
        *(CounterSign("banner", name) for name in artwork.banners),
        *(CounterSign("tab", name) for name in artwork.meanings if name not in POINTERS),
    ]
    items = {sign.kind: sign_item(counters, sign, side) for sign in signs}
    return {RING: KeyItem(ring, "unit that acts, or is rolled for"), **items}


def sign_item(counters: Counters, sign: CounterSign, side: str) -> KeyItem:
    words = "more marks than fit" if sign.name == MORE else counters.meaning(sign.name)
    if sign.form == "pointer":
        return KeyItem(_swatch((27, 0), 34, pointer(sign.name, 1), counters.blank(side)), words)
    if sign.form == "banner":
        return _sign(counters.banner(sign.name), Box(-22, -9, 44, 17), 48, words)
    return _sign(counters.tab(sign.name, (0, 0)), Box(-9.5, -5.5, 19, 11), 28, words)


def _sign(drawing: Markup, box: Box, width: int, words: str) -> KeyItem:
    inner = tag("g", "counter", drawing)
    swatch = tag("svg", "swatch", inner, viewBox=str(box), width=width, height=22, aria_hidden="true")
    return KeyItem(swatch, words, width)


def terrain_key(hexmap: HexMap, artwork: Artwork) -> Iterator[KeyItem]:
    """Of the terrain that this map has."""
    if hexmap.drawing:
        from verifier.boards.picture import terrain_colours

        for kind, colour in terrain_colours(hexmap).items():
            patch = tag("rect", x=-11, y=-11, width=22, height=22, fill="#" + bytes(colour).hex())
            yield KeyItem(_swatch((0, 0), 22, patch), kind.replace("-", " "))
        return
    bare = HexMap(Grid([("", _HEX)]), {}, {}, {})
    if hexmap.levels:
        yield KeyItem(
            _swatch(centre(_HEX), 60, terrain_layer(bare._replace(levels={_HEX: 1}), artwork)), "hill"
        )
    for kind in (kind for kind, places in hexmap.terrain.items() if places):
        sample = terrain_layer(bare._replace(terrain={kind: frozenset([_HEX])}), artwork)
        yield KeyItem(
            _swatch(centre(_HEX), artwork.terrain.get(kind, TerrainStyle()).swatch, sample),
            kind.replace("-", " "),
        )
    for kind in (kind for kind, sides in hexmap.hexsides.items() if sides):
        sample = terrain_layer(bare._replace(hexsides={kind: frozenset([_SIDE])}), artwork)
        yield KeyItem(_swatch(middle(_SIDE), 36, sample), kind.replace("-", " "))
