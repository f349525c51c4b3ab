"""Drafts of VASL set-ups as players leave them."""

import json

import pytest

from tests.support.vasl_setups import BESIDE, ELSEWHERE, VaslSetup, wheel_piece

SQUAD, SECOND, LEADER, LMG, GI = "ge 4-6-7 1sq", "ge 4-6-7 1sq#2", "ge 9-1", "ge LMG", "am 6-6-6 1sq"
AXIS_MOVES = "Axis Turn 1 - PFPh", "Axis Turn 1 - MPh"


@pytest.fixture
def drafted(run, tmp_path):
    def ask(game):
        result = run("draft", game.save(tmp_path / "first.vlog"), "-o", tmp_path / "s.json")
        assert result.exit_code == 0, result.output
        checked = run("check", tmp_path / "s.json")
        assert checked.exit_code == 0, checked.output
        scenario = json.loads((tmp_path / "s.json").read_text("utf-8"))
        return scenario | {unit["id"]: unit for unit in scenario["units"]} | {"told": result.output}

    return ask


@pytest.fixture
def judged(run, tmp_path):
    """Against the draft."""

    def ask(game):
        given = "--scenario", tmp_path / "s.json", "--mapping", tmp_path / "s.mapping.json"
        result = run("check", game.save(tmp_path / "a.vlog"), *given, "--format", "json")
        (report,) = json.loads(result.stdout)["files"]
        return report | {
            "errors": [each["code"] for each in report["findings"] if each["severity"] == "error"]
        }

    return ask


def test_counters_keep_their_state_and_need_no_filling_in(drafted):
    draft = drafted(
        VaslSetup(
            ("ge Wnd 8-1", "C3"),
            ("ge broken 4-6-7 1sq", "D3"),
            ("ge malf LMG", "D3"),
            ("- DM", "D3"),
            (GI, "K4"),
            ("am M4 FT vca3 tca3 CE", "K6"),
            ("am 9-1 AL", "K6"),
        )
    )
    assert draft["GU1"] == {
        "id": "GU1",
        "side": "german",
        "counter": "8-1",
        "marks": ["wounded"],
        "hex": "C3",
    }
    assert (draft["GU2"]["status"], draft["GU2"]["marks"]) == ("broken", ["dm"])
    assert (draft["GU3"]["marks"], draft["GU3"]["carried_by"]) == (["malfunctioned"], "GU2")
    assert [unit["counter"] for unit in draft["units"] if "note" in unit] == ["fully-tracked"]
    assert "no counter for: american 9-1 AL;" in draft["told"]


def test_a_weapon_lies_above_its_holder(drafted):
    draft = drafted(VaslSetup(*((key, "C3") for key in (SQUAD, SECOND, LMG, LEADER, "ge DC")), (GI, "K4")))
    assert (draft["GU3"]["carried_by"], draft["GU5"]["carried_by"]) == ("GU2", "GU4")
    assert "carried_by" not in draft["told"]


@pytest.mark.parametrize("stacked", [True, False])
def test_a_weapon_goes_with_whoever_first_takes_it_along(drafted, stacked):
    game = VaslSetup((SQUAD, "C3"), (SECOND, "C3"), (LEADER, "C3"), (LMG, "C3"), (GI, "K4"), stacked=stacked)
    assert drafted(game.drag(SECOND, "D3").drag(LMG, "D3"))["GU4"]["carried_by"] == "GU2"


def test_a_guess_at_a_carrier_is_said(drafted):
    draft = drafted(VaslSetup((LMG, "C3"), (SQUAD, "C3"), (SECOND, "C3"), (GI, "K4")))
    assert "GU2 has GU1, though no stack or drag shows it" in draft["told"]


def test_a_captured_weapon_keeps_its_nation(drafted):
    draft = drafted(VaslSetup((SQUAD, "C3"), ("ru MMG", "C3"), (GI, "K4")))
    assert draft["sides"] == ["german", "american"]
    assert (
        draft["units"][1].items() >= {"side": "german", "nationality": "russian", "carried_by": "GU1"}.items()
    )


@pytest.mark.parametrize(
    ("others", "sides"),
    [
        (["br 4-5-7 1sq", GI, GI + "#2", "it 3-4-6 1sq"], ["german", "american"]),
        (["al 4-5-7 1sq"], ["german", "allied-minor"]),
        (["it 3-4-6 1sq"], ["german", "italian"]),
        (["ru ?"], ["german", "russian"]),
        ([], ["german", "allied"]),
    ],
)
def test_no_side_is_invented(drafted, others, sides):
    draft = drafted(
        VaslSetup((SQUAD, "C3"), (SECOND, "C4"), *((key, f"K{n}") for n, key in enumerate(others, 1)))
    )
    assert draft["sides"] == sides
    assert all(
        unit["nationality"] in ("british", "italian") for unit in draft["units"] if "nationality" in unit
    )


def test_a_masked_unit_gives_its_side_and_nothing_more(drafted):
    draft = drafted(VaslSetup((SQUAD, "C3"), (GI, "K4")).change(GI, mask="secret").begin())
    assert (draft["sides"], len(draft["units"])) == (["german", "american"], 1)
    assert "6-6-6" not in json.dumps(draft)


