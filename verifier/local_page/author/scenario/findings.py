"""A scenario's findings as the editor words them: an author here sees fields and cells, and no keys."""

from collections.abc import Iterator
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
    try:
        reading = ScenarioReading(linted.scenario_value or {}, linted.rules, linted.hexmap)
    except CommandError:
        return list(linted.findings)
    of_cells = dict(_messages_for_cells(reading))
    remedies = _REMEDIES | dict(reading.authoring.remedies)
    worded = []
    for placed in linted.findings:
        finding, document, at = placed
        if (document, at) == ("scenario", _CONDITIONS) and value_at(reading.value, at) == []:
            placed = PlacedFinding(replace(finding, message=_NO_CONDITION), document, at[:1])
        elif document == "scenario":
            remedy = remedies.get(finding.code)
            message = of_cells.get(at) if finding.severity == "error" else None
            if message == "":
                continue
            message = message or _unpainted(reading, at) or _with_remedy(finding.message, remedy)
            placed = PlacedFinding(replace(finding, message=message), document, (remedy and remedy.at) or at)
        worded.append(placed)
    return [*worded, *reminders(reading, linted)]


def _with_remedy(message: str, remedy: Remedy | None) -> str:
    """A fix with quotes in it speaks of keys."""
    fault, _, fix = message.partition(" Fix: ")
    if remedy:
        return f"{fault.removesuffix('.')}{'' if fault.endswith('?') else '.'} Fix: {remedy.words}"
    return fault if '"' in fix else message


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
