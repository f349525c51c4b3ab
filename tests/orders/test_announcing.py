"""What lines of chat announce."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.described_games import front, piece, village
from tests.support.orders import GAMES, TABLES, e, loaded
from tests.support.paths import ROOT
from verifier.engine.entries import names
from verifier.engine.snapshot import snapshot
from verifier.judging.draft import Draft
from verifier.orders.pasted import TypedLine
from verifier.orders.reading import OrderParser

VILLAGE, FRONT = Draft(loaded(village())), Draft(loaded(front()))
GOING = "move advance rout"


def parser(draft):
    return OrderParser(draft.rules, draft.game, draft.entries)


def heard(text, draft=VILLAGE):
    """Each announcement as a dictionary, without what it leaves unsaid."""
    found = []
    for each in parser(draft).announced(TypedLine(1, text)):
        parts = {
            "types": " ".join(each.types),
            "hexes": " ".join(draft.game.names[place] for place in each.hexes),
            "sets": sorted(" ".join(sorted(units)) for units in each.unit_sets),
            "is_exact": each.is_exact,
            "phase": each.phase,
        }
        found.append({key: value for key, value in parts.items() if value} | dict(each.keys))
    return found


def said(types="", hexes="", **more):
    return {key: value for key, value in {"types": types, "hexes": hexes, **more}.items() if value}


def shot(hexes="", target="", firepower=None, drm=None, **more):
    claims = {key: value for key, value in (("firepower", firepower), ("drm", drm)) if value is not None}
    return said("fire", hexes, target=target, claims=claims | more.pop("claims", {}), **more)


STARTER_KIT = {
    "K6 prep fires at M6, 6+3": shot("K6", "M6", 6, 3, phase="prep-fire"),
    "Prep: k6 at m6 6+3": shot("K6", "M6", 6, 3, phase="prep-fire"),
    "yK6 PF yM6": shot("K6", "M6", phase="prep-fire"),
    "K6 at M6, prep": shot("K6", "M6", phase="prep-fire"),
    "K4 -> M4 4+3": shot("K4", "M4", 4, 3),
    "K4 \u2192 M4 4 \u22121": shot("K4", "M4", 4, -1),
    "M4 at K4 6+2": shot("M4", "K4", 6, 2),
    "M4 @ K4 (6/+2)": shot("M4", "K4", 6, 2),
    "K6 6+1 on M6": shot("K6", "M6", 6, 1),
    "K6 vs M6 6 flat": shot("K6", "M6", 6, 0),
    "K6 to M6 6+1": shot("K6", "M6", 6, 1),
    "6+1 from K6 at M6": shot("K6", "M6", 6, 1),
    "K6 fires at M6 with LMG": shot("K6", "M6", sets=["GEmg"]),
    "K6 fires at M6 with K5, with 8+1": shot("K6 K5", "M6", 8, 1),
    "K6 attacks M6": shot("K6", "M6"),
    "L5 adv fire M4 4+2": shot("L5", "M4", 4, 2, phase="advancing-fire"),
    "K6 AF M6": shot("K6", "M6", phase="advancing-fire"),
    "M6 DF N5 8+2": shot("M6", "N5", 8, 2, phase="defensive-fire"),
    "final fire on L5 6-1": shot("", "L5", 6, -1, phase="defensive-fire"),
    "final fire on L5 12-1... 6-1": shot("", "L5", 6, -1, phase="defensive-fire"),
    "K6 at M6 8+1, sorry, make that 6+1": shot("K6", "M6", 6, 1),
    "M4 first fires at K5, 6-1": shot("M4", "K5", 6, -1, phase="movement"),
    "M4 DFF K5": shot("M4", "K5", phase="movement"),
    "SFF K5 2-1": shot("", "K5", 2, -1, phase="movement"),
    "FPF on L6": shot("", "L6", phase="movement"),
    "prep K6": shot("K6", phase="prep-fire"),
    "firing K6 at M6": shot("K6", "M6"),
    "ok, I am firing K6 at M6 :)": shot("K6", "M6"),
    "K6 is firing at M6 for 6+1": shot("K6", "M6", 6, 1),
    "fire at M6 from K6": shot("K6", "M6"),
    "fire M6 with K6 and K5": shot("K6 K5", "M6"),
    "K6 + K5 FG at M6": shot("K6 K5", "M6"),
    "K6, K5 at M6 12+2": shot("K6 K5", "M6", 12, 2),
    "K6 fires at your 666": shot("K6", "B7"),
    "K6 fires at the 747 in M6": shot("K6", "M6"),
    "6-6-6 and LMG in yB7 fire at K6": shot("B7", "K6", sets=["US3 USmg"]),
    "N6's 467 fires at M6": shot("N6", "M6", sets=["GE2", "GE3"]),
    "2x467 in N6 at M6": shot("N6", "M6", sets=["GE2 GE3"]),
    "both squads in N6 w/ 8-1 fire at M6": shot("N6", "M6", sets=["GE2 GE3 GEldr"]),
    "K6 LMG ROF at M6 3+2": shot("K6", "M6", 3, 2, sets=["GEmg"]),
    "LMG again at M6": shot("", "M6", sets=["GEmg", "USmg"]),
    "german LMG at M6": shot("", "M6", sets=["GEmg"]),
    "GE1 GEmg fire at M6 6+1": shot("", "M6", 6, 1, sets=["GE1 GEmg"], is_exact=True),
    "GE1 at M6": shot("", "M6", sets=["GE1"], is_exact=True),
    "K6 at M6 6+1 NE": shot("K6", "M6", 6, 1, claims={"result": "-"}),
    "K6 at M6 6+1, DR 3,4": shot("K6", "M6", 6, 1, dice=[3, 4]),
    "K6 at M6 6": shot("K6", "M6"),
    "K6 at M6 4+2 (hedge)": shot("K6", "M6", 4, 2),
    "K6 at M6 6-2 FFMO FFNAM": shot("K6", "M6", 6, -2),
    "K6 at M6 6+2, +1 hedge +1 orchard": shot("K6", "M6", 6, 2),
    "K6 at M6 6 +1 hedge +1 orchard": shot("K6", "M6", 6),
    "K6 at M6 6 FP, hedge +1, leader -1": shot("K6", "M6", 6),
    "K6 at M6 6 FP hedge +1 leader -1": shot("K6", "M6", 6),
    "6+1": shot("", "", 6, 1),
    "8-1 at M6": shot("", "M6", 8, -1),
    "M6 6+1": shot("", "", 6, 1),  # the firer's hex, or the target
    "1MC": said(claims={"result": "1MC"}),
    "NE": said(claims={"result": "-"}),
    "that's a k/2, ouch": said(claims={"result": "K/2"}),
    "467 in N6 NMC": said(claims={"result": "NMC"}),
    "self rally N6": said("rally", "N6"),
    "rally 467 in N6 w/ 8-1": said("rally", "N6", sets=["GE2", "GE3"], leader="GEldr"),
    "8-1 rallies 467 in N6": said("rally", "N6", sets=["GE2", "GE3"], leader="GEldr"),
    "CC in M6 1:1": said("close-combat", "M6", claims={"odds": "1-1"}),
    "7 vs 5 1:1": said("close-combat", claims={"odds": "1-1"}),
    "5:7 1:2 -1": said("close-combat", claims={"odds": "1-2", "drm": -1}),
    "3 MF": said("move", claims={"cost": 3}),
    "(1\u00bd mp)": said("move", claims={"cost": 1.5}),
    "AM": said("move", assault=True),
    "DT": said("move", double_time=True),
    "K4 CX L4 M5 3MF": said("move", "K4", double_time=True, path=["L4", "M5"], claims={"cost": 3}),
    "B7 stack to C7": said(GOING, "B7", to="C7"),
    "666 w/ 8-1 in B7 to C7": said(GOING, "B7", sets=["US3 USlt"], to="C7"),
    "6-6-6, 8-1 in B7 to C7": said(GOING, "B7", sets=["US3 USlt"], to="C7"),
    "N6 8-1 -> N7": said(GOING, "N6", sets=["GEldr"], path=["N7"]),
    "K4 -> K1": said(GOING, "K4", to="K1"),
    "K4 to K1 via K3": said(GOING, "K4", to="K1"),
    "K4-K3-K2": said("move rout", "K4", path=["K3", "K2"]),
    "K4 moves to K2 via K3": said("move", "K4", path=["K3", "K2"]),
    "K4 -> M4": said(f"fire {GOING}", "K4", to="M4", target="M4"),
    "low crawl": said("rout", low_crawl=True),
    "N6 routing to N8": said("rout", "N6", to="N8"),
    "K6 adv L6": said("advance", "K6", to="L6"),
    "smoke in K5": said("smoke", target="K5"),
    "repair LMG in K6": said("repair", "K6", sets=["GEmg"]),
    "advancing": said(phase="advance"),
    "still MPh": said(phase="movement"),
    "German turn 2 RPh": said(phase="rally", side="german", turn=2),
}
CAMPAIGN = {
    "0303 attacks 0304": said("attack", "0303", target="0304"),
    "0404 & 0403 vs 0504 2:1": said("attack", "0404 0403", target="0504", claims={"odds": "2-1"}),
    "attack 0504": said("attack", target="0504"),
    "attack 0504 from 0404": said("attack", "0404", target="0504"),
    "12 vs 6, 2-1": said("attack", claims={"attack": 12, "defence": 6, "odds": "2-1"}),
    "0304 to 0604": said("move advance retreat", "0304", to="0604"),
    "cav in 0304 moves 0305 (1 MP)": said("move", "0304", sets=["F4"], path=["0305"], claims={"cost": 1}),
    "0504 retreats to 0604": said("retreat", "0504", to="0604"),
    "Dr": said(claims={"result": "Dr"}),
}
TALK = [
    *("K6 could fire at M6 next turn", "K6 will fire at M6", "K6 fired at M6", "K6 doesn't fire at M6"),
    *("can K6 see M6?", "K6 at M6, 6+1?", "is K6 firing at M6", "does K6 fire at M6", "K6 fires at M6 or M4"),
    *("if you move, K6 fires at M6", "K6 fires at M6 if you move", "K6 at M6 6+1. Just kidding", "no shot"),
    *("nice shot from K6", "K6 holds fire", "K6 M6", "K6-M6 LOS clear", "K6 at M6 range 2", "K4, K5", "K6"),
    *("467 in N6", "467 is in N6", "467 at N6", "K6 is CX", "M6 is in melee", "K6 = good", "666 in K6 to K7"),
    *("no", "go", "shoot", "i give up", "ROF", "no ROF", "ouch", "2", "+1", "6-6", "10:30", "9 am", ""),
    'K4 to K3 note "x" {"claims": 3}',
    *("your move", "end of prep", "undo", "german resigns", "note: K6 at M6", '{"type": 5, "units": 7}'),
]


@pytest.mark.parametrize("line", STARTER_KIT)
def test_starter_kit(line):
    assert heard(line) == [STARTER_KIT[line]]


@pytest.mark.parametrize("line", CAMPAIGN)
def test_1812(line):
    assert heard(line, FRONT) == [CAMPAIGN[line]]


@pytest.mark.parametrize("line", TALK)
def test_talk_announces_nothing(line):
    assert heard(line) == []


@pytest.mark.parametrize("line", ["if Dr, R1 to 0604", "0404 advances if he goes", "1812", "0303", "advance"])
def test_nor_does_a_condition_in_1812(line):
    assert heard(line, FRONT) == []


@pytest.mark.parametrize("joint", ["; ", ", ", ". ", " and ", " then "])
def test_several_orders_on_a_line(joint):
    assert heard(f"K6 at M6 6+1{joint}K4 at M4 4+2") == [shot("K6", "M6", 6, 1), shot("K4", "M4", 4, 2)]
    assert heard(f"K4 to K3{joint}K6 to K7") == [said(GOING, "K4", to="K3"), said(GOING, "K6", to="K7")]


def test_the_phase_tells_odds_from_firepower_and_first_fire_from_final():
    def during(phase):
        return Draft(loaded(village(), [e("phase", phase=phase)]))

    assert heard("2-1") == [shot("", "", 2, -1)]
    assert heard("2-1", during("close-combat")) == [said("close-combat", claims={"odds": "2-1"})]
    assert heard("M6 DF N6", during("movement")) == [shot("M6", "N6")]


def test_a_unit_that_could_not_act_still_fits():
    draft = Draft(loaded(village(piece("GE6", "4-6-8", "E3", status="broken"))))
    assert heard("468 fires at M6", draft) == [shot("", "M6", sets=["GE6"])]


def test_a_counter_is_called_what_it_has_become():
    draft = Draft(loaded(village(), [e("edit", "GE1", set={"counter": "2-4-7"}, reason="reduced")]))
    assert (
        heard("HS in K6 at M6", draft) == heard("247 in K6 at M6", draft) == [shot("K6", "M6", sets=["GE1"])]
    )
    assert heard("467 in K6 at M6", draft) == []


def test_an_id_that_is_also_the_hex_of_other_units_names_neither():
    draft = Draft(loaded(village(piece("K6", "6-6-6", "B2"))))
    assert heard("K6 fires at M6", draft) == heard("K6 at M6", draft) == [shot("", "M6")]


@pytest.mark.parametrize(
    ("heading", "end", "column"), [("## Naming units", "| Game", 2), ("## In chat", "Several orders", 1)]
)
def test_the_examples_in_the_docs(heading, end, column):
    table = (ROOT / "docs/orders.md").read_text("utf-8").partition(heading)[2].partition(end)[0]
    cells = [row.split("|")[column] for row in table.splitlines() if row.startswith("|")]
    examples = [line for cell in cells for line in re.findall("`(.*?)`", cell)]
    two_squads = Draft(loaded(village(piece("US4", "6-6-6", "B7"))))
    assert len(examples) > 10
    assert [line for line in examples if not heard(line, two_squads) + heard(line, FRONT)] == []


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (game, line)
        for game in ("1812", "aslsk")
        for line, entry in TABLES[game].items()
        if "units" in entry and "{" not in line
    ],
)
def test_a_whole_order_by_ids_is_announced_as_it_stands(game, line):
    entry = TABLES[game][line]
    (found,) = parser(GAMES[game]).announced(TypedLine(1, line))
    assert (found.types, found.unit_sets, found.is_exact) == (
        (entry["type"],),
        [tuple(names(entry["units"]))],
        True,
    )
    assert found.keys == {key: value for key, value in entry.items() if key not in ("type", "units")}


def test_hexes_mentioned():
    found = parser(VILLAGE).hexes_mentioned("Can k6 see yM6? (K6's 467 is 2 from Z99-AA3.)")
    assert [VILLAGE.game.names[place] for place in found] == ["K6", "M6", "AA3"]


WORDS = sorted({word for line in (*STARTER_KIT, *CAMPAIGN, *TALK) for word in line.split()})


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), st.sampled_from([VILLAGE, FRONT]))
def test_any_line_is_read_without_an_error_or_a_change(line, draft):
    before = snapshot(draft.game)
    for each in parser(draft).announced(TypedLine(1, line)):
        assert {name for units in each.unit_sets for name in units} <= draft.game.position.units.keys()
    assert snapshot(draft.game) == before
