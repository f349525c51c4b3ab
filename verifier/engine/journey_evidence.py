"""The evidence of a journey: its path, its running cost, and the step at which it went wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

from verifier.engine.codes import MOVE_ALLOWANCE
from verifier.engine.evidence import Leg, Overlay, Track
from verifier.engine.routes import Mover, Step
from verifier.engine.travel import Trip
from verifier.hexes.coordinates import adjacent
from verifier.text.prose import halves


def trip_evidence(mover: Mover[Any], trip: Trip, spent: int = 0) -> Iterator[Overlay]:
    """The costs are those of the unit that is short of points, or else of the first."""
    steps = trip.steps or trip.attempt
    shortfall = mover.shortfall(steps) if steps else None
    is_overspent = bool(shortfall and shortfall.rule is MOVE_ALLOWANCE)
    short = shortfall.facts.get("unit") if shortfall and is_overspent else None
    payer = next((unit for unit in mover.units if unit.id == short), mover.units[0])
    wrong = _first_wrong(mover, steps, is_overspent)
    spent += mover.spent_before(payer)
    legs: list[Leg] = []
    for index, step in enumerate(mover.steps_of(payer, steps)):
        spent += step.cost
        place = step.hex if step.hex is not None else legs[-1].hex if legs else mover.origin
        if place is None:
            continue
        leg = Leg(place, halves(spent) if step.charges else str(index + 1), index == wrong)
        if legs and legs[-1].hex == place:  # a manoeuvre on the spot
            leg = leg._replace(is_faulty=legs.pop().is_faulty or leg.is_faulty)
        legs.append(leg)
    here = legs[-1].hex if legs else mover.origin
    unjudged = () if trip.attempt else trip.tokens[len(steps) :]
    for token in unjudged:
        if not isinstance(token, str):
            is_known = here is not None and adjacent(here, token)
            is_faulty = bool(trip.faults) and not (is_known or any(leg.is_faulty for leg in legs))
            legs.append(Leg(token, "?", is_faulty, is_known))
            here = token
    if legs:
        yield from mover.surroundings([leg.hex for leg in legs])
        yield Track(mover.origin, legs)


def _first_wrong(mover: Mover[Any], steps: Sequence[Step], is_overspent: bool) -> int | None:
    for index, step in enumerate(steps):
        shortfall = mover.shortfall(steps[: index + 1]) if is_overspent else None
        if step.faults or (shortfall and shortfall.rule is MOVE_ALLOWANCE):
            return index
    return None
