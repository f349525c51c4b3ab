"""Reads an order as players say it: in any order of words, with units named by hex or by counter."""

from collections.abc import Callable
from typing import NamedTuple

from verifier.engine.entry_types import Operand, Role, Takes, Timing
from verifier.errors import OrderError
from verifier.orders.cursor import Cursor, phrases
from verifier.orders.description_reader import DescriptionReader
from verifier.orders.descriptions import Description, possible_units
from verifier.orders.details import read_detail, read_flags
from verifier.orders.dialect import AS_WRITTEN, DESCRIBED, NO_VERB, STATED_PHASE, Entry
from verifier.orders.dice import sees_number
from verifier.orders.figures import sees_figures
from verifier.orders.grammar import Grammar
from verifier.orders.operands import one_or_many
from verifier.orders.plain_words import CHAT_PADDING, CORRECTIONS, PADDING, WITH
from verifier.orders.unreadable import unreadable_order
from verifier.text.prose import listing

_PLACES = (Takes.HEX, Takes.TARGET, Takes.PATH)
_PATH_LEADS = ("to", "into", "via", "through", "thru", "then", "then to", "and on to", "back to")
_MOST_STEPS = 60


class Described(NamedTuple):
    """The units of an order, which are still to be chosen."""

    subjects: Description
    operands: dict[str, Description]  # by their keys
    has_verb: bool
    has_lone_hex: bool  # its one hex could as well be where the order is aimed
    timing: Timing | None  # that its verb names


def kinds_said(cursor: Cursor, grammar: Grammar) -> list[str]:
    """The types that the order at the cursor could be of, the likeliest first."""
    start, kinds = cursor.at, list[str]()
    for _ in range(_MOST_STEPS):
        if cursor.is_done:
            break
        if of_verb := cursor.phrase(grammar.verb_kinds):
            kinds += of_verb
        elif not cursor.skip_word():
            break
    cursor.at = start
    kinds += grammar.dialect.verbless_types(cursor.names.game) or grammar.verbless
    return [kind for kind in dict.fromkeys(kinds) if kind != "edit"]


