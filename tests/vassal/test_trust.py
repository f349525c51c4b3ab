"""A VASSAL game is legal only if every move, roll and change to a unit was judged."""

import json

import pytest

from tests.support.vassal_games import FIREFIGHT, at_grips, checker, firefight, scenario, start, unit
from tests.support.vlogs import PASSWORDS, Game, module, vasl_pixels

SQUAD, ENEMY = "4-6-7 1sq", "4-4-7 1sq"
ASIDE = (5, 5)


@pytest.fixture
def verdict(run, write, tmp_path):
    return checker(run, write, tmp_path)


@pytest.fixture
def stored(run, write):
    def ask(*entries, **keys):
        path = write({"version": 1, "scenario": scenario(), "entries": list(entries), **keys})
        result = run("check", path, "--format", "json")
        return json.loads(result.stdout)["files"][0] | {"status": result.exit_code}

    return ask


def attack(game):
    return at_grips(game).next_phase().say("B1 attacks 0604")


JUDGED = {
    "talk": (lambda g: g.say("good luck").say("B1 may attack R1 one day").drag("B1", "0302"), 1),
    "a marker is tidied": (lambda g: g.put("marker", "0303").drag("marker", "0909").delete("marker"), 0),
    "a long drag": (lambda g: g.drag("B1", "0701"), 1),
    "two long drags": (lambda g: g.drag("B1", "0301", "0501"), 1),
    "a move is undone": (lambda g: g.drag("B1", "1210").undo().drag("B1", "0304"), 1),
    "a move is dragged back": (lambda g: g.drag("B1", "0302", "0303"), 0),
    "a unit is labelled with its id": (lambda g: g.change("B1", label="b1"), 0),
    "a spare counter beside the map": (lambda g: g.put("B9", ASIDE).drag("B9", (9, 9)), 0),
    "retreat and advance": (lambda g: attack(g).roll(4).drag("R1", "0704").drag("B1", "0604"), 4),
    "a loss": (lambda g: attack(g).roll(5).delete("R1"), 2),
    "a roll is still owed": (attack, 2),
    "a retreat is still owed": (lambda g: attack(g).roll(4).next_phase(), 2),
}


@pytest.mark.parametrize(("play", "actions"), JUDGED.values(), ids=JUDGED)
def test_a_game_that_was_all_read_is_legal(verdict, play, actions):
    result = verdict(play(start()))
    assert (result["verdict"], result["coverage"]) == ("legal", (actions, actions))


