"""Self-play as VASL logs, as docs/vassal.md reports it. The exit status is 1 if there is a false error."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from trials.vasl.games import cached, legal_game, whole_log
from trials.vasl.trial import Score, check_folder, game_folder, write_folder
from trials.vasl.writer import HABITS

_MOST_ERRORS, _MOST_REASONS = 40, 12


def _each(options, work, cases):
    if options.jobs == 1:
        yield from map(partial(work, options), cases)
    else:
        with ProcessPoolExecutor(options.jobs) as pool:
            yield from pool.map(partial(work, options), cases)


def _check_legal(options, case):
    seed, habit = case
    if options.log:
        log = whole_log(options.log)
    else:
        log = cached(options.cache, f"legal-{seed}", lambda: legal_game(seed))
    with game_folder(options.keep, f"{habit}-{seed}") as folder:
        write_folder(log, folder, habit, seed)
        return check_folder(folder)


def _print_scores(scores):
    print(
        f"{'habit':<12}{'games':>7}{'legal':>7}{'accused':>9}{'false errors':>14}{'actions':>9}{'judged':>8}"
    )
    for habit, score in scores.items():
        print(
            f"{habit:<12}{score.games:>7}{score.legal:>7}{score.accused:>9}{len(score.errors):>14}"
            f"{score.actions:>9}{score.share:>8.1%}"
        )
    for habit, score in scores.items():
        for error in score.errors[:_MOST_ERRORS]:
            print(f"{habit}-{error}")
    print("\nThe commonest reasons for trust:")
    for reason, times in sum((score.reasons for score in scores.values()), Counter()).most_common(
        _MOST_REASONS
    ):
        print(f"{times:>6}  {reason}")
    return sum(len(score.errors) for score in scores.values())


def report_legal(options):
    cases = [(seed, habit) for seed in options.seeds for habit in options.habits]
    scores = {habit: Score() for habit in options.habits}
    for (seed, habit), report in zip(cases, _each(options, _check_legal, cases), strict=True):
        scores[habit].add(seed, report)
    return _print_scores(scores)


PARTS = {"legal": report_legal}


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m trials.vasl", description=__doc__)
    parser.add_argument("--part", choices=PARTS, default="legal")
    parser.add_argument("--games", type=int, default=250, help="each is written in every habit")
    parser.add_argument("--seed", type=int, default=0, help="that of the first game")
    parser.add_argument("--habit", choices=HABITS, action="append", dest="habits", help="only this habit")
    parser.add_argument("--log", help="a JSON log to write, once, in place of self-play")
    parser.add_argument("--keep", type=Path, help="a folder to leave the games in")
    parser.add_argument("--cache", type=Path, help="a folder for the self-play, if not that of --keep")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args(arguments)
    options.habits = options.habits or list(HABITS)
    options.seeds = range(options.seed, options.seed + (1 if options.log else options.games))
    options.cache = options.cache or (options.keep and options.keep / "cache")
    return int(bool(PARTS[options.part](options)))


if __name__ == "__main__":
    sys.exit(main())
