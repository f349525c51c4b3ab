"""Every finding code, from the rules themselves."""

import pkgutil
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module

from verifier.checking import audit_codes
from verifier.checking import codes as expectation_codes
from verifier.engine import codes as engine_codes
from verifier.engine.conditions import SENTENCES, Sentence
from verifier.files import codes as document_codes
from verifier.findings import Rule, rules_in
from verifier.judging import origins
from verifier.lint import codes as lint_codes
from verifier.maps import codes as map_codes
from verifier.rules import BUILT_IN, find_rule_set
from verifier.sealed import codes as sealed_codes


def catalogue(rule_sets: Iterable[str]) -> dict[str, tuple[Rule, ...]]:
    """The rules, under the heading of what they apply to."""
    groups = {
        "Any file": rules_in(document_codes),
        "Any game": (*rules_in(map_codes), *rules_in(engine_codes)),
        "Advice to authors": rules_in(lint_codes),
        "Logs that state what they expect": rules_in(expectation_codes),
        "Play by mail": rules_in(sealed_codes),
        "VASSAL logs": (origins.LOG_GAP, origins.BOARD_MISMATCH, origins.UNDONE_ROLL, origins.LOG_DOUBT),
        "Tournaments": rules_in(audit_codes),
    }
    for name in rule_sets:
        if rules := find_rule_set(name):
            advice = rules.advice()
            groups[f"Rule set {name}"] = (*rules.rules, *advice.rules) if advice else rules.rules
    return groups


def rules_by_code(rule_sets: Iterable[str]) -> dict[str, Rule]:
    """A plug-in that fails to load adds none: the files that ask for it are told so."""
    groups = catalogue(())
    for name in rule_sets:
        with suppress(Exception):
            groups |= catalogue([name])
    return {rule.code: rule for rules in groups.values() for rule in rules}


def conditions_under(code: str) -> dict[str, list[str]]:
    """The sentences of the rules that a finding with this code can cite, by section."""
    _import_every_rule()
    sections: dict[str, list[str]] = {}
    for sentence in sorted((each for each in SENTENCES if each.code == code), key=_place):
        sections.setdefault(sentence.source, []).append(sentence.text)
    return sections


@cache
def _import_every_rule() -> None:
    """A condition is recorded as its module is imported, which a rule set may put off."""
    for package in map(import_module, BUILT_IN.values()):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)


def _place(sentence: Sentence) -> tuple[str, str]:
    """Section 3.2 comes before 3.10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(4), sentence.source), sentence.module
