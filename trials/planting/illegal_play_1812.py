"""1812 players who break one rule once, by their own reading of the sheet, and play on from there."""

import random

from trials.planting.ways import PLAYED, Planted, Way
from trials.self_play.games import log_of
from trials.self_play.players_1812 import Players1812, named
from trials.self_play.scenarios_1812 import RESULTS, random_scenario
from trials.self_play.sheet_1812 import Battle

_BAD_PATHS = ("enemy-hex", "move-allowance", "zoc-stop", "zoc-to-zoc", "too-early", "wrong-entry")
_LAST_MOVES = ("moved-twice", "stacking", "cannot-exit")  # made once the rest have moved
_MISTAKES = {
    "move": (*_BAD_PATHS, *_LAST_MOVES, "no-route", "not-stacked", "wrong-side"),
    "set-up": ("bad-setup",),
    "attack": ("river-odds", "attacked-twice", "not-adjacent", "split-stack"),
    "advance": ("stacking",),
    "march declared late": ("move-allowance",),
    "misread table": ("claim-mismatch",),
    "retreat": ("zoc-retreat", "retreat-length", "enemy-hex", "fortress-immune", "not-due", "stacking"),
    "debt left unpaid": ("result-owed",),
}
WAYS = [Way("1812", code, PLAYED, name, None) for name, codes in _MISTAKES.items() for code in codes]
_SHOWN_AS_THE_PHASE_ENDS = ("stacking", "result-owed")
_TRIES = 12


