"""After a ruling on a finding the earlier steps are not drawn again, and the page is as if they were."""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest

from tests.support.games import river_log
from tests.support.local_page import PageClient
from tests.support.mail_players import command, start
from tests.support.reviews import Referee
from verifier.local_page.referee import review


def steps_of(referee):
    packed = re.search('id="steps"[^>]*>(.*?)</script>', referee.page)[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def assert_as_if_opened_anew(referee):
    anew = Referee(PageClient(), referee.path)
    assert steps_of(referee) == steps_of(anew)
    assert referee.page == anew.page
    return anew


@pytest.fixture
def drawings(monkeypatch):
    """One for each time that a whole game is drawn."""
    made, recorder_for = [], review.page_recorder
    monkeypatch.setattr(review, "page_recorder", lambda file: made.append(file) or recorder_for(file))
    return made


def rule_on_first(referee, action):
    finding = next(each for each in referee.data["findings"] if each["canBeRuledOn"])
    assert "order" in referee.post("rule", entry=finding["entry"], code=finding["code"], action=action)


def test_two_rulings_in_a_game_with_no_seals(with_samples, client, drawings):
    referee = Referee(client, "dairy.disputed.json")
    line = {"from": "C3", "to": "K5"}
    referee.ask("sight", frame=4, **line)  # which leaves the game rewound
    rule_on_first(referee, "waive")
    rule_on_first(referee, "uphold")
    assert len(drawings) == 1
    anew, last = assert_as_if_opened_anew(referee), len(steps_of(referee)) - 1
    assert referee.ask("sight", frame=last, **line) == anew.ask("sight", frame=last, **line)


def test_a_ruling_in_a_sealed_game(client, folder, seeded_mail, drawings):
    french, russian = start(folder / "players")
    french.play("F3 -> 0803", "--force")
    french.send("--force")
    command("receive", russian.log, french.mail, "--key", russian.key, status=None)
    referee = Referee(PageClient(key=russian.key), str(russian.log.relative_to(folder)))
    rule_on_first(referee, "waive")
    assert len(drawings) == 1
    assert_as_if_opened_anew(referee)


WAIVER = {"type": "ruling", "action": "waive", "entry": 3, "code": "river-odds"}


@pytest.mark.parametrize(
    "change",
    [
        lambda log: log["entries"].append({"type": "ruling", "action": "rewind", "entry": 2}),
        lambda log: (log["entries"].append(WAIVER), log["entries"][2].update(dice=[6])),
        lambda log: (log["entries"].append(WAIVER), log["scenario"]["map"].update(hexsides={})),
    ],
    ids=["a rewind", "an earlier entry", "the map"],
)
def test_any_other_change_is_drawn_anew(client, drawings, change):
    log = json.loads(json.dumps(river_log()))
    Path("game.json").write_text(json.dumps(log))
    referee = Referee(client, "game.json")
    change(log)
    Path("game.json").write_text(json.dumps(log))
    referee.look()
    assert len(drawings) == 2
