"""Finds the file that another one names, as Windows or a Mac would find it."""

import os
from contextlib import suppress

from verifier.files.confinement import note_read
from verifier.text.spelling import folded

# In JSON, the backslash of "maps\north.json" has made a line break of the n.
_ESCAPES = str.maketrans({"\\": "/", "\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t"})


def path_from(file: str, written: str) -> str | None:
    """None for a network address, since Windows would log in to that host."""
    name = written.strip().translate(_ESCAPES)
    if name.startswith("//") or "://" in name:
        return None
    folder = os.path.dirname(file)
    exact = os.path.join(folder, name)
    if os.path.lexists(exact):
        return exact
    path = "/" if name.startswith("/") else folder
    for part in filter(None, name.split("/")):
        path = os.path.join(path, part if os.path.lexists(os.path.join(path, part)) else _alike(path, part))
        if not os.path.lexists(path):
            return exact
    return path


def _alike(folder: str, wanted: str) -> str:
    """The one name there that differs only in letter case, spaces or how its accents are stored."""
    with suppress(OSError, ValueError):
        # Names are taken for UTF-8 too, whatever the locale says.
        names = [
            name
            for name in os.listdir(folder or os.curdir)
            if folded(wanted) in (folded(name), folded(os.fsencode(name).decode(errors="replace")))
        ]
        if len(names) == 1:
            return names[0]
    note_read(folder or os.curdir)  # it may yet come, in any letter case
    return wanted
