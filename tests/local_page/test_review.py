"""The referee's screen for a log: lines of sight, rulings, and a finding for a mail."""

import json
import re
from pathlib import Path

import pytest

from tests.support.board_scenarios import house
from tests.support.board_scenarios import scenario as on_a_board
from tests.support.games import river_log
from tests.support.local_page import PageClient
from tests.support.mail_players import checked, command, firefight, skirmish, start
from tests.support.reviews import FIELD_LOG, Referee, saved_field
from tests.support.vassal_games import at_grips
from tests.support.vassal_games import start as start_in_vassal

RIVER_ODDS = {"entry": 3, "code": "river-odds"}


def written(log, name="game.json"):
    Path(name).write_text(json.dumps(log))
    return name


def entries_of(path):
    return json.loads(Path(path).read_text("utf-8"))["entries"]


@pytest.fixture
def river(client):
    return Referee(client, written(river_log()))


def test_sight_is_that_of_the_entry_in_view(client):
    """Infantry smoke hinders by 2, from when it is placed until the movement phase ends."""
    smoke = {"type": "smoke", "units": "A", "target": "C5", "dice": [1]}
    entries = [smoke, {"type": "phase", "phase": "defensive-fire"}]
    referee = Referee(client, written({"version": 1, "scenario": firefight(), "entries": entries}))
    for frame, hindrance in ((2, 0), (1, 2), (0, 0), (1, 2)):
        seen = referee.ask("sight", frame=frame, **{"from": "c1", "to": "C6"})
        assert seen["lines"][0].startswith(f"C1 to C6: range 5, clear, hindrance {hindrance}")
        assert seen["lines"] == command("los", "game.json", "C1", "C6", "--entry", frame).splitlines()
        assert ("hindrance" in seen["key"], "clear" in seen["key"]) == (bool(hindrance), True)
    assert "Z9" in referee.ask("sight", frame=0, **{"from": "Z9", "to": "C6"})["refused"][0]
    assert "no such frame" in referee.ask("sight", frame=3, **{"from": "C1", "to": "C6"})["refused"][0]


def test_a_game_with_no_sight_offers_none(river):
    assert 'data-tool="sight"' not in river.page
    assert "no line of sight" in river.ask("sight", frame=0, **{"from": "0101", "to": "0102"})["refused"][0]


def test_a_ruling_with_no_seals_is_itself_on_trust(river):
    assert (river.verdict, river.ask("standing")["standing"]) == ("illegal", "unsealed")
    ruling = RIVER_ODDS | {"action": "waive", "reason": 'they "agreed";\nundo'}
    shown = river.ask("order", **ruling)["order"]
    assert river.post("rule", **ruling)["order"] == shown
    made = {"type": "ruling", "action": "waive", "text": 'they "agreed"; undo'} | RIVER_ODDS
    command("play", written(river_log(), "typed.json"), text=shown)
    assert entries_of("game.json")[3:] == entries_of("typed.json")[3:] == [made]
    assert river.verdict == checked("game.json")["verdict"] == "incomplete"
    assert [each["cure"] for each in river.trust()] == ["seals"]
    river.post("rule", **RIVER_ODDS, action="uphold")
    assert river.verdict == "illegal"


@pytest.mark.parametrize(
    ("ruling", "cause"),
    [
        ({"entry": 1}, "has no river-odds finding"),
        ({"action": "rewind"}, "is neither"),
        ({"entry": "3"}, "proper"),
    ],
)
def test_a_ruling_on_nothing_is_refused(river, ruling, cause):
    assert cause in river.post("rule", **RIVER_ODDS | {"action": "waive"} | ruling)["refused"][0]
    assert len(entries_of("game.json")) == 3


def test_a_ruling_is_refused_if_the_log_has_changed(river):
    written(river_log(title="another"))
    assert "changed by something else" in river.post("rule", **RIVER_ODDS, action="waive")["refused"][0]
    assert len(entries_of("game.json")) == 3


def test_a_referee_settles_a_proposal_with_his_key_and_a_mail(folder, seeded_mail):
    french, russian, judge = start(folder, skirmish(), referee=True)
    french.post(judge, "F3 0802")
    assert Referee(PageClient(), "referee/game.json").ask("standing")["isEarly"]
    russian.receive(french.mail)
    russian.post(judge, 'edit R2 hex 0706 because "a slip"')
    proposal = {"entry": russian.last("edit"), "code": "proposal"}
    Path("copy.json").write_bytes(judge.log.read_bytes())
    stranger = Referee(PageClient(), "copy.json")
    assert stranger.ask("standing")["standing"] == "no_key"
    assert "needs a key" in stranger.post("rule", **proposal, action="waive")["refused"][0]
    assert Referee(PageClient(key=russian.key), "copy.json").ask("standing")["standing"] == "player"

    referee = Referee(PageClient(), "referee/game.json")  # his key is remembered
    assert referee.ask("standing") == {"standing": "referee", "isEarly": False}
    assert [each["ruling"] for each in referee.trust()] == [proposal]
    referee.post("rule", **proposal, action="waive", reason="so it was")
    assert (referee.verdict, referee.data["rulingsToSeal"]) == ("incomplete", [judge.last("ruling")])
    assert "Go and send the mail" in referee.page
    referee.client.post("play-send", path=referee.path, version=referee.data["version"])
    referee.look()
    assert (referee.verdict, referee.data["rulingsToSeal"]) == ("legal", [])
    russian.receive(next(judge.folder.glob("*.eml")))
    assert russian.report.verdict == "legal"


