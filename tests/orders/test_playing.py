"""`verifier new` and `verifier play`, as a player uses them."""

import json
import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import formation
from tests.support.orders import GAMES, MOVE, TABLES, campaign, e, firefight, loaded
from tests.support.paths import ROOT
from verifier.cli import main
from verifier.play_session import PlaySession


@pytest.fixture
def play(write, run, tmp_path):
    """Play orders in a new game. Gives the result and the entries."""

    def attempt(orders, *flags, scenario=None):
        log = tmp_path / "game.json"
        if not log.exists():
            assert run("new", write(scenario or campaign(), "scenario.json"), "-o", log).exit_code == 0
        before = log.read_bytes()
        result = run("play", log, write(orders, "orders.txt"), *flags)
        assert (result.exit_code == 0 and "--dry-run" not in flags) or log.read_bytes() == before
        return result, json.loads(log.read_bytes())["entries"]

    return attempt


def heading(phase, side="french", turn=1):
    return e("phase", phase=phase, side=side, turn=turn)


ATTACK = e("attack", "F1", target="0504")


@pytest.mark.parametrize(
    ("orders", "entries"),
    [
        ("combat", [heading("combat")]),
        ("Turn 1\nFrench turn\nmovement\ncombat\nCombat phase", [heading("combat")]),
        ("Russian turn", [heading("movement", "russian")]),
        ('movement note "snow"', [heading("movement") | {"note": "snow"}]),
        ("F1 0304 0404\nF1 attacks R1", [MOVE, heading("combat"), ATTACK]),
        ("F1 0304 0404\nR1 0604", [MOVE, heading("movement", "russian"), e("move", "R1", path=["0604"])]),
        ("F3 to 0103", [e("move", "F3", path=["0102", "0103"])]),
        ("F3 to 0103 by any route", [e("move", "F3", to="0103")]),
        ("F1 0304 0404\nundo\nF1 0304 0404", [MOVE, e("take-back", entries=[1]), MOVE]),
    ],
)
def test_what_the_interpreter_supplies(play, orders, entries):
    result, recorded = play(orders)
    assert (result.exit_code, recorded) == (0, entries), result.output


@pytest.mark.parametrize(
    ("orders", "status", "says"),
    [
        ("F1 0304\nF3 -> 0103", 1, 'for any legal route, write "to 0103"'),
        ("F1 0304\nF3 to 0806", 1, "orders.txt:2: error[no-route]"),
        ("R1 0604", 1, "wrong-side"),
        ("F1 0304\n\nF2 atack 0504\nF3 0806\nxyzzy", 2, "orders.txt:5: error[unreadable]"),
        ("F1 0304\nThanks,\n1. F2 0304", 2, "after a signature"),
        ("F1 0304\n--\nF2 mvoes 0304", 2, "after a signature"),
        ("F1 0304\nturn 0 combat", 2, "orders.txt:2:"),
        ('{"type": []} x', 2, "orders.txt:1:"),
        (b"F1 0304 \x81\xff", 2, "save it as UTF-8"),
    ],
)
def test_nothing_is_appended_if_a_line_fails(play, orders, status, says):
    result, recorded = play(orders)
    assert (result.exit_code, recorded) == (status, [])
    assert says in result.output


def test_a_heading_is_not_guessed_among_several(play):
    result, _ = play("F fires at C6", scenario=firefight())
    assert result.exit_code == 1
    assert '"american prep-fire" before it' in result.output


def test_during_is_supplied(play):
    orders = "F D5 D4\nG E6\nA fires at D5"
    result, recorded = play(orders, scenario=firefight(start={"phase": "movement"}))
    assert recorded[-1:] == [e("fire", "A", target="D5", during=1)], result.output


