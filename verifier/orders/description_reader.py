"""Reads the words that name units by hex and by counter."""

import re
from collections.abc import Callable

from verifier.hexes.coordinates import Hex
from verifier.orders.cursor import Cursor
from verifier.orders.descriptions import Description, Part, fitting
from verifier.orders.figures import sees_figures
from verifier.orders.grammar import Grammar
from verifier.orders.plain_words import ARTICLES, IN, NUMBERS, STACK, WITH
from verifier.text.spelling import lowered

_TIMES_BEFORE = re.compile(r"([1-9])(?:\s*[x\u00d7]\s*| +)(?=\w)", re.IGNORECASE)
_TIMES_AFTER = re.compile(r"[x\u00d7] ?([2-9])(?![\w-])", re.IGNORECASE)
_JOINED = re.compile(r"[+&/]|and", re.IGNORECASE)
_MOST_PARTS = 30
_MOST_WORDS_IN_A_COUNTER = 4


class DescriptionReader:
    """Of one description."""

    def __init__(
        self,
        cursor: Cursor,
        grammar: Grammar,
        *,
        spreads: bool = False,
        has_figures: bool = False,
        needs_hex: bool = False,
    ) -> None:
        """The units may be in several hexes if it `spreads`. The others say what the order has after them."""
        self._cursor, self._grammar, self._game = cursor, grammar, cursor.names.game
        self._spreads, self._has_figures, self._needs_hex = spreads, has_figures, needs_hex
        self._parts: list[Part] = []
        self._side: str | None = None
        self._heading_hex: Hex | None = None  # one that stands before its counters
        self.is_bare_hex = True  # nothing but its place in the line says that it names units

    def read(self) -> Description | None:
        cursor, first = self._cursor, self._cursor.at
        while len(self._parts) < _MOST_PARTS and not (self._parts and cursor.follows(">")):
            start, side = cursor.at, self._side
            if not self._read_part():
                cursor.at, self._side = start, side
                break
        places = [part.place for part in self._parts if part.place is not None]
        description = Description(tuple(self._parts), self._side)
        if not (places or description.names_units):
            cursor.at = first
            return None
        self.is_bare_hex &= len(self._parts) == 1 and not description.names_units and not self._side
        last = places[-1] if places else None
        parts = (
            part if part.is_id or part.place is not None else part._replace(place=last)
            for part in self._parts
        )
        return description._replace(parts=tuple(parts))

    def _read_part(self) -> bool:
        cursor = self._cursor
        is_joined = bool(self._parts and _JOINED.search(cursor.gap))
        if not is_joined and self._read_place():
            return True
        is_companion = bool(self._parts) and not cursor.sees(cursor.unit) and cursor.word(*WITH)
        if not cursor.sees(cursor.unit):
            cursor.word(*ARTICLES)
        if not cursor.sees(cursor.unit):
            self._side = self._side or cursor.side()
        if part := self._read_unit(is_led=is_companion or is_joined):
            self._add(part._replace(is_companion=is_companion), is_added=is_joined or is_companion)
            return True
        if cursor.word(*STACK):
            self.is_bare_hex = False
            if is_joined or not self._parts:
                self._parts.append(Part())
            return True
        return self._read_stack(is_joined=is_joined or is_companion)

    def _add(self, part: Part, *, is_added: bool) -> None:
        """In "K6 467" the hex only says where the counter is. In "K6 with 467" it is a stack too."""
        if self._heading_hex is not None and not (part.is_id and is_added) and not self._sees_place():
            part = part._replace(place=self._heading_hex)
            if not (is_added or self._parts[-1].name):
                self._parts.pop()
        self._parts.append(part)

    def _sees_place(self) -> bool:
        return self._cursor.sees(lambda: self._cursor.word(*IN) and self._hex())

    def _hex(self) -> Hex | None:
        name = self._cursor.hex(is_held=True)
        return None if name is None else self._game.grid.hexes[name]

    def _read_place(self) -> bool:
        """The hex of the counters before it."""
        cursor, start = self._cursor, self._cursor.at
        unplaced = [index for index, part in enumerate(self._parts) if part.place is None]
        if (self._parts and not unplaced) or cursor.sees(cursor.unit):
            return False
        is_sure = cursor.word(*IN)
        if not is_sure:
            cursor.word("at")
        place = self._hex() if is_sure or unplaced else None
        if place is None or not (is_sure or self._stand_in(place, unplaced)):
            cursor.at = start
            return False
        for index in unplaced:
            self._parts[index] = self._parts[index]._replace(place=place)
        if not self._parts:
            self._parts.append(Part(place=place))
        self._heading_hex, self.is_bare_hex = None, False
        return True

    def _stand_in(self, place: Hex, unplaced: list[int]) -> bool:
        """Whether the hex is theirs, and not the one that they aim at or go to."""
        parts = (self._parts[index]._replace(place=place) for index in unplaced)
        if not all(fitting(part, self._game, self._grammar.dialect) for part in parts):
            return False
        cursor = self._cursor
        return not self._needs_hex or cursor.finds(
            lambda: (
                cursor.hex(is_held=True) or cursor.phrase(self._grammar.verb_kinds) or cursor.word("to", "at")
            )
        )

    def _read_stack(self, *, is_joined: bool) -> bool:
        if self._parts and not self._spreads:
            return False
        if not self._parts and self._side:
            self._cursor.word(*IN)
        place = self._hex()
        if place is None or (self._parts and not is_joined and not self._is_friendly(place)):
            return False
        self._parts.append(Part(place=place))
        self._heading_hex = place
        return True

    def _is_friendly(self, place: Hex) -> bool:
        """Whether a hex that merely follows another is one more stack of the same side."""
        if self._heading_hex is None:
            return False
        own = {unit.side for unit in fitting(self._parts[0], self._game, self._grammar.dialect)}
        there = {unit.side for unit in self._game.position.at(place)}
        return len(own) == 1 and own == there

    def _read_unit(self, *, is_led: bool) -> Part | None:
        cursor, start = self._cursor, self._cursor.at
        if unit := cursor.unit():
            return Part(unit, is_id=True)
        figures = (self._has_figures or self._parts) and sees_figures(cursor, self._grammar.dialect)
        part = self._read_counter() or self._read_counted()
        is_like_figures = part and figures and len(part.name) <= len(figures)  # as 8-1 is, and not 6-6-6
        if is_like_figures and not (is_led or self._goes_on()):
            part = None
        if part is None:
            cursor.at = start
        return part

    def _goes_on(self) -> bool:
        """Whether what was just read, such as 8-1, is shown to be a counter by what follows it."""
        cursor = self._cursor
        if not self._has_figures:
            return not cursor.is_done
        ways: tuple[Callable[[], object], ...] = (
            lambda: cursor.word("in", *WITH),
            lambda: cursor.phrase(self._grammar.verb_kinds) and not cursor.is_done,
            lambda: not sees_figures(cursor, self._grammar.dialect) and self._read_counter(),
            lambda: _JOINED.search(cursor.gap) and (self._read_counter() or self._hex()),
            cursor.unit,
        )
        return any(map(cursor.sees, ways))

    def _read_counted(self) -> Part | None:
        cursor = self._cursor
        if times := cursor.take(_TIMES_BEFORE):
            number: int | None = int(times[1])
        elif cursor.word("all", "all the", "all my"):
            number = None
        elif (number := cursor.phrase(NUMBERS)) is None:
            return None
        part = self._read_counter()
        return part._replace(number=number) if part else None

    def _read_counter(self) -> Part | None:
        part = self._cursor.named(self._counter_named, _MOST_WORDS_IN_A_COUNTER)
        if part and (times := self._cursor.take(_TIMES_AFTER)):
            return part._replace(number=int(times[1]))
        return part

    def _counter_named(self, typed: str) -> Part | None:
        name, known = lowered(typed), self._cursor.names.counters(self._grammar.dialect)
        if name in known:
            return Part(name)
        for ending in ("'s", "s"):
            if name.removesuffix(ending) in known:
                return Part(name.removesuffix(ending), number=None)
        return None
