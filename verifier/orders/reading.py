"""From a typed line to its entries."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.engine.ruleset import RuleSet
from verifier.engine.snapshot import waiting_for
from verifier.files.codes import too_large
from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor
from verifier.orders.details import AS_WRITTEN, FLAGS, Entry, read_details
from verifier.orders.names import Names, OrderError
from verifier.orders.pasted import TypedLine
from verifier.orders.procedure import read_heading, read_procedure
from verifier.orders.unit_orders import NO_VERB, UnitOrderParser
from verifier.text.prose import quote
from verifier.text.spelling import folded

_LONGEST_LINE = 200_000
_MOST_ON_A_LINE = 100
_RETREATS = frozenset(("Ar", "Ars", "Dr", "Drs"))
_GONE = (
    "if he goes",
    "if they go",
    "if it goes",
    "if possible",
    "if vacated",
    "if able",
    "if due",
    "in advance",
)


class OrderParser:
    def __init__(self, rules: RuleSet, game: Game[Any], entries: Sequence[Raw]) -> None:
        """`entries` are those of the log so far."""
        self._rules, self._entries = rules, entries
        self._names = Names(game)
        self._deeds = UnitOrderParser(rules, self._names)
        self._latest: int | None = None
        self._dropped: Container[int] = ()

    def follow(self, game: Game[Any], latest: int | None, dropped: Container[int]) -> None:
        """The game as it now stands, the entry that "undo" would take back, and those that are taken back."""
        if not self._names.fit(game):
            self._names = Names(game)
            self._deeds = UnitOrderParser(self._rules, self._names)
        self._latest, self._dropped = latest, dropped

    def looks_like_order(self, line: TypedLine) -> bool:
        """Even like a mistyped one, if it begins with a unit and names a hex."""
        try:
            begins_with_unit = Cursor(self._text_of(line), self._names).unit()
        except OrderError:
            return False
        if begins_with_unit and any(map(self._names.hex, line.text[:200].replace(",", " ").split()[1:])):
            return True
        return self._is_order(line)

    def _text_of(self, line: TypedLine) -> str:
        """What looks like a list number may be an id, or the start of one, as in "1. Garde"."""
        if not line.mark:
            return line.text
        rest = Cursor(line.text, self._names)
        for start in re.finditer(r"\w+", line.mark):
            mark = line.mark[start.start() :]
            whole = Cursor(mark + line.text, self._names)
            if whole.unit() and (whole.at > len(mark) or (not rest.sees(rest.unit) and rest.sees(rest.hex))):
                return mark + line.text
        return line.text

    def orders(self, line: TypedLine) -> Iterator[Entry]:
        """Each is read only when asked for, so the one before can be played first. Raises OrderError."""
        if len(line.text) > _LONGEST_LINE and not line.text.startswith("{"):
            raise OrderError(str(too_large("the line", _LONGEST_LINE, "characters")))
        try:
            line.text.encode()
        except UnicodeEncodeError as error:
            raise OrderError("it is not valid UTF-8 text") from error
        cursor = Cursor(self._text_of(line), self._names)
        for _ in range(_MOST_ON_A_LINE):
            if not cursor.next_order():
                return
            cursor.names = self._names
            entry = self._order(cursor)
            if not (entry["type"] == "phase" and cursor.follows(":") and not cursor.is_done):
                read_details(cursor, entry)
                if not cursor.is_done:
                    raise self._deeds.stuck(cursor, str(entry["type"]))
            if entry["type"] != "note" and entry.get("note") != cursor.unquoted:
                self._refuse_swallowed_order(cursor.unquoted)
            yield entry
        if cursor.next_order():
            raise OrderError(str(too_large("the line", _MOST_ON_A_LINE, "orders")))

    def _refuse_swallowed_order(self, text: str) -> None:
        """An unquoted reason or source runs to the end of the line, over any semicolon."""
        for piece in text.split(";")[1:_MOST_ON_A_LINE]:
            if self._is_order(TypedLine(0, piece.strip())):
                raise OrderError(
                    f"{quote(piece.strip())} could be another order, or part of the text before it; "
                    "put the text in quotes"
                )

    def _is_order(self, line: TypedLine) -> bool:
        suggests, self._deeds.suggests = self._deeds.suggests, False
        try:
            return any(order["type"] != "note" for order in self.orders(line))
        except OrderError:
            return False
        finally:
            self._deeds.suggests = suggests

    def _order(self, cursor: Cursor) -> Entry:
        start = cursor.at
        if (entry := cursor.json_object()) is not None:
            key = (
                "type"
                if "type" in entry
                else next((each for each in entry if folded(each) == "type"), "type")
            )
            return {"type": entry.pop(key, None), **entry, AS_WRITTEN: "entry"}
        if heading := read_heading(cursor, tuple(self._rules.phases)):
            end = cursor.at
            if (
                cursor.is_done
                or cursor.follows(":")
                or cursor.peek() == "{"
                or cursor.word("on behalf", "note", "as written")
            ):
                cursor.at = end
                return heading
        cursor.at = start
        if not cursor.unit():
            cursor.at = start
            if entry := read_procedure(cursor, self._latest):
                return entry
        cursor.at = start
        return self._conditional(cursor)

    def _condition(self, cursor: Cursor) -> list[str] | None:
        """The results that an order in advance is for: none for any; None if it is not such an order."""
        if "in-advance" not in self._rules.entry_types:
            return None
        if cursor.word(*_GONE):
            return []
        if cursor.sees(lambda: cursor.phrase(FLAGS)) or not cursor.word("if", "on"):
            return None
        results = []
        while result := cursor.phrase(vocabulary.RESULTS):
            results.append(result)
            cursor.word("or")
        if not results:
            raise OrderError(f'"if" needs a combat result, as in "{vocabulary.EXAMPLES["in-advance"]}"')
        cursor.word("then")
        return results

    def _conditional(self, cursor: Cursor) -> Entry:
        start, results = cursor.at, self._condition(cursor)
        entry = self._deeds.read(cursor)
        verbless = entry.pop(NO_VERB, False)
        if results is None:
            results = self._condition(cursor)
        if entry["type"] == "advance" and not ("units" in entry and "to" in entry):
            entry = self._after_attack(entry)
        if results is None:
            is_bare = verbless and entry["type"] == "move" and entry.keys() <= {"type", "units", "path", "to"}
            # A log is printed with arrows, and a move there must read back as a move.
            if is_bare and not cursor.has_passed(">", start):
                return self._as_due(entry)
            return entry
        if verbless or entry["type"] == "move":
            if not self._can_only_retreat(entry, results):
                raise OrderError('an order in advance needs its verb here: "retreats" or "advances"')
            entry["type"] = "retreat"
        if entry["type"] not in ("retreat", "lose", "advance"):
            raise OrderError("only a retreat, a loss or an advance can be ordered in advance")
        entry.pop(AS_WRITTEN, None)
        return {"type": "in-advance", **({"if": results} if results else {}), "then": entry}

    def _as_due(self, entry: Entry) -> Entry:
        """Units and hexes with no verb mean the one way in which those units can go in this phase."""
        game, units = self._names.game, names(entry["units"])
        first, hexes = game.position.units[units[0]], names(entry.get("path") or entry.get("to") or [])
        if game.now.phase == "combat":
            owed: Any = waiting_for(game)
            if set(units) <= {unit for item in owed if item["what"] == "retreat" for unit in item["units"]}:
                return entry | {"type": "retreat"}
        elif game.now.phase == "rout" and first.status == "broken":
            return entry | {"type": "rout"}
        elif game.now.phase == "advance" and first.side == game.now.side and len(hexes) == 1:
            return {"type": "advance", "units": entry["units"], "to": hexes[0]}
        return entry

    def _attacks(self, units: Sequence[str]) -> Iterator[Raw]:
        """Those of this phase that all these units are in, the latest first."""
        for number in range(len(self._entries), 0, -1):
            entry = self._entries[number - 1]
            if number in self._dropped:
                continue
            if entry["type"] == "phase":
                return
            if entry["type"] == "attack" and set(units) <= set(names(entry["units"])):
                yield entry

    def _can_only_retreat(self, entry: Entry, results: Sequence[str]) -> bool:
        """An attacker that is to go somewhere when the defender retreats may well mean to advance."""
        if not results or not _RETREATS.issuperset(results):
            return False
        return all(result[0] == "A" for result in results) or not any(self._attacks(names(entry["units"])))

    def _after_attack(self, advance: Entry) -> Entry:
        """An advance that leaves out its units or its hex takes them from the attack before it."""
        for attack in self._attacks(names(advance.get("units", []))):
            targets = names(attack["target"])
            if "to" in advance and advance["to"] not in map(self._names.hex, targets):
                continue
            if "to" in advance or len(targets) == 1:
                return {"type": "advance", "units": attack["units"], "to": targets[0]} | advance
            break
        raise OrderError(f'an advance needs its units and its hex, as in "{vocabulary.EXAMPLES["advance"]}"')
