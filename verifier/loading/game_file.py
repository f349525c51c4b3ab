"""Reads a file and those that it names, and gathers all that is wrong with them before any play."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from verifier.engine.codes import UNKNOWN_SIDE
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.ruleset import RuleSet
from verifier.engine.scenario import Scenario, build_scenario
from verifier.engine.scenario_names import side_named
from verifier.errors import FaultError, InputError, RefusalError
from verifier.files.codes import SCHEMA, UNREADABLE
from verifier.files.patching import patched
from verifier.files.validation import MAX_FAULTS, Validator
from verifier.findings import Fault
from verifier.lint.any_file import terrain_warnings, with_usual_fix
from verifier.lint.codes import UNREACHABLE_HEX
from verifier.loading import validators
from verifier.loading.boards import is_archive, laid_out_map, open_archive
from verifier.loading.documents import Document, open_file, open_part, refuse_later_formats
from verifier.loading.file_kind import identify
from verifier.loading.nested_parts import with_nested_parts
from verifier.maps.hexmap import HexMap, build_map, without_remarks
from verifier.report import Finding, Kind, Report
from verifier.rules import built_in_rule_sets, find_rule_set, rule_set_names
from verifier.text.prose import clip, listing, quote, suggestion
from verifier.text.spelling import lowered


class GameFile(NamedTuple):
    """A log or a scenario with no errors. A scenario has no entries."""

    document: Document
    kind: Kind
    map: HexMap  # with its terrain as it is played, and with any impassable hexes
    rules: RuleSet
    scenario: Scenario
    entries: Sequence[Raw]
    remarks: tuple[Finding, ...]  # warnings and notes on the scenario and the map
    whole_scenario: Raw = NOTHING  # with its slips mended, and its map inside it
    board_digests: Raw = NOTHING
    board_folder: str | None = None
    own_secrets: Raw = NOTHING  # by commitment: the set-ups that its reader knows, and the log does not show


class MapFile(NamedTuple):
    """A map with no errors, or a VASL board."""

    document: Document
    map: HexMap
    remarks: tuple[Finding, ...] = ()


LoadedFile = GameFile | MapFile


def load_file(
    path: str, text: str | None = None, *, written_from: Any = None, boards: str | None = None
) -> LoadedFile:
    """Raises InputError if the file, or one that it names, has an error. `text` stands in for its content."""
    loader = _Loader(boards)
    with loader.gathering():
        if text is None and is_archive(path):
            loader.kind = "map"
            return MapFile(*open_archive(path))
        if file := loader.load(open_file(path, text, written_from=written_from)):
            return file
    raise refused(path, loader.kind, loader.rules, loader.findings)


def load_text(path: str, text: str, *, written_from: Any = None, boards: str | None = None) -> GameFile:
    """A log that the program has made, as it would be read back from this path."""
    file = load_file(path, text, written_from=written_from, boards=boards)
    assert isinstance(file, GameFile)
    return file


class PartlyLoaded(NamedTuple):
    """As much as could be read, whatever the errors."""

    findings: Sequence[Finding]
    rules: RuleSet | None
    map: HexMap | None  # as it is printed
    scenario: Scenario | None
    file: LoadedFile | None
    faults: Sequence[Fault]  # that the findings were made from, but for one that ends the reading


def load_unsaved(
    path: str, texts: Mapping[str, str], *, rules: RuleSet | None = None, boards: str | None = None
) -> PartlyLoaded:
    """For an editor, which has the `texts` of a file and of its map. `rules` are for a map by itself."""
    loader, file = _Loader(boards, texts), None
    loader.rules = rules
    with loader.gathering():
        file = loader.load(open_file(path, texts[path]))
    return PartlyLoaded(loader.findings, loader.rules, loader.map, loader.scenario, file, loader.faults)


def refused(path: str, kind: Kind | None, rules: RuleSet | None, findings: Sequence[Finding]) -> InputError:
    return InputError(
        Report(
            file=path,
            kind=kind,
            verdict="unchecked",
            rules=rules.name if rules else None,
            rules_revision=rules.revision if rules else None,
            findings=tuple(findings),
            not_checked=("everything, until the errors are mended",),
        )
    )


def amended(file: GameFile, patch: Raw) -> GameFile:
    """The same log under a scenario that a ruling has changed. Raises FaultError if that has an error."""
    value = patched(file.whole_scenario, dict(patch))
    if fixed := [key for key in ("rules", "sides") if key in patch]:
        raise FaultError(SCHEMA.fault(f"{quote(fixed[0])} cannot be amended"))
    if not isinstance(value.get("map"), dict):
        raise FaultError(SCHEMA.fault("the map must stay inside the log"))
    loader = _Loader(file.board_folder)
    with loader.gathering():
        loader.read_scenario(file.document._replace(base=("entries",), value=value))
    for finding in loader.findings:
        if finding.severity == "error":
            raise FaultError(SCHEMA.fault(finding.message))
    assert loader.scenario
    return file._replace(scenario=loader.scenario, whole_scenario=value)


class _Loader:
    """Goes on past an error wherever the rest can still be judged."""

    def __init__(self, board_folder: str | None, unsaved: Mapping[str, str] = NOTHING) -> None:
        self._board_folder, self._unsaved = board_folder, unsaved
        self._board_digests: dict[str, str] = {}
        self._lacks_its_rules = False  # it may be a plug-in's, whose terrain and entries are unknown here
        self.findings: list[Finding] = []
        self.faults: list[Fault] = []
        self.kind: Kind | None = None
        self.rules: RuleSet | None = None
        self.map: HexMap | None = None
        self.scenario: Scenario | None = None
        self.whole_scenario: Raw = NOTHING

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except RefusalError as refusal:
            self.findings += refusal.findings

    def _add(self, document: Document, faults: Sequence[Fault], warnings: Sequence[Fault] = ()) -> None:
        added = [*map(with_usual_fix, faults[: MAX_FAULTS + 1]), *warnings]
        self.faults += added
        self.findings += document.findings(added)

    def load(self, document: Document) -> LoadedFile | None:
        self.kind = identify(document.value).kind
        entries: Sequence[Raw] = ()
        if self.kind == "log":
            # Seals are over the scenario and the entries as written, and this leaves those alone.
            document, faults = self._conformed(document, "log", validators.for_envelope("log"))
            entries = self._log(document, faults)
        elif self.kind == "scenario":
            self.read_scenario(document)
        elif self.kind == "map":
            self._map(document)
        else:
            message = (
                "this is not a log, a scenario or a map: those are objects with "
                '"entries", "units", "grid" or "boards"'
            )
            raise document.refusal(SCHEMA.fault(message))
        if self.map is None or any(finding.severity == "error" for finding in self.findings):
            return None
        if self.rules is None or self.scenario is None:
            return MapFile(document, self.map, tuple(self.findings))
        return GameFile(
            document,
            self.kind,
            self.scenario.map._replace(grid=self.map.grid),
            self.rules,
            self.scenario,
            entries,
            tuple(self.findings),
            self.whole_scenario,
            self._board_digests,
            self._board_folder,
        )

    def _conformed(
        self, document: Document, kind: Kind, validator: Validator
    ) -> tuple[Document, list[Fault]]:
        refuse_later_formats(document, kind)
        try:
            value, faults = validator.conform(document.value, f"the {kind}")
        except FaultError as error:
            raise document.refusal(*error.faults) from error
        return document._replace(value=value), faults

    def _log(self, document: Document, faults: list[Fault]) -> Sequence[Raw]:
        self._add(document, faults)
        if _sound(document, "scenario", faults):
            with self.gathering():
                self.read_scenario(open_part(document, "scenario"))
        if self.scenario and _sound(document, "players", faults):
            for side in without_remarks(document.value["players"]):
                try:
                    side_named(self.scenario.calendar.sides, side, ("players", side))
                except FaultError as error:
                    self._add(document, error.faults)
        if _sound(document, "boards", faults):
            self._add(document, list(self._changed_boards(document.value["boards"])))
        if self._lacks_its_rules or not _sound(document, "entries", faults):
            return ()
        entries: list[Any] = document.value["entries"]
        rules = self.rules or _likeliest_rules(entries)
        if rules:
            try:
                entries, faults = validators.for_entries(rules).conform_entries(entries)
            except FaultError as error:
                raise document.refusal(*error.faults) from error
            self._add(document, faults)
        return entries

    def _changed_boards(self, digests: Raw) -> Iterator[Fault]:
        for board, digest in self._board_digests.items():
            if digests.get(board, digest) != digest:
                message = (
                    f"your board {board} is not drawn as the one that this game began with; "
                    "get the same version of it as the other player has"
                )
                yield UNREADABLE.fault(message, ("boards", board), board=board)

    def read_scenario(self, document: Document) -> None:
        document, faults = self._conformed(document, "scenario", validators.for_envelope("scenario"))
        if _sound(document, "rules", faults):
            self.rules = _rules_named(document.value["rules"], faults)
            self._lacks_its_rules = self.rules is None
        if self.rules:
            document, more = self._conformed(document, "scenario", validators.for_scenario(self.rules))
            faults += more
        if _sound(document, "victory", faults):
            try:
                victory = with_nested_parts(document.value["victory"], faults)
            except FaultError as error:
                raise document.refusal(*error.faults) from error
            document = document._replace(value={**document.value, "victory": victory})
        self._add(document, faults)
        if _sound(document, "map", faults) and not self._lacks_its_rules:
            map_document = open_part(document, "map", self._unsaved)
            self.whole_scenario = {**document.value, "map": self._map(map_document)}
        if self.rules and self.map and _has_its_shape(faults):
            self._start(document, self.rules, self.map)

    @property
    def _for_an_author(self) -> bool:
        """The players of a game can no longer change its scenario, so a log gets no advice on it."""
        return self.kind in ("scenario", "map")

    def _start(self, document: Document, rules: RuleSet, hexmap: HexMap) -> None:
        faults: list[Fault] = []
        scenario = self.scenario = build_scenario(document.value, hexmap, rules, faults)
        advice: list[Fault] = []
        if len(set(scenario.calendar.sides)) > 1:
            own: list[Fault] = []
            game = rules.start(scenario, own)
            if not (faults or own):
                own += game.victory.scenario_faults()
            if self._for_an_author:
                from verifier.lint.advice import scenario_advice

                advice = _not_from_stand_ins(scenario_advice(game, rules), scenario, faults)
            faults += _not_from_stand_ins(own, scenario, faults)
        self._add(document, faults, advice)

    def _map(self, document: Document) -> Any:
        """Gives the map as it was written, with its slips mended."""
        document, faults = self._conformed(document, "map", validators.for_map(self.rules))
        warnings: list[Fault] = []
        if _has_its_shape(faults):
            unknown_kinds: dict[Any, Any] = {}
            for key, kind in (fault.at for fault in faults):
                unknown_kinds.setdefault(key, {})[kind] = None
            written = patched(document.value, unknown_kinds)
            if "boards" in written:
                self.map, self._board_digests = laid_out_map(document, self._board_folder, faults)
            else:
                self.map = build_map(written, faults)
            warnings = terrain_warnings(written, self.map, self.rules)
            if self._for_an_author:
                from verifier.lint.advice import map_advice

                warnings += map_advice(written, self.map, self.rules, built_in_rule_sets())
        if faults:
            from verifier.lint.terrain_names import with_terrain_explained

            built_in = list(built_in_rule_sets())
            faults = [with_terrain_explained(fault, self.rules, built_in) for fault in faults]
        self._add(document, faults, warnings)
        return document.value


def _has_its_shape(faults: Sequence[Fault]) -> bool:
    """Whether the rest can be read. A breach of the schema that has a code of its own is no bar to that."""
    return len(faults) < MAX_FAULTS and all(fault.rule not in (SCHEMA, UNREADABLE) for fault in faults)


def _not_from_stand_ins(found: Sequence[Fault], scenario: Scenario, errors: Sequence[Fault]) -> list[Fault]:
    """Without what may only follow from a side that is unknown, and was taken for the first."""
    unknown = {error.at for error in errors if error.rule is UNKNOWN_SIDE}
    doubtful = {at[:2] for at in unknown if at[0] == "units"}
    ids = {unit.id for index, unit in enumerate(scenario.deployments) if ("units", index) in doubtful}

    def follows(fault: Fault) -> bool:
        units: Any = fault.facts.get("units", ())
        return fault.rule is UNREACHABLE_HEX or fault.at[:2] in doubtful or not ids.isdisjoint(units)

    return [fault for fault in found if not (unknown and follows(fault))]


def _sound(document: Document, key: str, faults: Sequence[Fault]) -> bool:
    """Whether the document has this key, with nothing known to be wrong in it."""
    complete = len(faults) < MAX_FAULTS
    return complete and key in document.value and all(fault.at[:1] != (key,) for fault in faults)


def _rules_named(name: str, faults: list[Fault]) -> RuleSet | None:
    try:
        rules = find_rule_set(lowered(name))
    except Exception as error:  # a plug-in is somebody else's code
        faults.append(
            UNREADABLE.fault(
                f"the rule set {quote(name)} fails to load: {clip(repr(error), 200)}", ("rules",)
            )
        )
        return None
    if rules is None:
        known = rule_set_names()
        hint = suggestion(name, known) or "; if it is a plug-in, install it"
        message = f'"rules" must be {listing(map(quote, known), "or")}, not {quote(name)}{hint}'
        faults.append(SCHEMA.fault(message, ("rules",)))
    return rules


def _likeliest_rules(entries: Sequence[Any]) -> RuleSet | None:
    """With no scenario to say, the built-in rule set that accepts the most entries, if it accepts most."""
    sample = entries[:1000]
    fits = {rules: sum(map(validators.for_entries(rules).accepts, sample)) for rules in built_in_rule_sets()}
    best = max(fits, key=fits.__getitem__)
    return best if 2 * fits[best] >= len(sample) else None
