import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from verifier.cli.common import UNCHECKED, CannotAnswerError, emit, load_log, read_log, refusals

if TYPE_CHECKING:
    from verifier.play_session import PlaySession

_MOST_LINES = 100_000


@click.command()
@click.argument("log")
@click.argument("orders", required=False)
@click.option("--force", is_flag=True, help="Record an illegal order too.")
@click.option("--dry-run", is_flag=True, help="Only judge the orders.")
def play(log: str, orders: str | None, force: bool, dry_run: bool) -> None:
    """Judge typed orders, and append them to a log.

    They are read from the file ORDERS, from standard input, or at a prompt.

    \b
    F1 0304 0404         F1, F2 -> 0504            F1 to 0606
    combat               F1 F2 attack 0504 roll 4  R1 retreats 0604
    F fires at C6 3,4    A rolls 4,5               if Dr, R1 to 0604

    If any line is illegal (exit status 1) or cannot be read (2), nothing is appended. At the prompt each
    line stands or falls by itself. An order that can only be taken on trust is appended, and marked.
    """
    from verifier.play_session import PlaySession

    if orders in (None, "-") and sys.stdin is None:
        raise CannotAnswerError("there is no standard input; give a file of orders")
    prompted = orders is None and sys.stdin.isatty()
    source = "orders" if orders in (None, "-") else str(orders)
    # Read before the log is locked, since whoever is typing them may take any time.
    text, is_unicode = ("", True) if prompted else _text_of(orders)
    with refusals():
        # At the prompt the log is locked only as each line is saved.
        loaded = read_log(log) if dry_run else load_log(log, lock=not prompted)
        session = PlaySession(loaded, source, force=force, dry_run=dry_run, is_unicode=is_unicode)
        if prompted:
            _prompt(session, dry_run)
            return
        emit(session.read(text.split("\n")))
        emit(session.finish())
    raise click.exceptions.Exit(UNCHECKED if session.unreadable else int(session.is_refused))


def _text_of(path: str | None) -> tuple[str, bool]:
    """The orders, and whether they were saved as Unicode."""
    from verifier.errors import FaultError
    from verifier.files.codes import too_large
    from verifier.files.source import MAX_FILE_BYTES, decoded, is_unicode, quotable, read_bytes

    try:
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if path in (None, "-") else read_bytes(str(path))
        if len(data) > MAX_FILE_BYTES:
            raise too_large("the text", MAX_FILE_BYTES, "bytes")
        text = quotable(decoded(data))
        breaks = sum(map(text.count, "\n\v\f\x85\u2028\u2029"))
        if breaks - text.endswith("\n") >= _MOST_LINES:
            raise too_large("the text", _MOST_LINES, "lines")
    except FaultError as error:
        raise CannotAnswerError(f"cannot read the orders {path or ''}: {error}".replace(" :", ":")) from error
    return text, is_unicode(data)


def _typed(session: "PlaySession") -> Iterator[str]:
    from verifier.output.reports.terminal import plain

    while True:
        try:
            line = input(plain(f"{session.now}> "))
        except EOFError:
            emit([""])
            return
        except UnicodeDecodeError:
            emit(["that line is not in the terminal's encoding; type it again"])
            continue
        if line.strip().lower() in ("quit", "done", "exit", "q"):
            return
        yield line


def _prompt(session: "PlaySession", dry_run: bool) -> None:
    from contextlib import suppress

    with suppress(ImportError):
        import readline  # noqa: F401  # it gives the prompt its history and editing

    lines: Iterable[str] = (
        'Type one order a line. "undo" takes the last back, and "done" ends.',
        *["This is a dry run: nothing is appended."] * dry_run,
        *session.waiting(),
    )
    emit(lines)
    for number, line in enumerate(_typed(session), 1):
        emit(session.read(line.split("\n"), number))
        emit(session.finish(quietly=True))
