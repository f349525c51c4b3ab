import json
from pathlib import Path

import pytest

from tests.support.tournaments import SCHEMA


@pytest.fixture
def audit(run, write, tmp_path):
    def ask(*options, **games):
        for name, game in games.items():
            write(game.read_bytes() if isinstance(game, Path) else game, f"cup/{name}.json")
        result = run("audit", tmp_path / "cup", "--format", "json", *options)
        found = json.loads(result.stdout)
        SCHEMA.validate(found)
        return found | {
            "status": result.exit_code,
            "found": [(Path(each["file"]).stem, each["code"], each["entry"]) for each in found["findings"]],
            "said": " ".join(each["message"] for each in found["findings"]),
            "by_name": {each["player"]: each for each in found.get("players", ())},
        }

    return ask
