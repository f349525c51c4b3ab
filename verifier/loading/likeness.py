"""Whether a file that another one leads to is surely ours. If it is not, no message may quote from it."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from verifier.files.syntax import top_members
from verifier.report import Kind
from verifier.text.spelling import is_remark, with_folded_keys

_SCENARIO_KEYS = ("rules", "map", "sides", "units")
_LAYOUT_KEYS = {"version", "boards", "omit"}
_BOARD_KEYS = {"id", "name", "row", "column", "reversed", "crop"}
_NUMBERING = re.compile(r"numbering\W{1,9}(ccrr|asl)\b", re.IGNORECASE)


def is_surely(kind: Kind, value: Any) -> bool:
    """One telling key is not enough: other programs have "units", "grid" and "boards" too."""
    if not isinstance(value, dict):
        return False
    value = with_folded_keys(value)
    if kind != "map":
        return _has_the_keys(kind, value)
    grid, boards = value.get("grid"), value.get("boards")
    if isinstance(grid, dict):
        return "numbering" in with_folded_keys(grid)
    boards = (
        boards.get("value", [boards]) if isinstance(boards, dict) else boards
    )  # as PowerShell writes lists
    return (
        "version" in value
        and _has_only(_LAYOUT_KEYS, value)
        and isinstance(boards, list)
        and all(
            isinstance(board, dict) and _has_only(_BOARD_KEYS, with_folded_keys(board)) for board in boards
        )
    )


def was_surely(kind: Kind, text: str) -> bool:
    """The same for a text that is not JSON."""
    keys = top_members(text)
    return "grid" in keys and bool(_NUMBERING.search(text)) if kind == "map" else _has_the_keys(kind, keys)


def _has_the_keys(kind: Kind, keys: Collection[str]) -> bool:
    if kind == "log":
        return "scenario" in keys and "entries" in keys
    return ("sides" in keys and "units" in keys) or sum(key in keys for key in _SCENARIO_KEYS) >= 3


def _has_only(known: set[str], value: Mapping[str, Any]) -> bool:
    return all(key in known or is_remark(key) for key in value)
