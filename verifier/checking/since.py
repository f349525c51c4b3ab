"""Cuts a report down to what is new."""

import re
from dataclasses import replace
from typing import NamedTuple

from verifier.checking.codes import MISSING_FINDING, UNEXPECTED_FINDING
from verifier.report import Report
from verifier.sealed.codes import SEAL_BROKEN

_ALWAYS_SHOWN = (SEAL_BROKEN.code, MISSING_FINDING.code, UNEXPECTED_FINDING.code)


class Since(NamedTuple):
    number: int | None  # None for the last mailing
    is_mailing: bool

    def first_entry(self, report: Report) -> int:
        if not self.is_mailing:
            return self.number or 1
        starts = [1, *(mailing["entry"] + 1 for mailing in (report.seals or {}).get("mailings", ()))]
        return starts[min(self.number or max(1, len(starts) - 1), len(starts)) - 1]

    def filtered(self, report: Report) -> Report:
        """A broken seal casts doubt on all that follows, and an unmet expectation has no entry."""
        if report.verdict == "unchecked" or report.kind != "log":
            return report
        first = self.first_entry(report)
        shown = [each for each in report.findings if (each.entry or 1) >= first or each.code in _ALWAYS_SHOWN]
        trusted = [each for each in report.on_trust if each["entry"] is None or each["entry"] >= first]
        return replace(
            report,
            findings=tuple(shown),
            earlier_findings=len(report.findings) - len(shown),
            on_trust=tuple(trusted),
            earlier_on_trust=len(report.on_trust) - len(trusted),
        )


def read_since(text: str) -> Since | None:
    found = re.fullmatch(r"last|(m|mailing|e|entry)?[ :=#-]*([0-9]{1,9})", text.strip().lower())
    if found is None:
        return None
    return Since(max(1, int(found[2])), (found[1] or "").startswith("m")) if found[2] else Since(None, True)
