"""Goes through a folder, and shows how far it has got."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing

import click

from verifier.checking.folders import files_in
from verifier.files.stamps import refuse_stamped
from verifier.files.writing import make_folder
from verifier.output.subjects import audit_subject
from verifier.tournament.audit import TournamentAudit, audit_games
from verifier.tournament.pool import read_all, usual_jobs
from verifier.tournament.reading import PAGES, GameSummariser


def audit_folder(reader: GameSummariser, jobs: int | None, others: Sequence[str]) -> TournamentAudit:
    """`others` are files that somebody else sees to, and so are not counted as skipped."""
    closed: list[OSError] = []
    packages: list[str] = []
    passed = set(others)
    files = [
        path
        for path in files_in(reader.folder, closed, packages)
        if path not in passed and not _is_page(reader, path)
    ]
    paths = [path for path in files if path.lower().endswith(".json")]
    if reader.site is not None and paths:
        refuse_stamped(
            os.path.join(reader.site, "index.html"), audit_subject(reader.folder)
        )  # before any page
        make_folder(reader.site, PAGES)
    with (
        closing(read_all(reader, paths, jobs or usual_jobs(len(paths)))) as results,
        click.progressbar(
            results,
            len(paths),
            "auditing",
            hidden=not (paths and sys.stderr.isatty()),
            show_pos=True,
            file=sys.stderr,
        ) as progress,
    ):
        read = {path: summary.compacted() for path, summary in progress if summary}
    games = [read[path] for path in paths if path in read]
    for error in closed:
        games.append(
            reader.failed(error.filename, f"cannot read the folder: {(error.strerror or '').lower()}")
        )
    return audit_games(
        reader, games, [reader.name_of(path) for path in (*files, *packages) if path not in read]
    )


def _is_page(reader: GameSummariser, path: str) -> bool:
    """Of an earlier audit, so that a second run gives what the first did."""
    if reader.site is None or not path.endswith(".html"):
        return False
    site = os.path.abspath(reader.site)
    return os.path.dirname(os.path.abspath(path)) in (site, os.path.join(site, PAGES))
