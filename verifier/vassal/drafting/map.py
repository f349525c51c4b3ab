"""The map of a drafted scenario: the grid, with no terrain."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from types import MappingProxyType
from typing import Any, NamedTuple

from verifier.engine.entries import Raw
from verifier.files.codes import too_large, unreadable
from verifier.hexes.coordinates import DIRECTIONS, Hex, coordinates, hex_at
from verifier.hexes.grid import lettered_hexes, numbered_hexes
from verifier.loading.boards import board_legend
from verifier.text.prose import quote
from verifier.vassal.drafting.terrain import terrain_doubts, terrain_options
from verifier.vassal.format.grids import HexGrid, Place, lettered, rounded
from verifier.vassal.format.layout import Layout, PlacedBoard
from verifier.vassal.format.pieces import Spot
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.format.vasl import Geometry, VaslBoard

FILL_IN = "Fill in, then delete this note."
_ON_THE_CUT = 0.1  # of a column: VASL crops to whole pixels
_MOST_LINES = 99
_MOST_HEXES = 4 * _MOST_LINES**2


class DraftMap(NamedTuple):
    value: dict[str, Any]
    renamed: Mapping[str, str]  # if the module's names will not do
    options: Mapping[str, Any] = MappingProxyType({})  # the scenario's, from the terrain rules of the boards

    def name_of(self, place: Place) -> str | None:
        if not place.hexes:
            return None
        name = place.hexes[0]
        if self.renamed:
            return self.renamed.get(f"{place.board}/{name}") or self.renamed.get(name)
        grid = self.value.get("grid", {})
        if grid.get("numbering") != "ccrr":
            return name
        is_inside = _is_ccrr(name) and int(name[:2]) <= grid["columns"] and int(name[2:]) <= grid["rows"]
        return name if is_inside and name not in self.value.get("omit", ()) else None


def lacks_terrain(scenario: Mapping[str, Any]) -> bool:
    """Whether its map is still as it was drafted."""
    hexmap = scenario.get("map")
    return isinstance(hexmap, dict) and hexmap.get("note") == FILL_IN


def unread_terrain(logs: Sequence[SeriesFile], scenario: Raw, *, reveal: bool = False) -> Iterator[str]:
    """Why the terrain that the players saw may not be the scenario's. Each reason names its cause."""
    if any(log.recording.is_vasl for log in logs):
        yield from terrain_doubts(logs, scenario, is_blank=lacks_terrain(scenario), reveal=reveal)


def _is_ccrr(name: str) -> bool:
    return bool(re.fullmatch("(?!00)[0-9]{2}(?!00)[0-9]{2}", name))


def draft_map(layout: Layout, *, must_load: bool = False) -> DraftMap:
    """Raises FaultError. If it `must_load` at once, boards that are not at hand are drafted blank."""
    if layout.obstacle:
        raise unreadable(layout.obstacle)
    if layout.vasl_boards:
        boards = layout.vasl_boards
        return DraftMap({"version": 1, **_of_vasl(boards, must_load)}, {}, terrain_options(boards))
    return draft_grid(layout.boards_on(layout.main), layout.main, layout.place)


def draft_grid(boards: Sequence[PlacedBoard], window: str, place_at: Callable[[Spot], Place]) -> DraftMap:
    """Of a module's boards, as they lie in one of its map windows. Raises FaultError."""
    cells = dict(islice(_cells(boards, window, place_at), _MOST_HEXES))
    if not cells:
        raise unreadable("it has no board with a hex grid, so there is no map to draft")
    return _as_named(cells) or _renumbered(cells)


def _cells(
    boards: Sequence[PlacedBoard], window: str, place_at: Callable[[Spot], Place]
) -> Iterator[tuple[Hex, Place]]:
    """Each hex of the main map, on one lattice. A sideways grid is turned, which keeps what touches what."""
    origin = None
    for board in boards:
        if board.grids is None:
            continue
        for grid in board.grids.hex_grids():
            if board.size[0] * board.size[1] / (grid.dx * grid.dy) > _MOST_HEXES:
                raise too_large("its map", _MOST_LINES, "columns or rows")
            for centre in grid.centres(board.size):
                if not (0 <= centre[0] < board.size[0] and 0 <= centre[1] < board.size[1]):
                    continue
                x, y = max(centre[0], 1), max(centre[1], 1)  # the very edge of a reversed board is off it
                place = place_at(board.on_map(window, (x, y)))
                is_own = board.grids.grid_at((x, y)) is grid
                if is_own and place.hexes:
                    spot = board.on_map(window, centre)
                    origin = origin or (spot.x, spot.y, grid)
                    yield _on_lattice(spot.x - origin[0], spot.y - origin[1], origin[2]), place


def _on_lattice(x: float, y: float, grid: HexGrid) -> Hex:
    across, down = (y, x) if grid.is_sideways else (x, y)
    column, height = rounded(across / grid.dx), rounded(2 * down / grid.dy)
    if (column + height) % 2 or max(abs(column), abs(height)) > 1_000:
        raise unreadable("the hexes of its boards or zones do not line up, so no one grid can be drafted")
    return hex_at(column, height)


def _grid(names: set[str], low_columns: str) -> dict[str, Any]:
    columns, rows = max(int(name[:2]) for name in names), max(int(name[2:]) for name in names)
    grid = {"numbering": "ccrr", "columns": columns, "rows": rows, "low_columns": low_columns}
    omit = [name for name, _ in numbered_hexes(columns, rows, low_columns) if name not in names]
    return {"version": 1, "note": FILL_IN, "grid": grid, **({"omit": omit} if omit else {})}


