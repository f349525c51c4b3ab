"""Checks several files and folders, or what a commit changes. One that fails never stops the rest."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress

from verifier.boards.locating import METADATA
from verifier.checking.run import Run
from verifier.errors import RefusalError
from verifier.files.codes import UNREADABLE
from verifier.files.paths import path_from
from verifier.loading.documents import open_file, unopened
from verifier.loading.file_kind import is_foreign_file
from verifier.report import Report
from verifier.text.spelling import with_folded_keys

_PACKAGE_FOLDERS = ("node_modules", "site-packages")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def check_all(paths: Iterable[str], run: Run, may_be_bare: Container[str] = ()) -> Iterator[Report]:
    """A report on each file, once. What a folder holds of other programs is added to `run.skipped`.

    A folder must hold something to check, unless it `may_be_bare`.
    """
    seen: set[str] = set()

    def fresh(path: str) -> bool:
        known = len(seen)
        seen.add(os.path.abspath(path))
        return len(seen) > known

    for path in paths:
        if not os.path.isdir(path) or os.path.exists(os.path.join(path, METADATA)):
            if fresh(path):
                yield run.check(path)
            continue
        ours = 0
        closed: list[OSError] = []
        for file in (each for each in files_in(path, closed, run.skipped) if each.lower().endswith(".json")):
            if not fresh(file):
                ours += 1
            elif is_foreign(report := run.check(file)):
                run.skipped.append(file)
            else:
                ours += 1
                yield report
        for error in closed:
            yield _unchecked(error.filename, f"cannot read the folder: {(error.strerror or '').lower()}")
        if not (ours or closed or path in may_be_bare):
            message = "there is nothing to check: the folder has no log, scenario or map named *.json"
            yield _unchecked(path, message)


def files_in(folder: str, closed: list[OSError], skipped: list[str] | None = None) -> Iterator[str]:
    """In one order on every machine. Hidden names and links to folders are passed over.

    So are folders of installed packages, which are added to `skipped` with a closing slash.
    """
    waiting = [folder]  # os.walk recurses, and a folder from a stranger can be deep
    while waiting:
        current = waiting.pop()
        if current != folder and _holds_packages(current):
            if skipped is not None:
                skipped.append(current + os.sep)
            continue
        try:
            with os.scandir(current) as found:
                items = sorted(
                    (item for item in found if not item.name.startswith(".")), key=lambda item: item.name
                )
        except OSError as error:
            closed.append(error)
            continue
        folders = [item.path for item in items if item.is_dir(follow_symlinks=False)]
        waiting += reversed(folders)
        yield from (item.path for item in items if not item.is_dir(follow_symlinks=False))


def _holds_packages(folder: str) -> bool:
    marks = (os.path.join(folder, mark) for mark in _ENVIRONMENT_MARKS)
    return os.path.basename(folder) in _PACKAGE_FOLDERS or any(map(os.path.exists, marks))


def is_foreign(report: Report) -> bool:
    """Whether the file is no log, scenario or map, not even a damaged one."""
    if report.verdict != "unchecked":
        return False
    return _is_our_output(report.file) or is_foreign_file(report.file)


def _is_our_output(path: str) -> bool:
    """After `verifier check . > report.json`, the search finds that file, still empty."""
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(path), os.fstat(1))
    return False


def _unchecked(path: str, message: str) -> Report:
    finding = unopened(path).finding(UNREADABLE.fault(message))
    return Report(file=path, kind=None, verdict="unchecked", findings=(finding,))


def check_changed(paths: Sequence[str], run: Run) -> Iterator[Report]:
    """Those named, and those under the current folder that use them. A changed configuration touches all."""
    nearby = [os.path.normpath(file) for file in files_in(os.curdir, []) if _is_json(file)]
    touched = {os.path.realpath(path) for path in paths}
    config = run.house_rules.config if run.house_rules else None
    if config and os.path.realpath(config) in touched:
        touched.update(map(os.path.realpath, nearby))
    parts = {os.path.realpath(file): _part_named_by(file) for file in nearby}
    for _ in ("a map's scenarios", "their logs"):
        touched.update([file for file, part in parts.items() if part in touched])
    named = [path for path in paths if _is_json(path)]
    for file in dict.fromkeys(map(os.path.normpath, (*named, *nearby))):
        if os.path.realpath(file) in touched:
            if is_foreign(report := run.check(file)):
                run.skipped.append(file)
            else:
                yield report


def _is_json(path: str) -> bool:
    """A Mac leaves a ._ twin beside each file on another system's disk."""
    return path.lower().endswith(".json") and not os.path.basename(path).startswith("._")


def _part_named_by(file: str) -> str | None:
    try:
        value = open_file(file).value
    except RefusalError:
        return None
    for key in ("scenario", "map"):
        value = with_folded_keys(value).get(key, value) if isinstance(value, dict) else value
    if not isinstance(value, str) or "\0" in value:
        return None
    path = path_from(file, value)
    return path and os.path.realpath(path)
