"""The traits, commands and reports of VASSAL 3.7 and VASL 6.7."""

import pytest

from tests.support.vassal_games import firefight, start
from tests.support.vlogs import joined, module, nested, tag
from verifier.vassal.format.module import Module
from verifier.vassal.format.pieces import PieceKind, Spot, VassalPiece
from verifier.vassal.format.recording import read_recording
from verifier.vassal.format.trackers import WHEEL, WHEEL_NAME


def piece(*traits, inner="Main Map;1;2;7"):
    """Each trait is a type and a state."""
    kind = nested(*(each for each, _ in traits), "piece;;;x.png;Guard")
    return VassalPiece("1", PieceKind(kind), nested(*(state for _, state in traits), inner), None)


def layer(*names, name="Step", follows=None, first=1):
    following = ("true", follows, first) if follows else ("false", "", 1)
    return joined(";", "emb2", *[""] * 16, joined(",", *names), "", name, "", "", *following)


@pytest.fixture
def read(tmp_path):
    return lambda game, buttons=None: read_recording(str(game.save(tmp_path / "a.vlog")), buttons)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("6\\+1", "6+1"),
        ("\\+2 Smoke", "+2 Smoke"),
        ("Armor \\+", "Armor +"),
        ("broken +", "broken Guard"),
        ("\\+1 +", "+1 Guard"),
        ("+ at \\+1", "Guard at +1"),
    ],
)
def test_an_escaped_plus_is_a_plus_sign(written, shown):
    assert piece((layer("other", written), "2")).shown_name() == shown


def test_a_layer_that_follows_a_property_is_read_from_that():
    def guard(stored, steps, follows="Steps"):
        return piece((layer("", "+ reduced", follows=follows, first=0), stored), ("PROP;Steps", steps))

    assert guard("1", "1").settings() == guard("2", "1").settings() != guard("2", "0").settings()
    assert guard("2", "1").settings() != guard("-2", "1").settings()
    assert [guard("1", steps).shown_name() for steps in "019"] == ["Guard", *["Guard reduced"] * 2]
    assert guard("2", "0", "{Steps}").shown_name() == "Guard"
    assert guard("2", "0", "{a ? 1 : 2}").shown_name() == "Guard reduced"
    led = piece((layer("", "+ reduced", name="Name", follows="Step_Level"), "1"), (layer("", ""), "2"))
    assert led.shown_name() == "Guard reduced"


@pytest.mark.parametrize(
    ("trait", "states", "is_alike"),
    [
        ("markmoved;m.png", ("true", "false"), True),
        ("moved;m", ("true", "false"), True),
        ("footprint;84", ("true;Map0;1;5,5", "true;;0"), True),
        ("PROP;Owner", ("Ann", "Bob"), True),
        ("PROP;Steps", ("1", "2"), False),
        (layer("", ""), ("1", "2"), False),
    ],
)
def test_the_traces_of_a_drag_are_no_part_of_a_position(trait, states, is_alike):
    one, other = (piece((trait, state)).settings() for state in states)
    assert (one == other) == is_alike


@pytest.mark.parametrize(
    ("trait", "stacks"), [("immob;g;N;L;", True), ("immob;i;N;R;", False), ("immob;;N", False)]
)
def test_stacking_normally(trait, stacks):
    assert piece((trait, "")).kind.stacks == stacks


def test_a_clone_shares_an_id():
    assert piece(inner="Main Map;1;2;7;2;OldMap;CloneID;CloneID;42").clone_id() == "42"
    assert piece(inner="Main Map;1;2;7;0").clone_id() == piece().clone_id() == ""


