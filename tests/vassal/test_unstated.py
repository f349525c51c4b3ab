"""What a check of VASSAL logs cannot know: the code page of a file, and the kind of a shot."""

import json

import pytest

from tests.support.vassal_games import FIREFIGHT, checker, firefight, scenario, start, unit
from tests.support.vlogs import module

GUARD = "Гвардия"


@pytest.fixture
def check(run, tmp_path):
    def checked(setting, encoding, pieces=None, mapping_encoding="utf-8"):
        start((GUARD, "0101")).drag(GUARD, "0102").save(tmp_path / "a.vlog")
        (tmp_path / "s.json").write_bytes(json.dumps(setting, ensure_ascii=False).encode(encoding))
        given = ["--scenario", tmp_path / "s.json", "--module", module(tmp_path / "m.vmod")]
        if pieces:
            text = json.dumps({"version": 1, "pieces": pieces}, ensure_ascii=False)
            (tmp_path / "m.json").write_bytes(text.encode(mapping_encoding))
            given += ["--mapping", tmp_path / "m.json"]
        return run("check", tmp_path / "a.vlog", *given)

    return checked


def test_a_mapping_that_misses_a_garbled_unit_names_the_encoding(check):
    setting = scenario(unit(GUARD, hex="0101"))
    result = check(setting, "cp1251", {GUARD: GUARD})
    assert result.exit_code == 2
    assert "s.json is not saved as Unicode" in result.output
    assert check(setting, "utf-8", {GUARD: GUARD}).exit_code == 0


def test_a_slip_in_ascii_is_not_blamed_on_the_encoding(check):
    result = check(scenario(unit(GUARD, hex="0101")), "cp1251", {"B1": "B9"})
    assert result.exit_code == 2
    assert "Unicode" not in result.output


def test_a_piece_that_may_miss_its_unit_names_the_encoding(check):
    assert "s.json is not saved as Unicode" in check(scenario(unit(GUARD, hex="0101")), "cp1251").output
    mapped = check(scenario(unit("B3", hex="0101")), "utf-8", {GUARD: "B3"}, "cp1251")
    assert "m.json is not saved as Unicode" in mapped.output


def test_a_title_that_nothing_is_matched_by_draws_no_remark(check):
    result = check(scenario(unit("B3", hex="0101"), title="Bérézina"), "cp1252")
    assert result.exit_code == 0
    assert "Unicode" not in result.output


def moving():
    game = firefight().step("CHAT* New: Axis Turn 1 - MPh *")
    return game.drag(["4-6-7 1sq", "LMG", "9-1"], "D3", "E3", "F3", "G3")


SHOTS = {
    "at the movers": (lambda: moving().say("R fires at G3"), "movement", False),
    "after the firer's move": (lambda: moving().say("G fires at K4"), "advancing-fire", True),
    "named by its verb": (lambda: moving().say("R final fires at G3"), "defensive-fire", False),
    "under its heading": (lambda: moving().say("DFPh").say("R fires at G3"), "defensive-fire", False),
    "at a stack that has not moved": (
        lambda: firefight().drag("9-1", "D3").say("R fires at C3"),
        "defensive-fire",
        True,
    ),
    "by the defender, before any move": (lambda: firefight().say("R fires at C3"), None, True),
}


@pytest.mark.parametrize(("make", "phase", "is_on_trust"), SHOTS.values(), ids=SHOTS)
def test_a_phase_that_decides_the_kind_of_fire_is_not_supplied_in_silence(
    run, write, tmp_path, make, phase, is_on_trust
):
    result = checker(run, write, tmp_path)(make().roll(6, 5), FIREFIGHT)
    phases = [entry["phase"] for entry in result["entries"] if entry["type"] == "phase"]
    assert phase in (None, phases[-1])
    assert ("kind of fire" in result["trusted"]) == is_on_trust


def test_a_claim_of_cover_is_no_error_while_the_terrain_is_still_to_be_filled_in(run, tmp_path, monkeypatch):
    monkeypatch.delenv("VERIFIER_BOARDS", raising=False)
    game = firefight().save(tmp_path / "setup.vlog")
    run("draft", game, "-o", tmp_path / "s.json")
    units = json.loads((tmp_path / "s.json").read_text("utf-8"))["units"]
    firer = next(each["id"] for each in units if each["counter"] == "4-6-7")
    log = firefight().say(f"{firer} fires at K4 2+3").roll(6, 5).save(tmp_path / "a.vlog")
    result = run("check", log, "--scenario", tmp_path / "s.json", "--mapping", tmp_path / "s.mapping.json")
    assert result.exit_code == 3, result.output
    assert "its claims were left out" in result.output
