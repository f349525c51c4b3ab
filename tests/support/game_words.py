"""Finds the games' words outside verifier/rules/: `python -m tests.support.game_words [FOLDER...]`."""

import ast
import json
import re
import sys
from collections import defaultdict

from tests.support.paths import ROOT
from verifier.engine.ruleset import with_common_types
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.rules import BUILT_IN, built_in_rule_sets
from verifier.rules.starter_kit.units.counters import NATIONS, Kind
from verifier.rules.starter_kit.units.marks import Marker
from verifier.rules.starter_kit.units.printed import counters_of

OF_EVERY_GAME = {*with_common_types(()), "move", "exit", "in-advance", "movement", "turn", "hidden"}
OF_EVERY_GAME |= {SECRET, REVEAL}  # play by mail defines these, for any game that hides units
# Everyday words too. Each counts only as a whole string, which is how logic would name it.
EVERYDAY = {"advance", "attack", "border", "bridge", "combat", "destroy", "drop", "leader", "lose", "motion"}
EVERYDAY |= {"placed", "recalled", "recover", "repair", "supply", "transfer"}
# These count only in a statement about an entry's type, since a setting has the same name.
SETTINGS = {"select"}
OF_OTHER_FORMATS = {"altHexGrain", "cx"}  # attributes of a VASL board and of an SVG circle
OF_THE_BROWSER = {"disabled", "drop"}  # an attribute and an event
_COMMENTS = re.compile(r"(?<!\S)// [^\n]*|/\*.*?\*/|\{#.*?#\}|<!--.*?-->", re.DOTALL)


def game_words():
    words = {*BUILT_IN, *Kind, *Marker, *NATIONS}
    words.update(counter for nation in NATIONS for counter in counters_of(nation))
    for rules in built_in_rule_sets():
        words.update(rules.entry_types, rules.phases, rules.terrain, rules.hexsides)
        words.add(type(rules).__module__.rpartition(".")[2].replace("_", "-"))
    schema = json.loads((ROOT / "schemas/scenario.schema.json").read_text("utf-8"))
    words.update(schema["$defs"]["1812"]["properties"]["units"]["items"]["properties"]["type"]["enum"])
    return {str(word) for word in words} - OF_EVERY_GAME


def _spaced(text):
    """As "moves prep fire", from movesPrepFire, MOVES_PREP_FIRE or "Moves: prep-fire"."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", text)).lower()


def _is_documentation(node):
    """A docstring, or the manual's text for a finding code, whose example comes from a real game."""
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) == "Rule"
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _texts(node, statement=None):
    """Each name and string, with its line, whether it is a string, and its statement."""
    if _is_documentation(node):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    for _, value in ast.iter_fields(node):
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str):
                yield (
                    each,
                    getattr(node, "lineno", statement.lineno),
                    isinstance(node, ast.Constant),
                    statement,
                )
            elif isinstance(each, ast.AST):
                yield from _texts(each, statement)


def _pattern_of(words):
    figures = {word for word in words if re.fullmatch("[0-9]+(-[0-9]+)+", word)}  # only as a whole string
    telling = sorted(_spaced(word) for word in words - EVERYDAY - SETTINGS - figures)
    return re.compile(rf"\b({'|'.join(telling)})s?\b")


def game_words_in(source, words):
    """Pairs of a line and a word."""
    pattern, found = _pattern_of(words), set()
    for text, line, is_string, statement in _texts(ast.parse(source)):
        if text in OF_OTHER_FORMATS and not (is_string and text in words):
            continue
        found.update((line, match[1]) for match in pattern.finditer(_spaced(text)))
        if is_string and text in words and (text not in SETTINGS or "'type'" in ast.unparse(statement)):
            found.add((line, _spaced(text)))
    return sorted(found)


def game_words_in_page(source, words):
    """The same for a script or a template, which is read line by line, without its comments."""
    words = words - OF_THE_BROWSER - SETTINGS
    pattern, found = _pattern_of(words), set()
    source = _COMMENTS.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    for line, text in enumerate(source.splitlines(), 1):
        names = (name for name in re.findall(r"\w+", text) if name not in OF_OTHER_FORMATS)
        found.update((line, match[1]) for match in pattern.finditer(_spaced(" ".join(names))))
        strings = {match[2] for match in re.finditer(r"""(["'`])([\w-]+)\1""", text)}
        found.update((line, _spaced(each)) for each in strings & words)
    return sorted(found)


def sources(ending=".py"):
    for path in sorted((ROOT / "verifier").rglob(f"*{ending}")):
        yield path.relative_to(ROOT).as_posix(), path.read_text("utf-8")


def game_words_outside_rules():
    words = game_words()
    readers = {".py": game_words_in, ".js": game_words_in_page, ".html": game_words_in_page}
    found = {
        name: read(text, words)
        for ending, read in readers.items()
        for name, text in sources(ending)
        if "verifier/rules/" not in name
    }
    return {name: each for name, each in found.items() if each}


def classes_named_twice():
    """The plug-in API's names are public, and so cannot change."""
    homes = defaultdict(list)
    for name, text in sources():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ClassDef) and name != "verifier/kit.py":
                homes[node.name.lstrip("_")].append(name)
    return {name: files for name, files in homes.items() if len(files) > 1}


if __name__ == "__main__":
    folders = sys.argv[1:] or [""]
    for name, found in game_words_outside_rules().items():
        if any(folder in name for folder in folders):
            print(f"{name}: {', '.join(f'{line} {word}' for line, word in found)}")
    for name, files in classes_named_twice().items():
        print(f"class {name}: {', '.join(files)}")
