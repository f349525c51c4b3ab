"""Each limit in docs/formats.md: a file at the limit is checked, and one past it is `too-large`."""

import pytest
from games import formation, hedge_map, river_log, river_map, river_scenario
from test_cases import GAMES

import verifier


def nested(levels):
    return [nested(levels - 1)] if levels > 1 else []


def army(size):
    return [formation(f"F{number}", "0101") for number in range(size)]


def pacing(steps):
    return {"type": "move", "units": "F2", "path": (["0102", "0101"] * steps)[:steps]}


LIMITS = {
    "nesting": (64, lambda size: river_log(**{"x-a": nested(size - 1)})),
    "entries": (300_000, lambda size: river_log(*[{"type": "note", "text": ""}] * size)),
    "steps": (1_000, lambda size: river_log(pacing(size))),
    "units": (10_000, lambda size: river_scenario(units=army(size))),
    "units in an entry": (
        1_000,
        lambda size: river_log({"type": "lose", "units": [unit["id"] for unit in army(size)]}),
    ),
    "columns": (99, lambda size: river_map(grid={"numbering": "ccrr", "columns": size, "rows": 99})),
    "rows": (99, lambda size: river_map(grid={"numbering": "ccrr", "columns": 9, "rows": size})),
    "lettered columns": (52, lambda size: hedge_map(grid={"numbering": "asl", "columns": size, "rows": 9})),
    "hexes in a list": (20_000, lambda size: river_map(terrain={"city": ["0101"] * size})),
    "name": (100, lambda size: river_scenario(units=[formation("F" * size, "0101")])),
    "text": (100_000, lambda size: river_log({"type": "note", "text": "a" * size})),
    "turns": (1_000_000, lambda size: river_log({"type": "phase", "phase": "combat", "turn": size})),
}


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


def test_a_destination_past_the_search_limit_is_listed_as_not_checked(write, monkeypatch):
    monkeypatch.setattr("verifier.engine.game.JUDGING_BUDGET", (1, 0))
    report = verifier.check(write(river_log({"type": "move", "units": "F1", "to": "0403", "march": 2})))
    assert report.findings == ()
    assert report.position["units"]["F1"]["hex"] == "0403"
    assert "limit on route searches was reached (entry 1)" in " ".join(report.not_checked)


def test_what_follows_a_rout_past_the_search_limit_is_no_fault(write, monkeypatch):
    monkeypatch.setattr("verifier.rules.starter_kit.firefight._SIGHT_BUDGET", (0, 0))
    _, scenario, case = next(
        game for game in GAMES if game[0].endswith("interdiction may be declined (twin)")
    )
    report = verifier.check(write({"version": 1, "scenario": scenario, "entries": case["entries"]}))
    assert report.findings == ()
    assert "whether an interdiction that is declined was due (entries 2-3)" in report.not_checked
