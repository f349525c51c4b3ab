"""Two players of 1812. They go by `Sheet` alone, and never ask the checker."""

from trials.self_play.scenarios_1812 import RESULTS
from trials.self_play.sheet_1812 import Battle, March, Sheet


def named(units):
    return units[0].id if len(units) == 1 else [unit.id for unit in units]


class Players1812:
    edit_chance = 0.005  # the chance in each phase of an edit, and of an early end
    longest_free_retreat = 1  # where the scenario sets no length; a longer one would be on trust

    def __init__(self, scenario, dice):
        self.scenario, self.dice, self.sheet = scenario, dice, Sheet(scenario)
        self.entries, self.winner = [], None
        self.now = None  # the turn, side and phase
        self._unheaded = []  # the phases begun since the last entry

    def chance(self, share):
        return self.dice.random() < share

    def some(self, units):
        return self.dice.sample(units, self.dice.randint(1, len(units)))

    def opponent(self, side):
        return next(each for each in self.scenario["sides"] if each != side)

    # Writing the log.

    def write(self, author, **entry):
        """A phase is headed only once something happens in it, and then as briefly as will do."""
        if self._unheaded:
            keys = ("phase", "side", "turn")[: self.dice.randint(1, 3) if len(self._unheaded) == 1 else 3]
            self.entries.append({"type": "phase", **{key: self.now[key] for key in keys}})
            self._unheaded = []
        self.entries.append(entry)

    def begin(self, moment):
        self.now = moment
        self._unheaded.append(moment)

    def rolled(self, battles):
        """The result of each attack or march that was declared with no die, in turn."""
        for battle in self.dice.sample(battles, len(battles)):
            die = self.dice.randint(1, 6)
            result = battle.result_of(die)
            claims = {"claims": {"result": result}} if result in RESULTS and self.chance(0.4) else {}
            self.write(self.now["side"], type="roll", units=battle.rollers[0].id, dice=[die], **claims)
            yield battle, result

    def rolls_later(self):
        return self.sheet.table and self.chance(0.3)

    # The game.

    def moments(self):
        scenario, start = self.scenario, self.scenario.get("start")
        moments = [
            {"turn": turn, "side": side, "phase": phase}
            for turn in range(1, scenario["turns"] + 1)
            for side in scenario["sides"]
            for phase in ("movement", "combat")
        ]
        first = moments.index({"turn": 1, **start}) if start else 0
        return moments[first : -2 if scenario.get("half_turn") else None]

    def play(self):
        sheet = self.sheet
        for unit in sheet.units:
            if unit.area and not unit.due:
                self.set_up(unit)
        for moment in self.moments():
            self.begin(moment)
            sheet.turn = moment["turn"]
            sheet.begin_phase()
            (self.movement if moment["phase"] == "movement" else self.combat)(moment["side"])
            if self.chance(self.edit_chance):
                self.edit(moment["side"])
            if self.chance(self.edit_chance):
                return self.end_early(moment["side"])
            sheet.score.end_phase()
            if sheet.score.outright and self.chance(0.5):
                break
        self.winner = sheet.score.winner()
        self.write(self.now["side"], type="end", reason="completed", **self._named_winner())
        self.write(self.now["side"], type="note", text="Played by machine.")
        return self

    def _named_winner(self):
        return {"winner": self.winner} if self.winner else {}

    def end_early(self, side):
        reason = self.dice.choice(["resignation", "forfeit", "draw"])
        self.winner = None if reason == "draw" else self.opponent(side)
        self.write(side, type="end", reason=reason, **self._named_winner())
        return self

    def edit(self, side):
        for unit in self.sheet.army(side)[:1]:
            self.write(side, type="edit", units=unit.id, set={"status": "eliminated"}, reason="no supply")
            self.sheet.eliminate([unit])

    def set_up(self, unit, area=None):
        free = [place for place in area or unit.area if not self.sheet.is_crowded(place, unit.side, [unit])]
        place = self.dice.choice(free)
        self.write(unit.side, type="setup", units=unit.id, to=place)
        self.sheet.put([unit], place)

    # Movement.

    def movement(self, side):
        sheet = self.sheet
        units = [unit for unit in sheet.units if unit.side == side and (unit.hex or unit.due)]
        self.dice.shuffle(units)
        for unit in units:
            is_ready = unit.hex or (unit.due and unit.due <= sheet.turn)
            if is_ready and unit not in sheet.spent and self.chance(0.8):
                others = [
                    each
                    for each in units
                    if each is not unit
                    and (each.hex, each.due) == (unit.hex, unit.due)
                    and each not in sheet.spent
                ]
                self.move([unit, *(each for each in others if self.chance(0.5))])

    def move(self, stack):
        sheet, side = self.sheet, stack[0].side
        march = self.dice.choice([2, 3]) if self.chance(0.08) else 1
        if self.chance(0.2):
            routes = list(sheet.routes(stack, march).values())
            path = max(self.dice.choices(routes, k=3), key=self._appeal(side)) if routes else []
            if path and not sheet.move_breaches(stack, path, march):
                self.leg(stack, path, march, by_destination=True)
        elif path := self._wander(stack, march):
            self.leg(stack, path, march)
        stack = [unit for unit in stack if unit.hex]
        if not stack or sheet.spent.get(stack[0]) == 0:
            return
        if stack[0] in sheet.spent and self.chance(0.25):
            going = self.some(stack)
            if path := self._wander(going, 1):
                self.leg(going, path)
                stack = going
        if not sheet.move_breaches(stack, [None]) and self.chance(0.6):
            self.leg(stack, [None])

    def _appeal(self, side):
        sheet = self.sheet
        return lambda path: any(sheet.enemies(place, side) for place in sheet.beside[path[-1]])

    def _wander(self, stack, march):
        """At random for as long as the rules allow, but fond of stopping next to the enemy."""
        sheet, path, appeal = self.sheet, [], self._appeal(stack[0].side)
        while not path or self.chance(0.5 if appeal(path) else 0.9):
            here = path[-1] if path else stack[0].hex
            onward = sheet.beside[here] if here else stack[0].area
            tries = ([*path, place] for place in self.dice.sample(onward, min(3, len(onward))))
            longer = next((each for each in tries if not sheet.move_breaches(stack, each, march)), None)
            if not longer:
                break
            path = longer
        return path

    def leg(self, stack, path, march=1, *, by_destination=False):
        entry = {"type": "move" if path[-1] else "exit", "units": named(stack)}
        if by_destination:
            entry["to"] = path[-1]
        elif path[-1]:
            entry["path"] = [stack[0].hex, *path] if stack[0].hex and self.chance(0.2) else path
        if march > 1:
            entry["march"] = march
        if path[-1] and self.chance(0.4):
            entry["claims"] = {"cost": self.sheet.cost(stack, path)}
        if march > 1 and self.sheet.march_table:
            self._force_march(stack, path, entry)
        else:
            self.write(stack[0].side, **entry)
            self.sheet.move(stack, path, march)

    def _force_march(self, stack, path, entry):
        sheet, side = self.sheet, stack[0].side
        attempt = March(sheet, stack, entry["march"])
        if self.rolls_later():
            self.write(side, **entry)
            ((_, result),) = self.rolled([attempt])
        else:
            die = self.dice.randint(1, 6)
            self.write(side, **entry, dice=[die])
            result = attempt.result_of(die)
        if result.startswith("success"):
            sheet.move(stack, path, entry["march"])
        else:
            sheet.move(stack, sheet.cut_short(stack, path))
        if result.endswith("loss"):
            self.lose([self.dice.choice(stack)])

    # Combat.

    def battles(self, side, *, fresh=True, whole=True):
        """One way to attack each enemy hex, legal or not. Each is drawn up as things then stand."""
        sheet = self.sheet
        unit_hexes = sorted({unit.hex for unit in sheet.army(self.opponent(side))})
        for place in self.dice.sample(unit_hexes, len(unit_hexes)):
            near = [unit for each in sheet.beside[place] for unit in sheet.stacks[each] if unit.side == side]
            near = [unit for unit in near if not (fresh and unit in sheet.fought)]
            if near and sheet.enemies(place, side):
                attackers = near if self.chance(0.6) else self.some(near)
                if whole:
                    attackers = [*attackers, *sheet.bound_to_join(attackers)]
                more = [
                    each
                    for each in unit_hexes
                    if each != place
                    and all(each in sheet.beside[unit.hex] for unit in attackers)
                    and sheet.enemies(each, side)
                    and self.chance(0.4)
                ]
                yield Battle(sheet, attackers, [place, *more])

    def combat(self, side):
        later, declared = self.rolls_later(), {}
        for battle in self.battles(side):
            if battle.breaches or self.chance(0.1):
                continue
            orders = self._leave_orders(battle)
            if later:
                self.declare(battle)
                declared[battle] = orders
            else:
                self.fight(battle, orders)
        for battle, result in self.rolled(list(declared)):
            self._conclude(battle, result, declared[battle])
        for battle in declared:
            self.pay(battle)
        for battle in declared:
            self.advance(battle)

    def declare(self, battle, **more):
        actual_values = {"attack": battle.attack, "defence": battle.defence, "percent": battle.percent}
        claims = {
            key: value for key, value in actual_values.items() if value is not None and self.chance(0.4)
        }
        claims |= more.pop("claims", {})
        target = battle.targets if len(battle.targets) > 1 else battle.targets[0]
        entry = {"type": "attack", "units": named(battle.listed), "target": target, **more}
        self.write(battle.attackers[0].side, **entry, **({"claims": claims} if claims else {}))
        self.sheet.fought.update(battle.attackers, battle.followers, battle.defenders)
        self.sheet.attacked_in |= {unit: unit.hex for unit in battle.defenders}

    def fight(self, battle, orders=()):
        die, table = self.dice.randint(1, 6), self.sheet.table
        result = battle.result_of(die) if table else self.dice.choice(RESULTS)
        self.declare(battle, dice=[die], claims={} if table and self.chance(0.6) else {"result": result})
        self._conclude(battle, result, orders)
        self.pay(battle)
        self.advance(battle)

    def _leave_orders(self, battle):
        """Each as the results that it is for, a unit, and its path."""
        orders, attacker, defender = [], battle.attackers[0], battle.defenders[0]
        has_room = "stacking_limit" not in self.sheet.options  # else its hex might fill up meanwhile
        if has_room and self.chance(0.1) and (path := self.way_back([defender])):
            then = {"type": "retreat", "units": defender.id, "path": path}
            self.write(defender.side, type="in-advance", then=then, **{"if": ["Dr"]})
            orders.append((("Dr", "Drs"), defender, path))
        if self.chance(0.1):
            then = {"type": "advance", "units": attacker.id, "to": battle.targets[0]}
            self.write(attacker.side, type="in-advance", then=then, **{"if": ["De"]})
            orders.append((("De",), attacker, battle.targets[:1]))
        return orders

    def _conclude(self, battle, result, orders):
        sheet = self.sheet
        battle.conclude(result)
        for _, unit, path in (order for order in orders if result in order[0]):
            if unit in battle.retreating and not sheet.retreat_breaches([unit], path):
                battle.retreating.remove(unit)
                sheet.follow([unit], path)
            elif result == "De" and path[0] in battle.emptied():
                battle.attackers = [each for each in battle.attackers if each is not unit]
                sheet.follow([unit], path)

    def way_back(self, units, breaches=frozenset(), length=None):
        """A retreat with just these breaches, if a few tries find one."""
        sheet = self.sheet
        length = length or sheet.options.get("retreat_length")
        for _ in range(12):
            path = [units[0].hex]
            for _ in range(length or self.dice.randint(1, self.longest_free_retreat)):
                path.append(self.dice.choice(sheet.beside[path[-1]] or path))
            if len(set(path)) == len(path) and sheet.retreat_breaches(units, path[1:]) == breaches:
                return path[1:]
        return None

    def pay(self, battle):
        while battle.retreating:
            units = self.some([unit for unit in battle.retreating if unit.hex == battle.retreating[0].hex])
            battle.retreating = [unit for unit in battle.retreating if unit not in units]
            self.retreat(units, self.chance(0.95) and self.way_back(units))
        while debtors := battle.debtors():
            self.lose([self.dice.choice(debtors)])

    def retreat(self, units, path):
        if not path:
            return self.lose(units)
        way = {"to": path[0]} if len(path) == 1 and self.chance(0.3) else {"path": path}
        self.write(units[0].side, type="retreat", units=named(units), **way)
        return self.sheet.follow(units, path)

    def lose(self, units):
        self.write(units[0].side, type="lose", units=named(units))
        self.sheet.eliminate(units)

    def advance(self, battle):
        able = [unit for unit in (*battle.attackers, *battle.followers) if not unit.is_lost]
        for place in battle.emptied():
            if able and self.chance(0.6):
                going = self.advancing(able, place)
                able = [unit for unit in able if unit not in going]
                if going:
                    self.write(going[0].side, type="advance", units=named(going), to=place)
                    self.sheet.put(going, place)

    def advancing(self, able, place):
        going = self.some(able)
        while going and self.sheet.is_crowded(place, going[0].side, going):
            going.pop()
        return going


class PlayersOnTrust1812(Players1812):
    """They do what only the players can vouch for, in a scenario with no tables."""

    longest_free_retreat = 2

    def leg(self, stack, path, march=1, *, by_destination=False):
        super().leg(stack, path, march, by_destination=by_destination)
        if march > 1 and self.chance(0.2):
            self.lose(stack[:1])

    def combat(self, side):
        sheet = self.sheet
        for unit in sheet.army(self.opponent(side)):
            is_threatened = any(sheet.enemies(place, unit.side) for place in sheet.beside[unit.hex])
            if is_threatened and self.chance(0.1) and (path := self.way_back([unit])):
                self.write(unit.side, type="retreat", units=unit.id, path=path, before_combat=True)
                sheet.follow([unit], path)
        super().combat(side)
        for unit in sheet.army(side):
            if self.chance(0.02):
                self.write(side, type="lose", units=unit.id, attrition=True)
                sheet.eliminate([unit])
