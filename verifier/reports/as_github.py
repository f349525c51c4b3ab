"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterable, Iterator, Sequence

from verifier.checking.report import Finding, Report
from verifier.reports.as_text import summary_lines
from verifier.reports.for_ci import described, from_here, has_line, uncoloured
from verifier.reports.summary import Totals
from verifier.reports.terminal import plain

_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def github_report(reports: Iterable[Report], skipped: Sequence[str]) -> Iterator[str]:
    totals = Totals()
    for report in reports:
        totals.add(report)
        yield from map(_annotation, report.findings)
        yield from _log_lines(summary_lines(report))
    yield from _log_lines(totals.lines(skipped))


def defused(text: str) -> str:
    """The runner also obeys its older form of command, `##[name]`, anywhere in a line."""
    return text.replace("##[", "##\\[")


def _log_lines(lines: Iterable[str]) -> Iterator[str]:
    """With a prefix, so that no name stands first in a line."""
    return (f"verifier: {defused(line)}\n" for line in uncoloured(lines))


def _annotation(finding: Finding) -> str:
    is_notice = finding.severity == "note" or finding.state == "waived" or finding.expected
    properties = {"file": from_here(finding.file).as_posix()}
    if has_line(finding):
        properties |= {"line": str(finding.line), "col": str(finding.column)}
    properties["title"] = finding.code
    written = ",".join(
        f"{key}={plain(value.translate(_PROPERTY_ESCAPES))}" for key, value in properties.items()
    )
    message = described(finding).translate(_MESSAGE_ESCAPES)
    return defused(f"::{'notice' if is_notice else finding.severity} {written}::{message}\n")
