"""SARIF 2.1.0, for code scanning."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from itertools import islice
from typing import Any
from urllib.parse import quote

from verifier.checking.catalogue import rules_by_code
from verifier.checking.run import Run
from verifier.findings import Rule, rule_title
from verifier.output.reports.as_text import has_line, summary_lines
from verifier.output.reports.for_ci import described, findings_and_trust, from_here, is_settled, uncoloured
from verifier.output.reports.summary import Totals
from verifier.output.reports.terminal import plain
from verifier.report import Finding, Report
from verifier.rules import BUILT_IN
from verifier.text.prose import clip, counted
from verifier.verdicts import ON_TRUST

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RESULTS = 25_000  # GitHub refuses a run that has more
_LEVELS = ("error", "warning", "note")
_LONGEST_DESCRIPTION = 1000  # GitHub allows 1,024 characters
_FILE_KEYS = (
    "verdict",
    "rules",
    "rules_revision",
    "coverage",
    "on_trust",
    "not_checked",
    "earlier_findings",
    "earlier_on_trust",
    "house_rules",
    "expectations",
)


def sarif_report(reports: Iterable[Report], run: Run) -> Iterator[str]:
    """GitHub opens an alert for a result even if it is suppressed, so those are kept out of `results`."""
    totals = Totals()
    rules: dict[str, Json] = {}
    results: list[Json] = []
    suppressed: list[Json] = []
    files, notices = [], []
    for report in reports:
        totals.add(report)
        findings = list(findings_and_trust(report, run))
        for finding, fingerprint in zip(findings, _fingerprints(findings), strict=True):
            if finding.code not in rules:
                stand_in = Rule(finding.code, finding.severity, finding.rule, finding.rule, finding.message)
                rules[finding.code] = _descriptor(_rules_under(report.rules).get(finding.code, stand_in))
            result = _result(finding, report, list(rules).index(finding.code), fingerprint)
            if is_settled(finding):
                suppressed.append(result)
            else:
                results.append(result)
        files.append({"uri": _uri(report.file)} | {key: getattr(report, key) for key in _FILE_KEYS})
        notices.append(_summary(report))
    lines = uncoloured(totals.lines(run.skipped))
    if (excess := len(results) - _MOST_RESULTS) > 0:
        results = sorted(results, key=lambda result: _LEVELS.index(result["level"]))[:_MOST_RESULTS]
        lines.append(f"left out, past the limit of {_MOST_RESULTS:,}: {counted(excess, 'result')}")
    notices += ({"level": "note", "message": _message(line)} for line in lines)
    whole = {
        "tool": {"driver": {"name": "verifier", "version": version("verifier"), "rules": [*rules.values()]}},
        "columnKind": "unicodeCodePoints",
        "results": results,
        "invocations": [
            {"executionSuccessful": not totals.verdicts["unchecked"], "toolExecutionNotifications": notices}
        ],
        "properties": {
            "files": files,
            "skipped": [*map(_uri, run.skipped)],
            "silenced": totals.silenced,
            "suppressed": suppressed,
        },
    }
    pieces = json.JSONEncoder(indent=1).iterencode({"$schema": _SCHEMA, "version": "2.1.0", "runs": [whole]})
    while batch := "".join(islice(pieces, 10_000)):  # all at once, they would take many times its memory
        yield batch
    yield "\n"


def _summary(report: Report) -> Json:
    return {
        "level": {"unchecked": "error", "incomplete": "warning"}.get(report.verdict, "note"),
        "message": _message("\n".join(uncoloured(summary_lines(report)))),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(report.file)}}}],
    }


def _descriptor(rule: Rule) -> Json:
    return {
        "id": rule.code,
        "shortDescription": _message(f"{rule_title(rule)}."),
        "fullDescription": _message(clip(rule.explanation, _LONGEST_DESCRIPTION)),
        "help": _message(f"{rule.explanation}\n\nSource: {rule.source}.\n\nExample: {plain(rule.example)}"),
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(finding: Finding, report: Report, rule_index: int, fingerprint: str) -> Json:
    line, column = finding.line, finding.column
    fingerprints = {"verifier/v1": fingerprint}
    if not has_line(finding):
        line, column = 1, 1  # GitHub requires a region
        fingerprints["primaryLocationLineHash"] = fingerprint  # or it would tell them apart by that one line
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1}
    place = {"artifactLocation": {"uri": _uri(finding.file)}, "region": region}
    suppressions = []
    if finding.state == "waived":
        suppressions.append({"kind": "inSource", "justification": "waived by a ruling"})
    if finding.expected:
        suppressions.append({"kind": "inSource", "justification": "expected by the log"})
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(described(finding)),
        "analysisTarget": {"uri": _uri(report.file)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": fingerprints,
        "suppressions": suppressions,
        "properties": {key: getattr(finding, key) for key in ("entry", "side", "state", "facts", "origin")},
    }


def _fingerprints(findings: Sequence[Finding]) -> Iterator[str]:
    """From what a finding is about, never from its line. A map's is the same through any scenario."""
    seen: Counter[str] = Counter()
    for finding in findings:
        facts = {key: value for key, value in finding.facts.items() if key != "fix"}
        subject = finding.entry or facts or finding.message  # an entry's number never changes
        identity = json.dumps([_uri(finding.file), finding.code, subject], sort_keys=True)
        seen[identity] += 1
        yield hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]


def _message(text: str) -> Json:
    """In SARIF, braces mark an argument and `[text](address)` is a link."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _uri(path: str) -> str:
    place = from_here(path)
    try:
        return place.as_uri() if place.is_absolute() else quote(os.fsencode(place.as_posix()))
    except UnicodeEncodeError:  # a name that this system's files cannot have
        return quote(place.as_posix(), errors="backslashreplace")


@cache
def _rules_under(rule_set: str | None) -> dict[str, Rule]:
    """A bare map and a plug-in borrow the advice of the built-in games."""
    names = [*BUILT_IN, rule_set] if rule_set else BUILT_IN
    return rules_by_code(names) | {ON_TRUST.code: ON_TRUST}
