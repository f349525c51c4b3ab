"""SPI's 1812: The Campaign of Napoleon in Russia, hex-grid version."""

from collections.abc import Iterator

from verifier.engine.entries import Journey, Placement, Raw, Roll, Units, as_written
from verifier.engine.judgement import Judgement
from verifier.engine.ruleset import COMMON_ENTRY_TYPES, EntryType, RuleSet
from verifier.engine.scenario import Scenario
from verifier.engine.standing_orders import InAdvanceJudgement
from verifier.findings import Fault, rules_in
from verifier.rules.russia_1812 import codes
from verifier.rules.russia_1812.after_combat import (
    AdvanceAfterCombatJudgement,
    CombatLossJudgement,
    RetreatJudgement,
)
from verifier.rules.russia_1812.combat import Attack, AttackJudgement
from verifier.rules.russia_1812.dice import DieJudgement
from verifier.rules.russia_1812.fast_move import judge_march
from verifier.rules.russia_1812.game import TERRAIN, Russia1812Game
from verifier.rules.russia_1812.lints import LINT_RULES, lints
from verifier.rules.russia_1812.movement import MoveEntry, StackMove, judge_exit
from verifier.rules.russia_1812.options import CombatTable
from verifier.rules.russia_1812.units import without_usual_values
from verifier.rules.russia_1812.unknown_rules import AttritionJudgement, RetreatBeforeCombatJudgement

_PRACTICE = "1812, by the usual practice of SPI's games"


def _judge_retreat(game: Russia1812Game, entry: Raw) -> Judgement:
    judge = RetreatBeforeCombatJudgement if entry.get("before_combat") else RetreatJudgement
    return judge(game, Journey.read(entry))


def _judge_loss(game: Russia1812Game, entry: Raw) -> Judgement:
    judge = AttritionJudgement if entry.get("attrition") else CombatLossJudgement
    return judge(game, Units.read(entry))


class Russia1812(RuleSet):
    def __init__(self) -> None:
        self.name = "1812"
        self.revision = 4
        self.phases = ("movement", "combat")
        self.terrain = TERRAIN
        self.hexsides = ("river", "bridge", "border", "supply-boundary")
        self.has_levels = False
        self.entry_types = COMMON_ENTRY_TYPES | {
            "move": EntryType(as_written, judge_march),
            "attack": EntryType(Attack.read, AttackJudgement),
            "retreat": EntryType(as_written, _judge_retreat),
            "advance": EntryType(Placement.read, AdvanceAfterCombatJudgement),
            "lose": EntryType(as_written, _judge_loss),
            "roll": EntryType(Roll.read, DieJudgement),
            "in-advance": EntryType(as_written, InAdvanceJudgement),
            "exit": EntryType(Units.read, judge_exit),
        }
        self.entry_schema = {"$ref": "log.schema.json#/$defs/1812"}
        self.scenario_schema = {"$ref": "scenario.schema.json#/$defs/1812"}
        self.rules = (*rules_in(codes), *LINT_RULES)
        self.citations = {
            "move-allowance": "1812 terrain chart, movement point costs",
            "no-route": "1812 terrain chart, movement point costs and zones of control",
            "enemy-hex": f"{_PRACTICE}: movement",
            "moved-twice": f"{_PRACTICE}: movement",
            "stacking": "1812, open rule: the scenario's stacking_limit",
        }
        self.routine = ("retreat", "lose", "advance", "roll", "in-advance")
        self.not_checked = ()

    def start(self, scenario: Scenario, faults: list[Fault]) -> Russia1812Game:
        game = Russia1812Game(scenario)
        faults += game.scenario_faults()
        return game

    def lints(self, game: Russia1812Game) -> list[Iterator[Fault]]:
        return lints(game)

    def in_one_spelling(self, scenario: Raw) -> Raw:
        tables = scenario.get("tables", {})
        if "combat" in tables:
            table = CombatTable.read(tables["combat"])
            rows = dict(zip("123456", table.rows, strict=True))
            tables = {**tables, "combat": {"columns": table.columns, "rows": rows}}
        return {**scenario, "tables": tables, "units": list(map(without_usual_values, scenario["units"]))}

    def move_rules(self, game: Russia1812Game, move: Raw) -> StackMove:
        return StackMove(game, MoveEntry.read(move))


RULES = Russia1812()
