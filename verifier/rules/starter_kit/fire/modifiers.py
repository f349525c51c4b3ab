"""The modifiers that several kinds of attack share. Cover is in ../cover.py."""

from collections.abc import Collection

from verifier.engine.conditions import cites
from verifier.engine.position import ids
from verifier.hexes.coordinates import Hex
from verifier.rules.starter_kit.dice_roll import Term
from verifier.rules.starter_kit.fire.group import FireGroup
from verifier.rules.starter_kit.sight.sight import Sight
from verifier.rules.starter_kit.state.records import Approach
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece


@cites("Starter Kit 3.2.1")
def hindrance_terms(worst: Sight | None) -> list[Term]:
    """The hindrances on the line of sight add to the roll; a group takes its worst line."""
    if worst and worst.hindrances:
        return [(worst.hindrance, f"hindrance ({worst.hindrance_text()})")]
    return []


@cites("Starter Kit 3.3")
def exhaustion_terms(group: FireGroup, hexes: Collection[Hex]) -> list[Term]:
    """Fire is at +1 if any who fire or direct are CX."""
    exhausted = group.exhausted(hexes)
    return [(1, f"CX ({ids(exhausted)})")] if exhausted else []


@cites("Starter Kit 3.3.3")
def movement_terms(unit: Piece, approach: Approach, *, in_the_open: bool) -> list[Term]:
    """Unpinned moving infantry suffers -1 unless it uses assault movement, and -1 in open ground."""
    terms = []
    if unit.is_infantry and not unit.is_pinned:
        if unit.is_broken or not approach.assault:
            terms.append((-1, "FFNAM"))
        if in_the_open:
            terms.append((-1, "FFMO"))
    return terms


@cites("Starter Kit 4.2")
def fuel_terms(unit: Piece) -> list[Term]:
    """A unit suffers -1 for each flamethrower that it carries."""
    return [(-1, f"carrying {weapon.id}") for weapon in unit.weapons if weapon.kind == Kind.FT]
