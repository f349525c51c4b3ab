"""A tournament's audit as a web site: its index, with a plot of each player's dice, and each game's page."""

import os
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from verifier.fairness import Comparison
from verifier.files.stamps import write_stamped
from verifier.output.page.templates import own_asset
from verifier.output.pictures.markup import tag, title
from verifier.output.subjects import audit_subject
from verifier.tournament import wording
from verifier.tournament.audit import TournamentAudit
from verifier.tournament.game_pages import finish_page, site_templates
from verifier.tournament.objections import AuditObjection, labels, objections_by_file

_STEP, _BAR, _TOP, _FLOOR = 36, 24, 14, 84


def write_site(audit: TournamentAudit, site: str) -> str:
    """Finishes the games' pages, and writes the index. Gives its path."""
    objections = objections_by_file(audit)
    parts: Any = site_templates().get_template("parts.html").module
    rows = {game.file: row for row, game in enumerate(audit.games, 1)}
    for game in (*audit.games, *audit.merged):
        if game.page:
            own = objections[game.file]
            finish_page(
                os.path.join(site, game.page),
                {
                    "back": parts.back(rows.get(game.file)),
                    "verdict": parts.verdicts(game, labels(own)),
                    "findings": parts.findings(own),
                },
            )
    path = os.path.join(site, "index.html")
    write_stamped(path, _index_page(audit, objections).encode(), audit_subject(audit.folder))
    return path


def _index_page(audit: TournamentAudit, objections: Mapping[str, Sequence[AuditObjection]]) -> str:
    here = files(__package__)
    return (
        site_templates()
        .get_template("index.html")
        .render(
            audit=audit,
            by_file={game.file: game for game in audit.games},
            labels={file: labels(each) for file, each in objections.items()},
            title=os.path.basename(os.path.abspath(audit.folder)),
            words=wording,
            plot=dice_plot,
            style=own_asset("base.css") + Markup(here.joinpath("index.css").read_text("utf-8")),
        )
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
