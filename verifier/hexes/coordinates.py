"""Flat-topped hexes as single integers.

A hex packs its column with its height in half hexes. So a neighbour is always a fixed number away,
whatever the map's numbering, and hexes sort by column and then by row.
"""

from functools import lru_cache

Hex = int
Hexside = tuple[Hex, Hex]  # the lower hex first

# Python hashes an integer by its low bits. With a power of two, all the hexes of a row would collide.
_COLUMN = 4186

# Clockwise from north.
DIRECTIONS = (-2, _COLUMN - 1, _COLUMN + 1, 2, -_COLUMN + 1, -_COLUMN - 1)
_ADJACENT = frozenset(DIRECTIONS)
_LOWEST_FIRST = sorted(DIRECTIONS)


def hex_at(column: int, height: int) -> Hex:
    return column * _COLUMN + height + _COLUMN // 2


def coordinates(place: Hex) -> tuple[int, int]:
    """The column, and the height in half hexes."""
    column, height = divmod(place, _COLUMN)
    return column, height - _COLUMN // 2


def adjacent(one: Hex, other: Hex) -> bool:
    return other - one in _ADJACENT


@lru_cache(maxsize=1 << 14)  # more than any map has
def neighbours(place: Hex) -> tuple[Hex, ...]:
    """In the order of `DIRECTIONS`."""
    return tuple(map(place.__add__, DIRECTIONS))


@lru_cache(maxsize=1 << 14)
def with_neighbours(place: Hex) -> tuple[Hex, ...]:
    return place, *neighbours(place)


def distance(one: Hex, other: Hex) -> int:
    across = abs(one // _COLUMN - other // _COLUMN)
    down = abs(one % _COLUMN - other % _COLUMN)
    return across if down <= across else (across + down) // 2


@lru_cache(maxsize=1 << 14)
def distance_of(offset: int) -> int:
    """To a hex that is this much more than its start. A search asks for the same few again and again."""
    start = hex_at(_COLUMN, 0)
    return distance(start, start + offset)


@lru_cache(maxsize=4096)
def lowest_shortest_path(offset: int) -> tuple[int, ...]:
    """To a hex that is this much more than its start: each hex entered, less that start."""
    here, path = 0, []
    for left in reversed(range(distance_of(offset))):
        for direction in _LOWEST_FIRST:
            if distance_of(offset - here - direction) == left:
                break
        here += direction
        path.append(here)
    return tuple(path)


def hexside(one: Hex, other: Hex) -> Hexside:
    return (one, other) if one < other else (other, one)
