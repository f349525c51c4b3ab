"""Writes a drafted scenario and its mapping, and tells the user what is left to do."""

import re
from collections.abc import Iterator, Sequence

from verifier.files.codes import unreadable
from verifier.files.layout import tidy_text
from verifier.files.writing import write_together
from verifier.text.prose import counted, listing
from verifier.vassal.drafting.map import FILL_IN, lacks_terrain, unread_terrain
from verifier.vassal.drafting.scenario import DraftScenario, draft_scenario
from verifier.vassal.format.container import about
from verifier.vassal.format.files import recordings_among
from verifier.vassal.format.module import Module
from verifier.vassal.format.redactor import Redactor
from verifier.vassal.format.series import Series, SeriesFile, games_among


def logs_of_one_game(paths: Sequence[str], module: Module | None, boards: str | None) -> Sequence[SeriesFile]:
    """In order. Raises FileError."""
    first, *others = games_among(
        SeriesFile(each, module, boards).read_through() for each in recordings_among(paths)
    )
    if others:
        with about(others[0][0].path):
            raise unreadable(f"it has no piece in common with {first[0].path}; give the logs of one game")
    return first


def without_stale_saves(logs: Sequence[SeriesFile]) -> tuple[Sequence[SeriesFile], list[str]]:
    """And what is then on trust. Players often finish a set-up between a save and the first log."""
    first = next((index for index, log in enumerate(logs) if log.recording.steps), 0)
    stale = [log for log in logs[:first] if log.states[0] != logs[first].states[0]]
    doubts = [f"the logs do not start from {log.name}, and what was done since is not known" for log in stale]
    return [log for log in logs if log not in stale], doubts


def write_draft(
    paths: Sequence[str], module: str | None, output: str, *, reveal: bool, boards: str | None
) -> list[str]:
    """Gives what to tell the user. Raises FileError, InputError or CommandError."""
    logs = logs_of_one_game(paths, Module(module) if module else None, boards)
    redactor = Redactor([log.recording for log in logs], reveal=reveal)
    logs, _ = without_stale_saves(logs)
    draft = draft_scenario(Series(logs), redactor, boards, must_load=False)
    return [
        *_write(output, draft),
        *_left_out(draft),
        *_to_do(draft),
        *unread_terrain(logs, draft.value, reveal=reveal),
    ]


def _write(output: str, draft: DraftScenario) -> list[str]:
    scenario = draft.value
    files = {output: scenario}
    told = [f"made {output}: {counted(len(scenario['units']), 'unit')}, for {listing(scenario['sides'])}"]
    blanks = ["values"] if any(unit.get("note") == FILL_IN for unit in scenario["units"]) else []
    if blanks := blanks + (["terrain"] if lacks_terrain(scenario) else []):
        told[0] += f"; fill in {listing(blanks)}"
    mapping = {"pieces": {piece: draft.pieces[piece] for piece in draft.is_mapped}, "hexes": draft.hexes}
    if mapping := {key: value for key, value in mapping.items() if value}:
        path = mapping_path(output)
        files[path] = {"version": 1, **mapping}
        told.append(f"made {path}, which says what is what; give it with --mapping")
    write_together({path: tidy_text(value).encode() for path, value in files.items()})
    return told


def mapping_path(scenario: str) -> str:
    return re.sub(r"(\.scenario)?(\.json)?$", ".mapping.json", scenario, count=1)


def _left_out(draft: DraftScenario) -> Iterator[str]:
    if draft.lacking:
        names = listing(draft.lacking, most=30)
        yield f'left out what the rules have no counter for: {names}; describe each under "counters"'
    if draft.left_out:
        names = listing(sorted(set(draft.left_out)))
        yield f"left out {counted(len(draft.left_out), 'piece')}, off the map or no unit: {names}"
    if draft.has_hidden:
        yield "left out the hidden pieces; a referee can add --reveal"


def _to_do(draft: DraftScenario) -> Iterator[str]:
    scenario, reading = draft.value, draft.rules.board_reading()
    if "start" in scenario:
        yield f"play starts in {draft.order.start}, by the phase wheel"
    yield from draft.assumed
    yield from reading.unstated_options(scenario.get("options", {}), scenario["sides"])
    if "boards" in scenario["map"]:
        yield "the map is made of VASL boards; if they are not where VASL keeps them, give --boards"
