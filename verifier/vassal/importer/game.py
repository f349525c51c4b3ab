"""From VASSAL logs and a scenario to a log, and to its verdict."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.errors import CommandError, FaultError, FileError, InputError
from verifier.files.codes import UNREADABLE, unreadable
from verifier.files.source import not_unicode
from verifier.judging.draft import Draft
from verifier.judging.judge import open_any, report_on
from verifier.judging.origins import EXCUSABLE, LOG_GAP, finding_in
from verifier.loading.documents import FORMAT_VERSION
from verifier.loading.game_file import GameFile, MapFile, load_text
from verifier.loading.saving import as_loaded
from verifier.report import Finding, OnTrust, Report
from verifier.text.prose import counted, listing
from verifier.vassal.drafting import assuming
from verifier.vassal.drafting.map import FILL_IN, lacks_terrain
from verifier.vassal.drafting.scenario import DraftScenario, draft_scenario
from verifier.vassal.drafting.writing import logs_of_one_game, without_stale_saves
from verifier.vassal.format.boards_beside import use_boards_beside
from verifier.vassal.format.container import about
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile
from verifier.vassal.importer.conversion import Conversion
from verifier.vassal.importer.record import ImportRecord
from verifier.vassal.mapping import NameMapping, read_mapping

_MOST_NOTES = 9_000  # the schema allows 10,000


class Sources(NamedTuple):
    paths: Sequence[str]
    scenario: str | None
    module: str | None
    mapping: str | None
    reveal: bool
    boards: str | None
    mapping_text: str | None = None  # what the mapping is to hold, to try that before it is saved


class Imported(NamedTuple):
    file: GameFile
    scenario: GameFile
    logs: Sequence[SeriesFile]
    report: Report
    assumed: Sequence[str]  # for want of a scenario
    mapping: NameMapping  # as it was given, without what a draft adds
    record: ImportRecord

    def errors_in_play(self) -> int:
        return sum(each.severity == "error" and each.code != LOG_GAP.code for each in self.report.findings)

    def summary(self, path: str) -> Iterator[str]:
        entries, names, report = self.file.entries, listing(log.name for log in self.logs), self.report
        yield f"made {path}: {counted(len(entries), 'entry', 'entries')} from {names}"
        if gaps := sum("gap" in entry["origin"] for entry in entries):
            yield f"  {counted(gaps, 'gap')} between logs, which verifier check reports"
        if report.on_trust:
            actions = counted(report.coverage["total"], "action")
            yield f"  {len(report.on_trust):,} of {actions} on trust, which verifier check lists"
        notes = self.file.document.value["import_notes"][len(self.assumed) :]
        for heading, lines in (("assumed, for want of a scenario", self.assumed), ("passed over", notes)):
            if lines:
                yield f"  {heading}:"
                yield from (f"    {what}" for what in lines)


class _Setting(NamedTuple):
    """What the logs are judged against."""

    file: GameFile
    scenario: Raw  # the file's, with whatever it left to the logs
    mapping: NameMapping  # as it was given
    doubts: Sequence[str]  # on trust for the whole game
    assumed: Sequence[str] = ()
    drafted_pieces: Mapping[str, str] = NOTHING


def import_game(sources: Sources, path: str) -> Imported:
    """The log as it would be at `path`. Raises FileError, InputError or CommandError."""
    module = Module(sources.module) if sources.module else None
    return _Import(sources, path, module, logs_of_one_game(sources.paths, module, sources.boards)).run()


class _Import:
    def __init__(
        self, sources: Sources, path: str, module: Module | None, logs: Sequence[SeriesFile]
    ) -> None:
        self._sources, self._path, self._module, self._logs = sources, path, module, logs
        self._boards = sources.boards
        self._is_vasl = logs[0].recording.is_vasl
        self._redactor = Redactor([log.recording for log in logs], reveal=sources.reveal)
        self._doubts: list[str] = []
        if not sources.scenario:
            self._logs, self._doubts = without_stale_saves(logs)
        self._series = Series(self._logs)

    def run(self) -> Imported:
        if self._sources.scenario:
            self._require_hexes()
            return self._convert(self._given(self._sources.scenario))
        if not self._is_vasl:
            with about(self._logs[0].path):
                raise unreadable(
                    "only VASL's counters say what they are, so give this log's scenario with --scenario, "
                    "and its module with --module; verifier draft makes a scenario, and verifier audit needs "
                    "none"
                )
        self._boards, doubts = use_boards_beside(self._logs, self._boards)
        self._require_hexes()
        return self._without_scenario([assuming.NO_SCENARIO, *self._doubts, *doubts])

    def _require_hexes(self) -> None:
        for log in self._logs:
            with about(log.path):
                if log.layout.obstacle:
                    raise unreadable(log.layout.obstacle)

    def _mapping(self, scenario: GameFile) -> NameMapping:
        path, text = self._sources.mapping, self._sources.mapping_text
        return read_mapping(path, scenario, text) if path else NameMapping()

    def _draft(self) -> DraftScenario:
        return draft_scenario(self._series, self._redactor, self._boards, must_load=True)

    def _given(self, path: str) -> _Setting:
        file = open_any(path, boards=self._boards)
        if isinstance(file, MapFile):
            raise CommandError(f"{path} is a map, not a scenario")
        written, mapping = file.whole_scenario, self._mapping(file)
        scenario = written
        if self._is_vasl and assuming.is_open(written):
            with suppress(FileError):  # no draft can be made of these logs, so the scenario stands as it is
                scenario = assuming.completed(written, mapping, self._draft())
        return _Setting(file, scenario, mapping, list(assuming.left_to_logs(written, scenario)))

    def _without_scenario(self, doubts: Sequence[str]) -> Imported:
        """Of the drafts that fit the files, the one under which play is least at fault."""
        draft = self._draft()
        if draft.unknown_side:
            with about(self._logs[0].path):
                raise unreadable(
                    f"the rules have no counters for most of the {draft.unknown_side} side: "
                    f'{listing(draft.lacking)}; run verifier draft, describe them under "counters", and give '
                    "that with --scenario"
                )
        best = self._convert(self._drafted(draft, draft.value, doubts))
        kept: Raw = {}
        for change in assuming.alternatives(draft):
            if not (errors := best.errors_in_play()):
                break
            with suppress(FileError):  # its position cannot come about at that start
                other = self._convert(self._drafted(draft, {**draft.value, **kept, **change}, doubts))
                if other.errors_in_play() < errors:
                    best, kept = other, {**kept, **change}
        return best

    def _drafted(self, draft: DraftScenario, value: Raw, doubts: Sequence[str]) -> _Setting:
        scenario = assuming.with_free_entry(value)
        try:
            file = load_text(self._path, json.dumps(scenario), boards=self._boards)
        except InputError as error:
            cause = next(each.message for each in error.report.findings if each.severity == "error")
            with about(self._logs[0].path):
                raise unreadable(
                    f"its first position makes no scenario: {cause}; run verifier draft, mend that, and give "
                    "it with --scenario"
                ) from error
        mapping, assumed = self._mapping(file), assuming.assumptions(draft, scenario)
        file = file._replace(remarks=())  # advice to an author, and it has none
        return _Setting(file, file.whole_scenario, mapping, doubts, assumed, draft.pieces)

    def _convert(self, setting: _Setting) -> Imported:
        file, scenario, given, doubts, assumed, drafted_pieces = setting
        mapping = given._replace(pieces={**drafted_pieces, **given.pieces})
        # VASSAL's dice cannot be proved, so to ask for that would fault every roll.
        whole = {key: value for key, value in scenario.items() if key not in ("$schema", "proved_dice")}
        boards = {"boards": file.board_digests} if file.board_digests else {}
        opening = {"version": FORMAT_VERSION, "scenario": whole, **boards}
        draft = Draft(as_loaded(self._path, {**opening, "entries": []}, self._boards))
        conversion = Conversion(self._series, draft, self._module, mapping, self._redactor)
        record = conversion.run()
        _excuse_for_want_of_terrain(draft, scenario)
        for why in (*doubts, *_doubts_of_scenario(scenario, draft.written)):
            conversion.take_on_trust(why)
        notes = [*assumed, *_doubts_of_encoding(file, mapping), *conversion.notes()]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more things that were passed over"]
        left = {"not_imported": conversion.not_imported(), "import_notes": notes}
        log = as_loaded(self._path, {**opening, **left, "entries": draft.written}, self._boards)
        return Imported(log, file, self._logs, report_on(log), assumed, given, record)


def _excuse_for_want_of_terrain(draft: Draft, scenario: Raw) -> None:
    """On a blank map everyone is in the open, so the replay may call for what the real board does not."""
    if not (lacks_terrain(scenario) and draft.rules.board_reading().reasons.blank_map):
        return
    for found in draft.log.faults:
        if found.entry and any(fault.rule.code in EXCUSABLE for fault in found.faults):
            why = "what is owed here depends on the terrain, which was not read"
            draft.written[found.entry - 1]["origin"].setdefault("unjudged", why)


def _doubts_of_encoding(scenario: GameFile, mapping: NameMapping) -> Iterator[str]:
    """A garbled name matches no piece and no typed order, which would otherwise look like a player's slip."""
    files = list(mapping.not_unicode)
    names = (unit["id"] + unit.get("title", "") for unit in scenario.whole_scenario["units"])
    if not all(name.isascii() for name in names):
        files += scenario.document.tally.not_unicode
    if files:
        cause = not_unicode([os.path.basename(path) for path in files])
        yield f"pieces and orders whose names fail to match because {cause}"


