"""Reads house rules from `verifier.toml`, or from `[tool.verifier]` in `pyproject.toml`."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from verifier.checking.house_rules import HouseRules, code_named, severity_named
from verifier.errors import CommandError, FaultError
from verifier.files.codes import too_large
from verifier.files.places import Source
from verifier.files.schemas import Schema
from verifier.files.source import read_text
from verifier.files.tidying import tidied
from verifier.rules.command_help import EXAMPLE_ADVICE_CODE
from verifier.text.prose import quote, suggestion
from verifier.text.spelling import CURLY_QUOTES

MAX_CHARACTERS = 250_000
_DEEPEST_KEY = 32  # tomllib's memory goes by the square of this
_TOO_DEEP = rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_DEEPEST_KEY}}}"""
_KEYS = ("select", "ignore", "severity")
_SHAPE: Schema = {"properties": {key: {} for key in _KEYS}}
_STRING_OR_COMMENT = r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|#.*"""


def read_config(path: str) -> HouseRules | None:
    """None for a `pyproject.toml` that has no table of ours."""
    try:
        return _read(path)
    except CommandError as error:
        if os.path.islink(path) and os.path.isfile(path):  # in a pull request, it could lead anywhere
            message = "it links to a file that is no valid configuration; to see why, give that to --config"
            raise CommandError(f"{path}: {message}") from error
        raise


def _read(path: str) -> HouseRules | None:
    try:
        text = read_text(path)
    except FaultError as error:
        raise CommandError(f"{path}: cannot read the configuration: {error}") from error
    if len(text) > MAX_CHARACTERS:
        raise CommandError(f"{path}: {too_large('the configuration', MAX_CHARACTERS, 'characters')}")
    if re.search(_TOO_DEEP, text):
        raise CommandError(f"{path}: {too_large('a dotted key', _DEEPEST_KEY, 'parts')}")
    text = re.sub(r"[^\S\t\n]", " ", text)  # a non-breaking space can mean nothing else here
    table, at = _parsed(path, text), tuple[str, ...]()
    tools = table.get("tool")
    if isinstance(tools, dict) and "verifier" in tools:
        if os.path.basename(path) == "verifier.toml" and len(table) > 1:
            with _located(path, text, "tool", "verifier"):
                raise CommandError("put all keys at the top of the file, or all under [tool.verifier]")
        table, at = tools["verifier"], ("tool", "verifier")
    elif os.path.basename(path) == "pyproject.toml":
        return None
    return _rules_in(table, path, text, at)


def _parsed(path: str, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")  # before Python 3.14, the place is only in here
        line, column = re.findall("[0-9]+", where) or Source(path, text).line_and_column(len(text.rstrip()))
        faulty = text.split("\n")[int(line) - 1]
        if isinstance(error, RecursionError):
            cause = "it nests too deeply"
        elif any(mark in faulty.partition("#")[0] for mark in CURLY_QUOTES):
            cause += '; it has curly (smart) quotes, so use straight ones (")'
        elif faulty.startswith(("//", "/*"), int(column) - 1):
            cause += "; a comment starts with #"
        raise CommandError(f"{path}:{line}:{column}: it is not valid TOML: {cause}") from error


def _rules_in(table: object, path: str, text: str, at: tuple[str, ...]) -> HouseRules:
    if not isinstance(table, dict):
        with _located(path, text, *at):
            raise CommandError("tool.verifier must be a table")
    table = tidied(table, _SHAPE)
    codes: dict[str, set[str]] = {}
    for key, value in table.items():
        with _located(path, text, *at, key):
            _check_shape(key, value)
        for word in dict.fromkeys(value):
            with _located(path, text, *at, key, word):
                if key == "severity" and word in _KEYS:
                    raise CommandError(f"{quote(word)} must come before the severity table")
                codes.setdefault(key, set()).add(code_named(word, key))
    severities = {}
    for word, level in table.get("severity", {}).items():
        with _located(path, text, *at, "severity", word):
            severities[code_named(word, "severity")] = severity_named(level)
    select = frozenset(codes.get("select", ())) or None
    return HouseRules(select, frozenset(codes.get("ignore", ())), severities, path)


def _check_shape(key: str, value: object) -> None:
    if key not in _KEYS:
        hint = suggestion(key, _KEYS) or '; the keys are "select", "ignore" and "severity"'
        raise CommandError(f"unknown key {quote(key)}{hint}")
    if key == "severity":
        if not isinstance(value, dict):
            raise CommandError(
                f'"severity" must be a table, as in severity = {{ {EXAMPLE_ADVICE_CODE} = "error" }}'
            )
    elif not isinstance(value, list) or not all(isinstance(word, str) for word in value):
        raise CommandError(f'"{key}" must be a list of codes, as in {key} = ["{EXAMPLE_ADVICE_CODE}"]')
    elif key == "select" and not value:
        raise CommandError('an empty "select" would silence everything; list some codes, or remove it')


@contextmanager
def _located(path: str, text: str, *words: str) -> Iterator[None]:
    """`tomllib` keeps no places, so the words that lead to a value are looked for, each after the last."""
    try:
        yield
    except CommandError as error:
        bare = re.sub(_STRING_OR_COMMENT, lambda found: found[1] or " " * len(found[0]), text)
        start = end = 0
        if words[:2] == ("tool", "verifier") and (table := re.search(r"tool[\"' .]+verifier", bare)):
            (start, end), words = table.span(), words[2:]
        for word in words:
            if found := re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])", re.IGNORECASE).search(bare, end):
                start, end = found.span()
        line, column = Source(path, text).line_and_column(start)
        raise CommandError(f"{path}:{line}:{column}: {error}") from error