def _as_named(cells: Mapping[Hex, Place]) -> DraftMap | None:
    """If the module's own names are column and row, and the same hexes touch."""
    names = {cell: place.hexes[0] for cell, place in cells.items() if _is_ccrr(place.hexes[0])}
    if 4 * len(names) < 3 * len(cells) or len(set(names.values())) < len(names):
        return None
    for low_columns in ("even", "odd"):
        hexes = dict(numbered_hexes(_MOST_LINES, _MOST_LINES, low_columns))
        if all(
            hexes[names[cell + step]] - hexes[name] in DIRECTIONS
            for cell, name in names.items()
            for step in DIRECTIONS
            if cell + step in names
        ):
            return DraftMap(_grid(set(names.values()), low_columns), {})
    return None


def _renumbered(cells: Mapping[Hex, Place]) -> DraftMap:
    left, top = (min(coordinates(cell)[axis] for cell in cells) for axis in (0, 1))
    uses = Counter(place.hexes[0] for place in cells.values())
    renamed = {}
    for cell, place in sorted(cells.items()):
        column, height = coordinates(cell)
        column, row = column - left + 1, (height - top) // 2 + 1
        if max(column, row) > _MOST_LINES:
            raise too_large("its map", _MOST_LINES, "columns or rows")
        name = place.hexes[0]
        renamed[name if uses[name] == 1 else f"{place.board}/{name}"] = f"{column:02}{row:02}"
    if len(renamed) < len(cells):
        raise unreadable("two hexes of one board have the same name, so a mapping cannot tell them apart")
    return DraftMap(_grid(set(renamed.values()), "odd" if (left + top) % 2 else "even"), renamed)


def _of_vasl(boards: list[VaslBoard], must_load: bool) -> dict[str, Any]:
    for board in boards:
        _require_fit(board, boards)
    unread = [
        each for each in boards if not (each.is_at_hand and re.fullmatch(board_legend().boards, each.name))
    ]
    if len(boards) == 1 and unread:  # so that a first verdict needs no board at hand
        return _bare_grid(boards[0])
    values, uses = [], Counter(board.name for board in boards)
    for board in boards:
        if uses[board.name] > 1:
            raise unreadable(f"it uses the board {quote(board.name)} twice, so two hexes have each name")
        is_blank = must_load and board in unread and board.geometry == Geometry()
        values.append(_vasl_board(board) | ({"blank": True} if is_blank else {}))
    return {**({"note": FILL_IN} if any("blank" in each for each in values) else {}), "boards": values}


def _require_fit(board: VaslBoard, boards: Sequence[VaslBoard]) -> None:
    """Raises FaultError where a draft would have other hexes touch than do in VASL."""
    if board.geometry and board.geometry.lowers_odd_columns:
        raise unreadable(f"the board {quote(board.name)} numbers its rows unlike a standard board")
    cuts = _cuts(board)[::-1] if board.is_reversed else _cuts(board)
    for cut, step in zip(cuts, (-1, 1), strict=True):
        is_inner = any((other.row, other.column) == (board.row, board.column + step) for other in boards)
        if is_inner and abs(cut - rounded(cut)) > _ON_THE_CUT:
            raise unreadable(
                f"the board {quote(board.name)} is cropped to full hexes where it meets the next board, "
                "and boards are joined only by their half hexes"
            )


def _cuts(board: VaslBoard) -> tuple[float, float]:
    """Its left and right edges, in columns. A crop to full hexes reaches half a column past the last."""
    geometry, left = board.geometry or Geometry(), board.crop[0]
    right = min(left + board.size[0] / board.zoom, geometry.size[0])
    return (left - geometry.a1[0]) / geometry.dx, (right - geometry.a1[0]) / geometry.dx


def _kept(board: VaslBoard) -> tuple[range, range]:
    """The columns, from 0, and the rows that its crop leaves."""
    (left, right), top, dy = _cuts(board), board.crop[1], (board.geometry or Geometry()).dy
    columns = range(max(math.ceil(left - _ON_THE_CUT), 0), math.floor(right + _ON_THE_CUT) + 1)
    rows = range(max(rounded(top / dy), 0) + 1, rounded((top + board.size[1] / board.zoom) / dy) + 1)
    if not (columns and rows):
        raise unreadable(f"the crop of the board {quote(board.name)} leaves no hex")
    return columns, rows


def _uncropped(board: VaslBoard) -> VaslBoard:
    return board._replace(crop=(0, 0, -1, -1))


def _bare_grid(board: VaslBoard) -> dict[str, Any]:
    (columns, rows), (all_columns, all_rows) = _kept(board), _kept(_uncropped(board))
    if max(len(all_columns), len(all_rows)) > _MOST_LINES:
        raise too_large("its map", _MOST_LINES, "columns or rows")
    grid = {"numbering": "asl", "columns": len(all_columns), "rows": len(all_rows), "board": board.name}
    heights = range(2 * rows[0] - 2, 2 * rows[-1] + 1)  # with the half hexes on both cuts
    omit = [
        name
        for name, place in lettered_hexes(len(all_columns), len(all_rows))
        if coordinates(place)[0] not in columns or coordinates(place)[1] not in heights
    ]
    return {"note": FILL_IN, "grid": grid, **({"omit": omit} if omit else {})}


def _vasl_board(board: VaslBoard) -> dict[str, Any]:
    value: dict[str, Any] = {"id": board.name, "row": board.row + 1, "column": board.column + 1}
    if board.is_reversed:
        value["reversed"] = True
    columns, rows = _kept(board)
    if (columns, rows) != _kept(_uncropped(board)):
        value["crop"] = {
            "columns": [lettered(columns[0]), lettered(columns[-1])],
            "rows": [rows[0], rows[-1]],
        }
    return value
