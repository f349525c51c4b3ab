"""The page, in a real browser. Every test also holds that it logs no error and asks for nothing."""

import json

import pytest
from playwright.sync_api import expect

import verifier
from tests.support.games import hedge_map, river_log
from tests.support.mail_players import start
from tests.support.paths import ROOT

pytestmark = pytest.mark.browser

SAMPLES = ROOT / "samples"
BEREZINA, HEDGEROWS = SAMPLES / "berezina.disputed.json", SAMPLES / "hedgerows.disputed.json"
DAIRY = SAMPLES / "dairy.disputed.json"
HOSTILE = "</script><img src=x onerror=alert(1)><b>{{ 7 * 7 }}</b>&lt;\"'"


@pytest.fixture
def show(browser, run, tmp_path):
    trouble, pages = [], []

    def opened(log, address="", **settings):
        target = tmp_path / f"game{len(pages) or ''}.html"  # no game's page replaces another's
        assert run("report", log, "-o", target).exit_code == 0
        page = browser.new_page(**{"viewport": {"width": 1200, "height": 800}} | settings)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on(
            "request", lambda request: request.url.startswith(target.as_uri()) or trouble.append(request.url)
        )
        page.goto(target.as_uri() + address)
        if settings.get("java_script_enabled", True):
            expect(page.locator("#step")).to_be_visible()
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert trouble == []


def entry_of(page):
    return int(page.inner_text("#number")[1:])


def view_of(page):
    return [float(part) for part in page.get_attribute("#map", "viewBox").split()]


def drawn_units(page):
    return page.eval_on_selector_all(
        "#stacks .counter:not(.lost)",
        "all => all.map(each => each.dataset.unit + each.getAttribute('transform')).sort()",
    )


@pytest.mark.parametrize("sample", [BEREZINA, HEDGEROWS, DAIRY], ids=lambda path: path.name)
def test_a_sample_is_stepped_through_and_each_planted_fault_is_reached(show, sample):
    entries = json.loads(sample.read_text("utf-8"))["entries"]
    page = show(sample)
    at_start = drawn_units(page)
    for number in (number for number, entry in enumerate(entries, 1) if "x-planted" in entry):
        page.keyboard.press("n")
        assert entry_of(page) == number
        assert page.url.endswith(f"#{number}")
        assert "error" in page.inner_text("#found")
        assert page.locator("#evidence-under > *, #evidence-over > *").count()
    assert page.get_attribute("#next-finding", "aria-disabled") == "true"
    page.keyboard.press("Home")
    assert drawn_units(page) == at_start
    seen = page.evaluate(
        "count => Array.from({length: count}, () => (next.click(), number.textContent))", len(entries)
    )
    assert seen == [f"#{number}" for number in range(1, len(entries) + 1)]
    expect(page).to_have_url(f"{page.url.partition('#')[0]}#{len(entries)}")
    page.click("#forces summary")
    expect(page.locator("#units tr").first).to_be_visible()
    rows = [row.split("\t") for row in page.locator("#units tr").all_inner_texts()]
    units = verifier.check(sample).position["units"]
    units = {name: unit for name, unit in units.items() if not name.endswith(("-bmg", "-cmg", "-aamg"))}
    assert {row[0]: row[2] or None for row in rows} == {name: unit["hex"] for name, unit in units.items()}
    assert len(drawn_units(page)) == sum(unit["hex"] is not None for unit in units.values())


def test_the_address_opens_an_entry_with_its_evidence(show):
    page = show(BEREZINA, "#108")
    assert page.inner_text("#words") == "FI6 attacks 0905"
    assert page.locator(".die").all_inner_texts() == ["4"]
    assert "RA1 owes a retreat" in page.inner_text("#waiting")
    assert "the river needs 7" in page.text_content("#evidence-over")
    assert page.locator("#evidence-over .crossing").count() == 1
    page.evaluate("location.hash = 60")
    expect(page.locator("#found")).to_contain_text("zoc-stop")
    assert page.text_content("#evidence-over .faulty") == "\N{MULTIPLICATION X} 2"
    assert page.locator("#evidence-under .total-zone").count() > 0
    expect(page.locator(".key [data-kind=total-zone]")).to_be_visible()
    expect(page.locator(".key [data-kind=crossing]")).to_be_hidden()
    page.evaluate("location.hash = 44")
    expect(page.locator("#unchecked")).to_have_text("the cost of a move that has no legal route")


