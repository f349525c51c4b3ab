"""What infantry spends MF on without leaving its hex: smoke, placing a charge, picking up a weapon."""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import NOTHING
from verifier.engine.entry_types import TARGET, EntryType, Operand, Takes, Wording
from verifier.engine.judgement import Judgement
from verifier.engine.movement import MoveJudgement
from verifier.engine.owed import Outcome
from verifier.engine.position import ids
from verifier.engine.routes import CostItem, Step
from verifier.engine.travel import on_the_spot
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, distance
from verifier.maps.codes import NOT_ADJACENT
from verifier.rules.starter_kit.codes import NOT_MODELLED, cannot
from verifier.rules.starter_kit.dice_roll import Dice, DiceRoll, Results, RollReading, sum_text, total
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.fire.breakdown import breakdown_number
from verifier.rules.starter_kit.fire.group import capacity, usage_of
from verifier.rules.starter_kit.movement.infantry import InfantryMove
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.records import PlacedCharge
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, Weapon
from verifier.rules.starter_kit.weapons.handling import Recovery, RecoveryJudgement, recovery_bar

_GRENADE_SMOKE = 2
_FUMBLE = 6
_FIRES_SMOKE = (Kind.VEHICLE, Kind.GUN, Kind.MORTAR)


class _Chore(MoveJudgement):
    """It is part of a move, so it can begin one or carry one on, and can be fired at."""

    outcome: Outcome | None = None

    def __init__(
        self,
        game: StarterKitGame,
        listed: Sequence[Piece],
        entry: UnitAction,
        token: str,
        costs: tuple[CostItem, ...],
    ) -> None:
        self.game = game
        units = list(dict.fromkeys(game.weapons.holder_of(unit) or unit for unit in listed))
        self.worker = worker = units[0]
        # Those who could still move with it are not left behind by this.
        joining = worker in game.may_carry_on
        self.company = [
            unit
            for unit in game.position.at(game.hex_of(worker))
            if unit.side == worker.side
            and unit.is_infantry
            and not unable(game, unit, Marker.PINNED, Marker.PREP_FIRE)
            and (unit in game.may_carry_on if joining else unit not in game.progress)
        ]
        self.were_moving = [unit for unit in game.moving if joining and unit.hex == worker.hex]
        self.moved_last = worker in self.were_moving
        self.patrol = patrol = InfantryMove(game, units, entry.manner, self.company)
        self.step = Step(token, worker.hex, True, sum(cost for cost, _ in costs), costs, ())
        super().__init__(patrol, on_the_spot(patrol, self.step), NOTHING)

    def add(self, *faults: Fault | None, outcome: Outcome | None = None) -> None:
        self.outcome = outcome
        # What is not infantry fails at the deed itself, and that one finding is enough.
        moving = self.faults if self.worker.is_infantry else ()
        self.faults = [*moving, *filter(None, faults), *(outcome.faults if outcome else ())]

    def apply(self) -> None:
        if self.worker.is_infantry:
            super().apply()

    def play(self) -> None:
        game = self.game
        if not self.stray:
            game.may_carry_on = list(dict.fromkeys([*game.may_carry_on, *self.company]))
            game.moving = list(dict.fromkeys([*game.moving, *self.were_moving]))
        trail = self.patrol.stay(self.step.cost, moved_last=self.moved_last)
        self.work()
        if self.outcome:
            self.outcome.apply()
        trail.run()

    def work(self) -> None:
        """Whatever it does that needs no roll."""

    def workings(self) -> Iterator[str]:
        yield from super().workings()
        yield from self.outcome.working.splitlines() if self.outcome else ()


def _too_far(game: StarterKitGame, unit: Piece, target: Hex, deed: str, nearest: int) -> Fault | None:
    reach = distance(game.hex_of(unit), target)
    if nearest <= reach <= 1:
        return None
    within = "the next hex" if nearest else "its own hex or the next"
    message = f"{unit.id} {deed} from {game.where(unit)} to {game.names[target]}, but can reach only {within}"
    return NOT_ADJACENT.fault(message, ("target",))


class SmokeRoll(DiceRoll):
    dice = 1
    purposes = ("smoke",)

    def __init__(self, game: StarterKitGame, squad: Piece, target: Hex) -> None:
        super().__init__(game, [squad], f"the smoke grenades of {squad.id} in {game.names[target]}")
        self._squad, self._target = squad, target
        self._exponent = squad.counter.smoke
        self.exhausted = Marker.CX in squad.marks

    def owe(self) -> None:
        self.game.uncertainty.await_smoke(self._squad, self._target)
        super().owe()

    def finish(self) -> None:
        self.game.uncertainty.await_smoke(self._squad, None)

    def other_results(self, dice: Dice, *, is_disputed: bool) -> Iterator[Results]:
        for condition in self.game.uncertainty.other_conditions(self._squad):
            if not condition.is_broken:
                yield ("pass",) if dice[0] + self.exhausted <= condition.counter.smoke else ("fail",)

    def read(self, dice: Dice) -> RollReading:
        terms = [(int(self.exhausted), "CX")]
        placed = dice[0] + total(terms) <= self._exponent
        working = f"{sum_text(dice, terms)} against exponent {self._exponent}: {'no ' * (not placed)}smoke"
        return RollReading(
            ("pass" if placed else "fail",), working + "; a 6 ends its move" * (dice[0] == _FUMBLE)
        )

    def play(self, dice: Dice, results: Results) -> None:
        if "pass" in results:
            self.game.smoke[self._target] = _GRENADE_SMOKE
        if dice == (_FUMBLE,):
            self.game.phase.halted[self._squad] = f"its move ended with a 6 for smoke (entry {self.entry})"

    def lapse(self) -> None:
        if 1 + self.exhausted <= self._exponent:
            self.game.uncertainty.doubt_smoke(self._target)
        super().lapse()


