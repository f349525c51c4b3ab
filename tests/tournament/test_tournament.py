"""Auditing a folder of games."""

import csv
import io
import json
import multiprocessing
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema_rs import Draft202012Validator

from tests.support.games import formation, river_log, river_map, river_scenario
from tests.support.mail_players import Player, command, firefight, skirmish, start
from tests.support.paths import ROOT
from verifier.files.schemas import bundled
from verifier.tournament.pool import read_all
from verifier.tournament.reading import GameSummariser

SCHEMA = Draft202012Validator(bundled("audit"))
RESIGNS = {"type": "end", "reason": "resignation", "winner": "french"}


def fair(count, seed):
    return random.Random(seed).choices(range(1, 7), k=count)


def duel(dice, french="North", russian="South", *last, **changes):
    """The sides attack by turns, the French first, to no effect. Die n is in entry 2n."""
    entries = []
    for index, die in enumerate(dice):
        side, unit, target = [("french", "F1", "0203"), ("russian", "R1", "0202")][index % 2]
        entries += [
            {"type": "phase", "phase": "combat", "side": side},
            {"type": "attack", "units": unit, "target": target, "dice": [die]},
        ]
    scenario = skirmish(units=[formation("F1", "0202"), formation("R1", "0203")])
    players = {"french": french, "russian": russian} if french else {}
    return {"version": 1, "scenario": scenario, "players": players, "entries": [*entries, *last]} | changes


@pytest.fixture
def audit(run, write, tmp_path):
    def ask(*options, **games):
        for name, game in games.items():
            write(game.read_bytes() if isinstance(game, Path) else game, f"cup/{name}.json")
        result = run("audit", tmp_path / "cup", "--format", "json", *options)
        found = json.loads(result.stdout)
        SCHEMA.validate(found)
        return found | {
            "status": result.exit_code,
            "found": [(Path(each["file"]).stem, each["code"], each["entry"]) for each in found["findings"]],
            "said": " ".join(each["message"] for each in found["findings"]),
            "by_name": {each["player"]: each for each in found.get("players", ())},
        }

    return ask


def picked(value, keys):
    return [value[key] for key in keys.split()]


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


def test_a_game_handed_in_twice_counts_once(audit):
    dice = fair(30, 1)
    retyped = duel(dice, "NORTH", "south", RESIGNS, title="mine")
    retyped["entries"][1] |= {"units": ["F1"], "note": "bold"}
    found = audit(a=duel(dice[:8]), b=duel(dice, "North", "South", RESIGNS), c=retyped)
    assert found["found"] == [("a", "duplicate-game", None), ("c", "duplicate-game", None)]
    assert "earlier copy of b.json, which has 45 more entries" in found["said"]
    assert picked(found["by_name"]["North"], "games won") == [1, 1]
    assert sum(found["by_name"]["North"]["dice"]["counts"]) == 15
    assert (found["status"], audit("--strict")["status"]) == (0, 1)


@pytest.mark.parametrize(
    ("shared", "names", "ids", "is_fork"),
    [
        (6, ("North", "South"), {}, True),
        (5, ("North", "South"), {}, False),
        (12, ("East", "West"), {}, True),
        (11, ("East", "West"), {}, False),
        (1, ("North", "South"), {"game": "a" * 32}, True),
        (1, ("East", "West"), {"game": "a" * 32}, False),
    ],
)
def test_a_fork_is_more_than_a_shared_opening(audit, shared, names, ids, is_fork):
    opening = fair(shared, 2)
    found = audit(
        a=duel([*opening, 1], "North", "South", RESIGNS, **ids), b=duel([*opening, 2], *names, **ids)
    )
    assert found["found"] == [("b", "game-fork", 2 * shared + 2)] * is_fork
    assert found["games"][0]["forked"] == is_fork
    assert (found["status"], found["by_name"]["North"]["won"]) == (int(is_fork), int(not is_fork))


