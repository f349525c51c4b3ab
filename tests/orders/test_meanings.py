"""No line is silently taken for something else. The expected values come from docs/orders.md."""

import json
import re

import pytest

from tests.support.games import hedge_map
from tests.support.orders import GAMES, campaign, e, firefight, loaded, read
from verifier.errors import OrderError
from verifier.judging.draft import Draft
from verifier.orders.interpreter import OrderInterpreter
from verifier.orders.pasted import TypedLine, lines_of
from verifier.orders.reading import OrderParser


def shot(firepower, drm):
    return {"claims": {"firepower": firepower, "drm": drm}}


def claims(**claimed):
    return {"claims": claimed}


DICE = {"dice": [3, 4]}
AFTER_FIRE = {
    **dict.fromkeys(
        ("6+1", "6 +1", "6 + 1", "(6/+1)", "6,+1", "[6+1].", "6FP+1", "6 fp, +1 drm"), shot(6, 1)
    ),
    **dict.fromkeys(("fp 6+1", "fp 6 +1", "6 up 1", "6 (+1)", "= 6+1", "- 6+1"), shot(6, 1)),
    **dict.fromkeys(("6 -2", "6-2", "6 - 2", "6/-2", "6\u22122", "6 \u2013 2", "6 down 2"), shot(6, -2)),
    **dict.fromkeys(("6+0", "6/0", "6 flat", "6 even"), shot(6, 0)),
    **dict.fromkeys(("6+1 3,4", "3,4 6+1", "3,4 (6+1)", "6+1, DR 3-4", "roll 3 4, 6+1"), shot(6, 1) | DICE),
    **dict.fromkeys(("3,4", "(3,4)", "3 4", "- 3,4", "3 and 4", "roll 3-4", "DR 3/4", "[3] [4]"), DICE),
    **dict.fromkeys(("3,4 fp 6", "6 FP 3,4", "3,4 6fp"), claims(firepower=6) | DICE),
    **dict.fromkeys(("3,4 -1", "-1 3,4", "3,4 drm -1", "roll 3-4 -1"), claims(drm=-1) | DICE),
    "3-2": shot(3, -2),
    "16+2": shot(16, 2),
    "1\u00bd+1": shot(1.5, 1),
    "+2": claims(drm=2),
    "6+1 3,4 = 1MC": claims(firepower=6, drm=1, result="1MC") | DICE,
}
AFTER_CLOSE_COMBAT = {
    **dict.fromkeys(("3-2", "3:2", "(3 : 2)", "3 to 2", "3-to-2", "odds 3 - 2", "1.5:1"), claims(odds="3-2")),
    **dict.fromkeys(("3-2 3,4", "3,4 3-2", "3:2, roll 3,4"), claims(odds="3-2") | DICE),
    **dict.fromkeys(("3-2 -1", "3:2 (-1)"), claims(odds="3-2", drm=-1)),
    ">10-1": claims(odds=">10-1"),
}
AFTER_ATTACK = {
    **dict.fromkeys(("3-2", "3:2", "(3-2)", "3 to 2", "odds 3:2", "= 3-2"), claims(odds="3-2")),
    **dict.fromkeys(("3-2 4", "3-2 roll 4", "roll 4, 3-2", "4 (3:2)"), claims(odds="3-2") | {"dice": [4]}),
    **dict.fromkeys(("Dr, 4", "4 Dr", "Dr roll 4"), claims(result="Dr") | {"dice": [4]}),
    **{words: {"dice": [4]} for words in ("4", "(4)", "- 4", "DR 4")},
    "150%": claims(percent=150),
    "Dr 3-2": claims(result="Dr", odds="3-2"),
    "1:2 Ex": claims(odds="1-2", result="Ex"),
    "1 = 1/2ex": claims(result="1/2ex") | {"dice": [1]},
}


@pytest.mark.parametrize("words", AFTER_FIRE)
def test_numbers_after_fire(words):
    assert read("aslsk", f"F fires at C6 {words}") == [e("fire", "F", target="C6") | AFTER_FIRE[words]]


@pytest.mark.parametrize("words", AFTER_CLOSE_COMBAT)
def test_numbers_after_close_combat(words):
    fight = e("close-combat", "F", defenders="A")
    assert read("aslsk", f"F attacks A {words}") == [fight | AFTER_CLOSE_COMBAT[words]]


@pytest.mark.parametrize("words", AFTER_ATTACK)
def test_numbers_after_an_attack(words):
    assert read("1812", f"F1 attacks 0504 {words}") == [
        e("attack", "F1", target="0504") | AFTER_ATTACK[words]
    ]


def test_a_modifier_after_a_rally_is_a_claim():
    assert read("aslsk", "L rallies A 3,4 -1") == [e("rally", "A", leader="L") | DICE | claims(drm=-1)]


