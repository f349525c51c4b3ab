"""Hidden set-ups by commitment, between two folders with the real commands."""

import email
import email.policy
import hashlib
import json
import re
from pathlib import Path

import pytest
import rfc8785

from tests.support.mail_players import (
    ELR,
    Player,
    can_be_looked_at,
    command,
    firefight,
    start,
    with_luck,
)

LAIR, OTHER_WOODS, IN_THE_OPEN = "F4", "G6", "F7"
SECRET = 3  # the entry, after the two joins
HIDE = f"G sets up {LAIR} hidden"
ONE_AWAY = "A D4 E4"  # next to the lair


def ambush(phase="movement", **changes):
    """The German squad G may hide. The Americans A and B are three hexes from its lair."""
    options = ELR | {"hidden_infantry": {"german": 1}}
    units = ("A 6-6-6 C4", "B 6-6-6 C6", "G 4-6-7 A1", "GX 4-6-7 I1")
    scenario = firefight(*units, options=options, proved_dice=True, start={"phase": phase}, **changes)
    scenario["map"] = scenario["map"] | {"terrain": {"woods": [LAIR, OTHER_WOODS, "H1", "H2", "I2"]}}
    del scenario["units"][2]["hex"]
    scenario["units"][2]["setup"] = {"hexes": [LAIR, OTHER_WOODS, IN_THE_OPEN]}
    return scenario


def hidden(folder, scenario=None, orders=HIDE, *flags):
    american, german = start(folder, scenario or ambush())
    german.post(american, orders, *flags)
    return american, german


def secrets_file(player):
    return Path(f"{player.key}.secrets")


def opening(player):
    (secret,) = json.loads(secrets_file(player).read_text("utf-8"))["secrets"].values()
    return {"type": "reveal", "entry": SECRET, **secret}


def is_opened(player):
    return any(entry["type"] == "reveal" for entry in player.entries)


def errors(player):
    return [(each.entry, each.code, each.side) for each in player.report.findings if each.severity == "error"]


def unit(player, name):
    return player.report.position["units"][name]


def mail_text(player):
    message = email.message_from_bytes(player.mail.read_bytes(), policy=email.policy.default)
    parts = (part for part in message.walk() if not part.is_multipart())
    return "\n".join(
        [str(message["Subject"]), *(part.get_payload(decode=True).decode("latin-1") for part in parts)]
    )


def in_step(one, other):
    assert one.entries[: len(other.entries)] == other.entries[: len(one.entries)]
    assert errors(one) == errors(other) == []


# What is shown.


def test_the_place_is_in_neither_the_log_nor_the_mail(tmp_path):
    american, german = start(tmp_path, ambush())
    german.play(f'G sets up {OTHER_WOODS} hidden; undo; {HIDE} note "by the brook"')
    assert not any(word in json.dumps(german.entries) for word in (LAIR, OTHER_WOODS, "brook"))
    told = german.post(american)
    for text in (json.dumps(american.entries), told):
        assert not any(word in text for word in (LAIR, OTHER_WOODS, "brook"))
    assert "brook" not in mail_text(german)
    assert secrets_file(german).stat().st_mode & 0o077 == 0
    assert unit(american, "G")["hex"] is unit(german, "G")["hex"] is None
    can_be_looked_at(american.log)


def test_two_places_give_mails_that_differ_only_in_their_random_bytes(tmp_path):
    def mail_for(place):
        american, german = hidden(tmp_path / place, orders=f"G sets up {place} hidden")
        american.post(german, "A D4")
        german.post(american, "note nothing stirs")
        return re.sub(r"[0-9a-f]{4}(-[0-9a-f]{4})+|[0-9a-f]{8,}|[0-9T:-]{10,}Z?", "", mail_text(german))

    assert mail_for(LAIR) == mail_for(OTHER_WOODS)


def test_the_commitment_is_as_the_protocol_says(tmp_path):
    american, german = hidden(tmp_path)
    value = [american.value["game"], ["G"], opening(german)["salt"], {"to": LAIR, "hidden": True}]
    digest = hashlib.sha256(rfc8785.dumps({"protocol": "verifier/1/set-up", "value": value})).hexdigest()
    assert american.entries[SECRET - 1] == {"type": "secret", "units": "G", "commitment": digest}


