"""A player at the screen signs nothing that he has not written or been shown."""

import json
import shutil
import threading
from pathlib import Path

import pytest

import verifier
from tests.support.clicking import Screen, said, screen_of, sent, text_of
from tests.support.local_page import PageClient
from tests.support.mail_players import command, skirmish, start
from tests.support.reviews import Referee
from verifier.local_page.player import kept_game

PADDING = [{"type": "note", "text": "Good luck!"}] * 12


def entries_of(path):
    return json.loads(Path(path).read_text("utf-8"))["entries"]


def mail_panel(screen):
    return screen.post("play-position")["panels"]["mail"]


@pytest.fixture
def players(folder):
    """Russian has mailed an edit, which is entry 5, and has added its acceptance to his own copy."""
    french, russian = start(folder, skirmish(proved_dice=True))
    french.post(russian, "F3 0802")
    russian.play('edit F1 hex 0101 because "x"')
    russian.send()
    russian.add({"type": "accept", "entries": [5]}, *PADDING)
    return french, russian


@pytest.mark.parametrize("is_given", [False, True])
def test_what_nobody_signed_is_set_aside_when_a_key_first_meets_a_log(players, is_given):
    french, russian = players
    shutil.copy(russian.log, "french/his.json")
    screen = Screen("french/his.json", PageClient(key=french.key if is_given else None))
    assert "13 entries that nobody has signed" in screen.panel("mail")
    assert screen.change("play-send", as_is=True)["failed"]
    assert not screen.preview("F3 0803")["can_play"]
    answer = screen.change("play-use-key", key="" if is_given else "french/my.key")
    assert "his.aside-1.txt" in said(answer)
    assert Path("french/his.aside-1.txt").read_text("utf-8").startswith("accept 5\n")
    assert entries_of(screen.path) == russian.entries[:6]
    assert "Entry 5 needs your word" in screen.panel("status")


def test_his_own_first_orders_under_a_given_key_are_not_taken_for_anothers(folder):
    french, _ = start(folder)
    shutil.copy(french.log, "copy.json")
    Screen("copy.json", PageClient(key=french.key)).play("F3 0802")
    sent(Screen("copy.json", PageClient(key=french.key)))
    assert verifier.check("copy.json").position["units"]["F3"]["hex"] == "0802"


@pytest.mark.parametrize("role", ["french", "referee"])
def test_a_join_after_play_began_adopts_nothing_not_even_before_another_join(folder, players, role):
    command("join", players[1].log, "--referee", "--key", folder.parent / "second.key")
    shutil.copy(players[1].log, "his.json")
    Screen("his.json").change("play-join", role=role)
    assert [each["type"] for each in entries_of("his.json")[5:]] == ["seal", "join", "join"]
    assert verifier.check("his.json").seals["intact"]


def test_a_referee_seals_no_ruling_that_a_player_appended(folder):
    french, russian, referee = start(folder, referee=True)
    french.post(russian, "F2 to 0101", "--force", status=1)
    french.add({"type": "ruling", "action": "waive", "entry": 4, "code": "no-route"}, *PADDING)
    shutil.copy(french.log, "referee/disputed.json")
    screen = Screen("referee/disputed.json", PageClient(key=referee.key))
    ruling = {"entry": 4, "code": "no-route", "action": "uphold"}
    assert "needs a key" in Referee(screen.client, screen.path).post("rule", **ruling)["refused"][0]
    screen.change("play-use-key", key="")
    assert "nothing new to seal" in said(screen.change("play-send"))


@pytest.mark.parametrize(
    "entry",
    [
        {"type": "accept", "entries": [5]},
        {"type": "agree", "entry": 5},
        {"type": "ruling", "action": "rewind", "entry": 3},
        {"type": "end", "reason": "resignation"},
        {"type": "edit", "units": "F2", "set": {"hex": "0101"}, "reason": "x"},
        {"type": "take-back", "entries": [3, 7]},
        {"type": "roll", "dice": [6]},
    ],
    ids=lambda entry: entry["type"],
)
def test_all_that_a_replaced_log_would_have_him_sign_is_by_the_button(players, entry):
    french, russian = players
    french.write([*russian.entries[:6], {"type": "move", "units": "F1", "path": ["0201"]}, entry, *PADDING])
    form = mail_panel(screen_of(french)).partition('id="send"')[2].partition("Make the mail")[0]
    assert '<li class="finding warning"><span class="number">8</span>' in form
    assert "Send only if you wrote entry 8 yourself" in form
    assert form.count("Good luck!") == 12
    assert "<summary>12 notes</summary>" in form
    if entry["type"] == "accept":
        assert '7 F1 -> 0201 8 accept 5 entry 5 is: edit F1 hex 0101 because "x"' in text_of(form)


