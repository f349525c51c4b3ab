"""No stranger's file or failing machine can show a secret, hang, drive a terminal, lose a log."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.drawn_boards import METADATA, Sketch, layout, zipped
from tests.support.forked_process import apart
from tests.support.games import formation, hedge_log, river_log, river_map, river_scenario
from tests.support.mail_players import command, skirmish, start
from tests.support.paths import ROOT
from tests.support.vlogs import Game, module
from verifier.cli import main

resource = pytest.importorskip("resource", reason="needs links, named pipes and signals")
FORMATS = ("text", "json", "sarif", "github", "junit")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()  # where the search for a configuration ends
    monkeypatch.chdir(tmp_path)


def told(*args, text=None):
    return command(*args, status=None, text=text)


# Paths

SECRET = "hunter2"
UNRELATED = [
    f"password={SECRET}",
    f'{SECRET} = "{SECRET}"',
    f'{{"units": "{SECRET}", "map": "{SECRET}", "{SECRET}": 1}}',
    f'{{"version": 1, "sides": ["{SECRET}"], "entries": ["{SECRET}"]}}',
    f'{{"version": 1, "grid": {{"columns": "{SECRET}", "rows": 2}}, "hexsides": 1}}',
    f'{{"version": 1, "boards": [{{"id": "{SECRET}", "token": "{SECRET}"}}]}}',
    f'{{"units": 1, "grid": 1, "{SECRET}": 1, "{SECRET}": 2}}',
    '{"units": 1, "grid": 1, "card": 4111111111111111111}',
    '{"version": 41111111, "units": 1}',
    '{"version": 41111111, "grid": 1}',
]


def ways_to(target, write):
    """Files that lead there, and the commands that would follow them."""
    write(river_log(scenario=f"../{target}"), "games/by-scenario.json")
    write(river_log(scenario=river_scenario(map=f"../{target}")), "games/by-map.json")
    write(river_scenario(map=f"../{target}"), "games/scenario.json")
    write(layout("a"), "games/layout.json")
    Path("games/bda").mkdir()
    for link in ("games/link.json", "games/link.vlog", "games/bda/BoardMetadata.xml", "games/bda/LOSData"):
        Path(link).symlink_to(Path(target).absolute())
    Path("link.toml").symlink_to(target)
    amendment = {"type": "ruling", "action": "amend", "scenario": {"map": f"../{target}"}}
    write(river_log(amendment), "games/amended.json")
    yield "check", "games", "--format", "json"  # which holds all that the other formats show
    yield "check", "games/link.json"
    yield "check", "--changed", "games/scenario.json", "games/link.json"
    yield "audit", "games", "--format", "json", "--jobs", "1"
    yield "show", "games/by-map.json"
    yield "new", "games/scenario.json", "-o", "new.json"
    yield "check", "games/amended.json", "--config", "link.toml"


@pytest.mark.parametrize("content", UNRELATED)
def test_no_path_or_link_shows_an_unrelated_file(write, content):
    write(content, "private")
    for args in ways_to("private", write):
        assert not re.search(f"{SECRET}|41111111", command(*args, status=2))


def test_a_faulty_file_of_ours_is_still_explained(write):
    write(river_scenario(sidse=1), "s.json")
    write(json.dumps(river_map()).replace('"rows"', '"columns"'), "m.json")
    Path("link.json").symlink_to("s.json")
    assert '"sidse"' in told("check", write(river_log(scenario="s.json")))
    assert '"sidse"' in told("check", "link.json")
    assert '"columns" appears twice' in told("check", write(river_scenario(map="m.json")))


@pytest.fixture(params=["pipe", "device"])
def blocking(request):
    """A name that leads to something whose reader would wait for ever. If one does, the test fails."""
    ends = os.openpty()
    if request.param == "pipe":
        os.mkfifo("blocking")
    else:
        os.symlink(os.ttyname(ends[1]), "blocking")
    before = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("it hangs"))
    signal.alarm(60)
    yield "blocking"
    signal.alarm(0)
    signal.signal(signal.SIGALRM, before)
    for end in ends:
        os.close(end)


def test_no_path_hangs_on_a_pipe_or_a_device(write, blocking):
    french, _ = start(Path("mail"))
    Game(("B1", "0203")).save("a.vlog")
    given = (
        f"check {blocking}",
        f"check {french.log} --config {blocking}",
        f"play {french.log} {blocking}",
        f"receive {french.log} {blocking}",
        f"send {french.log} --key {blocking} -o turn.eml",
        f"send {french.log} --key {french.key} -o {blocking}",
        f"los mail/scenario.json --pairs {blocking}",
        f"audit mail --roster {blocking}",
        f"import --events {blocking}",
        f"import --events a.vlog --module {blocking}",
        f"map {blocking}",
    )
    for line in (*given, *map(" ".join, ways_to(blocking, write))):
        command(*line.split(), status=2)


def test_a_pipe_is_not_written_over(write):
    os.mkfifo("page.html")
    assert "not a file" in command("report", write(river_log()), "-o", "page.html", status=2)
    assert Path("page.html").is_fifo()


@pytest.mark.parametrize("path", ["../../private", "../../pipe"])
def test_a_mailing_cannot_lead_to_a_file(write, seeded_mail, path):
    french, russian = start(Path("mail"))
    write(f'{{"version": 1, "sides": ["{SECRET}"], "units": [], "{SECRET}": 1}}', "private")
    os.mkfifo("pipe")
    for scenario in (path, french.value["scenario"] | {"map": path}):
        write(french.value | {"scenario": scenario}, "theirs.json")
        assert "not those of this copy" in russian.receive("theirs.json", status=1)
    french.add({"type": "ruling", "action": "amend", "scenario": {"map": path}})
    french.send("--force")
    assert SECRET not in russian.receive(french.mail, status=None) + told("check", russian.log)


# Control characters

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


# Failures of the machine

WRITERS = {
    "new": "new scenario.json -o new.json",
    "join": "join unjoined.json --side french --key new.key",
    "play": "play french/game.json orders.txt",
    "send": "send unsent.json --key unsent.key -o turn.eml",
    "receive": "receive russian/game.json french/turn.eml --key russian/my.key --set-aside",
    "import": "import a.vlog --module m.vmod --scenario vassal.json -o imported.json",
    "draft": "draft a.vlog --module m.vmod -o draft.json",
    "map": "map bda -o map.json",
    "los": "los bda A1 C3 -o line.png",
    "show": "show scenario.json -o picture.svg",
    "moves": "moves scenario.json F3 -o picture.svg",
    "report": "report unjoined.json",
    "audit": "audit french --html site",
    "samples": "samples",
}


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """A folder in which each of those commands has something to write."""
    folder = tmp_path_factory.mktemp("desk")
    french, russian = start(folder)
    french.play("combat; F1 attacks 0203")
    shutil.copy(french.log, folder / "unsent.json")
    shutil.copy(french.key, folder / "unsent.key")
    french.send()
    russian.add({"type": "note", "text": "to be set aside"})
    Game(("B1", "0203"), ("R1", "0604"), ("Foot#1", "0101")).drag("B1", "0303").save(folder / "a.vlog")
    module(folder / "m.vmod")
    units = [formation("B1", "0203", side="french"), formation("R1", "0604")]
    texts = {"unjoined.json": river_log(), "vassal.json": river_scenario(units=units)}
    for name, value in texts.items():
        (folder / name).write_text(json.dumps(value))
    (folder / "orders.txt").write_text("note a word")
    command("moves", folder / "scenario.json", "F1", "-o", folder / "picture.svg")  # an older picture
    (folder / "bda").write_bytes(Sketch().archive())
    return folder


def files_here():
    """Without what a kill leaves under a hidden name."""
    paths = (path for path in Path().rglob("*") if path.is_file() and ".verifier-" not in str(path))
    return {path.resolve(): path.read_bytes() for path in paths}


class Rehearsal:
    """One undisturbed run of a command, which shows each state that a file may be found in."""

    def __init__(self, line, session, monkeypatch):
        self.line, self._desk, self.writes = line, session, 0
        self.restore()
        self._whole = set(files_here().items())
        replace = os.replace

        def noted(*paths):
            replace(*paths)
            self.writes += 1
            self._whole.update(files_here().items())

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", noted)
            command(*line.split())
        self.result = files_here()

    def restore(self):
        for path in Path().iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(self._desk, ".", dirs_exist_ok=True)
        self._before = set(files_here())

    def assert_nothing_is_lost(self):
        files = files_here()
        assert self._before <= set(files)
        assert [path for path, data in files.items() if (path, data) not in self._whole] == []


@pytest.fixture(params=WRITERS.values(), ids=WRITERS)
def rehearsal(request, session, seeded_mail, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", lambda size: b"\7" * size)
    monkeypatch.setattr("secrets.token_hex", lambda size: "07" * size if size > 8 else os.urandom(size).hex())
    return Rehearsal(request.param, session, monkeypatch)


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))


def in_mid_write(nth, blow):
    """The nth file that is opened for writing takes ten bytes. Then the process gets this signal, if any."""
    opened = []

    def watch(event, args):
        if event == "open" and set(args[1] or "") & set("wxa+"):
            opened.append(args[0])
            if len(opened) == nth:
                fill_the_disk()

    def strike(*_):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        signal.raise_signal(blow)

    def prepare():
        signal.signal(signal.SIGXFSZ, strike if blow else signal.SIG_IGN)
        sys.addaudithook(watch)

    return prepare


def test_no_failure_loses_a_file_or_leaves_one_half_written(rehearsal):
    assert rehearsal.writes
    for nth in range(1, rehearsal.writes + 1):
        for blow, status in ((None, 2), (signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
            rehearsal.restore()
            ending = apart(rehearsal.line, in_mid_write(nth, blow))
            assert ending.status == status, (nth, ending)
            assert re.fullmatch("" if blow else "Error: cannot write .*: file too large\n", ending.errors)
            rehearsal.assert_nothing_is_lost()
            assert blow or not list(Path().rglob(".verifier-*"))
        # After the kill, the same command finishes the job.
        Path("draft.json").unlink(missing_ok=True)
        command(*rehearsal.line.split())
        assert rehearsal.result.items() <= files_here().items()
    rehearsal.restore()
    ending = apart(rehearsal.line, output=closed_pipe())
    assert ending.status == (0 if rehearsal.line.startswith("map") else 2)  # that one prints nothing
    assert ending.errors in ("", "wrote site/index.html\n")
    rehearsal.assert_nothing_is_lost()


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return writing


def test_every_command_that_can_write_is_tried():
    assert set(main.commands) - set(WRITERS) == {"check", "explain", "schema"}


@pytest.mark.parametrize(
    "line",
    [
        *(f"check game.json --format {form}" for form in FORMATS),
        *("audit . --format csv", "explain", "schema log", "show game.json", "--help", "check --help"),
    ],
)
def test_a_report_that_cannot_be_printed_is_no_verdict(write, line):
    write(river_log())
    assert apart(line, output=closed_pipe()) == (2, "")
    with open(".report", "wb") as report:
        ending = apart(line, fill_the_disk, output=report.fileno())
    assert ending == (2, "Error: cannot write the report: file too large\n")


def test_nor_is_an_error_that_cannot_be_printed():
    assert apart("show absent.json", lambda: os.dup2(closed_pipe(), 2)).status == 2
    assert apart("no-such-command", lambda: os.dup2(closed_pipe(), 2)).status == 2


def started(prelude, *args):
    """A new Python, in a group of its own. Its errors end only when each of its processes has."""
    script = f"import os, runpy, sys\n{prelude}\nrunpy.run_module('verifier', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", script, *args],
        capture_output=True,
        start_new_session=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        timeout=60,
    )
    return done.returncode, done.stderr


def on_event(event, name, deed):
    return f"sys.addaudithook(lambda event, args: event == {event!r} and {name!r} in args[:2] and {deed})"


CTRL_C = f"os.killpg(0, {signal.SIGINT:d})"


@pytest.mark.parametrize("name", ["signal", "click", "numpy.linalg"])
def test_an_interrupt_during_an_import_is_clean(write, name):
    assert started(on_event("import", name, CTRL_C), "check", write(Sketch().archive(), "bda")) == (130, b"")


@pytest.mark.parametrize(("deed", "status"), [(CTRL_C, 130), ("os.kill(os.getpid(), 9)", -9)])
def test_an_audit_that_is_stopped_leaves_no_process_and_no_half_page(write, deed, status):
    for number in range(4):
        write(river_log(), f"games/{number}.json")
    prelude = on_event("pickle.find_class", "Summary", deed)  # as the first answer comes in
    assert started(prelude, "audit", "games", "--jobs", "2", "--html", "site") == (status, b"")
    pages = [path.read_text("utf-8") for path in Path("site").rglob("*") if path.is_file()]
    assert pages
    assert all(re.search(r"</html>\n<!-- verifier: .* -->\n\Z", page) for page in pages)


@pytest.mark.parametrize(
    ("error", "words"),
    [(MemoryError, "not enough memory"), (KeyError, "KeyError in verifier."), (BaseException, "a bug")],
)
def test_a_bug_is_never_taken_for_a_broken_rule(write, monkeypatch, run, error, words):
    def fail(*args):
        raise error(SECRET)

    monkeypatch.setattr("verifier.checking.run.report_on", fail)
    write(river_log())
    status, errors = apart("check game.json")
    assert (status, errors.count("\n")) == (2, 1)
    assert words in errors
    assert SECRET not in errors
    with pytest.raises(error):
        run("check", "game.json")


def test_the_script_has_that_last_resort():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["scripts"] == {"verifier": "verifier.__main__:run"}
