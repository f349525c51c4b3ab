"""The player's screen in a real browser."""

import json

import pytest

from tests.support.games import formation
from tests.support.mail_players import checked, firefight, skirmish

pytestmark = pytest.mark.browser

_ON_SCREEN = """(name) => {
  scrollTo(0, 0);
  const centre = new DOMPoint(...JSON.parse(data.textContent).centres[name]);
  const { x, y } = centre.matrixTransform(map.getScreenCTM());
  return [x, y];
}"""
_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def settle(page):
    page.wait_for_selector('body:not([aria-busy="true"])')


def press(page, *selectors):
    for selector in selectors:
        page.click(selector)
        settle(page)


def order(page, *hexes, line):
    for name in hexes:
        page.mouse.click(*page.evaluate(_ON_SCREEN, name))
        settle(page)
    assert page.input_value("#line") == line
    press(page, "#play")
    assert page.input_value("#line") == ""


def mail(sender, receiver):
    """Gives what the receiver is told."""
    press(sender, "#send button")
    with sender.expect_download() as download:
        sender.click("#download")
    press(sender, "#close")
    receiver.evaluate(_DROP, [download.value.suggested_filename, download.value.path().read_bytes().decode()])
    told = receiver.wait_for_selector("#told[open] #account").inner_text()
    press(receiver, "#close")
    return told


def test_a_whole_game_by_mail_between_two_folders(visit, folder):
    placed = {"id": "R1", "side": "russian", "type": "infantry", "strength": 2, "movement": 3}
    units = [
        formation("F1", "0201"),
        formation("F2", "0103"),
        placed | {"setup": {"hexes": ["0203", "0606"]}},
    ]
    (folder / "duel.json").write_text(json.dumps(skirmish("Dr", units=units, turns=1)), "utf-8")
    french = visit("play?path=duel.json")
    french.fill("#output", "game")
    french.click("text=Start the game")
    press(french, "#by-mail summary", "#join button", "#close")
    assert "Invite your opponent" in french.inner_text("#next")

    (other := folder.parent / "other").mkdir()
    with french.expect_download() as invitation:
        french.click("#invitation")
    invitation.value.save_as(other / invitation.value.suggested_filename)
    russian = visit("play?path=game.json", path=other, viewport={"width": 390, "height": 800})
    press(russian, "#join button", "#close", "#ways button:has-text('R1')")
    order(russian, "0203", line="R1 sets up 0203")
    mail(russian, french)

    order(french, "0201", "0101", line="F1 -> 0101")
    press(french, "#undo")
    order(french, line="undo")
    order(french, "0201", "0202", line="F1 -> 0202")
    press(french, "#next-phase")
    order(french, line="pass")
    order(french, "0202", "0203", "0103", line="F1 F2 attack 0203")
    assert "(proved)" in mail(french, russian)

    press(russian, "#owed button")
    order(russian, "0304", line="R1 retreats 0304")
    mail(russian, french)
    order(french, "0202", "0203", line="F1 advances 0203")
    french.fill("#line", "end turn")
    french.press("#line", "Enter")
    settle(french)
    mail(french, russian)
    press(russian, "#end-turn")
    order(russian, line="end turn")
    mail(russian, french)

    assert "The game is over" in french.inner_text("#status")
    reports = [checked(each / "game.json") for each in (folder, other)]
    assert [each["verdict"] for each in reports] == ["legal", "legal"]
    assert reports[0]["digest"] == reports[1]["digest"]
    assert reports[0]["position"]["units"]["F1"]["hex"] == "0203"
    assert reports[0]["dice"] == {"proved": 1, "typed": 0}


def test_a_loss_is_chosen_by_ticking(visit, folder):
    units = [formation("F1", "0202"), formation("F2", "0103"), formation("R1", "0203")]
    attack = {"type": "attack", "units": ["F1", "F2"], "target": "0203", "dice": [1]}
    entries = [{"type": "phase", "phase": "combat"}, attack]
    log = {"version": 1, "scenario": skirmish("Ex", units=units), "entries": entries}
    (folder / "game.json").write_text(json.dumps(log), "utf-8")
    page = visit("play?path=game.json")
    press(page, "#owed button", "#unit-F2")
    order(page, line="F2 lost")


def test_by_the_keyboard_with_typed_dice_and_a_change_on_disk(visit, folder):
    log = {
        "version": 1,
        "scenario": firefight("A 6-6-6 C4", "G 4-6-7 C1", start={"phase": "prep-fire"}),
        "entries": [],
    }
    (folder / "game.json").write_text(json.dumps(log), "utf-8")
    page = visit("play?path=game.json")
    page.select_option("#stack", "C4")
    page.select_option("#place", "C1")
    settle(page)
    order(page, line="A fires at C1")
    press(page, "[name=die-0][value='6']", "[name=die-1][value='5']")
    order(page, line="roll 6,5")
    assert checked(folder / "game.json")["dice"]["typed"] == 1

    page.fill("#line", "A fires at C1")
    page.wait_for_selector("#preview :text('Not legal')")
    (folder / "game.json").write_text(json.dumps(log), "utf-8")
    page.wait_for_selector("#preview :text('✓ Legal')")
