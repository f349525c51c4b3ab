"""The documentation is run, so that it stays true."""

import re
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest

import verifier
from tests.support.drawn_boards import Sketch
from tests.support.paths import ROOT
from verifier.output.reports.reference import reference_lines

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("CONTRIBUTING.md"),
    ROOT / "samples/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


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


def anchors(text):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE)
    found, seen = set(re.findall(r'<a (?:id|name)="([^"]+)"', prose)), Counter()
    for heading in re.findall(r"^#+ (.+)", prose, re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading)
        anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return found


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target.read_text("utf-8")))


def test_a_link_to_a_missing_heading_is_seen(write):
    page = write("# The `check` command\n## Dice\n## Dice\n```sh\n# remark\n```\n", "a.md")
    links = ["a.md", "#the-check-command", "a.md#dice-1", "#dice-2", "a.md#remark", "b.md"]
    assert [link for link in links if leads_somewhere(page, link)] == links[:3]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)]+)\)", page.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []


LONGEST_CELL = 120  # characters as a reader sees them: about a line


def long_cells(text):
    rows = re.findall(r"^\|.*", text, re.MULTILINE)
    cells = [cell for row in rows for cell in re.split(r"(?<!\\)\|", row)]
    shown = [re.sub(r"\]\([^)]*\)|[`*\[]", "", cell).strip() for cell in cells]
    return [cell for cell in shown if len(cell) > LONGEST_CELL]


def test_a_cell_is_measured_as_it_is_shown():
    full = "x" * LONGEST_CELL
    assert long_cells(f"{full} in prose\n| [`{full}`](a.md) | {full} |\n") == []
    assert long_cells(f"| a | {full}\\|y |\n") == [f"{full}\\|y"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_table_cell_holds_a_paragraph(page):
    assert long_cells(page.read_text("utf-8")) == []
