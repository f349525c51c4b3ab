"""Ties a function to the sentence of the rules that it carries out.

A `@condition` can be broken: its findings cite its section, and `verifier explain` lists it under its code.
A function that only computes something, such as a cost or a modifier, is marked `@cites`.
The engine's own checks are marked `@cites(RULE)`: they are listed under that code, and their findings cite
what each rule set gives for it in its `citations`.
"""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, ParamSpec, TypeVar

from verifier.findings import Fault, Pointer, Rule

P = ParamSpec("P")
R = TypeVar("R")


class Sentence(NamedTuple):
    code: str | None  # None if it cannot be broken
    source: str
    text: str
    module: str
    function: str


SENTENCES: list[Sentence] = []  # of every module that has been imported, each in its order


class Condition(Generic[P, R]):
    """`test` says how the sentence is broken, or gives None if it is not."""

    def __init__(self, rule: Rule, source: str, test: Callable[P, R]) -> None:
        self.rule, self.source, self.test = rule, source, test

    def fault(self, message: str, at: Pointer = (), /, **facts: object) -> Fault:
        return Fault(self.rule, message, at, facts, self.source)


class Breach(NamedTuple):
    condition: Condition[..., str | None]
    reason: str


def condition(rule: Rule, source: str) -> Callable[[Callable[P, R]], Condition[P, R]]:
    """The function's docstring is the sentence, in one line."""

    def declare(test: Callable[P, R]) -> Condition[P, R]:
        _record(rule.code, source, test)
        return Condition(rule, source, test)

    return declare


def cites(source: str | Rule) -> Callable[[Callable[P, R]], Callable[P, R]]:
    def declare(function: Callable[P, R]) -> Callable[P, R]:
        if isinstance(source, Rule):
            _record(source.code, source.source, function)
        else:
            _record(None, source, function)
        return function

    return declare


def first_breach(
    conditions: Iterable[Condition[P, str | None]], /, *args: P.args, **kwargs: P.kwargs
) -> Breach | None:
    """It takes no keywords, which are slow to pass on. The signature has them only because `P` must."""
    assert not kwargs
    for each in conditions:
        if reason := each.test(*args):  # type: ignore[call-arg]
            return Breach(each, reason)
    return None


def _record(code: str | None, source: str, function: Callable[..., object]) -> None:
    text = (function.__doc__ or "").partition("\n")[0]
    SENTENCES.append(Sentence(code, source, text, function.__module__, function.__qualname__))
