"""Under seals, what one player writes alone is a proposal until the other accepts it."""

import json
import shutil

import pytest

import verifier
from tests.support.games import formation
from tests.support.mail_players import (
    LEFT_OUT,
    Player,
    can_be_looked_at,
    command,
    firefight,
    skirmish,
    start,
    with_luck,
)
from verifier.mailing import append as receiving

pytestmark = pytest.mark.usefixtures("seeded_mail")

EDIT = 'edit R2 status eliminated because "agreed"'
ONE_HEX = {"river_minimum": "after-doubling", "retreat_length": 1}
OLD = {"proposals": LEFT_OUT}


def unit(player, name):
    return player.report.position["units"][name]


def on_trust(player):
    return [each["entry"] for each in player.report.on_trust]


def errors(player):
    return [(each.entry, each.code) for each in player.report.findings if each.severity == "error"]


def rolls(player):
    return [(each["units"], each["dice"]) for each in player.entries if "proof" in each]


def with_victory(condition, **changes):
    return skirmish(
        victory={"conditions": [{"side": "french", **condition}], "otherwise": "russian"}, **changes
    )


@pytest.mark.parametrize(
    ("orders", "proposal"),
    [
        (f"{EDIT}; combat", 3),
        ("combat; F2 attack 0606 roll 4; R2 lost", 4),
        ("F3 0802 march 2; combat", 3),
    ],
)
def test_dice_are_held_until_a_proposal_is_accepted(tmp_path, orders, proposal):
    french, russian = start(tmp_path, skirmish("Dr", options=ONE_HEX))
    told = french.post(russian, f"{orders}; F1 attack 0203", status=1)
    assert f"entry {proposal} is a proposal" in told
    assert russian.link(1) not in russian.log.read_text() + told
    assert (russian.report.verdict, on_trust(russian)[0]) == ("incomplete", proposal)
    russian.accept()
    assert (russian.report.verdict, russian.report.dice["proved"]) == ("incomplete", 1)  # not yet sealed
    russian.post(french)
    assert (french.report.verdict, on_trust(french)) == ("legal", [])
    can_be_looked_at(french.log)


def test_to_play_on_is_not_to_accept_but_acceptance_may_come_late(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, f"{EDIT}; combat", status=3)
    russian.post(french, "russian combat")
    assert [(each["entry"], each["side"]) for each in french.report.on_trust] == [(3, "french")]
    assert "entry 3 is still on trust" in french.post(russian)
    assert "bad-protest" in russian.play("protest 3 proposal", status=1)
    russian.post(french, "accept 3")
    assert french.report.verdict == "legal"


def test_nobody_accepts_his_own_proposal(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, f"{EDIT}; accept 3", status=3)
    russian.post(french)
    french.post(russian, "accept 3", status=3)
    assert on_trust(russian) == [3]


@pytest.mark.parametrize("ruling", ["ruling waive 4 proposal", "ruling waive 4 manual-edit", "accept 4"])
def test_a_referee_takes_it_off_trust(tmp_path, ruling):
    french, russian, referee = start(tmp_path, referee=True)
    french.post(russian, EDIT, status=3)
    russian.post(french)
    referee.receive(french.log)
    referee.post(french, ruling)
    assert (french.report.verdict, on_trust(french)) == ("legal", [])


@pytest.mark.parametrize("code", ["proposal", "manual-edit"])
def test_a_protest_makes_void_an_edit_and_the_win_that_rests_on_it(tmp_path, code):
    french, russian = start(tmp_path, with_victory({"when": "immediately", "losses": {"enemy_at_least": 1}}))
    french.post(russian, f"{EDIT}; combat; end completed", status=3)
    assert "ended" not in russian.report.position
    assert not russian.report.position["victory"]["decided"]
    russian.post(french, f"protest 3 {code}")
    assert (french.report.verdict, unit(french, "R2")["hex"]) == ("legal", "0606")
    assert french.report.position["victory"]["winner"] == "russian"


