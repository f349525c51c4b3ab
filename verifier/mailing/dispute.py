"""What a mail needs so that a referee can rule from it alone, however old his copy of the game is."""

import json
from collections.abc import Iterator

from verifier.engine.entries import Raw
from verifier.engine.observers import Workings
from verifier.judging.sealed_log import SealedLog, ledger_of
from verifier.orders.writing import in_plain_words
from verifier.output.reports.terminal import plain
from verifier.sealed.kinds import REFEREE
from verifier.sealed.ledger import BY_THE_REFEREE, Authority
from verifier.sealed.rulings import PROPOSAL_CODES, in_words
from verifier.text.prose import clip, counted, entry_numbers
from verifier.text.recourse import Advised, Recourse
from verifier.text.spelling import lowered

_LONGEST_CARRIED = 8 * 2**20  # its receiver holds it beside his own copy, and both within one limit
_MOST_TOLD = 5  # each costs several replays
_LONGEST_REASON = 500


def first_carried(log: SealedLog) -> int:
    """The entry at which the attachment begins. Nobody knows what the referee lacks, so he gets it all."""
    mailing = log.ledger.mailings[-1]
    return 1 if _is_for_or_from_referee(log) and not _is_too_long(log) else mailing.first


def _is_for_or_from_referee(log: SealedLog) -> bool:
    mailing = log.ledger.mailings[-1]
    kinds = {entry["type"] for entry in log.file.entries[mailing.first - 1 : mailing.entry]}
    return mailing.signer == REFEREE or not kinds.isdisjoint(("protest", "ruling"))


def _is_too_long(log: SealedLog) -> bool:
    return len(json.dumps(log.file.document.value["entries"])) > _LONGEST_CARRIED


def dispute_in_mail(log: SealedLog) -> list[str]:
    """For the last mailing of a log. Nothing, unless it has a protest or a ruling."""
    if not _is_for_or_from_referee(log):
        return []
    lines = dispute_lines(log, log.ledger.mailings[-1].first)
    if _is_too_long(log):
        lines.append("The game is too long to go with this mail: whoever lacks a mailing needs the log too.")
    elif lines and REFEREE in log.ledger.members:
        lines.append("Send this mail to the referee too: it has all the mailings so far.")
        lines.append("If he is to rule, wait for him, so that no mailing crosses his.")
    return [*lines, ""] if lines else []


def dispute_for(role: str | None, log: SealedLog) -> list[str]:
    """What has been raised since his last mailing. A mail's own text is not sealed, and could say less.

    A player needs it only for a strike, which can take out more than the entry that he would agree to.
    """
    first = max((each.entry for each in log.ledger.mailings if each.signer == role), default=0) + 1
    has_strike = any(entry.get("action") == "strike" for entry in log.file.entries[first - 1 :])
    return dispute_lines(log, first) if role == REFEREE or (role and has_strike) else []


def open_disputes(log: SealedLog, first: int) -> list[tuple[int, Raw]]:
    """The protests and proposed rulings from this entry on that nothing has settled, with their numbers."""
    sealed = enumerate(log.file.entries[first - 1 : log.ledger.sealed], first)
    return [(number, entry) for number, entry in sealed if _is_open(log, number, entry)]


def dispute_lines(log: SealedLog, first: int) -> list[str]:
    raised = open_disputes(log, first)
    lines: list[str] = []
    if untold := len(raised[:-_MOST_TOLD]):
        lines.append(Advised(f"{counted(untold, 'earlier dispute')} left out here; ", Recourse.CHECK))
    for number, entry in raised[-_MOST_TOLD:]:
        lines += _protest(log, number, entry) if entry["type"] == "protest" else _proposed(log, number, entry)
    return list(map(plain, lines))


def _is_open(log: SealedLog, number: int, entry: Raw) -> bool:
    if entry["type"] == "ruling":
        return number not in log.ledger.authority and entry.get("entry") not in log.dropped
    if entry["type"] != "protest" or entry["entry"] >= number or entry["entry"] in log.dropped:
        return False
    finding = entry["entry"], lowered(entry["code"])
    return all((each["entry"], lowered(each["code"])) != finding for each in log.history.decisions.values())


def _protest(log: SealedLog, number: int, protest: Raw) -> Iterator[str]:
    target, code = protest["entry"], lowered(protest["code"])
    yield f"In dispute: {log.signer_of(number)} protests the {code} of entry {target}{_reasons(protest)}"
    yield from _evidence(log, target, number)
    waived = "accepted" if code in PROPOSAL_CODES else "excused"
    rulings = {
        f"ruling waive {target} {code}": f"it stands, and is {waived}",
        f"ruling uphold {target} {code}": "it stands, and so does the finding",
    }
    if gone := _gone_if_struck(log, target):
        rulings[f"ruling strike {target}"] = f"{gone}, and the rest is kept"
    rulings[f"ruling rewind {target}"] = "play goes back to before it"
    ruler = "The referee can play" if REFEREE in log.ledger.members else "Either player can propose"
    yield f"  {ruler} one of these, and send:"
    width = max(map(len, rulings))
    yield from (f"    {order:{width}}  # {effect}" for order, effect in rulings.items())


def _proposed(log: SealedLog, number: int, ruling: Raw) -> Iterator[str]:
    words = in_words(ruling, log.ledger)
    yield f"In dispute: {log.signer_of(number)} proposes that {words}{_reasons(ruling)}"
    target = ruling.get("entry", number)
    if target < number and ruling["action"] != "replace-key":
        yield from _evidence(log, target, number)
        if ruling["action"] == "strike" and (gone := _gone_if_struck(log, target)):
            yield f"  If it is struck, {gone}."
    referee = ", or the referee," if REFEREE in log.ledger.members else ""
    yield f'  It counts if the other player in his next mailing{referee} sends "agree {number}".'


def _reasons(entry: Raw) -> str:
    return f': "{clip(entry["text"], _LONGEST_REASON)}"' if entry.get("text") else ""


def _evidence(log: SealedLog, target: int, raised_in: int) -> Iterator[str]:
    """The entry, its arithmetic, and what the replay finds in it and in the objection to it."""
    workings = Workings(target)
    SealedLog(log.file, log.ledger, [workings])
    author = log.signer_of(target) or "both players"
    yield f"  entry {target}, by {author}: {in_plain_words(log.file.entries[target - 1], log.rules)}"
    yield from (f"    {line}" for line in workings.lines)
    for finding in log.findings(with_hints=False):
        if finding.entry == target:
            yield f"    {finding.severity}[{finding.code}] {finding.message}"
        elif finding.entry == raised_in and finding.severity == "error":
            yield f"  but entry {raised_in} has an error[{finding.code}]: {finding.message}"
    if why := log.proposals().get(target):
        yield f"    a proposal: {why}"


def _gone_if_struck(log: SealedLog, target: int) -> str | None:
    """None if it cannot be struck."""
    ruling = {"type": "ruling", "action": "strike", "entry": target}
    file = log.file._replace(entries=[*log.file.entries[: log.ledger.sealed], ruling])
    ledger, number = ledger_of(file, earlier=log.ledger), len(file.entries)
    ledger.authority[number] = Authority(number, BY_THE_REFEREE)
    gone = sorted(entry for entry, by in SealedLog(file, ledger).dropped.items() if by == number)
    return f"{entry_numbers(gone)} no longer {'count' if len(gone) > 1 else 'counts'}" if gone else None