def test_keys_buttons_and_the_slider(show, write):
    page = show(write(river_log()))
    walked = []
    for key in (
        "ArrowLeft",
        "ArrowRight",
        "Shift+ArrowRight",
        "End",
        "ArrowRight",
        "Shift+ArrowLeft",
        "p",
        "Home",
        "n",
    ):
        page.keyboard.press(key)
        walked.append(entry_of(page))
    for button in ("previous", "previous-phase", "next", "next-phase", "next-finding"):
        page.click(f"#{button}")
        walked.append(entry_of(page))
    page.fill("#slider", "1")
    assert [*walked, entry_of(page)] == [0, 1, 2, 3, 3, 2, 2, 0, 3, 2, 0, 1, 2, 3, 1]
    page.focus("#findings a")
    page.keyboard.press("Enter")
    assert entry_of(page) == 3


def test_filters_narrow_the_list_and_the_stops(show):
    page = show(HEDGEROWS)
    page.select_option("#side", "german")
    page.select_option("#code", "hedge-advantage")
    assert page.locator("#findings .finding:visible b").all_inner_texts() == ["#24", "#133"]
    assert (page.inner_text("#shown"), page.locator("#ticks i").count()) == ("2 of 7", 2)
    page.click("#next-finding")
    page.click("#next-finding")
    assert entry_of(page) == 133
    assert "german has the advantage,since set-up" in page.text_content("#evidence-over")


def test_the_map_zooms_and_pans(show):
    page = show(BEREZINA)
    whole = view_of(page)
    page.mouse.move(400, 300)
    for key in "+++":
        page.keyboard.press(key)
    near = view_of(page)
    assert near[3] < whole[3] / 2
    page.mouse.down()
    page.mouse.move(300, 300)
    page.mouse.up()
    page.keyboard.press("s")
    assert view_of(page)[0] > near[0]
    assert view_of(page)[1] > near[1]
    page.mouse.wheel(0, 100)
    expect(page.locator("#map")).not_to_have_attribute("viewBox", " ".join(map(str, near)))
    page.click("#zoom-fit")
    assert view_of(page) == whole


def test_names_and_notes_stay_text(show, write):
    log = river_log({"type": "note", "text": HOSTILE}, title=HOSTILE, players={"french": HOSTILE})
    log["scenario"]["units"][0]["id"] = "<u>x</u>"
    log["entries"].append({"type": "edit", "units": "<u>x</u>", "set": {"hex": "0204"}, "reason": HOSTILE})
    page = show(write(log), "#1")
    assert (page.title(), page.inner_text("h1"), page.inner_text("bdi")) == (HOSTILE,) * 3
    assert HOSTILE in page.inner_text("#words")
    page.keyboard.press("n")
    page.click("#forces summary")
    expect(page.locator("#units td").first).to_have_text("<u>x</u>")
    assert page.inner_text("#changes") == "<u>x</u>: 0203 → 0204"
    assert page.locator("img, u").count() == 0


def test_a_phone_in_the_dark_and_paper(show):
    page = show(HEDGEROWS, "#133", viewport={"width": 320, "height": 640}, color_scheme="dark")

    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return min(int(part) for part in colour[4:-1].split(","))

    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert brightness() < 50
    expect(page.locator("#next-finding")).to_be_in_viewport(ratio=1)
    page.emulate_media(media="print")
    assert brightness() > 200
    expect(page.locator("#next")).to_be_hidden()
    assert page.locator("#findings .finding:visible").count() == 7


def test_without_scripts_it_shows_the_end_and_the_findings(show, write):
    page = show(write(river_log()), java_script_enabled=False)
    expect(page.locator("#findings")).to_contain_text("160% needs 7")
    assert page.locator("#stacks .counter").count() == 3
    expect(page.locator("#next")).to_be_hidden()


def test_an_imported_game_points_at_its_vassal_logs(show, run, tmp_path):
    folder, log = SAMPLES / "vassal", tmp_path / "ford.json"
    given = ["--module", folder / "ford.vmod", "--scenario", folder / "ford.scenario.json"]
    run("import", folder / "logs", *given, "-o", log)
    page = show(log)
    page.keyboard.press("n")
    assert "blue-1.vlog, step 4" in page.inner_text("#when")
    assert "From blue-1.vlog, step 4" in page.inner_text("#found")
    page.select_option("#code", "log-gap")
    page.click("#next-finding")
    assert page.locator("#evidence-over *, #evidence-under *").count()
    page.click("#next")
    assert "changed place between logs" in page.inner_text("#unchecked")


