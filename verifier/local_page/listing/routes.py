"""The folder's screen, and that on which a game of VASSAL logs is given its files."""

import os

from flask import Blueprint, Response, redirect, request
from werkzeug.wrappers import Response as Redirection

from verifier.checking.run import config_candidates
from verifier.errors import CommandError, InputError
from verifier.files.schemas import shipped
from verifier.files.writing import copy_folder
from verifier.local_page.cache import version_of
from verifier.local_page.contents import MAIL_SUFFIXES, MOST_FILES, VassalGame
from verifier.local_page.folder import VassalChoices, name_in_folder, opened_folder, unused_name
from verifier.local_page.listing.dropping import take_dropped
from verifier.local_page.listing.last_choices import choose_and_note
from verifier.local_page.listing.mails import save_log_from
from verifier.local_page.listing.overview import Overview
from verifier.local_page.listing.shortcut import shortcut_name, write_shortcut
from verifier.local_page.listing.vassal_files import candidates_in, draft_scenario_for, suggestion_for
from verifier.local_page.screens import asked_name, game_tabs, link, posted_fields, screen

routes = Blueprint("listing", __name__)
_SECONDS_OF_CHECKING = 0.4  # for one request


@routes.get("/")
def folder_screen() -> Response:
    return screen(
        "folder.html",
        root=opened_folder().root,
        has_shortcut=os.path.lexists(shortcut_name()),
        house_rules=next(config_candidates(), None),
    )


@routes.get("/folder-rows")
def folder_rows() -> dict[str, object]:
    """The list, unless it is the one that is shown. `added` names the files to put first.

    With `at-once` nothing is checked, so that what has just been dropped is shown without delay.
    """
    added, seconds = request.args.getlist("added"), 0 if "at-once" in request.args else _SECONDS_OF_CHECKING
    overview = Overview(opened_folder(), seconds, added)
    first = {*added, *overview.games_with(added)}
    rows = screen("folder_rows.html", overview=overview, first=first, most_files=MOST_FILES).get_data(True)
    version = version_of(rows)
    is_shown = version == request.args.get("shown")
    return {"version": version, "rows": None if is_shown else rows, "unfinished": overview.unfinished}


@routes.get("/open")
def open_file() -> Redirection:
    """To whichever screen suits it."""
    folder, name = opened_folder(), asked_name()
    if name.lower().endswith(MAIL_SUFFIXES):
        return redirect(link("./", added=name))
    try:
        kind = "log" if folder.vassal_logs(name) else getattr(folder.file(name), "kind", "map")
    except InputError as error:
        kind = error.report.kind or "log"
    return redirect(link("review" if kind == "log" else "edit", name))


@routes.post("/upload")
def upload() -> dict[str, object]:
    files = [(file.filename or "", file.read()) for file in request.files.getlist("files")]
    return {"files": [each._asdict() for each in take_dropped(opened_folder(), files)]}


@routes.post("/log-from-mail")
def log_from_mail() -> dict[str, object]:
    return {"path": save_log_from(asked_name(), opened_folder().boards)}


@routes.post("/samples")
def copy_samples() -> dict[str, object]:
    name = unused_name("samples")
    copy_folder(shipped("samples"), name)
    return {"path": name}


@routes.post("/shortcut")
def make_shortcut() -> dict[str, object]:
    return {"path": write_shortcut(opened_folder().boards, opened_folder().key)}


def _asked_game() -> VassalGame:
    folder, name = opened_folder(), asked_name()
    for game in folder.reader.games(folder.contents()):
        if name in game.logs:
            return game
    raise CommandError(f"{name} is not one of the VASSAL logs of a game")


@routes.get("/vassal-files")
def vassal_files() -> Response:
    folder, game = opened_folder(), _asked_game()
    name, candidates = game.logs[0], candidates_in(folder, folder.contents())
    suggestion = suggestion_for(folder, candidates, game)
    return screen(
        "vassal_files.html",
        name=name,
        tabs=game_tabs(name, "vassal-files"),
        game=game,
        candidates=candidates._asdict(),
        selected=(suggestion.files if suggestion else folder.choices(name))._asdict(),
    )


def _posted_choices() -> VassalChoices:
    written = map(posted_fields().get, VassalChoices._fields)
    choices = VassalChoices(*(name_in_folder(each) if each else None for each in written))
    for name in filter(None, choices):
        if not os.path.isfile(name):
            raise CommandError(f"there is no longer a file {name}; load the page again")
    return choices


@routes.post("/vassal-choose")
def choose_files() -> dict[str, object]:
    name = _asked_game().logs[0]
    choose_and_note(opened_folder(), name, _posted_choices())
    return {"next": link("review", name), "version": opened_folder().version(name)}


@routes.post("/vassal-draft")
def draft_from_logs() -> dict[str, object]:
    name, lines = draft_scenario_for(opened_folder(), _asked_game(), _posted_choices().module)
    chosen = opened_folder().choices(asked_name())._asdict()
    return {"path": name, "lines": lines, "chosen": chosen, "next": link("edit", name)}
