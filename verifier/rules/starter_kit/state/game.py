"""The state of a Starter Kit game, and the changes that keep its parts in step."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from verifier.engine.budget import Budget
from verifier.engine.entries import NOTHING, Raw
from verifier.engine.evidence import Mark
from verifier.engine.game import Game
from verifier.engine.position import ELIMINATED, EXITED, GOOD_ORDER
from verifier.engine.scenario import Scenario
from verifier.hexes.coordinates import Hex, Hexside, neighbours
from verifier.rules.starter_kit.hedges.advantage import Advantages, Hold
from verifier.rules.starter_kit.sight.by_hexes import Screens
from verifier.rules.starter_kit.sight.lines import Sights
from verifier.rules.starter_kit.state.records import Approach, PhaseRecord, PlacedCharge, TurnRecord
from verifier.rules.starter_kit.state.uncertainty import (
    STATE_DOUBTS,
    WEAPON_DOUBTS,
    Doubt,
    StarterKitUncertainty,
)
from verifier.rules.starter_kit.terrain import Ground
from verifier.rules.starter_kit.units.counter_tray import CounterTray
from verifier.rules.starter_kit.units.pieces import BROKEN, MELEE, Piece

# Lines of sight that routs may trace: at first, and more for each hex. A real hex needs about ten.
_SIGHT_BUDGET = (200_000, 40)


class StarterKitGame(Game[Piece]):
    uncertainty: StarterKitUncertainty

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.options: Raw = scenario.document.get("options", NOTHING)
        self.tray = CounterTray(scenario.document.get("counters", NOTHING))
        self.uncertainty = StarterKitUncertainty(self, self.tray)
        self.elr: dict[str, int] = {}
        self.ground = Ground(scenario.map, self.options)
        self.advantages = Advantages(self.ground, self.position, self.uncertainty)
        self.named_holders: dict[Hexside, str] = {}  # from the scenario
        self.sight_budget = Budget(*_SIGHT_BUDGET)
        self._vehicle_hexes: set[Hex] = set()  # with wrecks
        self.reinforcements: dict[tuple[int, str], list[Piece]] = {}  # by turn and side
        self.broken: dict[Piece, None] = {}
        self.held: dict[str, set[Hex]] = {side: set() for side in scenario.calendar.sides}
        self._held_against = {side: self.held[self.opponent(side)] for side in self.held}
        self.contested: dict[Hex, None] = {}  # hexes that hold units of both sides
        self.smoke: dict[Hex, int] = {}
        self.residual: dict[Hex, int] = {}
        self.wrecks: dict[Hex, list[Piece]] = {}
        self.charges: dict[Piece, PlacedCharge] = {}
        self.late_routs: set[Piece] = set()  # owed when their phase ended
        self.moot_when_lost: dict[int, Callable[[], None]] = {}  # by ticket, with what follows then
        # By ticket: how to settle each random selection that is owed, and how many it chooses.
        self.selections: dict[int, tuple[Callable[[Sequence[Piece]], None], int]] = {}
        self.turn = TurnRecord()
        self.phase = PhaseRecord()
        self.approach = Approach()
        self.sights = sights = Sights(self.ground, Screens(self.smoke, self._vehicle_hexes, self.parked_in))
        self.sight, self.seen = sights.between, sights.seen
        self.prices: dict[tuple[Hex | None, Hex, bool], tuple[tuple[int, str], ...]] = {}  # of steps on foot
        self.ways_out: dict[Hex, list[tuple[int, Hex, int]]] = {}  # kept for routs

    # Reading the position.

    @property
    def is_authored(self) -> bool:
        """Whether seals show that one player wrote the present entry alone, so that he may pre-empt."""
        return self.author in self.held and not self.on_earlier_terms

    def parked_in(self, place: Hex) -> Piece | None:
        """A vehicle or wreck that has been still long enough to shelter infantry and hinder sight."""
        if place not in self._vehicle_hexes:
            return None
        for unit in (*self.position.at(place), *self.wrecks.get(place, ())):
            if unit.is_vehicle and "motion" not in unit.marks and unit not in self.turn.driven:
                return unit
        return None

    def enemies_beside(self, place: Hex, side: str) -> list[Piece]:
        """Those in the hex itself, and in the six around it."""
        held, around = self._held_against[side], neighbours(place)
        if place not in held and held.isdisjoint(around):
            return []
        return [unit for near in (place, *around) for unit in self.position.enemies_at(near, side)]

    def enemy_hexes(self, side: str) -> set[Hex]:
        return self._held_against[side]

    def elr_of(self, unit: Piece) -> int | None:
        return self.elr.get(unit.side) if unit.elr is None else unit.elr

    def unable(self, unit: Piece, *marks: str) -> str | None:
        """Why it cannot act: its state, or one of these marks."""
        if unit.status != GOOD_ORDER:
            excuse = Doubt.DISENGAGED if unit.status == MELEE else Doubt.RALLIED
            if not self.uncertainty.may_be(unit, excuse):
                return "it is in melee" if unit.status == MELEE else f"it is {unit.status}"
        for mark in marks:
            if mark in unit.marks:
                return "it has prep fired" if mark == "prep-fire" else f"it is {mark}"
        return None

    def is_inexperienced(self, unit: Piece) -> bool:
        if unit.counter.quality == "green" and unit.hex is not None:
            return not any(
                other.is_leader and other.side == unit.side and other.in_good_order
                for other in self.position.at(unit.hex)
            )
        return unit.counter.quality in ("green", "conscript")

    def holder_of(self, weapon: Piece) -> Piece | None:
        """Who has it, or may have after an attempt to recover it that has no roll."""
        if weapon.carrier or not weapon.is_weapon:
            return weapon.carrier
        holder = self.uncertainty.possible_holder(weapon)
        return holder if holder and holder.hex is not None and holder.is_infantry else None

    def markers(self) -> Iterator[Mark]:
        yield from super().markers()
        yield from self.advantages.markers()
        for place, amount in self.smoke.items():
            yield Mark("smoke", place, f"+{amount}", f"smoke, which hinders by {amount}")
        for place, amount in self.residual.items():
            yield Mark("residual", place, str(amount), f"residual fire of {amount}")
        for place, wrecks in self.wrecks.items():
            yield from (Mark("wreck", place, words=f"the wreck of {each.id}") for each in wrecks[:1])

    def details(self) -> dict[str, object]:
        holds = sorted(self.advantages.holds.items())
        details: dict[str, object] = {
            "advantage": {self.grid.hexside_name(hedge): hold.side for hedge, hold in holds}
        }
        wrecks = {place: len(wrecked) for place, wrecked in self.wrecks.items() if wrecked}
        for key, by_hex in (("smoke", self.smoke), ("residual", self.residual), ("wrecks", wrecks)):
            if by_hex:
                details[key] = {self.names[place]: by_hex[place] for place in sorted(by_hex)}
        return details

    # Changing it.

    def review(self, hexes: Sequence[Hex | None], *, settled: bool = False) -> None:
        stacks = self.position.stacks
        for place in hexes:
            if place is not None:
                self._review_occupants(place, stacks.get(place, ()))
        for place in hexes if self.broken and self.begun else ():
            if place in stacks:
                self._dismay(place)
        if not self.ground.hedges_of.keys().isdisjoint(hexes):
            self.advantages.review(hexes, self.entry, settled=settled)
        if self.victory.owners:
            super().review(hexes)

    def _review_occupants(self, place: Hex, stack: Sequence[Piece]) -> None:
        first, second = self.held.values()
        first.discard(place)
        second.discard(place)
        if place in self._vehicle_hexes and not self.wrecks.get(place):
            self._vehicle_hexes.discard(place)
        for unit in stack:
            if unit.holds_ground:
                self.held[unit.side].add(place)
                if unit.is_vehicle:
                    self._vehicle_hexes.add(place)
        if place in first and place in second:
            self.contested[place] = None
            if any(unit.holds_ground and not unit.is_broken for unit in stack):
                return
        elif place in self.contested:
            del self.contested[place]
        else:
            return
        for unit in stack:
            self.position.unmark(unit, MELEE)
            if unit.status == MELEE:
                unit.status = GOOD_ORDER

    def _dismay(self, place: Hex) -> None:
        """A broken unit comes under DM when an enemy is next to it."""
        stacks = self.position.stacks
        for near in (place, *filter(stacks.__contains__, neighbours(place))):
            for unit in stacks[near]:
                if unit.status == BROKEN and "dm" not in unit.marks and self.enemies_beside(near, unit.side):
                    self.position.mark(unit, "dm")

    def set_status(self, unit: Piece, status: str) -> None:
        unit.status = status
        self.broken.pop(unit, None)
        if status == BROKEN:
            self.broken[unit] = None
        if status != GOOD_ORDER:
            self.lose_acquisition(unit)

    def lose_acquisition(self, holder: Piece) -> None:
        for weapon in holder.weapons:
            weapon.acquired = None

    def place(self, units: Sequence[Piece], place: Hex | None) -> None:
        touched = () if self.begun else [place, *(unit.hex for unit in units)]
        for unit in units:
            if unit.weapons:
                self._bring_weapons(unit, place)
                self.lose_acquisition(unit)
            elif unit.carrier and unit.carrier not in units and None in (place, unit.carrier.hex):
                self.hand_over(unit, None)  # a holder and its weapon are on the map together, or off it
            if unit.status != GOOD_ORDER and unit.in_melee and place != unit.hex:
                self.position.unmark(unit, MELEE)
                unit.status = BROKEN if unit.is_broken else GOOD_ORDER
        super().place(units, place)
        if touched:
            self.grant_named_holds(touched)

    def _bring_weapons(self, holder: Piece, place: Hex | None) -> None:
        for weapon in holder.weapons:
            self.position.put(weapon, place)
            if place is not None and EXITED in weapon.marks:
                self.position.unmark(weapon, EXITED)
                self.victory.recount([weapon])

    def take_off(self, units: Sequence[Piece]) -> None:
        weapons = [
            weapon for unit in units for weapon in unit.weapons if weapon.side == weapon.deployment.side
        ]
        super().take_off([*units, *weapons])

    def grant_named_holds(self, hexes: Iterable[Hex | None]) -> None:
        """During set-up the scenario's word stands, unless the other side has the hexside to itself."""
        for hedge in self.advantages.hedges_of(hexes) if self.named_holders else ():
            side = self.named_holders.get(hedge)
            present = {unit.side for unit in self.advantages.beside(hedge) if unit.in_good_order}
            if side and (side in present or not present):
                self.advantages.holds[hedge] = Hold(side, 0, (), decree="as the scenario states")

    def hand_over(self, weapon: Piece, holder: Piece | None) -> None:
        if weapon.carrier:
            weapon.carrier.weapons.remove(weapon)
        self.uncertainty.resolve_holder(weapon)
        weapon.carrier, weapon.acquired = holder, None
        if holder:
            self.charges.pop(weapon, None)
            self.position.unmark(weapon, "placed")
            holder.weapons.append(weapon)
            weapon.side = holder.side
            self.position.put(weapon, holder.hex)

    def eliminate(self, units: Sequence[Piece], why: str = "") -> None:
        hexes = [unit.hex for unit in units]
        for unit in units:
            self.uncertainty.resolve(unit)
            self.broken.pop(unit, None)
            self.charges.pop(unit, None)
            if unit.is_vehicle and unit.hex is not None:
                self.wrecks.setdefault(unit.hex, []).append(unit)
            for weapon in [unit] if unit.is_weapon else list(unit.weapons):
                self.hand_over(weapon, None)
        super().eliminate(units, why)
        self.advantages.review(hexes, self.entry, settled=True)
        for ticket in self.owed.tickets_concerning(units):
            roll = self.owed.rolls.get(ticket)
            if (
                roll
                and ticket in self.moot_when_lost
                and all(unit.status == ELIMINATED for unit in roll.units)
            ):
                self.owed.drop_roll(ticket)
                self.moot_when_lost.pop(ticket)()

    def edit(self, units: Sequence[Piece], places: Sequence[Hex | None], changes: Raw) -> None:
        hexes = [*(unit.hex for unit in units), *places]
        for unit in units:
            if unit.last_hex is not None and unit in self.wrecks.get(unit.last_hex, ()):
                self.wrecks[unit.last_hex].remove(unit)
            if "counter" in changes:
                unit.become(self.tray.named(unit.nation, changes["counter"]))
                self.uncertainty.resolve(unit, Doubt.REDUCED)
            if "status" in changes:
                self.uncertainty.resolve(unit, *STATE_DOUBTS, Doubt.PINNED)
            if "marks" in changes:
                self.uncertainty.resolve(unit, *WEAPON_DOUBTS, Doubt.PINNED, Doubt.BOGGED, Doubt.FREED)
        super().edit(units, places, changes)
        for unit in units:
            self.set_status(unit, unit.status if unit.is_infantry else GOOD_ORDER)
            if unit.carrier and unit.carrier.hex != unit.hex:
                self.hand_over(unit, None)
            if "placed" not in unit.marks or unit.hex is None or unit.kind != "dc":
                self.charges.pop(unit, None)
            self._bring_weapons(unit, unit.hex)
        self.review(hexes, settled="status" in changes)

    # Keeping the position in step with what is in doubt.

    def cast_doubt(self, units: Sequence[Piece], *doubts: Doubt) -> None:
        """These units may have changed in a way that the log does not show."""
        units = [unit for unit in units if unit.hex is not None and not unit.is_weapon]
        self.uncertainty.doubt(units, *doubts)
        if Doubt.HARMED in doubts:
            self.uncertainty.doubt([unit for unit in units if unit.is_broken], Doubt.REDUCED)
            for unit in units:
                self._allow_aftermath(unit)
        charge = self.approach.charge
        if charge and charge in self.charges and self.charges[charge].placer in units:
            # He may have been stopped in the act, and have it still.
            self.uncertainty.doubt_holder(charge, self.charges[charge].placer)
        self.advantages.review([unit.hex for unit in units], self.entry)

    def _allow_aftermath(self, unit: Piece) -> None:
        """Its weapons may have shared its fate, and a leader's loss shakes his stack."""
        touched = list(unit.weapons)
        if unit.is_leader:
            touched += (each for each in self.position.at(self.hex_of(unit)) if each.side == unit.side)
        if touched:
            self.uncertainty.allow_rolls(touched, f"what became of {unit.id} may have called for more rolls")

    def rule_out_pins(self, units: Iterable[Piece]) -> None:
        """They move, so the players take them not to be pinned."""
        for unit in units:
            if self.uncertainty.may_be(unit, Doubt.PINNED):
                self.uncertainty.resolve(unit, Doubt.PINNED)

    def take_up(self, weapon: Piece) -> None:
        """It is handled, so the players take an attempt to recover it to have succeeded."""
        if weapon.carrier is None and (holder := self.holder_of(weapon)):
            self.hand_over(weapon, holder)

    def settle_weapon(self, weapon: Piece) -> None:
        """It is fired, so the players take it to be in hand and working."""
        if weapon not in self.charges:
            self.take_up(weapon)
        if self.uncertainty.may_be(weapon, Doubt.REPAIRED):
            self.position.unmark(weapon, "malfunctioned")
        if self.uncertainty.may_be(weapon, *WEAPON_DOUBTS):
            self.uncertainty.resolve(weapon, *WEAPON_DOUBTS)

    def presume(self, units: Iterable[Piece], status: str) -> None:
        """What a unit in doubt does shows the state that the players take it to be in."""
        for unit in units:
            if not self.uncertainty.is_state_unknown(unit) or unit.hex is None:
                continue
            if status == BROKEN:
                if not unit.is_broken:
                    self.position.set_marks(unit, (unit.marks - {"pinned", "cx"}) | {"dm"})
                    self.set_status(unit, BROKEN)
                self.uncertainty.resolve_as_broken(unit)
            else:
                if not self.unable(unit):
                    self.position.unmark(unit, "dm", MELEE)
                    self.set_status(unit, GOOD_ORDER)
                self.uncertainty.resolve(unit, *STATE_DOUBTS, Doubt.PINNED)
            self.review([unit.hex], settled=True)
