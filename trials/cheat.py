"""The cheating player, as docs/trust.md reports him. The exit status is 1 if any cheat gets through."""

import argparse
import json
import re
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from trials.cheating import trial
from trials.cheating.attempts import Outcome
from trials.cheating.families import WAYS
from trials.cheating.ways import BOTH, EITHER, SEALED, UNSEALED

_SEALING = {"sealed": SEALED, "unsealed": UNSEALED, None: EITHER}


def _options(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cheats", type=int, default=20_000, help="at least so many attempts")
    parser.add_argument("--games", type=int, default=2_000, help="at most so many honest games")
    parser.add_argument("--seed", type=int, default=0, help="that of the first round of games")
    parser.add_argument("--rules", choices=BOTH, help="only this rule set")
    parser.add_argument("--only", choices=["sealed", "unsealed"], help="only games of this kind")
    parser.add_argument("--way", default="", help="only the ways whose family or name fits this pattern")
    parser.add_argument("--each", action="store_true", help="a row for each way, and not each family")
    parser.add_argument(
        "--save", type=Path, help="a folder for the shortest log of each way that gets through"
    )
    return parser.parse_args(arguments)


def _row(label, tried, cells):
    return f"{label:<58}{tried:>7}" + "".join(f"{cell:>11}" for cell in cells)


def _print_table(score, ways, *, each):
    rows = {}
    for way in ways:
        label = f"{way.family}: {way.name}" if each else way.family
        rows.setdefault(label, Counter()).update(score.outcomes[way])
    print(_row("", "tried", [outcome.value for outcome in Outcome]))
    for label, counts in (rows | {"ALL": score.total}).items():
        print(_row(label, counts.total(), [counts[outcome] for outcome in Outcome]))


def _print_escapes(score, folder):
    kinds = {}
    for escape in sorted(score.escapes, key=lambda each: len(each.attempt.log["entries"])):
        kinds.setdefault((escape.way, escape.attempt.why), []).append(escape)
    for (way, why), escapes in sorted(kinds.items(), key=lambda each: each[0][0][:2]):
        _, game, attempt = escapes[0]
        print(f"THROUGH {way.family}: {way.name}: {why} ({len(escapes)}, as in {game})")
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            stem = f"{re.sub('[^a-z0-9]+', '-', way.name)}.{game}"
            (folder / f"{stem}.json").write_text(json.dumps(attempt.log), "utf-8")
            (folder / f"{stem}.honest.json").write_text(json.dumps(attempt.honest_log), "utf-8")


def main(arguments=None):
    options, start = _options(arguments), time.process_time()
    rule_sets, sealing = [options.rules] if options.rules else BOTH, _SEALING[options.only]
    ways = [
        way
        for way in WAYS
        if re.search(options.way, f"{way.family}: {way.name}")
        if any(way.suits(rules, is_sealed) for rules in rule_sets for is_sealed in sealing)
    ]
    games = trial.games_from(options.seed, rule_sets, sealing)
    score = trial.run(options.cheats, islice(games, options.games), ways)
    _print_table(score, ways, each=options.each)
    sealed = sum(games for (_, is_sealed), games in score.games.items() if is_sealed)
    print(f"\n{len(ways)} ways, {score.games.total()} honest games ({sealed} sealed)", end=", ")
    print(f"{time.process_time() - start:.0f} s of CPU")
    if untried := [way.name for way in ways if not score.outcomes[way]]:
        print("no game had room for:", "; ".join(untried))
    _print_escapes(score, options.save)
    return int(bool(score.escapes))


if __name__ == "__main__":
    sys.exit(main())
