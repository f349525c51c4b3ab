"""What VASL's names say of a counter: which it is, and how it stands."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from verifier.engine.board_reading import BoardReading
from verifier.rules.starter_kit.board_legend import LEGEND
from verifier.rules.starter_kit.units.counters import Kind, counters_of
from verifier.rules.starter_kit.units.pieces import Piece

_NATIONS = {"am": "american", "br": "british", "ge": "german", "it": "italian", "ru": "russian"}
_AXIS = ("german", "italian", "japanese", "finnish")
_COUNTER = re.compile(r"\b(\d-\d-\d|(?:10|[6-9])[-+][0-3](?!-)|[lmh]mg|dc|ft|mtr|mortar)\b")

_MARKER = re.compile(r"\b(pin|dm|cx|melee|wound|fire|\d+ fp|acq|smoke|turn|phase|control|marker)\b")


class ShownFace(NamedTuple):
    is_broken: bool
    is_wounded: bool
    is_malfunctioned: bool
    counter: str


def _counter_in(name: str) -> str:
    found = _COUNTER.search(name.lower())
    return found[1].replace("mtr", "mortar") if found else ""


def face_of(name: str) -> ShownFace:
    return ShownFace(
        "broken" in name, bool(re.search(r"\b(wnd|wounded)\b", name)), "malf" in name, _counter_in(name)
    )


class CounterReading(BoardReading[Piece]):
    legend = LEGEND
    usual_sides = ("german", "russian")
    has_counters = True

    def counter_in(self, name: str) -> str:
        return _counter_in(name)

    def counter_of(self, unit: Piece) -> str:
        return _counter_in(unit.counter.name)

    def could_be_of(self, nation: str, unit: Piece) -> bool:
        return not unit.nation or _NATIONS.get(nation, unit.nation) == unit.nation

    def drafted_unit(self, name: str, nation: str) -> dict[str, Any] | None:
        side, counter = _NATIONS.get(nation), _counter_in(name).replace("mortar", "mortar-50")
        if not side or counter not in counters_of(side):
            return None
        unit = {"side": side, "counter": counter}
        if face_of(name).is_broken:
            unit["status"] = "broken"
        return unit

    def finish_draft(self, units: Sequence[dict[str, Any]]) -> None:
        """A weapon goes to the first squad in its hex, or else to a leader."""
        drafted = [(unit, counters_of(unit["side"])[unit["counter"]]) for unit in units]
        carriers: dict[tuple[str, str], str] = {}
        for unit, counter in sorted(drafted, key=lambda each: each[1].kind is Kind.LEADER):
            if counter.family == "infantry":
                carriers.setdefault((unit["side"], unit["hex"]), unit["id"])
        for unit, counter in drafted:
            if counter.family == "weapon" and (unit["side"], unit["hex"]) in carriers:
                unit["carried_by"] = carriers[unit["side"], unit.pop("hex")]

    def words_for_sides(self, sides: Sequence[str]) -> Mapping[str, str]:
        if sum(side in _AXIS for side in sides) != 1:
            return {}
        return {"axis" if side in _AXIS else "allied": side for side in sides}

    def is_marker_name(self, name: str) -> bool:
        return bool(_MARKER.search(name))
