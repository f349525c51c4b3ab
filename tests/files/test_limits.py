"""Each limit in docs/limits.md: a file at the limit is checked, and one past it is `too-large`."""

import json

import pytest

import verifier
from tests.support.cases import GAMES
from tests.support.games import formation, river_log, river_map, river_scenario
from tests.support.limits import LIMITS, army, nested
from tests.support.mail_players import checked, start
from tests.support.vlogs import Game, module, zipped
from verifier.errors import CommandError
from verifier.loading.game_file import load_file
from verifier.loading.saving import save_log


@pytest.mark.parametrize(("limit", "make"), LIMITS.values(), ids=LIMITS)
def test_limit(write, limit, make):
    assert verifier.check(write(make(limit))).verdict != "unchecked"
    (finding,) = verifier.check(write(make(limit + 1))).findings
    assert finding.code == "too-large"
    assert f"{limit:,}" in finding.message


def test_file_size_is_judged_before_parsing(write):
    path = write("not JSON")
    with path.open("r+b") as file:
        file.truncate(32 * 2**20 + 1)
    assert [finding.code for finding in verifier.check(path).findings] == ["too-large"]


@pytest.mark.parametrize("text", ["[" * 500_000, f"[{'0,' * 3_000_000}0]"], ids=["deep", "wide"])
def test_values_are_counted_before_they_are_built(write, text):
    assert [finding.code for finding in verifier.check(write(text)).findings] == ["too-large"]


def test_brackets_in_text_are_not_nesting(write):
    assert verifier.check(write(river_log(title='\\"[{' * 100))).verdict == "illegal"


def test_hopeless_destinations_are_still_faults_once_explanations_run_out(write):
    """The enemy's hex can never be reached, and proving that by a search would cover the whole map."""
    wide = river_map(grid={"numbering": "ccrr", "columns": 99, "rows": 99})
    units = [*army(30), formation("R1", "9999")]
    moves = [{"type": "move", "units": f"F{number}", "to": "9999"} for number in range(30)]
    report = verifier.check(write(river_log(*moves, scenario=river_scenario(map=wide, units=units))))
    assert [finding.code for finding in report.findings] == ["no-route"] * 30
    assert "held by R1" in report.findings[0].message
    assert report.findings[-1].message == "F29 cannot reach 9999 by any legal route"


def test_a_destination_past_the_search_limit_is_on_trust(write, monkeypatch):
    monkeypatch.setattr("verifier.engine.game.JUDGING_BUDGET", (1, 0))
    report = verifier.check(write(river_log({"type": "move", "units": "F1", "to": "0403", "march": 2})))
    assert report.findings == ()
    assert report.position["units"]["F1"]["hex"] == "0403"
    assert report.verdict == "incomplete"
    assert "limit on route searches was reached" in " ".join(item["why"] for item in report.on_trust)


def _with_no_searches_left(write, monkeypatch, scenario, *entries):
    monkeypatch.setattr("verifier.engine.game.JUDGING_BUDGET", (0, 0))
    report = verifier.check(write({"version": 1, "scenario": scenario, "entries": list(entries)}))
    return report.verdict, [finding.code for finding in report.findings]


@pytest.mark.parametrize(
    ("to", "expected"), [("E3", ("incomplete", [])), ("N3", ("illegal", ["no-route"]))], ids=["near", "far"]
)
def test_spending_the_searches_buys_a_vehicle_no_impossible_move(write, monkeypatch, to, expected):
    """Open ground costs an armored car 3 MP. On the road, which is elsewhere, 20 MP would go 40 hexes."""
    scenario = {
        "version": 1,
        "rules": "aslsk",
        "sides": ["german", "american"],
        "start": {"phase": "movement"},
        "map": {
            "version": 1,
            "grid": {"numbering": "asl", "columns": 16, "rows": 9},
            "hexsides": {"road": ["A8-A9"]},
        },
        "units": [{"id": "V", "side": "german", "counter": "armored-car", "mp": 20, "hex": "A3"}],
    }
    move = {"type": "move", "units": "V", "to": to}
    assert _with_no_searches_left(write, monkeypatch, scenario, move) == expected


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("0105", ("incomplete", [])),
        ("0106", ("illegal", ["no-route"])),  # five hexes, on 4 MP
        ("0102", ("illegal", ["no-route"])),  # the enemy is there
    ],
)
def test_spending_the_searches_buys_a_corps_no_impossible_move(write, monkeypatch, to, expected):
    board = {"version": 1, "grid": {"numbering": "ccrr", "columns": 3, "rows": 8}}
    units = [formation("F1", "0201", movement=4), formation("R1", "0102", zoc="none")]
    move = {"type": "move", "units": "F1", "to": to, "claims": {"cost": 1}}
    assert (
        _with_no_searches_left(write, monkeypatch, river_scenario(map=board, units=units), move) == expected
    )


