"""What the commands that read VASSAL's files share."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from verifier.cli.common import UNCHECKED, CannotAnswerError, emit, refusals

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


@contextmanager
def vassal_refusals() -> Iterator[None]:
    from verifier.errors import FaultError, InputError

    try:
        with refusals():
            yield
    except FaultError as error:
        raise CannotAnswerError(str(error)) from error
    except InputError as error:
        from verifier.output.reports.as_text import text_report

        emit(text_report([error.report], ()), err=True)
        raise click.exceptions.Exit(UNCHECKED) from error
