"""All that `verifier receive` does: append a mailing, give the dice asked for, and say what happened."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.errors import BROKEN_RULE, INCOMPLETE, LEGAL, CommandError
from verifier.files.codes import TOO_LARGE
from verifier.files.source import is_unicode, not_unicode, read_bytes
from verifier.judging.judged_log import MOST_FINDINGS
from verifier.judging.sealed_log import SealedLog, ledger_of
from verifier.loading.game_file import GameFile
from verifier.loading.saving import save_loaded, save_log
from verifier.mailing.account import account_lines
from verifier.mailing.append import ExtendedLog, append_mailings
from verifier.mailing.dice import Proposal, accept_all, answer, first_stale_roll, objections, unanswered
from verifier.mailing.dispute import dispute_for
from verifier.mailing.enrolment import role_of, sound_ledger
from verifier.mailing.extract import IncomingMailing, mailings_in
from verifier.mailing.keeping_secrets import lost_secrets, with_own_secrets
from verifier.mailing.keys import Key
from verifier.mailing.narration import Narration
from verifier.mailing.public_wording import PublicWording
from verifier.mailing.setting_aside import write_aside
from verifier.output.reports.as_text import finding_lines
from verifier.output.reports.terminal import plain
from verifier.report import Finding
from verifier.sealed.kinds import PROPOSAL, can_be_made_void
from verifier.sealed.ledger import Ledger
from verifier.sealed.requests import Request
from verifier.text.prose import entry_numbers
from verifier.text.recourse import Advised, Recourse
from verifier.verdicts import breaks_a_rule


class Receipt(NamedTuple):
    lines: list[str]
    status: int


def take_in(
    file: GameFile,
    path: str | None,
    key: Key | None,
    *,
    accept: bool,
    accept_referee: bool,
    set_aside: bool,
    hides_secrets: bool = False,
) -> Receipt:
    """`accept` is for proposals and errors. If it `hides_secrets`, no line shows the receiver's own."""
    mailings = [] if path is None else mailings_in(path, file.document.tally)
    if mailings:
        with _blaming_encoding(str(path), mailings):
            extended = append_mailings(file, mailings, accept_referee=accept_referee, set_aside=set_aside)
    else:
        extended = ExtendedLog(file, sound_ledger(file), None, ())
    role = role_of(key, extended.ledger) if key else None
    if key:
        extended = extended._replace(file=with_own_secrets(extended.file, key.path))
    receiver = _Receiver(extended, hides_secrets=hides_secrets)
    receiver.remarks += lost_secrets(receiver.log, key.path, role) if key else ()
    if extended.first:
        _refuse_unchecked(receiver.log)
        receiver.remarks += _set_aside(file, extended.displaced)
        save_loaded(file, extended.file)
    receiver.remarks += _remarks_on(extended, mailings)
    receiver.remarks += dispute_for(role, receiver.told)
    receiver.reply(key, role, accept=accept)
    return receiver.receipt(accept=accept)


@contextmanager
def _blaming_encoding(path: str, mailings: Sequence[IncomingMailing]) -> Iterator[None]:
    """A copy of the log that was saved in a code page has other names, though nobody forged it."""
    try:
        yield
    except CommandError as error:
        if (
            error.status == BROKEN_RULE
            and any(each.log for each in mailings)
            and not is_unicode(read_bytes(path))
        ):
            raise CommandError(f"a seal does not match, perhaps because {not_unicode([path])}") from error
        raise


def _refuse_unchecked(log: SealedLog) -> None:
    if log.has_too_many_findings:
        raise CommandError(
            f"the mailing is refused, and the log is left as it is: it would be past the limit of "
            f"{MOST_FINDINGS:,} findings, and could not be checked [{TOO_LARGE.code}]"
        )


def _remarks_on(extended: ExtendedLog, mailings: Sequence[IncomingMailing]) -> Iterator[str]:
    have = extended.file.document.value
    logs = (each.entries for each in mailings if each.log and each.game == have["game"])
    if any(entries != have["entries"][: len(entries)] for entries in logs):
        yield "that log ends with entries that are not sealed, and those are left out"
    elif mailings and not extended.first:
        yield "this copy already has that mailing"


