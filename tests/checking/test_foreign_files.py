"""What a folder and the pre-commit hook pass over, and what they never do."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.support.games import river_log, river_map, river_scenario
from tests.support.paths import ROOT
from verifier.loading.file_kind import is_foreign_file

OURS = [river_log(), river_scenario(), river_map(), river_log(scenario="s.json")]
FOREIGN = [
    '{"name": "site", "version": "1.0.0", "scripts": {}}',
    '// settings\n{"compilerOptions": {/* "units": [] */ "strict": true,},}',
    "{name: 'json5', list: [1, 2,],}",
    '{"name": "a", "name": "b"}',
    '{"loss": NaN, "id": 12345678901234567890}',
    '{"name": "cut short", "dependencies": {"grid": "1',
    '{"event": 1}\n{"event": 2}\n',
    '{"units": "metric"}',
    '{"name": "chess", "players": 2, "sides": ["white", "black"]}',
    '{"version": "2.0", "entries": [], "creator": "a browser"}',
    '{"version": 1, "words": {}, "pieces": {}, "hexes": {}}',
    '{"version": 1, "hexes": {}}',
    '{"version": 1, "note": "keep it", "private_key": "00"}',
    '{"version": 1, "game": "00", "first": 1, "mailing": [{"type": "move", "units": "F1"}]}',
    "[1, 2,]",
    "{}",
]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def listed(run):
    def check(*args):
        result = run(*args, "--format", "json")
        report = json.loads(result.stdout)
        files = [Path(file["file"]).as_posix() for file in report["files"]]
        return result.exit_code, files, [Path(path).as_posix() for path in report["skipped"]]

    return check


@pytest.mark.parametrize("text", FOREIGN)
def test_foreign_json_is_skipped_unless_it_is_named(listed, write, text):
    write(river_map(), "m.json")
    write(text, "other.json")
    assert listed("check", ".") == (0, ["m.json"], ["other.json"])
    assert listed("check", "other.json")[0] == 2


def test_what_our_commands_print_is_skipped(run, listed, write):
    game = write(river_log())
    commands = [("schema", kind) for kind in ("log", "scenario", "map", "report", "mailing", "mapping")]
    questions = [("check", game), ("show", game), ("moves", game, "F2"), ("los", game, "0101", "0103")]
    commands += [(*question, "--format", "json") for question in questions]
    commands.append(("check", game, "--format", "sarif"))
    for number, command in enumerate(commands):
        write(run(*command).stdout or "{}", f"printed-{number}.json")
    _, files, skipped = listed("check", ".")
    assert (files, len(skipped)) == (["game.json"], len(commands))


def damaged(value):
    text = json.dumps(value)
    yield from (text[:cut] for cut in range(0, len(text), 7))
    yield from (text[:at] + text[at + 1 :] for at in range(len(text)) if at < 90 or at % 11 == 0)
    yield from (
        f"Here [it] is:\n```json\n{text}\n```",
        f"// mine\n{text}",
        text.upper(),
        text.replace('"', "'"),
    )
    yield from (text.replace('"', "\u201d"), f"[{text}]", f"<<<<<<< HEAD\n{text}\n=======\n{text}")
    yield from (json.dumps({key: item for key, item in value.items() if key != lost}) for lost in value)
    yield json.dumps({key[:-1] if key != "version" else key: item for key, item in value.items()})
    yield json.dumps(value | {"version": 2, "a": 1, "b": 2, "c": 3, "d": 4, "e": 5})


@pytest.mark.parametrize("value", OURS, ids=["log", "scenario", "map", "short log"])
def test_a_damaged_file_of_ours_is_never_skipped(write, value):
    assert [text for text in damaged(value) if is_foreign_file(str(write(text)))] == []


def test_installed_packages_are_skipped_and_counted(run, listed, write):
    for name in ("m.json", "node_modules/a/m.json", "env/lib/m.json"):
        write(river_map(), name)
    write("", "env/pyvenv.cfg")
    assert listed("check", ".") == (0, ["m.json"], ["env", "node_modules"])
    assert "skipped 2 folders of installed packages" in run("check", ".").output
    assert listed("check", "node_modules")[1] == ["node_modules/a/m.json"]


def test_the_hook_follows_a_map_to_its_scenarios_and_logs(listed, write):
    hook = shlex.split(re.search("entry: verifier (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1])
    write(river_map(), "maps/m.json")
    write(river_scenario(map="maps/m.json"), "s.json")
    write(river_log(scenario="..\\s.json"), "games/a.json")
    write(river_log(scenario=river_scenario(map="../maps/m.json")), "games/b.json")
    write(river_log(), "games/c.json")
    write(FOREIGN[1], "tsconfig.json")
    write("", "verifier.toml")
    assert listed(*hook, "tsconfig.json") == (0, [], ["tsconfig.json"])
    assert listed(*hook, "maps/m.json") == (1, ["maps/m.json", "s.json", "games/a.json", "games/b.json"], [])
    assert listed(*hook, "s.json")[1] == ["s.json", "games/a.json"]
    assert len(listed(*hook, "verifier.toml")[1]) == 5
    assert listed(*hook, "typo.json")[:2] == (2, ["typo.json"])
    Path("maps/m.json").unlink()
    assert listed(*hook, "maps/m.json")[:2] == (2, ["maps/m.json", "s.json", "games/a.json", "games/b.json"])
