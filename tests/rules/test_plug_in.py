"""The tutorial's game, installed as its pyproject.toml says, through every command."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

import verifier
from tests.support.clicking import Screen
from tests.support.local_page import PageClient
from tests.support.mail_players import can_be_looked_at, command, start
from tests.support.paths import ROOT
from tests.support.reviews import Referee
from verifier import kit

DOCS = ROOT / "docs"
PAGE, GAME = (DOCS / "rule-sets.md").read_text("utf-8"), DOCS / "outposts/game.json"


@pytest.fixture
def install(write, tmp_path, monkeypatch):
    def installed(points):
        lines = "".join(f"{name} = {target}\n" for name, target in points.items())
        write("Name: outposts\nVersion: 1\n", "site/outposts-1.dist-info/METADATA")
        write(f"[verifier.rules]\n{lines}", "site/outposts-1.dist-info/entry_points.txt")
        shutil.copy(DOCS / "outposts/outposts.py", tmp_path / "site")
        monkeypatch.syspath_prepend(tmp_path / "site")

    return installed


@pytest.fixture
def log(install):
    project = tomllib.loads((DOCS / "outposts/pyproject.toml").read_text("utf-8"))["project"]
    install(project["entry-points"]["verifier.rules"])
    return json.loads(GAME.read_text("utf-8"))


def test_the_page_shows_the_real_code_and_output(log, run, monkeypatch):
    source = (DOCS / "outposts/outposts.py").read_text("utf-8")
    assert [block in source for block in re.findall(r"```py\n(.*?)```", PAGE, re.DOTALL)] == [True] * 5
    monkeypatch.chdir(DOCS.parent)
    output = run("check", "docs/outposts/game.json").output.splitlines()
    assert [line for line in output if "error[" in line] == re.findall(
        r"^docs/outposts.*", PAGE, re.MULTILINE
    )


@pytest.mark.parametrize(
    ("index", "change", "found"),
    [
        (3, {"units": ["B1", "B2"]}, []),
        (3, {"target": "0909"}, [(4, "unknown-hex")]),
        (3, {"units": "R1", "target": "0304"}, [(4, "wrong-side")]),
        (3, {"targte": "0403"}, [(4, "schema")]),
        (2, {"phase": "combat"}, [(3, "schema")]),
        (1, {"to": "0404"}, [(2, "no-route"), (4, "outnumbered")]),
        (1, {"march": 2}, [(2, "schema")]),
    ],
)
def test_its_rules_and_the_common_ones(log, write, index, change, found):
    log["scenario"]["units"][0]["speed"] = 3
    log["entries"][index] |= change
    assert [(each.entry, each.code) for each in verifier.check(write(log)).findings] == found


@pytest.mark.parametrize(
    ("change", "code"), [({"men": 0}, "schema"), ({"strength": 4}, "schema"), ({"hex": "0403"}, "enemy-hex")]
)
def test_its_scenarios_are_checked(log, write, change, code):
    log["scenario"]["units"][0] |= change
    assert [each.code for each in verifier.check(write(log["scenario"])).findings] == [code]


def test_the_other_commands(log, run, tmp_path):
    assert "Outposts, rule 3" in run("explain", "outnumbered").output
    assert "R1: hex 0403 -> none" in run("explain", GAME, "--entry", 4).output
    assert "men 2, speed 1" in run("show", GAME).output
    reach = json.loads(run("moves", GAME, "B1", "--entry", 0, "--format", "json").output)["destinations"]
    assert {each["hex"]: each["cost"] for each in reach}["0202"] == 2
    assert run("report", GAME, "-o", tmp_path / "page.html").exit_code == 0
    assert "1 illegal" in run("audit", GAME.parent).output
    assert "swamp" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.usefixtures("seeded_mail")
def test_it_is_played_by_mail_to_a_victory(log, tmp_path):
    terms = {"conditions": [{"side": "blue", "losses": {"enemy_at_least": 1}}]}
    blue, red = start(tmp_path / "post", log["scenario"] | {"victory": terms})
    blue.post(red, "B1 to 0302; B2 to 0304; red march")
    red.post(blue, "R1 0402; blue march")
    blue.post(red, "B2 0303; fight; B1 B2 attack 0402")
    assert (red.found, red.report.seals["intact"]) == ([], True)
    assert "blue wins" in red.report.position["victory"]["message"]


@pytest.fixture(params=["docs/outposts/outposts.py", "tests/frozen/plug-in/outposts.py.txt"])
def either_release(request, log, tmp_path, monkeypatch):
    """The tutorial's plug-in as it is now, and as the first release printed it."""
    shutil.copy(ROOT / request.param, tmp_path / "site/outposts.py")
    monkeypatch.setitem(sys.modules, "outposts", None)  # so that it is put back as it was
    del sys.modules["outposts"]
    return log


