"""What a line of chat announces. A line is read whole or not at all, so talk about play gives nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise, starmap
from typing import Any

from verifier.engine.announcements import Announcement
from verifier.engine.entries import names
from verifier.engine.entry_types import Role, Takes
from verifier.engine.game import Game
from verifier.errors import OrderError
from verifier.hexes.coordinates import Hex, adjacent
from verifier.orders.common_orders import read_heading
from verifier.orders.cursor import Cursor
from verifier.orders.described_orders import DescribedOrderReader, kinds_said
from verifier.orders.descriptions import MOST_SETS, Described, Description, named_sets, possible_units
from verifier.orders.dialect import AS_WRITTEN, DESCRIBED, NO_PHASE, NO_VERB, STATED_PHASE, Entry
from verifier.orders.grammar import Grammar
from verifier.orders.names import Names
from verifier.orders.pasted import plain_marks
from verifier.orders.plain_words import BEFORE_PHASES, CHAT_PADDING, PADDING

LONGEST_ANNOUNCEMENT = 400
_MOST_PIECES = 12
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_ORDERS = re.compile(
    r";|(?<!\.)[.!] +|, *(?=[^\W\d]|\d{3}|\d-\d-)| +(?:and|then) +|: +", re.IGNORECASE
)
_AT = re.compile(r"\bat\b", re.IGNORECASE)
_SMILEY = re.compile(r"(?<!\S)[:;]-?[()DP](?!\S)")
_BEFORE_FREE_TEXT = ("note", "source", "edit", "edited", "roll", "rolls", "rolled")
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
        if len(text) > LONGEST_ANNOUNCEMENT or "?" in text or "{" in text:
            return []
        text = _SMILEY.sub(" ", text.replace("\u2026", "...")).strip().rstrip(";")
        if self._is_plainly_talk(text):
            return []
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
        """Whether it has a word that no order has. An order by ids may end in free text."""
        own, words = self._names.words(self._grammar.dialect), _WORD.findall(text.lower())
        if not words or (len(words) == 1 and words[0].isdigit()):
            return True
        for word in words:
            if word in _BEFORE_FREE_TEXT:
                return False
            if word.isalpha() and word.isascii() and word not in self._grammar.words and word not in own:
                return True
        return False

    def _piece(self, text: str) -> Announcement | None:
        cursor = Cursor(text, self._names, wants_hints=False)
        with suppress(OrderError):
            if heading := self._heading(cursor):
                return heading
        with suppress(OrderError):
            cursor.at = 0
            entry = self._read_by_ids(cursor)
            # "F at C6" is an attack in chat, where a move is a drag.
            if cursor.is_over and not (entry["type"] == "move" and _AT.search(text)):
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
        while heading is None and cursor.word(*PADDING, *CHAT_PADDING, *BEFORE_PHASES):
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
        if kind not in (*self._grammar.wordings, *self._grammar.dialect.openers):
            return None
        units = tuple(names(entry.get("units", [])))
        keys = {key: value for key, value in entry.items() if key not in _NOT_KEYS}
        if not all(map(self._is_only_an_id, units)):
            units = ()
        return Announcement((kind,), [units] if units else [], bool(units), (), keys, entry.get(STATED_PHASE))

    def _is_only_an_id(self, name: str) -> bool:
        """A player who does not know the ids may mean a stack in the hex of that name."""
        place, position = self._game.grid.find(name), self._game.position
        return place is None or not position.at(place) or position.units[name].hex == place

    def _of_description(self, entry: Entry) -> Announcement | None:
        described: Described = entry[DESCRIBED]
        kind, subjects = entry["type"], described.subjects
        keys = {key: value for key, value in entry.items() if key not in _NOT_KEYS}
        if not self._are_claims(kind, keys.get("claims", {})):
            return None
        if not self._says_enough(kind, described, keys):
            result = keys.get("claims", {}).get("result")
            return Announcement(keys={"claims": {"result": result}}) if result else None
        if described.has_lone_hex:
            keys |= self._as_operand(kind, subjects.hexes[0], described)
            if not self._is_acting_from(kind, subjects.hexes[0], described):
                subjects = Description()
        if not all(self._is_only_an_id(part.name) for part in subjects.parts if part.is_id):
            subjects = Description()
        sets = self._sets(described.operands.get("units", subjects))
        operands = self._operands(kind, described)
        if sets is None or operands is None:
            return None
        types, keys = self._types(kind, subjects, keys | operands, has_verb=described.has_verb)
        is_exact = described.operands.get("units", subjects).is_by_ids
        return Announcement(types, sets, is_exact, subjects.hexes, keys, entry.get(STATED_PHASE))

    def _are_claims(self, kind: str, claims: Entry) -> bool:
        """Any word may follow "=" or the name of a claim, but in chat it would be talk."""
        if not claims.keys() <= set(self._grammar.wordings[kind].claims):
            return False
        result = str(claims.get("result", "-"))
        is_result = result == "-" or self._grammar.dialect.read_result(Cursor(result, self._names), "roll")
        return bool(is_result) and not any(
            isinstance(claims[key], str) for key in claims.keys() - {"result", "odds"}
        )

    def _says_enough(self, kind: str, described: Described, keys: Entry) -> bool:
        """Whether it is an order, and no mere mention of a unit, a hex, a modifier or an everyday verb."""
        wording, has_units = self._grammar.wordings[kind], bool(described.subjects.parts)
        claims = keys.get("claims", {})
        if described.has_verb:
            if any(each.takes is Takes.CHOICE for each in wording.operands):
                return has_units and bool(keys)
            is_telling = described.timing or " " in described.verb or described.verb.endswith("ing")
            return has_units or bool(keys or (is_telling and self._grammar.rules.entry_types[kind].dice))
        if claims.keys() & set(wording.figures) - {"drm"}:
            return has_units or keys.keys() > {"claims"} or self._grammar.dialect.is_plausible(kind, claims)
        if claims.keys() - {"result", "drm"}:
            return False
        if keys.keys() & {*wording.flags} or keys.keys() & set(self._grammar.dialect.options):
            return True
        has_hex = keys.keys() & {"to", *(each.key for each in wording.operands)}
        return has_units and bool(has_hex) and described.is_directed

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

    def _without_gaps(self, subjects: Description, keys: Entry) -> Entry:
        """Hexes that are not known to join up say only where the units end."""
        steps = [self._game.grid.hexes.get(name) for name in keys.get("path", ())]
        places = [*subjects.hexes[:1], *(step for step in steps if step is not None)]
        if not steps or None in steps or (len(places) > 1 and all(starmap(adjacent, pairwise(places)))):
            return keys
        return {key: value for key, value in keys.items() if key != "path"} | {"to": keys["path"][-1]}

    def _types(
        self, kind: str, subjects: Description, keys: Entry, *, has_verb: bool
    ) -> tuple[tuple[str, ...], Entry]:
        """With no verb, units and hexes may be any way of going there, or an attack on an enemy's hex."""
        game, keys = self._game, self._without_gaps(subjects, keys)
        path = keys.get("path", ())
        end = game.grid.hexes.get(path[0] if len(path) == 1 else keys.get("to", ""))
        if has_verb or kind != "move" or not keys.keys() <= {"path", "to"}:
            return (kind,), keys
        types = [each for each in self._grammar.journeys if end is not None or self._grammar.has_path(each)]
        sides = {unit.side for unit in possible_units(subjects, game, self._grammar.dialect)}
        if end is not None and any(game.position.enemies_at(end, side) for side in sides):
            return (*self._grammar.aimed_attacks, *types), keys | {"target": game.names[end]}
        return tuple(types), keys
