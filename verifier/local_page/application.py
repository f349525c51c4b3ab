"""Puts the screens together, behind the guards."""

from collections.abc import Iterable
from contextlib import nullcontext
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, abort

from verifier.boards.locating import folders_in
from verifier.files.confinement import confined
from verifier.local_page.assets import STATIC_TYPES, static_files
from verifier.local_page.author.routes import routes as author
from verifier.local_page.folder import OpenFolder, opened_folder
from verifier.local_page.guards import HOST, behind_token, refuse_other_sites, with_safe_headers
from verifier.local_page.listing.routes import routes as listing
from verifier.local_page.player.routes import routes as player
from verifier.local_page.referee.routes import routes as referee
from verifier.local_page.refusals import answer_to
from verifier.local_page.screens import asked_name, refuse_broken_text

MOST_REQUEST_BYTES = 256 * 2**20  # a VASSAL module may be dropped in


def flask_app() -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config.update(TRUSTED_HOSTS=[HOST], MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(refuse_other_sites)
    app.before_request(refuse_broken_text)
    app.after_request(with_safe_headers)
    app.register_error_handler(Exception, answer_to)
    app.add_url_rule("/static/<name>", view_func=_static_file)
    app.add_url_rule("/version", view_func=_version)
    for routes in (listing, referee, player, author):
        app.register_blueprint(routes)
    return app


def application_for(folder: OpenFolder, token: str) -> WSGIApplication:
    app = flask_app()
    app.extensions["folder"] = folder

    def in_the_folder(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        one_at_a_time = folder.changing if environ["REQUEST_METHOD"] == "POST" else nullcontext()
        with one_at_a_time, confined(folder.root, folders_in(folder.boards)):
            return app(environ, start_response)

    return behind_token(in_the_folder, token)


def _static_file(name: str) -> Response:
    path = static_files().get(name) or abort(404)
    return Response(path.read_bytes(), mimetype=STATIC_TYPES[path.suffix])


def _version() -> dict[str, str]:
    return {"version": opened_folder().version(asked_name())}
