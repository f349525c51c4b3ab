"""Checks what a commit changes: the files of ours among those named, and the files that use them."""

import os
from collections.abc import Iterator, Sequence

from verifier.checking.folders import files_in, is_foreign
from verifier.checking.run import Run
from verifier.errors import RefusalError
from verifier.files.paths import path_from
from verifier.loading.documents import open_file
from verifier.report import Report
from verifier.text.spelling import with_folded_keys


def check_changed(paths: Sequence[str], run: Run) -> Iterator[Report]:
    """Users are looked for under the current folder. A change to the configuration touches every file."""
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
