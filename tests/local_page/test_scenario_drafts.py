"""A scenario that is drafted from VASSAL logs, and filled in on the page."""

import shutil

from tests.support.command_lines import value_of
from tests.support.paths import ROOT
from tests.support.scenario_editor import OpenScenario


def test_what_a_draft_lacks_is_listed_until_its_author_confirms_it(client, folder):
    shutil.copytree(
        ROOT / "samples/vassal", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.json")
    )
    client.post("vassal-draft", path="logs/red-1.vlog", module="ford.vmod")
    [path] = folder.rglob("*.scenario.json")
    scenario = OpenScenario(client, path=str(path.relative_to(folder)))

    def reminders():
        return [each for each in scenario.view["findings"] if each["code"] == "drafted"]

    terrain, *units = reminders()
    assert [each["at"] for each in units] == [["units", index] for index in range(6)]
    assert (terrain["can_remove"], units[0]["can_remove"]) == (True, False)

    scenario.set("units", 0, "strength", to="7")  # its movement is still a guess
    assert "These values are right" in scenario.form(0)
    assert scenario.edit("confirm-units", indexes=[0, 2]) == [1]
    assert "These values are right" not in scenario.form(0)
    assert scenario.edit("confirm-units", indexes=[1, 3, 4, 5]) == []
    scenario.edit("remove", document=terrain["document"], at=terrain["at"])
    scenario.save()
    assert reminders() == []
    assert "Fill in" not in str(value_of(scenario.path))
