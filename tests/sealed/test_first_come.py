"""Nobody settles the other's choice by sending first, or gains by answering late."""

import pytest

import verifier
from tests.support.mail_players import firefight, skirmish, start

MELEE = ("A 6-6-6 C6", "G 4-6-7 C6", "GL 9-2 C6")


def scenario(phase, *units, woods=()):
    game = firefight(*units, start={"phase": phase})
    if woods:
        game["map"]["terrain"] = {"woods": list(woods)}
    return game


def sealed(player, *entries):
    """Why what he has sealed is on trust."""
    player.add(*entries)
    player.seal_by_hand()
    return "; ".join(item["why"] for item in player.report.on_trust)


def attack(units, defenders):
    return {"type": "close-combat", "units": units, "defenders": defenders}


@pytest.mark.parametrize("defenders", [["GL"], ["G"]])
def test_to_part_a_leader_from_his_squad_is_a_proposal(tmp_path, defenders):
    american, _ = start(tmp_path, scenario("close-combat", *MELEE))
    assert "GL fight apart from G" in sealed(american, attack(["A"], defenders))


def test_to_attack_both_is_not(tmp_path):
    american, _ = start(tmp_path, scenario("close-combat", *MELEE))
    assert sealed(american, attack(["A"], ["G", "GL"])) == ""


@pytest.mark.parametrize(("german_die", "is_ambushed"), [(4, True), (3, False)])
def test_the_ambushed_do_not_strike_first(tmp_path, german_die, is_ambushed):
    _, german = start(tmp_path, scenario("close-combat", *MELEE[:2], woods=["C6"]))
    rolls = [{"type": "roll", "dice": [die]} for die in (1, german_die)]
    assert ("who made an ambush" in sealed(german, *rolls, attack(["G"], ["A"]))) == is_ambushed


@pytest.mark.parametrize(("threat", "must_rout"), [("C5", True), ("I1", False)])
def test_the_defender_does_not_rout_before_an_attacker_who_must(tmp_path, threat, must_rout):
    units = ("A 6-6-6 C6", "G 4-6-7 H5", "B 6-6-6 H6", f"G2 4-3-6 {threat}")
    game = scenario("rout", *units, woods=["C7", "H4"])
    for unit in game["units"][:2]:
        unit.update(status="broken", marks=["dm"])
    _, german = start(tmp_path, game)
    why = sealed(german, {"type": "rout", "units": "G", "path": ["H4"]})
    assert why == ("it comes before the rout of A, whose side routs first" if must_rout else "")


@pytest.mark.parametrize(("place", "is_at_hand"), [("C1", True), ("C2", False)])
def test_a_weapon_to_recover_holds_the_rally_phase_open(tmp_path, place, is_at_hand):
    american, _ = start(tmp_path, scenario("rally", "A 6-6-6 C6", "G 4-6-7 C1", f"GM hmg {place}"))
    assert ("rally for german" in sealed(american, {"type": "phase", "phase": "prep-fire"})) == is_at_hand


SLIP = 'edit F3 hex 0802 because "a slip"'


@pytest.mark.parametrize(("reply", "is_a_pass"), [("accept", False), ("note", True)])
def test_an_answer_does_not_give_up_the_phase(tmp_path, reply, is_a_pass):
    french, russian = start(tmp_path)
    french.post(russian, f"{SLIP}; turn 1 russian movement", status=3)
    answer = {"entries": [russian.last("edit")]} if reply == "accept" else {"text": "no moves"}
    russian.add({"type": reply} | answer)
    russian.post(french, status=None)
    why = sealed(french, {"type": "phase", "phase": "combat"})
    assert ("russian movement for russian" not in why) == is_a_pass


@pytest.mark.parametrize(("orders", "is_late"), [("combat; F1 attacks 0203", True), ("combat", False)])
def test_a_protest_cannot_be_kept_until_the_dice_are_known(tmp_path, orders, is_late):
    french, russian = start(tmp_path, skirmish("De"))
    french.post(russian, SLIP, status=3)
    russian.add({"type": "note", "text": "let me think"})
    russian.post(french, status=None)
    french.play(orders)
    french.send()
    russian.write([*french.entries, {"type": "protest", "entry": french.last("edit"), "code": "proposal"}])
    assert ((russian.last("protest"), "bad-protest") in russian.found) == is_late
    assert russian.report.position["units"]["F3"]["hex"] == ("0802" if is_late else "0801")


@pytest.mark.parametrize(("taken_back", "verdict"), [(2, "incomplete"), (5, "legal")])
def test_with_no_seals_a_take_back_does_not_hand_a_die_to_another_attack(write, taken_back, verdict):
    entries = [
        {"type": "phase", "phase": "combat"},
        {"type": "attack", "units": "F1", "target": "0203"},
        {"type": "attack", "units": "F2", "target": "0606"},
        {"type": "roll", "dice": [3]},
        {"type": "advance", "units": "F1", "to": "0203"},
        {"type": "take-back", "entries": sorted({taken_back, 5})},
    ]
    log = write({"version": 1, "scenario": skirmish("De"), "entries": entries})
    assert verifier.check(log).verdict == verdict
