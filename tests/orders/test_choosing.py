"""Orders to `play` that name units by hex and by counter."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.described_games import front, piece, village
from tests.support.drawn_boards import Sketch, layout
from tests.support.games import formation
from tests.support.orders import e, loaded
from verifier.errors import OrderError
from verifier.judging.draft import Draft
from verifier.loading.game_file import load_file
from verifier.orders.interpreter import OrderInterpreter
from verifier.orders.pasted import TypedLine
from verifier.orders.reading import OrderParser

BROKEN = (
    piece("GE6", "4-6-7", "E3", status="broken"),
    piece("GEcpl", "9-1", "E3"),
    piece("GE7", "4-4-7", "E3"),
)
IN_MELEE = "advance; N6 M6; cc; "


def play(orders, scenario=None, draft=None):
    """What came of the last order."""
    interpreter = OrderInterpreter(draft or Draft(loaded(scenario or village())))
    return list(interpreter.take(TypedLine(1, orders)))[-1]


def fire(units, target="M6", **keys):
    return e("fire", units, target=target, **keys)


STARTER_KIT = {
    "K6 prep fires at M6": fire("GE1 GEmg"),
    "prep; yK6 fires at yM6 7 flat": fire("GE1 GEmg", claims={"firepower": 7, "drm": 0}),
    "prep; K6 + K5 FG at M6": fire("GE1 GEmg GE5"),
    "prep; K4 -> M4 4+0, DR 6,5 NE": fire(
        "GE4", "M4", dice=[6, 5], claims={"firepower": 4, "drm": 0, "result": "-"}
    ),
    "prep; GE4 at M4 4+0": fire("GE4", "M4", claims={"firepower": 4, "drm": 0}),
    "prep; LMG fires at M6": fire("GEmg"),
    "prep; 467 in K6 fires at 747 in M6": fire("GE1"),
    "prep; both 467s in N6 fire at M6": fire("GE2 GE3"),
    "prep; fire M6 from N6": fire("GE2 GE3 GEldr"),
    "prep; GE2 fires at M6 6,5; 467 in N6 fires at M4": fire("GE3", "M4"),
    "K4 L4; M4 DFF L4": fire("US2 USsgt", "L4"),
    "K4 L4 L5; M4 DFF L4": fire("US2 USsgt", "L4", during=2),
    "K4 L4; L4 AF M4": fire("GE4", "M4"),
    "N6 stack to N7": e("move", "GE2 GE3 GEldr", path=["N7"]),
    "8-1 to N7": e("move", "GEldr", path=["N7"]),
    "GE2 w/ 8-1 N7": e("move", "GE2 GEldr", path=["N7"]),
    "4-6-7 and LMG in yK6 AM K7 (1 MF)": e("move", "GE1 GEmg", path=["K7"], assault=True, claims={"cost": 1}),
    "K4 DT to K2 via K3": e("move", "GE4", path=["K3", "K2"], double_time=True),
    "GE4 via K3 to K2, 2 MF": e("move", "GE4", path=["K3", "K2"], claims={"cost": 2}),
    "K4 to K2 by any route": e("move", "GE4", to="K2"),
    "K4 smoke K3": e("smoke", "GE4", target="K3"),
    "movement; K6 drops LMG": e("drop", "GEmg"),
    "advance; K4 to K3": e("advance", "GE4", to="K3"),
    IN_MELEE + "german CC in M6": e("close-combat", "GE2 GE3 GEldr", defenders="US1"),
    IN_MELEE + "2x467 in M6 vs 747 1:1": e(
        "close-combat", "GE2 GE3", defenders="US1", claims={"odds": "1-1"}
    ),
    # The 7-4-7 is killed, and strikes back all the same.
    IN_MELEE + "german CC in M6 1,2; CC in M6": e("close-combat", "US1", defenders=["GE2", "GE3", "GEldr"]),
}
WITH_A_BROKEN_SQUAD = {
    "E3 to E4": e("move", "GEcpl GE7", path=["E4"]),
    "rally E3": e("rally", "GE6", leader="GEcpl"),
    "self rally E3": e("rally", "GE6"),
    "rally 467 in E3 w/ 9-1 3,3": e("rally", "GE6", leader="GEcpl", dice=[3, 3]),
    "9-1 rallies 467": e("rally", "GE6", leader="GEcpl"),
    "GEcpl rallies 4-6-7": e("rally", "GE6", leader="GEcpl"),
    "rout; 467 in E3 E2 low crawl": e("rout", "GE6", path=["E2"], low_crawl=True),
    "rout; 467 in E3 to E2": e("rout", "GE6", path=["E2"]),
}
CAMPAIGN = {
    "0404 attacks 0504": e("attack", "F6", target="0504"),
    "0404 0403 attack 0504 12 vs 6 2:1": e(
        "attack", "F6 F7", target="0504", claims={"attack": 12, "defence": 6, "odds": "2-1"}
    ),
    "attack 0504 with 0404 and 0403": e("attack", "F6 F7", target="0504"),
    "0404 0403 attack 0504 = Dr; 0504 0604": e("retreat", "R1", path=["0604"]),
    "0404 0403 attack 0504 = Dr; 0504 to 0604; 0403 0404 advance": e("advance", "F7 F6", to="0504"),
    "0304 to 0306": e("move", "F4 F5", path=["0305", "0306"]),
    "cav in 0304 0305 (1 MP)": e("move", "F4", path=["0305"], claims={"cost": 1}),
    "2-5 to 0305": e("move", "F4", path=["0305"]),
    "0304 0305 0205 0105 0104": e("move", "F4", path=["0305", "0205", "0105", "0104"]),  # infantry has 3 MP
    "0404 attacks 0504; if Dr, 0504 to 0604": {
        "type": "in-advance",
        "if": ["Dr"],
        "then": e("retreat", "R1", to="0604"),
    },
    "0304 0404; F6 attacks 0504; 0404 advances if he goes": {
        "type": "in-advance",
        "then": e("advance", "F6", to="0504"),
    },
}


@pytest.mark.parametrize(
    ("orders", "scenario", "entry"),
    [
        pytest.param(orders, scenario, entry, id=orders)
        for table, scenario in (
            (STARTER_KIT, village()),
            (WITH_A_BROKEN_SQUAD, village(*BROKEN)),
            (CAMPAIGN, front()),
        )
        for orders, entry in table.items()
    ],
)
def test_the_units_that_are_meant(orders, scenario, entry):
    result = play(orders, scenario)
    assert (result.entry, result.is_illegal) == (entry, False), result.faults


def test_those_that_are_left_out_are_named():
    assert play("E3 to E4", village(*BROKEN)).remark == "this leaves out GE6, which could not take part"


@pytest.mark.parametrize(
    ("orders", "units", "code"),
    [
        ("prep; K6 fires at M6 4+0", ["GE1", "GEmg"], "claim-mismatch"),  # a claim does not pick the firers
        ("prep; K6 + K4 fire at M6", ["GE1", "GEmg", "GE4"], "fire-group"),  # nor is a hex dropped to suit
        ("K6 prep fires at M6 6,5; movement; K6 to K7", "GE1", "cannot-move"),
        ("rally K6", "GE1", "cannot-rally"),
        ("movement; 666 to B8", "US3", "wrong-side"),
    ],
)
def test_an_order_that_nobody_could_do_is_illegal(orders, units, code):
    result = play(orders)
    assert (result.entry["units"], [fault.rule.code for _, fault in result.faults]) == (units, [code])


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        (
            "prep; 467 in N6 fires at M6",
            "could mean GE2 (german, in N6) or GE3 (german, in N6); name the units",
        ),
        ("467 in N6 to A1", "GE3 (german, in N6), though none of these is legal"),
        (IN_MELEE + "CC in M6", "or US1 (american, in M6, defenders GE2 + GE3 + GEldr); name the side"),
        ("prep; N6 fires at 747", "the target could be in M6 or M4; name the hex"),
        ("Q1 to Q2", "there is no unit in Q1"),
        ("666 in K6 to K7", "there is no 666 in K6, which holds GE1 (4-6-7) and GEmg"),
        ("3x467 in N6 to N7", "there are not 3 x 467 in N6"),
        ("GE1 in K5 fires at M6", "GE1 is in K6"),
        ("K6 fires at Z99", '"Z99" is not a hex of this map'),
        ("K6 fires", "it needs a hex"),
        ("K4 + K5 to L5", '"K5" does not fit here'),
        ("K4, K5 to L5", '"K5" does not fit here'),
        ('K4 K3 {"units": 3}', '"units" is given twice'),
        ('K4 K3 {"then": 3}', '"then"'),
        ("K5 GE1 fires at M6", "GE1 is in K6"),
        ("4 GE4 K3", '"4" is not a unit'),
        ("GE4 K3 3:2", '"3:2" is not taken for dice'),
        ("GE4 3,4 fires at M4", '"fires" does not fit here'),
        ("GE4 -> US2", "does not fit here"),
        ("cc; K6", "it needs a hex"),
        ("K4 K3 3-4", '"3-4" is not taken for dice'),
        ("K4 K3 fires", '"fires" does not fit here'),
        (
            "K4 L4; M4 final fire L4",
            "it says final fire, but in turn 1, german movement it would be first fire",
        ),
    ],
)
def test_refusals(orders, message):
    with pytest.raises(OrderError) as refusal:
        play(orders)
    assert message in str(refusal.value)


def test_one_roll_is_not_shared_out_among_a_stack():
    scenario = village(*BROKEN, piece("GE8", "4-3-6", "E3", status="broken"))
    assert play("rally E3", scenario).entry == e("rally", "GE6 GE8", leader="GEcpl")
    with pytest.raises(OrderError, match="the dice could be for GE6 or GE8"):
        play("rally E3 3,3", scenario)


def test_a_charge_is_no_part_of_its_stacks_fire():
    assert play("prep; N6 fires at M6", village(piece("GEdc", "dc", "GE2"))).entry == fire("GE2 GE3 GEldr")


def test_a_stack_too_big_to_try_in_every_way():
    horse = [formation(f"FC{number}", "0101", type="cavalry", strength=1, movement=5) for number in range(6)]
    foot = [formation(f"FI{number}", "0101", strength=1) for number in range(6)]
    result = play("0101 0102 0103 0104 0105", front(*horse, *foot))
    assert result.entry["units"] == [unit["id"] for unit in horse]


def test_an_id_may_be_the_short_name_of_a_phase():
    scenario = village(piece("GE9", "4-4-7", "C2") | {"id": "AF"})
    assert play("AF: C3", scenario).entry == e("move", "AF", path=["C3"])


def test_an_id_comes_before_a_hex_or_a_counter():
    scenario = village(
        piece("GE9", "4-4-7", "C2") | {"id": "K6"}, piece("GE9", "4-4-7", "D2") | {"id": "467"}
    )
    assert play("K6 to C3", scenario).entry["units"] == "K6"
    assert play("467 to D3", scenario).entry["units"] == "467"
    assert play("hex K6 to K7", scenario).entry["units"] == "GE1"


@pytest.fixture
def on_two_boards(write, tmp_path):
    """Board b is to the right of board a, and they share the column aI, which is bA."""
    for name in "ab":
        (tmp_path / f"bd{name}").write_bytes(Sketch().archive())
    units = [piece("GE1", "4-6-7", "aC3"), piece("GE2", "4-6-7", "aH3"), piece("GE3", "4-6-7", "aE5")]
    units += [piece("US1", "6-6-6", "bD3"), piece("US2", "6-6-6", "bE5")]
    path = write({"version": 1, "scenario": village(map=layout("a", "b"), units=units), "entries": []})
    return Draft(load_file(str(path)))


@pytest.mark.parametrize(
    ("orders", "entry"),
    [
        ("C3 to C4", e("move", "GE1", path=["aC4"])),
        ("GE1 C4 C5", e("move", "GE1", path=["aC4", "aC5"])),
        ("H3 A3 B3", e("move", "GE2", path=["bA3", "bB3"])),
        ("prep; H3 fires at D3", fire("GE2", "bD3")),
    ],
)
def test_a_hex_needs_no_board_where_only_one_can_be_meant(on_two_boards, orders, entry):
    assert play(orders, draft=on_two_boards).entry == entry


@pytest.mark.parametrize(("orders", "hexes"), [("E5 to E4", "aE5 or bE5"), ("H3 to B5", "aB5 or bB5")])
def test_otherwise_it_needs_its_board(on_two_boards, orders, hexes):
    with pytest.raises(OrderError, match=hexes):
        play(orders, draft=on_two_boards)


def test_chat_on_two_boards(on_two_boards):
    game = on_two_boards.game
    parser = OrderParser(on_two_boards.rules, game, [])
    (found,) = parser.announced(TypedLine(1, "H3 at D3 4+0"))
    assert ([game.names[place] for place in found.hexes], found.keys["target"]) == (["aH3"], "bD3")
    assert [game.names[place] for place in parser.hexes_mentioned("C3 sees F2")] == ["aC3", "aF2", "bF2"]


WORDS = sorted({word for line in (*STARTER_KIT, *WITH_A_BROKEN_SQUAD, *CAMPAIGN) for word in line.split()})


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join), st.booleans())
def test_any_line_is_refused_or_recorded_with_ids(line, is_1812):
    draft = Draft(loaded(front() if is_1812 else village(*BROKEN)))
    with suppress(OrderError):
        list(OrderInterpreter(draft).take(TypedLine(1, line)))
    assert [draft.conformed(entry) for entry in draft.entries] == draft.entries
