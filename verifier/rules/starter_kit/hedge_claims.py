"""Claims to the advantage at a hedge: made outright, or implied by what is claimed of a shot."""

from collections.abc import Iterable, Iterator

from verifier.engine.conditions import condition
from verifier.engine.entry_types import EntryType, Role
from verifier.engine.evidence import Mark
from verifier.engine.judgement import Judgement
from verifier.findings import Fault
from verifier.hexes.coordinates import Hexside
from verifier.maps.hexmap import hexside_named
from verifier.rules.starter_kit.codes import HEDGE_ADVANTAGE
from verifier.rules.starter_kit.cover import Shot, contested_hedges
from verifier.rules.starter_kit.entries import Advantage
from verifier.rules.starter_kit.state.game import StarterKitGame

_SOURCE = "hedge sheet, TEM"


@condition(HEDGE_ADVANTAGE, _SOURCE)
def claims_hedge_not_held(game: StarterKitGame, side: str, hedge: Hexside) -> bool:
    """Only the side that last had the only Good Order units beside a hedge holds the advantage there."""
    return game.advantages.holder(hedge) != side and not game.uncertainty.may_have_other_holder([hedge])


@condition(HEDGE_ADVANTAGE, _SOURCE)
def hedge_in_dispute(game: StarterKitGame, shot: Shot) -> Hexside:
    """What is claimed of a shot across a hedge must fit the side that holds the advantage there."""
    hedges = contested_hedges(shot)
    # A group loses the TEM only if it holds every hedge, so one that it lacks is the one in dispute.
    return next((each for each in hedges if game.advantages.holder(each) != shot.side), hedges[0])


def as_hedge_faults(game: StarterKitGame, shot: Shot, faults: Iterable[Fault]) -> Iterator[Fault]:
    """Wrong claims that would be right with the other holder, each with the history of the hedges."""
    for fault in faults:
        history = "; ".join(map(game.advantages.history, contested_hedges(shot)))
        facts = {**fault.facts, **game.advantages.facts(hedge_in_dispute.test(game, shot))}
        yield hedge_in_dispute.fault(f"{fault.message}; {history}", fault.at, **facts)


class AdvantageJudgement(Judgement):
    begins_play = False

    def __init__(self, game: StarterKitGame, entry: Advantage) -> None:
        self.game = game
        self.side = game.side_named(entry.side, ("side",))
        self.hedge = hedge = hexside_named(game.grid, entry.hexside, ("hexside",))
        advantages = game.advantages
        self.state = advantages.history(hedge) if hedge in game.ground.hedges else "there is no hedge there"
        if claims_hedge_not_held.test(game, self.side, hedge):
            message = (
                f"the advantage at {game.grid.hexside_name(hedge)} is claimed for {self.side}, "
                f"but {self.state}"
            )
            self.faults = [claims_hedge_not_held.fault(message, **advantages.facts(hedge))]

    def evidence(self) -> list[Mark]:
        if self.hedge in self.game.ground.hedges:
            return [self.game.advantages.evidence(self.hedge)]
        return [Mark("hold", self.hedge, "no hedge", self.state)]

    def workings(self) -> list[str]:
        return [self.state]


ADVANTAGE_ENTRY = EntryType("advantage", Advantage.read, AdvantageJudgement, roles=(Role.REMARK,))
