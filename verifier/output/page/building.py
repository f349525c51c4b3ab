"""Puts the page together."""

import hashlib
import json
import zlib
from base64 import b64encode
from collections.abc import Iterable
from typing import Any

import click
from markupsafe import Markup

from verifier.errors import CommandError
from verifier.judging.frames import Frame, FrameRecorder
from verifier.judging.judge import judge
from verifier.judging.judged_log import JudgedLog
from verifier.judging.origins import step_in_words
from verifier.loading.game_file import GameFile
from verifier.maps.hexmap import without_remarks
from verifier.output.page.steps import Steps
from verifier.output.page.templates import environment, own_asset
from verifier.output.pictures.artwork import style_sheet, symbols
from verifier.output.pictures.map_renderer import MapRenderer
from verifier.output.pictures.svg_file import title_of
from verifier.output.reports.as_text import STATES, seal_lines, state_lines
from verifier.output.reports.summary import tally_of
from verifier.text.prose import counted
from verifier.text.spelling import lowered

MOST_ENTRIES = 20_000
_SCRIPTS = ("camera.js", "position.js", "address.js", "filters.js", "stack_list.js", "viewer.js")
_MOST_UNIT_STEPS = 20_000_000  # every unit is looked at after every entry


def game_page(file: GameFile) -> str:
    """For a log or a scenario. Raises CommandError past the limits."""
    recorder = page_recorder(file)
    log = judge(file, None, [recorder])
    values = page_values(log, PackedSteps(log, recorder.frames(log)))
    return environment().get_template("page.html").render(values)


def page_recorder(file: GameFile) -> FrameRecorder:
    """To watch the replay that a page will show. Raises CommandError past the limits."""
    entries, units = len(file.entries), len(file.scenario.deployments)
    most = min(MOST_ENTRIES, _MOST_UNIT_STEPS // max(1, units))
    if entries > most:
        raise CommandError(f"too-large: the log has {entries:,} entries, and a page of it can hold {most:,}")
    return FrameRecorder()


class PackedSteps:
    """Drawings repeat themselves, so they deflate to a twentieth."""

    def __init__(self, log: JudgedLog, frames: Iterable[Frame]) -> None:
        self.renderer = MapRenderer(log.file)
        self.frames: list[Frame] = []
        self._steps = Steps(log.file, self.renderer, log.game.uncertainty.unchecked, log.proved)
        self._packer, self._packed = zlib.compressobj(9), bytearray()
        self.add(log.file, frames)

    def add(self, file: GameFile, frames: Iterable[Frame]) -> None:
        """The file may have grown, but by nothing that changes an earlier step."""
        for frame in frames:
            step = self._steps.step(frame, file.entries[frame.entry - 1] if frame.entry else {})
            text = ("," if self.frames else "[") + json.dumps(step, separators=(",", ":"))
            self._packed += self._packer.compress(text.encode())
            self.frames.append(frame)

    def as_text(self) -> str:
        """In base 64, in which no text can end the element."""
        ending = self._packer.copy()
        return b64encode(self._packed + ending.compress(b"]") + ending.flush()).decode()


def players_of(log: JudgedLog) -> dict[str, str]:
    """By side. The name that a player has joined under goes before one that is only written in the log."""
    written = without_remarks(log.file.document.value.get("players", {}))
    members = log.ledger.members.values() if log.ledger else ()
    names = {lowered(side): name for side, name in written.items()}
    names |= {member.role: member.name for member in members if member.name}
    return {side: name for side, name in names.items() if name.strip()}


def page_values(log: JudgedLog, steps: PackedSteps, *, left_out: int = 0) -> dict[str, Any]:
    """All that page.html needs. `left_out` counts the unsealed entries that an audit has cut from its end."""
    file, report, frames, renderer = log.file, log.report(), steps.frames, steps.renderer
    assert report.position
    script, sides = Markup().join(map(own_asset, _SCRIPTS)), file.scenario.calendar.sides
    return {
        "title": title_of(file),
        "file": file.document.source.path.replace("\\", "/").rpartition("/")[2],
        "report": report,
        "tally": tally_of(report),
        "left_out": counted(left_out, "unsealed entry is", "unsealed entries are") if left_out else "",
        "states": STATES,
        "step_in_words": step_in_words,
        "standing": [click.unstyle(line) for line in state_lines(report.position)],
        "seals": list(seal_lines(report.seals)) if report.seals else [],
        "sides": sides,
        "players": players_of(log),
        "renderer": renderer,
        "scene": renderer.scene(renderer.overlays.layers(frames[-1].markers), renderer.overlays.layers(())),
        "symbols": symbols(renderer.artwork),
        "style": style_sheet(renderer.artwork) + own_asset("base.css") + own_asset("page.css"),
        "script": script,
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": steps.as_text(),
    }
