"""The counters in play: infantry, weapons, guns and vehicles.

An entry may name any counter in any role, so `Piece` answers the yes-or-no questions for all of them.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verifier.engine.conditions import cites
from verifier.engine.evidence import Face
from verifier.engine.position import ELIMINATED, GOOD_ORDER, Deployment, Unit
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.units import faces
from verifier.rules.starter_kit.units.arcs import (
    ANY_FACING,
    FACING_NAMES,
    facings_text,
    hull_and_turret,
)
from verifier.rules.starter_kit.units.armament import Mount, VehicleMg
from verifier.rules.starter_kit.units.counters import (
    GUN_KINDS,
    MMC_KINDS,
    VEHICLE_KINDS,
    WEAPON_KINDS,
    Counter,
    Kind,
)
from verifier.rules.starter_kit.units.infantry_state import InfantryState
from verifier.rules.starter_kit.units.marks import SHOCK_MARKERS, SHOCKED_OR_STUNNED, Marker, Status

_CONTROL = "Starter Kit 3"
_CREW_MORALE = {"american": 7, "italian": 7, "axis-minor": 7}
_USUAL_CREW_MORALE = 8
# Python 3.11 is slow to look up the member of an enumeration, and these are asked for at every entry.
_BROKEN, _MELEE, _PINNED, _WOUNDED = Status.BROKEN, Status.MELEE, Marker.PINNED, Marker.WOUNDED


class Acquisition(NamedTuple):
    hex_name: str
    drm: int
    place: Hex
    follows: bool = False  # it was earned on the infantry or the vehicle type, and so goes with its target
    targets: tuple["Piece", ...] = ()


class Piece(Unit):
    is_infantry = is_weapon = is_vehicle = False
    weapons: Sequence["Weapon"] = ()  # those that it carries
    acquired: Acquisition | None = None
    facings = ANY_FACING  # of a gun or a hull: those that fit all that is known of it
    turret = 0  # in vertices clockwise from the hull

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment)
        self.nation = nation
        self.home = deployment.side  # the side in whose hands it is not captured
        self.printed = counter  # as it began
        self.become(counter)

    def become(self, counter: Counter) -> None:
        self.counter = counter
        self.kind = counter.kind
        self.is_leader = counter.kind is Kind.LEADER
        self.is_mmc = counter.kind in MMC_KINDS

    def set_facings(self, facing: int | None, turret_facing: int | None) -> None:
        """The turret turns with the hull, unless its own facing is given."""
        if facing is not None:
            self.facings = frozenset([facing])
        if turret_facing is not None:
            hull, turret = hull_and_turret(self.facings, self.turret, turret_facing)
            self.facings = frozenset([hull])
            self.turret = turret if self.has_turret else 0

    def lose_acquisition(self) -> None:
        for weapon in self.weapons:
            weapon.acquired = None

    @property
    def is_captured(self) -> bool:
        return self.side != self.home

    @property
    def has_turret(self) -> bool:
        return self.is_vehicle and self.counter.armament.mount is not Mount.FIXED

    @property
    def facing(self) -> int | None:
        """None unless it is known."""
        return min(self.facings) if len(self.facings) == 1 else None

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
        return self.printed.points

    def label(self) -> str:
        return self.counter.name

    def details(self) -> dict[str, object]:
        return {"counter": self.counter.name}

    @property
    def turret_facing(self) -> int | None:
        """None unless it has a turret, and that is known."""
        return (self.facing + self.turret) % 6 if self.has_turret and self.facing is not None else None

    def stance(self) -> list[str]:
        words = []
        if self.hex is not None and len(self.facings) < len(ANY_FACING):
            words.append(f"facing {facings_text(self.facings)}")
            if self.turret_facing is not None:
                words.append(f"turret {FACING_NAMES[self.turret_facing]}")
        if self.acquired:
            words.append(f"{self.acquired.hex_name} acquired at {self.acquired.drm}")
        return words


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
    """A machine gun, a mortar, a flamethrower, a demolition charge or a light anti-tank weapon."""

    is_weapon = True
    holds_ground = False

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment, nation, counter)
        self.carrier: Infantry | None = None

    @property
    def is_heavy_gun(self) -> bool:
        """Too big to carry."""
        return self.kind in GUN_KINDS and (self.kind is Kind.GUN or not self.counter.portage)

    def label(self) -> str:
        return f"{self.counter.name} with {self.carrier.id}" if self.carrier else self.counter.name

    @property
    def carrier_id(self) -> str | None:
        return self.carrier.id if self.carrier else None

    def face(self) -> Face:
        return faces.weapon_face(self.counter)

    def details(self) -> dict[str, object]:
        details = super().details()
        if self.carrier:
            details["carried_by"] = self.carrier.id
        return details | _aim_details(self)


class Gun(Weapon):
    """A gun or a heavy mortar. It is held as a weapon is."""

    def face(self) -> Face:
        return faces.gun_face(self.counter, self.facing)


class Vehicle(Piece):
    """As a firer it stands for its main armament, which its fire markers describe."""

    is_vehicle = True

    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment, nation, counter)
        self.weapons: list[BuiltInWeapon] = []
        self.mp = counter.hull.mp
        self.ground_pressure = counter.hull.ground_pressure
        self.unreliable = counter.hull.unreliable

    def lose_acquisition(self) -> None:
        self.acquired = None

    @property
    def is_tracked(self) -> bool:
        return self.counter.is_tracked

    @property
    def has_main_armament(self) -> bool:
        return bool(self.counter.calibre or self.counter.hull.main_mg)

    @property
    def is_bogged(self) -> bool:
        return Marker.BOGGED in self.marks or Marker.MIRED in self.marks

    @property
    def is_shocked(self) -> bool:
        return not self.marks.isdisjoint(SHOCK_MARKERS)

    @property
    def is_stopped(self) -> bool:
        return Marker.MOTION not in self.marks

    @property
    def is_exposed(self) -> bool:
        return Marker.CREW_EXPOSED in self.marks

    @property
    @cites("Starter Kit 7.10")
    def in_good_order(self) -> bool:
        """A vehicle is in Good Order unless it is shocked or stunned."""
        return self.status == GOOD_ORDER and self.marks.isdisjoint(SHOCKED_OR_STUNNED)

    @property
    @cites("Starter Kit 3.8")
    def is_immobile(self) -> bool:
        """A vehicle is immobile if it is immobilised, bogged, shocked or stunned."""
        return Marker.IMMOBILISED in self.marks or self.is_bogged or not self.in_good_order

    @property
    @cites("Starter Kit 7.7")
    def is_pinned(self) -> bool:
        """A pin hampers only an open-topped vehicle's fire. Any other crew just buttons up."""
        return _PINNED in self.marks and self.counter.hull.open_topped

    @property
    @cites("Starter Kit 7.7")
    def crew_morale(self) -> int:
        """A vehicle's crew has morale 8, or 7 if it is American or Italian."""
        return self.counter.morale or _CREW_MORALE.get(self.nation or "", _USUAL_CREW_MORALE)

    @property
    @cites(_CONTROL)
    def lends_control(self) -> bool:
        """A vehicle controls its hex only while it is there."""
        return True

    def armament(self) -> str:
        return f"main armament {faces.main_armament(self.counter)}" if self.has_main_armament else ""

    def face(self) -> Face:
        return faces.vehicle_face(self.counter, self.mp, self.facing, self.turret_facing)

    def details(self) -> dict[str, object]:
        details = super().details() | _aim_details(self)
        if self.turret_facing is not None:
            details["turret_facing"] = FACING_NAMES[self.turret_facing]
        return details


