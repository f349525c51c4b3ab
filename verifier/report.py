"""What checking a file gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from verifier.findings import Severity

Kind = Literal["log", "scenario", "map"]
Verdict = Literal["legal", "incomplete", "illegal", "unchecked"]


class Coverage(TypedDict):
    """How many of a log's actions were judged. The rest are on trust."""

    judged: int
    total: int


class OnTrust(TypedDict):
    """An action that changed the position or the result, and that the replay could not check."""

    entry: int | None  # None for an action in a VASSAL log that became no entry
    side: str | None
    why: str
    line: int
    file: NotRequired[str]  # where it is not the report's own, as with the VASSAL logs of one game
    origin: NotRequired[Mapping[str, Any]]  # the VASSAL file and step, if it comes from one


@dataclass(frozen=True, kw_only=True, slots=True)
class Finding:
    """One thing found. `file`, `line` and `column` lead to the wrong value, or else to its entry."""

    code: str
    severity: Severity
    entry: int | None
    side: str | None
    when: str | None
    file: str
    line: int
    column: int
    message: str
    rule: str
    facts: Mapping[str, Any]
    state: str | None = None
    origin: Mapping[str, Any] | None = None  # the VASSAL file and step, if it comes from one
    expected: bool = False  # only the `check` command compares a log with its "expect"


@dataclass(frozen=True, kw_only=True, slots=True)
class Report:
    """The verdict on one file. Its fields are those of the JSON report."""

    file: str
    kind: Kind | None
    verdict: Verdict
    entries: int = 0
    rules: str | None = None
    rules_revision: int | None = None
    findings: tuple[Finding, ...] = ()
    coverage: Coverage = field(default_factory=lambda: Coverage(judged=0, total=0))
    on_trust: tuple[OnTrust, ...] = ()
    not_checked: tuple[str, ...] = ()
    position: Mapping[str, Any] | None = None
    digest: str | None = None
    dice: Mapping[str, int] | None = None
    seals: Mapping[str, Any] | None = None
    earlier_findings: int = 0  # this and the next count what --since leaves out
    earlier_on_trust: int = 0
    assumed: tuple[str, ...] | None = None  # for want of a scenario; None unless VASSAL logs were checked
    house_rules: Mapping[str, Any] | None = None  # this and the next are set by the `check` command alone
    expectations: Literal["met", "unmet", "ignored"] | None = None
