"""The mapping file: a scenario's names for a module's pieces, words and hexes; and what a roll was for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, NoReturn

from verifier.engine.entries import NOTHING, Raw
from verifier.errors import FaultError, InputError, RefusalError
from verifier.files.codes import SCHEMA
from verifier.files.schemas import inlined, published
from verifier.files.validation import Validator
from verifier.findings import Fault
from verifier.loading.documents import Document, open_file
from verifier.loading.game_file import GameFile
from verifier.maps.hexmap import without_remarks
from verifier.report import Report
from verifier.text.prose import quote, suggestion

_FILE = "mapping.schema.json"

Step = tuple[str, int]  # a log's name, and a step of it


class NameMapping(NamedTuple):
    pieces: Mapping[str, str | None] = NOTHING  # None marks a piece that is no unit
    words: Mapping[str, str] = NOTHING
    hexes: Mapping[str, str] = NOTHING
    not_unicode: tuple[str, ...] = ()  # its path, if its names may have been misread
    steps: Mapping[str, Mapping[str, str | None]] = NOTHING  # what each roll was for, by its log and step
    document: Document | None = None

    def settled_rolls(self, rolls: Collection[Step]) -> dict[Step, str | None]:
        """Raises InputError. `rolls` are the steps that have any."""
        logs = {log for log, _ in rolls}
        settled = {
            (log, int(step)): words for log, steps in self.steps.items() for step, words in steps.items()
        }
        for log, step in settled:
            if log not in logs:
                self._refuse(
                    (log, step), f"no log named {quote(log)} has any roll{suggestion(log, sorted(logs))}"
                )
            if (log, step) not in rolls:
                nearest = min(
                    (each for name, each in rolls if name == log), key=lambda each: abs(each - step)
                )
                self._refuse(
                    (log, step), f"step {step} of {log} is no roll; the nearest is at step {nearest}"
                )
        return settled

    def refuse_steps(self, steps: Sequence[Step]) -> None:
        """Raises InputError if there are any: the words for them fit nothing that the roll could be for."""
        for log, step in steps:
            words = quote(self.steps[log][str(step)])
            cause = f"{words} is nothing that the roll at step {step} of {log} could be for"
            self._refuse(
                (log, step), f'{cause}; name an action, as in "K6 at M6", or who checks, as in "467 in M6"'
            )

    def _refuse(self, step: Step, message: str) -> NoReturn:
        assert self.document
        keys = "steps", step[0], str(step[1])
        refusal = self.document.refusal(SCHEMA.fault(message, keys, choice=list(keys)))
        raise _input_error(self.document.source.path, refusal)


def _input_error(path: str, refusal: RefusalError) -> InputError:
    return InputError(Report(file=path, kind=None, verdict="unchecked", findings=tuple(refusal.findings)))


def read_mapping(path: str, scenario: GameFile, text: str | None = None) -> NameMapping:
    """With `text`, the file as it would be if it held that. Raises InputError."""
    try:
        document = open_file(path, text, any_kind=True)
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
        raise _input_error(path, error) from error
    pieces, words, hexes = (without_remarks(value.get(key, NOTHING)) for key in ("pieces", "words", "hexes"))
    steps = {log: without_remarks(each) for log, each in without_remarks(value.get("steps", NOTHING)).items()}
    return NameMapping(pieces, words, hexes, own_doubt, steps, document)


def _unknown_names(value: Raw, file: GameFile) -> Iterator[Fault]:
    calendar, grid = file.scenario.calendar, file.map.grid
    units, words = {each.id for each in file.scenario.deployments}, (*calendar.sides, *calendar.phases)
    for key, name in without_remarks(value.get("pieces", NOTHING)).items():
        if name is not None and name not in units:
            message = f"the scenario has no unit {quote(name)}{suggestion(name, sorted(units))}"
            yield SCHEMA.fault(message, ("pieces", key), choice=["pieces", key])
    for key, name in without_remarks(value.get("words", NOTHING)).items():
        if name.lower() not in words:
            yield SCHEMA.fault(f"{quote(name)} is no side or phase{suggestion(name, words)}", ("words", key))
    for key, name in without_remarks(value.get("hexes", NOTHING)).items():
        if grid.find(name) is None:
            yield SCHEMA.fault(f"the map has no hex {quote(name)}: {grid.why_absent(name)}", ("hexes", key))
