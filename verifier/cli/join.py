import click

from verifier.cli.opening import at_keyboard
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.loading.saving import refuse_to_garble
from verifier.mailing.enrolment import enrol


@click.command()
@click.argument("log")
@click.option("--side", metavar="SIDE", help="The side that you play.")
@click.option("--referee", is_flag=True, help="Join as the referee instead.")
@click.option(
    "--key", "key_path", required=True, metavar="FILE", help="Your key. It is made if there is none."
)
@click.option("--name", metavar="NAME", help="What you are called in reports.")
@click.option("--typed-dice", is_flag=True, help="Allow dice that are typed in, if your opponent does too.")
@boards_option
def join(
    log: str,
    side: str | None,
    referee: bool,
    key_path: str,
    name: str | None,
    typed_dice: bool,
    boards: str | None,
) -> None:
    """Enrol your key in a game. Pass the log once round for this, before play."""
    if referee == (side is not None):
        raise click.UsageError("give either --side or --referee")
    holder = at_keyboard()
    file = holder.load_to_change(log, boards)
    refuse_to_garble(file, with_its_parts=True)  # since the scenario is copied into it
    file, key, lines = enrol(file, side, key_path, name, typed_dice=typed_dice)
    holder.remember_key(file, key)
    emit(lines)
