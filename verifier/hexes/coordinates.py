"""Flat-topped hexes as single integers.

A hex packs its column with its height in half hexes. So a neighbour is always a fixed number away,
whatever the map's numbering, and hexes sort by column and then by row.
"""

Hex = int
Hexside = tuple[Hex, Hex]  # the lower hex first

_COLUMN = 1 << 12

# Clockwise from north.
DIRECTIONS = (-2, _COLUMN - 1, _COLUMN + 1, 2, -_COLUMN + 1, -_COLUMN - 1)
_ADJACENT = frozenset(DIRECTIONS)


def hex_at(column: int, height: int) -> Hex:
    return column * _COLUMN + height + _COLUMN // 2


def coordinates(place: Hex) -> tuple[int, int]:
    """The column, and the height in half hexes."""
    column, height = divmod(place, _COLUMN)
    return column, height - _COLUMN // 2


def adjacent(one: Hex, other: Hex) -> bool:
    return other - one in _ADJACENT


def neighbours(place: Hex) -> list[Hex]:
    return [place + direction for direction in DIRECTIONS]


def distance(one: Hex, other: Hex) -> int:
    across = abs(one // _COLUMN - other // _COLUMN)
    down = abs(one % _COLUMN - other % _COLUMN)
    return across if down <= across else (across + down) // 2


def hexside(one: Hex, other: Hex) -> Hexside:
    return (one, other) if one < other else (other, one)
