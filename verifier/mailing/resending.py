"""Whether `send` may write over a mail that is already there."""

import email
import json
import re

from verifier.files.writing import Objection
from verifier.loading.game_file import GameFile

_OWN_MAIL = re.compile(rb"(?:From|To|Subject):(?:.+\n)+?Message-ID: <\w+@verifier\.invalid>")
_NO_MAIL = "is not a mail that verifier wrote"


def objection_to_mail(log: GameFile, role: str) -> Objection:
    """There is none to this player's earlier mail in this game, or to one that the log already has."""

    def objection(old: bytes) -> str | None:
        if not old:
            return None
        if not _OWN_MAIL.match(old):
            return _NO_MAIL
        try:
            _, _, attachment = email.message_from_bytes(old).walk()
            content = attachment.get_payload(decode=True)
            mailing = json.loads(content if isinstance(content, bytes) else b"")
            game, seal = mailing["game"], mailing["mailing"][-1]
            signer = seal["signer"]
        except (ValueError, LookupError, TypeError, RecursionError):
            return _NO_MAIL
        if game != log.document.value.get("game"):
            return "is a mail of another game"
        if signer != role and seal not in log.document.value["entries"]:
            return "is a mail to you that this log has not received"
        return None

    return objection
