import click

from verifier.cli.options import boards_option, module_option, reveal_option
from verifier.cli.printing import emit
from verifier.output.reports.terminal import plain
from verifier.vassal.drafting.writing import write_draft


@click.command()
@click.argument("save", nargs=-1, required=True, metavar="FILE.vsav|FILE.vlog|FOLDER...")
@module_option
@reveal_option
@click.option(
    "-o", "--output", required=True, metavar="SCENARIO", help="The file to make. It must not exist."
)
@boards_option
def draft(save: tuple[str, ...], module: str | None, reveal: bool, output: str, boards: str | None) -> None:
    """Draft a scenario and its map from a VASSAL save, or from a game's logs, for you to fill in.

    Logs also show who plays first, and whether the units beside the board set up or enter.
    """
    lines = write_draft(save, module, output, reveal=reveal, boards=boards)
    emit(map(plain, lines))
