import click

from verifier.cli.common import (
    CannotAnswerError,
    emit,
    emit_json,
    entry_option,
    format_option,
    output_option,
    replay_to,
    save_picture,
)


@click.command()
@click.argument("log")
@click.argument("units", nargs=-1, required=True, metavar="UNIT...")
@entry_option
@click.option("--march", type=click.IntRange(2, 3), help="1812: by a double or triple march.")
@click.option("--double-time", is_flag=True, help="Starter Kit: in double time.")
@format_option
@output_option(".svg", "Shade those hexes on a picture of the map instead.")
def moves(
    log: str,
    units: tuple[str, ...],
    entry: int | None,
    march: int | None,
    double_time: bool,
    form: str,
    output: str | None,
) -> None:
    """List where a unit or a stack can go, and at what cost.

    Outside its movement phase, the answer is for its next one.
    """
    from verifier.judging.queries import QuestionError, reach_of
    from verifier.output.reports.answers import reach_lines

    manner = {key: value for key, value in (("march", march), ("double_time", double_time)) if value}
    if output and form == "json":
        raise click.UsageError("-o draws a picture, so it does not go with --format json")
    played = replay_to(log, entry)
    try:
        reach = reach_of(played, units, manner)
    except QuestionError as error:
        raise CannotAnswerError(str(error)) from error
    if output:
        from verifier.output.pictures.svg_file import reach_picture

        save_picture(output, reach_picture(played.loaded, entry, reach), played.loaded)
    elif form == "json":
        emit_json({"summary": reach.summary, "destinations": [each._asdict() for each in reach.destinations]})
    else:
        emit(reach_lines(reach))
