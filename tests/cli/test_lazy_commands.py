"""A command is imported when it is run, and a plain check imports only what it needs."""

import subprocess
import sys

import pytest

from tests.support.paths import ROOT
from verifier.cli import main

NOT_FOR_A_PLAIN_CHECK = (
    "cryptography",
    "filelock",
    "importlib.metadata",
    "jinja2",
    "jsonschema",
    "numpy",
    "tomllib",
    "verifier.checking.house_rules",
    "verifier.cli.audit",
    "verifier.mailing",
    "verifier.orders",
    "verifier.output.pictures",
    "verifier.tournament",
    "verifier.vassal.importer",
)


@pytest.mark.parametrize("name", main.commands)
def test_each_listed_command_has_help_under_its_name(run, name):
    assert f"\n  {name} " in run("--help").output
    assert main.commands[name].name == name
    assert run(name, "--help").exit_code == 0


def test_an_unknown_command_is_a_usage_error(run):
    result = run("printing")  # a module of the package, but no command
    assert result.exit_code == 2
    assert "No such command" in result.output


@pytest.mark.parametrize(("sample", "other"), [("berezina", "starter_kit"), ("hedgerows", "russia_1812")])
def test_a_plain_check_imports_only_what_it_needs(sample, other):
    program = (
        "import sys; from verifier.cli import main\n"
        f"status = main(['check', 'samples/{sample}.clean.json'], standalone_mode=False)\n"
        "print(status, *sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    status, *modules = done.stderr.split()
    assert status == "0"
    assert set(modules) & {*NOT_FOR_A_PLAIN_CHECK, f"verifier.rules.{other}"} == set()
