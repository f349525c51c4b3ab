"""Small boards of our own, drawn pixel by pixel and packed as VASL packs its archives."""

import gzip
import io
import math
import struct
import zipfile

import numpy as np
from PIL import Image, ImageDraw

GRAIN, BRUSH, STONE, WOODEN, WOODS, ORCHARD, ROAD, HEDGE = 24, 25, 40, 50, 60, 63, 65, 73
METADATA = '<?xml version="1.0"?><boardMetadata name="own" version="1" hasHills="FALSE" {}/>'
CORNERS = ((-18.75, -32.25), (18.75, -32.25), (37.5, 0), (18.75, 32.25), (-18.75, 32.25), (-37.5, 0))


def centre(name):
    column, row = ord(name[0]) - ord("A"), int(name[1:])
    return 56.25 * column, 64.5 * row - (0 if column % 2 else 32.25)


def outline(name):
    x, y = centre(name)
    return [(x + dx, y + dy) for dx, dy in CORNERS]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def serialized(content):
    """As Java's ObjectOutputStream writes plain bytes, then gzipped."""
    blocks = (content[at : at + 1024] for at in range(0, len(content), 1024))
    framed = (
        (struct.pack(">BB", 0x77, len(block)) if len(block) < 256 else struct.pack(">Bi", 0x7A, len(block)))
        + block
        for block in blocks
    )
    return gzip.compress(b"\xac\xed\x00\x05" + b"".join(framed), 1)


class Sketch:
    """Columns A to I, and rows 1 to 6. Each stroke returns the sketch."""

    columns, rows, size = 9, 6, (450, 387)

    def __init__(self):
        self._layers = [Image.new("L", self.size), Image.new("L", self.size)]
        self._levels, self._codes = map(ImageDraw.Draw, self._layers)

    @classmethod
    def names(cls):
        return [f"{chr(65 + c)}{row}" for c in range(cls.columns) for row in range(1 - c % 2, cls.rows + 1)]

    def box(self, code, left, top, right, bottom):
        self._codes.rectangle((left, top, right, bottom), code)
        return self

    def blob(self, code, *names, radius=24):
        for name in names:
            self._codes.circle(centre(name), radius, code)
        return self

    def fill(self, code, *names):
        for name in names:
            self._codes.polygon(outline(name), code)
        return self

    def strip(self, code, *names, width=12):
        self._codes.line(list(map(centre, names)), code, width)
        return self

    def hedge(self, *sides):
        for side in sides:
            one, other = map(outline, side.split("-"))
            self._codes.line([a for a in one if any(math.dist(a, b) < 1 for b in other)], HEDGE, 9)
        return self

    def hill(self, *names, radius=None, level=1):
        for name in names:
            if radius:
                self._levels.circle(centre(name), radius, level)
            else:
                self._levels.polygon(outline(name), level)
        return self

    def content(self):
        pixels = np.stack([np.asarray(layer).T for layer in self._layers], axis=2).tobytes()
        return struct.pack(">4i", self.columns, self.rows, *self.size) + pixels + bytes(len(self.names()))

    def members(self):
        return {"BoardMetadata.xml": METADATA.format(""), "LOSData": serialized(self.content())}

    def archive(self):
        return zipped(self.members())


def layout(*boards, **keys):
    return {
        "version": 1,
        "boards": [{"id": each} if isinstance(each, str) else each for each in boards],
        **keys,
    }