@pytest.mark.parametrize(
    ("game", "line", "says"),
    [
        ("aslsk", "F fires at C6 3:2", 'firepower and DRM as "6+1"'),
        ("aslsk", "F fires at C6 3/4", "not taken for dice"),
        ("aslsk", "F fires at C6 4-6-7", "not taken for dice"),
        ("aslsk", "F fires at C6 DR 6+1", "two dice, or a roll and its modifier"),
        ("aslsk", "F fires at C6 6+1 4+1", "twice"),
        ("aslsk", "F fires at G", "join in, or to stand for its hex"),
        ("aslsk", "F fires at C6 source dicebot 3,4", "give the dice before it"),
        ("aslsk", "F fights A 6+1", 'odds as "3-2"'),
        ("aslsk", "F fights A 3/2", "not taken for dice"),
        ("aslsk", "F fights A 3-0", "not odds"),
        ("aslsk", "L rallies A 6-1", "not taken for dice"),
        ("aslsk", "A rolls 5+1", "a roll and its modifier"),
        ("aslsk", "A rolls 3,4 +1", "a modifier, not a die"),
        ("aslsk", "A rolls 2,3 = 5", "a die or the total"),
        ("aslsk", "A rolls 2,3 (5)", "a die or the total"),
        ("aslsk", "F recovers M +1", "a modifier, not a die"),
        ("aslsk", "T start C5 (2+2)", "not taken for dice"),
        ("1812", "F1 attacks 0504 6+1", 'a strength as "attack 7"'),
        ("1812", "F1 attacks 0504 6 -2 +1", "a modifier, not a die"),
        ("1812", "F1 attacks 0504 +1", "a modifier, not a die"),
        ("1812", "F1 attacks 0504 roll -1", "a modifier, not a die"),
        ("1812", "F1 attacks 0504 attack 6 + 1", "a modifier, not a die"),
        ("1812", "F1 attacks 0504 1/2 Ex", "not taken for dice"),
        ("1812", "F1 attacks 0504 Dr 2", "a die roll or a result"),
        ("1812", "F1 attacks 0504 and F2", "join in, or to stand for its hex"),
        ("1812", "F1 F2 march 0304", "a plain move or a forced march"),
        ("1812", "F1 F2 march to 0304", "a plain move or a forced march"),
        ("1812", "F1 0304 march 2 (6)", "a die or a cost"),
        ("1812", "take back 12 ... 14", '"12, 14" or "12-14"'),
        ("1812", "take back 12 -> 14", '"12, 14" or "12-14"'),
        ("1812", "take back 12: 14", "a run or a reason"),
        ("1812", "take back 12: a slip; F1 0304", "another order, or part of the text"),
        ("1812", "F1 attacks 0504 4 source dicebot; F3 lost", "another order, or part of the text"),
        ("1812", "edit F1 hex 0304 because agreed; combat", "another order, or part of the text"),
        ("1812", "end resignation french", "the winner or the loser"),
        ("odd", "F1 attacks 0504 12:4", "a claim, or name the unit 12"),
        ("odd", "F1 attacks 0504 1/2", "a claim, or name the unit 1/2"),
    ],
)
def test_a_line_with_two_meanings_is_refused(game, line, says):
    with pytest.raises(OrderError, match=re.escape(says)):
        read(game, line)


def test_a_reason_may_hold_a_semicolon():
    assert read("1812", "take back 12: a slip; sorry") == [e("take-back", entries=[12], text="a slip; sorry")]
    assert read("1812", "note: next; F1 0304") == [e("note", text="next; F1 0304")]


def test_a_small_number_after_undo_is_refused():
    draft = GAMES["1812"]
    reader = OrderParser(draft.rules, draft.game, draft.entries)
    reader.follow(draft.game, 60, ())

    def taken_back(text):
        return [order["entries"] for line in lines_of([text]) for order in reader.orders(line)]

    with pytest.raises(OrderError, match="entry 2 or the last 2"):
        taken_back("undo 2")
    assert taken_back("undo 57; undo 2-3; undo entry 2; take back 2") == [[57], [2, 3], [2], [2]]


def recorded(scenario, orders):
    draft = Draft(loaded(scenario))
    interpreter = OrderInterpreter(draft)
    for line in lines_of([orders]):
        assert not any(taken.is_illegal for taken in interpreter.take(line))
    return draft.entries


