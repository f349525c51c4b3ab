"""SPI's 1812: The Campaign of Napoleon in Russia, hex-grid version."""

from typing import TYPE_CHECKING, Any

from verifier.engine.entries import Journey, Placement, Raw, Roll, Units, as_written
from verifier.engine.entry_types import (
    DESTINATION,
    EXITING,
    LOSING,
    MOVING,
    PATH,
    ROLLING,
    TARGET,
    EntryType,
    Role,
    Wording,
)
from verifier.engine.judgement import Judgement
from verifier.engine.ruleset import RuleSet, entry_types_in, with_common_types
from verifier.engine.scenario import Scenario
from verifier.engine.standing_orders import InAdvanceJudgement
from verifier.findings import Fault, rules_in
from verifier.rules.russia_1812 import codes
from verifier.rules.russia_1812.advance import (
    AdvanceAfterCombatJudgement,
    CombatLossJudgement,
    RetreatJudgement,
)
from verifier.rules.russia_1812.attack import Attack, AttackJudgement
from verifier.rules.russia_1812.attack_roll import DieJudgement
from verifier.rules.russia_1812.fast_move import judge_march
from verifier.rules.russia_1812.game import TERRAIN, Russia1812Game
from verifier.rules.russia_1812.options import CombatTable
from verifier.rules.russia_1812.stack_move import MoveEntry, StackMove, judge_exit
from verifier.rules.russia_1812.units import without_usual_values
from verifier.rules.russia_1812.unknown_rules import AttritionJudgement, RetreatBeforeCombatJudgement

if TYPE_CHECKING:  # a plain check needs none of these
    from verifier.engine.advice import Advice
    from verifier.engine.artwork import Artwork
    from verifier.engine.board_reading import BoardReading

_PRACTICE = "1812, by the usual practice of SPI's games"


def _judge_retreat(game: Russia1812Game, entry: Raw) -> Judgement:
    judge = RetreatBeforeCombatJudgement if entry.get("before_combat") else RetreatJudgement
    return judge(game, Journey.read(entry))


def _judge_loss(game: Russia1812Game, entry: Raw) -> Judgement:
    judge = AttritionJudgement if entry.get("attrition") else CombatLossJudgement
    return judge(game, Units.read(entry))


_ENTRY_TYPES = (
    EntryType("move", as_written, judge_march, wording=MOVING, roles=(Role.RELOCATES,)),
    EntryType("exit", Units.read, judge_exit, wording=EXITING, roles=(Role.RELOCATES,)),
    EntryType(
        "attack",
        Attack.read,
        AttackJudgement,
        wording=Wording(
            "attacks, attack, vs, versus, against",
            (TARGET._replace(many=True),),
            "F1 F2 attack 0504 roll 4",
            claims=("attack", "defence", "percent", "result", "odds"),
            figures=("odds", "percent"),
        ),
        dice=1,
        roles=(Role.ATTACK,),
    ),
    EntryType(
        "retreat",
        as_written,
        _judge_retreat,
        wording=Wording(
            "retreats, retreat, withdraws, withdraw",
            (PATH,),
            "R1 retreats 0604",
            flags={"before_combat": "before combat"},
        ),
        roles=(Role.RELOCATES, Role.AFTERMATH, Role.ROUTINE, Role.FORCED_PATH),
    ),
    EntryType(
        "advance",
        Placement.read,
        AdvanceAfterCombatJudgement,
        wording=Wording(
            "advances, advance", (DESTINATION._replace(optional=True),), "F1 advances 0504", needs_units=False
        ),
        roles=(Role.RELOCATES, Role.AFTERMATH, Role.ROUTINE),
    ),
    EntryType(
        "lose",
        as_written,
        _judge_loss,
        wording=LOSING._replace(flags={"attrition": "to attrition, by attrition, attrition"}),
        roles=(Role.RELOCATES, Role.AFTERMATH, Role.ROUTINE),
    ),
    EntryType(
        "roll", Roll.read, DieJudgement, wording=ROLLING, roles=(Role.AFTERMATH, Role.FOLLOW_UP, Role.ROUTINE)
    ),
    EntryType("in-advance", as_written, InAdvanceJudgement, roles=(Role.AFTERMATH, Role.ROUTINE)),
)


class Russia1812(RuleSet):
    def __init__(self) -> None:
        self.name = "1812"
        self.revision = 4
        self.phase_names = {"movement": "mph, move, moves", "combat": "attacks"}
        self.phases = tuple(self.phase_names)
        self.terrain = TERRAIN
        self.hexsides = ("river", "bridge", "border", "supply-boundary")
        self.has_levels = False
        self.entry_types = with_common_types([*_ENTRY_TYPES, *entry_types_in(__name__)])
        self.dialect = f"{__name__}.words"
        self.entry_schema = {"$ref": "log.schema.json#/$defs/1812"}
        self.scenario_schema = {"$ref": "scenario.schema.json#/$defs/1812"}
        self.rules = rules_in(codes)
        self.citations = {
            "move-allowance": "1812 terrain chart, movement point costs",
            "no-route": "1812 terrain chart, movement point costs and zones of control",
            "enemy-hex": f"{_PRACTICE}: movement",
            "moved-twice": f"{_PRACTICE}: movement",
            "stacking": "1812, open rule: the scenario's stacking_limit",
        }
        self.not_checked = ()

    def start(self, scenario: Scenario, faults: list[Fault]) -> Russia1812Game:
        game = Russia1812Game(scenario)
        faults += game.scenario_faults()
        return game

    def advice(self) -> "Advice":
        from verifier.rules.russia_1812.lints import ADVICE

        return ADVICE

    def artwork(self) -> "Artwork":
        from verifier.rules.russia_1812.artwork import ARTWORK

        return ARTWORK

    def board_reading(self) -> "BoardReading[Any]":
        from verifier.rules.russia_1812.board_reading import BOARD_READING

        return BOARD_READING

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
