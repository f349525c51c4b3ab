import os

import click

from verifier.cli.common import UNCHECKED, CannotAnswerError, emit, emit_json, format_option
from verifier.cli.vassal_options import module_option, reveal_option, vassal_refusals


@click.command()
@click.argument("folder")
@module_option
@reveal_option
@format_option
@click.option("--strict", is_flag=True, help="Let a warning give exit status 1, as an error does.")
def audit(folder: str, module: str | None, reveal: bool, form: str, strict: bool) -> None:
    """Audit a folder of VASSAL logs, of any game: gaps between logs, undone rolls, and dice.

    Exit status: 0 no gaps, 1 a gap, 2 a file could not be read.
    """
    from verifier.vassal.files import recordings_in

    if not os.path.isdir(folder):
        raise CannotAnswerError(f"{folder} is not a folder; give the folder that holds the logs")
    if recordings := recordings_in(folder):
        raise click.exceptions.Exit(_audit_vassal(folder, recordings, module, reveal, form, strict))
    raise CannotAnswerError(f"there is nothing to audit: {folder} has no VASSAL log or save")


def _audit_vassal(
    folder: str, paths: list[str], module: str | None, reveal: bool, form: str, strict: bool
) -> int:
    from verifier.vassal.audit import audit_logs
    from verifier.vassal.audit_report import audit_lines, audit_value
    from verifier.vassal.module import Module

    with vassal_refusals():
        result = audit_logs(paths, Module(module) if module else None, reveal=reveal)
    if form == "json":
        emit_json(audit_value(result))
    else:
        emit(audit_lines(result, folder))
    failing = ("error", "warning") if strict else ("error",)
    return int(any(each.severity in failing for each in result.findings)) if result.is_whole else UNCHECKED
