"""ASL Starter Kit, with the hedges of Bonus Pack 1."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from verifier.engine.entries import Raw
from verifier.engine.movement import MoveRules
from verifier.engine.ruleset import RuleSet, View, entry_types_in, with_common_types
from verifier.engine.scenario import Scenario
from verifier.findings import Fault, rules_in
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit import codes
from verifier.rules.starter_kit.changed_costs import COST_KEYS
from verifier.rules.starter_kit.cover import glance_between, view_between
from verifier.rules.starter_kit.deployment import deploy
from verifier.rules.starter_kit.entries import Move
from verifier.rules.starter_kit.gun_view import arcs_and_armour
from verifier.rules.starter_kit.movement.entry import move_rules_for
from verifier.rules.starter_kit.movement.push_reach import push_reach
from verifier.rules.starter_kit.phases import GameInPlay
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.scoring import PieceReader
from verifier.rules.starter_kit.terrain import TERRAIN
from verifier.rules.starter_kit.units.pieces import Piece

if TYPE_CHECKING:  # a plain check needs none of these
    from verifier.engine.advice import Advice
    from verifier.engine.artwork import Artwork
    from verifier.engine.authoring import Authoring
    from verifier.engine.board_reading import BoardReading

_BY_HEX = {"smoke": "smoke, and its hindrance", "residual": "residual fire", "wrecks": "wrecks"}


class StarterKit(RuleSet):
    def __init__(self) -> None:
        self.name = "aslsk"
        self.revision = 4
        self.phase_names = {
            "rally": "rph, rallies, rallying",
            "prep-fire": "pfph, prep, pf",
            "movement": "mph, move, moves, moving",
            "defensive-fire": "dfph, def fire, final fire, df",
            "advancing-fire": "afph, adv fire, af",
            "rout": "rtph, routs, routing",
            "advance": "aph, advances, advancing",
            "close-combat": "ccph, cc",
        }
        self.phases = tuple(phase.value for phase in Phase)
        self.terrain = tuple(TERRAIN)
        self.hexsides = ("hedge", "road")
        self.has_levels = True
        self.entry_types = with_common_types(entry_types_in(__name__))
        self.dialect = f"{__name__}.words.dialect"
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
            "result-owed": "Starter Kit 3.6, rout; 4.3, demolition charges",
        }
        self.not_checked = ()
        self.unit_reader = PieceReader
        self.special_rules = {"fortified": (), "hindrance": (), "movement": (*COST_KEYS, "road_bonus")}

    def start(self, scenario: Scenario, faults: list[Fault]) -> StarterKitGame:
        game = GameInPlay(scenario)
        deploy(game, faults)
        game.begin_phase()
        return game

    def advice(self) -> "Advice":
        from verifier.rules.starter_kit.lints import ADVICE

        return ADVICE

    def artwork(self) -> "Artwork":
        from verifier.rules.starter_kit.artwork import ARTWORK

        return ARTWORK

    def authoring(self) -> "Authoring":
        from verifier.rules.starter_kit.authoring import StarterKitAuthoring

        return StarterKitAuthoring()

    def board_reading(self) -> "BoardReading[Any]":
        from verifier.rules.starter_kit.board_reading.reading import BOARD_READING

        return BOARD_READING

    def position_tables(self, position: Raw) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        occupied = {unit["hex"] for unit in position["units"].values()}
        holds = position.get("advantage", {}).items()
        if manned := [(edge, side) for edge, side in holds if occupied.intersection(edge.split("-"))]:
            yield "hedge advantage, where a unit stands", manned
        for key, heading in _BY_HEX.items():
            if key in position:
                yield heading, [(place, str(amount)) for place, amount in position[key].items()]

    def move_rules(self, game: StarterKitGame, move: Move) -> MoveRules[Piece]:
        return move_rules_for(game, move)

    def reach_rules(self, game: StarterKitGame, move: Move) -> MoveRules[Piece]:
        return push_reach(game, move) or move_rules_for(game, move)

    def view(self, game: StarterKitGame, viewer: Hex, target: Hex) -> View:
        view = view_between(game, viewer, target)
        return view._replace(workings=[*view.workings, *arcs_and_armour(game, viewer, target)])

    def glance(self, game: StarterKitGame, viewer: Hex, target: Hex) -> View:
        return glance_between(game, viewer, target)


RULES = StarterKit()
