"""Finds a board among a player's VASL boards. Unlike the rest of this package, it needs no numpy."""

import os
import re
import sys
from collections.abc import Iterable, Iterator

from verifier.files.confinement import note_read

METADATA, PIXELS = "BoardMetadata.xml", "LOSData"
ALTERNATE_COLUMNS = "altHexGrain"  # in the metadata: the other columns are the low ones
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_MOST_PREFERENCES = 2**22  # characters


def given_or_usual(folder: str | None) -> str | None:
    """The variable may list several folders, and need not be right until it is used."""
    return folder or os.environ.get("VERIFIER_BOARDS") or _vasls_own()


def preferences_file() -> str:
    """Where VASSAL keeps this user's preferences for VASL."""
    homes = {
        "win32": os.path.join(os.environ.get("APPDATA", "~"), "VASSAL"),
        "darwin": "~/Library/Application Support/VASSAL",
    }
    return os.path.join(os.path.expanduser(homes.get(sys.platform, "~/.VASSAL")), "prefs", "VASL")


def _vasls_own() -> str | None:
    """Its "Board Directory". VASL stores that even if it is the default, which is beside the module."""
    try:
        with open(preferences_file(), encoding="latin-1") as file:  # Java's properties
            found = re.search("^boardURL=(.+)$", file.read(_MOST_PREFERENCES), re.MULTILINE)
    except OSError:
        return None
    if not found:
        return None
    units = _ESCAPE.sub(lambda each: each[2] or chr(int(each[1], 16)), found[1])
    folder = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return folder if os.path.isabs(folder) and os.path.isdir(folder) else None


def folders_in(boards: str | None) -> list[str]:
    """`boards` is one folder, or several that are joined as in PATH."""
    if boards and os.path.isdir(boards):
        return [boards]
    return [folder for folder in (boards or "").split(os.pathsep) if folder]


def copies_of(board: str, folders: Iterable[str]) -> Iterator[str]:
    """The path of each archive of a board such as "p", and of each folder that one was unpacked into."""
    wanted = (f"bd{board}".lower(), f"bd{board}.zip".lower())
    for folder in folders:
        for name in wanted:
            note_read(os.path.join(folder, name))  # so that one which is added later is noticed
        if os.path.isdir(folder) and os.access(folder, os.R_OK):
            for name in sorted(os.listdir(folder)):
                if name.lower() in wanted:
                    yield os.path.join(folder, name)
