"""Drafts a scenario from a save: the grid and the set-up are real, and the user fills in the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.engine.board_reading import BoardReading
from verifier.engine.ruleset import RuleSet
from verifier.files.codes import unreadable
from verifier.files.writing import laid_out, write_together
from verifier.orders.names import loosened
from verifier.rules import built_in_rule_sets
from verifier.text.prose import counted, listing
from verifier.vassal.drafting.map import FILL_IN, DraftMap, draft_map
from verifier.vassal.format.container import about
from verifier.vassal.format.layout import Layout
from verifier.vassal.format.module import Module
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.matching import is_marker

_LONGEST_ID = 40


class _Drafted(NamedTuple):
    piece: VassalPiece
    unit: dict[str, Any]


def write_draft(save: str, module: str | None, output: str, *, reveal: bool, boards: str | None) -> list[str]:
    """Gives what to tell the user. Raises FileError or CommandError."""
    log = SeriesFile(save, Module(module) if module else None, boards).read_through()
    layout, redactor, rules = log.layout, Redactor([log.recording], reveal=reveal), _rules_for(log)
    reading, roster = rules.board_reading(), _roster(log, redactor)
    pieces = sorted(log.recording.start.values(), key=lambda piece: (len(piece.id), piece.id))
    seen = [piece for piece in pieces if piece.spot and not redactor.is_hidden(piece, layout)]
    with about(save):
        hexmap, placed = _on_hexes(seen, layout)
        drafted = list(_units(placed, reading, redactor, roster))
        if not drafted:
            raise unreadable("no unit stands in view on its hexes; save the game once it is set up")
    mapping = {"pieces": _name_units(drafted, seen, reading, redactor), "hexes": hexmap.renamed}
    units = [each.unit for each in drafted]
    reading.finish_draft(units)
    scenario = {
        "version": 1,
        "note": "A draft. List the sides in order of play; add terrain, tables and reinforcements.",
        "rules": rules.name,
        "sides": _sides(units, roster, reading),
        "map": hexmap.value,
        "units": [{"id": unit["id"], **unit, "note": FILL_IN} for unit in units],
    }
    return [
        *_write(output, scenario, mapping),
        *_left_out(drafted, pieces, layout, redactor),
        *_to_do(scenario, reading),
    ]


def _rules_for(log: SeriesFile) -> RuleSet:
    """The game that is played on VASL's boards, for a save of VASL's; and else the first that is not."""
    is_vasl = log.recording.is_vasl
    return next(rules for rules in built_in_rule_sets() if bool(rules.board_reading().legend) == is_vasl)


def _on_hexes(
    pieces: Sequence[VassalPiece], layout: Layout
) -> tuple[DraftMap, list[tuple[VassalPiece, str]]]:
    """The map, and each piece that is on it, with the name of its hex."""
    on_main = [(piece, piece.spot) for piece in pieces if piece.spot and piece.spot.map == layout.main]
    layout.require_hexes([spot for _, spot in on_main])
    hexmap = draft_map(layout)
    return hexmap, [(piece, name) for piece, spot in on_main if (name := hexmap.name_of(layout.place(spot)))]


def _units(
    placed: Sequence[tuple[VassalPiece, str]],
    reading: BoardReading[Any],
    redactor: Redactor,
    roster: Sequence[str],
) -> Iterator[_Drafted]:
    has_sides = any(piece.side() for piece, _ in placed)
    for piece, place in placed:
        values = reading.drafted_unit(piece.face_name(), piece.kind.nation)
        seems_a_unit = bool(piece.side()) if has_sides else not is_marker(piece)
        if values and (reading.has_counters or seems_a_unit):
            side = loosened(redactor.text(piece.side()))[:_LONGEST_ID] or next(iter(roster), "first")
            unit = {"side": side, **values, "hex": place}
            if "status" in unit:
                unit["status"] = unit.pop("status")  # after its hex, as a scenario is usually written
            yield _Drafted(piece, unit)


def _write(output: str, scenario: dict[str, Any], mapping: dict[str, Any]) -> list[str]:
    files = {output: scenario}
    units, sides = counted(len(scenario["units"]), "unit"), listing(scenario["sides"])
    told = [f"made {output}: {units}, for {sides}; fill in values and terrain"]
    if mapping := {key: value for key, value in mapping.items() if value}:
        path = re.sub(r"(\.scenario)?(\.json)?$", ".mapping.json", output, count=1)
        files[path] = {"version": 1, **mapping}
        told.append(f"made {path}, which says what is what; give it with --mapping")
    write_together({path: (laid_out(value) + "\n").encode() for path, value in files.items()})
    return told


def _left_out(
    drafted: Sequence[_Drafted], pieces: Sequence[VassalPiece], layout: Layout, redactor: Redactor
) -> Iterator[str]:
    used = {each.piece.id for each in drafted}
    unused = [piece for piece in pieces if piece.spot and piece.id not in used]
    seen = [redactor.name(piece, layout) for piece in unused if not redactor.is_hidden(piece, layout)]
    if seen:
        names = listing(sorted(set(seen)))
        yield f"left out {counted(len(seen), 'piece')}, off the hexes or no unit: {names}"
    if len(seen) < len(unused):
        yield "left out the hidden pieces; a referee can add --reveal"


def _to_do(scenario: dict[str, Any], reading: BoardReading[Any]) -> Iterator[str]:
    if len({unit["side"] for unit in scenario["units"]}) != 2:
        yield 'the pieces do not show two sides, so set the "side" of each unit'
    if "boards" in scenario["map"]:
        yield "the map is made of VASL boards, so give their folder with --boards"
    elif reading.legend:
        yield f"the map has no terrain; for a {reading.legend.game} board, draft with --boards to get its own"


def _name_units(
    drafted: Sequence[_Drafted], seen: Sequence[VassalPiece], reading: BoardReading[Any], redactor: Redactor
) -> dict[str, str]:
    """A unit goes by its piece's label or name if no other has it. Gives the rest, by the piece's id."""
    uses = Counter(name for piece in seen for name in {*map(loosened, (*piece.labels(), piece.kind.name))})
    taken, numbers, mapping = set(uses), Counter[str](), {}
    for piece, unit in drafted:
        names = piece.labels()
        if not reading.has_counters:  # whose names are those of a kind of unit
            names.append(piece.kind.name.strip())
        usable = (name for name in names if 0 < len(name) <= _LONGEST_ID and redactor.text(name) == name)
        name = next((name for name in usable if uses[loosened(name)] == 1), None)
        if name is None:
            initial = unit["side"][:1].upper()
            while name is None or loosened(name) in taken:
                numbers[initial] += 1
                name = f"{initial}U{numbers[initial]}"  # unlike any hex's name
            mapping[piece.id] = name
        unit["id"] = name
    return mapping


def _roster(log: SeriesFile, redactor: Redactor) -> list[str]:
    sides = (loosened(redactor.text(side))[:_LONGEST_ID] for side in log.recording.roster.values())
    return [side for side in dict.fromkeys(sides) if side not in ("", "<observer>", "solo", "solitaire")]


def _sides(units: Sequence[dict[str, Any]], roster: Sequence[str], reading: BoardReading[Any]) -> list[str]:
    """The two that have most units, in the roster's order if it has them."""
    common = [side for side, _ in Counter(unit["side"] for unit in units).most_common(2)]
    spare = reading.usual_sides or (*roster, "first", "second")
    two = list(dict.fromkeys((*common, *spare)))[:2]
    order = [*roster, *(unit["side"] for unit in units), *two]
    return sorted(two, key=order.index)
