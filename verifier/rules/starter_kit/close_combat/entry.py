"""A close combat entry."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_TARGET, NOT_STACKED, UNKNOWN_UNIT
from verifier.engine.entries import Raw
from verifier.engine.entry_types import EntryType, Operand, Role, Takes, Wording
from verifier.engine.game import Game
from verifier.engine.judgement import ActualValue, Judgement, claim_faults, out_of_turn, wrong_claims
from verifier.engine.position import GOOD_ORDER, doing, ids
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.close_combat.ambush import AMBUSH, new_brawl
from verifier.rules.starter_kit.close_combat.attack import CloseCombatRoll
from verifier.rules.starter_kit.close_combat.declarations import leader_faults, order_faults, pre_emptions
from verifier.rules.starter_kit.close_combat.odds import column_named
from verifier.rules.starter_kit.codes import OUT_OF_ORDER, cannot, not_modelled
from verifier.rules.starter_kit.dice_roll import terms_text, total
from verifier.rules.starter_kit.entries import UnitAction
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.presumptions import cast_doubt, presume
from verifier.rules.starter_kit.state.records import Declaration
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.spelling import trimmed


class CloseCombatJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: UnitAction) -> None:
        self.game = game
        self.actors = self.attackers = self._fighters(entry.units, "units")
        place, side = self._hex_of(self.attackers[0]), self.attackers[0].side
        self.combat = game.phase.close_combats.get(place) or new_brawl(game, place)
        dead = next((unit for unit in self.attackers if unit.is_lost), None)
        if dead and self.combat.ambusher not in (None, side):
            message = (
                f"{dead.id} was eliminated at entry {dead.eliminated_at}, in an ambush; only survivors reply"
            )
            raise FaultError(UNKNOWN_UNIT.fault(message, ("units",), unit=dead.id))
        self.defenders = self._fighters(entry.others, "defenders")
        if absent := [unit for unit in self.defenders if unit.side == side or self._hex_of(unit) != place]:
            message = (
                f"{doing(self.attackers, 'attack')} in {game.names[place]}, but "
                f"{doing(absent, 'are not enemies', 'is not an enemy')} in that hex"
            )
            raise FaultError(NO_TARGET.fault(message, ("defenders",)))
        self.stray = out_of_turn(game, self.attackers, "fight in close combat", (Phase.CLOSE_COMBAT,), None)
        self.vehicles = [unit for unit in (*self.attackers, *self.defenders) if unit.is_vehicle]
        self.faults = faults = [fault for fault in self._faults() if fault]
        self.declaration = Declaration(game.entry, self.attackers, self.defenders)
        if not (faults or self.vehicles):
            faults += (*leader_faults(self.combat, self.declaration), *order_faults(game, self.combat, side))
        if game.is_authored:
            for why in pre_emptions(game, self.combat, self.declaration):
                game.uncertainty.give_benefit(why)
        if self.vehicles:
            faults.append(not_modelled(f"close combat with a vehicle ({ids(self.vehicles)})"))
            return
        self.assault = CloseCombatRoll(game, self.combat, self.attackers, self.defenders)
        self.outcome = self.assault.attempt(entry.dice, entry.claims)
        faults += (*self._claim_faults(entry.claims), *self.outcome.faults)

    def _fighters(self, names: Sequence[str], key: str) -> list[Piece]:
        """Those killed in this phase still take part. Weapons do not."""
        game = self.game
        units = game.units_named(names, key, eliminated=True)
        for unit in units:
            combat = (
                game.phase.close_combats.get(unit.last_hex)
                if unit.is_lost and unit.last_hex is not None
                else None
            )
            if unit.hex is None and not (combat and unit in combat.before):
                game.units_on_map([unit.id], key)
        if fighters := [unit for unit in units if not unit.is_weapon]:
            return fighters
        raise FaultError(NO_TARGET.fault(f"weapons take no part in close combat: {ids(units)}", (key,)))

    def _hex_of(self, unit: Piece) -> Hex:
        place = unit.last_hex if unit.hex is None else unit.hex
        assert place is not None
        return place

    def overtaken(self, game: Game[Piece]) -> list[int]:
        """Only the rolls for ambush come first: what the enemy's attack left owed can wait."""
        tickets = game.owed.tickets_concerning([*self.attackers, *self.defenders])
        return [ticket for ticket in tickets if AMBUSH in game.owed.rolls[ticket].purposes]

    def _faults(self) -> Iterator[Fault | None]:
        game, combat, side = self.game, self.combat, self.attackers[0].side
        for unit in self.attackers:
            if unit.side != side or self._hex_of(unit) != combat.place:
                message = f"{unit.id} attacks in {game.names[combat.place]}, but is no {side} unit there"
                yield NOT_STACKED.fault(message, ("units",))
            elif unit in combat.attacking:
                yield cannot(unit, "attack", f"it has already attacked, at entry {combat.attacking[unit]}")
            elif combat.before[unit].broken if unit in combat.before else unit.is_broken:
                yield cannot(
                    unit, "attack", None if game.uncertainty.may_be(unit, Doubt.RALLIED) else "it is broken"
                )
        for unit in self.defenders:
            if unit in combat.attacked:
                yield cannot(unit, "be attacked", f"it already has been, at entry {combat.attacked[unit]}")

    def _claim_faults(self, claims: Raw) -> Iterator[Fault]:
        if not claims:
            return
        assault = self.assault
        odds, terms = assault.odds(), assault.terms()
        actual_values = {
            "odds": ActualValue(odds.name, odds.working),
            "drm": ActualValue(total(terms), terms_text(terms) or "no modifier applies"),
        }
        claimed_odds = trimmed(claims.get("odds", odds.name)).replace(" ", "").replace(":", "-")
        column = column_named(claimed_odds)
        wrong = wrong_claims(
            {**claims, "odds": odds.name if column == odds.kill_number else None}, actual_values
        )
        if "odds" in wrong and column is not None and column - odds.kill_number in assault.other_columns():
            wrong.remove("odds")
        if "drm" in wrong and claims["drm"] - total(terms) in assault.other_modifiers():
            wrong.remove("drm")
        yield from claim_faults(assault.subject, claims, actual_values, wrong)

    def apply(self) -> None:
        game, combat = self.game, self.combat
        game.phase.close_combats[combat.place] = combat
        presume(game, [unit for unit in self.attackers if unit.is_broken], GOOD_ORDER)
        combat.attacking.update(dict.fromkeys(self.attackers, game.entry))
        combat.attacked.update(dict.fromkeys(self.defenders, game.entry))
        combat.declarations.append(self.declaration)
        if combat.ambusher is None and any(fault.rule is OUT_OF_ORDER for fault in self.faults):
            combat.disorder_reported = True
        if self.vehicles:
            game.uncertainty.take_on_trust(
                f"close combat with a vehicle ({ids(self.vehicles)}) is not judged"
            )
            cast_doubt(game, [*self.attackers, *self.defenders], Doubt.HARMED, Doubt.REDUCED)
            return
        self.outcome.apply()

    def workings(self) -> Iterator[str]:
        if self.vehicles:
            yield "close combat with a vehicle is not judged"
            return
        odds = self.assault.odds().working
        yield from dict.fromkeys([self.assault.subject, odds, *self.outcome.working.splitlines()])


CLOSE_COMBAT_ENTRY = EntryType(
    "close-combat",
    UnitAction.read,
    CloseCombatJudgement,
    wording=Wording(
        "fights, fight, close combat, cc, melee, melees, attacks, attack, vs, versus, against",
        (Operand("defenders", Takes.UNIT, "with, against, vs", many=True),),
        "F fights A 3,4",
        claims=("odds", "drm", "result"),
        figures=("odds", "drm"),
    ),
    dice=2,
    roles=(Role.ATTACK,),
)