def test_a_loss_chosen_for_the_opponent_is_void_though_dice_were_asked_for_behind_it(tmp_path):
    french, russian = start(tmp_path, skirmish("Ar", options=ONE_HEX))
    french.post(russian, "combat; F1 attack 0203")
    assert "no dice are given" in russian.post(french, "F1 lost; russian combat; R2 attack 0605", status=1)
    french.post(russian, "protest 7 proposal; F1 retreats 0201")
    assert (russian.report.verdict, unit(russian, "F1")["hex"]) == ("legal", "0201")
    assert (len(rolls(russian)), russian.report.seals["asked"]) == (1, None)


def test_what_was_accepted_cannot_be_protested_or_taken_back(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "combat; F1 attack 0203 roll 2", status=3)
    russian.accept()
    assert "bad-protest" in russian.play("protest 4 proposal", status=1)
    russian.post(french)
    assert "too-late" in french.play("take back 4", status=1)


def test_typed_dice_that_were_mailed_are_taken_back_only_on_trust(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "combat; F1 attack 0203 roll 2", status=3)
    russian.post(french)
    assert "takes back the dice of entry 4" in french.post(russian, "take back 4; F1 attack 0203", status=1)


def in_a_copy(player, folder):
    """The dice that he would get by accepting."""
    shutil.copytree(player.folder, folder)
    command("receive", folder / "game.json", "--key", folder / "my.key", "--accept")
    kept, player.log = player.log, folder / "game.json"
    dice, player.log = rolls(player), kept
    return dice


def test_an_attack_that_survives_a_protest_keeps_its_die(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "combat; F1 attack 0203; F2 attack 0606 roll 6", status=1)
    foreseen = in_a_copy(russian, tmp_path / "copy")
    russian.play("protest 5 proposal")
    command("receive", russian.log, "--key", russian.key)
    russian.post(french)
    assert (rolls(french), french.report.verdict) == (foreseen, "legal")
    assert french.entries[-2]["proof"]["mailing"] == 1


@pytest.mark.parametrize("has_referee", [True, False])
def test_an_attack_that_survives_a_rewind_keeps_its_die(tmp_path, has_referee):
    french, russian, referee = start(tmp_path, referee=True)
    french.post(russian, "combat; F1 attack 0203; F3 attack 0606", "--force", status=1)
    foreseen = in_a_copy(russian, tmp_path / "copy")
    if has_referee:
        referee.receive(russian.log, status=1)
        referee.post(french, "ruling rewind 6")
        russian.receive(referee.mail)
    else:
        russian.post(french, "ruling rewind 6")
        french.post(russian, "agree 8")
    russian.post(french)
    assert (rolls(french), french.report.verdict) == (foreseen[:1], "legal")
    assert {each["proof"]["mailing"] for each in french.entries if "proof" in each} == {1}


def test_an_attack_that_survives_cannot_be_taken_back_for_a_fresh_die(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "combat; F1 attack 0203; F2 attack 0606 roll 6", status=1)
    russian.post(french, "protest 5 proposal")
    assert "too-late" in french.play("take back 4", status=1)


@pytest.mark.parametrize("seal", [{}, OLD], ids=["left out of the list", "an old seal"])
def test_a_seal_that_hides_a_proposal_gains_nothing(tmp_path, seal):
    french, russian = start(tmp_path)
    french.play("F3 0802 0803 0804 march 2; combat; F1 attack 0203")
    french.seal_by_hand(requests=True, **seal)
    assert "entry 3 is a proposal" in russian.receive(french.log, status=1)
    russian.post(french, "protest 3 proposal")
    assert (french.report.verdict, unit(french, "F3")["hex"]) == ("legal", "0801")


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [(OLD, OLD, "legal"), (OLD, {}, "incomplete"), ({}, OLD, "incomplete"), ({}, {}, "incomplete")],
)
def test_to_play_on_was_to_accept_only_if_both_sealed_under_the_first_release(
    tmp_path, first, second, verdict
):
    french, russian = start(tmp_path)
    french.play(f"{EDIT}; combat")
    french.seal_by_hand(**first)
    russian.receive(french.log, status=3)
    russian.play("russian movement")
    russian.seal_by_hand(**second)
    assert russian.report.verdict == verdict


