import io
import sys

import click

from verifier.cli.common import (
    emit,
    emit_json,
    entry_option,
    format_option,
    load_or_exit,
    output_option,
    replay_to,
    save_picture,
)


@click.command()
@click.argument("log")
@entry_option
@format_option
@click.option("--orders", is_flag=True, help="Print the entries instead, as lines that verifier play reads.")
@output_option(".svg", "Draw the position instead; with --entry, also that entry's evidence and findings.")
def show(log: str, entry: int | None, form: str, orders: bool, output: str | None) -> None:
    """Show the position at the end of a log, or after one entry.

    LOG may be a scenario too, and with -o a map or a VASL board.
    """
    if output and (orders or form == "json"):
        raise click.UsageError("-o draws a picture, so it goes with neither --orders nor --format json")
    if orders and form == "json":
        raise click.UsageError("--orders prints typed orders, not JSON")
    if output:
        from verifier.output.pictures.svg_file import position_picture

        loaded = load_or_exit(log, entry)
        save_picture(output, position_picture(loaded, entry), loaded)
        return
    from verifier.engine.snapshot import snapshot
    from verifier.output.reports.answers import position_lines

    played = replay_to(log, entry)
    if orders:
        from verifier.orders.writing import order_lines

        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # a file of orders must lose no letter to the locale
        emit(order_lines(played))
    elif form == "json":
        emit_json(snapshot(played.game))
    else:
        emit(position_lines(played))
