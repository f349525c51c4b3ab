"""Finds a board among a player's VASL boards. Unlike the rest of this package, it needs no numpy."""

import os
from collections.abc import Iterable, Iterator

METADATA, PIXELS = "BoardMetadata.xml", "LOSData"
ALTERNATE_COLUMNS = "altHexGrain"  # in the metadata: the other columns are the low ones


def given_or_usual(folder: str | None) -> str | None:
    """The variable may list several folders, and need not be right until it is used."""
    return folder or os.environ.get("VERIFIER_BOARDS") or None


def folders_in(boards: str | None) -> list[str]:
    """`boards` is one folder, or several that are joined as in PATH."""
    if boards and os.path.isdir(boards):
        return [boards]
    return [folder for folder in (boards or "").split(os.pathsep) if folder]


def copies_of(board: str, folders: Iterable[str]) -> Iterator[str]:
    """The path of each archive of a board such as "p", and of each folder that one was unpacked into."""
    wanted = (f"bd{board}".lower(), f"bd{board}.zip".lower())
    for folder in folders:
        if os.path.isdir(folder) and os.access(folder, os.R_OK):
            for name in sorted(os.listdir(folder)):
                if name.lower() in wanted:
                    yield os.path.join(folder, name)