class DescribedOrderReader:
    """Of one order, taken to be of one type. It stops at the first word that does not fit."""

    def __init__(self, cursor: Cursor, grammar: Grammar, kind: str, *, is_chat: bool) -> None:
        """In chat, anything may be left unsaid."""
        self._cursor, self._grammar, self._kind, self._is_chat = cursor, grammar, kind, is_chat
        self._game, self._wording = cursor.names.game, grammar.wordings[kind]
        self._is_attack = Role.ATTACK in grammar.rules.entry_types[kind].roles
        self._entry: Entry = {"type": kind}
        self._unread = list(self._wording.operands)
        self._subjects = Description()
        self._operands: dict[str, Description] = {}
        self._timing: Timing | None = None
        self._has_verb = self._has_lone_hex = False

    def read(self) -> Entry:
        steps: tuple[Callable[[], bool], ...] = (
            self._read_correction,
            self._read_flags,
            self._read_verb,
            self._read_subjects,
            self._read_operand,
            self._read_detail,
            self._read_padding,
        )
        for _ in range(_MOST_STEPS):
            if not any(step() for step in steps):
                break
        self._take_companion_as_helper()
        if not self._is_chat:
            self._require_all()
        has_lone_hex = self._has_lone_hex and self._needs_hex()
        described = Described(self._subjects, self._operands, self._has_verb, has_lone_hex, self._timing)
        units = [unit.id for unit in possible_units(self._subjects, self._game, self._grammar.dialect)]
        entry = {"type": self._kind, "units": one_or_many(units), **self._entry, DESCRIBED: described}
        return entry if self._has_verb else entry | {NO_VERB: True}

    def _needs_hex(self) -> bool:
        return any(operand.takes in _PLACES for operand in self._unread)

    def _require_all(self) -> None:
        if not self._subjects.parts:
            raise unreadable_order(self._cursor, self._grammar, self._kind if self._has_verb else None)
        for operand in self._unread:
            if operand.takes in (*_PLACES, Takes.CHOICE) and not operand.optional:
                wanted = "a hex" if operand.takes in _PLACES else operand.key
                raise unreadable_order(self._cursor, self._grammar, self._kind, wanted)
            if operand.takes is Takes.UNIT and not operand.many:
                raise unreadable_order(self._cursor, self._grammar, self._kind, "a unit")

    def _read_flags(self) -> bool:
        cursor, start, flags = self._cursor, self._cursor.at, dict[str, object]()
        if not self._subjects.parts and cursor.sees(cursor.unit):
            return False
        if read_flags(cursor, self._grammar, flags) and flags.keys() <= self._grammar.keys_of(self._kind):
            self._entry |= flags
            return True
        cursor.at = start
        return cursor.word(*self._grammar.asides[self._kind]) or self._grammar.dialect.read_aside(
            cursor, self._kind
        )

    def _read_verb(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if not self._subjects.parts and cursor.sees(cursor.unit):
            return False
        if self._has_verb and self._sees_lead():
            return False
        timings = cursor.phrase(self._grammar.verb_timings) or ()
        cursor.at = start
        if self._kind not in (cursor.phrase(self._grammar.verb_kinds) or ()):
            cursor.at = start
            return False
        self._has_verb, self._has_lone_hex = True, False
        if timings:
            self._timing = timings[-1]
            # A verb of two phases names neither while play is in the earlier.
            if not any(timing.phase == self._game.now.phase for timing in timings[:-1]):
                self._entry[STATED_PHASE] = timings[-1].phase
        return True

    def _leads(self, operand: Operand) -> tuple[str, ...]:
        if operand.takes is Takes.PATH:
            return _PATH_LEADS
        leads = tuple(operand.leads.split(", "))
        return (*leads, *WITH) if "with" in leads else leads

    def _sees_lead(self) -> bool:
        """Of an operand that is a hex."""
        cursor = self._cursor
        leads = [lead for each in self._unread if each.takes in _PLACES for lead in self._leads(each)]
        return cursor.sees(lambda: cursor.word(*leads))

    def _read_subjects(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if self._subjects.parts or self._sees_lead() or (cursor.follows(">") and self._needs_hex()):
            return False
        is_led = len(self._unread) < len(self._wording.operands) and cursor.word(*WITH, "by")
        reader = DescriptionReader(
            cursor,
            self._grammar,
            spreads=self._is_attack,
            has_figures=bool(self._wording.figures) and self._is_attack and not is_led,
            needs_hex=self._needs_hex(),
        )
        subjects = reader.read()
        if subjects is None:
            cursor.at = start
            return False
        self._subjects, self._has_lone_hex = subjects, reader.is_bare_hex
        return True

    def _read_operand(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        for operand in self._unread:
            is_led = cursor.follows(">")
            if operand.takes is not Takes.PATH:
                is_led |= cursor.word(*self._leads(operand))
            if self._read_value(operand, is_led=is_led):
                self._unread.remove(operand)
                return True
            cursor.at = start
        return False

    def _read_value(self, operand: Operand, *, is_led: bool) -> bool:
        value: object
        match operand.takes:
            case Takes.PATH:
                return self._read_path(operand)
            case Takes.HEX:
                value = self._cursor.hex()
            case Takes.TARGET:
                value = self._read_targets(operand)
            case Takes.CHOICE:
                value = self._cursor.phrase(phrases(operand.choices))
            case _:
                return self._read_other_units(operand, is_led=is_led)
        if value:
            self._entry[operand.key] = value
        return bool(value)

    def _read_path(self, operand: Operand) -> bool:
        """As in "K5 K6", "to K6", "to K5 to K6", "via K5 to K6" and "to K6 via K5"."""
        cursor, other_steps = self._cursor, phrases(operand.choices)

        def step() -> str | None:
            start = cursor.at
            cursor.word(*_PATH_LEADS)
            is_way = cursor.has_passed_word(("via", "through", "thru"), start)
            token = cursor.hex() or cursor.phrase(other_steps)
            if token is None:
                cursor.at = start
            elif is_way:
                ways.append(len(path))
            return token

        path, ways = list[str](), list[int]()
        is_destination = cursor.sees(lambda: cursor.word("to", "back to"))
        while len(path) < _MOST_STEPS and not self._sees_next_order(path) and (token := step()):
            path.append(token)
        if is_destination and ways[:1] == [1]:
            path = path[1:] if path[-1] == path[0] else [*path[1:], path[0]]
        if is_destination and len(path) == 1 and path[0] in self._game.grid.hexes:
            self._entry["to"] = path[0]
            if cursor.word("by any route"):
                self._entry[AS_WRITTEN] = "destination"
        elif path:
            self._entry[operand.key] = path
        return bool(path)

    def _sees_next_order(self, path: list[str]) -> bool:
        """As in "K4 to K5, K6 to K7"."""
        cursor = self._cursor
        if not path or not any(mark in cursor.gap for mark in (",", ".", "and")):
            return False
        return cursor.sees(lambda: cursor.hex() and (cursor.follows(">") or cursor.word("to")))

    def _read_targets(self, operand: Operand) -> str | list[str] | None:
        targets = self._cursor.several(self._read_target) if operand.many else [self._read_target() or ""]
        return one_or_many(list(dict.fromkeys(targets))) if any(targets) else None

    def _read_target(self) -> str | None:
        """A hex, or enemy units that stand for their hex."""
        cursor, start, game = self._cursor, self._cursor.at, self._game
        cursor.word("your", "the")
        if place := cursor.hex():
            cursor.word("stack")
            return place
        target = DescriptionReader(cursor, self._grammar, has_figures=True).read()
        if target is None:
            cursor.at = start
            return None
        sides = {unit.side for unit in possible_units(self._subjects, game, self._grammar.dialect)}
        units = possible_units(target, game, self._grammar.dialect)
        if self._is_attack and len(sides) == 1:
            units = [unit for unit in units if unit.side not in sides]
        places = list(target.hexes) or list(dict.fromkeys(each.hex for each in units if each.hex is not None))
        if len(places) == 1:
            return game.names[places[0]]
        if not places:
            raise OrderError(f"no enemy {target.in_words(game)} is on the map; name the hex")
        hexes = listing([game.names[each] for each in places], "or")
        raise OrderError(f"the {target.in_words(game)} could be the one in {hexes}; name the hex")

    def _read_other_units(self, operand: Operand, *, is_led: bool) -> bool:
        """They are in the hex of the order's own units."""
        cursor = self._cursor
        is_helped = operand.takes is Takes.HELPER and not is_led
        if is_helped and not (self._has_verb and self._subjects.parts):
            return False
        has_figures = bool(self._wording.figures) and self._is_attack and not is_led
        others = DescriptionReader(cursor, self._grammar, has_figures=has_figures).read()
        if others is None or len({*others.hexes, *self._subjects.hexes}) > 1:
            return False
        place = next(iter((*others.hexes, *self._subjects.hexes)), None)
        self._subjects, others = self._subjects.within(place), others.within(place)
        if is_helped:
            self._subjects, others = others, self._subjects
        self._operands[operand.key] = others
        return True

    def _take_companion_as_helper(self) -> None:
        helper = next((each for each in self._unread if each.takes is Takes.HELPER), None)
        companions = tuple(part for part in self._subjects.parts if part.is_companion)
        if helper and len(companions) == 1:
            rest = tuple(part for part in self._subjects.parts if not part.is_companion)
            self._operands[helper.key] = self._subjects._replace(parts=companions)
            self._subjects = self._subjects._replace(parts=rest)

    def _read_detail(self) -> bool:
        cursor = self._cursor
        if cursor.sees(lambda: cursor.phrase(self._grammar.flags)):
            return False  # it is one of another type
        return self._skip_lone_number() or read_detail(cursor, self._grammar, self._entry)

    def _skip_lone_number(self) -> bool:
        """In chat it is more often a count or a strength than a die."""
        cursor, start = self._cursor, self._cursor.at
        has_one_die = self._grammar.rules.entry_types[self._kind].dice == 1 or self._kind == "roll"
        if not self._is_chat or has_one_die or cursor.sign() or sees_figures(cursor, self._grammar.dialect):
            return False
        if sees_number(cursor) and cursor.number() and not sees_number(cursor):
            return True
        cursor.at = start
        return False

    def _read_correction(self) -> bool:
        """As in "12-1... 6-1": the later figures stand."""
        cursor, start = self._cursor, self._cursor.at
        if not (self._is_chat and "claims" in self._entry):
            return False
        if (cursor.word(*CORRECTIONS) or cursor.follows("..")) and sees_figures(
            cursor, self._grammar.dialect
        ):
            cursor.word(*CORRECTIONS)
            del self._entry["claims"]
            return read_detail(cursor, self._grammar, self._entry)
        cursor.at = start
        return False

    def _read_padding(self) -> bool:
        cursor = self._cursor
        if cursor.word(*PADDING) or (self._is_chat and cursor.word(*CHAT_PADDING)):
            return True
        start = cursor.at
        if cursor.word("for", "at", "with", "w") and sees_figures(cursor, self._grammar.dialect):
            return True
        cursor.at = start
        return False
