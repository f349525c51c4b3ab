"""Draws the scenario's panels and counters again after each edit."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from verifier.errors import CommandError
from verifier.local_page.assets import templates
from verifier.local_page.author.linting import Linted
from verifier.local_page.author.scenario.drafts import drafted_units
from verifier.local_page.author.scenario.drawing import CounterDrawing
from verifier.local_page.author.scenario.fields import as_text, help_in
from verifier.local_page.author.scenario.forms import AreaList, FindingsByPlace
from verifier.local_page.author.scenario.map_choice import maps_in_folder
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.local_page.author.scenario.settings_panel import settings_panel
from verifier.local_page.author.scenario.tables import TableGrid
from verifier.local_page.author.scenario.units_panel import (
    adding_form,
    describe_unit,
    tray_groups,
    unit_fields,
)
from verifier.local_page.author.scenario.victory_panel import victory_panel
from verifier.local_page.author.view import view_part
from verifier.text.prose import listing

_PARTS = ("settings", "tray", "victory", "tables")


class ScenarioPanels:
    def __init__(self, linted: Linted) -> None:
        """Raises CommandError if the scenario is too faulty for them."""
        self.reading = ScenarioReading(linted.scenario_value or {}, linted.rules, linted.hexmap)
        self.findings, self.drawing = FindingsByPlace(linted), CounterDrawing(self.reading)

    def _markup(self, name: str, values: dict[str, Any]) -> str:
        common = {
            "reading": self.reading,
            "sides": self.reading.sides,
            "findings": self.findings,
            "drawing": self.drawing,
            "counters": self.drawing.counters,
            "describe": partial(describe_unit, self.reading),
        }
        return templates().get_template(f"scenario_{name}.html").render(common | values)

    def view(self) -> dict[str, Any]:
        reading = self.reading
        areas = {"units": AreaList(reading), "victory": AreaList(reading)}
        waiting, on_map = tray_groups(reading, areas["units"])
        grids = [TableGrid(reading, name) for name in reading.authoring.tables]
        values = {
            "settings": settings_panel(reading),
            "tray": {"waiting": waiting, "on_map": on_map},
            "victory": victory_panel(reading, areas["victory"]),
            "tables": {"grids": grids, "as_text": as_text, "help_in": help_in},
        }
        units = [
            {
                "id": reading.id_of(index),
                "side": reading.side_of(index),
                "severity": self.findings.worst(("units", index)),
            }
            for index in range(len(reading.units))
        ]
        return {
            "is_editable": True,
            "markup": {name: self._markup(name, values[name]) for name in _PARTS},
            "areas": {tab: [area._asdict() for area in each.shown] for tab, each in areas.items()},
            "counters": str(self.drawing.on_the_map()),
            "units": units,
        }

    def adding(self, side: str, values: dict[str, Any]) -> dict[str, Any]:
        form = adding_form(self.reading, side, values)
        return {"markup": self._markup("adding", form), "side": form["side"], "values": form["values"]}

    def selected(self, asked: Sequence[int]) -> str:
        """A unit may have gone since the page asked."""
        reading = self.reading
        indexes = [index for index in asked if 0 <= index < len(reading.units)]
        if not indexes:
            return ""
        fields = unit_fields(reading, indexes[0]) if len(indexes) == 1 else []
        shown_apart = [field.at for field in fields if not field.is_rare]
        place = reading.hex_of(indexes[0])
        values = {
            "indexes": indexes,
            "names": listing(map(reading.id_of, indexes)),
            "fields": fields,
            "is_drafted": not set(indexes).isdisjoint(drafted_units(reading)),
            "stack": [] if place is None else self.drawing.stacks()[place],
            "found": self.findings.within(*(("units", index) for index in indexes), but=shown_apart),
        }
        return self._markup("selected", values)


@view_part("scenario_panels")
def scenario_panels(linted: Linted) -> dict[str, Any] | None:
    if linted.scenario_value is None:
        return None
    try:
        return ScenarioPanels(linted).view()
    except CommandError as error:
        lacks_map = linted.rules is not None and linted.map_value is None
        template = templates().get_template("scenario_unreadable.html")
        words = template.render(why=str(error), maps=maps_in_folder() if lacks_map else ())
        markup = dict.fromkeys(_PARTS, words)
        return {"is_editable": False, "markup": markup, "areas": {}, "counters": "", "units": []}
