"""Files at each stated limit and past it. The figures are those of the docs, not the code's constants."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

LATE = {"is_met_late": True}
MIB = 2**20
DIE = "\U0001f3b2"  # one such character makes Python hold a whole text at four bytes a character


class Trial(NamedTuple):
    name: str
    make: Callable[[int], Iterable[str]]  # writes files of that size here, and yields the commands to run
    within: int | None
    past: int | None = None
    statuses: tuple[int, ...] = (0, 1)
    shows: str = ""
    past_statuses: tuple[int, ...] = (2,)
    past_shows: str = "too-large"
    is_met_late: bool = False  # only the work itself shows that the limit is passed


def limit(name, most, make, **expected):
    return Trial(name, make, most, most + 1, **expected)


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def save(name, content):
    Path(name).write_bytes((content if isinstance(content, str) else compact(content)).encode())


def checked(make, *commands):
    def files(size):
        save("game.json", make(size))
        return commands or ["check game.json"]

    return files
