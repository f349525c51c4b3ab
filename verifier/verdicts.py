"""The four verdicts: which one a report earns, and the exit status of each."""

from collections.abc import Iterable, Sequence

from verifier.errors import BROKEN_RULE, INCOMPLETE, LEGAL, UNCHECKED
from verifier.findings import Rule
from verifier.report import Finding, OnTrust, Verdict

VERDICTS: tuple[Verdict, ...] = ("legal", "incomplete", "illegal", "unchecked")  # each outranks the last
EXIT_STATUS: dict[Verdict, int] = {
    "legal": LEGAL,
    "incomplete": INCOMPLETE,
    "illegal": BROKEN_RULE,
    "unchecked": UNCHECKED,
}

# No finding, but the formats for CI need a rule to file it under.
ON_TRUST = Rule(
    "on-trust",
    "warning",
    "nothing that a player writes alone may help him, unless the replay has checked it",
    "An action was taken on trust. It changes the position or the result, or leaves a required change "
    "undone, and the replay could not check it. With no error the verdict is incomplete, and the exit status "
    "is 3 unless --trust is given.",
    "De is claimed, with no die",
)


def breaks_a_rule(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" and finding.state != "waived" for finding in findings)


def verdict_on(findings: Iterable[Finding], on_trust: Sequence[OnTrust]) -> Verdict:
    """For a file that could be replayed."""
    if breaks_a_rule(findings):
        return "illegal"
    return "incomplete" if on_trust else "legal"


def worst_status(statuses: Iterable[int]) -> int:
    """Exit statuses rank as their verdicts do, and not by size."""
    return max(statuses, key=list(EXIT_STATUS.values()).index, default=LEGAL)
