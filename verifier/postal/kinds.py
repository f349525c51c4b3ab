"""Tells the entries of play by mail from those of the game. It imports nothing, so any log can afford it."""

from collections.abc import Mapping
from typing import Any

REFEREE = "referee"
POSTAL_TYPES = frozenset(("join", "seal", "take-back", "protest", "ruling", "agree"))


def is_play(entry: Mapping[str, Any]) -> bool:
    """Whether it is a decision or a roll in the game."""
    return entry["type"] not in POSTAL_TYPES and entry["type"] not in ("note", "advantage")


def is_concession(entry: Mapping[str, Any], to: str) -> bool:
    """Whether it gives the game up, and to nobody but this side."""
    gives_up = entry["type"] == "end" and entry["reason"] in ("resignation", "forfeit")
    return gives_up and entry.get("winner", to).strip().lower() == to


def is_postal(entry: Mapping[str, Any]) -> bool:
    """Whether a plain replay is not enough to judge it."""
    return entry["type"] in POSTAL_TYPES or "during" in entry or "on_behalf" in entry or "proof" in entry