@pytest.mark.usefixtures("seeded_mail")
def test_an_attack_is_not_taken_for_that_of_another_game(either_release, tmp_path):
    """After an attack that empties a hex, nobody looks for an advance that this game does not have."""
    scenario = either_release["scenario"]
    scenario["units"][0] |= {"hex": "0303", "men": 5}
    scenario["units"].append({"id": "R2", "side": "red", "men": 1, "speed": 1, "hex": "0501"})
    blue, red = start(tmp_path / "post", scenario)
    blue.post(red, "fight; B1 attacks 0403")
    red.play('edit R2 hex 0502 because "agreed"; red march')
    red.send()
    units = red.report.position["units"]
    assert (units["R1"]["status"], units["R2"]["hex"]) == ("eliminated", "0502")
    assert red.entries[-1]["type"] == "seal"


def typed(log, write, orders, status=None):
    """What `play` says of these orders, with B1 (2 men) two hexes from R1; and the log that it leaves."""
    log["scenario"]["units"][0]["hex"] = "0203"
    path = write(log | {"entries": [{"type": "phase", "phase": "fight"}]})
    return command("play", path, "--force", text=orders, status=status), path


@pytest.mark.parametrize(
    ("orders", "codes", "is_hit"),
    [
        ("B1 volleys at 0403 roll 2", [], True),
        ("B1 shoots R1 3", [], False),
        ("0203 volleys at 0403 roll 2", [], True),
        ("2-2 in 0203 shoots 0403 3", [], False),
        ("0104 volleys at 0403 roll 6", ["too-far"], False),
        ("B1 volleys 0403 roll 1 = Hit", [], True),
        ("B1 volleys at 0403 roll 5 = hit", ["claim-mismatch"], False),
        ("B1 volleys at 0403; roll 2", [], True),
        ("B1 volleys at 0403; B1 rolls 6 for volley = hit", ["claim-mismatch"], False),
        ("B1 volleys at 0403 = hit", ["roll-missing"], True),
        ("B1 volleys at 0403; red march", ["roll-missing"], False),
        ("B2 volleys at 0403 roll 6", ["too-far"], False),
    ],
)
def test_a_rolled_action_is_typed_and_judged(log, write, orders, codes, is_hit):
    _, path = typed(log, write, orders)
    report = verifier.check(path)
    assert [each.code for each in report.findings] == codes
    assert (report.position["units"]["R1"]["status"] == "eliminated") == is_hit
    assert (report.verdict == "legal") == (not codes)


def test_a_mistyped_action_is_shown_its_example(log, write):
    assert 'it needs a hex, as in "B1 volleys at 0403"' in typed(log, write, "B1 volleys", 2)[0]


def test_the_chances_of_an_owed_roll_are_fixed_when_it_is_declared(log, write, monkeypatch):
    import outposts

    def result(self, dice):
        return "hit" if len(self.game.units_at(self.units[0].hex)) > 1 else "miss"

    monkeypatch.setattr(outposts.Volley, "result", result)
    _, path = typed(log, write, 'B1 volleys at 0403; edit B2 hex 0203 because "agreed"; roll 1')
    assert json.loads(path.read_text("utf-8"))["entries"][-1]["dice"] == [1]
    assert verifier.check(path).position["units"]["R1"]["hex"] == "0403"


@pytest.mark.usefixtures("seeded_mail")
@pytest.mark.parametrize("men", [1, 3, 6])
def test_it_is_played_by_mail_with_proved_dice(log, tmp_path, men):
    scenario = log["scenario"] | {"proved_dice": True}
    scenario["units"][0] |= {"hex": "0203", "men": men}
    blue, red = start(tmp_path / "post", scenario)
    assert "dice-unproved" in blue.play("fight; B1 volleys at 0403 roll 1", status=1)
    blue.post(red, "fight; B1 volleys at 0403", status=None)
    red.post(blue)
    roll = blue.entries[blue.last("roll") - 1]
    assert "proof" in roll
    assert (blue.report.position["units"]["R1"]["status"] == "eliminated") == (roll["dice"][0] <= men)
    assert (blue.found, blue.report.verdict) == ([], "legal")
    can_be_looked_at(blue.log)


def test_an_action_with_no_words_is_typed_by_its_name_and_keys(log, write, monkeypatch):
    import outposts

    class Dig(kit.Action):
        phases = ("fight",)
        words = "a member of its own"

    Dig.keys = {
        "what": {"enum": ["trench", "fox-hole"]},
        "at": kit.HEX,
        "depth": {"type": "integer"},
        "x": True,
    }
    monkeypatch.setattr(outposts.Outposts, "actions", {"dig": Dig})
    monkeypatch.setattr(outposts, "RULES", outposts.Outposts())
    _, path = typed(log, write, 'b1 dig fox hole at 0303 depth 2 {"x": [1]}', 0)
    dug = {"type": "dig", "units": "B1", "what": "fox-hole", "at": "0303", "depth": 2, "x": [1]}
    assert json.loads(path.read_text("utf-8"))["entries"][-1] == dug
    assert '2. B1 digs fox hole 0303 depth 2 {"x": [1]}' in command("show", path, "--orders")


