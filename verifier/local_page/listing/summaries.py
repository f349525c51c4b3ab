"""The little that the folder's screen says of each log, scenario and map."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.errors import CommandError, FaultError, InputError
from verifier.files.codes import UNREADABLE
from verifier.judging.judge import judge, open_any, report_on
from verifier.judging.judged_log import JudgedLog
from verifier.judging.sealed_log import SealedLog
from verifier.loading.file_kind import is_foreign_file
from verifier.loading.game_file import GameFile
from verifier.local_page.folder import OpenFolder, VassalChoices
from verifier.local_page.refusals import lines_of_error
from verifier.local_page.screens import link
from verifier.mailing.dice import unanswered
from verifier.mailing.dispute import dispute_lines, open_disputes
from verifier.mailing.remembered import recall
from verifier.output.page.building import players_of
from verifier.output.pictures.svg_file import title_of
from verifier.output.reports.as_text import play_lines
from verifier.output.reports.summary import tally_of
from verifier.report import Finding, Report
from verifier.sealed.signing import entries_hash
from verifier.text.prose import clip, counted
from verifier.tournament.copies import marks_of
from verifier.tournament.reading import to_move

_MOST_LINES = 12  # of what is wrong with a file
_LONGEST_MESSAGE = 220


class Attention(NamedTuple):
    """Something that the user should look at or do."""

    tone: str  # a class of base.css
    words: str
    action: str = ""
    address: str = ""
    offered: VassalChoices | None = None  # files that one click would choose


class FileSummary(NamedTuple):
    name: str
    kind: str | None  # also "vassal"; None if it cannot be told
    title: str
    verdict: str | None  # None until it has been checked
    tally: str = ""
    about: Sequence[str] = ()  # its game and its players
    share_judged: float | None = None
    whose_move: str = ""
    state: str = ""
    attention: Sequence[Attention] = ()
    errors: Sequence[str] = ()  # why it is unchecked
    rules: str | None = None
    game: str | None = None  # its id, once somebody has joined
    signed_entries: frozenset[str] = frozenset()  # their hashes, by which an old mail is known
    last_mark: str = ""  # the latest of those
    marks: Sequence[bytes] = ()  # by which the audit knows copies of one game

    def failed(self, why: str) -> "FileSummary":
        return self._replace(verdict="unchecked", errors=[why])


def yet_to_check(name: str, kind: str | None) -> FileSummary:
    return FileSummary(name, kind, os.path.basename(name), None)


def summary_of_document(name: str, boards: str | None) -> FileSummary | None:
    """None if it is another program's JSON."""
    try:
        file = open_any(name, boards=boards)
    except InputError as error:
        if is_foreign_file(name):
            return None
        summary = _unchecked(name, error.report.kind, error)
        if summary.kind in ("scenario", "map"):  # it may only be half made, and the editor lists the rest
            summary = summary._replace(errors=summary.errors[:1], tally=tally_of(error.report))
        return summary._replace(attention=[*_what_it_lacks(error.report)])
    if isinstance(file, GameFile) and file.kind == "log":
        log = judge(file)
        return _of_game(name, "log", log, log.report())._replace(marks=marks_of(file))
    report = report_on(file)
    attention = [_first_of(report.findings, link("edit", name), "warning")] if report.findings else []
    return FileSummary(
        name,
        report.kind,
        title_of(file),
        report.verdict,
        tally_of(report),
        attention=attention,
        rules=report.rules,
    )


def summary_of_vassal_game(folder: OpenFolder, name: str) -> FileSummary:
    try:
        game = folder.game(name)
    except (CommandError, FaultError, InputError) as error:
        return _unchecked(name, "vassal", error)
    return _of_game(name, "vassal", game.log, game.report)


def signed_marks(entries: Sequence[Raw]) -> list[str]:
    """Nobody else can make a seal or a join, so two copies of a game that share one agree up to there."""
    signed = (entry for entry in entries if entry.get("type") in ("seal", "join"))
    return [entries_hash([entry]) for entry in signed]


