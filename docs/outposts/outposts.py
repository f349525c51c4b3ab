from verifier import kit

OUTNUMBERED = kit.Rule(
    code="outnumbered",
    severity="error",
    source="Outposts, rule 3",
    explanation="A hex can be attacked only by more men than hold it, from next to it.",
    example="B1 attacks 0303 with 2 men against 2",
)
TOO_FAR = kit.Rule(
    code="too-far",
    severity="error",
    source="Outposts, rule 4",
    explanation="A volley reaches 2 hexes.",
    example="B1 is more than 2 hexes from its target",
)


class Marching(kit.Movement):
    phase = "march"

    def points_of(self, unit):
        return 2 * unit.values["speed"]

    def costs(self, here, there):
        terrain = self.game.terrain(there)
        return [(4 if terrain == "swamp" else 2, terrain)]


class Attack(kit.Action):
    phases = ("fight",)
    keys = {"target": kit.HEX}

    def defenders(self):
        return [unit for unit in self.game.units_at(self.hexes["target"]) if unit.side != self.units[0].side]

    def objections(self):
        target = self.hexes["target"]
        men = sum(unit.values["men"] for unit in self.units if kit.distance(unit.hex, target) == 1)
        held = sum(unit.values["men"] for unit in self.defenders())
        if men <= held:
            who = ", ".join(unit.id for unit in self.units)
            yield OUTNUMBERED.fault(f"{who} attacks {self.game.name(target)} with {men} men against {held}")

    def apply(self):
        self.game.eliminate(self.defenders())


class Volley(kit.RolledAction):
    phases = ("fight",)
    keys = {"target": kit.HEX}
    words = kit.Words(["volleys", "volley", "shoots", "shoot"], example="B1 volleys at 0403")
    dice = 1

    def objections(self):
        for unit in self.units:
            if kit.distance(unit.hex, self.hexes["target"]) > 2:
                yield TOO_FAR.fault(f"{unit.id} is more than 2 hexes from its target", ("target",))

    def result(self, dice):
        return "hit" if dice[0] <= sum(unit.values["men"] for unit in self.units) else "miss"

    def apply_result(self, result):
        if result == "hit":
            self.game.eliminate(self.game.units_at(self.hexes["target"]))


class Outposts(kit.RuleSet):
    name = "outposts"
    revision = 1
    phases = ("march", "fight")
    terrain = ("swamp",)
    unit_keys = {"men": {"type": "integer", "minimum": 1}, "speed": {"type": "integer", "minimum": 0}}
    movement = Marching
    actions = {"attack": Attack, "volley": Volley}
    rules = (OUTNUMBERED, TOO_FAR)
    not_checked = ("that a unit attacks only once a turn",)


RULES = Outposts()
