"""What the formats for CI share: a finding as one text, summaries without colour, and paths."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from verifier.checking.run import Run
from verifier.judging.origins import step_in_words
from verifier.output.reports.as_text import details_of, has_line
from verifier.output.reports.terminal import plain
from verifier.report import Finding, Report
from verifier.verdicts import ON_TRUST


def uncoloured(lines: Iterable[str]) -> list[str]:
    return [click.unstyle(line) for line in lines]


def is_settled(finding: Finding) -> bool:
    """Nobody has to act on it."""
    return finding.state == "waived" or finding.expected


def findings_and_trust(report: Report, run: Run) -> Iterator[Finding]:
    """What is on trust is given the shape of findings. Once `--trust` allows it, it is only a note."""
    yield from report.findings
    for item in report.on_trust:
        whose = f" ({item['side']})" if item["side"] else ""
        yield Finding(
            code=ON_TRUST.code,
            severity="note" if run.trust else ON_TRUST.severity,
            entry=item["entry"],
            side=item["side"],
            when=None,
            file=item.get("file", report.file),
            line=item["line"],
            column=1,
            message=f"taken on trust{whose}: {item['why']}",
            rule=ON_TRUST.source,
            facts={},
            origin=item.get("origin"),
        )


def described(finding: Finding) -> str:
    step = f"{step_in_words(finding.origin['step'])}: " if finding.origin and not has_line(finding) else ""
    entry = f"entry {finding.entry}: " if finding.entry else ""
    details = "; ".join(details_of(finding))
    message = f"{step}{entry}{finding.message}"
    return plain(f"{message} ({details})" if details else message)


def from_here(path: str) -> Path:
    """Relative to the current folder if it lies there, since CI knows files by their place in a checkout."""
    tidy = Path(os.path.normpath(path))
    if tidy.is_absolute() and tidy.is_relative_to(here := Path.cwd()):
        return tidy.relative_to(here)
    return tidy
