"""The findings as the editor words them: an author here sees fields and cells, and no keys."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from verifier.engine.authoring import Remedy
from verifier.errors import CommandError
from verifier.findings import Pointer
from verifier.local_page.author.linting import Linted, PlacedFinding
from verifier.local_page.author.pointers import keys_at, value_at
from verifier.local_page.author.scenario.drafts import reminders
from verifier.local_page.author.scenario.reading import ScenarioReading
from verifier.local_page.author.scenario.references import AREA_KEYS, ENTERS
from verifier.local_page.author.scenario.tables import TableGrid
from verifier.text.prose import counted, listing, quote

_REMEDIES = {
    "empty-side": Remedy("place some under Units", ("units",)),
    "late-reinforcement": Remedy("let it enter sooner, or give the game more turns"),
    "won-at-start": Remedy("let it win only when the game ends, or only from a later turn"),
    "unreachable-total": Remedy("ask for less, or add units"),
    "unreachable-hex": Remedy("give the game more turns, open a way there, or choose another hex"),
    "unknown-unit": Remedy("choose another unit, or remove what names it"),
    "unplaced-unit": Remedy("select it, and move it to a hex"),
}
_CONDITIONS = ("victory", "conditions")
_NO_CONDITION = "no way to win is left. Fix: add one, or remove all else that is said of victory"


def findings_for_author(linted: Linted) -> list[PlacedFinding]:
    """Their codes and severities are those of `verifier check`, but a table's empty cells count as one.

    A draft's reminders come last.
    """
    remedies = _REMEDIES | dict(linted.rules.authoring().remedies if linted.rules else {})
    try:
        reading = ScenarioReading(linted.scenario_value or {}, linted.rules, linted.hexmap)
    except CommandError:  # with no forms to mend it in, a scenario's fixes must speak of its keys
        return [_with_remedy(each, remedies) if each.document == "map" else each for each in linted.findings]
    of_cells = dict(_messages_for_cells(reading))
    worded = []
    for placed in linted.findings:
        finding, document, at, _ = placed
        placed = _with_remedy(placed, remedies)
        if (document, at) == ("scenario", _CONDITIONS) and value_at(reading.value, at) == []:
            placed = _saying(placed, _NO_CONDITION)._replace(at=at[:1])
        elif document == "scenario":
            message = of_cells.get(at) if finding.severity == "error" else None
            if message == "":
                continue
            placed = _saying(placed, message or _unpainted(reading, at) or placed.finding.message)
        worded.append(placed)
    return [*worded, *reminders(reading, linted)]


def _saying(placed: PlacedFinding, message: str) -> PlacedFinding:
    return placed._replace(finding=replace(placed.finding, message=message))


def _with_remedy(placed: PlacedFinding, remedies: Mapping[str, Remedy]) -> PlacedFinding:
    """With the editor's remedy in place of the command's fix."""
    fault, remedy = placed.fault, remedies.get(placed.finding.code)
    if fault and remedy:
        message = fault.without_fix().with_fix(remedy.words).message
        return _saying(placed, message)._replace(at=remedy.at or placed.at)
    if fault and fault.is_fix_in_json and placed.document == "scenario":
        return _saying(placed, fault.without_fix().message)
    return placed


def _unpainted(reading: ScenarioReading, at: Pointer) -> str:
    value = value_at(reading.value, at)
    if at[:1] == ("units",) and at[3:] == ("hexes",) and value == [] and isinstance(at[1], int):
        verb = "enter by" if at[2] == ENTERS else "set up in"
        return f"{reading.id_of(at[1])} has no hexes to {verb} yet. Fix: paint its area"
    if at[:2] == _CONDITIONS and at[2:] and isinstance(at[2], int):
        lacks_places = at[-1] == "control" and set(AREA_KEYS).isdisjoint(keys_at(reading.value, at))
        if lacks_places or (at[-1] in AREA_KEYS and value == []):
            return f"way to win {at[2] + 1} has no hexes yet. Fix: paint its area"
    return ""


def _messages_for_cells(reading: ScenarioReading) -> Iterator[tuple[Pointer, str]]:
    """For each cell, in case it is faulty. Those of all the empty cells but the first are empty."""
    for name in reading.authoring.tables:
        grid = TableGrid(reading, name)
        title, results = grid.layout.title, listing(grid.results, "or")
        for column, cells in enumerate(grid.columns):
            for row, text in enumerate(cells):
                where = f"{grid.layout.row_title.lower()} {grid.row_names[row]}, {grid.heading_text(column)}"
                yield grid.pointer(row, column), f"{title}, {where}: {quote(text)} is not one of {results}"
        blanks = grid.blanks
        yield from ((at, "") for at in blanks)
        if blanks:
            yield blanks[0], f"{title}: {counted(len(blanks), 'cell is', 'cells are')} still to be filled in"
