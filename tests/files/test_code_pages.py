"""A file that is not Unicode garbles no name, and no player is blamed for it."""

import json

import pytest

import verifier
from tests.support.command_lines import OUTPUTS, refused, run, value_of
from tests.support.games import formation, river_log, river_scenario
from tests.support.mail_players import skirmish

pytestmark = pytest.mark.usefixtures("in_scratch", "seeded_mail")
GUARD = "Дозор"


def saved_in(encoding, value):
    return json.dumps(value, ensure_ascii=False).encode(encoding)


def guarded(name=GUARD):
    return river_scenario(units=[formation(name, "0203", side="french"), formation("R1", "0604")])


def move(name):
    return {"type": "move", "units": name, "path": ["0303"]}


@pytest.mark.parametrize(("name", "encoding"), [(GUARD, "cp1251"), ("Ułani", "cp1250"), ("Λόχος", "cp1253")])
@pytest.mark.parametrize("garbled", ["game.json", "s.json"])
def test_a_name_that_does_not_match_is_blamed_on_the_encoding(write, name, encoding, garbled):
    for path, value in {
        "s.json": guarded(name),
        "game.json": river_log(move(name), scenario="s.json"),
    }.items():
        write(saved_in(encoding if path == garbled else "utf-8", value), path)
    report = verifier.check("game.json")
    (finding,) = report.findings
    assert (report.verdict, finding.code, finding.entry) == ("unchecked", "unreadable", 1)
    assert f"{garbled} is not saved as Unicode" in finding.message


def test_other_names_are_blamed_on_the_encoding_too(write):
    scenario = river_scenario(sides=["french", "русские"], units=[formation("F1", "0203")])
    write(scenario, "s.json")
    write(scenario, "сценарий.json")
    phase = {"type": "phase", "phase": "movement", "side": "русские"}
    for log in (
        river_log(phase, scenario="s.json"),
        river_log(move("F1"), scenario="s.json", players={"русские": "Platov"}),
        river_log(move("F1"), scenario="сценарий.json"),
    ):
        assert verifier.check(write(saved_in("utf-8", log))).verdict == "legal"
        write(saved_in("cp1251", log))
        assert "game.json is not saved as Unicode" in refused("check game.json")


def test_a_slip_is_still_the_players(write):
    write(guarded("Légère"), "s.json")
    for name, encoding, verdict in (
        ("Légère", "cp1252", "legal"),
        ("F9", "cp1252", "illegal"),
        ("Légèrè", "utf-8", "illegal"),
    ):
        log = river_log(move(name), scenario="s.json", title="Bérézina")
        assert verifier.check(write(saved_in(encoding, log))).verdict == verdict


@pytest.mark.parametrize("name", ["CAF\u00c9\u2019S L\u00e9g\u00e8re", "Fu\u00df\u2013J\u00e4ger"])
def test_a_code_page_is_read_as_one_though_its_first_letters_could_be_utf_8(write, name):
    write(guarded(name), "s.json")
    assert (
        verifier.check(write(saved_in("cp1252", river_log(move(name), scenario="s.json")))).verdict == "legal"
    )


def test_a_seal_is_not_called_broken_for_its_encoding(players):
    french, russian = players
    french.post(russian, f"note {GUARD}")
    french.log.write_bytes(saved_in("cp1251", french.value))
    assert "not saved as Unicode" in refused("check french/game.json")


def test_nor_is_a_copy_of_the_log_that_is_received(players, write):
    french, _ = players
    french.play(f"note {GUARD}")
    french.send()
    write(saved_in("cp1251", french.value), "copy.json")
    assert "copy.json is not saved as Unicode" in refused("receive russian/game.json copy.json")


def test_nothing_that_may_be_garbled_is_written(players, write):
    french, russian = players
    write(saved_in("cp1251", river_log(players={"french": "Пётр"})))
    write(saved_in("cp1251", skirmish(title=GUARD)), "s.json")
    write(river_log(scenario="s.json") | {"entries": []}, "apart.json")
    write(saved_in("cp1251", value_of("vassal.json") | {"title": GUARD}), "vassal.json")
    french.send()
    russian.log.write_bytes(saved_in("cp1251", russian.value | {"note": GUARD}))
    for line in (
        *("play game.json", "join game.json --side french --key new.key", "new s.json -o new.json"),
        *("join apart.json --side french --key new.key", "receive russian/game.json french/turn.eml"),
        OUTPUTS["import"],
    ):
        assert "not saved as Unicode" in refused(line, "note hello"), line
    run("play apart.json", "note this leaves the scenario alone")


def test_an_order_that_names_no_unit_is_blamed_on_its_encoding(write):
    write(river_log(scenario=guarded()) | {"entries": []})
    for order in (f"{GUARD} 0303", json.dumps(move(GUARD), ensure_ascii=False)):
        write(order.encode("cp1251"), "orders.txt")
        assert "orders.txt is not saved as Unicode" in refused("play game.json orders.txt --force")
