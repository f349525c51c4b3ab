"""Starter Kit games by the players of the speed benchmarks, with more variety than those need."""

from trials.starter_kit_play import Habits, scenarios
from trials.starter_kit_play.players import StarterKitPlayers

_SWITCHES = ("late_entry", "self_rally_beside_leader", "leader_loss_for_broken", "leader_creation_odds")
_EDITS = 0.003  # for each phase


def random_scenario(dice):
    scenario = scenarios.random_scenario(dice.getrandbits(32))
    attacker, defender = scenario["sides"]
    scenario["turns"] = dice.randint(3, 6)
    scenario["options"] |= {switch: dice.random() < 0.5 for switch in _SWITCHES if dice.random() < 0.5}
    if dice.random() < 0.2:
        scenario["options"]["never_cower"] = [attacker]
    if dice.random() < 0.2:
        scenario["half_turn"] = True
    if dice.random() < 0.4:
        losses = {"enemy_at_least": dice.randint(4, 14)}
        sudden = {"side": dice.choice([attacker, defender]), "when": "immediately", "losses": losses}
        scenario["victory"]["conditions"].append(sudden)
    for unit in scenario["units"]:
        if unit["counter"].endswith("mg") and dice.random() < 0.15:
            unit["marks"] = ["malfunctioned"]
        elif unit["counter"][0].isdigit() and dice.random() < 0.1:
            unit["elr"] = dice.randint(0, 5)
    return scenario


def skirmish(dice):
    """A platoon a side at close range. By mail each shot costs a mailing, and each mailing a replay."""
    board, sides = scenarios.Board(dice, 7, 5), dice.sample(sorted(scenarios.SQUADS), 2)
    unit_hexes = dice.choice(board.strip(0, 1)), dice.choice(board.strip(4, 5))
    units = [
        unit
        for side, unit_hex in zip(sides, unit_hexes, strict=True)
        for unit in scenarios.platoon(dice, side, side[0].upper(), 2, {"hex": unit_hex})
    ]
    victory = {
        "conditions": [{"side": sides[0], "control": {"places": [unit_hexes[1]]}}],
        "otherwise": sides[1],
    }
    head = {"version": 1, "rules": "aslsk", "sides": sides, "turns": 2, "victory": victory}
    return head | {"map": board.random_map(), "units": units, "options": {"elr": dict.fromkeys(sides, 3)}}


def random_habits(dice):
    return Habits(dice.random() / 2, dice.random() / 2, dice.random() / 2, dice.random() / 2)


class EditingPlayers(StarterKitPlayers):
    """Now and then the players agree to change something by hand."""

    def play(self, **entry):
        super().play(**entry)
        if entry["type"] == "phase" and self.chance(_EDITS):
            for stack in self.stacks(self.game.now.side)[:1]:
                marks = sorted(stack[0].marks | {"cx"})
                super().play(type="edit", units=stack[0].id, set={"marks": marks}, reason="a long march")

    def settle_by_hand(self, unit):
        self.play(type="edit", units=unit.id, set={"status": "eliminated"}, reason="cut down as it ran")
        return True

    def _insist(self, faults):
        super()._insist([fault for fault in faults if fault.rule.code != "manual-edit"])