def test_only_its_owner_sees_it(tmp_path):
    american, german = hidden(tmp_path)
    places = [
        json.loads(command("show", each.log, "--format", "json"))["units"]["G"]["hex"]
        for each in (american, german)
    ]
    assert places == [None, LAIR]
    assert LAIR not in command("show", german.log, "--orders")


def test_a_set_up_made_before_joining_is_concealed_by_the_join(tmp_path):
    (tmp_path / "scenario.json").write_text(json.dumps(ambush()), "utf-8")
    american, german = Player(tmp_path / "american", "american"), Player(tmp_path / "german", "german")
    command("new", tmp_path / "scenario.json", "-o", german.log)
    german.play(HIDE)
    german.join(german.log)
    assert LAIR not in json.dumps(german.entries)
    american.join(german.log)
    german.receive(american.log)
    american.post(german, "A D4 E4 F4")
    german.post(american)
    assert (unit(american, "G")["hex"], american.report.verdict) == (LAIR, "legal")


def test_without_a_remembered_key_play_warns_and_send_conceals(tmp_path, monkeypatch):
    american, german = start(tmp_path, ambush())
    monkeypatch.setenv("VERIFIER_HOME", str(tmp_path / "elsewhere"))
    assert "in clear" in german.play(HIDE)
    german.post(american)
    assert LAIR not in json.dumps([american.entries, german.entries])


def test_no_acceptance_makes_an_unopened_secret_legal(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, f"accept {SECRET}; A D4")
    assert [each["entry"] for each in german.report.on_trust] == [SECRET]
    assert german.report.verdict == "incomplete"


# When it is opened.


def test_it_stays_secret_while_nothing_reveals_it(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, ONE_AWAY)
    german.post(american, "note nothing stirs")
    assert not is_opened(american)
    in_step(american, german)