def test_orders_are_headed_in_words(show):
    assert show(BEREZINA, "#40").inner_text("#words") == "RA1 retreats by 0908"
    page = show(HEDGEROWS, "#24")
    assert page.inner_text("#words") == "german claims the advantage at E3-F3"
    page.keyboard.press("n")
    assert page.inner_text("#words") == "US3 and US4 fire at F5"


def test_an_incomplete_game_has_its_own_look_and_steps_to_what_is_on_trust(show, write):
    note = {"type": "note", "text": "hello"}
    edit = {"type": "edit", "units": "F2", "set": {"hex": "0102"}, "reason": "agreed"}
    page = show(write(river_log(note, edit, note, edit, note)))
    assert page.text_content("header .verdict") == "? incomplete"
    assert "no errors in 3 of 5 actions; 2 on trust" in page.inner_text("header")
    colours = {page.eval_on_selector("header .verdict", "each => getComputedStyle(each).color")}
    visited = []
    for key in ("t", "t", "t", "Shift+T"):
        page.keyboard.press(key)
        visited.append(entry_of(page))
    assert visited == [2, 4, 4, 2]
    assert "F2" in page.inner_text("#found .trust")
    page.click("#next-trust")
    assert entry_of(page) == 4
    page.click("#on-trust li >> nth=0")
    assert entry_of(page) == 2
    for log in (river_log(note), river_log()):
        page = show(write(log))
        expect(page.locator("#next-trust")).to_be_hidden()
        colours.add(page.eval_on_selector("header .verdict", "each => getComputedStyle(each).color"))
    assert len(colours) == 3


def test_only_dice_that_the_replay_proved_are_called_proved(show, seeded_mail, tmp_path):
    french, russian = start(tmp_path / "post")
    french.post(russian, "combat; F1 attacks 0203")
    entries, number = russian.entries, russian.last("roll")
    assert "proved by the seals" in show(russian.log, f"#{number}").inner_text("#dice")
    roll = entries[number - 1]
    roll["dice"] = [roll["dice"][0] % 6 + 1]
    russian.write(entries)
    page = show(russian.log, f"#{number}")
    assert "unproved: the replay does not confirm these dice" in page.inner_text("#dice")
    assert "dice-forged" in page.inner_text("#found")


def test_the_key_explains_what_the_counters_show_at_each_step(show):
    page = show(DAIRY, "#85")
    assert "shocked" not in page.inner_text(".key")
    page.keyboard.press("ArrowRight")  # the crew fails its check
    assert "shocked" in page.inner_text(".key")
    assert "SHOCK" in page.locator("#stacks [data-unit='SH1']").text_content()


def test_a_tank_that_moves_is_one_line_of_what_changed(show):
    page = show(DAIRY, "#20")
    assert page.locator("#changes li").all_inner_texts() == ["STUART: A5 → D5"]