def test_claimed_odds_and_firepower_are_judged_and_the_dice_stay_owed():
    """F1's 6 against R1's 6 is 1-1. F's 6 FP is doubled at the next hex."""
    for scenario, orders, right, wrong in (
        (campaign(), "F1 0304 0404; F1 attacks R1", "1:1", "3-2"),
        (firefight(map=hedge_map(hexsides={})), "PFPh; F fires at A", "12+0", "6+1"),
    ):
        entry = recorded(scenario, f"{orders} {right}")[-1]
        assert ("claims" in entry, "dice" in entry) == (True, False)
        *_, taken = OrderInterpreter(Draft(loaded(scenario))).take(TypedLine(1, f"{orders} {wrong}"))
        assert [fault.rule.code for _, fault in taken.faults] == ["claim-mismatch"]


def test_a_die_is_not_taken_into_an_id():
    scenario = firefight(("L-1", "american", "8-0", "D6"))
    with pytest.raises(OrderError, match="L-1, or L and a die"):
        recorded(scenario, "F rallies with L 1,2")


def test_a_march_of_0_is_not_a_march_of_2():
    with pytest.raises(OrderError, match="march"):
        recorded(campaign(), "F1 0304 march 0")


def starting_in(phase):
    return firefight(start={"phase": phase})


@pytest.mark.parametrize(
    ("phase", "orders", "says"),
    [
        (
            "movement",
            "F D5; G E6; A fires at D5",
            'first fire or final fire; for first fire, write "during 1"',
        ),
        ("movement", "F D5; A fires at D6", 'for final fire, write "american defensive-fire" before it'),
        ("prep-fire", "A fires at D6", "first fire or final fire"),
        ("prep-fire", "G E6; F fires at C6", "prep fire or advancing fire; for prep fire, take back"),
        ("movement", "G E6; rout; F fires at C6", "advancing fire or final fire"),
        ("advancing-fire", "F prep fires at C6", "it says prep fire, but"),
        ("defensive-fire", "A first fires at D6", "it would be final fire"),
        ("movement", "F D5; A final fires at D5", 'for final fire, write "defensive-fire" before it'),
    ],
)
def test_a_heading_does_not_change_the_kind_of_fire(phase, orders, says):
    with pytest.raises(OrderError, match=re.escape(says)):
        recorded(starting_in(phase), orders)


@pytest.mark.parametrize(
    ("phase", "orders", "heading"),
    [
        ("rally", "F prep fires at C6", "prep-fire"),
        ("movement", "F D5; G E6; A final fires at D5", "defensive-fire"),
        ("defensive-fire", "F fires at C6", "advancing-fire"),
    ],
)
def test_a_heading_is_supplied_for_fire_of_one_kind(phase, orders, heading):
    assert recorded(starting_in(phase), orders)[-2] == e("phase", phase=heading, side="american", turn=1)


def test_first_fire_by_name_interrupts_the_move():
    entries = recorded(starting_in("movement"), "F D5; G E6; A first fires at D5")
    assert entries[-1] == e("fire", "A", target="D5", during=1)


def test_a_move_of_an_earlier_mailing_is_not_overlooked(write, run, tmp_path):
    """The mover's latest mailing holds only the dice of the first shot at him."""
    logs = {side: tmp_path / f"{side}.json" for side in ("american", "german")}

    def mail(sender, receiver):
        letter = tmp_path / "letter.eml"
        letter.unlink(missing_ok=True)
        assert run("send", logs[sender], "--key", tmp_path / f"{sender}.key", "-o", letter).exit_code == 0
        assert run("receive", logs[receiver], letter, "--key", tmp_path / f"{receiver}.key").exit_code == 0

    def play(side, orders):
        return run("play", logs[side], write(orders, "orders.txt"))

    scenario = starting_in("movement")
    scenario["map"]["terrain"]["stone-building"] = ["H6"]
    scenario["options"] = {"elr": {"american": 3, "german": 3}}
    scenario["units"][0]["hex"] = "H7"
    scenario["units"].append({"id": "K", "side": "german", "counter": "2-3-7", "hex": "H1"})
    run("new", write(scenario, "scenario.json"), "-o", logs["american"])
    for side in logs:
        run("join", logs["american"], "--side", side, "--key", tmp_path / f"{side}.key")
    logs["german"].write_bytes(logs["american"].read_bytes())
    assert play("american", "F H6 assault; G E6; L E7").exit_code == 0
    mail("american", "german")
    assert play("german", "K first fires at H6").exit_code == 0  # 1 FP at +3, which can do no more than pin
    mail("german", "american")
    mail("american", "german")
    before = logs["german"].read_bytes()
    number = next(n for n, each in enumerate(json.loads(before)["entries"], 1) if each.get("units") == "G")

    result = play("german", "A fires at E6")
    assert (result.exit_code, logs["german"].read_bytes()) == (2, before)
    assert f'"during {number}"' in result.output
    assert '"american defensive-fire"' in result.output
