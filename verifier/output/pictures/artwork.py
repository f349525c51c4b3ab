"""The artwork for a picture: what every game has, and what its rule set brings."""

from functools import cache, reduce
from importlib.resources import files

from markupsafe import Markup

from verifier.engine.artwork import Artwork, MarkStyle, Shape
from verifier.engine.position import ELIMINATED
from verifier.engine.ruleset import RuleSet
from verifier.rules import built_in_rule_sets

_COMMON = Artwork(
    packages=(__package__,),
    banners={ELIMINATED: "LOST"},
    grave_banners=(ELIMINATED,),
    meanings={ELIMINATED: "eliminated"},
    marks={
        "subject": MarkStyle(Shape.HEX, "hex in question"),
        "area": MarkStyle(Shape.HEX, "area, as it is named"),
        "sum": MarkStyle(Shape.NOTE),
        "choice": MarkStyle(Shape.HEX, "can be reached"),
        "fault": MarkStyle(Shape.HEX, "where the fault lies"),
        "objective": MarkStyle(Shape.SYMBOL, "victory hex, in its holder's colour", (-31, 0)),
    },
)


def artwork_for(rules: RuleSet | None) -> Artwork:
    """A map by itself, or a rule set with no artwork, borrows that of all the built-in games."""
    own = rules.artwork() if rules else None
    brought = [own] if own else filter(None, (each.artwork() for each in built_in_rule_sets()))
    return reduce(Artwork.joined_with, brought, _COMMON)


def style_sheet(artwork: Artwork) -> Markup:
    return Markup("".join(_lines(artwork.packages, "artwork.css")))


def symbols(artwork: Artwork) -> Markup:
    lines = (line for line in _lines(artwork.packages, "artwork.svg") if "defs>" not in line)
    return Markup(f"<defs>\n{''.join(lines)}</defs>\n")


@cache
def _lines(packages: tuple[str, ...], name: str) -> list[str]:
    """Each once, since two games may have the same symbol."""
    texts = (files(package).joinpath(name).read_text("utf-8") for package in packages)
    return list(dict.fromkeys(line for text in texts for line in text.splitlines(keepends=True)))