def test_an_action_is_typed_like_a_built_in_one_of_its_name(either_release, write):
    _, path = typed(either_release, write, "B1 vs R1")
    assert json.loads(path.read_text("utf-8"))["entries"][-1] == {
        "type": "attack",
        "units": "B1",
        "target": "0403",
    }


def test_too_many_dice_are_refused(log, run, monkeypatch):
    import outposts

    monkeypatch.setattr(outposts.Volley, "dice", 4)
    monkeypatch.setattr(outposts, "RULES", outposts.Outposts())
    assert "Volley rolls 4 dice, but can roll only 1 to 3" in run("check", GAME).output


@pytest.mark.parametrize("target", ["missing:RULES", "outposts:OUTNUMBERED"])
def test_a_broken_plug_in_is_named(install, run, target):
    install({"outposts": target})
    result = run("check", GAME)
    assert result.exit_code == 2
    assert 'the rule set "outposts" fails to load' in result.output


def test_a_plug_in_may_pick_any_name_for_its_own_members(log, write, monkeypatch):
    import outposts

    for name in ("step", "allowance", "cost", "faults", "route", "start", "marcher", "citations"):
        for kind in (outposts.Marching, outposts.Attack, outposts.Outposts):
            monkeypatch.setattr(kind, name, None, raising=False)
    assert [each.code for each in verifier.check(write(log)).findings] == ["move-allowance", "outnumbered"]


def test_an_action_reads_and_changes_the_game(log, write, monkeypatch):
    import outposts

    def apply(self):
        game, here = self.game, self.units[0].hex
        game.place(
            self.defenders(), next(each for each in game.neighbours(here) if game.name(each) == "0202")
        )
        river = game.has_hexside("river", here, self.hexes["target"])
        game.not_checked(f"{game.turn} {game.side} {game.phase} {river}")

    monkeypatch.setattr(outposts.Attack, "apply", apply)
    report = verifier.check(write(log))
    assert report.position["units"]["R1"]["hex"] == "0202"
    assert [item["why"] for item in report.on_trust] == ["not checked: 1 blue fight False"]


def test_a_phase_that_the_rule_set_lacks_is_named(log, run, monkeypatch):
    import outposts

    monkeypatch.setattr(outposts.Marching, "phase", "movement")
    monkeypatch.setattr(outposts, "RULES", outposts.Outposts())
    result = run("check", GAME)
    assert result.exit_code == 2
    assert 'has the phase "movement", which is not in phases' in result.output


@pytest.mark.parametrize("name", ["move", "phase", "ruling", "seal"])
def test_an_action_cannot_replace_a_common_entry(log, run, monkeypatch, name):
    import outposts

    monkeypatch.setattr(outposts.Outposts, "actions", {name: outposts.Attack})
    monkeypatch.setattr(outposts, "RULES", outposts.Outposts())
    result = run("check", GAME)
    assert result.exit_code == 2
    assert f'its action "{name}" has the name of an entry' in result.output


def test_a_plug_in_that_is_not_installed_is_the_only_finding():
    (finding,) = verifier.check(GAME).findings
    assert finding.message.endswith("if it is a plug-in, install it")


def test_a_plug_in_is_named_for_its_own_bug(log, tmp_path):
    source = tmp_path / "site/outposts.py"
    lines = source.read_text("utf-8").replace('values["speed"]', 'values["sped"]').splitlines()
    source.write_text("\n".join(lines), "utf-8")
    path = os.pathsep.join([str(source.parent), str(DOCS.parent)])
    command = [sys.executable, "-m", "verifier", "check", GAME]
    result = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True)
    line = next(number for number, text in enumerate(lines, 1) if "sped" in text)
    assert result.returncode == 2
    assert result.stderr == f"Error: a plug-in failed, with KeyError in outposts, line {line}\n"


def test_a_referee_copies_and_waives_its_finding_on_the_local_page(log, write, in_scratch):
    write(log, "game.json")
    referee = Referee(PageClient(), "game.json")
    first = referee.data["findings"][0]
    told = referee.ask("excerpt", finding=0)
    assert (first["code"] in told["text"], "<svg" in told["picture"]) == (True, True)
    referee.post("rule", entry=first["entry"], code=first["code"], action="waive")
    assert verifier.check("game.json").findings[0].state == "waived"


def test_it_is_played_by_clicks_on_the_local_page(log, write, in_scratch):
    write(log | {"entries": []}, "game.json")
    screen = Screen("game.json")
    assert screen.click("0104", "0304") == "B2 to 0304"
    screen.play()
    screen.play("pass")
    assert screen.click("0304", "0403") == "B2 attacks 0403"
    assert screen.choice["preview"]["panel"]
