"""A move must not be tried against a secret set-up, and then taken back."""

from collections.abc import Sequence

from verifier.engine.entries import Raw
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.sealed.kinds import only_protests
from verifier.sealed.ledger import Ledger, Mailing


def reply_that_told(
    entries: Sequence[Raw], ledger: Ledger, author: str, order: int, before: int
) -> Mailing | None:
    """The opponent's answer to that order, if he kept a secret. Whether or not it opens that, it tells."""
    mailing, opponent = ledger.mailing_with(order), ledger.opponent(author)
    if mailing is None or entries[order - 1]["type"] in ("setup", SECRET, "note"):
        return None
    for reply in ledger.mailings[mailing.number :]:
        is_in_time = reply.signer == opponent and reply.entry < before
        if is_in_time and not only_protests(entries[reply.first - 1 : reply.entry]):
            return reply if _faces_a_secret(entries[:order], ledger, author) else None
    return None


def _faces_a_secret(entries: Sequence[Raw], ledger: Ledger, side: str) -> bool:
    secret = ((at, entry) for at, entry in enumerate(entries, 1) if entry["type"] in (SECRET, REVEAL))
    others = [(at, entry) for at, entry in secret if ledger.signer_of(at) != side]
    opened = {entry["entry"] for _, entry in others if entry["type"] == REVEAL}
    return any(entry["type"] == SECRET and at not in opened for at, entry in others)
