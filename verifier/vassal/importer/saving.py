"""Saves an import, in place of nothing but an earlier import of the same game that nobody has added to."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from verifier.errors import FaultError, ParseError
from verifier.files.parsing import parse
from verifier.files.source import decoded
from verifier.files.stamps import way_to
from verifier.files.writing import write_atomically
from verifier.loading.saving import as_loaded, refuse_to_garble
from verifier.text.spelling import is_remark
from verifier.vassal.importer.game import Imported

_STAMP = "x-import"
_UNSTAMPED_KEYS = {"version", "scenario", "boards", "not_imported", "entries"}  # all that release 0.1.0 wrote
_NO_IMPORT = "is not an earlier import"
_EDITED = "has been changed or added to since it was imported"


def save_import(path: str, imported: Imported) -> None:
    refuse_to_garble(imported.scenario, with_its_parts=True)
    log = json.loads(imported.file.document.source.text)
    log[_STAMP] = {"source": way_to(imported.logs[0].path, path), "content": _digest(log)}
    text = as_loaded(path, log, imported.file.board_folder).document.source.text
    write_atomically(path, text.encode(), objection=lambda old: _objection(old, log))


def _digest(log: Mapping[str, Any]) -> str:
    """Of the values, so that an editor's indents and line ends make no difference."""
    content = {key: value for key, value in log.items() if key != _STAMP}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _objection(data: bytes, new: Mapping[str, Any]) -> str | None:
    try:
        old = parse(decoded(data))
    except (ParseError, FaultError):
        return _NO_IMPORT
    if not isinstance(old, dict) or not (_STAMP in old or "not_imported" in old):
        return _NO_IMPORT
    entries = old.get("entries")
    if not (isinstance(entries, list) and all(map(_is_imported, entries))):
        return _EDITED
    stamp = old.get(_STAMP)
    if isinstance(stamp, dict):
        if stamp.get("content") != _digest(old):
            return _EDITED
        if stamp.get("source") == new[_STAMP]["source"]:
            return None
    elif not _shows_no_additions(old, new):
        return _EDITED
    return None if _is_same_game(entries, new["entries"]) else "was imported from another game"


def _is_imported(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("origin"), dict)


def _shows_no_additions(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    """For an import with no stamp. An import writes no remark, and its notes are the players' chat."""
    chat = [entry.get("text") for entry in new["entries"] if entry["type"] == "note"]
    for entry in old["entries"]:
        is_chat = entry.get("type") == "note" and entry["origin"].keys() <= {"file", "step"}
        if any(map(is_remark, entry)) or (is_chat and entry.get("text") not in chat):
            return False
    return old.keys() <= _UNSTAMPED_KEYS


def _is_same_game(old: Sequence[Mapping[str, Any]], new: Sequence[Mapping[str, Any]]) -> bool:
    """Whether most moves and rolls agree. Not all need, since another scenario can change how logs read."""
    before, now = _moves_and_rolls(old), _moves_and_rolls(new)
    return not before or 2 * len(before & now) > min(len(before), len(now))


def _moves_and_rolls(entries: Sequence[Mapping[str, Any]]) -> set[str]:
    """Each with its step. The names of files and of units are left out, since both can change."""
    found = set()
    for entry in entries:
        path = entry.get("path")
        fact = entry.get("dice") or entry.get("to") or (path[-1] if isinstance(path, list) and path else None)
        if fact:
            found.add(f"{entry['origin'].get('step')} {fact}")
    return found
