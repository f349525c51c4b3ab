"""Play by mail on the player's screen."""

import email
import json
import shutil

import pytest

import verifier
from tests.support.clicking import Screen, said, screen_of, sent, text_of
from tests.support.local_page import PageClient
from tests.support.mail_players import command, firefight, skirmish, start
from verifier.local_page.player.wording import BUTTONS
from verifier.text.recourse import Recourse


@pytest.fixture
def players(folder):
    return start(folder, skirmish("De", proved_dice=True))


def test_joining_makes_a_key_under_a_new_name_and_remembers_it(folder):
    (folder / "scenario.json").write_text(json.dumps(skirmish()), "utf-8")
    (folder / "game.key").write_text("another game's")
    Screen("scenario.json").post("play-new", output="game.json")
    screen = Screen("game.json")
    assert "game-2.key: keep a copy, and never send it" in said(screen.change("play-join", role="french"))
    assert (folder / "game.key").read_text() == "another game's"
    assert "Invite your opponent" in screen.panel("status")
    assert "russian has not joined" in command("send", "game.json", status=2)  # so it has found the key
    secret = json.loads((folder / "game-2.key").read_text())["private_key"]
    assert secret not in screen.client.screen("play", path="game.json")
    assert "no mail has been made" in screen.client.ask("play-mail", path="game-2.key")["refused"][0]


def test_a_key_that_is_given_may_lie_outside_the_folder(folder):
    (folder / "scenario.json").write_text(json.dumps(skirmish()), "utf-8")
    command("new", "scenario.json", "-o", "game.json")
    command("join", "game.json", "--side", "russian", "--key", "his.key")
    screen = Screen("game.json", PageClient(key=folder.parent / "my.key"))
    screen.change("play-join", role="french")
    screen.play("F3 0802")
    sent(screen)
    assert (folder.parent / "my.key.record").exists()
    assert verifier.check("game.json").seals["mailings"][0]["signer"] == "french"


def test_a_key_beside_a_log_that_has_moved_is_used_only_once_he_says_so(folder, players):
    shutil.copytree(players[0].folder, folder / "moved")
    screen = Screen("moved/game.json")
    assert "I am french" in screen.panel("mail")
    assert "join it first" in said(screen.change("play-send"))
    assert screen.change("play-use-key", key="scenario.json")["failed"]
    screen.change("play-use-key", key="moved/my.key")
    assert "you are french" in screen.panel("status")


def test_the_dice_come_with_the_answer_and_no_preview_shows_them(players):
    french, russian = map(screen_of, players)
    french.play("combat; F1 attacks 0203")
    assert 'name="die-0"' not in french.post("play-position")["panels"]["status"]
    mail = sent(french, to="ivan@example.org", **{"from": "Ann <ann@example.org>"})
    assert "russian 's move" in french.panel("status")
    download = french.client.request("play-mail", query_string={"path": french.path})
    assert "attachment; filename=game-mailing-1.eml" in download.headers["Content-Disposition"]
    assert email.message_from_bytes(download.data)["To"] == "ivan@example.org"

    command("receive", players[1].log, mail, "--no-key")
    before = players[1].log.read_bytes()
    assert "give the dice" in russian.panel("status")
    assert "press “Give the dice” first" in russian.preview("pass")["panel"]
    assert players[1].log.read_bytes() == before
    assert not players[1].key.with_suffix(".key.record").exists()
    assert "R1 is eliminated" in said(russian.change("play-receive"))
    assert "R1 is eliminated" in said(french.change("play-receive", mail=sent(russian)))
    assert players[0].entries == players[1].entries
    assert players[0].report.verdict == "legal"


def test_a_proposal_is_accepted_or_protested(players):
    french, russian = map(screen_of, players)
    french.play('edit F3 hex 0802 because "a slip"')
    answer = russian.change("play-receive", mail=sent(french))
    assert "press “Accept”" in said(answer)
    assert "--" not in said(answer)
    assert 'data-line="protest 3 proposal"' in answer["panels"]["status"]
    assert "needs your word" not in text_of(russian.play("protest 3 proposal")["panels"]["status"])
    french.change("play-receive", mail=sent(russian))
    assert players[0].report.position["units"]["F3"]["hex"] == "0801"

    french.play('edit F3 hex 0802 because "please"')
    russian.change("play-receive", mail=sent(french))
    assert "you accept entry" in said(russian.change("play-receive", accept=True))
    sent(russian)
    assert players[1].report.verdict == "legal"
    assert players[1].report.position["units"]["F3"]["hex"] == "0802"


