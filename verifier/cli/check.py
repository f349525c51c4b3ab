import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from verifier.cli.common import UNCHECKED, emit, format_option

if TYPE_CHECKING:
    from verifier.checking.report import Report

_EXIT_STATUS = {"legal": 0, "illegal": 1, "unchecked": UNCHECKED}


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE|FOLDER...")
@format_option
@click.option("--strict", is_flag=True, help="Let a warning give exit status 1, as an error does.")
def check(paths: tuple[str, ...], form: str, strict: bool) -> None:
    """Replay logs and report every rule that was broken.

    Scenarios and maps are checked too, and folders are searched for *.json.

    Exit status: 0 no errors, 1 a rule is broken, 2 something could not be checked.
    """
    from verifier.checking.folders import check_all

    status = 0
    skipped: list[str] = []

    def reports() -> Iterator["Report"]:
        nonlocal status
        for report in check_all(paths, skipped):
            warned = strict and any(finding.severity == "warning" for finding in report.findings)
            status = max(status, _EXIT_STATUS[report.verdict], int(warned))
            yield report

    if form == "json":
        from verifier.reports.as_json import json_report

        sys.stdout.writelines(json_report(reports(), skipped))
    else:
        from verifier.reports.as_text import text_report

        emit(text_report(reports(), skipped))
    raise click.exceptions.Exit(status)
