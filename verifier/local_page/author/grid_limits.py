"""How large a map may be, as its schema says."""

from typing import NamedTuple

from verifier.files.schemas import published


class GridLimits(NamedTuple):
    rows: int
    columns: dict[str, int]  # by numbering


def grid_limits() -> GridLimits:
    grid = published("map.schema.json")["properties"]["grid"]
    keys = grid["properties"]
    columns = dict.fromkeys(keys["numbering"]["enum"], keys["columns"]["maximum"])
    columns[grid["if"]["properties"]["numbering"]["const"]] = grid["then"]["properties"]["columns"]["maximum"]
    return GridLimits(keys["rows"]["maximum"], columns)
