"""The subjects that tie a failure to the choices that could have led to it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from verifier.engine.position import GOOD_ORDER, Unit

PHASE = object()  # the subject of each choice that moves play on


class Actor(NamedTuple):
    """A unit that acts, and so is used up. A plain id is a unit that is acted on."""

    id: str


class Lasting(NamedTuple):
    """A unit whose unseen state lasts into the next player turn. Any other subject ends with its own."""

    id: str
    is_lasting: bool = True  # so that it is not equal to an `Actor`


class Watched(NamedTuple):
    """A unit that a failure is about. It blames no choice, but a change that leaves it alone is of no use."""

    id: str
    is_watched: str = "watched"  # so that it is equal to no other subject


class InTurn(NamedTuple):
    player_turn: int
    subject: Hashable


Subjects = set[Hashable]  # a whole number is an observation


def subjects_of(units: Iterable[Unit]) -> list[Hashable]:
    """What to blame if something goes wrong with these units, whether they act or are acted on."""
    found: list[Hashable] = []
    for unit in units:
        found += (unit.id, Actor(unit.id), *lasting_subjects(unit))
    return found


def lasting_subjects(unit: Unit) -> list[Hashable]:
    """Only a unit that is out of order or marked has a state that a log may not show."""
    return [] if unit.status == GOOD_ORDER and not unit.marks else [Lasting(unit.id)]


def actors(units: Iterable[Unit]) -> list[Hashable]:
    """The subjects of a choice about how these units act."""
    return [Actor(unit.id) for unit in units]


def can_be_used_up(subject: Hashable) -> bool:
    return isinstance(subject, InTurn) and isinstance(subject.subject, Actor | Lasting)


def ids_in(subjects: Iterable[Hashable]) -> set[str]:
    undated = (each.subject if isinstance(each, InTurn) else each for each in subjects)
    ids = (each.id if isinstance(each, Actor | Lasting | Watched) else each for each in undated)
    return {each for each in ids if isinstance(each, str)}
