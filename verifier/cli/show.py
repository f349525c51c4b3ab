import click

from verifier.cli.common import emit, emit_json, entry_option, format_option, replay_to


@click.command()
@click.argument("log")
@entry_option
@format_option
def show(log: str, entry: int | None, form: str) -> None:
    """Show the position at the end of a log, or after one entry."""
    from verifier.engine.snapshot import snapshot
    from verifier.reports.answers import position_lines

    played = replay_to(log, entry)
    if form == "json":
        emit_json(snapshot(played.game))
    else:
        emit(position_lines(played))
