"""No stranger's text can drive a terminal."""

import json
import re
import shutil

import pytest

from tests.support.drawn_boards import METADATA, zipped
from tests.support.games import formation, hedge_log, river_log, river_scenario
from tests.support.guards import FORMATS
from tests.support.mail_players import skirmish
from tests.support.vlogs import Game, module
from verifier.cli import main

pytest.importorskip("resource", reason="needs links, named pipes and signals")
pytestmark = pytest.mark.usefixtures("in_scratch")
NASTY = "\x1b[2J\x07\x08\x7f\x9b\u202e\u2066\u200f\r\nFORGED"
HARMFUL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]|^FORGED", re.M)


def harmless(run, *args):
    """Colour codes are stripped from what is no terminal, but no other such character is."""
    result = run(*args)
    output = result.output_bytes.decode()
    output = output.replace("\r\n", "\n") if "csv" in args else output
    assert not HARMFUL.search(output), (args, output)
    return result


def named(value):
    """With control characters in every id, side and text."""
    text = json.dumps(value)
    for word in ("F1", "F2", "R1", "french", "russian", "A", "G", "Ney", "a word"):
        text = text.replace(f'"{word}"', json.dumps(word + NASTY))
    return json.loads(text)


def rich_logs():
    note = {"type": "note", "text": "a word"}
    edit = {"type": "edit", "units": "F2", "set": {"hex": "0102"}, "reason": "a word"}
    lost = {"type": "move", "units": "a word", "to": "a word"}
    origin = {"origin": {"file": "a word", "step": 1, "gap": "a word", "unjudged": "a word"}}
    ruling = {"type": "ruling", "action": "waive", "entry": 2, "code": "manual-edit", "text": "a word"}
    victory = {"conditions": [{"side": "french", "control": {"places": ["0303"]}}], "otherwise": "russian"}
    about = {"title": "a word", "players": {"french": "Ney"}, "not_imported": ["a word"]}
    about |= {"scenario": river_scenario(title="a word", victory=victory)}
    played = river_log()["entries"]
    yield river_log(note | origin, edit, lost, *played, expect=[{"code": "a word"}], **about), "F1"
    end = {"type": "end", "reason": "resignation", "winner": "french"}
    yield river_log(note, edit, ruling, end, **about), "F1"
    yield (
        hedge_log(
            {"type": "move", "units": "A", "path": ["C3"]}, {"type": "fire", "units": "G", "target": "C3"}
        ),
        "A",
    )


@pytest.mark.parametrize(("log", "unit"), list(rich_logs()))
@pytest.mark.slow
def test_control_characters_in_a_game_are_spelt_out(run, write, log, unit):
    path = write(named(log), f"in{NASTY}/game{NASTY}.json")
    write({}, f"in{NASTY}/other{NASTY}.json")
    official = write(named(log)["scenario"] | {"turns": 9, "note": NASTY}, f"s{NASTY}.json")
    assert harmless(run, "check", path).exit_code in (0, 1, 3)
    for args in (
        *(("check", path.parent, official, "--format", form) for form in FORMATS),
        *(
            ("audit", path.parent, "--scenario", official, "--format", form)
            for form in ("text", "json", "csv")
        ),
        ("audit", path.parent, "--html", f"site{NASTY}"),
        *(("explain", path, "--entry", number + 1) for number in range(len(log["entries"]))),
        *(
            ("show", path, *flags)
            for flags in ([], ["--orders"], ["--format", "json"], ["-o", f"{NASTY}.svg"])
        ),
        *(("moves", path, unit + NASTY, "--entry", 0, "--format", form) for form in ("text", "json")),
        ("report", path),
        ("new", official, "-o", f"new{NASTY}.json"),
    ):
        assert harmless(run, *args).output
    for form in ("text", "json"):
        harmless(run, "los", path, "C3", "C1", "--format", form)


def spoilt(value):
    """Copies with control characters in one key, or in place of one value."""
    if isinstance(value, dict):
        yield value | {NASTY: 1}
        yield from (value | {key: each} for key, item in value.items() for each in spoilt(item))
    elif isinstance(value, list):
        yield from (
            [*value[:at], each, *value[at + 1 :]] for at, item in enumerate(value) for each in spoilt(item)
        )
    else:
        yield NASTY