@pytest.mark.parametrize(("place", "way", "status"), [("0101", "0201", 0), ("0103", "0104", 3)])
def test_a_retreat_with_one_legal_way_is_no_choice(tmp_path, place, way, status):
    """The corner has only 0102 and 0201 beside it."""
    units = [formation("R1", place), formation("F1", "0102")]
    options = ONE_HEX | {"retreat_into_zoc": True}
    russian, french = start(
        tmp_path, skirmish("Ar", units=units, options=options, sides=["russian", "french"])
    )
    russian.post(french, "combat; R1 attack 0102")
    french.post(russian, f"R1 retreats {way}", status=status)
    assert russian.report.verdict == ("incomplete" if status else "legal")


@pytest.mark.parametrize("order", ["end completed french wins", "draw"])
def test_an_early_end_gives_no_result_until_it_is_accepted(tmp_path, order):
    french, russian = start(tmp_path)
    french.post(russian, order, status=3)
    assert (russian.report.verdict, "ended" in russian.report.position) == ("incomplete", False)
    russian.accept()
    russian.post(french)
    assert (french.report.verdict, french.report.position["ended"]["entry"]) == ("legal", 3)


def test_an_offer_to_end_lapses_once_play_goes_on(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "combat; draw", status=3)
    russian.post(french, "russian movement")
    assert french.report.verdict == "legal"
    french.post(russian)
    russian.post(french, "accept 4")
    assert "ended" not in french.report.position


def test_a_resignation_needs_no_acceptance_and_cannot_be_taken_back(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "french resigns")
    assert (russian.report.verdict, russian.report.position["ended"]["winner"]) == ("legal", "russian")
    russian.post(french)
    assert "too-late" in french.play("take back 3", status=1)
    french.add({"type": "phase", "phase": "combat"}, {"type": "take-back", "entries": [3, 6]})
    assert (7, "too-late") in errors(french)


def test_a_resignation_that_names_no_winner_is_to_the_opponent(tmp_path):
    french, russian = start(tmp_path)
    french.add({"type": "end", "reason": "resignation"})
    french.post(russian)
    assert russian.report.position["ended"]["winner"] == "russian"


def test_the_loser_cannot_put_a_win_in_dispute_with_a_proposal_of_his_own(tmp_path):
    french, russian = start(tmp_path, with_victory({"when": "immediately", "control": {"places": ["0802"]}}))
    french.post(russian, "F3 0802; combat")
    russian.post(french, EDIT, status=3)
    assert french.report.position["victory"]["decided"]


@pytest.mark.parametrize("order", ["ruling waive 3 proposal", "accept 3", "end adjudication french wins"])
def test_a_referee_whom_one_player_enrolled_alone_settles_nothing(tmp_path, order):
    french, _ = start(tmp_path)
    french.play(EDIT)
    double = Player(tmp_path / "double", "referee")
    double.join(french.log)
    shutil.copy(double.log, french.log)
    french.post(double)
    double.post(french, order)
    assert (french.report.verdict, on_trust(french)[0]) == ("incomplete", 3)
    assert "ended" not in french.report.position


def test_an_end_that_is_not_sealed_is_on_trust(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "F3 0802")
    french.add({"type": "end", "reason": "resignation", "winner": "french"})
    assert on_trust(french) == [5]


def test_an_end_cannot_pass_over_the_defenders_last_fire(tmp_path):
    american, german = start(tmp_path, firefight(turns=1, half_turn=True))
    assert "defensive-fire for german" in american.post(german, "A C5; end completed", status=3)
    german.post(american, "protest 4 proposal")
    assert (american.report.verdict, american.report.position["phase"]) == ("legal", "movement")


def test_the_end_of_the_last_phase_needs_no_acceptance(tmp_path):
    french, russian = start(
        tmp_path, with_victory({"control": {"places": ["0802"]}}, turns=1, half_turn=True)
    )
    french.post(russian, "F3 0802; combat; end completed")
    assert (russian.report.verdict, russian.report.position["ended"]["winner"]) == ("legal", "french")


def test_an_end_cannot_pass_over_the_last_advance(tmp_path):
    scenario = with_victory({"control": {"places": ["0203"]}}, turns=1, half_turn=True)
    french, russian = start(tmp_path, scenario | {"tables": skirmish("De")["tables"]})
    french.post(russian, "combat; F1 attack 0203")
    assert "F1 could advance" in russian.post(french, "end completed", status=3)
    french.post(russian, "protest 7 proposal; F1 advance 0203; end completed")
    assert russian.report.position["ended"]["winner"] == "french"