class SmokeJudgement(_Chore):
    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        units, target = game.units_on_map(entry.units), game.hex_named(entry.others[0], ("target",))
        cost = (2, "smoke grenades") if target == units[0].hex else (4, "smoke grenades in the next hex")
        super().__init__(game, units, entry, "smoke", (cost,))
        squad, earlier = self.worker, game.phase.done.get((self.worker, "smoke"))
        why = f"it has already tried, at entry {earlier}" if earlier else None
        self.target, self.ordnance = target, units[0].kind in _FIRES_SMOKE
        if self.ordnance:
            message = f"smoke from {units[0].id} ({units[0].counter.name}) is neither judged nor placed"
            self.stray, self.faults = None, [NOT_MODELLED.fault(message)]
            return
        if not squad.counter.smoke:
            why = f"a {squad.counter.name} has no smoke exponent"
        roll = SmokeRoll(game, squad, target)
        roll.exhausted |= entry.manner.double_time
        self.add(
            cannot(squad, "throw smoke", why),
            _too_far(game, squad, target, "throws smoke", 0),
            outcome=roll.attempt(entry.dice, entry.claims),
        )

    def apply(self) -> None:
        if self.ordnance:
            why = "smoke shells and dischargers are not judged"
            self.game.uncertainty.allow_rolls([self.worker, *self.worker.weapons], why, at_risk=False)
            self.game.uncertainty.doubt_smoke(self.target, lasting=True)
        else:
            super().apply()

    def workings(self) -> Iterator[str]:
        yield from [self.faults[0].message] if self.ordnance else super().workings()

    def work(self) -> None:
        self.game.phase.done[self.worker, "smoke"] = self.game.entry


class PlaceChargeJudgement(_Chore):
    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        units, self.target = game.units_on_map(entry.units), game.hex_named(entry.others[0], ("target",))
        placer = game.weapons.holder_of(units[0]) or units[0]
        near = (
            *placer.weapons,
            *game.position.at(game.hex_of(placer)),
            *game.uncertainty.possible_weapons(placer),
        )
        charges = [
            weapon for weapon in near if weapon.kind == Kind.DC and game.weapons.holder_of(weapon) is placer
        ]
        self.charge = next((each for each in (*units, *charges) if each in charges), None)
        (cost, reason), *rest = game.foot_costs.of_step(placer.hex, self.target)
        costs = ((cost, f"placing a charge, as for {reason} {game.names[self.target]}"), *rest)
        super().__init__(game, units, entry, "place-charge", costs)
        why = None if self.charge else "it has none"
        if self.charge and len(used := usage_of(game, placer).weapons) >= capacity(placer):
            why = f"it has used {ids(used)} in this turn, and a {placer.kind} can use no more"
        self.add(
            cannot(placer, "place a charge", why),
            _too_far(game, placer, self.target, "places a charge", 1),
        )

    def work(self) -> None:
        game, charge, placer = self.game, self.charge, self.worker
        if isinstance(charge, Weapon) and isinstance(placer, Infantry):
            game.weapons.presume_working(charge)
            dud_at = breakdown_number(game, charge, placer)
            game.weapons.charges[charge] = PlacedCharge(game.entry, placer, Marker.CX in placer.marks, dud_at)
            game.weapons.hand_over(charge, None)
            game.position.put(charge, self.target)
            game.position.mark(charge, Marker.PLACED)
            game.approach.charge = charge
            game.turn.usage.setdefault(placer, usage_of(game, placer)).weapons.append(charge)


class _PickUpJudgement(_Chore):
    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        (self.weapon,) = game.units_on_map(entry.others, "weapon")
        super().__init__(game, game.units_on_map(entry.units), entry, "recover", ((2, "recovery"),))
        roll = Recovery(game, self.worker, self.weapon)
        roll.exhausted |= entry.manner.double_time
        why = recovery_bar(game, self.worker, self.weapon)
        self.add(
            cannot(self.worker, f"recover {self.weapon.id}", why),
            outcome=roll.attempt(entry.dice, entry.claims),
        )


def judge_recovery(game: StarterKitGame, entry: UnitAction) -> Judgement:
    return (
        _PickUpJudgement(game, entry) if game.now.phase == Phase.MOVEMENT else RecoveryJudgement(game, entry)
    )


SMOKE_ENTRY = EntryType(
    "smoke",
    UnitAction.read,
    SmokeJudgement,
    wording=Wording(
        "smokes, smoke, throws smoke, throw smoke, places smoke, place smoke",
        (TARGET,),
        "F smokes C5 roll 2",
    ),
)


PLACE_CHARGE_ENTRY = EntryType(
    "place-charge",
    UnitAction.read,
    PlaceChargeJudgement,
    wording=Wording(
        "places charge, place charge, places dc, place dc, placed, is placed, places, place",
        (TARGET,),
        "F places charge C5",
    ),
)


RECOVER_ENTRY = EntryType(
    "recover",
    UnitAction.read,
    judge_recovery,
    wording=Wording(
        "recovers, recover, picks up, pick up", (Operand("weapon", Takes.UNIT),), "F recovers M roll 2"
    ),
)
