"""Games whose players name units by hex and by counter."""

from tests.support.games import formation, hedge_map
from tests.support.orders import campaign


def piece(name, counter, place, **more):
    side = "german" if name.startswith("GE") else "american"
    where = {"carried_by": place} if place[:2] in ("GE", "US") else {"hex": place}
    return {"id": name, "side": side, "counter": counter, **where, **more}


def village(*more, **changes):
    """Board y, all open ground. The Germans move first."""
    grid = {"numbering": "asl", "columns": 33, "rows": 10, "board": "y"}
    units = [
        piece("GE1", "4-6-7", "K6"),
        piece("GEmg", "lmg", "GE1"),
        piece("GE2", "4-6-7", "N6"),
        piece("GE3", "4-6-7", "N6"),
        piece("GEldr", "8-1", "N6"),
        piece("GE4", "4-6-7", "K4"),
        piece("GE5", "4-4-7", "K5"),
        piece("US1", "7-4-7", "M6"),
        piece("US2", "7-4-7", "M4"),
        piece("USsgt", "8-1", "M4"),
        piece("US3", "6-6-6", "B7"),
        piece("USlt", "8-1", "B7"),
        piece("USmg", "lmg", "US3"),
        *more,
    ]
    return {
        "version": 1,
        "rules": "aslsk",
        "map": hedge_map(grid=grid, terrain={}, hexsides={}),
        "sides": ["german", "american"],
        "units": units,
    } | changes


def front(*more):
    """F1 and F2 are in 0303, F3 in 0101, and R1 in 0504."""
    scenario = campaign()
    scenario["units"] += [
        formation("F4", "0304", type="cavalry", strength=2, movement=5),
        formation("F5", "0304"),
        formation("F6", "0404"),
        formation("F7", "0403"),
        *more,
    ]
    return scenario
