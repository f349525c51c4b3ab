"""Finds the one set of units that an order by hex or by counter means. The replay says who could do it."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations, product
from typing import NamedTuple

from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Operand, Takes
from verifier.engine.position import Unit, ids
from verifier.engine.sequence import Moment
from verifier.errors import FaultError, OrderError
from verifier.judging.draft import Draft
from verifier.orders.descriptions import (
    MOST_SETS,
    Described,
    Description,
    Part,
    described_part,
    fitting,
    named_sets,
    possible_units,
)
from verifier.orders.dialect import DESCRIBED, Entry
from verifier.orders.grammar import grammar_of
from verifier.orders.headings import judged_at, likely_phases
from verifier.orders.operands import one_or_many
from verifier.text.prose import listing

Cast = tuple[tuple[str, Unit], ...]  # units, each with the key of the entry that names it

MOST_TRIALS = 3000
_MOST_TRIED_IN_EVERY_WAY = 8
_MOST_NAMED = 4
_NOT_FOR_TRIALS = ("claims", "dice", "dice_source")  # who acts must not depend on what comes of it


class _HowSoon(IntEnum):
    """How soon a side could give an order."""

    NOW = 0
    THIS_TURN = 1
    NEXT_TURN = 2
    NEVER = 3


class _Family(NamedTuple):
    """Units that are named, and the stacks that may join them."""

    named: Cast = ()
    stacks: tuple[Cast, ...] = ()  # each gives at least one unit

    @property
    def optional(self) -> Cast:
        return tuple(each for stack in self.stacks for each in stack if each not in self.named)

    def admits(self, cast: Cast) -> bool:
        return all(any(each in cast for each in stack) for stack in self.stacks)


class UnitChooser:
    """For one order, which may be held in an order in advance."""

    def __init__(self, draft: Draft, order: Entry, phase: str | None) -> None:
        """`phase` is the one that its verb names."""
        self._draft, self._game, self._order, self._phase = draft, draft.game, order, phase
        self._inner: Entry = dict(described_part(order) or {})
        self._described: Described = self._inner.pop(DESCRIBED)
        self._grammar, self._kind = grammar_of(draft.rules), self._inner["type"]
        self._errors: dict[Cast, frozenset[str] | None] = {}  # None if it cannot be played at all
        self._when: dict[str, tuple[_HowSoon, Moment]] = {}  # each side could give the order

    def choose(self) -> tuple[Entry, str]:
        """The order with its ids, and a remark on any units of its hexes that are left out."""
        families = self._families()
        try:
            self._draft.conformed(self._with(families[0].named + families[0].optional))
        except FaultError as error:
            raise OrderError(str(error)) from error
        for family in families:
            self._try_out(family)
        casts = self._best(families)
        if len(casts) > 1:
            raise self._two_meanings(casts)
        chosen = self._with(casts[0])
        self._grammar.dialect.check_chosen(chosen)
        family = next(each for each in families if set(each.named) <= set(casts[0]) and each.admits(casts[0]))
        acting = {unit for _, unit in casts[0]}
        left = [unit for _, unit in family.optional if unit not in acting]
        return chosen, f"this leaves out {ids(left)}, which could not take part" if left else ""

    def _with(self, cast: Cast, *, is_trial: bool = False) -> Entry:
        inner = {
            key: value for key, value in self._inner.items() if not (is_trial and key in _NOT_FOR_TRIALS)
        }
        for key in dict.fromkeys(key for key, _ in cast):
            inner[key] = one_or_many([unit.id for each, unit in cast if each == key])
        return inner if DESCRIBED in self._order else self._order | {"then": inner}

    # What the words allow.

    def _families(self) -> list[_Family]:
        found: list[_Family] = []
        operands = self._grammar.wordings[self._kind].operands
        for side in self._game.scenario.calendar.sides:
            ways = [self._subjects(side), *(self._of_operand(each, side) for each in operands)]
            for parts in product(*ways):
                named = tuple(each for part in parts for each in part.named)
                found.append(_Family(named, tuple(stack for part in parts for stack in part.stacks)))
                if len(found) > MOST_SETS:
                    raise OrderError(
                        f"it fits more than {MOST_SETS} sets of units; name their hex or their ids"
                    )
        if not found:
            raise OrderError(self._why_none())
        return found

    def _subjects(self, side: str) -> list[_Family]:
        subjects, carried = self._described.subjects, self._described.operands.get("units")
        pool = names(self._inner["units"])
        if carried is None:
            return [
                family
                for family in self._fitting("units", subjects, side, pool)
                if all(unit.id in pool for _, unit in family.named)
            ]
        carrier_of = self._grammar.dialect.carrier_of
        return [
            family
            for family in self._fitting("units", carried, side)
            if all(carrier_of(unit) in pool for _, unit in family.named)
        ]

    def _fitting(
        self, key: str, description: Description, side: str, pool: Sequence[str] | None = None
    ) -> list[_Family]:
        game, dialect = self._game, self._grammar.dialect
        if description.side not in (None, side):
            return []
        stacks = tuple(
            tuple(
                (key, unit)
                for unit in fitting(part, game, dialect)
                if unit.side == side
                and dialect.is_meant_by_hex(unit, self._kind)
                and (pool is None or unit.id in pool)
            )
            for part in dict.fromkeys(Part(place=each.place) for each in description.parts if not each.name)
        )
        if not all(stacks):
            return []
        sets = named_sets(description._replace(side=side), game, dialect) if description.names_units else [()]
        return [_Family(tuple((key, unit) for unit in each), stacks) for each in sets]

    def _of_operand(self, operand: Operand, side: str) -> list[_Family]:
        """An operand that is left unsaid is whoever is in the order's hex."""
        if operand.takes not in (Takes.UNIT, Takes.HELPER):
            return [_Family()]
        subjects, description = self._described.subjects, self._described.operands.get(operand.key)
        none = [_Family()] if description is None and operand.takes is Takes.HELPER else []
        if none and (subjects.is_by_ids or self._described.is_unhelped):
            return none
        if description is None:
            units = possible_units(subjects._replace(side=side), self._game, self._grammar.dialect)
            places = subjects.hexes or tuple({unit.hex: None for unit in units if unit.hex is not None})
            descriptions = [Description((Part(place=place),)) for place in places]
        else:
            descriptions = [description]
        sides = [side] if operand.takes is Takes.HELPER else self._game.scenario.calendar.sides
        sides = [self._game.opponent(side)] if operand.many else sides
        found = [
            way for each in descriptions for own in sides for way in self._fitting(operand.key, each, own)
        ]
        if operand.many:
            return found
        singles = (each for family in found for each in family.named or family.optional)
        return none + [_Family((each,)) for each in dict.fromkeys(singles)]

    def _why_none(self) -> str:
        game, dialect = self._game, self._grammar.dialect
        for description in (self._described.subjects, *self._described.operands.values()):
            for part in description.parts:
                units = fitting(part, game, dialect)
                if part.is_id and not units:
                    unit = game.position.units[part.name]
                    return f"{unit.id} is {'' if unit.hex is None else 'in '}{game.where(unit)}"
                if len(units) < (part.number or 1):
                    words = Description((part,)).in_words(game)
                    return (
                        f"there {'are not' if (part.number or 1) > 1 else 'is no'} {words}{self._held(part)}"
                    )
        return f"no units of one side fit {self._described.subjects.in_words(game)} for this order"

    def _held(self, part: Part) -> str:
        stack = () if part.place is None else self._game.position.at(part.place)
        return f", which holds {listing([f'{unit.id} ({unit.label()})' for unit in stack])}" if stack else ""

    # What the replay allows.

    def _try_out(self, family: _Family) -> None:
        optional, legal = family.optional, list[set[tuple[str, Unit]]]()
        is_small = len(optional) <= _MOST_TRIED_IN_EVERY_WAY
        for chosen in _subsets(optional) if is_small else self._likely_subsets(family):
            cast = family.named + chosen
            is_new = family.admits(cast) and not any(each.issuperset(cast) for each in legal)
            if is_new and not _is_own_helper(cast) and self._errors_of(cast) == frozenset():
                legal.append(set(cast))

    def _likely_subsets(self, family: _Family) -> Iterator[Cast]:
        """For a big stack: all of it, and then those that could act alone, with any that can join them."""
        optional = family.optional
        yield optional
        if self._errors.get(family.named + optional) == frozenset():
            return
        alone = {each: self._judge((*family.named, each)) for each in optional}
        fewest = min((len(errors) for errors in alone.values() if errors is not None), default=0)
        able = {each for each, errors in alone.items() if errors is not None and len(errors) == fewest}
        for other in optional:
            cast = family.named + tuple(each for each in optional if each in able or each == other)
            if other not in able and (errors := self._judge(cast)) is not None and len(errors) <= fewest:
                able.add(other)
        together = tuple(each for each in optional if each in able)
        yield together
        for other in together:
            yield from (tuple(each for each in together if each != other), (other,))

    def _errors_of(self, cast: Cast) -> frozenset[str] | None:
        if cast not in self._errors:
            if len(self._errors) == MOST_TRIALS:
                raise OrderError("too many sets of units fit it; name them by their counters or ids")
            self._errors[cast] = self._judge(cast)
        return self._errors[cast]

    def _judge(self, cast: Cast) -> frozenset[str] | None:
        """The codes of its errors. One that is out of turn is judged in the phase that it must be for."""
        if not any(key == "units" for key, _ in cast):
            return None
        draft, side = self._draft, cast[0][1].side
        try:
            entry = draft.conformed(self._with(cast, is_trial=True))
            judgement = draft.log.try_out(entry)
            if side not in self._when:
                self._when[side] = self._soonest(entry) if judgement.stray else (_HowSoon.NOW, self._game.now)
            if judgement.stray:
                judgement = judged_at(draft, entry, self._when[side][1])
        except FaultError:
            return None
        return frozenset(each.rule.code for each in judgement.faults if each.rule.severity == "error")

    def _soonest(self, entry: Raw) -> tuple[_HowSoon, Moment]:
        now = self._game.now
        for moment in likely_phases(self._draft, entry):
            if self._phase in (None, moment.phase):
                return _HowSoon.THIS_TURN if moment.side == now.side else _HowSoon.NEXT_TURN, moment
        return _HowSoon.NEVER, now

    def _best(self, families: Sequence[_Family]) -> list[Cast]:
        """Of the side that could act soonest. An error that every set has says nothing of who is meant."""
        soonest = min((turn for turn, _ in self._when.values()), default=None)
        sides = {side for side, (turn, _) in self._when.items() if turn == soonest}
        wholes = [family.named + family.optional for family in families]
        playable = {
            cast: errors
            for cast, errors in self._errors.items()
            if errors is not None and cast[0][1].side in sides
        }
        shared = frozenset.intersection(*playable.values()) if playable else None
        casts = [cast for cast, errors in playable.items() if errors == shared]
        if not casts or shared:
            casts = casts or [cast for cast in wholes if cast in playable] or wholes
            casts = [cast for cast in casts if not self._has_unnamed_helper(cast)] or casts
        return _largest(casts)

    def _has_unnamed_helper(self, cast: Cast) -> bool:
        operands = self._grammar.wordings[self._kind].operands
        unnamed = {
            each.key for each in operands if each.takes is Takes.HELPER
        } - self._described.operands.keys()
        return any(key in unnamed for key, _ in cast)

    def _two_meanings(self, casts: Sequence[Cast]) -> OrderError:
        ways = [self._in_words(cast) for cast in casts[:_MOST_NAMED]]
        if len(casts) > _MOST_NAMED:
            ways.append(f"{len(casts) - _MOST_NAMED} more")
        is_illegal = all(self._errors.get(cast) != frozenset() for cast in casts)
        what = "side" if len({cast[0][1].side for cast in casts}) == len(casts) else "units"
        return OrderError(
            f"it could mean {listing(ways, 'or')}{', though none of these is legal' if is_illegal else ''}; "
            f"name the {what}"
        )

    def _in_words(self, cast: Cast) -> str:
        def named(key: str) -> str:
            return " + ".join(unit.id for each, unit in cast if each == key)

        actors = [unit for key, unit in cast if key == "units"]
        hexes = listing(list(dict.fromkeys(map(self._game.where, actors))))
        notes = [f"{key} {named(key)}" for key in dict.fromkeys(key for key, _ in cast) if key != "units"]
        place = hexes if actors[0].hex is None else f"in {hexes}"
        return f"{named('units')} ({', '.join([f'{actors[0].side}, {place}', *notes])})"


def _subsets(optional: Cast) -> Iterator[Cast]:
    """The largest first."""
    for size in range(len(optional), -1, -1):
        yield from combinations(optional, size)


def _is_own_helper(cast: Cast) -> bool:
    return len(cast) == 2 and cast[0][1] is cast[1][1]


def _largest(casts: Sequence[Cast]) -> list[Cast]:
    """Those that are part of no other."""
    sets = {frozenset(cast): cast for cast in casts}
    return [cast for each, cast in sets.items() if not any(each < other for other in sets)]