def on_hexside(one, other):
    return tuple((a + b) // 2 for a, b in zip(vasl_pixels(one), vasl_pixels(other), strict=True))


def replaced(game, old, new):
    gone = game.pieces.pop(old)
    game.create(new, gone["at"])
    return game.step(f"-/{gone['id']}", game.added(game.pieces[new]))


def with_unnamed_backs(game):
    game.kind = lambda piece, kind=game.kind: kind(piece).replace("+ reduced", "")
    return game.begin()


UNJUDGED = {
    "a roll with no order": (lambda g: g.drag("B1", "0302").roll(6), (2, "french", "calls for this roll")),
    "an undone roll": (
        lambda g: attack(g).roll(1).undo().roll(2),
        (5, "french", "roll of 1 (1d6) was undone"),
    ),
    "the roll comes first": (
        lambda g: at_grips(g).next_phase().roll(2).say("B1 attacks 0604 roll 2"),
        (5, "french", "rolled before the order"),
    ),
    "a roll in other words": (lambda g: g.step("CHAT*** North throws 4 ***"), (1, None, "looks like a roll")),
    "a flip": (lambda g: g.change("R1", level=2), (1, "russian", "R1 is flipped")),
    "a flip with no name": (
        lambda g: with_unnamed_backs(g).change("R1", level=2),
        (1, "russian", "R1 is flipped"),
    ),
    "another counter": (lambda g: replaced(g, "B1", "Big guard"), (1, "french", "B1 is flipped or replaced")),
    "a label": (lambda g: g.change("R1", label="2 left"), (1, "russian", "another label")),
    "a deletion": (lambda g: g.delete("R2"), (1, "russian", "deleted")),
    "a loss is ignored": (lambda g: attack(g).roll(5).next_phase(), (6, "russian", "end with R1 in 0604")),
    "a typed move is not made": (lambda g: g.say("B1 0302"), (1, "french", "end with B1 in 0303")),
    "a new unit": (lambda g: g.put("B9", "0101"), (1, "french", "B9 is placed")),
    "an unknown unit enters": (
        lambda g: g.put("R9", ASIDE).drag("R9", "1201", "1101"),
        (2, "russian", "R9 is moved"),
    ),
    "second thoughts": (lambda g: at_grips(g).drag("B1", "0503"), (3, "french", "would be zoc-stop")),
    "a long drag is corrected": (lambda g: g.drag("B1", "0901", "0501"), (2, "french", "only the last")),
    "moves by turns": (
        lambda g: g.drag("B1", "0302").drag("B2", "0307").drag("B1", "0301"),
        (3, "french", "another unit moved between"),
    ),
    "one player drags both sides": (
        lambda g: g.drag("B1", "0302").drag("R2", "0907"),
        (2, None, "same player drags both sides"),
    ),
    "an unknown masked piece": (
        lambda g: g.put("B9", ASIDE).change("B9", mask=PASSWORDS["Blue"]).drag("B9", "0101"),
        (3, None, "a masked piece is moved"),
    ),
}


def assert_only_on_trust(result, step, side, why):
    (item,) = result["on_trust"]
    assert (result["verdict"], item["origin"]["step"], item["side"]) == ("incomplete", step, side)
    assert why in item["why"]


@pytest.mark.parametrize(("play", "expected"), UNJUDGED.values(), ids=UNJUDGED)
def test_what_was_not_judged_is_on_trust(verdict, play, expected):
    assert_only_on_trust(verdict(play(start())), *expected)


def test_each_unread_roll_counts_and_points_at_its_log(run, write, tmp_path):
    game = start().drag("B1", "0302").roll(1).roll(2).next_phase(2)
    first = game.save(tmp_path / "logs/a.vlog")
    second = game.begin("Red").roll(3).save(tmp_path / "logs/b.vlog")
    given = ["check", first.parent, "--module", module(tmp_path / "m.vmod"), "--scenario", write(scenario())]
    (report,) = json.loads(run(*given, "--format", "json").stdout)["files"]
    assert [(each["entry"], each["side"], each["origin"]) for each in report["on_trust"]] == [
        (None, "french", {"file": str(first), "step": 2}),
        (None, "french", {"file": str(first), "step": 3}),
        (None, "russian", {"file": str(second), "step": 1}),
    ]
    assert "incomplete, no errors in 1 of 4 actions; 3 on trust" in run(*given).output
    assert (run(*given).exit_code, run(*given, "--trust").exit_code) == (3, 0)


def test_a_unit_that_the_scenario_lacks_is_on_trust_until_it_is_called_a_marker(verdict):
    game = start(("R9", "0302")).drag("B1", "0302", "0301")
    assert_only_on_trust(verdict(game), 0, "russian", "R9 stands on the map")
    assert verdict(game, mapping={"pieces": {"R9": None}})["verdict"] == "legal"


def test_where_pieces_show_no_side_any_may_be_a_unit(verdict):
    game = start(("Hussars", "0101"))
    for piece in game.pieces.values():
        piece["side"] = ""
    assert_only_on_trust(verdict(game.begin()), 0, None, "Hussars stands on the map")


def test_a_unit_beyond_the_scenarios_map_is_on_trust(verdict):
    setting = scenario()
    setting["map"]["grid"]["columns"] = 9
    assert "1: R9 is moved" in verdict(start(("R9", "1101")).drag("R9", "1102"), setting)["trusted"]


def test_the_steps_of_an_invisible_piece_are_not_told(verdict):
    game = start(("B9", "0101")).change("B9", hide=PASSWORDS["Blue"]).begin()
    result = verdict(game.drag("B9", "0102").say("so").drag("B9", "0103"))
    assert_only_on_trust(result, 0, None, "invisible pieces")


def test_a_second_log_by_one_side_is_no_new_turn_for_nothing(verdict, tmp_path):
    game = at_grips(start()).say("B1 attacks 0604").roll(2)
    game.save(tmp_path / "logs/first.vlog")
    assert_only_on_trust(verdict(game.begin().drag("B2", "0308")), 1, None, "the other side has not played")


def test_a_move_after_the_last_turn_is_on_trust(verdict):
    game = start().next_phase(4)
    assert verdict(game, scenario(turns=1))["verdict"] == "legal"
    assert_only_on_trust(
        verdict(game.drag("B1", "0302"), scenario(turns=1)), 5, "french", "after the last turn"
    )


def test_a_stack_may_be_dragged_piece_by_piece(verdict):
    game = start(("B3", "0303"))
    for place in ("0302", "0301"):
        game.drag("B1", place).drag("B3", place)
    result = verdict(game, scenario(unit("B3", hex="0303")))
    assert (result["verdict"], result["coverage"]) == ("legal", (1, 1))


def test_dice_that_must_be_proved_cannot_be(verdict):
    setting = scenario(proved_dice=True)
    assert verdict(at_grips(start()), setting)["verdict"] == "legal"
    assert_only_on_trust(verdict(attack(start()).roll(2), setting), 0, None, "proved dice")


def wheel(game, phase):
    return game.step(f"CHAT* New: Axis Turn 1 - {phase} *")


def renamed(game, key, name):
    gone = game.pieces[key]
    game.pieces[key] = gone | {"id": game.fresh_id(), "name": name}
    return game.step(f"-/{gone['id']}", game.added(game.pieces[key]))


def shot(game, order="G fires at K4"):
    return wheel(game, "PFPh").say(order)


VASL_JUDGED = {
    "a marker after its shot": lambda g: shot(g).roll(6, 5).put("Prep Fire", "C3").delete("Prep Fire"),
    "a marker before its shot": lambda g: shot(g.put("Prep Fire", "C3")).roll(6, 5),
    "a marker in an empty hex": lambda g: g.put("Pin", "F6"),
    "double time": lambda g: wheel(g, "MPh").put("CX", "C3").drag([SQUAD, "LMG"], "I3"),
}


@pytest.mark.parametrize("play", VASL_JUDGED.values(), ids=VASL_JUDGED)
def test_vasl_markers_that_agree_with_the_replay_are_no_actions(verdict, play):
    assert verdict(play(firefight()), FIREFIGHT)["verdict"] == "legal"


VASL_UNJUDGED = {
    "a pin with no cause": (lambda g: g.put("Pin", "K4"), (1, "russian", "a Pin marker")),
    "a break by dice that are rolled elsewhere": (
        lambda g: g.say("that is an 11 on my own dice").change(ENEMY, level=2),
        (2, "russian", "broken"),
    ),
    "a wound": (
        lambda g: renamed(g, "9-1", "Wnd 9-1"),
        (1, "german", "is given marks [wounded]"),
    ),
    "another's double time": (
        lambda g: wheel(g, "MPh").put("CX", "F8").drag([SQUAD, "LMG"], "I3"),
        (3, "german", "double time was assumed"),
    ),
    "a hexside": (
        lambda g: wheel(g, "MPh").drag("9-1", on_hexside("E3", "E4")),
        (2, "german", "on a hexside"),
    ),
    "a weapon stays behind": (
        lambda g: wheel(g, "MPh").drag([SQUAD, "9-1"], "D3"),
        (2, "german", "taken to have been put down"),
    ),
    "a gun is brought on": (lambda g: g.put("75L AT", "F6"), (1, None, "75L AT is placed")),
}


@pytest.mark.parametrize(("play", "expected"), VASL_UNJUDGED.values(), ids=VASL_UNJUDGED)
def test_what_was_not_judged_in_vasl_is_on_trust(verdict, play, expected):
    assert_only_on_trust(verdict(play(firefight()), FIREFIGHT), *expected)


def test_a_failed_check_that_the_board_ignores_is_on_trust(verdict):
    game = shot(firefight(), "G Lt fire at K4").roll(1, 2).roll(5, 4, button="MC DR")
    assert "end with R unbroken" in verdict(game, FIREFIGHT)["trusted"]
    assert "unbroken" not in verdict(game.change(ENEMY, level=2), FIREFIGHT)["trusted"]


def test_firepower_in_chat_is_a_claim_and_the_roll_goes_to_the_shot(verdict):
    result = verdict(shot(firefight(), "G Lt fire at K4, 2-1").roll(6, 5), FIREFIGHT)
    fire = result["entries"][-1]
    assert (fire["claims"], fire["dice"]) == ({"firepower": 2, "drm": -1}, [6, 5])
    assert (result["verdict"], result["coverage"]) == ("legal", (1, 1))
    result = verdict(shot(firefight(), "G fires at K4, 4+1").roll(6, 5), FIREFIGHT)
    assert (result["entries"][-1]["dice"], result["found"]) == ([6, 5], [("claim-mismatch", 2)])


def test_a_claim_is_no_error_once_a_roll_was_missed(verdict):
    result = verdict(shot(firefight().roll(3, 3), "G fires at K4, 4+1").roll(6, 5), FIREFIGHT)
    assert (result["found"], result["entries"][-1]["dice"]) == ([], [6, 5])
    assert "3: its claims were left out" in result["trusted"]


def test_a_rout_may_go_on_after_its_interdiction(verdict):
    game = wheel(firefight(), "MPh").drag([SQUAD, "9-1", "LMG"], "I3")
    wheel(game, "AFPh").say("G Lt fire at K4").roll(2, 3).roll(6, 5).change(ENEMY, level=2)
    result = verdict(wheel(game, "RtPh").drag(ENEMY, "L4").roll(1, 2).drag(ENEMY, "M5"), FIREFIGHT)
    assert (result["found"], result["hexes"]["R"]) == ([], "M5")
    assert "calls for this roll" not in result["trusted"]


def test_a_typed_vasl_turn_is_legal(verdict):
    game = wheel(firefight(), "MPh").drag([SQUAD, "9-1", "LMG"], "I3")
    wheel(game, "AFPh").say("G Lt fire at K4").roll(2, 3).roll(6, 5, button="MC DR")
    wheel(game.change(ENEMY, level=2).put("DM", "K4"), "RtPh").drag([ENEMY, "DM"], "L4")
    game.roll(1, 2, button="MC DR")  # interdicted
    setting = FIREFIGHT | {"options": {"elr": {"german": 5, "russian": 5}}}
    result = verdict(wheel(game, "APh").drag([SQUAD, "9-1", "LMG"], "J3"), setting)
    assert (result["trusted"], result["coverage"]) == ("", (6, 6))


def test_a_shot_that_names_its_kind_brings_its_phase(verdict):
    def played(order):
        return verdict(wheel(firefight(), "MPh").drag("9-1", "D3").say(order).roll(6, 5), FIREFIGHT)

    result = played("R final fires at C3")
    assert (result["entries"][-2]["phase"], result["verdict"]) == ("defensive-fire", "legal")


def test_terrain_rules_that_are_not_read_are_on_trust(verdict):
    game = firefight()
    game.vasl = "bd\t0\t0\tp\tVER\t6\tSSR\t\tNoWoods"
    assert_only_on_trust(verdict(game.begin(), FIREFIGHT), 0, None, "terrain rules")


def test_a_board_that_runs_into_the_one_before_is_not_lost(run, tmp_path):
    x, y = vasl_pixels("C3")
    game = Game((SQUAD, (x, y + 645)), vasl="bd\t0\t0\tp\tVER\t6\tZOOM\t1.0bd\t0\t1\tq\tVER\t6\t")
    log = game.drag(SQUAD, (x, y + 709)).save(tmp_path / "a.vlog")
    assert json.loads(run("import", "--events", log).stdout)["moves"] == [
        {"piece": SQUAD, "from": "qC3", "to": "qC4"}
    ]


ORIGIN = {"file": "a.vlog", "step": 1}
MOVE = {"type": "move", "units": "B1", "to": "0302", "origin": ORIGIN}


def test_what_an_older_import_left_out_is_on_trust(stored):
    report = stored(
        MOVE, not_imported=["rolls that no typed order clearly calls for: 2 (a.vlog steps 2 and 3)"]
    )
    assert (report["verdict"], report["coverage"]) == ("incomplete", {"judged": 1, "total": 2})
    assert stored(MOVE, not_imported=[])["verdict"] == "legal"


@pytest.mark.parametrize("reason", ["all is well", ""])
def test_a_forged_origin_never_gives_legal(stored, reason):
    entries = [
        {"type": "move", "units": "B1", "path": ["0403", "0504"]},
        {"type": "phase", "phase": "combat"},
        {"type": "attack", "units": "B1", "target": "0604", "dice": [1]},
        {"type": "phase", "phase": "movement", "side": "russian"},  # over the retreat that he owes
    ]

    def forged(**keys):
        return stored(
            *(each | {"origin": ORIGIN} for each in entries[:-1]), entries[-1] | {"origin": ORIGIN | keys}
        )

    assert stored(*entries)["verdict"] == forged(assumed=reason)["verdict"] == "illegal"
    report = forged(unjudged=reason)
    assert (report["status"], [each["entry"] for each in report["on_trust"]]) == (3, [4])
    assert report["coverage"] == {"judged": 2, "total": 3}


def test_an_origin_takes_no_edit_off_trust(stored):
    edit = {"type": "edit", "units": "R1", "set": {"status": "eliminated"}, "reason": "so"}
    for origin in (ORIGIN, ORIGIN | {"unjudged": "agreed"}, ORIGIN | {"assumed": "agreed"}):
        report = stored(edit | {"origin": origin}, import_notes=["agreed"])
        assert (report["verdict"], report["coverage"]) == ("incomplete", {"judged": 0, "total": 1})
        assert "eliminated" in report["on_trust"][0]["why"]