def test_the_same_play_under_other_names_is_no_mere_copy(audit):
    found = audit(a=duel(fair(30, 1)), b=duel(fair(30, 1), "South", "North"))
    assert found["found"] == [("b", "game-fork", None)]


@pytest.mark.parametrize("length", [19, 20, 27])
def test_a_shared_run_of_dice(audit, length):
    run = fair(length, 3)
    found = audit(a=duel([1, 1, 1, *run, 1]), b=duel([2, *run, 2], "East", "West"))
    assert found["found"] == [("b", "shared-dice", 4)] * (length >= 20)
    said = f"{length} dice in a row, in entries 4 to {2 * length + 2}, are those in a.json, entries 8 to"
    assert (said in found["said"]) == (length >= 20)


def test_one_players_list_of_dice_used_twice(audit):
    def mixed(*sides):
        return [die for pair in zip(*sides, strict=True) for die in pair]

    own = fair(20, 4)
    found = audit(a=duel(mixed(own, fair(20, 5))), b=duel(mixed(fair(20, 6), own), "East", "North"))
    assert "20 dice of russian in a row, in entries 4 to 80, are those of french in a.json" in found["said"]


def test_uneven_dice_accuse_nobody(audit):
    found = audit(a=duel([6, 1, 6, 2, 6, 3, 6, 4, 6, 5, 6, 6] * 5), b=duel([6] * 4, "East", "West"))
    flags = {name: picked(each["dice"], "unusual p_value") for name, each in found["by_name"].items()}
    assert flags["North"] == [True, pytest.approx(6.0**-29, rel=0.001, abs=0)]
    assert (flags["South"], flags["East"], found["status"]) == ([False, 1], [False, None], 0)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"turns": 3}, "turns is added, as 3"),
        ({"options": {"doubling": "each"}}, "options doubling is added, as each"),
        ({"units": [formation("F1", "0203", zoc="none"), *river_scenario()["units"][1:]]}, "F1 zoc is added"),
        ({"units": river_scenario()["units"][1:]}, ": units without F1"),
        (
            {"units": [formation("F1", "0203", strength=9), *river_scenario()["units"][1:]]},
            "F1 strength is 9, not 6",
        ),
        ({"map": river_map(terrain={"fortress": ["0506"]})}, "map fortress with 0506 and without 0505"),
        (
            {"map": river_map(grid=river_map()["grid"] | {"low_columns": "odd"}, hexsides={})},
            "map low columns is odd, not even",
        ),
    ],
)
def test_a_scenario_that_differs(audit, write, changes, words):
    game = {"version": 1, "scenario": river_scenario(**changes), "entries": []}
    found = audit("--scenario", write(river_scenario(), "official.json"), a=game)
    assert (found["found"], found["status"]) == ([("a", "scenario-differs", None)], 1)
    assert words in found["said"]


def test_defaults_and_other_spellings_are_no_difference(audit, write):
    def tables(result):
        return {"combat": {"columns": [100], "rows": {face: [result] for face in "123456"}}}

    first, *others = river_scenario()["units"]
    spelt_out = river_scenario(
        tables=tables("1/2ex"),
        units=[first | {"bonus": 0, "zoc": "total", "points": first["strength"]}, *others],
        options={"doubling": "once"},
        proved_dice=False,
    )
    official = write(river_scenario(tables=tables("½ex"), options={}), "official.json")
    found = audit("--scenario", official, a={"version": 1, "scenario": spelt_out, "entries": []})
    assert (found["found"], found["status"]) == ([], 0)


def test_a_scenario_that_is_only_written_otherwise(audit, write):
    write(river_map(hexsides={"river": ["0504-0403", "0403-0503"], "bridge": ["0402-0503"]}), "cup/m.json")
    units = river_scenario()["units"][::-1]
    same = river_scenario(
        map="m.json", title="Ours", units=units, sides=["French", "Russian"], start={"turn": 1}
    )
    officials = [
        "--scenario",
        write(skirmish(), "one.json"),
        "--scenario",
        write(river_scenario(), "two.json"),
    ]
    found = audit(*officials, a={"version": 1, "scenario": same, "entries": []})
    assert (found["found"], found["skipped"]) == ([], ["m.json"])


