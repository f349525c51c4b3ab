import os
import sys
from datetime import datetime

import click

from verifier.cli.options import boards_option, module_option, reveal_option, strict_option, trust_option
from verifier.cli.printing import emit, emit_json
from verifier.errors import CommandError
from verifier.judging.opening import load_game
from verifier.output.reports.terminal import plain
from verifier.tournament.as_data import csv_bytes, json_pieces
from verifier.tournament.as_text import text_lines
from verifier.tournament.audit import TournamentAudit, audit_folder
from verifier.tournament.official import OfficialScenario, terms_of
from verifier.tournament.overdue import Deadline
from verifier.tournament.reading import GameSummariser
from verifier.tournament.roster import read_roster
from verifier.vassal.audit.findings import SeriesAudit, audit_logs, summary_of
from verifier.vassal.audit.report import audit_lines, audit_value
from verifier.vassal.format.files import recordings_in
from verifier.vassal.format.module import Module
from verifier.verdicts import worst_status


@click.command()
@click.argument("folder")
@click.option(
    "--scenario",
    "scenarios",
    metavar="FILE",
    multiple=True,
    help="The official scenario. Give it once for each that the tournament uses.",
)
@click.option("--roster", metavar="FILE.csv", help="Who holds which key: lines of name, fingerprint.")
@click.option("--html", metavar="FOLDER", help="Also write index.html there, and each game's map report.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"], case_sensitive=False),
    default="text",
    help="Text for people (the default), JSON for programs, or CSV with a row for each game.",
)
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes to use. By default, up to one a core."
)
@click.option(
    "--deadline", type=click.IntRange(0, 9999), metavar="DAYS", help="List who has had longer for a mailing."
)
@click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The day to which --deadline counts.",
)
@strict_option
@trust_option
@module_option
@reveal_option
@boards_option
def audit(
    folder: str,
    scenarios: tuple[str, ...],
    roster: str | None,
    html: str | None,
    form: str,
    jobs: int | None,
    deadline: int | None,
    as_of: datetime | None,
    strict: bool,
    trust: bool,
    module: str | None,
    reveal: bool,
    boards: str | None,
) -> None:
    """Audit a tournament's games, or the VASSAL logs of any game.

    Games (*.json) get a row each, totals, and a search for copies and shared dice. Mails (*.eml,
    *.mbox) carry them on. VASSAL logs are searched for gaps and undone rolls. A folder with both gets both
    audits.

    Exit status: 0 no errors, 1 an error in a game or across games, 2 a file could not be checked, 3 no
    error was found, but something was taken on trust.
    """
    if (deadline is None) != (as_of is None):
        raise click.UsageError("give --deadline and --as-of together, as in --deadline 7 --as-of 2026-12-31")
    limit = None if deadline is None or as_of is None else Deadline(deadline, as_of.date())
    if not os.path.isdir(folder):
        raise CommandError(f"{folder} is not a folder; give the folder that holds the logs")
    recordings = recordings_in(folder)
    vassal = None
    if recordings:
        vassal = audit_logs(recordings, Module(module) if module else None, reveal=reveal, boards=boards)
    games = audit_folder(_summariser(folder, scenarios, roster, html, boards), jobs, recordings, limit)
    if games.games:
        _show(games, vassal, form, html)
    elif vassal is None:
        raise CommandError(f"there is nothing to audit: {folder} has no game (*.json), VASSAL log or save")
    elif scenarios or roster or html or limit or form == "csv":
        raise CommandError(
            f"--scenario, --roster, --deadline, --html and CSV are for games (*.json), and {folder} has only "
            "VASSAL logs; verifier import makes a game of those"
        )
    elif form == "json":
        emit_json(audit_value(vassal))
    else:
        emit(audit_lines(vassal, folder))
    statuses = (each.status(strict=strict, trust=trust) for each in (games, vassal) if each is not None)
    raise click.exceptions.Exit(worst_status(statuses))


def _summariser(
    folder: str, scenarios: tuple[str, ...], roster: str | None, html: str | None, boards: str | None
) -> GameSummariser:
    officials = []
    for path in scenarios:
        file = load_game(path, boards)
        officials.append(OfficialScenario(os.path.basename(path), terms_of(file)))
    return GameSummariser(folder, officials, None if roster is None else read_roster(roster), html, boards)


def _show(games: TournamentAudit, vassal: SeriesAudit | None, form: str, html: str | None) -> None:
    aside = [f"the VASSAL logs are audited only in text and JSON: {summary_of(vassal)}"] if vassal else []
    if form == "json":
        sys.stdout.writelines(json_pieces(games, audit_value(vassal) if vassal else None))
    elif form == "csv":
        sys.stdout.buffer.writelines(csv_bytes(games))
        skipped = [f"skipped, as no game: {', '.join(games.skipped)}"] if games.skipped else []
        emit((plain(f"note: {each}") for each in (*skipped, *aside)), err=True)
    else:
        emit(text_lines(games))
        emit(["", *audit_lines(vassal, games.folder)] if vassal else [])
    if html is not None:
        from verifier.tournament.index import write_site

        path = write_site(games._replace(not_checked=[*aside, *games.not_checked]), html)
        emit([plain(f"wrote {path}")], err=True)
