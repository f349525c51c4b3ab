"""Every cited function can be listed by `explain`, and found from the rules."""

from importlib import import_module
from operator import attrgetter

from verifier.engine.codes import ENEMY_HEX
from verifier.engine.conditions import SENTENCES, Condition, cites, condition, first_breach
from verifier.rules import BUILT_IN


def built_in_sentences():
    for package in BUILT_IN.values():
        import_module(package)
    return [each for each in SENTENCES if each.module.startswith("verifier.")]


def docstring_of(sentence):
    found = attrgetter(sentence.function)(import_module(sentence.module))
    if isinstance(found, property):
        return found.fget.__doc__
    return (found.test if isinstance(found, Condition) else found).__doc__


def test_every_sentence_has_a_source():
    sentences = built_in_sentences()
    assert all(any(each.module.startswith(package) for each in sentences) for package in BUILT_IN.values())
    assert [each for each in sentences if not each.source.strip()] == []


def test_every_sentence_is_a_docstring_of_one_line():
    assert [
        f"{each.module}.{each.function}"
        for each in built_in_sentences()
        if not each.text.endswith(".") or docstring_of(each) != each.text
    ] == []


def test_the_first_breach_is_reported_and_cites_its_section(monkeypatch):
    recorded = []
    monkeypatch.setattr("verifier.engine.conditions.SENTENCES", recorded)

    @condition(ENEMY_HEX, "A1")
    def is_odd(number):
        """A number is even."""
        return "it is odd" if number % 2 else None

    @condition(ENEMY_HEX, "A2")
    def is_large(number):
        """A number is below 5."""
        return "it is large" if number >= 5 else None

    @cites("A3")
    def doubled(number):
        """A number is doubled."""
        return 2 * number

    assert first_breach((is_odd, is_large), doubled(1)) is None
    assert first_breach((is_odd, is_large), 7) == (is_odd, "it is odd")
    breach = first_breach((is_odd, is_large), 6)
    assert breach.condition.fault(breach.reason).source == "A2"
    assert [(each.code, each.source) for each in recorded] == [
        ("enemy-hex", "A1"),
        ("enemy-hex", "A2"),
        (None, "A3"),
    ]
