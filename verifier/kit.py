"""What a rule set from another package is built from. docs/rule-sets.md says which members are public."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from verifier.documents import plug_in_schemas
from verifier.engine import position, ruleset
from verifier.engine.entries import NOTHING, Journey, Raw, as_written, names
from verifier.engine.evidence import Face
from verifier.engine.exits import ExitRuling
from verifier.engine.game import Game as _Game
from verifier.engine.movement import Marcher, MoveRuling
from verifier.engine.routes import Step, Token
from verifier.engine.ruling import Ruling, out_of_turn
from verifier.engine.scenario import Scenario
from verifier.engine.travel import travel
from verifier.findings import Fault, Rule
from verifier.hexes.coordinates import Hex, distance, hexside, neighbours

__all__ = ["DICE", "HEX", "Action", "Game", "Movement", "Rule", "RuleSet", "Unit", "distance"]

HEX: Raw = {"$ref": "log.schema.json#/$defs/hex"}
DICE: Raw = {"type": "array", "minItems": 1, "maxItems": 20, "items": {"$ref": "log.schema.json#/$defs/die"}}


class Unit(position.Unit):
    def __init__(self, deployment: position.Deployment, values: Raw) -> None:
        super().__init__(deployment)
        self.values = values

    def label(self) -> str:
        return ", ".join(f"{key} {value}" for key, value in self.values.items())

    def face(self) -> Face:
        figures = (str(value) for key, value in self.values.items() if key != "type")
        return Face(str(self.values.get("type", "")), "-".join(figures))


class Game(_Game[Unit]):
    def __init__(self, scenario: Scenario, rules: "RuleSet") -> None:
        super().__init__(scenario)
        self._terrain = scenario.map.terrain_by_hex(rules.terrain)
        for deployment, raw in zip(scenario.deployments, scenario.document["units"], strict=True):
            unit = self.position.units[deployment.id] = Unit(
                deployment, {key: raw[key] for key in rules.unit_keys}
            )
            self.position.put(unit, deployment.hex)
        self.review(list(self.position.stacks))

    def terrain(self, place: Hex) -> str:
        return self._terrain.get(place, "clear")

    def has_hexside(self, kind: str, one: Hex, other: Hex) -> bool:
        return hexside(one, other) in self.scenario.map.hexsides.get(kind, ())

    def neighbours(self, place: Hex) -> list[Hex]:
        return [beside for beside in neighbours(place) if beside in self.names]

    def units_at(self, place: Hex) -> list[Unit]:
        return list(self.position.at(place))


class Movement(Marcher[Unit]):
    """How a stack moves. Costs and allowances are in halves of a point."""

    game: Game
    cheapest_hex = 1

    def points_of(self, unit: Unit) -> int:
        """What it may spend in one phase."""
        raise NotImplementedError

    def costs(self, here: Hex | None, there: Hex) -> Sequence[tuple[int, str]]:
        """Each part of a step's cost, and what it is for. `here` is None for a step onto the map."""
        return [(2, self.game.terrain(there))]

    def objections(self, here: Hex | None, there: Hex) -> Iterable[Fault]:
        """What forbids the step, beside an enemy in the hex."""
        return ()

    def allowance(self, unit: Unit, steps: Sequence[Step]) -> int:
        return self.points_of(unit)

    def ceiling(self) -> int:
        return min(self.points_of(unit) - self.spent_before(unit) for unit in self.units)

    def step(self, here: Hex | None, state: None, token: Token) -> Step:
        assert not isinstance(token, str)
        charges, faults = tuple(self.costs(here, token)), list(self.objections(here, token))
        if enemies := self.game.position.enemies_at(token, self.units[0].side):
            faults.append(self.held_by_enemy(token, enemies))
        return Step(token, token, None, sum(cost for cost, _ in charges), charges, tuple(faults))


class Action(Ruling):
    """A type of entry in which units of the side on move do something."""

    timed = True
    phases: ClassVar[tuple[str, ...]]
    keys: ClassVar[Mapping[str, Raw]] = NOTHING

    def __init__(self, game: Game, entry: Raw) -> None:
        self.game, self.entry = game, entry
        self.actors = self.units = game.units_on_map(names(entry["units"]))
        self.hexes = {
            key: game.hex_named(entry[key], (key,)) for key, shape in self.keys.items() if shape is HEX
        }
        self.stray = out_of_turn(game, self.units, entry["type"], self.phases, game.now.side)
        self.faults = list(self.objections())

    def objections(self) -> Iterable[Fault]:
        """Every rule that it breaks. This may only read the game."""
        return ()


class RuleSet(ruleset.RuleSet):
    terrain: tuple[str, ...] = ()
    hexsides: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    not_checked: tuple[str, ...] = ()
    unit_keys: Mapping[str, Raw] = NOTHING
    movement: type[Movement]
    actions: Mapping[str, type[Action]] = NOTHING
    has_levels = False
    citations = NOTHING

    def __init__(self) -> None:
        actions = {name: ruleset.EntryType(as_written, action) for name, action in self.actions.items()}
        self.entry_types = {
            **ruleset.COMMON_ENTRY_TYPES,
            "move": ruleset.EntryType(as_written, self._move),
            "exit": ruleset.EntryType(as_written, self._exit),
            **actions,
        }
        keys = {name: action.keys for name, action in self.actions.items()}
        self.entry_schema = plug_in_schemas.for_entries(self.phases, keys)
        self.scenario_schema = plug_in_schemas.for_scenario(self.phases, self.unit_keys)

    def start(self, scenario: Scenario, faults: list[Fault]) -> Game:
        game = Game(scenario, self)
        faults += game.mixed_stacks()
        return game

    def marcher(self, game: Game, move: Raw) -> Movement:
        return self.movement(game, game.units_named(names(move["units"])))

    def _move(self, game: Game, entry: Raw) -> Ruling:
        movement = self.marcher(game, entry)
        return MoveRuling(movement, travel(movement, Journey.read(entry)), entry.get("claims", NOTHING))

    def _exit(self, game: Game, entry: Raw) -> Ruling:
        return ExitRuling(self.movement(game, game.units_on_map(names(entry["units"]))))
