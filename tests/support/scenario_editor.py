"""A scenario in the editor, changed as the page's scripts change it."""

import html
import json
import re
from pathlib import Path

MAP_1812 = {
    "version": 1,
    "grid": {"numbering": "ccrr", "columns": 8, "rows": 6},
    "terrain": {"city": ["0505"]},
}
MAP_KIT = {
    "version": 1,
    "grid": {"numbering": "asl", "columns": 9, "rows": 6},
    "terrain": {"stone-building": ["G2", "G3", "C2"], "woods": ["E5"]},
    "hexsides": {"hedge": ["D2-E2"]},
}


def scenario_1812(**more):
    sides = ["french", "russian"]
    return {"version": 1, "rules": "1812", "map": MAP_1812, "sides": sides, "units": []} | more


def scenario_kit(**more):
    sides = ["american", "german"]
    return {"version": 1, "rules": "aslsk", "map": MAP_KIT, "sides": sides, "units": []} | more


def words_in(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


class OpenScenario:
    def __init__(self, client, value=None, path="s.json"):
        if value is not None:
            Path(path).write_text(json.dumps(value), "utf-8")
        self.client, self.path = client, path
        self.view = client.ask("edit-view", path=path)["view"]

    def _post(self, route, **fields):
        answer = self.client.post(route, path=self.path, revision=self.view["revision"], **fields)
        self.view = answer.get("view", self.view)
        return answer

    def attempt(self, name, /, **arguments):
        return self._post("edit-apply", name=name, arguments=arguments)

    def edit(self, name, /, **arguments):
        answer = self.attempt(name, **arguments)
        assert "refused" not in answer, answer
        return answer["result"]

    def refusal(self, name, /, **arguments):
        """Once it is seen to have changed nothing."""
        said = self.attempt(name, **arguments)["refused"]
        assert self.client.ask("edit-view", path=self.path)["view"] == self.view
        return " ".join(said)

    def undo(self):
        self._post("edit-undo")

    def save(self):
        assert self._post("edit-save")["is_saved"]

    def place(self, side, place, **values):
        where = {"hex": place} if isinstance(place, str) else place
        [index] = self.edit("place-unit", side=side, values=values, where=where)
        return self.units[index]

    def set(self, *at, to):
        self.edit("set-field", targets=[at], text=to)

    def paint(self, at, *hexes, erase=False):
        self.edit("paint-area", targets=[at], hexes=hexes, erase=erase)

    @property
    def value(self):
        return self.view["scenario"]

    @property
    def units(self):
        return self.value["units"]

    @property
    def panels(self):
        return self.view["scenario_panels"]

    def words(self, panel):
        return words_in(self.panels["markup"][panel])

    @property
    def codes(self):
        return [each["code"] for each in self.view["findings"]]

    def form(self, *indexes):
        return self.client.ask("scenario-selected", path=self.path, indexes=" ".join(map(str, indexes)))[
            "markup"
        ]

    def adding(self, side="", **values):
        named = {f"value-{key}": each for key, each in values.items()}
        return self.client.ask("scenario-adding", path=self.path, side=side, **named)["markup"]
