"""All that `verifier send` does: seal what is new in a log, and write it as a mail."""

import secrets
from datetime import UTC, datetime
from email.message import EmailMessage

from verifier.engine.entries import NOTHING, Raw, names
from verifier.errors import BROKEN_RULE, CommandError
from verifier.files.codes import too_large
from verifier.files.writing import refuse_to_replace, refuse_unwritable, write_atomically
from verifier.findings import Fault
from verifier.judging.draft import new_faults
from verifier.judging.sealed_log import SealedLog
from verifier.loading.game_file import GameFile
from verifier.loading.saving import as_loaded, save_loaded
from verifier.mailing.account import account_lines
from verifier.mailing.compose import (
    LONGEST_MAILING,
    letter,
    objection_to_mail,
    packed,
)
from verifier.mailing.dice import first_stale_roll
from verifier.mailing.enrolment import role_of, sound_ledger
from verifier.mailing.keeping_secrets import has_secrets, with_commitments, with_openings
from verifier.mailing.keys import Key
from verifier.mailing.narration import Narration
from verifier.mailing.readiness import refuse_unready
from verifier.mailing.taken_back import without_taken_back
from verifier.output.reports.terminal import plain
from verifier.sealed.codes import EARLY_REQUEST, NOT_YOURS
from verifier.sealed.dice import CHAIN_LENGTH
from verifier.sealed.kinds import REFEREE, only_protests
from verifier.sealed.ledger import Ledger, Mailing
from verifier.sealed.signing import entries_hash
from verifier.text.recourse import Advised, Recourse

_RENEW_WITH = 100  # links left


def send_mail(
    file: GameFile,
    key: Key,
    output: str,
    message: EmailMessage,
    *,
    dice: bool,
    force: bool,
    as_is: bool,
    reveal: bool = False,
) -> list[str]:
    """`message` has only its addresses. Gives the lines to show. To send again gives the same mail."""
    ledger = sound_ledger(file)
    role = role_of(key, ledger)
    file, remarks = with_commitments(without_taken_back(file, ledger), key.path, role)
    file = file._replace(own_secrets=NOTHING)  # so that nothing in the mail can come from them
    if has_secrets(file) and only_protests(file.entries[ledger.sealed :]) and not reveal:
        dice = False  # to ask for them would be to play on, and so to open what the protest is about
    file = _with_due_openings(file, ledger, key, dice=dice, force=force, reveal=reveal)
    ledger = sound_ledger(file, ledger)
    objection = objection_to_mail(file, role)
    refuse_to_replace(output, objection)
    refuse_unwritable(output)
    key.refuse_to_reveal(file.document.value["entries"], ledger.sealed)
    if last := mailing_to_repeat(ledger, role):
        key.record(ledger.game, "sealed", last.number, last.hash)
        narration = Narration(since=last.first)
        log = SealedLog(file, ledger, [narration])
    else:
        narration = Narration(since=ledger.sealed + 1)
        log = _Sealer(file, ledger, key, role, narration, dice=dice).seal_and_save(force=force, as_is=as_is)
    account = account_lines(log, narration, log.ledger.mailings[-1].first)
    write_atomically(output, letter(log, message, account), objection=objection)
    return [
        *account,
        *map(plain, remarks),
        plain(f"wrote {output}: open it in your mail program, or attach it to a mail"),
    ]


def mailing_to_repeat(ledger: Ledger, role: str) -> Mailing | None:
    """His own, if nothing has come after it. To send is then to write its mail again."""
    last = ledger.mailings[-1] if ledger.mailings else None
    return last if last and last.signer == role and last.entry == len(ledger.entries) else None


def units_revealed_by_sending(file: GameFile, ledger: Ledger, key: Key) -> list[str]:
    """The hidden ones whose secrets a mail would open now. Nothing is saved."""
    file = without_taken_back(file, ledger)._replace(own_secrets=NOTHING)
    opened = _with_due_openings(file, ledger, key, dice=True, force=True, reveal=False)
    entries = (file.entries[each["entry"] - 1] for each in opened.entries[len(file.entries) :])
    return [name for secret in entries for name in names(secret["units"])]


def _with_due_openings(
    file: GameFile, ledger: Ledger, key: Key, *, dice: bool, force: bool, reveal: bool
) -> GameFile:
    role = role_of(key, ledger)
    is_to_seal = ledger.has_both_players and not (ledger.mailings and ledger.mailings[-1].signer == role)
    if not (has_secrets(file) and is_to_seal):
        return file
    unheard = Narration(since=len(file.entries) + 1)
    as_sealed = _Sealer(file, sound_ledger(file, ledger), key, role, unheard, dice=dice).on_trial()
    return with_openings(file, as_sealed, key.path, role, force=force, all_now=reveal)


