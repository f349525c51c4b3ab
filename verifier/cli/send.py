import click

from verifier.cli.opening import load_to_change, open_key
from verifier.cli.options import boards_option
from verifier.cli.printing import emit
from verifier.files.writing import refuse_to_replace, write_atomically
from verifier.judging.judged_log import play, report_of
from verifier.mailing.compose import account_lines, addressed, letter
from verifier.mailing.enrolment import role_of, sound_ledger
from verifier.mailing.resending import objection_to_mail
from verifier.mailing.send import seal
from verifier.output.reports.as_text import seal_lines, state_lines
from verifier.output.reports.terminal import plain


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
    addressed(sender, recipients)  # so that a slip is refused before anything is sealed
    file, key = load_to_change(log, boards), open_key(key_path)
    ledger = sound_ledger(file)
    objection = objection_to_mail(file, role_of(key, ledger))
    refuse_to_replace(output, objection)
    key.refuse_to_reveal(file.document.value["entries"], ledger.sealed)
    judged = play(seal(file, key, dice=not no_dice, force=force), outcomes=True)
    write_atomically(output, letter(judged, sender, recipients), objection=objection)
    report = report_of(judged)
    assert judged.sealed_replay
    emit(account_lines(judged, report, judged.sealed_replay.ledger.mailings[-1].first))
    emit([*state_lines(report.position or {}), *seal_lines(report.seals or {})])
    emit([plain(f"wrote {output}: open it in your mail program, or attach it to a mail")])
