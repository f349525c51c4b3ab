"""The open rules and the combat table, as a scenario gives them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from verifier.engine.codes import RAGGED_TABLE, UNSORTED_TABLE
from verifier.engine.conditions import cites
from verifier.engine.entries import Raw
from verifier.findings import Fault
from verifier.rules.russia_1812.codes import PRACTICE
from verifier.text.prose import counted


class Options(NamedTuple):
    doubling: str = "once"
    river_mixed: str = "all"
    river_minimum: str = "after-doubling"
    retreat_into_zoc: bool = False
    retreat_length: int | None = None
    stacking_limit: int | None = None

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(**{key: raw[key] for key in cls._fields if key in raw})


def result_named(written: str) -> str:
    return "½ex" if written == "1/2ex" else written


class MarchResult(NamedTuple):
    name: str
    succeeds: bool
    costs_a_unit: bool


_MARCH_RESULTS = {
    result.name: result
    for result in (
        MarchResult("success", succeeds=True, costs_a_unit=False),
        MarchResult("failure", succeeds=False, costs_a_unit=False),
        MarchResult("success-loss", succeeds=True, costs_a_unit=True),
        MarchResult("failure-loss", succeeds=False, costs_a_unit=True),
    )
}


def read_march_table(raw: Raw) -> dict[int, list[MarchResult]]:
    """By the multiple of the allowance, the results for a die of 1 to 6."""
    return {int(key): [_MARCH_RESULTS[name] for name in raw[key]] for key in ("2", "3") if key in raw}


class CombatTable(NamedTuple):
    columns: Sequence[int]
    rows: Sequence[Sequence[str]]  # for a die of 1 to 6

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(raw["columns"], [list(map(result_named, raw["rows"].get(face, ()))) for face in "123456"])

    @cites(f"{PRACTICE}: combat")
    def column(self, percent: int | None) -> int:
        """An attack uses the last column not above its percentage, or the first; against 0, the last."""
        return len(self.columns) - 1 if percent is None else max(0, bisect_right(self.columns, percent) - 1)

    def faults(self) -> Iterator[Fault]:
        for index, (before, after) in enumerate(pairwise(self.columns), 1):
            if after <= before:
                message = f"the combat table's columns must rise, but {after} follows {before}"
                fault = UNSORTED_TABLE.fault(message, ("tables", "combat", "columns", index))
                yield fault.with_fix("list each percentage once, lowest first, and order the rows to match")
        for face, row in enumerate(self.rows, 1):
            if row and (spare := len(row) - len(self.columns)):  # the schema refuses one that is empty
                message = (
                    f"row {face} of the combat table has {counted(len(row), 'result')} "
                    f"for {counted(len(self.columns), 'column')}"
                )
                fault = RAGGED_TABLE.fault(message, ("tables", "combat", "rows", str(face)))
                results = counted(abs(spare), "result")
                if spare > 0:
                    yield fault.with_fix(f"remove {results}")
                else:
                    yield fault.with_fix(f'add {results}; "-" is no effect', in_json=True)
