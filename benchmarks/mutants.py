"""Mutation testing: makes one small change at a time in verifier/rules, and asks whether a rule case notices.

    python benchmarks/mutants.py results.jsonl [--minutes 30] [--again OLD.jsonl] [--cases GLOB]

Each mutant lives in a forked process, which plays only the cases that reach its line and stops at the first
that fails. A run goes on from where its results file ends. It needs `fork`, so it does not run on Windows.
"""

import argparse
import ast
import functools
import gc
import json
import os
import random
import resource
import signal
import sys
import tempfile
import types
from collections import Counter, defaultdict
from fnmatch import fnmatch
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol
from mutations import mutants_of

ROOT = Path(__file__).resolve().parent.parent
RULES = ROOT / "verifier" / "rules"
PARTS = {  # The first that fits a file. Those named in FIRST are done before any of the rest.
    "1812": ["russia_1812/*"],
    "sight, cover and hedges": [
        "*sight*",
        "*/cover.py",
        "*/hedge_claims.py",
        "*/advantage.py",
        "*/ground.py",
    ],
    "fire": ["*/fire/*"],
    "movement": ["*/movement/*"],
    "rout": ["*/rout/*"],
    "close combat": ["*/close_combat/*"],
    "other Starter Kit rules": ["*"],
}
FIRST = list(PARTS)[:2]
SECONDS_A_TRIAL = 5
MEMORY = 2 << 30

sys.path.insert(0, str(ROOT / "tests"))
from test_cases import GAMES, check_accounts, check_report  # noqa: E402


def file_of(mutant):
    return mutant.name.partition(":")[0]


def part_of(file):
    return next(part for part, patterns in PARTS.items() if any(fnmatch(file, each) for each in patterns))


def lines_run(action):
    seen, prefix = set(), str(RULES)

    def trace(frame, event, arg):
        if frame.f_code.co_filename.startswith(prefix):
            seen.add((frame.f_code.co_filename, frame.f_lineno))
            return trace
        return None

    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(None)
    return seen


