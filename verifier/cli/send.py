import click

from verifier.cli.common import emit, load_log, open_key, refusals


@click.command()
@click.argument("log")
@click.option("--key", "key_path", required=True, metavar="FILE", help="Your key.")
@click.option("-o", "--output", required=True, metavar="FILE.eml", help="The mail to write.")
@click.option("--to", "recipients", multiple=True, metavar="ADDRESS", help="Fill in an addressee.")
@click.option("--from", "sender", metavar="ADDRESS", help="Fill in the sender.")
@click.option("--no-dice", is_flag=True, help="Do not ask for the rolls owed; they can then be typed in.")
@click.option("--force", is_flag=True, help="Seal it even if that breaks a rule of play by mail.")
def send(
    log: str,
    key_path: str,
    output: str,
    recipients: tuple[str, ...],
    sender: str | None,
    no_dice: bool,
    force: bool,
) -> None:
    """Seal what is new in a log, and write it as a mail. To send again gives the same mail."""
    from verifier.files.writing import refuse_to_replace, write_atomically
    from verifier.judging.judged_log import play, report_of
    from verifier.mailing.compose import account_lines, addressed, letter
    from verifier.mailing.enrolment import role_of, sound_ledger
    from verifier.mailing.resending import objection_to_mail
    from verifier.mailing.send import seal
    from verifier.output.reports.as_text import seal_lines, state_lines
    from verifier.output.reports.terminal import plain

    with refusals():
        addressed(sender, recipients)  # so that a slip is refused before anything is sealed
        loaded, key = load_log(log), open_key(key_path)
        ledger = sound_ledger(loaded)
        objection = objection_to_mail(loaded, role_of(key, ledger))
        refuse_to_replace(output, objection)
        key.refuse_to_reveal(loaded.document.value["entries"], ledger.sealed)
        played = play(seal(loaded, key, dice=not no_dice, force=force), outcomes=True)
        write_atomically(output, letter(played, sender, recipients), objection=objection)
    report = report_of(played)
    assert played.sealed_replay
    emit(account_lines(played, report, played.sealed_replay.ledger.mailings[-1].first))
    emit([*state_lines(report.position or {}), *seal_lines(report.seals or {})])
    emit([plain(f"wrote {output}: open it in your mail program, or attach it to a mail")])
