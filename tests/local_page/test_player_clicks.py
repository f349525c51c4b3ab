"""From clicks on the player's screen to the line that is played."""

import json
import re

import pytest

import verifier
from tests.support.clicking import Screen, text_of
from tests.support.games import formation
from tests.support.mail_players import command, firefight, skirmish


def started(folder, scenario, orders=""):
    (folder / "game.json").write_text(
        json.dumps({"version": 1, "scenario": scenario, "entries": []}), "utf-8"
    )
    if orders:
        command("play", "game.json", text=orders)
    return Screen("game.json")


def entries(folder):
    return json.loads((folder / "game.json").read_text("utf-8"))["entries"]


def battle(result="-", **places):
    return skirmish(result, units=[formation(name, place) for name, place in places.items()])


def test_a_stack_shows_what_the_command_moves_lists(folder):
    screen = started(folder, battle(F1="0202", F2="0202", R1="0806"))
    assert screen.click("0202") == ""
    assert screen.choice["selection"]["units"] == ["F1", "F2"]
    for flags, settings in (((), {}), (("--march", 2), {"march": 2})):
        listed = json.loads(command("moves", "game.json", "F1", "F2", "--format", "json", *flags))
        screen.pick(settings=settings)
        costs = {place: cost.rstrip("!") for place, cost in screen.shaded.items()}
        assert costs == {each["hex"]: str(each["cost"]) for each in listed["destinations"]}
    assert screen.shaded["0203"].startswith("1")
    assert screen.click("0204") == "F1 F2 to 0204 march 2"


def test_a_click_writes_the_line_that_play_takes(folder):
    screen = started(folder, battle(F1="0202", F2="0202", R1="0806"))
    typed = (folder / "typed.json").write_bytes((folder / "game.json").read_bytes())
    screen.click("0202")
    screen.pick(units=["F2"], is_whole=False)
    assert screen.click("0204") == "F2 to 0204"
    assert "Legal" in screen.told
    assert "has spent 2 MP" in screen.told
    assert len((folder / "game.json").read_bytes()) == typed
    screen.play()
    command("play", "typed.json", text="F2 to 0204")
    assert (folder / "game.json").read_bytes() == (folder / "typed.json").read_bytes()
    assert entries(folder) == [{"type": "move", "units": "F2", "path": ["0203", "0204"]}]


def test_a_path_is_clicked_hex_by_hex_and_a_second_click_takes_a_step_back(folder):
    screen = started(folder, battle(F1="0202", R1="0806"))
    assert screen.click("0202", "0201", "0102", "0103") == "F1 -> 0201 0102 0103"
    assert screen.click("0103") == "F1 -> 0201 0102"


def test_a_second_click_on_friends_selects_them(folder):
    screen = started(folder, battle(F1="0202", F2="0204", R1="0806"))
    assert screen.click("0202", "0204") == "F1 to 0204"
    assert screen.click("0204") == ""
    assert screen.choice["selection"]["units"] == ["F2"]


def test_an_illegal_click_says_why_and_is_recorded_only_by_force(folder):
    screen = started(folder, battle(F1="0202", R1="0806"))
    line = screen.click("0202", "0801")
    assert "Not legal" in screen.told
    assert "6 MP but has 3" in screen.told
    assert "played" not in screen.change("play-order", line=line)
    assert entries(folder) == []
    screen.play(line, force=True)
    assert [each.code for each in verifier.check("game.json").findings] == ["no-route"]
    assert "played" not in screen.change("play-order", line="F1 to 0101")  # the force was for that line alone


def test_an_attack_from_two_hexes_its_die_the_retreat_and_the_advance(folder):
    screen = started(folder, battle("Dr", F1="0202", F2="0103", R1="0203"), "combat")
    screen.click("0202")
    assert list(screen.shaded) == ["0203"]
    assert screen.click("0203") == "F1 attacks 0203"
    assert screen.click("0103") == "F1 F2 attack 0203"
    assert re.search(r"attack: \d+ \(F1\) \+ \d+ \(F2\)", screen.told)
    assert 'name="die-0"' in screen.play()["panels"]["status"]
    assert "R1" in text_of(screen.play("roll 3")["panels"]["status"])
    screen.click("0203")
    assert screen.offers[0] == "retreat"
    assert "0202" not in screen.shaded
    place = min(screen.shaded)
    assert screen.click(place) == f"R1 retreats {place}"
    screen.play()
    assert screen.click("0202", "0203") == "F1 advances 0203"
    screen.play()
    assert verifier.check("game.json").verdict == "legal"


