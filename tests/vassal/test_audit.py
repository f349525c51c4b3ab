"""Auditing a folder of VASSAL logs, and comparing dice with fair ones."""

import json
import random
from collections import Counter
from itertools import product

import pytest

from tests.support.vlogs import PASSWORDS, Game, module, tag
from verifier.fairness import LEVEL, compare_with_fair


@pytest.fixture
def audit(run, tmp_path):
    def ask(*options, vmod=None):
        given = ["audit", tmp_path, "--module", vmod or module(tmp_path / "m.vmod"), *options]
        text, result = run(*given).output, run(*given, "--format", "json")
        assert not any(password in text + result.output for password in PASSWORDS.values())
        found = json.loads(result.stdout)
        return found | {
            "status": result.exit_code,
            "text": text,
            "order": [
                row["file"][len(str(tmp_path)) + 1 :] for game in found["games"] for row in game["logs"]
            ],
            "said": [(each["code"], each["message"]) for each in found["findings"]],
        }

    return ask


@pytest.fixture
def game(tmp_path):
    """After one log."""
    game = Game(("B1", "0203"), ("B2", "0204"), ("R1", "0803"))
    game.drag("B1", "0303").roll(4).drag("B2", "0305").save(tmp_path / "z.vlog", clock=9)
    return game


def test_order_comes_from_positions_not_names_or_clocks(audit, game, tmp_path):
    game.begin("Red").drag("R1", "0703").save(tmp_path / "m.renamed", clock=5)
    game.begin("Blue").drag("B1", "0403").save(tmp_path / "a", clock=1)
    found = audit()
    assert (found["order"], found["said"], found["status"]) == (["z.vlog", "m.renamed", "a"], [], 0)
    assert (found["verdict"], found["on_trust"], "legal" in found["text"]) == (None, [], False)
    assert "no gaps, no undone rolls; no rule of the game was judged" in found["text"]


@pytest.mark.parametrize(
    ("meddle", "message"),
    [
        (lambda game: game.drag("B2", "0504"), "B2 is in 0504, but was in 0305 at the end of z.vlog"),
        (lambda game: game.delete("B2"), "B2 is gone, but was in 0305"),
        (lambda game: game.put("R9", "0101"), "R9 is in 0101, but was not in the game"),
        (lambda game: game.change("B2", level=2), 'B2 in 0305 is now "B2 reduced"'),
    ],
)
def test_gaps(audit, game, tmp_path, meddle, message):
    meddle(game).begin("Red").drag("R1", "0703").save(tmp_path / "b.vlog", clock=10)
    found = audit()
    ((code, said),) = found["said"]
    assert (code, found["status"], found["verdict"]) == ("log-gap", 1, "illegal")
    assert message in said


def test_repeated_steps_count_once(audit, game, tmp_path):
    game.say("and so").side = "Red"
    game.steps.insert(1, "LOG\tCHAT<South> - bold!")
    game.drag("R1", "0703").roll(2).save(tmp_path / "b.vlog", clock=1)
    game.save(tmp_path / "copy of b.vlog", clock=1)
    found = audit()
    assert (found["said"], found["order"][0]) == ([], "z.vlog")
    assert [(each["player"], each["rolls"]) for each in found["dice"]] == [
        ("North", {"1": 1}),
        ("South", {"1": 1}),
    ]


@pytest.mark.parametrize("repeats", [False, True])
def test_an_interruption_names_what_it_drops(audit, game, tmp_path, repeats):
    other = Game(("B1", "0203"), ("B2", "0204"), ("R1", "0803")).drag("B1", "0303").roll(4)
    (other if repeats else other.begin("Red")).drag("R1", "0703").save(tmp_path / "b.vlog", clock=10)
    found = audit()
    ((code, said),) = found["said"]
    assert (code, found["status"], audit("--strict")["status"]) == ("log-doubt", 3, 1)
    assert "drops its step 3" in said


def test_the_wrong_file_is_named(audit, game, tmp_path):
    game.begin("Red").drag("R1", "0703").save(tmp_path / "b.vlog", clock=10)
    game.undo().begin("Blue").drag("B1", "0403").save(tmp_path / "c.vlog", clock=11)
    ((code, said),) = audit()["said"]
    assert code == "log-gap"
    assert "R1 is in 0803, but was in 0703 at the end of b.vlog; it starts from the end of z.vlog" in said


def test_versions_are_told(audit, game, tmp_path):
    game.change("B1", level=2).put("R2", "0101").begin().save(
        tmp_path / "b", version="2", engine="3.5.6", clock=10
    )
    found = audit()
    assert [code for code, _ in found["said"]].count("log-gap") == 1
    for text in ('from version "1.0" to "2"', "3.5.6 could fail to replay a deletion", "3.7.0 and 3.5.6"):
        assert text in found["text"]


def test_pieces_off_the_grid_are_noticed(audit, tmp_path):
    Game(*((f"B{n}", (115 + 120 * n, 115)) for n in range(4))).save(tmp_path / "a.vsav")
    assert "far from the centre" in audit()["said"][0][1]


