"""The documentation is run, so that it stays true."""

import re
from pathlib import Path

import pytest

import verifier
from verifier.reports.reference import reference_lines

ROOT = Path(__file__).parent.parent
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
