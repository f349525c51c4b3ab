"""From a board's pixels to the names that a module's grids give them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from verifier.files.codes import unreadable
from verifier.text.prose import clip, quote

Point = tuple[float, float]
Size = tuple[float, float]

OFF_BOARD = "offboard"
OFF_CENTRE = 0.42  # of the distance between centres; the nearest hexside is at 0.5
_OBLIQUE = "Oblique"
_LARGEST_BOX = 20  # hexes
_OTHER_GRIDS = {"SquareGrid": "a square grid", "RegionGrid": "a region grid"}


class Place(NamedTuple):
    name: str  # the engine's
    hexes: tuple[str, ...] = ()  # the grid's bare name for it; two on a hexside, the nearer first
    board: str = ""
    is_off_centre: bool = False
    unsupported: str = ""  # why it cannot be named


def rounded(value: float) -> int:
    """As Java does it: a half goes up."""
    return math.floor(value + 0.5)


def _sign(number: int) -> str:
    return "-" if number < 0 else ""


def lettered(number: int) -> str:
    """0 is A, 26 is AA and 27 is BB."""
    return _sign(number) + chr(ord("A") + abs(number) % 26) * min(1 + abs(number) // 26, 100)


def class_of(element: Element) -> str:
    return element.tag.rpartition(".")[2]


def number_in(element: Element, key: str, default: float) -> float:
    text = element.get(key, "").strip()
    try:
        value = float(text) if text else default
    except ValueError:
        value = math.nan
    if not abs(value) < 1e7:
        raise unreadable(f"its {clip(class_of(element))} has {quote(text)} for {key}, which must be a number")
    return value


def flag_in(element: Element, key: str, default: str = "false") -> bool:
    return element.get(key, default).lower() == "true"


def _filled(form: str, values: Mapping[str, str]) -> str:
    """A form in braces is an expression. One that does more than join texts gives the grid's own name."""
    form = form[:200]
    if not (expression := re.fullmatch(r"\s*\{(.*)\}\s*", form, re.DOTALL)):
        return re.sub(r"\$(\w+)\$", lambda found: values.get(found[1], ""), form)
    terms = [term for term in re.findall(r'"[^"]*"|[\w$]+|\S', expression[1]) if term != "+"]
    if all(term[0] == '"' or term.strip("$") in values for term in terms):
        return "".join(
            _filled(term[1:-1], values) if term[0] == '"' else values[term.strip("$")] for term in terms
        )
    return values["gridLocation"]


class _Axis(NamedTuple):
    is_lettered: bool
    digits: int
    offset: int
    descends: bool

    @classmethod
    def read(cls, numbering: Element, prefix: str) -> "_Axis":
        return cls(
            numbering.get(f"{prefix}Type", "N").startswith("A"),
            min(max(int(number_in(numbering, f"{prefix}Leading", 1)), 0), 20) + 1,
            int(number_in(numbering, f"{prefix}Off", 1)),
            flag_in(numbering, f"{prefix}Descend"),
        )

    def written(self, index: int) -> str:
        number = index + self.offset
        return lettered(number) if self.is_lettered else _sign(number) + f"{abs(number):0{self.digits}}"


class HexGrid:
    def __init__(self, element: Element, numbering: Element | None, size: Size) -> None:
        """With no numbering, hexes are named by column and row, from 0101 at the top left."""
        self.is_sideways = flag_in(element, "sideways")
        self._x0, self._y0 = number_in(element, "x0", 0), number_in(element, "y0", 32)
        self.dy = number_in(element, "dy", 64)
        self.dx = number_in(element, "dx", self.dy * math.sqrt(3) / 2)
        if min(self.dx, self.dy) < 1:
            raise unreadable("its hex grid has hexes less than a pixel wide")
        self.is_numbered = numbering is not None
        if numbering is None:
            # Row 1 is the first with more than the half of a hex on the board.
            column, row = math.ceil(-self._x0 / self.dx), math.ceil(-self._y0 / self.dy - 0.25)
            numbering = Element("", hOff=str(1 - column), vOff=str(1 - row), stagger="false")
        self._numbering, self._size = numbering, size
        self._across, self._down = _Axis.read(numbering, "h"), _Axis.read(numbering, "v")

    def _turned(self, x: float, y: float) -> Point:
        return (y, x) if self.is_sideways else (x, y)

    def _centre(self, column: int, row: int) -> Point:
        return self._turned(self._x0 + column * self.dx, self._y0 + (row + column % 2 / 2) * self.dy)

    def centres(self, size: Size) -> Iterator[Point]:
        """Of every hex on a board of this size, and a few beyond."""
        width, height = self._turned(*size)
        columns = range(math.floor(-self._x0 / self.dx), math.ceil((width - self._x0) / self.dx) + 1)
        rows = range(math.floor(-self._y0 / self.dy) - 1, math.ceil((height - self._y0) / self.dy) + 1)
        return (self._centre(column, row) for column in columns for row in rows)

    def steps(self) -> list[Point]:
        """From a hex to three of its neighbours."""
        return [self._turned(x * self.dx, y * self.dy) for x, y in ((0, 1), (1, 0.5), (1, -0.5))]

    def _cell(self, point: Point) -> tuple[int, int]:
        x, y = self._turned(*point)
        column = rounded((x - self._x0) / self.dx)
        return column, rounded((y - self._y0 - column % 2 * self.dy / 2) / self.dy)

    def centre_near(self, point: Point) -> Point:
        return self._centre(*self._cell(point))

    def place(self, point: Point) -> Place:
        column, row = self._cell(point)
        is_odd = column % 2
        is_off_centre = math.dist(point, self._centre(column, row)) > OFF_CENTRE * self.dy
        # The divisors look crossed for an upright grid, but they are the engine's.
        last = rounded(self._size[0] / self.dy), rounded(self._size[1] / self.dx)
        descends = self._across.descends, self._down.descends
        of_column, of_row = (1, 0) if self.is_sideways else (0, 1)
        if descends[of_column]:
            column = last[of_column] - column
        if descends[of_row]:
            row = last[of_row] - row
        is_staggered = flag_in(self._numbering, "stagger", "true")
        if is_odd and is_staggered:
            row += -1 if descends[of_row] else 1
        if _OBLIQUE in self._numbering.tag:  # there the same flag says which way the rows slant
            slant = math.trunc(column / 2)
            row += slant if is_staggered else 1 - slant
        names = {"column": self._across.written(column), "row": self._down.written(row)}
        order = 1 if self._numbering.get("first", "H").startswith("H") else -1
        bare = self._numbering.get("sep", "")[:20].join([*names.values()][::order])
        form = self._numbering.get("locationFormat", "$gridLocation$")
        return Place(_filled(form, {**names, "gridLocation": bare}), (bare,), is_off_centre=is_off_centre)


