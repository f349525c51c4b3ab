"""Checks several files and folders. One that fails never stops the rest."""

import os
from collections.abc import Iterable, Iterator

from verifier.checking.api import check
from verifier.checking.documents import unopened
from verifier.checking.report import Report
from verifier.documents.codes import SCHEMA, UNREADABLE


def check_all(paths: Iterable[str], skipped: list[str]) -> Iterator[Report]:
    """A report on each file, once. JSON of other kinds that is found in a folder is added to `skipped`."""
    seen: set[str] = set()

    def fresh(path: str) -> bool:
        known = len(seen)
        seen.add(os.path.abspath(path))
        return len(seen) > known

    for path in paths:
        if not os.path.isdir(path) or os.path.exists(os.path.join(path, "BoardMetadata.xml")):
            if fresh(path):
                yield check(path)
            continue
        ours = 0
        closed: list[OSError] = []
        for file in (each for each in files_in(path, closed) if each.lower().endswith(".json")):
            if not fresh(file):
                ours += 1
            elif _is_foreign(report := check(file)):
                skipped.append(file)
            else:
                ours += 1
                yield report
        for error in closed:
            yield _unchecked(error.filename, f"cannot read the folder: {(error.strerror or '').lower()}")
        if not ours and not closed:
            message = "there is nothing to check: the folder has no log, scenario or map named *.json"
            yield _unchecked(path, message)


def files_in(folder: str, closed: list[OSError]) -> Iterator[str]:
    """In one order on every machine. Hidden names and links to folders are passed over."""
    waiting = [folder]  # os.walk recurses, and a folder from a stranger can be deep
    while waiting:
        try:
            with os.scandir(waiting.pop()) as found:
                items = sorted(
                    (item for item in found if not item.name.startswith(".")), key=lambda item: item.name
                )
        except OSError as error:
            closed.append(error)
            continue
        folders = [item.path for item in items if item.is_dir(follow_symlinks=False)]
        waiting += reversed(folders)
        yield from (item.path for item in items if not item.is_dir(follow_symlinks=False))


def _is_foreign(report: Report) -> bool:
    return report.kind is None and report.findings[0].code == SCHEMA.code


def _unchecked(path: str, message: str) -> Report:
    finding = unopened(path).finding(UNREADABLE.fault(message))
    return Report(file=path, kind=None, verdict="unchecked", findings=(finding,))
