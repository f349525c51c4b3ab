"""Tells another program's JSON from a damaged file of ours. What could be either is ours."""

import os
import re
from contextlib import suppress

from verifier.errors import FaultError, ParseError
from verifier.files.parsing import parse
from verifier.files.schemas import published
from verifier.files.source import decoded, read_bytes
from verifier.files.syntax import ANY_QUOTES, top_members
from verifier.loading.documents import MARKS
from verifier.text.prose import nearest
from verifier.text.spelling import REMARK_KEYS, with_folded_keys

_ANYBODYS_KEYS = {"version", *REMARK_KEYS}
_TELLING_PAIRS = (("scenario", "entries"), ("sides", "units"), ("rules", "map"), ("grid", "numbering"))
_MOST_KEYS = 200


def is_foreign_file(path: str) -> bool:
    try:
        text = decoded(read_bytes(path))
    except FaultError:
        return False
    try:
        value = parse(text)
    except ParseError:
        return _is_foreign_wreck(text) and not path.lower().endswith((".map.json", ".scenario.json"))
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict) and "version" in value[0]:
        value = value[0]  # wrapped by a script
    if not isinstance(value, dict):
        return True
    value = with_folded_keys(value)
    if isinstance(value.get("grid"), dict) and "numbering" in with_folded_keys(value["grid"]):
        return False
    filled = {key for key, item in value.items() if isinstance(item, dict | list)}
    return not _are_our_keys(list(value), filled, value.get("version") in (1, "1"))


def is_our_output(path: str) -> bool:
    """After `verifier check . > report.json`, the search finds that file, still empty."""
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(path), os.fstat(1))
    return False


def _is_foreign_wreck(text: str) -> bool:
    if any(all(re.search(rf"{key}[{ANY_QUOTES}]?\s*+:", text) for key in pair) for pair in _TELLING_PAIRS):
        return False
    members = top_members(text)
    if not members:
        return text.lstrip().startswith("[")
    filled = {key for key, start in members.items() if start.startswith(("{", "["))}
    is_version_1 = bool(re.match(r'"?1(?![.0-9])', members.get("version", "")))
    ours = _ANYBODYS_KEYS.union(*(_keys_of(kind) for kind in MARKS))
    has_a_stranger = any(key not in ours and not key.startswith("x-") for key in members)
    return has_a_stranger and not _are_our_keys(list(members), filled, is_version_1)


def _keys_of(kind: str) -> set[str]:
    return set(published(f"{kind}.schema.json")["properties"]) - _ANYBODYS_KEYS


def _are_our_keys(written: list[str], filled: set[str], is_version_1: bool) -> bool:
    """`filled` are those that hold a list or an object. Misspelt keys count only beside our version."""
    if any(set(pair) <= set(written) for pair in _TELLING_PAIRS):
        return True
    keys = [key for key in written if key not in _ANYBODYS_KEYS and not key.startswith("x-")][:_MOST_KEYS]
    for kind, marks in MARKS.items():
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
