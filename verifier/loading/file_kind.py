"""Whether a file is a log, a scenario or a map, and how sure that is."""

import re
from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from verifier.errors import FaultError, ParseError
from verifier.files import powershell
from verifier.files.parsing import parse
from verifier.files.schemas import published
from verifier.files.source import decoded, read_bytes
from verifier.report import Kind
from verifier.text.prose import nearest
from verifier.text.spelling import CURLY_QUOTES, REMARK_KEYS, folded, is_remark, with_folded_keys

# The key that makes the kind, then others by which to know a file in which that one is misspelt.
_MARKS: dict[Kind, tuple[str, ...]] = {
    "log": ("entries", "scenario", "players"),
    "scenario": ("units", "sides"),
    "map": ("grid", "boards", "hexsides"),
}
_TELLING_PAIRS = (("scenario", "entries"), ("sides", "units"), ("rules", "map"), ("grid", "numbering"))
_ANYBODYS_KEYS = {"version", *REMARK_KEYS}
_SCENARIO_KEYS = {"rules", "map", "sides", "units"}
_LAYOUT_KEYS = {"version", "boards", "omit"}
_BOARD_KEYS = {"id", "name", "row", "column", "reversed", "crop", "blank"}
_MOST_KEYS = 200
_NUMBERING = r"(?i)numbering\W{1,9}(ccrr|asl)\b"
_MOST_SCANNED = 1_000_000
_QUOTES = "\"'" + CURLY_QUOTES
# A comment; a key, however it is quoted, and how its value starts; a string or a word; a bracket.
_TOKEN = (
    r"(?://|#).*|/\*(?s:.*?)(?:\*/|\Z)"
    rf"|(?:[{_QUOTES}]([^{_QUOTES}\n]{{0,200}}+)[{_QUOTES}]|([\w$]++))\s*+:\s*+(?=(.{{0,3}}))"
    r'|"(?:[^"\\\n]|\\.)*+"?|[\w$]++|([][{}])'
)


class Certainty(Enum):
    FOREIGN = auto()  # another program's, so the search of a folder skips it
    POSSIBLE = auto()  # it is checked, but never quoted if a stranger's path or link has led to it
    SURE = auto()


class Identity(NamedTuple):
    kind: Kind | None
    certainty: Certainty


class NotJson(NamedTuple):
    text: str


def identify(content: object) -> Identity:
    """`content` is the value in a file, or NotJson."""
    if isinstance(content, NotJson):
        return _identify_damaged(content.text)
    if (
        isinstance(content, list) and len(content) == 1 and isinstance(content[0], dict)
    ):  # wrapped by a script
        is_ours = "version" in content[0] and _could_be_ours(with_folded_keys(content[0]))
        return Identity(None, Certainty.POSSIBLE if is_ours else Certainty.FOREIGN)
    if not isinstance(content, dict):
        return Identity(None, Certainty.FOREIGN)
    value = with_folded_keys(content)
    by_first_mark = (kind for kind, marks in _MARKS.items() if marks[0] in value)
    by_any_mark = (kind for kind, marks in _MARKS.items() if any(mark in value for mark in marks))
    kind = next(by_first_mark, None) or next(by_any_mark, None)
    is_sure = _is_surely_a_map(value) if kind == "map" else _has_telling_keys(kind, value)
    if is_sure:
        return Identity(kind, Certainty.SURE)
    return Identity(kind, Certainty.POSSIBLE if _could_be_ours(value) else Certainty.FOREIGN)


def is_foreign_file(path: str) -> bool:
    try:
        text = decoded(read_bytes(path))
    except FaultError:
        return False
    try:
        content = parse(text)
    except ParseError:
        if path.lower().endswith((".map.json", ".scenario.json")):
            return False
        content = NotJson(text)
    return identify(content).certainty is Certainty.FOREIGN


