"""Infantry movement: what a hex costs, and how many MF a unit has. Amounts are in halves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.movement import EXIT, MoveRules
from verifier.engine.position import GOOD_ORDER
from verifier.engine.routes import CostItem, Step, Token
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.codes import CANNOT_MOVE
from verifier.rules.starter_kit.entries import Manner
from verifier.rules.starter_kit.fire.residual import meet_residual
from verifier.rules.starter_kit.foot_costs import SMOKE
from verifier.rules.starter_kit.movement.interruptible_move import InterruptibleMove
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import presume, rule_out_pins
from verifier.rules.starter_kit.state.records import Approach
from verifier.rules.starter_kit.state.stacking import overstacking
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, Weapon, carrier_of, infantry_in
from verifier.text.prose import halves

_ROAD_BONUS = 2
_MOST_FOR_A_LEADER = 2  # portage points
_UNKNOWN_COST = 16  # as much as a move could spend in one hex


class Pace(NamedTuple):
    """How a unit has moved so far in this phase."""

    leaders: frozenset[Piece]  # who have been with it throughout
    by_road: bool
    hexes: int
    assault: bool
    double_time: bool
    carried: frozenset[Piece]  # weapons that it has borne, whether or not it still has them


def without_carried_weapons(units: Sequence[Piece]) -> list[Piece]:
    """A weapon goes with its carrier, so listing it too changes nothing."""
    return [unit for unit in units if carrier_of(unit) not in units]


def bearers(game: StarterKitGame, listed: Sequence[Piece]) -> list[Piece]:
    """The same, allowing for weapons that may have been recovered."""
    return [unit for unit in listed if not (unit.is_weapon and game.weapons.holder_of(unit) in listed)]


def take_along(game: StarterKitGame, units: Sequence[Piece]) -> None:
    """A weapon that goes with the wrong unit has been given to it, as the players see things."""
    for weapon in units:
        if isinstance(weapon, Weapon) and (taker := next(iter(infantry_in(units)), None)):
            game.weapons.hand_over(weapon, taker)


def _hexes_in(steps: Sequence[Step]) -> int:
    return sum([step.token == EXIT or not isinstance(step.token, str) for step in steps])


def stray_weapons(units: Sequence[Piece]) -> Iterator[Fault]:
    for unit in units:
        if isinstance(unit, Weapon):
            who = f"its carrier, {unit.carrier.id}" if unit.carrier else "a unit that carries it"
            yield CANNOT_MOVE.fault(f"{unit.id} is a weapon, and cannot move without {who}", ("units",))


def leader_overload(unit: Piece) -> str | None:
    load = sum([weapon.counter.portage for weapon in unit.weapons])
    if unit.is_leader and load > _MOST_FOR_A_LEADER:
        return f"he has {load} PP of weapons, and a leader carries at most {_MOST_FOR_A_LEADER}"
    return None


def _is_assaulting(game: StarterKitGame, unit: Piece) -> bool:
    pace = game.progress[unit].memo if unit in game.progress else None
    return isinstance(pace, Pace) and pace.assault


class InfantryMove(MoveRules[Piece]):
    """A stack on foot. Its state is whether every hexside that it has crossed was a road."""

    game: StarterKitGame
    points = "MF"

    def __init__(
        self,
        game: StarterKitGame,
        units: Sequence[Piece],
        manner: Manner,
        company: Sequence[Piece] | None = None,
    ) -> None:
        """With `company`, the units spend MF without leaving the hex, and these others stay with them."""
        super().__init__(game, units)
        self.start = True
        if self.carries_on and any(_is_assaulting(game, unit) for unit in units):
            manner = manner._replace(assault=True)  # a stack moves in one manner
        self._manner = manner
        self._staying = company is not None
        leaders = frozenset([unit for unit in (*units, *(company or ())) if unit.is_leader])
        fresh = Pace(leaders, True, 0, manner.assault, manner.double_time, frozenset())
        self._paces: dict[Piece, Pace] = {}
        for unit in (*units, *company) if company else units:
            # A leader who waits for the others still bears his share of their load.
            pace = game.progress[unit].memo if self.carries_on and unit in game.progress else None
            if not isinstance(pace, Pace):
                self._paces[unit] = fresh
                continue
            self._paces[unit] = Pace(
                pace.leaders & leaders,
                pace.by_road,
                pace.hexes,
                pace.assault or manner.assault,
                pace.double_time or manner.double_time,
                pace.carried,
            )
        self._factors = {unit: self._factors_of(unit, 0) for unit in units}
        if leaders and any(unit.weapons or self._paces[unit].carried for unit in units):
            self._share_loads()

    def _capacity(self, unit: Piece) -> int:
        """Portage points that it can still take on; negative if it is overloaded."""
        pace = self._paces[unit]
        tired = pace.double_time or Marker.CX in unit.marks
        borne = pace.carried if self._staying else pace.carried.union(unit.weapons)
        load = sum([weapon.counter.portage for weapon in borne])
        capacity = unit.portage_capacity if isinstance(unit, Infantry) else 1
        return max(0, capacity - tired) - load

    def _factors_of(self, unit: Piece, lent: int) -> list[CostItem]:
        pace = self._paces[unit]
        if not unit.is_mmc:
            factors = [(6, "wounded") if Marker.WOUNDED in unit.marks else (12, "leader")]
        elif unit.counter.quality == "conscript" or (unit.counter.quality == "green" and not pace.leaders):
            factors = [(6, unit.counter.quality)]
        else:
            factors = [(8, unit.counter.kind)]
        if unit.is_mmc and pace.leaders:
            factors.append((4, "leader"))
        if pace.double_time and Marker.WOUNDED not in unit.marks:
            factors.append((4, "double time"))
        if (unit.weapons or pace.carried) and (excess := -self._capacity(unit) - lent) > 0:
            factors.append((-2 * excess, "portage"))
        return factors

    def _share_loads(self) -> None:
        """Each leader lends what he can carry to the overloaded unit that is slowest by then."""
        helped: set[Piece] = set()
        for leader in self._paces:
            if leader.is_leader and self._capacity(leader) > 0:
                burdened = [
                    unit
                    for unit in self.units
                    if unit.is_mmc
                    and leader in self._paces[unit].leaders
                    and unit not in helped
                    and self._capacity(unit) < 0
                ]
                if burdened:
                    slowest = min(
                        burdened, key=lambda unit: self.allowance(unit, ()) - self.spent_before(unit)
                    )
                    helped.add(slowest)
                    self._factors[slowest] = self._factors_of(slowest, self._capacity(leader))

    def _earns_road_bonus(self, unit: Piece, steps: Sequence[Step]) -> bool:
        pace = self._paces[unit]
        if not pace.by_road or (steps and not steps[-1].state):
            return False
        return bool(pace.hexes) or any(not isinstance(step.token, str) for step in steps)

    def allowance(self, unit: Piece, steps: Sequence[Step]) -> int:
        bonus = _ROAD_BONUS if self._earns_road_bonus(unit, steps) else 0
        return max(0, sum([amount for amount, _ in self._factors[unit]]) + bonus)

    def allowance_working(self, unit: Piece, steps: Sequence[Step]) -> str:
        factors = self._factors[unit] + [(_ROAD_BONUS, "road")] * self._earns_road_bonus(unit, steps)
        terms = (
            f"{'-' if amount < 0 else '+'} {halves(abs(amount))} {reason}" for amount, reason in factors[1:]
        )
        return " ".join([halves(factors[0][0]), *terms]) if len(factors) > 1 else factors[0][1]

    def ceiling(self) -> int:
        return _ROAD_BONUS + min(self.allowance(unit, ()) - self.spent_before(unit) for unit in self.units)

    def exit_step(self, here: Hex) -> Step:
        """Off the map is open ground, and roads run on."""
        return Step(EXIT, None, self.game.ground.road_between(None, here), 2, ((2, EXIT),), ())

    def step(self, here: Hex | None, state: bool, token: Token) -> Step:
        assert not isinstance(token, str)
        game = self.game
        charges = game.foot_costs.of_step(here, token, cover=self._manner.cover)
        faults = []
        if here is None or token in game.position.stacks:
            enemies = game.position.enemies_at(token, self.units[0].side)
            if enemies := [enemy for enemy in enemies if not game.uncertainty.may_be(enemy, Doubt.HARMED)]:
                faults.append(self.held_by_enemy(token, enemies))
            if crowd := overstacking(game, token, self.units):
                faults.append(crowd)
        on_road = (
            state and game.foot_costs.by_road(here, token, cover=self._manner.cover) and SMOKE not in charges
        )
        return Step(token, token, on_road, sum([cost for cost, _ in charges]), charges, tuple(faults))

    def memo(self, unit: Piece, steps: Sequence[Step]) -> Pace:
        pace = self._paces[unit]
        hexes = _hexes_in(steps)
        on_road = pace.by_road and (not steps or steps[-1].state)
        carried = pace.carried.union(unit.weapons) if hexes else pace.carried
        return Pace(pace.leaders, on_road, pace.hexes + hexes, pace.assault, pace.double_time, carried)

    def restrictions(self, steps: Sequence[Step]) -> list[Fault]:
        faults = list(stray_weapons(self.units))
        for unit in self.units:
            why = unable(self.game, unit, Marker.PINNED, Marker.PREP_FIRE) or self.game.phase.halted.get(unit)
            if why := why or (self.load_bar(unit) if unit.weapons and _hexes_in(steps) else None):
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

    def load_bar(self, unit: Piece) -> str | None:
        if overload := leader_overload(unit):
            return overload
        for weapon in unit.weapons if self.game.now.phase == Phase.MOVEMENT else ():
            if (bearer := self.game.turn.carried.get(weapon, unit)) is not unit:
                return f"{weapon.id} has already been carried by {bearer.id} in this phase"
        return None

    def _double_time_bar(self, unit: Piece) -> str | None:
        if not self._manner.double_time:
            return None
        declared = unit in self.earlier and getattr(self.earlier[unit].memo, "double_time", False)
        if Marker.WOUNDED in unit.marks and not declared:
            return "it is wounded"
        if unit in self.game.turn.began_exhausted and not self.game.uncertainty.is_state_unknown(unit):
            return "it began this phase CX"
        if unit in self.earlier and not declared:
            return "that must be declared before its move begins"
        return None

    def _assault_bar(self, unit: Piece, steps: Sequence[Step]) -> str | None:
        pace = self._paces[unit]
        if pace.double_time:
            return "which rules out double time"
        if (hexes := pace.hexes + _hexes_in(steps)) > 1:
            return f"which is one hex, but enters {hexes}"
        if steps and self.spent_before(unit) + self.cost(unit, steps) == self.allowance(unit, steps):
            return f"which must leave some MF unspent, but spends all {self.allowance_text(unit, steps)}"
        return None

    def risks(self, steps: Sequence[Step]) -> list[str]:
        residual = self.game.residual
        return [
            f"residual fire in {self.game.names[step.hex]}"
            for step in steps
            if step.hex in residual and step.hex
        ]

    def _set_out(self) -> bool:
        """Whether this is assault movement."""
        game = self.game
        presume(game, self.units, GOOD_ORDER)
        rule_out_pins(game, self.units)
        for unit in self.units:
            if self._manner.double_time:
                game.position.mark(unit, Marker.CX)
        return self._paces[self.units[0]].assault

    def go(self, tokens: Sequence[Token], steps: Sequence[Step]) -> None:
        game, units, assault = self.game, self.units, self._set_out()
        take_along(game, units)
        for unit in units:
            for weapon in unit.weapons:
                game.turn.carried[weapon] = unit
                if weapon.is_heavy_gun:
                    game.uncertainty.take_on_trust(f"{unit.id} manhandles a gun, which is not judged")
        trail, here = InterruptibleMove(game, units), self.origin
        for index, there in enumerate(tokens):
            assert not isinstance(there, str)
            trail.enter(there)
            cost = steps[index].cost if index < len(steps) else _UNKNOWN_COST
            on_road = game.foot_costs.by_road(here, there, cover=self._manner.cover)
            game.approach = Approach(here, cost, assault=assault, on_road=on_road)
            meet_residual(game, trail, units)
            here = there
        trail.run()

    def stay(self, cost: int, *, moved_last: bool) -> InterruptibleMove:
        """Spend MF without leaving the hex. The trail is run once what they are spent on is done."""
        game, assault = self.game, self._set_out()
        if not moved_last:
            game.approach = Approach(assault=assault)
        game.approach.charge = None  # one that was being placed is now safely there
        game.approach.spend(cost)
        trail = InterruptibleMove(game, self.units)
        meet_residual(game, trail, self.units)
        return trail