def test_a_retreat_of_a_set_length_shades_only_hexes_that_far(folder):
    scenario = battle("Dr", F1="0202", R1="0203") | {"options": {"retreat_length": 2}}
    screen = started(folder, scenario, "combat; F1 attacks 0203 roll 3")
    screen.click("0203")
    assert "0205" in screen.shaded
    assert "0206" not in screen.shaded
    screen.click("0205")
    screen.play()
    assert verifier.check("game.json").verdict == "legal"


def test_setting_up_and_entering(folder, with_samples):
    made = Screen("berezina.scenario.json").post("play-new", output="game", players={"french": "Ann"})
    assert made == {"address": "play?path=game.json"}
    assert "already exists" in Screen("berezina.scenario.json").post("play-new", output="game")["refused"][0]
    screen = Screen("game.json")
    screen.pick(units=["RI2"])
    assert set(screen.shaded) == {"0805", "0807", "0903"}
    assert screen.click("0903") == "RI2 sets up 0903"
    screen.play()
    screen.play("RI5 RC2 set up 0807; FI3 FI4 FL2 set up 1205; FA1 FC1 set up 1305; turn 2 french movement")
    assert "FI10" in screen.panel("ways")
    screen.pick(units=["FI10"])
    assert screen.click("2008", "1908") == "FI10 -> 2008 1908"
    assert "Legal" in screen.told


def test_undo(folder):
    screen = started(folder, battle(F1="0202", R1="0806"), "F1 0203")
    screen.play("undo")
    assert verifier.check("game.json").position["units"]["F1"]["hex"] == "0202"
    assert screen.click("0202", "0201") == "F1 -> 0201"


def test_fire_shows_its_modifiers_and_leaves_out_who_cannot(folder):
    scenario = firefight("A 6-6-6 C4", "B 6-6-6 C4", "G 4-6-7 C1", start={"phase": "prep-fire"})
    screen = started(folder, scenario, 'edit B status broken because "a test"')
    assert screen.click("C4", "C1") == "A fires at C1"
    assert "firepower: 6" in screen.told
    assert "leaves out B" in text_of(screen.choice["panel"])


def test_the_manners_of_a_move_are_those_that_the_units_have(folder):
    screen = started(folder, firefight("A 6-6-6 C8", "G 4-6-7 I1"))
    screen.click("C8")
    assert {"assault", "double_time"} <= screen.settings
    assert "facing" not in screen.settings
    assert "C2" not in screen.shaded  # a squad has 4 MF, and 6 in double time
    screen.pick(settings={"double_time": True})
    assert screen.shaded["C2"] == "6"
    assert screen.click("C2") == "A to C2 double time"


def test_a_vehicle_goes_by_a_route_or_step_by_step(folder):
    scenario = firefight("T pz-ivh C6", "G 4-6-7 I1")
    scenario["units"][0] |= {"side": "german", "facing": "east"}
    scenario["units"][1] |= {"side": "american", "counter": "6-6-6"}
    screen = started(folder, scenario | {"start": {"phase": "movement", "side": "german"}})
    screen.click("C6", "E6")
    assert screen.pick(settings={"facing": "north-east"}) == "T to E6 facing north-east"
    assert "Legal" in screen.told
    screen.pick(steps=["start"], settings={})
    screen.click("D5")
    assert screen.pick(steps=[*screen.choice["selection"]["steps"], "stop"]) == "T -> start D5 stop"
    assert "Legal" in screen.told


def test_first_fire_at_an_earlier_step_of_a_move(folder):
    screen = started(folder, firefight(), "A C5 C4")
    assert screen.click("C1", "C4") == "G first fires at C4"
    screen.pick(order="", steps=[])
    assert screen.click("C5") == "G fires at C5 during 1"
    assert "FFNAM" in screen.told


def test_a_rally_a_rout_and_close_combat(folder):
    scenario = firefight("A 6-6-6 C4", "L 8-1 C4", "G 4-6-7 I1", start={"phase": "rally"})
    screen = started(folder, scenario, 'edit A status broken because "a test"')
    assert screen.click("C4") == "A rallies with L"

    scenario = firefight("A 6-6-6 C4", "G 4-6-7 C3", start={"phase": "rout"})
    scenario["map"]["terrain"] = {"woods": ["C6"]}
    screen = started(folder, scenario, 'edit A status broken marks dm because "a test"')
    screen.click("C4")
    assert "C6" in screen.shaded
    assert screen.click("C6") == "A routs to C6"

    screen = started(folder, firefight("A 6-6-6 C4", "G 4-6-7 C3", start={"phase": "advance"}))
    assert screen.click("C4", "C3") == "A advances C3"
    screen.play()
    screen.play("pass")
    assert screen.click("C3") == "A fights G"
    assert "3-2" in screen.told
    assert screen.click("C3") == "G fights A"


