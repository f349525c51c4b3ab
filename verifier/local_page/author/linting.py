"""Runs the loader of `verifier check` on an unsaved value, and finds what each finding points at."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from verifier.engine.ruleset import RuleSet
from verifier.engine.scenario import Scenario
from verifier.findings import Fault, Pointer
from verifier.loading import validators
from verifier.loading.game_file import LoadedFile, load_unsaved
from verifier.local_page.author.games import game_of_map
from verifier.maps.hexmap import HexMap, build_map, without_remarks
from verifier.report import Finding
from verifier.rules import BUILT_IN

Value = dict[str, Any]
DocumentName = Literal["scenario", "map"]

_GRID_KEYS = ("numbering", "columns", "rows", "low_columns", "board")


class PlacedFinding(NamedTuple):
    finding: Finding
    document: DocumentName
    at: Pointer
    fault: Fault | None = None  # which keeps apart what the finding has in one message


class Linted(NamedTuple):
    path: str
    map_path: str  # of the file that holds the map, which may be the scenario's
    scenario_value: Value | None
    map_value: Value | None
    rules: RuleSet | None
    hexmap: HexMap | None  # as it is printed, less whatever is faulty
    scenario: Scenario | None  # with stand-ins for whatever is faulty
    file: LoadedFile | None  # None if there is an error
    findings: tuple[PlacedFinding, ...]
    boards: str | None


def lint(
    path: str, map_path: str, scenario: Value | None, map_value: Value | None, boards: str | None
) -> Linted:
    values = {path: scenario} if scenario is not None else {}
    if map_value is not None:
        values.setdefault(map_path, map_value)
    game = game_of_map(map_value) if scenario is None and map_value is not None else None
    loaded = load_unsaved(path, _texts(values), rules=_if_plug_in(game), boards=boards)
    rules, hexmap = game or loaded.rules, loaded.map
    if hexmap is None and map_value is not None:
        hexmap = drawable_map(map_path, map_value, rules, boards)
    lines = {name: list(_lines(value, ())) for name, value in values.items()} if loaded.findings else {}
    faults = {fault.message: fault for fault in loaded.faults}

    def placed(finding: Finding) -> PlacedFinding:
        fault = faults.get(finding.message)
        pointers = lines.get(finding.file, ())
        at = pointers[finding.line - 1] if 0 < finding.line <= len(pointers) else ()
        if scenario is None or finding.file != path:
            return PlacedFinding(finding, "map", at, fault)
        if at[:1] == ("map",) and isinstance(scenario["map"], dict):
            return PlacedFinding(finding, "map", at[1:], fault)
        return PlacedFinding(finding, "scenario", at, fault)

    findings = tuple(map(placed, loaded.findings))
    return Linted(
        path, map_path, scenario, map_value, rules, hexmap, loaded.scenario, loaded.file, findings, boards
    )


def _if_plug_in(rules: RuleSet | None) -> RuleSet | None:
    """A map by itself is checked for no game, and then a plug-in's own terrain would be unknown."""
    return None if rules is None or rules.name in BUILT_IN else rules


def _texts(values: Mapping[str, Value]) -> dict[str, str]:
    """With a line for each value, so that a finding's line says which one it is about."""
    return {path: json.dumps(value, indent=0, ensure_ascii=False) for path, value in values.items()}


def _lines(value: Any, at: Pointer) -> Iterator[Pointer]:
    """What stands on each line of such a text."""
    yield at
    if value and isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _lines(item, (*at, step))
        yield at


def drawable_map(path: str, value: Value, rules: RuleSet | None, boards: str | None) -> HexMap | None:
    """From whatever is sound in a map. None if that is not even its grid or its boards."""
    grid = value.get("grid")
    if not isinstance(grid, dict):
        bare = {"version": 1, "boards": value.get("boards"), "omit": _names(value.get("omit"))}
        return load_unsaved(path, _texts({path: bare}), boards=boards).map
    sound: Value = {"version": 1, "grid": {key: grid[key] for key in _GRID_KEYS if key in grid}}
    if not validators.for_map(rules).accepts(sound):
        return None
    for key in ("terrain", "hexsides", "levels"):
        lists = without_remarks(value[key]) if isinstance(value.get(key), dict) else {}
        sound[key] = {kind: _names(each) for kind, each in lists.items() if key != "levels" or kind == "1"}
    if isinstance(value.get("buildings"), list):
        sound["buildings"] = list(map(_names, value["buildings"]))
    return build_map({**sound, "omit": _names(value.get("omit"))}, [])


def _names(written: Any) -> list[str]:
    return [item for item in written if isinstance(item, str)] if isinstance(written, list) else []
