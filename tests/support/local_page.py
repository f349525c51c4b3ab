"""`verifier open`, asked in this process or run as the command."""

import html
import io
import os
import re
import signal
import subprocess
import sys

from werkzeug.test import Client

from tests.support.paths import ROOT
from verifier.local_page.application import application_for, flask_app
from verifier.local_page.folder import OpenFolder

TOKEN = "token"
ORIGIN = "http://127.0.0.1:5000"


def all_routes():
    rules = flask_app().url_map.iter_rules()
    routes = ((rule.methods - {"HEAD", "OPTIONS"}, rule.rule) for rule in rules)
    return sorted(
        (method, rule[1:].replace("<name>", "base.css")) for methods, rule in routes for method in methods
    )


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


class PageClient:
    """Asks as the page's scripts do, about the current folder."""

    def __init__(self, *, boards=None, key=None):
        self.folder = OpenFolder(boards and str(boards), key and str(key))
        self.client = Client(application_for(self.folder, TOKEN))

    def request(self, route, **settings):
        return self.client.open(f"/{TOKEN}/{route}", base_url=ORIGIN, **settings)

    def screen(self, route, **query):
        response = self.request(route, query_string=query, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.text

    def ask(self, route, **query):
        return self._answer(route, query_string=query)

    def post(self, route, **fields):
        return self._answer(route, method="POST", json=fields)

    def upload(self, files, route="upload"):
        """`files` gives the bytes of each name."""
        parts = [(io.BytesIO(data), name) for name, data in files.items()]
        return self._answer(route, method="POST", data={"files": parts})

    def rows(self, *added):
        """The text of the folder's list, once all is checked."""
        while (answer := self.ask("folder-rows", added=added))["unfinished"]:
            pass
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", answer["rows"])).split())

    def version(self, path):
        return self.ask("version", path=path)["version"]

    def _answer(self, route, **settings):
        response = self.request(route, headers={"Accept": "application/json"}, **settings)
        assert response.status_code == 200, response.text
        return response.json


class RunningPage:
    """The real command, in a process of its own."""

    def __init__(self, path, *options, stdin=subprocess.DEVNULL):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "verifier", "open", "--no-browser", *map(str, (path, *options))],
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        self.first_line = self.process.stdout.readline().strip()
        assert self.first_line, self.process.stderr.read()
        self.address = self.first_line.partition("?")[0].rpartition("/")[0] + "/"

    def stop(self):
        """With Ctrl-C. Gives its exit status, and what it has printed since its greeting."""
        self.process.send_signal(signal.SIGINT)
        output, errors = self.process.communicate(timeout=60)
        return self.process.returncode, output + errors.partition("\n")[2]
