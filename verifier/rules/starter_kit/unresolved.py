"""Entries whose outcome turns on morale, which is not judged.

Their names, side and phase are checked, they are played as far as they say, and the rest is listed as not
checked.
"""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import Journey, Units
from verifier.engine.position import doing
from verifier.engine.routes import Mover, Step, Token, token_name
from verifier.engine.ruling import Ruling, out_of_turn
from verifier.engine.travel import travel
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.entries import CloseCombat, Rally
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.infantry import infantry_charges, without_carried_weapons
from verifier.rules.starter_kit.pieces import Piece


class Flight(Mover[Piece]):
    """A rout, held only to a path without gaps."""

    game: Firefight

    def step(self, here: Hex | None, state: None, token: Token) -> Step:
        assert not isinstance(token, str)
        charges = infantry_charges(self.game.ground, here, token)
        return Step(token, token, None, sum(cost for cost, _ in charges), charges, ())

    def shortfall(self, steps: Sequence[Step]) -> Fault | None:
        return None

    def ceiling(self) -> int:
        return 0


class RoutRuling(Ruling):
    timed = True

    def __init__(self, game: Firefight, journey: Journey) -> None:
        self.game = game
        self.actors = units = without_carried_weapons(game.units_on_map(journey.units))
        self.flight = Flight(game, units)
        self.trip = travel(self.flight, journey)
        self.stray = out_of_turn(game, units, "rout", ("rout",), None)
        self.faults = self.trip.faults

    def apply(self) -> None:
        self.game.not_checked("routs")
        if unbroken := [unit for unit in self.flight.units if unit.in_good_order]:
            self.game.cast_doubt(unbroken)
        self.flight.go(self.trip.tokens, self.trip.steps)

    def workings(self) -> Iterator[str]:
        path = " ".join(token_name(self.game, token) for token in self.trip.tokens) or "no hex"
        yield f"{doing(self.actors, 'rout')} by {path}; the rout rules are not checked"


class _Unresolved(Ruling):
    """An action of either side that leaves the state of some units in doubt."""

    timed = True

    def __init__(
        self, game: Firefight, actors: list[Piece], affected: list[Piece], phase: str, verb: str
    ) -> None:
        self.game, self.actors, self.affected, self.phase = game, actors, affected, phase
        self.stray = out_of_turn(game, actors, verb, (phase,), None)

    def apply(self) -> None:
        self.game.not_checked(f"{self.phase} entries")
        self.game.cast_doubt(self.affected)

    def workings(self) -> Iterator[str]:
        yield (
            f"{self.phase} is not resolved, so {doing(self.affected, 'are', 'is')} in doubt until an edit "
            "gives a status"
        )


class RallyRuling(_Unresolved):
    def __init__(self, game: Firefight, entry: Rally) -> None:
        units = game.units_on_map(entry.units)
        super().__init__(game, [*units, *game.units_on_map(entry.leaders, "leader")], units, "rally", "rally")


class CloseCombatRuling(_Unresolved):
    def __init__(self, game: Firefight, entry: CloseCombat) -> None:
        # Casualties strike back, so the players may already have taken either party off the map.
        units = game.units_named(entry.units, eliminated=True)
        defenders = game.units_named(entry.defenders, "defenders", eliminated=True)
        super().__init__(game, units, [*units, *defenders], "close-combat", "fight in close combat")


class LoseRuling(Ruling):
    def __init__(self, game: Firefight, entry: Units) -> None:
        self.game = game
        self.actors = self.units = game.units_named(entry.units)

    def apply(self) -> None:
        self.game.not_checked("whether a loss was due")
        self.game.eliminate(self.units)

    def workings(self) -> Iterator[str]:
        yield f"{doing(self.units, 'are', 'is')} lost; whether that was due is not checked"
