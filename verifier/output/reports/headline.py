"""What follows the verdict on a report's first line: the errors, how much was judged, and the rest."""

from collections import Counter
from collections.abc import Iterator

from verifier.report import Report
from verifier.text.prose import counted


def tally_of(report: Report) -> str:
    """As in "no errors in 226 of 228 actions; 2 on trust; 1 warning"."""
    errors = sum(each.severity == "error" and each.state != "waived" for each in report.findings)
    others = list(_other_findings(report))
    if report.kind == "log" and report.verdict != "unchecked":
        return "; ".join(_tally_of_play(report, errors, others))
    parts = [counted(errors, "error"), *others] if errors else others
    tally = ", ".join(parts) or "no findings"
    return tally if report.verdict == "unchecked" else f"{tally} in this {report.kind}"


def _tally_of_play(report: Report, errors: int, others: list[str]) -> Iterator[str]:
    on_trust = len(report.on_trust) + report.earlier_on_trust
    if errors:
        found = counted(errors, "error")
    elif report.verdict == "illegal":  # its errors come before --since
        found = "no new errors"
    else:
        found = "no errors" if others or on_trust else "no findings"
    yield f"{found} in {report.coverage['judged']:,} of {counted(report.coverage['total'], 'action')}"
    if on_trust:
        yield f"{on_trust:,} on trust"
    if others:
        yield ", ".join(others)
    unsealed = report.seals["unsealed"] if report.seals else 0
    if unsealed == 1:
        yield "the last entry is an unsealed draft"
    elif unsealed:
        yield f"the last {unsealed:,} entries are an unsealed draft"


def _other_findings(report: Report) -> Iterator[str]:
    severities = Counter(each.severity for each in report.findings if each.state != "waived")
    for severity in ("warning", "note"):
        if severities[severity]:
            yield counted(severities[severity], severity)
    if waived := len(report.findings) - severities.total():
        yield f"{waived:,} waived"
    if report.earlier_findings:
        yield f"{counted(report.earlier_findings, 'earlier finding')} not shown"
    for change in ("silenced", "regraded"):
        if report.house_rules and (number := sum(report.house_rules[change].values())):
            yield f"{number:,} {change}"
