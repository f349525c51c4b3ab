"""Tries every way in game after game, and keeps the score."""

import random
from collections import Counter, defaultdict
from itertools import count, islice
from typing import NamedTuple

from trials.cheating.attempts import Attempt, Judge, Outcome
from trials.cheating.coverage import keys_written
from trials.cheating.families import WAYS
from trials.cheating.honest import honest_game
from trials.cheating.spots import spots_in
from trials.cheating.ways import BOTH, Way

# A sealed game costs far more to play, so each is cheated in more often.
_TRIES_OF_A_WAY = {False: 1, True: 2}
_GAMES_OF_A_ROUND = {False: 5, True: 1}
_SPARE_SPOTS = 3  # for those whose honest twin is not plainly legal


class Escape(NamedTuple):
    way: Way
    game: str
    attempt: Attempt


class Score:
    def __init__(self):
        self.outcomes = defaultdict(Counter)  # by way
        self.escapes = []
        self.keys = defaultdict(set)  # by rule set: the entry types and keys that he has cheated through
        self.games = Counter()  # by rule set, and whether sealed

    @property
    def total(self):
        return sum(self.outcomes.values(), Counter())

    def cheat_in(self, game, ways, tries):
        dice, judge, is_sealed = random.Random(game.seed), Judge(game), bool(game.keys)
        spots = spots_in(game, dice)
        self.games[game.rules, is_sealed] += 1
        for way in ways:
            if way.suits(game.rules, is_sealed):
                dice.shuffle(spots)
                chances = ((spot, cheat) for spot in spots if (cheat := way.attempt(spot)))
                tried = ((*each, judge.attempt(*each)) for each in islice(chances, tries + _SPARE_SPOTS))
                for spot, cheat, attempt in islice((each for each in tried if each[2]), tries):
                    self._add(way, spot, cheat, attempt)

    def _add(self, way, spot, cheat, attempt):
        game = spot.game
        self.outcomes[way][attempt.outcome] += 1
        self.keys[game.rules] |= keys_written(spot, cheat)
        if attempt.outcome is Outcome.THROUGH:
            kind = "sealed" if game.keys else "unsealed"
            self.escapes.append(Escape(way, f"{game.rules}-{kind}-{game.seed}-{spot.number}", attempt))


def games_from(seed, rule_sets=BOTH, sealing=(False, True)):
    """Round after round, each with games of every kind."""
    for turn in count(seed):
        for is_sealed in sealing:
            games = _GAMES_OF_A_ROUND[is_sealed]
            for rules in rule_sets:
                for each in range(turn * games, (turn + 1) * games):
                    yield honest_game(rules, each, sealed=is_sealed)


def reach_every_way(rules, games, ways=WAYS):
    """Each is tried once, in the first game that has room for it. Gives the score, and the ways left over."""
    score, left = Score(), [way for way in ways if rules in way.rules]
    for seed, is_sealed in games:
        if wanted := [way for way in left if is_sealed in way.sealing]:
            score.cheat_in(honest_game(rules, seed, sealed=is_sealed), wanted, 1)
            left = [way for way in left if way not in score.outcomes]
    return score, left


def run(cheats, games, ways=WAYS):
    """Until so many have been tried, or the games run out."""
    score = Score()
    for game in games:
        score.cheat_in(game, ways, _TRIES_OF_A_WAY[bool(game.keys)])
        if score.total.total() >= cheats:
            break
    return score
