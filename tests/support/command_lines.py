"""Commands given as one line, in the current folder."""

import json
from pathlib import Path

from tests.support.mail_players import command
from tests.support.vlogs import Game


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(line, text=None):
    """What a command says, once it is seen to have changed nothing."""
    before = files_here()
    told = command(*line.split(), text=text, status=2)
    assert files_here() == before
    return told


def run(line, text=None, status=0):
    return command(*line.split(), text=text, status=status)


def value_of(path):
    return json.loads(Path(path).read_bytes())


VASSAL = "--module m.vmod --scenario vassal.json"
OUTPUTS = {
    "new": "new scenario.json -o out.json",
    "import": f"import a.vlog {VASSAL} -o out.json",
    "draft": "draft a.vlog --module m.vmod -o out.json",
    "map": "map bda -o out.json",
    "los": "los bda A1 C3 -o out.png",
    "show": "show french/game.json -o out.svg",
    "moves": "moves french/game.json F3 -o out.svg",
    "report": "report french/game.json -o out.html",
    "send": "send french/game.json --key french/my.key -o out.eml",
    "samples": "samples out",
    "audit": "audit french --html out",
}


def vassal_game():
    return Game(("B1", "0203"), ("R1", "0604"))
