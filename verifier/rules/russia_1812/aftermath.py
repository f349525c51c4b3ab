"""What follows a result: retreats, losses and advances. A result sets their time, not the phase."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_ROUTE, NOT_DUE, OPEN_RULE
from verifier.engine.entries import Journey, Placement, Units
from verifier.engine.position import doing, ids
from verifier.engine.routes import Mover, Step, Token, token_name
from verifier.engine.ruling import Ruling
from verifier.engine.travel import travel
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.prose import counted
from verifier.rules.russia_1812.campaign import Campaign
from verifier.rules.russia_1812.codes import FORTRESS_IMMUNE, RETREAT_LENGTH, ZOC_RETREAT
from verifier.rules.russia_1812.units import Formation

_UNKNOWN_RESULT = "retreats, losses and advances after an attack whose result is not known"


def _result_unknown(game: Campaign, unit: Formation) -> bool:
    return unit in game.fought and game.fought[unit].unreadable


def _uncalled_for(game: Campaign, unit: Formation, deed: str) -> Fault:
    """The fault of a unit that retreats or is lost though it owes nothing."""
    battle = unit.battle
    if battle and unit in battle.spared and battle.spared[unit] == unit.hex:
        message = (
            f"{unit.id} {deed}, but the fortress in {game.where(unit)} spared it from the {battle.result} "
            f"of entry {battle.entry}"
        )
        return FORTRESS_IMMUNE.fault(message, ("units",), unit=unit.id, result=battle.result)
    latest = ""
    if battle and unit in game.fought:
        latest = f": the attack of entry {battle.entry} has had no roll"
        if battle.result:
            rest = "only losses" if unit.exchange and unit.exchange.debtors() else "nothing more"
            latest = f': the "{battle.result}" of entry {battle.entry} asks {rest} of it'
    return NOT_DUE.fault(f"{unit.id} {deed}, but no result calls for that{latest}", ("units",), unit=unit.id)


class Withdrawal(Mover[Formation]):
    """A retreating stack. Its state counts the hexes entered, if the scenario sets their number."""

    game: Campaign
    start = 0

    def __init__(self, game: Campaign, units: Sequence[Formation], into_zones: bool) -> None:
        super().__init__(game, units)
        self._into_zones = into_zones
        self._length = game.options.retreat_length

    def ceiling(self) -> int:
        return self.cheapest_hex * (self._length or len(self.game.names))

    def step(self, here: Hex | None, state: int, token: Token) -> Step:
        assert not isinstance(token, str)
        game, side = self.game, self.units[0].side
        faults: tuple[Fault, ...] = ()
        if enemies := game.position.enemies_at(token, side):
            faults = (self.held_by_enemy(token, enemies),)
        elif not self._into_zones and game.control(token, side):
            message = (
                f"{doing(self.units, 'retreat')} into {game.names[token]}, "
                f"under {game.control_text(token, side)}"
            )
            faults = (ZOC_RETREAT.fault(message, hex=game.names[token]),)
        count = min(state + 1, self._length + 1) if self._length else 0
        return Step(token, token, count, self.cheapest_hex, (), faults)

    def shortfall(self, steps: Sequence[Step]) -> Fault | None:
        if not steps or steps[-1].hex == self.origin:
            message = (
                f"{doing(self.units, 'end')} the retreat in {self.game.where(self.units[0])}, where it began"
            )
            return RETREAT_LENGTH.fault(message, length=0)
        if self._length and len(steps) != self._length:
            message = (
                f"{doing(self.units, 'retreat')} {counted(len(steps), 'hex', 'hexes')}, "
                f"but the scenario sets exactly {self._length}"
            )
            return RETREAT_LENGTH.fault(message, length=len(steps), required=self._length)
        return None


class RetreatRuling(Ruling):
    def __init__(self, game: Campaign, journey: Journey) -> None:
        self.game = game
        self.actors = units = game.units_on_map(journey.units)
        self.mover = Withdrawal(game, units, game.options.retreat_into_zoc)
        self.trip = travel(self.mover, journey)
        self.unknown = [unit for unit in units if not unit.retreat and _result_unknown(game, unit)]
        undue = [unit for unit in units if not unit.retreat and unit not in self.unknown]
        self.faults = faults = [_uncalled_for(game, unit, "retreats") for unit in undue]
        if len(undue) < len(units):
            faults += (*self.trip.faults, *self._note(journey))

    def _note(self, journey: Journey) -> Iterator[Fault]:
        codes = {fault.rule for fault in self.trip.faults}
        if "retreat_into_zoc" in self.game.chosen_options or not codes & {ZOC_RETREAT, NO_ROUTE}:
            return
        other = travel(Withdrawal(self.game, self.mover.units, into_zones=True), journey)
        if {fault.rule for fault in other.faults} != codes:
            message = (
                f'with the option "retreat_into_zoc": true, {ids(self.actors)} could retreat through zones'
            )
            yield OPEN_RULE.fault(message, options=["retreat_into_zoc"])

    def apply(self) -> None:
        if self.unknown:
            self.game.not_checked(_UNKNOWN_RESULT)
        if not self.trip.whole:
            self.game.not_checked(self.trip.unjudged)
        for unit in self.mover.units:
            unit.retreat = None
        self.mover.go(self.trip.tokens, self.trip.steps)

    def workings(self) -> Iterator[str]:
        yield from dict.fromkeys(unit.retreat.describe() for unit in self.mover.units if unit.retreat)
        path = " ".join(token_name(self.game, token) for token in self.trip.tokens) or "no hex"
        yield f"{doing(self.actors, 'retreat')} from {self.game.where(self.actors[0])} by {path}"


class LoseRuling(Ruling):
    def __init__(self, game: Campaign, entry: Units) -> None:
        self.game = game
        self.actors = self.units = game.units_named(entry.units)
        unowed = [unit for unit in self.units if not self._owes(unit)]
        self.unknown = [unit for unit in unowed if _result_unknown(game, unit)]
        self.faults = [_uncalled_for(game, unit, "is lost") for unit in unowed if unit not in self.unknown]

    def _owes(self, unit: Formation) -> bool:
        return bool(
            unit.retreat or (unit.exchange and unit.exchange.is_open()) or unit in self.game.force_marched
        )

    def apply(self) -> None:
        if self.unknown:
            self.game.not_checked(_UNKNOWN_RESULT)
        self.game.eliminate(self.units)

    def workings(self) -> Iterator[str]:
        duties = (
            duty for unit in self.units for duty in (unit.retreat, unit.exchange) if duty and duty.debtors()
        )
        yield from dict.fromkeys(duty.describe() for duty in duties)
        yield f"{doing(self.units, 'are', 'is')} lost: {sum(unit.strength for unit in self.units)} strength"


class AdvanceRuling(Ruling):
    def __init__(self, game: Campaign, entry: Placement) -> None:
        self.game = game
        self.actors = self.units = game.units_on_map(entry.units)
        self.place = game.hex_named(entry.to, ("to",))
        self.faults = [fault for unit in self.units if (fault := self._fault(unit))]

    def _fault(self, unit: Formation) -> Fault | None:
        game = self.game
        deed = f"{unit.id} advances from {game.where(unit)} to {game.names[self.place]}"
        if not adjacent(game.hex_of(unit), self.place):
            apart = counted(distance(game.hex_of(unit), self.place), "hex", "hexes")
            return NOT_ADJACENT.fault(f"{deed}, {apart} away; an advance is one hex", ("to",), unit=unit.id)
        objection = self._objection(unit)
        return NOT_DUE.fault(f"{deed}, but {objection}", unit=unit.id) if objection else None

    def _objection(self, unit: Formation) -> str | None:
        battle = self.game.fought.get(unit)
        if battle is None or unit not in battle.attackers:
            return "it has made no attack in this phase"
        if self.place not in battle.defenders_by_hex:
            return f"its attack (entry {battle.entry}) was not on defenders in that hex"
        if unit in battle.advanced:
            return "it has already advanced"
        if enemies := self.game.position.enemies_at(self.place, unit.side):
            return f"{doing(enemies, 'are', 'is')} still there"
        if battle.unreadable:
            return None
        if battle.result in (None, "Ar", "Ars"):
            return f"its attack (entry {battle.entry}) did not empty that hex"
        if unit.exchange and unit.exchange.entry == battle.entry and unit.exchange.debtors():
            return unit.exchange.describe()
        return None

    def apply(self) -> None:
        for unit in self.units:
            if battle := self.game.fought.get(unit):
                battle.advanced.add(unit)
                if battle.unreadable:
                    self.game.not_checked(_UNKNOWN_RESULT)
        self.game.place(self.units, self.place)

    def workings(self) -> Iterator[str]:
        for unit in self.units:
            battle = self.game.fought.get(unit)
            after = f", after the {battle.result} of entry {battle.entry}" if battle and battle.result else ""
            yield f"{unit.id} advances from {self.game.where(unit)} to {self.game.names[self.place]}{after}"
