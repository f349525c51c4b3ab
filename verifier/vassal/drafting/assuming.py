"""What is assumed of a game that has no scenario, or only a draft; and what else could have been."""

from collections.abc import Iterator, Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.text.prose import listing
from verifier.vassal.drafting.map import FILL_IN, lacks_terrain
from verifier.vassal.drafting.scenario import ORDER_OPEN, PLACE_OPEN, DraftScenario
from verifier.vassal.mapping import NameMapping

_PLACEMENTS = ("hex", "setup", "enters", "carried_by")
NO_SCENARIO = "no scenario was given, so nothing vouches for the forces, their set-up or the special rules"


def is_open(scenario: Raw) -> bool:
    """Whether it is a draft that leaves something for the logs to decide."""
    return scenario.get("note") == ORDER_OPEN or bool(open_units(scenario))


def open_units(scenario: Raw) -> list[str]:
    return [
        unit["id"]
        for unit in scenario["units"]
        if unit.get("note") in (PLACE_OPEN, FILL_IN) and ("setup" in unit or "enters" in unit)
    ]


def completed(scenario: Raw, mapping: NameMapping, fresh: DraftScenario) -> dict[str, Any]:
    """A draft, with what it left open as a fresh one from the logs has it."""
    value = dict(scenario)
    is_unordered = scenario.get("note") == ORDER_OPEN and "start" not in scenario
    if is_unordered and fresh.has_order and sorted(scenario["sides"]) == sorted(fresh.order.sides):
        value |= {key: fresh.value[key] for key in ("sides", "start") if key in fresh.value}
    own_ids = {name: mapping.pieces.get(piece) or name for piece, name in fresh.pieces.items()}
    redrafted = {own_ids[unit["id"]]: unit for unit in fresh.value["units"]}
    sides = {unit["id"]: unit["side"] for unit in scenario["units"]}
    opened, value["units"] = set(open_units(scenario)), []
    for unit in scenario["units"]:
        new = redrafted.get(unit["id"], {}) if unit["id"] in opened else {}
        place = {key: new[key] for key in _PLACEMENTS if key in new}
        if "carried_by" in place:
            place["carried_by"] = own_ids[place["carried_by"]]
        is_same = new.get("counter") == unit.get("counter") and new.get("side") == unit["side"]
        if is_same and sides.get(place.get("carried_by", unit["id"])) == unit["side"]:
            value["units"].append({key: each for key, each in unit.items() if key not in _PLACEMENTS} | place)
        else:
            value["units"].append(unit)
    return with_free_entry(value, opened)


def with_free_entry(scenario: Raw, units: set[str] | None = None) -> dict[str, Any]:
    """The wheel may have been ahead when these units entered, so none is held to the turn that it showed."""
    turn = scenario.get("start", {}).get("turn", 1)

    def freed(unit: Raw) -> Raw:
        is_free = "enters" in unit and (units is None or unit["id"] in units)
        return {**unit, "enters": {**unit["enters"], "turn": turn}} if is_free else unit

    return {**scenario, "units": list(map(freed, scenario["units"]))}


def alternatives(draft: DraftScenario) -> Iterator[Raw]:
    """Changes to the draft that the files leave just as possible. An error that one removes is no error."""
    options = draft.value.get("options", {})
    if not lacks_terrain(draft.value):
        for season in draft.rules.board_reading().other_seasons:
            if options != season | options:
                yield {"options": {**season, **options}}
    if draft.as_stacked != draft.value["units"]:  # what is carried may have changed hands before it moved
        yield {"units": draft.as_stacked}
    if not draft.order.is_stated and "start" not in draft.value:
        yield {"sides": draft.order.sides[::-1]}
    if draft.order.start.phase != draft.rules.phases[0]:  # the wheel may have been ahead
        yield {"start": draft.order.start._replace(phase=draft.rules.phases[0])._asdict()}


def assumptions(draft: DraftScenario, scenario: Raw) -> Sequence[str]:
    """Of a game that is judged by `scenario`: the draft or an alternative."""
    told = []
    if lacks_terrain(scenario):
        told.append(
            "terrain: none, for a board that was not read; give the folder of your boards with --boards"
        )
    if draft.lacking:
        told.append(
            f'not followed, as the rules have no such counter: {listing(draft.lacking)}; see "counters"'
        )
    told += draft.assumed
    if scenario["sides"] != draft.value["sides"]:
        told.append(f"order of play: {scenario['sides'][0]} is first after all, as that fits the play better")
    if _carriers(scenario) != _carriers(draft.value):
        told.append("who carries what: as first stacked after all, as that fits the play better")
    if start := scenario.get("start"):
        told.append(f'start: turn {start["turn"]}, {start["side"]} {start["phase"]}; state it with "start"')
    if any("hex" in unit for unit in scenario["units"]):
        told.append('set-up: the first position is allowed; state the areas with "setup"')
    told += draft.rules.board_reading().unstated_options(scenario.get("options", {}), scenario["sides"])
    told.append('no last turn, victory conditions or special rules; state "turns", "victory" and "options"')
    told.append(
        "to state any of these: verifier draft LOGS -o FILE, edit that, and check with --scenario FILE"
    )
    return told


def _carriers(scenario: Raw) -> list[str | None]:
    return [unit.get("carried_by") for unit in scenario["units"]]


def left_to_logs(written: Raw, scenario: Raw) -> Iterator[str]:
    """What is on trust, since a draft left it open. `scenario` is the draft as it was completed."""
    if (written["sides"], written.get("start")) != (scenario["sides"], scenario.get("start")):
        yield (
            f"the order of play was taken from the logs, with {scenario['sides'][0]} first; "
            'state it with "sides" and "start", and delete the draft\'s first note'
        )
    if units := [unit["id"] for unit in written["units"] if unit.get("note") == PLACE_OPEN]:
        yield f"the set-up or entry of {listing(units)} was taken from the logs, as the draft leaves it open"
