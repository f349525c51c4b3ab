"""Finds VASSAL's logs and saves. They are known by their content, since players rename them."""

import os
from collections.abc import Iterable, Iterator

from verifier.checking.folders import files_in


def is_recording(path: str) -> bool:
    """A damaged file has only its name to go by."""
    if path.lower().endswith((".vlog", ".vsav")):
        return True
    if path.lower().endswith(".json") or not os.path.isfile(path):
        return False
    from verifier.errors import FaultError
    from verifier.files.archives import opened
    from verifier.vassal.format.container import GAME

    try:
        with opened(path, "log") as archive:
            return GAME in archive.namelist()
    except FaultError:
        return False


def recordings_in(folder: str) -> list[str]:
    return [path for path in files_in(folder, []) if is_recording(path)]


def recordings_among(paths: Iterable[str]) -> Iterator[str]:
    """Each file once, and for a folder the logs in it. A folder with none is left to fail as a file."""
    seen = set()
    for path in paths:
        for file in (recordings_in(path) if os.path.isdir(path) else None) or [path]:
            if os.path.abspath(file) not in seen:
                seen.add(os.path.abspath(file))
                yield file
