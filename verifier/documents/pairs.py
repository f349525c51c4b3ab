"""Pairs of hexes from a CSV file, as a spreadsheet saves one."""

import csv
from collections.abc import Iterator

from verifier.documents.codes import UNREADABLE
from verifier.documents.source import read_text
from verifier.findings import FaultError


def read_pairs(path: str) -> Iterator[tuple[int, str, str]]:
    """The line, and the cells under `from` and `to`, of each row below the heading."""
    lines = read_text(path).split("\n")
    try:
        first, delimiter, columns = _heading(lines)
        reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            if any(cell.strip() for cell in row):
                viewer, target = (row[column] if column < len(row) else "" for column in columns)
                yield first + reader.line_num, viewer, target
    except csv.Error as error:
        raise FaultError(UNREADABLE.fault(f"it is not CSV: {error}")) from error


def _heading(lines: list[str]) -> tuple[int, str, tuple[int, int]]:
    for number, line in enumerate(lines[:20], 1):
        for delimiter in ",;\t":
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            cells = [cell.strip().lower() for cell in row]
            if "from" in cells and "to" in cells:
                return number, delimiter, (cells.index("from"), cells.index("to"))
    raise FaultError(UNREADABLE.fault('it needs a heading with the columns "from" and "to"'))
