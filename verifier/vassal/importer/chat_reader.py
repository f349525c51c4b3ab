"""Reads a line of chat by the grammar of typed orders, in the module's words for sides and hexes."""

import re
from collections.abc import Hashable, Mapping, Sequence

from verifier.engine.announcements import Announcement
from verifier.engine.position import Unit
from verifier.hexes.coordinates import Hex
from verifier.judging.draft import Draft
from verifier.orders.grammar import grammar_of
from verifier.orders.pasted import TypedLine
from verifier.orders.reading import OrderParser

LONGEST_ORDER = 2_000
_MOST_REMEMBERED = 2_000


class ChatReader:
    def __init__(self, draft: Draft, synonyms: Mapping[str, str]) -> None:
        """`synonyms` are the scenario's names for the module's sides and hexes, by those in lower case."""
        self._draft, self.synonyms = draft, synonyms
        self._parser = OrderParser(draft.rules, draft.game, draft.entries)
        self._announced: dict[Hashable, list[Announcement]] = {}

    @property
    def parser(self) -> OrderParser:
        self._parser.follow(self._draft.game, None, ())
        return self._parser

    def line(self, text: str) -> TypedLine:
        words = re.sub(
            r"[\w.-]*\w", lambda word: self.synonyms.get(word[0].lower(), word[0]), text[:LONGEST_ORDER]
        )
        return TypedLine(1, words.strip())

    def announced(self, text: str) -> list[Announcement]:
        """The search asks of one line many times, and mostly of the same position."""
        if len(text) > LONGEST_ORDER:
            return []
        game = self._draft.game
        on_map = (unit for stack in game.position.stacks.values() for unit in stack)
        key = text, game.now, tuple((unit.id, unit.hex, unit.status, unit.label()) for unit in on_map)
        if key not in self._announced:
            if len(self._announced) > _MOST_REMEMBERED:
                self._announced.clear()
            self._announced[key] = self.parser.announced(self.line(text))
        return self._announced[key]

    def hexes_in(self, text: str) -> list[Hex]:
        return self.parser.hexes_mentioned(self.line(text).text)

    def units_meant(self, text: str, units: Sequence[Unit]) -> list[Unit]:
        """Those of these units that it names by id or counter, or else by hex, in whatever sentence."""
        if not (text and units):
            return []
        words, hexes = set(re.findall(r"\w+(?:[-+]\w+)*", text.lower())), self.hexes_in(text)
        names_of = grammar_of(self._draft.rules).dialect.names_of
        there = [unit for unit in units if unit.hex in hexes]
        named = [unit for unit in there or units if not words.isdisjoint((unit.id.lower(), *names_of(unit)))]
        return named or there
