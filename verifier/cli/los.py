from collections.abc import Iterator

import click

from verifier.cli.options import boards_option, entry_option, format_option
from verifier.cli.printing import emit, emit_json
from verifier.errors import CommandError, FaultError
from verifier.files.source import read_text
from verifier.files.stamps import Subject, write_stamped
from verifier.files.tables import rows_of
from verifier.judging.opening import load_any
from verifier.judging.queries import SightQuery
from verifier.loading.boards import board_path
from verifier.output.reports.terminal import plain


@click.command()
@click.argument("map_path", metavar="MAP")
@click.argument("hexes", nargs=-1, metavar="[FROM TO]")
@click.option(
    "--pairs", metavar="FILE.csv", help="Answer each row of a CSV file with the columns from and to."
)
@click.option("-o", "--output", metavar="FILE.png", help="Draw the line over a board's terrain.")
@entry_option
@format_option
@boards_option
def los(
    map_path: str,
    hexes: tuple[str, ...],
    pairs: str | None,
    output: str | None,
    entry: int | None,
    form: str,
    boards: str | None,
) -> None:
    """Trace a line of sight: range, what blocks or hinders it, and the target's cover.

    MAP is a VASL board archive, a map, a scenario or a log.
    """
    if len(hexes) != (0 if pairs else 2):
        raise click.UsageError("give either two hexes or --pairs")
    if pairs and form == "json":
        raise click.UsageError("--pairs prints CSV, not JSON")
    if output and (pairs or not output.lower().endswith(".png")):
        raise click.UsageError("-o draws one line, in a file whose name ends in .png")
    source = board_path(map_path, boards)
    sight_query = SightQuery(load_any(source, boards, entry), entry)
    if pairs:
        emit(["\n".join(_answers(sight_query, pairs))])
        return
    start, end, view = sight_query.view(*hexes)
    if output:
        write_stamped(output, sight_query.picture(start, end, view), Subject(source, None))
    if form == "json":
        facts = {key: value for key, value in view._asdict().items() if key not in ("stops", "evidence")}
        emit_json({"from": start, "to": end, **facts})
    else:
        emit(map(plain, view.workings))


def _answers(sight_query: SightQuery, path: str) -> Iterator[str]:
    yield "from,to,range,blocked,hindrance,close"
    line = 1
    try:
        rows = rows_of(read_text(path), {"from": ["from"], "to": ["to"]})
        for line, row in rows:  # noqa: B007 - the handler names the line
            start, end, view = sight_query.view(row["from"], row["to"], in_full=False)
            yield f"{start},{end},{view.range},{view.blocked:d},{view.hindrance},{view.close:d}"
    except FaultError as error:
        raise CommandError(f"{path}: {error}") from error
    except CommandError as error:
        raise CommandError(f"{path}:{line}: {error}") from error