def test_a_save_never_runs_over_a_change_made_elsewhere(folder):
    screen = started(folder, battle(F1="0202", F2="0402", R1="0806"))
    seen = screen.post("play-position")["version"]
    command("play", "game.json", text="F2 0403")
    assert (
        "changed by something else" in screen.change("play-order", line="F1 0203", version=seen)["refused"][0]
    )
    version = screen.play("F1 0203")["version"]
    assert version == screen.client.version("game.json")
    assert [each["units"] for each in entries(folder)] == ["F2", "F1"]


@pytest.mark.parametrize(
    "selection",
    [
        {"units": "F1"},
        {"units": ["nobody"]},
        {"units": ["F1"], "order": "nothing", "steps": ["nowhere"]},
        {"units": ["F1"], "order": "move", "steps": ["0203"], "settings": {"march": "x", "type": "end"}},
        {"units": ["F1", "R1"], "order": "attack", "steps": ["0203", "0203"]},
        {"units": ["F1"], "settings": {"march": {}}},
    ],
)
def test_a_senseless_selection_gets_an_answer(folder, selection):
    screen = started(folder, battle(F1="0202", R1="0806"))
    for place in ("", "0203", "nowhere"):
        answer = screen.post("play-select", selection=selection, hex=place)
        assert "refused" in answer or "selection" in answer
    assert entries(folder) == []


def test_names_stay_text(folder):
    name = "<img src=x>"
    screen = started(
        folder, skirmish(units=[formation("F1", "0202") | {"id": name}, formation("R1", "0806")])
    )
    screen.click("0202", "0203")
    played = screen.play()
    assert entries(folder)[0]["units"] == name
    assert name not in json.dumps(played) + screen.client.screen("play", path="game.json")


def test_selecting_what_is_owed_gives_up_no_unit_until_it_is_ticked(folder):
    screen = started(
        folder, battle("Ex", F1="0202", F2="0103", R1="0203"), "combat; F1 F2 attack 0203 roll 1"
    )
    assert screen.pick(units=["F1", "F2"], order="lose") == ""
    assert " checked" not in screen.choice["panel"]
    assert screen.pick(units=["F2"], is_whole=False) == "F2 lost"
    assert 'data-unit="F1"' in screen.choice["panel"]  # in another hex, and still to choose from


def test_a_rout_shades_only_where_it_can_end(folder):
    scenario = firefight("A 6-6-6 C4", "G 4-6-7 C3", start={"phase": "rout"})
    scenario["map"]["terrain"] = {"woods": ["C7"]}
    screen = started(folder, scenario, 'edit A status broken marks dm because "a test"')
    screen.click("C4")
    assert set(screen.shaded) == {"C7"}
    screen.click("C5")
    assert "They cannot end there" in screen.choice["panel"]
    screen.pick(steps=[], settings={"low_crawl": True})
    assert "C5" in screen.shaded


def test_a_move_says_if_it_ends_a_phase_or_would_overstack(folder):
    scenario = battle(F1="0202", F2="0201", R1="0203") | {"options": {"stacking_limit": 1}}
    screen = started(folder, scenario)
    assert "this will be illegal" in text_of(screen.preview("F2 0202")["panel"])
    assert "this will be illegal" not in text_of(screen.preview("F2 0101")["panel"])
    assert "goes on to turn 1, french combat" in text_of(screen.preview("F1 attacks 0203")["panel"])


def test_either_side_can_resign_at_one_screen(folder):
    screen = started(folder, battle(F1="0202", R1="0806"))
    lines = re.findall(r'id="resign-\d" data-line="([^"]+)"', screen.post("play-position")["panels"]["ways"])
    screen.play(lines[1])
    assert (entries(folder)[-1]["reason"], entries(folder)[-1]["winner"]) == ("resignation", "french")


def test_a_rout_that_is_not_forced_shades_no_hex_short_of_shelter(folder):
    scenario = firefight("A 6-6-6 C4", "G 4-6-7 C1", start={"phase": "rout"})
    scenario["map"]["terrain"] = {"woods": ["C7"], "orchard": ["C4", "C5"]}
    screen = started(folder, scenario, 'edit A status broken marks dm because "a test"')
    screen.click("C4")
    assert set(screen.shaded) == {"C7"}
    assert "low_crawl" in screen.settings  # which alone can end in C5
