"""Saves a game in play, and puts it back, so that a reading can be tried and given up.

Owed rolls are closures over the game and its units, so a copy would still act on the original. Each
container and object is therefore saved where it is, and restored in place.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

_PLAIN = frozenset({str, int, bool, float, type(None), frozenset, bytes})
_CONTAINERS = (dict, list, set)


class Checkpoint:
    def __init__(self, root: object, unchanging: Iterable[object], growing: Sequence[list[Any]]) -> None:
        """`unchanging` are objects and classes to leave out. The `growing` lists are only ever added to."""
        self._lengths = [(each, len(each)) for each in growing]
        self._containers: list[tuple[Any, Any]] = []
        self._cells: list[tuple[CellType, object]] = []
        left_out = [*unchanging, *growing]
        passed = {*_PLAIN, *(each for each in left_out if isinstance(each, type))}
        seen = set(map(id, left_out))
        waiting = [root]
        for value in waiting:  # it grows as parts are found
            if id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, Enum | type | ModuleType):
                passed.add(type(value))
            else:
                waiting += [part for part in self._save(value) if type(part) not in passed]

    def _save(self, value: Any) -> Iterable[object]:
        """Gives its parts."""
        if isinstance(value, _CONTAINERS):
            self._containers.append((value, value.copy()))
            return (*value, *value.values()) if isinstance(value, dict) else value
        if isinstance(value, tuple):
            return value
        if isinstance(value, MethodType):
            return (value.__self__,)
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, FunctionType):
            return self._save_cells(value)
        attributes: dict[str, object] = getattr(value, "__dict__", {})
        self._containers.append((attributes, attributes.copy()))
        return attributes.values()

    def _save_cells(self, function: FunctionType) -> list[object]:
        contents = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # a variable that has no value yet
                contents.append(cell.cell_contents)
                self._cells.append((cell, cell.cell_contents))
        return contents

    def restore(self) -> None:
        """What has not changed is never emptied meanwhile, since another thread's game may share it."""
        for container, saved in self._containers:
            if isinstance(container, list):
                container[:] = saved
            elif isinstance(container, dict) and list(container) == list(saved):
                dict.update(container, saved)  # a Counter's own would add
            elif isinstance(container, dict) or container != saved:
                container.clear()
                container.update(saved)
        for cell, contents in self._cells:
            cell.cell_contents = contents
        for each, length in self._lengths:
            del each[length:]
