"""Who still has to rout, and who is lost for failing to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.engine.budget import SearchTooLongError
from verifier.rules.starter_kit.firefight import Firefight
from verifier.rules.starter_kit.pieces import Piece
from verifier.rules.starter_kit.rout.danger import menace, why_it_must_rout
from verifier.rules.starter_kit.rout.routes import Flee


class Plight(NamedTuple):
    """A broken unit that cannot stay where it is. While it has a way out, it is a duty."""

    unit: Piece
    why: str
    ways: str  # empty if it has none
    entry: int | None = None
    what: str = "rout"
    phase: str = "rout"

    def debtors(self) -> Sequence[Piece]:
        return [self.unit] if self.ways else []

    def describe(self) -> str:
        return f"{self.unit.id} must rout, since {self.why} (it could {self.ways})"


def plights(game: Firefight) -> Iterator[Plight]:
    for unit in list(game.broken):
        if unit.hex is not None and not (
            unit.in_melee or unit.in_doubt or game.owed.tickets_concerning([unit])
        ):
            try:
                yield from _plight(game, unit)
            except SearchTooLongError:
                return


def _plight(game: Firefight, unit: Piece) -> Iterator[Plight]:
    flight = game.phase.flights.get(unit)
    if flight is None:
        if why := why_it_must_rout(game, unit):
            yield Plight(unit, why, Flee(game, [unit]).choices()[0])
    elif not flight.lawful:
        return  # that has had its finding, and the unit stays where its player put it
    elif flight.unfinished and not unit.is_pinned and (ways := Flee(game, [unit], flight).choices()[0]):
        yield Plight(unit, f"its rout of entry {flight.entry} has not reached shelter", ways, flight.entry)
    elif near := menace(game, unit, game.hex_of(unit)):
        yield Plight(unit, f"its rout ended {near}", "")
