"""The counters in play: infantry, weapons, guns and vehicles.

An entry may name any counter in any role, so `Piece` answers the yes-or-no questions for all of them.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verifier.engine.conditions import cites
from verifier.engine.evidence import Face
from verifier.engine.position import ELIMINATED, GOOD_ORDER, Deployment, Unit
from verifier.rules.starter_kit.units.counters import MMC_KINDS, WEAPON_KINDS, Counter, Kind
from verifier.rules.starter_kit.units.marks import Marker, Status

# Facing i is the vertex between directions i and i + 1, clockwise from north.
FACING_NAMES = ("north-east", "east", "south-east", "south-west", "west", "north-west")
ANY_FACING = frozenset(range(6))

_COUNTERS, _CONTROL = "Starter Kit 1.2", "Starter Kit 3"
_POINTS = {Kind.SQUAD: 2, Kind.HALF_SQUAD: 1, Kind.CREW: 1, Kind.LEADER: 1, Kind.VEHICLE: 5}
# Python 3.11 is slow to look up the member of an enumeration, and these are asked for at every entry.
_BROKEN, _MELEE, _PINNED, _WOUNDED = Status.BROKEN, Status.MELEE, Marker.PINNED, Marker.WOUNDED


class Piece(Unit):
    is_infantry = is_weapon = is_vehicle = False
    weapons: Sequence["Weapon"] = ()  # those that it carries

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment)
        self.nation = nation
        self.printed = counter  # as it began
        self.become(counter)

    def become(self, counter: Counter) -> None:
        self.counter = counter
        self.kind = counter.kind
        self.is_leader = counter.kind is Kind.LEADER
        self.is_mmc = counter.kind in MMC_KINDS

    def lose_acquisition(self) -> None:
        for weapon in self.weapons:
            weapon.acquired = None

    @property
    def in_good_order(self) -> bool:
        return self.status == GOOD_ORDER and not self.is_weapon

    @property
    def is_broken(self) -> bool:
        return self.status == _BROKEN

    @property
    def is_lost(self) -> bool:
        return self.status == ELIMINATED

    @property
    def in_melee(self) -> bool:
        return self.status == _MELEE or _MELEE in self.marks

    @property
    def is_pinned(self) -> bool:
        return _PINNED in self.marks

    @property
    def can_lead(self) -> bool:
        return self.is_leader and self.status == GOOD_ORDER and _PINNED not in self.marks

    @property
    @cites(_CONTROL)
    def takes_control(self) -> bool:
        """A Good Order squad, half-squad or crew takes control of a place that it has to itself."""
        return self.is_mmc and self.status == GOOD_ORDER

    def printed_points(self) -> int:
        return _POINTS.get(self.printed.kind, 0) + max(0, -self.printed.leadership)

    def label(self) -> str:
        return self.counter.name

    def details(self) -> dict[str, object]:
        return {"counter": self.counter.name}


class InfantryState(NamedTuple):
    """How a unit of infantry stands, or may."""

    counter: Counter
    is_broken: bool
    is_wounded: bool

    @property
    @cites(_COUNTERS)
    def morale(self) -> int:
        """A broken unit has the morale printed on its back, and a wound takes 1 off."""
        printed = self.counter.broken_morale if self.is_broken else self.counter.morale
        return printed - 1 if self.is_wounded else printed

    @property
    @cites(_COUNTERS)
    def leadership(self) -> int:
        """A wound makes a leader's modifier 1 worse."""
        return self.counter.leadership + 1 if self.is_wounded else self.counter.leadership


class Infantry(Piece):
    """A squad, a half-squad, a crew or a leader."""

    is_infantry = True

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment, nation, counter)
        self.weapons: list[Weapon] = []
        self.elr: int | None = None  # its own, or else its side's
        self.never_cowers = False

    @property
    def condition(self) -> InfantryState:
        return InfantryState(self.counter, self.status == _BROKEN, _WOUNDED in self.marks)

    @property
    def morale(self) -> int:
        return self.condition.morale

    @property
    def leadership(self) -> int:
        return self.condition.leadership if _WOUNDED in self.marks else self.counter.leadership

    @property
    @cites("Starter Kit 4.0")
    def portage_capacity(self) -> int:
        """A squad, half-squad or crew carries 3 PP at no cost, a leader 1, and a wounded leader none."""
        if _WOUNDED in self.marks:
            return 0
        return 3 if self.is_mmc else 1

    def points_lost(self) -> int:
        halved = self.printed.kind is Kind.SQUAD and self.kind is Kind.HALF_SQUAD
        return super().points_lost() or (self.points() // 2 if halved else 0)

    def face(self) -> Face:
        return Face(self.kind, self.counter.name)


class Weapon(Piece):
    """A machine gun, a mortar, a flamethrower or a demolition charge."""

    is_weapon = True
    holds_ground = False

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment, nation, counter)
        self.home = deployment.side  # the side in whose hands it is not captured
        self.carrier: Infantry | None = None
        self.acquired: tuple[str, int] | None = None  # a mortar's hex, and its modifier there

    @property
    def is_captured(self) -> bool:
        return self.side != self.home

    @property
    def is_heavy_gun(self) -> bool:
        """Too big to carry."""
        return self.kind is Kind.GUN and not self.counter.portage

    def label(self) -> str:
        return f"{self.counter.name} with {self.carrier.id}" if self.carrier else self.counter.name

    def face(self) -> Face:
        counter = self.counter
        if self.kind is Kind.MORTAR:
            return Face(self.kind, f"{counter.calibre} mm")
        if self.kind is Kind.MACHINE_GUN:
            return Face(self.kind, f"{counter.name.upper()} {counter.firepower}-{counter.range}")
        return Face(self.kind, counter.name.upper())

    def details(self) -> dict[str, object]:
        details = super().details()
        if self.carrier:
            details["carried_by"] = self.carrier.id
        if self.acquired:
            details["acquired"] = "{} {}".format(*self.acquired)
        return details


class Gun(Weapon):
    """A gun, a heavy mortar or an anti-tank weapon. It is held as a weapon is; its fire is not judged."""


class Vehicle(Piece):
    is_vehicle = True

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment, nation, counter)
        self.mp = 0
        self.facings = ANY_FACING  # those that fit all that is known of it
        self.ground_pressure = "normal"
        self.unreliable = False

    @property
    def is_tracked(self) -> bool:
        return self.counter.is_tracked

    @property
    def is_bogged(self) -> bool:
        return Marker.BOGGED in self.marks or Marker.MIRED in self.marks

    @property
    @cites(_CONTROL)
    def lends_control(self) -> bool:
        """A vehicle controls its hex only while it is there."""
        return True

    def face(self) -> Face:
        return Face(self.counter.name, f"{self.mp} MP", min(self.facings) if len(self.facings) == 1 else None)

    def details(self) -> dict[str, object]:
        details = super().details()
        if len(self.facings) == 1:
            details["facing"] = FACING_NAMES[min(self.facings)]
        return details


def piece_type(counter: Counter) -> type[Piece]:
    if counter.kind is Kind.GUN:
        return Gun
    if counter.kind in WEAPON_KINDS:
        return Weapon
    return Vehicle if counter.kind is Kind.VEHICLE else Infantry


def infantry_in(pieces: Iterable[Piece]) -> list[Infantry]:
    return [piece for piece in pieces if isinstance(piece, Infantry)]


def weapons_in(pieces: Iterable[Piece]) -> list[Weapon]:
    return [piece for piece in pieces if isinstance(piece, Weapon)]


def carrier_of(piece: Piece) -> Infantry | None:
    return piece.carrier if isinstance(piece, Weapon) else None
