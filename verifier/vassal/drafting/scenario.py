"""Drafts a scenario from a save: the grid and the set-up are real, and the user fills in the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verifier.files.codes import unreadable
from verifier.files.writing import laid_out, write_together
from verifier.orders.names import loosened
from verifier.rules.starter_kit.units.counters import counters_of
from verifier.text.prose import counted, listing
from verifier.vassal.drafting.map import FILL_IN, draft_map
from verifier.vassal.format.container import about
from verifier.vassal.format.module import Module
from verifier.vassal.format.pieces import VassalPiece
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.matching import NATIONS, counter_of, is_marker

_ANY_DISTANCE = 99  # so that no move is called too long before the real allowance is given
_LONGEST_ID = 40


class _Drafted(NamedTuple):
    piece: VassalPiece
    unit: dict[str, Any]


def write_draft(
    save: str, module: str | None, output: str, *, reveal: bool, boards: str | None = None
) -> list[str]:
    """Gives what to tell the user. Raises FileError or CommandError."""
    log = SeriesFile(save, Module(module) if module else None, boards).read_through()
    recording, layout, redactor = log.recording, log.layout, Redactor([log.recording], reveal=reveal)
    pieces = sorted(recording.start.values(), key=lambda piece: (len(piece.id), piece.id))
    seen = [piece for piece in pieces if piece.spot and not redactor.is_hidden(piece, layout)]
    with about(save):
        layout.require_hexes([each.spot for each in seen if each.spot and each.spot.map == layout.main])
        hexmap = draft_map(layout)
        on_main = [(each, each.spot) for each in seen if each.spot and each.spot.map == layout.main]
        placed = [(each, name) for each, spot in on_main if (name := hexmap.name_of(layout.place(spot)))]
        drafted = list(_starter_kit(placed) if recording.is_vasl else _plain(placed, log, redactor))
        if not drafted:
            raise unreadable("no unit stands in view on its hexes; save the game once it is set up")
    mapping = {"pieces": _name_units(drafted, seen, redactor), "hexes": hexmap.renamed}
    units = [each.unit for each in drafted]
    if recording.is_vasl:
        _give_carriers(units)
    sides = _sides(units, log, redactor)
    scenario = {
        "version": 1,
        "note": "A draft. List the sides in order of play; add terrain, tables and reinforcements.",
        "rules": "aslsk" if recording.is_vasl else "1812",
        "sides": sides,
        "map": hexmap.value,
        "units": [{"id": unit["id"], **unit, "note": FILL_IN} for unit in units],
    }
    files = {output: scenario}
    told = [f"made {output}: {counted(len(units), 'unit')}, for {listing(sides)}; fill in values and terrain"]
    if mapping := {key: value for key, value in mapping.items() if value}:
        path = re.sub(r"(\.scenario)?(\.json)?$", ".mapping.json", output, count=1)
        files[path] = {"version": 1, **mapping}
        told.append(f"made {path}, which says what is what; give it with --mapping")
    write_together({path: (laid_out(value) + "\n").encode() for path, value in files.items()})
    used = {each.piece.id for each in drafted}
    if left := [redactor.name(piece, layout) for piece in seen if piece.id not in used]:
        told.append(
            f"left out {counted(len(left), 'piece')}, off the hexes or no unit: {listing(sorted(set(left)))}"
        )
    if any(piece.spot and redactor.is_hidden(piece, layout) for piece in pieces):
        told.append("left out the hidden pieces; a referee can add --reveal")
    if len({unit["side"] for unit in units}) != 2:
        told.append('the pieces do not show two sides, so set the "side" of each unit')
    if "boards" in hexmap.value:
        told.append("the map is made of VASL boards, so give their folder with --boards")
    elif recording.is_vasl:
        told.append("the map has no terrain; for a Starter Kit board, draft with --boards to get its own")
    return told


def _plain(
    placed: Sequence[tuple[VassalPiece, str]], log: SeriesFile, redactor: Redactor
) -> Iterator[_Drafted]:
    has_sides = any(piece.side() for piece, _ in placed)
    first = next(iter(_roster(log, redactor)), "first")
    for piece, place in placed:
        if piece.side() if has_sides else not is_marker(piece):
            printed = re.search(r"(?<![\d-])(\d{1,2})-(\d{1,2})(?![\d-])", piece.shown_name(labelled=False))
            strength, movement = map(int, printed.groups()) if printed else (1, _ANY_DISTANCE)
            side = loosened(redactor.text(piece.side()))[:_LONGEST_ID] or first
            values = {"type": "infantry", "strength": strength, "movement": movement}
            yield _Drafted(piece, {"side": side, **values, "hex": place})


def _starter_kit(placed: Sequence[tuple[VassalPiece, str]]) -> Iterator[_Drafted]:
    for piece, place in placed:
        nation, counter = NATIONS.get(piece.kind.nation), counter_of(piece).replace("mortar", "mortar-50")
        if nation and counter in counters_of(nation):
            status = {"status": "broken"} if "broken" in piece.shown_name(labelled=False).lower() else {}
            yield _Drafted(piece, {"side": nation, "counter": counter, "hex": place, **status})


def _give_carriers(units: Sequence[dict[str, Any]]) -> None:
    """A weapon goes to the first squad in its hex."""
    families = [counters_of(unit["side"])[unit["counter"]] for unit in units]
    carriers: dict[tuple[str, str], str] = {}
    for unit, counter in sorted(zip(units, families, strict=True), key=lambda each: each[1].kind == "leader"):
        if counter.family == "infantry":
            carriers.setdefault((unit["side"], unit["hex"]), unit["id"])
    for unit, counter in zip(units, families, strict=True):
        if counter.family == "weapon" and (unit["side"], unit["hex"]) in carriers:
            unit["carried_by"] = carriers[unit["side"], unit.pop("hex")]


def _name_units(
    drafted: Sequence[_Drafted], seen: Sequence[VassalPiece], redactor: Redactor
) -> dict[str, str]:
    """A unit goes by its piece's label or name if no other has it. Gives the rest, by the piece's id."""
    uses = Counter(name for piece in seen for name in {*map(loosened, (*piece.labels(), piece.kind.name))})
    taken, numbers, mapping = set(uses), Counter[str](), {}
    for piece, unit in drafted:
        names = [*piece.labels(), *([] if "counter" in unit else [piece.kind.name.strip()])]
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


def _sides(units: Sequence[dict[str, Any]], log: SeriesFile, redactor: Redactor) -> list[str]:
    """The two that have most units, in the roster's order if it has them."""
    roster = _roster(log, redactor)
    common = [side for side, _ in Counter(unit["side"] for unit in units).most_common(2)]
    spare = ("german", "russian") if log.recording.is_vasl else (*roster, "first", "second")
    two = list(dict.fromkeys((*common, *spare)))[:2]
    order = [*roster, *(unit["side"] for unit in units), *two]
    return sorted(two, key=order.index)
