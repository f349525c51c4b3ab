from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from verifier.cli.common import emit, load_log, open_key, refusals

if TYPE_CHECKING:
    from verifier.checking.loading import Loaded
    from verifier.mail.keys import Key
    from verifier.mail.receiving import Delivery


@click.command()
@click.argument("log")
@click.argument("mailing", required=False)
@click.option("--key", "key_path", metavar="FILE", help="Your key, to give the dice that are asked for.")
@click.option("--accept", is_flag=True, help="Give them even if the mailing has errors, which then stand.")
@click.option("--set-aside", is_flag=True, help="Move entries that you have not sent to a file of orders.")
def receive(log: str, mailing: str | None, key_path: str | None, accept: bool, set_aside: bool) -> None:
    """Check that a mailing extends this copy of the game, judge it, and append it.

    MAILING is a mail, a mailbox, the attachment by itself, or another copy of the log. Without one, the
    dice that are still asked for are given.

    Exit status: 0 all is well, 1 a rule or a seal is broken, 2 the mailing does not belong here.
    """
    from verifier.checking.judging import breaks_a_rule, play, report_of
    from verifier.mail.answering import answer, objections, open_request
    from verifier.mail.enrolment import role_of, sound_ledger
    from verifier.mail.letters import account_lines
    from verifier.reports.as_text import finding_lines, seal_lines, state_lines
    from verifier.reports.terminal import plain

    if mailing is None and key_path is None:
        raise click.UsageError("give a mailing, or --key to give the dice that are asked for")
    remarks: list[str] = []
    with refusals():
        loaded, first = load_log(log), None
        key = open_key(key_path) if key_path else None
        role = role_of(key, sound_ledger(loaded)) if key and mailing is None else None
        if mailing is not None:
            loaded, first, role = _deliver(loaded, mailing, key, accept, set_aside, remarks)
        played = play(loaded, outcomes=True)
        request, held = open_request(played), []
        if request and key and role == request.answerer:
            held = [] if accept else objections(played, report_of(played).findings, role)
            if not held:
                first = first or len(loaded.entries) + 1
                played = play(answer(loaded, key), outcomes=True)
        elif request and key is None:
            remarks.append(f"mailing {request.mailing.number} asks {request.answerer} for dice: add --key")
    report = report_of(played)
    emit(
        account_lines(played, report, first)
        if first
        else (line for each in held for line in finding_lines(each))
    )
    emit([*state_lines(report.position or {}), *(seal_lines(report.seals) if report.seals else ())])
    if held:
        remarks.append(
            f'no dice are given, since that would accept the above. Either play "protest {held[0].entry} '
            f'{held[0].code}" and send, or receive again with --accept'
        )
    emit(map(plain, remarks))
    new = [finding for finding in report.findings if first and (finding.entry or 0) >= first]
    raise click.exceptions.Exit(int(bool(held) or (breaks_a_rule(new) and not accept)))


def _deliver(
    loaded: "Loaded", mailing: str, key: "Key | None", accept: bool, set_aside: bool, remarks: list[str]
) -> "tuple[Loaded, int | None, str | None]":
    from verifier.mail import receiving
    from verifier.mail.enrolment import role_of, sound_ledger
    from verifier.mail.files import save_log
    from verifier.mail.parcels import parcels_in

    delivery = receiving.receive(loaded, parcels_in(mailing), accept=accept, set_aside=set_aside)
    role = role_of(key, sound_ledger(delivery.log)) if key else None
    if delivery.first is None:
        remarks.append("this copy already has that mailing")
        return loaded, None, role
    remarks += _set_aside(delivery)
    return save_log(loaded, delivery.log.document.value), delivery.first, role


def _set_aside(delivery: "Delivery") -> Iterator[str]:
    import json
    import os
    from itertools import count

    from verifier.mail.files import write_atomically
    from verifier.orders.writing import in_words

    if delivery.displaced:
        stem = os.path.splitext(delivery.log.document.source.path)[0]
        path = next(name for number in count(1) if not os.path.lexists(name := f"{stem}.aside-{number}.txt"))
        lines = (
            in_words(entry) if in_words(entry) and "proof" not in entry else f"# {json.dumps(entry)}"
            for entry in delivery.displaced
        )
        write_atomically(path, "".join(f"{line}\n" for line in lines).encode(), replace=False)
        yield f"your own entries are set aside in {path}, which verifier play can read"
