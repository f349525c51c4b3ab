"""A game that is rewound stands as it stood when the replay passed that frame."""

import json
import random

import pytest

from tests.support.mail_players import firefight, start
from tests.support.paths import ROOT
from verifier.engine.observers import Observer
from verifier.engine.snapshot import snapshot
from verifier.judging.frames import FrameRecorder
from verifier.judging.judge import judge, open_game
from verifier.judging.rewinding import Rewinder


class Positions(Observer):
    def start(self, game):
        super().start(game)
        self.seen = [json.dumps(snapshot(game))]

    def after(self, entry, faults):
        self.seen.append(json.dumps(snapshot(self.game)))


def assert_rewinds(path, count):
    file = open_game(str(path))
    positions, recorder, rewinder = Positions(), FrameRecorder(), Rewinder(file.rules)
    frames = recorder.frames(judge(file, None, [positions, recorder, rewinder]))
    plays = rewinder.plays_by_frame(frames)
    assert (plays[0], plays[-1]) == (0, len(positions.seen) - 1)
    for each in [0, plays[-1], *random.Random(1).sample(plays, min(count, len(plays)))]:
        assert json.loads(json.dumps(snapshot(rewinder.game_after(each)))) == json.loads(positions.seen[each])


@pytest.mark.parametrize("name", ["dairy.disputed", "berezina.disputed"])
def test_a_sample_is_rewound_and_wound_on_in_any_order(name):
    assert_rewinds(ROOT / f"samples/{name}.json", 15)


def test_so_is_a_sealed_game_whose_move_is_played_in_parts(tmp_path, seeded_mail):
    american, german = start(tmp_path, firefight())
    american.post(german, "B D5; undo; A C5 C4 C3")
    german.post(american, f"G fires at C4 during {german.last('move')}")
    assert_rewinds(american.log, 40)
