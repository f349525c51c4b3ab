"""Fits a rule set that is written on `verifier.kit` to the engine's private protocol."""

from collections.abc import Sequence
from functools import cache
from typing import Any, cast

from verifier import kit
from verifier.engine.board_reading import BoardReading
from verifier.engine.entries import NOTHING, Journey, Raw, as_written, names
from verifier.engine.entry_types import EXITING, MOVING, EntryType, Role
from verifier.engine.evidence import Face
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement
from verifier.engine.movement import ExitJudgement, MoveJudgement, MoveRules
from verifier.engine.position import Deployment, Unit
from verifier.engine.routes import Step, Token
from verifier.engine.ruleset import RuleSet, with_common_types
from verifier.engine.scenario import Scenario
from verifier.engine.travel import travel
from verifier.files import plug_in_schemas
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, hexside, neighbours
from verifier.rules import built_in_rule_sets
from verifier.rules.plug_in_actions import entry_type_of


class _PlugInUnit(Unit):
    def __init__(self, deployment: Deployment, values: Raw) -> None:
        super().__init__(deployment)
        self.values = values

    def label(self) -> str:
        return ", ".join(f"{key} {value}" for key, value in self.values.items())

    def face(self) -> Face:
        figures = (str(value) for key, value in self.values.items() if key != "type")
        return Face(str(self.values.get("type", "")), "-".join(figures))


class _PlugInGame(Game[_PlugInUnit]):
    def __init__(self, scenario: Scenario, rules: kit.RuleSet) -> None:
        super().__init__(scenario)
        self.public: kit.Game = _PublicGame(self, tuple(rules.terrain))
        for deployment, raw in zip(scenario.deployments, scenario.document["units"], strict=True):
            unit = _PlugInUnit(deployment, {key: raw[key] for key in rules.unit_keys})
            self.position.units[unit.id] = unit
            self.position.put(unit, deployment.hex)
        self.review(list(self.position.stacks))


class _PublicGame:
    def __init__(self, game: _PlugInGame, terrain: tuple[str, ...]) -> None:
        self._game, self._terrain = game, game.scenario.map.terrain_by_hex(terrain)

    @property
    def turn(self) -> int:
        return self._game.now.turn

    @property
    def side(self) -> str:
        return self._game.now.side

    @property
    def phase(self) -> str:
        return self._game.now.phase

    def name(self, place: Hex) -> str:
        return self._game.names[place]

    def terrain(self, place: Hex) -> str:
        return self._terrain.get(place, "clear")

    def has_hexside(self, kind: str, one: Hex, other: Hex) -> bool:
        return hexside(one, other) in self._game.scenario.map.hexsides.get(kind, ())

    def neighbours(self, place: Hex) -> list[Hex]:
        return [beside for beside in neighbours(place) if beside in self._game.names]

    def units_at(self, place: Hex) -> list[_PlugInUnit]:
        return list(self._game.position.at(place))

    def place(self, units: Sequence[kit.Unit], place: Hex) -> None:
        self._game.place(cast(Sequence[_PlugInUnit], units), place)

    def eliminate(self, units: Sequence[kit.Unit]) -> None:
        self._game.eliminate(cast(Sequence[_PlugInUnit], units))

    def not_checked(self, what: str) -> None:
        self._game.uncertainty.take_on_trust(f"not checked: {what}")


class _PlugInMove(MoveRules[_PlugInUnit]):
    cheapest_hex = 1

    def __init__(self, game: _PlugInGame, units: Sequence[_PlugInUnit], movement: type[kit.Movement]) -> None:
        super().__init__(game, units)
        self._movement, self.phase = movement(game.public, tuple(units)), movement.phase

    def allowance(self, unit: _PlugInUnit, steps: Sequence[Step]) -> int:
        return self._movement.points_of(unit)

    def ceiling(self) -> int:
        return min(self._movement.points_of(unit) - self.spent_before(unit) for unit in self.units)

    def step(self, here: Hex | None, state: None, token: Token) -> Step:
        assert not isinstance(token, str)
        charges = tuple(self._movement.costs(here, token))
        faults = list(self._movement.objections(here, token))
        if enemies := self.game.position.enemies_at(token, self.units[0].side):
            faults.append(self.held_by_enemy(token, enemies))
        return Step(token, token, None, sum(cost for cost, _ in charges), charges, tuple(faults))


class _PlugInRuleSet(RuleSet):
    has_levels = False
    citations = NOTHING

    def __init__(self, given: kit.RuleSet) -> None:
        self._given, self._movement = given, given.movement
        self.name, self.revision, self.phases = given.name, given.revision, tuple(given.phases)
        self.terrain, self.hexsides = tuple(given.terrain), tuple(given.hexsides)
        self.rules, self.not_checked = tuple(given.rules), tuple(given.not_checked)
        self.entry_types: dict[str, EntryType] = with_common_types(
            [
                EntryType("move", as_written, self._move, wording=MOVING, roles=(Role.RELOCATES,)),
                EntryType("exit", as_written, self._exit, wording=EXITING, roles=(Role.RELOCATES,)),
            ]
        )
        wordings = filter(None, (each.wording for each in self.entry_types.values()))
        taken = [verb for wording in wordings for verb in wording.verbs.split(", ")]
        # Actions and phases that are named as in a built-in game can be typed as they are there.
        namesakes: dict[str, EntryType] = {}
        phase_names: dict[str, str] = {}
        for rules in built_in_rule_sets():
            namesakes = {**rules.entry_types, **namesakes}
            phase_names |= rules.phase_names
        self.phase_names = {phase: phase_names[phase] for phase in self.phases if phase in phase_names}
        schemas = {}
        for name, action in given.actions.items():
            self.entry_types[name] = entry_type = entry_type_of(name, action, namesakes.get(name), taken)
            schemas[name] = plug_in_schemas.for_action(name, action.keys, entry_type.dice)
        self.entry_schema = plug_in_schemas.for_entries(self.phases, schemas)
        self.scenario_schema = plug_in_schemas.for_scenario(self.phases, given.unit_keys)

    def start(self, scenario: Scenario, faults: list[Fault]) -> _PlugInGame:
        game = _PlugInGame(scenario, self._given)
        faults += game.mixed_stacks()
        return game

    def board_reading(self) -> BoardReading[Any]:
        return BoardReading(self._movement.phase)

    def move_rules(self, game: _PlugInGame, move: Raw) -> _PlugInMove:
        return _PlugInMove(game, game.units_named(names(move["units"])), self._movement)

    def _move(self, game: _PlugInGame, entry: Raw) -> Judgement:
        move_rules = self.move_rules(game, entry)
        return MoveJudgement(
            move_rules, travel(move_rules, Journey.read(entry)), entry.get("claims", NOTHING)
        )

    def _exit(self, game: _PlugInGame, entry: Raw) -> Judgement:
        return ExitJudgement(_PlugInMove(game, game.units_on_map(names(entry["units"])), self._movement))


def _check_names(given: kit.RuleSet) -> None:
    if taken := {*with_common_types(()), "move", "exit", *plug_in_schemas.AS_PUBLISHED} & set(given.actions):
        raise ValueError(f'its action "{min(taken)}" has the name of an entry that every game has')
    used = {given.movement.phase, *(phase for action in given.actions.values() for phase in action.phases)}
    if unknown := used - set(given.phases):
        raise ValueError(f'its movement or an action has the phase "{min(unknown)}", which is not in phases')


@cache  # compiled schemas are kept by rule set
def fitted(given: kit.RuleSet) -> RuleSet:
    _check_names(given)
    return _PlugInRuleSet(given)
