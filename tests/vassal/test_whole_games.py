"""The clean sample games, played again in VASSAL by tidy and by lazy players, are still clean."""

import json

import pytest

from tests.support.paths import ROOT
from tests.support.vlogs import Game, module, pixels, vasl_pixels
from verifier.engine.entries import names
from verifier.judging.draft import Draft
from verifier.loading.game_file import load_file

pytestmark = pytest.mark.slow

SAMPLES = ROOT / "samples"
DRAGGED = ("move", "retreat", "rout", "advance", "lose", "exit", "setup", "note")
ASIDE = (5, 5)


def move_pieces(game, before, after, entry, *, by_hex):
    """Drags, flips and deletes as the entry did."""
    changed = {key: state for key, state in after.items() if key in game.pieces and before[key] != state}
    movers = [key for key, (place, _) in changed.items() if place and place != before[key][0]]
    path = entry.get("path", []) if by_hex and set(movers) >= {*names(entry.get("units", []))} else []
    for place in path[:-1] if movers and path and changed[movers[0]][0] == path[-1] else ():
        game.drag(movers, place)
    for key, (place, status) in changed.items():
        if status == "eliminated":
            game.delete(key)
            continue
        if place != before[key][0]:
            game.drag(key, place or ASIDE)
        if (status == "broken") != (before[key][1] == "broken"):
            game.change(key, level=1 + (status == "broken"))


def in_vassal(name, folder, *, types, keeps_phases, by_hex):
    """Gives the final hexes. Each player turn is a log of its own."""
    loaded = load_file(str(SAMPLES / f"{name}.clean.json"))
    document = loaded.document._replace(value={**loaded.document.value, "entries": []})
    draft, is_vasl = Draft(loaded._replace(document=document, entries=[])), name == "hedgerows"
    replay, units = draft.game, draft.game.position.units

    def board():
        return {key: (replay.names.get(unit.hex), unit.status) for key, unit in units.items()}

    layout = {"vasl": "bd\t0\t0\tp\tVER\t6\t", "place": vasl_pixels} if is_vasl else {"place": pixels}
    game = Game(*((key, place or ASIDE) for key, (place, _) in board().items()), **layout)
    for key, piece in game.pieces.items():
        piece["side"] = units[key].side
        piece["level"] = 1 + (units[key].status == "broken")
    game.kind = lambda piece, kind=game.kind: kind(piece).replace("ge/x", "x")
    game.begin()
    for entry in loaded.entries:
        before, now = board(), replay.now
        draft.append(entry)
        if entry["type"] == "phase":
            if keeps_phases and is_vasl:
                game.say("turn {} {} {}".format(*replay.now))
            elif keeps_phases:
                calendar = replay.scenario.calendar
                game.next_phase(calendar.number(replay.now) - calendar.number(now))
            if replay.now.side != now.side:
                game.save(folder / f"{game.files}.vlog")
                game.begin("Red" if game.side == "Blue" else "Blue")
        elif entry.keys() & {"march", "assault", "double_time"} or (
            types and entry["type"] not in (*DRAGGED, "roll")
        ):
            game.say(json.dumps({k: v for k, v in entry.items() if k not in ("dice", "claims")}))
        if "dice" in entry:
            game.roll(*entry["dice"], button="Other DR" if is_vasl else None)
        move_pieces(game, before, board(), entry, by_hex=by_hex)
    game.save(folder / "last.vlog")
    return {
        key: place for key, (place, _) in board().items() if key in game.pieces and units[key].holds_ground
    }


@pytest.mark.parametrize("name", ["berezina", "hedgerows"])
@pytest.mark.parametrize(
    ("types", "keeps_phases", "by_hex"),
    [(True, True, True), (True, False, False), (False, True, False), (False, False, True)],
)
def test_a_clean_game_stays_clean(run, tmp_path, name, types, keeps_phases, by_hex):
    hexes = in_vassal(name, tmp_path, types=types, keeps_phases=keeps_phases, by_hex=by_hex)
    phases = ("French Movement", "French Combat", "Russian Movement", "Russian Combat")
    given = ["--module", module(tmp_path / "m.vmod", size=(1300, 1200), phases=phases)] * (name == "berezina")
    result = run(
        "check", tmp_path, "--scenario", SAMPLES / f"{name}.scenario.json", *given, "--format", "json"
    )
    (report,) = json.loads(result.stdout)["files"]
    assert [
        (f["code"], f.get("origin"), f["message"]) for f in report["findings"] if f["severity"] != "note"
    ] == []
    assert {key: report["position"]["units"][key]["hex"] for key in hexes} == hexes
    if name == "hedgerows":  # these pieces show no casualties, so many rolls stay unexplained
        assert report["verdict"] == "incomplete"
    elif keeps_phases and types:
        assert (report["verdict"], report["on_trust"]) == ("legal", [])
