"""A full disk, a closed pipe, a signal or a bug loses no file, and gives no verdict."""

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

from tests.support.drawn_boards import Sketch
from tests.support.forked_process import apart
from tests.support.games import formation, river_log, river_scenario
from tests.support.guards import FORMATS, SECRET
from tests.support.mail_players import command, start
from tests.support.paths import ROOT
from tests.support.vlogs import Game, module
from verifier.cli import main

resource = pytest.importorskip("resource", reason="needs links, named pipes and signals")
pytestmark = pytest.mark.usefixtures("in_scratch")
WRITERS = {
    "new": "new scenario.json -o new.json",
    "join": "join unjoined.json --side french --key new.key",
    "play": "play french/game.json orders.txt",
    "send": "send unsent.json --key unsent.key -o turn.eml",
    "reply": "reply unsent.json no-orders.txt --key unsent.key",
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
    folder = tmp_path_factory.mktemp("session")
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
    (folder / "no-orders.txt").write_text("# nothing more")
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
        self.line, self._folder, self.writes = line, session, 0
        self.restore()
        self._whole = set(files_here().items())
        replace = os.replace

        def noted(*paths):
            replace(*paths)
            # To remember the key is no part of the job, and a failure there is only a warning.
            self.writes += not os.fspath(paths[1]).startswith(os.environ["VERIFIER_HOME"])
            self._whole.update(files_here().items())

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", noted)
            command(*line.split())
        self.result = files_here()

    def restore(self):
        for path in Path().iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(self._folder, ".", dirs_exist_ok=True)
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


@pytest.mark.slow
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
    """`open` writes only as the others do."""
    assert set(main.commands) - set(WRITERS) == {"check", "explain", "open", "schema"}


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
@pytest.mark.slow
def test_an_interrupt_during_an_import_is_clean(write, name):
    assert started(on_event("import", name, CTRL_C), "check", write(Sketch().archive(), "bda")) == (130, b"")


@pytest.mark.parametrize(("deed", "status"), [(CTRL_C, 130), ("os.kill(os.getpid(), 9)", -9)])
@pytest.mark.slow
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
