import click

from verifier.cli.opening import load_to_change, open_key
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.mailing.compose import addressed
from verifier.mailing.send import send_mail


@click.command()
@click.argument("log")
@click.option("--key", "key_path", required=True, metavar="FILE", help="Your key.")
@click.option("-o", "--output", required=True, metavar="FILE.eml", help="The mail to write.")
@click.option("--to", "recipients", multiple=True, metavar="ADDRESS", help="Fill in an addressee.")
@click.option("--from", "sender", metavar="ADDRESS", help="Fill in the sender.")
@click.option("--no-dice", is_flag=True, help="Do not ask for the rolls owed; they can then be typed in.")
@click.option("--force", is_flag=True, help="Seal it even if that breaks a rule of play by mail.")
@boards_option
def send(
    log: str,
    key_path: str,
    output: str,
    recipients: tuple[str, ...],
    sender: str | None,
    no_dice: bool,
    force: bool,
    boards: str | None,
) -> None:
    """Seal what is new in a log, and write it as a mail. To send again gives the same mail."""
    message = addressed(sender, recipients)  # so that a slip is refused before anything is sealed
    file, key = load_to_change(log, boards), open_key(key_path)
    emit(send_mail(file, key, output, message, dice=not no_dice, force=force))
