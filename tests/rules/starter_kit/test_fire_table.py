"""The Infantry Fire Table as it is printed, row by row, against the columns that the rule set keeps."""

import pytest

from verifier.rules.starter_kit.fire.table import WHOLE, column_for, residual_of, result_of

HEADINGS = (1, 2, 4, 6, 8, 12, 16, 20, 24, 30, 36)
ROWS = """
1KIA 2KIA 2KIA 3KIA 3KIA 3KIA 4KIA 4KIA 5KIA 6KIA 7KIA
K/1  1KIA 1KIA 2KIA 2KIA 2KIA 3KIA 3KIA 4KIA 5KIA 6KIA
1MC  K/1  K/2  1KIA 1KIA 1KIA 2KIA 2KIA 3KIA 4KIA 5KIA
1MC  1MC  2MC  K/2  K/2  K/3  1KIA 1KIA 2KIA 3KIA 4KIA
NMC  1MC  1MC  2MC  2MC  3MC  K/3  K/4  1KIA 2KIA 3KIA
PTC  NMC  1MC  1MC  2MC  2MC  3MC  4MC  K/4  1KIA 2KIA
-    PTC  NMC  1MC  1MC  2MC  2MC  3MC  4MC  K/4  1KIA
-    -    PTC  NMC  1MC  1MC  2MC  2MC  3MC  4MC  K/4
-    -    -    PTC  NMC  1MC  1MC  2MC  2MC  3MC  4MC
-    -    -    -    PTC  NMC  1MC  1MC  2MC  2MC  3MC
-    -    -    -    -    PTC  NMC  1MC  1MC  2MC  2MC
-    -    -    -    -    -    PTC  NMC  1MC  1MC  2MC
-    -    -    -    -    -    -    PTC  NMC  1MC  1MC
-    -    -    -    -    -    -    -    PTC  NMC  1MC
-    -    -    -    -    -    -    -    -    PTC  NMC
-    -    -    -    -    -    -    -    -    -    PTC
"""
TABLE = [row.split() for row in ROWS.strip().splitlines()]  # from a final roll of 0 to one of 15
RESIDUAL = (0, 1, 2, 2, 4, 6, 8, 8, 12, 12, 12)


@pytest.mark.parametrize("final", range(-3, 19))
def test_every_result(final):
    found = [result_of(column_for(heading * WHOLE), final) for heading in HEADINGS]
    assert found == TABLE[min(max(final, 0), 15)]


@pytest.mark.parametrize(("index", "heading"), list(enumerate(HEADINGS)))
def test_a_column_begins_at_its_heading(index, heading):
    assert column_for(heading * WHOLE) == index
    assert column_for(heading * WHOLE - 1) == index - 1


def test_the_ends_of_the_table():
    assert result_of(column_for(WHOLE // 2), 0) == "-"
    assert result_of(column_for(100 * WHOLE), 0) == "7KIA"


def test_residual_fire_of_each_column():
    assert tuple(residual_of(column_for(heading * WHOLE), 0) for heading in HEADINGS) == RESIDUAL


@pytest.mark.parametrize(("shift", "left"), [(1, 8), (-1, 4), (-2, 2), (-3, 1), (-4, 0)])
def test_residual_fire_moves_by_columns(shift, left):
    assert residual_of(column_for(12 * WHOLE), shift) == left
