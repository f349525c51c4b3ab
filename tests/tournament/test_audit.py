"""Auditing a folder of games."""

import csv
import io
import re
import shutil

from tests.support.games import river_log
from tests.support.mail_players import firefight
from tests.support.paths import ROOT
from tests.support.tournaments import EDIT, RESIGNS, duel, picked


def test_rows_and_totals(audit):
    edit = {"type": "edit", "units": "F1", "set": {"hex": "0101"}, "reason": "agreed"}
    imported = edit | {"origin": {"file": "a.vlog", "step": 1, "unjudged": "a drag"}}
    waiver = {"type": "ruling", "action": "waive", "entry": 3, "code": "river-odds"}
    players = {"French": "south", "russian": " NORTH  "}
    found = audit(
        a=duel([1, 2, 1], "North", "South", edit, imported, RESIGNS),
        b=river_log(players=players),
        c=river_log(*river_log()["entries"], waiver, players={"french": "East", "russian": "North"}),
    )
    a, b, c = found["games"]
    assert picked(a, "verdict turn winner to_move edits seals") == [
        "incomplete",
        2,
        "french",
        None,
        2,
        "none",
    ]
    assert (a["dice"], c["rulings"]) == ({"proved": 0, "typed": 3}, 1)
    assert [picked(side, "player errors") for side in b["sides"]] == [["South", 1], ["North", 0]]
    assert b["to_move"] == {"side": "french", "entry": 3, "date": None}
    assert {
        name: picked(each, "games won lost open errors waived") for name, each in found["by_name"].items()
    } == {
        "North": [3, 1, 0, 2, 0, 0],
        "South": [2, 0, 1, 1, 1, 0],
        "East": [1, 0, 0, 1, 0, 1],
    }
    assert found["by_name"]["North"]["dice"]["counts"] == [2, 0, 0, 0, 0, 0]
    assert found["by_name"]["South"]["dice"]["counts"] == [0, 1, 0, 0, 0, 0]
    assert found["codes"][0] == {"code": "river-odds", "severity": "error", "findings": 1, "games": 1}
    assert (found["status"], found["found"]) == (1, [])


def test_a_morale_check_is_the_defenders_roll(audit):
    entries = [
        {"type": "fire", "units": "A", "target": "C4", "dice": [3, 4]},  # 6 firepower and a 7: NMC
        {"type": "roll", "dice": [1, 2]},
    ]
    scenario = firefight("A 6-6-6 C6", "G 4-6-7 C4", start={"phase": "prep-fire"})
    found = audit(a={"version": 1, "scenario": scenario, "entries": entries})
    assert {name: each["dice"]["counts"] for name, each in found["by_name"].items()} == {
        "american in a.json": [0, 0, 1, 1, 0, 0],
        "german in a.json": [1, 1, 0, 0, 0, 0],
    }


def test_names_stay_text(run, write, tmp_path):
    write(duel([1], "=1+1;@x", "<b>\x1b[2J"), "cup/-a #1.json")
    result = run("audit", tmp_path / "cup", "--format", "csv", "--html", tmp_path / "site")
    (row,) = csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig")))
    assert picked(row, "file player_1 player_2") == ["'-a #1.json", "'=1+1;'@x", "<b>\\x1b[2J"]
    index = (tmp_path / "site/index.html").read_text("utf-8")
    assert "&lt;b&gt;\\x1b[2J" in index
    assert "\x1b" not in index + run("audit", tmp_path / "cup").output
    (link,) = re.findall('<a href="(.*?)"', index)
    assert (tmp_path / "site" / link).is_file()
    assert index.count('class="bar"') == 6  # only one of them has rolled


def test_both_kinds_in_one_folder(audit, run, tmp_path):
    shutil.copytree(ROOT / "samples/vassal", tmp_path / "cup")
    alone = audit()
    assert (alone["kind"], alone["status"]) == ("vassal", 1)
    assert run("audit", tmp_path / "cup", "--format", "csv").exit_code == 2
    both = audit(a=duel([]))
    assert (both["kind"], both["vassal"]["findings"], both["status"]) == ("tournament", alone["findings"], 1)
    assert "log-gap" in run("audit", tmp_path / "cup").output
    assert "1 gap" in run("audit", tmp_path / "cup", "--format", "csv").stderr


def test_an_empty_folder_is_refused(run, tmp_path):
    assert run("audit", tmp_path).exit_code == 2


def test_what_is_handed_in_cannot_excuse_a_game(audit, write, monkeypatch, tmp_path):
    write('ignore = ["river-odds"]', "cup/verifier.toml")
    write('// ours has comments\n{"compilerOptions": {}}', "cup/tsconfig.json")
    write(river_log(), "cup/node_modules/hidden.json")
    monkeypatch.chdir(tmp_path / "cup")
    result = audit(a=river_log(expect=[{"entry": 3, "code": "river-odds"}]))
    assert (result["status"], [each["verdict"] for each in result["games"]]) == (1, ["illegal"])
    assert sorted(result["skipped"]) == ["node_modules", "tsconfig.json", "verifier.toml"]


def test_what_is_on_trust_is_in_every_form_of_the_audit(audit, run, tmp_path):
    found = audit(a=duel([1], "North", "South", EDIT), b=duel([2], "East", "West"))
    a, b = found["games"]
    assert picked(a, "verdict coverage") == ["incomplete", {"judged": 2, "total": 3}]
    assert ([each["entry"] for each in a["on_trust"]], b["on_trust"]) == ([3], [])
    assert (found["status"], audit("--trust")["status"]) == (3, 0)
    why = a["on_trust"][0]["why"]
    text = run("audit", tmp_path / "cup", "--html", tmp_path / "site").stdout
    for shown in (text, (tmp_path / "site/index.html").read_text("utf-8")):
        assert [words for words in ("2 of 3", "1 legal, 1 incomplete", why) if words not in shown] == []
    table = run("audit", tmp_path / "cup", "--format", "csv").stdout_bytes.decode("utf-8-sig")
    row = next(csv.DictReader(io.StringIO(table)))
    assert picked(row, "verdict judged actions on_trust") == ["incomplete", "2", "3", "1"]
    assert why in row["on_trust_why"]
    assert audit(c=river_log())["status"] == 1  # an error outranks trust


def test_a_win_that_rests_on_trust_is_no_result(audit, run, tmp_path):
    game = duel([], "North", "South", EDIT, {"type": "end", "reason": "completed", "winner": "french"})
    found = audit(a=game)
    (row,) = found["games"]
    assert (picked(row, "ended winner"), row["claimed"]["winner"]) == ([None, None], "french")
    assert picked(found["by_name"]["North"], "won open") == [0, 1]
    assert "no result" in run("audit", tmp_path / "cup").stdout
