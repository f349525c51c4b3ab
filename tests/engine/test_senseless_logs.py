"""Logs come from opponents: whatever fits the schema must be judged, however little sense it makes."""

import random
from dataclasses import replace

import pytest

import verifier
from verifier.judging.queries import account_of
from verifier.loading.game_file import load_file

PHASES = [
    "rally", "prep-fire", "movement", "defensive-fire", "advancing-fire", "rout", "advance", "close-combat",
]  # fmt: skip
SIDES = ["american", "german"]
HEXES = [f"{column}{row}" for column in "ABCD" for row in (1, 2, 3, 4)]
WORDS = ["start", "stop", "left", "right", "delay", "button-up", "open-up"]
MARKS = [
    "pinned", "cx", "dm", "melee", "wounded", "prep-fire", "first-fire", "final-fire", "malfunctioned",
    "placed", "bogged", "mired", "immobilised", "motion", "buttoned-up", "crew-exposed", "exited",
]  # fmt: skip
RESULTS = [
    "-", "PTC", "NMC", "2MC", "K/2", "1KIA", "3KIA", "hit", "miss", "critical", "pass", "fail", "pinned",
    "broken", "reduced", "replaced", "eliminated", "wounded", "malfunctioned", "rallied", "freed", "mired",
    "8-1", "nonsense",
]  # fmt: skip
INFANTRY = {
    "american": ["6-6-6", "5-3-6", "3-4-6", "2-2-7", "9-1", "6+1"],
    "german": ["4-6-7", "8-3-8", "4-3-6", "2-4-7", "10-2", "8-0"],
}
WEAPONS = ["lmg", "hmg", "dc", "ft", "mortar-50", "gun", "piat"]
VEHICLES = ["fully-tracked", "armored-car"]
MAP = {
    "version": 1,
    "grid": {"numbering": "asl", "columns": 4, "rows": 4},
    "terrain": {"woods": ["B2", "D4"], "stone-building": ["C3"], "orchard": ["A3"], "grain": ["C1"]},
    "hexsides": {"hedge": ["B1-C2", "C2-C3", "B3-C4"], "road": ["A2-B2", "B2-C2", "C2-D2"]},
    "levels": {"1": ["D1", "D2"]},
}
VICTORY = {
    "conditions": [
        {"side": "american", "when": "immediately", "exit": {"hexes": ["A1", "B2"], "at_least": 9}},
        {"side": "german", "control": {"places": ["B2", ["C3", "C2"]]}, "losses": {"own_at_most": 4}},
    ]
}


