"""Plays game after game, checks each, and keeps the score."""

import traceback
from collections import Counter

from trials.self_play import games

SEALED_EVERY = {"1812": 100, "aslsk": 40}
_ALWAYS_ON_TRUST = {"select"}  # so honest players roll instead


class Score:
    def __init__(self, rules):
        self.rules = rules
        self.games = self.sealed = 0
        self.entries = Counter()  # by type
        self.failures = []

    @property
    def unreached(self):
        return games.entry_types(self.rules) - self.entries.keys() - _ALWAYS_ON_TRUST

    def add(self, seed, *, sealed=False):
        self.games += 1
        self.sealed += sealed
        try:
            game = games.play(self.rules, seed, sealed=sealed)
            self.entries.update(entry["type"] for entry in game.log["entries"])
            found = games.disagreements(game)
        except Exception:
            found = [traceback.format_exc()]
        self.failures += (f"{'sealed ' * sealed}seed {seed}: {each}" for each in found[:1])


def run(rules, seeds):
    score = Score(rules)
    for seed in seeds:
        score.add(seed, sealed=seed % SEALED_EVERY[rules] == 0)
    return score