TAIL = "      [2 / 6   avg   4,00 (6,62)]    (01.21)"


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        (f"*** (IFT DR) 3,1,4 *** - total with Light Dust: 6     <Ann>{TAIL}", (3, 1, 4)),
        (f"*** (MC DR) 3,1,4 *** - total with <Heavy Dust>: 6     <Ann>{TAIL}", (3, 1, 4)),
        (f"*** (TH DR) 3,1 ***   <Ann>{TAIL} ROF die: 5", (3, 1)),
        (f"*** (IFT DR) 3,1 ***   <Ann>    Axis/Allied SAN{TAIL}", (3, 1)),
        (f"*** (TC DR) 6,6 ***   <Ann>    Allied Booby Trap{TAIL}<Hull>", (6, 6)),
        (f"*** (RS dr) 4 ***   &lt;Ann&gt;{TAIL}", (4,)),
    ],
)
def test_the_wordings_of_a_roll(read, line, dice):
    table = "CHAT!!<table><tr><td>*** (IFT DR) 1,1 ***</td><td><Ann> - 7</td></tr></table>"
    rolled, statistics = read(firefight().step(f"CHAT{line}").step(table)).steps
    assert [(roll.player, roll.dice) for roll in rolled.rolls] == [("Ann", dice)]
    assert (statistics.rolls, statistics.said(), statistics.has_unread_roll) == ([], [], False)


@pytest.mark.parametrize("has_module", [True, False])
@pytest.mark.parametrize(
    ("report", "result", "dice"),
    [
        ("* North rolls 1", "1", (1,)),
        ("* <North> attacks: DR", "DR", ()),
        ("* a picture", "", ()),
        ("", "4", (4,)),
    ],
)
def test_a_symbolic_die_is_a_roll_in_any_wording(read, tmp_path, has_module, report, result, dice):
    vmod = module(tmp_path / "m.vmod", extra=tag("SpecialDiceButton", name="Combat"))
    commands = ["SHOW_RESULTS\tCombat\t0", f"MutableProperty\tCombat_result\t\t{result}\tModule"]
    game = start().step(*commands, *[f"CHAT{report}"] * bool(report)).undo()
    recording = read(game, Module(str(vmod)).buttons if has_module else None)
    step = recording.steps[0]
    assert ([(roll.button, roll.dice) for roll in step.rolls], step.undone_at) == ([("Combat", dice)], 2)
    assert not recording.skipped


def test_harmless_commands_are_not_listed_as_unread(read):
    harmless = [
        "FLARE\tF0\t5\t6",
        "VASLLOSButtonCommand\ttrue",
        "LINK_PIECE:1,2",
        "UNLINK_PIECE:1,2",
        "INFO\tAxis",
    ]
    recording = read(firefight().step(*harmless).step("HIP_REVEAL:1").step("NEW_THING\t1"))
    assert recording.skipped == {2: 1, 3: 1}


def test_a_sight_thread(read):
    game = firefight().step("LOS\tLOS\t625\t690\t794\t852\tfalse\tfalse\t0.0\t0.0")
    game.step("CHATAnn B Checked LOS from yE5 to yH7, Range=4").step("CHAT* Ann Checked LOS")
    steps = read(game.say("I Checked LOS from yA1 to yA2")).steps
    assert steps[0].threads == [(Spot("Main Map", 625, 690), Spot("Main Map", 794, 852))]
    assert [step.thread_hexes for step in steps] == [[], [("yE5", "yH7")], [], []]


def test_the_phase_wheel():
    for line in ("* New: Axis Turn 10 - CCPh *", "* Current: Axis Turn 10 - CCPh *", "* Axis Turn 10 - CCPh"):
        assert WHEEL.match(line)[1] == "Axis Turn 10 - CCPh"
    assert not WHEEL.match("<Ann> - * New: Axis Turn 1 - RPh *")
    assert WHEEL_NAME.match("communist turn 2 - mph")


def test_the_start_gives_stacks_and_the_scenarios_figures_but_no_notes(read):
    game = firefight()
    squad, leader, gun = (game.pieces[name]["id"] for name in ("4-6-7 1sq", "9-1", "LMG"))
    stack = f"+/9/stack/Main Map;512;561;{squad};{gun};{leader};@@1"
    game.start[-1:-1] = [stack, "INFO\tAllied\tAxis\t1 \t3\t?\t4\t2\tmy secret plan"]
    recording = read(game)
    assert recording.start_heights == {squad: 0, gun: 1, leader: 2}
    assert recording.scenario_info == ["Allied", "Axis", "1", "3", "?", "4", "2"]
