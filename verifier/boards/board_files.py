"""Builds the map that a list of boards describes, from the archives in a player's folder."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from verifier.boards.archive import COLUMN_WIDTH, HALF_HEX, blank_board, read_board
from verifier.boards.board_hexes import BoardHexes, hexes_of
from verifier.boards.layout import Tile, lay_out
from verifier.boards.locating import METADATA, PIXELS, copies_of
from verifier.errors import FaultError
from verifier.files.codes import TOO_LARGE, UNREADABLE
from verifier.files.confinement import before_reading
from verifier.findings import Pointer
from verifier.hexes.coordinates import Hex, coordinates
from verifier.maps.codes import BAD_LAYOUT
from verifier.maps.hexmap import HexMap
from verifier.maps.legend import Legend
from verifier.text.prose import listing, quote

_MOST_PIXELS = 30_000_000  # some 25 standard boards


def _hexes_at(path: str, legend: Legend) -> BoardHexes:
    """Raises FaultError. An audit loads many logs on the same boards, so the latest boards are kept."""
    stamps = []
    for each in (path, os.path.join(path, PIXELS), os.path.join(path, METADATA)):
        if os.path.isfile(each):
            before_reading(each)
            stamps.append((os.stat(each).st_mtime_ns, os.stat(each).st_size))
    return _remembered(os.path.abspath(path), legend, tuple(stamps))


@lru_cache(maxsize=8)
def _remembered(path: str, legend: Legend, stamps: object) -> BoardHexes:
    return hexes_of(read_board(path), legend)


@lru_cache(maxsize=1)
def _blank(legend: Legend) -> BoardHexes:
    return hexes_of(blank_board(legend.open_codes[0]), legend)


def _name_of(path: str, board: BoardHexes) -> str:
    """As its file gives it, or else its metadata; empty if neither will do as the start of a hex's name."""
    stem = os.path.basename(os.path.normpath(path)).lower().removesuffix(".zip")
    names = (stem[2:] if stem.startswith("bd") else "", (board.board.name or "").lower())
    return next((name for name in names if name.isascii() and name.isalnum() and len(name) <= 8), "")


def map_of_archive(path: str, legend: Legend) -> tuple[HexMap, str]:
    """The map of one whole board, and the board's name. Raises FaultError."""
    board = _hexes_at(path, legend)
    name = _name_of(path, board)
    return lay_out([Tile(board, name, False, frozenset(board.names))]), name


def _found(board: str, folders: Sequence[str], legend: Legend, at: Pointer) -> BoardHexes:
    path = next(copies_of(board, folders), None)
    if path is None:
        message = (
            f"board {board} is not at hand: there is no bd{board} in {listing(map(quote, folders), 'or')}; "
            "give the folder of your VASL boards with --boards, or in VERIFIER_BOARDS"
        )
        raise FaultError(UNREADABLE.fault(message, at, board=board))
    try:
        return _hexes_at(path, legend)
    except FaultError as error:
        message = f"cannot read board {board} ({path}): {error.faults[0].message}"
        raise FaultError(error.faults[0]._replace(message=message, at=at)) from error


def _cropped(board: BoardHexes, crop: Mapping[str, Any], at: Pointer) -> frozenset[Hex]:
    letters = {name.rstrip("0123456789"): coordinates(place)[0] for place, name in board.names.items()}
    columns = [letters.get(name.strip().upper()) for name in crop.get("columns", ())]
    if None in columns:
        raise FaultError(
            BAD_LAYOUT.fault(f"the board's columns run from A to {[*letters][-1]}", (*at, "columns"))
        )
    left, right = sorted(each or 0 for each in columns) if columns else (0, board.board.columns)
    top, bottom = sorted(crop.get("rows", (0, board.board.rows)))
    kept = frozenset(
        place
        for place in board.names
        if left <= coordinates(place)[0] <= right
        and 2 * top - 2 <= coordinates(place)[1] <= 2 * max(1, bottom)  # with the half hexes on both cuts
    )
    if not kept or top > board.board.rows:
        raise FaultError(BAD_LAYOUT.fault("the crop leaves no hex", at))
    return kept


def _too_many_pixels() -> FaultError:
    return FaultError(
        TOO_LARGE.fault(f"the layout is past the limit of {_MOST_PIXELS:,} pixels", ("boards",))
    )


def map_of_boards(
    boards: Sequence[Mapping[str, Any]], folders: Sequence[str], legend: Legend
) -> tuple[HexMap, dict[str, str]]:
    """The map, and the digest of each board in it. Raises FaultError."""
    cells: dict[tuple[int, int], Tile] = {}
    digests, pixels = {}, 0
    for index, raw in enumerate(boards):
        at, name = ("boards", index), raw.get("name", raw["id"])
        board = _blank(legend) if raw.get("blank") else _found(raw["id"], folders, legend, (*at, "id"))
        digests[raw["id"].lower()] = board.board.digest
        pixels += board.board.codes.size  # a crop saves no memory
        if pixels > _MOST_PIXELS:
            raise _too_many_pixels()
        row = raw.get("row", 1)
        cell = row, raw.get("column", 1 + max((column for each, column in cells if each == row), default=0))
        if cell in cells:
            raise FaultError(
                BAD_LAYOUT.fault(f"boards {cells[cell].name} and {name} lie in the same place", at)
            )
        if any(tile.name.lower() == name.lower() for tile in cells.values()):
            raise FaultError(
                BAD_LAYOUT.fault(f'board {name} is used twice; give one of them another "name"', at)
            )
        if raw.get("reversed") and board.board.columns % 2 == 0:
            raise FaultError(
                BAD_LAYOUT.fault(f"board {name} has an even number of columns, so cannot be reversed", at)
            )
        cells[cell] = Tile(
            board, name, raw.get("reversed", False), _cropped(board, raw.get("crop", {}), (*at, "crop"))
        )
    return lay_out(_abutted(cells)), digests


def _abutted(cells: Mapping[tuple[int, int], Tile]) -> list[Tile]:
    """Each row and column of the layout is as large as its largest board."""
    extents = {cell: tile.extent() for cell, tile in cells.items()}

    def starts(axis: int, low: int) -> dict[int, int]:
        spans: dict[int, int] = {}
        for cell, extent in extents.items():
            spans[cell[axis]] = max(spans.get(cell[axis], 0), extent[low + 1] - extent[low])
        # The first board stays where it is, so that a crop does not shift its pixels by a fraction.
        origin = extents[min(extents, key=lambda cell: (cell[axis], cell))][low]
        found = {line: origin + sum(span for each, span in spans.items() if each < line) for line in spans}
        return found | {0: origin + sum(spans.values())}

    tops, lefts = starts(0, 2), starts(1, 0)
    if COLUMN_WIDTH * lefts[0] * HALF_HEX * tops[0] > 16 * _MOST_PIXELS:
        raise _too_many_pixels()
    tiles = []
    for index, (cell, tile) in enumerate(cells.items()):
        column, height = lefts[cell[1]] - extents[cell][0], tops[cell[0]] - extents[cell][2]
        if column % 2:
            message = f"the hexes of board {tile.name} miss its neighbour's; crop one column more or less"
            raise FaultError(BAD_LAYOUT.fault(message, ("boards", index)))
        tiles.append(tile._replace(column=column, height=height))
    return tiles
