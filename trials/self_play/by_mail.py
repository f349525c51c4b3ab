"""The players of each rule set, writing to a `Post` and taking their dice from it."""

from trials.self_play.firefights import CasualTable
from trials.self_play.generals import Generals


class PostalGenerals(Generals):
    def __init__(self, scenario, dice, post):
        super().__init__(scenario, dice)
        self._post = post

    def write(self, author, **entry):
        self._post.write(author, entry)

    def begin(self, moment):
        self.write((self.now or moment)["side"], type="phase", **moment)
        self.now = moment

    def rolls_later(self):
        return bool(self.sheet.table)

    def rolled(self, battles):
        if battles:
            self._post.hand_to(self.now["side"])
            for battle, roll in zip(battles, self._post.rolls(), strict=True):
                yield battle, battle.result_of(roll["dice"][0])


class PostalTable(CasualTable):
    def __init__(self, scenario, seed, habits, post):
        super().__init__(scenario, seed, habits)
        self._post = post

    def own_dice(self, count):
        return {}

    def _author(self, entry):
        game, post = self.game, self._post
        if entry["type"] != "phase":
            ruling = self.judge(**entry)
            return ruling.actors[0].side if ruling.actors else ruling.side or post.holder
        for side in (game.opponent(game.now.side), game.now.side):
            if game.awaits(side, game.now, has_acted=False):
                post.hand_to(side)
        return post.holder

    def play(self, **entry):
        self._post.write(self._author(entry), entry)
        self._write(entry)
        for roll in self._post.rolls() if self.game.owed.rolls else ():
            self._write(roll)
