"""A player at the screen /play, who asks as its script does."""

import html
import os
import re

from tests.support.local_page import PageClient


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Screen:
    def __init__(self, path, client=None):
        self.path, self.client, self.choice = str(path), client or PageClient(), {"selection": {}}

    def post(self, route, **fields):
        return self.client.post(route, path=self.path, **fields)

    def change(self, route, **fields):
        self.choice = {"selection": {}}
        return self.post(route, **{"version": self.client.version(self.path)} | fields)

    def click(self, *hexes, **more):
        for place in hexes:
            self.choice = self.post("play-select", selection=self.choice["selection"], hex=place, **more)
        return self.choice["line"]

    def pick(self, **changes):
        self.choice = self.post("play-select", selection=self.choice["selection"] | changes)
        return self.choice["line"]

    def play(self, line=None, **more):
        answer = self.change("play-order", line=line or self.choice["line"], **more)
        assert "played" in answer, answer
        return answer

    def preview(self, line):
        return self.post("play-preview", line=line)

    def panel(self, name):
        return text_of(self.post("play-position")["panels"][name])

    @property
    def told(self):
        return text_of(self.choice["preview"]["panel"])

    @property
    def offers(self):
        return re.findall(r'data-order="([^"]+)" aria-pressed', self.choice["panel"])

    @property
    def settings(self):
        return set(re.findall(r'data-setting="([^"]+)"', self.choice["panel"]))

    @property
    def shaded(self):
        """Each hex, with its cost if it has one."""
        listed = self.choice["panel"].partition('id="place"')[2]
        return dict(re.findall(r'<option value="(\w+)">\w+:? ?([^<]*)<', listed))


def screen_of(player):
    return Screen(os.path.relpath(player.log))


def sent(screen, **fields):
    answer = screen.change("play-send", **fields)
    assert "mail" in answer, answer
    return os.path.relpath(answer["mail"]["path"])


def said(answer):
    return "\n".join(answer["lines"])
