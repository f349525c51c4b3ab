"""The subjects that tie a failure to the choices that could have led to it."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from verifier.engine.game import Game
from verifier.engine.position import GOOD_ORDER, Unit

PHASE = object()  # the subject of each choice that moves play on


class Actor(NamedTuple):
    """A unit that acts, and so is used up. A plain id is a unit that is acted on."""

    id: str


class Lasting(NamedTuple):
    """A unit whose unseen state can outlast the player turn. Any other subject ends with that."""

    id: str
    is_lasting: bool = True  # so that it is not equal to an `Actor`


class InTurn(NamedTuple):
    player_turn: Hashable
    subject: Hashable


Subjects = set[Hashable]  # a whole number is an observation


def subjects_of(units: Iterable[Unit]) -> list[Hashable]:
    """What to blame if something goes wrong with these units, whether they act or are acted on."""
    found: list[Hashable] = []
    for unit in units:
        found += (unit.id, Actor(unit.id), *lasting_subjects(unit))
    return found


def lasting_subjects(unit: Unit) -> list[Hashable]:
    """Only a unit that is out of order has a state that a log may not show, and that outlasts the turn."""
    return [] if unit.status == GOOD_ORDER else [Lasting(unit.id)]


def actors(units: Iterable[Unit]) -> list[Hashable]:
    """The subjects of a choice about how these units act."""
    return [Actor(unit.id) for unit in units]


def is_of_actor(subject: Hashable) -> bool:
    return isinstance(subject, InTurn) and isinstance(subject.subject, Actor)


def ids_in(subjects: Iterable[Hashable]) -> set[str]:
    ids = (each.id if isinstance(each, Actor | Lasting) else each for each in subjects)
    return {each for each in ids if isinstance(each, str)}


def state_of(game: Game[Any], unit_id: str) -> Hashable:
    """As far as it could decide how an action is read."""
    unit = game.position.units[unit_id]
    return game.now, unit.hex, unit.status, unit.marks, unit.label(), game.progress.get(unit, ())[1:]
