"""A game's page in the site.

It is written from the game's own replay, before the other games are known. So it first says that the audit is
unfinished, and its marked parts are replaced at the end. That spares a second replay.
"""

import re
from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, PackageLoader

from verifier.files.stamps import revise_stamped
from verifier.judging.frames import FrameRecorder
from verifier.judging.judged_log import JudgedLog
from verifier.output.page.building import PackedSteps, page_values
from verifier.output.page.templates import environment

# No name or note can hold these marks, since all text is escaped.
_PART = re.compile(rb"<!--audit (\w+)-->.*?<!--end-->", re.DOTALL)


@cache
def site_templates() -> Environment:
    return environment(PackageLoader(__package__, "."))


def unfinished_page(log: JudgedLog, recorder: FrameRecorder, *, left_out: int) -> str:
    values = page_values(log, PackedSteps(log, recorder.frames(log)), left_out=left_out)
    return site_templates().get_template("game.html").render(values)


def finish_page(path: str, parts: Mapping[str, str]) -> None:
    """`parts` is HTML, by the name of the part that it replaces."""
    revise_stamped(path, lambda page: _PART.sub(lambda part: parts[part[1].decode()].encode(), page))