class IllegalPlayers1812(Players1812):
    edit_chance = 0

    def __init__(self, scenario, dice, way):
        super().__init__(scenario, dice)
        self.way, self.code = way, way.code
        self.faulty = None  # the index of the entry
        self._is_next = False

    def _tempted(self, name, share=0.5):
        return self.way.name == name and self.faulty is None and not self._is_next and self.chance(share)

    def _commit(self):
        """The next entry is the mistake; or the next that ends a phase shows it."""
        self._is_next = True

    def write(self, author, **entry):
        before = len(self.entries)
        super().write(author, **entry)
        if self._is_next and self.code not in _SHOWN_AS_THE_PHASE_ENDS:
            self.faulty, self._is_next = len(self.entries) - 1, False
        elif self._is_next and self.entries[before]["type"] in ("phase", "end"):
            self.faulty, self._is_next = before, False

    def set_up(self, unit, area=None):
        if self._tempted("set-up"):
            taken = {place for each in self.sheet.units for place in (each.hex, *(each.area or ()))}
            area = [place for place in self.sheet.beside if place not in taken]
            if area:
                self._commit()
        super().set_up(unit, area)

    def movement(self, side):
        if self.code not in _LAST_MOVES and self._tempted("move"):
            mistake = {"no-route": self._overreach, "not-stacked": self._gather, "wrong-side": self._butt_in}
            mistake.get(self.code, self._bad_path)(side)
        super().movement(side)
        if self._tempted("march declared late"):
            self._march_late(side)
        if self.code in _LAST_MOVES and self._tempted("move"):
            self._bad_path(side)

    def _heedless_path(self, unit):
        sheet = self.sheet
        if self.code == "cannot-exit":
            return [None] if unit.hex else []
        path = [self.dice.choice(sheet.beside[unit.hex] or [unit.hex] if unit.hex else unit.area)]
        if self.code == "wrong-entry" and not unit.hex:
            path = [self.dice.choice(list(sheet.beside))]
        for _ in range(self.dice.randint(0, unit.movement + 1)):
            path.append(self.dice.choice(sheet.beside[path[-1]] or path))
        return path if sheet.beside[path[0]] else []

    def _bad_path(self, side):
        sheet = self.sheet
        units = [unit for unit in sheet.units if unit.side == side and (unit.hex or unit.due)]
        if not units:
            return None
        for unit in self.dice.choices(units, k=_TRIES):
            path = self._heedless_path(unit)
            if not path or sheet.move_breaches([unit], path) != {self.code}:
                continue
            if self.code == "stacking":
                if sheet.is_crowded(path[-1], side) or not sheet.is_crowded(path[-1], side, [unit]):
                    continue
                self.leg([unit], path)
                return self._commit()
            self._commit()
            self.leg([unit], path)
            # A player who has miscounted may go on miscounting.
            onward = sheet.beside[path[-1]][:1] if self.code == "move-allowance" and self.chance(0.3) else []
            if onward and sheet.move_breaches([unit], onward) == {self.code}:
                self.leg([unit], onward)
            return None
        return None

    def _march_late(self, side):
        """The last stack to move goes on further than it can, as if it had declared a forced march."""
        sheet = self.sheet
        for unit in [each for each in sheet.may_carry_on if each.hex and sheet.pace[each] == 1][:1]:
            path = self._heedless_path(unit)
            if not path or sheet.move_breaches([unit], path) != {self.code}:
                continue
            if sheet.spent[unit] and sheet.spent[unit] + sheet.cost([unit], path) <= 3 * unit.movement:
                self._commit()
                self.write(side, type="move", units=unit.id, path=path, march=3)
                sheet.move([unit], path)

    def _room_for(self, units):
        sheet, side = self.sheet, units[0].side
        return [
            place
            for place in sheet.beside
            if not sheet.enemies(place, side) and not sheet.is_crowded(place, side, units)
        ]

    def _jump(self, units, place, **way):
        self._commit()
        self.write(units[0].side, type="move", units=named(units), **way)
        self.sheet.spent |= dict.fromkeys(units, 0)
        self.sheet.put(units, place)

    def _overreach(self, side):
        for unit in self.dice.sample(army := self.sheet.army(side), min(1, len(army))):
            near = {unit.hex, *self.sheet.routes([unit])}
            if far := [place for place in self._room_for([unit]) if place not in near]:
                self._jump([unit], place := self.dice.choice(far), to=place)

    def _gather(self, side):
        army = self.sheet.army(side)
        pair = self.dice.sample(army, 2) if len(army) > 1 else []
        if pair and pair[0].hex != pair[1].hex:
            near = [place for place in self._room_for(pair) if place in self.sheet.beside[pair[0].hex]]
            for place in near[:1]:
                self._jump(pair, place, path=[place])

    def _butt_in(self, side):
        for unit in self.sheet.army(self.opponent(side))[:1]:
            for place in [each for each in self._room_for([unit]) if each in self.sheet.beside[unit.hex]][:1]:
                if not self.sheet.move_breaches([unit], [place]):
                    self._jump([unit], place, path=[place])

    def combat(self, side):
        if self.code != "attacked-twice":
            self._bad_attack(side)
        super().combat(side)
        if self.code == "attacked-twice":
            self._bad_attack(side)
        if self.code == "not-due" and self._tempted("retreat"):
            idle = [unit for unit in self.sheet.army(side) if unit not in self.sheet.fought]
            self._uncalled_retreat(idle[:1])

    def _bad_attack(self, side):
        if not self._tempted("attack", 0.8):
            return
        battles = self.battles(side, fresh=False, whole=self.code != "split-stack")
        if self.code == "not-adjacent":
            pairs = zip(self.sheet.army(side), self.sheet.army(self.opponent(side)), strict=False)
            battles = (Battle(self.sheet, [unit], [enemy.hex]) for unit, enemy in pairs)
        if battle := next((each for each in battles if each.breaches == {self.code}), None):
            self._commit()
            self.fight(battle)

    def fight(self, battle, orders=()):
        if orders or not (self.sheet.table and self._tempted("misread table")):
            return super().fight(battle, orders)
        die = self.dice.randint(1, 6)
        right = battle.result_of(die)
        result = self.dice.choice([each for each in RESULTS[1:-2] if each != right])
        self._commit()
        self.declare(battle, dice=[die], claims={"result": result})
        battle.conclude(result)
        self.pay(battle)
        return self.advance(battle)

    def _uncalled_retreat(self, units):
        if units and (path := self.way_back(units)):
            self._commit()
            super().retreat(units, path)

    def pay(self, battle):
        if (battle.retreating or battle.debtors()) and self._tempted("debt left unpaid"):
            battle.retreating, battle.price, battle.result = [], 0, "-"
            return self._commit()
        if self.code == "fortress-immune" and battle.result in ("Dr", "Drs") and self._tempted("retreat", 1):
            self._uncalled_retreat(battle.sheltered[:1])
            battle.result = "-" if self.faulty else battle.result  # no advance, which would be a second fault
        return super().pay(battle)

    def advancing(self, able, place):
        if self.sheet.is_crowded(place, able[0].side, able) and self._tempted("advance", 1):
            self._commit()
            return able
        return super().advancing(able, place)

    def retreat(self, units, path):
        if self.code == "stacking" and self._tempted("retreat", 1):
            bad = self.way_back(units, {self.code})
            # A stack that is attacked afterwards might be within the limit again when the phase ends.
            if bad and not any(
                self.sheet.enemies(each, units[0].side) for each in self.sheet.beside[bad[-1]]
            ):
                super().retreat(units, bad)
                return self._commit()
        if self.code in ("zoc-retreat", "retreat-length", "enemy-hex") and self._tempted("retreat", 0.8):
            length = self.dice.randint(1, 3) if self.code == "retreat-length" else None
            if bad := self.way_back(units, {self.code}, length):
                self._commit()
                self.write(units[0].side, type="retreat", units=named(units), path=bad)
                return self.sheet.follow(units, bad)
        return super().retreat(units, path)


def mistake(way, seed):
    dice = random.Random(seed)
    scenario = random_scenario(dice)
    players = IllegalPlayers1812(scenario, dice, way).play()
    return None if players.faulty is None else Planted(log_of(scenario, players.entries), players.faulty + 1)
