"""An audit in several processes."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from tests.support.paths import ROOT
from tests.support.tournaments import duel, fair
from verifier.tournament.pool import read_all
from verifier.tournament.reading import GameSummariser


@pytest.mark.slow
def test_damaged_files_stop_nothing_and_jobs_change_nothing(run, write, audit, tmp_path):
    found = audit(
        a="{", b=b"\xff\x00\x01", c=duel([7]), d=duel(fair(9, 1)), e=duel(fair(8, 1)), f={"other": 1}
    )
    assert [game["verdict"] for game in found["games"]] == ["unchecked"] * 3 + ["legal"] * 2
    assert (found["status"], found["skipped"]) == (2, ["f.json"])
    outputs = []
    for jobs in (1, 2):
        site = tmp_path / "cup/site"
        text = run("audit", tmp_path / "cup", "--jobs", jobs, "--html", site).output
        outputs.append((text, {path: path.read_bytes() for path in site.rglob("*.html")}))
    assert outputs[0] == outputs[1]
    assert len(outputs[0][1]) == 3


class Mortal(GameSummariser):
    def read(self, path):
        return os._exit(9) if path.endswith("b.json") else super().read(path)


@pytest.mark.slow
def test_a_process_that_dies_costs_one_file(write, tmp_path):
    paths = [str(write(duel([]), f"{name}.json")) for name in "abcd"]
    verdicts = {game.file: game.verdict for _, game in read_all(Mortal(str(tmp_path)), paths, 2)}
    assert verdicts == {"a.json": "legal", "b.json": "unchecked", "c.json": "legal", "d.json": "legal"}
    assert multiprocessing.active_children() == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_a_terminal_shows_progress_and_an_interrupt_is_clean(write, tmp_path):
    game = json.dumps(duel(fair(300, 1)))
    for number in range(100):
        write(game, f"{number}.json")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "verifier", "audit", str(tmp_path), "--jobs", "2"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal, start_new_session=True
    ) as job:
        shown = b""
        while b" 1/100" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(job.pid, signal.SIGINT)
        assert (job.communicate(timeout=30)[0], job.returncode) == (b"", 130)
    os.write(terminal, b"END")
    while b"END" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Traceback" not in shown
