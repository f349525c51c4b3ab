"""What every format says of one report and of a whole run, with its house rules and expectations."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verifier.output.reports.terminal import bold, plain
from verifier.report import Report
from verifier.text.prose import counted, listing
from verifier.verdicts import VERDICTS

EXPECTATIONS = {
    "met": "passes as a test: the findings are exactly those that the log expects",
    "unmet": "fails as a test: the findings are not those that the log expects",
    "ignored": 'the log\'s "expect" is ignored: it counts only with --expect, and never in a game by mail',
}


class Totals:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self.silenced: Counter[str] = Counter()
        self.regraded: Counter[str] = Counter()
        self._ignored: Counter[str] = Counter()
        self._expectations: Counter[str | None] = Counter()
        self._house_rules: Mapping[str, Any] | None = None

    def add(self, report: Report) -> None:
        self.verdicts[report.verdict] += 1
        self._expectations[report.expectations] += 1
        if report.house_rules:
            self._house_rules = report.house_rules
            self.silenced.update(report.house_rules["silenced"])
            self.regraded.update(report.house_rules["regraded"])
            self._ignored.update(report.house_rules["ignored"])

    def lines(self, skipped: Sequence[str]) -> Iterator[str]:
        if skipped or self.verdicts.total() != 1:
            verdicts = [each for each in VERDICTS if self.verdicts[each]]
            tally = ", ".join(f"{self.verdicts[verdict]} {verdict}" for verdict in verdicts)
            for state, words in (("met", "as expected"), ("unmet", "not as expected")):
                if self._expectations[state]:
                    tally += f"; {self._expectations[state]} {words}"
            yield bold(f"{counted(self.verdicts.total(), 'file')}: {tally or 'nothing to check'}")
        if files := [path for path in skipped if not path.endswith(os.sep)]:
            yield plain(f"skipped {counted(len(files), 'JSON file')} of other kinds: {listing(files)}")
        if folders := [path for path in skipped if path.endswith(os.sep)]:
            yield plain(
                f"skipped {counted(len(folders), 'folder')} of installed packages: {listing(folders)}"
            )
        if self._house_rules:
            yield from map(plain, self._house_lines(self._house_rules))

    def _house_lines(self, rules: Mapping[str, Any]) -> Iterator[str]:
        sources = [rules["config"]] if rules["config"] else []
        if rules["flags"]:
            sources.append("the command line")
        changes = f"{counted(self.silenced.total(), 'finding')} silenced{_by_code(self.silenced)}"
        if self.regraded:
            changes += f"; {self.regraded.total():,} regraded{_by_code(self.regraded)}"
        yield f"house rules from {listing(sources)}: {changes}"
        if self._ignored:
            yield (
                f"{rules['config']} is ignored where it would silence or lower "
                f"{counted(self._ignored.total(), 'finding')} in play{_by_code(self._ignored)}: "
                "only a flag or --config can do that"
            )


def _by_code(counts: Mapping[str, int]) -> str:
    if not counts:
        return ""
    return f" ({', '.join(f'{number:,} {code}' for code, number in sorted(counts.items()))})"


def verdict_in_words(report: Report) -> str:
    rules = report.house_rules
    if rules and rules["plain_verdict"] != report.verdict:
        return f"{report.verdict} by house rules ({rules['plain_verdict']} without them)"
    return report.verdict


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
