"""The mails in the folder: which game each is for, and what it would make of that game."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from verifier.errors import CommandError, FaultError, InputError
from verifier.files.parsing import ReadSoFar
from verifier.files.writing import write_atomically
from verifier.judging.judge import judge
from verifier.judging.opening import load_log
from verifier.loading.saving import as_loaded
from verifier.local_page.folder import unused_name
from verifier.local_page.listing.summaries import Attention, FileSummary, signed_marks
from verifier.local_page.refusals import lines_of_error
from verifier.local_page.screens import link
from verifier.mailing.append import append_mailings
from verifier.mailing.extract import mailings_in
from verifier.output.reports.summary import tally_of


class MailSummary(NamedTuple):
    name: str
    last_marks: Sequence[tuple[str | None, str]] = ()  # of each mailing: its game, and its last signed entry
    has_whole_log: bool = False
    errors: Sequence[str] = ()

    def is_new_to(self, game: FileSummary) -> bool:
        return any(its == game.game and mark not in game.signed_entries for its, mark in self.last_marks)


def summary_of_mail(name: str) -> MailSummary:
    try:
        mailings = mailings_in(name, ReadSoFar())
        marks = [(each.game, mark) for each in mailings for mark in signed_marks(each.entries)[-1:]]
    except (CommandError, FaultError) as error:
        return MailSummary(name, errors=lines_of_error(error))
    return MailSummary(name, marks, any(each.log for each in mailings))


def effect_of(mail: str, log: str, boards: str | None) -> Attention:
    """Nothing is received: that can give dice, which is for the player to decide."""
    address = link("play", log, mail=mail)
    try:
        file = load_log(log, boards)
        extended = append_mailings(
            file, mailings_in(mail, file.document.tally), accept_referee=False, set_aside=False
        )
    except (CommandError, FaultError, InputError) as error:
        words = f"{mail} cannot be received as it is: {lines_of_error(error)[0]}"
        return Attention("warning", words, "Look", address)
    report = judge(extended.file, earlier=extended.ledger).report()
    words = f"{mail} is waiting. With it the game is {report.verdict}: {tally_of(report)}."
    return Attention("error" if report.verdict == "illegal" else "note", words, "Receive", address)


def log_name_for(mail: str) -> str:
    return f"{os.path.splitext(mail)[0]}.json"


def save_log_from(mail: str, boards: str | None) -> str:
    """For a game that is not here yet. Gives the log's name."""
    log = next((each.log for each in reversed(mailings_in(mail, ReadSoFar())) if each.log), None)
    if log is None:
        raise CommandError(f"{mail} holds only a part of a game; put the log of that game in this folder")
    name = unused_name(log_name_for(mail))
    write_atomically(name, as_loaded(name, dict(log), boards).document.source.text.encode())
    return name