def _doubts_of_scenario(scenario: Raw, entries: Sequence[Raw]) -> Iterator[str]:
    if lacks_terrain(scenario):
        yield "play was judged without the terrain, which is still to be filled in"
    if drafted := [unit["id"] for unit in scenario["units"] if unit.get("note") == FILL_IN]:
        yield f"play was judged on the drafted values of {listing(drafted)}, which are still to be filled in"
    if scenario.get("proved_dice") and any("dice" in entry for entry in entries):
        yield "the scenario asks for proved dice, and VASSAL's cannot be proved"


def refusal(path: str, error: FaultError | CommandError) -> Report:
    fault = error.faults[0] if isinstance(error, FaultError) else UNREADABLE.fault(str(error))
    finding = finding_in(error.path if isinstance(error, FileError) else path, None, fault)
    not_checked = ("everything, until the errors are mended",)
    return Report(file=path, kind=None, verdict="unchecked", findings=(finding,), not_checked=not_checked)


def check_game(sources: Sources, logs: Sequence[SeriesFile] = ()) -> Report:
    """Bad input gives the verdict `unchecked`. Findings point at the VASSAL logs themselves.

    `logs` are those of one game, if they have been read already.
    """
    return checked_import(sources, logs)[0]


def checked_import(sources: Sources, logs: Sequence[SeriesFile] = ()) -> tuple[Report, Imported | None]:
    """The report of `check_game`, and the log that it is on, if one could be made."""
    path = sources.paths[0]
    try:
        imported = _Import(sources, path, None, logs).run() if logs else import_game(sources, path)
    except InputError as error:
        return replace(error.report, file=path), None
    except (FaultError, CommandError) as error:
        return refusal(path, error), None
    return _traced_report(imported, sources), imported


