"""What the editor's page is sent after each edit. Any module can add a part."""

from collections.abc import Callable
from typing import Any, TypeVar

from verifier.files.layout import tidy_text
from verifier.hexes.grid import Grid, split_hexside
from verifier.local_page.author.linting import Linted, PlacedFinding
from verifier.local_page.author.pointers import value_at
from verifier.local_page.author.scenario.drafts import DRAFTED
from verifier.local_page.author.scenario.findings import findings_for_author
from verifier.local_page.author.session import EditSession
from verifier.output.reports.terminal import plain

Part = TypeVar("Part", bound=Callable[[Linted], Any])

MOST_FINDINGS = 200

_PARTS: dict[str, Callable[[Linted], Any]] = {}


def view_part(name: str) -> Callable[[Part], Part]:
    """The function gives JSON, whatever errors the value has."""

    def record(function: Part) -> Part:
        if name in _PARTS:
            raise ValueError(f'there is a second part of the view named "{name}"')
        _PARTS[name] = function
        return function

    return record


def view_of(session: EditSession) -> dict[str, Any]:
    linted = session.linted
    return {
        "path": session.path,
        "kind": session.kind,
        "revision": session.revision,
        "unsaved": [file.path for file in session.unsaved],
        "unsaved_texts": {path: tidy_text(value) for path, value in session.unsaved_values().items()},
        "changed_elsewhere": session.changed_elsewhere,
        "undo": session.words_of_undo,
        "redo": session.words_of_redo,
        **{name: part(linted) for name, part in _PARTS.items()},
    }


@view_part("rules")
def _rules(linted: Linted) -> str | None:
    return linted.rules.name if linted.rules else None


@view_part("title")
def _title(linted: Linted) -> str:
    title = (linted.scenario_value or linted.map_value or {}).get("title")
    return title if isinstance(title, str) and title.strip() else linted.path


@view_part("scenario")
def _scenario(linted: Linted) -> dict[str, Any] | None:
    value = linted.scenario_value
    return value and {key: item for key, item in value.items() if key != "map" or not isinstance(item, dict)}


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
    finding, document, at = placed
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
        "message": plain(_message(placed, linted)),
        "document": document,
        "at": at,
        "hexes": hexes,
        "hexsides": hexsides,
        "can_remove": _can_remove(placed),
        "remove_words": "It is done" if finding.code == DRAFTED else "Remove it",
    }


def _message(placed: PlacedFinding, linted: Linted) -> str:
    """With the rule set's remedy for a map, where the command's would speak of lists."""
    finding = placed.finding
    remedy = linted.rules.authoring().remedies.get(finding.code) if linted.rules else None
    if remedy is None or placed.document != "map" or "fix" not in finding.facts:
        return finding.message
    return finding.message.removesuffix(finding.facts["fix"]) + remedy.words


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
    finding, document, at = placed
    if document == "scenario" and at[1:] and at[0] == "options" and finding.severity == "error":
        return True
    if (document, at) == ("scenario", ("victory",)):
        return finding.code == "schema"
    if finding.code in ("schema", "unknown-option") and at:
        is_unknown_key = finding.message.startswith("unknown key")
        return is_unknown_key or (document == "map" and at[0] not in ("version", "grid", "boards"))
    is_in_a_list = document == "map" and at[:1] not in ((), ("boards",), ("grid",))
    return is_in_a_list and not (finding.severity == "warning" and "hexside" in finding.facts)
