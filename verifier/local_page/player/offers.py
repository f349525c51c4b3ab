"""Finds what some units could be ordered to do, by trying each type of entry on the replay."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice, product
from typing import Any, NamedTuple

from verifier.engine.budget import Budget
from verifier.engine.codes import NOT_DUE
from verifier.engine.entries import NOTHING, Raw, names
from verifier.engine.entry_types import Operand, Role, Takes, Timing
from verifier.engine.game import EXPLAINING_BUDGET
from verifier.engine.grouping import able_group
from verifier.engine.position import Unit
from verifier.engine.sequence import Moment
from verifier.engine.snapshot import waiting_for
from verifier.errors import FaultError
from verifier.findings import Fault
from verifier.hexes.coordinates import Hex, adjacent, distance, neighbours
from verifier.judging.draft import Draft
from verifier.loading import validators
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import judged_at, likely_phases, timing_of
from verifier.orders.interpreter import is_idle
from verifier.orders.operands import one_or_many

PLACES = (Takes.HEX, Takes.TARGET, Takes.PATH)
NOT_BY_CLICKS = ("roll", "edit")  # a roll has its dice to press, and an edit needs its reason typed
_LONGEST = 6  # hexes, for a journey that is no move, unless its finding lists where it can end


class Offer(NamedTuple):
    """An order that the selection could give."""

    kind: str
    units: Sequence[Unit]  # those of the selection that take part
    example: Raw  # a legal entry if it `is_legal`
    is_legal: bool
    later: Moment | None = None  # the phase that it is for, if not this one
    timing: Timing | None = None
    interrupts: bool = False  # it is made at a step of an enemy's move

    @property
    def name(self) -> str:
        return f"{self.kind} during" if self.interrupts else self.kind


class OrderSearch:
    """Asks the replay about orders. That spends the game's budgets, so put those back afterwards."""

    def __init__(self, draft: Draft, secret: Set[str] = frozenset()) -> None:
        """`secret`: the units whose place the draft knows, and the screen may not show."""
        self._secret = secret
        self.draft, self.game, self.grammar = draft, draft.game, grammar_of(draft.rules)
        self._errors: dict[str, list[Fault] | None] = {}

    def has_role(self, kind: str, role: Role) -> bool:
        return role in self.draft.rules.entry_types[kind].roles

    def is_loss(self, kind: str) -> bool:
        """Whether it gives up the units that it names."""
        return (
            self.has_role(kind, Role.CALLED_FOR)
            and self.has_role(kind, Role.RELOCATES)
            and not self.place_operand(kind)
        )

    def place_operand(self, kind: str) -> Operand | None:
        return next((each for each in self.grammar.wordings[kind].operands if each.takes in PLACES), None)

    def at(self, kind: str, units: Sequence[Unit], place: Hex) -> Raw:
        """The keys of an entry that make this its place."""
        operand, origin, name = self.place_operand(kind), units[0].hex, self.game.names[place]
        assert operand
        if operand.takes is not Takes.PATH:
            return {operand.key: name}
        # Only a move has an allowance to end the search for a route.
        return (
            {"path": [name]}
            if kind != "move" and origin is not None and adjacent(origin, place)
            else {"to": name}
        )

    def place_of(self, entry: Raw) -> Hex:
        operand = self.place_operand(entry["type"])
        assert operand
        return self.game.grid.hexes[names(entry.get(operand.key) or entry["to"])[-1]]

    def errors(self, entry: Raw, later: Moment | None = None) -> list[Fault] | None:
        """None if it cannot be played at all, or is out of turn."""
        key = repr((entry, later))
        if key not in self._errors:
            self._errors[key] = self._judged(entry, later)
        return self._errors[key]

    def _judged(self, entry: Raw, later: Moment | None) -> list[Fault] | None:
        if not validators.for_entries(self.draft.rules).accepts(entry):
            return None
        # Only the preview has to say why a move has no route. Another journey may need that search to fail.
        self.game.explaining_budget = Budget(0, 0) if entry["type"] == "move" else Budget(*EXPLAINING_BUDGET)
        try:
            judgement = judged_at(self.draft, entry, later) if later else self.draft.log.try_out(entry)
        except FaultError:
            return None
        if judgement.stray:
            return None
        # An attack with a warning is wasted, and what the rule set cannot judge is not known to be legal.
        barring = ("error", "warning") if self.has_role(entry["type"], Role.ATTACK) else ("error",)
        return [
            each
            for each in judgement.faults
            if each.rule.severity in barring or each.rule.code == "not-modelled"
        ]

    def is_legal(self, entry: Raw, later: Moment | None = None) -> bool:
        return self.errors(entry, later) == []

    # What an order could say.

    def values_of(self, operand: Operand, units: Sequence[Unit]) -> list[Any]:
        """For an operand that is no place. None stands for leaving it out."""
        if operand.takes is Takes.CHOICE:
            return list(operand.choices)
        side, place = units[0].side, units[0].last_hex if units[0].hex is None else units[0].hex
        there = () if place is None else self.grammar.dialect.units_in(self.game, place)
        others = [unit for unit in there if unit.is_listed and (not self._secret or unit.id in self._secret)]
        if operand.takes is Takes.HELPER:
            return [*(unit.id for unit in others if unit.side == side and unit not in units), None]
        if not operand.many:
            return [unit.id for unit in others if unit not in units]
        enemies = [unit.id for unit in others if unit.side != side and unit.holds_ground]
        return [enemies, *([each] for each in enemies if len(enemies) > 1)] if enemies else []

    def other_operands(self, kind: str) -> list[Operand]:
        operands = self.grammar.wordings[kind].operands
        return [each for each in operands if each.takes not in (*PLACES, Takes.CARRIED)]

    def bare(self, kind: str, units: Sequence[Unit]) -> Raw:
        return {"type": kind, "units": one_or_many([unit.id for unit in units])}

    def forms(self, kind: str, units: Sequence[Unit]) -> Iterator[Raw]:
        """The entries that there could be, but for any place."""
        operands = self.other_operands(kind)
        for values in product(*(self.values_of(each, units) for each in operands)):
            named = {each.key: value for each, value in zip(operands, values, strict=True) if value}
            yield {**self.bare(kind, units), **named}

    def manners(self, kind: str, units: Sequence[Unit]) -> Iterator[tuple[str, Any]]:
        """Each flag, and each value of an option that can be picked from a list."""
        wording, dialect = self.grammar.wordings[kind], self.grammar.dialect
        for key in (*wording.flags, *wording.options):
            if not is_idle(self.draft, key) and any(dialect.has_use_for(unit, kind, key) for unit in units):
                values = (True,) if key in wording.flags else dialect.option_values.get(key, ())
                yield from ((key, value) for value in values)

    def nearby(self, kind: str, units: Sequence[Unit]) -> list[Hex]:
        """The hexes to try first, the likeliest first."""
        game, operand, origin = self.game, self.place_operand(kind), units[0].hex
        assert operand
        if origin is None or kind == "setup":
            return sorted(units[0].deployment.area)
        around = [each for each in neighbours(origin) if each in game.names]
        if operand.takes is not Takes.TARGET:
            return around
        held = (place for place in game.position.stacks if game.position.enemies_at(place, units[0].side))
        enemies = sorted(held, key=lambda place: (distance(origin, place), place))
        return enemies if self.has_role(kind, Role.ATTACK) else [*around, origin]

    def entries(self, form: Raw, units: Sequence[Unit], later: Moment | None) -> Iterator[Raw]:
        """With each place that is worth trying. It stops at a refusal that no other place would mend."""
        kind = form["type"]
        operand = self.place_operand(kind)
        if operand is None:
            yield form
            return
        first = [{**form, **self.at(kind, units, place)} for place in self.nearby(kind, units)]
        named: set[Hex] = set()
        for entry in first:
            yield entry
            errors = self.errors(entry, later)
            if operand.takes is Takes.PATH and (
                errors is None or any(each.rule is NOT_DUE for each in errors)
            ):
                return
            named.update(self._choices_in(errors or (), self.game.choices_in_facts))
        if operand.takes is not Takes.PATH or kind == "move" or units[0].hex is None:
            return
        if named:
            further = named.difference(self.place_of(each) for each in first if self.is_legal(each, later))
            yield from ({**form, "to": self.game.names[place]} for place in sorted(further))
        else:
            yield from self._longer(first, later)

    def _longer(self, entries: Sequence[Raw], later: Moment | None) -> Iterator[Raw]:
        """A hex at a time, until some are long enough. A path with a faulty step goes no further."""
        for _ in range(_LONGEST - 1):
            if any(self.is_legal(each, later) for each in entries):
                return
            longer: dict[str, Raw] = {}
            for entry in entries:
                if _is_only_unfinished(self.errors(entry, later)):
                    for name in filter(None, map(self.game.names.get, neighbours(self.place_of(entry)))):
                        more = {**entry, "path": [*entry["path"], name]}
                        errors = None if name in longer or name in entry["path"] else self.errors(more, later)
                        if errors == [] or _is_only_unfinished(errors):
                            longer[name] = more
            entries = list(longer.values())
            yield from entries

    def named_ends(self, form: Raw, units: Sequence[Unit]) -> set[Hex]:
        """Where the rules say that such a journey can end. Some hexes are named only for a flag."""
        kind = form["type"]
        flags = self.grammar.wordings[kind].flags
        keys = [key for key in self.game.choices_in_facts if key not in flags or form.get(key)]
        tried = ({**form, **self.at(kind, units, place)} for place in self.nearby(kind, units))
        return {place for entry in tried for place in self._choices_in(self.errors(entry) or (), keys)}

    def _choices_in(self, errors: Sequence[Fault], keys: Sequence[str]) -> Iterator[Hex]:
        for fault, key in product(errors, keys):
            listed: Any = fault.facts.get(key, ())
            yield from (self.game.grid.hexes[name] for name in listed if name in self.game.grid.hexes)

    def example(
        self, kind: str, units: Sequence[Unit], later: Moment | None, place: Hex | None = None
    ) -> Raw | None:
        """A legal entry, at this place if one is given. Some are legal only in a certain manner."""
        needs_manner = kind != "move" and not self.has_role(kind, Role.ATTACK)
        manners = [NOTHING, *({key: value} for key, value in self.manners(kind, units) if needs_manner)]
        for manner, form in product(manners, list(self.forms(kind, units))):
            if place is None:
                tried = self.entries({**form, **manner}, units, later)
                tried = islice(tried, 6) if manner else tried
            else:
                tried = iter([{**form, **manner, **self.at(kind, units, place)}])
            if found := next((each for each in tried if self.is_legal(each, later)), None):
                return found
        return None

    # Who takes part.

    def meant(self, kind: str, units: Sequence[Unit]) -> list[Unit]:
        return [unit for unit in units if self.grammar.dialect.is_meant_by_hex(unit, kind)]

    def able(
        self, kind: str, units: Sequence[Unit], later: Moment | None, place: Hex | None = None
    ) -> list[Unit]:
        """The first that could do it alone, and all that could join it."""
        return able_group(units, units, lambda group: self.example(kind, group, later, place))

    def offer(self, kind: str, units: Sequence[Unit], *, is_whole: bool) -> Offer:
        """Of a whole stack, those take part that can. Units that were ticked one by one all do."""
        meant = self.meant(kind, units)
        casts = [meant] if is_whole and len(units) > 1 else [list(units), meant]
        usual = meant or list(units)
        first = self._first(kind, usual)
        later = None
        if (
            kind in self.grammar.verbless
            and first
            and self.errors(first) is None
            and not self.grammar.timings(kind)
        ):
            later = next(iter(likely_phases(self.draft, first)), None)
        for cast in filter(None, casts):
            if example := self.example(kind, cast, later):
                return self._offered(kind, cast, example, later, is_legal=True)
        cast = self.able(kind, meant, later) if is_whole and len(meant) > 1 else []
        if cast and (example := self.example(kind, cast, later)):
            return self._offered(kind, cast, example, later, is_legal=True)
        return self._offered(kind, usual, first or self.bare(kind, usual), later, is_legal=False)

    def _first(self, kind: str, units: Sequence[Unit]) -> Raw | None:
        """Any entry that fits the schema, legal or not."""
        form = next(self.forms(kind, units), None)
        if form is None or self.place_operand(kind) is None:
            return form
        places = self.nearby(kind, units) or [next(iter(self.game.names))]
        return {**form, **self.at(kind, units, places[0])}

    def _offered(
        self, kind: str, units: Sequence[Unit], example: Raw, later: Moment | None, *, is_legal: bool
    ) -> Offer:
        timing = timing_of(self.draft, example, later or self.game.now)
        return Offer(kind, units, example, is_legal, later, timing)

    def is_worth_offering(self, offer: Offer) -> bool:
        """A move or an attack is in its own phase even if none is legal, so that a click can show why."""
        if offer.is_legal and self.is_loss(offer.kind):  # the rules may allow one at any time
            return self.is_owed(offer)
        if offer.is_legal:
            return True
        is_usual = offer.kind in self.grammar.verbless and offer.later is None
        return is_usual and self.errors(offer.example) is not None

    def is_owed(self, offer: Offer) -> bool:
        """Whether it is legal, and of a kind that a result calls for, and its units owe something."""
        return offer.is_legal and self.has_role(offer.kind, Role.ON_BEHALF) and bool(self.owing(offer.units))

    def owing(self, units: Sequence[Unit]) -> list[str]:
        """All that share something owed with one of these."""
        groups = (item["units"] for item in waiting_for(self.game) if item["what"] != "setup")
        return [name for group in groups if any(unit.id in group for unit in units) for name in group]


def _is_only_unfinished(errors: Sequence[Fault] | None) -> bool:
    return bool(errors) and all(each.at == ("path",) for each in errors or ())
