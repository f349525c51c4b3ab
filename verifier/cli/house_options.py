"""The options of `check` that set house rules."""

from typing import TYPE_CHECKING

import click

from verifier.checking.run import config_candidates
from verifier.cli.options import F
from verifier.errors import CommandError
from verifier.output.reports.terminal import defused

if TYPE_CHECKING:
    from verifier.checking.house_rules import HouseRules

_OPTIONS = (
    click.option("--select", multiple=True, metavar="CODE,...", help="Report only these findings."),
    click.option("--ignore", multiple=True, metavar="CODE,...", help="Silence these findings."),
    click.option(
        "--severity", multiple=True, metavar="CODE=LEVEL,...", help="Make a code an error, warning or note."
    ),
    click.option(
        "--config",
        metavar="FILE",
        help="Read house rules from here. A verifier.toml that is only found cannot excuse play.",
    ),
    click.option("--no-config", is_flag=True, help="Read house rules from no file."),
)


def house_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def house_rules_from(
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