def test_an_unsigned_amendment_is_a_difference(audit, write):
    game = river_log({"type": "ruling", "action": "amend", "scenario": {"turns": 9}})
    assert "as amended by a ruling" in audit("--scenario", write(river_scenario()), a=game)["said"]


@pytest.fixture
def mailed(tmp_path, seeded_mail):
    french, russian, referee = start(tmp_path / "post", referee=True)
    french.add({"type": "phase", "phase": "combat"}, {"type": "attack", "units": "F1", "target": "0203"})
    french.post(russian)
    return french, russian, referee


def keys_of(player):
    return [key["fingerprint"] for key in player.report.seals["keys"]]


def test_a_sealed_game_and_a_copy_that_was_altered(audit, mailed):
    french, russian, _ = mailed
    altered = russian.value
    altered["entries"][4]["units"] = "F2"
    found = audit(a=altered, b=russian.log, c=french.log)
    assert [game["seals"] for game in found["games"]] == ["broken", "intact", "intact"]
    assert found["found"] == [("a", "game-fork", 5), ("c", "duplicate-game", None)]
    assert [game["forked"] for game in found["games"]] == [False] * 3
    assert found["games"][1]["dice"] == {"proved": 1, "typed": 0}
    assert found["games"][2]["to_move"] == {"side": "russian", "entry": 6, "date": "2030-01-01T00:00:00Z"}
    assert sum(found["by_name"][f"key {keys_of(french)[0]}"]["dice"]["counts"]) == 1


@pytest.mark.parametrize(
    ("roster", "said"),
    [
        ("North,{0}\nSouth,{1}\nJudge,{2},referee", ""),
        ('\ufeffRole;Key;Mail;Player\r\n;{0};;North\r\n\r\n;{1};;"South"\r\nReferee;{2};;Judge\r\n', ""),
        ("North,{0}\nJudge,{2},referee", "the key of russian, {1}, is not on the roster"),
        ("North,{0}\nSouth,{1}\nJudge,{2}", "whom the roster does not list as a referee"),
    ],
)
def test_keys_against_a_roster(audit, write, mailed, roster, said):
    keys = keys_of(mailed[0])
    found = audit("--roster", write(roster.format(*keys), "roster.csv"), a=mailed[0].log)
    assert (found["status"], len(found["found"])) == (bool(said), bool(said))
    assert said.format(*keys) in found["said"]
    assert "North" in found["by_name"]


def test_a_roster_shows_a_borrowed_name_and_dropped_seals(audit, write):
    sealed = ROOT / "docs/cup/games/d.json"
    west, east = (side["key"] for side in audit(a=sealed)["games"][0]["sides"])
    found = audit("--roster", write(f"North,{west}\neast ,{east.upper()}", "roster.csv"), b=duel([]))
    assert found["found"] == [("a", "roster-mismatch", 1), *[("b", "roster-mismatch", None)] * 2]
    assert 'is that of "North", but the game names "West"' in found["said"]


def test_a_roster_in_a_code_page_is_blamed_and_not_the_player(audit, write):
    sealed = ROOT / "docs/cup/games/d.json"
    west, east = (side["key"] for side in audit(a=sealed)["games"][0]["sides"])
    found = audit("--roster", write(f"Запад,{west}\nEast,{east}".encode("cp1251"), "roster.csv"))
    assert (found["status"], found["found"]) == (2, [("a", "unreadable", None)])
    assert "roster.csv is not saved as Unicode" in found["said"]


@pytest.mark.parametrize(
    ("roster", "said"),
    [
        ("name,key\nNorth,1234", 'r.csv:2: "1234" is not a fingerprint'),
        (f"North,{'a' * 24}\nSouth,{'a' * 24}", 'r.csv:2: this key is already listed for "North"'),
        ("name,key\n", "lists nobody"),
    ],
)
def test_a_bad_roster(run, write, roster, said):
    result = run("audit", write(duel([])).parent, "--roster", write(roster, "r.csv"))
    assert (result.exit_code, said in result.output) == (2, True)


