"""One run of `verifier check`: plain reports, then house rules, then each log's expectations."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.errors import BROKEN_RULE, INCOMPLETE, LEGAL, UNCHECKED, FaultError, InputError
from verifier.files.source import read_text
from verifier.judging.judge import open_any, report_on
from verifier.loading.game_file import GameFile
from verifier.report import Finding, Report
from verifier.verdicts import worst_status

if TYPE_CHECKING:
    from verifier.checking.house_rules import HouseRules

_MAY_HAVE_OUR_TABLE = r"""(?m)^[ \t["']*+tool["' \t]*+(\.["' \t]*+verifier|[]=])"""


class Run:
    def __init__(
        self,
        house_rules: "HouseRules | None",
        *,
        strict: bool,
        trust: bool,
        expect: bool,
        boards: str | None = None,
    ) -> None:
        self.house_rules = house_rules
        self.strict = strict
        self.trust = trust
        self.expect = expect
        self.boards = boards
        self.skipped: list[str] = []
        self.statuses: dict[str, int] = {}  # the exit status that each file alone would give

    def check(self, path: str) -> Report:
        try:
            file = open_any(path, boards=self.boards)
            report = self.with_house_rules(report_on(file))
        except InputError as error:
            return self.with_house_rules(error.report)
        if not isinstance(file, GameFile) or file.kind != "log" or "expect" not in file.document.value:
            return report
        if not self.expect:
            return replace(report, expectations="ignored")
        from verifier.checking.expectations import compared

        return compared(report, file, self.house_rules)

    def with_house_rules(self, report: Report) -> Report:
        return self.house_rules.applied(report) if self.house_rules else report

    def is_failure(self, finding: Finding) -> bool:
        counts = finding.severity == "error" or (self.strict and finding.severity == "warning")
        return counts and finding.state != "waived" and not finding.expected

    def record(self, report: Report) -> None:
        self.statuses[report.file] = worst_status(
            [self._status(report), self.statuses.get(report.file, LEGAL)]
        )

    def _status(self, report: Report) -> int:
        if report.verdict == "unchecked":
            return UNCHECKED
        if any(map(self.is_failure, report.findings)):
            return BROKEN_RULE
        if report.on_trust and not self.trust:
            return INCOMPLETE
        return LEGAL


def config_candidates() -> Iterator[str]:
    """From the current folder up to the root of its repository. A checked file's own folder has no say."""
    try:
        folder = os.getcwd()
    except OSError:  # it has been deleted
        return
    while True:
        own, shared = os.path.join(folder, "verifier.toml"), os.path.join(folder, "pyproject.toml")
        if os.path.lexists(own):
            yield os.path.relpath(own)
        if os.path.isfile(shared) and _may_have_our_table(shared):
            yield os.path.relpath(shared)
        if os.path.lexists(os.path.join(folder, ".git")) or os.path.dirname(folder) == folder:
            return
        folder = os.path.dirname(folder)


def _may_have_our_table(path: str) -> bool:
    """Spares most runs the TOML reader, and the errors of a file that is none of our business."""
    with suppress(FaultError):
        text = read_text(path)
        return "verifier" in text and bool(re.search(_MAY_HAVE_OUR_TABLE, text))
    return False
