"""The folder's maps, from which a scenario is given its own."""

import json
import os
from typing import NamedTuple

from verifier.errors import CommandError, FaultError, InputError
from verifier.files.source import decoded, read_bytes
from verifier.loading.file_kind import Certainty, NotJson, identify
from verifier.local_page.author.documents import open_for_editing
from verifier.local_page.author.edits import Edited, edit
from verifier.local_page.author.games import game_of_map
from verifier.local_page.folder import name_in_folder, opened_folder


class MapOnOffer(NamedTuple):
    path: str
    title: str
    game: str


def map_at(path: str) -> MapOnOffer:
    """Raises InputError or CommandError. A map with errors will do: the editor can mend them."""
    file = open_for_editing(path)
    if file.kind != "map":
        raise CommandError(f"{path} is not a map")
    value = json.loads(file.text)
    title = value.get("title")
    return MapOnOffer(path, title if isinstance(title, str) else "", game_of_map(value).name)


def maps_in_folder() -> list[MapOnOffer]:
    found = []
    for path in opened_folder().contents().documents:
        try:
            kind, certainty = identify(NotJson(decoded(read_bytes(path))))  # so as not to parse every log
            if kind == "map" and certainty is Certainty.SURE:
                found.append(map_at(path))
        except (FaultError, InputError, CommandError):
            continue
    return found


@edit("choose-map", "choosing the map")
def choose_map(edited: Edited, text: str) -> None:
    if isinstance(edited.scenario.get("map"), dict):
        raise CommandError("this scenario holds its own map, which would be lost")
    path = os.path.relpath(map_at(name_in_folder(text)).path, os.path.dirname(edited.before.path) or None)
    edited.scenario["map"] = path.replace(os.sep, "/")
