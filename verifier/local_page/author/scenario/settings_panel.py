"""The panel for the scenario as a whole: its title, sides, turns, options and special rules."""

from typing import Any, NamedTuple

from verifier.findings import Pointer
from verifier.local_page.author.pointers import items_at, keys_at, value_at
from verifier.local_page.author.scenario.fields import FormField, field_at, help_in, label_of
from verifier.local_page.author.scenario.forms import OutlineLine, in_form_order, outline
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.text.spelling import folded


class SpecialRuleCard(NamedTuple):
    at: Pointer
    text: FormField | None  # for a rule in words
    heading: str
    lines: list[OutlineLine]


def listed_in_option(reading: ScenarioReading, option: str, name: str) -> FormField:
    at = ("options", option)
    is_listed = any(folded(str(each)) == folded(name) for _, each in items_at(reading.value, at))
    edit = {"name": "list-name", "with": {"option": option, "name": name}}
    return FormField("flag", label_of(reading, option), (*at, name), is_listed, edit=edit)


def key_for_side(reading: ScenarioReading, at: Pointer, side: str) -> Pointer:
    """As the file spells it."""
    return (*at, next((key for key in keys_at(reading.value, at) if folded(key) == folded(side)), side))


def _side_fields(reading: ScenarioReading, index: int) -> list[FormField]:
    side, authoring = reading.sides[index], reading.authoring
    name = field_at(reading, ("sides", index), "Name")
    renaming = {"name": "rename-side", "with": {"index": index}}
    fields = [name._replace(edit=renaming, attributes={**name.attributes, "list": "side-names"}, help="")]
    for option in in_form_order(reading, (*authoring.options_by_side, *authoring.options_listing_sides)):
        if option in authoring.options_by_side:
            field = field_at(
                reading, key_for_side(reading, ("options", option), side), label_of(reading, option)
            )
        else:
            field = listed_in_option(reading, option, side)._replace(is_rare=True)
        fields.append(field._replace(help=help_in(reading.schema("options", option))))
    return fields


def _option_fields(reading: ScenarioReading) -> list[FormField]:
    """One that is not set differs from one that is set to its default, so none is a box to tick."""
    authoring, known = reading.authoring, reading.schema("options").get("properties", {})
    keys = [key for key in known if key not in (*authoring.options_by_side, *authoring.options_listing_sides)]
    return [field_at(reading, ("options", key), as_flag=False) for key in in_form_order(reading, keys)]


def _special_rule(reading: ScenarioReading, at: Pointer, rule: Any) -> SpecialRuleCard:
    text_at = at if isinstance(rule, str) else (*at, "text")
    if isinstance(text := value_at(reading.value, text_at), str):
        edit = {"name": "reword-rule", "with": {"index": at[-1]}}
        return SpecialRuleCard(
            at, FormField("lines", "In words, and not checked", text_at, text, edit=edit), "", []
        )
    branches = reading.schema(*at).get("allOf", ())
    kind = value_at(rule, ["type"])
    own: dict[str, Any] = next(
        (each["then"] for each in branches if each["then"]["properties"]["type"]["const"] == kind), {}
    )
    return SpecialRuleCard(at, None, help_in(own), outline(reading, at, but=["type"] if own else []))


def settings_panel(reading: ScenarioReading) -> dict[str, Any]:
    sides = reading.sides
    choices = [(side, side) for side in sides]
    first = FormField("choice", "Moves first", ("sides", "first"), sides[0], choices=choices)
    later_start = [
        field_at(reading, ("start", "turn"), "Play starts in turn", unset="1"),
        field_at(
            reading, ("start", "side"), "In the player turn of", choices=sides, unset=f"{sides[0]} (default)"
        ),
        field_at(reading, ("start", "phase"), "In the phase", unset="the first (default)"),
        field_at(reading, ("proved_dice",), unset="as the players agree"),
    ]
    return {
        "game": reading.authoring.title or reading.rules.name,
        "about": [field_at(reading, ("title",)), field_at(reading, ("note",))],
        "turns": [
            first._replace(edit={"name": "first-side", "with": {}}),
            field_at(reading, ("turns",), unset="no limit"),
            field_at(reading, ("half_turn",)),
            *(field._replace(is_rare=True) for field in later_start),
        ],
        "side_fields": [(side, _side_fields(reading, index)) for index, side in enumerate(sides)],
        "side_names": reading.authoring.sides,
        "options": _option_fields(reading),
        "special_rules": [
            _special_rule(reading, *each) for each in items_at(reading.value, ("special_rules",))
        ],
    }
