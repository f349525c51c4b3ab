import os
import sys
import threading
import webbrowser
from contextlib import suppress

import click

from verifier.boards.locating import folders_in
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.errors import CommandError
from verifier.files.writing import make_folder
from verifier.local_page.folder import OpenFolder
from verifier.local_page.screens import link
from verifier.local_page.server import PageServer
from verifier.output.reports.terminal import plain


@click.command(name="open")
@click.argument("path", default=os.curdir, metavar="[FOLDER|FILE]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--key",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Your key, for a game that has none remembered.",
)
@boards_option
def open_folder(path: str, no_browser: bool, key: str | None, boards: str | None) -> None:
    """Referee, play and make maps in your browser, with the files of one folder.

    By default that is the current folder. Given a file, it opens that file, in the folder that holds it.
    The page is served to this computer alone, until you press Ctrl-C.
    """
    if not os.path.exists(path):
        _offer_to_make(path)
    # These were named from where the command was run.
    key = key and os.path.abspath(key)
    boards = boards and os.pathsep.join(map(os.path.abspath, folders_in(boards)))
    folder, name = (path, None) if os.path.isdir(path) else os.path.split(os.path.realpath(path))
    os.chdir(folder)
    server = PageServer(OpenFolder(boards, key))
    address = server.address + (link("open", name) if name else "")
    click.echo(address)  # which flushes, for a program that waits for this line
    emit([plain(f"That address shows {os.getcwd()}. Leave this window open; Ctrl-C stops it.")], err=True)
    if not no_browser:
        open_browser(address)
    server.run()


def _offer_to_make(path: str) -> None:
    is_asked = sys.stdin is not None and sys.stdin.isatty() and not os.path.splitext(path)[1]
    question = plain(f"There is no folder {os.path.abspath(path)}. Make it?")
    with suppress(click.Abort):  # which would end with status 1
        if is_asked and click.confirm(question, default=True, err=True):
            make_folder(path, "")
            return
    raise CommandError(f"there is no folder or file {path}; make the folder first, or give another")


def open_browser(address: str) -> None:
    """In a thread, since some browsers do not return until they are closed."""
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