class BuiltInWeapon(Weapon):
    """A vehicle's machine gun or close-defence weapon. It never changes hands."""

    is_built_in = True

    def __init__(self, vehicle: Vehicle, counter: Counter) -> None:
        deployment = Deployment(f"{vehicle.id}-{counter.name}", vehicle.side, vehicle.hex, frozenset(), None)
        super().__init__(deployment, vehicle.nation, counter)
        self.vehicle, self.home = vehicle, vehicle.home

    def label(self) -> str:
        return f"{self.counter.name} of {self.vehicle.id}"

    @property
    def shown_by(self) -> str:
        return self.vehicle.id

    @property
    def is_listed(self) -> bool:
        return self.hex is not None and not self.marks.isdisjoint((Marker.MALFUNCTIONED, Marker.DISABLED))

    def details(self) -> dict[str, object]:
        return super().details() | {"carried_by": self.vehicle.id}


def _aim_details(piece: Piece) -> dict[str, object]:
    details: dict[str, object] = {}
    if piece.facing is not None:
        details["facing"] = FACING_NAMES[piece.facing]
    if piece.acquired:
        details["acquired"] = f"{piece.acquired.hex_name} {piece.acquired.drm}"
    return details


def piece_type(counter: Counter) -> type[Piece]:
    if counter.kind in GUN_KINDS:
        return Gun
    if counter.kind in WEAPON_KINDS:
        return Weapon
    return Vehicle if counter.kind in VEHICLE_KINDS else Infantry


def vehicle_of(piece: Piece) -> Vehicle | None:
    """The vehicle that it is, or is a weapon of; unless that is a bare one."""
    if isinstance(piece, BuiltInWeapon):
        return piece.vehicle
    return piece if isinstance(piece, Vehicle) and piece.kind is Kind.VEHICLE else None


def armour_in(pieces: Iterable[Piece]) -> list[Vehicle]:
    """The vehicles, bar bare ones."""
    return [piece for piece in pieces if isinstance(piece, Vehicle) and piece.kind is Kind.VEHICLE]


def gun_of(unit: Piece) -> Piece | None:
    """The gun that it is or holds, unless that is a bare one."""
    for piece in (unit, *unit.weapons):
        if piece.kind is Kind.GUN:
            return piece
    return None


def machine_gun_of(piece: Piece) -> VehicleMg | None:
    """Which of a vehicle's machine guns it is. A vehicle stands for its main armament."""
    return VehicleMg(piece.counter.name) if piece.kind is Kind.VEHICLE_MG else piece.counter.hull.main_mg


def is_machine_gun(piece: Piece) -> bool:
    """Whether infantry carries it, or it is part of a vehicle."""
    return piece.kind is Kind.MACHINE_GUN or machine_gun_of(piece) is not None


def fires_as_gun(piece: Piece) -> bool:
    """A gun does, and so does a main armament that is not a machine gun."""
    return piece.kind in (Kind.GUN, Kind.VEHICLE) and not machine_gun_of(piece)


def infantry_in(pieces: Iterable[Piece]) -> list[Infantry]:
    return [piece for piece in pieces if isinstance(piece, Infantry)]


def weapons_in(pieces: Iterable[Piece]) -> list[Weapon]:
    return [piece for piece in pieces if isinstance(piece, Weapon)]


def carrier_of(piece: Piece) -> Infantry | None:
    return piece.carrier if isinstance(piece, Weapon) else None