def test_he_can_set_aside_what_he_did_not_write(folder, players):
    french, russian = players
    shutil.copy(russian.log, folder / "not joined.json")
    assert Screen("not joined.json").change("play-set-aside")["failed"]
    shutil.copy(russian.log, french.log)
    assert "Entry 5 needs your word" in text_of(
        screen_of(french).change("play-set-aside")["panels"]["status"]
    )
    assert french.entries == russian.entries[:6]


def test_an_order_that_he_has_undone_is_not_listed(folder):
    screen = screen_of(start(folder)[0])
    screen.play("F3 0802; undo; F1 0201")
    assert "afterwards: 5 F1 -> 0201 Make the mail" in screen.panel("mail")


def test_what_a_join_accepts_is_shown_before_it(folder):
    Path("scenario.json").write_text(json.dumps(skirmish(proved_dice=False)), "utf-8")
    command("new", "scenario.json", "-o", "game.json")
    orders = 'edit R1 hex 0101 because "x"\nF3 to 0106\nruling amend {"turns": 1}\n' + 'note "."\n' * 12
    command("play", "game.json", "--force", text=orders)
    command("join", "game.json", "--side", "french", "--key", folder.parent / "his.key")
    shutil.copy("game.json", "mine.json")
    screen = Screen("mine.json")
    shown = screen.client.version(screen.path)
    terms = text_of(mail_panel(screen).partition("Join the game</button>")[0])
    assert "Entry 1 is taken on trust: R1" in terms
    assert "Entry 2 breaks a rule: F3 cannot reach 0106" in terms
    assert "turns: 1" in terms
    assert "roll their own dice" in terms
    command("play", "mine.json", text='note "more"')
    assert "changed by something else" in said(screen.change("play-join", role="russian", version=shown))


def test_a_key_that_turned_up_in_the_folder_is_not_offered_as_his(folder, monkeypatch):
    french, _ = start(folder)
    shutil.copytree(french.folder, "unzipped")
    assert 'class="primary" data-do="use-key"' in mail_panel(Screen("unzipped/game.json"))
    monkeypatch.setenv("VERIFIER_HOME", str(folder.parent / "another computer"))
    before, _, folded = mail_panel(Screen("unzipped/game.json")).partition('<details id="keys-found">')
    assert "use-key" not in before
    assert "never one that came by mail" in folded.partition("use-key")[0]
    assert 'class="primary" data-do="use-key"' not in folded


def test_an_amendment_is_shown_whole_beside_its_button(folder):
    french, russian = start(folder)
    rows = {str(die): ["De"] for die in range(1, 7)}
    patch = {"title": "x" * 150, "tables": {"combat": {"rows": rows}}, "options": None}
    french.add({"type": "ruling", "action": "amend", "scenario": patch, "text": "a typo"})
    french.send()
    screen = screen_of(russian)
    screen.change("play-receive", mail="french/turn.eml")
    changes = [f'tables / combat / rows / {die}: ["De"]' for die in range(1, 7)]
    changes += f'title: "{"x" * 150}"', "options: removed"
    question = screen.panel("status").partition("Agree")[0]
    screen.play("agree 3")
    assert [each for each in changes if each not in question or each not in screen.panel("mail")] == []


def test_no_file_of_anothers_blocks_his_mail_or_is_replaced_by_it(folder):
    french, russian = start(folder)
    french.post(russian, "F3 0802")
    (russian.folder / "game-mailing-2.eml").write_bytes(b"Subject: hello\n\nhello\n")
    shutil.copy(french.mail, russian.folder / "game-mailing-2-2.eml")
    screen = screen_of(russian)
    assert Path(sent(screen, as_is=True)).name == Path(sent(screen)).name == "game-mailing-2-3.eml"
    assert (russian.folder / "game-mailing-2-2.eml").read_bytes() == french.mail.read_bytes()


@pytest.mark.parametrize("route", ["play", "play-ready"])
def test_others_need_not_wait_while_a_log_is_replayed(folder, monkeypatch, route):
    screen, were_free, build = screen_of(start(folder)[0]), [], kept_game.KeptGame

    def try_the_lock():
        were_free.append(screen.client.folder.changing.acquire(blocking=False))
        screen.client.folder.changing.release()

    def watched(*arguments):
        other = threading.Thread(target=try_the_lock)
        other.start()
        other.join()
        return build(*arguments)

    monkeypatch.setattr(kept_game, "KeptGame", watched)
    screen.client.request(route, query_string={"path": screen.path})
    assert were_free == [True]