class _Sealer:
    def __init__(
        self, file: GameFile, ledger: Ledger, key: Key, role: str, narration: Narration, *, dice: bool
    ) -> None:
        self._file, self._ledger, self._key, self._role, self._narration = file, ledger, key, role, narration
        self._runs_on = dice and role != REFEREE
        self._written: list[Raw] = list(file.document.value["entries"])

    def seal_and_save(self, *, force: bool, as_is: bool) -> SealedLog:
        ledger, role = self._ledger, self._role
        if len(packed(self._written[ledger.sealed :])) > LONGEST_MAILING:
            raise CommandError(f"nothing is sealed: {too_large('the mailing', LONGEST_MAILING, 'bytes')}")
        draft = SealedLog(self._file, ledger)
        _refuse_out_of_turn(draft, role)
        if not force and (stale := first_stale_roll(draft)):
            raise CommandError(
                Advised(
                    f"nothing is sealed: entry {stale} is not the roll that is due, "
                    "and would count as forged; ",
                    Recourse.GIVE_DICE,
                    ", which gives the right one",
                ),
                BROKEN_RULE,
            )
        sealed = self._with_final_seal(draft, asks=self._runs_on and self._has_dice_to_ask(draft))
        if sealed.ledger.mailings[-1].requests and not sealed.open_request:  # the opponent acts before them
            sealed = self._with_final_seal(draft, asks=False)
        errors = [
            (entry, fault) for entry, fault in new_faults(draft, sealed) if fault.rule.severity == "error"
        ]
        if errors and not force:
            raise CommandError(_refusal(*errors[0], ledger, role), BROKEN_RULE, unless="force")
        stamp = ledger.game, "sealed", len(ledger.mailings) + 1, sealed.ledger.mailings[-1].hash
        self._key.vet(*stamp)
        if not (force or as_is):
            refuse_unready(sealed)
        save_loaded(self._file, sealed.file)
        self._key.record(*stamp)
        return sealed

    def on_trial(self) -> GameFile:
        """With a seal that is never saved."""
        return self._with_seal([], asks=False).file

    def _has_dice_to_ask(self, log: SealedLog) -> bool:
        if any(entry["type"] == "agree" for entry in self._file.entries[self._ledger.sealed :]):
            log = self._with_seal([], asks=False)  # only then does the ruling count
        if not log.game.begun and any(unit.awaits_setup for unit in log.game.position.units.values()):
            return False  # a roll would begin play
        return bool(log.game.owed.rolls) and not (log.game.ending or log.open_request)

    def _with_final_seal(self, draft: SealedLog, *, asks: bool) -> SealedLog:
        """Only a replay with the seal in place shows what is proposed, but the draft is mostly right."""
        ledger = self._ledger
        expected = [
            item["entry"] for item in draft.on_trust() if item["entry"] and item["entry"] > ledger.sealed
        ]
        sealed = self._with_seal(expected, asks=asks)
        proposals = [number for number in sealed.proposals() if number > ledger.sealed]
        unmarked = [number for number in sealed.unmarked if number > ledger.signed]
        if proposals == expected and not unmarked:
            return sealed
        for number in unmarked:
            self._written[number - 1] = {**self._written[number - 1], "on_behalf": True}
        return self._with_seal(proposals, asks=asks)

    def _with_seal(self, proposals: list[int], *, asks: bool) -> SealedLog:
        """The log as it would be read back with such a seal, judged."""
        file = self._file
        log = {**file.document.value, "entries": [*self._written, self._seal(proposals, asks=asks)]}
        sealed = as_loaded(file.document.source.path, log, file.board_folder)
        return SealedLog(sealed, sound_ledger(sealed, self._ledger), [self._narration])

    def _seal(self, proposals: list[int], *, asks: bool) -> Raw:
        ledger, key = self._ledger, self._key
        number, first = len(ledger.mailings) + 1, ledger.sealed + 1
        links = [entry["proof"]["link"] for entry in self._file.entries[first - 1 :] if "proof" in entry]
        runs_low = number - ledger.chains[self._role][-1].base > CHAIN_LENGTH - _RENEW_WITH
        entry = {
            "type": "seal",
            "mailing": number,
            "signer": self._role,
            "date": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "requests": asks,
            "first": first,
            "last": len(self._written),
            "hash": entries_hash(self._written[first - 1 :]),
            "previous": ledger.mailings[-1].hash if ledger.mailings else None,
            "opening": ledger.opening,
            "nonce": secrets.token_hex(32),
            "link": links[-1] if links else None,
            **(key.new_chain(ledger.game) if runs_low else {}),
            "proposals": proposals,
            **({"runs_on": True} if self._runs_on else {}),
            "rules_revision": self._file.rules.revision,
        }
        return key.signed(ledger.game, entry)


def _refuse_out_of_turn(draft: SealedLog, role: str) -> None:
    ledger = draft.ledger
    last, unsealed = ledger.mailings[-1] if ledger.mailings else None, draft.length - ledger.sealed
    if absent := [side for side in ledger.sides if side not in ledger.members]:
        raise CommandError(
            Advised(f"{absent[0]} has not joined yet; pass the log itself round first", Recourse.LET_HIM_JOIN)
        )
    if last and last.signer == role != REFEREE:
        raise CommandError(
            Advised(
                f"mailing {last.number} was yours, and mailings alternate: receive the answer to it first"
                " (with no new orders, ",
                Recourse.MAIL_AGAIN,
                ")",
            )
        )
    if role == REFEREE and not unsealed:
        raise CommandError("there is nothing new to seal")
    request = draft.open_request
    if request and request.answerer == role and not unsealed:
        raise CommandError(
            Advised(f"mailing {request.mailing.number} asks you for dice: ", Recourse.GIVE_DICE, " first")
        )


def _refusal(number: int, fault: Fault, ledger: Ledger, role: str) -> str:
    cure: list[str | Recourse] = [Recourse.TAKE_BACK]
    if fault.rule is EARLY_REQUEST:
        cure = ["take back what follows that and send the rest first, or ", Recourse.NO_DICE]
    elif fault.rule is NOT_YOURS and not ledger.mailings:
        cure = [f"if {ledger.opponent(role)} wrote it, pass him this log, and let him send first"]
    cause = f"nothing is sealed: entry {number}: {fault.message} [{fault.rule.code}]; "
    return Advised(cause, *cure, ", or ", Recourse.FORCE)
