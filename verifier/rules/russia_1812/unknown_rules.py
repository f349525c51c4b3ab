"""Attrition and retreat before combat. Their rules are not at hand, so both are recorded on trust."""

from collections.abc import Iterator, Sequence

from verifier.engine.codes import NOT_DUE
from verifier.engine.entries import Journey, Units
from verifier.engine.evidence import Overlay
from verifier.engine.game import Game
from verifier.engine.journey_evidence import trip_evidence
from verifier.engine.judgement import Judgement
from verifier.engine.position import doing
from verifier.engine.routes import Token, token_name
from verifier.hexes.coordinates import neighbours
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.retreat import RetreatPath, withdraw
from verifier.rules.russia_1812.units import Formation


class AttritionJudgement(Judgement):
    def __init__(self, game: Russia1812Game, entry: Units) -> None:
        self.game = game
        self.actors = self.units = game.units_on_map(entry.units)  # it takes no others (errata)
        self._summary = f"{doing(self.units, 'are', 'is')} lost to attrition"

    def apply(self) -> None:
        self.game.uncertainty.take_on_trust(f"{self._summary}, whose table is not known", self.units[0].side)
        self.game.eliminate(self.units)

    def workings(self) -> Iterator[str]:
        yield self._summary


class RetreatBeforeCombatJudgement(Judgement):
    """It needs a combat to come before, and a path. Its length and the zones that it enters go unjudged."""

    def __init__(self, game: Russia1812Game, journey: Journey) -> None:
        self.game = game
        self.actors = self.units = game.units_on_map(journey.units)
        self.mover = RetreatPath(game, self.units, into_zones=True, length=None)
        self.trip = withdraw(self.mover, journey)
        self._summary = f"{doing(self.units, 'retreat')} before combat"
        self.faults = [
            NOT_DUE.fault(f"{unit.id} retreats before combat, but {objection}", ("units",), unit=unit.id)
            for unit in self.units
            if (objection := self._objection(unit))
        ] or self.trip.faults

    def _objection(self, unit: Formation) -> str | None:
        game = self.game
        if unit.side == game.now.side:
            return f"nobody can attack it in {game.now}"
        if (battle := game.fought.get(unit)) and battle.is_fought:
            return f"the attack of entry {battle.entry} on it has been fought"
        if game.enemy_posts[unit.side].isdisjoint(neighbours(game.hex_of(unit))):
            return "no enemy unit is next to it"
        return None

    def overtaken(self, game: Game[Formation]) -> Sequence[int]:
        return ()  # an attack that has been declared goes on against those who stay

    def apply(self) -> None:
        game = self.game
        game.uncertainty.take_on_trust(f"{self._summary}, by a rule that is not known", self.units[0].side)
        for unit in self.units:
            game.vacated.add(game.hex_of(unit))
            battle = game.fought.get(unit)
            if battle and not battle.is_fought and unit in battle.defenders:
                battle.release(unit)
                del game.fought[unit]
                unit.battle = unit.retreat = unit.exchange = None
                if battle.ticket is not None and not battle.defenders:
                    game.owed.drop_roll(battle.ticket)
        self.mover.go(self.trip.tokens, self.trip.steps)

    def route(self) -> Sequence[Token]:
        return self.trip.route

    def evidence(self) -> Iterator[Overlay]:
        return trip_evidence(self.mover, self.trip)

    def workings(self) -> Iterator[str]:
        path = " ".join(token_name(self.game, token) for token in self.trip.tokens) or "no hex"
        yield f"{self._summary} from {self.game.where(self.units[0])} by {path}"
