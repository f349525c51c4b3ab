"""The public functions, which `verifier` exports."""

import os

from verifier.boards.locating import given_or_usual
from verifier.errors import InputError
from verifier.judging.judge import open_any, report_on
from verifier.loading.game_file import GameFile, LoadedFile
from verifier.report import Finding, Report

__all__ = ["Finding", "InputError", "Log", "Report", "check", "load", "replay"]


class Log:
    """A file that has been read and validated, ready to replay. Get one from `load`."""

    def __init__(self, _file: LoadedFile, /) -> None:
        self._file = _file

    @property
    def entries(self) -> int:
        """How many entries it has. A scenario or a map has none."""
        return len(self._file.entries) if isinstance(self._file, GameFile) else 0


def load(path: str | os.PathLike[str], *, boards: str | os.PathLike[str] | None = None) -> Log:
    """Read a log, a scenario or a map, and the files that it names. Raises `InputError` on bad input.

    `boards` is the folder of VASL boards; by default, that in the environment variable VERIFIER_BOARDS.
    """
    return Log(open_any(os.fspath(path), boards=given_or_usual(os.fspath(boards or ""))))


def replay(log: Log, *, entry: int | None = None) -> Report:
    """Judge the whole log, or only as far as this entry. 0 gives the starting position."""
    if entry is not None and not 0 <= entry <= log.entries:
        raise ValueError(f"there is no entry {entry}: the log has {log.entries}")
    return report_on(log._file, entry)


def check(path: str | os.PathLike[str], *, boards: str | os.PathLike[str] | None = None) -> Report:
    """Load and replay. Bad input gives the verdict `unchecked`, never an exception."""
    try:
        return replay(load(path, boards=boards))
    except InputError as error:
        return error.report