@pytest.mark.parametrize(
    ("piece", "reports", "first", "start"),
    [
        (("Allied", "Allied Turn 1 - RPh"), [], "american", None),
        (("Allied", "Axis Turn 3 - MPh"), [], "american", [3, "german", "movement"]),
        (("Axis", "Allied Turn 1 - RPh"), [], "german", [1, "american", "rally"]),
        (None, ["Allied Turn 1 - PFPh"], "american", None),
        (None, ["Axis Turn 2 - CCPh", "Allied Turn 3 - RPh"], "american", [2, "german", "advance"]),
        (None, ["Allied Turn 2 - CCPh", "Axis Turn 2 - RPh"], "american", [2, "american", "advance"]),
    ],
)
def test_the_wheel_gives_the_order_and_the_start(drafted, piece, reports, first, start):
    draft = drafted(
        VaslSetup((SQUAD, "C3"), (GI, "K4"), *[wheel_piece(*piece)] if piece else []).wheel(*reports)
    )
    assert (draft["sides"][0], list(draft.get("start", {}).values()) or None) == (first, start)
    assert "order of play" not in draft["told"]


@pytest.mark.parametrize(
    "play",
    [
        lambda game: game.drag(GI, "K5").drag(SQUAD, "C4"),
        lambda game: game.put("- Prep Fire", "K4").drag(SQUAD, "C4"),
        lambda game: game.drag(GI, "K5").wheel("Axis Turn 1 - RPh"),
    ],
)
def test_else_whoever_acts_first_is_first(drafted, play):
    draft = drafted(play(VaslSetup((SQUAD, "C3"), (GI, "K4"))))
    assert (draft["sides"], draft.get("start")) == (["american", "german"], None)


def test_the_scenario_window_gives_the_elr_and_the_first_side(drafted):
    draft = drafted(VaslSetup((SQUAD, "C3"), (GI, "K4"), info="Allied\tAllied\t1\t2\t3\t ? \t4\t?\t?\t"))
    assert (draft["sides"][0], draft["options"]) == ("american", {"elr": {"german": 2}})


def test_a_start_in_mid_turn_keeps_the_markers_that_are_clear(drafted):
    draft = drafted(
        VaslSetup(
            *[(SQUAD, "C3"), ("- Prep Fire", "C3")],
            *[(SECOND, "E3"), ("- Pin", "E3"), (LEADER, "E3"), ("- CX", "E3")],
            *[("ge 2-4-7 1hs", "K4"), (GI, "K4"), ("- Melee", "K4")],
            wheel_piece("Axis", "Axis Turn 2 - MPh"),
        )
    )
    assert [draft[name].get("marks") for name in ("GU1", "GU2", "GU3")] == [["prep-fire"], ["pinned"], None]
    assert draft["GU4"]["status"] == draft["AU1"]["status"] == "melee"
    assert "no unit was given the cx in E3" in draft["told"]


def parked():
    return VaslSetup((SQUAD, BESIDE), (LMG, (100, 200)), (GI, ELSEWHERE))


def arriving(*path):
    return parked().drag(GI, "K4", "K6").wheel(*AXIS_MOVES).drag([SQUAD, LMG], *path)


def test_logs_show_who_sets_up_and_who_enters(drafted):
    game = parked().drag(GI, "K4").wheel(*AXIS_MOVES, "Axis Turn 2 - MPh").drag([SQUAD, LMG], "C1", "C2")
    draft = drafted(game)
    assert (draft["GU1"]["enters"], draft["GU2"]["carried_by"]) == ({"turn": 2, "hexes": ["C1"]}, "GU1")
    assert "K4" in draft["AU1"]["setup"]["hexes"]


def test_with_no_wheel_a_move_in_from_the_edge_is_an_entry(drafted):
    draft = drafted(parked().drag(GI, "K4", "K5").drag([SQUAD, LMG], "C1", "C2", "C3"))
    assert (draft["GU1"]["enters"]["hexes"], "setup" in draft["AU1"]) == (["C1"], True)


def test_units_from_the_palette_are_drafted_only_before_play(drafted):
    game = VaslSetup((SQUAD, "C3")).put(GI, "K4").put(GI + "#2", "K5").delete(GI + "#2")
    draft = drafted(game.wheel(*AXIS_MOVES).put("am 8-0", "K4"))
    assert [unit["counter"] for unit in draft["units"]] == ["4-6-7", "6-6-6"]


@pytest.mark.parametrize(("length", "errors"), [(4, []), (9, ["move-allowance"])])
def test_what_a_save_cannot_show_is_said_and_left_to_the_logs(drafted, judged, length, errors):
    assert "beside the board: 3 units" in drafted(parked())["told"]
    report = judged(arriving(*(f"C{row}" for row in range(1, length + 1))))
    assert (report["errors"], report["position"]["units"]["AU1"]["hex"]) == (errors, "K6")
    assert any("set-up or entry of GU1" in item["why"] for item in report["on_trust"])


def test_an_order_that_was_guessed_gives_way_to_the_wheel(drafted, judged):
    game = VaslSetup((SQUAD, "C3"), (GI, "K4"))
    assert drafted(game)["sides"][0] == "german"
    report = judged(
        game.wheel("Allied Turn 1 - MPh").drag(GI, "K5").wheel("Axis Turn 1 - MPh").drag(SQUAD, "C4")
    )
    assert (report["errors"], report["position"]["side"], report["position"]["turn"]) == ([], "german", 1)


def test_a_save_with_no_board_is_refused(run, tmp_path):
    game = VaslSetup((SQUAD, BESIDE))
    game.vasl = "bd\t"
    result = run("draft", game.begin().save(tmp_path / "a.vsav"), "-o", tmp_path / "s.json")
    assert (result.exit_code, "it has no board" in result.output) == (2, True)
