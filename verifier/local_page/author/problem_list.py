"""The view's list of problems: what each says, where it lies, and whether it can be removed."""

from typing import Any

from verifier.files.codes import UNKNOWN_KEY
from verifier.hexes.grid import Grid, split_hexside
from verifier.local_page.author.linting import Linted, PlacedFinding
from verifier.local_page.author.pointers import value_at
from verifier.local_page.author.scenario.drafts import DRAFTED
from verifier.local_page.author.scenario.findings import findings_for_author
from verifier.local_page.author.view import view_part
from verifier.output.reports.terminal import plain

MOST_FINDINGS = 200


@view_part("finding_count")
def _finding_count(linted: Linted) -> dict[str, int]:
    findings = findings_for_author(linted)
    errors = sum(each.finding.severity == "error" for each in findings)
    return {"errors": errors, "others": len(findings) - errors}


@view_part("findings")
def _findings(linted: Linted) -> list[dict[str, Any]]:
    errors_first = sorted(findings_for_author(linted), key=lambda each: each.finding.severity != "error")
    return [_shown(each, linted) for each in errors_first[:MOST_FINDINGS]]


def _shown(placed: PlacedFinding, linted: Linted) -> dict[str, Any]:
    finding, document, at, _ = placed
    values: list[Any] = [linted.map_value if document == "map" else linted.scenario_value]
    for step in at:
        values.append(value_at(values[-1], [step]))
    # What the finding names; else the value itself; else where the unit that it belongs to stands.
    clues = [finding.facts.get(key) for key in ("hexside", "hex", "hexes")]
    clues += [values[-1], *(each.get("hex") for each in reversed(values) if isinstance(each, dict))]
    places = (_places(clue, linted.hexmap.grid.whole) for clue in clues) if linted.hexmap else ()
    hexes, hexsides = next((each for each in places if any(each)), ([], []))
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": plain(finding.message),
        "document": document,
        "at": at,
        "hexes": hexes,
        "hexsides": hexsides,
        "can_remove": _can_remove(placed),
        "remove_words": "It is done" if finding.code == DRAFTED else "Remove it",
    }


def _places(clue: Any, grid: Grid) -> tuple[list[str], list[list[str]]]:
    """The hexes and the hexsides that a name, or a list of names, stands for."""
    hexes, hexsides = [], []
    for written in clue if isinstance(clue, list | tuple) else [clue]:
        parts = split_hexside(written) if isinstance(written, str) else []
        found = [grid.names[place] for place in map(grid.find, parts) if place is not None]
        if len(found) == len(parts) == 2:
            hexsides.append(found)
        else:
            hexes += found
    return hexes, hexsides


def _can_remove(placed: PlacedFinding) -> bool:
    """Whether to take the value out is a cure: the page has no other way to reach most of these."""
    finding, document, at, _ = placed
    if document == "scenario" and at[1:] and at[0] == "options" and finding.severity == "error":
        return True
    if (document, at) == ("scenario", ("victory",)):
        return finding.code == "schema"
    if finding.code in ("schema", "unknown-option") and at:
        is_unknown_key = placed.fault is not None and placed.fault.cause == UNKNOWN_KEY
        return is_unknown_key or (document == "map" and at[0] not in ("version", "grid", "boards"))
    is_in_a_list = document == "map" and at[:1] not in ((), ("boards",), ("grid",))
    return is_in_a_list and not (finding.severity == "warning" and "hexside" in finding.facts)
