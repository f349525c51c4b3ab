"""Formations, and what combat and forced marches leave them owing."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from verifier.engine.entries import Raw
from verifier.engine.evidence import Face
from verifier.engine.position import ELIMINATED, Deployment, Unit, doing
from verifier.engine.sequence import Moment
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.options import MarchResult
from verifier.text.prose import halves

UNCONTROLLED, PARTIAL, TOTAL = range(3)
CONTROL_NAMES = ("none", "partial", "total")
_HEX = attrgetter("hex")


def _usual_zone(unit: Raw) -> str:
    return "none" if unit["type"] in ("leader", "supply") else "total"


def without_usual_values(unit: Raw) -> Raw:
    """Those defaults that follow from its other keys."""
    usual = {"zoc": _usual_zone(unit), "points": unit.get("strength", 0)}
    return {key: value for key, value in unit.items() if value != usual.get(key)}


class Formation(Unit):
    def __init__(self, deployment: Deployment, raw: Raw) -> None:
        super().__init__(deployment)
        self.type: str = raw["type"]
        self.strength: int = raw.get("strength", 0)
        self.bonus: int = raw.get("bonus", 0)
        self.force = self.strength + self.bonus
        self.movement: int = raw["movement"]
        self.mounted = self.type in ("cavalry", "leader")
        self.control = CONTROL_NAMES.index(raw.get("zoc", _usual_zone(raw)))
        # The latest of each, kept until the unit next moves or attacks, so that a late payment is recognised.
        self.battle: Battle | None = None
        self.retreat: Retreat | None = None
        self.exchange: Exchange | None = None
        self.march: ForcedMarch | None = None

    def printed_points(self) -> int:
        return self.strength

    def face(self) -> Face:
        force = [str(self.strength)] * bool(self.strength or not self.bonus) + [f"+{self.bonus}"] * bool(
            self.bonus
        )
        return Face(self.type, f"{''.join(force)}-{self.movement}")

    def label(self) -> str:
        values = [self.type]
        values += [f"strength {self.strength}"] if self.strength else []
        values += [f"bonus {self.bonus}"] if self.bonus else []
        return ", ".join([*values, f"{self.movement} MP", *["partial zone"] * (self.control == PARTIAL)])


class Battle:
    """One attack, from its declaration on."""

    # Units of no force in the attackers' hexes. They may share the attackers' lot, but never have to.
    followers: Sequence[Formation] = ()
    fugitives: Sequence[Formation] = ()  # defenders that retreated here, and add nothing
    ticket: int | None = None  # of its roll, if that was left owed
    result: str | None = None
    unreadable = False  # it has been fought, but with no result that could be played

    def __init__(
        self, entry: int, bout: int, attackers: list[Formation], defenders: dict[Hex, list[Formation]]
    ) -> None:
        self.entry = entry
        self.bout = bout  # how many combat phases had ended before it
        self.attackers = attackers
        self.posts = list(map(_HEX, attackers))  # where they attacked from
        self.defenders_by_hex = defenders
        self.defenders = list(chain.from_iterable(defenders.values()))
        self.spared: dict[Formation, Hex] = {}
        self.advanced: set[Formation] = set()

    @property
    def is_fought(self) -> bool:
        return self.result is not None or self.unreadable

    def release(self, defender: Formation) -> None:
        """It has got away before the roll."""
        self.defenders.remove(defender)
        for place, units in list(self.defenders_by_hex.items()):
            if defender in units:
                units.remove(defender)
            if not units:
                del self.defenders_by_hex[place]


class ForcedMarch:
    """One attempt at a forced march, and the loss that its roll may call for."""

    what = "loss"

    def __init__(self, entry: int, moment: Moment, units: Sequence[Formation]) -> None:
        self.entry, self.moment, self.phase = entry, moment, moment.phase
        self._units = units
        self.result: MarchResult | None = None  # until it is read from a table

    def debtors(self) -> Sequence[Formation]:
        if self.result is None or not self.result.costs_a_unit:
            return ()
        return () if any(unit.status == ELIMINATED for unit in self._units) else self._units

    def describe(self) -> str:
        return f"{doing(self._units, 'owe')} the loss of one unit for the forced march of entry {self.entry}"


class Retreat:
    what = "retreat"
    phase = "combat"

    def __init__(self, battle: Battle, units: Sequence[Formation]) -> None:
        self.entry = battle.entry
        self.battle = battle
        self._units = units

    def debtors(self) -> list[Formation]:
        return [unit for unit in self._units if unit.retreat is self and unit.status != ELIMINATED]

    def describe(self) -> str:
        return f"{doing(self.debtors(), 'owe')} a retreat for the {self.battle.result} of entry {self.entry}"


class Exchange:
    """The attackers' losses after Ex or ½ex, held in halves of a strength point."""

    what = "loss"
    phase = "combat"

    def __init__(self, battle: Battle, units: Sequence[Formation]) -> None:
        self.entry = battle.entry
        self.battle = battle
        self._units = units
        self._printed = sum(unit.strength for unit in battle.defenders)
        self._price = self._printed * (2 if battle.result == "Ex" else 1)

    def _paid(self) -> int:
        return 2 * sum(unit.strength for unit in self._units if unit.status == ELIMINATED)

    def is_open(self) -> bool:
        """Whether more may be lost to it. A leader may go too when all is not enough, but need not."""
        return self._paid() < self._price

    def debtors(self) -> list[Formation]:
        left = [unit for unit in self._units if unit.status != ELIMINATED and unit.strength]
        return left if self.is_open() else []

    def describe(self) -> str:
        share = "" if self.battle.result == "Ex" else f"half of {self._printed} = "
        paid = f"; {halves(self._paid())} is paid, and {halves(self._price - self._paid())} is not" * bool(
            self._paid()
        )
        return (
            f"{doing(self.debtors(), 'owe')} losses for the {self.battle.result} of entry {self.entry} "
            f"({share}{halves(self._price)} strength, or all that is left{paid})"
        )