class _Receiver:
    """The log with the mailing in it, and what its receiver adds."""

    def __init__(self, extended: ExtendedLog, *, hides_secrets: bool) -> None:
        self._first, self._hides_secrets = extended.first, hides_secrets
        self.remarks: list[str] = []
        self._errors: list[Finding] = []  # those for which the dice are held
        self._proposals: list[Proposal] = []  # those that wait for an answer
        self._is_held = False
        self._judge(extended.file, extended.ledger)

    def _judge(self, file: GameFile, ledger: Ledger) -> None:
        self._narration = Narration(since=self._first or len(file.entries) + 1)
        # The first decides, and all that is said comes from the second.
        if self._hides_secrets and file.own_secrets:
            self.log = SealedLog(file, ledger)
            self.told = SealedLog(file._replace(own_secrets=NOTHING), ledger, [self._narration])
        else:
            self.log = self.told = SealedLog(file, ledger, [self._narration])
        self._wording = PublicWording(self.log, self.told)

    def _go_on_with(self, saved: GameFile, first: int) -> None:
        """`first`: the first entry in which it differs."""
        self._first = min(self._first or first, first)
        self._judge(saved, ledger_of(saved, earlier=self.log.ledger))

    def reply(self, key: Key | None, role: str | None, *, accept: bool) -> None:
        ledger = self.log.ledger
        if not ledger.mailings:
            return
        last = ledger.mailings[-1].signer
        side = role or ledger.opponent(last)
        if side in ledger.sides and side != last:
            if key:
                self._drop_stale_rolls()
            self._weigh_proposals(str(side), accept=accept and key is not None)
        request = self.log.open_request
        if request is None:
            return
        asked = f"mailing {request.mailing.number} asks {request.answerer} for dice"
        if key is None:
            self.remarks.append(Advised(asked, Recourse.GIVE_KEY))
        elif role == request.answerer == last:
            self.remarks.append(f"{asked}, which go in your next mailing: wait for the answer to your last")
        elif role == request.answerer:
            self._give_dice(key, request, accept=accept)

    def _drop_stale_rolls(self) -> None:
        """Each die is fixed by its request and its label, so to draw it again gives the player no choice."""
        file, stale = self.log.file, first_stale_roll(self.log)
        if stale is None:
            return
        self.remarks.append(
            f"entry {stale} was not the roll that is due, so the dice are given anew from there"
        )
        later = file.entries[stale - 1 :]
        if any("proof" not in entry for entry in later):
            self.remarks += _set_aside(file, later)
        log = file.document.value
        self._go_on_with(save_log(file, {**log, "entries": log["entries"][: stale - 1]}), stale)

    def _weigh_proposals(self, side: str, *, accept: bool) -> None:
        self._proposals = self._wording.proposals(unanswered(self.log, side))
        if accept and self._proposals:
            self.remarks += (f"you accept entry {each.entry}: {each.why}" for each in self._proposals)
            self._go_on_with(accept_all(self.log.file, self._proposals), self.log.length + 1)
            self._proposals = []

    def _give_dice(self, key: Key, request: Request, *, accept: bool) -> None:
        log, side, first = self.log, request.answerer, self.log.length + 1
        if _agrees_to_rewind(log):
            self.remarks.append("no dice are given until you have sent your agreement to go back")
            return
        self._errors = [] if accept else objections(log, side)
        self._is_held = bool(self._errors) or any(each.is_fresh for each in self._proposals)
        if not self._is_held:
            self._go_on_with(answer(log, request, key), first)
            self._proposals = self._wording.proposals(unanswered(self.log, side))

    def receipt(self, *, accept: bool) -> Receipt:
        log, first = self.log, self._first
        new = [finding for finding in log.findings() if first and (finding.entry or 0) >= first]
        earlier = (finding for finding in self._errors if not first or (finding.entry or 0) < first)
        findings = [*map(self._wording.finding, log.findings(with_hints=False))]
        lines = account_lines(self.told, self._narration, first, findings)
        lines += (line for finding in earlier for line in finding_lines(self._wording.finding(finding)))
        if first:
            lines += _not_checked(self.told, first)
        lines += map(plain, (*self.remarks, *self._choices()))
        if self._is_held or (breaks_a_rule(new) and not accept):
            return Receipt(lines, BROKEN_RULE)
        is_awaited = any(each.is_fresh for each in self._proposals)
        return Receipt(lines, INCOMPLETE if is_awaited else LEGAL)

    def _choices(self) -> Iterator[str]:
        for each in self._proposals:
            state = "is a proposal" if each.is_fresh else "is still on trust"
            yield f"entry {each.entry} {state}: {each.why}"
        fresh = next((each.entry for each in self._proposals if each.is_fresh), None)
        if self._errors:
            yield _choice(self._errors[0])
        elif fresh:
            held = "no dice are given until you answer: " if self._is_held else ""
            is_void = can_be_made_void(self.log.file.entries[fresh - 1])
            effect = "makes void all from there on" if is_void else "leaves it for a ruling"
            yield Advised(
                f"{held}to accept, ",
                Recourse.ACCEPT_AFTERWARDS,
                "; to refuse, ",
                Recourse.PROTEST,
                f", which {effect}",
                entry=fresh,
                code=PROPOSAL,
            )
        elif self._proposals:
            yield Advised("to take that off trust, ", Recourse.ACCEPT_AFTERWARDS)


def _agrees_to_rewind(log: SealedLog) -> bool:
    """In the draft. It counts only once it is sealed, and may then leave other rolls owed."""
    entries, sealed = log.file.entries, log.ledger.sealed
    agreed = (entry["entry"] for entry in entries[sealed:] if entry["type"] == "agree")
    return any(
        number <= sealed and entries[number - 1].get("action") in ("rewind", "strike") for number in agreed
    )


def _not_checked(log: SealedLog, first: int) -> Iterator[str]:
    for what, numbers in log.game.uncertainty.unchecked.items():
        if new := sorted({number for number in numbers if number >= first}):
            yield plain(f"not checked: {what} ({entry_numbers(new)})")


def _choice(finding: Finding) -> str:
    other: list[str | Recourse] = (
        [Recourse.PROTEST, " and send"] if finding.state == "fresh" else ["wait for a ruling"]
    )
    cause = "no dice are given, since that would accept the above. Either "
    return Advised(cause, *other, ", or ", Recourse.ACCEPT, entry=finding.entry, code=finding.code)


def _set_aside(file: GameFile, displaced: Sequence[Raw]) -> Iterator[str]:
    if displaced:
        path = write_aside(file, displaced)
        yield Advised(f"your own entries are set aside in {path}", Recourse.PLAY_FROM_FILE)
