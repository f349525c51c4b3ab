"""Every finding code, from the rules themselves."""

from collections.abc import Iterable
from contextlib import suppress

from verifier.checking import audit_codes
from verifier.checking import codes as expectation_codes
from verifier.engine import codes as engine_codes
from verifier.files import codes as document_codes
from verifier.findings import Rule, rules_in
from verifier.judging import origins
from verifier.lint import codes as lint_codes
from verifier.maps import codes as map_codes
from verifier.rules import find_rule_set
from verifier.sealed import codes as postal_codes


def catalogue(rule_sets: Iterable[str]) -> dict[str, tuple[Rule, ...]]:
    """The rules, under the heading of what they apply to."""
    groups = {
        "Any file": rules_in(document_codes),
        "Any game": (*rules_in(map_codes), *rules_in(engine_codes)),
        "Advice to authors": rules_in(lint_codes),
        "Logs that state what they expect": rules_in(expectation_codes),
        "Play by mail": rules_in(postal_codes),
        "VASSAL logs": (origins.LOG_GAP, origins.UNDONE_ROLL, origins.LOG_DOUBT),
        "Tournaments": rules_in(audit_codes),
    }
    for name in rule_sets:
        if rules := find_rule_set(name):
            groups[f"Rule set {name}"] = rules.rules
    return groups


def rules_by_code(rule_sets: Iterable[str]) -> dict[str, Rule]:
    """A plug-in that fails to load adds none: the files that ask for it are told so."""
    groups = catalogue(())
    for name in rule_sets:
        with suppress(Exception):
            groups |= catalogue([name])
    return {rule.code: rule for rules in groups.values() for rule in rules}
