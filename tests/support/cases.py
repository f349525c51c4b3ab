"""The rule cases in tests/cases. Their format is in the README there."""

import json

from tests.support.paths import ROOT


def read_games():
    """Each case as a breach and its twin: (name, scenario, what is played and expected)."""
    for path in sorted((ROOT / "tests").glob("cases/*.json")):
        suite = json.loads(path.read_text("utf-8"))
        for case in suite["cases"]:
            name = f"{path.stem}: {case['name']}"
            scenario = suite["scenario"] | case.get("scenario", {})
            yield name, scenario, case
            if twin := case.get("twin"):
                expected = {"entries": case["entries"], "findings": []} | twin
                yield f"{name} (twin)", scenario | twin.get("scenario", {}), expected


GAMES = list(read_games())
