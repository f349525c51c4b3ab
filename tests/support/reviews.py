"""The referee's screen, asked as its scripts ask; and small games to referee."""

import json
import re
import shlex
import shutil

from tests.support.lane import Lane
from tests.support.mail_players import command
from tests.support.vassal_games import scenario, start, unit
from tests.support.vlogs import module
from trials.vasl.samples import SCENARIO
from verifier.local_page.folder import VassalChoices

LANE_LOG, FIELD_LOG = "logs/001-ann.vlog", "logs/blue.vlog"
NEW_MAPPING = "logs/referee.mapping.json"


class Referee:
    """He looks at the screen again after each change."""

    def __init__(self, client, path):
        self.client, self.path = client, path
        self.look()

    def look(self):
        self.page = self.client.screen("review", path=self.path)
        self.data = json.loads(re.search('id="review-data"[^>]*>(.*?)</script>', self.page)[1])
        self.verdict = re.search(r'class="verdict (\w+)"', self.page)[1]
        self.trust_shown_at = list(map(int, re.findall(r'"finding trust" data-entry="(\d+)"', self.page)))

    def ask(self, route, **query):
        return self.client.ask(f"review-{route}", path=self.path, version=self.data["version"], **query)

    def post(self, route, **fields):
        answer = self.client.post(f"review-{route}", path=self.path, version=self.data["version"], **fields)
        if "refused" not in answer:
            self.look()
        return answer

    def trust(self):
        return [self.ask("trust", trust=index) for index in range(len(self.trust_shown_at))]


def checked_by(line):
    """The JSON report of a command line that the screen shows."""
    return json.loads(command(*shlex.split(line)[1:], "--format", "json", status=None))["files"][0]


def silent_shot(folder):
    """Step 2 is a roll with no chat, no marker and no effect."""
    return Lane(folder).wheel("prep-fire").roll("IFT", 6, 5).wheel("movement").drag("US2", "C2")


def saved_lane(lane):
    """Gives the files to read it with."""
    lane.table.save(lane.folder / "logs")
    shutil.copy(SCENARIO, lane.folder / "lane.json")
    return VassalChoices("lane.json")


def saved_field(folder, game, *more_units):
    """A game of 1812 in a module of its own. Gives the files to read it with."""
    game.save(folder / FIELD_LOG)
    module(folder / "field.vmod")
    (folder / "field.json").write_text(json.dumps(scenario(*more_units)))
    return VassalChoices("field.json", "field.vmod")


def with_a_stranger(folder):
    """The piece Guard comes on in 0101, where the scenario has B3 enter."""
    game = start().put("Guard", "0101").drag("Guard", "0102")
    return saved_field(folder, game, unit("B3", enters={"turn": 1, "hexes": ["0101"]}))
