"""The folder's screen: what it says of each file, and what becomes of a dropped one."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.games import river_log, river_scenario
from tests.support.local_page import PageClient, snapshot
from tests.support.mail_players import command, start
from tests.support.map_editor import Editing, map_of
from tests.support.paths import ROOT
from verifier.local_page.listing.last_choices import NOTE
from verifier.mailing.keys import Key

SAMPLES = ROOT / "samples"
HOSTILE = "</script><img src=x onerror=alert(1)><b>{{ 7 * 7 }}</b>&lt;\"'"
MOVE = {"type": "move", "units": "F1", "path": ["0303"]}
EDIT = {"type": "edit", "units": "F1", "set": {"hex": "0101"}, "reason": "agreed"}


def saved(path, value):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value))
    return path


def files_of(folder, *patterns):
    return {path.name: path.read_bytes() for pattern in patterns for path in sorted(folder.glob(pattern))}


def paths_of(answer):
    return [each["path"] for each in answer["files"]]


def headline(*args):
    """What `check` says after the verdict, without the rules."""
    line = next(line for line in command("check", *args, status=None).splitlines() if " (rules " in line)
    return line.partition(", ")[2].partition(" (rules ")[0]


def test_each_game_has_its_verdict_its_share_judged_and_whose_move_it_is(client, folder):
    saved(folder / "a.json", river_log(MOVE, players={"french": "Ann"}))
    saved(folder / "b.json", river_log())
    saved(folder / "c.json", river_log(MOVE, EDIT))
    legal, illegal, incomplete = client.rows().split("Review Play")[1:]
    assert "no findings in 1 of 1 action french (Ann) to move" in legal
    assert "1 error in 3 of 3 actions" in illegal
    assert "Entry 3: F1 attacks 0503 across a river at 150%" in illegal
    assert "in 1 of 2 actions; 1 on trust" in incomplete
    assert "1 action had to be taken on trust" in incomplete


def test_a_bad_file_gets_the_commands_message_and_the_rest_are_listed(client, folder):
    saved(folder / "good.json", river_log(MOVE))
    (folder / "bad.json").write_text(json.dumps(river_log(MOVE), indent=1)[:-30])
    (folder / "bad.vlog").write_bytes(b"PK and no more")
    saved(folder / "package.json", {"name": "other", "dependencies": {}})
    rows = client.rows()
    for name in ("bad.json", "bad.vlog"):
        assert " ".join(command("check", name, status=2).splitlines()[0].split()) in rows
    assert "good.json" in rows
    assert "package.json" not in rows


def test_a_file_that_trips_the_verifier_hides_no_other(client, folder, monkeypatch):
    saved(folder / "a.json", river_log(MOVE))
    saved(folder / "s.json", river_scenario())
    monkeypatch.setattr("verifier.local_page.listing.summaries.judge", lambda file: 1 / 0)
    assert "the verifier failed, with ZeroDivisionError" in client.rows()
    assert "Start a game" in client.rows()


def test_a_change_to_a_log_or_to_what_it_names_is_checked_again(client, folder):
    scenario = river_scenario()
    saved(folder / "s.json", scenario)
    saved(folder / "a.json", river_log(scenario="s.json"))
    assert "illegal" in client.rows()
    version = client.version("a.json")
    assert client.version("a.json") == version
    saved(folder / "s.json", scenario | {"map": scenario["map"] | {"hexsides": {}}})
    assert "illegal" not in client.rows()
    assert client.version("a.json") != version
    (folder / "s.json").unlink()
    assert 'cannot read the scenario "s.json": there is no such file' in client.rows()
    saved(folder / "s.json", scenario)
    assert "illegal" in client.rows()


def test_a_folder_past_the_limit_says_so(client, folder, monkeypatch):
    monkeypatch.setattr("verifier.local_page.contents.MOST_FILES", 2)
    for name in "abc":
        saved(folder / f"{name}.json", river_log(MOVE))
    assert "the rest are not looked at" in client.rows()


def test_a_scenario_beside_vassal_logs_counts_only_once_it_is_chosen(client, folder):
    shutil.copytree(SAMPLES / "vasl", folder, dirs_exist_ok=True)
    assert "illegal" not in client.rows()
    assert headline("disputed") in client.rows()
    assert "lane.scenario.json may belong to this game" in client.rows()
    assert 'value="lane.scenario.json" selected' in client.screen(
        "vassal-files", path="disputed/002-bob.vlog"
    )
    client.post("vassal-choose", path="disputed/002-bob.vlog", scenario="lane.scenario.json")
    assert headline("disputed", "--scenario", "lane.scenario.json") in client.rows()
    assert "3 errors" in client.rows()
    assert "illegal" not in PageClient().rows()


def test_no_mapping_no_rival_and_no_scenario_of_another_game_is_suggested(client, folder):
    shutil.copytree(SAMPLES / "vasl" / "clean", "game")
    saved(folder / "river.json", river_scenario())
    saved(folder / "game" / "referee.mapping.json", {"version": 1, "steps": {}})
    assert "may belong" not in client.rows()
    shutil.copy(SAMPLES / "vasl" / "lane.scenario.json", "mine.json")
    assert " mine.json may belong" in client.rows()
    shutil.copy("mine.json", "game/his.json")
    assert "may belong" not in client.rows()


def test_a_vassal_log_counts_whatever_it_is_called(client, folder):
    files = files_of(SAMPLES / "vasl" / "disputed", "*")
    client.upload({name.replace("004-bob.vlog", "photo.png"): data for name, data in files.items()})
    assert headline(SAMPLES / "vasl" / "disputed") in client.rows()


def test_every_request_checks_something_however_long_the_listing_takes(client, folder, monkeypatch):
    monkeypatch.setattr("verifier.local_page.listing.routes._SECONDS_OF_CHECKING", 1e-9)
    for name in "abc":
        saved(folder / f"{name}.json", river_scenario())
    assert [client.ask("folder-rows")["unfinished"] for _ in range(3)] == [2, 1, 0]


def test_house_rules_are_said_not_to_count(client, folder):
    (folder / "verifier.toml").write_text("")
    assert "The house rules in <bdi>verifier.toml" in client.screen("")


def test_a_scenario_is_drafted_from_a_modules_logs(client, folder):
    shutil.copytree(SAMPLES / "vassal", folder, dirs_exist_ok=True)
    assert "These logs need their scenario and their module" in client.rows()
    answer = client.post("vassal-draft", path="logs/red-1.vlog", module="ford.vmod")
    assert answer["lines"][0].startswith(f"made {answer['path']}")
    assert f"with {answer['path']} with ford.vmod" in client.rows()


def test_a_dropped_file_never_replaces_another(client, folder):
    first, second = (json.dumps(log).encode() for log in (river_log(MOVE), river_log()))
    drops = [paths_of(client.upload({"game.json": data})) for data in (first, first, second)]
    assert drops == [["game.json"], ["game.json"], ["game-2.json"]]
    assert snapshot(folder) == {"game.json": first, "game-2.json": second}
    assert client.rows("game-2.json").startswith("Just added 1 \N{MULTIPLICATION X} illegal")


def test_a_dropped_log_is_never_judged_by_another_scenario_of_the_same_name(client, folder):
    scenario = river_scenario()
    saved(folder / "s.json", scenario | {"map": scenario["map"] | {"hexsides": {}}})
    files = {
        "a.json": json.dumps(river_log(scenario="s.json")).encode(),
        "s.json": json.dumps(scenario).encode(),
    }
    assert paths_of(client.upload(files)) == ["dropped/a.json", "dropped/s.json"]
    assert "illegal" in client.rows()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../up.json", "not among the files"),
        ("/tmp/up.json", "not among the files"),
        (".hidden.json", "not among the files"),
        ("my.key.secrets", "private"),
        ("verifier.toml", "is not a log, a mail"),
        ("run.bat", "is not a log, a mail"),
    ],
)
def test_what_is_no_file_of_a_game_is_not_copied(client, folder, name, cause):
    answer = client.upload({name: b"strict = true"})
    assert [each["path"] for each in answer["files"]] == [None]
    assert cause in answer["files"][0]["refused"]
    assert snapshot(folder.parent) == {}


def test_a_key_is_not_copied(client, folder, tmp_path):
    Key.create(str(tmp_path / "my.key"))
    answer = client.upload({"key.json": (tmp_path / "my.key").read_bytes()})
    assert "holds a private key" in answer["files"][0]["refused"]
    assert snapshot(folder) == {}


def test_dropped_vassal_logs_go_with_their_own_game(client, folder):
    clean, disputed = SAMPLES / "vasl" / "clean", SAMPLES / "vasl" / "disputed"
    homes = [
        {path.partition("/")[0] for path in paths_of(client.upload(files))}
        for files in (
            files_of(clean, "00[123]*"),
            files_of(disputed, "00[123]*"),
            files_of(disputed, "004*"),
            files_of(clean, "004*"),
            files_of(clean, "*"),
        )
    ]
    assert homes == [{"001-ann"}, {"001-ann-2"}, {"001-ann-2"}, {"001-ann"}, {"001-ann"}]
    assert files_of(folder / "001-ann", "*") == files_of(clean, "*")
    assert files_of(folder / "001-ann-2", "*") == files_of(disputed, "*")
    assert headline(clean) in client.rows()
    assert headline(disputed) in client.rows()


def test_a_game_that_comes_again_with_a_log_replaced_is_pointed_out(client, folder):
    for name in ("clean", "disputed"):  # their first two logs are the same
        client.upload({f"game/{each}": data for each, data in files_of(SAMPLES / "vasl" / name, "*").items()})
    assert client.rows().count("a log has been replaced or there is a gap") == 2
    assert command("check", ".", status=3).count("a log has been replaced or there is a gap") == 2


def test_a_dropped_folder_keeps_its_layout(client, folder):
    files = {f"round 1/{name}": data for name, data in snapshot(SAMPLES / "vasl").items()}
    client.upload(files)
    assert snapshot(folder) == files


@pytest.fixture
def players(tmp_path, seeded_mail):
    return start(tmp_path / "players")


@pytest.mark.parametrize(("place", "verdict"), [("0802", "legal"), ("0803", "illegal: 1 error")])
def test_a_dropped_mail_gets_a_verdict_and_changes_no_log(players, client, folder, place, verdict):
    french, russian = players
    french.play(f"F3 -> {place}", "--force")
    french.send("--force")
    shutil.copy(russian.log, folder)
    assert paths_of(client.upload({"turn.txt": french.mail.read_bytes()})) == ["turn.txt.eml"]
    assert f"turn.txt.eml is waiting. With it the game is {verdict}" in client.rows("turn.txt.eml")
    assert client.rows("turn.txt.eml").startswith("Just added")
    assert (folder / "game.json").read_bytes() == russian.log.read_bytes()
    command("receive", "game.json", "turn.txt.eml", "--no-key", status=None)
    assert "is waiting" not in client.rows()
    assert "russian to move" in client.rows()
    assert "Mails that their games already have 1" in client.rows()


def test_a_mail_with_no_game_here_says_what_is_missing(players, client, folder):
    french, _ = players
    french.play("F3 -> 0802")
    french.send()
    mailing = french.mail.read_bytes()
    whole = b"Subject: our game\nContent-Type: application/json\n\n" + french.log.read_bytes()
    client.upload({"part.eml": mailing, "hello.eml": b"Subject: hello\n\nWhen do we start?"})
    assert "Drop in the log of that game too" in client.rows()
    assert "hello.eml holds no mailing" in client.rows()
    assert "only a part of a game" in client.post("log-from-mail", path="part.eml")["refused"][0]
    client.upload({"whole.eml": whole})
    assert client.post("log-from-mail", path="whole.eml") == {"path": "whole.json"}
    assert json.loads((folder / "whole.json").read_text()) == french.value
    assert "Mails that their games already have 2" in client.rows()


def test_what_a_game_by_mail_waits_for(players, client, folder):
    french, russian = players
    french.play("F3 -> 0802")
    shutil.copy(french.log, folder)
    assert "1 entry that no seal covers" in client.rows()
    command("join", "game.json", "--side", "french", "--key", french.key)
    assert "1 entry has not been sent" in client.rows()
    french.post(russian, 'edit F3 hex 0701 because "a slip"', status=3)
    shutil.copy(russian.log, folder)
    assert "1 proposal for russian to accept or protest" in client.rows()


@pytest.mark.parametrize(
    ("name", "screen"),
    [
        ("berezina.clean.json", "review?path=berezina.clean.json"),
        ("berezina.map.json", "edit?path=berezina.map.json"),
        ("dairy.scenario.json", "edit?path=dairy.scenario.json"),
        ("vasl/clean/002-bob.vlog", "review?path=vasl%2Fclean%2F002-bob.vlog"),
        ("turn.eml", "./?added=turn.eml"),
    ],
)
def test_a_file_opens_on_the_screen_that_suits_it(with_samples, client, name, screen):
    assert client.request("open", query_string={"path": name}).headers["Location"] == screen


def test_games_are_in_the_order_of_their_numbers_and_their_verdicts_are_counted(client, folder):
    for number, log in ((10, river_log()), (2, river_log(MOVE)), (1, river_log(MOVE))):
        saved(folder / f"game {number}.json", log)
    assert client.rows().startswith("Games 3: 2 legal, 1 illegal")
    assert re.findall(r"game (\d+)", client.rows()) == ["1", "2", "10"]


def test_what_was_dropped_is_shown_at_once_and_checked_first(client, folder, monkeypatch):
    saved(folder / "a.json", river_log(MOVE))
    saved(folder / "z.json", river_log())
    rows = client.ask("folder-rows", added="z.json", **{"at-once": ""})["rows"]
    assert re.search("Just added.*checking…</span>.*z.json", rows, re.DOTALL)
    monkeypatch.setattr("verifier.local_page.listing.routes._SECONDS_OF_CHECKING", 1e-9)  # for one check
    answer = client.ask("folder-rows", added="z.json")
    assert ("verdict illegal" in answer["rows"], answer["unfinished"]) == (True, 1)


def test_two_copies_that_part_ways_both_say_so(client, folder):
    """In b2.json the die of entry 16 is a 6, and in b.json a 5. A copy that only ends sooner is no fork."""
    shutil.copytree(ROOT / "docs" / "cup", folder, dirs_exist_ok=True)
    whole = json.loads((folder / "games" / "a.json").read_text())
    saved(folder / "games" / "a2.json", whole | {"entries": whole["entries"][:-1]})
    cards = client.rows().split("Review Play")[1:]
    assert ["Another copy" in card for card in cards] == [False, False, True, True, False, False]
    assert "parts from games/b.json at its entry 16" in cards[3]
    (folder / "games" / "b2.json").unlink()
    assert "Another copy" not in client.rows()


def test_a_log_without_its_scenario_says_what_to_do(client, folder):
    saved(folder / "a.json", river_log(scenario="s.json"))
    (folder / "cut.json").write_text(json.dumps(river_log())[:-9])
    assert client.rows().count("It needs the file that it names") == 1


def test_games_of_vassal_logs_in_one_folder_are_told_apart(client, folder):
    (folder / "logs").mkdir()
    for name in ("a.vlog", "b.vlog"):
        (folder / "logs" / name).write_bytes(b"PK and no more")
    assert "unchecked logs/a.vlog Files" in client.rows()


def test_unsaved_work_is_pointed_out(client):
    editing = Editing(client, map_of())
    assert "not saved" not in client.rows()
    editing.edit("paint-terrain", kind="city", hexes=["0101"])
    assert "Your changes to this are not saved" in client.rows()
    editing.saved()
    assert "not saved" not in client.rows()


def offers_of(client):
    client.rows()
    return list(map(json.loads, re.findall("data-choose='([^']*)'", client.ask("folder-rows")["rows"])))


def test_after_a_restart_the_files_of_last_time_are_offered_and_not_used(client, folder):
    shutil.copytree(SAMPLES / "vasl" / "disputed", folder / "logs", ignore=shutil.ignore_patterns("00[234]*"))
    for name in ("lane.json", "rival.json"):
        shutil.copy(SAMPLES / "vasl" / "lane.scenario.json", folder / name)
    assert offers_of(client) == []
    client.post("vassal-choose", path="logs/001-ann.vlog", scenario="lane.json")
    assert offers_of(client) == []
    restarted = PageClient()
    assert headline("logs") != headline("logs", "--scenario", "lane.json")
    assert headline("logs") in restarted.rows()
    assert "it was last judged with lane.json" in restarted.rows()
    assert "from the logs alone. By a note" in restarted.screen("review", path="logs/001-ann.vlog")
    (offer,) = offers_of(restarted)
    restarted.post("vassal-choose", **offer)
    assert headline("logs", "--scenario", "lane.json") in restarted.rows()


@pytest.mark.parametrize(
    "note",
    ["{", "[]", '{"001-ann.vlog": 3}', '{"001-ann.vlog": {"scenario": "../s.json", "mapping": [{}]}}'],
)
def test_a_bad_note_of_last_time_offers_nothing(client, folder, note):
    shutil.copy(SAMPLES / "vasl" / "clean" / "001-ann.vlog", folder)
    (folder / NOTE).write_text(note)
    assert offers_of(client) == []


DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""


@pytest.mark.browser
def test_from_an_empty_folder_to_verdicts(visit, folder):
    page = visit()
    expect(page.get_by_role("button", name="Add the sample games")).to_be_visible()
    log = river_log(title=HOSTILE, players={"french": HOSTILE[:40]})
    page.evaluate(DROP, ["<i>&ann.json", json.dumps(log)])
    card = page.locator(".card")
    expect(card.locator(".verdict")).to_contain_text("illegal")
    expect(card.locator("h3")).to_have_text(HOSTILE)
    saved(folder / "<i>&ann.json", river_log(MOVE))
    expect(card.locator(".verdict")).to_have_class("verdict legal", timeout=20_000)
    (folder / "<i>&ann.json").unlink()
    page.get_by_role("button", name="Add the sample games").click()
    expect(page.locator('[data-name="samples/berezina.disputed.json"]')).to_contain_text(
        "5 errors", timeout=30_000
    )
    expect(page.locator(".card")).to_have_count(17, timeout=30_000)
    page.fill("#search", "five faults")
    expect(page.locator(".card:visible")).to_have_count(1)
    page.fill("#search", "")
    lane = page.locator('[data-name="samples/vasl/disputed/001-ann.vlog"]')
    lane.get_by_role("button", name="Use it").click()
    expect(lane).to_contain_text("3 errors", timeout=30_000)
    page.locator('[data-name="samples/vassal/setup.vsav"]').get_by_role("link", name="Choose").click()
    expect(page.locator("#module")).to_have_value("samples/vassal/ford.vmod")
    expect(page.locator("#scenario")).to_have_value("samples/vassal/ford.scenario.json")
    page.get_by_role("button", name="Judge the game with these").click()
    expect(page.locator("header .verdict")).to_contain_text("illegal", timeout=30_000)
