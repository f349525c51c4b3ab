"""The panel for units: the counters to pick from, the tray, and the form of those that are selected."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from verifier.engine.authoring import StockCounter
from verifier.errors import CommandError
from verifier.findings import Pointer
from verifier.local_page.author.pointers import value_at
from verifier.local_page.author.scenario.drawing import CounterDrawing
from verifier.local_page.author.scenario.fields import FormField, field_at
from verifier.local_page.author.scenario.forms import AreaList, ShownArea, in_form_order
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.local_page.author.scenario.references import ENTERS, SETUP
from verifier.local_page.author.scenario.settings_panel import listed_in_option
from verifier.local_page.author.scenario.unit_edits import Start, new_unit

_NOT_IN_THE_FORM = ("id", "side", "hex", SETUP, ENTERS)
_ANYWHERE: Start = (SETUP, {"hexes": []})


class TrayGroup(NamedTuple):
    """Units of one side that start in the same way."""

    side: str
    heading: str
    indexes: Sequence[int]
    area: ShownArea | None = None
    turn: FormField | None = None
    places: Sequence[Pointer] = ()  # where each says how it starts


def tray_groups(reading: ScenarioReading, areas: AreaList) -> tuple[list[TrayGroup], list[TrayGroup]]:
    """Those that wait off the map, and those that are on it."""
    waiting: dict[tuple[str, str, str], list[int]] = {}
    on_map: dict[str, list[int]] = {}
    for index in range(len(reading.units)):
        side, (key, start) = reading.side_of(index), reading.start_of(index) or ("", None)
        if reading.hex_of(index) is not None:
            on_map.setdefault(side, []).append(index)
        elif key in (SETUP, ENTERS) and isinstance(start, dict):
            terms = json.dumps([start.get("turn"), start.get("hexes")])
            waiting.setdefault((side, key, terms), []).append(index)
        else:
            waiting.setdefault((side, "", ""), []).append(index)
    groups = [_group(reading, areas, side, key, indexes) for (side, key, _), indexes in waiting.items()]
    return groups, [TrayGroup(side, f"{side} on the map", indexes) for side, indexes in on_map.items()]


def _group(reading: ScenarioReading, areas: AreaList, side: str, key: str, indexes: list[int]) -> TrayGroup:
    if not key:
        return TrayGroup(side, f"{side}, with no place on the map", indexes)
    places: list[Pointer] = [("units", index, key) for index in indexes if key in reading.units[index]]
    places = places or [("units", reading.placed_with(indexes[0]), key)]
    heading, turn = f"{side}: set-up", None
    if key == ENTERS:
        turn = field_at(reading, (*places[0], "turn"), "Enters on turn")
        turn = turn._replace(
            edit={"name": "set-field", "with": {"targets": [(*at, "turn") for at in places]}}
        )
        heading = f"{side}: enters, turn {turn.value}"
    return TrayGroup(
        side, heading, indexes, areas.add(heading, [(*at, "hexes") for at in places]), turn, places
    )


class OfferedCounter(NamedTuple):
    stocked: StockCounter
    picture: Markup


def adding_form(reading: ScenarioReading, side: str, values: dict[str, Any]) -> dict[str, Any]:
    """`values` are what its fields hold. A game has either a stock of counters, or values to type."""
    authoring, drawing = reading.authoring, CounterDrawing(reading)
    side = side if side in reading.sides else reading.sides[0]
    stock = authoring.stock(reading.sound_settings, side, _chosen_stock(reading, values))
    keys = [*authoring.facing_keys[:1], authoring.stock_key] if stock else _value_keys(reading)
    values = {
        key: each for key, each in {**authoring.first_unit, **values}.items() if key in keys and each != ""
    }
    typed = reading.with_units([values])
    fields = [_unit_field(typed, 0, key)._replace(edit={}) for key in filter(None, keys)]
    fields = [each._replace(is_rare=False) if stock else each for each in fields]
    form = {"side": side, "fields": fields, "values": values, "stock": {}, "picture": Markup(), "lack": ""}
    if stock:
        return form | {"stock": _offered(reading, side, values, stock)}
    try:
        piece = reading.with_units([new_unit(reading, side, values, _ANYWHERE)]).pieces.get(0)
    except CommandError as error:
        return form | {"lack": str(error)}
    return form | {"picture": drawing.unnamed(piece) if piece else Markup()}


def _chosen_stock(reading: ScenarioReading, values: Any) -> str | None:
    key = reading.authoring.stock_key
    return values[key] if values.get(key) in reading.schema("units", 0, key).get("enum", ()) else None


def _offered(
    reading: ScenarioReading, side: str, values: dict[str, Any], stock: Sequence[StockCounter]
) -> dict[str, list[OfferedCounter]]:
    chosen = _chosen_stock(reading, values)
    common = {
        "side": side,
        _ANYWHERE[0]: _ANYWHERE[1],
        **({reading.authoring.stock_key: chosen} if chosen else {}),
    }
    units = ({"id": str(number), **common, **each.values} for number, each in enumerate(stock))
    drawing, groups = CounterDrawing(reading), dict[str, list[OfferedCounter]]()
    for number, piece in reading.with_units(units).pieces.items():
        groups.setdefault(stock[number].group, []).append(
            OfferedCounter(stock[number], drawing.unnamed(piece))
        )
    return groups


def _value_keys(reading: ScenarioReading) -> list[str]:
    return in_form_order(
        reading, (key for key in reading.schema("units", 0)["properties"] if key not in _NOT_IN_THE_FORM)
    )


def _unit_field(reading: ScenarioReading, index: int, key: str) -> FormField:
    at, authoring = ("units", index, key), reading.authoring
    if key in authoring.facing_keys:
        unset = "any" if key == authoring.facing_keys[0] else "the same"
        return field_at(reading, at, choices=authoring.facings, unset=unset)._replace(help="")
    field = field_at(reading, at, unset="the side's own" if key == authoring.stock_key else "")
    return field._replace(is_rare=True) if key == "points" else field


def _holder_field(reading: ScenarioReading, index: int) -> FormField:
    """Those that start where it does come first."""
    authoring, piece = reading.authoring, reading.pieces.get(index)
    able = authoring.holders(piece, list(reading.pieces.values())) if piece else ()
    others = sorted(
        (other for other, each in reading.pieces.items() if each in able),
        key=lambda other: reading.start_of(other) != reading.start_of(index),
    )
    field = field_at(reading, ("units", index, authoring.holder_key), choices=(), unset="nobody")
    named = {
        reading.id_of(other): f"{reading.id_of(other)}, {describe_unit(reading, other)}" for other in others
    }
    choices = [*(each for each in field.choices if each[0] not in named), *named.items()]
    return field._replace(choices=choices, edit={"name": "hand-over", "with": {"index": index}}, help="")


def describe_unit(reading: ScenarioReading, index: int) -> str:
    piece, place = reading.pieces.get(index), reading.hex_of(index)
    where = "" if place is None else f" in {reading.printed.grid.names[place]}"
    return (reading.authoring.name_of(piece) if piece else "a faulty unit") + where


def unit_fields(reading: ScenarioReading, index: int) -> list[FormField]:
    unit, piece, authoring = reading.unit(index), reading.pieces.get(index), reading.authoring
    at, own = ("units", index), {"index": index}
    stock = authoring.stock(reading.sound_settings, reading.side_of(index), _chosen_stock(reading, unit))
    fields = [
        field_at(reading, (*at, "id"))._replace(edit={"name": "rename-unit", "with": own}),
        field_at(reading, (*at, "side"), choices=reading.sides)._replace(
            edit={"name": "change-side", "with": own}
        ),
    ]
    for key in _value_keys(reading):
        if key not in unit and piece and not authoring.takes(piece, key):
            continue
        if key == authoring.holder_key:
            fields.append(_holder_field(reading, index))
        elif stock and key in stock[0].values:
            names = {str(value_at(unit, [key], "")): str(value_at(unit, [key], ""))}
            names |= {each.values[key]: each.name for each in stock}
            fields.append(
                field_at(reading, (*at, key), choices=())._replace(choices=list(names.items()), help="")
            )
        else:
            fields.append(_unit_field(reading, index, key))
    for option in authoring.options_listing_units:
        if piece and authoring.takes(piece, option):
            fields.append(listed_in_option(reading, option, reading.id_of(index))._replace(is_rare=True))
    return [*fields, field_at(reading, (*at, "note"))._replace(is_rare=True)]
