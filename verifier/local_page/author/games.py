"""Which game a map is drawn for. The format does not say, since one map can serve several."""

from typing import Any

from verifier.engine.ruleset import RuleSet
from verifier.rules import built_in_rule_sets, find_rule_set, rule_set_names
from verifier.text.spelling import lowered

GAME_NOTE = "x-rules"


def rules_named(name: object) -> RuleSet | None:
    try:
        return find_rule_set(lowered(name)) if isinstance(name, str) else None
    except Exception:  # a plug-in is somebody else's code; the lint of a scenario gives the cause
        return None


def all_rule_sets() -> list[RuleSet]:
    return list(filter(None, map(rules_named, rule_set_names())))


def title_of_game(rules: RuleSet) -> str:
    return rules.authoring().title or rules.name


def game_of_map(value: dict[str, Any]) -> RuleSet:
    """The one that its note names, or else the one that has most of its kinds of terrain."""
    if rules := rules_named(value.get(GAME_NOTE)):
        return rules
    groups = (value.get(key) for key in ("terrain", "hexsides"))
    kinds = {kind for group in groups if isinstance(group, dict) for kind in group}
    grid = value.get("grid")
    numbering = grid.get("numbering") if isinstance(grid, dict) else "asl"

    def fit(rules: RuleSet) -> tuple[int, bool]:
        return len(kinds & {*rules.terrain, *rules.hexsides}), rules.authoring().grid[
            "numbering"
        ] == numbering

    best = max(built_in_rule_sets(), key=fit)
    return best if fit(best)[0] == len(kinds) else max(all_rule_sets(), key=fit)
