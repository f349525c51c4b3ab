"""The site: what each game's page says that the audit found, and the links between them."""

import html
import re

import pytest
from playwright.sync_api import expect

from tests.support.games import formation
from tests.support.mail_players import skirmish, start
from tests.support.tournaments import EDIT, RESIGNS, duel, fair
from verifier.checking import audit_codes
from verifier.findings import Rule
from verifier.tournament.reading import GameSummariser

LONG = "Wolfeschlegelsteinhausenbergerdorff" * 2
DICE = fair(14, 1)
FORK = {"a": duel([*DICE, 1], "North", "South", RESIGNS), "b": duel([*DICE, 2])}


def heading_of(path):
    header = path.read_text("utf-8").partition("<header>")[2].partition("</header>")[0]
    return [html.unescape(words) for words in re.findall(r'class="verdict [^>]*>\S ([^<]*)', header)]


@pytest.fixture
def headings(audit, tmp_path):
    """The verdicts at the head of each page, by its file's name."""

    def ask(*options, **games):
        audit("--html", tmp_path / "site", *options, **games)
        return {path.name.rpartition("-")[0]: heading_of(path) for path in tmp_path.glob("site/games/*.html")}

    return ask


def test_both_copies_of_a_forked_game_say_so_until_one_is_gone(headings, tmp_path):
    assert headings(**FORK, c=duel([1], "East", "West")) == {
        "a": ["forked", "no result"],
        "b": ["forked", "not counted"],
        "c": ["legal"],
    }
    (tmp_path / "cup/b.json").unlink()
    assert headings()["a"] == ["legal"]


def test_every_finding_across_games_is_in_a_heading(headings, write):
    assert sum(isinstance(each, Rule) for each in vars(audit_codes).values()) == 5  # the fork is above
    shared = fair(24, 2)
    found = headings(a=duel(shared), b=duel(shared[:20]), c=duel([1, *shared], "East", "West"))
    assert (found["a"], found["c"]) == (["shared dice"], ["shared dice"])
    assert found["b"] == ["copy", "not counted"]
    official = write(skirmish(units=[formation("F1", "0101")]), "official.json")
    roster = write("North,3f2a-91c0-77de-0b14-c5a9-e803", "roster.csv")
    found = headings("--scenario", official, "--roster", roster)
    assert found["a"] == ["other scenario", "roster mismatch", "shared dice"]


def test_a_result_that_does_not_count_and_uneven_dice_are_in_the_heading(headings):
    won = duel([], "East", "West", EDIT, {"type": "end", "reason": "completed", "winner": "french"})
    found = headings(a=won, b=duel([6] * 60, None))
    assert found == {"a": ["incomplete", "no result"], "b": ["legal", "uneven dice"]}


def test_sealed_games_that_are_late_copied_or_altered(headings, seeded_mail, tmp_path):
    french, russian = start(tmp_path / "post")
    earlier = russian.value
    french.post(russian, "combat; F1 attacks 0203")
    russian.post(french)
    found = headings("--deadline", 1, "--as-of", "2031-01-01", a=french.log, b=earlier)
    assert found == {"a": ["legal", "overdue"], "b": ["not counted", "overdue"]}
    altered = french.value
    next(entry for entry in altered["entries"] if entry["type"] == "attack")["units"] = ["F2"]
    found = headings(b=altered)
    assert found["a"] == ["legal", "a copy differs"]  # nobody can spoil a sealed game by himself
    assert found["b"] == ["illegal", "forked", "not counted"]


def test_a_page_has_no_verdict_until_the_audit_has_finished(write, tmp_path):
    (tmp_path / "site/games").mkdir(parents=True)
    summary = GameSummariser(str(tmp_path), site=str(tmp_path / "site")).read(str(write(duel([1]))))
    assert heading_of(tmp_path / "site" / summary.page) == ["the audit did not finish"]


@pytest.mark.browser
def test_a_director_follows_the_links_there_and_back(audit, browser, tmp_path):
    lucky = duel([6, 1, 6, 2, 6, 3, 6, 4, 6, 5] * 6, LONG, "West", EDIT)
    lucky["scenario"]["title"] = LONG
    audit("--html", tmp_path / "site", **FORK, **{LONG: lucky})
    page, trouble = browser.new_page(viewport={"width": 1200, "height": 700}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.goto((tmp_path / "site/index.html").as_uri())
    assert page.inner_text("main > :first-child").split()[:6] == ["Uneven", "dice", "The", "dice", "of", LONG]
    for width in (320, 390, 900, 1100, 1200):
        page.set_viewport_size({"width": width, "height": 700})
        edge = (
            "Math.max(...[...document.querySelectorAll('td, th')].map(c => c.getBoundingClientRect().right))"
        )
        assert max(page.evaluate(edge), page.evaluate("document.documentElement.scrollWidth")) <= width
    page.get_by_role("link", name="b.json, entry 30").click()  # the fifteenth die
    expect(page.locator("#number")).to_have_text("#30")
    assert page.inner_text("#found .severity") == "forked"
    page.locator("#audit").get_by_role("link", name="Open a.json at entry 30").click()
    expect(page.locator("#found")).to_contain_text("b.json is a copy of this game that parts from it")
    assert "LEGAL" not in page.inner_text("header")
    for key in ("Home", "n"):
        page.keyboard.press(key)
    assert page.inner_text("#number") == "#30"
    page.get_by_role("link", name="All games").click()
    expect(page.locator("tr:target td").first).to_have_text("a.json")
    for link in ("entry 121", "1 warning"):  # the edit
        page.get_by_role("link", name=link).click()
        expect(page.locator("#number")).to_have_text("#121")
        page.go_back()
    page.close()
    assert trouble == []
