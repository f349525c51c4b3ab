"""Rolls. A die may still be given for a result that was claimed without one."""

from collections.abc import Iterator

from verifier.engine.entries import Roll
from verifier.engine.procedure import RollJudgement
from verifier.rules.russia_1812.game import Russia1812Game


class DieJudgement(RollJudgement):
    game: Russia1812Game

    def __init__(self, game: Russia1812Game, entry: Roll) -> None:
        super().__init__(game, entry)
        self.confirmed = next(filter(self._fits, game.unrolled), None) if self.ticket is None else None
        if self.confirmed:
            self.outcome = self.confirmed.read(entry.dice, entry.claims)
            self.faults, self.side = self.outcome.faults, self.confirmed.side

    def apply(self) -> None:
        if self.confirmed:
            self.game.unrolled.remove(self.confirmed)
            self.outcome.apply()
        else:
            super().apply()

    def workings(self) -> Iterator[str]:
        if self.confirmed:
            yield f"this is the roll for {self.confirmed.named}, whose result was claimed before it"
            yield self.outcome.working
        else:
            yield from super().workings()
