"""A scenario as far as it can be read. While it is being made, it nearly always has some error."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.position import Unit
from verifier.engine.ruleset import RuleSet
from verifier.engine.scenario import Scenario, build_scenario
from verifier.errors import CommandError
from verifier.files.schemas import Schema, envelope, inlined
from verifier.hexes.coordinates import Hex
from verifier.loading import validators
from verifier.local_page.author.edits import Edited
from verifier.local_page.author.pointers import GONE
from verifier.local_page.author.scenario.references import ENTERS, SETUP
from verifier.maps.areas import AreaReader
from verifier.maps.hexmap import HexMap
from verifier.text.spelling import folded, lowered, trimmed

_OF_THE_MAP = ("special_rules",)  # they may change its terrain


@cache
def _schemas(rules: RuleSet) -> tuple[Schema, Schema]:
    return envelope("scenario"), inlined(rules.scenario_schema)


def _member(schema: Schema, step: str | int) -> Schema:
    if isinstance(step, int):
        found = schema.get("items")
    elif step in ("title", "note"):
        found = inlined({"$ref": "scenario.schema.json#/$defs/text"})
    else:
        found = schema.get("properties", {}).get(step, schema.get("additionalProperties"))
    return found if isinstance(found, dict) else {}


def schema_at(rules: RuleSet, at: Sequence[str | int]) -> Schema:
    """What every game asks of a value, with what this one adds. Empty if neither knows it."""
    common, own = _schemas(rules)
    for step in at:
        common, own = _member(common, step), _member(own, step)
    return common | own


class ScenarioReading:
    def __init__(self, value: Raw, rules: RuleSet | None, hexmap: HexMap | None) -> None:
        """Raises CommandError if there is too little to go on."""
        sides, units = value.get("sides"), value.get("units")
        if rules is None:
            raise CommandError("this scenario does not name a game that is installed")
        if not validators.for_envelope("scenario").accepts(_bare(rules, sides)):
            raise CommandError("this scenario does not name its two sides")
        if not isinstance(units, list) or not all(isinstance(unit, dict) for unit in units):
            raise CommandError("this scenario's units are not a list of units")
        if hexmap is None:
            raise CommandError("this scenario's map cannot be read")
        self.value, self.rules, self.authoring, self.printed = value, rules, rules.authoring(), hexmap
        self.sides: list[str] = list(map(lowered, value["sides"]))
        self.units: list[dict[str, Any]] = units

    def with_units(self, units: Iterable[Raw]) -> "ScenarioReading":
        return ScenarioReading({**self.value, "units": list(units)}, self.rules, self.printed)

    def schema(self, *at: str | int) -> Schema:
        return schema_at(self.rules, at)

    def _fits(self, members: Raw) -> bool:
        value = {**_bare(self.rules, self.sides), **members}
        own = validators.for_scenario(self.rules)
        return bool(validators.for_envelope("scenario").accepts(value) and own.accepts(value))

    @cached_property
    def sound_settings(self) -> Raw:
        """All but the units that bears on how they start, less whatever does not fit the schema."""
        keys = (*_schemas(self.rules)[1]["properties"], *_OF_THE_MAP)
        given = (key for key in keys if key in self.value and key not in ("units", "tables"))
        sound = {key: self.value[key] for key in given if self._fits({key: self.value[key]})}
        return {**_bare(self.rules, self.sides), **sound}

    @cached_property
    def _sound_units(self) -> dict[int, dict[str, Any]]:
        """One whose area is still to be painted is given any hex for it."""
        anywhere = {"hexes": next(iter(self.printed.grid.hexes), "")}
        accepts, sound = validators.for_scenario(self.rules).accepts, {}
        for index, unit in enumerate(self.units):
            later = {key: unit[key] | anywhere for key in (SETUP, ENTERS) if isinstance(unit.get(key), dict)}
            if accepts({"units": [unit | later]}):
                sound[index] = unit | later
        return sound

    @cached_property
    def _scenario(self) -> Scenario:
        document = {**self.sound_settings, "units": list(self._sound_units.values())}
        return build_scenario(document, self.printed, self.rules, [])

    @cached_property
    def pieces(self) -> dict[int, Unit]:
        """By index, the units as a game would start with them. One that is too faulty is left out."""
        if self.sides[0] == self.sides[1]:
            return {}
        units = self.rules.start(self._scenario, []).position.units
        listed = zip(self._sound_units, self._scenario.deployments, strict=True)
        return {index: units[each.id] for index, each in listed if each.id in units}

    @property
    def played(self) -> HexMap:
        return self._scenario.map

    @cached_property
    def areas(self) -> AreaReader:
        return AreaReader(self.played, [], (*self.rules.terrain, *self.rules.hexsides))

    def names(self, hexes: Iterable[Hex]) -> list[str]:
        return [self.printed.grid.names[place] for place in sorted(hexes)]

    def unit(self, index: int) -> dict[str, Any]:
        if not 0 <= index < len(self.units):
            raise CommandError(GONE)
        return self.units[index]

    def side(self, name: str) -> str:
        if name not in self.sides:
            raise CommandError(GONE)
        return name

    def id_of(self, index: int) -> str:
        return trimmed(str(self.units[index].get("id", "")))

    def side_of(self, index: int) -> str:
        return lowered(str(self.units[index].get("side", "")))

    @cached_property
    def _indexes(self) -> dict[str, int]:
        ids = [(self.id_of(index), index) for index in reversed(range(len(self.units)))]
        return {folded(name): index for name, index in ids} | dict(ids)

    def index_of(self, name: str) -> int | None:
        return self._indexes.get(trimmed(name), self._indexes.get(folded(name)))

    def holder_of(self, index: int) -> int | None:
        name = self.units[index].get(self.authoring.holder_key)
        return self.index_of(name) if isinstance(name, str) else None

    def placed_with(self, index: int) -> int:
        """The unit whose place it shares: its holder, or else itself."""
        holder = self.holder_of(index)
        return index if holder is None else holder

    def hex_of(self, index: int) -> Hex | None:
        name = self.units[self.placed_with(index)].get("hex")
        return self.printed.grid.find(name) if isinstance(name, str) else None

    def start_of(self, index: int) -> tuple[str, Any] | None:
        """The key and the value that say where it starts."""
        unit = self.units[self.placed_with(index)]
        return next(((key, unit[key]) for key in ("hex", SETUP, ENTERS) if key in unit), None)


def _bare(rules: RuleSet, sides: Any) -> Raw:
    return {"version": 1, "rules": rules.name, "map": "map", "sides": sides, "units": []}


def reading_of(edited: Edited) -> ScenarioReading:
    """Of the value that the edit changes in place. What it has worked out does not follow a change."""
    return ScenarioReading(edited.scenario, edited.before.rules, edited.before.hexmap)
