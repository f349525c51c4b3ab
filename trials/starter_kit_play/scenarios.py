"""Seeded random maps, forces and scenarios."""

import random

from verifier.hexes.coordinates import coordinates, hexside, neighbours
from verifier.hexes.grid import Grid, lettered_hexes

SQUADS = {
    "american": ("6-6-6", "6-6-6", "7-4-7", "6-6-7", "5-4-6", "5-3-6", "3-4-6"),
    "british": ("4-5-7", "4-5-7", "6-4-8", "4-5-8", "4-4-7", "4-3-6", "2-4-7"),
    "german": ("4-6-7", "4-6-7", "8-3-8", "5-4-8", "4-6-8", "4-4-7", "4-3-6", "2-4-7", "2-2-8"),
    "italian": ("3-4-7", "3-4-6", "4-4-7", "3-3-6", "1-3-7"),
    "russian": ("4-4-7", "4-4-7", "6-2-8", "4-5-8", "5-2-7", "4-2-6", "2-3-7"),
}
LEADERS = ("10-2", "9-2", "9-1", "9-1", "8-1", "8-1", "8-0", "8-0", "7-0", "6+1")
WEAPONS = ("lmg", "lmg", "lmg", "mmg", "mmg", "hmg", "mortar-50", "mortar-60", "dc", "dc", "ft")
# Terrain, the hexes of map for each patch of it, and the most hexes in a patch.
_PATCHES = (
    ("grain", 60, 6),
    ("brush", 90, 3),
    ("orchard", 70, 4),
    ("woods", 25, 4),
    ("wooden-building", 45, 2),
    ("stone-building", 60, 2),
)


class Board:
    def __init__(self, dice, columns, rows):
        self.dice, self.columns, self.rows = dice, columns, rows
        self.names = Grid(lettered_hexes(columns, rows)).names
        self.hexes = sorted(self.names)

    def strip(self, first, last):
        """The hexes of these columns, counted from 0."""
        west = coordinates(self.hexes[0])[0]
        return [self.names[place] for place in self.hexes if first <= coordinates(place)[0] - west <= last]

    def _beside(self, place):
        return [each for each in neighbours(place) if each in self.names]

    def _patch(self, size):
        patch = [self.dice.choice(self.hexes)]
        for _ in range(size - 1):
            patch.append(self.dice.choice(self._beside(self.dice.choice(patch))))
        return set(patch)

    def _road(self):
        here, sides = self.dice.choice(self.hexes[: self.rows]), set()
        while east := [each for each in self._beside(here) if coordinates(each)[0] > coordinates(here)[0]]:
            there = self.dice.choice(east)
            sides.add(hexside(here, there))
            here = there
        return sides

    def _hedges(self):
        """Round fields, with gaps."""
        fields = [self._patch(self.dice.randint(5, 14)) for _ in range(len(self.hexes) // 35)]
        return {
            hexside(place, other)
            for field in fields
            for place in sorted(field)
            for other in self._beside(place)
            if other not in field and self.dice.random() < 0.8
        }

    def random_map(self):
        dice, names = self.dice, self.names
        kinds = {
            place: kind
            for kind, rarity, most in _PATCHES
            for _ in range(max(1, len(names) // rarity))
            for place in self._patch(dice.randint(1, most))
        }
        road = self._road()
        for place in {place for side in road for place in side}:
            if kinds.get(place) not in ("woods", "orchard"):
                kinds.pop(place, None)
        document = {
            "version": 1,
            "grid": {"numbering": "asl", "columns": self.columns, "rows": self.rows},
            "terrain": {
                kind: [names[place] for place in self.hexes if kinds.get(place) == kind]
                for kind, *_ in _PATCHES
            },
            "hexsides": {
                kind: [f"{names[one]}-{names[other]}" for one, other in sorted(sides)]
                for kind, sides in (("hedge", self._hedges() - road), ("road", road))
            },
        }
        if dice.random() < 0.4:
            document["levels"] = {"1": [names[place] for place in sorted(self._patch(16))]}
        return document


def platoon(dice, side, prefix, squads, where):
    """Squads, some with weapons, and their leader. `where` says how each comes into play."""
    units = [{"id": f"{prefix}L", "side": side, "counter": dice.choice(LEADERS), **where}]
    for name in (f"{prefix}{letter}" for letter in "abcdef"[:squads]):
        units.append({"id": name, "side": side, "counter": dice.choice(SQUADS[side]), **where})
        if dice.random() < 0.45:
            units.append(
                {"id": f"{name}W", "side": side, "counter": dice.choice(WEAPONS), "carried_by": name}
            )
    return units


def vehicle(dice, side, name, where):
    counter, mp = dice.choice(
        [("fully-tracked", dice.randint(10, 16)), ("armored-car", dice.randint(20, 33))]
    )
    traits = {"ground_pressure": dice.choice(["low", "normal", "high"]), "unreliable": dice.random() < 0.2}
    return {"id": name, "side": side, "counter": counter, "mp": mp, **traits, **where}


def random_scenario(seed):
    """An attack from the west on a few hexes in the east, sometimes with an exit beyond them."""
    dice = random.Random(seed)
    board = Board(dice, dice.randint(11, 17), dice.randint(6, 10))
    attacker, defender = sides = dice.sample(sorted(SQUADS), 2)
    east, middle, units = board.columns - 1, board.columns // 2, []
    for side, area, edge, platoons in (
        (attacker, board.strip(0, 2), board.strip(0, 0), dice.randint(2, 4)),
        (defender, board.strip(middle, east - 1), board.strip(east, east), dice.randint(1, 3)),
    ):
        initial = side[0].upper()
        for number, place in enumerate(dice.sample(area, platoons), 1):
            where = {"hex": place} if side == attacker else {"setup": {"hexes": area}}
            units += platoon(dice, side, f"{initial}{number}", dice.randint(2, 3), where)
        late = {"enters": {"turn": dice.randint(1, 3), "hexes": edge}}
        units += platoon(dice, side, f"{initial}R", dice.randint(1, 3), late)
        if dice.random() < 0.3:
            units.append(vehicle(dice, side, f"{initial}V", late))
    places = dice.sample(board.strip(middle + 1, east - 1), dice.randint(1, 3))
    condition = {"side": attacker, "control": {"places": places}}
    if dice.random() < 0.3:
        condition["exit"] = {"hexes": board.strip(east, east), "at_least": 4}
    switches = ("grain_in_season", "orchard_in_leaf", "broken_behind_hedge", "british_cower")
    return {
        "version": 1,
        "rules": "aslsk",
        "sides": sides,
        "turns": dice.randint(4, 7),
        "options": {
            "elr": {side: dice.randint(1, 5) for side in sides},
            **{switch: dice.random() < 0.6 for switch in switches},
        },
        "victory": {"conditions": [condition], "otherwise": defender, "control": {defender: places}},
        "map": board.random_map(),
        "units": units,
    }