Grid = HexGrid | str | None  # a text says why the grid cannot be read; None gives no names


def _grid_in(parent: Element, size: Size) -> Grid:
    for element in parent:
        for ending, what in _OTHER_GRIDS.items():
            if class_of(element).endswith(ending):
                return what
        if class_of(element).endswith("HexGrid") or {"dx", "dy", "sideways"} <= element.attrib.keys():
            numbering = next((each for each in element if "Numbering" in class_of(each)), None)
            if numbering is not None and _OBLIQUE in numbering.tag and numbering.tag[:7] != "VASSAL.":
                numbering = None  # the module's own Java decides its names
            return HexGrid(element, numbering, size)
    return None


def _place_on(grid: Grid, point: Point) -> Place:
    return grid.place(point) if isinstance(grid, HexGrid) else Place("", unsupported=grid or "")


class _Zone:
    def __init__(self, element: Element, background: Grid) -> None:
        self.name, self.form = element.get("name", ""), element.get("locationFormat", "$name$")
        pairs = re.findall(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})", element.get("path", ""))
        self._corners = [(int(x), int(y)) for x, y in pairs] or [(0, 0)]
        xs, ys = zip(*self._corners, strict=True)
        self._box = min(xs), min(ys), max(xs), max(ys)
        size = max(xs) - min(xs), max(ys) - min(ys)
        self.grid = background if flag_in(element, "useParentGrid") else _grid_in(element, size)
        # A box that lies over the grid, and goes by its own name, is no hex.
        self.has_hexes = "gridLocation" in self.form
        grid = self.grid
        if isinstance(grid, HexGrid) and not grid.is_numbered and not self.has_hexes:
            # With no numbers to show, the zone of the map itself goes by its own name too.
            self.has_hexes = size[0] * size[1] > _LARGEST_BOX * grid.dx * grid.dy
            if self.has_hexes:
                self.form = "$gridLocation$"

    def holds(self, point: Point) -> bool:
        """A point on a left or a top edge is inside, and one on a right or a bottom edge is not."""
        (x, y), (left, top, right, bottom), corners = point, self._box, self._corners
        if not (left <= x < right and top <= y < bottom):
            return False
        crossings = (
            (y0 <= y) != (y1 <= y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True)
        )
        return sum(crossings) % 2 == 1


class BoardGrids:
    """All that names places on one board: a grid, or zones and a grid behind them."""

    def __init__(self, board: Element, size: Size) -> None:
        zoned = next((each for each in board if class_of(each).endswith("ZonedGrid")), None)
        self._background = _grid_in(board if zoned is None else zoned, size)
        self._zones: Sequence[_Zone] = []
        if zoned is not None:
            self._zones = [_Zone(each, self._background) for each in zoned if "path" in each.attrib]

    def hex_grids(self) -> list[HexGrid]:
        grids = dict.fromkeys([self._background, *(zone.grid for zone in self._zones)])
        return [grid for grid in grids if isinstance(grid, HexGrid)]

    def grid_at(self, point: Point) -> Grid:
        return next((zone.grid for zone in self._zones if zone.holds(point)), self._background)

    def place(self, point: Point) -> Place:
        for zone in self._zones:
            if zone.holds(point):
                place = _place_on(zone.grid, point)
                name = _filled(zone.form, {"name": zone.name, "gridLocation": place.name})
                return place._replace(name=name or zone.name, hexes=place.hexes if zone.has_hexes else ())
        place = _place_on(self._background, point)
        return place._replace(name=place.name or OFF_BOARD)
