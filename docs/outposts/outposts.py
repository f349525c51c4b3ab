from verifier import kit

OUTNUMBERED = kit.Rule(
    code="outnumbered",
    severity="error",
    source="Outposts, rule 3",
    explanation="A hex can be attacked only by more men than hold it, from next to it.",
    example="B1 attacks 0303 with 2 men against 2",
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


class Outposts(kit.RuleSet):
    name = "outposts"
    revision = 1
    phases = ("march", "fight")
    terrain = ("swamp",)
    unit_keys = {"men": {"type": "integer", "minimum": 1}, "speed": {"type": "integer", "minimum": 0}}
    movement = Marching
    actions = {"attack": Attack}
    rules = (OUTNUMBERED,)
    not_checked = ("that a unit attacks only once a turn",)


RULES = Outposts()
