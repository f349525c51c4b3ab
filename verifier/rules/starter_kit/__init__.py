"""ASL Starter Kit, with the hedges of Bonus Pack 1."""

from collections.abc import Iterator

from verifier.engine.entries import Placement, Units
from verifier.engine.movement import Marcher
from verifier.engine.ruleset import COMMON_ENTRY_TYPES, EntryType, RuleSet, View
from verifier.engine.scenario import Scenario
from verifier.findings import Fault, rules_in
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit import codes
from verifier.rules.starter_kit import forgo as waivers
from verifier.rules.starter_kit.close_combat.entry import CloseCombatRuling
from verifier.rules.starter_kit.deployment import deploy
from verifier.rules.starter_kit.entries import Action, Advantage, Fire, Move, Rout
from verifier.rules.starter_kit.fire.entry import FireRuling
from verifier.rules.starter_kit.hedges.claims import AdvantageRuling
from verifier.rules.starter_kit.hedges.cover import glance_between, view_between
from verifier.rules.starter_kit.lints import LINT_RULES, lints
from verifier.rules.starter_kit.morale.selection import SelectRuling
from verifier.rules.starter_kit.movement import chores
from verifier.rules.starter_kit.movement.advance import judge_advance
from verifier.rules.starter_kit.movement.bog import BogRemovalRuling
from verifier.rules.starter_kit.movement.entry import judge_exit, judge_move, marcher_for
from verifier.rules.starter_kit.phases import Engagement
from verifier.rules.starter_kit.rally import entry as rally
from verifier.rules.starter_kit.rout.entry import RoutRuling
from verifier.rules.starter_kit.state.game import Firefight
from verifier.rules.starter_kit.terrain import TERRAIN
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.rules.starter_kit.weapons import handling as equipment

_ENTRY_TYPES = {
    "move": EntryType(Move.read, judge_move),
    "exit": EntryType(Units.read, judge_exit),
    "smoke": EntryType(Action.read, chores.SmokeRuling),
    "place-charge": EntryType(Action.read, chores.PlaceChargeRuling),
    "bog-removal": EntryType(Action.read, BogRemovalRuling),
    "fire": EntryType(Fire.read, FireRuling),
    "advantage": EntryType(Advantage.read, AdvantageRuling),
    "select": EntryType(Units.read, SelectRuling),
    "forgo": EntryType(Action.read, waivers.judge_forgo),
    "lose": EntryType(Units.read, waivers.judge_loss),
    "rally": EntryType(Action.read, rally.RallyRuling),
    "keep-dm": EntryType(Units.read, rally.KeepDesperationRuling),
    "recover": EntryType(Action.read, chores.judge_recovery),
    "repair": EntryType(Action.read, equipment.RepairRuling),
    "transfer": EntryType(Action.read, equipment.TransferRuling),
    "drop": EntryType(Action.read, equipment.DropRuling),
    "destroy": EntryType(Action.read, equipment.DestroyRuling),
    "rout": EntryType(Rout.read, RoutRuling),
    "advance": EntryType(Placement.read, judge_advance),
    "close-combat": EntryType(Action.read, CloseCombatRuling),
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

    def start(self, scenario: Scenario, faults: list[Fault]) -> Firefight:
        game = Engagement(scenario)
        deploy(game, faults)
        game.begin_phase()
        return game

    def lints(self, game: Firefight) -> list[Iterator[Fault]]:
        return lints(game)

    def marcher(self, game: Firefight, move: Move) -> Marcher[Piece]:
        return marcher_for(game, move)

    def view(self, game: Firefight, viewer: Hex, target: Hex) -> View:
        return view_between(game, viewer, target)

    def glance(self, game: Firefight, viewer: Hex, target: Hex) -> View:
        return glance_between(game, viewer, target)


RULES = StarterKit()
