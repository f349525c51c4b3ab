"""Who may ask, and what can be reached. The tests of routes run over all that the application has."""

import json
import shutil

import pytest
from PIL import Image

from tests.support.drawn_boards import Sketch
from tests.support.games import river_log, river_scenario
from tests.support.local_page import ORIGIN, TOKEN, PageClient, all_routes, snapshot
from tests.support.paths import ROOT
from verifier.errors import FaultError
from verifier.files.confinement import confined
from verifier.files.source import read_bytes
from verifier.local_page.assets import STATIC_TYPES
from verifier.mailing.holder import allow_key
from verifier.mailing.keys import Key

PAGE = ROOT / "verifier" / "local_page"
OUTSIDE = "outside the folder that was opened"
PRIVATE = "Zanzibar"


@pytest.mark.parametrize(("method", "route"), all_routes())
def test_every_route_needs_the_token_the_host_and_the_origin(client, folder, method, route):
    def status(token=TOKEN, base=ORIGIN, **headers):
        return client.client.open(
            f"/{token}/{route}", method=method, base_url=base, headers=headers
        ).status_code

    assert [status(token) for token in ("", "tokens", "toke", "TOKEN", "t\xf6ken")] == [403] * 5
    for host in ("localhost:5000", "games.example:5000", "127.0.0.1.example:5000"):
        assert status(base=f"http://{host}") == 400
    for origin in ("http://games.example", "http://127.0.0.1:5001", "https://127.0.0.1:5000", "null"):
        assert status(Origin=origin) == 403
    for site in ("cross-site", "same-site"):
        assert status(**{"Sec-Fetch-Site": site}) == 403
    assert list(folder.iterdir()) == []


def test_the_page_may_ask_from_its_own_origin(client):
    response = client.request("", headers={"Origin": ORIGIN, "Sec-Fetch-Site": "same-origin"})
    assert response.status_code == 200
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert response.headers["Referrer-Policy"] == "same-origin"
    assert "Set-Cookie" not in response.headers


@pytest.fixture
def forbidden(folder):
    """Names that lead out of the folder, or to a key; and a test that an answer has nothing of them."""
    outside, log = folder.parent / "outside", river_log() | {"title": PRIVATE}
    outside.mkdir()
    for name, value in (("game", log), ("s", log["scenario"]), ("map", log["scenario"]["map"])):
        (outside / f"{name}.json").write_text(json.dumps(value | {"title": PRIVATE}))
    Image.new("RGB", (9, 9)).save(outside / "scan.png")
    shutil.copy(ROOT / "samples" / "vassal" / "ford.vmod", outside)
    (folder / "link.json").symlink_to(outside / "game.json")
    (folder / "linked").symlink_to(outside)
    (folder / "names.json").write_text('{"version": 1, "scenario": "../outside/s.json", "entries": []}')
    Key.create("ann.key")
    digits = json.loads((folder / "ann.key").read_text())["private_key"]
    shutil.copy("ann.key", "key.json")
    shutil.copy("ann.key", "key.png")
    (folder / "ann.key.secrets").write_text(json.dumps(log))
    before = snapshot(outside)

    def holds_nothing_of_them(response):
        return response.status_code < 500 and not any(
            each in response.text for each in (PRIVATE, digits[:16])
        )

    yield holds_nothing_of_them
    assert snapshot(outside) == before


def send(client, method, route, fields):
    settings = {"json": fields} if method == "POST" else {"query_string": fields}
    return client.request(route, method=method, headers={"Accept": "application/json"}, **settings)


@pytest.mark.parametrize(("method", "route"), all_routes())
def test_no_route_opens_a_file_outside_or_a_key(client, folder, forbidden, method, route):
    outside = ["../outside/game.json", str(folder.parent / "outside/game.json"), "link.json", "names.json"]
    outside += (f"linked/{name}.json" for name in ("game", "s", "map", "new"))
    for name in (*outside, "ann.key", "key.json", "key.png", "ann.key.secrets", "a\0b", "a/" * 3000):
        version = client.ask("version", path=name).get("version", "")
        fields = {"path": name, "version": version, "line": "note x", "role": "french", "output": "made"}
        assert forbidden(send(client, method, route, fields)), name