def _unchecked(name: str, kind: str | None, error: Exception) -> FileSummary:
    lines = lines_of_error(error)
    if (more := len(lines) - _MOST_LINES) > 0:
        lines[_MOST_LINES:] = [f"and {counted(more, 'more line')}"]
    return FileSummary(name, kind, os.path.basename(name), "unchecked", errors=lines)


def _what_it_lacks(report: Report) -> Iterator[Attention]:
    """If its kind is known, it was read, and what is unreadable is a file that it names."""
    if report.kind and any(
        each.code == UNREADABLE.code and each.file == report.file for each in report.findings
    ):
        yield Attention("note", "It needs the file that it names. Put that with it, and it is checked again.")


def _of_game(name: str, kind: str, log: JudgedLog, report: Report) -> FileSummary:
    assert report.position
    file, players, coverage = log.file, players_of(log), report.coverage
    sides, marks = file.scenario.calendar.sides, signed_marks(file.document.value["entries"])
    named = {side: f"{side} ({clip(players[side], 40)})" if side in players else side for side in sides}
    return FileSummary(
        name,
        kind,
        title_of(file),
        report.verdict,
        tally_of(report),
        about=[" against ".join(named.values())],
        share_judged=coverage["judged"] / coverage["total"] if coverage["total"] else None,
        whose_move="" if log.game.ending else named[to_move(log).side],
        state="; ".join(play_lines(report.position)),
        attention=[*_in_play(name, report), *_by_mail(name, log)],
        rules=report.rules,
        game=file.document.value.get("game"),
        signed_entries=frozenset(marks),
        last_mark=marks[-1] if marks else "",
    )


def _first_of(findings: Sequence[Finding], address: str, tone: str) -> Attention:
    first = findings[0]
    words = f"Entry {first.entry}: {first.message}" if first.entry else first.message
    return Attention(tone, _and_more(words, len(findings) - 1), "Look", address)


def _and_more(words: str, others: int) -> str:
    return clip(words, _LONGEST_MESSAGE) + (f" (and {others:,} more)" if others else "")


def _in_play(name: str, report: Report) -> Iterator[Attention]:
    review = link("review", name)
    errors = [each for each in report.findings if each.severity == "error"]
    # One that can still be taken back is the most urgent.
    unruled = [each for each in errors if each.state not in ("waived", "upheld")]
    unruled.sort(key=lambda each: each.state not in ("fresh", "protested"))
    if unruled:
        yield _first_of(unruled, f"{review}#{unruled[0].entry or 0}", "error")
    if report.on_trust:
        words = f"{counted(len(report.on_trust), 'action')} had to be taken on trust."
        yield Attention("trust", words, "Settle", link("review", name, tool="trust"))


def _by_mail(name: str, log: JudgedLog) -> Iterator[Attention]:
    if not (isinstance(log, SealedLog) and log.is_signed) or log.ledger.broken:
        return
    ledger, play = log.ledger, link("play", name)
    for side in ledger.sides:
        if side not in ledger.members:
            yield Attention("note", f"The {side} player has not joined yet.", "Play", play)
        if proposals := unanswered(log, side):
            words = f"{counted(len(proposals), 'proposal')} for {side} to accept or protest."
            yield Attention("warning", words, "Answer", play)
    if request := log.open_request:
        yield Attention("note", f"Mailing {request.mailing.number} asks {request.answerer} for dice.")
    if disputes := open_disputes(log, 1):
        number, latest = disputes[-1]
        words = _and_more(dispute_lines(log, number)[0], len(disputes) - 1)
        yield Attention("warning", words, "Look", f"{link('review', name)}#{latest.get('entry', number)}")
    if unsent := [entry for entry in log.file.entries[ledger.sealed :] if entry["type"] != "join"]:
        if recall(log.file):
            words = f"{counted(len(unsent), 'entry has', 'entries have')} not been sent."
            yield Attention("note", words, "Send", play)
        else:
            entries = counted(len(unsent), "entry", "entries")
            yield Attention(
                "warning", f"It ends with {entries} that no seal covers, which anybody could write."
            )
