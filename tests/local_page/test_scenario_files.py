"""Every scenario that we have comes through the editor whole, and a damaged one does not stop it."""

import json
import re
from copy import deepcopy
from pathlib import Path

import pytest

from tests.support.command_lines import value_of
from tests.support.paths import ROOT
from tests.support.scenario_editor import OpenScenario
from verifier import check


def blocks(path, language):
    return re.findall(rf"^```{language}\n(.*?)^```", path.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def written_values():
    for top in ("samples", "docs", "tests/frozen"):
        yield from ((path, path.read_text("utf-8")) for path in sorted((ROOT / top).rglob("*.json")))
    for page in sorted(ROOT.glob("docs/*.md")):
        yield from ((page, block) for block in blocks(page, "json"))
    cards = ROOT / "docs/cards.md"
    whole = json.loads(blocks(cards, "json")[0])
    yield from ((cards, json.dumps(whole | json.loads(f"{{{part}}}"))) for part in blocks(cards, "jsonc"))


def scenarios():
    """Those inside logs too. The plug-in's is left to a test that installs it."""
    found = {}
    for path, text in written_values():
        value = json.loads(text)
        value = value.get("scenario", value) if isinstance(value, dict) else None
        if isinstance(value, dict) and "sides" in value and value.get("rules") in ("1812", "aslsk"):
            found.setdefault(json.dumps(value), pytest.param(path.parent, value, id=path.name))
    return list(found.values())


def codes_of(path):
    return sorted(finding.code for finding in check(path).findings)


@pytest.mark.parametrize(("home", "value"), scenarios())
def test_a_scenario_survives_an_edit_an_undo_and_a_save(client, home, value):
    if isinstance(value["map"], str):
        Path(value["map"]).write_bytes((home / value["map"]).read_bytes())
    edited = OpenScenario(client, value)
    written, codes = Path(edited.path).read_bytes(), codes_of(edited.path)
    assert edited.panels["is_editable"]
    assert edited.units[-1]["id"] in edited.form(len(edited.units) - 1)

    edited.edit("remove-units", indexes=[0])
    edited.undo()
    edited.save()
    assert Path(edited.path).read_bytes() == written

    edited.edit("rename-side", index=0, text="attacker")
    edited.save()
    assert codes_of(edited.path) == codes
    edited.undo()
    edited.save()
    assert value_of(edited.path) == value


def pointers(value, at=()):
    """Of one item only in each list."""
    steps = value if isinstance(value, dict) else range(len(value))[-1:] if isinstance(value, list) else ()
    for step in steps:
        yield (*at, step)
        yield from pointers(value[step], (*at, step))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["berezina", "dairy"])
def test_no_wrong_value_stops_the_editor(client, with_samples, name):
    sample = value_of(f"{name}.scenario.json")
    sample["units"] = [sample["units"][index] for index in (0, -3, -4, -2)]
    wrong = [None, [[]], {"a": 1}, "<i>", -1]
    for number, at in enumerate(pointers(sample)):
        outer = value = deepcopy(sample)
        for step in at[:-1]:
            outer = outer[step]
        outer[at[-1]] = wrong[number % len(wrong)]
        edited = OpenScenario(client, value, f"{number}.json")
        assert "<i>" not in json.dumps([edited.panels["markup"], edited.panels["counters"]]), at
        if edited.panels["is_editable"]:
            assert "<i>" not in edited.form(3), at
