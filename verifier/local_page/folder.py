"""The folder that was opened. The process works in it, so a file's name is its path from there."""

import os
import threading
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from flask import current_app

from verifier.errors import CommandError, InputError
from verifier.judging.judge import as_game, judge, open_any
from verifier.judging.judged_log import JudgedLog
from verifier.loading.game_file import GameFile, LoadedFile
from verifier.local_page.cache import Cache, state_of, version_of
from verifier.local_page.contents import MOST_FILES, Contents, FolderReader
from verifier.report import Report
from verifier.vassal.importer.game import Imported, Sources, checked_import

_PRIVATE_SUFFIXES = (".record", ".secrets")  # a key itself is known by what it holds
_LONGEST_NAME = 1024
_MOST_KEPT = 24  # a long game takes tens of megabytes


class VassalChoices(NamedTuple):
    """What the user has said that a game's VASSAL logs are to be read with."""

    scenario: str | None = None
    module: str | None = None
    mapping: str | None = None


class OpenGame(NamedTuple):
    """A log, a scenario or a game of VASSAL logs, as `check` judges it. It is shared: change nothing."""

    name: str
    version: str
    file: GameFile
    log: JudgedLog
    report: Report
    sources: Sources | None = None  # this and the next are for VASSAL logs
    imported: Imported | None = None


class OpenFolder:
    def __init__(self, boards: str | None, key: str | None) -> None:
        self.root, self.boards, self.key = os.getcwd(), boards, key
        self.cache = Cache(_MOST_KEPT)
        self.summaries = Cache(2 * MOST_FILES)  # for what is small
        self.changing = threading.RLock()  # held through each request that may write
        self.reader = FolderReader(boards)
        # Kept only while the page runs: in a file of the folder, an opponent could send them.
        self._choices: dict[str, VassalChoices] = {}

    def contents(self) -> Contents:
        return self.reader.contents()

    def file(self, name: str) -> LoadedFile:
        """A log, a scenario or a map. Raises InputError."""
        return self.cache.get(("file", name), lambda: open_any(name, boards=self.boards))

    def game_file(self, name: str) -> GameFile:
        """A log or a scenario. Raises InputError or CommandError."""
        return as_game(self.file(name), name)

    def game(self, name: str) -> OpenGame:
        """A game of VASSAL logs goes by the name of any of them. Raises InputError or CommandError."""
        version = self.version(name)
        if logs := self.vassal_logs(name):
            sources = self._sources(logs)
            return self.cache.get(("game", logs[0], version), lambda: _imported(version, sources))
        return self.cache.get(("game", name, version), lambda: _judged(name, version, self.game_file(name)))

    def _sources(self, logs: Sequence[str]) -> Sources:
        return Sources(logs, *self.choices_for(logs), reveal=False, boards=self.boards)

    def keep_import(self, name: str, report: Report, imported: Imported, read: Sequence[str]) -> None:
        """One that was made of the files as they now are, so that it is not made twice."""
        version, logs = self.version(name), self.vassal_logs(name)
        game = _of_import(version, self._sources(logs), report, imported)
        self.cache.put(("game", logs[0], version), game, read)

    def version(self, name: str) -> str:
        """It changes when that file does, or one that it is read with. Nothing is replayed to find it."""
        if logs := self.vassal_logs(name):
            choices = self.choices_for(logs)
            named = choices.scenario and self.version(choices.scenario)
            return version_of(named, choices, [(path, state_of(path)) for path in (*logs, *choices) if path])
        return self.cache.version(("file", name), lambda: open_any(name, boards=self.boards))

    def require_version(self, name: str, shown: str) -> None:
        """Before a change: the user must have seen what he is changing."""
        if self.version(name) != shown:
            raise CommandError(
                f"{name} was changed by something else meanwhile, so it is left as it is; look at it again"
            )

    def vassal_logs(self, name: str) -> Sequence[str]:
        """All of the game that this one belongs to, in order; none if it is no VASSAL log."""
        return self.reader.game_with(name)

    def choices(self, name: str) -> VassalChoices:
        return self.choices_for(self.vassal_logs(name))

    def choices_for(self, logs: Sequence[str]) -> VassalChoices:
        return next(filter(None, map(self._choices.get, logs)), VassalChoices())

    def choose(self, name: str, choices: VassalChoices) -> None:
        """For each log, so that they hold when an earlier one is added."""
        self._choices.update(dict.fromkeys(self.vassal_logs(name), choices))


def _judged(name: str, version: str, file: GameFile) -> OpenGame:
    log = judge(file)
    return OpenGame(name, version, file, log, log.report())


def _imported(version: str, sources: Sources) -> OpenGame:
    report, imported = checked_import(sources)
    if imported is None:
        raise InputError(report)
    return _of_import(version, sources, report, imported)


def _of_import(version: str, sources: Sources, report: Report, imported: Imported) -> OpenGame:
    file = imported.file
    return OpenGame(sources.paths[0], version, file, judge(file), report, sources, imported)


def opened_folder() -> OpenFolder:
    """That of the request in hand."""
    folder: OpenFolder = current_app.extensions["folder"]
    return folder


def name_in_folder(written: object) -> str:
    """As the folder lists it. Whether a link leads out of the folder is asked when it is read."""
    if not isinstance(written, str) or not written:
        raise CommandError("no file is named; choose one in the folder")
    if len(written) > _LONGEST_NAME or "\0" in written:
        raise CommandError("no file can have that name")
    path = PurePath(written)
    if path.anchor or not path.parts or any(part.startswith(".") for part in path.parts):
        raise CommandError(f"{written} is not among the files of the folder that was opened")
    if path.name.lower().endswith(_PRIVATE_SUFFIXES):
        raise CommandError(f"{written} is private to the holder of a key, and is never shown or copied")
    return str(path)


def unused_name(name: str) -> str:
    """This one, or else the first like "game-2.json" that no file has."""
    folder, last = os.path.split(name)
    stem, dot, suffixes = last.partition(".")
    number = 1
    while os.path.lexists(name):
        number += 1
        name = os.path.join(folder, f"{stem}-{number}{dot}{suffixes}")
    return name
