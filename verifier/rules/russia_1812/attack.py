"""Attacks: who takes part, at what odds, and what the die says."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from verifier.engine.codes import CLAIM_MISMATCH, NO_TARGET, OPEN_RULE, ROLL_MISSING
from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.evidence import Mark, Overlay, Ray
from verifier.engine.judgement import ActualValue, Judgement, claim_faults, out_of_turn, wrong_claims
from verifier.engine.owed import Outcome, OwedRoll
from verifier.engine.position import doing, ids
from verifier.engine.uncertainty import Unverified
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import Hex, adjacent, distance, hexside
from verifier.maps.codes import NOT_ADJACENT
from verifier.rules.russia_1812.codes import ATTACKED_TWICE, RIVER_ODDS
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.odds import (
    RIVER_MINIMUM,
    is_fair_ratio,
    odds_of,
    other_readings,
    rounded_ratio,
)
from verifier.rules.russia_1812.options import result_named
from verifier.rules.russia_1812.results import carry_out, effect_of
from verifier.rules.russia_1812.stacks import draw_up, split_stack_fault
from verifier.rules.russia_1812.units import Formation
from verifier.text.prose import listing, quote


class Attack(NamedTuple):
    units: tuple[str, ...]
    targets: tuple[str, ...]
    dice: tuple[int, ...]
    claims: Raw

    @classmethod
    def read(cls, raw: Raw) -> Self:
        return cls(
            names(raw["units"]), names(raw["target"]), tuple(raw.get("dice", ())), raw.get("claims", NOTHING)
        )


class AttackJudgement(Judgement):
    timed = True

    def __init__(self, game: Russia1812Game, attack: Attack) -> None:
        self.game, self.attack = game, attack
        self.actors = attackers = game.units_on_map(attack.units)
        self.targets: list[Hex] = []
        defenders = {}
        for index, name in enumerate(attack.targets):
            if (place := game.hex_named(name, ("target", index))) not in self.targets:
                self.targets.append(place)
                if units := game.position.enemies_at(place, attackers[0].side):
                    defenders[place] = units
        if not defenders:
            raise FaultError(NO_TARGET.fault(f"{self.subject}, where there is no enemy unit", ("target",)))
        self.battle, self.left_out = draw_up(game, attackers, defenders)
        self.odds = odds_of(game, self.battle, game.options)
        self.stray = out_of_turn(game, attackers, "attack", ("combat",), game.now.side)
        self.result, claimed = self._read(attack.dice, attack.claims, self._odds_truths())
        self.faults = [*self._faults(), *claimed]
        if not game.riverside.isdisjoint(defenders):
            self.faults += self._notes()

    @property
    def target_names(self) -> str:
        return listing(self.game.names[place] for place in self.targets)

    @property
    def subject(self) -> str:
        return f"{doing(self.actors, 'attack')} {self.target_names}"

    def _faults(self) -> Iterator[Fault]:
        game, battle, odds = self.game, self.battle, self.odds
        for unit in battle.attackers:
            for place in self.targets:
                if not adjacent(game.hex_of(unit), place):
                    apart = distance(game.hex_of(unit), place)
                    whence = f"{game.where(unit)}, {apart} hexes away" if apart else "inside that hex"
                    message = f"{unit.id} attacks {game.names[place]} from {whence}"
                    yield NOT_ADJACENT.fault(message, ("target",), unit=unit.id)
                    break
        if self.left_out:
            yield split_stack_fault(game, self.subject, self.left_out)
        is_fresh = game.fought.keys().isdisjoint(battle.attackers + battle.defenders)
        if not is_fresh and (repeats := list(self._repeats())):
            yield ATTACKED_TWICE.fault(f"{self.subject}, but in this phase {listing(repeats)}")
        if odds.minimum_base and odds.forbidden:
            base = (
                "" if odds.minimum_base == odds.defence else f" of the {odds.minimum_base} without the river"
            )
            message = (
                f"{self.subject} across a river at {odds.percent}% ({odds.describe()}); "
                f"{RIVER_MINIMUM}%{base} needs {odds.needed}"
            )
            yield RIVER_ODDS.fault(
                message, attack=odds.attack, defence=odds.defence, percent=odds.percent, needed=odds.needed
            )

    def _repeats(self) -> Iterator[str]:
        for attacking, units in ((True, self.battle.attackers), (False, self.battle.defenders)):
            for unit in units:
                earlier = None if unit in self.battle.fugitives else self.game.fought.get(unit)
                if earlier and (unit not in earlier.defenders) == attacking:
                    deed = "already attacked" if attacking else "was already attacked"
                    yield f"{unit.id} {deed} at entry {earlier.entry}"

    def _notes(self) -> Iterator[Fault]:
        if readings := dict(other_readings(self.game, self.battle, self.odds)):
            yield OPEN_RULE.fault(f"{self.subject}: {'; '.join(readings.values())}", options=list(readings))

    def _odds_truths(self) -> dict[str, ActualValue]:
        """The truth about each claim of the odds that is wrong."""
        odds, claims, actual_values = self.odds, self.attack.claims, {}
        if claims.get("attack", odds.attack) != odds.attack:
            actual_values["attack"] = ActualValue(odds.attack, _strengths(self.battle.attackers))
        if claims.get("defence", odds.defence) != odds.defence:
            defenders = self._counting(self.battle.defenders)
            actual_values["defence"] = ActualValue(
                odds.defence, f"{ids(defenders)}: {odds.describe_defence()}"
            )
        if "percent" in claims and odds.defence and claims["percent"] != odds.percent:
            actual_values["percent"] = ActualValue(odds.percent, odds.describe())
        if "odds" in claims and odds.defence and not is_fair_ratio(claims["odds"], odds, self.game.table):
            actual_values["odds"] = ActualValue(rounded_ratio(odds), odds.describe())
        return actual_values

    def _counting(self, defenders: Sequence[Formation]) -> list[Formation]:
        return [unit for unit in defenders if unit not in self.battle.fugitives]

    def _from_table(self, dice: tuple[int, ...]) -> ActualValue | None:
        table = self.game.table
        if not (dice and table):
            return None
        column = table.column(self.odds.percent)
        return ActualValue(
            table.rows[dice[0] - 1][column], f"a roll of {dice[0]} on the {table.columns[column]}% column"
        )

    def _read(
        self, dice: tuple[int, ...], claims: Raw, actual_values: dict[str, ActualValue]
    ) -> tuple[str | None, list[Fault]]:
        """The result to play; and the faults of the claims, held to the table and to the other truths."""
        table = self.game.table
        if dice and table and not actual_values and "result" not in claims:
            return table.rows[dice[0] - 1][table.column(self.odds.percent)], []
        faults = []
        result = result_named(claims["result"]) if "result" in claims else None
        stated = {**claims, "result": result} if result else claims
        if rolled := self._from_table(dice):
            if result == "-" and rolled.value in ("Dr", "Drs") and self._all_in_fortresses():
                result = None  # the claim gives the effect rightly
            else:
                actual_values["result"] = rolled
            result = result or str(rolled.value)
        elif result and not dice and (impossible := self._impossible(result)):
            faults.append(impossible)
            result = None
        elif result and not dice:
            message = f'{self.subject}: "{result}" is claimed with no die, and is played on trust'
            faults.append(ROLL_MISSING.fault(message, ("claims", "result")))
        if wrong := wrong_claims(stated, actual_values):
            faults += claim_faults(self.subject, stated, actual_values, wrong)
        return result, faults

    def _impossible(self, result: str) -> Fault | None:
        """The fault of a claim that no die gives."""
        table = self.game.table
        if table is None:
            return None
        column = table.column(self.odds.percent)
        possible = list(dict.fromkeys(row[column] for row in table.rows))
        is_spared = self._all_in_fortresses() and ("Dr" in possible or "Drs" in possible)
        if result in possible or (result == "-" and is_spared):
            return None
        message = (
            f'{self.subject}: "{result}" is claimed with no die, and is not played: the '
            f"{table.columns[column]}% column has only {listing(map(quote, possible))}"
        )
        return CLAIM_MISMATCH.fault(
            message, ("claims", "result"), claimed={"result": result}, actual={"result": possible}
        )

    def _all_in_fortresses(self) -> bool:
        return all(defence.fortress for defence in self.odds.hexes)

    def _confirming_roll(self, dice: tuple[int, ...], claims: Raw) -> Outcome:
        """The die for a result that was claimed without one. That result has been played, and stands."""
        _, faults = self._read(dice, {"result": self.result}, {})
        faults = [fault._replace(at=("dice",)) for fault in faults] or self._read(dice, claims, {})[1]
        return Outcome(faults, self._working(dice, self.result), self._confirm)

    def _unrolled_claim(self, result: str) -> Unverified:
        return Unverified(self.battle.entry, self.actors[0].side, f"{result} is claimed, with no die")

    def _confirm(self) -> None:
        if self.game.table and self.result:
            self.game.uncertainty.confirm(self._unrolled_claim(self.result))

    def _late_roll(self, dice: tuple[int, ...], claims: Raw) -> Outcome:
        if self.game.vacated:  # some defenders may have retreated before combat
            self.odds = odds_of(self.game, self.battle, self.game.options)
        result, faults = self._read(dice, claims, {})
        return Outcome(faults, self._working(dice, result), lambda: self._conclude(result))

    def _working(self, dice: tuple[int, ...], result: str | None) -> str:
        if rolled := self._from_table(dice):
            working = f'{rolled.working} gives "{rolled.value}"'
        else:
            working = (
                f"the roll is {dice[0]}, but the scenario has no combat table" if dice else "no die is given"
            )
        if result is None:
            return working
        played = "" if rolled and rolled.value == result else f'; "{result}" is played'
        return f"{working}{played}: {effect_of(self.game, self.odds, result)}"

    def apply(self) -> None:
        game, battle = self.game, self.battle
        game.close_accounts(battle.attackers, moving=False)
        if len(battle.defenders_by_hex) < len(self.targets):
            game.uncertainty.leave_unchecked(
                "target hexes with no enemy unit in them, which were left out of the attack"
            )
        for unit in (*battle.attackers, *battle.followers, *battle.defenders):
            game.fought[unit] = unit.battle = battle
        game.followers += battle.followers
        game.left_out.update(self.left_out)
        if not self.odds.defence and ("percent" in self.attack.claims or "odds" in self.attack.claims):
            game.uncertainty.leave_unchecked("odds or a percentage claimed against a defence of 0")
        if self.attack.dice:
            self._conclude(self.result)
        elif self.result:
            claim = self._unrolled_claim(self.result)
            game.uncertainty.take_on_trust(claim.why, claim.side)
            game.unrolled.append(self._roll(self._confirming_roll))
            carry_out(game, battle, self.result)
        elif "result" in self.attack.claims:  # no die gives it; one finding covers what follows from it
            battle.unreadable = True
            game.unrolled.append(self._roll(self._late_roll))
        else:
            battle.ticket = game.owed.add_roll(self._roll(self._late_roll))

    def _conclude(self, result: str | None) -> None:
        """The die has been rolled."""
        game, battle = self.game, self.battle
        if game.table is None:
            what = f"{result} is claimed" if result else "the attack has no result"
            game.uncertainty.take_on_trust(
                f"{what}, and the scenario has no combat table", self.actors[0].side
            )
        battle.unreadable = result is None
        if result:
            carry_out(game, battle, result)

    def _roll(self, read: Callable[[tuple[int, ...], Raw], Outcome]) -> OwedRoll:
        battle = self.battle
        return OwedRoll(
            battle.entry,
            battle.attackers[0].side,
            (*battle.attackers, *battle.defenders),
            ("attack", "combat"),
            1,
            "combat",
            f"the attack of {ids(battle.attackers)} on {self.target_names}",
            read,
        )

    def evidence(self) -> Iterator[Overlay]:
        game, odds = self.game, self.odds
        for post in dict.fromkeys(map(game.hex_of, self.battle.attackers)):
            for place in self.targets:
                yield Ray("attack", post, place)
                if game.across_river(post, place):
                    side = hexside(post, place)
                    how = "by a bridge" if place in game.bridges.get(post, ()) else "with no bridge"
                    yield Mark("crossing", side, words=f"the attack crosses the river here, {how}")
        sums = [odds.describe() + (f" is {odds.percent}%" if odds.defence else "")]
        sums += [f"the river needs {odds.needed} ({RIVER_MINIMUM}%)"] * bool(odds.minimum_base)
        yield Mark("sum", self.targets[0], "\n".join(sums))

    def workings(self) -> Iterator[str]:
        game, odds = self.game, self.odds
        yield self.subject
        yield f"attack: {_strengths(self.battle.attackers)} = {odds.attack}"
        if idle := [unit for unit in self.actors if unit not in self.battle.attackers]:
            yield f"{doing(idle, 'change')} nothing, with neither strength nor bonus"
        for place in self.targets:
            if place not in self.battle.defenders_by_hex:
                yield f"{game.names[place]} holds no enemy unit, and is left out"
        for defence in odds.hexes:
            causes = ["a fortress"] * defence.fortress + ["a river"] * defence.river
            strengths = _strengths(self._counting(self.battle.defenders_by_hex[defence.hex]))
            yield f"defence of {game.names[defence.hex]}: {strengths} = {defence.describe()}" + (
                f", for {listing(causes)}" if causes else ""
            )
        if self.battle.fugitives:
            yield f"{doing(self.battle.fugitives, 'add')} nothing, having retreated there in this phase"
        if odds.percent is None:
            yield "against a defence of 0, no minimum applies and the last column does"
        else:
            yield f"percent: 100 x {odds.attack} / {odds.defence} = {odds.percent}, rounded down"
        if odds.minimum_base:
            yield f"river minimum: {RIVER_MINIMUM}% of {odds.minimum_base} needs an attack of {odds.needed}"
        yield self._working(self.attack.dice, self.result)


def _strengths(units: Sequence[Formation]) -> str:
    terms = []
    for unit in units:
        if unit.strength or not unit.bonus:
            terms.append(f"{unit.strength} ({unit.id})")
        if unit.bonus:
            terms.append(f"{unit.bonus} ({unit.id}'s bonus)")
    return " + ".join(terms)
