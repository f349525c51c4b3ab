import click

from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.errors import CommandError, FaultError
from verifier.files.layout import tidy_text
from verifier.files.writing import write_atomically
from verifier.loading.boards import as_map_document, board_path


@click.command("map")
@click.argument("board")
@click.option("-o", "--output", metavar="FILE.json", help="The file to make. Without it, the map is printed.")
@boards_option
def export_map(board: str, output: str | None, boards: str | None) -> None:
    """Write a VASL board as a plain map file, with its terrain by hex.

    BOARD is an archive such as bdp or bdp.zip, or the folder that one was unpacked into.
    """
    board = board_path(board, boards)
    try:
        document = as_map_document(board)
    except FaultError as error:
        raise CommandError(f"cannot read the board {board}: {error}") from error
    text = tidy_text(document)
    if output is None:
        emit([text.rstrip()])
        return
    write_atomically(output, text.encode())
