"""Where a game's boards lie on its maps, and so the name of any spot."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from verifier.boards.locating import folders_in
from verifier.files.codes import too_large, unreadable
from verifier.text.prose import listing, quote
from verifier.vassal.format import vasl
from verifier.vassal.format.container import about, whole_number
from verifier.vassal.format.grids import OFF_BOARD, BoardGrids, Place, Point, Size
from verifier.vassal.format.module import MapWindow, Module
from verifier.vassal.format.pieces import Spot
from verifier.vassal.format.recording import Recording

NO_MODULE = "give the game's module with --module: a log holds pixels, and only the module has the grid"
_MOST_BOARDS = 200


class PlacedBoard(NamedTuple):
    name: str
    column: int
    row: int
    size: Size
    is_reversed: bool
    place: Callable[[Point], Place]
    grids: BoardGrids | None = None  # VASL's have none
    corner: Point = 0, 0

    def _turned(self, x: float, y: float) -> Point:
        return (self.size[0] - x, self.size[1] - y) if self.is_reversed else (x, y)

    def inside(self, spot: Spot) -> Point | None:
        """The spot in the board's own pixels, if it is on the board."""
        x, y = spot.x - self.corner[0], spot.y - self.corner[1]
        return self._turned(x, y) if 0 <= x < self.size[0] and 0 <= y < self.size[1] else None

    def on_map(self, name: str, point: Point) -> Spot:
        x, y = self._turned(*point)
        return Spot(name, round(x + self.corner[0]), round(y + self.corner[1]))


def _abutted(boards: Sequence[PlacedBoard], edge: Size) -> list[PlacedBoard]:
    if len(boards) > _MOST_BOARDS:
        raise too_large("a map", _MOST_BOARDS, "boards")
    return [
        board._replace(
            corner=(
                edge[0] + sum(b.size[0] for b in boards if b.row == board.row and b.column < board.column),
                edge[1] + sum(b.size[1] for b in boards if b.column == board.column and b.row < board.row),
            )
        )
        for board in boards
    ]


class Layout:
    def __init__(self, recording: Recording, module: Module | None, boards: str | None) -> None:
        """`boards` is the folder of VASL boards. Raises FileError if the module is not the game's."""
        self._recording, self._module = recording, module
        self._boards: dict[str, list[PlacedBoard]] = {}
        self._places: dict[Spot, Place] = {}
        self.vasl_boards: list[vasl.VaslBoard] = []
        self.obstacle = ""  # why no spot at all can be named
        maps = Counter(piece.spot.map for piece in (recording.start or recording.end).values() if piece.spot)
        with about(recording.path):
            self._match(recording, module)
            if recording.is_vasl:
                self.main = "Map0" if "Map0" in maps and "Main Map" not in maps else "Main Map"
                self._lay_vasl_boards(recording.vasl_boards or [], folders_in(boards))
                return
            self.obstacle = "" if module else NO_MODULE
            on_hexes = Counter(
                piece.spot.map
                for pieces in (recording.start, recording.end)
                for piece in pieces.values()
                if piece.spot and len(maps) > 1 and self.place(piece.spot).hexes
            )
            self.main = max(sorted(maps or recording.boards), key=(on_hexes or maps).__getitem__, default="")

    @staticmethod
    def _match(recording: Recording, module: Module | None) -> None:
        played_with = recording.stamp.module
        if module and played_with and module.name and played_with != module.name:
            raise unreadable(
                f"it was played with the module {quote(played_with)}, "
                f"but {module.path} is {quote(module.name)}"
            )

    def _lay_vasl_boards(self, fields: Sequence[str], folders: Sequence[str]) -> None:
        self.vasl_boards = found = list(vasl.boards_in(fields[: 100 * _MOST_BOARDS], folders))
        if unknown := [quote(board.name) for board in found if not board.geometry]:
            self.obstacle = (
                f"board {listing(unknown)} may not have the standard hexes; "
                "give the folder of your VASL boards with --boards"
            )
        boards = []
        for each in found:
            place = partial(each.place, prefix=each.name if len(found) > 1 else "")
            boards.append(PlacedBoard(each.name, each.column, each.row, each.size, each.is_reversed, place))
        self._boards[self.main] = _abutted(boards, vasl.EDGE)

    def boards_on(self, name: str) -> list[PlacedBoard]:
        if name not in self._boards:
            module, is_picked = self._module, bool(self._recording.boards.get(name))
            with about(self._recording.path):
                if module is None or self._recording.is_vasl or not (name in module.maps or is_picked):
                    self._boards[name] = []
                elif name in module.maps:
                    window = module.maps[name]
                    self._boards[name] = _abutted(list(self._picked(module, name, window)), window.edge)
                elif any(each in module.maps for each in self._recording.boards):
                    self._boards[name] = []  # it comes from an extension
                else:
                    raise unreadable(f"it uses the map {quote(name)}, which {module.path} does not have")
        return self._boards[name]

    def _picked(self, module: Module, name: str, window: MapWindow) -> Iterator[PlacedBoard]:
        fields = self._recording.boards.get(name)
        if fields is None:
            fields = [*window.boards, "0", "0"] if len(window.boards) == 1 else []
        for written, column, row in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            is_reversed = written.endswith("/rev")
            board = written.removesuffix("/rev").replace("\\/", "/")
            if board not in window.boards:
                raise unreadable(f"it uses the board {quote(board)}, which {module.path} does not have")
            size, grids = module.board(window.boards[board])
            yield PlacedBoard(
                board, whole_number(column), whole_number(row), size, is_reversed, grids.place, grids
            )

    @property
    def module_version_differs(self) -> str:
        """The version of the module given, if the game was played with another."""
        given, at = self._module.version if self._module else "", self._recording.stamp.module_version
        return given if at not in ("", given) and not self._recording.is_vasl else ""

    def is_private(self, name: str) -> bool:
        """Without the module, any map but the main one might be."""
        if self._recording.is_vasl:
            return name not in (self.main, "Casualties")
        window = self._module.maps.get(name) if self._module else None
        return window.is_private if window else name != self.main

    def place(self, spot: Spot) -> Place:
        if spot not in self._places:
            self._places[spot] = self._place(spot)
        return self._places[spot]

    def _place(self, spot: Spot) -> Place:
        pixels = f"({spot.x}, {spot.y})"
        if self.obstacle:
            return Place(pixels, unsupported=self.obstacle)
        # The centre of a half hex at a board's right or lower edge is just past its last pixel.
        spots = spot, spot._replace(x=spot.x - 1, y=spot.y - 1)
        for each, board in product(spots, self.boards_on(spot.map)):
            if point := board.inside(each):
                place = board.place(point)._replace(board=board.name)
                if not place.unsupported:
                    return place
                cause = f"the board {quote(board.name)} has {place.unsupported}; only hexes are read"
                return place._replace(
                    name=pixels if place.name == OFF_BOARD else place.name, unsupported=cause
                )
        return Place(OFF_BOARD)

    def require_hexes(self, spots: Sequence[Spot]) -> None:
        """Raises FileError if some of these spots cannot be named, and none is a hex."""
        places = list(map(self.place, spots))
        causes = [place.unsupported for place in places if place.unsupported]
        if causes and not any(place.hexes for place in places):
            with about(self._recording.path):
                raise unreadable(causes[0])
