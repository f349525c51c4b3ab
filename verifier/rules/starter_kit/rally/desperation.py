"""Desperation morale: when it is lifted, and who may keep it."""

from verifier.engine.conditions import cites, condition, first_breach
from verifier.engine.entries import Units
from verifier.engine.entry_types import EntryType, Wording
from verifier.engine.judgement import Judgement, out_of_turn
from verifier.engine.position import ids
from verifier.rules.starter_kit.codes import CANNOT_ACT, refusal
from verifier.rules.starter_kit.rally.order import RALLY
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.state.game import StarterKitGame
from verifier.rules.starter_kit.state.uncertainty import Doubt
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.pieces import Piece

_KEPT = "keep-dm"


@cites(RALLY)
def lift_desperation(game: StarterKitGame) -> None:
    """DM is lifted as the rally phase ends, unless an enemy is adjacent or the owner keeps it."""
    for unit in game.position.marked(Marker.DM):
        threatened = unit.hex is not None and any(game.forces.enemies_beside(unit.hex, unit.side))
        if not threatened and (unit, _KEPT) not in game.phase.done:
            game.position.unmark(unit, Marker.DM)


@condition(CANNOT_ACT, RALLY)
def has_no_dm(game: StarterKitGame, unit: Piece) -> str | None:
    """Only a unit that is under DM can keep it."""
    if Marker.DM in unit.marks or game.uncertainty.may_be(unit, Doubt.HARMED):
        return None
    return "it has none"


@condition(CANNOT_ACT, RALLY)
def is_sheltered(game: StarterKitGame, unit: Piece) -> str | None:
    """A unit in woods or a building cannot choose to keep its DM."""
    place = game.hex_of(unit)
    if game.ground.terrain(place).blocks and not game.forces.enemies_beside(place, unit.side):
        return f"it is in {game.ground.terrain(place).name}"
    return None


class KeepDesperationJudgement(Judgement):
    timed = True

    def __init__(self, game: StarterKitGame, entry: Units) -> None:
        self.game = game
        self.units = game.units_on_map(entry.units)
        self.side = self.units[0].side
        self.stray = out_of_turn(game, self.units, "keep DM", (Phase.RALLY,), None)
        self.faults = [
            refusal(unit, "keep its DM", breach)
            for unit in self.units
            if (breach := first_breach((has_no_dm, is_sheltered), game, unit))
        ]

    def apply(self) -> None:
        for unit in self.units:
            self.game.phase.done[unit, _KEPT] = self.game.entry

    def workings(self) -> list[str]:
        return [f"{ids(self.units)} will still be under DM when the phase ends"]


KEEP_DM_ENTRY = EntryType(
    "keep-dm", Units.read, KeepDesperationJudgement, wording=Wording("keeps dm, keep dm")
)