@pytest.fixture
def unplaced(tmp_path):
    units = [formation(name, place) for name, place in (("F1", "0202"), ("R1", "0606"))]
    for each in units:
        each["setup"] = {"hexes": [each.pop("hex")]}
    return start(tmp_path, skirmish(units=units))


def test_nobody_moves_before_both_have_set_up(unplaced):
    french, russian = unplaced
    assert "R1 is still to be set up" in french.play("F1 sets up 0202; F1 0203", status=1)
    french.post(russian, "F1 sets up 0202; F1 0203", "--force", status=1)
    russian.post(french, "R1 sets up 0606")
    assert errors(french) == [(4, "bad-setup")]


def test_a_heading_does_not_shut_out_the_first_players_set_up(unplaced):
    french, russian = unplaced
    russian.post(french, "R1 sets up 0606; french combat", "--force", status=1)
    french.post(russian, "F1 sets up 0202")
    assert errors(russian) == [(4, "bad-setup")]


def test_a_mailing_that_only_sets_up_does_not_give_up_the_first_move(unplaced):
    french, russian = unplaced
    french.post(russian, "F1 sets up 0202")
    told = russian.post(french, "R1 sets up 0606; french combat", status=3)
    assert "ends turn 1, french movement for french" in told
    french.post(russian, "protest 6 proposal; F1 0203")
    assert (russian.report.verdict, unit(russian, "F1")["hex"]) == ("legal", "0203")


def test_to_set_up_again_once_the_other_has_is_a_proposal(unplaced):
    french, russian = unplaced
    french.post(russian, "F1 sets up 0202; F1 sets up 0202")
    russian.post(french, "R1 sets up 0606")
    assert "F1 sets up again" in french.post(russian, "F1 sets up 0202", status=3)


@pytest.mark.parametrize("dice", [{}, {"dice": [1, 2]}], ids=["puts off", "makes void"])
def test_with_no_seals_a_shot_at_an_old_move_is_rid_of_later_dice_only_on_trust(write, dice):
    entries = [
        {"type": "move", "units": "A", "path": ["C5"]},
        {"type": "phase", "phase": "advancing-fire"},
        {"type": "fire", "units": "B", "target": "C1", "dice": [6, 5]},
        {"type": "fire", "units": "G", "target": "C5", "during": 1, **dice},
    ]
    report = verifier.check(write({"version": 1, "scenario": firefight(), "entries": entries}))
    assert (report.verdict, [each["entry"] for each in report.on_trust]) == ("incomplete", [4])


def test_an_order_that_names_both_sides_is_a_choice_for_the_opponent(tmp_path):
    french, russian = start(tmp_path, skirmish("Dr"))
    french.add({"type": "in-advance", "if": ["Dr"], "then": {"type": "lose", "units": ["F1", "R1"]}})
    assert "entry 3 is a proposal" in french.post(russian, "combat; F1 attack 0203", status=1)
    russian.play("protest 3 proposal")
    command("receive", russian.log, "--key", russian.key)
    assert (len(rolls(russian)), unit(russian, "R1")["hex"]) == (1, "0203")


def test_what_an_order_in_advance_leaves_unchecked_is_its_writers_proposal(tmp_path):
    french, russian = start(tmp_path, skirmish("Dr"))
    russian.post(french, "if Dr, R1 to 0206")
    french.post(russian, "combat; F1 attack 0203")
    assert "entry 3 is still on trust" in russian.post(french)
    assert [(each["entry"], each["side"]) for each in french.report.on_trust] == [(3, "russian")]


def test_a_mailing_that_agrees_to_a_rewind_asks_for_the_dice_of_what_it_plays(tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "combat; F1 attack 0203", "--no-dice")
    russian.post(french, "ruling rewind 4", "--no-dice")
    french.add({"type": "agree", "entry": 6}, {"type": "attack", "units": "F1", "target": "0203"})
    french.post(russian)
    assert (len(rolls(russian)), russian.report.verdict) == (1, "legal")