def test_what_follows_a_rout_past_the_search_limit_is_no_fault(write, monkeypatch):
    monkeypatch.setattr("verifier.rules.starter_kit.state.game._SIGHT_BUDGET", (0, 0))
    _, scenario, case = next(
        game for game in GAMES if game[0].endswith("interdiction may be declined (twin)")
    )
    report = verifier.check(write({"version": 1, "scenario": scenario, "entries": case["entries"]}))
    assert report.findings == ()
    assert {2, 3} <= {item["entry"] for item in report.on_trust}


def test_supply_is_listed_only_where_play_could_have_touched_it(write):
    move = {"type": "move", "units": "F1", "path": ["0102"]}
    corps, train = formation("F1", "0101"), formation("F2", "0101", type="supply")

    def listed(units, *entries):
        return verifier.check(write(river_log(scenario=river_scenario(units=units)) | {"entries": entries}))

    assert listed([corps, train], move).not_checked == ("supply",)
    assert listed([corps, train]).not_checked == listed([corps], move).not_checked == ()


def test_a_log_shares_its_limits_with_the_files_that_it_names(write, monkeypatch):
    monkeypatch.setattr("verifier.files.parsing.MAX_VALUES", 1_000)
    ballast = {"x-a": [0] * 600}
    scenario, log = write(river_scenario(**ballast), "s.json"), write(river_log(scenario="s.json", **ballast))
    assert verifier.check(scenario).verdict == "legal"
    assert [(each.code, each.file) for each in verifier.check(log).findings] == [("too-large", str(scenario))]


@pytest.mark.parametrize("value", [0, []])
def test_keys_in_an_object(write, value):
    log = river_log(**{"x-a": dict.fromkeys(map(str, range(100_001)), value)})
    assert [finding.code for finding in verifier.check(write(json.dumps(log))).findings] == ["too-large"]


@pytest.mark.parametrize(
    "gap", ["\n" * 3_000, " " * 3_000, "\n" + " " * 1_023], ids=["lines", "line", "both"]
)
def test_a_place_is_found_behind_long_and_deep_values(write, gap):
    head = json.dumps({'x-\u00e9"': [nested(9), {"]": '\\"}['}], **river_log(entries=[])})[:-2] + gap
    (finding,) = verifier.check(write(head + "7]}")).findings
    lines = head.split("\n")
    assert (finding.line, finding.column) == (len(lines), len(lines[-1]) + 1)


@pytest.mark.parametrize(
    ("constant", "limit", "step"),
    [
        ("verifier.play_session._MOST_REPLAYED", 3, "play"),
        ("verifier.mailing.send.LONGEST_MAILING", 99, "send"),
        ("verifier.mailing.extract._MOST_LINES", 9, "receive"),
        ("verifier.mailing.extract._MOST_PARTS", 1, "receive"),
        ("verifier.files.parsing.MAX_VALUES", 300, "receive"),
    ],
)
def test_a_command_that_meets_a_limit_changes_nothing(
    tmp_path, seeded_mail, monkeypatch, constant, limit, step
):
    french, russian = start(tmp_path)
    french.add({"type": "note", "text": "", "x-a": [0] * 99})
    if step == "receive":
        french.send()
    before = french.value, russian.value
    monkeypatch.setattr(constant, limit)
    attempts = {
        "play": lambda: french.play("F3 0802; undo; F3 0701", status=2),
        "send": lambda: french.send(status=2),
        "receive": lambda: russian.receive(french.mail, status=2),
    }
    assert "[too-large]" in attempts[step]()
    assert (french.value, russian.value) == before


