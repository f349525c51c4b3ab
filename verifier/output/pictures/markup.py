"""Builds SVG in which no text can become markup."""

from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup, escape

from verifier.output.reports.terminal import plain

Point = tuple[float, float]


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _safe(value: object) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, float):
        return number(value)
    return _escaped(str(value))


@lru_cache(maxsize=4096)  # a long game's drawings have the same few words again and again
def _escaped(text: str) -> str:
    return escape(plain(text))  # XML has no way to write most control characters


def tag(name: str, css: str | None = None, /, *children: str, **attributes: object) -> Markup:
    """An underscore in an attribute's name stands for a hyphen. Attributes that are None are left out."""
    written = "".join(
        f' {key.replace("_", "-")}="{_safe(value)}"'
        for key, value in (("class", css), *attributes.items())
        if value is not None
    )
    inner = "".join(map(_safe, children))
    return Markup(f"<{name}{written}>{inner}</{name}>" if children else f"<{name}{written}/>")


def joined(parts: Iterable[str]) -> Markup:
    return Markup("".join(map(_safe, parts)))


def title(words: str) -> Markup:
    return tag("title", None, words) if words else Markup()


def polyline(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{number(x)} {number(y)}" for x, y in points)


def moved(point: Point, turn: float = 0, scale: float = 1) -> str:
    """A transform."""
    transform = f"translate({number(point[0])} {number(point[1])})"
    if turn:
        transform += f" rotate({number(turn)})"
    if scale != 1:
        transform += f" scale({number(scale)})"
    return transform


def text_width(text: str, size: float) -> float:
    """A guess that errs on the wide side, since the reader's fonts are not known."""
    return size * sum(0.4 if char in " .,:;()'1-iljft" else 0.64 if char < "\u2e80" else 1 for char in text)


def fitted(css: str, text: str, point: Point, size: float, widest: float) -> Markup:
    """Centred text, squeezed if it must be."""
    squeezed = text_width(text, size) > widest
    return tag(
        "text",
        css,
        text,
        x=point[0] or None,
        y=point[1],
        font_size=size,
        textLength=widest if squeezed else None,
        lengthAdjust="spacingAndGlyphs" if squeezed else None,
    )
