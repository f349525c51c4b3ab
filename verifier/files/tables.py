"""Rows of a CSV file, as a spreadsheet or PowerShell saves one."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence

from verifier.files.codes import unreadable
from verifier.text.spelling import folded, trimmed

Headings = Mapping[str, Sequence[str]]  # for each column, the words that may head it

_DELIMITERS = ",;\t"
_LATEST_HEADING = 20
_NO_ROW = re.compile(r"\s*(sep=.\s*$|#TYPE |```)")  # from Excel, Export-Csv and Markdown


def rows_of(
    text: str, required: Headings, optional: Headings | None = None, *, needs_heading: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the heading, with its line. With no heading, the columns are in the order given."""
    lines = ["\n" if _NO_ROW.match(line) else line + "\n" for line in text.split("\n")]
    headings = {**required, **(optional or {})}
    try:
        for first, delimiter, columns in _heading_rows(lines, headings):  # noqa: B007 - used below
            if required.keys() <= columns.keys():
                break
        else:
            if needs_heading:
                names = " and ".join(f'"{name}"' for name in required)
                raise unreadable(f"it needs a heading with the columns {names}")
            first, columns = 0, {name: at for at, name in enumerate(headings)}
            delimiter = max(_DELIMITERS, key=next(filter(str.strip, lines), "").count)
        reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            if trimmed("".join(row)):
                cells = {name: trimmed(row[at]) for name, at in columns.items() if at < len(row)}
                yield first + reader.line_num, dict.fromkeys(headings, "") | cells
    except csv.Error as error:
        raise unreadable(f"it is not CSV: {error}") from error


def _heading_rows(lines: Sequence[str], headings: Headings) -> Iterator[tuple[int, str, dict[str, int]]]:
    """Each way to read an early line as the heading: its number, the delimiter, and the columns found."""
    for number, line in enumerate(lines[:_LATEST_HEADING], 1):
        for delimiter in _DELIMITERS:
            cells = list(
                map(folded, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            )
            columns = {
                name: cells.index(word) for name, words in headings.items() for word in words if word in cells
            }
            yield number, delimiter, columns
