"""The lints that a rule set brings. `verifier.lint` runs them, and has the parts to build them from."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from verifier.engine.entries import NOTHING, Raw
from verifier.findings import Fault, Rule
from verifier.hexes.grid import Grid

Lints = Iterable[Iterable[Fault]]  # a series for each lint, so that each can be cut short by itself


class Advice(NamedTuple):
    rules: tuple[Rule, ...]  # the codes of its warnings
    on_scenario: Callable[[Any], Lints]  # from the game at its start; a faulty unit may be missing from it
    on_hexsides: Mapping[str, Callable[[Raw, Grid], Lints]] = NOTHING  # for any game that has this kind
    synonyms: Mapping[str, tuple[str, ...]] = NOTHING  # what authors write for a kind of terrain or hexside
