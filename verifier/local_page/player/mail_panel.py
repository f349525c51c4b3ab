"""What the screen shows for joining, sending and receiving."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.local_page.player.consent import JoiningTerms, UnsentRun, joining_terms, unsent_runs
from verifier.local_page.player.kept_game import KeptGame
from verifier.local_page.player.seat import keys_beside
from verifier.local_page.player.stages import Situation, Stage
from verifier.mailing.remembered import remembered_keys
from verifier.mailing.setting_aside import unsigned_entries
from verifier.sealed.kinds import REFEREE


class KeyOffer(NamedTuple):
    path: str  # empty for the key that the page was opened with
    role: str | None
    is_known: bool  # it is known to be his, and did not just turn up in the folder


class JoinForm(NamedTuple):
    sides: Sequence[str]
    free_roles: Sequence[str]
    terms: JoiningTerms
    keys: Sequence[KeyOffer]
    key_problem: str
    unsigned: int  # how many entries would be set aside


class MailPanel(NamedTuple):
    join: JoinForm | None  # None once he has joined
    has_mailings: bool
    is_last_sender: bool
    is_new_game: bool
    unsent: Sequence[UnsentRun]
    revealed: Sequence[str]  # the hidden units whose secrets his next mail would open
    to: str
    sender: str


def mail_panel(kept: KeptGame, situation: Situation) -> MailPanel:
    ledger, details = kept.shown.log.ledger, kept.seat.details
    mailings = ledger.mailings if ledger else []
    return MailPanel(
        join=_join_form(kept) if situation.stage in (Stage.AT_ONE_SCREEN, Stage.TO_JOIN) else None,
        has_mailings=bool(mailings),
        is_last_sender=bool(mailings) and mailings[-1].signer == kept.role,
        is_new_game=not kept.shown.entries,
        unsent=unsent_runs(kept),
        revealed=kept.revealed_by_sending,
        to=", ".join(details.recipients) if details else "",
        sender=(details and details.sender) or "",
    )


def _join_form(kept: KeptGame) -> JoinForm:
    file, ledger, sides = kept.shown.file, kept.shown.log.ledger, kept.shown.game.scenario.calendar.sides
    keys, unsigned = [], 0
    if ledger and ledger.is_signed:
        unsigned = len(unsigned_entries(ledger))
        if kept.seat.unconfirmed:
            keys = [KeyOffer("", ledger.role_of(kept.seat.unconfirmed.public_key), is_known=True)]
        elif found := list(keys_beside(file)):
            known = remembered_keys()
            keys = [KeyOffer(path, ledger.role_of(key), key in known) for path, key in found]
    free_roles = [each for each in (*sides, REFEREE) if not ledger or each not in ledger.members]
    return JoinForm(sides, free_roles, joining_terms(kept), keys, kept.seat.problem, unsigned)
