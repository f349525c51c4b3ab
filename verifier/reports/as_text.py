"""The text report: location, code and one sentence for each finding, then a summary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from verifier.checking.report import Finding, Report
from verifier.prose import counted, listing
from verifier.reports.terminal import COLOURS, bold, plain


def text_report(reports: Iterable[Report], skipped: Sequence[str]) -> Iterator[str]:
    verdicts: Counter[str] = Counter()
    for report in reports:
        if verdicts:
            yield ""
        verdicts[report.verdict] += 1
        for finding in report.findings:
            yield from finding_lines(finding)
        yield from _summary(report)
    if skipped or verdicts.total() > 1:
        yield ""
        tally = ", ".join(
            f"{verdicts[verdict]} {verdict}"
            for verdict in ("legal", "illegal", "unchecked")
            if verdicts[verdict]
        )
        yield bold(f"{counted(verdicts.total(), 'file')}: {tally}")
    if skipped:
        yield plain(f"skipped {counted(len(skipped), 'JSON file')} of other kinds: {listing(skipped)}")


def finding_lines(finding: Finding) -> Iterator[str]:
    where = bold(f"{finding.file}:{finding.line}:{finding.column}:")
    code = bold(f"{finding.severity}[{finding.code}]", COLOURS[finding.severity])
    entry = f"entry {finding.entry}: " if finding.entry else ""
    yield f"{where} {code} {entry}{plain(finding.message)}"
    if finding.when:
        yield plain(f"    in {finding.when}; rule: {finding.rule}")


def _summary(report: Report) -> Iterator[str]:
    severities = Counter(finding.severity for finding in report.findings)
    tally = [
        counted(severities[severity], severity)
        for severity in ("error", "warning", "note")
        if severities[severity]
    ]
    scope = ""
    if report.verdict != "unchecked":
        scope = (
            f" in {counted(report.entries, 'entry', 'entries')}"
            if report.kind == "log"
            else f" in this {report.kind}"
        )
        scope += f" (rules {report.rules})" if report.rules else ""
    verdict = bold(report.verdict, COLOURS[report.verdict])
    yield f"{bold(report.file + ':')} {verdict}, {', '.join(tally) or 'no findings'}{plain(scope)}"
    if report.kind == "log" and report.position:
        yield from (f"  {line}" for line in state_lines(report.position))
    if report.verdict != "unchecked" and report.not_checked:
        if sum(map(len, report.not_checked)) < 80:
            yield plain(f"  not checked: {'; '.join(report.not_checked)}")
        else:
            yield "  not checked:"
            yield from (plain(f"    {what}") for what in report.not_checked)


def state_lines(position: Mapping[str, Any]) -> Iterator[str]:
    """Where play stands, and what it is waiting for."""
    now = f"turn {position['turn']}, {position['side']} {position['phase']}"
    if ended := position.get("ended"):
        winner = f"; {ended['winner']} wins" if ended["winner"] else ""
        how = "played to its end" if ended["reason"] == "completed" else f"ended by {ended['reason']}"
        yield plain(f"{how} in {now}{winner}")
    else:
        yield plain(f"play is in {now}{'' if position['waiting_for'] else '; nothing is owed'}")
    yield from waiting_lines(position["waiting_for"])
    if victory := position.get("victory"):
        yield plain(f"victory: {victory['message']}")
        yield from (plain(f"  {condition['message']}") for condition in victory["conditions"])


def waiting_lines(waiting_for: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    return (plain(f"waiting for {item['side']}: {item['message']}") for item in waiting_for)
