import os

import click

from verifier.cli.common import load_game, output_option, refusals, save


@click.command()
@click.argument("log")
@output_option(".html", "The page to write. By default, the log's name with .html in place of .json.")
def report(log: str, output: str | None) -> None:
    """Write the game on its map, as one web page that needs no network.

    Anyone can open it, step through the game, and see each finding where it happened.
    """
    from verifier.output.page.building import game_page
    from verifier.output.subjects import page_subject

    loaded = load_game(log, None)
    with refusals():
        page = game_page(loaded)
    save(output or f"{os.path.splitext(log)[0]}.html", page, page_subject(loaded))
