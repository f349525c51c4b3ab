"""A slice of trials/oracles.py: the product against rules written apart from it."""

import ast

import pytest

from tests.support.paths import ROOT
from trials.oracles import compare

pytestmark = pytest.mark.slow


def test_moves_and_lines_agree_with_the_oracles():
    comparison = compare(moves=500, lines=500, seed=1)
    assert comparison.disagreements == []
    for code in ("legal", "enemy-hex", "move-allowance", "no-route", "zoc-stop", "zoc-to-zoc"):
        assert comparison.counts[f"moves: {code}"] >= 10
    for kind in ("clear", "blocked", "covered by a hedge", "along a hedge or through its end"):
        assert comparison.counts[f"lines: {kind}"] >= 50


def test_the_oracles_import_nothing_of_the_product():
    trees = [ast.parse(path.read_text("utf-8")) for path in ROOT.glob("trials/by_the_sheet/*.py")]
    imports = [
        node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    assert imports
    assert not any("verifier" in ast.unparse(node) for node in imports)
