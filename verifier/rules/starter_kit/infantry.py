"""Infantry movement: what a hex costs, and how many MF a unit has. Amounts are in halves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.movement import Marcher
from verifier.engine.routes import Charge, Step, Token
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.prose import halves
from verifier.rules.starter_kit.codes import CANNOT_MOVE
from verifier.rules.starter_kit.firefight import Approach, Firefight
from verifier.rules.starter_kit.ground import Ground
from verifier.rules.starter_kit.pieces import Piece

_HEDGE: Charge = (2, "hedge")
_ROAD_BONUS = 2


class Pace(NamedTuple):
    """How a unit has moved so far in this phase."""

    leaders: frozenset[Piece]  # who have been with it throughout
    by_road: bool
    hexes: int
    assault: bool
    double_time: bool


def infantry_charges(ground: Ground, here: Hex | None, there: Hex) -> tuple[Charge, ...]:
    terrain = ground.terrain(there)
    cost, reason = (2, "road") if ground.road_between(here, there) else (terrain.infantry, terrain.name)
    if ground.climbs(here, there):
        cost, reason = 2 * cost, f"uphill {reason}"
    return ((cost, reason), _HEDGE) if ground.hedge_between(here, there) else ((cost, reason),)


def without_carried_weapons(units: Sequence[Piece]) -> list[Piece]:
    """A weapon goes with its carrier, so listing it too changes nothing."""
    return [unit for unit in units if unit.carrier not in units]


def stray_weapons(units: Sequence[Piece]) -> Iterator[Fault]:
    for unit in units:
        if unit.is_weapon:
            who = f"its carrier, {unit.carrier.id}" if unit.carrier else "a unit that carries it"
            yield CANNOT_MOVE.fault(f"{unit.id} is a weapon, and cannot move without {who}", ("units",))


class Patrol(Marcher[Piece]):
    """A stack on foot. Its state is whether every hexside that it has crossed was a road."""

    game: Firefight
    points = "MF"

    def __init__(self, game: Firefight, units: Sequence[Piece], assault: bool, double_time: bool) -> None:
        super().__init__(game, units)
        self.start = True
        self._declares_double_time = double_time
        leaders = frozenset(unit for unit in units if unit.is_leader)
        self._paces: dict[Piece, Pace] = {}
        for unit in units:
            pace = self.earlier[unit].memo if self.carries_on else None
            if not isinstance(pace, Pace):
                pace = Pace(leaders, True, 0, False, False)
            self._paces[unit] = pace._replace(
                leaders=pace.leaders & leaders,
                assault=pace.assault or assault,
                double_time=pace.double_time or double_time,
            )
        self._factors = {unit: self._factors_of(unit, 0) for unit in units}
        self._share_loads()

    def _capacity(self, unit: Piece) -> int:
        """Portage points that it can still take on; negative if it is overloaded."""
        carries = 0 if "wounded" in unit.marks else 3 if unit.is_mmc else 1
        tired = self._paces[unit].double_time or "cx" in unit.marks
        return max(0, carries - tired) - sum(weapon.counter.portage for weapon in unit.weapons)

    def _factors_of(self, unit: Piece, lent: int) -> list[Charge]:
        pace = self._paces[unit]
        if not unit.is_mmc:
            factors = [(6, "wounded") if "wounded" in unit.marks else (12, "leader")]
        elif unit.counter.quality == "conscript" or (unit.counter.quality == "green" and not pace.leaders):
            factors = [(6, unit.counter.quality)]
        else:
            factors = [(8, unit.counter.kind)]
        if unit.is_mmc and pace.leaders:
            factors.append((4, "leader"))
        if pace.double_time:
            factors.append((4, "double time"))
        if (excess := -self._capacity(unit) - lent) > 0:
            factors.append((-2 * excess, "portage"))
        return factors

    def _share_loads(self) -> None:
        """Each leader lends what he can carry to the overloaded unit that is slowest by then."""
        lent: dict[Piece, int] = {}
        for leader in self.units:
            if leader.is_leader and self._capacity(leader) > 0:
                burdened = [
                    unit
                    for unit in self.units
                    if unit.is_mmc
                    and leader in self._paces[unit].leaders
                    and self._capacity(unit) + lent.get(unit, 0) < 0
                ]
                if burdened:
                    slowest = min(burdened, key=lambda unit: self.allowance(unit, ()))
                    lent[slowest] = self._capacity(leader)
                    self._factors[slowest] = self._factors_of(slowest, lent[slowest])

    def _earns_road_bonus(self, unit: Piece, steps: Sequence[Step]) -> bool:
        return bool(steps) and steps[-1].state and self._paces[unit].by_road

    def allowance(self, unit: Piece, steps: Sequence[Step]) -> int:
        bonus = _ROAD_BONUS if self._earns_road_bonus(unit, steps) else 0
        return max(0, sum(amount for amount, _ in self._factors[unit]) + bonus)

    def allowance_working(self, unit: Piece, steps: Sequence[Step]) -> str:
        factors = self._factors[unit] + [(_ROAD_BONUS, "road")] * self._earns_road_bonus(unit, steps)
        terms = (
            f"{'-' if amount < 0 else '+'} {halves(abs(amount))} {reason}" for amount, reason in factors[1:]
        )
        return " ".join([halves(factors[0][0]), *terms]) if len(factors) > 1 else factors[0][1]

    def ceiling(self) -> int:
        return _ROAD_BONUS + min(self.allowance(unit, ()) - self.spent_before(unit) for unit in self.units)

    def step(self, here: Hex | None, state: bool, token: Token) -> Step:
        assert not isinstance(token, str)
        game = self.game
        charges = infantry_charges(game.ground, here, token)
        faults = []
        if here is None or token in game.position.stacks:
            enemies = game.position.enemies_at(token, self.units[0].side)
            if enemies := [enemy for enemy in enemies if not enemy.in_doubt]:
                faults.append(self.held_by_enemy(token, enemies))
            if overstacking := game.overstacking(token, self.units):
                faults.append(overstacking)
        by_road = state and game.ground.road_between(here, token)
        return Step(token, token, by_road, sum(cost for cost, _ in charges), charges, tuple(faults))

    def memo(self, unit: Piece, steps: Sequence[Step]) -> Pace:
        pace = self._paces[unit]
        return pace._replace(by_road=self._earns_road_bonus(unit, steps), hexes=pace.hexes + len(steps))

    def restrictions(self, steps: Sequence[Step]) -> list[Fault]:
        faults = list(stray_weapons(self.units))
        for unit in self.units:
            if why := unit.hindered_by("pinned", "prep-fire"):
                faults.append(CANNOT_MOVE.fault(f"{unit.id} cannot move: {why}", ("units",), unit=unit.id))
            elif why := self._double_time_bar(unit):
                faults.append(
                    CANNOT_MOVE.fault(f"{unit.id} cannot double time: {why}", ("double_time",), unit=unit.id)
                )
            elif self._paces[unit].assault and (why := self._assault_bar(unit, steps)):
                faults.append(
                    CANNOT_MOVE.fault(f"{unit.id} uses assault movement, {why}", ("assault",), unit=unit.id)
                )
        return faults

    def _double_time_bar(self, unit: Piece) -> str | None:
        if not self._declares_double_time:
            return None
        if "wounded" in unit.marks:
            return "it is wounded"
        if unit in self.game.began_exhausted:
            return "it began this phase CX"
        if self.carries_on and not getattr(self.earlier[unit].memo, "double_time", False):
            return "that must be declared before its move begins"
        return None

    def _assault_bar(self, unit: Piece, steps: Sequence[Step]) -> str | None:
        pace = self._paces[unit]
        if pace.double_time:
            return "which rules out double time"
        if pace.hexes + len(steps) > 1:
            return f"which is one hex, but enters {pace.hexes + len(steps)}"
        if steps and self.cost(unit, steps) == self.allowance(unit, steps):
            return f"which must leave some MF unspent, but spends all {self.allowance_text(unit, steps)}"
        return None

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        game = self.game
        for unit in self.units:
            if self._declares_double_time:
                game.position.mark(unit, "cx")
        *_, source, _ = (self.origin, *(token for token in tokens if not isinstance(token, str)))
        game.approach = Approach(source, self._paces[self.units[0]].assault)
        super().go(tokens, steps)
