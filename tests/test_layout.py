"""How the tests, trials and benchmarks are laid out, and what they may import."""

import ast
import importlib

import pytest

from tests.support.paths import ROOT

FILES = sorted(path for folder in ("tests", "trials", "benchmarks") for path in (ROOT / folder).rglob("*.py"))
COMMANDS = [
    f"{folder}.{path.stem}"
    for folder in ("trials", "benchmarks")
    for path in sorted((ROOT / folder).glob("*.py"))
    if '__name__ == "__main__"' in path.read_text("utf-8")
]


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def imports(source):
    """The dotted name of all that is imported."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{each.name}" for each in node.names)


def imports_a_test(source):
    parts = [part for name in imports(source) for part in name.split(".")]
    return any(part.startswith("test_") or part == "conftest" for part in parts)


@pytest.mark.parametrize(
    "source", ["import tests.test_a", "from tests import test_a", "def f():\n from .test_a import b"]
)
def test_an_import_of_a_test_is_recognised(source):
    assert imports_a_test(source)


def test_nothing_imports_a_test():
    """What two files need belongs in tests/support."""
    assert [name_of(path) for path in FILES if imports_a_test(path.read_text("utf-8"))] == []


def test_nothing_edits_the_import_path():
    texts = {name_of(path): path.read_text("utf-8") for path in FILES}
    del texts["tests/test_layout.py"]
    assert [name for name, text in texts.items() if "sys.path" in text] == []
    # A plug-in has to be installed somewhere, and pytest undoes this after the test.
    prepending = [name for name, text in texts.items() if "syspath_prepend" in text]
    assert [name for name in prepending if "plug_in" not in name] == []


def test_each_folder_of_tests_is_named_for_a_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    strays = {folder.as_posix() for folder in folders if not (ROOT / "verifier" / folder).is_dir()}
    assert strays == {"trials"}


@pytest.mark.parametrize("name", [name for name in COMMANDS if name.startswith("trials")])
def test_each_trial_can_be_imported(name):
    assert callable(importlib.import_module(name).main)
