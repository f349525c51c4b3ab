"""Makes the logs in samples/vasl: python -m trials.vasl.samples"""

import json
import shutil

from tests.support.paths import ROOT
from trials.vasl.writer import write_game

FOLDER = ROOT / "samples/vasl"
SCENARIO = FOLDER / "lane.scenario.json"
_SEED = 3  # of the players' words


def _phase(turn, side, phase):
    return {"type": "phase", "turn": turn, "side": side, "phase": phase}


def _fire(units, target, *dice, **more):
    return {"type": "fire", "units": units, "target": target, "dice": list(dice), **more}


def _check(unit, purpose, *dice, **more):
    return {"type": "roll", "units": unit, "for": purpose, "dice": list(dice), **more}


def _go(kind, units, *path, **more):
    return {"type": kind, "units": units, "path": list(path), **more}


def _entries(is_disputed):
    def planted(fault):
        return {"x-planted": fault}

    yield _phase(1, "american", "prep-fire")
    yield _fire(["US3", "US-MMG"], "E3", 5, 4)
    yield _phase(1, "american", "movement")
    yield _go("move", ["US1", "USL"], "C4", "D3")
    yield _fire(["GE1", "GE-LMG"], "D3", 6, 5)
    yield _check("USL", "morale", 2, 3)
    yield _check("US1", "morale", 5, 4)
    yield _go("move", "US2", "C2", "D2")
    if is_disputed:
        yield _go("move", "US3", "C5", **planted("move-after-prep-fire"))
    yield _phase(1, "american", "advancing-fire")
    if is_disputed:
        yield _fire("US2", "E3", 5, 3, claims={"drm": 0, "result": "PTC"}, **planted("hedge-wrongly-denied"))
        yield _check("GE1", "ptc", 6, 4)
    else:
        yield _fire("US2", "E3", 5, 3)
    yield _phase(1, "american", "rout")
    yield _go("rout", "US1", "C4", "B3")
    if not is_disputed:  # a pinned squad cannot interdict
        yield _check("US1", "interdiction", 1, 3)
    yield _phase(1, "american", "advance")
    yield {"type": "advance", "units": "USL", "to": "D2"}
    yield _phase(1, "german", "prep-fire")
    yield _fire(["GE1", "GE-LMG"], "D2", 4, 5)
    yield _check("USL", "morale", 1, 4)
    if is_disputed:
        yield _check("US2", "morale", 6, 4, claims={"result": "pass"}, **planted("failed-check-ignored"))
    else:
        yield _check("US2", "morale", 6, 4)
    yield _phase(1, "german", "movement")
    yield _go("move", ["GE2", "GEL"], "F3", "E4")


def sample_log(name):
    """As JSON. The name is clean or disputed."""
    entries = list(_entries(is_disputed=name == "disputed"))
    return {"version": 1, "scenario": json.loads(SCENARIO.read_bytes()), "entries": entries}


def write_sample(name, folder):
    return write_game(sample_log(name), folder, "talkative", _SEED)


if __name__ == "__main__":
    for each in ("clean", "disputed"):
        shutil.rmtree(FOLDER / each, ignore_errors=True)
        write_sample(each, FOLDER / each)