def test_vassal_logs_are_saved_as_a_log_to_be_ruled_on(client, folder):
    """B1 goes on through the zone of R1; and B2 is dragged twice, which the import excuses as an edit."""
    game = (
        at_grips(start_in_vassal())
        .drag("B1", "0505")
        .drag("B2", "0406")
        .drag("R2", "0808")
        .drag("B2", "0306")
    )
    client.folder.choose(FIELD_LOG, saved_field(folder, game))
    logs = Referee(client, FIELD_LOG)
    (finding,) = logs.data["findings"]
    assert (finding["code"], logs.ask("standing")["standing"]) == ("zoc-stop", "vassal")
    ruling = {"entry": finding["entry"], "code": "zoc-stop", "action": "waive"}
    assert "can hold no ruling" in logs.post("rule", **ruling)["refused"][0]
    log = Referee(client, logs.post("save-log")["path"])
    before = [each["code"] for each in log.data["findings"]]
    log.post("rule", **ruling)
    assert (log.verdict, [each["code"] for each in log.data["findings"]]) == (
        "incomplete",
        [*before, "ruling"],
    )
    assert logs.post("save-log")["path"] == "logs/logs-2.json"
    assert entries_of("logs/logs.json")[-1]["type"] == "ruling"


def test_a_finding_is_told_with_its_units_hexes_rule_and_arithmetic(client):
    referee = Referee(client, written(river_log(title="<b>Ann</b> & Bob")))
    told = referee.ask("excerpt", finding=0)
    for words in ("entry 3", "F1 attacks 0503", "river-odds", "river hexsides", "in 0403", "150%"):
        assert words in told["text"]
        assert words in told["html"]
    assert "<b>Ann</b> & Bob" in told["text"]
    assert "<b>Ann" not in told["html"] + told["picture"]
    assert {"F1", "R1"} <= set(re.findall('data-unit="(.*?)"', told["picture"]))


def test_its_picture_is_cropped_and_leaves_out_a_hidden_unit(client):
    """A has 4 MF, and open ground costs 1 a hex."""
    scenario = firefight("A 6-6-6 C6", "G 4-6-7 C1", "GFar 4-6-7 Z5")
    scenario["map"]["grid"]["columns"] = 33
    scenario["map"]["terrain"] = {"woods": ["B4"]}
    scenario["units"].append(
        {"id": "GHid", "side": "german", "counter": "4-6-7", "hex": "B4", "marks": ["hidden"]}
    )
    move = {"type": "move", "units": "A", "path": ["D5", "E5", "F4", "G4", "H3"]}
    referee = Referee(client, written({"version": 1, "scenario": scenario, "entries": [move]}))
    index = [each["code"] for each in referee.data["findings"]].index("move-allowance")
    picture = referee.ask("excerpt", finding=index)["picture"]
    assert all(f">{name}<" in picture for name in ("B4", "C6", "H3"))
    assert not any(name in picture for name in (">Z5<", "GFar", "GHid"))


@pytest.mark.parametrize("name", ["dairy.disputed", "hedgerows.disputed", "berezina.disputed"])
def test_every_finding_of_a_sample_has_a_picture(client, with_samples, name):
    referee = Referee(client, f"{name}.json")
    told = [referee.ask("excerpt", finding=index) for index in range(len(referee.data["findings"]))]
    assert told
    assert all("<svg" in each["picture"] for each in told)


def test_as_the_screen_says_joining_settles_an_unsigned_ruling_and_an_edit(client, seeded_mail):
    edit = {"type": "edit", "units": "F2", "set": {"hex": "0102"}, "reason": "agreed"}
    referee = Referee(client, written(river_log(*river_log()["entries"], edit)))
    referee.post("rule", **RIVER_ODDS, action="waive")
    assert [each["cure"] for each in referee.trust()] == ["real_orders", "seals"]
    for side in ("french", "russian"):
        command("join", "game.json", "--side", side, "--key", f"{side}.key")
    referee.look()
    assert referee.verdict == "legal"


def test_a_board_has_its_own_sight_and_picture(client, folder):
    """A house in C3 stands on the line from C1 to C5."""
    Path("bda").write_bytes(house(110).archive())
    shot = {"type": "fire", "units": "A", "target": "C5", "dice": [6, 5]}
    log = {"version": 1, "scenario": on_a_board() | {"start": {"phase": "prep-fire"}}, "entries": [shot]}
    referee = Referee(client, written(log))
    seen = referee.ask("sight", frame=0, **{"from": "C1", "to": "C5"})
    assert ("blocked" in seen["key"], "C3" in seen["lines"][0]) == (True, True)
    assert "data:image/png" in referee.ask("excerpt", finding=0)["picture"]


def test_a_protest_leads_from_the_folder_to_its_finding_which_shows_its_state(client, folder, seeded_mail):
    french, russian = start(folder.parent / "players")
    french.play("F3 -> 0803", "--force")
    french.send("--force")
    command("receive", russian.log, french.mail, "--key", russian.key, status=None)
    (finding,) = checked(russian.log)["findings"]
    russian.play(f"protest {finding['entry']} {finding['code']}")
    russian.send()
    Path("game.json").write_bytes(russian.log.read_bytes())
    client.rows()
    link = re.search('In dispute[^<]*</span> <a href="([^"]*)"', client.ask("folder-rows")["rows"])[1]
    assert link == f"review?path=game.json#{french.last('move')}"
    assert '<span class="state protested">protested</span></a>' in Referee(client, "game.json").page