@pytest.mark.parametrize(
    ("method", "route", "fields", "key", "name"),
    [
        ("POST", "play-new", {"path": "s.json"}, "output", "new.json"),
        (
            "POST",
            "new-scenario",
            {"title": "A", "rules": "1812", "first": "a", "second": "b"},
            "map",
            "map.json",
        ),
        ("GET", "edit-picture", {"path": "map.json"}, "picture", "scan.png"),
        ("GET", "edit-boards", {}, "module", "ford.vmod"),
        ("POST", "play-receive", {"path": "game.json"}, "mail", "game.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_nor_does_a_second_name_in_a_sound_request(
    client, folder, forbidden, run, method, route, fields, key, name
):
    for stem, value in (("game", river_log()), ("s", river_scenario()), ("map", river_scenario()["map"])):
        (folder / f"{stem}.json").write_text(json.dumps(value))
    assert run("join", "game.json", "--side", "french", "--key", "my.key").exit_code == 0
    Image.new("RGB", (9, 9)).save("scan.png")
    shutil.copy(ROOT / "samples" / "vassal" / "ford.vmod", folder)

    def is_refused(name):
        response = send(client, method, route, fields | {key: name, "version": client.version("game.json")})
        assert forbidden(response)
        return "refused" in response.json or "failed" in response.json

    assert not is_refused(name)
    assert all(map(is_refused, (f"linked/{name}", f"../outside/{name}", "ann.key.secrets")))


def test_a_log_that_names_a_file_outside_is_refused_alike_whether_or_not_it_exists(client, folder):
    shutil.copy(ROOT / "samples" / "berezina.scenario.json", folder.parent / "there.json")
    for name in ("there", "absent"):
        (folder / f"{name}.json").write_text(f'{{"version": 1, "scenario": "../{name}.json", "entries": []}}')
    assert client.rows().count(OUTSIDE) == 2


def test_a_command_is_not_confined_after_a_request(client, folder, run):
    client.screen("")
    assert run("check", ROOT / "samples" / "berezina.clean.json").exit_code == 0


def test_boards_can_be_read_from_their_own_folder(folder):
    boards = folder.parent / "boards"
    boards.mkdir()
    (boards / "bdt").write_bytes(Sketch().archive())
    (folder / "map.json").write_text('{"version": 1, "boards": [{"id": "t"}]}')
    assert "legal" in PageClient(boards=boards).rows()
    assert "board t is not at hand" in PageClient().rows()


@pytest.mark.parametrize("name", ["../routes.py", "page.html", "building.py", "..%2Fassets.py"])
def test_only_scripts_styles_and_the_icon_are_static(client, name):
    assert client.request(f"static/{name}").status_code == 404


def test_no_two_screens_have_a_file_of_one_name():
    folders = [*PAGE.glob("**/static"), *PAGE.glob("**/templates"), ROOT / "verifier" / "output" / "page"]
    names = [
        path.name for each in folders for path in each.iterdir() if path.suffix in (*STATIC_TYPES, ".html")
    ]
    assert sorted(names) == sorted(set(names))


def test_a_bug_is_told_without_a_traceback_or_its_message(client, monkeypatch, capsys):
    def fail(*args):
        raise KeyError(PRIVATE)

    monkeypatch.setattr("verifier.local_page.listing.routes.Overview", fail)
    response = client.request("folder-rows", headers={"Accept": "application/json"})
    assert response.status_code == 500
    assert response.json["refused"][0].startswith("the verifier failed, with KeyError")
    assert PRIVATE not in response.text
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("route", [route for method, route in all_routes() if method == "POST"])
def test_half_a_character_is_refused(client, route):
    assert "half of a character" in client.post(route, path="a\ud800.json")["refused"][0]


def test_a_link_beside_a_key_opens_nothing_outside(folder):
    (folder.parent / "mail.eml").write_text(PRIVATE)
    (folder / "my.key.secrets").symlink_to(folder.parent)
    (folder / "my.key.record").symlink_to(folder.parent / "mail.eml")
    with confined(str(folder)):
        allow_key("my.key")
        with pytest.raises(FaultError, match=OUTSIDE):
            read_bytes("../mail.eml")
