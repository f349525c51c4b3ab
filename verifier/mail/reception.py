"""All that `verifier receive` does: append a mailing, give the dice asked for, and say what happened."""

import json
import os
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from verifier.checking.judging import Played, play, report_of
from verifier.checking.loading import Loaded
from verifier.checking.report import Finding
from verifier.checking.saving import save_loaded
from verifier.checking.verdicts import breaks_a_rule
from verifier.documents.writing import write_atomically
from verifier.mail.answering import answer, objections, open_request
from verifier.mail.enrolment import role_of, sound_ledger
from verifier.mail.keys import Key
from verifier.mail.letters import account_lines
from verifier.mail.parcels import parcels_in
from verifier.mail.receiving import Delivery, receive
from verifier.orders.writing import in_words
from verifier.prose import entry_numbers
from verifier.reports.as_text import finding_lines, seal_lines, state_lines
from verifier.reports.terminal import plain


class Receipt(NamedTuple):
    lines: list[str]
    breaks_a_rule: bool


def take_in(loaded: Loaded, path: str | None, key: Key | None, *, accept: bool, set_aside: bool) -> Receipt:
    delivery, parcels = (
        Delivery(loaded, None, ()),
        [] if path is None else parcels_in(path, loaded.document.tally),
    )
    if parcels:
        delivery = receive(loaded, parcels, accept=accept, set_aside=set_aside)
    role = role_of(key, sound_ledger(delivery.log)) if key else None
    first, remarks = delivery.first, list(_set_aside(delivery))
    if first:
        loaded = save_loaded(loaded, delivery.log)
    have = loaded.document.value
    logs = (each.entries for each in parcels if each.log and each.game == have["game"])
    if any(entries != have["entries"][: len(entries)] for entries in logs):
        remarks.append("that log ends with entries that are not sealed, and those are left out")
    elif parcels and not first:
        remarks.append("this copy already has that mailing")
    played = play(loaded, outcomes=True)
    report, request = report_of(played), open_request(played)
    held: list[Finding] = []
    if request and key and role == request.answerer:
        held = [] if accept else objections(played, report.findings, request.answerer)
        if held:
            remarks.append(_choice(held[0]))
        else:
            first = first or len(loaded.entries) + 1
            played = play(answer(loaded, key), outcomes=True)
            report = report_of(played)
    elif request and key is None:
        remarks.append(f"mailing {request.mailing.number} asks {request.answerer} for dice: add --key")
    new = [finding for finding in report.findings if first and (finding.entry or 0) >= first]
    lines = [line for finding in held if finding not in new for line in finding_lines(finding)]
    lines += account_lines(played, report, first) if first else ()
    lines += _not_checked(played, first) if first else ()
    lines += state_lines(report.position or {})
    lines += seal_lines(report.seals) if report.seals else ()
    return Receipt([*lines, *map(plain, remarks)], bool(held) or (breaks_a_rule(new) and not accept))


def _not_checked(played: Played, first: int) -> Iterator[str]:
    for what, numbers in played.game.unchecked.items():
        if new := sorted({number for number in numbers if number >= first}):
            yield plain(f"not checked: {what} ({entry_numbers(new)})")


def _choice(finding: Finding) -> str:
    other = "wait for a ruling"
    if finding.state == "fresh":
        other = f'play "protest {finding.entry} {finding.code}" and send'
    return f"no dice are given, since that would accept the above. Either {other}, or add --accept"


def _set_aside(delivery: Delivery) -> Iterator[str]:
    if delivery.displaced:
        stem = os.path.splitext(delivery.log.document.source.path)[0]
        path = next(name for number in count(1) if not os.path.lexists(name := f"{stem}.aside-{number}.txt"))
        lines = (
            f"# {json.dumps(entry)}"
            if entry["type"] in ("join", "seal") or "proof" in entry
            else in_words(entry)
            for entry in delivery.displaced
        )
        write_atomically(path, "".join(f"{line}\n" for line in lines).encode(), replace=False)
        yield f"your own entries are set aside in {path}, which verifier play can read"
