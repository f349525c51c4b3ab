import click

from verifier.cli.options import boards_option, module_option, reveal_option
from verifier.cli.printing import emit
from verifier.output.reports.terminal import plain
from verifier.vassal.drafting.scenario import write_draft


@click.command()
@click.argument("save", metavar="FILE.vsav|FILE.vlog")
@module_option
@reveal_option
@click.option(
    "-o", "--output", required=True, metavar="SCENARIO", help="The file to make. It must not exist."
)
@boards_option
def draft(save: str, module: str | None, reveal: bool, output: str, boards: str | None) -> None:
    """Draft a scenario and its map from a VASSAL save, or the start of a log, for you to fill in."""
    lines = write_draft(save, module, output, reveal=reveal, boards=boards)
    emit(map(plain, lines))
