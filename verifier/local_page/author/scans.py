"""The picture that a map is traced over. The map only names it, and says where three hexes lie on it."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from flask import Blueprint, request

from verifier.errors import CommandError
from verifier.files.paths import path_from
from verifier.files.source import read_bytes
from verifier.hexes.grid import Grid
from verifier.local_page.author.edits import Edited, edit
from verifier.local_page.author.grid_limits import grid_limits
from verifier.local_page.author.linting import Linted, Value
from verifier.local_page.author.module_boards import ModuleBoards
from verifier.local_page.author.rasters import for_the_page
from verifier.local_page.author.sessions import linted
from verifier.local_page.author.view import view_part
from verifier.local_page.folder import name_in_folder, opened_folder
from verifier.local_page.screens import asked_name
from verifier.maps.hexmap import build_map, hex_named
from verifier.output.pictures.geometry import centre
from verifier.vassal.format.container import about

SCAN_NOTE = "x-scan"

routes = Blueprint("scans", __name__)


def scan_note(name: str, board: str | None, hexes: Mapping[str, Sequence[float]]) -> Value:
    points = {hex_name: [round(figure, 1) for figure in point] for hex_name, point in hexes.items()}
    return {"picture": name, **({} if board is None else {"board": board}), "hexes": points}


def _largest_grid(linted: Linted) -> Grid | None:
    """So that an alignment outlasts a change of size."""
    if linted.hexmap is None or linted.map_value is None or "boards" in linted.map_value:
        return None
    grid, most = linted.map_value["grid"], grid_limits()
    grid = {**grid, "columns": most.columns[grid["numbering"]], "rows": most.rows}
    return build_map({"grid": grid}, []).grid


def _is_point(value: Any) -> bool:
    return isinstance(value, list) and [type(each) in (int, float) for each in value] == [True, True]


@view_part("scan")
def _scan(linted: Linted) -> dict[str, Any] | None:
    note = (linted.map_value or {}).get(SCAN_NOTE)
    if not (isinstance(note, dict) and isinstance(note.get("picture"), str)):
        return None
    grid, written = _largest_grid(linted), note.get("hexes")
    if grid is None:
        return None
    found = ((grid.find(name), name, at) for name, at in written.items()) if isinstance(written, dict) else ()
    return {
        "picture": note["picture"],
        "path": _in_folder(linted.map_path, note["picture"]),
        "board": note["board"] if isinstance(note.get("board"), str) else None,
        "points": [
            {"hex": name, "centre": centre(place), "pixel": at}
            for place, name, at in found
            if place is not None and _is_point(at)
        ][:3],
    }


def _in_folder(map_path: str, written: str) -> str | None:
    """None unless the folder has it."""
    try:
        path = name_in_folder(os.path.normpath(path_from(map_path, written) or os.curdir))
    except CommandError:
        return None
    return path if os.path.isfile(path) else None


@edit("set-scan", "lining up the picture")
def set_scan(
    edited: Edited, picture: str, is_in_folder: bool, board: str | None, hexes: dict[str, list[float]]
) -> None:
    """Of a picture from elsewhere on the computer, only the last part of the name is known."""
    if len(hexes) != 3 or not all(map(_is_point, hexes.values())):
        raise CommandError("a picture is lined up by where three hexes lie on it")
    if is_in_folder:
        beside = os.path.dirname(edited.before.map_path) or os.curdir
        picture = os.path.relpath(name_in_folder(picture), beside).replace(os.sep, "/")
    old = edited.map.get(SCAN_NOTE)
    note = edited.map[SCAN_NOTE] = (old if isinstance(old, dict) else {}) | scan_note(picture, board, hexes)
    if board is None:
        note.pop("board", None)


@routes.get("/edit-pictures")
def pictures() -> dict[str, Any]:
    contents = opened_folder().contents()
    return {"pictures": contents.pictures, "modules": contents.modules}


@routes.get("/edit-boards")
def boards() -> dict[str, Any]:
    module = ModuleBoards(asked_name("module"))
    return {
        "boards": [
            {"name": name, "has_hexes": module.has_hexes(name), "has_picture": module.has_picture(name)}
            for name in module.names()
        ]
    }


@routes.get("/edit-picture")
def picture() -> dict[str, Any]:
    """With a module's board, also where its own grid puts three hexes of the map that is being edited."""
    name, board = asked_name("picture"), request.args.get("board")
    if board is None:
        with about(name):
            return for_the_page(read_bytes(name))
    module, hexmap = ModuleBoards(name), linted(asked_name()).hexmap
    data = module.picture(board)
    with about(name):
        shown = for_the_page(data)
    return shown | {"hexes": module.alignment(board, hexmap.grid.whole) if hexmap else {}}


@routes.get("/edit-hex")
def find_hex() -> dict[str, Any]:
    """A name as it was typed."""
    hexmap = linted(asked_name()).hexmap
    if hexmap is None:
        raise CommandError("the map cannot be drawn until its errors are mended")
    grid, name = hexmap.grid.whole, request.args.get("name", "")
    place = hex_named(grid, name if grid.find(name) is not None else grid.name_meant(name) or name, ())
    return {"hex": grid.names[place], "centre": centre(place)}
