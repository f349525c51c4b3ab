"""A scenario's tables, as grids of cells. Row -1 holds the headings of the columns.

The schema gives a table one of two shapes: "columns" and "rows", or a list under the name of each column.
"""

import csv
import re
from collections.abc import Sequence
from typing import Any

from verifier.errors import CommandError
from verifier.files.tidying import tidied
from verifier.findings import Pointer
from verifier.local_page.author.edits import Edited, edit
from verifier.local_page.author.pointers import GONE, drop_at, put_at, value_at
from verifier.local_page.author.scenario.fields import as_text
from verifier.local_page.author.scenario.reading import ScenarioReading, reading_of
from verifier.text.prose import counted, quote
from verifier.text.spelling import folded, trimmed

HEADINGS = -1


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else []


class TableGrid:
    """A cell that is still to be filled in is empty text, which the lint refuses."""

    def __init__(self, reading: ScenarioReading, name: str) -> None:
        if name not in reading.authoring.tables:
            raise CommandError(GONE)
        self._scenario, self.name, self.layout = reading.value, name, reading.authoring.tables[name]
        self.at = ("tables", name)
        members, written = reading.schema(*self.at)["properties"], value_at(reading.value, self.at)
        self.exists = isinstance(written, dict)
        self.has_free_columns = "columns" in members
        self.columns: list[list[Any]]
        if self.has_free_columns:
            self.row_names = list(members["rows"]["properties"])
            self.most_columns = members["columns"]["maxItems"]
            rows = [_as_list(value_at(written, ("rows", row))) for row in self.row_names]
            headings = _as_list(value_at(written, ("columns",)))
            width = max(map(len, (headings, *rows)))
            self.headings = [value_at(headings, [column], "") for column in range(width)]
            self.columns = [[value_at(row, [column], "") for row in rows] for column in range(width)]
        else:
            self.fixed_headings = list(members)
            self.most_columns = len(members)
            self.row_names = [str(row + 1) for row in range(members[self.fixed_headings[0]]["maxItems"])]
            self.headings = [key for key in members if value_at(written, (key,)) is not None]
            rows_of = range(len(self.row_names))
            self.columns = [[value_at(written, (key, row), "") for row in rows_of] for key in self.headings]
        any_heading = self.layout.first_columns[0]
        self.cell_schema = reading.schema(*self._pointer(0, 0, any_heading))

    def _pointer(self, row: int, column: int, heading: Any) -> Pointer:
        if not self.has_free_columns:
            return (*self.at, heading) if row == HEADINGS else (*self.at, heading, row)
        return (
            (*self.at, "columns", column)
            if row == HEADINGS
            else (*self.at, "rows", self.row_names[row], column)
        )

    def pointer(self, row: int, column: int) -> Pointer:
        return self._pointer(row, column, self.headings[column])

    def heading_text(self, column: int) -> str:
        text = as_text(self.headings[column])
        return self.layout.column_labels.get(text) or (text and text + self.layout.column_sign)

    @property
    def results(self) -> list[str]:
        return [each for each in self.cell_schema["enum"] if each not in self.layout.other_spellings]

    @property
    def blanks(self) -> list[Pointer]:
        cells = ((row, column) for column in range(len(self.columns)) for row in range(len(self.row_names)))
        return [self.pointer(row, column) for row, column in cells if self.columns[column][row] == ""]

    def write(self) -> None:
        if self.has_free_columns:
            put_at(self._scenario, (*self.at, "columns"), self.headings)
            for row, name in enumerate(self.row_names):
                put_at(self._scenario, (*self.at, "rows", name), [column[row] for column in self.columns])
            return
        for key in set(self.fixed_headings).difference(self.headings):
            drop_at(self._scenario, (*self.at, key))
        for key, column in zip(self.headings, self.columns, strict=True):
            put_at(self._scenario, (*self.at, key), column)

    def insert(self, column: int, heading: Any = None) -> None:
        if len(self.headings) >= self.most_columns:
            raise CommandError(f"this table can have only {counted(self.most_columns, 'column')}")
        if not self.has_free_columns:
            heading = next(key for key in self.fixed_headings if key not in self.headings)
            column = self.fixed_headings.index(heading)
        self.headings.insert(column, self._figure_at(column) if heading is None else heading)
        self.columns.insert(column, [""] * len(self.row_names))

    def _figure_at(self, column: int) -> int:
        """One that keeps the columns in order, until the author gives his own."""
        before = [0, 0, *(each for each in self.headings[:column] if isinstance(each, int))]
        after = [each for each in self.headings[column:] if isinstance(each, int)]
        return (before[-1] + after[0]) // 2 if after else before[-1] + max(1, before[-1] - before[-2])

    def put(self, row: int, column: int, text: str) -> None:
        if not (HEADINGS <= row < len(self.row_names) and 0 <= column < len(self.headings)):
            raise CommandError(GONE)
        if row != HEADINGS:
            self.columns[column][row] = tidied(
                re.sub(r"(?<=\w) (?=\w)", "-", trimmed(text)), self.cell_schema
            )
        elif self.has_free_columns:
            figure = self.layout.read_heading(text)
            if figure is None:
                raise CommandError(f"{quote(text)} cannot head a column. {self.layout.hint}")
            self.headings[column] = figure

    def paste(self, row: int, column: int, block: Sequence[Sequence[str]]) -> None:
        """A block may have the names of the rows down its left, and the headings along its top."""
        height = len(self.row_names)
        if [trimmed(line[0]) for line in block[-height:]] == self.row_names:
            top = block[:-height]
            lacks_corner = len(top) == 1 and len(top[0]) < len(block[-1])
            block = [
                *(top if lacks_corner else [line[1:] for line in top]),
                *(each[1:] for each in block[-height:]),
            ]
            row, column = 0, 0
        if len(block) == height + 1:
            row, column = HEADINGS, self._column_headed(block[0][0], column) if block[0] else column
        if row + len(block) > height:
            room = counted(height - max(row, 0), "row")
            raise CommandError(f"that is {len(block)} rows, but the table has {room} from here on")
        width = max(map(len, block))
        if len(block) > height and column == 0 and self.has_free_columns:  # it is the whole table
            del self.headings[width:], self.columns[width:]
        while len(self.headings) < column + width:
            self.insert(len(self.headings))
        for down, line in enumerate(block):
            for across, text in enumerate(line):
                self.put(row + down, column + across, text)

    def _column_headed(self, text: str, otherwise: int) -> int:
        """Where the columns are fixed, a heading says which is meant."""
        columns = () if self.has_free_columns else range(len(self.headings))
        found = (
            each for each in columns if folded(text) in (folded(self.heading_text(each)), self.headings[each])
        )
        return next(found, otherwise)