def middle_of(page, unit):
    box = page.locator(f"#stacks [data-unit='{unit}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def listed(page):
    return [" ".join(row.split()) for row in page.locator(".stack-list li > div").all_inner_texts()]


def test_a_tap_on_a_phone_lists_a_stack_with_its_states_and_weapons(show, write):
    units = [
        {"id": "A", "side": "american", "counter": "6-6-6", "hex": "C4", "marks": ["cx"]},
        {"id": "B", "side": "american", "counter": "9-1", "hex": "C4", "status": "broken"},
        {"id": "M", "side": "american", "counter": "mmg", "carried_by": "A", "marks": ["malfunctioned"]},
        {"id": "G", "side": "german", "counter": "4-6-7", "hex": "F2"},
    ]
    scenario = {"version": 1, "rules": "aslsk", "map": hedge_map(), "sides": ["american", "german"]}
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page = show(write(scenario | {"units": units}), **phone)
    page.touchscreen.tap(*middle_of(page, "B"))
    expect(page.locator(".stack-list")).to_be_in_viewport(ratio=1)
    assert page.inner_text(".stack-list h2").startswith("C4")
    assert listed(page) == [
        "A american 6-6-6 exhausted",
        "M american mmg with A malfunctioned",
        "B american 9-1 broken",
    ]
    page.touchscreen.tap(*middle_of(page, "G"))
    assert listed(page) == ["G german 4-6-7"]
    page.get_by_label("Close (Esc)").tap()
    expect(page.locator(".stack-list")).to_be_hidden()


def test_the_list_of_a_stack_follows_the_game_and_the_keys(show, write):
    page = show(write(river_log()))
    x, y = middle_of(page, "F1")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 20, y)
    page.mouse.up()
    expect(page.locator(".stack-list")).to_be_hidden()  # that was a drag
    page.mouse.click(x, y)
    assert listed(page)[0].startswith("F1 french infantry")
    page.keyboard.press("ArrowRight")  # F1 marches off
    assert listed(page) == []
    page.keyboard.press("Escape")
    expect(page.locator(".stack-list")).to_be_hidden()
    seen = []
    for key in ("u", "u", "u", "Shift+U"):
        page.keyboard.press(key)
        seen.append(listed(page)[0].split()[0])
    assert (sorted(seen[:3]), seen[3]) == (["F1", "F2", "R1"], seen[1])


def test_a_tank_is_listed_with_the_weapons_that_have_no_counter(show):
    page = show(DAIRY, "#20")
    page.mouse.click(*middle_of(page, "STUART"))
    (row,) = listed(page)
    assert [
        part for part in ("main armament 37", "STUART-bmg", "STUART-cmg", "facing") if part not in row
    ] == []


def test_filters_survive_back_and_forward_are_printed_and_pass_keys_on(show):
    page = show(HEDGEROWS)

    def state():
        shown = page.locator("#findings .finding:visible b").all_inner_texts()
        return page.input_value("#side"), page.input_value("#code"), shown

    chosen = ("german", "hedge-advantage", ["#24", "#133"])
    page.select_option("#side", "german")
    page.select_option("#code", "hedge-advantage")
    page.focus("#code")
    page.keyboard.press("n")
    assert (entry_of(page), state()) == (24, chosen)
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#number")).to_have_text("#24")
    assert state() == chosen
    page.evaluate("location.hash = 133")
    for travel in (page.go_back, page.go_forward, page.reload):
        travel()
        expect(page.locator("#shown")).to_have_text("2 of 7")
        assert state() == chosen
    # As a browser does when it takes the page from its cache, and resets its fields.
    page.evaluate("side.value = ''; dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.locator("#side")).to_have_value("german")
    page.emulate_media(media="print")
    assert page.inner_text("#filtered") == "Only those with side german and code hedge-advantage."
    page.emulate_media(media="screen")
    page.click("#unfilter")
    assert (state()[:2], len(state()[2])) == (("", ""), 7)


def test_keys_are_left_to_a_field_that_is_typed_in(show, write):
    page = show(write(river_log()))
    whole = view_of(page)
    page.evaluate("step.append(document.createElement('textarea'))")
    page.type("textarea", "nu++")
    assert (page.input_value("textarea"), entry_of(page), view_of(page)) == ("nu++", 0, whole)


def test_an_address_that_names_no_entry_says_so(show, write):
    page = show(write(river_log()), "#9999")
    assert "no entry #9999 on this page. The last entry is #3" in page.inner_text("#no-entry")
    assert (entry_of(page), page.url.partition("#")[2]) == (3, "9999")
    for address in ("#abc", "#-2", "#1.2", "#abc2"):
        page.evaluate("address => location.hash = address", address)
        expect(page.locator("#no-entry")).to_contain_text(f"no entry {address} ")
        assert entry_of(page) == 0
    page.keyboard.press("ArrowRight")
    expect(page.locator("#no-entry")).to_be_hidden()


def test_the_key_on_the_page_has_rings_and_marks_that_players_made_up(show, write):
    edit = {"type": "edit", "units": "F2", "set": {"marks": ["out-of-supply"]}, "reason": "agreed"}
    page = show(write(river_log(edit, river_log()["entries"][0])), "#1")
    assert "OOS out-of-supply" in " ".join(page.inner_text(".key").split())
    page.keyboard.press("ArrowRight")
    expect(page.locator(".key [data-kind=ring]")).to_be_visible()
