"""The player's screen shows nothing of a secret set-up, not even to its owner."""

import json
import re

import pytest

from tests.support.clicking import screen_of, sent, text_of
from tests.support.mail_players import firefight, start

# C is in D2 and faces south-west. Its ways to D5 and I8 begin D3, and that to F3 begins E3.
GIVEAWAYS = re.compile(r"\b(?:D2|D3|E3)\b|south.west|\d+ hexes|range \d|\d+ MF|\d x \d")


def leaks(*answers):
    return GIVEAWAYS.findall(text_of(json.dumps(answers)))


@pytest.fixture
def players(folder):
    scenario = firefight("A 6-6-6 C8", proved_dice=True)
    scenario["units"] += [
        {"id": "C", "side": "german", "counter": "2-2-8", "setup": {"hexes": ["C2", "D2", "E2"]}},
        {"id": "GUN", "side": "german", "counter": "at-75l", "carried_by": "C"},
    ]
    scenario["map"]["terrain"] = {"woods": ["C2", "D2", "E2"]}
    american, german = start(folder, scenario)
    screen = screen_of(german)
    screen.pick(units=["C"])
    screen.click("D2")
    line = screen.pick(settings={"hidden": True, "facing": "south-west"})
    assert line == "C sets up D2 hidden facing south-west"
    screen.play()
    assert german.entries[-1]["type"] == "secret"
    american.receive(sent(screen))
    return american, screen


def received(players, orders="", *entries):
    american, german = players
    american.play(orders, "--force")
    american.add(*entries)
    american.send("--force")
    return german.change("play-receive", mail="american/turn.eml")


def test_his_orders_are_judged_from_the_true_place_and_show_nothing_of_it(players):
    german, served = players[1], [received(players, "A C7; pass")]
    assert "Hidden C" in german.panel("ways")
    german.pick(units=["C", "GUN"], order="fire")
    assert german.click("C7").startswith("GUN final fires at C7")
    assert "Legal" in german.told
    served += german.choice["preview"], german.choice["drawing"], german.choice["line"]
    served += map(german.preview, ("GUN fires at I8", "C fires at I8", "GUN fires at I1", "C to I8"))
    assert leaks(served) == []
    assert 'data-unit=\\"GUN' not in json.dumps(served)


def test_no_route_or_distance_is_shown(players):
    received(players, "german movement")
    german = players[1]
    german.change("play-receive", accept=True)
    previews = [german.preview(line) for line in ("C to I8", "C I8", "C to F3", "C F3", "GUN fires at I1")]
    assert "Not legal" in previews[1]["panel"]
    assert "not-adjacent" in previews[1]["panel"]
    assert leaks(previews, german.play("C to F3", force=True), german.preview("undo")) == []


@pytest.mark.parametrize(
    "entry",
    [
        {"type": "move", "units": "C", "path": ["I8"]},
        {"type": "move", "units": "C", "to": "I8"},
        {"type": "edit", "units": "C", "set": {"status": "broken"}, "reason": "x"},
    ],
    ids=["path", "route", "edit"],
)
def test_the_opponent_cannot_draw_it_out_by_an_order_for_the_unit(players, entry):
    german, receipt = players[1], received(players, "", entry)
    assert "only its own side can name it" in german.panel("status")
    assert leaks(receipt, german.change("play-receive", accept=True)) == []
    assert "opens your secret" not in german.panel("mail")


def test_the_protest_that_makes_an_order_void_comes_first(players):
    status = received(players, "", {"type": "fire", "units": "A", "target": "D2", "dice": [1, 1]})["panels"][
        "status"
    ]
    protests = re.findall(r'data-line="(protest [^"]*)"', status)
    assert protests[0] == "protest 5 proposal"
    assert len(protests) > 1
    players[1].play(protests[0])
    assert "opens your secret" not in players[1].panel("mail")
    players[0].receive(sent(players[1]), status=None)
    assert "reveal" not in [entry["type"] for entry in players[0].entries]


def test_he_is_told_before_a_mail_opens_his_secret(players):
    received(players, "A C7; pass")
    german = players[1]
    assert "opens your secret" not in german.panel("mail")
    german.play("GUN final fires at C7")
    assert re.search(r"opens your secret: .* C.* set up\. Make the mail", german.panel("mail"))
    assert "set up in D2" in players[0].receive(sent(german))