def test_damaged_files_stop_nothing_and_jobs_change_nothing(run, write, audit, tmp_path):
    found = audit(
        a="{", b=b"\xff\x00\x01", c=duel([7]), d=duel(fair(9, 1)), e=duel(fair(8, 1)), f={"other": 1}
    )
    assert [game["verdict"] for game in found["games"]] == ["unchecked"] * 3 + ["legal"] * 2
    assert (found["status"], found["skipped"]) == (2, ["f.json"])
    outputs = []
    for jobs in (1, 2):
        site = tmp_path / "cup/site"
        text = run("audit", tmp_path / "cup", "--jobs", jobs, "--html", site).output
        outputs.append((text, {path: path.read_bytes() for path in site.rglob("*.html")}))
    assert outputs[0] == outputs[1]
    assert len(outputs[0][1]) == 3


class Mortal(GameSummariser):
    def read(self, path):
        return os._exit(9) if path.endswith("b.json") else super().read(path)


def test_a_process_that_dies_costs_one_file(write, tmp_path):
    paths = [str(write(duel([]), f"{name}.json")) for name in "abcd"]
    verdicts = {game.file: game.verdict for _, game in read_all(Mortal(str(tmp_path)), paths, 2)}
    assert verdicts == {"a.json": "legal", "b.json": "unchecked", "c.json": "legal", "d.json": "legal"}
    assert multiprocessing.active_children() == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_an_interrupt_is_clean(write, tmp_path):
    game = json.dumps(duel(fair(300, 1)))
    for number in range(100):
        write(game, f"{number}.json")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "verifier", "audit", str(tmp_path), "--jobs", "2"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal, start_new_session=True
    ) as job:
        shown = b""
        while b" 1/100" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(job.pid, signal.SIGINT)
        assert (job.communicate(timeout=30)[0], job.returncode) == (b"", 130)
    os.write(terminal, b"END")
    while b"END" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Traceback" not in shown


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


EDIT = {"type": "edit", "units": "R1", "set": {"status": "eliminated"}, "reason": "agreed"}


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


@pytest.fixture
def exchanged(tmp_path, seeded_mail):
    french, russian = start(tmp_path / "post")
    french.post(russian, "F3 -> 0701")
    return french, russian


@pytest.fixture
def resigned(exchanged):
    """With the Russian's log as it was before he resigned."""
    french, russian = exchanged
    before = russian.value
    russian.add(RESIGNS)
    russian.post(french)
    return french, russian, before


def wins(found):
    return sum(player["won"] for player in found["players"])


def test_an_unsealed_resignation_is_no_result(audit, exchanged, tmp_path):
    french, russian = exchanged
    french.add(RESIGNS)
    for found in (audit(a=french.log), audit("--html", tmp_path / "site", b=russian.log)):
        assert picked(found["games"][0], "ended winner claimed unsealed") == [None, None, None, 1]
        assert (wins(found), found["status"]) == (0, 0)
    page = (tmp_path / "site" / found["games"][0]["page"]).read_text("utf-8")
    assert ("1 unsealed entry is left out" in page, "french wins" in page) == (True, False)


def test_a_draft_is_no_fault_and_its_dice_are_nobodys(audit, exchanged):
    french, _ = exchanged
    french.add(
        {"type": "phase", "side": "russian", "phase": "combat"},
        {"type": "attack", "units": "R1", "target": "0202", "dice": [6]},
        {"type": "move", "units": "R2", "path": ["0101"]},
        EDIT,
    )
    assert french.report.verdict == "illegal"
    found = audit(a=french.log)
    assert picked(found["games"][0], "verdict codes on_trust edits") == ["legal", [], [], 0]
    assert (found["status"], [sum(each["dice"]["counts"]) for each in found["players"]]) == (0, [0, 0])


