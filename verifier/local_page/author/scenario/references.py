"""Where a scenario names its sides, its units and its areas."""

from collections.abc import Iterator

from verifier.engine.authoring import Authoring
from verifier.engine.entries import Raw
from verifier.findings import Pointer
from verifier.local_page.author.pointers import items_at, keys_at, value_at

COUNTED_PARTS = ("control", "exit", "losses", "forces", "clear", "taken")
AREA_KEYS = ("hexes", "buildings", "places")
SETUP, ENTERS = "setup", "enters"


def conditions_in(scenario: Raw) -> list[Pointer]:
    return [at for at, each in items_at(scenario, ("victory", "conditions")) if isinstance(each, dict)]


def parts_within(scenario: Raw, at: Pointer) -> Iterator[Pointer]:
    """Those of a victory condition that count something, however deep they lie."""
    yield from ((*at, key) for key in keys_at(scenario, at) if key in COUNTED_PARTS)
    for steps in (("all",), ("any",), ("not",), ("if",), ("score", "sum")):
        for inner, _ in items_at(scenario, (*at, *steps)):
            yield from parts_within(scenario, inner)


def lists_of_units(scenario: Raw, authoring: Authoring) -> Iterator[Pointer]:
    """Each is an id, or a list of them."""
    for condition in conditions_in(scenario):
        yield from ((*part, "units") for part in parts_within(scenario, condition))
    yield from ((*at, "units") for at, _ in items_at(scenario, ("special_rules",)))
    yield from (("options", key) for key in authoring.options_listing_units)


def mentions_of_units(scenario: Raw, authoring: Authoring) -> list[tuple[Pointer, str]]:
    places = list(lists_of_units(scenario, authoring))
    if authoring.holder_key:
        places += ((*at, authoring.holder_key) for at, _ in items_at(scenario, ("units",)))
    return _names_in(scenario, places)


def mentions_of_sides(scenario: Raw, authoring: Authoring) -> list[tuple[Pointer, str]]:
    """As values. `objects_by_side` has those that are keys."""
    places: list[Pointer] = [("sides",), ("start", "side"), ("victory", "otherwise")]
    places += ((*at, "side") for at, _ in items_at(scenario, ("units",)))
    for at in conditions_in(scenario):
        places += [(*at, "side"), (*at, "only", "side")]
    places += (("options", key) for key in authoring.options_listing_sides)
    for key in authoring.objects_of_sides:
        places += ((key, name) for name in keys_at(scenario, (key,)))
    return _names_in(scenario, places)


def objects_by_side(scenario: Raw, authoring: Authoring) -> list[Pointer]:
    places = [("victory", "control"), *(("options", key) for key in authoring.options_by_side)]
    return [at for at in places if isinstance(value_at(scenario, at), dict)]


def _names_in(scenario: Raw, places: list[Pointer]) -> list[tuple[Pointer, str]]:
    return [(at, name) for each in places for at, name in items_at(scenario, each) if isinstance(name, str)]
