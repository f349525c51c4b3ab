import click

from verifier.cli.opening import save
from verifier.cli.options import F, boards_option, entry_option, format_option, output_option
from verifier.cli.printing import emit, emit_json
from verifier.judging.judge import judge
from verifier.judging.opening import load_game
from verifier.judging.queries import reach_of
from verifier.mailing.holder import as_its_holder_sees
from verifier.output.pictures.svg_file import reach_picture, title_of
from verifier.output.reports.answers import reach_lines
from verifier.output.subjects import picture_subject
from verifier.rules.command_help import MOVE_FLAGS


def _move_flags(command: F) -> F:
    for key, (help, values) in reversed(MOVE_FLAGS.items()):
        flag = f"--{key.replace('_', '-')}"
        if isinstance(values, range):
            command = click.option(flag, type=click.IntRange(values[0], values[-1]), help=help)(command)
        elif values:
            command = click.option(flag, type=click.Choice(values), help=help)(command)
        else:
            command = click.option(flag, is_flag=True, help=help)(command)
    return command


@click.command()
@click.argument("log")
@click.argument("units", nargs=-1, required=True, metavar="UNIT...")
@entry_option
@_move_flags
@format_option
@output_option(".svg", "Shade those hexes on a picture of the map instead.")
@boards_option
def moves(
    log: str,
    units: tuple[str, ...],
    entry: int | None,
    form: str,
    output: str | None,
    boards: str | None,
    **flags: int | str | None,
) -> None:
    """List where a unit or a stack can go, and at what cost.

    Outside its movement phase, the answer is for its next one.
    """
    manner = {key: flags[key] for key in MOVE_FLAGS if flags[key]}
    if output and form == "json":
        raise click.UsageError("-o draws a picture, so it does not go with --format json")
    file = load_game(log, boards, entry)
    reach = reach_of(judge(file if output else as_its_holder_sees(file), entry), units, manner)
    if output:
        save(output, reach_picture(file, entry, reach), picture_subject(file, title_of(file)))
    elif form == "json":
        emit_json({"summary": reach.summary, "destinations": [each._asdict() for each in reach.destinations]})
    else:
        emit(reach_lines(reach))
