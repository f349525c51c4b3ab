"""Small games to start a test from. Each call gives a fresh copy."""


def river_map(**changes):
    return {
        "version": 1,
        "grid": {"numbering": "ccrr", "columns": 8, "rows": 6},
        "terrain": {"fortress": ["0505"]},
        "hexsides": {"river": ["0403-0503", "0403-0504"], "bridge": ["0402-0503"]},
    } | changes


def formation(name, place, **changes):
    side = "french" if name.startswith("F") else "russian"
    return {
        "id": name,
        "side": side,
        "type": "infantry",
        "strength": 6,
        "movement": 3,
        "hex": place,
    } | changes


def river_scenario(**changes):
    return {
        "version": 1,
        "rules": "1812",
        "map": river_map(),
        "sides": ["french", "russian"],
        "options": {"river_minimum": "after-doubling"},
        "units": [formation("F1", "0203"), formation("F2", "0101"), formation("R1", "0503", strength=2)],
    } | changes


def river_log(*entries, **changes):
    """With no entries given: a legal move, then an attack over the river at 6 against 4, which is 150%."""
    played = entries or (
        {"type": "move", "units": "F1", "path": ["0303", "0403"]},
        {"type": "phase", "phase": "combat", "side": "french"},
        {"type": "attack", "units": "F1", "target": "0503"},
    )
    return {"version": 1, "scenario": river_scenario(), "entries": list(played)} | changes


def hedge_map(**changes):
    return {
        "version": 1,
        "grid": {"numbering": "asl", "columns": 9, "rows": 8},
        "terrain": {"orchard": ["C5"], "woods": ["G2"]},
        "hexsides": {"hedge": ["C2-C3"]},
    } | changes


def hedge_log(*entries):
    """With no entries given: the American reaches the hedge first, and the German claims it."""
    scenario = {
        "version": 1,
        "rules": "aslsk",
        "map": hedge_map(),
        "sides": ["american", "german"],
        "start": {"phase": "movement"},
        "units": [
            {"id": "A", "side": "american", "counter": "6-6-6", "hex": "C4"},
            {"id": "G", "side": "german", "counter": "4-6-7", "hex": "C1"},
        ],
    }
    played = entries or (
        {"type": "move", "units": "A", "path": ["C3"]},
        {"type": "advantage", "side": "german", "hexside": "C2-C3"},
    )
    return {"version": 1, "scenario": scenario, "entries": list(played)}