@pytest.mark.slow
def test_control_characters_in_a_faulty_file_are_spelt_out(run, write):
    for number, log in enumerate((*spoilt(river_log()), *spoilt(hedge_log()))):
        write(log, f"games/{number}.json")
    write(f'{{{json.dumps(NASTY)}: 1, {json.dumps(NASTY)}: 2, "entries": []}}', "games/twice.json")
    assert harmless(run, "check", "games").exit_code == 2
    text = write(f"from,to\n{NASTY},{NASTY}\n{NASTY}", f"text{NASTY}")
    config = write(f"ignore = [{json.dumps(NASTY)}]", f"config{NASTY}")
    board = write(
        zipped({f"{NASTY}/BoardMetadata.xml": METADATA.format('hexWidth="\x9b\u202e"'), "LOSData": ""}), "bda"
    )
    log = write(river_log())
    for args in (
        ("play", log, text),
        ("receive", log, text),
        ("los", log, "--pairs", text),
        ("audit", "games", "--roster", text),
        ("check", log, "--config", config),
        ("check", board),
    ):
        assert harmless(run, *args).exit_code == 2


def test_control_characters_in_arguments_are_spelt_out(run):
    harmless(run, NASTY)
    harmless(run, f"--{NASTY}")
    for name, each in main.commands.items():
        for arguments in (["--" + NASTY], *([NASTY] * count for count in range(1, 5))):
            harmless(run, name, *arguments)
        for option in (param for param in each.params if param.opts[0].startswith("-")):
            harmless(run, name, NASTY, f"{option.opts[-1]}={NASTY}")


def test_control_characters_in_mail_are_spelt_out(run, write, seeded_mail):
    log, mail = f"game{NASTY}.json", f"turn{NASTY}.eml"
    keys = {side: f"{side}{NASTY}.key" for side in ("french", "russian")}
    steps = [
        ("new", write(named(skirmish(title="a word")), "s.json"), "-o", log),
        *(("join", log, "--side", side + NASTY, "--key", key, "--name", NASTY) for side, key in keys.items()),
    ]
    entries = [
        {"type": "note", "text": "a word"},
        {"type": "phase", "phase": "combat"},
        {"type": "attack", "units": "F1", "target": "0203"},
    ]
    orders = write("\n".join(map(json.dumps, named(entries))), f"orders{NASTY}")
    assert [harmless(run, *step).exit_code for step in steps] == [0, 0, 0]
    shutil.copy(log, "theirs.json")
    for step in (
        ("play", log, orders),
        ("send", log, "--key", keys["french"], "-o", mail),
        ("receive", "theirs.json", mail, "--key", keys["russian"]),
        ("check", "theirs.json"),
        ("show", "theirs.json", "--orders"),
        ("audit", "."),
    ):
        assert harmless(run, *step).exit_code == 0, step


def test_control_characters_in_vassal_files_are_spelt_out(run, write):
    nasty = NASTY.replace("\x1b", "")  # VASSAL's own delimiter
    game = Game(("B1", "0203"), (f"R{nasty}", "0604")).say(nasty).drag(f"R{nasty}", "0605").roll(3).undo()
    game.change("B1", label=nasty).put(f"B{nasty}", "0101").save(
        f"in{NASTY}/a{NASTY}.vlog", version="\x9b\u202e"
    )
    given = f"in{NASTY}", "--module", module(f"m{NASTY}.vmod")
    units = [formation("B1", "0203", side="french"), formation("R1", "0604")]
    scenario = "--scenario", write(river_scenario(units=units))
    for args in (
        ("import", "--events", *given),
        ("audit", *given),
        ("audit", *given, "--format", "json"),
        ("check", *given, *scenario),
        ("import", *given, *scenario, "-o", f"out{NASTY}.json"),
        ("draft", f"in{NASTY}/a{NASTY}.vlog", *given[1:], "-o", f"s{NASTY}.json"),
    ):
        assert harmless(run, *args).exit_code in (0, 1, 3), args
