"""The editor of maps, asked as its page asks, or used in a browser."""

import json
from pathlib import Path

NUMBERED = {"numbering": "ccrr", "columns": 8, "rows": 6}
LETTERED = {"numbering": "asl", "columns": 9, "rows": 6}


def map_of(grid=NUMBERED, **keys):
    return {"version": 1, "grid": grid, **keys}


def scenario_on(hexmap, **keys):
    units = [
        {"id": "F1", "side": "french", "type": "infantry", "strength": 7, "movement": 4, "hex": "0203"},
        {"id": "R1", "side": "russian", "type": "cavalry", "strength": 2, "movement": 6, "hex": "0505"},
    ]
    rows = {str(die): ["-", "Dr"] for die in range(1, 7)}
    tables = {"combat": {"columns": [100, 200], "rows": rows}}
    common = {"version": 1, "rules": "1812", "sides": ["french", "russian"], "tables": tables}
    return {**common, "map": hexmap, "units": units, **keys}


def stored(path, content):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def on_disk(path):
    return json.loads(Path(path).read_bytes())


class Editing:
    def __init__(self, client, content=None, path="a.map.json"):
        self.client, self.path = client, path if content is None else stored(path, content)
        self.view = client.ask("edit-view", path=path)["view"]

    def post(self, route, **fields):
        answer = self.client.post(route, path=self.path, revision=self.view["revision"], **fields)
        self.view = answer.get("view", self.view)
        return answer

    def edit(self, edit, step="", **arguments):
        answer = self.post("edit-apply", name=edit, arguments=arguments, step=step)
        assert "refused" not in answer, answer
        return answer["result"]

    def refusal(self, edit, **arguments):
        return self.post("edit-apply", name=edit, arguments=arguments)["refused"][0]

    def look(self):
        self.client.ask("edit-state", path=self.path)
        self.view = self.client.ask("edit-view", path=self.path)["view"]
        return self.view

    def saved(self):
        assert self.post("edit-save")["is_saved"]
        return on_disk(self.path)


class Hand:
    """Points at the map. A place is a hex, or a point in the map's own units."""

    def __init__(self, page):
        self.page = page
        page.wait_for_selector("body.ready")

    def on_screen(self, *places):
        return self.page.evaluate(
            """async (places) => {
              const { editor } = await import("./static/editor.js");
              const matrix = document.getElementById("map").getScreenCTM();
              return places
                .map((place) => (Array.isArray(place) ? place : editor.hexes.centre(place)))
                .map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix))
                .map(({ x, y }) => [x, y]);
            }""",
            [place if isinstance(place, str) else list(place) for place in places],
        )

    def drag(self, *places):
        first, *others = self.on_screen(*places)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*point)
        self.page.mouse.up()
        self.wait()

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        self.wait()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()

    def wait(self):
        self.page.wait_for_selector("#saved-state:not([aria-busy=true])")
