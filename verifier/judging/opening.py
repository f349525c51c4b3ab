"""Opens a file that has to be of a certain kind."""

from verifier.errors import CommandError
from verifier.judging.judge import as_game, open_any
from verifier.loading.game_file import GameFile, LoadedFile


def load_any(path: str, boards: str | None, entry: int | None = None) -> LoadedFile:
    """A log that has this entry, a scenario or a map."""
    file = open_any(path, boards=boards)
    entries = len(file.entries) if isinstance(file, GameFile) else 0
    if entry is not None and entry > entries:
        raise CommandError(f"there is no entry {entry}: {path} has {entries}")
    return file


def load_game(path: str, boards: str | None, entry: int | None = None) -> GameFile:
    """A log that has this entry, or a scenario."""
    return as_game(load_any(path, boards, entry), path)


def load_log(path: str, boards: str | None) -> GameFile:
    file = open_any(path, boards=boards)
    if not isinstance(file, GameFile) or file.kind != "log":
        kind = file.kind if isinstance(file, GameFile) else "map"
        raise CommandError(f"{path} is a {kind}, not a log; start one with verifier new")
    return file
