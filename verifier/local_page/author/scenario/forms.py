"""What the editor's panels have in common: fields, areas and findings, each where it belongs."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from verifier.findings import Pointer
from verifier.local_page.author.linting import Linted
from verifier.local_page.author.pointers import keys_at, value_at
from verifier.local_page.author.scenario.areas import as_typed, hexes_of, is_in_words
from verifier.local_page.author.scenario.fields import choice_label, label_of
from verifier.local_page.author.scenario.findings import findings_for_author
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.local_page.author.scenario.references import COUNTED_PARTS
from verifier.text.prose import listing


class Problem(NamedTuple):
    severity: str
    message: str


class FindingsByPlace:
    def __init__(self, linted: Linted) -> None:
        self._within: dict[Pointer, list[tuple[Pointer, Problem]]] = {}
        for finding, document, at, _ in findings_for_author(linted):
            if document == "scenario":
                for length in range(len(at) + 1):
                    self._within.setdefault(at[:length], []).append(
                        (at, Problem(finding.severity, finding.message))
                    )

    def within(self, *places: Pointer, but: Sequence[Pointer] = ()) -> list[Problem]:
        """`but` are the places within them that show their own."""
        found = (each for place in places for each in self._within.get(place, ()))
        return list(
            dict.fromkeys(each for at, each in found if not any(at[: len(own)] == own for own in but))
        )

    def worst(self, place: Pointer) -> str:
        severities = {problem.severity for problem in self.within(place)}
        return next((each for each in ("error", "warning", "note") if each in severities), "")


class ShownArea(NamedTuple):
    number: int  # which gives it its colour
    label: str  # on the map, where a colon ends a line
    targets: Sequence[Pointer]
    hexes: Sequence[str]
    text: str
    is_in_words: bool


class AreaList:
    """The areas of one panel, gathered as it is made."""

    def __init__(self, reading: ScenarioReading) -> None:
        self._reading = reading
        self.shown: list[ShownArea] = []

    def add(self, label: str, targets: Sequence[Pointer]) -> ShownArea:
        reading = self._reading
        written = value_at(reading.value, targets[0])
        hexes = reading.names(hexes_of(reading, written, targets[0][-1]))
        text, in_words = as_typed(reading, written), is_in_words(reading, written)
        self.shown.append(ShownArea(len(self.shown), label, targets, hexes, text, in_words))
        return self.shown[-1]


def in_form_order(reading: ScenarioReading, keys: Iterable[str]) -> list[str]:
    order = list(reading.authoring.labels)
    return sorted(keys, key=lambda key: order.index(key) if key in order else len(order))


class OutlineLine(NamedTuple):
    words: str
    inner: Sequence["OutlineLine"] = ()


_HEADINGS = {
    "control": "Controls",
    "exit": "Exits units",
    "losses": "Losses",
    "forces": "Has units in an area",
    "clear": "Clears the enemy from an area",
    "taken": "Captures or destroys units",
    "score": "Scores victory points",
    "sum": "Adding up",
    "each": "Points each",
    "if": "Once, if it",
    "all": "All of these",
    "any": "One of these",
    "not": "But not this",
    "enemy": "The enemy",
    "treat": "Terrain",
    "as": "Played as",
    "one_of": "All by one of",
    "units": "Units",
    "kinds": "Kinds",
}
_DEEPEST = 30


def heading_of(reading: ScenarioReading, key: str) -> str:
    return _HEADINGS.get(key) or label_of(reading, key)


def outline(reading: ScenarioReading, at: Pointer, but: Sequence[str] = ()) -> list[OutlineLine]:
    """An object that has no form, in words."""
    keys = keys_at(reading.value, at) if len(at) < _DEEPEST else []
    return [_line(reading, heading_of(reading, key), (*at, key)) for key in keys if key not in but]


def _line(reading: ScenarioReading, heading: str, at: Pointer) -> OutlineLine:
    value = value_at(reading.value, at)
    if isinstance(value, dict):
        inner = outline(reading, at)
        if inner and at[-1] in COUNTED_PARTS:
            return OutlineLine(f"{heading} ({_run_on(inner)})")
        return OutlineLine(heading, inner)
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return OutlineLine(heading, [_joined(outline(reading, (*at, index))) for index in range(len(value))])
    return OutlineLine(heading if value is True else f"{heading}: {_in_words(reading, value, at)}")


def _run_on(lines: Sequence[OutlineLine]) -> str:
    return "; ".join(line.words[:1].lower() + line.words[1:] for line in lines)


def _joined(lines: Sequence[OutlineLine]) -> OutlineLine:
    """One item of a list. What is said of it in a few words leads the rest."""
    short, rest = [line for line in lines if not line.inner], [line for line in lines if line.inner]
    if len(rest) == 1:
        short, rest = [*short, rest[0]], list(rest[0].inner)
    words = _run_on(short) or "together"
    return OutlineLine(words[0].upper() + words[1:], rest)


def _in_words(reading: ScenarioReading, value: Any, at: Pointer) -> str:
    if isinstance(value, list):
        items = [_in_words(reading, item, at) for item in value]
        return " to ".join(items) if at[-1] == "ratio" else listing(items, most=40)
    return str(value) if at[-1] in ("units", "hexes") else choice_label(reading, value, at)
