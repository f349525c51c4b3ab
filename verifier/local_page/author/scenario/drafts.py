"""What a scenario that was drafted from VASSAL logs still has to have filled in."""

from collections.abc import Iterator

from verifier.local_page.author.edits import Edited, edit
from verifier.local_page.author.linting import Linted, PlacedFinding
from verifier.local_page.author.scenario.reading import ScenarioReading, reading_of
from verifier.report import Finding
from verifier.vassal.drafting.map import FILL_IN

DRAFTED = "drafted"


def drafted_units(reading: ScenarioReading) -> list[int]:
    return [index for index, unit in enumerate(reading.units) if unit.get("note") == FILL_IN]


def reminders(reading: ScenarioReading, linted: Linted) -> Iterator[PlacedFinding]:
    """While a draft's note stands, its games are incomplete. Only the author can say that it may go."""

    def reminder(message: str) -> Finding:
        return Finding(
            code=DRAFTED,
            severity="warning",
            entry=None,
            side=None,
            when=None,
            file=linted.path,
            line=0,
            column=0,
            message=message,
            rule="",
            facts={},
        )

    hexmap = linted.map_value or {}
    if hexmap.get("note") == FILL_IN and "boards" not in hexmap:  # a missing board cannot be drawn
        words = "the logs do not give the terrain. Fix: draw it under Draw, and then say that it is done"
        yield PlacedFinding(reminder(words), "map", ("note",))
    for index in drafted_units(reading):
        words = f"the values of {reading.id_of(index)} are a guess. Fix: correct them, and confirm them"
        yield PlacedFinding(reminder(words), "scenario", ("units", index))


@edit("confirm-units", "confirming units")
def confirm_units(edited: Edited, indexes: list[int]) -> list[int]:
    """Gives the next unit that is still a guess, if there is one."""
    reading = reading_of(edited)
    for index in set(indexes).intersection(drafted_units(reading)):
        del reading.units[index]["note"]
    return drafted_units(reading)[:1]
