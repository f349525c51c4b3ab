"""What a click on a hex does to the selection."""

from collections.abc import Sequence

from verifier.engine.entry_types import Takes
from verifier.engine.position import Unit
from verifier.hexes.coordinates import Hex, adjacent
from verifier.judging.draft import Draft
from verifier.local_page.player.composing import WHEN, Composer
from verifier.local_page.player.offers import Offer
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
    if units and not adds and _PlaceChooser(composer).takes(place):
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


class _PlaceChooser:
    """Puts a hex that is clicked into the composer's selection."""

    def __init__(self, composer: Composer) -> None:
        self._composer, self._selection = composer, composer.selection
        self._search, self._game = composer.search, composer.game

    def takes(self, place: Hex) -> bool:
        """Makes it the order's place, unless the click is more likely meant to select what is there."""
        offer, side = self._composer.offer, self._composer.units[0].side
        if offer is None:
            return False
        there = self._game.position.at(place)
        has_friends = any(unit.side == side and unit.holds_ground for unit in there)
        has_enemies = bool(self._game.position.enemies_at(place, side))
        if not self._selection.order or (has_enemies and not self._selection.steps):
            offer = self._best_for(place, offer, has_enemies=has_enemies)
        operand = self._search.place_operand(offer.kind)
        if operand is None:
            return False
        is_own_hex = place == offer.units[0].hex
        if has_friends and not has_enemies and self._selection.steps[-1:] == [self._game.names[place]]:
            self._selection.steps = []
            return False  # a second click on a stack selects it
        if has_friends and not (
            self._is_legal_at(offer, place)
            or (self._selection.steps and not is_own_hex and self._goes_on(offer, place))
        ):
            return False
        if has_enemies and not self._selection.order and not (offer.is_legal or offer.interrupts):
            return operand.takes is Takes.TARGET and self._add(offer, place)
        return self._add(offer, place)

    def _best_for(self, place: Hex, usual: Offer, *, has_enemies: bool) -> Offer:
        if self._selection.order and (usual.kind != "move" or self._is_legal_at(usual, place)):
            return usual
        placed = [
            each
            for each in self._composer.offers
            if self._search.place_operand(each.kind) and self._is_meant_by_a_click(each)
        ]
        legal = (each for each in (usual, *placed) if self._is_legal_at(each, place))
        aimed = (each for each in placed if has_enemies and each.kind in self._search.grammar.aimed_attacks)
        return next(legal, None) or next(aimed, usual)

    def _is_meant_by_a_click(self, offer: Offer) -> bool:
        grammar = self._search.grammar
        return offer.kind in (*grammar.journeys, *grammar.aimed_attacks)

    def _is_legal_at(self, offer: Offer, place: Hex) -> bool:
        if self._search.place_operand(offer.kind) is None:
            return False
        if offer.interrupts:
            return any(step.hex == place for step in self._composer.steps_open)
        return self._search.is_legal(
            {**self._composer.form(offer), **self._search.at(offer.kind, offer.units, place)}, offer.later
        )

    def _goes_on(self, offer: Offer, place: Hex) -> bool:
        if not (self._search.grammar.has_path(offer.kind) and self._composer.is_path(offer)):
            return False
        last = next(reversed(self._composer.hexes_clicked()), offer.units[0].hex)
        return last is None or adjacent(last, place)

    def _add(self, offer: Offer, place: Hex) -> bool:
        selection, name = self._selection, self._game.names[place]
        operand = self._search.place_operand(offer.kind)
        if offer.name != selection.order and offer is not self._composer.offer:
            selection.steps, selection.settings = [], {}
        selection.order = offer.name
        selection.settings.pop(WHEN, None)
        is_further_target = operand and operand.many and selection.steps and self._game.position.at(place)
        if is_further_target and name in selection.steps:
            selection.steps.remove(name)
        elif selection.steps[-1:] == [name]:
            selection.steps.pop()
        elif self._goes_on(offer, place) or (is_further_target and self._can_also_aim_at(offer, name)):
            selection.steps.append(name)
        else:
            selection.steps = [name]
        return True

    def _can_also_aim_at(self, offer: Offer, name: str) -> bool:
        operand = self._search.place_operand(offer.kind)
        assert operand
        return self._search.is_legal(
            {**self._composer.form(offer), operand.key: [*self._selection.steps, name]}, offer.later
        )
