import click

from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.engine.snapshot import snapshot
from verifier.errors import CommandError
from verifier.judging.judge import judge
from verifier.judging.opening import load_game
from verifier.loading.saving import refuse_to_garble
from verifier.mailing.enrolment import new_log
from verifier.output.reports.as_text import finding_lines, state_lines
from verifier.output.reports.terminal import plain


@click.command()
@click.argument("scenario")
@click.option("-o", "--output", required=True, metavar="LOG", help="The log to make. It must not exist.")
@click.option("--player", "players", multiple=True, metavar="SIDE=NAME", help="Name a side's player.")
@boards_option
def new(scenario: str, output: str, players: tuple[str, ...], boards: str | None) -> None:
    """Start a log, with the scenario and its map inside it."""
    if not all("=" in player for player in players):
        raise CommandError("write --player as SIDE=NAME, as in --player blue=Ann")
    file = load_game(scenario, boards)
    refuse_to_garble(file, with_its_parts=True)
    log = new_log(file, output, dict(player.split("=", 1) for player in players))
    emit(line for finding in file.remarks for line in finding_lines(finding))
    emit([plain(f"made {output}"), *state_lines(snapshot(judge(log).game))])
