"""A tournament's audit as a web page, with a plot of each player's dice."""

import os
from importlib.resources import files

from jinja2 import PackageLoader
from markupsafe import Markup

from verifier.fairness import Comparison
from verifier.output.page.templates import environment, own_asset
from verifier.output.pictures.markup import tag, title
from verifier.tournament import wording
from verifier.tournament.audit import TournamentAudit

_STEP, _BAR, _TOP, _FLOOR = 36, 24, 14, 84


def index_page(audit: TournamentAudit) -> str:
    here = files(__package__)
    template = environment(PackageLoader(__package__, ".")).get_template("index.html")
    return template.render(
        audit=audit,
        title=os.path.basename(os.path.abspath(audit.folder)),
        words=wording,
        plot=dice_plot,
        style=own_asset("base.css") + Markup(here.joinpath("index.css").read_text("utf-8")),
    )


def dice_plot(dice: Comparison) -> Markup:
    """A bar for each face, over the band within two standard deviations of what fair dice give."""
    sides, expected = len(dice.counts), dice.expected
    spread, width = 2 * (expected * (1 - 1 / sides)) ** 0.5, sides * _STEP
    scale = (_FLOOR - _TOP) / max(*dice.counts, expected + spread, 1)
    high, low = (expected + spread) * scale, max(0.0, expected - spread) * scale
    parts = [tag("rect", "band", x=0, y=_FLOOR - high, width=width, height=high - low)]
    for index, count in enumerate(dice.counts):
        middle, top = (index + 0.5) * _STEP, _FLOOR - count * scale
        parts += [
            tag("rect", "bar", x=middle - _BAR / 2, y=top, width=_BAR, height=count * scale),
            tag("text", "count", str(count), x=middle, y=10),
            tag("text", "face", str(index + 1), x=middle, y=_FLOOR + 14),
        ]
    level = _FLOOR - expected * scale
    parts.append(tag("line", "fair", x1=0, x2=width, y1=level, y2=level))
    words = f"Faces 1 to {sides}: {', '.join(map(str, dice.counts))}. Fair dice give {expected:.1f} of each."
    return tag("svg", "plot", title(words), *parts, viewBox=f"0 0 {width} {_FLOOR + 18}", role="img")
