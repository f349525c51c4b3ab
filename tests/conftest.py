import json
import os
import random
import shutil
from datetime import datetime

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from verifier.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_boards_of_the_developer(monkeypatch):
    monkeypatch.delenv("VERIFIER_BOARDS", raising=False)
    monkeypatch.setattr("verifier.boards.locating.preferences_file", lambda: "")


@pytest.fixture(autouse=True, scope="session")
def no_settings_of_the_developer(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERIFIER_HOME", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()  # where the search for a configuration ends
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    """Save bytes, text or a JSON value in a scratch folder, and give its path."""

    def save(content, name="game.json"):
        if not isinstance(content, bytes | str):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def run():
    """Run the command line in this process."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def seeded_mail(monkeypatch):
    """Keys, seals and so dice are the same in every run, and no test waits for the disk or a picture."""
    chance = random.Random(1812)

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return cls(2030, 1, 1, tzinfo=tz)

    monkeypatch.setattr("secrets.token_bytes", chance.randbytes)
    monkeypatch.setattr("verifier.mailing.send.datetime", Clock)
    monkeypatch.setattr("verifier.mailing.compose.position_png", lambda file, game: b"a picture")
    monkeypatch.setattr("os.fsync", lambda file: None)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("VERIFIER_TESTS_NEED_BROWSER") else pytest.skip
        give_up("no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
