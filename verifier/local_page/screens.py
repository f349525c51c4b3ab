"""What the routes of every screen share: reading a request, and making the answer."""

import json
import os
from collections.abc import Iterable
from typing import Any, TypeVar
from urllib.parse import urlencode

import click
from flask import Response, request

from verifier.errors import CommandError
from verifier.loading.game_file import LoadedFile
from verifier.local_page.assets import templates
from verifier.local_page.folder import name_in_folder, opened_folder
from verifier.local_page.guards import POLICY
from verifier.output.pictures.geometry import centre

T = TypeVar("T")


def asked_name(key: str = "path") -> str:
    """The file that the request names, in its address or its JSON."""
    return name_in_folder(request.args.get(key) or posted_fields().get(key))


def posted_fields() -> dict[str, Any]:
    fields = request.get_json(silent=True)
    return fields if isinstance(fields, dict) else {}


def refuse_broken_text() -> None:
    """Half of a surrogate pair can be typed or pasted, and could never be saved."""
    try:
        json.dumps(posted_fields(), ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise CommandError("that text holds half of a character; type it again") from error
    except RecursionError as error:
        raise CommandError("the request is nested too deeply") from error


def posted(key: str, kind: type[T], default: T | None = None) -> T:
    """One field of the request's JSON. Without a default, it must be there."""
    value = posted_fields().get(key, default)
    if not isinstance(value, kind):
        raise CommandError(f'the request has no proper "{key}"; load the page again')
    return value


def link(screen: str, name: str | None = None, **more: str) -> str:
    """A relative address, which so keeps the token."""
    query = {"path": name, **more} if name else more
    return f"{screen}?{urlencode(query, errors='replace')}" if query else screen


def game_tabs(name: str, current: str) -> list[tuple[str, str, bool]]:
    """The screens of a log, for bar.html. A game of VASSAL logs is played in VASSAL."""
    screens = {"review": "Review", "play": "Play"}
    if opened_folder().vassal_logs(name):
        screens = {"review": "Review", "vassal-files": "Files"}
    return [(words, link(route, name), route == current) for route, words in screens.items()]


def screen(template: str, **values: object) -> Response:
    """`name` is the file that it shows, if any. With `script_hash`, the report's own script may run."""
    root = opened_folder().root
    common = {"link": link, "folder_name": os.path.basename(root) or root, "name": None}
    response = Response(templates().get_template(template).render(common | values).encode(errors="replace"))
    if script_hash := values.get("script_hash"):
        policy = POLICY.replace("script-src", f"script-src 'sha256-{script_hash}'")
        response.headers["Content-Security-Policy"] = policy
    return response


def as_text(lines: Iterable[str]) -> list[str]:
    """What a command prints, without its colours."""
    return [click.unstyle(line) for line in lines]


def hex_centres(file: LoadedFile) -> dict[str, tuple[float, float]]:
    """By name, in the map's own units, for `HexGrid` in hexes.js."""
    return {name: centre(place) for place, name in file.map.grid.names.items()}
