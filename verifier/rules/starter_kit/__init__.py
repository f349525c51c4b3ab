"""ASL Starter Kit, with the hedges of Bonus Pack 1."""

from collections.abc import Iterator

from verifier.engine.entries import Placement, Units
from verifier.engine.movement import MoveRules
from verifier.engine.ruleset import COMMON_ENTRY_TYPES, EntryType, RuleSet, View
from verifier.engine.scenario import Scenario
from verifier.findings import Fault, rules_in
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit import codes
from verifier.rules.starter_kit import forgo as waivers
from verifier.rules.starter_kit.close_combat.entry import CloseCombatJudgement
from verifier.rules.starter_kit.deployment import deploy
from verifier.rules.starter_kit.entries import Advantage, Fire, Move, Rout, UnitAction
from verifier.rules.starter_kit.fire.entry import FireJudgement
from verifier.rules.starter_kit.hedges.claims import AdvantageJudgement
from verifier.rules.starter_kit.hedges.cover import glance_between, view_between
from verifier.rules.starter_kit.lints import LINT_RULES, lints
from verifier.rules.starter_kit.morale.selection import SelectJudgement
from verifier.rules.starter_kit.movement import chores
from verifier.rules.starter_kit.movement.advance import judge_advance
from verifier.rules.starter_kit.movement.bog import BogRemovalJudgement
from verifier.rules.starter_kit.movement.entry import judge_exit, judge_move, move_rules_for
from verifier.rules.starter_kit.phases import Engagement
from verifier.rules.starter_kit.rally import entry as rally
from verifier.rules.starter_kit.rout.entry import RoutJudgement
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.terrain import TERRAIN
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.rules.starter_kit.weapons import handling as equipment

_ENTRY_TYPES = {
    "move": EntryType(Move.read, judge_move),
    "exit": EntryType(Units.read, judge_exit),
    "smoke": EntryType(UnitAction.read, chores.SmokeJudgement),
    "place-charge": EntryType(UnitAction.read, chores.PlaceChargeJudgement),
    "bog-removal": EntryType(UnitAction.read, BogRemovalJudgement),
    "fire": EntryType(Fire.read, FireJudgement),
    "advantage": EntryType(Advantage.read, AdvantageJudgement),
    "select": EntryType(Units.read, SelectJudgement),
    "forgo": EntryType(UnitAction.read, waivers.judge_forgo),
    "lose": EntryType(Units.read, waivers.judge_loss),
    "rally": EntryType(UnitAction.read, rally.RallyJudgement),
    "keep-dm": EntryType(Units.read, rally.KeepDesperationJudgement),
    "recover": EntryType(UnitAction.read, chores.judge_recovery),
    "repair": EntryType(UnitAction.read, equipment.RepairJudgement),
    "transfer": EntryType(UnitAction.read, equipment.TransferJudgement),
    "drop": EntryType(UnitAction.read, equipment.DropJudgement),
    "destroy": EntryType(UnitAction.read, equipment.DestroyJudgement),
    "rout": EntryType(Rout.read, RoutJudgement),
    "advance": EntryType(Placement.read, judge_advance),
    "close-combat": EntryType(UnitAction.read, CloseCombatJudgement),
}


class StarterKit(RuleSet):
    def __init__(self) -> None:
        self.name = "aslsk"
        self.revision = 3
        self.phases = (
            "rally",
            "prep-fire",
            "movement",
            "defensive-fire",
            "advancing-fire",
            "rout",
            "advance",
            "close-combat",
        )
        self.terrain = tuple(TERRAIN)
        self.hexsides = ("hedge", "road")
        self.has_levels = True
        self.entry_types = COMMON_ENTRY_TYPES | _ENTRY_TYPES
        self.entry_schema = {"$ref": "log.schema.json#/$defs/aslsk"}
        self.scenario_schema = {"$ref": "scenario.schema.json#/$defs/aslsk"}
        self.rules = (*rules_in(codes), *LINT_RULES)
        self.citations = {
            "move-allowance": "Starter Kit 3.3; hedge sheet, movement",
            "no-route": "Starter Kit 3.3; hedge sheet, movement",
            "enemy-hex": "Starter Kit 3.3",
            "moved-twice": "Starter Kit 3.3",
            "stacking": "Starter Kit 3.3.1",
            "wrong-side": "Starter Kit 3, the sequence of play",
            "wrong-phase": "Starter Kit 3, the sequence of play",
            "result-owed": "Starter Kit 3.6, rout; 4.3, demolition charges",
        }
        self.routine = ("rout", "lose", "roll", "select")
        self.not_checked = ()

    def start(self, scenario: Scenario, faults: list[Fault]) -> StarterKitGame:
        game = Engagement(scenario)
        deploy(game, faults)
        game.begin_phase()
        return game

    def lints(self, game: StarterKitGame) -> list[Iterator[Fault]]:
        return lints(game)

    def move_rules(self, game: StarterKitGame, move: Move) -> MoveRules[Piece]:
        return move_rules_for(game, move)

    def view(self, game: StarterKitGame, viewer: Hex, target: Hex) -> View:
        return view_between(game, viewer, target)

    def glance(self, game: StarterKitGame, viewer: Hex, target: Hex) -> View:
        return glance_between(game, viewer, target)


RULES = StarterKit()
