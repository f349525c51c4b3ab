"""The attacks that a die in a VASSAL log could be for, by the retreats and deletions that follow it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from verifier.engine.clues import Candidate, Clues, Forecast, Likelihood, OtherResult
from verifier.engine.entries import names
from verifier.engine.judgement import Judgement
from verifier.engine.roll_inference import RollInference
from verifier.engine.sequence import Moment
from verifier.hexes.coordinates import Hex, adjacent, neighbours
from verifier.rules.russia_1812.attack import AttackJudgement
from verifier.rules.russia_1812.game import Russia1812Game
from verifier.rules.russia_1812.units import CombatResult, Formation, Phase1812

_MOST_IN_PARTS = 5  # attackers among whom every part is tried, where a stack need not attack as a whole
_ON_ATTACKERS = (CombatResult.AE, CombatResult.AR, CombatResult.ARS)
_RETREATS = (CombatResult.AR, CombatResult.ARS, CombatResult.DR, CombatResult.DRS)


class Russia1812Inference(RollInference):
    rolls_in_question = 12  # all of a phase's attacks are often rolled before any result is shown

    def types_for(self, button: str, dice: int) -> tuple[str, ...]:
        return ("attack",) if dice == 1 else ()

    def could_be_in(self, game: Russia1812Game, clues: Clues, moment: Moment) -> bool:
        """With no table, a die says nothing of which attack it is for."""
        is_possible = len(clues.dice) == 1 and bool(game.table or clues.announcement)
        return is_possible and moment.phase == Phase1812.COMBAT and any(_fronts(game, moment.side))

    def candidates(self, game: Russia1812Game, clues: Clues) -> Iterator[Candidate]:
        fronts = dict(_fronts(game, game.now.side))
        fresh = [
            place for place in fronts if any(unit not in game.fought for unit in game.position.at(place))
        ]
        shown = {game.position.units[name].hex for name in (*clues.changing, *clues.dragged)}
        fresh.sort(key=lambda place: place not in clues.mentioned and place not in shown)
        said = clues.announcement
        if said and "target" in said.keys:
            aims = [tuple(game.grid.find(name) or 0 for name in names(said.keys["target"]))]
        else:
            aims = [each for size in (1, 2, 3) for each in combinations(fresh, size)]
        for targets in aims:
            posts = [
                post for post in fronts.get(targets[0], ()) if all(adjacent(post, each) for each in targets)
            ]
            for units in _forces(game, posts, clues):
                yield _attack(game, units, targets)

    def faulty_candidates(self, game: Russia1812Game, clues: Clues) -> Iterator[Candidate]:
        """Only what is announced, since a die may be for attrition or a march, and so may a loss."""
        if not (said := clues.announcement) or "target" not in said.keys:
            return
        stacks = [unit.id for place in said.hexes for unit in game.position.at(place)]
        for units in filter(None, said.unit_sets if said.unit_sets and not said.hexes else [stacks]):
            yield Candidate({"type": "attack", "units": list(units), "target": said.keys["target"]})

    def forecast(self, judgement: Judgement, clues: Clues) -> Forecast:
        assert isinstance(judgement, AttackJudgement)
        battle, results = judgement.battle, judgement.roll.read(clues.dice).results
        concerned = [unit.id for unit in (*battle.attackers, *battle.defenders)]
        if not results or CombatResult.NONE in results:
            return Forecast(None, Likelihood.POSSIBLE, concerned)
        losers = battle.attackers if results[0] in _ON_ATTACKERS else battle.defenders
        shown = (*clues.changing, *clues.dragged) if results[0] in _RETREATS else clues.changing
        is_shown = all(unit.id in shown for unit in losers)
        return Forecast(None, Likelihood.LIKELY if is_shown else Likelihood.UNLIKELY, concerned)

    def other_results(
        self, judgement: Judgement, dice: tuple[int, ...], *, is_stated: bool
    ) -> Iterable[OtherResult]:
        if not isinstance(judgement, AttackJudgement) or not (actual := judgement.roll.read(dice).results):
            return ()
        others = (CombatResult.DR, CombatResult.DE, CombatResult.AR, CombatResult.EX)
        return [OtherResult(each.value) for each in others if each not in actual]


def _fronts(game: Russia1812Game, side: str) -> Iterator[tuple[Hex, list[Hex]]]:
    """Each enemy hex that this side touches, with the hexes from which it does."""
    stacks = game.position.stacks
    for place in sorted(stacks):
        if stacks[place][0].side != side:
            posts = [near for near in neighbours(place) if near in stacks and stacks[near][0].side == side]
            if posts:
                yield place, posts


def _forces(game: Russia1812Game, posts: Sequence[Hex], clues: Clues) -> Iterator[Sequence[Formation]]:
    """Whole stacks, the most first; and then their parts."""
    said = clues.announcement
    stacks = [[unit for unit in game.position.at(post) if unit not in game.fought] for post in posts]
    stacks = [stack for stack in stacks if stack]
    whole = [
        [unit for stack in some for unit in stack]
        for size in range(len(stacks), 0, -1)
        for some in combinations(stacks, size)
    ]
    everyone = whole[0] if whole and len(whole[0]) <= _MOST_IN_PARTS else []
    parts = (list(part) for size in range(len(everyone) - 1, 0, -1) for part in combinations(everyone, size))
    for units in (*whole, *(part for part in parts if part not in whole)):
        ids = {unit.id for unit in units}
        if said and said.hexes and {unit.hex for unit in units} != set(said.hexes):
            continue
        if not (said and said.unit_sets) or any(ids.issuperset(each) for each in said.unit_sets):
            yield units


def _attack(game: Russia1812Game, units: Sequence[Formation], targets: Sequence[Hex]) -> Candidate:
    hexes = [game.names.get(place, "") for place in targets]
    return Candidate(
        {"type": "attack", "units": [unit.id for unit in units], "target": hexes if hexes[1:] else hexes[0]}
    )
