"""The editor's screen, and the requests that it makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Response

from verifier.errors import CommandError
from verifier.local_page.author import (  # noqa: F401  (they register)
    grid_edits,
    map_edits,
    map_view,
    new_map,
    problem_list,
    scans,
)
from verifier.local_page.author.games import all_rule_sets, title_of_game
from verifier.local_page.author.grid_limits import grid_limits
from verifier.local_page.author.saving import ChangedElsewhereError
from verifier.local_page.author.scenario.routes import routes as scenario_routes
from verifier.local_page.author.session import EditSession
from verifier.local_page.author.sessions import forget, session_of
from verifier.local_page.author.view import view_of
from verifier.local_page.screens import asked_name, posted, screen

routes = Blueprint("author", __name__)
routes.register_blueprint(scenario_routes)
routes.register_blueprint(new_map.routes)
routes.register_blueprint(scans.routes)


@routes.get("/edit")
def editor() -> Response:
    name = asked_name()
    with session_of(name) as session:
        session.follow_disk()
        is_stale = session.changed_elsewhere and not session.unsaved
        if is_stale:  # it can no longer be read, and there is no work to keep: say what is wrong with it
            forget(name)
    with session_of(name) as session:
        games = {rules.name: title_of_game(rules) for rules in all_rule_sets()}
        return screen("edit.html", name=name, linted=session.linted, games=games, most=grid_limits())


@routes.get("/edit-view")
def view() -> dict[str, Any]:
    with session_of(asked_name()) as session:
        return {"view": view_of(session)}


@routes.get("/edit-state")
def state() -> dict[str, Any]:
    """The page asks this all the time, and asks for the view only if it differs."""
    with session_of(asked_name()) as session:
        session.follow_disk()
        return {"revision": session.revision, "changed_elsewhere": session.changed_elsewhere}


@contextmanager
def _session_as_shown() -> Iterator[EditSession]:
    with session_of(asked_name()) as session:
        if posted("revision", str) != session.revision:
            raise CommandError(f"{session.path} has just been changed elsewhere; look at it, and try again")
        yield session


@routes.post("/edit-apply")
def apply() -> dict[str, Any]:
    with _session_as_shown() as session:
        result = session.apply(
            posted("name", str), posted("arguments", dict), posted("step", str, "") or None
        )
        return {"view": view_of(session), "result": result}


@routes.post("/edit-undo")
def undo() -> dict[str, Any]:
    with _session_as_shown() as session:
        session.undo()
        return {"view": view_of(session)}


@routes.post("/edit-redo")
def redo() -> dict[str, Any]:
    with _session_as_shown() as session:
        session.redo()
        return {"view": view_of(session)}


@routes.post("/edit-save")
def save() -> dict[str, Any]:
    with _session_as_shown() as session:
        try:
            told = session.save()
        except ChangedElsewhereError:
            return {"view": view_of(session), "is_saved": False}
        except CommandError as error:  # a copy may still be possible
            return {"view": view_of(session), "is_saved": False, "cannot_write": str(error)}
        return {"view": view_of(session), "is_saved": True, "told": told}


@routes.post("/edit-save-copy")
def save_copy() -> dict[str, Any]:
    """The work goes on in the copy."""
    with _session_as_shown() as session:
        copy = session.save_copy()
        forget(session.path)
        return {"copy": copy}


@routes.post("/edit-reload")
def reload() -> dict[str, Any]:
    with _session_as_shown() as session:
        session.reload()
        return {"view": view_of(session)}
