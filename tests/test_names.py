"""Only verifier/rules/ knows the games, and no class name is used twice."""

import pytest

from tests.support.game_words import (
    classes_named_twice,
    game_words,
    game_words_in,
    game_words_in_page,
    game_words_outside_rules,
)


def test_no_word_of_a_game_is_outside_the_rule_sets():
    """Have the entry type or the rule set say what is needed: see verifier/engine/entry_types.py."""
    assert game_words_outside_rules() == {}


def test_no_class_name_is_used_twice():
    assert classes_named_twice() == {}


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ('x = entry["type"] == "attack"', "attack"),
        ('x = entry["type"] == "select"', "select"),
        ('x = "rout" in rules.entry_types', "rout"),
        ('x = "cx" in unit.marks', "cx"),
        ('x = f"{unit} is in the woods"', "woods"),
        ("x = unit.is_vehicle", "vehicle"),
        ("def find(closeCombat): pass", "close combat"),
        ("from verifier.rules.starter_kit import codes", "starter kit"),
        ('x = {"1812": 1}', "1812"),
        ('x = counter == "4-6-7"', "4 6 7"),
    ],
)
def test_a_word_of_a_game_is_recognised(source, word):
    assert (1, word) in game_words_in(source, game_words())


@pytest.mark.parametrize(
    "source", ['"""As for fire."""', "x = routes", 'x = "in advance"', 'x = settings["select"]']
)
def test_other_words_are_not(source):
    assert game_words_in(source, game_words()) == []


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("// As for a hedge.\nconst isPrepFire = true;", [(2, "prep fire")]),
        ('if (kind === "bridge") draw();', [(1, "bridge")]),
        ("{# a hedge,\n or woods #}<p>In the woods</p>", [(2, "woods")]),
        ('<circle cx="1"/><button disabled>', []),
    ],
)
def test_scripts_and_templates_are_read_without_their_comments(source, found):
    assert game_words_in_page(source, game_words()) == found
