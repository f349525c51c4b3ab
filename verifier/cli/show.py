import click

from verifier.cli.common import emit, emit_json, entry_option, format_option, replay_to


@click.command()
@click.argument("log")
@entry_option
@format_option
@click.option("--orders", is_flag=True, help="Print the entries instead, as lines that verifier play reads.")
def show(log: str, entry: int | None, form: str, orders: bool) -> None:
    """Show the position at the end of a log, or after one entry."""
    from verifier.engine.snapshot import snapshot
    from verifier.reports.answers import position_lines

    played = replay_to(log, entry)
    if orders:
        from verifier.orders.writing import order_lines

        emit(order_lines(played))
    elif form == "json":
        emit_json(snapshot(played.game))
    else:
        emit(position_lines(played))
