"""From a selection and its clicks to the line that could have been typed."""

from collections.abc import Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple

from verifier.engine.entries import Raw
from verifier.engine.entry_types import Role, Takes
from verifier.engine.evidence import Mark
from verifier.engine.movement import MoveRules
from verifier.engine.position import ELIMINATED, GOOD_ORDER, Unit
from verifier.errors import CommandError, FaultError
from verifier.hexes.coordinates import Hex, adjacent
from verifier.judging.draft import Draft
from verifier.judging.queries import Reach, reach_of
from verifier.local_page.player.interrupting import MoveStep, open_steps, sees
from verifier.local_page.player.offers import NOT_BY_CLICKS, Offer, OrderSearch
from verifier.local_page.player.selection import ScreenSelection
from verifier.orders.operands import one_or_many
from verifier.orders.writing import typed_line

WHEN = "when"  # the setting that picks a step of the enemy's move


class _OfferRank(NamedTuple):
    """How likely an order is to be the one meant. Each counts for more than all that follow it."""

    is_due: bool
    answers_mailed_move: bool
    is_play: bool
    is_legal: bool
    is_for_this_phase: bool
    is_move: bool
    needs_no_verb: bool
    is_usual: bool


class Composer:
    """For one selection of some units. Use it while the kept game is held `unchanged`."""

    def __init__(
        self,
        draft: Draft,
        selection: ScreenSelection,
        reaches: dict[str, Reach],
        role: str | None,
        secret: Set[str],
    ) -> None:
        """`reaches` are those already found in this position, and are added to. `role` is his, by mail.

        `secret` is empty unless one of the units is hidden; then it has all that are.
        """
        self.is_secret = bool(secret)
        self._reaches = reaches
        self.selection, self.draft, self.game = selection, draft, draft.game
        self.search = OrderSearch(draft, secret)
        known = (self.game.position.units.get(name) for name in dict.fromkeys(selection.units))
        self.units = [
            unit for unit in known if unit and (unit.status != ELIMINATED or unit.last_hex is not None)
        ]
        selection.units = [unit.id for unit in self.units]
        self.is_opponents = role in self.game.scenario.calendar.sides and any(
            unit.side != role for unit in self.units
        )

    # What they could do.

    @cached_property
    def steps_open(self) -> list[MoveStep]:
        is_possible = self.draft.rules.types_with(Role.INTERRUPTS) and self.units[0].hex is not None
        return open_steps(self.draft, self.units) if is_possible else []

    @cached_property
    def every_order(self) -> list[Offer]:
        """Legal or not, the likeliest first."""
        search, grammar = self.search, self.search.grammar
        kinds = [kind for kind in grammar.wordings if kind not in NOT_BY_CLICKS]
        offers = [search.offer(kind, self.units, is_whole=self.selection.is_whole) for kind in kinds]
        if self.steps_open:
            offers += [self._interruption(kind) for kind in kinds if search.has_role(kind, Role.INTERRUPTS)]
        return sorted(offers, key=self._rank, reverse=True)

    def _interruption(self, kind: str) -> Offer:
        grammar = self.search.grammar
        timing = next(filter(grammar.interrupts, grammar.timings(kind)), None)
        units = self.search.meant(kind, self._in_good_order()) if self.selection.is_whole else self.units
        return Offer(kind, units or self.units, {}, False, None, timing, True)

    def _in_good_order(self) -> list[Unit]:
        """With what they carry. An interruption cannot be tried for each unit, since each try is a replay."""
        out = {unit.id for unit in self.units if unit.status != GOOD_ORDER}
        carrier_of = self.search.grammar.dialect.carrier_of
        return [unit for unit in self.units if unit.id not in out and carrier_of(unit) not in out]

    def _rank(self, offer: Offer) -> _OfferRank:
        search, kind = self.search, offer.kind
        is_to_set_up = kind == "setup" and any(unit.awaits_setup for unit in offer.units)
        is_usual = search.has_role(kind, Role.ATTACK) or kind in search.grammar.journeys
        return _OfferRank(
            is_due=is_to_set_up or search.is_owed(offer),
            answers_mailed_move=offer.interrupts and self.draft.log.is_signed,
            is_play=kind != "setup",
            is_legal=offer.is_legal,
            is_for_this_phase=offer.later is None,
            is_move=kind == "move",
            needs_no_verb=kind in search.grammar.verbless,
            is_usual=is_usual or bool(search.other_operands(kind)),
        )

    @cached_property
    def offers(self) -> list[Offer]:
        """Those that get a button. An order for the opponent's units has to be asked for."""
        if self.is_opponents:
            return []
        search = self.search
        by_mail = bool(self.steps_open) and self.draft.log.is_signed
        return [
            each
            for each in self.every_order
            if (
                each.kind in search.grammar.aimed_attacks
                if each.interrupts
                else search.is_worth_offering(each)
            )
            and not (by_mail and not each.interrupts and search.grammar.interrupts(each.timing))
        ]

    @property
    def offer(self) -> Offer | None:
        """The one that he chose, or else the likeliest. One that gives something up must be chosen."""
        chosen = (each for each in self.every_order if each.name == self.selection.order)
        usual = (each for each in self.offers if self._is_usual(each) or self.search.is_owed(each))
        return next(chosen, None) or next(usual, None)

    def _is_usual(self, offer: Offer) -> bool:
        search, kind = self.search, offer.kind
        is_helped = any(each.takes is Takes.HELPER for each in search.other_operands(kind))
        goes = search.has_role(kind, Role.RELOCATES) and search.place_operand(kind) is not None
        return (
            goes
            or is_helped
            or (search.has_role(kind, Role.ATTACK) and not search.grammar.wordings[kind].needs_verb)
        )

    def move_rules(self, offer: Offer) -> MoveRules[Any] | None:
        if offer.kind != "move":
            return None
        move = self.draft.rules.entry_types["move"].read(
            {"units": [each.id for each in offer.units], "to": ""}
        )
        try:
            return self.draft.rules.move_rules(self.game, move)
        except FaultError:
            return None

    def manoeuvres(self, offer: Offer) -> Sequence[str]:
        """The steps of a path that are no hex."""
        rules = self.move_rules(offer)
        return (*rules.manoeuvres, *rules.other_tokens) if rules else ()

    # Where.

    def form(self, offer: Offer) -> dict[str, Any]:
        """The entry, but for its place."""
        search, settings = self.search, self.selection.settings
        keys = {each.key for each in search.other_operands(offer.kind)} | {
            key for key, _ in search.manners(offer.kind, offer.units)
        }
        example = None if self.is_secret else offer.example  # which manner is legal may tell how they face
        usual = example or next(search.forms(offer.kind, offer.units), {})
        if search.is_loss(offer.kind):  # the example's manner would excuse the wrong number of units
            usual = {}
        chosen = {key: value for key, value in {**usual, **settings}.items() if key in keys and value}
        return {**search.bare(offer.kind, offer.units), **chosen}

    def places(self, offer: Offer) -> list[Mark]:
        """Where it could go, or be aimed. For a move, ask `reach`."""
        search = self.search
        operand = search.place_operand(offer.kind)
        if operand is None:
            return []
        if offer.interrupts:
            steps = (step for step in self.steps_open if sees(self.draft, offer.units, step.hex))
            hexes = (step.hex for step in steps if self._able_at(offer, step))
            return [Mark("choice", each) for each in dict.fromkeys(hexes)]
        tried = search.entries(self.form(offer), offer.units, offer.later)
        legal = dict.fromkeys(
            search.place_of(entry) for entry in tried if search.is_legal(entry, offer.later)
        )
        ends = self.ends(offer)
        return [Mark("choice", place) for place in legal if not ends or place in ends]

    def ends(self, offer: Offer) -> set[Hex]:
        """Where a journey that is no move is complete; none if the rules do not say. It may stop short."""
        is_journey = self.search.grammar.has_path(offer.kind) and offer.kind != "move" and offer.is_legal
        return self.search.named_ends(self.form(offer), offer.units) if is_journey else set()

    def _able_at(self, offer: Offer, step: MoveStep) -> Sequence[Unit]:
        if offer.kind not in self.search.grammar.aimed_attacks:
            return offer.units
        return self.game.able_to_interrupt(offer.units, step.hex, step.movers)

    def reach(self, offer: Offer) -> Reach:
        """Ask for it last, since it goes on to their movement phase if need be."""
        manner = {key: value for key, value in self.form(offer).items() if key not in ("type", "units")}
        names = [unit.id for unit in offer.units]
        if (key := repr((names, manner))) not in self._reaches:
            try:
                self._reaches[key] = reach_of(self.draft.log, names, manner)
            except CommandError as error:
                return Reach(str(error), "", [])
        return self._reaches[key]

    # The order.

    def hexes_clicked(self) -> list[Hex]:
        return [place for place in map(self.game.grid.hexes.get, self.selection.steps) if place is not None]

    def is_path(self, offer: Offer) -> bool:
        """Whether the steps so far are a path hex by hex, and not a destination."""
        steps, origin = self.selection.steps, offer.units[0].hex
        if len(steps) != 1 or not (hexes := self.hexes_clicked()):
            return bool(steps)
        rules = self.move_rules(offer)
        if rules and rules.manoeuvres:
            return False  # the route supplies them
        return hexes[0] in offer.units[0].deployment.area if origin is None else adjacent(origin, hexes[0])

    def steps_there(self, offer: Offer) -> list[MoveStep]:
        """Those of the enemy's moves at which this order could be given."""
        if self.search.place_operand(offer.kind) is None:
            return self.steps_open
        return [step for step in self.steps_open if step.hex in self.hexes_clicked()]

    def step_chosen(self, offer: Offer) -> MoveStep | None:
        steps = self.steps_there(offer)
        return next(
            (each for each in steps if each.words == self.selection.settings.get(WHEN)),
            next(iter(steps), None),
        )

    def actors(self, offer: Offer) -> Sequence[Unit]:
        """Of a whole stack, those attack that can reach this target."""
        search, hexes = self.search, self.hexes_clicked()
        if offer.interrupts:
            step = self.step_chosen(offer) if self.selection.is_whole else None
            return (step and self._able_at(offer, step)) or offer.units
        is_aimed = offer.kind in search.grammar.aimed_attacks
        if not (is_aimed and self.selection.is_whole and len(hexes) == 1) or self.selection.settings:
            return offer.units
        meant = search.meant(offer.kind, self.units)
        if not meant or search.example(offer.kind, meant, offer.later, hexes[0]):
            return meant or offer.units
        return search.able(offer.kind, meant, offer.later, hexes[0]) or offer.units

    def awaits_ticks(self, offer: Offer) -> bool:
        """Nobody gives up a whole stack by selecting it."""
        return self.search.is_loss(offer.kind) and self.selection.is_whole and len(self.units) > 1

    def entry(self, offer: Offer) -> Raw | None:
        """None until it has all that it needs."""
        if self.awaits_ticks(offer):
            return None
        search, steps = self.search, self.selection.steps
        entry = self.form(offer) | dict(search.bare(offer.kind, self.actors(offer)))
        needed = (each for each in search.other_operands(offer.kind) if each.takes is not Takes.HELPER)
        operand = search.place_operand(offer.kind)
        if (operand and not steps) or any(each.key not in entry for each in needed):
            return None
        if operand and operand.takes is Takes.PATH:
            entry |= {"path": list(steps)} if self.is_path(offer) else {"to": steps[0]}
        elif operand:
            entry[operand.key] = one_or_many(steps) if operand.many else steps[-1]
        if offer.interrupts and (step := self.step_chosen(offer)):
            entry |= step.keys
            mover_option = search.grammar.dialect.mover_option
            if mover_option in search.grammar.wordings[offer.kind].options and operand is None:
                entry[mover_option] = self.game.names[step.hex]
        return entry

    def line(self, offer: Offer) -> str:
        entry = self.entry(offer)
        # Only after mailed moves could the plain verb mean two things.
        timing = offer.timing if self.steps_open and not offer.interrupts else None
        return typed_line(entry, self.draft.log, timing) if entry else ""
