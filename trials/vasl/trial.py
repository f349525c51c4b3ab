"""Writes a game out, has `verifier check` read it, and keeps the score."""

import json
import re
import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from click.testing import CliRunner

from trials.vasl.breaches import entries_of_breach
from trials.vasl.writer import write_game
from verifier.cli import main

OUTCOMES = ("called legal", "at its steps", "elsewhere", "on trust")
_NAMES = re.compile(r'"[^"]*"|\S*\d\S*|\b[A-Z]{2}\S*')


@contextmanager
def game_folder(keep, name):
    if keep is None:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    else:
        folder = Path(keep, name)
        shutil.rmtree(folder / "logs", ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


def write_beside_logs(log, folder, steps):
    """The scenario, the true log, and which steps are which entry."""
    (folder / "scenario.json").write_text(json.dumps(log["scenario"]))
    (folder / "true.json").write_text(json.dumps(log).replace('{"type"', '\n{"type"'))
    lines = []
    for number, entry in enumerate(log["entries"], 1):
        own = steps.get(number)
        where = f"{own[0][0]} {own[0][1]}-{own[-1][1]}" if own else ""
        lines.append(f"{number:>4}  {where:<22}{json.dumps(entry)}\n")
    (folder / "steps.txt").write_text("".join(lines))


def write_folder(log, folder, habit, seed):
    steps = write_game(log, folder / "logs", habit, seed)
    write_beside_logs(log, folder, steps)
    return steps


def check_folder(folder, *options):
    """The JSON report. A crash is given as an error, so that the other games are still played."""
    arguments = ["check", folder / "logs", "--scenario", folder / "scenario.json", "--format", "json"]
    result = CliRunner().invoke(main, list(map(str, [*arguments, *options])))
    if isinstance(result.exception, SystemExit | None) and result.stdout:
        return json.loads(result.stdout)["files"][0]
    crash = {"severity": "error", "code": "crash", "message": f"{result.exception!r} {result.output}"}
    return {"verdict": "unchecked", "findings": [crash]}


def errors_in(report):
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def step_of(item):
    origin = item.get("origin") or {}
    return Path(origin.get("file", "")).name, origin.get("step")


def described(finding):
    return "{} step {}: {code}: {message}".format(*step_of(finding), **finding)


def check_breach(log, folder, habit, seed):
    """What became of the breach in this game, and a line that says where to look."""
    steps = write_folder(log, folder, habit, seed)
    own = [step for number in entries_of_breach(log) for step in steps[number]]
    report = check_folder(folder)
    errors = errors_in(report)
    detail = "; ".join(["planted at {} step {}".format(*own[0]), *map(described, errors[:1])])
    if report["verdict"] == "legal":
        return "called legal", detail
    if any(step_of(error) in own for error in errors):
        return "at its steps", detail
    return "elsewhere" if errors else "on trust", detail


@dataclass
class Score:
    """Of legal games."""

    games: int = 0
    legal: int = 0
    judged: int = 0
    actions: int = 0
    accused: int = 0  # games with a false error
    errors: list = field(default_factory=list)
    reasons: Counter = field(default_factory=Counter)

    def add(self, name, report):
        coverage, errors = report.get("coverage") or {}, errors_in(report)
        self.games += 1
        self.legal += report["verdict"] == "legal"
        self.judged += coverage.get("judged", 0)
        self.actions += coverage.get("total", 0)
        self.accused += bool(errors)
        self.errors += [f"{name}: {described(error)}" for error in errors]
        self.reasons.update(_NAMES.sub("_", item["why"])[:110] for item in report.get("on_trust", ()))

    @property
    def share(self):
        return self.judged / (self.actions or 1)
