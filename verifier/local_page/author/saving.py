"""Writes maps and scenarios: never over a change made elsewhere, and never losing what a file held."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from verifier.errors import CommandError
from verifier.files.layout import tidy_text
from verifier.files.writing import locked, refuse_to_replace, write_atomically
from verifier.local_page.author.documents import OpenedFile, bytes_on_disk
from verifier.local_page.folder import unused_name
from verifier.text.prose import listing
from verifier.text.spelling import lowered

_LONGEST_NAME = 60
_DEVICES = r"con|prn|aux|nul|com[0-9]|lpt[0-9]"  # Windows takes these names for devices, whatever follows
_ENDING = r"(?i)(\.(map|scenario))?\.json$|$"


class ChangedElsewhereError(CommandError):
    """A file is no longer as it was when it was opened."""


def file_name(title: str, ending: str) -> str:
    """One that any computer can have, and that no file here has yet."""
    stem = "-".join(re.findall(r"\w+", lowered(title)))[:_LONGEST_NAME].strip("-") or "untitled"
    if re.fullmatch(_DEVICES, stem):
        stem += "-1"
    return unused_name(stem + ending)


def name_of_copy(path: str) -> str:
    return unused_name(re.sub(_ENDING, r"-copy\g<0>", path, count=1))


def write_new(path: str, value: dict[str, Any]) -> None:
    write_atomically(path, tidy_text(value).encode())


def write_over(changes: Sequence[tuple[OpenedFile, bytes]]) -> list[str]:
    """Gives what to tell the user. Nothing is written unless every file is as it was."""
    with ExitStack() as held:
        for old, _ in sorted(changes):
            held.enter_context(locked(old.path))
        if changed := [old.path for old, _ in changes if bytes_on_disk(old.path) != old.data]:
            raise ChangedElsewhereError(f"{listing(changed)} was changed by something else meanwhile")
        for old, _ in changes:
            refuse_to_replace(old.path, _no_objection)
        told = [_keep_original(old) for old, _ in changes if old.losses]
        for old, data in changes:
            write_atomically(old.path, data, objection=_no_objection)
    return told


def _no_objection(same: bytes) -> None:
    return None


def _keep_original(old: OpenedFile) -> str:
    """Under a name that a check of the folder passes over."""
    kept = unused_name(f"{old.path}.bak")
    write_atomically(kept, old.data)
    return (
        f"{old.path} {listing(old.losses)}. It is now in the usual form, and the old file is kept as {kept}."
    )