def test_lines_of_orders(write, run):
    assert (
        "100,000 lines [too-large]" in run("play", write(river_log()), write("\n" * 100_001, "orders")).output
    )


def test_a_log_that_could_not_be_read_back_is_not_saved(tmp_path, write):
    loaded = load_file(str(write(river_log())))
    before = (tmp_path / "game.json").read_bytes()
    for value in (2**53, 1e300, float("nan"), "\ud800", nested(64)):
        with pytest.raises(CommandError, match="would not be a valid log"):
            save_log(loaded, river_log(**{"x-a": value}))
    assert (tmp_path / "game.json").read_bytes() == before


def test_a_key_of_many_parts_is_not_handed_to_the_toml_reader(write, run):
    config = write("a" + '."b" . c' * 16 + "=1", "c.toml")
    assert "[too-large]" in run("check", write(river_log()), "--config", config).output


@pytest.mark.parametrize(
    ("constant", "limit"),
    [
        ("verifier.files.archives.MOST_INDEX_BYTES", 99),
        ("verifier.vassal.format.container.MOST_XML_PARTS", 9),
        ("verifier.vassal.format.recording.MOST_STEPS", 1),
        ("verifier.vassal.format.recording.LONGEST_COMMAND", 50),
        ("verifier.vassal.format.piece_state.MOST_TRAITS", 5),
        ("verifier.vassal.format.piece_state._MOST_TRAITS_IN_ALL", 5),
        ("verifier.vassal.format.piece_state._MOST_FIELDS_IN_ALL", 9),
    ],
)
def test_limits_of_vassal_files(tmp_path, run, monkeypatch, constant, limit):
    log = Game(("B1", "0203")).drag("B1", "0303", "0403").save(tmp_path / "a.vlog")
    given = "import", "--events", log, "--module", module(tmp_path / "m.vmod")
    assert run(*given).exit_code == 0
    monkeypatch.setattr(constant, limit)
    assert "[too-large]" in run(*given).stderr


@pytest.mark.parametrize("xml", ['<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><a/>', '<a xmlns="b"/>'])
def test_xml_that_copies_itself_is_refused(tmp_path, run, xml):
    log = Game(("B1", "0203")).save(tmp_path / "a.vlog")
    result = run("import", "--events", log, "--module", zipped(tmp_path / "m", {"buildFile": xml}))
    assert "which VASSAL never writes" in result.stderr


def test_amendments_that_fail_are_not_tried_for_ever(write):
    rulings = [{"type": "ruling", "action": "amend", "scenario": {"turns": 0}}] * 21
    *tried, last = verifier.check(write(river_log(*rulings))).findings
    assert {each.code for each in (*tried, last)} == {"bad-ruling"}
    assert ["20 have failed" in each.message for each in (tried[-1], last)] == [False, True]


def test_too_many_findings_leave_a_log_unchecked(write, run, tmp_path, monkeypatch):
    monkeypatch.setattr("verifier.judging.judged_log.MOST_FINDINGS", 2)
    lost = {"type": "lose", "units": "nobody"}
    assert verifier.check(write(river_log(lost, lost))).verdict == "illegal"
    monkeypatch.setattr("verifier.judging.judged_log._LISTED_OF_TOO_MANY", 1)
    path = write(river_log(lost, lost, {"type": "move", "units": "F1", "to": "9999"}, lost))
    found = [(each["code"], each["entry"]) for each in checked(path)["findings"]]
    assert found == [("unknown-unit", 1), ("unknown-hex", 3), ("too-large", 4)]
    for result in (run("check", path, "--ignore", "unknown-unit"), run("audit", tmp_path)):
        assert result.exit_code == 2
        assert "limit of 2 findings" in result.output
