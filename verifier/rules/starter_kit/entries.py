"""The Starter Kit's own entries, as written."""

from typing import NamedTuple, Self

from verifier.engine.entries import NOTHING, Journey, Raw, names


class Move(NamedTuple):
    journey: Journey
    assault: bool
    double_time: bool
    dice: tuple[int, ...]
    claims: Raw

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(
            Journey.read(raw),
            raw.get("assault", False),
            raw.get("double_time", False),
            tuple(raw.get("dice", ())),
            raw.get("claims", NOTHING),
        )


class Fire(NamedTuple):
    units: tuple[str, ...]
    target: str
    dice: tuple[int, ...]
    sight: str | None
    claims: Raw

    @classmethod
    def read(cls, raw: Raw) -> Self:
        dice = tuple(raw.get("dice", ()))
        return cls(names(raw["units"]), raw["target"], dice, raw.get("sight"), raw.get("claims", NOTHING))


class Advantage(NamedTuple):
    side: str
    hexside: str

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(raw["side"], raw["hexside"])


class Rally(NamedTuple):
    units: tuple[str, ...]
    leaders: tuple[str, ...]  # one, or none

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(names(raw["units"]), names(raw.get("leader", [])))


class CloseCombat(NamedTuple):
    units: tuple[str, ...]
    defenders: tuple[str, ...]

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(names(raw["units"]), names(raw["defenders"]))
