"""What follows a result: retreats, losses and advances. A result sets their time, not the phase."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_ROUTE, NOT_DUE, OPEN_RULE
from verifier.engine.entries import Journey, Placement, Units
from verifier.engine.evidence import Overlay
from verifier.engine.journey_evidence import trip_evidence
from verifier.engine.judgement import Judgement
from verifier.engine.position import ELIMINATED, doing, ids
from verifier.engine.routes import Token, token_name
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import adjacent, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.rules.russia_1812.codes import FORTRESS_IMMUNE, ZOC_RETREAT
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.retreat import RetreatPath, withdraw
from verifier.rules.russia_1812.units import Battle, ForcedMarch, Formation
from verifier.text.prose import counted

_UNKNOWN_RESULT = "after an attack whose result is not known"


def _result_unknown(game: Russia1812Game, unit: Formation) -> bool:
    return unit in game.fought and game.fought[unit].unreadable


def _uncalled_for(game: Russia1812Game, unit: Formation, deed: str) -> Fault:
    """The fault of a unit that retreats or is lost though it owes nothing."""
    battle = unit.battle
    if battle and unit in battle.spared and battle.spared[unit] == unit.hex:
        message = (
            f"{unit.id} {deed}, but the fortress in {game.where(unit)} spared it from the {battle.result} "
            f"of entry {battle.entry}"
        )
        return FORTRESS_IMMUNE.fault(message, ("units",), unit=unit.id, result=battle.result)
    latest = ""
    if unit.march and unit.march.result and unit.march.moment == game.now:
        asked = "only one unit" if unit.march.result.costs_a_unit else "no loss"
        latest = f": the forced march of entry {unit.march.entry} asks {asked}"
    if battle and unit in game.fought:
        latest = f": the attack of entry {battle.entry} has had no roll"
        if battle.result:
            rest = "only losses" if unit.exchange and unit.exchange.debtors() else "nothing more"
            latest = f': the "{battle.result}" of entry {battle.entry} asks {rest} of it'
    return NOT_DUE.fault(f"{unit.id} {deed}, but no result calls for that{latest}", ("units",), unit=unit.id)


class RetreatJudgement(Judgement):
    def __init__(self, game: Russia1812Game, journey: Journey) -> None:
        self.game = game
        self.actors = units = game.units_on_map(journey.units)
        self.mover = RetreatPath(game, units, game.options.retreat_into_zoc, game.options.retreat_length)
        self.trip = withdraw(self.mover, journey)
        self.unknown: list[Formation] = []
        self.faults = faults = []
        for unit in units:
            if not unit.retreat and _result_unknown(game, unit):
                self.unknown.append(unit)
            elif not unit.retreat:
                faults.append(_uncalled_for(game, unit, "retreats"))
        if self.trip.faults and len(faults) < len(units):
            faults += (*self.trip.faults, *self._note(journey))

    def route(self) -> Sequence[Token]:
        return self.trip.route

    def evidence(self) -> Iterator[Overlay]:
        return trip_evidence(self.mover, self.trip)

    def _note(self, journey: Journey) -> Iterator[Fault]:
        codes = {fault.rule for fault in self.trip.faults}
        if "retreat_into_zoc" in self.game.chosen_options or not codes & {ZOC_RETREAT, NO_ROUTE}:
            return
        other = withdraw(
            RetreatPath(self.game, self.mover.units, into_zones=True, length=self.mover.length), journey
        )
        if {fault.rule for fault in other.faults} != codes:
            message = (
                f'with the option "retreat_into_zoc": true, {ids(self.actors)} could retreat through zones'
            )
            yield OPEN_RULE.fault(message, options=["retreat_into_zoc"])

    def apply(self) -> None:
        uncertainty, side, length = self.game.uncertainty, self.actors[0].side, len(self.trip.tokens)
        if self.unknown:
            uncertainty.take_on_trust(f"{doing(self.unknown, 'retreat')} {_UNKNOWN_RESULT}", side)
        if not self.trip.whole:
            self.trip.report_unjudged(self.game, side)
        elif length > 1 and not self.mover.length:
            retreat = f"{doing(self.actors, 'retreat')} {counted(length, 'hex', 'hexes')}"
            uncertainty.take_on_trust(f'{retreat}, and the scenario sets no "retreat_length"', side)
        if self.mover.overrun:  # by an error or an edit, which answers for it
            uncertainty.leave_unchecked(
                "the zones of enemies that were already in the hex of a retreating unit"
            )
        for unit in self.mover.units:
            if unit.retreat:
                self.game.note_payment(unit.retreat.battle)
            unit.retreat = None
        self.mover.go(self.trip.tokens, self.trip.steps)

    def workings(self) -> Iterator[str]:
        retreats = dict.fromkeys(unit.retreat for unit in self.mover.units)
        yield from (retreat.describe() for retreat in retreats if retreat and retreat.debtors())
        path = " ".join(token_name(self.game, token) for token in self.trip.tokens) or "no hex"
        yield f"{doing(self.actors, 'retreat')} from {self.game.where(self.actors[0])} by {path}"


def _paid_by_losing(unit: Formation) -> list[Battle]:
    exchange = unit.exchange if unit.exchange and unit.exchange.is_open() else None
    return [debt.battle for debt in (unit.retreat, exchange) if debt]


def _follows_the_eliminated(unit: Formation) -> bool:
    return unit.battle is not None and unit.battle.result == "Ae" and unit in unit.battle.followers


class CombatLossJudgement(Judgement):
    def __init__(self, game: Russia1812Game, entry: Units) -> None:
        self.game = game
        self.actors = self.units = self._still_to_lose(entry.units)
        self.unknown: list[Formation] = []
        self.stragglers: list[Formation] = []
        self.faults = faults = []
        paid: set[ForcedMarch] = set()
        for unit in self.units:
            march = unit.march
            if _paid_by_losing(unit) or _follows_the_eliminated(unit):
                continue
            if march and march.debtors() and march not in paid:
                paid.add(march)
            elif march and march.result is None and march.moment == game.now:
                self.stragglers.append(unit)
            elif _result_unknown(game, unit):
                self.unknown.append(unit)
            else:
                faults.append(_uncalled_for(game, unit, "is lost"))

    def _still_to_lose(self, names: Sequence[str]) -> list[Formation]:
        """An entry that pays for a result may also restate the losses that this result has already cost."""
        game = self.game
        units = game.units_named(names, eliminated=True)
        living = [unit for unit in units if unit.status != ELIMINATED]
        if len(living) == len(units):
            return units
        battles = {battle for unit in living for battle in _paid_by_losing(unit)}
        restated = {unit for battle in battles for unit in (*battle.attackers, *battle.defenders)}
        for index, name in enumerate(names):
            if game.units_named([name], eliminated=True)[0] not in restated:
                try:
                    game.units_named([name])
                except FaultError as error:
                    raise FaultError(error.faults[0]._replace(at=("units", index))) from error
        return living

    def apply(self) -> None:
        for units, why in (
            (self.unknown, _UNKNOWN_RESULT),
            (self.stragglers, "on a forced march whose result is not known"),
        ):
            if units:
                self.game.uncertainty.take_on_trust(f"{doing(units, 'are', 'is')} lost {why}", units[0].side)
        for unit in self.units:
            for battle in _paid_by_losing(unit):
                self.game.note_payment(battle)
        self.game.eliminate(self.units)

    def workings(self) -> Iterator[str]:
        duties = (
            duty
            for unit in self.units
            for duty in (unit.retreat, unit.exchange, unit.march)
            if duty and duty.debtors()
        )
        yield from dict.fromkeys(duty.describe() for duty in duties)
        yield f"{doing(self.units, 'are', 'is')} lost: {sum(unit.strength for unit in self.units)} strength"


class AdvanceAfterCombatJudgement(Judgement):
    def __init__(self, game: Russia1812Game, entry: Placement) -> None:
        self.game = game
        self.actors = self.units = game.units_on_map(entry.units)
        self.place = game.hex_named(entry.to, ("to",))
        self.pursuers = [unit for unit in self.units if self._pursues(unit)]
        self.faults = [
            fault for unit in self.units if unit not in self.pursuers and (fault := self._fault(unit))
        ]

    def _pursues(self, unit: Formation) -> bool:
        """Whether it follows up a retreat before combat. The rule for that is not at hand."""
        game = self.game
        return (
            self.place in game.vacated
            and unit.side == game.now.side
            and adjacent(game.hex_of(unit), self.place)
            and not game.position.enemies_at(self.place, unit.side)
            and self._objection(unit) is not None
        )

    def _fault(self, unit: Formation) -> Fault | None:
        game = self.game
        deed = f"{unit.id} advances from {game.where(unit)} to {game.names[self.place]}"
        objection = self._objection(unit)
        # After an attack from too far away, the distance has had its finding.
        if objection and not adjacent(game.hex_of(unit), self.place):
            apart = distance(game.hex_of(unit), self.place)
            slip = f"{deed}, {apart} hexes away"
            if not apart:
                slip = f"{unit.id} advances to {game.where(unit)}, where it already is"
            return NOT_ADJACENT.fault(f"{slip}; an advance is one hex", ("to",), unit=unit.id)
        return NOT_DUE.fault(f"{deed}, but {objection}", unit=unit.id) if objection else None

    def _battle(self, unit: Formation) -> Battle | None:
        """Its battle in this phase; or an earlier one, whose advance had to wait for a late payment."""
        return unit.battle if unit.battle in self.game.paid_late else self.game.fought.get(unit)

    def _objection(self, unit: Formation) -> str | None:
        battle = self._battle(unit)
        if battle is None or (unit not in battle.attackers and unit not in battle.followers):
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
        game, name = self.game, self.game.names[self.place]
        for unit in self.units:
            battle = self._battle(unit)
            if battle:
                battle.advanced.add(unit)
            if why := self._doubt(unit, battle):
                game.uncertainty.take_on_trust(f"{unit.id} advances to {name} {why}", unit.side)
        game.place(self.units, self.place)
        game.entered.add(self.place)

    def _doubt(self, unit: Formation, battle: Battle | None) -> str | None:
        if unit in self.pursuers:
            return "after a retreat before combat"
        if self.faults or battle is None:
            return None
        if battle.unreadable:
            return _UNKNOWN_RESULT
        return None if adjacent(self.game.hex_of(unit), self.place) else "from a hex that is not next to it"

    def workings(self) -> Iterator[str]:
        for unit in self.units:
            battle = self._battle(unit)
            after = f", after the {battle.result} of entry {battle.entry}" if battle and battle.result else ""
            yield f"{unit.id} advances from {self.game.where(unit)} to {self.game.names[self.place]}{after}"
