"""SPI's 1812: The Campaign of Napoleon in Russia, hex-grid version.

The terrain chart's sentences are in movement.py, zones.py, rivers.py, fortresses.py and combat.py, and
docs/1812.md has an index to them. Each type of entry is described at the foot of its file.
"""

from typing import TYPE_CHECKING, Any

from verifier.engine.entries import Raw, as_written
from verifier.engine.entry_types import EntryType, Role
from verifier.engine.ruleset import RuleSet, entry_types_in, with_common_types
from verifier.engine.scenario import Scenario
from verifier.engine.standing_orders import InAdvanceJudgement
from verifier.findings import Fault, rules_in
from verifier.rules.russia_1812 import codes
from verifier.rules.russia_1812.codes import CHART, PRACTICE
from verifier.rules.russia_1812.forced_choices import GameByMail
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.ground import HEXSIDES, TERRAIN
from verifier.rules.russia_1812.options import CombatTable
from verifier.rules.russia_1812.scoring import FormationReader
from verifier.rules.russia_1812.stack_move import MoveEntry, StackMove
from verifier.rules.russia_1812.units import COMBAT, MOVEMENT, without_usual_values

if TYPE_CHECKING:  # a plain check needs none of these
    from verifier.engine.advice import Advice
    from verifier.engine.artwork import Artwork
    from verifier.engine.authoring import Authoring
    from verifier.engine.board_reading import BoardReading

_IN_ADVANCE = EntryType("in-advance", as_written, InAdvanceJudgement, roles=(Role.CALLED_FOR, Role.ON_BEHALF))


class Russia1812(RuleSet):
    def __init__(self) -> None:
        self.name = "1812"
        self.revision = 4
        self.phase_names = {MOVEMENT.value: "mph, move, moves", COMBAT.value: "attacks"}
        self.phases = tuple(self.phase_names)
        self.terrain = TERRAIN
        self.hexsides = HEXSIDES
        self.has_levels = False
        self.entry_types = with_common_types([_IN_ADVANCE, *entry_types_in(__name__)])
        self.dialect = f"{__name__}.words"
        self.entry_schema = {"$ref": "log.schema.json#/$defs/1812"}
        self.scenario_schema = {"$ref": "scenario.schema.json#/$defs/1812"}
        self.rules = rules_in(codes)
        self.citations = {
            "move-allowance": f"{CHART}, movement point costs",
            "no-route": f"{CHART}, movement point costs and zones of control",
            "enemy-hex": f"{PRACTICE}: movement",
            "moved-twice": f"{PRACTICE}: movement",
        }
        self.not_checked = ()
        self.unit_reader = FormationReader

    def start(self, scenario: Scenario, faults: list[Fault]) -> Russia1812Game:
        game = GameByMail(scenario)
        faults += game.scenario_faults()
        return game

    def advice(self) -> "Advice":
        from verifier.rules.russia_1812.lints import ADVICE

        return ADVICE

    def artwork(self) -> "Artwork":
        from verifier.rules.russia_1812.artwork import ARTWORK

        return ARTWORK

    def authoring(self) -> "Authoring":
        from verifier.rules.russia_1812.authoring import Authoring1812

        return Authoring1812()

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