def _identify_damaged(text: str) -> Identity:
    members = _top_members(text)
    for kind in _MARKS:
        if _has_telling_keys(kind, members):
            return Identity(kind, Certainty.SURE)
    if "grid" in members and re.search(_NUMBERING, text):
        return Identity("map", Certainty.SURE)
    return Identity(None, Certainty.POSSIBLE if _could_have_been_ours(text, members) else Certainty.FOREIGN)


def _has_telling_keys(kind: Kind | None, keys: Collection[str]) -> bool:
    """One is not enough: other programs have "units" and "entries" too. A map is told by its values."""
    if kind == "scenario":
        return ("sides" in keys and "units" in keys) or len(_SCENARIO_KEYS.intersection(keys)) >= 3
    return kind == "log" and "scenario" in keys and "entries" in keys


def _is_surely_a_map(value: Mapping[str, Any]) -> bool:
    if isinstance(value.get("grid"), dict):
        return "numbering" in with_folded_keys(value["grid"])
    boards = powershell.as_list_of_objects(value.get("boards"))
    if not ("version" in value and _has_only(_LAYOUT_KEYS, value) and isinstance(boards, list)):
        return False
    return all(
        isinstance(board, dict) and _has_only(_BOARD_KEYS, with_folded_keys(board)) for board in boards
    )


def _has_only(known: set[str], value: Mapping[str, Any]) -> bool:
    return all(key in known or is_remark(key) for key in value)


def _could_be_ours(value: Mapping[str, Any]) -> bool:
    filled = {key for key, item in value.items() if isinstance(item, dict | list)}
    return _is_surely_a_map(value) or _are_our_keys(list(value), filled, value.get("version") in (1, "1"))


def _could_have_been_ours(text: str, members: Mapping[str, str]) -> bool:
    if any(all(re.search(rf"{key}[{_QUOTES}]?\s*+:", text) for key in pair) for pair in _TELLING_PAIRS):
        return True
    if not members:
        return not text.lstrip().startswith("[")
    ours = _ANYBODYS_KEYS.union(*map(_keys_of, _MARKS))
    if all(key in ours or key.startswith("x-") for key in members):
        return True
    filled = {key for key, start in members.items() if start.startswith(("{", "["))}
    is_version_1 = bool(re.match(r'"?1(?![.0-9])', members.get("version", "")))
    return _are_our_keys(list(members), filled, is_version_1)


def _top_members(text: str) -> dict[str, str]:
    """The outermost keys of damaged JSON, each with the start of its value."""
    members, depth = {}, 0
    for token in re.finditer(_TOKEN, text[:_MOST_SCANNED]):
        if token[4]:
            depth += 1 if token[4] in "[{" else -1
        elif token[3] is not None and depth == 1:
            members[folded(token[1] or token[2] or "")] = token[3]
    return members


def _keys_of(kind: str) -> set[str]:
    return set(published(f"{kind}.schema.json")["properties"]) - _ANYBODYS_KEYS


def _are_our_keys(written: list[str], filled: set[str], is_version_1: bool) -> bool:
    """`filled` are those that hold a list or an object. Misspelt keys count only beside our version."""
    if any(set(pair) <= set(written) for pair in _TELLING_PAIRS):
        return True
    keys = [key for key in written if key not in _ANYBODYS_KEYS and not key.startswith("x-")][:_MOST_KEYS]
    for kind, marks in _MARKS.items():
        known = _keys_of(kind)
        meant = {key: _meant(key, known) if is_version_1 else key.lower() for key in keys}
        own = [key for key in keys if meant[key] in known]
        is_marked = any(meant[key] in marks and (key in filled or meant[key] == "scenario") for key in own)
        is_mostly_ours = 2 * len(own) > len(keys)
        if (is_marked and (is_version_1 or is_mostly_ours)) or (is_mostly_ours and len(own) > 1):
            return True
        if is_version_1 and own and len(own) == len(keys):
            return True
    return False


def _meant(key: str, known: set[str]) -> str | None:
    """A slip changes a letter or two; "pieces" or "words" is another word."""
    match = nearest(key, known)
    if match and abs(len(match) - len(key)) <= 2 and len(set(match) ^ set(key.lower())) <= 2:
        return match
    return None
