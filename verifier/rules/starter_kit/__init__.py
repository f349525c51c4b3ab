"""ASL Starter Kit, with the hedges of Bonus Pack 1."""

from verifier.engine.entries import Journey, Placement, Units
from verifier.engine.movement import Marcher
from verifier.engine.ruleset import COMMON_ENTRY_TYPES, EntryType, RuleSet, View
from verifier.engine.scenario import Scenario
from verifier.findings import Fault, rules_in
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit import codes, entries, unresolved
from verifier.rules.starter_kit.advance import AdvanceRuling
from verifier.rules.starter_kit.cover import view_between
from verifier.rules.starter_kit.deployment import deploy
from verifier.rules.starter_kit.fire import AdvantageRuling, FireRuling
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.ground import TERRAIN
from verifier.rules.starter_kit.movement import judge_move, marcher_for
from verifier.rules.starter_kit.pieces import Piece


class StarterKit(RuleSet):
    def __init__(self) -> None:
        self.name = "aslsk"
        self.revision = 1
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
        self.entry_types = COMMON_ENTRY_TYPES | {
            "move": EntryType(entries.Move.read, judge_move),
            "fire": EntryType(entries.Fire.read, FireRuling),
            "advantage": EntryType(entries.Advantage.read, AdvantageRuling),
            "advance": EntryType(Placement.read, AdvanceRuling),
            "rout": EntryType(Journey.read, unresolved.RoutRuling),
            "rally": EntryType(entries.Rally.read, unresolved.RallyRuling),
            "close-combat": EntryType(entries.CloseCombat.read, unresolved.CloseCombatRuling),
            "lose": EntryType(Units.read, unresolved.LoseRuling),
        }
        self.entry_schema = {"$ref": "log.schema.json#/$defs/aslsk"}
        self.scenario_schema = {"$ref": "scenario.schema.json#/$defs/aslsk"}
        self.rules = rules_in(codes)
        self.citations = {
            "move-allowance": "Starter Kit 3.3; hedge sheet, movement",
            "no-route": "Starter Kit 3.3; hedge sheet, movement",
            "enemy-hex": "Starter Kit 3.3",
            "moved-twice": "Starter Kit 3.3",
            "stacking": "Starter Kit 3.3.1",
            "wrong-side": "Starter Kit 3, the sequence of play",
            "wrong-phase": "Starter Kit 3, the sequence of play",
        }
        self.not_checked = (
            "the fire table: firepower, results, cowering, mortar hits",
            "how often a unit fires, rate of fire, breakdown and residual fire",
            "morale, rally, rout, interdiction and close combat",
            "smoke, guns and armour combat",
            "victory conditions",
        )

    def start(self, scenario: Scenario, faults: list[Fault]) -> Firefight:
        game = Firefight(scenario)
        deploy(game, faults)
        return game

    def marcher(self, game: Firefight, move: entries.Move) -> Marcher[Piece]:
        return marcher_for(game, move)

    def view(self, game: Firefight, viewer: Hex, target: Hex) -> View:
        return view_between(game, viewer, target)


RULES = StarterKit()