def code_within(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from code_within(constant)


def play_case(path, case, *, with_accounts):
    report = check_report(path, case)
    if with_accounts:
        check_accounts(path, report, case)


def case_trials(folder, pattern):
    """Each as its name and the ways to play it, the quickest last."""
    for number, (name, scenario, case) in enumerate(GAMES):
        if fnmatch(name.partition(":")[0], pattern):
            path = Path(folder, f"{number}.json")
            path.write_text(json.dumps({"version": 1, "scenario": scenario, "entries": case["entries"]}))
            yield (
                name,
                [functools.partial(play_case, path, case, with_accounts=each) for each in (True, False)],
            )


def play_test(item):
    assert not any(report.failed for report in runtestprotocol(item, log=False)), item.nodeid


class Bench:
    """The trials, and which of them reach each line."""

    def __init__(self, trials):
        self.trials, self.reach, self.killers = list(trials), defaultdict(dict), defaultdict(list)
        random.Random(0).shuffle(self.trials)  # Neighbours are alike, and would miss a mutant together.
        for _, ways in self.trials:
            ways[-1]()
        live = gc.get_objects()
        self.functions = defaultdict(list)
        for each in live:
            if type(each) is types.FunctionType:
                self.functions[each.__code__.co_filename].append(each)
        cached = type(functools.cache(len))
        self.caches = [each for each in live if type(each) is cached and ".rules." in each.__module__]
        for number, (_, ways) in enumerate(self.trials):
            for way in ways:
                self.forget()
                for line in lines_run(way):
                    self.reach[line][number] = way
        self.forget()
        gc.freeze()

    def forget(self):
        for cache in self.caches:
            cache.cache_clear()

    def install(self, mutant):
        changed = {(code.co_qualname, code.co_firstlineno): code for code in code_within(mutant.compiled())}
        for function in self.functions[mutant.path]:
            code = function.__code__
            function.__code__ = changed.get((code.co_qualname, code.co_firstlineno), code)

    def fate(self, mutant):
        reach = self.reach[mutant.path, mutant.line]
        if not reach:
            return {"fate": "not reached"}
        killers = self.killers[mutant.path]
        order = [number for number in dict.fromkeys([*reversed(killers), *reach]) if number in reach]
        reading, writing = os.pipe()
        if not (child := os.fork()):
            status = 2
            try:
                resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
                self.install(mutant)
                status = 1
                for number in order:
                    os.write(writing, b".")
                    signal.setitimer(signal.ITIMER_PROF, SECONDS_A_TRIAL)
                    reach[number]()
                status = 0
            finally:
                os._exit(status)
        os.close(writing)
        with open(reading, "rb") as pipe:
            played = len(pipe.read())
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 2:
            raise RuntimeError(f"could not install {mutant.name}")
        if status == 0:
            return {"fate": "survived", "cases": played}
        killers.append(order[played - 1])
        return {"fate": "killed", "by": self.trials[killers[-1]][0], "timed_out": status < 0}


def all_mutants():
    paths = sorted(RULES.glob("*/**/*.py"))
    numbers = {
        node.targets[0].id
        for path in paths
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        if isinstance(node.value, ast.Constant) and type(node.value.value) is int
    }
    mutants = [each for path in paths for each in mutants_of(path, RULES, numbers)]
    random.Random(1812).shuffle(mutants)
    return sorted(mutants, key=lambda mutant: part_of(file_of(mutant)) not in FIRST)


def read_results(path):
    rows = map(json.loads, path.read_text("utf-8").splitlines()) if path and path.exists() else ()
    return {row["name"]: row for row in rows}


def print_table(mutants, results):
    counts = defaultdict(Counter)
    for mutant in mutants:
        for part in (part_of(file_of(mutant)), "all"):
            counts[part][results.get(mutant.name, {}).get("fate", "not tried")] += 1
    print("| Part | Mutants | Tried | Killed | Survived | Not reached |\n|---|---|---|---|---|---|")
    for part in (*PARTS, "all"):
        count = counts[part]
        tried = count.total() - count["not tried"]
        killed = f"{count['killed']} ({count['killed'] / (tried or 1):.0%})"
        cells = (part, count.total(), tried, killed, count["survived"], count["not reached"])
        print("|", " | ".join(map(str, cells)), "|")


def run(trials, options):
    mutants, earlier, results = all_mutants(), read_results(options.again), read_results(options.results)
    bench = Bench(trials)
    with options.results.open("a", encoding="utf-8") as out:
        for mutant in mutants:
            if sum(os.times()[:4]) > 60 * options.minutes:
                break
            old = earlier.get(mutant.name)
            if mutant.name in results or (options.again and not old):
                continue
            row = old or {"name": mutant.name, "line": mutant.line, "fate": "not reached"}
            is_wanted = any(fnmatch(file_of(mutant), pattern) for pattern in options.only)
            if not (is_wanted or old):
                continue
            if (
                is_wanted
                and row["fate"] != "killed"
                and (fate := bench.fate(mutant))["fate"] != "not reached"
            ):
                row = row | fate
            results[mutant.name] = row
            print(json.dumps(row), file=out, flush=True)
    print_table(mutants, results)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=Path, help="one line of JSON is added for each mutant")
    parser.add_argument("--minutes", type=float, default=30, help="of CPU, after which it stops")
    parser.add_argument("--again", type=Path, help="try only the mutants that outlived this earlier run")
    parser.add_argument("--cases", default="*", help="play only the case files whose names fit")
    parser.add_argument("--tests", nargs="+", help="play these files of tests instead of the cases")
    parser.add_argument("--only", nargs="+", default=["*"], help="try only mutants of the files that fit")
    options = parser.parse_args()

    class InPlaceOfTheTests:
        def pytest_runtestloop(self, session):
            run([(item.nodeid, [functools.partial(play_test, item)]) for item in session.items], options)
            return True

    with tempfile.TemporaryDirectory() as folder:
        if options.tests:
            return pytest.main(
                [*options.tests, "-s", "--tb=no", f"--basetemp={folder}"], [InPlaceOfTheTests()]
            )
        return run(case_trials(folder, options.cases), options)


if __name__ == "__main__":
    sys.exit(main())
