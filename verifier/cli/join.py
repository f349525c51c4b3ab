import click

from verifier.cli.opening import load_to_change
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.loading.saving import refuse_to_garble
from verifier.mailing import enrolment
from verifier.output.reports.terminal import plain
from verifier.sealed.signing import fingerprint


@click.command()
@click.argument("log")
@click.option("--side", metavar="SIDE", help="The side that you play.")
@click.option("--referee", is_flag=True, help="Join as the referee instead.")
@click.option(
    "--key", "key_path", required=True, metavar="FILE", help="Your key. It is made if there is none."
)
@click.option("--name", metavar="NAME", help="What you are called in reports.")
@boards_option
def join(
    log: str, side: str | None, referee: bool, key_path: str, name: str | None, boards: str | None
) -> None:
    """Enrol your key in a game. Pass the log once round for this, before play."""
    if referee == (side is not None):
        raise click.UsageError("give either --side or --referee")
    file = load_to_change(log, boards)
    refuse_to_garble(file, with_its_parts=True)  # since the scenario is copied into it
    file, key = enrolment.join(file, side, key_path, name)
    ledger = enrolment.sound_ledger(file)
    lines = [f"your key is in {key_path}: keep a copy, and never send it to anybody"]
    for member in ledger.members.values():
        yours = " (yours)" if member.key == key.public else ""
        lines.append(f"key of {member.role}: {fingerprint(member.key)}{yours}")
    mine = next((each.entry for each in ledger.members.values() if each.key == key.public), 0)
    if side and not ledger.mailings and any(each["type"] != "join" for each in file.entries[:mine]):
        lines.append(f"by joining you accept the game as it stands before entry {mine}")
        lines += enrolment.accepted_by_joining(file, mine)
    if not referee and "referee" in ledger.members:
        lines.append("the referee's rulings will bind you: check that key with the referee before you play")
    rulers = "the referee"
    if "referee" not in ledger.members:
        rulers = "a player, who receives it and sends that ruling for the other to agree to"
    for number, member in ledger.applicants.items():
        if member.key == key.public and member not in ledger.members.values():
            lines.append(
                f"play has begun, so your key ({fingerprint(key.public)}) counts only after the ruling "
                f'"replace key {number}": pass {log} to {rulers}'
            )
    lines += (f"{side} has yet to join: pass {log} on" for side in ledger.sides if side not in ledger.members)
    emit(map(plain, lines))
