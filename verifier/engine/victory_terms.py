"""A scenario's terms of victory, as stated."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from verifier.engine.codes import BAD_SCENARIO
from verifier.engine.entries import NOTHING, Raw, names
from verifier.findings import Fault, Pointer
from verifier.hexes.coordinates import Hex
from verifier.hexes.grid import Grid
from verifier.maps.hexmap import each_named, hex_named, without_remarks

Place = frozenset[Hex]  # one hex, or several that are controlled as one, such as a building


class VictoryCondition(NamedTuple):
    """One way to win. All the parts that it has must hold."""

    side: str
    immediate: bool  # it wins as soon as it holds, and not only when the game ends
    places: tuple[Place, ...]
    places_needed: int
    exits: frozenset[Hex]
    exit_points: int
    enemy_losses: int | None  # at least
    own_losses: int | None  # at most


class Terms(NamedTuple):
    conditions: tuple[VictoryCondition, ...]  # the first that holds decides
    otherwise: str | None
    first_control: Mapping[Hex, str]


def read_terms(raw: Raw, grid: Grid, side_named: Callable[[str, Pointer], str], faults: list[Fault]) -> Terms:
    conditions = []
    for index, each in enumerate(raw["conditions"]):
        at = ("victory", "conditions", index)
        conditions.append(_condition(each, at, grid, side_named(each["side"], (*at, "side")), faults))
    first_control: dict[Hex, str] = {}
    for name, hexes in without_remarks(raw.get("control", NOTHING)).items():
        where = ("victory", "control", name)
        side = side_named(name, where)
        for place in sorted(each_named(hex_named, grid, hexes, where, faults)):
            if first_control.setdefault(place, side) != side:
                faults.append(
                    BAD_SCENARIO.fault(f"both sides start in control of {grid.names[place]}", where)
                )
    otherwise = side_named(raw["otherwise"], ("victory", "otherwise")) if "otherwise" in raw else None
    return Terms(tuple(conditions), otherwise, first_control)


def _condition(raw: Raw, at: Pointer, grid: Grid, side: str, faults: list[Fault]) -> VictoryCondition:
    control, leaving, losses = (raw.get(key, NOTHING) for key in ("control", "exit", "losses"))
    listed = (
        each_named(hex_named, grid, names(place), (*at, "control", "places", index), faults)
        for index, place in enumerate(control.get("places", ()))
    )
    known = len(faults)
    places = tuple(dict.fromkeys(listed))
    needed = control.get("at_least", len(places))
    if needed > len(places) and len(faults) == known:
        message = f"{side} must control {needed} places, but only {len(places)} are listed"
        faults.append(BAD_SCENARIO.fault(message, (*at, "control", "at_least")))
    if not (places or leaving or without_remarks(losses)):
        faults.append(BAD_SCENARIO.fault('a victory condition needs "control", "exit" or "losses"', at))
    immediate = raw.get("when") == "immediately"
    if immediate and "own_at_most" in losses and not (places or leaving or "enemy_at_least" in losses):
        message = f'{side} would win before play begins: "own_at_most" alone cannot win immediately'
        faults.append(BAD_SCENARIO.fault(message, (*at, "when")))
    return VictoryCondition(
        side,
        immediate,
        places,
        needed,
        each_named(hex_named, grid, leaving.get("hexes", ()), (*at, "exit", "hexes"), faults),
        leaving.get("at_least", 0),
        losses.get("enemy_at_least"),
        losses.get("own_at_most"),
    )
