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
from verifier.judging.frames import FrameRecorder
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
    values = page_values(judge(file, None, [recorder]), recorder)
    return environment().get_template("page.html").render(values)


def page_recorder(file: GameFile) -> FrameRecorder:
    """To watch the replay that a page will show. Raises CommandError past the limits."""
    entries, units = len(file.entries), len(file.scenario.deployments)
    most = min(MOST_ENTRIES, _MOST_UNIT_STEPS // max(1, units))
    if entries > most:
        raise CommandError(f"too-large: the log has {entries:,} entries, and a page of it can hold {most:,}")
    return FrameRecorder()


def page_values(log: JudgedLog, recorder: FrameRecorder, *, left_out: int = 0) -> dict[str, Any]:
    """All that page.html needs. `left_out` counts the unsealed entries that an audit has cut from its end."""
    file = log.file
    report, frames, renderer = log.report(), recorder.frames(log), MapRenderer(file)
    assert report.position
    steps = Steps(file, renderer, log.game.uncertainty.unchecked, log.proved)
    data = _packed(map(steps.step, frames))
    script, sides = Markup().join(map(own_asset, _SCRIPTS)), file.scenario.calendar.sides
    players = without_remarks(file.document.value.get("players", {}))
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
        "players": {lowered(side): name for side, name in players.items()},
        "renderer": renderer,
        "scene": renderer.scene(renderer.overlays.layers(frames[-1].markers), renderer.overlays.layers(())),
        "symbols": symbols(renderer.artwork),
        "style": style_sheet(renderer.artwork) + own_asset("base.css") + own_asset("page.css"),
        "script": script,
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": data,
    }


def _packed(steps: Iterable[object]) -> str:
    """Drawings repeat themselves, so they deflate to a twentieth. In base 64, no text can end the element."""
    packer, parts = zlib.compressobj(9), []
    for index, step in enumerate(steps):
        text = ("," if index else "[") + json.dumps(step, separators=(",", ":"))
        parts.append(packer.compress(text.encode()))
    return b64encode(b"".join([*parts, packer.compress(b"]"), packer.flush()])).decode()
