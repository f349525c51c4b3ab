"""The good files that fuzzing starts from. Each is made once, and is the same in every run."""

import gzip
import json
import random
import tempfile
from datetime import UTC, datetime
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP, default
from functools import cache
from pathlib import Path
from unittest import mock

from tests.support import drawn_boards as drawn
from tests.support import mail_players, vlogs
from tests.support.cases import GAMES
from tests.support.paths import ROOT
from tests.support.vlogs import Game, hex_grid, tag
from trials.fuzzing.mutation import zipped
from trials.internals import judged
from verifier.errors import InputError
from verifier.orders.writing import order_lines


def encoded(value):
    return json.dumps(value).encode()


@cache
def files_in(folder):
    paths = sorted(path for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.relative_to(ROOT / folder).as_posix(): path.read_bytes() for path in paths}


@cache
def logs():
    """The rule cases, which between them have every type of entry."""
    return [
        {"version": 1, "scenario": scenario, "entries": case["entries"]}
        for _, scenario, case in GAMES
        if case["entries"]
    ]


@cache
def orders_of(index):
    try:
        return list(order_lines(judged(logs()[index])))
    except InputError:
        return []


def _forwarded(content, *kind, **options):
    message = EmailMessage(SMTP)
    message["Subject"] = "Fwd: my turn"
    message.set_content("See below.")
    message.add_attachment(content, *kind, **options)
    message.set_boundary("outer")
    return message.as_bytes()


@cache
def sealed_games():
    """For each rule set: the receiver's files, the sender's, and the forms in which a mailing arrives."""
    games = []
    for scenario, orders in (
        (
            mail_players.skirmish("Dr"),
            "F3 0802; note: hello; combat; F1 attacks 0203; F2 attacks 0606; advance if he goes",
        ),
        (mail_players.firefight(start={"phase": "advancing-fire"}), "advancing fire; A fires at C1"),
    ):
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch("secrets.token_bytes", random.Random(1812).randbytes),
            mock.patch(
                "verifier.mailing.send.datetime", **{"now.return_value": datetime(2030, 1, 1, tzinfo=UTC)}
            ),
        ):
            sender, receiver = mail_players.start(Path(folder), scenario)
            sender.post(receiver)
            receiver.post(sender)
            sender.play(orders)
            sender.send()
            theirs, ours = (
                {p.name: p.read_bytes() for p in each.folder.iterdir()} for each in (sender, receiver)
            )
        mail = message_from_bytes(theirs["turn.eml"], policy=default)
        attachment = next(mail.iter_attachments()).get_content()
        arrivals = [
            *[theirs["turn.eml"]] * 3,
            attachment,
            theirs["game.json"],
            _forwarded(mail),
            _forwarded(theirs["turn.eml"], "application", "octet-stream"),
            _forwarded(attachment.decode(), cte="quoted-printable"),
            _forwarded(attachment.decode(), charset="utf-16", cte="base64"),
            b"From a Tue Jan  1 00:00:00 2030\n" + theirs["turn.eml"],
        ]
        games.append((ours, theirs, arrivals))
    return games


@cache
def board():
    sketch = drawn.Sketch().blob(drawn.WOODS, "C3", "D3").blob(drawn.STONE, "F2").fill(drawn.GRAIN, "E5")
    sketch.hedge("B1-B2").hill("G4", "H4").strip(drawn.ROAD, "A5", "B5", "C5").blob(drawn.ORCHARD, "D1")
    pixels = gzip.compress(gzip.decompress(drawn.serialized(sketch.content())), 1, mtime=0)
    sizes = 'width="9" height="6" A1CenterX="0" A1CenterY="32.25" hexWidth="56.25" hexHeight="64.5"'
    return zipped({"LOSData": pixels, "BoardMetadata.xml": drawn.METADATA.format(sizes)})


def _saved(save, *arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        return save(Path(folder, "file"), *arguments, **options).read_bytes()


@cache
def modules():
    numbering = {"first": "H", "sep": "", "hType": "N", "vType": "N", "hLeading": 1, "vLeading": 1}
    grid = hex_grid(
        **numbering, hOff=1, vOff=1, hDescend="false", vDescend="false", locationFormat="$gridLocation$"
    )
    box = tag("Zone", name="Box", path="0,0;100,0;0,100", locationFormat='{name + " "}')
    east = tag("Zone", grid, name="E", path="400,0;740,0;740,735;400,735", locationFormat="$gridLocation$")
    dice = tag("DiceButton", name="2d6", nDice=2, nSides=6, plus=0, addToTotal=0, reportTotal="true")
    return [_saved(vlogs.module, each, extra=dice) for each in (grid, tag("ZonedGrid", box, east, grid))]


@cache
def vasl_game():
    pieces = ("4-6-7 1sq", "C3"), ("9-1", "C3"), ("LMG", "C3"), ("4-4-7 1sq", "K4")
    boards = "bd\t0\t0\tp\t0\t0\t-1\t-1\tVER\t6\tZOOM\t1.0\tbd\t0\t1\trq\tVER\t6\t"
    game = Game(*pieces, vasl=boards, place=vlogs.vasl_pixels).step("CHAT* New: Axis Turn 1 - MPh *")
    game.put("CX", "C3").drag(["4-6-7 1sq", "LMG", "9-1"], "D3", "I3").undo().drag("9-1", "I3")
    game.step("+/7/stack/Main Map;794;529;1004").step(
        "D/7/Main Map;794;529;1004;1001;@@1/Main Map;794;529;1004"
    )
    game.step("CHAT* Axis Turn 1 - AFPh *").say("G Lt fire at K4").roll(2, 3).roll(6, 5, button="MC DR")
    game.change("4-4-7 1sq", level=2).put("DM", "K4").step("CHAT* Axis Turn 1 - RtPh *")
    game.drag("4-4-7 1sq", "L4").change("9-1", mask="hunter-of-blue", label="Lt").delete("LMG")
    ground = {"version": 1, "grid": {"numbering": "asl", "columns": 33, "rows": 10, "board": "p"}}
    units = [
        {"id": "G", "side": "german", "counter": "4-6-7", "hex": "C3"},
        {"id": "Lt", "side": "german", "counter": "9-1", "hex": "C3"},
        {"id": "MG", "side": "german", "counter": "lmg", "carried_by": "G"},
        {"id": "R", "side": "russian", "counter": "4-4-7", "hex": "K4"},
    ]
    scenario = {"version": 1, "rules": "aslsk", "sides": ["german", "russian"], "map": ground, "units": units}
    return {"logs/a.vlog": _saved(game.save), "ford.scenario.json": encoded(scenario)}
