"""Workflow commands, which GitHub Actions shows as annotations."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.checking.run import Run
from verifier.output.reports.as_text import finding_lines, has_line, summary_lines
from verifier.output.reports.for_ci import described, findings_and_trust, from_here, is_settled, uncoloured
from verifier.output.reports.summary import Totals
from verifier.output.reports.terminal import defused, plain
from verifier.report import Finding, Report
from verifier.sealed.codes import DICE_FORGED, SEAL_BROKEN
from verifier.text.prose import counted, listing
from verifier.verdicts import ON_TRUST

_MOST_OF_A_LEVEL = 10  # the runner keeps so many in a step, and drops the rest unannounced
_GRAVE, _USUAL, _SETTLED = range(3)
_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


class _Annotation(NamedTuple):
    level: str
    rank: tuple[int, int]  # the lowest are shown
    finding: Finding


def github_report(reports: Iterable[Report], run: Run) -> Iterator[str]:
    totals, summaries = Totals(), list[str]()
    # By command, since a map's finding comes with each file that uses it.
    annotations: dict[str, _Annotation] = {}
    for report in reports:
        totals.add(report)
        for annotation in _annotations(report, run):
            annotations.setdefault(_command(annotation), annotation)
        summaries += summary_lines(report)
    left_out: dict[str, _Annotation] = {}
    for level in ("error", "warning", "notice"):
        commands = [command for command, each in annotations.items() if each.level == level]
        if len(commands) > _MOST_OF_A_LEVEL:
            commands.sort(key=lambda command: annotations[command].rank)
            rest = {command: annotations[command] for command in commands[_MOST_OF_A_LEVEL - 1 :]}
            yield _overflow(level, [each.finding for each in rest.values()])
            left_out |= rest
    for command, annotation in annotations.items():
        if command in left_out:
            yield from _log_lines(finding_lines(annotation.finding))
        else:
            yield command
    yield from _log_lines([*summaries, *totals.lines(run.skipped)])


def _annotations(report: Report, run: Run) -> Iterator[_Annotation]:
    """Of equal urgency, each file's first outranks any file's second: one bad log must not hide the next."""
    earlier: Counter[tuple[str, int]] = Counter()
    for finding in findings_and_trust(report, run):
        level = "notice" if finding.severity == "note" or is_settled(finding) else finding.severity
        urgency = _urgency(finding, report)
        rank = urgency, earlier[level, urgency]
        if urgency == _GRAVE and earlier[level, urgency]:  # one says it, and more could fill the list
            rank = _USUAL, earlier[level, urgency]
        earlier[level, urgency] += 1
        yield _Annotation(level, rank, finding)


def _urgency(finding: Finding, report: Report) -> int:
    if is_settled(finding):
        return _SETTLED
    if report.verdict == "unchecked" and finding.severity == "error":
        return _GRAVE
    return _GRAVE if finding.code in (SEAL_BROKEN.code, DICE_FORGED.code, ON_TRUST.code) else _USUAL


def _overflow(level: str, findings: Sequence[Finding]) -> str:
    files = Counter(from_here(finding.file).as_posix() for finding in findings)
    where = listing(f"{number:,} in {file}" for file, number in files.items())
    more = counted(len(findings), f"more {level}")
    message = plain(f"GitHub shows {_MOST_OF_A_LEVEL} {level}s. This step's log has {more}: {where}")
    return defused(f"::{level} title={more.replace(',', '')}::{message.translate(_MESSAGE_ESCAPES)}\n")


def _log_lines(lines: Iterable[str]) -> Iterator[str]:
    """With a prefix, so that no name stands first in a line."""
    return (f"verifier: {defused(line)}\n" for line in uncoloured(lines))


def _command(annotation: _Annotation) -> str:
    finding = annotation.finding
    properties = {"file": from_here(finding.file).as_posix()}
    if has_line(finding):
        properties |= {"line": str(finding.line), "col": str(finding.column)}
    properties["title"] = finding.code
    written = ",".join(
        f"{key}={plain(value.translate(_PROPERTY_ESCAPES))}" for key, value in properties.items()
    )
    message = described(finding).translate(_MESSAGE_ESCAPES)
    return defused(f"::{annotation.level} {written}::{message}\n")
