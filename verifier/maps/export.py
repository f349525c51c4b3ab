"""A map as a plain map document."""

from collections.abc import Iterable
from typing import Any

from verifier.hexes.coordinates import Hex, coordinates
from verifier.maps.hexmap import HexMap


def lettered_document(hexmap: HexMap, board: str) -> dict[str, Any]:
    """For one whole board, the right way up."""
    grid = hexmap.grid

    def named(hexes: Iterable[Hex]) -> list[str]:
        return [grid.names[place] for place in sorted(hexes)]

    columns, heights = zip(*map(coordinates, grid.names), strict=True)
    layout = {"numbering": "asl", "columns": max(columns) + 1, "rows": (max(heights) + 1) // 2}
    return {
        "grid": layout | ({"board": board} if board else {}),
        "terrain": {kind: named(hexes) for kind, hexes in hexmap.terrain.items()},
        "hexsides": {
            kind: list(map(grid.hexside_name, sorted(sides))) for kind, sides in hexmap.hexsides.items()
        },
        **({"levels": {"1": named(hexmap.levels)}} if hexmap.levels else {}),
        "buildings": list(map(named, hexmap.buildings or ())),
    }
