"""From a typed line to its entries."""

from collections.abc import Iterator, Sequence
from typing import Any

from verifier.engine.entries import Raw
from verifier.engine.game import Game
from verifier.engine.ruleset import RuleSet
from verifier.orders import vocabulary
from verifier.orders.cursor import Cursor, Names, OrderError, phrases
from verifier.orders.details import AS_WRITTEN, FLAGS, Entry, read_details, read_flags
from verifier.orders.pasted import LONGEST_LINE
from verifier.orders.procedure import read_heading, read_procedure
from verifier.prose import listing, nearest, quote

_VERBS = phrases(vocabulary.VERBS)
_RESULTS = {word.lower(): word for word in ("Ae", "Ar", "Ars", "De", "Dr", "Drs", "Ex", "\u00bdex", "1/2ex")}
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
_OF_WEAPONS = ("drop", "repair", "destroy", "transfer")


def one_or_many(names: Sequence[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else list(names)


class Reader:
    def __init__(self, rules: RuleSet, game: Game[Any], entries: Sequence[Raw]) -> None:
        """`entries` are those of the log so far."""
        self._rules, self._game, self._entries = rules, game, entries
        self._names = Names(game)
        self._latest: int | None = None

    def follow(self, game: Game[Any], latest: int | None) -> None:
        """The game as it now stands, and the entry that "undo" would take back."""
        self._game = self._names.game = game
        self._latest = latest

    def orders(self, text: str) -> Iterator[Entry]:
        """Each is read only when asked for, so the one before can be played first. Raises OrderError."""
        if len(text) > LONGEST_LINE:
            raise OrderError(f"the line is past the limit of {LONGEST_LINE:,} characters")
        cursor = Cursor(text, self._names)
        while not cursor.is_done:
            entry = self._order(cursor)
            if entry["type"] == "phase" and cursor.follows(":") and not cursor.is_done:
                yield entry
                continue
            read_details(cursor, entry)
            if not cursor.is_done:
                raise self._stuck(cursor, entry["type"])
            yield entry
            if not cursor.next_order():
                return

    def _order(self, cursor: Cursor) -> Entry:
        start = cursor.at
        if (entry := cursor.json_object()) is not None:
            return {"type": None, **entry, AS_WRITTEN: "entry"}
        if heading := read_heading(cursor, self._rules.phases):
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
        if not cursor.word("if", "on"):
            return None
        results = []
        while result := cursor.phrase(_RESULTS):
            results.append(result)
            cursor.word("or")
        if not results:
            raise OrderError(f'"if" needs a combat result, as in "{vocabulary.EXAMPLES["in-advance"]}"')
        cursor.word("then")
        return results

    def _conditional(self, cursor: Cursor) -> Entry:
        results = self._condition(cursor)
        entry = self._deed(cursor, "retreat" if results is not None else None)
        if results is None:
            start = cursor.at
            results = (
                None
                if cursor.word("on behalf", "on his behalf", "on your behalf")
                else self._condition(cursor)
            )
            cursor.at = start if results is None else cursor.at
        if entry["type"] == "advance" and not ("units" in entry and "to" in entry):
            entry = self._after_attack(entry)
        if results is None:
            return entry
        if entry["type"] == "move":
            entry["type"] = "retreat"
        if entry["type"] not in ("retreat", "lose", "advance"):
            raise OrderError("only a retreat, a loss or an advance can be ordered in advance")
        entry.pop(AS_WRITTEN, None)
        return {"type": "in-advance", **({"if": results} if results else {}), "then": entry}

    def _after_attack(self, advance: Entry) -> Entry:
        """An advance that leaves out its units or its hex takes them from the attack before it."""
        listed = advance.get("units", [])
        listed = {listed} if isinstance(listed, str) else set(listed)
        for entry in reversed(self._entries):
            if entry["type"] == "phase":
                break
            attackers = entry.get("units", [])
            if entry["type"] == "attack" and listed <= set(
                [attackers] if isinstance(attackers, str) else attackers
            ):
                if "to" not in advance and not isinstance(entry["target"], str):
                    break
                return {"type": "advance", "units": attackers, "to": entry["target"]} | advance
        raise OrderError(f'an advance needs its units and its hex, as in "{vocabulary.EXAMPLES["advance"]}"')

    def _verb(self, cursor: Cursor) -> str | None:
        start, known = cursor.at, self._rules.entry_types
        verb = cursor.phrase(_VERBS)
        if verb is None or verb in known:
            return verb
        if vocabulary.STAND_INS.get(verb) in known:
            return vocabulary.STAND_INS[verb]
        cursor.at = start
        raise OrderError(f"the {self._rules.name} rules have no {quote(verb)} order")

    def _deed(self, cursor: Cursor, unsaid: str | None) -> Entry:
        start = cursor.at
        verb = None if cursor.unit() else self._verb(cursor)
        cursor.at = cursor.at if verb else start
        entry: Entry = {"type": verb}
        if verb == "forgo":
            entry["what"] = cursor.phrase(vocabulary.FORGONE)
            cursor.word("of", "for")
        units = self._subjects(cursor, verb)
        if not units and verb not in ("roll", "advance"):
            raise self._stuck(cursor, verb)
        entry |= {"units": one_or_many(units)} if units else {}
        read_flags(cursor, entry)
        verb = verb or self._verb(cursor)
        if verb is None:
            unplaced = self._game.position.units[units[0]].awaits_setup
            verb = "rout" if entry.get("low_crawl") else unsaid or ("setup" if unplaced else "move")
        entry["type"] = verb
        read_flags(cursor, entry)
        self._objects(cursor, entry, units)
        return entry

    def _subjects(self, cursor: Cursor, verb: str | None) -> list[str]:
        """The units that an order begins with. On a lettered map an id can be a hex's name too."""
        units: list[str] = []
        ends = [cursor.at]
        while not (units and cursor.follows(">")) and (unit := cursor.unit()):
            units.append(unit)
            ends.append(cursor.at)
        end = cursor.at
        delimited = cursor.follows(">") or cursor.word("to", "at", "from", "with", *FLAGS, *_VERBS)
        cursor.at = end
        if delimited or verb not in (None, "move", "rout", "advance", "setup", "fire") or len(units) < 2:
            return units
        more = bool(cursor.hex() or cursor.phrase(vocabulary.MANOEUVRES))
        splits = [count for count in range(1, len(units) + more) if all(map(self._names.hex, units[count:]))]
        pieces = self._game.position.units
        stacked = [count for count in splits if len({pieces[unit].hex for unit in units[:count]}) == 1]
        splits = stacked or splits or [len(units)]
        if len(splits) > 1:
            readings = (f'"{" ".join(units[:count])} -> {" ".join(units[count:])} ..."' for count in splits)
            raise OrderError(f"some of these are both units and hexes; write {listing(readings, 'or')}")
        cursor.at = ends[splits[0]]
        return units[: splits[0]]

    def _objects(self, cursor: Cursor, entry: Entry, units: Sequence[str]) -> None:
        kind = entry["type"]
        if kind in ("move", "retreat", "rout"):
            self._journey(cursor, entry, units)
        elif kind in ("setup", "advance"):
            cursor.word("to", "into", "in", "at")
            place = (
                cursor.hex()
                if kind == "advance" and "attack" in self._rules.entry_types
                else self._hex(cursor, kind)
            )
            entry |= {"to": place} if place else {}
        elif kind in ("attack", "fire", "smoke", "place-charge"):
            cursor.word("at", "on", "into", "in", "against")
            targets = [self._target(cursor) or self._hex(cursor, kind)]
            targets += cursor.several(lambda: self._target(cursor)) if kind == "attack" else ()
            entry["target"] = one_or_many(list(dict.fromkeys(targets)))
        elif kind == "close-combat":
            cursor.word("with", "against", "vs")
            entry["defenders"] = one_or_many(self._units(cursor, kind))
        elif kind == "rally":
            self._rally(cursor, entry, units)
        elif kind == "recover":
            entry["weapon"] = self._units(cursor, kind)[0]
        elif kind == "forgo":
            entry["what"] = entry.get("what") or cursor.phrase(vocabulary.FORGONE)
        elif kind == "edit":
            self._edit(cursor, entry)
        elif kind in _OF_WEAPONS:
            entry["units"] = one_or_many(cursor.several(cursor.unit) or units)  # as in "F drops M"
            if kind == "transfer":
                cursor.word("to")
                entry["receiver"] = self._units(cursor, kind)[0]

    def _journey(self, cursor: Cursor, entry: Entry, units: Sequence[str]) -> None:
        origin = self._game.where(self._game.position.units[units[0]])
        said_from = cursor.word("from")
        path = cursor.several(lambda: cursor.hex() or cursor.phrase(vocabulary.MANOEUVRES))
        if said_from and path[:1] != [origin]:
            raise OrderError(f"{units[0]} is {'' if origin.startswith('off') else 'in '}{origin}")
        if not cursor.word("to", "into"):
            entry["path"] = path or [self._hex(cursor, entry["type"])]
            return
        entry["to"] = self._hex(cursor, entry["type"])
        if path not in ([], [origin]) or cursor.hex() or cursor.word("via", "to", "through"):
            raise OrderError(
                '"to" means by any legal route; give either that and one hex, or every hex of the path'
            )
        entry |= {AS_WRITTEN: "destination"} if cursor.word("by any route") else {}

    def _rally(self, cursor: Cursor, entry: Entry, units: Sequence[str]) -> None:
        if cursor.word("with", "by", "under"):
            entry["leader"] = self._units(cursor, "rally")[0]
        elif len(units) == 1 and (rallied := cursor.several(cursor.unit)):  # as in "L rallies A"
            entry |= {"units": one_or_many(rallied), "leader": units[0]}

    def _edit(self, cursor: Cursor, entry: Entry) -> None:
        changes: Entry = {}
        keys = {key: key for key in vocabulary.EDIT_KEYS}
        while key := cursor.phrase(keys):
            if key == "hex":
                changes[key] = None if cursor.word("none") else self._hex(cursor, "edit")
            elif key == "marks":
                changes[key] = [mark for mark in (cursor.value() or "").lower().split("+") if mark != "none"]
            else:
                changes[key] = (cursor.value() or "").lower()
        if not changes or not cursor.word("because"):
            raise OrderError(f"an edit needs what changes and why, as in '{vocabulary.EXAMPLES['edit']}'")
        entry |= {"set": changes, "reason": cursor.text()}

    def _target(self, cursor: Cursor) -> str | None:
        """A hex, or a unit that stands for its hex."""
        if place := cursor.hex():
            return place
        start, name = cursor.at, cursor.unit()
        if name and self._game.position.units[name].hex is not None:
            return self._game.where(self._game.position.units[name])
        cursor.at = start
        return None

    def _hex(self, cursor: Cursor, kind: str) -> str:
        if place := cursor.hex():
            return place
        raise self._stuck(cursor, kind, "a hex")

    def _units(self, cursor: Cursor, kind: str) -> list[str]:
        if units := cursor.several(cursor.unit):
            return units
        raise self._stuck(cursor, kind, "a unit")

    def _stuck(self, cursor: Cursor, kind: str | None, wanted: str = "") -> OrderError:
        game = self._game
        example = f', as in "{vocabulary.EXAMPLES[kind]}"' if kind in vocabulary.EXAMPLES and kind else ""
        if cursor.is_done:
            return OrderError(f"the order is not complete: it needs {wanted or 'its units'}{example}")
        word = cursor.peek()
        unknown = not (self._names.unit(word) or self._names.hex(word))
        if kind and wanted != "a unit" and unknown and len(word) > 1 and any(map(str.isdigit, word)):
            return OrderError(f"{quote(word)} is not a hex of this map ({game.grid.why_absent(word)})")
        verbs = [phrase for phrase, verb in _VERBS.items() if verb in self._rules.entry_types]
        known = [*game.position.units, *verbs, *self._rules.phases, *phrases(vocabulary.OPENERS), *FLAGS]
        match = nearest(word, [each for each in known if " " not in each or each in game.position.units])
        if match and match.casefold() != word.casefold():
            return OrderError(f"{quote(word)} is not understood; did you mean {quote(match)}?")
        if kind is None:
            return OrderError(f"{quote(word)} is not a unit, a phase or an order; put # before a remark")
        return OrderError(f"{quote(word)} does not fit here; write the order{example or ' without it'}")
