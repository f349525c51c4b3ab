"""What the folder holds, by kind, and which of its VASSAL logs make a game."""

import os
import threading
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from verifier.checking.folders import files_in
from verifier.errors import FileError
from verifier.files.confinement import failed_reads
from verifier.local_page.cache import Cache, files_read, state_of, version_of
from verifier.vassal.format.files import is_recording
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.importer.folders import doubts_of_separation, separate_games

MOST_FILES = 20_000
MAIL_SUFFIXES = (".eml", ".emlx", ".mbox", ".msg")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
MODULE_SUFFIX = ".vmod"


class Contents(NamedTuple):
    documents: Sequence[str]  # every JSON file, whoever's it is
    mails: Sequence[str]
    recordings: Sequence[str]
    modules: Sequence[str]
    pictures: Sequence[str]
    is_cut_short: bool  # the folder has more files than are looked at
    closed: Sequence[OSError]  # the folders that cannot be read


class VassalGame(NamedTuple):
    logs: Sequence[str]  # in the order of play
    needs_module: bool = False  # and a scenario, since only VASL's counters say what they are
    doubt: str = ""  # of whether it is a game by itself


class FolderReader:
    def __init__(self, boards: str | None) -> None:
        self._boards = boards
        self._kinds = Cache(MOST_FILES)
        self._lock = threading.Lock()
        self._grouped: tuple[str, list[VassalGame]] = ("", [])

    def contents(self) -> Contents:
        closed: list[OSError] = []
        names = [os.path.normpath(path) for path in islice(files_in(os.curdir, closed), MOST_FILES + 1)]

        def ending(*suffixes: str) -> list[str]:
            return [name for name in names[:MOST_FILES] if name.lower().endswith(suffixes)]

        return Contents(
            ending(".json"),
            ending(*MAIL_SUFFIXES),
            list(filter(self._is_recording, names[:MOST_FILES])),
            ending(MODULE_SUFFIX),
            ending(*PICTURE_SUFFIXES),
            len(names) > MOST_FILES,
            closed,
        )

    def _is_recording(self, name: str) -> bool:
        with files_read():  # to look at a file is not to rest on it
            return self._kinds.get((name, state_of(name)), lambda: is_recording(name))

    def game_with(self, name: str) -> Sequence[str]:
        if not self._is_recording(name):
            return ()
        return next((game.logs for game in self.games(self.contents()) if name in game.logs), [name])

    def games(self, contents: Contents) -> list[VassalGame]:
        """As `check` tells them apart. A log that cannot be read stands alone."""
        version = version_of([(name, state_of(name)) for name in contents.recordings])
        with self._lock, files_read():
            if self._grouped[0] != version:
                failures, games = failed_reads(), self._group(contents.recordings)
                self._grouped = version if failed_reads() == failures else "", games
            return self._grouped[1]

    def _group(self, names: Sequence[str]) -> list[VassalGame]:
        logs, unreadable = [], []
        for name in names:
            try:
                logs.append(SeriesFile(name, None, self._boards).read_through())
            except FileError:
                unreadable.append(VassalGame([name]))
        games = separate_games(logs)
        known = (
            VassalGame([log.path for log in game], not game[0].recording.is_vasl, doubt)
            for game, doubt in zip(games, doubts_of_separation(games), strict=True)
        )
        return [*known, *unreadable]
