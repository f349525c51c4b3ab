"""All that follows from one attack on one hex: casualties, morale checks, and then leader loss."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.engine.owed import Outcome
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit import harm
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import MAY_BE_PINNED, Piece
from verifier.rules.starter_kit.throws import (
    MORALE_WORDS,
    PASS_OR_FAIL,
    Dice,
    Reading,
    Results,
    Term,
    Throw,
    sum_text,
    total,
)
from verifier.rules.starter_kit.wounds import Wound

_WORST_ROLL = 12


class Scene(NamedTuple):
    """Where an attack falls."""

    place: Hex
    movers: Sequence[Piece] = ()  # if it is on a moving stack, which may have been played on beyond the hex
    halt: Callable[[Piece], None] = lambda unit: None  # brings a mover that is stopped back to the hex
    then: Callable[[], None] = lambda: None  # once every roll is made


class _Fall(NamedTuple):
    """A leader as he was before the attack."""

    morale: int
    leadership: int


class Aftermath:
    """Counts the rolls that are still open. Whoever makes one calls `release` when done with it."""

    def __init__(self, game: Firefight, scene: Scene, *, leader_loss: bool = True) -> None:
        self.game, self.scene = game, scene
        self._leader_loss = leader_loss
        self._open = 1
        self._fallen: dict[Piece, _Fall] = {}
        self.checking: list[Piece] = []  # leaders whose own checks or wounds are still owed
        self.held_back: list[tuple[Check, Dice, Raw]] = []  # made before those, and turning on them

    def hold(self) -> None:
        self._open += 1

    def release(self) -> None:
        self._open -= 1
        if self._open:
            return
        fallen, self._fallen = self._fallen, {}
        if not (fallen and self._leader_loss):
            self.scene.then()
            return
        self.hold()
        for leader, fall in fallen.items():
            self._check_for_loss_of(leader, fall)
        self.release()

    def rolled_for(self, unit: Piece) -> None:
        """Its check or wound is over, so the checks that waited for that can be played."""
        if unit in self.checking:
            self.checking.remove(unit)
            held, self.held_back = self.held_back, []
            for check, dice, claims in held:
                check.outcome(dice, claims).apply()
        self.release()

    def company(self) -> list[Piece]:
        everyone = dict.fromkeys([*self.game.position.at(self.scene.place), *self.scene.movers])
        return [unit for unit in everyone if unit.is_infantry and not unit.is_lost]

    def _check_for_loss_of(self, leader: Piece, fall: _Fall) -> None:
        with_broken = leader.is_lost and self.game.options.get("leader_loss_for_broken", True)
        shaken = [
            unit
            for unit in self.company()
            if unit.side == leader.side
            and unit is not leader
            and unit.morale < fall.morale
            and (with_broken or not unit.is_broken)
            and (unit in self.scene.movers or not self.scene.movers)
        ]
        drm = (max(0, -fall.leadership), f"for the loss of {leader.id}")
        if leader.is_lost:
            self.morale_checks(shaken, "leader loss check", drm)
        elif leader.is_broken:
            self.pin_checks(shaken, "leader loss task check", drm)

    def morale_checks(self, units: Sequence[Piece], name: str, drm: Term, dice: Dice = ()) -> None:
        """With `dice`, every unit is judged on that one roll."""
        self._start([MoraleCheck(self, unit, name, drm) for unit in _in_checking_order(units)], dice)

    def pin_checks(self, units: Sequence[Piece], name: str, drm: Term) -> None:
        liable = [unit for unit in _in_checking_order(units) if not (unit.is_broken or unit.is_pinned)]
        self._start([PinCheck(self, unit, name, drm) for unit in liable], ())

    def _start(self, checks: Sequence["Check"], dice: Dice) -> None:
        for check in checks:
            self.hold()
            if check.unit.is_leader:
                self.checking.append(check.unit)
            if dice:
                check.outcome(dice, NOTHING).apply()
            else:
                check.owe()

    def _stop(self, unit: Piece) -> None:
        self.scene.halt(unit)
        if unit.is_leader:
            self._fallen.setdefault(unit, _Fall(unit.morale, unit.leadership))

    def pin(self, unit: Piece) -> None:
        self.scene.halt(unit)
        harm.pin(self.game, unit)

    def break_unit(self, unit: Piece) -> None:
        self._stop(unit)
        harm.break_unit(self.game, unit)

    def kill(self, unit: Piece) -> None:
        self._stop(unit)
        harm.kill(self.game, unit)

    def reduce(self, unit: Piece) -> None:
        """Casualty reduction."""
        if unit.is_lost:
            return
        if unit.is_leader:
            self.hold()
            self.checking.append(unit)
            Wound(self.game, unit, self.kill, self.rolled_for).owe()
        elif unit.kind == "squad":
            harm.halve(self.game, unit)
        else:
            self.kill(unit)


def _in_checking_order(units: Sequence[Piece]) -> list[Piece]:
    """Leaders first, the best of them first."""
    alive = [unit for unit in units if not unit.is_lost]
    return sorted(alive, key=lambda unit: (0, -unit.morale, unit.leadership) if unit.is_leader else (1, 0, 0))


class Check(Throw):
    """A roll against one unit's morale, which a steadier leader in its hex helps."""

    claimable: ClassVar = MORALE_WORDS

    def __init__(self, aftermath: Aftermath, unit: Piece, name: str, drm: Term) -> None:
        game = aftermath.game
        super().__init__(game, [unit], f"the {name} of {unit.id} in {game.names[aftermath.scene.place]}")
        self.aftermath, self.unit, self.drm = aftermath, unit, drm

    def helpers(self) -> list[Piece]:
        unit = self.unit
        return [
            leader
            for leader in self.aftermath.company()
            if leader.can_lead
            and leader.side == unit.side
            and leader.leadership < 0
            and (leader.morale > unit.morale or not unit.is_leader)
        ]

    def is_uncertain(self) -> bool:
        return any(unit.doubts for unit in (self.unit, *self.helpers()))

    def read(self, dice: Dice) -> Reading:
        return self._read_with(dice, self.helpers())

    def _read_with(self, dice: Dice, helpers: Sequence[Piece]) -> Reading:
        terms = [self.drm]
        if helpers:
            best = min(helpers, key=lambda leader: leader.leadership)
            terms.append((best.leadership, f"leader {best.id}"))
        original = sum(dice)
        final = original + total(terms)
        results = self.results(original, final)

        def working() -> str:
            morale = f"{'broken ' * self.unit.is_broken}morale {self.unit.morale}"
            effects = ", ".join(word for word in results if word not in PASS_OR_FAIL) or "pass"
            return (
                f"{sum_text(dice, terms)} against {morale}: {effects}{self.remarks(results, original, final)}"
            )

        return Reading(results, working)

    def remarks(self, results: Results, original: int, final: int) -> str:
        return ""

    def results(self, original: int, final: int) -> Results:
        raise NotImplementedError

    def outcome(self, dice: Dice, claims: Raw) -> Outcome:
        if not self._waits_for_leader(dice, claims):
            return super().outcome(dice, claims)

        def hold_back() -> None:
            if "result" in claims:
                self.game.not_checked("the result claimed for a check made before its leader's")
            self.aftermath.held_back.append((self, dice, claims))

        return Outcome((), "the result turns on a leader's own roll, and waits for it", hold_back)

    def _waits_for_leader(self, dice: Dice, claims: Raw) -> bool:
        checking = self.aftermath.checking
        if not checking:
            return False
        helpers = self.helpers()
        certain = [leader for leader in helpers if leader not in checking]
        if certain == helpers:
            return False
        claim = self.claimed(claims.get("result", ""))
        best, worst = (self._read_with(dice, each).results for each in (helpers, certain))
        # A claim that is wrong whatever becomes of him need not wait. Less help may mean a pin.
        between = ("pinned",) if "pass" in best and "fail" in worst else ()
        return best != worst and claim in (None, *best, *worst, *between)

    def lapse(self) -> None:
        self.game.cast_doubt(self.units)
        self.finish()

    def finish(self) -> None:
        self.aftermath.rolled_for(self.unit)


