"""Says what a kind of terrain that the format lacks may mean, and whether the game has any such thing."""

from collections.abc import Sequence

from verifier.engine.ruleset import RuleSet
from verifier.findings import Fault
from verifier.maps.codes import UNKNOWN_TERRAIN
from verifier.text.prose import listing, nearest, quote
from verifier.text.spelling import folded


def _kinds(rules: RuleSet, key: str) -> tuple[str, ...]:
    return rules.terrain if key == "terrain" else rules.hexsides


def _kind_meant(key: str, written: str, rule_sets: Sequence[RuleSet]) -> str | None:
    known = [kind for rules in rule_sets for kind in _kinds(rules, key)]
    if slip := nearest(written, known):
        return slip
    for advice in filter(None, (rules.advice() for rules in rule_sets)):
        for kind, words in advice.synonyms.items():
            if kind in known and folded(written) in words:
                return kind
    return None


def with_terrain_explained(fault: Fault, rules: RuleSet | None, built_in: Sequence[RuleSet]) -> Fault:
    """A map by itself has no `rules`, and may be for any that are built in. Other faults are left alone."""
    if fault.rule is not UNKNOWN_TERRAIN or fault.at[0] not in ("terrain", "hexsides"):
        return fault
    key, written = map(str, fault.at)
    candidates = [rules] if rules else built_in
    meant = _kind_meant(key, written, [*candidates, *built_in])
    if meant is None:
        return fault
    having = [each.name for each in candidates if meant in _kinds(each, key)]
    lacking = listing(each.name for each in candidates if each.name not in having)
    message, fix = f"unknown key {quote(written)} in {quote(key)}", f"write {quote(meant)}"
    if not having:
        message, fix = f"{message}: {lacking} has no {meant}", "remove the list"
    elif lacking:
        message += f"; did you mean {quote(meant)}? {lacking} has no {meant}"
        fix += f" for {listing(having, 'or')}; for {lacking}, remove the list"
    else:
        message += f"; did you mean {quote(meant)}?"
    return UNKNOWN_TERRAIN.fault(message, fault.at).with_fix(fix, in_json=bool(having))
