"""Makes text safe for a terminal, and colours it. Colour is stripped again for anything else."""

from collections.abc import Iterable, Iterator, Sequence

import click

COLOURS = {
    "error": "red",
    "warning": "yellow",
    "note": "cyan",
    "legal": "green",
    "incomplete": "yellow",
    "illegal": "red",
    "unchecked": "red",
}


def plain(text: str) -> str:
    """Spell out control and direction characters, so that a name cannot forge a line or move the cursor."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def defused(text: str) -> str:
    """GitHub's runner also obeys its older form of command, `##[name]`, anywhere in a line."""
    return text.replace("##[", "##\\[")


def bold(text: str, colour: str | None = None) -> str:
    return click.style(plain(text), bold=True, fg=colour)


def table(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
