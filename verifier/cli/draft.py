import click

from verifier.cli.common import emit
from verifier.cli.vassal_options import module_option, reveal_option, vassal_refusals


@click.command()
@click.argument("save", metavar="FILE.vsav|FILE.vlog")
@module_option
@reveal_option
@click.option(
    "-o", "--output", required=True, metavar="SCENARIO", help="The file to make. It must not exist."
)
def draft(save: str, module: str | None, reveal: bool, output: str) -> None:
    """Draft a scenario and its map from a VASSAL save, or the start of a log, for you to fill in."""
    from verifier.output.reports.terminal import plain
    from verifier.vassal.drafting.scenario import write_draft

    with vassal_refusals():
        lines = write_draft(save, module, output, reveal=reveal)
    emit(map(plain, lines))