def test_a_draft_does_not_undo_a_sealed_loss(audit, resigned):
    french, _, before = resigned
    before["entries"] += [{"type": "phase", "side": "russian", "phase": "combat"}] * 5
    found = audit(a=before, b=french.log)
    assert (found["found"], found["status"]) == ([("a", "duplicate-game", None)], 0)
    assert (picked(found["games"][1], "winner forked"), wins(found)) == (["french", False], 1)


def test_nor_does_a_copy_with_a_broken_seal(audit, resigned):
    french, russian, _ = resigned
    altered = russian.value
    altered["entries"][-2]["winner"] = "russian"
    found = audit(a=altered, b=french.log)
    assert picked(found["games"][0], "verdict seals winner") == ["illegal", "broken", None]
    assert [each["code"] for each in found["games"][0]["codes"]] == ["seal-broken"]
    assert (picked(found["games"][1], "winner forked"), wins(found)) == (["french", False], 1)


@pytest.mark.parametrize("notes", [1, 5])
def test_a_loser_who_seals_a_second_version_keeps_his_loss(audit, resigned, notes):
    french, russian, before = resigned
    russian.write([*before["entries"], *[{"type": "note", "text": "I play on"}] * notes])
    russian.seal_by_hand()
    found = audit(a=russian.log, b=french.log)
    (fork,) = found["findings"]
    assert (found["found"][0][:2], fork["side"]) == (("a", "game-fork"), "russian")
    assert [picked(each, "won lost errors") for each in found["players"]] == [[1, 0, 0], [0, 1, 1]]


def test_a_fork_of_a_game_that_goes_on_leaves_it_forked(audit, exchanged):
    _, russian = exchanged
    before, versions = russian.entries, {}
    for text in "ab":
        russian.write([*before, {"type": "note", "text": text}])
        russian.seal_by_hand()
        versions[text] = russian.value
    found = audit(**versions)
    assert (found["games"][0]["forked"], "russian has sealed both" in found["said"]) == (True, True)


def test_a_version_under_other_keys_is_told_by_the_roster(audit, write, seeded_mail, tmp_path):
    new, games = tmp_path / "new.json", {}
    names = "--player", "french=North", "--player", "russian=South"
    command("new", write(skirmish(), "s.json"), "-o", new, *names)
    for name, winner in (("false", "russian"), ("true", "french")):
        players = {side: Player(tmp_path / name / side, side) for side in ("french", "russian")}
        players["french"].join(new)
        players["russian"].join(players["french"].log)
        loser = players["french" if winner == "russian" else "russian"]
        loser.write([*players["russian"].entries, RESIGNS | {"winner": winner}])
        loser.seal_by_hand()
        games[name] = loser.log
    assert wins(audit(**games)) == 0
    roster = write("North,{}\nSouth,{}".format(*keys_of(loser)), "roster.csv")
    assert picked(audit("--roster", roster)["by_name"]["North"], "games won") == [1, 1]


def test_a_copy_under_another_name_is_not_a_second_game(audit, resigned):
    french, russian, _ = resigned
    found = audit(a=russian.value | {"game": "f" * 32}, b=french.log)
    assert (found["games"][0]["copy_of"], wins(found), len(found["players"])) == ("b.json", 1, 2)


def test_a_copy_stripped_of_its_seals_forks_nothing(audit, resigned):
    french, _, before = resigned
    joins = [entry for entry in before["entries"] if entry["type"] == "join"]
    found = audit(a=before | {"entries": [*joins, RESIGNS | {"winner": "russian"}]}, b=french.log)
    assert (found["games"][0]["winner"], found["games"][1]["forked"], wins(found)) == (None, False, 1)


def test_a_sealed_ending_that_is_not_accepted_is_no_result(audit, exchanged):
    _, russian = exchanged
    russian.add({"type": "end", "reason": "completed", "winner": "russian"})
    russian.seal_by_hand()
    found = audit(a=russian.log)
    assert (found["games"][0]["winner"], wins(found), found["status"]) == (None, 0, 3)
