"""Runs one command in this process, on files in an empty folder, and says what it did wrong."""

import contextlib
import csv
import io
import json
import re
import signal
import tempfile
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from click.testing import CliRunner
from jsonschema_rs import Draft202012Validator

import verifier
from verifier.cli import main
from verifier.files.schemas import inlined, published

MOST_SECONDS = 5
_CONTROL = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_STATUSES = {"unchecked": 2, "illegal": 1, "incomplete": 3, "legal": 0}  # the gravest first
_JUDGES = ("check", "audit", "play", "receive", "send", "join")  # the commands that may end with status 1
_WRITERS = ("play", "receive", "send", "join", "new", "import", "draft")


class Case(NamedTuple):
    files: dict[str, bytes]
    arguments: list[str]
    also: Callable[[int], str | None] = lambda status: None  # a check of the target's own, run in the folder


class Outcome(NamedTuple):
    status: int | None
    failure: str | None  # worded so that failures with one cause are equal


class _TooSlow(BaseException):
    """Not an Exception, so that nothing in the product catches it."""


@contextlib.contextmanager
def _cpu_limit(seconds):
    def stop(*_):
        raise _TooSlow

    if seconds is None or not hasattr(signal, "setitimer"):
        yield
        return
    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def lay_out(files, folder):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_bytes(content)


def tried(case, seconds=MOST_SECONDS):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        lay_out(case.files, folder)
        try:
            with _cpu_limit(seconds):
                result = CliRunner().invoke(main, case.arguments, catch_exceptions=False)
        except _TooSlow:
            return Outcome(None, f"{case.arguments[0]} takes over {seconds} s")
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if verifier.__path__[0] in frame.filename][-1:] or frames[-1:]
            return Outcome(None, f"{type(error).__name__} at {Path(last[0].filename).name}:{last[0].lineno}")
        failure = _bad_output(case.arguments, result) or _bad_files(case, result.exit_code)
        return Outcome(result.exit_code, failure or case.also(result.exit_code))


def _bad_output(arguments, result):
    command, status = arguments[0], result.exit_code
    form = arguments[arguments.index("--format") + 1] if "--format" in arguments else "text"
    form = "json" if "--events" in arguments else "csv" if "--pairs" in arguments else form
    output = result.stdout + result.stderr
    if _CONTROL.search(output):
        return f"{command} prints a control character in {form}"
    if "the verifier failed" in output:
        return f"{command} has an internal error"
    if status not in (_STATUSES.values() if command in _JUDGES else (0, 2)) or (status and not output):
        return f"{command} ends with status {status}, having printed {len(output)} characters"
    if not result.stdout:
        return None
    try:
        meant = _status_shown(command, form, result.stdout)
    except (ValueError, ElementTree.ParseError, csv.Error) as error:
        return f"{command} prints malformed {form}: {str(error)[:40]}"
    return None if status in meant else f"{command} ends with status {status}, against its {form} output"


@cache
def _schema(kind):
    return Draft202012Validator(inlined(published(f"{kind}.schema.json"), f"{kind}.schema.json"))


def _status_shown(command, form, text):
    """The exit statuses that fit what was printed. Raises if that is malformed."""
    if form == "junit":
        root = ElementTree.fromstring(text)
        if root.find(".//error") is not None:
            return [2]
        return [0] if root.find(".//failure") is None else [1, 3]
    if form == "csv" and len({len(row) for row in csv.reader(io.StringIO(text), strict=True)}) != 1:
        raise ValueError("rows of several lengths")
    if form in ("json", "sarif"):
        value = json.loads(text)
        if form == "json" and command in ("check", "audit"):
            _schema("report" if command == "check" else "audit").validate(value)
        if form == "json" and command == "check":
            verdicts = {each["verdict"] for each in value["files"]}
            return [next(status for verdict, status in _STATUSES.items() if verdict in verdicts)]
    if command == "play":
        return (
            [1, 2] if re.search("(?m)^nothing is appended", text) else [0] if "appended to" in text else [2]
        )
    return _STATUSES.values()


def _bad_files(case, status):
    command = case.arguments[0]
    now = {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    changed = [name for name in {*now, *case.files} if now.get(name) != case.files.get(name)]
    # A mailing that breaks a rule is appended all the same.
    if changed and status not in ((0, 1) if command == "receive" else (0,)):
        return f"{command} is refused, and yet changes a file"
    if command not in _WRITERS and not case.files.keys().isdisjoint(changed):
        return f"{command} changes a file that it was to read"
    for name in changed:
        if name == "game.json" and verifier.check(name).verdict == "unchecked":
            return f"{command} leaves a log that cannot be read"
        if name.endswith(".svg"):
            try:
                ElementTree.fromstring(now[name])
            except ElementTree.ParseError:
                return f"{command} writes malformed SVG"
    return None
