import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from verifier.cli.opening import at_keyboard
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.errors import BROKEN_RULE, UNCHECKED, CommandError, FaultError
from verifier.files.codes import too_large
from verifier.files.source import MAX_FILE_BYTES, decoded, is_unicode, quotable, read_bytes
from verifier.judging.opening import load_log
from verifier.mailing.holder import as_its_holder_sees
from verifier.output.reports.terminal import plain
from verifier.play_session import PlaySession
from verifier.rules.command_help import EXAMPLE_ORDERS

_MOST_LINES = 100_000
_HELP = f"""Judge typed orders, and append them to a log.

They are read from the file ORDERS, from standard input, or at a prompt.

\b
{EXAMPLE_ORDERS}

If any line is illegal (exit status 1) or cannot be read (2), nothing is appended. At the prompt each
line stands or falls by itself. An order that can only be taken on trust is appended, and marked.
"""


@click.command(help=_HELP)
@click.argument("log")
@click.argument("orders", required=False)
@click.option("--force", is_flag=True, help="Record an illegal order too.")
@click.option("--dry-run", is_flag=True, help="Only judge the orders.")
@boards_option
def play(log: str, orders: str | None, force: bool, dry_run: bool, boards: str | None) -> None:
    prompted = orders is None and sys.stdin is not None and sys.stdin.isatty()
    # Read before the log is locked, since whoever is typing them may take any time.
    text, is_unicode = ("", True) if prompted else text_of(orders)
    holder = at_keyboard()
    # At the prompt the log is locked only as each line is saved.
    file = load_log(log, boards) if dry_run else holder.load_to_change(log, boards, lock=not prompted)
    file = as_its_holder_sees(file)
    session = PlaySession(file, source_of(orders), force=force, dry_run=dry_run, is_unicode=is_unicode)
    session.conceal = holder.concealed
    if prompted:
        if dry_run:
            emit(["This is a dry run: nothing is appended."])
        at_prompt(session)
        return
    emit(session.read(text.split("\n")))
    emit(session.finish())
    end_if_refused(session)


def source_of(orders: str | None) -> str:
    return "orders" if orders in (None, "-") else str(orders)


def end_if_refused(session: PlaySession) -> None:
    if session.unreadable:
        raise click.exceptions.Exit(UNCHECKED)
    if session.is_refused:
        raise click.exceptions.Exit(BROKEN_RULE)


def text_of(path: str | None) -> tuple[str, bool]:
    """The orders, and whether they were saved as Unicode."""
    if path in (None, "-") and sys.stdin is None:
        raise CommandError("there is no standard input; give a file of orders")
    try:
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if path in (None, "-") else read_bytes(str(path))
        if len(data) > MAX_FILE_BYTES:
            raise too_large("the text", MAX_FILE_BYTES, "bytes")
        text = quotable(decoded(data))
        if sum(map(text.removesuffix("\n").count, "\n\v\f\x85\u2028\u2029")) >= _MOST_LINES:
            raise too_large("the text", _MOST_LINES, "lines")
    except FaultError as error:
        raise CommandError(f"cannot read the orders {path or ''}: {error}".replace(" :", ":")) from error
    return text, is_unicode(data)


def _typed(session: PlaySession) -> Iterator[str]:
    while True:
        try:
            line = input(plain(f"{session.now}> "))
        except EOFError:
            emit([""])
            return
        except UnicodeDecodeError:
            emit(["that line is not in the terminal's encoding; type it again"])
            continue
        yield line


def at_prompt(session: PlaySession) -> bool:
    """Whether the player ends with "done", and does not just leave."""
    with suppress(ImportError):
        import readline  # noqa: F401  # it gives the prompt its history and editing

    emit(['Type one order a line. "undo" takes the last back, and "done" ends.'])
    emit(session.waiting())
    for number, line in enumerate(_typed(session), 1):
        if (word := line.strip().lower()) in ("quit", "done", "exit", "q"):
            return word == "done"
        emit(session.read(line.split("\n"), number))
        emit(session.finish(quietly=True))
    return False
