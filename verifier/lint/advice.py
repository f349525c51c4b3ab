"""Runs the lints, and words the fixes for codes that a log's entries share with a scenario."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from verifier.engine import codes
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.game import Game
from verifier.engine.ruleset import RuleSet
from verifier.findings import Fault
from verifier.lint.forces import late_reinforcements
from verifier.lint.lists import map_repeats, scenario_repeats, two_terrains
from verifier.lint.rivers import Waters
from verifier.lint.totals import empty_sides
from verifier.maps.codes import UNKNOWN_HEX
from verifier.maps.hexmap import HexMap
from verifier.text.prose import listing, quote

MOST_OF_A_KIND = 100

_FIXES = {
    UNKNOWN_HEX: "correct the name, or change the map so that it has this hex",
    codes.UNKNOWN_SIDE: 'write one of the names in "sides"',
    codes.ENEMY_HEX: "start the units of one side in another hex",
    codes.STACKING: "start some of them in another hex",
}


def with_usual_fix(fault: Fault) -> Fault:
    """For a fault in a scenario or map. In an entry the same code is a player's, and has no such cure."""
    fix = _FIXES.get(fault.rule)
    return fault.with_fix(fix) if fix and "fix" not in fault.facts else fault


def _first_of_each(*lints: Iterable[Fault]) -> list[Fault]:
    found = []
    for lint in lints:
        faults = list(islice(lint, MOST_OF_A_KIND + 1))
        if len(faults) > MOST_OF_A_KIND:
            faults.pop()
            faults[-1] = faults[-1]._replace(message=f"{faults[-1].message} (more like this are not listed)")
        found += faults
    return found


def terrain_warnings(document: Raw, hexmap: HexMap, rules: RuleSet | None) -> list[Fault]:
    """Where the game is not played on the map as it is written, which its players should know too."""
    doubled = two_terrains(document, hexmap, rules.terrain if rules else None)
    return _first_of_each(_ignored_terrain(hexmap, rules) if rules else (), doubled)


def _ignored_terrain(hexmap: HexMap, rules: RuleSet) -> Iterator[Fault]:
    features = (
        ("terrain", hexmap.terrain, rules.terrain),
        ("hexsides", hexmap.hexsides, rules.hexsides),
        ("levels", NOTHING if rules.has_levels else {"1": hexmap.levels}, ()),
    )
    for key, present, known in features:
        for kind, places in present.items():
            if places and kind not in known:
                what = "hills" if key == "levels" else quote(kind)
                message = f"the {rules.name} rules have no {what}, which is ignored"
                other = f", or use {listing(map(quote, known), 'or')}" if known else ""
                yield codes.IGNORED_TERRAIN.fault(message, (key, kind)).with_fix(f"remove the list{other}")


def map_advice(document: Raw, hexmap: HexMap, rules: RuleSet | None) -> list[Fault]:
    lints = [map_repeats(document, hexmap.grid.whole)]
    if rules is None or "river" in rules.hexsides:
        waters = Waters(document, hexmap.grid)
        lints += waters.gaps(), waters.stray_bridges()
    return _first_of_each(*lints)


def scenario_advice(game: Game[Any], rules: RuleSet) -> list[Fault]:
    scenario = game.scenario
    common = scenario_repeats(scenario), empty_sides(scenario), late_reinforcements(scenario)
    return _first_of_each(*common, *rules.lints(game))
