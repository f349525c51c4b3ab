import io
import sys

import click

from verifier.cli.opening import save
from verifier.cli.options import boards_option, entry_option, format_option, output_option
from verifier.cli.printing import emit, emit_json
from verifier.engine.snapshot import snapshot
from verifier.judging.judge import judge
from verifier.judging.opening import load_any, load_game
from verifier.mailing.holder import as_its_holder_sees
from verifier.output.pictures.svg_file import position_picture, title_of
from verifier.output.reports.answers import position_lines
from verifier.output.subjects import picture_subject


@click.command()
@click.argument("log")
@entry_option
@format_option
@click.option("--orders", is_flag=True, help="Print the entries instead, as lines that verifier play reads.")
@output_option(".svg", "Draw the position instead; with --entry, also that entry's evidence and findings.")
@boards_option
def show(
    log: str, entry: int | None, form: str, orders: bool, output: str | None, boards: str | None
) -> None:
    """Show the position at the end of a log, or after one entry.

    LOG may be a scenario too, and with -o a map or a VASL board.
    """
    if output and (orders or form == "json"):
        raise click.UsageError("-o draws a picture, so it goes with neither --orders nor --format json")
    if orders and form == "json":
        raise click.UsageError("--orders prints typed orders, not JSON")
    if output:
        file = load_any(log, boards, entry)
        save(output, position_picture(file, entry), picture_subject(file, title_of(file)))
        return
    game = load_game(log, boards, entry)
    judged = judge(game if orders else as_its_holder_sees(game), entry)
    if orders:
        from verifier.orders.writing import order_lines

        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # a file of orders must lose no letter to the locale
        emit(order_lines(judged))
    elif form == "json":
        emit_json(snapshot(judged.game))
    else:
        emit(position_lines(judged))