class PinCheck(Check):
    purposes = ("ptc", "pin", "morale", "lltc", "leader-loss")

    def results(self, original: int, final: int) -> Results:
        return ("pinned", "fail") if final > self.unit.morale and not self.unit.is_broken else ("pass",)

    def play(self, dice: Dice, results: Results) -> None:
        if "pass" not in results and not (self.unit.is_broken or self.unit.is_lost):
            self.aftermath.pin(self.unit)

    def lapse(self) -> None:
        self.game.cast_doubt(self.units, MAY_BE_PINNED)
        self.finish()


class MoraleCheck(Check):
    purposes: ClassVar[tuple[str, ...]] = ("morale", "mc", "nmc", "morale-check", "llmc", "leader-loss")

    def results(self, original: int, final: int) -> Results:
        unit = self.unit
        reduction = ("reduced",) if unit.kind in ("squad", "leader") else ("eliminated", "reduced")
        if original < _WORST_ROLL and final <= unit.morale:
            return ("pinned", "pass") if final == unit.morale and not unit.is_broken else ("pass",)
        if unit.is_broken:
            return ("eliminated", "fail") if original == _WORST_ROLL else (*reduction, "fail")
        if original == _WORST_ROLL and "eliminated" in reduction:
            return (*reduction, "broken", "fail")
        elr = self.game.elr.get(unit.side)
        replaced = elr is not None and final - unit.morale > elr and unit.counter.replacement is not None
        return ("broken", *reduction * (original == _WORST_ROLL), *["replaced"] * replaced, "fail")

    def remarks(self, results: Results, original: int, final: int) -> str:
        remarks = [f"an original {_WORST_ROLL}"] * (original == _WORST_ROLL)
        if results[0] == "broken" and (elr := self.game.elr.get(self.unit.side)) is not None:
            remarks.append(f"it fails by {final - self.unit.morale}, and the ELR is {elr}")
            remarks += ["it is never replaced"] * (self.unit.counter.replacement is None)
        return f" ({'; '.join(remarks)})" if remarks else ""

    def play(self, dice: Dice, results: Results) -> None:
        unit, aftermath = self.unit, self.aftermath
        if unit.is_lost or results == ("pass",):
            return
        if "eliminated" in results:
            aftermath.kill(unit)
        elif "pinned" in results:
            aftermath.pin(unit)
        elif unit.is_broken:
            if results != ("broken",):
                aftermath.reduce(unit)
        else:
            aftermath.break_unit(unit)
            if "replaced" in results:
                harm.replace(self.game, unit)
            if "reduced" in results:
                aftermath.reduce(unit)
