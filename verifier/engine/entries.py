"""The entries that every rule set has, as written: names are not yet looked up."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Self

Raw = Mapping[str, Any]  # part of a document that fits its schema
NOTHING: Raw = MappingProxyType({})


def names(value: str | list[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def as_written(raw: Raw) -> Raw:
    return raw


class PhaseEntry(NamedTuple):
    phase: str
    side: str | None
    turn: int | None

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(raw["phase"], raw.get("side"), raw.get("turn"))


class Placement(NamedTuple):
    """A set-up or an advance."""

    units: tuple[str, ...]
    to: str

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(names(raw["units"]), raw["to"])


class Journey(NamedTuple):
    """A move, a retreat or a rout. It has a path or a destination, not both."""

    units: tuple[str, ...]
    path: tuple[str, ...]
    to: str | None

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(names(raw["units"]), tuple(raw.get("path", ())), raw.get("to"))


class Units(NamedTuple):
    """An entry that only names units: a loss, an exit."""

    units: tuple[str, ...]

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(names(raw["units"]))


class Roll(NamedTuple):
    dice: tuple[int, ...]
    units: tuple[str, ...]
    purpose: str | int | None
    claims: Raw
    has_proof: bool = False

    @classmethod
    def read(cls, raw: Raw) -> Self:
        units, claims = names(raw.get("units", [])), raw.get("claims", NOTHING)
        return cls(tuple(raw["dice"]), units, raw.get("for"), claims, "proof" in raw)


class Edit(NamedTuple):
    units: tuple[str, ...]
    changes: Raw
    reason: str

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(names(raw["units"]), raw["set"], raw["reason"])


class End(NamedTuple):
    reason: str
    winner: str | None

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(raw["reason"], raw.get("winner"))


class Note(NamedTuple):
    text: str

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(raw["text"])