def test_an_error_holds_the_dice_back(players):
    french, russian = map(screen_of, players)
    french.play("F3 to 0106; combat; F1 attacks 0203", force=True)
    status = russian.change("play-receive", mail=sent(french))["panels"]["status"]
    assert 'data-line="protest 3 ' in status
    assert "Accept, and give the dice" in status
    assert not any("dice" in entry for entry in players[1].entries)
    russian.change("play-receive", accept=True)
    assert "proof" in players[1].entries[-1]


def test_a_refusal_names_the_button_that_overrides_it(players):
    french, russian = map(screen_of, players)
    empty = french.change("play-send")
    assert (empty["unless"], said(empty).endswith("press “Send it as it is”")) == ("as_is", True)
    assert "not a mail address" in said(french.change("play-send", as_is=True, to="ivan"))
    mail = sent(french, as_is=True)
    assert sent(french) == mail
    russian.play('note "too soon"')
    assert russian.change("play-receive", mail=mail)["unless"] == "set_aside"
    assert "aside-1.txt" in said(russian.change("play-receive", mail=mail, set_aside=True))


def test_only_a_mail_in_the_folder_is_received(folder, players):
    french, russian = map(screen_of, players)
    outside = shutil.move(sent(french, as_is=True), folder.parent / "outside.eml")
    before = players[1].log.read_bytes()
    for name in ("../outside.eml", str(outside), "french/my.key"):
        assert russian.change("play-receive", mail=name)["failed"]
    assert players[1].log.read_bytes() == before


def test_first_fire_at_a_mailed_move(folder):
    american, german = map(screen_of, start(folder, firefight(proved_dice=True)))
    american.play("A C5 C4; pass")
    german.change("play-receive", mail=sent(american))
    german.click("C1")
    assert set(german.shaded) == {"C5", "C4"}
    assert german.click("C5") == "G fires at C5 during 3"
    assert "FFNAM" in german.told
    german.pick(order="fire", steps=[])
    assert german.click("C4") == "G final fires at C4"
    assert "FFNAM" not in german.told


def test_every_recourse_has_its_words_on_the_page():
    assert set(BUTTONS) == set(Recourse)
    assert [words for words in BUTTONS.values() if "--" in words or "verifier" in words] == []


def test_what_a_user_wrote_is_never_reworded_and_decides_no_verdict(players):
    french, russian = map(screen_of, players)
    note = "warning: on trust: use --force, or add --accept"
    told = text_of(french.preview(f'note "{note}"')["panel"])
    assert told == f'✓ Legal 3. note "{note}"'
    french.play(f'F3 0802; note "{note}"')
    assert note in said(russian.change("play-receive", mail=sent(french)))


def test_a_forced_order_does_not_spoil_the_next(players):
    french = screen_of(players[0])
    french.play("F3 to 0106", force=True)
    assert "✓ Legal" in text_of(french.preview("F1 0201")["panel"])
    assert french.play("F1 0201")["played"] == 1


def test_to_accept_a_referee_accepts_nothing_else(folder, players):
    french, russian = players
    command("join", french.log, "--referee", "--key", folder / "second.key")
    french.play('edit R2 hex 0101 because "x"; F3 to 0106; combat; F1 attacks 0203', "--force")
    french.send("--force")
    screen = screen_of(russian)
    refusal = screen.change("play-receive", mail="french/game.json", accept=True)
    assert said(refusal).endswith("press “Accept the referee”")
    answer = screen.change("play-receive", mail="french/game.json", accept=True, **{refusal["unless"]: True})
    assert russian.entries == french.entries
    assert "needs your word" in answer["panels"]["status"]
    assert "breaks a rule" in answer["panels"]["status"]
