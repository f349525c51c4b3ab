"""Small random scenarios of 1812, crowded enough that the armies meet."""

from trials.self_play.sheet_1812 import neighbours_on

RESULTS = ("-", "Ae", "Ar", "Ar", "Ars", "De", "Dr", "Dr", "Dr", "Drs", "Ex", "½ex", "1/2ex")
_MARCH_RESULTS = ("success", "success", "failure", "success-loss", "failure-loss")
_TYPES = ("infantry", "infantry", "infantry", "cavalry", "cavalry", "artillery", "supply", "leader")
_OPTIONS = {
    "doubling": ("once", "each"),
    "river_mixed": ("all", "any"),
    "river_minimum": ("after-doubling", "before-doubling"),
    "retreat_into_zoc": (False, True),
    "retreat_length": (1, 2, 3),
    "stacking_limit": (1, 2, 3),
}


def _map(dice):
    grid = {"numbering": "ccrr", "columns": dice.randint(5, 9), "rows": dice.randint(4, 7)}
    board = {"version": 1, "grid": grid | {"low_columns": dice.choice(["even", "odd"])}}
    board["omit"] = dice.sample(list(neighbours_on(board)), dice.randint(0, 3))
    beside = neighbours_on(board)
    towns = dice.sample(list(beside), len(beside) // 4)
    hexsides = [f"{one}-{other}" for one in beside for other in beside[one] if one < other]
    rivers = dice.sample(hexsides, dice.randint(0, len(hexsides) // 3))
    board["terrain"] = {"city": towns[::3], "fortress": [*towns[1::3], *towns[2::3]]}
    board["hexsides"] = {
        "river": [each for each in rivers if each not in rivers[::8]],  # a bridge need not be listed twice
        "bridge": rivers[::4],
        "border": dice.sample(hexsides, 3),
        "supply-boundary": dice.sample(hexsides, 3),
    }
    return board


def _unit(dice, side, number):
    kind = dice.choice(_TYPES)
    unit = {"id": f"{side[0].upper()}{number}", "side": side, "type": kind}
    unit["movement"] = dice.randint(3, 7) if kind in ("cavalry", "leader") else dice.randint(1, 4)
    if kind == "leader":
        unit["bonus"] = dice.randint(1, 4)
    elif kind != "supply":
        unit["strength"] = dice.randint(1, 12)
    if dice.random() < 0.35:
        unit["zoc"] = dice.choice(["partial", "partial", "total", "none"])
    if dice.random() < 0.1:
        unit["points"] = dice.randint(0, 9)
    return unit


def _army(dice, side, home, turns, limit):
    """Fixed and placed units keep to hexes of their own, so that there is room for every set-up."""
    home = dice.sample(home, len(home))
    area, unit_hexes = sorted(home[:3]), home[3:8] * (limit or 3)
    units, entries = [], sorted(dice.sample(home, 2))
    for number in range(1, dice.randint(3, 7) + 1):
        unit, luck = _unit(dice, side, number), dice.random()
        if luck < 0.2 and number <= len(area):
            unit["setup"] = {"hexes": area}
        elif luck > 0.8 or not unit_hexes:
            unit["enters"] = {"turn": dice.randint(1, turns), "hexes": entries}
        else:
            unit["hex"] = unit_hexes.pop(dice.randrange(len(unit_hexes)))
        units.append(unit)
    return units


def _condition(dice, side, beside):
    hexes, condition = list(beside), {"side": side}
    parts = dice.sample(["control", "exit", "losses"], dice.randint(1, 2))
    if "control" in parts:
        places = dice.sample(hexes, dice.randint(1, 3))
        if beside[places[0]] and dice.random() < 0.3:
            places[0] = [places[0], dice.choice(beside[places[0]])]
        condition["control"] = {"places": places, "at_least": dice.randint(1, len(places))}
    if "exit" in parts:
        condition["exit"] = {"hexes": dice.sample(hexes, 4), "at_least": dice.randint(1, 12)}
    if "losses" in parts:
        condition["losses"] = {dice.choice(["enemy_at_least", "own_at_most"]): dice.randint(1, 15)}
    if "own_at_most" not in condition.get("losses", ()) and dice.random() < 0.2:
        condition["when"] = "immediately"
    return condition


def _victory(dice, sides, beside):
    conditions = [_condition(dice, dice.choice(sides), beside) for _ in range(dice.randint(1, 3))]
    terms = {"conditions": conditions}
    if dice.random() < 0.7:
        terms["otherwise"] = dice.choice(sides)
    places = [place for each in conditions for place in each.get("control", {}).get("places", ())]
    if places and all(isinstance(place, str) for place in places):
        terms["control"] = {dice.choice(sides): places[:1]}
    return terms


def random_scenario(dice):
    board, sides, turns = _map(dice), dice.sample(["french", "russian"], 2), dice.randint(2, 5)
    beside = neighbours_on(board)
    hexes, half = list(beside), len(beside) // 2
    options = {name: dice.choice(values) for name, values in _OPTIONS.items() if dice.random() < 0.5}
    scenario = {"version": 1, "rules": "1812", "sides": sides, "turns": turns, "options": options}
    columns = sorted(dice.sample(range(20, 400, 10), dice.randint(1, 6)))
    rows = {str(face): dice.choices(RESULTS, k=len(columns)) for face in range(1, 7)}
    marches = {multiple: dice.choices(_MARCH_RESULTS, k=6) for multiple in "23"}
    scenario["tables"] = {"combat": {"columns": columns, "rows": rows}, "march": marches}
    if dice.random() < 0.85:
        scenario["victory"] = _victory(dice, sides, beside)
    if dice.random() < 0.15:
        scenario["half_turn"] = True
    if dice.random() < 0.15:
        scenario["start"] = {"side": dice.choice(sides), "phase": dice.choice(["movement", "combat"])}
    armies = zip(sides, (hexes[:half], hexes[half:]), strict=True)
    limit = options.get("stacking_limit")
    units = [unit for side, home in armies for unit in _army(dice, side, home, turns, limit)]
    return scenario | {"map": board, "units": units}
