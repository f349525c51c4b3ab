"""The player's screen: the position, a selection, and the preview and play of an order."""

import os
from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, request

from verifier.engine.evidence import Overlay
from verifier.errors import CommandError
from verifier.judging.frames import present_frame
from verifier.judging.judge import judge
from verifier.loading.game_file import GameFile
from verifier.loading.saving import refuse_to_garble
from verifier.local_page.folder import name_in_folder, opened_folder, unused_name
from verifier.local_page.player.answers import map_values, position_answer, preview_answer, rendered
from verifier.local_page.player.choice_view import choice_of
from verifier.local_page.player.clicking import after_click
from verifier.local_page.player.composing import Composer
from verifier.local_page.player.kept_game import KeptGame, kept_game
from verifier.local_page.player.mail_routes import mail_routes
from verifier.local_page.player.selection import ScreenSelection
from verifier.local_page.player.stages import NOT_YET, is_too_soon, stage_of
from verifier.local_page.player.wording import lines_with_buttons
from verifier.local_page.screens import as_text, asked_name, game_tabs, hex_centres, link, posted, screen
from verifier.mailing.enrolment import new_log
from verifier.orders.grammar import grammar_of
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.reports.as_text import finding_lines

routes = Blueprint("player", __name__)
routes.register_blueprint(mail_routes)


@routes.get("/play")
def play_screen() -> Response:
    folder, name = opened_folder(), asked_name()
    if folder.vassal_logs(name):
        raise CommandError(f"{name} is a VASSAL log, and its game is played in VASSAL")
    file = folder.game_file(name)
    if file.kind == "scenario":
        return _start_screen(name, file)
    kept_game(folder, name)  # a long game takes seconds, for which no other request should wait
    with folder.changing:
        kept = kept_game(folder, name)
        data = {
            "path": name,
            "mail": name_in_folder(request.args["mail"]) if request.args.get("mail") else None,
            "centres": hex_centres(file),
            "position": position_answer(kept),
        }
        return screen(
            "play.html",
            name=name,
            tabs=game_tabs(name, "play"),
            data=data,
            examples=list(dict.fromkeys(grammar_of(file.rules).examples.values())),
            **map_values(file, kept.drawer.renderer),
        )


def _start_screen(name: str, file: GameFile) -> Response:
    renderer, frame = MapRenderer(file), present_frame(judge(file))
    renderer.advance(frame)
    stem = os.path.basename(name).partition(".")[0]
    return screen(
        "play-start.html",
        name=name,
        scene=renderer.scene(renderer.overlays.layers(frame.markers), renderer.overlays.layers(())),
        sides=file.scenario.calendar.sides,
        usual_name=unused_name(os.path.join(os.path.dirname(name), f"{stem}-game.json")),
        remarks=as_text(line for finding in file.remarks for line in finding_lines(finding)),
        **map_values(file, renderer),
    )


@routes.post("/play-new")
def start_game() -> dict[str, str]:
    file, output = opened_folder().game_file(asked_name()), name_in_folder(posted("output", str).strip())
    players = {
        side: name.strip() for side, name in posted("players", dict, {}).items() if isinstance(name, str)
    }
    refuse_to_garble(file, with_its_parts=True)
    output += "" if output.lower().endswith(".json") else ".json"
    new_log(file, output, {side: name for side, name in players.items() if name})
    return {"address": link("play", output)}


def _kept() -> KeptGame:
    return kept_game(opened_folder(), asked_name())


@routes.get("/play-ready")
def make_ready() -> dict[str, str]:
    """Replays a log that has changed on disk, outside the lock that each POST holds."""
    return {"version": _kept().version}


@routes.post("/play-position")
def position() -> dict[str, Any]:
    return position_answer(_kept())


@routes.post("/play-select")
def choose() -> dict[str, Any]:
    """Takes a selection, and perhaps a hex that is clicked. It changes nothing."""
    kept, selection = _kept(), ScreenSelection.read(posted("selection", dict, {}))
    with kept.unchanged():
        composer = _composer(kept, selection)
        if clicked := posted("hex", str, ""):
            place = kept.shown.game.hex_named(clicked, ())
            before = list(selection.units)
            selection = after_click(composer, kept.shown, place, kept.role, adds=posted("adds", bool, False))
            if selection is not composer.selection or selection.units != before:
                composer = _composer(kept, selection)
        values: dict[str, Any] = {"line": ""}
        panel, overlays = "", list[Overlay]()
        if composer.units:
            values, overlays = choice_of(composer, kept.shown)
            panel = rendered("play-choice.html", **values)
    ringed = [kept.shown.game.position.units[name].shown_by for name in selection.units]
    return {
        "selection": asdict(selection),
        "panel": panel,
        "drawing": kept.drawer.evidence("choice", overlays, ringed),
        "line": values["line"],
        "preview": preview_answer(kept, kept.preview(values["line"])) if values["line"] else None,
    }


def _composer(kept: KeptGame, selection: ScreenSelection) -> Composer:
    secret = kept.secret_units()
    if kept.own is kept.shown or secret.isdisjoint(selection.units):
        secret = set()
    selection.units = [name for name in selection.units if name in kept.shown.game.position.units]
    return Composer(kept.own if secret else kept.shown, selection, kept.reaches, kept.role, secret)


@routes.post("/play-preview")
def preview() -> dict[str, Any]:
    kept = _kept()
    return preview_answer(kept, kept.preview(posted("line", str)))


@routes.post("/play-order")
def play_order() -> dict[str, Any]:
    kept = _kept()
    line, version, force = posted("line", str), posted("version", str), posted("force", bool, False)
    if not force and stage_of(kept) in NOT_YET and is_too_soon(kept, early := kept.preview(line)):
        return {"preview": preview_answer(kept, early)}
    played, warnings = kept.play(line, version, force=force)
    if not played:
        return {"preview": preview_answer(kept, kept.preview(line))}
    return position_answer(_kept()) | {"played": played, "warnings": lines_with_buttons(warnings)}
