"""What a line of chat announces. A line is read whole or not at all, so talk about play gives nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from verifier.engine.announcements import Announcement
from verifier.engine.entries import names
from verifier.engine.entry_types import Role, Takes
from verifier.engine.game import Game
from verifier.errors import OrderError
from verifier.hexes.coordinates import Hex, adjacent
from verifier.orders.common_orders import read_heading
from verifier.orders.cursor import Cursor
from verifier.orders.described_orders import Described, DescribedOrderReader, kinds_said
from verifier.orders.descriptions import MOST_SETS, Description, named_sets, possible_units
from verifier.orders.dialect import AS_WRITTEN, DESCRIBED, NO_PHASE, NO_VERB, STATED_PHASE, Entry
from verifier.orders.grammar import Grammar
from verifier.orders.names import Names
from verifier.orders.pasted import plain_marks
from verifier.orders.plain_words import CHAT_PADDING, PADDING

LONGEST_ANNOUNCEMENT = 400
_MOST_PIECES = 12
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_ORDERS = re.compile(
    r";|(?<!\.)[.!] +|, *(?=[^\W\d]|\d{3}|\d-\d-)| +(?:and|then) +|: +", re.IGNORECASE
)
_SMILEY = re.compile(r"(?<!\S)[:;]-?[()DP](?!\S)")
_NOT_KEYS = ("type", "units", AS_WRITTEN, DESCRIBED, NO_PHASE, NO_VERB, STATED_PHASE)


def hexes_in(text: str, known: Names) -> list[Hex]:
    words = (word for word in _WORD.findall(text) if word[-1].isdigit())
    return list(dict.fromkeys(place for word in words for place in known.hexes_called(word)))


class AnnouncementReader:
    def __init__(self, grammar: Grammar, known: Names, read_by_ids: Callable[[Cursor], Entry]) -> None:
        """`read_by_ids` reads a whole order whose units are named by their ids."""
        self._grammar, self._names, self._read_by_ids = grammar, known, read_by_ids
        self._game: Game[Any] = known.game

    def read(self, text: str) -> list[Announcement]:
        if len(text) > LONGEST_ANNOUNCEMENT or "?" in text or self._is_plainly_talk(text):
            return []
        text = _SMILEY.sub(" ", text.replace("\u2026", "...")).strip().rstrip(";")
        breaks = list(_BETWEEN_ORDERS.finditer(plain_marks(text)))[:_MOST_PIECES]
        starts, ends = [0, *(each.end() for each in breaks)], [*(each.start() for each in breaks), len(text)]
        found: list[Announcement] = []
        first = 0
        while first < len(starts):  # each order is as long as it can be
            for last in range(len(ends) - 1, first - 1, -1):
                if announcement := self._piece(text[starts[first] : ends[last]]):
                    found.append(announcement)
                    first = last + 1
                    break
            else:
                return []
        return found

    def _is_plainly_talk(self, text: str) -> bool:
        """A quick look at its first words."""
        own = self._names.words(self._grammar.dialect)
        words = _WORD.findall(text[:60].lower())[:3]
        if "note" in words or "because" in words:
            return False
        return not words or any(
            word.isalpha() and word.isascii() and word not in self._grammar.words and word not in own
            for word in words
        )

    def _piece(self, text: str) -> Announcement | None:
        cursor = Cursor(text, self._names, wants_hints=False)
        with suppress(OrderError):
            if heading := self._heading(cursor):
                return heading
        with suppress(OrderError):
            cursor.at = 0
            entry = self._read_by_ids(cursor)
            if cursor.is_over:
                return self._of_entry(entry)
        cursor.is_loose = True
        with suppress(OrderError):
            cursor.at = 0
            for kind in kinds_said(cursor, self._grammar):
                cursor.at, cursor.last_hex = 0, None
                with suppress(OrderError):
                    entry = DescribedOrderReader(cursor, self._grammar, kind, is_chat=True).read()
                    if cursor.is_over and (announcement := self._of_description(entry)):
                        return announcement
        return None

    def _heading(self, cursor: Cursor) -> Announcement | None:
        heading = read_heading(cursor, self._grammar)
        while heading is None and cursor.word(*PADDING, *CHAT_PADDING, "my", "the", "starting", "start of"):
            start = cursor.at
            heading = read_heading(cursor, self._grammar)
            cursor.at = cursor.at if heading else start
        cursor.word(*PADDING)
        if heading is None or not cursor.is_over:
            return None
        keys: Entry = {key: heading[key] for key in ("turn", "side") if key in heading}
        return Announcement(keys=keys, phase=None if NO_PHASE in heading else heading["phase"])

    def _of_entry(self, entry: Entry) -> Announcement | None:
        kind = entry["type"]
        if not isinstance(kind, str) or kind not in (*self._grammar.wordings, *self._grammar.dialect.openers):
            return None
        listed = entry.get("units", [])
        units = tuple(names(listed)) if isinstance(listed, str | list) else ()
        if not all(isinstance(name, str) and name in self._game.position.units for name in units):
            return None
        keys = {key: value for key, value in entry.items() if key not in _NOT_KEYS}
        return Announcement((kind,), [units] if units else [], bool(units), (), keys, entry.get(STATED_PHASE))

    def _of_description(self, entry: Entry) -> Announcement | None:
        described: Described = entry[DESCRIBED]
        kind, subjects = entry["type"], described.subjects
        keys = {key: value for key, value in entry.items() if key not in _NOT_KEYS}
        if not described.has_verb and not self._says_enough(kind, subjects, keys):
            result = keys.get("claims", {}).get("result")
            return Announcement(keys={"claims": {"result": result}}) if result else None
        if described.has_lone_hex:
            keys |= self._as_operand(kind, subjects.hexes[0], described)
            if not self._is_acting_from(kind, subjects.hexes[0], described):
                subjects = Description()
        sets = self._sets(described.operands.get("units", subjects))
        operands = self._operands(kind, described)
        if sets is None or operands is None:
            return None
        types, keys = self._types(kind, subjects, keys | operands, has_verb=described.has_verb)
        is_exact = described.operands.get("units", subjects).is_by_ids
        return Announcement(types, sets, is_exact, subjects.hexes, keys, entry.get(STATED_PHASE))

    def _says_enough(self, kind: str, subjects: Description, keys: Entry) -> bool:
        """Whether words with no verb are an order, and no mere mention of a unit, a hex or a modifier."""
        wording = self._grammar.wordings[kind]
        if keys.keys() & {*wording.flags, *wording.options} or keys.get("claims", {}).keys() & {
            each for each in wording.figures if each != "drm"
        }:
            return bool(subjects.parts) or self._grammar.dialect.is_plausible(keys.get("claims", {}))
        return bool(subjects.parts and keys.keys() & {"to", *(each.key for each in wording.operands)})

    def _acting_side(self, kind: str, described: Described) -> str | None:
        side = self._game.now.side
        if described.timing:
            return side if described.timing.is_own_turn else self._game.opponent(side)
        return None if self._grammar.timings(kind) else side

    def _is_acting_from(self, kind: str, place: Hex, described: Described) -> bool:
        sides = {unit.side for unit in self._game.position.at(place)}
        return self._is_attack(kind) and sides == {self._acting_side(kind, described)}

    def _as_operand(self, kind: str, place: Hex, described: Described) -> Entry:
        """A hex that holds nobody who could be giving the order is where the order is aimed."""
        sides, acting = (
            {unit.side for unit in self._game.position.at(place)},
            self._acting_side(kind, described),
        )
        if sides and (acting is None or acting in sides or not self._is_attack(kind)):
            return {}
        operand = self._grammar.wordings[kind].operands[0]
        return {"to" if operand.takes is Takes.PATH else operand.key: self._game.names[place]}

    def _is_attack(self, kind: str) -> bool:
        return Role.ATTACK in self._grammar.rules.entry_types[kind].roles

    def _sets(self, description: Description) -> list[tuple[str, ...]] | None:
        """None if it names counters that are not there."""
        sets = named_sets(description, self._game, self._grammar.dialect)
        if description.names_units and not sets:
            return None
        return [] if len(sets) > MOST_SETS else [tuple(unit.id for unit in each) for each in sets]

    def _operands(self, kind: str, described: Described) -> Entry | None:
        """Those that only one set of units fits."""
        keys: Entry = {}
        for operand in self._grammar.wordings[kind].operands:
            if operand.key == "units" or operand.key not in described.operands:
                continue
            description = described.operands[operand.key]
            sides = {
                each.side for each in possible_units(described.subjects, self._game, self._grammar.dialect)
            }
            if len(sides) == 1 and operand.takes is Takes.HELPER:
                description = description._replace(side=sides.pop())
            sets = self._sets(description)
            if sets is None:
                return None
            if len(sets) == 1:
                keys[operand.key] = sets[0][0] if len(sets[0]) == 1 else list(sets[0])
        return keys

    def _types(
        self, kind: str, subjects: Description, keys: Entry, *, has_verb: bool
    ) -> tuple[tuple[str, ...], Entry]:
        """With no verb, units and hexes may be any way of going there, or an attack on an enemy's hex."""
        game, path = self._game, keys.get("path", ())
        end = game.grid.hexes.get(path[0] if len(path) == 1 else keys.get("to", ""))
        if end is not None and path and not any(adjacent(end, each) for each in subjects.hexes):
            keys = {("to" if key == "path" else key): value for key, value in keys.items()}
            keys["to"] = game.names[end]
        if has_verb or kind != "move" or not keys.keys() <= {"path", "to"}:
            return (kind,), keys
        types = [each for each in self._grammar.journeys if end is not None or self._grammar.has_path(each)]
        sides = {unit.side for unit in possible_units(subjects, game, self._grammar.dialect)}
        if end is not None and any(game.position.enemies_at(end, side) for side in sides):
            return (*self._grammar.aimed_attacks, *types), keys | {"target": game.names[end]}
        return tuple(types), keys