def test_undone_rolls_are_shown_with_what_replaced_them(audit, game, tmp_path):
    game.begin("Red").roll(1).undo().roll(6).roll(2, 2).undo().save(tmp_path / "b.vlog", clock=10)
    found = audit()
    assert [each["facts"]["instead"] for each in found["findings"]] == [[6], None]
    assert "South's roll of 1 (1d6) was undone at step 2; 6 was rolled in its place" in found["text"]
    assert (found["dice"][1]["faces"][0]["counts"], found["dice"][1]["undone"]) == ([0, 0, 0, 0, 0, 1], 2)


def test_an_undone_roll_leaves_the_audit_incomplete(audit, game, tmp_path):
    game.begin("Red").roll(1).undo().roll(6).save(tmp_path / "b.vlog", clock=10)
    found = audit()
    (item,) = found["on_trust"]
    assert (item["side"], item["origin"]) == ("Red", {"file": str(tmp_path / "b.vlog"), "step": 1})
    assert (found["verdict"], found["status"]) == ("incomplete", 3)
    assert (audit("--trust")["verdict"], audit("--trust")["status"]) == ("incomplete", 0)


def test_an_undone_roll_of_a_symbolic_die_is_seen(audit, tmp_path):
    game = Game(("B1", "0203")).step("CHAT* North throws 2", "MutableProperty\tBattle_result\t\t2").undo()
    game.save(tmp_path / "a.vlog")
    found = audit(vmod=module(tmp_path / "m.vmod", extra=tag("SpecialDiceButton", name="Battle")))
    assert ([code for code, _ in found["said"]], found["verdict"]) == (["undone-roll"], "incomplete")


def test_hidden_pieces_stay_hidden_unless_asked_for(audit, game, tmp_path):
    game.begin().change("B1", mask=PASSWORDS["Blue"]).change("B2", hide=PASSWORDS["Blue"])
    game.drag("R1", (60, 60), map="Hand").save(tmp_path / "b.vlog", clock=10)
    game.drag("B1", "0101").drag("B2", "0909").drag("R1", (90, 90), map="Hand").begin()
    game.save(tmp_path / "c.vlog", clock=11)
    vmod = module(tmp_path / "m.vmod", extra=tag("PrivateMap", mapName="Hand"))
    found = audit(vmod=vmod)
    assert len(found["said"]) == 3
    assert 'a masked piece ("?") is in 0101, but was in 0303' in found["text"]
    assert not any(secret in json.dumps(found["findings"]) for secret in ("B1", "B2", "R1", '"0909', '"0305'))
    assert "B2 is in 0909" in audit("--reveal", vmod=vmod)["text"]


def test_a_bad_file_stops_nothing_and_no_module_is_needed(run, game, write, tmp_path):
    write(b"PK broken", "bad.vlog")
    game.drag("B2", "0504").begin().save(tmp_path / "b.vlog", clock=10)
    result = run("audit", tmp_path)
    assert result.exit_code == 2
    assert "truncated or damaged" in result.output
    assert "B2 is in (330, 295), but was in (210, 365)" in result.output


def test_only_known_faces_are_compared(audit, tmp_path):
    buttons = tag("DiceButton", name="Sum", nDice=2, nSides=6, reportTotal="true")
    buttons += tag("DiceButton", name="Ten", nDice=1, nSides=10, plus=-1)
    Game().roll(5, button="Sum").roll(0, button="Ten").save(tmp_path / "a.vlog")
    (dice,) = audit(vmod=module(tmp_path / "m.vmod", extra=buttons))["dice"]
    assert (dice["untested"], [each["counts"] for each in dice["faces"]]) == (1, [[1] + [0] * 9])


def test_the_exact_test_against_every_sequence():
    tails = [sum(rolls) for rolls in product((0, 1), repeat=12)]
    assert compare_with_fair([10, 2]).p_value == sum(each >= 10 or each <= 2 for each in tails) / 2**12
    assert compare_with_fair([30, 0, 0, 0, 0, 0]).p_value == 6 / 6**30
    assert compare_with_fair([29, 0, 0, 0, 0, 0]).in_words() == "too few to tell, which takes 30 dice"


def test_the_approximation_against_tables():
    # Chi-squared of 10 with 5 degrees of freedom, and of 2 with 2.
    assert compare_with_fair([30, 10, 20, 20, 20, 20]).p_value == pytest.approx(0.0752, abs=1e-4)
    assert compare_with_fair([110, 90, 100]).p_value == pytest.approx(0.3679, abs=1e-4)


@pytest.mark.parametrize("dice", [30, 60])
def test_fair_dice_are_seldom_called_unusual(dice):
    chance, trials = random.Random(dice), 3000
    tallies = (Counter(chance.choices(range(6), k=dice)) for _ in range(trials))
    flags = sum(compare_with_fair([tally[face] for face in range(6)]).is_unusual for tally in tallies)
    assert 0 < flags < 1.5 * LEVEL * trials


def test_many_players_raise_the_bar():
    counts = [34, 8, 20, 20, 19, 19]
    assert (compare_with_fair(counts).is_unusual, compare_with_fair(counts, 10).is_unusual) == (True, False)
