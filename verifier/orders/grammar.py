"""The words of one rule set's typed orders, gathered from its entry types."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module

from verifier.engine.entry_types import Takes, Timing, Wording
from verifier.engine.ruleset import RuleSet
from verifier.orders.cursor import phrases
from verifier.orders.dialect import Dialect

DICE_WORDS = ("roll", "rolls", "rolled", "rolling", "dice", "die", "die roll", "dice roll", "dr")
# The orders of every game that name no units first.
OPENERS = {
    "note": "note",
    "end": "end, game over, end game",
    "take-back": "take back, takeback, undo",
    "accept": "accept, accepted, i accept",
    "protest": "protest",
    "ruling": "ruling, rule",
    "agree": "agree, agreed, agree to",
}
_ON_BEHALF = {"on_behalf": "on behalf, on his behalf, on her behalf, on your behalf, for you"}
_LINKS = ("to", "into", "at", "from", "with")


def _verbs(wordings: Mapping[str, Wording]) -> dict[str, str]:
    """A verb that two types have goes to the one that lists it sooner."""
    ranked = [
        (rank, verb, kind)
        for kind, wording in wordings.items()
        for rank, verb in enumerate(wording.verbs.split(", "))
    ]
    return {verb: kind for _, verb, kind in sorted(ranked, reverse=True)}


class Grammar:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.dialect: Dialect = import_module(rules.dialect).DIALECT if rules.dialect else Dialect()
        self.wordings = {kind: each.wording for kind, each in rules.entry_types.items() if each.wording}
        self.verbs = _verbs(self.wordings)  # each phrase, and its entry type
        self.verb_phases: dict[str, str] = {}  # the verbs that name a phase
        self.flag_words: dict[str, str] = {}  # each flag, and its phrases
        self.options = {key: key for key in self.dialect.options}
        self.claims = {"result": "result"} | phrases(self.dialect.claim_words)
        self.steps: dict[str, str] = {}  # those of a path that are no hex
        for kind, wording in self.wordings.items():
            self._add(kind, wording)
        self.flag_words |= _ON_BEHALF
        self.flags = phrases(self.flag_words)
        self.links = dict.fromkeys(_LINKS, "link")
        self.keywords = self.verbs | self.links | self.flags
        self.phases = {phase.replace("-", " "): phase for phase in rules.phases} | phrases(rules.phase_names)
        self.examples = self._examples()

    def _add(self, kind: str, wording: Wording) -> None:
        for timing in wording.timings:
            if timing.verb:
                self.verbs[timing.verb], self.verb_phases[timing.verb] = kind, timing.phase
        for operand in wording.operands:
            if operand.takes is Takes.PATH:
                self.steps |= phrases(operand.choices)
        self.flag_words |= wording.flags
        self.options |= {key.replace("_", " "): key for key in wording.options}
        self.claims |= {key.replace("_", " "): key for key in wording.claims}

    def _examples(self) -> dict[str, str]:
        side, code = self.dialect.example_side, self.dialect.example_code
        return {
            "end": f"{side} resigns",
            "take-back": "take back 12-14",
            "accept": "accept 5 7-9",
            "protest": f"protest 57 {code}",
            "ruling": f"ruling waive 57 {code}",
            "agree": "agree 61",
            **{kind: wording.example for kind, wording in self.wordings.items() if wording.example},
            **self.dialect.examples,
        }

    def has_path(self, kind: str) -> bool:
        wording = self.wordings.get(kind)
        return wording is not None and any(each.takes is Takes.PATH for each in wording.operands)

    def figures(self, kind: str) -> tuple[str, ...]:
        return self.wordings[kind].figures if kind in self.wordings else ()

    def timings(self, kind: str) -> tuple[Timing, ...]:
        return self.wordings[kind].timings if kind in self.wordings else ()

    def interrupts(self, timing: Timing | None) -> bool:
        """Whether an order that is so timed is made during an enemy's move."""
        return timing is not None and not timing.is_own_turn and timing.phase == self.dialect.move_phase


@cache
def grammar_of(rules: RuleSet) -> Grammar:
    return Grammar(rules)
