"""What a click on a hex does to the selection."""

from collections.abc import Sequence

from verifier.engine.position import Unit
from verifier.hexes.coordinates import Hex
from verifier.judging.draft import Draft
from verifier.local_page.player.composing import Composer
from verifier.local_page.player.selection import ScreenSelection
from verifier.orders.grammar import grammar_of


def units_in(draft: Draft, place: Hex) -> Sequence[Unit]:
    return grammar_of(draft.rules).dialect.units_in(draft.game, place)


def stack_in(draft: Draft, place: Hex, side: str | None) -> list[str]:
    """One side's: this one's if it is there, or else that of the side whose turn it is."""
    there = [unit for unit in units_in(draft, place) if unit.is_listed]
    sides = [unit.side for unit in there if unit.holds_ground] or [unit.side for unit in there]
    chosen = next((each for each in (side, draft.game.now.side, *sides) if each in sides), None)
    return [unit.id for unit in there if unit.side == chosen]


def after_click(
    composer: Composer, shown: Draft, place: Hex, side: str | None, *, adds: bool
) -> ScreenSelection:
    """`adds`: the stack is to join the selection, whatever else a click there could mean."""
    selection, units = composer.selection, composer.units
    if units and not adds and composer.takes(place):
        return selection
    stack = stack_in(shown, place, units[0].side if units and not composer.is_opponents else side)
    if not (units and stack) or shown.game.position.units[stack[0]].side != units[0].side:
        return ScreenSelection(stack)
    offer = composer.offer
    is_aimed = offer is not None and offer.kind in composer.search.grammar.aimed_attacks
    if not (adds or (is_aimed and selection.steps)):
        if set(stack) != set(selection.units):
            return ScreenSelection(stack)
        others = stack_in(shown, place, shown.game.opponent(units[0].side))  # where both sides are in the hex
        return ScreenSelection([] if others == stack else others)
    if set(stack) <= set(selection.units):
        selection.units = [name for name in selection.units if name not in stack]
    else:
        selection.units = list(dict.fromkeys([*selection.units, *stack]))
    return selection if selection.units else ScreenSelection()
