"""What a player says that he does, which may be only part of an entry."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.hexes.coordinates import Hex


class Announcement(NamedTuple):
    """Whatever the words leave unsaid is empty."""

    types: tuple[str, ...] = ()  # the types of entry that the words could stand for
    unit_sets: Sequence[tuple[str, ...]] = ()  # every set of ids that fits the ids or counters that are named
    is_exact: bool = False  # the units are named by their ids, so no others take part
    hexes: tuple[Hex, ...] = ()  # where the units are said to be
    keys: Raw = NOTHING  # the entry's other keys, such as its target, its claims and its flags
    phase: str | None = None  # the phase that the words name