@edit("add-table", "adding a table")
def add_table(edited: Edited, table: str) -> None:
    grid = TableGrid(reading_of(edited), table)
    for column, heading in enumerate(() if grid.headings else grid.layout.first_columns):
        grid.insert(column, heading)
    grid.write()


@edit("set-cell", "filling in a table")
def set_cell(edited: Edited, table: str, row: int, column: int, text: str) -> None:
    grid = TableGrid(reading_of(edited), table)
    grid.put(row, column, text)
    grid.write()


@edit("paste-cells", "pasting into a table")
def paste_cells(edited: Edited, table: str, row: int, column: int, text: str) -> None:
    """From a spreadsheet, which puts tabs between cells; or from text with commas or spaces."""
    grid, lines = TableGrid(reading_of(edited), table), [line for line in text.splitlines() if line.strip()]
    if not lines:
        return
    between = next((sign for sign in "\t;," if sign in text), None)
    try:
        block = list(csv.reader(lines, delimiter=between or "\t"))
    except csv.Error as error:
        raise CommandError(f"that cannot be read as a table: {error}") from error
    if not between and grid.has_free_columns:  # the results of the other shape may have spaces in them
        block = [line.split() for line in lines]
    grid.paste(row, column, block)
    grid.write()


@edit("add-column", "adding a column")
def add_column(edited: Edited, table: str, column: int) -> None:
    grid = TableGrid(reading_of(edited), table)
    if not 0 <= column <= len(grid.headings):
        raise CommandError(GONE)
    grid.insert(column)
    grid.write()


@edit("remove-column", "removing a column")
def remove_column(edited: Edited, table: str, column: int) -> None:
    grid = TableGrid(reading_of(edited), table)
    if not 0 <= column < len(grid.headings):
        raise CommandError(GONE)
    if len(grid.headings) == 1:
        raise CommandError("a table needs a column; remove the whole table instead")
    del grid.headings[column], grid.columns[column]
    grid.write()
