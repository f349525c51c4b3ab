"""Compares a game's scenario with the director's, in all that bears on play."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from verifier.checking.audit_codes import SCENARIO_DIFFERS
from verifier.engine.entries import Raw
from verifier.engine.ruleset import RuleSet
from verifier.files.schemas import Schema, envelope, inlined
from verifier.findings import Fault
from verifier.hexes.coordinates import coordinates
from verifier.judging.judged_log import JudgedLog
from verifier.loading.game_file import GameFile
from verifier.maps.hexmap import without_remarks
from verifier.sealed.ledger import BY_THE_REFEREE
from verifier.text.prose import clip
from verifier.text.spelling import lowered

Terms = dict[str, Any]  # by name: a value as JSON text, or a sorted list of names whose order means nothing

_UNORDERED = ("hexes", "marks", "places")
_MOST_SHOWN, _MOST_KEPT = 5, 50


class OfficialScenario(NamedTuple):
    name: str
    terms: Terms


def essentials(value: Any) -> Any:
    """Without remarks, empty parts, letter case or stray spaces."""
    if isinstance(value, Mapping):
        parts = ((lowered(key), essentials(item)) for key, item in without_remarks(value).items())
        return {key: item for key, item in parts if item not in (None, {}, [])}
    if isinstance(value, list):
        return list(map(essentials, value))
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return lowered(value) if isinstance(value, str) else value


def _without_defaults(value: Any, schema: Any) -> Any:
    if isinstance(schema, dict) and isinstance(value, list):
        return [_without_defaults(item, schema.get("items")) for item in value]
    if not (isinstance(schema, dict) and isinstance(value, Mapping)):
        return value
    known, other = schema.get("properties", {}), schema.get("additionalProperties")
    return {
        key: _without_defaults(item, known.get(key, other))
        for key, item in value.items()
        if not (isinstance(known.get(key), dict) and item == known[key].get("default"))
    }


@cache
def _schemas(rules: RuleSet) -> tuple[Schema, Schema]:
    return envelope("scenario"), inlined(rules.scenario_schema)


def terms_of(file: GameFile) -> Terms:
    scenario, rules = file.scenario, file.rules
    hexmap, grid = scenario.map, scenario.map.grid
    document = rules.in_one_spelling({key: each for key, each in scenario.document.items() if key != "map"})
    for schema in _schemas(rules):
        document = _without_defaults(document, schema)
    rest = {key: value for key, value in document.items() if key not in ("units", "version")}
    terms = dict(_flattened("", essentials(rest | {"start": scenario.start._asdict()})))
    terms["units"] = sorted(unit.id for unit in scenario.deployments)
    for unit, written in zip(scenario.deployments, document["units"], strict=True):
        terms |= _flattened(f"unit {unit.id} ", essentials({**written, "id": None}))
        if unit.hex is not None:
            terms[f"unit {unit.id} hex"] = grid.names[unit.hex]
    terms["map hexes"] = sorted(grid.names.values())
    # Which columns sit low changes what touches what, and no name shows it.
    column, height = coordinates(min(grid.names, default=0))
    terms["map low columns"] = "odd" if (column + height) % 2 else "even"
    for kind, places in hexmap.terrain.items():
        terms[f"map {kind}"] = sorted(grid.names[place] for place in places)
    for kind, sides in hexmap.hexsides.items():
        terms[f"map {kind} hexsides"] = sorted(map(grid.hexside_name, sides))
    terms["map levels"] = sorted(f"{grid.names[place]} at {level}" for place, level in hexmap.levels.items())
    terms["map buildings"] = sorted(
        "+".join(sorted(grid.names.get(place, "") for place in each)) for each in hexmap.buildings or ()
    )
    terms |= {f"drawing of board {board}": digest[:16] for board, digest in file.board_digests.items()}
    return {name: value for name, value in terms.items() if value}


def _flattened(prefix: str, value: Raw) -> Iterator[tuple[str, Any]]:
    for key, item in value.items():
        if key == "conditions" and isinstance(item, list):
            item = {str(number): each for number, each in enumerate(item, 1)}
        if isinstance(item, dict):
            yield from _flattened(f"{prefix}{key} ", item)
        elif key in _UNORDERED and isinstance(item, list):
            yield prefix + key, sorted(str(each).upper() for each in item)
        else:
            yield prefix + key, item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)


def differences(ours: Terms, theirs: Terms) -> list[str]:
    lone_units = tuple(f"unit {unit} " for unit in set(ours.get("units", ())) ^ set(theirs.get("units", ())))
    found = []
    for name in {**theirs, **ours}:
        one, other = ours.get(name), theirs.get(name)
        if one == other or name.startswith(lone_units):
            continue
        if all(each is None or isinstance(each, list) for each in (one, other)):
            changes = (
                ("with", set(one or ()) - set(other or ())),
                ("without", set(other or ()) - set(one or ())),
            )
            words = [f"{verb} {clip(' '.join(sorted(names)))}" for verb, names in changes if names]
            if words:
                found.append(f"{name} {' and '.join(words)}")
        elif one is None or other is None:
            found.append(
                f"{name} is {f'added, as {clip(str(one))}' if one else f'left out, not {clip(str(other))}'}"
            )
        else:
            found.append(f"{name} is {clip(str(one))}, not {clip(str(other))}")
    return found


def scenario_faults(log: JudgedLog, officials: Sequence[OfficialScenario]) -> Iterator[Fault]:
    """Against the nearest of them. The players' own amendments count as differences; a referee's do not."""
    file = log.file
    if not officials:
        return
    authority = log.ledger.authority if log.ledger else {}
    amenders = {each.by for at, each in authority.items() if file.entries[at - 1]["action"] == "amend"}
    versions = [file._replace(scenario=log.game.scenario)]
    if amenders == {BY_THE_REFEREE}:
        versions.append(file)
    candidates = (
        (differences(terms_of(version), official.terms), official.name)
        for version in versions
        for official in officials
    )
    found, name = min(candidates, key=lambda candidate: len(candidate[0]))
    if found:
        more = f"; and {len(found) - _MOST_SHOWN:,} more" if len(found) > _MOST_SHOWN else ""
        what = "the scenario, as amended by a ruling," if amenders else "the scenario"
        message = f"{what} differs from {name}: {'; '.join(found[:_MOST_SHOWN])}{more}"
        yield SCENARIO_DIFFERS.fault(message, ("scenario",), official=name, differences=found[:_MOST_KEPT])