def test_a_move_that_runs_into_it_is_put_back(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A D4 E4 F4; B D6")
    german.post(american)
    assert [unit(american, name)["hex"] for name in "ABG"] == ["E4", "D6", LAIR]
    assert american.report.verdict == "legal"
    in_step(american, german)
    can_be_looked_at(american.log)


@pytest.mark.parametrize("flags", [(), ("--no-dice",)])
def test_an_order_that_it_makes_impossible_lapses(tmp_path, flags):
    american, german = hidden(tmp_path)
    american.play("A double time D4 E4 F4; A G4")
    lapsing = len(american.entries)
    american.post(german, "", *flags)
    assert german.post(american).splitlines()[:3] == [
        f"german G was set up in {LAIR}",
        "so A had got to E4, and not to G4",
        f"so entry {lapsing} could not be played",
    ]
    assert (lapsing, "taken-back") in american.found
    assert (unit(american, "A")["hex"], american.report.verdict) == ("E4", "legal")


def test_a_unit_in_the_open_is_seen_at_once(tmp_path):
    american, _ = hidden(tmp_path, orders=f"G sets up {IN_THE_OPEN} hidden")
    assert (unit(american, "G")["hex"], american.report.verdict) == (IN_THE_OPEN, "legal")


def test_its_own_shot_opens_it_before_the_dice(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, ONE_AWAY)
    german.post(american, f"G fires at E4 during {american.last('move')}")
    assert american.last("reveal") < american.last("roll")
    american.post(german)
    in_step(american, german)


def test_a_shot_that_is_taken_back_opens_nothing(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, ONE_AWAY)
    german.post(american, f"G fires at E4 during {american.last('move')}; undo; note nothing stirs")
    assert not {"reveal", "fire"} & {entry["type"] for entry in american.entries}


def first_roll(report):
    return sum(
        next(
            each["dice"]
            for each in json.loads(Path(report.file).read_text("utf-8"))["entries"]
            if "proof" in each
        )
    )


# 6 FP is halved to the 2 column, and the woods add 1: 4 has a result even if it cowers, and 10 none.
@pytest.mark.parametrize(("rolls", "is_found"), [(range(2, 5), True), (range(10, 13), False)])
def test_fire_at_the_hex_opens_it_only_with_a_result(tmp_path, rolls, is_found):
    american, german = hidden(tmp_path, ambush("prep-fire"))
    american.play(f"A fires at {LAIR}")
    with_luck(american, german, lambda report: first_roll(report) in rolls)
    german.post(american)
    assert is_opened(american) == is_found
    in_step(american, german)


def test_fire_at_a_wrong_guess_stays_legal_once_it_is_opened(tmp_path):
    american, german = hidden(tmp_path, ambush("prep-fire"))
    american.post(german, f"B fires at {OTHER_WOODS}")
    german.send("--reveal")
    american.receive(german.mail)
    assert american.report.verdict == "legal"
    assert "no-target" in american.play(f"A fires at {OTHER_WOODS}", status=1)


def test_a_hidden_gun_is_shelled_and_then_fires(tmp_path):
    scenario = ambush("prep-fire")
    scenario["options"] = ELR | {"date": "1944-09"}
    scenario["units"][0] |= {"counter": "m4a3", "facing": "east"}
    scenario["units"][2]["counter"] = "2-2-8"
    scenario["units"].append({"id": "GG", "side": "german", "counter": "at-75l", "carried_by": "G"})
    american, german = hidden(tmp_path, scenario, f"G sets up {LAIR} facing west hidden")
    american.play(f"A fires at {LAIR}")
    with_luck(american, german, lambda report: first_roll(report) in (10, 11))
    german.post(american)
    assert not is_opened(american)
    american.post(german, "american movement; american defensive fire")
    german.post(american, "GG fires at C4")
    assert (unit(american, "GG")["hex"], errors(american)) == (LAIR, [])


@pytest.mark.parametrize("manner", ["", "hidden"])
def test_to_set_up_in_its_hex_is_no_fault(tmp_path, manner):
    scenario = ambush()
    scenario["options"]["hidden_infantry"] = {"german": 1, "american": 1}
    del scenario["units"][1]["hex"]
    scenario["units"][1]["setup"] = {"hexes": [LAIR]}
    american, german = hidden(tmp_path, scenario)
    american.post(german, f"B sets up {LAIR} {manner}")
    german.post(american, "note nothing stirs")
    assert is_opened(american) == (not manner)
    american.post(german, "american resigns")
    german.post(american)
    assert american.report.verdict == "legal"


def test_an_advance_into_its_hex_leaves_its_owner_the_close_combat(tmp_path):
    scenario = ambush("advance")
    scenario["units"][0]["hex"] = "E4"
    american, german = hidden(tmp_path, scenario)
    american.post(german, f"A advances {LAIR}; end turn")
    german.post(american, "G fights A")
    assert (unit(american, "G")["hex"], american.report.position["phase"]) == (LAIR, "close-combat")
    in_step(american, german)


@pytest.mark.parametrize(("place", "winner"), [(LAIR, None), (OTHER_WOODS, "american")])
def test_it_is_opened_to_deny_a_win_that_its_absence_would_give(tmp_path, place, winner):
    goal = {"side": "american", "when": "player-turn", "clear": {"hexes": [LAIR]}}
    scenario = ambush("close-combat", turns=3, victory={"conditions": [goal], "otherwise": "german"})
    american, german = hidden(tmp_path, scenario, f"G sets up {place} hidden")
    american.post(german, "pass")
    german.post(american, "german rally")
    assert is_opened(american) == (winner is None)
    victory = american.report.position["victory"]
    assert (victory["winner"] if victory["decided"] else None) == winner
    in_step(american, german)


def test_a_claim_of_such_a_win_lapses(tmp_path):
    goal = {"side": "american", "when": "immediately", "clear": {"hexes": [LAIR]}}
    scenario = ambush(turns=3, victory={"conditions": [goal], "otherwise": "german"})
    american, german = start(tmp_path, scenario)
    german.play(HIDE)
    german.seal_by_hand()
    american.receive(german.log)
    american.play("B D6")
    american.add({"type": "end", "reason": "completed", "winner": "american"})
    american.post(german, status=None)
    german.post(american, status=None)
    assert (american.last("end"), "taken-back") in american.found
    assert "ended" not in american.report.position
    in_step(american, german)


def test_resigning_opens_it(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A D4")
    german.post(american, "german resigns")
    assert (unit(american, "G")["hex"], american.report.verdict) == (LAIR, "legal")


def test_the_winner_opens_it_in_one_more_mail(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "american resigns")
    assert (errors(american), american.report.verdict) == ([], "incomplete")
    german.post(american)
    assert american.report.verdict == "legal"


def test_an_offer_of_a_draw_opens_nothing(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A D4")
    german.post(american, "draw", status=3)
    assert not is_opened(american)


# Cheating, and mishaps.


def test_a_late_opening_is_the_owners_error_alone(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A double time D4 E4 F4")
    german.seal_by_hand()
    american.receive(german.log)
    american.post(german, "A G4", status=None)
    german.post(american, status=1)
    assert errors(american) == [(american.last("reveal"), "secret-withheld", "german")]


@pytest.mark.parametrize(
    "entry",
    [
        {"type": "move", "units": "G", "path": ["F5"]},
        {"type": "fire", "units": "g", "target": "C4"},
        {"type": "fire", "units": "G", "target": "F1"},
        {"type": "edit", "units": ["A", "G"], "set": {"status": "broken"}, "reason": "a slip"},
    ],
    ids=str,
)
def test_to_name_the_opponents_secret_unit_is_an_error_that_opens_nothing(tmp_path, entry):
    american, german = hidden(tmp_path)
    american.add(entry)
    number = len(american.entries)
    american.send("--force")
    told = german.receive(american.mail, status=None)
    assert "only its own side can name it" in told
    assert LAIR not in told
    german.post(american, "note well", status=None)
    assert "reveal" not in [each["type"] for each in american.entries]
    american.post(german, "note and so", status=None)
    german.post(american, "note here it is", "--reveal", status=None)
    assert errors(american) == [(number, "unknown-unit", None)]


def test_an_illegal_order_does_not_force_a_secret_open(tmp_path):
    american, german = hidden(tmp_path)
    american.play("A C4 C5 D4 E4 F4", "--force")  # too far
    illegal = american.last("move")
    american.send("--force")
    german.receive(american.mail, status=None)
    german.post(american, f"protest {illegal} move-allowance; ruling strike {illegal}", status=None)
    assert "reveal" not in [entry["type"] for entry in american.entries]
    american.post(german, f"agree {american.last('ruling')}", status=None)
    german.post(american, "note thanks", status=None)
    assert "reveal" not in [entry["type"] for entry in american.entries]
    assert "secret-withheld" not in [code for _, code in american.found]


@pytest.mark.parametrize("is_by_hand", [False, True])
def test_a_sham_protest_keeps_no_secret(tmp_path, is_by_hand):
    american, german = hidden(tmp_path)
    american.post(german, "A D4 E4 F4")
    german.play(f"ruling rewind {american.last('move')}; protest {len(german.entries) + 1} ruling")
    if is_by_hand:
        german.seal_by_hand()
    else:
        german.send()
    american.receive(german.log, status=None)
    american.post(german, "B D6", status=None)
    german.post(american, "note and now", status=None)
    assert errors(american) == [(american.last("reveal"), "secret-withheld", "german")] * is_by_hand


@pytest.mark.parametrize("move", ["A D4 E4 F4", "A D4"])
def test_a_move_that_a_secrets_owner_has_answered_cannot_be_taken_back(tmp_path, move):
    american, german = hidden(tmp_path)
    american.post(german, move)
    german.post(american, status=None)
    assert "too-late" in american.play(f"take back {american.last('move')}", status=1)


def test_an_illegal_move_that_he_has_only_protested_can_be(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A F4", "--force", status=None)
    german.post(american, f"protest {american.last('move')} not-adjacent", status=None)
    american.post(german, f"take back {american.last('move')}", status=None)
    german.post(american, "note thanks", status=None)
    assert "reveal" not in [entry["type"] for entry in american.entries]
    assert errors(american) == []


def test_a_secret_does_not_shield_a_unit_that_is_then_set_up_in_clear(tmp_path):
    american, german = start(tmp_path, ambush())
    german.play(HIDE)
    german.add({"type": "setup", "units": "G", "to": IN_THE_OPEN, "hidden": False})
    german.seal_by_hand()
    american.receive(german.log, status=1)
    assert errors(american) == [(german.last("setup"), "secret-withheld", "german")]
    american.play("A C5 D5 E6 E7; advance; A advances F7; close combat; A attacks G", "--force")
    assert "unknown-unit" not in [code for _, code in american.found]


def test_an_unsent_order_for_a_hidden_unit_is_on_trust_and_no_error(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "german movement", "--force", status=None)
    german.accept()
    german.play("G F5")
    assert german.report.verdict == "incomplete"
    assert german.last("move") in [item["entry"] for item in german.report.on_trust]


@pytest.mark.parametrize(("orders", "is_in_clear"), [(HIDE, False), (f"{HIDE}; A D4", True)])
def test_a_join_after_play_has_begun_says_that_a_hidden_place_stays_in_clear(
    tmp_path, write, orders, is_in_clear
):
    german = Player(tmp_path / "german", "german")
    command("new", write(ambush(), "s.json"), "-o", german.log)
    german.play(orders)
    assert ("stays in clear" in german.join(german.log)) == is_in_clear
    assert (german.entries[0].get("to") == LAIR) == is_in_clear


def test_a_protest_beside_other_play_keeps_no_secret(tmp_path):
    american, german = hidden(tmp_path)
    american.play("A C4 C5 D4 E4 F4", "--force")
    american.send("--force")
    german.receive(american.mail, status=None)
    german.play(f"protest {american.last('move')} move-allowance; german resigns")
    german.seal_by_hand()
    assert (german.last("seal"), "secret-withheld", "german") in errors(german)


def test_resigning_without_opening_is_an_error(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A D4")
    german.play("german resigns")
    german.seal_by_hand()
    assert errors(german) == [(german.last("seal"), "secret-withheld", "german")]


def test_an_opening_must_fit_its_commitment(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A D4")
    german.add(opening(german) | {"setup": {"to": OTHER_WOODS, "hidden": True}})
    german.seal_by_hand()
    assert errors(german) == [(german.last("reveal"), "bad-reveal", "german")]
    assert unit(german, "G")["hex"] is None


def test_a_secret_unit_cannot_enter_as_a_reinforcement(tmp_path):
    american, german = hidden(tmp_path)
    american.post(german, "A D4")
    german.add({"type": "move", "units": "G", "path": ["I4"]})
    german.seal_by_hand()
    assert (german.last("move"), "secret-withheld", "german") in errors(german)


@pytest.mark.parametrize("place", ["H2", "Z99"])
def test_an_illegal_set_up_can_be_protested_when_it_is_opened(tmp_path, place):
    american, german = start(tmp_path, ambush())
    german.add({"type": "setup", "units": "G", "to": place, "hidden": True})
    german.post(american)
    american.post(german, "A D4", status=None)
    german.send("--reveal", "--force")
    american.receive(german.mail, status=1)
    ((entry, code, side),) = errors(american)
    assert (entry, side) == (american.last("reveal"), "german")
    american.play(f"protest {entry} {code}")


def test_a_lost_file_stops_the_seal_until_it_is_restored(tmp_path):
    american, german = hidden(tmp_path)
    kept = secrets_file(german).read_bytes()
    secrets_file(german).unlink()
    assert "lacks your secret" in american.post(german, "A D4 E4 F4")
    assert "lacks your secret" in german.send(status=2)
    secrets_file(german).write_bytes(kept[:-9])
    assert LAIR not in german.send(status=2)
    secrets_file(german).write_bytes(kept)
    german.post(american)
    assert american.report.verdict == "legal"


def test_a_commitment_that_is_set_aside_can_be_played_again(tmp_path):
    american, german = start(tmp_path, ambush())
    german.play(HIDE)
    american.play("note good luck")
    american.send("--force")
    german.receive(american.mail, "--set-aside")
    aside = german.folder / "game.aside-1.txt"
    assert LAIR not in aside.read_text("utf-8")
    command("play", german.log, aside)
    german.send("--reveal")
    assert unit(german, "G")["hex"] == LAIR
