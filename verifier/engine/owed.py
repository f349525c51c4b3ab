"""What the players still owe: rolls, and whatever a result requires of them."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from verifier.engine.entries import Raw
from verifier.engine.position import Unit
from verifier.findings import Fault


class Outcome(NamedTuple):
    """What a roll means. Nothing changes until `apply` is called."""

    faults: Sequence[Fault]
    working: str
    apply: Callable[[], None]


class OwedRoll(NamedTuple):
    entry: int
    side: str
    units: tuple[Unit, ...]  # all that it concerns
    purposes: tuple[str, ...]  # the words by which a roll entry may name it
    dice: int
    phase: str  # it lapses when a phase of this name ends
    subject: str  # as in "the attack of F1 on 0304"
    read: Callable[[tuple[int, ...], Raw], Outcome]  # from the dice and the claims


class Duty(Protocol):
    """A retreat, a loss or the like. It sees for itself when it has been done."""

    @property
    def entry(self) -> int: ...
    @property
    def what(self) -> str: ...
    @property
    def phase(self) -> str:
        """It falls due when a phase of this name ends."""

    def debtors(self) -> Sequence[Unit]:
        """Who still owes it; nobody once it is done."""

    def describe(self) -> str: ...


class Owed:
    def __init__(self) -> None:
        self.rolls: dict[int, OwedRoll] = {}  # by ticket, oldest first
        self.duties: list[Duty] = []
        self._tickets: dict[Unit, dict[int, None]] = {}
        self._issued = 0

    def add_roll(self, roll: OwedRoll) -> int:
        self._issued += 1
        self.rolls[self._issued] = roll
        for unit in roll.units:
            self._tickets.setdefault(unit, {})[self._issued] = None
        return self._issued

    def drop_roll(self, ticket: int) -> None:
        if roll := self.rolls.pop(ticket, None):
            for unit in roll.units:
                self._tickets[unit].pop(ticket, None)

    def tickets_concerning(self, units: Iterable[Unit]) -> list[int]:
        return sorted({ticket for unit in units for ticket in self._tickets.get(unit, ())})
