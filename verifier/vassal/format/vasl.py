"""VASL's boards: how a game lays them out, and the names of their hexes."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.boards.locating import ALTERNATE_COLUMNS, METADATA, copies_of
from verifier.files.archives import member, opened
from verifier.files.codes import unreadable
from verifier.files.source import read_bytes
from verifier.text.prose import quote
from verifier.vassal.format.container import MOST_METADATA_BYTES, about, parsed_xml
from verifier.vassal.format.grids import OFF_CENTRE, Place, Point, Size, flag_in, lettered, number_in, rounded

EDGE = 400, 400
_UNSET = -999
_STANDARD_NAME = re.compile("[0-9]{1,2}|[m-z]|[h-l]SK")
_NOT_REVERSED = ("r", "rdx")  # names that begin with the letter that marks a reversed board
_KEYWORDS = ("VER", "OVR", "SSR", "ZOOM", "FH")
_ON_HEXSIDE = 2  # pixels from its middle


class Geometry(NamedTuple):
    size: Size = 1800, 645
    a1: Point = 0, 32.25
    dx: float = 56.25
    dy: float = 64.5
    lowers_odd_columns: bool = False

    def _centre(self, column: int, row: int) -> Point:
        return self.a1[0] + column * self.dx, self.a1[1] + (row - 1 + column % 2 / 2) * self.dy

    def _name(self, column: int, row: int) -> str:
        if self.lowers_odd_columns:
            row += column % 2
        return f"{lettered(column)}{row}"

    def _row(self, column: int, y: float) -> int:
        return rounded((y - self.a1[1]) / self.dy - column % 2 / 2) + 1

    def place(self, point: Point, prefix: str) -> Place:
        column = rounded((point[0] - self.a1[0]) / self.dx)
        own = column, self._row(column, point[1])
        x, y = centre = self._centre(*own)
        name = self._name(*own)
        for across, down in ((0, 1), (0, -1), (1, 0.5), (1, -0.5), (-1, 0.5), (-1, -0.5)):
            middle = x + across * self.dx / 2, y + down * self.dy / 2
            if math.dist(point, middle) <= _ON_HEXSIDE and column + across >= 0:
                other = column + across, self._row(column + across, y + down * self.dy)
                both = "/".join(self._name(*each) for each in sorted((own, other)))
                return Place(prefix + both, (prefix + name, prefix + self._name(*other)), is_off_centre=True)
        is_off_centre = math.dist(point, centre) > OFF_CENTRE * self.dy
        return Place(prefix + name, (prefix + name,), is_off_centre=is_off_centre)


class VaslBoard(NamedTuple):
    name: str
    column: int
    row: int
    is_reversed: bool
    crop: tuple[int, int, int, int]  # left, top, width and height; -1 is the full size
    zoom: float
    overlays: tuple[str, ...]  # these and the rules change terrain, but no names
    terrain_rules: tuple[str, ...]
    geometry: Geometry | None
    is_at_hand: bool  # the player has a copy of it

    @property
    def size(self) -> Size:
        full = (self.geometry or Geometry()).size
        width, height = (
            self.crop[2 + axis] if self.crop[2 + axis] > 0 else full[axis] - self.crop[axis]
            for axis in (0, 1)
        )
        return rounded(width * self.zoom), rounded(height * self.zoom)

    def place(self, point: Point, prefix: str) -> Place:
        """The point is in the board as it is cropped, and the right way up."""
        assert self.geometry
        x, y = (point[axis] / self.zoom + self.crop[axis] for axis in (0, 1))
        return self.geometry.place((x, y), prefix)


def boards_in(fields: Sequence[str], folders: Sequence[str]) -> Iterator[VaslBoard]:
    """From the picker's command. Raises FaultError."""
    for board in "\t".join([*fields, ""]).split("bd\t")[1:]:  # one board may run into the next, with no tab
        if group := [field for field in board.split("\t") if field]:
            try:
                yield _board(group, folders)
            except (ValueError, IndexError) as error:
                raise unreadable("its list of VASL boards is damaged") from error


def _board(fields: list[str], folders: Sequence[str]) -> VaslBoard:
    column, row, name, *rest = fields
    is_cropped = len(rest) >= 4 and re.fullmatch("-?[0-9]+", rest[0])
    left, top, width, height = map(int, rest[:4]) if is_cropped else (0, 0, -1, -1)
    zoom = float(rest[rest.index("ZOOM") + 1]) if "ZOOM" in rest else 1
    if not (0.01 < zoom < 100 and max(map(abs, (left, top, width, height))) < 10**6):
        raise ValueError
    is_reversed = name.startswith("r") and name not in _NOT_REVERSED
    if is_reversed:
        name = name.removeprefix("r")
    copies = list(copies_of(name, folders))
    return VaslBoard(
        name,
        int(column),
        int(row),
        is_reversed,
        (left, top, width, height),
        zoom,
        overlays=tuple(" ".join(words[:3]) for words in _sections(rest, "OVR")),
        terrain_rules=tuple(
            rule for words in _sections(rest, "SSR") for rule in re.findall(r"[^\s,]+", " ".join(words))
        ),
        geometry=_geometry(name, copies),
        is_at_hand=bool(copies),
    )


def _sections(fields: Sequence[str], keyword: str) -> list[list[str]]:
    """The fields that follow each use of a keyword, up to the next keyword."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    for field in fields:
        if field in _KEYWORDS:
            sections.append((field, []))
        else:
            sections[-1][1].append(field)
    return [words for each, words in sections if each == keyword]


def _geometry(name: str, copies: Sequence[str]) -> Geometry | None:
    """From the player's copy of the board, if that is at hand."""
    for path in copies:
        with about(path):
            if geometry := _described(path):
                return geometry
    return Geometry() if _STANDARD_NAME.fullmatch(name) else None


def _described(path: str) -> Geometry | None:
    if os.path.isdir(path):
        file = os.path.join(path, METADATA)
        data = read_bytes(file) if os.path.exists(file) else None
    else:
        with opened(path, "VASL board") as archive:
            data = member(archive, METADATA, MOST_METADATA_BYTES)
    if not data:
        return None
    root, standard = parsed_xml(data, METADATA), Geometry()

    def figure(key: str, default: float) -> float:
        value = number_in(root, key, default)
        return default if value == _UNSET else value

    dx, dy = figure("hexWidth", standard.dx), figure("hexHeight", standard.dy)
    if min(dx, dy) < 1:
        raise unreadable(f"its hexes are {quote(dx)} by {quote(dy)} pixels")
    a1 = figure("A1CenterX", 0), figure("A1CenterY", dy / 2)
    size = rounded((figure("width", 33) - 1) * dx + max(a1[0], 0)), rounded(figure("height", 10) * dy)
    return Geometry(size, a1, dx, dy, flag_in(root, ALTERNATE_COLUMNS))
