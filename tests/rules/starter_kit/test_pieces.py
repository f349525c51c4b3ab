"""Each type of counter has its own values, and the rules name marks, kinds and phases by enumerations."""

import ast
from pathlib import Path

import pytest

from tests.support.games import hedge_log, hedge_map
from tests.support.positions import start_game
from verifier.rules import starter_kit
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Gun, Infantry, Vehicle, Weapon

PACKAGE = Path(starter_kit.__file__).parent
OWN_VALUES = {Infantry: "morale", Weapon: "carrier", Vehicle: "ground_pressure"}
WORDS = {"marks": set(Marker), "kind": set(Kind), "phase": set(Phase)}


def game_with(**unit):
    units = [{"id": "U", "side": "german", "hex": "C4"} | unit]
    return start_game(hedge_log()["scenario"] | {"map": hedge_map(), "units": units})[1]


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ({"counter": "8-1"}, Infantry),
        ({"counter": "2-2-8"}, Infantry),
        ({"counter": "mortar-50"}, Weapon),
        ({"counter": "gun"}, Gun),
        ({"counter": "armored-car", "mp": 20}, Vehicle),
    ],
)
def test_a_counter_has_only_the_values_of_its_type(unit, expected):
    piece = game_with(**unit).find_unit("U")
    assert type(piece) is expected
    for owner, value in OWN_VALUES.items():
        assert hasattr(piece, value) == issubclass(expected, owner)


@pytest.mark.parametrize(("before", "after", "expected"), [("lmg", "gun", Gun), ("gun", "lmg", Weapon)])
def test_an_edit_of_the_counter_changes_the_type(before, after, expected):
    game = game_with(counter=before)
    piece = game.find_unit("U")
    game.edit([piece], [piece.hex], {"counter": after})
    assert type(piece) is expected


def test_no_mark_kind_or_phase_is_compared_with_a_string():
    """The type checker would not see a misspelt one."""
    found = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Compare):
                parts = list(ast.walk(node))
                names = {part.attr for part in parts if isinstance(part, ast.Attribute)}
                strings = {part.value for part in parts if isinstance(part, ast.Constant)}
                if "done" not in names and any(strings & WORDS[name] for name in names & WORDS.keys()):
                    found.append(f"{path.relative_to(PACKAGE)}: {ast.unparse(node)}")
    assert found == []
