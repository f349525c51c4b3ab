"""A move must not be tried against a secret set-up, and then taken back."""

from collections.abc import Sequence

from verifier.engine.entries import Raw
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.sealed.kinds import only_protests
from verifier.sealed.ledger import Ledger, Mailing


class AnsweredOrders:
    def __init__(self, entries: Sequence[Raw], ledger: Ledger) -> None:
        self._entries, self._ledger = entries, ledger
        # Found once, since one take-back can name many entries.
        self._secrets_and_openings = [
            (number, entry) for number, entry in enumerate(entries, 1) if entry["type"] in (SECRET, REVEAL)
        ]

    def reply_that_told(self, author: str, order: int, before: int) -> Mailing | None:
        """The opponent's answer to that order, if he kept a secret. Opened or not, that tells."""
        entries, ledger = self._entries, self._ledger
        if entries[order - 1]["type"] in ("setup", SECRET, "note") or not self._faces_a_secret(author, order):
            return None
        mailing, opponent = ledger.mailing_with(order), ledger.opponent(author)
        if mailing is None:
            return None
        for reply in ledger.mailings[mailing.number :]:
            is_in_time = reply.signer == opponent and reply.entry < before
            if is_in_time and not only_protests(entries[reply.first - 1 : reply.entry]):
                return reply
        return None

    def _faces_a_secret(self, side: str, order: int) -> bool:
        others = [
            (number, entry)
            for number, entry in self._secrets_and_openings
            if number <= order and self._ledger.signer_of(number) != side
        ]
        opened = {entry["entry"] for _, entry in others if entry["type"] == REVEAL}
        return any(entry["type"] == SECRET and number not in opened for number, entry in others)
