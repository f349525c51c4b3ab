import click

from verifier.cli.common import CannotAnswerError, emit, load_game, refusals


@click.command()
@click.argument("scenario")
@click.option("-o", "--output", required=True, metavar="LOG", help="The log to make. It must not exist.")
@click.option("--player", "players", multiple=True, metavar="SIDE=NAME", help="Name a side's player.")
def new(scenario: str, output: str, players: tuple[str, ...]) -> None:
    """Start a log, with the scenario and its map inside it."""
    from verifier.engine.snapshot import snapshot
    from verifier.judging.judged_log import play
    from verifier.loading.saving import refuse_to_garble
    from verifier.mailing.enrolment import new_log
    from verifier.output.reports.as_text import finding_lines, state_lines
    from verifier.output.reports.terminal import plain

    if not all("=" in player for player in players):
        raise CannotAnswerError("write --player as SIDE=NAME, as in --player french=Ney")
    loaded = load_game(scenario, None)
    with refusals():
        refuse_to_garble(loaded, with_its_parts=True)
        log = new_log(loaded, output, dict(player.split("=", 1) for player in players))
    emit(line for finding in loaded.remarks for line in finding_lines(finding))
    emit([plain(f"made {output}"), *state_lines(snapshot(play(log).game))])
