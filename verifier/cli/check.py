import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from verifier.checking.folders import check_all, check_changed
from verifier.checking.run import Run, config_candidates
from verifier.cli.options import (
    boards_option,
    mapping_option,
    module_option,
    reveal_option,
    scenario_option,
    strict_option,
    trust_option,
)
from verifier.cli.printing import emit
from verifier.errors import CommandError
from verifier.output.reports.as_text import text_report
from verifier.output.reports.terminal import defused, plain
from verifier.report import Report
from verifier.vassal.format.files import is_recording, recordings_in
from verifier.verdicts import worst_status

if TYPE_CHECKING:
    from verifier.checking.house_rules import HouseRules
    from verifier.checking.since import Since


def _since(context: click.Context, option: click.Parameter, value: str | None) -> "Since | None":
    if value is None:
        return None
    from verifier.checking.since import read_since

    if since := read_since(value):
        return since
    raise click.BadParameter("give an entry, as in 57; a mailing, as in m3; or last")


def _house_rules_from(
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    severity: tuple[str, ...],
    config: str | None,
    no_config: bool,
) -> "HouseRules | None":
    if config is not None and no_config:
        raise click.UsageError("give --config or --no-config, not both")
    files = [] if no_config else [*config_candidates()] if config is None else [config]
    if not (files or select or ignore or severity):
        return None
    from verifier.checking.config_file import read_config
    from verifier.checking.house_rules import from_flags

    try:
        flags = from_flags(select, ignore, severity)
        from_file = next(filter(None, map(read_config, files)), None)
    except CommandError as error:
        raise CommandError(defused(str(error))) from error
    if config is not None and from_file is None:
        raise CommandError(f"{config} has no [tool.verifier] table")
    if from_file:
        return from_file.under(flags, is_named=config is not None)
    return flags if flags.flags else None


def _checked(
    paths: tuple[str, ...],
    run: Run,
    options: tuple[str | None, str | None, str | None, bool],
    notes: list[str],
) -> Iterator[Report]:
    found = {path: recordings_in(path) for path in paths if os.path.isdir(path)}
    is_asked_for = any(options)
    vassal = [path for path in paths if is_recording(path) or (is_asked_for and found.get(path))]
    if is_asked_for and not vassal:  # whatever they are, they were meant as VASSAL's
        vassal = list(paths)
    with_logs = [path for path, files in found.items() if not all(map(_is_save, files))]
    has_own_logs, scenarios = False, []
    for report in check_all([path for path in paths if path not in vassal], run, with_logs):
        has_own_logs |= report.kind == "log"
        if report.kind == "scenario":
            scenarios.append((report.file, report.rules))
        yield report
    reports = []
    if vassal:
        from verifier.vassal.importer.game import Sources, check_game

        logs = list(dict.fromkeys((*vassal, *with_logs)))  # some of a game's may be given by their folder
        reports.append(check_game(Sources(logs, *options, run.boards)))
    elif with_logs:
        from verifier.vassal.importer.folders import check_folders

        # Beside logs of our own, those that need a module are likely to be what one was imported from.
        folders = {path: found[path] for path in with_logs}
        reports += check_folders(folders, run.boards, notes if has_own_logs else None)
    notes += _unused_scenarios(reports, scenarios)
    yield from map(run.with_house_rules, reports)


def _unused_scenarios(reports: list[Report], scenarios: list[tuple[str, str | None]]) -> Iterator[str]:
    """One that is only found is never used, since an opponent may have sent it."""
    for report in reports:
        if report.assumed and (files := [file for file, rules in scenarios if rules == report.rules]):
            folders = set(report.file.split(os.sep))
            nearest = min(files, key=lambda file: len(folders ^ set(file.split(os.sep)[:-1])))
            yield f"{report.file} was not checked against {nearest}; for that, give it with --scenario"


def _is_save(path: str) -> bool:
    return path.lower().endswith(".vsav")


def _print(form: str, reports: Iterator[Report], run: Run, steps: bool) -> None:
    if form == "text":
        emit(text_report(reports, run.skipped, steps=steps))
    elif form == "json":
        from verifier.output.reports.as_json import json_report

        sys.stdout.writelines(json_report(reports, run.skipped))
    elif form == "sarif":
        from verifier.output.reports.as_sarif import sarif_report

        sys.stdout.writelines(sarif_report(reports, run))
    elif form == "github":
        from verifier.output.reports.as_github import github_report

        sys.stdout.writelines(github_report(reports, run))
    else:
        from verifier.output.reports.as_junit import junit_report

        sys.stdout.writelines(junit_report(reports, run))


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE|FOLDER...")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "github", "junit"], case_sensitive=False),
    default="text",
    help="Text for people (the default), JSON for programs, or one of three for CI.",
)
@strict_option
@trust_option
@click.option("--expect", is_flag=True, help='Pass a log whose findings are those that its "expect" lists.')
@click.option(
    "--since",
    metavar="N|mN|last",
    callback=_since,
    help="Show only what is new from entry N, mailing N or the last mailing on. The verdict is the game's.",
)
@click.option(
    "--changed",
    is_flag=True,
    help="For hooks: skip files that are not ours, and check those that use the rest.",
)
@click.option("--select", multiple=True, metavar="CODE,...", help="Report only these findings.")
@click.option("--ignore", multiple=True, metavar="CODE,...", help="Silence these findings.")
@click.option(
    "--severity", multiple=True, metavar="CODE=LEVEL,...", help="Make a code an error, warning or note."
)
@click.option(
    "--config",
    metavar="FILE",
    help="Read house rules from here. A verifier.toml that is only found cannot excuse play.",
)
@click.option("--no-config", is_flag=True, help="Read house rules from no file.")
@click.option(
    "--steps", is_flag=True, help="For VASSAL logs: list each step that is on trust or was passed over."
)
@scenario_option
@module_option
@mapping_option
@reveal_option
@boards_option
def check(
    paths: tuple[str, ...],
    form: str,
    strict: bool,
    trust: bool,
    expect: bool,
    since: "Since | None",
    changed: bool,
    steps: bool,
    scenario: str | None,
    module: str | None,
    mapping: str | None,
    reveal: bool,
    boards: str | None,
    **house: Any,
) -> None:
    """Replay logs and report every rule that was broken.

    Scenarios and maps are checked too, and folders are searched for *.json. The VASSAL logs of a game
    are checked together, against --scenario. VASL logs need none: give just their folder.

    Exit status: 0 legal, 1 a rule is broken, 2 a file could not be checked, 3 no error was found, but
    something was taken on trust.
    """
    vassal = (scenario, module, mapping, reveal)
    if changed and (any(vassal) or any(map(os.path.isdir, paths))):
        raise click.UsageError("--changed takes files: no folders, and no options for VASSAL")
    run = Run(_house_rules_from(**house), strict=strict, trust=trust, expect=expect, boards=boards)

    notes: list[str] = []

    def reports() -> Iterator[Report]:
        for report in check_changed(paths, run) if changed else _checked(paths, run, vassal, notes):
            run.record(report)
            yield since.filtered(report) if since else report

    _print(form, reports(), run, steps)
    if form != "json":
        emit((defused(plain(f"note: {note}")) for note in notes), err=True)
    raise click.exceptions.Exit(worst_status(run.statuses.values()))
