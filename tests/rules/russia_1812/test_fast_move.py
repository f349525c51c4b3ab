"""The short cut for faultless 1812 moves gives what the full judgement gives."""

import random

import pytest

from tests.support.games import formation, river_map, river_scenario
from verifier.engine.snapshot import snapshot
from verifier.hexes.coordinates import neighbours
from verifier.judging.judge import judge
from verifier.loading.game_file import load_file
from verifier.rules.russia_1812.move_entry import FastMove, judge_move, judge_move_entry
from verifier.rules.russia_1812.stack_move import MoveEntry


def random_move(dice, game):
    unit = dice.choice(list(game.position.units.values()))
    stack = [each.id for each in game.position.at(unit.hex) if dice.random() < 0.5] or unit.id
    path = [unit.hex]
    for _ in range(dice.randint(1, 4)):
        path.append(dice.choice([each for each in neighbours(path[-1]) if each in game.names]))
    names = [game.names[place] for place in path[dice.random() < 0.8 :]]
    way = {"path": names} if dice.random() < 0.5 else {"to": names[-1]}
    claims = {"claims": {"cost": dice.randint(1, 3)}} if dice.random() < 0.2 else {}
    return {"type": "move", "units": stack, **way, **claims}


@pytest.mark.parametrize("seed", range(4))
def test_the_short_cut_changes_nothing(write, seed):
    dice = random.Random(seed)
    units = [
        formation(
            f"{side}{row}", f"{column}0{row}", type=dice.choice(["infantry", "cavalry", "leader"]), zoc=zone
        )
        for side, column in (("F", "02"), ("R", "07"))
        for row, zone in enumerate(["total", "partial", "none"], 1)
    ]
    loaded = load_file(str(write(river_scenario(units=units, map=river_map(omit=["0304"])))))
    quick, slow, taken = judge(loaded), judge(loaded), 0
    for number in range(1, 1500):
        if number % 5 == 0:
            for each in (quick, slow):
                side = each.game.opponent(each.game.now.side)
                each.play({"type": "phase", "phase": "movement", "side": side})
        entry = random_move(dice, quick.game)
        short, full = judge_move_entry(quick.game, entry), judge_move(slow.game, MoveEntry.read(entry))
        taken += isinstance(short, FastMove)
        assert (list(short.faults), short.stray, list(short.route())) == (
            full.faults,
            full.stray,
            list(full.route()),
        )
        for judgement, each in ((short, quick), (full, slow)):
            each.game.entry = number
            judgement.apply()
        assert snapshot(quick.game) == snapshot(slow.game)
        assert list(quick.game.progress.values()) == list(slow.game.progress.values())
    assert taken > 100
