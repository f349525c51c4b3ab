"""The part of a scenario that is the same in every game."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.codes import BAD_SCENARIO, DUPLICATE_UNIT, UNKNOWN_SIDE
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.position import Deployment
from verifier.engine.sequence import Calendar, Moment
from verifier.engine.victory_terms import Terms, read_terms
from verifier.errors import FaultError
from verifier.findings import Fault, Pointer
from verifier.maps.hexmap import HexMap, each_named, hex_named
from verifier.text.prose import listing, quote, suggestion
from verifier.text.spelling import folded, lowered, trimmed


class Scenario(NamedTuple):
    map: HexMap
    calendar: Calendar
    start: Moment
    last_turn: int | None
    last_side: str  # the side whose player turn ends the last turn
    terms: Terms | None  # of victory
    deployments: tuple[Deployment, ...]  # in the order of the document's units
    document: Raw  # for the keys that belong to the rule set

    @property
    def last_moment(self) -> Moment | None:
        return Moment(self.last_turn, self.last_side, self.calendar.phases[-1]) if self.last_turn else None

    def is_over_by(self, moment: Moment) -> bool:
        if not self.last_turn or moment.turn < self.last_turn:
            return False
        sides = self.calendar.sides
        return moment.turn > self.last_turn or sides.index(moment.side) > sides.index(self.last_side)


def side_named(sides: Sequence[str], name: str, at: Pointer) -> str:
    side = name if name in sides else lowered(name)
    if side not in sides:
        # As for an SS that was a sharp s.
        if alike := [each for each in sides if folded(each) == folded(side)]:
            return alike[0]
        message = f"{quote(name)} is not a side: the sides are {listing(sides)}{suggestion(name, sides)}"
        raise FaultError(UNKNOWN_SIDE.fault(message, at))
    return side


def build_scenario(document: Raw, hexmap: HexMap, phases: Sequence[str], faults: list[Fault]) -> Scenario:
    """Build the scenario of a document that fits the schema. What is added to `faults` gets a stand-in."""
    sides = tuple(map(lowered, document["sides"]))
    if len(set(sides)) < len(sides):
        faults.append(BAD_SCENARIO.fault(f"both sides are called {quote(sides[0])}", ("sides", 1)))
    given = document.get("start", NOTHING)
    start = Moment(
        given.get("turn", 1),
        _side_or_first(sides, given.get("side", sides[0]), ("start", "side"), faults),
        given.get("phase", phases[0]),
    )
    last_turn = document.get("turns")
    if last_turn is not None and start.turn > last_turn:
        message = f"play starts in turn {start.turn}, after the last turn, which is {last_turn}"
        faults.append(BAD_SCENARIO.fault(message, ("start", "turn")))
    deployments = []
    first_with: dict[str, int] = {}
    for index, unit in enumerate(document["units"]):
        deployment = _deployment(unit, ("units", index), sides, hexmap, faults)
        first = first_with.setdefault(deployment.id, index)
        if first != index:
            message = f"units {first + 1} and {index + 1} both have the id {quote(deployment.id)}"
            fault = DUPLICATE_UNIT.fault(message, ("units", index, "id"))
            faults.append(fault.with_fix("give this one an id of its own, or remove it if it is a copy"))
            deployment = deployment._replace(id=f"{deployment.id} (unit {index + 1})")
        deployments.append(deployment)
    last_side = sides[0] if document.get("half_turn") else sides[-1]
    if last_turn is None and document.get("half_turn"):
        faults.append(
            BAD_SCENARIO.fault('"half_turn" halves the last turn, so it needs "turns"', ("half_turn",))
        )
    if (start.turn, start.side) == (last_turn, sides[-1]) and start.side != last_side:
        message = f"play starts with the {start.side} half of turn {last_turn}, which is not played"
        faults.append(BAD_SCENARIO.fault(message, ("start",)))
    terms = None
    if "victory" in document:
        terms = read_terms(
            document["victory"], hexmap.grid, lambda name, at: _side_or_first(sides, name, at, faults), faults
        )
    calendar = Calendar(sides, phases)
    return Scenario(hexmap, calendar, start, last_turn, last_side, terms, tuple(deployments), document)


def _side_or_first(sides: Sequence[str], name: str, at: Pointer, faults: list[Fault]) -> str:
    try:
        return side_named(sides, name, at)
    except FaultError as error:
        faults += error.faults
        return sides[0]


def _deployment(
    unit: Raw, at: Pointer, sides: Sequence[str], hexmap: HexMap, faults: list[Fault]
) -> Deployment:
    side = _side_or_first(sides, unit["side"], (*at, "side"), faults)
    place = None
    if "hex" in unit:
        try:
            place = hex_named(hexmap.grid, unit["hex"], (*at, "hex"))
        except FaultError as error:
            faults += error.faults
    key = "enters" if "enters" in unit else "setup"
    later = unit.get(key, NOTHING)
    area = each_named(hex_named, hexmap.grid, later.get("hexes", ()), (*at, key, "hexes"), faults)
    if folded(side) != folded(unit["side"]):  # kept off the map, where it would seem to meet the enemy
        place, area = None, frozenset()
    return Deployment(trimmed(unit["id"]), side, place, area, later.get("turn"), unit.get("points"))
