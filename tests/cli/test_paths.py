"""No path in a stranger's file can show a secret or hang a command."""

import json
import os
import re
import signal
from pathlib import Path

import pytest

from tests.support.drawn_boards import layout
from tests.support.games import river_log, river_map, river_scenario
from tests.support.guards import SECRET
from tests.support.mail_players import command, start
from tests.support.vlogs import Game

pytest.importorskip("resource", reason="needs links, named pipes and signals")
pytestmark = pytest.mark.usefixtures("in_scratch")


def told(*args, text=None):
    return command(*args, status=None, text=text)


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
