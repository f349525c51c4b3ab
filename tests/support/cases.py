"""The rule cases in tests/cases. Their format is in the README there."""

import json

from tests.support.paths import ROOT

CASES = ROOT / "tests/cases"


def changed(scenario, case):
    """The case's keys replace those of the scenario, and null removes one."""
    return {key: value for key, value in (scenario | case.get("scenario", {})).items() if value is not None}


def read_games():
    """Each case as a breach and its twin: (name, scenario, what is played and expected)."""
    for path in sorted(CASES.rglob("*.json")):
        suite = json.loads(path.read_text("utf-8"))
        for case in suite["cases"]:
            name = f"{path.parent.name}/{path.stem}: {case['name']}"
            scenario = changed(suite["scenario"], case)
            yield name, scenario, case
            if twin := case.get("twin"):
                expected = {"entries": case["entries"], "findings": []} | twin
                yield f"{name} (twin)", changed(scenario, twin), expected


GAMES = list(read_games())
