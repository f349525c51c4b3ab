"""ASL Starter Kit, with the hedges of Bonus Pack 1."""

from collections.abc import Iterator

from verifier.engine.entries import Placement, Raw, Units
from verifier.engine.entry_types import (
    CARRIED,
    DESTINATION,
    EXITING,
    LOSING,
    MOVING,
    PATH,
    TARGET,
    EntryType,
    Operand,
    Role,
    Takes,
    Timing,
    Wording,
)
from verifier.engine.movement import MoveRules
from verifier.engine.ruleset import RuleSet, View, entry_types_in, with_common_types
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
from verifier.rules.starter_kit.phases import new_game
from verifier.rules.starter_kit.rally import entry as rally
from verifier.rules.starter_kit.rout.entry import RoutJudgement
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.terrain import TERRAIN
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.rules.starter_kit.weapons import handling as equipment

_ENTRY_TYPES = (
    EntryType(
        "move",
        Move.read,
        judge_move,
        wording=MOVING._replace(
            operands=(
                PATH._replace(
                    choices={
                        "start": "start",
                        "stop": "stop",
                        "left": "left",
                        "right": "right",
                        "delay": "delay",
                        "button-up": "button up",
                        "open-up": "open up",
                    }
                ),
            ),
            flags={
                "assault": "assault, assault move, assault moves, assault movement, am",
                "double_time": "double time, double times, doubletime, dt, cx",
                "cover": "cover, in cover",
                "all_mp": "all mp",
            },
        ),
        roles=(Role.RELOCATES,),
    ),
    EntryType("exit", Units.read, judge_exit, wording=EXITING, roles=(Role.RELOCATES,)),
    EntryType(
        "smoke",
        UnitAction.read,
        chores.SmokeJudgement,
        wording=Wording(
            "smokes, smoke, throws smoke, throw smoke, places smoke, place smoke",
            (TARGET,),
            "F smokes C5 roll 2",
        ),
    ),
    EntryType(
        "place-charge",
        UnitAction.read,
        chores.PlaceChargeJudgement,
        wording=Wording(
            "places charge, place charge, places dc, place dc, placed, is placed, places, place",
            (TARGET,),
            "F places charge C5",
        ),
    ),
    EntryType(
        "bog-removal", UnitAction.read, BogRemovalJudgement, wording=Wording("unbogs, unbog, bog removal")
    ),
    EntryType(
        "fire",
        Fire.read,
        FireJudgement,
        wording=Wording(
            "fires, fire, shoots, shoot, explodes",
            (TARGET._replace(written_lead="at"),),
            "F fires at C6 3,4",
            options=("sight",),
            claims=("result", "los", "range", "hindrance", "tem", "ffmo", "firepower", "drm"),
            figures=("firepower", "drm"),
            timings=(
                Timing("prep-fire", "prep fire", is_own_turn=True, verb="prep fires"),
                Timing("movement", "first fire", is_own_turn=False, verb="first fires"),
                Timing("defensive-fire", "final fire", is_own_turn=False, verb="final fires"),
                Timing("advancing-fire", "advancing fire", is_own_turn=True),
            ),
        ),
        dice=2,
        roles=(Role.ATTACK, Role.INTERRUPTS),
    ),
    EntryType("advantage", Advantage.read, AdvantageJudgement, roles=(Role.REMARK,)),
    EntryType(
        "select",
        Units.read,
        SelectJudgement,
        wording=Wording("selected, is selected, are selected, select, chosen, is chosen"),
        roles=(Role.AFTERMATH, Role.FOLLOW_UP, Role.REPLACES_DICE, Role.ROUTINE),
    ),
    EntryType(
        "forgo",
        UnitAction.read,
        waivers.judge_forgo,
        wording=Wording(
            "forgoes, forgo, gives up, give up, declines, decline, no",
            (
                Operand(
                    "what",
                    Takes.CHOICE,
                    choices={
                        "rate-of-fire": "rate of fire, rof, its rate of fire",
                        "interdiction": "interdiction",
                    },
                ),
            ),
            "M forgoes rate of fire",
        ),
        roles=(Role.FOLLOW_UP, Role.DECLINES),
    ),
    EntryType(
        "lose",
        Units.read,
        waivers.judge_loss,
        wording=LOSING,
        roles=(Role.RELOCATES, Role.AFTERMATH, Role.ROUTINE),
    ),
    EntryType(
        "rally",
        UnitAction.read,
        rally.RallyJudgement,
        wording=Wording(
            "rallies, rally, self rallies, self rally",
            (Operand("leader", Takes.HELPER, "with, by, under", written_lead="with"),),
            "A rallies with L 3,4",
            claims=("drm", "result"),
            figures=("drm",),
        ),
        dice=2,
    ),
    EntryType("keep-dm", Units.read, rally.KeepDesperationJudgement, wording=Wording("keeps dm, keep dm")),
    EntryType(
        "recover",
        UnitAction.read,
        chores.judge_recovery,
        wording=Wording(
            "recovers, recover, picks up, pick up", (Operand("weapon", Takes.UNIT),), "F recovers M roll 2"
        ),
    ),
    EntryType(
        "repair",
        UnitAction.read,
        equipment.RepairJudgement,
        wording=Wording("repaired, repair, repairs", (CARRIED,)),
    ),
    EntryType(
        "transfer",
        UnitAction.read,
        equipment.TransferJudgement,
        wording=Wording(
            "transferred, is transferred, transfer, transfers, gives, give, hands",
            (CARRIED, Operand("receiver", Takes.UNIT, "to", written_lead="to")),
            "M transferred to G",
        ),
    ),
    EntryType(
        "drop",
        UnitAction.read,
        equipment.DropJudgement,
        wording=Wording("dropped, is dropped, are dropped, drop, drops", (CARRIED,)),
    ),
    EntryType(
        "destroy",
        UnitAction.read,
        equipment.DestroyJudgement,
        wording=Wording("destroyed, is destroyed, destroy, destroys", (CARRIED,)),
    ),
    EntryType(
        "rout",
        Rout.read,
        RoutJudgement,
        wording=Wording(
            "routs, rout, routes, retreats, retreat, withdraws, withdraw",
            (PATH,),
            "A routs C4 C5",
            flags={"low_crawl": "low crawl, low crawls, crawl, crawls"},
        ),
        roles=(Role.RELOCATES, Role.ROUTINE),
    ),
    EntryType(
        "advance",
        Placement.read,
        judge_advance,
        wording=Wording("advances, advance", (DESTINATION,), "F1 advances 0504"),
        roles=(Role.RELOCATES, Role.AFTERMATH),
    ),
    EntryType(
        "close-combat",
        UnitAction.read,
        CloseCombatJudgement,
        wording=Wording(
            "fights, fight, close combat, cc, melee, melees, attacks, attack, vs, versus, against",
            (Operand("defenders", Takes.UNIT, "with, against, vs", many=True),),
            "F fights A 3,4",
            claims=("odds", "drm", "result"),
            figures=("odds", "drm"),
        ),
        dice=2,
        roles=(Role.ATTACK,),
    ),
)


