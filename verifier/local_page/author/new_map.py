"""The screen that makes a new map, of a size that is typed or from a VASSAL module's grid."""

from typing import Any, NamedTuple

from flask import Blueprint, Response

from verifier.engine.ruleset import RuleSet
from verifier.errors import CommandError
from verifier.files.layout import tidy_text
from verifier.files.writing import write_together
from verifier.loading.documents import FORMAT_VERSION
from verifier.local_page.author.games import GAME_NOTE, all_rule_sets, rules_named, title_of_game
from verifier.local_page.author.grid_edits import grid_value
from verifier.local_page.author.grid_limits import grid_limits
from verifier.local_page.author.linting import Value
from verifier.local_page.author.module_boards import ModuleBoards
from verifier.local_page.author.saving import file_name
from verifier.local_page.author.scans import SCAN_NOTE, scan_note
from verifier.local_page.folder import opened_folder, unused_name
from verifier.local_page.screens import asked_name, posted, screen
from verifier.maps.hexmap import build_map
from verifier.output.pictures.artwork import artwork_for, style_sheet
from verifier.output.pictures.geometry import box_round
from verifier.output.pictures.terrain import terrain_layer
from verifier.text.prose import quote
from verifier.text.spelling import trimmed

LONGEST_TITLE = 200
_ENDING = ".map.json"

routes = Blueprint("new_map", __name__)


class NewMap(NamedTuple):
    path: str
    value: Value
    renamed: dict[str, str]  # the module's names, if a map cannot have them

    @property
    def mapping_path(self) -> str | None:
        return unused_name(self.path.removesuffix(_ENDING) + ".mapping.json") if self.renamed else None


@routes.get("/new-map")
def form() -> Response:
    games = [(rules.name, title_of_game(rules), dict(rules.authoring().grid)) for rules in all_rule_sets()]
    modules = opened_folder().contents().modules
    artwork = style_sheet(artwork_for(None))
    return screen("new_map.html", games=games, modules=modules, artwork=artwork, most=grid_limits())


def _game() -> RuleSet:
    name = posted("rules", str)
    if (rules := rules_named(name)) is None:
        raise CommandError(f"no game called {quote(name)} is installed")
    return rules


def _asked_map() -> NewMap:
    title = trimmed(posted("title", str, "")).encode(errors="replace").decode()
    if len(title) > LONGEST_TITLE:
        raise CommandError(f"the title is past the limit of {LONGEST_TITLE} characters")
    path = file_name(title, _ENDING)
    value = {"version": FORMAT_VERSION, **({"title": title} if title else {}), GAME_NOTE: _game().name}
    if not posted("module", str, ""):
        size = posted("columns", int), posted("rows", int)
        grid = grid_value(posted("numbering", str), *size, posted("low_columns", str, "even"))
        return NewMap(path, {**value, "grid": grid}, {})
    name, board = asked_name("module"), posted("board", str)
    module = ModuleBoards(name)
    drafted = module.drafted(board)
    value |= {key: item for key, item in drafted.draft.value.items() if key in ("grid", "omit")}
    if module.has_picture(board):
        hexes = drafted.drafted_hexes_for(build_map(value, []).grid)
        value[SCAN_NOTE] = scan_note(name.replace("\\", "/"), board, hexes)
    return NewMap(path, value, dict(drafted.draft.renamed))


@routes.post("/new-map-preview")
def preview() -> dict[str, Any]:
    new = _asked_map()
    hexmap = build_map(new.value, [])
    names = list(hexmap.grid.hexes)
    return {
        "path": new.path,
        "drawing": terrain_layer(hexmap, artwork_for(None)),
        "bounds": box_round(hexmap.grid.names, 8),
        "extent": {"count": len(names), "first": names[0], "last": names[-1]},
        "mapping": new.mapping_path,
        "renamed": next(iter(new.renamed.items()), None),
    }


@routes.post("/new-map-make")
def make() -> dict[str, str]:
    new = _asked_map()
    files = {new.path: new.value}
    if mapping := new.mapping_path:
        files[mapping] = {"version": FORMAT_VERSION, "hexes": new.renamed}
    write_together({path: tidy_text(value).encode() for path, value in files.items()})
    return {"path": new.path}
