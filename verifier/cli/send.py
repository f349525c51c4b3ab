import click

from verifier.cli.mail_options import mail_options
from verifier.cli.opening import at_keyboard
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.mailing.sender import Sender


@click.command()
@click.argument("log")
@mail_options
@click.option("--force", is_flag=True, help="Seal it even if that breaks a rule of play by mail.")
@click.option("--reveal", is_flag=True, help="Open all your secret set-ups now.")
@boards_option
def send(
    log: str,
    key_path: str | None,
    output: str | None,
    recipients: tuple[str, ...],
    sender: str | None,
    no_dice: bool,
    as_is: bool,
    force: bool,
    reveal: bool,
    boards: str | None,
) -> None:
    """Seal what is new in a log, and write it as a mail. To send again gives the same mail."""
    holder = at_keyboard()
    file = holder.load_to_change(log, boards)
    player = Sender.of(holder, file, key_path, sender, recipients)
    emit(player.send(file, output, dice=not no_dice, force=force, as_is=as_is, reveal=reveal))
