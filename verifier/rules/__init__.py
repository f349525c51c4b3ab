"""Private. The rule sets, each imported only when a scenario names it."""

from importlib import import_module

from verifier.engine.ruleset import RuleSet

BUILT_IN = {"1812": "verifier.rules.russia_1812", "aslsk": "verifier.rules.starter_kit"}
_ENTRY_POINT_GROUP = "verifier.rules"


def find_rule_set(name: str) -> RuleSet | None:
    rules: RuleSet | None = None
    if name in BUILT_IN:
        rules = import_module(BUILT_IN[name]).RULES
    else:
        from importlib.metadata import entry_points  # scanning them doubles the start-up

        for point in entry_points(group=_ENTRY_POINT_GROUP, name=name):
            rules = point.load()
            if getattr(rules, "name", None) != name or not hasattr(rules, "entry_types"):
                raise TypeError(f'{point.value} is not an instance of RuleSet with the name "{name}"')
    return rules


def rule_set_names() -> list[str]:
    from importlib.metadata import entry_points

    return [*BUILT_IN, *sorted(entry_points(group=_ENTRY_POINT_GROUP).names - set(BUILT_IN))]
