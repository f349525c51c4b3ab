"""Compares a report with the findings that its log says it expects. The verdict is never touched."""

import json
from dataclasses import replace

from verifier.checking.catalogue import rules_by_code
from verifier.checking.codes import MISSING_FINDING, UNEXPECTED_FINDING
from verifier.checking.house_rules import HouseRules
from verifier.findings import Fault
from verifier.loading.game_file import GameFile
from verifier.report import Finding, Report
from verifier.text.prose import entry_numbers, quote, suggestion
from verifier.text.spelling import lowered

_MOST_HINTS = 20  # each is a search, and the list may be an opponent's


def compared(report: Report, file: GameFile, house_rules: HouseRules | None) -> Report:
    if any(entry["type"] in ("join", "seal") for entry in file.entries):
        return replace(report, expectations="ignored")
    findings = list(report.findings)
    unmatched: dict[tuple[int | None, str], list[int]] = {}
    for index, finding in enumerate(findings):
        unmatched.setdefault((finding.entry, finding.code), []).append(index)
    known = rules_by_code([report.rules or ""])
    missing = []
    for item, expected in enumerate(file.document.value["expect"]):
        entry, code = expected.get("entry"), lowered(expected["code"])
        if indexes := unmatched.get((entry, code)):
            index = indexes.pop(0)
            findings[index] = replace(findings[index], expected=True)
        elif not (code in known and house_rules and house_rules.silences(code, in_play=entry is not None)):
            missing.append((item, entry, code))
    surplus = [finding for finding in findings if not finding.expected]
    for number, (item, entry, code) in enumerate(missing):
        if code not in known:
            hint = suggestion(code, known) if number < _MOST_HINTS else ""
            message = f"{quote(code)} is expected {_place(entry)}, but this game has no such code{hint}"
        else:
            message = f"{code} is expected {_place(entry)}, but was not found"
            message += _found_elsewhere(code, surplus) if number < _MOST_HINTS else ""
        fault = MISSING_FINDING.fault(message, ("expect", item), code=code, entry=entry)
        findings.append(file.document.finding(fault))
    findings += (file.document.finding(_unexpected(finding)) for finding in surplus)
    return replace(report, findings=tuple(findings), expectations="unmet" if missing or surplus else "met")


def _place(entry: int | None) -> str:
    return f"on entry {entry}" if entry else "outside the entries"


def _found_elsewhere(code: str, surplus: list[Finding]) -> str:
    entries = sorted({finding.entry for finding in surplus if finding.code == code and finding.entry})
    return f"; it is on {entry_numbers(entries)}" if entries else ""


def _unexpected(finding: Finding) -> Fault:
    item = json.dumps(({"entry": finding.entry} if finding.entry else {}) | {"code": finding.code})
    message = f"{finding.code} was found {_place(finding.entry)}, but is not expected"
    fault = UNEXPECTED_FINDING.fault(message, ("expect",), code=finding.code, entry=finding.entry)
    return fault.with_fix(f'if it is right, add {item} to "expect"')
