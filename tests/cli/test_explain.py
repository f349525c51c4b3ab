"""`verifier explain CODE` and the reference list the conditions under a code."""

from verifier.checking.catalogue import conditions_under, rules_by_code
from verifier.engine.conditions import SENTENCES, Sentence
from verifier.output.reports.reference import reference_lines
from verifier.rules import BUILT_IN


def test_every_condition_is_listed_under_its_code_and_section(run):
    conditions_under("not-due")  # which imports every rule
    conditions = [each for each in SENTENCES if each.code in rules_by_code(BUILT_IN)]
    assert len({each.code for each in conditions}) > 10
    reference = {part.split()[0]: part for part in "\n".join(reference_lines()).split("\n### ")}
    explained = {code: run("explain", code).output for code in {each.code for each in conditions}}
    for each in conditions:
        assert each.text, f"{each.function} has no docstring"
        assert each.text in explained[each.code].partition(f"\n  {each.source}\n")[2]
        assert each.text in reference[each.code].partition(f"\n- {each.source}\n")[2]


def test_sections_are_in_the_order_of_their_numbers(monkeypatch):
    written = [("3.10", "c"), ("3.2", "b"), ("3.2", "a")]
    sentences = [Sentence("x", section, text, "module", "function") for section, text in written]
    monkeypatch.setattr("verifier.checking.catalogue.SENTENCES", sentences)
    assert list(conditions_under("x").items()) == [("3.2", ["b", "a"]), ("3.10", ["c"])]


def test_a_code_without_conditions_has_no_heading_for_them(run):
    assert "Conditions" not in run("explain", "unreadable").output
