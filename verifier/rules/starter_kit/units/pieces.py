"""A counter in play."""

from typing import NamedTuple

from verifier.engine.evidence import Face
from verifier.engine.position import ELIMINATED, GOOD_ORDER, Deployment, Unit
from verifier.rules.starter_kit.units.counters import MMC_KINDS, Counter

BROKEN = "broken"
MELEE = "melee"  # the status of an unbroken unit that is locked in one, and the mark of a broken one


# Facing i is the vertex between directions i and i + 1, clockwise from north.
FACING_NAMES = ("north-east", "east", "south-east", "south-west", "west", "north-west")
ANY_FACING = frozenset(range(6))

_POINTS = {"squad": 2, "half-squad": 1, "crew": 1, "leader": 1, "vehicle": 5}


class InfantryState(NamedTuple):
    """How a unit of infantry stands, or may."""

    counter: Counter
    is_broken: bool
    is_wounded: bool

    @property
    def morale(self) -> int:
        printed = self.counter.broken_morale if self.is_broken else self.counter.morale
        return printed - self.is_wounded

    @property
    def leadership(self) -> int:
        return self.counter.leadership + self.is_wounded


class Piece(Unit):
    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment)
        self.nation = nation
        self.home = deployment.side  # the side in whose hands a weapon is not captured
        self.printed = counter  # as it began
        self.is_weapon = counter.family == "weapon"
        self.is_vehicle = counter.family == "vehicle"
        self.is_infantry = counter.family == "infantry"
        self.holds_ground = not self.is_weapon
        self.become(counter)
        self.elr: int | None = None  # its own, where that differs from its side's
        self.never_cowers = False
        self.carrier: Piece | None = None
        self.weapons: list[Piece] = []
        self.acquired: tuple[str, int] | None = None  # a mortar's hex, and its modifier there
        self.mp = 0
        self.facings = ANY_FACING  # those that fit all that is known of a vehicle
        self.ground_pressure = "normal"
        self.unreliable = False

    def become(self, counter: Counter) -> None:
        self.counter = counter
        self.kind = counter.kind
        self.is_leader = counter.kind == "leader"
        self.is_mmc = counter.kind in MMC_KINDS

    @property
    def in_good_order(self) -> bool:
        return self.status == GOOD_ORDER and not self.is_weapon

    @property
    def is_broken(self) -> bool:
        return self.status == BROKEN

    @property
    def is_lost(self) -> bool:
        return self.status == ELIMINATED

    @property
    def in_melee(self) -> bool:
        return self.status == MELEE or MELEE in self.marks

    @property
    def is_pinned(self) -> bool:
        return "pinned" in self.marks

    @property
    def is_captured(self) -> bool:
        return self.side != self.home

    @property
    def is_bogged(self) -> bool:
        return "bogged" in self.marks or "mired" in self.marks

    @property
    def is_heavy_gun(self) -> bool:
        """Too big to carry."""
        return self.kind == "gun" and not self.counter.portage

    @property
    def condition(self) -> InfantryState:
        return InfantryState(self.counter, self.is_broken, "wounded" in self.marks)

    @property
    def morale(self) -> int:
        return self.condition.morale

    @property
    def leadership(self) -> int:
        return self.counter.leadership + ("wounded" in self.marks)

    @property
    def can_lead(self) -> bool:
        return self.is_leader and self.status == GOOD_ORDER and not self.is_pinned

    @property
    def portage_capacity(self) -> int:
        return 0 if "wounded" in self.marks else 3 if self.is_mmc else 1

    @property
    def takes_control(self) -> bool:
        return self.is_mmc and self.status == GOOD_ORDER

    @property
    def lends_control(self) -> bool:
        return self.is_vehicle

    def printed_points(self) -> int:
        return _POINTS.get(self.printed.kind, 0) + max(0, -self.printed.leadership)

    def points_lost(self) -> int:
        halved = self.printed.kind == "squad" and self.kind == "half-squad"
        return super().points_lost() or (self.points() // 2 if halved else 0)

    def label(self) -> str:
        return self.counter.name + (f" with {self.carrier.id}" if self.carrier else "")

    def face(self) -> Face:
        counter = self.counter
        if self.is_vehicle:
            return Face(counter.name, f"{self.mp} MP", min(self.facings) if len(self.facings) == 1 else None)
        if not self.is_weapon:
            return Face(counter.kind, counter.name)
        if counter.kind == "mortar":
            return Face(counter.kind, f"{counter.calibre} mm")
        fire = f" {counter.firepower}-{counter.range}" * (counter.kind == "machine-gun")
        return Face(counter.kind, counter.name.upper() + fire)

    def details(self) -> dict[str, object]:
        details: dict[str, object] = {"counter": self.counter.name}
        if self.carrier:
            details["carried_by"] = self.carrier.id
        if self.acquired:
            details["acquired"] = "{} {}".format(*self.acquired)
        if len(self.facings) == 1:
            details["facing"] = FACING_NAMES[min(self.facings)]
        return details
