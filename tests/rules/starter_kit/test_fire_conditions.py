"""Each finding about a shot cites the section of the condition that it breaks."""

import json

import pytest

from tests.support.mail_players import checked, firefight
from verifier.rules.starter_kit.fire.kinds import ATTACKS
from verifier.rules.starter_kit.units.counters import Kind


@pytest.mark.parametrize(
    ("counter", "marks", "target", "code", "section"),
    [
        ("mmg", ["malfunctioned"], "C4", "cannot-fire", "4.0"),
        ("mmg", ["prep-fire"], "C4", "cannot-fire", "3.2"),
        ("dc", [], "C2", "cannot-fire", "4.3"),
        ("ft", [], "C4", "out-of-range", "3.2.2"),
        ("mortar-60", [], "C2", "out-of-range", "6.9"),
    ],
)
def test_a_finding_cites_its_own_section(tmp_path, counter, marks, target, code, section):
    scenario = firefight("A 6-6-6 C1", f"G 4-6-7 {target}", start={"phase": "prep-fire"})
    weapon = {"id": "W", "side": "american", "counter": counter, "carried_by": "A", "marks": marks}
    scenario["units"].append(weapon)
    log = {"version": 1, "scenario": scenario, "entries": [{"type": "fire", "units": "W", "target": target}]}
    (tmp_path / "game.json").write_text(json.dumps(log), "utf-8")
    found = [(each["code"], each["rule"]) for each in checked(tmp_path / "game.json")["findings"]]
    assert found == [(code, f"Starter Kit {section}")]


def test_every_counter_but_a_leader_has_a_kind_of_attack():
    assert set(ATTACKS) == set(Kind) - {Kind.LEADER}
