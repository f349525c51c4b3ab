"""Weapons changing hands, and being mended or destroyed."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from verifier.engine.conditions import first_breach
from verifier.engine.dice_roll import Dice, Results, RollReading
from verifier.engine.entries import NOTHING
from verifier.engine.entry_types import CARRIED, EntryType, Operand, Takes, Wording
from verifier.engine.game import Game
from verifier.engine.judgement import Judgement, out_of_turn
from verifier.engine.owed import Outcome
from verifier.engine.position import GOOD_ORDER, doing
from verifier.rules.starter_kit.codes import cannot
from verifier.rules.starter_kit.dice_roll import PASS_OR_FAIL, StarterKitRoll, sum_text, total, words
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.fire.group import FireGroup, usage_of
from verifier.rules.starter_kit.fire.kinds import ATTACKS
from verifier.rules.starter_kit.fire.markers import mark_fired, mark_firers
from verifier.rules.starter_kit.fire.rate_of_fire import rates_of
from verifier.rules.starter_kit.movement.infantry import leader_overload
from verifier.rules.starter_kit.rally.order import (
    RallyStep,
    busy,
    record_step,
    step_order_faults,
    take_action,
)
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.ability import unable
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import presume
from verifier.rules.starter_kit.state.uncertainty import RECOVERY, WEAPON_DOUBTS, Doubt
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Infantry, Piece, Weapon, carrier_of, weapons_in

_RECOVERS_ON = 5
_RUINS_ON = 6


def _holder_bar(game: StarterKitGame, weapon: Piece) -> str | None:
    if not weapon.is_weapon:
        return "it is not a weapon"
    if (holder := game.weapons.holder_of(weapon)) is None:
        return "nobody has it"
    return unable(game, holder) and f"its holder, {holder.id}, is not in Good Order"


def recovery_bar(game: StarterKitGame, unit: Piece, weapon: Piece) -> str | None:
    if not (unit.is_infantry and isinstance(weapon, Weapon)):
        return "only infantry recovers, and only weapons"
    if weapon.hex != unit.hex:
        finder = game.uncertainty.possible_holder(weapon)  # who may have taken it away, and fallen
        if not (finder and finder.is_lost and finder.last_hex == unit.hex):
            return f"it is in {game.where(weapon)}, not in {game.where(unit)}"
    if weapon.carrier and not game.uncertainty.is_state_unknown(weapon.carrier):
        return f"{weapon.carrier.id} has it"
    return "it has been placed" if weapon in game.weapons.charges else None


class Recovery(StarterKitRoll):
    dice = 1
    purposes = (RECOVERY, "recover")

    def __init__(self, game: StarterKitGame, unit: Piece, weapon: Piece) -> None:
        super().__init__(game, [unit], f"the attempt of {unit.id} to recover {weapon.id}")
        self.affects = [weapon]
        self.exhausted = Marker.CX in unit.marks

    def read(self, dice: Dice) -> RollReading:
        terms = [(int(self.exhausted), "CX")]
        result = "pass" if dice[0] + total(terms) <= _RECOVERS_ON else "fail"
        return RollReading((result,), f"{sum_text(dice, terms)}; {_RECOVERS_ON} or less succeeds: {result}")

    def play(self, dice: Dice, results: Results) -> None:
        (unit,), (weapon,) = self.units, self.affects
        on_map = unit.hex is not None and weapon.hex is not None
        if "pass" in results and isinstance(unit, Infantry) and isinstance(weapon, Weapon) and on_map:
            self.game.weapons.hand_over(weapon, unit)
            self.game.phase.done[weapon, "recovered"] = self.entry

    def lapse(self) -> None:
        (unit,), (weapon,) = self.units, self.affects
        if unit.is_infantry and weapon.is_weapon:
            self.game.uncertainty.doubt_holder(weapon, unit)
        super().lapse()


class Repair(StarterKitRoll):
    dice = 1
    purposes = ("repair",)
    claimable: ClassVar = words(**PASS_OR_FAIL, eliminated="destroyed") | {"repaired": "pass"}

    def __init__(self, game: StarterKitGame, weapon: Piece) -> None:
        super().__init__(game, [weapon], f"the repair of {weapon.id}")

    def read(self, dice: Dice) -> RollReading:
        number = self.units[0].counter.repair
        results = (
            ("pass",) if dice[0] <= number else ("eliminated", "fail") if dice[0] == _RUINS_ON else ("fail",)
        )
        return RollReading(
            results, f"{dice[0]}; {number} or less repairs it, and {_RUINS_ON} ruins it: {results[0]}"
        )

    def play(self, dice: Dice, results: Results) -> None:
        if "pass" in results:
            self.game.position.unmark(self.units[0], Marker.MALFUNCTIONED)
        elif "eliminated" in results and self.units[0].is_weapon:
            self.game.eliminate(self.units)

    def lapse(self) -> None:
        if (weapon := self.units[0]).is_weapon:
            self.game.uncertainty.doubt([weapon], Doubt.REPAIRED)
        super().lapse()


class _Handling(Judgement):
    """Something done with weapons."""

    timed = True
    verb: str
    step: RallyStep | None = None
    outcomes: Sequence[Outcome] = ()

    def __init__(
        self, game: StarterKitGame, entry: UnitAction, phases: tuple[str, ...], side: str | None
    ) -> None:
        self.game = game
        self.actors = self.weapons = game.units_on_map(entry.units)
        self.holders = list(dict.fromkeys(filter(None, map(game.weapons.holder_of, self.weapons))))
        # One that may have been captured belongs to whoever would then have it.
        timed = [
            weapon if carrier_of(weapon) else game.weapons.holder_of(weapon) or weapon
            for weapon in self.weapons
        ]
        self.stray = out_of_turn(game, timed, f"be {self.verb}", phases, side)
        self.faults = [
            fault for weapon in self.weapons if (fault := cannot(weapon, f"be {self.verb}", self.bar(weapon)))
        ]
        if self.step and not self.faults:
            self.faults = list(step_order_faults(game, self.holders, self.step))

    def bar(self, weapon: Piece) -> str | None:
        return _holder_bar(self.game, weapon)

    def apply(self) -> None:
        for weapon in self.weapons:
            self.game.weapons.take_up(weapon)
        if self.step:
            record_step(self.game, self.holders, self.step)
        self.play()

    def play(self) -> None:
        raise NotImplementedError

    def workings(self) -> Iterator[str]:
        yield from (outcome.working for outcome in self.outcomes)
        if not self.outcomes:
            yield f"{doing(self.weapons, 'are', 'is')} {self.verb}"


class DropJudgement(_Handling):
    verb = "dropped"

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        routing = game.now.phase == Phase.ROUT
        super().__init__(
            game, entry, (Phase.MOVEMENT, Phase.ADVANCE, Phase.ROUT), None if routing else game.now.side
        )

    def bar(self, weapon: Piece) -> str | None:
        if self.game.now.phase != Phase.ROUT or (holder := carrier_of(weapon)) is None:
            return super().bar(weapon)
        if holder.can_lead and leader_overload(holder):  # so that he can go along with a rout
            return None
        load = sum(each.counter.portage for each in holder.weapons)
        if (holder.is_broken and load > holder.portage_capacity) or self.game.uncertainty.is_state_unknown(
            holder
        ):
            return None
        return "in the rout phase only a broken unit drops weapons, and only if they are too heavy for it"

    def overtaken(self, game: Game[Piece]) -> Sequence[int]:
        """A shot at the holder of a flamethrower falls harder, so that roll comes before the drop."""
        holders = [
            weapon.carrier for weapon in weapons_in(self.weapons) if weapon.kind == Kind.FT and weapon.carrier
        ]
        return game.owed.tickets_concerning([*self.weapons, *holders])

    def play(self) -> None:
        for weapon in weapons_in(self.weapons):
            self.game.weapons.hand_over(weapon, None)


class TransferJudgement(_Handling):
    verb = "handed over"
    step = RallyStep.TRANSFER

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        (self.receiver,) = game.units_on_map(entry.others, "receiver")
        super().__init__(
            game,
            entry,
            (Phase.RALLY, Phase.ADVANCE),
            game.now.side if game.now.phase == Phase.ADVANCE else None,
        )

    def bar(self, weapon: Piece) -> str | None:
        game, receiver, holder = self.game, self.receiver, self.game.weapons.holder_of(weapon)
        if (why := super().bar(weapon)) or holder is None:
            return why
        if not receiver.is_infantry or receiver.side != holder.side or receiver.hex != holder.hex:
            return f"{receiver.id} is not {holder.side} infantry in {game.where(holder)}"
        if unable(game, receiver):
            return f"{receiver.id} is not in Good Order"
        if recovered := game.phase.done.get((weapon, "recovered")):
            return f"it was only just recovered (entry {recovered})"
        return busy(game, holder, "a transfer") or busy(game, receiver, "a transfer")

    def play(self) -> None:
        game = self.game
        if any((unit, "advance") in game.phase.done for unit in (*self.holders, self.receiver)):
            game.uncertainty.take_on_trust("a weapon changes hands after an advance")
        presume(game, [*self.holders, self.receiver], GOOD_ORDER)
        take_action(game, [*self.holders, self.receiver], "a transfer")
        for weapon in self.weapons:
            if isinstance(weapon, Weapon) and isinstance(self.receiver, Infantry):
                game.weapons.hand_over(weapon, self.receiver)


class RepairJudgement(_Handling):
    verb = "repaired"
    step = RallyStep.REPAIR

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        super().__init__(game, entry, (Phase.RALLY,), None)
        first, *others = (Repair(game, weapon) for weapon in self.weapons)
        self.outcomes = [
            first.attempt(entry.dice, entry.claims),
            *(each.attempt((), NOTHING) for each in others),
        ]
        self.faults = [*self.faults, *self.outcomes[0].faults]

    def bar(self, weapon: Piece) -> str | None:
        if (why := super().bar(weapon)) or (holder := self.game.weapons.holder_of(weapon)) is None:
            return why
        if Marker.MALFUNCTIONED not in weapon.marks and not self.game.uncertainty.may_be(
            weapon, Doubt.MALFUNCTIONED
        ):
            return "it has not malfunctioned"
        if isinstance(weapon, Weapon) and weapon.home != holder.side:
            return "it is captured"
        if earlier := self.game.phase.done.get((weapon, "repair")):
            return f"that was already tried, at entry {earlier}"
        return busy(self.game, holder, "a repair")

    def play(self) -> None:
        game = self.game
        presume(game, self.holders, GOOD_ORDER)
        take_action(game, self.holders, "a repair")
        for weapon, outcome in zip(self.weapons, self.outcomes, strict=True):
            game.phase.done[weapon, "repair"] = game.entry
            if game.uncertainty.may_be(weapon, *WEAPON_DOUBTS):
                game.uncertainty.resolve(weapon)
                game.position.mark(weapon, Marker.MALFUNCTIONED)
            outcome.apply()


class DestroyJudgement(_Handling):
    verb = "destroyed"

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        now = game.now
        side = game.opponent(now.side) if now.phase == Phase.DEFENSIVE_FIRE else now.side
        weapons = game.units_on_map(entry.units)
        self.group = FireGroup(game, weapons, game.hex_of(weapons[0]))
        super().__init__(game, entry, (Phase.PREP_FIRE, Phase.DEFENSIVE_FIRE), side)

    def bar(self, weapon: Piece) -> str | None:
        if why := super().bar(weapon):
            return why
        firer = next((firer for firer in self.group.firers if firer.piece is weapon), None)
        breach = first_breach(ATTACKS[weapon.kind].shots_left, self.group, firer) if firer else None
        return f"that counts as firing it, and {breach.reason}" if breach else None

    def play(self) -> None:
        game = self.game
        presume(game, self.holders, GOOD_ORDER)
        if not self.stray:
            mark_firers(self.group, rates_of(self.group))
        for weapon in self.weapons if game.now.phase == Phase.PREP_FIRE and not self.stray else ():
            if weapon.kind == Kind.DC and (holder := carrier_of(weapon)):  # setting one off would mark nobody
                game.turn.usage.setdefault(holder, usage_of(game, holder)).weapons.append(weapon)
                mark_fired(game, holder, Marker.PREP_FIRE)
        game.eliminate([weapon for weapon in self.weapons if weapon.is_weapon])


class RecoveryJudgement(Judgement):
    """In the rally phase. In the movement phase it is part of a move."""

    timed = True

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        self.game = game
        self.actors = game.units_on_map(entry.units)
        self.unit, (weapon,) = self.actors[0], game.units_on_map(entry.others, "weapon")
        self.stray = out_of_turn(game, self.actors, "recover a weapon", (Phase.RALLY, Phase.MOVEMENT), None)
        self.outcome = Recovery(game, self.unit, weapon).attempt(entry.dice, entry.claims)
        why = unable(game, self.unit) or recovery_bar(game, self.unit, weapon) or busy(game, self.unit)
        self.faults = [*filter(None, [cannot(self.unit, f"recover {weapon.id}", why)]), *self.outcome.faults]
        if not why:
            self.faults += step_order_faults(game, [self.unit], RallyStep.RECOVERY)

    def apply(self) -> None:
        presume(self.game, [self.unit], GOOD_ORDER)
        take_action(self.game, [self.unit], "a recovery")
        record_step(self.game, [self.unit], RallyStep.RECOVERY)
        self.outcome.apply()

    def workings(self) -> list[str]:
        return [self.outcome.working]


REPAIR_ENTRY = EntryType(
    "repair",
    UnitAction.read,
    RepairJudgement,
    wording=Wording("repaired, repair, repairs", (CARRIED,)),
)


TRANSFER_ENTRY = EntryType(
    "transfer",
    UnitAction.read,
    TransferJudgement,
    wording=Wording(
        "transferred, is transferred, transfer, transfers, gives, give, hands",
        (CARRIED, Operand("receiver", Takes.UNIT, "to", written_lead="to")),
        "M transferred to G",
    ),
)


DROP_ENTRY = EntryType(
    "drop",
    UnitAction.read,
    DropJudgement,
    wording=Wording("dropped, is dropped, are dropped, drop, drops", (CARRIED,)),
)


DESTROY_ENTRY = EntryType(
    "destroy",
    UnitAction.read,
    DestroyJudgement,
    wording=Wording("destroyed, is destroyed, destroy, destroys", (CARRIED,)),
)
