"""What the player's screen keeps between requests always agrees with a fresh replay."""

import json
import random
import shutil

import pytest

from tests.support.clicking import Screen
from tests.support.paths import ROOT
from trials import mail_turns
from verifier.engine.snapshot import snapshot
from verifier.judging import resuming
from verifier.judging.judge import judge, open_game
from verifier.local_page.player.kept_game import kept_game
from verifier.play_session import PlaySession

LOG = "kept.json"


def state_of(log):
    faults = [(each.entry, [fault.message for fault in each.faults]) for each in log.faults]
    trusted = [(each["entry"], each["why"]) for each in log.on_trust()]
    offers = [log.offered(side) for side in log.game.scenario.calendar.sides]
    return snapshot(log.game), faults, trusted, set(log.void), dict(log.dropped), offers


def play_and_compare(screen, lines, dice):
    """Each line is previewed and played, among clicks and take-backs. Gives how many replays were resumed."""
    resumed = 0
    for line in lines:
        for typed in [line, "undo", line] if dice.random() < 0.25 else [line]:
            kept, before = kept_game(screen.client.folder, LOG), open_game(LOG)
            screen.choice = {"selection": {}}
            if stacks := sorted(kept.own.game.position.stacks):
                screen.click(*(kept.own.game.names[dice.choice(stacks)] for _ in range(2)))
            kept.preview("undo")
            fresh = PlaySession(before, "", force=True, dry_run=True)
            assert kept.preview(typed).remarks == list(fresh.judge([typed])), typed
            assert state_of(kept.own.log) == state_of(judge(before, looks_ahead=True)), typed
            assert open_game(LOG).entries == before.entries
            log = kept.own.log
            screen.change("play-order", line=typed, force=True)
            resumed += kept.own.log is not log and kept.own.game is log.game
            now = kept_game(screen.client.folder, LOG).own.log
            assert state_of(now) == state_of(judge(open_game(LOG), looks_ahead=True)), typed
    return resumed


@pytest.fixture(autouse=True)
def late_pause(monkeypatch):
    """So that even a short game has a past that is not replayed."""
    monkeypatch.setattr(resuming, "LATEST", 3)


@pytest.mark.parametrize(("sample", "first"), [("berezina", 20), ("hedgerows", 8), ("dairy", 45)])
def test_in_a_game_with_no_seals(folder, with_samples, sample, first):
    log = json.loads((ROOT / f"samples/{sample}.clean.json").read_text("utf-8"))
    (folder / LOG).write_text(json.dumps(log | {"entries": log["entries"][:first]}), "utf-8")
    lines = map(json.dumps, log["entries"][first : first + 16])
    assert play_and_compare(Screen(LOG), lines, random.Random(first)) > 0


class EnoughError(Exception):
    pass


def by_mail(kind, seed, mails):
    screen, dice, resumed = Screen(LOG), random.Random(seed), []

    def on_mail(path, side, lines):
        shutil.copy(path, LOG)
        resumed.append(play_and_compare(screen, lines, dice))
        if len(resumed) == mails:
            raise EnoughError

    with pytest.raises(EnoughError):
        mail_turns.play(kind, seed, on_mail)
    return sum(resumed)


@pytest.mark.parametrize(("kind", "seed", "mails"), [("1812", 1, 3), (mail_turns.HEDGEROWS, 1, 3)])
def test_in_a_game_by_mail(folder, kind, seed, mails):
    assert by_mail(kind, seed, mails) > 0
