"""The documentation is run, so that it stays true."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import verifier
from tests.support.drawn_boards import Sketch
from tests.support.paths import ROOT
from verifier.output.reports.reference import reference_lines

PAGES = [ROOT / "README.md", ROOT / "samples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = rf"^```{language}\n(.*?)^```"
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    ]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("block", blocks("console"))
def test_output_is_real(run, block):
    command, *shown = block.splitlines()
    pattern = "".join("(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown)
    output = run(*command.split()[2:]).output
    assert re.fullmatch(pattern, output), output


@pytest.mark.parametrize("block", [each for each in blocks("sh") if ".venv" not in each.values[0]])
@pytest.mark.slow
def test_shell_examples_work(run, write, tmp_path, monkeypatch, block):
    """The blocks that install are run by .ci/run and .ci/delivery, or are benchmarks."""
    shutil.copytree("samples", tmp_path / "samples")
    write(Sketch().archive(), "vasl/boards/bdp")
    write("from,to\nC2,E5\n", "pairs.csv")
    monkeypatch.chdir(tmp_path)
    for line in block.splitlines():
        program, *words = shlex.split(line.partition(" > ")[0], comments=True)
        if program == "export":
            monkeypatch.setenv(*words[0].replace("~", str(tmp_path)).split("="))
        elif program == "mkdir":
            Path(*words).mkdir()
        else:
            result = run(*words)
            assert (program, result.exit_code) == ("verifier", "exit status 1" in line), result.output


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples_hold(block):
    assert "assert" in block
    exec(block, {})


@pytest.mark.parametrize("block", blocks("json"))
def test_json_examples_are_legal(write, block):
    assert verifier.check(write(block)).findings == ()


def test_the_page_of_codes_is_current():
    assert (ROOT / "docs/codes.md").read_text("utf-8").splitlines() == list(reference_lines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
