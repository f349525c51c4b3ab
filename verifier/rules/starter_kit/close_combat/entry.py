"""A close combat entry."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NO_TARGET, NOT_STACKED, UNKNOWN_UNIT
from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.judgement import Ruling, Truth, claim_faults, out_of_turn, wrong_claims
from verifier.engine.position import GOOD_ORDER, doing, ids
from verifier.findings import Fault, FaultError
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.close_combat.ambush import AMBUSH, new_brawl
from verifier.rules.starter_kit.close_combat.attack import Assault
from verifier.rules.starter_kit.close_combat.declarations import leader_faults, order_faults, pre_emptions
from verifier.rules.starter_kit.close_combat.odds import column_named
from verifier.rules.starter_kit.codes import OUT_OF_ORDER, cannot, not_modelled
from verifier.rules.starter_kit.dice_roll import terms_text, total
from verifier.rules.starter_kit.entries import Action
from verifier.rules.starter_kit.state.game import Firefight
from verifier.rules.starter_kit.state.records import Declaration
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.pieces import Piece
from verifier.text.spelling import trimmed


class CloseCombatRuling(Ruling):
    timed = True

    def __init__(self, game: Firefight, entry: Action) -> None:
        self.game = game
        self.actors = self.attackers = self._fighters(entry.units, "units")
        place, side = self._hex_of(self.attackers[0]), self.attackers[0].side
        self.brawl = game.phase.brawls.get(place) or new_brawl(game, place)
        dead = next((unit for unit in self.attackers if unit.is_lost), None)
        if dead and self.brawl.ambusher not in (None, side):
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
        self.stray = out_of_turn(game, self.attackers, "fight in close combat", ("close-combat",), None)
        self.vehicles = [unit for unit in (*self.attackers, *self.defenders) if unit.is_vehicle]
        self.faults = faults = [fault for fault in self._faults() if fault]
        self.declaration = Declaration(game.entry, self.attackers, self.defenders)
        if not (faults or self.vehicles):
            faults += (*leader_faults(self.brawl, self.declaration), *order_faults(game, self.brawl, side))
        if game.is_authored:
            for why in pre_emptions(game, self.brawl, self.declaration):
                game.uncertainty.give_benefit(why)
        if self.vehicles:
            faults.append(not_modelled(f"close combat with a vehicle ({ids(self.vehicles)})"))
            return
        self.assault = Assault(game, self.brawl, self.attackers, self.defenders)
        self.outcome = self.assault.attempt(entry.dice, entry.claims)
        faults += (*self._claim_faults(entry.claims), *self.outcome.faults)

    def _fighters(self, names: Sequence[str], key: str) -> list[Piece]:
        """Those killed in this phase still take part. Weapons do not."""
        game = self.game
        units = game.units_named(names, key, eliminated=True)
        for unit in units:
            brawl = (
                game.phase.brawls.get(unit.last_hex) if unit.is_lost and unit.last_hex is not None else None
            )
            if unit.hex is None and not (brawl and unit in brawl.before):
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
        game, brawl, side = self.game, self.brawl, self.attackers[0].side
        for unit in self.attackers:
            if unit.side != side or self._hex_of(unit) != brawl.place:
                message = f"{unit.id} attacks in {game.names[brawl.place]}, but is no {side} unit there"
                yield NOT_STACKED.fault(message, ("units",))
            elif unit in brawl.attacking:
                yield cannot(unit, "attack", f"it has already attacked, at entry {brawl.attacking[unit]}")
            elif brawl.before[unit].broken if unit in brawl.before else unit.is_broken:
                yield cannot(
                    unit, "attack", None if game.uncertainty.may_be(unit, Doubt.RALLIED) else "it is broken"
                )
        for unit in self.defenders:
            if unit in brawl.attacked:
                yield cannot(unit, "be attacked", f"it already has been, at entry {brawl.attacked[unit]}")

    def _claim_faults(self, claims: Raw) -> Iterator[Fault]:
        if not claims:
            return
        assault = self.assault
        odds, terms = assault.odds(), assault.terms()
        truths = {
            "odds": Truth(odds.name, odds.working),
            "drm": Truth(total(terms), terms_text(terms) or "no modifier applies"),
        }
        claimed_odds = trimmed(claims.get("odds", odds.name)).replace(" ", "").replace(":", "-")
        column = column_named(claimed_odds)
        wrong = wrong_claims({**claims, "odds": odds.name if column == odds.kill_number else None}, truths)
        if "odds" in wrong and column is not None and column - odds.kill_number in assault.other_columns():
            wrong.remove("odds")
        if "drm" in wrong and claims["drm"] - total(terms) in assault.other_modifiers():
            wrong.remove("drm")
        yield from claim_faults(assault.subject, claims, truths, wrong)

    def apply(self) -> None:
        game, brawl = self.game, self.brawl
        game.phase.brawls[brawl.place] = brawl
        game.presume([unit for unit in self.attackers if unit.is_broken], GOOD_ORDER)
        brawl.attacking.update(dict.fromkeys(self.attackers, game.entry))
        brawl.attacked.update(dict.fromkeys(self.defenders, game.entry))
        brawl.declarations.append(self.declaration)
        if brawl.ambusher is None and any(fault.rule is OUT_OF_ORDER for fault in self.faults):
            brawl.disorder_reported = True
        if self.vehicles:
            game.uncertainty.take_on_trust(
                f"close combat with a vehicle ({ids(self.vehicles)}) is not judged"
            )
            game.cast_doubt([*self.attackers, *self.defenders], Doubt.HARMED, Doubt.REDUCED)
            return
        self.outcome.apply()

    def workings(self) -> Iterator[str]:
        if self.vehicles:
            yield "close combat with a vehicle is not judged"
            return
        odds = self.assault.odds().working
        yield from dict.fromkeys([self.assault.subject, odds, *self.outcome.working.splitlines()])
