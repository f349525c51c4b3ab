"""Tells the entries of play by mail from those of the game. Any log can afford its imports."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from verifier.engine.entry_types import Role
from verifier.engine.ruleset import RuleSet
from verifier.engine.secret_setups import REVEAL
from verifier.text.spelling import folded

REFEREE = "referee"
SEALED_TYPES = frozenset(("join", "seal", "take-back", "protest", "ruling", "agree", "accept"))
NEVER_VOID = ("note", REVEAL)  # they rest on no play, and wait for no dice
PROPOSAL = "proposal"  # what a protest or a ruling calls it, in place of the code of a finding
_SEALED_KEYS = frozenset(("during", "on_behalf", "proof", "commitment", "salt"))


class Kinds:
    """The names of a rule set's entry types, by the part that they have in play by mail."""

    def __init__(self, rules: RuleSet) -> None:
        self.not_play = SEALED_TYPES | rules.types_with(Role.REMARK)  # neither a decision nor a roll
        self.follow_ups = rules.types_with(Role.FOLLOW_UP)  # each goes wherever the attack before it does
        self.interrupting = rules.types_with(Role.INTERRUPTS)
        self.declining = rules.types_with(Role.DECLINES)
        self.replacing_dice = rules.types_with(Role.REPLACES_DICE)
        self.routine = rules.types_with(Role.ON_BEHALF)

    def is_play(self, entry: Mapping[str, Any]) -> bool:
        return entry["type"] not in self.not_play


def gives_up(entry: Mapping[str, Any]) -> bool:
    return entry["type"] == "end" and entry["reason"] in ("resignation", "forfeit")


def is_concession(entry: Mapping[str, Any], to: str) -> bool:
    """Whether it gives the game up, and to nobody but this side."""
    return gives_up(entry) and folded(entry.get("winner", to)) == folded(to)


def is_plain_proposal(entry: Mapping[str, Any]) -> bool:
    """Whether its keys alone show it to be one. Not for a proved roll."""
    return entry["type"] == "edit" or "on_behalf" in entry or "dice" in entry


def can_be_made_void(proposal: Mapping[str, Any]) -> bool:
    """By a protest. Nobody chose a proved roll, and only a ruling restores what was taken back."""
    return "proof" not in proposal and proposal["type"] not in SEALED_TYPES


def only_protests(mailing: Sequence[Mapping[str, Any]]) -> bool:
    """Whether it has a protest, and nothing that moves the game on."""
    types = {entry["type"] for entry in mailing}
    return "protest" in types and types <= {"protest", "ruling", "note", "seal"}


def is_sealed_kind(entry: Mapping[str, Any]) -> bool:
    return needs_sealed_replay([entry])


def needs_sealed_replay(entries: Sequence[Mapping[str, Any]]) -> bool:
    """Whether a plain replay is not enough to judge them."""
    types = map(itemgetter("type"), entries)
    return not (SEALED_TYPES.isdisjoint(types) and _SEALED_KEYS.isdisjoint(chain.from_iterable(entries)))
