"""From VASSAL logs and a scenario to a log, and to its verdict."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.errors import CommandError, FaultError, FileError, InputError
from verifier.files.codes import UNREADABLE, unreadable
from verifier.files.source import not_unicode
from verifier.judging.draft import Draft
from verifier.judging.judge import open_any, report_on
from verifier.judging.origins import finding_in
from verifier.loading.documents import FORMAT_VERSION
from verifier.loading.game_file import GameFile, MapFile
from verifier.loading.saving import as_loaded
from verifier.report import Finding, OnTrust, Report
from verifier.text.prose import counted, listing
from verifier.vassal.drafting.map import FILL_IN, lacks_terrain
from verifier.vassal.format.container import about
from verifier.vassal.format.files import recordings_among
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile, games_among
from verifier.vassal.importer.conversion import Conversion
from verifier.vassal.mapping import NameMapping, read_mapping

_MOST_NOTES = 9_000  # the schema allows 10,000


class Sources(NamedTuple):
    paths: Sequence[str]
    scenario: str | None
    module: str | None
    mapping: str | None
    reveal: bool
    boards: str | None


class Imported(NamedTuple):
    file: GameFile
    scenario: GameFile
    logs: Sequence[SeriesFile]

    def summary(self, path: str) -> Iterator[str]:
        entries, names = self.file.entries, listing(log.name for log in self.logs)
        yield f"made {path}: {counted(len(entries), 'entry', 'entries')} from {names}"
        if gaps := sum("gap" in entry["origin"] for entry in entries):
            yield f"  {counted(gaps, 'gap')} between logs, which verifier check reports"
        report = report_on(self.file)
        if report.on_trust:
            actions = counted(report.coverage["total"], "action")
            yield f"  {len(report.on_trust):,} of {actions} on trust, which verifier check lists"
        if notes := self.file.document.value["import_notes"]:
            yield "  passed over:"
            yield from (f"    {what}" for what in notes)


def import_game(sources: Sources, path: str) -> Imported:
    """The log as it would be at `path`. Raises FileError, InputError or CommandError."""
    module = Module(sources.module) if sources.module else None
    logs = [
        SeriesFile(each, module, sources.boards).read_through() for each in recordings_among(sources.paths)
    ]
    first, *others = games_among(logs)
    with about(others[0][0].path if others else first[0].path):
        if others:
            raise unreadable(f"it has no piece in common with {first[0].path}; give the logs of one game")
        if sources.scenario is None:
            raise unreadable(
                "a VASSAL log is checked against a scenario: give one with --scenario; verifier draft makes "
                "one from a save, and verifier audit needs none"
            )
    for log in logs:
        with about(log.path):
            if log.layout.obstacle:
                raise unreadable(log.layout.obstacle)
    scenario = open_any(sources.scenario, boards=sources.boards)
    if isinstance(scenario, MapFile):
        raise CommandError(f"{sources.scenario} is a map, not a scenario")
    mapping = read_mapping(sources.mapping, scenario) if sources.mapping else NameMapping()
    # VASSAL's dice cannot be proved, so to ask for that would fault every roll.
    whole = {
        key: value for key, value in scenario.whole_scenario.items() if key not in ("$schema", "proved_dice")
    }
    boards = {"boards": scenario.board_digests} if scenario.board_digests else {}
    opening = {"version": FORMAT_VERSION, "scenario": whole, **boards}
    draft = Draft(as_loaded(path, {**opening, "entries": []}, sources.boards))
    redactor = Redactor([log.recording for log in logs], reveal=sources.reveal)
    conversion = Conversion(Series(first), draft, module, mapping, redactor)
    conversion.run()
    for why in _doubts_of_scenario(scenario.whole_scenario, draft.written):
        conversion.take_on_trust(why)
    notes = [*_doubts_of_encoding(scenario, mapping), *conversion.notes()]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more things that were passed over"]
    left = {"not_imported": conversion.not_imported(), "import_notes": notes}
    return Imported(
        as_loaded(path, {**opening, **left, "entries": draft.written}, sources.boards), scenario, first
    )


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


def check_game(sources: Sources) -> Report:
    """Bad input gives the verdict `unchecked`. Findings point at the VASSAL logs themselves."""
    path = sources.paths[0]
    try:
        imported = import_game(sources, path)
    except InputError as error:
        return replace(error.report, file=path)
    except (FaultError, CommandError) as error:
        fault = error.faults[0] if isinstance(error, FaultError) else UNREADABLE.fault(str(error))
        finding = finding_in(error.path if isinstance(error, FileError) else path, None, fault)
        not_checked = ("everything, until the errors are mended",)
        return Report(file=path, kind=None, verdict="unchecked", findings=(finding,), not_checked=not_checked)
    paths = {log.name: log.path for log in imported.logs}

    def traced(finding: Finding) -> Finding:
        if not finding.origin:
            return finding
        file, step = paths[finding.origin["file"]], finding.origin["step"]
        return replace(finding, file=file, line=step or 1, column=1, origin={"file": file, "step": step})

    def traced_trust(item: OnTrust) -> OnTrust:
        file, step = paths[item["origin"]["file"]], item["origin"]["step"]
        return {**item, "file": file, "line": step or 1, "origin": {"file": file, "step": step}}

    report = report_on(imported.file)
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