def _traced_report(imported: Imported, sources: Sources) -> Report:
    path = sources.paths[0]
    paths = {log.name: log.path for log in imported.logs}

    def traced(finding: Finding) -> Finding:
        if not finding.origin:
            return finding
        file, step = paths[finding.origin["file"]], finding.origin["step"]
        return replace(finding, file=file, line=step or 1, column=1, origin={"file": file, "step": step})

    def traced_trust(item: OnTrust) -> OnTrust:
        file, step = paths[item["origin"]["file"]], item["origin"]["step"]
        return {**item, "file": file, "line": step or 1, "origin": {"file": file, "step": step}}

    report = replace(imported.report, assumed=tuple(imported.assumed))
    order = {log.name: index for index, log in enumerate(imported.logs)}
    in_order = sorted(
        report.on_trust, key=lambda item: (order[item["origin"]["file"]], item["origin"]["step"])
    )
    report = replace(report, on_trust=tuple(map(traced_trust, in_order)))
    if report.verdict == "unchecked":
        return replace(
            report, file=path, findings=tuple(replace(each, line=1, column=1) for each in report.findings)
        )
    # What is said of the scenario is told from its own file, since the log is in none.
    remarks = imported.scenario.remarks if imported.file.remarks else ()
    # The warning that origins are taken on trust has none itself, and is dropped: these are our own.
    findings = (*remarks, *(traced(each) for each in report.findings if each.origin))
    return replace(
        report, file=path if len(sources.paths) == 1 else imported.logs[-1].path, findings=findings
    )
