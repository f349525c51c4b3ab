"""Writes a mailing as a mail: an account for the reader, and the entries for his verifier."""

import email
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime

import click

from verifier.engine.entries import Raw
from verifier.files.writing import Objection
from verifier.judging.sealed_log import SealedLog
from verifier.loading.documents import FORMAT_VERSION
from verifier.loading.game_file import GameFile
from verifier.mailing.addresses import header_text
from verifier.mailing.dispute import dispute_in_mail, first_carried
from verifier.output.pictures.png_file import position_png
from verifier.output.reports.terminal import plain
from verifier.sealed.ledger import Mailing
from verifier.text.prose import clip

# So that a mail, once encoded, is within the limits on what is received.
LONGEST_MAILING, _LONGEST_ACCOUNT = 20 * 2**20, 2**20
_OWN_MAIL = re.compile(rb"(?:From|To|Subject):(?:.+\n)+?Message-ID: <\w+@verifier\.invalid>")
_NO_MAIL = "is not a mail that verifier wrote"


def _body(account: Sequence[str], *, has_picture: bool) -> Iterator[str]:
    room = _LONGEST_ACCOUNT
    for line in account[:-1]:
        if (room := room - len(line.encode()) - 1) < 0:
            yield "The rest is too long to tell here; verifier receive shows it."
            break
        yield line
    yield account[-1]  # the seals
    yield from (
        "",
        "Save this mail, or just its JSON attachment. Drop it on the page of verifier open, or run:",
        "",
    )
    yield "    verifier receive YOUR-LOG.json THIS-MAIL.eml"
    yield "    verifier reply YOUR-LOG.json YOUR-ORDERS.txt"
    unsealed = "This text and the picture are" if has_picture else "This text is"
    yield from ("", f"{unsealed} not sealed. Receiving it shows what really is.")


def packed(entries: Sequence[Raw]) -> str:
    return ",\n".join(map(json.dumps, entries))


def letter(judged: SealedLog, message: EmailMessage, account: Sequence[str]) -> bytes:
    """For the last mailing of a log. The same seal always gives the same mail."""
    ledger, log = judged.ledger, judged.file.document.value
    mailing = ledger.mailings[-1]
    title = clip(plain(str(log.get("title") or log["scenario"].get("title") or judged.rules.name)))
    subject = f"{title}: mailing {mailing.number} from {mailing.signer}, {judged.game.now}"
    message["Subject"] = header_text(subject)
    message["Date"] = format_datetime(_stated_date(mailing))
    message["Message-ID"] = f"<{mailing.hash[:32]}@verifier.invalid>"
    message["X-Unsent"] = "1"  # so that a mail program opens it as a draft
    picture = position_png(judged.file, judged.game)
    body = _body([*dispute_in_mail(judged), *account], has_picture=picture is not None)
    message.set_content("\n".join(map(click.unstyle, body)) + "\n", cte="quoted-printable")
    first = first_carried(judged)
    entries = packed(log["entries"][first - 1 : mailing.entry])
    head = f'"version": {FORMAT_VERSION}, "game": "{ledger.game}", "first": {first}'
    attachment = f'{{{head}, "mailing": [\n{entries}\n]}}\n'
    message.add_attachment(
        attachment.encode(), "application", "json", filename=f"mailing-{mailing.number}.json"
    )
    if picture:
        name = f"position-{mailing.number}.png"
        message.add_attachment(picture, "image", "png", disposition="inline", filename=name)
    message.set_boundary(f"=_{mailing.hash[:32]}")
    return message.as_bytes()


def _stated_date(mailing: Mailing) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(mailing.date)
    return datetime.now(UTC)


def objection_to_mail(log: GameFile, role: str, *, only_own: bool = False) -> Objection:
    """There is none to this player's earlier mail in this game, or to another that the log already has."""

    def objection(old: bytes) -> str | None:
        if not old:
            return None
        if not _OWN_MAIL.match(old):
            return _NO_MAIL
        try:
            _, _, attachment, *_ = email.message_from_bytes(old).walk()
            content = attachment.get_payload(decode=True)
            mailing = json.loads(content if isinstance(content, bytes) else b"")
            game, seal = mailing["game"], mailing["mailing"][-1]
            signer = seal["signer"]
        except (ValueError, LookupError, TypeError, RecursionError):
            return _NO_MAIL
        if game != log.document.value.get("game"):
            return "is a mail of another game"
        if signer != role and only_own:
            return "is a mail to you"
        if signer != role and seal not in log.document.value["entries"]:
            return "is a mail to you that this log has not received"
        return None

    return objection
