"""The options that several commands take."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from verifier.boards.locating import given_or_usual

F = TypeVar("F", bound=Callable[..., Any])


boards_option = click.option(
    "--boards",
    type=click.Path(exists=True, file_okay=False),
    metavar="FOLDER",
    callback=lambda context, option, folder: given_or_usual(folder),
    help="Where your VASL boards are, if not in VERIFIER_BOARDS.",
)
strict_option = click.option(
    "--strict", is_flag=True, help="Let a warning give exit status 1, as an error does."
)
trust_option = click.option(
    "--trust", is_flag=True, help="Let the verdict incomplete give exit status 0, and not 3."
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    help="Text for people (the default), or JSON for programs.",
)
entry_option = click.option(
    "--entry", type=click.IntRange(0), metavar="N", help="Replay only the first N entries."
)
module_option = click.option(
    "--module", metavar="FILE.vmod", help="The VASSAL module, which has the hex grid. VASL needs none."
)
scenario_option = click.option(
    "--scenario", metavar="FILE", help="The scenario that VASSAL logs are played from."
)
mapping_option = click.option(
    "--mapping", metavar="FILE", help="Says which VASSAL piece is which unit, where names do not."
)
reveal_option = click.option(
    "--reveal", is_flag=True, help="For a referee: show and judge masked and invisible VASSAL pieces too."
)


def output_option(suffix: str, help: str) -> Callable[[F], F]:
    """The suffix is required, so that a slip cannot write over a log."""

    def checked(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
        if path is not None and not path.lower().endswith((suffix, suffix[:4])):
            raise click.BadParameter(f"the file's name must end in {suffix}")
        return path

    return click.option("-o", "--output", metavar=f"FILE{suffix}", callback=checked, help=help)
