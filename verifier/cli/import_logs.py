import click

from verifier.cli.options import boards_option, mapping_option, module_option, reveal_option, scenario_option
from verifier.cli.printing import emit
from verifier.errors import CommandError
from verifier.output.reports.terminal import plain
from verifier.vassal.format.files import recordings_among
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile, games_among
from verifier.vassal.importer.events import doubts_of, event_lines, events_of
from verifier.vassal.importer.game import Sources, import_game
from verifier.vassal.importer.saving import save_import


@click.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="FILE.vlog|FOLDER...")
@module_option
@scenario_option
@mapping_option
@reveal_option
@click.option(
    "-o",
    "--output",
    metavar="LOG",
    help="The log to write. Only an untouched import of this game is replaced.",
)
@click.option(
    "--events",
    is_flag=True,
    help="Only print the moves, dice and chat, hidden pieces too. Needs no scenario.",
)
@boards_option
def import_logs(
    paths: tuple[str, ...],
    module: str | None,
    scenario: str | None,
    mapping: str | None,
    reveal: bool,
    output: str | None,
    events: bool,
    boards: str | None,
) -> None:
    """Turn the VASSAL or VASL logs of a game, in any order, into one log.

    VASL logs need no --scenario: one is drafted from their first position.
    """
    if events and (output or scenario or mapping):
        raise CommandError("--events only prints what was read: leave out -o, --scenario and --mapping")
    if events:
        _print_events(paths, module, boards)
        return
    if not output:
        raise CommandError("give -o and the log to write, or else --events")
    imported = import_game(Sources(paths, scenario, module, mapping, reveal, boards), output)
    save_import(output, imported)
    emit(map(plain, imported.summary(output)))


def _print_events(paths: tuple[str, ...], module_path: str | None, boards: str | None) -> None:
    module = Module(module_path) if module_path else None
    logs = [SeriesFile(path, module, boards) for path in recordings_among(paths)]
    redactor = Redactor([log.recording for log in logs], reveal=True)
    games = [Series(members) for members in games_among(logs)]
    found = events_of(games, redactor)
    warnings = [plain(f"warning: {doubt}") for doubt in doubts_of(games, redactor)]
    emit(event_lines(found))
    emit([*warnings, "note: this shows hidden pieces too, so do not pass it to an opponent"], err=True)
