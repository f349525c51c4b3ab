"""The mapping file: what a module's pieces, words and hexes are called in a scenario."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.errors import FaultError, InputError, RefusalError
from verifier.files.codes import SCHEMA
from verifier.files.schemas import inlined, published
from verifier.files.validation import Validator
from verifier.findings import Fault
from verifier.loading.documents import open_file
from verifier.loading.game_file import GameFile
from verifier.maps.hexmap import without_remarks
from verifier.report import Report
from verifier.text.prose import quote, suggestion

_FILE = "mapping.schema.json"


class NameMapping(NamedTuple):
    pieces: Mapping[str, str | None] = NOTHING  # None marks a piece that is no unit
    words: Mapping[str, str] = NOTHING
    hexes: Mapping[str, str] = NOTHING
    not_unicode: tuple[str, ...] = ()  # its path, if its names may have been misread


def read_mapping(path: str, scenario: GameFile) -> NameMapping:
    """Raises InputError."""
    try:
        document = open_file(path, any_kind=True)
        own_doubt = document.tally.not_unicode
        # A name can be misread in either of the files that are compared.
        document.tally.not_unicode += scenario.document.tally.not_unicode
        try:
            value, faults = Validator(inlined(published(_FILE), _FILE)).conform(document.value, "the mapping")
        except FaultError as error:
            raise document.refusal(*error.faults) from error
        if faults := faults or list(_unknown_names(value, scenario)):
            raise document.refusal(*faults)
    except RefusalError as error:
        report = Report(file=path, kind=None, verdict="unchecked", findings=tuple(error.findings))
        raise InputError(report) from error
    pieces, words, hexes = (without_remarks(value.get(key, NOTHING)) for key in ("pieces", "words", "hexes"))
    return NameMapping(pieces, words, hexes, own_doubt)


def _unknown_names(value: Raw, file: GameFile) -> Iterator[Fault]:
    calendar, grid = file.scenario.calendar, file.map.grid
    units, words = {each.id for each in file.scenario.deployments}, (*calendar.sides, *calendar.phases)
    for key, name in without_remarks(value.get("pieces", NOTHING)).items():
        if name is not None and name not in units:
            message = f"the scenario has no unit {quote(name)}{suggestion(name, sorted(units))}"
            yield SCHEMA.fault(message, ("pieces", key))
    for key, name in without_remarks(value.get("words", NOTHING)).items():
        if name.lower() not in words:
            yield SCHEMA.fault(f"{quote(name)} is no side or phase{suggestion(name, words)}", ("words", key))
    for key, name in without_remarks(value.get("hexes", NOTHING)).items():
        if grid.find(name) is None:
            yield SCHEMA.fault(f"the map has no hex {quote(name)}: {grid.why_absent(name)}", ("hexes", key))