def test_force_and_dry_run(play):
    assert play("F1 0304", "--dry-run")[0].exit_code == 0
    assert play("F1 0806", "--dry-run")[0].exit_code == 1
    assert play("F1 0806\nnonsense", "--force")[0].exit_code == 2
    assert play("F1 0806", "--force")[1] == [e("move", "F1", path=["0806"])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(play, encoding):
    orders = "F1 \u2013 0304\u00a00404\r\n\u2022 note \u201cBérézina\u201d\r\n"
    assert play(orders.encode(encoding))[1] == [MOVE, e("note", text="Bérézina")]


@pytest.mark.parametrize(
    "mail",
    [
        "Hi Matvei,\n\nF1 0304 0404\n\nBest regards,\nMichel Ney\n0101 555 1234",
        "On Monday, Platov wrote:\n> F2 0304\n>> combat\nF1 0304 0404\n-- \nNey",
        "F1 0304 0404\n\nSent from my iPhone\n\nOn 2 May, at 10:02, Platov <p@example.org> wrote:\n\nF2 0304",
        "F1 0304 0404\n\nOn Mon, 2 May 2022 at 10:02, Matvei Platov <\np@example.org> wrote:\n\n> F2 0304",
        "F1 0304 0404\n\nFrom: Platov\nSent: Monday\nTo: Ney\nSubject: turn 1\n\nF2 0304",
        "F1 0304 0404\n-----Original Message-----\nF2 0304",
        "---------- Forwarded message ---------\nFrom: Ney\nDate: Monday\n\n" + "_" * 32 + "\nF1 0304 0404",
    ],
)
def test_a_pasted_mail(play, mail):
    result, recorded = play(mail)
    assert recorded == [MOVE], result.output
    assert "skipped line" in result.output


def test_standard_input(play, tmp_path):
    play("")
    log = tmp_path / "game.json"
    assert CliRunner().invoke(main, ["play", str(log)], input="F1 0304 0404".encode("utf-16")).exit_code == 0
    assert json.loads(log.read_bytes())["entries"] == [MOVE]


def test_new_leaves_an_existing_log_alone(play, run, tmp_path):
    play("F1 0304 0404")
    assert run("new", tmp_path / "scenario.json", "-o", tmp_path / "game.json").exit_code == 2
    assert play("")[1] == [MOVE]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_at_the_prompt_each_line_stands_by_itself(play, tmp_path):
    play("")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"F1 0806\nF2 0304; nonsense\nnote \xff\nF1 0304 0404\ncombat\ndone\n")
    command = [sys.executable, "-m", "verifier", "play", tmp_path / "game.json"]
    done = subprocess.run(command, stdin=terminal, capture_output=True, cwd=ROOT, timeout=30)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"turn 1, french combat> " in done.stdout
    assert play("")[1] == [MOVE, heading("combat")]


WORDS = sorted({word for table in TABLES.values() for line in table for word in line.split()})
WORDS += [
    ";",
    '"',
    "=",
    '{"claims": 1}',
    '{"set": 1}',
    '{"type": 1}',
    "as written",
    "\x1b[2J",
    "\x00",
    "\u202e",
]


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(GAMES)),
    st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=4), max_size=8),
    st.randoms(),
)
def test_no_text_gives_a_traceback_or_a_control_character(game, scraps, random):
    session = PlaySession(GAMES[game].file, "orders", force=True, dry_run=True)
    for scrap in scraps:
        words = random.choice(list(TABLES[game])).split()
        words[(at := random.randint(0, len(words))) : at + random.randint(0, 1)] = scrap
        for line in (*session.read([" ".join(words)]), *session.finish(quietly=True)):
            assert re.sub(r"\x1b\[\d+m", "", line).isprintable()


@pytest.mark.parametrize("lead", ["", "F1 ", "F1 0304 cost", "note ", "take back 1 ", "On "])
def test_a_very_long_line_gives_no_traceback_or_control_character(lead):
    session = PlaySession(GAMES["odd"].file, "orders", force=True, dry_run=True)
    for piece in (" ", ".", "a.", "_", "-", '"', "\\", "{", "F1 ", "0304 ", "1,", "and ", ";", "cx ", "1. "):
        for line in session.read([lead + piece * (150_000 // len(piece)) + "x"]):
            assert re.sub(r"\x1b\[\d+m", "", line).isprintable()


def test_five_thousand_lines():
    scenario = campaign(units=[formation("F1", "0101"), formation("R1", "0805")])
    session = PlaySession(loaded(scenario), "orders", force=False, dry_run=True)
    list(session.read(["F1 to 0103", "R1 0806", "F1 0102 0101", "R1 -> 0805"] * 1250))
    assert not session.is_refused
