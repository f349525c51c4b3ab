import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from verifier.cli.common import UNCHECKED, emit, format_option
from verifier.cli.vassal_options import mapping_option, module_option, reveal_option, scenario_option

if TYPE_CHECKING:
    from verifier.checking.report import Report
    from verifier.checking.since import Since

_EXIT_STATUS = {"legal": 0, "illegal": 1, "unchecked": UNCHECKED}


def _since(context: click.Context, option: click.Parameter, value: str | None) -> "Since | None":
    if value is None:
        return None
    from verifier.checking.since import read_since

    if since := read_since(value):
        return since
    raise click.BadParameter("give an entry, as in 57; a mailing, as in m3; or last")


def _checked(
    paths: tuple[str, ...], skipped: list[str], options: tuple[str | None, str | None, str | None, bool]
) -> Iterator["Report"]:
    from verifier.checking.folders import check_all
    from verifier.vassal.files import is_recording, recordings_in

    is_asked_for = any(options)
    vassal = [
        path
        for path in paths
        if is_recording(path) or (is_asked_for and os.path.isdir(path) and recordings_in(path))
    ]
    if is_asked_for and not vassal:  # whatever they are, they were meant as VASSAL's
        vassal = list(paths)
    yield from check_all([path for path in paths if path not in vassal], skipped)
    if vassal:
        from verifier.vassal.importing import Sources, check_game

        yield check_game(Sources(vassal, *options))


def _unchecked_logs(paths: tuple[str, ...]) -> Iterator[str]:
    """A folder's scenario may be legal, which says nothing of the game beside it."""
    from verifier.checking.folders import files_in
    from verifier.reports.terminal import plain

    for folder in filter(os.path.isdir, paths):
        if any(file.lower().endswith(".vlog") for file in files_in(folder, [])):
            yield plain(f"note: the VASSAL logs in {folder} were not checked; for those, give --scenario")


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE|FOLDER...")
@format_option
@click.option("--strict", is_flag=True, help="Let a warning give exit status 1, as an error does.")
@click.option(
    "--since",
    metavar="N|mN|last",
    callback=_since,
    help="Show findings only from entry N, mailing N or the last mailing on. The verdict is the game's.",
)
@scenario_option
@module_option
@mapping_option
@reveal_option
def check(
    paths: tuple[str, ...],
    form: str,
    strict: bool,
    since: "Since | None",
    scenario: str | None,
    module: str | None,
    mapping: str | None,
    reveal: bool,
) -> None:
    """Replay logs and report every rule that was broken.

    Scenarios and maps are checked too, and folders are searched for *.json. The VASSAL logs of a game
    are checked together, against --scenario.

    Exit status: 0 no errors, 1 a rule is broken, 2 something could not be checked.
    """
    from verifier.checking.judging import breaks_a_rule

    status = 0
    skipped: list[str] = []

    def reports() -> Iterator["Report"]:
        nonlocal status
        for report in _checked(paths, skipped, (scenario, module, mapping, reveal)):
            warned = strict and breaks_a_rule(report.findings, ["warning"])
            status = max(status, _EXIT_STATUS[report.verdict], int(warned))
            yield since.filtered(report) if since else report

    if form == "json":
        from verifier.reports.as_json import json_report

        sys.stdout.writelines(json_report(reports(), skipped))
    else:
        from verifier.reports.as_text import text_report

        emit(text_report(reports(), skipped))
        if not (scenario or module):
            emit(_unchecked_logs(paths), err=True)
    raise click.exceptions.Exit(status)