def test_to_seal_for_dice_is_not_to_give_up_the_rest_of_a_phase(tmp_path):
    units = "A 6-6-6 C6", "G 4-6-7 C1", "GB 4-6-7 D1"
    american, german = start(tmp_path, firefight(*units))
    american.post(german, "defensive fire")
    german.play("G fires at C6")
    with_luck(german, american, lambda _: len(rolls(american)) == 1)
    assert "defensive-fire for german" in american.post(german, "advancing fire", status=3)
    german.post(american, f"protest {german.last('phase')} proposal; GB fires at C6")
    assert american.report.verdict == "legal"


def test_proved_dice_outrank_a_claim(tmp_path):
    french, russian = start(tmp_path, skirmish("De"))
    french.post(russian, "combat; F1 attack 0203")
    entries = russian.entries
    entries[-1]["claims"] = {"result": "-"}
    russian.write(entries)
    assert (errors(russian), unit(russian, "R1")["status"]) == ([(6, "claim-mismatch")], "eliminated")


@pytest.mark.parametrize("revision", [{}, {"rules_revision": 1, **OLD}])
def test_a_selection_cannot_be_split(tmp_path, revision):
    units = "A 7-4-7 C2", "B 7-4-7 C2", "G 4-6-7 C1", "GB 4-6-7 C1"
    american, german = start(tmp_path, firefight(*units, start={"phase": "prep-fire"}))
    american.play("A B fire at C1")
    with_luck(american, german, lambda _: any(each.get("units") == ["G", "GB"] for each in german.entries))
    entries = german.entries
    at = next(at for at, each in enumerate(entries) if each.get("units") == ["G", "GB"])
    german.write([*entries[:at], entries[at] | {"units": ["GB"], "dice": entries[at]["dice"][:1]}])
    german.seal_by_hand(**revision)
    assert (at + 1, "dice-forged") in errors(german)


def test_a_shot_that_the_first_has_made_impossible_lapses(tmp_path):
    """Doubles make G cower, which marks it Final Fire; and B is not adjacent."""
    american, german = start(tmp_path, firefight("A 6-6-6 C6", "B 6-6-6 D4", "G 4-6-7 C1"))
    american.post(german, "A C5; B D3")
    german.play("G fires at C5 during 3; G fires at D3 during 4")
    with_luck(
        german,
        american,
        lambda _: len(set(rolls(american)[0][1])) == 1 and unit(american, "B")["hex"] == "D3",
    )
    american.post(german)
    assert (german.report.verdict, german.found) == ("legal", [(7, "taken-back")])
    assert {each["proof"]["entry"] for each in german.entries if "proof" in each} == {6}


def test_a_mailing_that_would_leave_the_log_unchecked_is_refused(tmp_path, monkeypatch):
    french, russian = start(tmp_path)
    french.add(*[{"type": "move", "units": "nobody", "path": ["0101"]}] * 4)
    french.seal_by_hand()
    monkeypatch.setattr("verifier.judging.judged_log.MOST_FINDINGS", 3)
    before = russian.log.read_bytes()
    assert "the mailing is refused" in russian.receive(french.log, status=2)
    assert russian.log.read_bytes() == before


def test_a_mailbox_is_read_into_the_log_once(tmp_path, monkeypatch):
    french, russian, referee = start(tmp_path, referee=True)
    mails = []
    for sender, receiver in [(french, russian), (russian, french)] * 3:
        sender.post(receiver, "note: your turn")
        mails += [b"From a@example.org\n" + sender.mail.read_bytes()] * 2
    (tmp_path / "box").write_bytes(b"\n".join(reversed(mails)))
    reads, as_loaded = [], receiving.as_loaded
    monkeypatch.setattr(receiving, "as_loaded", lambda *args: reads.append(args) or as_loaded(*args))
    referee.receive(tmp_path / "box")
    assert (referee.entries, len(reads)) == (french.entries, 1)


def test_a_copy_saved_in_a_code_page_is_not_blamed_on_its_sender(tmp_path):
    french, russian = start(tmp_path)
    french.play("note: Бородино")
    french.send()
    (tmp_path / "copy.json").write_bytes(json.dumps(french.value, ensure_ascii=False).encode("cp1251"))
    assert "perhaps because" in russian.receive(tmp_path / "copy.json", status=2)
