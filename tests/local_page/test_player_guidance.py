"""What the player's screen tells a newcomer to do by mail, and what it keeps him from doing."""

import base64
import json
import os

from tests.support.clicking import Screen, said, screen_of, sent, text_of
from tests.support.games import formation
from tests.support.mail_players import command, firefight, skirmish, start


def dropped(screen, name, data, **more):
    return screen.change("play-receive", mail=name, contents=base64.b64encode(data).decode(), **more)


def test_it_says_when_to_pass_and_when_to_send(folder):
    american, german = map(screen_of, start(folder, firefight(proved_dice=True)))
    assert "american begins" in german.panel("status")
    american.play("A C5 C4")
    assert "press “Next phase”" in american.panel("status")
    american.play("pass")  # defensive fire is the German's
    assert "Now send the mail" in american.panel("status")
    german.change("play-receive", mail=sent(american))
    assert "You can answer his moves" in german.panel("status")
    german.play("pass")  # advancing fire is the American's
    assert "Now send the mail" in german.panel("status")


def test_what_the_opponent_owes_is_left_to_him(folder):
    units = [formation("F1", "0202"), formation("F2", "0202"), formation("R1", "0203")]
    french, russian = map(screen_of, start(folder, skirmish("Ex", units=units, proved_dice=True)))
    french.play("combat; F1 F2 attack 0203")
    status = russian.change("play-receive", mail=sent(french))["panels"]["status"]
    assert "Now send the mail" in text_of(status)
    assert "data-units" not in status
    russian.click("0202")
    assert (russian.offers, russian.click("0201")) == ([], "")
    status = french.change("play-receive", mail=sent(russian))["panels"]["status"]
    assert "press “Select”" in status


def test_an_order_that_could_not_be_sent_is_played_only_by_force(folder):
    players = start(folder, skirmish())
    french = screen_of(players[0])
    french.play("F3 0802")
    sent(french)
    before = players[0].entries
    assert "Not yet" in french.change("play-order", line="F1 0201")["preview"]["panel"]
    assert players[0].entries == before
    french.play("F1 0201", force=True)
    assert "This takes back F1 -> 0201" in text_of(french.preview("undo")["panel"])
    assert 'id="undo"' not in french.play("undo")["panels"]["ways"]  # the next would be one that was sent


def test_the_invitation_is_downloaded_and_comes_back_leaving_no_copy(folder):
    (folder / "scenario.json").write_text(json.dumps(skirmish()), "utf-8")
    command("new", "scenario.json", "-o", "game.json")
    screen = Screen("game.json")
    assert "join it before" in screen.client.ask("play-file", path="game.json")["refused"][0]
    screen.change("play-join", role="french")
    assert "refused" in screen.client.ask("play-file", path="game.key")
    his = folder.parent / "his.json"
    his.write_bytes(screen.client.request("play-file", query_string={"path": "game.json"}).data)
    command("join", his, "--side", "russian", "--key", folder.parent / "his.key")

    names = set(os.listdir())
    assert not dropped(screen, "game.json", his.read_bytes())["is_old"]
    assert "It is your move" in screen.panel("status")
    assert dropped(screen, "game.json", his.read_bytes())["is_old"]
    assert said(dropped(screen, "../letter.txt", b"Dear Al")).startswith("letter.txt holds no mailing")
    assert screen.change("play-receive", mail="a.eml", contents="é")["failed"]
    assert set(os.listdir()) == names


def test_orders_that_are_set_aside_can_be_given_again(folder):
    french, russian = map(screen_of, start(folder, skirmish()))
    french.play("F1 0201; undo; F3 0802")
    mail = sent(russian, as_is=True)
    assert french.change("play-receive", mail=mail, set_aside=True)["again"] == "F3 -> 0802"


def test_a_mail_is_told_as_text_and_names_no_order_to_type(folder):
    french, russian = map(screen_of, start(folder, skirmish()))
    french.play('note "<b>hello</b>"; edit F3 hex 0802 because "a slip"')
    account = russian.change("play-receive", mail=sent(french))["account"]
    assert "&lt;b&gt;hello" in account
    assert "to refuse, press “Protest”" in account
    assert "seals:" not in account


def test_first_fire_is_by_those_that_can_and_is_shaded_only_within_range(folder):
    scenario = firefight("A 6-6-6 C8", "GC 2-2-8 C1", "G 2-2-8 I8", proved_dice=True)
    scenario["units"].append(
        {"id": "GUN", "side": "german", "counter": "at-75l", "carried_by": "GC", "facing": "south-east"}
    )
    american, german = map(screen_of, start(folder, scenario))
    american.play("A D7 E7; pass")
    german.change("play-receive", mail=sent(american))
    german.click("I8")
    assert set(german.shaded) == {"E7"}  # a 2-2-8 reaches four hexes, and D7 is five away
    german.pick(units=["GC", "GUN"])
    assert german.click("E7") == "GUN fires at E7 during 3"


def test_after_a_resignation_it_is_nobodys_move(folder):
    french, russian = map(screen_of, start(folder, skirmish()))
    assert "This gives up the game" in french.preview("french resigns")["panel"]
    french.play("french resigns")
    russian.change("play-receive", mail=sent(french))
    for screen in (french, russian):
        assert "russian wins" in screen.panel("status")
        assert "'s move" not in screen.panel("status")
