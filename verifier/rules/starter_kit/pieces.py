"""A counter in play."""

from verifier.engine.position import GOOD_ORDER, Deployment, Unit
from verifier.findings import FaultError, Pointer
from verifier.prose import listing, quote, suggestion
from verifier.rules.starter_kit.codes import UNKNOWN_COUNTER
from verifier.rules.starter_kit.counters import MMC_KINDS, NATIONS, Counter, counters_of

# Facing i is the vertex between directions i and i + 1, clockwise from north.
FACING_NAMES = ("north-east", "east", "south-east", "south-west", "west", "north-west")
ANY_FACING = frozenset(range(6))


class Piece(Unit):
    def __init__(self, deployment: Deployment, nation: str | None, counter: Counter) -> None:
        super().__init__(deployment)
        self.nation = nation
        self.counter = counter
        self.is_weapon = counter.family == "weapon"
        self.is_vehicle = counter.family == "vehicle"
        self.is_infantry = counter.family == "infantry"
        self.holds_ground = not self.is_weapon
        self.in_doubt = False  # something not judged here may have broken, rallied or killed it
        self.carrier: Piece | None = None
        self.weapons: list[Piece] = []
        self.mp = 0
        self.facings = ANY_FACING  # those that fit all that is known of a vehicle
        self.ground_pressure = "normal"

    @property
    def is_leader(self) -> bool:
        return self.counter.kind == "leader"

    @property
    def is_mmc(self) -> bool:
        return self.counter.kind in MMC_KINDS

    @property
    def in_good_order(self) -> bool:
        return self.status == GOOD_ORDER and not self.is_weapon

    def hindered_by(self, *marks: str) -> str | None:
        """Why it cannot act: its state, or one of these marks. Nothing is held against a unit in doubt."""
        if self.in_doubt:
            return None
        if self.status != GOOD_ORDER:
            return "it is in melee" if self.status == "melee" else f"it is {self.status}"
        mark = next((mark for mark in marks if mark in self.marks), None)
        return None if mark is None else "it has prep fired" if mark == "prep-fire" else f"it is {mark}"

    def label(self) -> str:
        return self.counter.name + (f" with {self.carrier.id}" if self.carrier else "")

    def details(self) -> dict[str, object]:
        details: dict[str, object] = {"counter": self.counter.name}
        if self.carrier:
            details["carried_by"] = self.carrier.id
        if len(self.facings) == 1:
            details["facing"] = FACING_NAMES[min(self.facings)]
        return details


def counter_named(nation: str | None, name: str, at: Pointer) -> Counter:
    counters = counters_of(nation)
    tidy = name.strip().lower()
    if tidy in counters:
        return counters[tidy]
    if nation is None and any(tidy in counters_of(each) for each in NATIONS):
        message = f'{quote(name)} needs a "nationality", since its side is not {listing(NATIONS, "or")}'
    else:
        message = (
            f"there is no {nation + ' ' if nation else ''}counter {quote(name)}{suggestion(name, counters)}"
        )
    raise FaultError(UNKNOWN_COUNTER.fault(message, at))
