"""Copies dropped files into the folder. None replaces a file that is there."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import PurePath
from typing import NamedTuple

from verifier.boards.locating import METADATA
from verifier.errors import CommandError, FaultError
from verifier.files.parsing import ReadSoFar
from verifier.files.private_keys import HOLDS_A_KEY, unsealed_key_offset
from verifier.files.source import MAX_FILE_BYTES, decoded, read_bytes
from verifier.files.writing import make_folder, scratch_copy, write_atomically
from verifier.local_page.contents import MAIL_SUFFIXES, MODULE_SUFFIX, PICTURE_SUFFIXES
from verifier.local_page.folder import OpenFolder, name_in_folder, unused_name
from verifier.mailing.extract import mailings_among
from verifier.vassal.format.boards_beside import BOARDS_BESIDE
from verifier.vassal.format.files import is_recording
from verifier.vassal.format.series import SeriesFile, games_among

_KEPT_AS_NAMED = (".json", MODULE_SUFFIX, *MAIL_SUFFIXES, *PICTURE_SUFFIXES)
_BOARD = re.compile(r"bd\w+(\.zip)?", re.IGNORECASE)


class DroppedFile(NamedTuple):
    name: str  # as it was dropped
    path: str | None  # where it now is
    refused: str | None = None


def take_dropped(folder: OpenFolder, files: Sequence[tuple[str, bytes]]) -> list[DroppedFile]:
    """In their order. A name with a slash comes of a dropped folder, which is copied as it is laid out."""
    with ExitStack() as scratch:
        staged = [_Dropped(name, data, scratch) for name, data in files]
        welcome = [each for each in staged if not each.refused]
        loose = [each for each in welcome if not os.path.dirname(each.wanted)]
        _place_folders([each for each in welcome if each not in loose])
        _place_together([each for each in loose if not (each.is_recording or each.is_board)])
        for board in (each for each in loose if each.is_board):
            board.put(os.path.join(BOARDS_BESIDE, board.wanted))
        _place_recordings(folder, {each.staged: each for each in loose if each.is_recording})
    return [DroppedFile(each.name, each.path, each.refused) for each in staged]


class _Dropped:
    def __init__(self, name: str, data: bytes, scratch: ExitStack) -> None:
        self.name, self.data, self.wanted, self.staged = name, data, name, ""
        self.path: str | None = None
        self.refused: str | None = None
        self.is_recording = self.is_board = False
        try:
            self._examine(scratch)
        except CommandError as error:
            self.refused = str(error)

    def _examine(self, scratch: ExitStack) -> None:
        self.wanted = name_in_folder(self.name.replace("\\", "/"))
        is_large_kind = self.name.lower().endswith((MODULE_SUFFIX, *PICTURE_SUFFIXES))
        if len(self.data) > MAX_FILE_BYTES and not is_large_kind:
            raise CommandError(f"{self.name} is past the limit of {MAX_FILE_BYTES:,} bytes")
        with suppress(FaultError):
            if not is_large_kind and unsealed_key_offset(decoded(self.data)) is not None:
                raise CommandError(f"{self.name} is not copied: {HOLDS_A_KEY.message}")
        if _BOARD.fullmatch(os.path.basename(self.wanted)) and METADATA.encode() in self.data:
            self.is_board = True
            return
        if self.data.startswith(b"PK") or not self.name.lower().endswith(_KEPT_AS_NAMED):
            # A VASSAL log is known by its content, whatever its name; and a zip is read from a file.
            self.staged = scratch.enter_context(
                scratch_copy(os.curdir, os.path.basename(self.wanted), self.data)
            )
            self.is_recording = is_recording(self.staged)
        if self.is_recording or self.name.lower().endswith(_KEPT_AS_NAMED):
            return
        if not mailings_among(self.data, self.name, ReadSoFar()):
            raise CommandError(f"{self.name} is not a log, a mail, a scenario, a map or a VASSAL file")
        self.wanted += ".json" if self.data.lstrip().startswith(b"{") else ".eml"  # so that it is listed

    def is_at(self, path: str) -> bool:
        with suppress(FaultError, OSError):
            size = os.path.getsize(path)
            return size == len(self.data) and read_bytes(path) == self.data
        return False

    def put(self, path: str) -> None:
        try:
            if not self.is_at(path):
                path = unused_name(path)
                if home := os.path.dirname(path):
                    make_folder(os.curdir, home)
                write_atomically(path, self.data)
            self.path = path
        except CommandError as error:
            self.refused = str(error)


def _place_folders(files: Sequence[_Dropped]) -> None:
    for top in dict.fromkeys(PurePath(each.wanted).parts[0] for each in files):
        inside = [each for each in files if PurePath(each.wanted).parts[0] == top]
        home = unused_name(top) if any(map(_clashes, inside)) else top
        for each in inside:
            each.put(os.path.join(home, *PurePath(each.wanted).parts[1:]))


def _clashes(file: _Dropped) -> bool:
    return os.path.lexists(file.wanted) and not file.is_at(file.wanted)


def _place_together(files: Sequence[_Dropped]) -> None:
    """One may name another. If that got a new name, the folder's own file would be read in its place."""
    documents = [each for each in files if each.wanted.lower().endswith(".json")]
    home = unused_name("dropped") if len(documents) > 1 and any(map(_clashes, documents)) else ""
    for each in files:
        each.put(os.path.join(home, each.wanted))


def _place_recordings(folder: OpenFolder, files: Mapping[str, _Dropped]) -> None:
    """Games from one set-up are told apart only by their folders, so each goes with its own."""
    logs = list(_readable(list(files), folder.boards))
    for game in games_among(logs):
        dropped = [files[log.path] for log in game]
        known = _known_game(folder, game[0], dropped)
        home = os.path.dirname(known[-1]) if known else unused_name(PurePath(dropped[0].wanted).stem)
        for each in dropped:
            each.put(next(filter(each.is_at, known), os.path.join(home, each.wanted)))
    for each in files.values():
        if not (each.path or each.refused):  # the list then says what is wrong with it
            each.put(each.wanted)


def _readable(paths: Sequence[str], boards: str | None) -> Iterator[SeriesFile]:
    for path in paths:
        with suppress(FaultError):
            yield SeriesFile(path, None, boards).read_through()


def _known_game(folder: OpenFolder, first: SeriesFile, dropped: Sequence[_Dropped]) -> Sequence[str]:
    """The files of the game that they go on with: of those that share its pieces, the nearest in position."""
    best: tuple[int, Sequence[str]] = (-1, ())
    for game in folder.reader.games(folder.contents()):
        if all(any(map(each.is_at, game.logs)) for each in dropped):
            return game.logs
        logs = list(_readable(game.logs, folder.boards))
        if not logs or len(games_among([logs[-1], first])) > 1:
            continue
        played = [log for log in logs if log.recording.steps]
        starts_again = bool(played) and first.states[0] == played[0].states[0]
        if starts_again and not all(any(each.is_at(log.path) for each in dropped) for log in played):
            continue  # another game, from the same set-up
        best = max(best, (len(logs[-1].ends[1] & first.ends[0]), game.logs))
    return best[1]