def army(rng, side, hexes):
    units = []
    for index in range(5):
        place = rng.choice(hexes)
        later = [{"enters": {"turn": 1, "hexes": hexes}}, {"setup": {"hexes": hexes}}]
        where = rng.choice(later) if rng.random() < 0.15 else {"hex": place}
        unit = {"id": f"{side[0]}{index}", "side": side, **where}
        if not index:
            units.append(unit | {"counter": rng.choice(VEHICLES), "mp": 12, "unreliable": rng.random() < 0.5})
            continue
        status = "broken" if rng.random() < 0.2 else "good-order"
        units.append(unit | {"counter": rng.choice(INFANTRY[side][index // 4 * 4 :]), "status": status})
        if rng.random() < 0.7:
            held = {"carried_by": unit["id"]} if rng.random() < 0.75 else {"hex": place}
            units.append({"id": f"{unit['id']}w", "side": side, "counter": rng.choice(WEAPONS), **held})
    return units


def senseless_entry(rng, names, hexes, kinds):
    def some():
        return rng.choice(names) if rng.random() < 0.6 else rng.sample(names, rng.randint(1, 3))

    def dice(count):
        return [rng.choice([1, 1, 2, 3, 4, 5, 6, 6]) for _ in range(count)]

    def perhaps(**keys):
        return {key: value for key, value in keys.items() if rng.random() < 0.4}

    def rolled(count):
        return ({"dice": dice(count)} if rng.random() < 0.6 else {}) | (claims if rng.random() < 0.2 else {})

    def journey(words):
        return (
            {"to": place} if rng.random() < 0.4 else {"path": rng.choices(hexes + words, k=rng.randint(1, 4))}
        )

    def changes():
        return (
            {"marks": rng.sample(MARKS, rng.randint(0, 2))}
            if rng.random() < 0.2
            else perhaps(
                hex=rng.choice([*HEXES, None, None]),
                status=rng.choice(["good-order", "broken", "melee", "off-map", "eliminated"]),
                counter=rng.choice([*INFANTRY[side], *WEAPONS, *VEHICLES]),
            )
            or {"status": "good-order"}
        )

    place, other, side = rng.choice(hexes), rng.choice(names), rng.choice(SIDES)
    claims = {"claims": {"result": rng.choice(RESULTS)}}
    manner = perhaps(assault=True, double_time=True) if rng.random() < 0.3 else {}
    keys = {
        "phase": lambda: {"phase": rng.choice(PHASES), **perhaps(side=side)},
        "roll": lambda: {**rolled(2), "dice": dice(rng.choice([1, 2, 2, 2, 3])), **perhaps(units=some())},
        "move": lambda: (
            journey(WORDS * rng.randint(0, 1)) | manner | perhaps(cover=True, all_mp=True, dice=dice(2))
        ),
        "fire": lambda: {"target": place, **rolled(2), **perhaps(sight="clear")},
        "edit": lambda: {"set": changes(), "reason": "none"},
        "advantage": lambda: {"side": side, "hexside": rng.choice(["C2-C3", "A1-A2", "A1-D4"])},
        "rout": lambda: journey([]) | perhaps(low_crawl=True),
        "rally": lambda: perhaps(leader=other) | rolled(2),
        "close-combat": lambda: {"defenders": some(), **rolled(2)},
        "smoke": lambda: {"target": place, **manner, **rolled(1)},
        "place-charge": lambda: {"target": place, **manner},
        "recover": lambda: {"weapon": other, **manner, **rolled(1)},
        "transfer": lambda: {"receiver": other},
        "repair": lambda: rolled(1),
        "bog-removal": lambda: rolled(2),
        "forgo": lambda: {"what": rng.choice(["rate-of-fire", "interdiction"])},
        **dict.fromkeys(["setup", "advance"], lambda: {"to": place}),
        **dict.fromkeys(["lose", "exit", "drop", "destroy", "keep-dm", "select"], dict),
    }
    kind = rng.choice([*keys, *kinds])
    return {
        "type": kind,
        **({} if kind in ("phase", "roll", "advantage") else {"units": some()}),
        **keys[kind](),
    }


def senseless_log(seed):
    rng = random.Random(seed)
    units = [*army(rng, "american", HEXES[:8]), *army(rng, "german", HEXES[8:])]
    scenario = {
        "version": 1,
        "rules": "aslsk",
        "map": MAP,
        "sides": SIDES,
        "start": {"phase": rng.choice(PHASES)},
        "options": {"elr": {"german": 1}},
        "victory": VICTORY,
        "units": units,
    }
    # The fewer the units, hexes and types, the more often one entry meets what another has left behind.
    names = rng.sample([unit["id"] for unit in units], rng.randint(3, len(units)))
    hexes = rng.choice([HEXES, [unit["hex"] for unit in units if "hex" in unit], ["B2", "C2", "C3"]])
    kinds = rng.sample(["move", "fire", "edit", "rout", "advance", "close-combat", "recover", "phase"], 3)
    kinds = [*kinds, "roll", "roll"] * rng.choice([1, 4, 12])
    entries = [senseless_entry(rng, names, hexes, kinds) for _ in range(40)]
    return {"version": 1, "scenario": scenario, "entries": [*entries, {"type": "end", "reason": "completed"}]}


@pytest.mark.parametrize("first", range(0, 80, 20))
def test_senseless_logs_are_judged(write, first):
    for seed in range(first, first + 20):
        path = write(senseless_log(seed))
        report = verifier.check(path)
        assert report.verdict != "unchecked", (seed, report.findings)
        loaded = load_file(str(path))
        for number in range(1 + seed % 10, report.entries + 1, 10):
            found = [replace(finding, state=None) for finding in report.findings if finding.entry == number]
            told = [replace(finding, state=None) for finding in account_of(loaded, number).findings]
            assert told == found, (seed, number)
