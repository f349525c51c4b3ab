import shutil

import pytest

from tests.support.local_page import PageClient, RunningPage
from tests.support.paths import ROOT


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder, which is the current one. Its parent is outside it, and the test's own."""
    path = tmp_path / "games"
    path.mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.fixture
def with_samples(folder):
    shutil.copytree(ROOT / "samples", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def client(folder):
    return PageClient()


@pytest.fixture
def visit(browser, folder):
    """Opens a screen of the real command. Holds that the page logs no error and asks nothing of others."""
    servers, contexts, trouble = {}, [], []

    def opened(route="", *, path=folder, options=(), **settings):
        key = (path, *options)
        servers[key] = server = servers.get(key) or RunningPage(path, *options)
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | settings))
        page, own = contexts[-1].new_page(), (server.address, "blob:", "data:")
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        page.goto(server.address + route)
        return page

    yield opened
    for context in contexts:
        context.close()
    endings = [server.stop() for server in servers.values()]
    assert trouble == []
    assert endings == [(130, "")] * len(servers)
