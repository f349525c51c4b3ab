"""Rules, and the faults that break them."""

from collections.abc import Mapping
from types import ModuleType
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

# The keys and list indexes that lead to a value in a JSON document.
Pointer = tuple[str | int, ...]

_FIX = " Fix: "


class Rule(NamedTuple):
    """A finding code, with the text that `verifier explain` and the reference print for it."""

    code: str
    severity: Severity
    source: str
    explanation: str
    example: str

    def fault(self, message: str, at: Pointer = (), /, **facts: object) -> "Fault":
        return Fault(self, message, at, facts)


class Fault(NamedTuple):
    """A breach of a rule. `at` leads to the faulty value, from the entry or document being judged."""

    rule: Rule
    message: str
    at: Pointer
    facts: Mapping[str, object]
    source: str | None = None  # the section that is broken, where that says more than the rule's own
    hint: str = ""  # the end of the message, if that is advice only for those who edit a log by hand
    cause: str = ""  # which of the rule's conditions it is, for a caller that has advice on one of them
    is_fix_in_json: bool = False  # its fix says what to write in the file, which a form has no use for

    @property
    def without_hint(self) -> str:
        return self.message.removesuffix(self.hint)

    def with_hint(self, hint: str) -> "Fault":
        return self._replace(message=self.message + hint, hint=hint)

    def within(self, *outer: str | int) -> "Fault":
        return self._replace(at=(*outer, *self.at))

    def with_fix(self, fix: str, *, in_json: bool = False) -> "Fault":
        """With what an author could do about it, in the message and as a fact."""
        stop = "" if self.message.endswith(("?", ".")) else "."
        message = f"{self.message}{stop}{_FIX}{fix}"
        return self._replace(message=message, facts={**self.facts, "fix": fix}, is_fix_in_json=in_json)

    def without_fix(self) -> "Fault":
        facts = dict(self.facts)
        if (fix := facts.pop("fix", None)) is None:
            return self
        message = self.message.replace(f"{_FIX}{fix}", "")
        return self._replace(message=message, facts=facts, is_fix_in_json=False)


def rule_title(rule: Rule) -> str:
    """The first sentence of its explanation, with no full stop."""
    return rule.explanation.split(". ")[0].removesuffix(".")


def rules_in(module: ModuleType) -> tuple[Rule, ...]:
    return tuple(value for value in vars(module).values() if isinstance(value, Rule))
