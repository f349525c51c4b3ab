"""Logs, scenarios, maps, configurations and pages."""

from functools import cache
from itertools import cycle, islice

from benchmarks import long_1812
from tests.support.games import formation, hedge_log, hedge_map, river_log, river_map, river_scenario
from tests.support.limits import LIMITS
from trials.limit_trials import DIE, LATE, MIB, Trial, checked, compact, limit, save

BYTES, VALUES, ENTRIES = 32 * MIB, 3_000_000, 300_000
HEXES = [f"{column:02}{row:02}" for column in range(1, 100) for row in range(1, 100)]
WIDE = {"version": 1, "grid": {"numbering": "ccrr", "columns": 99, "rows": 99}}
FORMATS = [f"check game.json --format {form}" for form in ("text", "json", "sarif", "github", "junit")]


def values_in(text):
    return sum(map(text.count, ",:[{"))


def padded(text, size=BYTES, padding=" "):
    return padding * (size - len(text.encode())) + text


def _key(number):
    return f'"{DIE}{number:x}"'


# The dearest ways to spend so many keys and values.
def _wide(keys, value='"\u0416"'):
    return "{" + ",".join(f"{_key(each)}:{value}" for each in keys) + "}"


def _keys(values):
    keys = range(values // 2 - 20)
    return "[" + ",".join(_wide(keys[at : at + 100_000]) for at in keys[::100_000]) + "]"


def _chains(values):
    links = (map(_key, range(at, at + 50)) for at in range(0, values // 101 * 50, 50))
    return "[" + ",".join("{" + ":{".join(keys) + ":0" + "}" * 50 for keys in links) + "]"


def _lists(values):
    return "[" + ",".join(["[" * 50 + "]" * 50] * (values // 51)) + "]"


def _texts(values):
    return "[" + ",".join([f'"{DIE}abcd"'] * values) + "]"


def stuffed(value, filling, values=VALUES, size=BYTES):
    """With exactly so many keys and values, and so many bytes. The filling comes before all else."""
    rest = compact(value)[1:]
    text = f'{{"x-a":{filling(values - values_in(rest) - 9)},{rest}'
    short = values - values_in(text) - 2
    return padded(f'{{"x-b":[{",".join("0" * short)}],{text[1:]}', size)


def _three_files(values):
    parts = {"game": river_log(scenario="s.json"), "s": river_scenario(map="m.json"), "m": river_map()}
    shares = values // 3, values // 3, values - 2 * (values // 3)
    for (name, value), share in zip(parts.items(), shares, strict=True):
        save(f"{name}.json", stuffed(value, _keys, share, BYTES // 3))
    return ["check game.json"]


def _three_texts(size):
    save("game.json", padded(compact(river_log(scenario="s.json", title=DIE)), size - 20 * MIB))
    save("s.json", padded(compact(river_scenario(map="m.json", title=DIE)), 10 * MIB))
    save("m.json", padded(compact(river_map(title=DIE)), 10 * MIB))
    return ["check game.json"]


@cache
def long_game():
    return long_1812.make_log(100_000)


def _crowd(size, *entries, **options):
    units = [*(formation(f"F{number}", "0202") for number in range(size - 1)), formation("R1", "0403")]
    return river_log(*entries, scenario=river_scenario(units=units, options=options))


def _crowd_moves(size, **route):
    moves = ({"type": "move", "units": f"F{number}", **route} for number in range(size - 1))
    return _crowd(size, *moves, {"type": "phase", "phase": "combat"}, stacking_limit=size)


def _crowd_sets_up(size):
    log = _crowd(size, *({"type": "setup", "units": f"F{n}", "to": "0202"} for n in range(size - 1)))
    for unit in log["scenario"]["units"][:-1]:
        unit["setup"] = {"hexes": [unit.pop("hex")]}
    return log


def _crowd_is_attacked(size):
    attack = {"type": "attack", "units": "R1", "target": "0202", "claims": {"result": "Dr"}, "dice": [1]}
    retreats = ({"type": "retreat", "units": f"F{number}", "to": "0201"} for number in range(size - 1))
    log = _crowd(size, {"type": "phase", "phase": "combat", "side": "russian"}, attack, *retreats)
    log["scenario"]["units"][-1]["hex"] = "0203"
    return log


def _kit_army(size):
    """Three squads to a hex, and each moves once."""
    columns = [chr(65 + at % 26) * (1 + at // 26) for at in range(52)]
    places = [(column, row) for column in columns for row in range(2, 99) for _ in range(3)][:size]
    units = [
        {"id": f"A{number}", "side": "american", "counter": "6-6-6", "hex": f"{column}{row}"}
        for number, (column, row) in enumerate(places)
    ]
    moves = (
        {"type": "move", "units": f"A{number}", "path": [f"{column}{row - 1}"]}
        for number, (column, row) in enumerate(places)
    )
    log = hedge_log(*moves, {"type": "phase", "phase": "rally", "side": "german"})
    log["scenario"] |= {
        "units": units,
        "map": hedge_map(grid={"numbering": "asl", "columns": 52, "rows": 99}),
    }
    return log


def _faulty(size):
    """Each entry is one error, a leap across the map."""
    places = islice(cycle(["0505", "0101"]), size)
    return river_log(*({"type": "move", "units": "F2", "path": [place]} for place in places))


def _very_faulty(size):
    """Each entry has several errors: the unit goes into the enemy and out again, with a false claim."""
    places = islice(cycle(["0503", "0403"]), size)
    moves = ({"type": "move", "units": "F2", "path": [place], "claims": {"cost": 9}} for place in places)
    return river_log(*moves)


def _victory(**condition):
    return river_scenario(map=WIDE, victory={"conditions": [{"side": "french", **condition}]})


def _hexsides(size):
    sides = [f"{place}-{int(place) + 1:04}" for place in HEXES if place[2:] != "99"]
    return WIDE | {"hexsides": {"river": list(islice(cycle(sides), size))}}


def _buildings(size):
    places = [f"{chr(65 + at % 26) * (1 + at // 26)}{row}" for at in range(52) for row in range(1, 100)][
        :size
    ]
    return hedge_map(
        grid={"numbering": "asl", "columns": 52, "rows": 99},
        terrain={"stone-building": places},
        buildings=[[place] for place in places],
    )


def _counters(size):
    leaders = {f"leader-{number}": {"kind": "leader", "morale": 8} for number in range(size)}
    return hedge_log()["scenario"] | {"counters": leaders}


def _long_path(size):
    save("s.json", river_scenario())
    return river_log(scenario="." + "/" * (size - 7) + "s.json")


def _configuration(size):
    save("verifier.toml", padded("ignore = [" + '"no-los",' * 27_000 + "]", size))
    return river_log()


def _dotted_keys(size):
    keys = "".join(f"k{number}{'.a' * (size - 1)}=1\n" for number in range(3_400))
    save("pyproject.toml", f"{keys}[tool.verifier]")
    return river_log()


def _page(entries, units):
    army = [formation(f"F{number}", place) for number, place in enumerate(HEXES[:units])]
    notes = [{"type": "note", "text": "a"}] * entries
    return river_log(*notes, scenario=river_scenario(map=WIDE, units=army))


def _long_page(size):
    return long_game() | {"entries": long_game()["entries"][:size]}


_REFUSED = {"statuses": (2,), "shows": "[schema]"}
_SIZES = {
    "file size": lambda size: padded(compact(river_log(title=DIE)), size),
    "file size, of line breaks": lambda size: padded(compact(river_log(title=DIE)), size, "\n"),
    "file size, of one text": lambda size: padded(
        compact(river_log(**{"x-a": DIE + "a" * (size - 999)})), size
    ),
}
_FILLINGS = {"keys": _keys, "objects in objects": _chains, "lists in lists": _lists, "texts": _texts}
_LISTS = {
    "hexsides in a list": (60_000, _hexsides),
    "buildings": (5_000, _buildings),
    "target hexes": (100, lambda size: river_log({"type": "attack", "units": "F1", "target": HEXES[:size]})),
    "file path": (1_024, _long_path),
    "expected findings": (
        10_000,
        lambda size: river_log(expect=[{"entry": at + 1, "code": "no-route"} for at in range(size)]),
    ),
    "things not imported": (10_000, lambda size: river_log(not_imported=["a remark"] * size)),
    "victory conditions": (
        20,
        lambda size: river_scenario(
            victory={"conditions": [{"side": "french", "losses": {"enemy_at_least": 1}}] * size}
        ),
    ),
    "places in a condition": (500, lambda size: _victory(control={"places": HEXES[:size]})),
    "hexes in a place": (100, lambda size: _victory(control={"places": [HEXES[:size]]})),
    "hexes of an exit": (1_000, lambda size: _victory(exit={"hexes": HEXES[:size], "at_least": 1})),
    "counters": (200, _counters),
    "configuration": (250_000, _configuration),
    "configuration, parts of a key": (32, _dotted_keys),
    "units in one hex, moving": (10_000, lambda size: _crowd_moves(size, path=["0302"])),
    "units in one hex, by destination": (10_000, lambda size: _crowd_moves(size, to="0402")),
    "units in one hex, setting up": (10_000, _crowd_sets_up),
    "units in one hex, retreating": (10_000, _crowd_is_attacked),
    "units of the Starter Kit, moving": (10_000, _kit_army),
}
TRIALS = [
    *(limit(name, BYTES, checked(make)) for name, make in _SIZES.items()),
    limit("file size, over three files", BYTES, _three_texts),
    *(
        limit(f"values, as {name}", VALUES, checked(lambda size, f=filling: stuffed(river_log(), f, size)))
        for name, filling in _FILLINGS.items()
    ),
    limit("values, over three files", VALUES, _three_files, **LATE),
    Trial(
        "values, as unknown keys",
        checked(
            lambda size: padded(f'{{"entries":{_keys(size - 999)},{compact(river_log(entries=0))[1:-13]}}}')
        ),
        VALUES,
        **_REFUSED,
    ),
    limit("keys in an object", 100_000, checked(lambda size: _wide(range(size), "[]")), **_REFUSED),
    Trial("keys, and nothing else", checked(lambda size: _wide(range(size))), None, VALUES // 2),
    Trial(
        "values, where a text should be",
        checked(lambda size: stuffed(river_log(), _chains, size).replace('"x-a"', '"note"')[1:]),
        VALUES,
        **_REFUSED,
    ),
    Trial(
        "values, and then a repeated key",
        checked(lambda size: padded(_chains(size - 9)[:-1] + ',{"a":0,"a":0}]')),
        VALUES,
        statuses=(2,),
        shows="appears twice",
    ),
    *(limit(name, most, checked(make)) for name, (most, make) in (LIMITS | _LISTS).items()),
    Trial("entries of a legal game", checked(_long_page), 100_000, statuses=(0,)),
    Trial("findings", checked(_faulty, *FORMATS), 100_000, statuses=(1,), shows="100000"),
    Trial("findings", checked(_faulty), None, 100_001, **LATE),
    Trial("findings, one in each entry", checked(_faulty), None, ENTRIES, **LATE),
    Trial(
        "findings, several in each entry",
        checked(_very_faulty),
        None,
        240_000,
        past_shows="100,000 findings",
        **LATE,
    ),
    Trial(
        "entries, each against the schema",
        checked(lambda size: river_log(*[{"type": "mvoe", "units": "F1"}] * size)),
        ENTRIES,
        statuses=(2,),
        shows="more than 1,000 entries are faulty",
    ),
    Trial(
        "entries, each to be tidied",
        checked(lambda size: river_log(*[{"type": "Phase", "phase": "Combat", "turn": "1"}] * size)),
        ENTRIES,
    ),
    limit("page, entries", 20_000, checked(_long_page, "report game.json")),
    limit(
        "page, entries with 5,000 units", 4_000, checked(lambda size: _page(size, 5_000), "report game.json")
    ),
]