class StarterKit(RuleSet):
    def __init__(self) -> None:
        self.name = "aslsk"
        self.revision = 3
        self.phase_names = {
            "rally": "rph",
            "prep-fire": "pfph, prep",
            "movement": "mph, move, moves",
            "defensive-fire": "dfph, def fire, final fire",
            "advancing-fire": "afph, adv fire",
            "rout": "rtph, routs",
            "advance": "aph, advances",
            "close-combat": "ccph, cc",
        }
        self.phases = tuple(self.phase_names)
        self.terrain = tuple(TERRAIN)
        self.hexsides = ("hedge", "road")
        self.has_levels = True
        self.entry_types = with_common_types([*_ENTRY_TYPES, *entry_types_in(__name__)])
        self.dialect = f"{__name__}.words"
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
        self.not_checked = ()

    def start(self, scenario: Scenario, faults: list[Fault]) -> StarterKitGame:
        game = new_game(scenario)
        deploy(game, faults)
        game.begin_phase()
        return game

    def lints(self, game: StarterKitGame) -> list[Iterator[Fault]]:
        return lints(game)

    def position_tables(self, position: Raw) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        occupied = {unit["hex"] for unit in position["units"].values()}
        holds = position.get("advantage", {}).items()
        if manned := [(edge, side) for edge, side in holds if occupied.intersection(edge.split("-"))]:
            yield "hedge advantage, where a unit stands", manned

    def move_rules(self, game: StarterKitGame, move: Move) -> MoveRules[Piece]:
        return move_rules_for(game, move)

    def view(self, game: StarterKitGame, viewer: Hex, target: Hex) -> View:
        return view_between(game, viewer, target)

    def glance(self, game: StarterKitGame, viewer: Hex, target: Hex) -> View:
        return glance_between(game, viewer, target)


RULES = StarterKit()
