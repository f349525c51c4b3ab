"""The panel for victory. A part of a condition that counts one thing has a form; any other is outlined."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from verifier.engine.victory_terms import AT_THE_END
from verifier.findings import Pointer
from verifier.local_page.author.pointers import keys_at, value_at
from verifier.local_page.author.scenario.fields import FormField, field_at
from verifier.local_page.author.scenario.forms import (
    AreaList,
    OutlineLine,
    ShownArea,
    heading_of,
    outline,
)
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.local_page.author.scenario.references import (
    AREA_KEYS,
    COUNTED_PARTS,
    conditions_in,
    parts_within,
)
from verifier.local_page.author.scenario.settings_panel import key_for_side

_USUAL_KEYS = ("at_least", "enemy_at_least", "own_at_most", "count", "how")
_ON_THE_MAP = {"control": "to control", "exit": "exit", "forces": "to hold", "clear": "to clear"}
_AREA_LABELS = {"hexes": "Area", "buildings": "Whole buildings", "places": "Places"}
_TIMING = ("side", "when", "only")


class PartCard(NamedTuple):
    at: Pointer
    heading: str
    areas: Sequence[tuple[str, ShownArea, str]]  # each with its label, and what it means to leave it empty
    fields: Sequence[FormField]

    @property
    def lacks_area(self) -> bool:
        return any(not (shown.text or if_empty) for _, shown, if_empty in self.areas)

    @property
    def shown_apart(self) -> list[Pointer]:
        """The places in it that show their own findings."""
        usual = (field.at for field in self.fields if not field.is_rare)
        return [*(shown.targets[0] for _, shown, _ in self.areas), *usual]


class ConditionCard(NamedTuple):
    at: Pointer
    fields: Sequence[FormField]
    parts: Sequence[PartCard]
    rest: Sequence[OutlineLine]
    further: Sequence[tuple[str, str]]  # the parts that it could still be given
    shown_apart: Sequence[Pointer]  # the places in it that show their own findings


def _part_field(reading: ScenarioReading, at: Pointer) -> FormField:
    part, key, reader = at[-2], at[-1], reading.rules.unit_reader
    if key == "count":
        usual = "units" if part == "clear" else "points"
        field = field_at(reading, at, choices=list(reader.counts), unset=f"{usual} (default)")._replace(
            help=""
        )
    elif key == "kinds":
        field = field_at(reading, at, choices=reader.kinds)._replace(help="")
    elif key == "units":
        field = field_at(reading, at, choices=[reading.id_of(index) for index in range(len(reading.units))])
        field = field._replace(choices=[(name, name) for name, _ in field.choices])
    elif key == "ratio":
        field, terms = field_at(reading, at, unset="such as 2 to 1"), value_at(reading.value, at)
        field = field._replace(value=" to ".join(map(str, terms))) if isinstance(terms, list) else field
    else:
        field = field_at(
            reading, at, unset="all" if key == "at_least" and part in ("control", "taken") else ""
        )
    is_usual = (key in _USUAL_KEYS and part != "clear") or value_at(reading.value, at) is not None
    return field._replace(is_rare=not is_usual)


def _part_card(reading: ScenarioReading, areas: AreaList, at: Pointer, side: str) -> PartCard:
    part, keys = str(at[-1]), list(reading.schema(*at)["properties"])
    given = [key for key in AREA_KEYS if key in keys and value_at(reading.value, (*at, key)) is not None]
    offered = ["hexes", *(["buildings"] if reading.played.whole_buildings() else [])]
    shown = given or [key for key in offered if key in keys]
    if_empty = "The whole map, unless you paint an area." if part in ("forces", "clear") else ""
    cards = [
        (_AREA_LABELS[key], areas.add(f"{side}: {_ON_THE_MAP[part]}", [(*at, key)]), if_empty)
        for key in shown
    ]
    fields = [_part_field(reading, (*at, key)) for key in keys if key not in AREA_KEYS]
    fields = [field for field in fields if field.kind != "choices" or field.choices]
    return PartCard(at, heading_of(reading, part), cards, fields)


def _condition_card(reading: ScenarioReading, areas: AreaList, at: Pointer) -> ConditionCard:
    condition = value_at(reading.value, at)
    side = str(condition.get("side", ""))
    fields = [field_at(reading, (*at, "side"), choices=reading.sides), field_at(reading, (*at, "when"))]
    fields[1] = fields[1]._replace(value=fields[1].value or AT_THE_END, choices=fields[1].choices[1:])
    fields = [field._replace(help="") for field in fields]
    if condition.get("when", AT_THE_END) != AT_THE_END or "only" in condition:
        narrowing = [
            field_at(reading, (*at, "only", "turn"), "Only in turn"),
            field_at(reading, (*at, "only", "from_turn"), "Only from turn"),
            field_at(
                reading, (*at, "only", "side"), "Only in the turns of", choices=reading.sides, unset="either"
            ),
            field_at(
                reading, (*at, "only", "phase"), "Only after", choices=reading.rules.phases, unset="any phase"
            ),
        ]
        fields += (field._replace(is_rare=not field.value) for field in narrowing)
    fields.append(field_at(reading, (*at, "note"))._replace(is_rare="note" not in condition))
    simple = [
        key for key in keys_at(condition, ()) if key in COUNTED_PARTS and isinstance(condition[key], dict)
    ]
    parts = [_part_card(reading, areas, (*at, key), side) for key in simple]
    for inner in parts_within(reading.value, at):
        for key in keys_at(reading.value, inner) if inner[:-1] != at else ():
            if key in AREA_KEYS:
                areas.add(f"{side}: {_ON_THE_MAP.get(str(inner[-1]), 'victory')}", [(*inner, key)])
    further = [(key, heading_of(reading, key)) for key in COUNTED_PARTS if key not in condition]
    shown_apart = [*(field.at for field in fields), *(part.at for part in parts)]
    return ConditionCard(
        at, fields, parts, outline(reading, at, but=[*_TIMING, *simple]), further, shown_apart
    )


def victory_panel(reading: ScenarioReading, areas: AreaList) -> dict[str, Any]:
    conditions = [_condition_card(reading, areas, at) for at in conditions_in(reading.value)]
    counted = (part[-1] for at in conditions_in(reading.value) for part in parts_within(reading.value, at))
    first_control = []
    if "control" in counted or keys_at(reading.value, ("victory", "control")):
        for side in reading.sides:
            at = key_for_side(reading, ("victory", "control"), side)
            first_control.append((side, areas.add(f"{side}: at the start", [at])))
    otherwise = field_at(reading, ("victory", "otherwise"), choices=reading.sides, unset="it is a draw")
    winners = [(value, f"{value} wins" if value else words) for value, words in otherwise.choices]
    return {
        "conditions": conditions,
        "kinds": [(key, heading_of(reading, key)) for key in COUNTED_PARTS],
        "closing": [otherwise._replace(choices=winners, help=""), field_at(reading, ("victory", "note"))],
        "first_control": first_control,
    }
