import os

import click

from verifier.cli.opening import save
from verifier.cli.options import boards_option, output_option
from verifier.judging.opening import load_game
from verifier.output.page.building import game_page
from verifier.output.subjects import page_subject


@click.command()
@click.argument("log")
@output_option(".html", "The page to write. By default, the log's name with .html in place of .json.")
@boards_option
def report(log: str, output: str | None, boards: str | None) -> None:
    """Write the game on its map, as one web page that needs no network.

    Anyone can open it, step through the game, and see each finding where it happened.
    """
    file = load_game(log, boards)
    page = game_page(file)
    save(output or f"{os.path.splitext(log)[0]}.html", page, page_subject(file))
