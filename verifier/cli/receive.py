import click

from verifier.cli.mail_options import key_option
from verifier.cli.opening import at_keyboard
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.mailing.receive import take_in


@click.command()
@click.argument("log")
@click.argument("mailing", required=False)
@key_option
@click.option("--no-key", is_flag=True, help="Leave your key alone, and so give no dice yet.")
@click.option("--accept", is_flag=True, help="Accept its proposals, and give dice even if it has errors.")
@click.option("--set-aside", is_flag=True, help="Move entries that you have not sent to a file of orders.")
@boards_option
def receive(
    log: str,
    mailing: str | None,
    key_path: str | None,
    no_key: bool,
    accept: bool,
    set_aside: bool,
    boards: str | None,
) -> None:
    """Check that a mailing extends this copy of the game, judge it, and append it.

    MAILING is a mail, a mailbox, the attachment by itself, or another copy of the log. Without one, the
    dice that are still asked for are given.

    Exit status: 0 all is well, 1 a rule or a seal is broken or the dice are held, 2 the mailing does not
    belong here, 3 it has proposals for you to accept or protest.
    """
    if no_key and key_path is not None:
        raise click.UsageError("give either --key or --no-key")
    holder = at_keyboard()
    file = holder.load_to_change(log, boards)
    key = None if no_key else holder.key_for(file, key_path)
    if mailing is None and key is None:
        raise click.UsageError("give a mailing, or --key to give the dice that are asked for")
    receipt = take_in(file, mailing, key, accept=accept, accept_referee=accept, set_aside=set_aside)
    if key:
        holder.remember_key(file, key)
    emit(receipt.lines)
    raise click.exceptions.Exit(receipt.status)
