"""A picture of a line of sight over the terrain that it was judged from."""

import io
from collections.abc import Collection

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from verifier.boards.geometry import CORNERS, centre, ends
from verifier.boards.pixels import MARGIN, Pixels
from verifier.hexes.coordinates import Hex, Hexside
from verifier.maps.drawing import Patch
from verifier.maps.hexmap import HexMap
from verifier.maps.legend import ACROSS, Colour

_GROUND: tuple[Colour, Colour] = ((226, 234, 200), (214, 184, 134))  # by level
_INK, _GRID, _THREAD, _STOP, _PAPER = (
    (20, 20, 20),
    (120, 128, 104),
    (0, 70, 220),
    (225, 20, 20),
    (255, 255, 255),
)
_BORDER = 70  # pixels of the map round the line
_WIDEST, _CAPTION = 1800, 34


def line_picture(hexmap: HexMap, start: Hex, end: Hex, blocks: Collection[Patch], caption: str) -> bytes:
    """As a PNG. What blocks the line is ringed in red."""
    drawing = hexmap.drawing
    assert isinstance(drawing, Pixels)
    corners = np.array([centre(start), centre(end)]) // 4 + MARGIN
    left, top = (corners.min(axis=0) - _BORDER).clip(0).tolist()
    right, bottom = (corners.max(axis=0) + _BORDER).tolist()
    palette = np.array(_colours(drawing), np.uint8)
    terrain = Image.fromarray(palette[drawing.labels[left:right, top:bottom].T])
    scale = max(1, min(4, _WIDEST // max(terrain.size)))
    image = terrain.resize((scale * terrain.width, scale * terrain.height), Image.Resampling.NEAREST)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(8 + 3 * scale)

    def point(x: float, y: float) -> tuple[float, float]:
        return scale * (x / 4 + MARGIN - left), scale * (y / 4 + MARGIN - top)

    for place, name in hexmap.grid.names.items():
        x, y = centre(place)
        pen.polygon([point(x + dx, y + dy) for dx, dy in CORNERS], outline=_GRID)
        pen.text(point(x, y - 96), name, _INK, font, "mm", stroke_width=1, stroke_fill=_PAPER)
    pen.line([point(*centre(start)), point(*centre(end))], _THREAD, max(2, scale - 1))
    for place in (start, end):
        pen.circle(point(*centre(place)), 2 + 2 * scale, _THREAD)
    for patch in blocks:
        pen.circle(point(*_where(drawing, start, end, patch)), 9 * scale, outline=_STOP, width=1 + scale)
    return _captioned(image, caption)


def terrain_picture(hexmap: HexMap) -> tuple[bytes, tuple[int, int, int, int]]:
    """The whole drawing as a PNG; and its left, top, width and height, in pixels from the first hex."""
    drawing = hexmap.drawing
    assert isinstance(drawing, Pixels)
    colours = _colours(drawing)
    palette = sorted(set(colours))
    pixels = np.array([palette.index(colour) for colour in colours], np.uint8)[drawing.labels.T]
    image = Image.fromarray(pixels)
    image.putpalette([part for colour in palette for part in colour])
    data = io.BytesIO()
    image.save(data, "PNG", optimize=True)
    return data.getvalue(), (-MARGIN, -MARGIN, image.width, image.height)


def terrain_colours(hexmap: HexMap) -> dict[str, Colour]:
    """Of what its drawing has, for a key."""
    assert isinstance(hexmap.drawing, Pixels)
    used, kinds = set(_colours(hexmap.drawing)), {"hill": _GROUND[1], **_by_kind(hexmap.drawing)}
    return {kind: colour for kind, colour in kinds.items() if colour in used}


def _by_kind(drawing: Pixels) -> dict[str, Colour]:
    return {each.name: each.colour for each in drawing.legend.kinds[ACROSS:]}


def _colours(drawing: Pixels) -> list[Colour]:
    """Of each patch."""
    by_kind = _by_kind(drawing)
    return [by_kind.get(each.kind, _GROUND[each.level]) if each else _GROUND[0] for each in drawing.patches]


def _where(drawing: Pixels, start: Hex, end: Hex, patch: Patch) -> tuple[float, float]:
    """The middle of where the threads meet a patch; or of its hexside or hex, if they only pass by."""
    indexes = np.sort(drawing.indexes(start, end).ravel()) if start != end else np.array([], np.int64)
    labels = [label for label, each in enumerate(drawing.patches) if each == patch]
    met = indexes[np.isin(drawing.labels.ravel()[indexes], labels)]
    if len(met):
        x, y = divmod(int(met[len(met) // 2]), drawing.labels.shape[1])
        return 4 * (x - MARGIN) + 2, 4 * (y - MARGIN) + 2
    return _middle(patch.hexside) if patch.hexside else centre(patch.hex)


def _middle(side: Hexside) -> tuple[float, float]:
    (x0, y0), (x1, y1) = ends(side)
    return (x0 + x1) / 2, (y0 + y1) / 2


def _captioned(image: Image.Image, caption: str) -> bytes:
    font = ImageFont.load_default(18)
    sheet = Image.new(
        "RGB", (max(image.width, int(font.getlength(caption)) + 16), image.height + _CAPTION), _PAPER
    )
    sheet.paste(image, ((sheet.width - image.width) // 2, _CAPTION))
    ImageDraw.Draw(sheet).text((8, _CAPTION // 2), caption, _INK, font, "lm")
    data = io.BytesIO()
    sheet.save(data, "PNG")
    return data.getvalue()
