"""The rule sets, each imported only when a scenario names it."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # --help reads this package, and must not wait for the engine
    from verifier.engine.ruleset import RuleSet

BUILT_IN = {"1812": "verifier.rules.russia_1812", "aslsk": "verifier.rules.starter_kit"}
_ENTRY_POINT_GROUP = "verifier.rules"


def built_in_rule_sets() -> "Iterator[RuleSet]":
    for package in BUILT_IN.values():
        yield import_module(package).RULES


def find_rule_set(name: str) -> "RuleSet | None":
    if name in BUILT_IN:
        rules: RuleSet = import_module(BUILT_IN[name]).RULES
        return rules
    from importlib.metadata import entry_points  # scanning them doubles the start-up

    from verifier import kit
    from verifier.rules.plug_in import fitted

    for point in entry_points(group=_ENTRY_POINT_GROUP, name=name):
        given = point.load()
        if not isinstance(given, kit.RuleSet) or given.name != name:
            raise TypeError(f'{point.value} is not an instance of kit.RuleSet with the name "{name}"')
        return fitted(given)
    return None


def rule_set_names() -> list[str]:
    from importlib.metadata import entry_points

    return [*BUILT_IN, *sorted(entry_points(group=_ENTRY_POINT_GROUP).names - set(BUILT_IN))]
