import sys

import click

from verifier.cli.mail_options import mail_options
from verifier.cli.opening import at_keyboard
from verifier.cli.options import boards_option
from verifier.cli.play import at_prompt, end_if_refused, source_of, text_of
from verifier.cli.printing import emit
from verifier.errors import CommandError
from verifier.mailing.holder import as_its_holder_sees
from verifier.mailing.sender import Sender
from verifier.play_session import PlaySession


@click.command()
@click.argument("log")
@click.argument("orders", required=False)
@mail_options
@click.option("--force", is_flag=True, help="Record and seal it even if it breaks a rule.")
@boards_option
def reply(
    log: str,
    orders: str | None,
    key_path: str | None,
    output: str | None,
    recipients: tuple[str, ...],
    sender: str | None,
    no_dice: bool,
    as_is: bool,
    force: bool,
    boards: str | None,
) -> None:
    """Play typed orders, seal them, and write the mail: verifier play and verifier send in one.

    The orders are read from the file ORDERS, from standard input, or at a prompt. If an order or the
    mailing is refused, nothing is changed.
    """
    prompted = orders is None and sys.stdin is not None and sys.stdin.isatty()
    text, is_unicode = ("", True) if prompted else text_of(orders)
    holder = at_keyboard()
    file = holder.load_to_change(log, boards, lock=not prompted)
    file = as_its_holder_sees(file, key_path)
    session = PlaySession(file, source_of(orders), force=force, dry_run=True, is_unicode=is_unicode)
    if prompted:
        emit(['Nothing is saved until "done", which writes the mail.'])
        if not at_prompt(session):
            raise CommandError('you left without "done", so nothing is changed')
        holder.load_to_change(log, boards)  # now locked; a change meanwhile is noticed as it is saved
    player = Sender.of(holder, file, key_path, sender, recipients)
    played = list(session.read(text.split("\n")))
    if session.is_refused:
        emit([*played, *session.finish()])
        end_if_refused(session)
    try:
        sent = player.send(session.unsaved, output, dice=not no_dice, force=force, as_is=as_is)
    except CommandError:
        emit(played)  # the refusal may name one of these entries
        raise
    emit([*session.remarks, *sent])
