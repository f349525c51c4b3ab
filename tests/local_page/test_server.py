"""The command itself."""

import os
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.local_page import RunningPage
from tests.support.paths import ROOT
from verifier.local_page.listing.shortcut import shortcut_text
from verifier.local_page.referee.choices import command_line


def fetch(address):
    with build_opener(ProxyHandler({})).open(address) as response:
        return response.read().decode()


def test_it_prints_its_address_serves_and_stops_at_ctrl_c(folder):
    one, other = RunningPage(folder), RunningPage(folder)
    try:
        assert one.first_line.startswith("http://127.0.0.1:")
        assert "Your games" in fetch(one.first_line)
        (_, _, port, token, _), (_, _, other_port, other_token, _) = (
            each.first_line.split("/") for each in (one, other)
        )
        assert port != other_port
        assert token != other_token
        assert len(token) >= 32
    finally:
        assert [one.stop(), other.stop()] == [(130, "")] * 2
    assert list(folder.iterdir()) == []


def test_a_file_is_opened_in_its_folder(with_samples):
    server = RunningPage(with_samples / "vasl" / "lane.scenario.json")
    try:
        assert server.first_line.endswith("/open?path=lane.scenario.json")
        assert "berezina" not in fetch(server.address + "folder-rows")
    finally:
        server.stop()


def test_a_missing_folder_is_refused(folder, run):
    result = run("open", "nowhere")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "there is no folder or file nowhere" in result.stderr


def test_the_browser_is_opened_unless_asked_not_to(folder, run, monkeypatch):
    addresses = []
    monkeypatch.setattr("verifier.local_page.server.PageServer.run", lambda self: self.close())
    monkeypatch.setattr("verifier.cli.open_folder.open_browser", addresses.append)
    assert run("open", "--no-browser").exit_code == 0
    assert addresses == []
    assert run("open").stdout.splitlines() == addresses


def test_check_imports_nothing_of_the_page():
    command = [sys.executable, "-X", "importtime", "-m", "verifier", "check", "samples/berezina.clean.json"]
    imported = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "verifier.judging" in imported
    assert [word for word in ("flask", "waitress", "werkzeug", "local_page") if word in imported] == []


def test_at_a_terminal_a_missing_folder_is_made_on_request(folder):
    typed, terminal = os.openpty()
    os.write(typed, b"\n")
    server = RunningPage("new games", stdin=terminal)
    assert server.stop() == (130, "")
    assert (folder / "new games").is_dir()
    os.close(typed)
    os.close(terminal)


def test_the_shortcut_opens_its_own_folder_and_imports_nothing_from_it(client, folder):
    name = client.post("shortcut")["path"]
    assert "already exists" in client.post("shortcut")["refused"][0]
    (folder / "click.py").write_text("raise SystemExit(9)")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "BROWSER": "true"}
    with subprocess.Popen([folder / name], stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            assert str(folder) in fetch(process.stdout.readline().strip())
        finally:
            process.kill()


def test_the_shortcut_for_windows_keeps_an_odd_path_whole():
    lines = shortcut_text("C:\\Users\\100% & Zo\xeb\\python.exe", ["--key", "K:\\my.key"], "win32").split(
        "\r\n"
    )
    assert lines[0].startswith('@"%SystemRoot%')
    assert lines[1].startswith('@"C:\\Users\\100%% & Zo\xeb\\python.exe" "-P" "-m" "verifier" "open"')
    assert lines[1].endswith(' "--key" "K:\\my.key" "%~dp0."')


@pytest.mark.parametrize(
    "name", ["turn $(calc)", "a`b", "%TEMP%", "a\N{RIGHT DOUBLE QUOTATION MARK};b", "a!b!"]
)
def test_no_command_line_is_shown_that_windows_could_misread(name):
    assert command_line(["verifier", "check", name], for_windows=True).startswith("# ")
    assert (
        command_line(["verifier", "check", "Ann & Bob\\1"], for_windows=True)
        == 'verifier check "Ann & Bob\\1"'
    )
