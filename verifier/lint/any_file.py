"""What a log's players are told too: terrain that does not count, and the usual fixes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from verifier.engine import codes
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.ruleset import RuleSet
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.maps.codes import UNKNOWN_HEX
from verifier.maps.hexmap import HexMap, without_remarks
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
    if fix is None or "fix" in fault.facts:
        return fault
    return fault.with_fix(fix, in_json=fault.rule is codes.UNKNOWN_SIDE)


def first_of_each(*lints: Iterable[Fault]) -> list[Fault]:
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
    doubled = _two_terrains(document, hexmap, rules.terrain if rules else None)
    return first_of_each(_ignored_terrain(hexmap, rules) if rules else (), doubled)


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


def _two_terrains(document: Raw, hexmap: HexMap, ranking: Sequence[str] | None) -> Iterator[Fault]:
    """`ranking` is a rule set's terrain, in which the later kind counts. A map by itself has none."""
    written = without_remarks(document.get("terrain", NOTHING))
    kinds = [*written] if ranking is None else [kind for kind in reversed(ranking) if kind in written]
    first_kind: dict[Hex, str] = {}
    for kind in kinds:
        doubled = first_kind.keys() & hexmap.terrain[kind]
        for index, name in enumerate(written[kind]):
            if not doubled:
                break
            if (place := hexmap.grid.find(name)) is not None and place in doubled:
                doubled.remove(place)
                other, shown = first_kind[place], hexmap.grid.names[place]
                counts = "only one counts" if ranking is None else f"only {quote(other)} counts"
                message = f"{shown} is both {quote(other)} and {quote(kind)}, but {counts}"
                fault = codes.TWO_TERRAINS.fault(message, ("terrain", kind, index), hex=shown)
                yield fault.with_fix(f"remove {shown} from one of the two lists")
        if doubled:  # the list gives them in words
            shown = listing(hexmap.grid.names[place] for place in sorted(doubled))
            message = f"{quote(kind)} is given to {shown}, and so is another terrain, but only one counts"
            yield codes.TWO_TERRAINS.fault(message, ("terrain", kind)).with_fix(
                'leave them out with "except"', in_json=True
            )
        first_kind = dict.fromkeys(hexmap.terrain[kind], kind) | first_kind
