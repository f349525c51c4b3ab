"""Reads what units do: their ids, a verb, and what the verb needs."""

from collections.abc import Callable, Sequence

from verifier.engine.ruleset import RuleSet
from verifier.orders import vocabulary
from verifier.orders.cursor import DIE_FACES, Cursor, phrases
from verifier.orders.details import AS_WRITTEN, FLAGS, STATED_PHASE, Entry, read_flags
from verifier.orders.figures import sees_figures
from verifier.orders.names import Names, OrderError
from verifier.text.prose import listing, nearest, quote
from verifier.text.spelling import lowered

NO_VERB = "no verb"  # a key for the reader: the order gave only units and hexes

_VERBS = phrases(vocabulary.VERBS)
_LINKS = dict.fromkeys(("to", "into", "at", "from", "with"), "link")
_KEYWORDS = _VERBS | _LINKS | FLAGS
_OF_WEAPONS = ("drop", "repair", "destroy", "transfer")


def one_or_many(names: Sequence[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else list(names)


def _refuse_bare_march(cursor: Cursor) -> None:
    """As a verb, "march" is also the plural of "marches"."""
    if cursor.sees(
        lambda: cursor.word("march") and (cursor.hex() or cursor.word("to", "into", "from", "via"))
    ):
        raise OrderError('"march" could be a plain move or a forced march; write "move" or "force march"')


class UnitOrderParser:
    def __init__(self, rules: RuleSet, names: Names) -> None:
        self._rules, self._names, self._game = rules, names, names.game
        self.suggests = True  # looking for the nearest word is slow

    def _verb(self, cursor: Cursor, entry: Entry) -> str | None:
        start, known = cursor.at, self._rules.entry_types
        if phase := cursor.phrase(vocabulary.FIRE_VERB_PHASES):
            entry[STATED_PHASE], cursor.at = phase, start
        verb = cursor.phrase(_VERBS)
        if verb is None or verb in known:
            return verb
        if vocabulary.STAND_INS.get(verb) in known:
            return vocabulary.STAND_INS[verb]
        cursor.at = start
        raise OrderError(f"the {self._rules.name} rules have no {quote(verb)} order")

    def read(self, cursor: Cursor) -> Entry:
        start = cursor.at
        entry: Entry = {"type": None}
        verb = None if cursor.unit() else self._verb(cursor, entry)
        cursor.at = cursor.at if verb else start
        if verb == "forgo":
            entry["what"] = cursor.phrase(vocabulary.FORGONE)
            cursor.word("of", "for")
        units = self._subjects(cursor, verb)
        if not units and verb not in ("roll", "advance"):
            raise self.stuck(cursor, verb)
        entry |= {"units": one_or_many(units)} if units else {}
        if not verb:
            _refuse_bare_march(cursor)
        read_flags(cursor, entry)
        verb = verb or self._verb(cursor, entry)
        if verb is None:
            unplaced = self._game.position.units[units[0]].awaits_setup
            verb = "rout" if entry.get("low_crawl") else "setup" if unplaced else "move"
            entry[NO_VERB] = True
        entry["type"] = verb
        read_flags(cursor, entry)
        self._objects(cursor, entry, units)
        return entry

    def _subjects(self, cursor: Cursor, verb: str | None) -> list[str]:
        """The units that an order begins with. On a lettered map an id can be a hex's name too."""
        units: list[str] = []
        ends, quoting = [cursor.at], cursor.is_quoted
        keyword = 0  # the first that is also a word of orders

        def subject() -> str | None:
            nonlocal keyword
            if verb == "roll" and cursor.peek() in DIE_FACES:
                return None
            is_keyword = bool(units) and cursor.sees(lambda: cursor.phrase(_KEYWORDS))
            if (units and cursor.follows(">")) or (is_keyword and quoting):
                return None
            if verb and units:
                self._refuse_die(cursor)
            if unit := cursor.unit():
                keyword = keyword or (len(units) if is_keyword and unit.lower() in _KEYWORDS else 0)
                units.append(unit)
                ends.append(cursor.at)
            return unit

        cursor.several(subject)
        end = cursor.at
        delimited = cursor.follows(">") or cursor.sees(lambda: cursor.phrase(_VERBS))
        if keyword and not verb and cursor.is_done:  # as in "F1 lost", with a unit named Lost
            cursor.at = ends[keyword]
            return units[:keyword]
        if keyword and not delimited:
            raise OrderError(
                f"{quote(units[keyword])} is both a unit and a word of orders; put each unit in quotes"
            )
        delimited = delimited or bool(cursor.phrase(_LINKS) or (cursor.phrase(FLAGS) and not cursor.is_done))
        cursor.at = end
        if delimited or verb not in (None, "move", "rout", "advance", "setup", "fire") or len(units) < 2:
            return units
        more = bool(cursor.hex() or cursor.phrase(vocabulary.MANOEUVRES))
        splits = [count for count in range(1, len(units) + more) if all(map(self._names.hex, units[count:]))]
        pieces = self._game.position.units
        stacked = [count for count in splits if len({pieces[unit].hex for unit in units[:count]}) == 1]
        splits = stacked or splits or [len(units)]
        if len(splits) > 1:
            readings = (quote(" ".join([*units[:count], "->", *units[count:], "..."])) for count in splits)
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
            targets = [self._target(cursor, kind, units[0]) or self._hex(cursor, kind)]
            if kind == "attack":
                targets += self._more(cursor, lambda: self._target(cursor, kind, units[0]))
            entry["target"] = one_or_many(list(dict.fromkeys(targets)))
        elif kind == "close-combat":
            cursor.word("with", "against", "vs")
            entry["defenders"] = one_or_many([self._unit(cursor, kind), *self._more(cursor, cursor.unit)])
        elif kind == "rally":
            self._rally(cursor, entry, units)
        elif kind == "recover":
            entry["weapon"] = self._unit(cursor, kind)
        elif kind == "forgo":
            entry["what"] = entry.get("what") or cursor.phrase(vocabulary.FORGONE)
            if entry["what"] is None:
                raise self.stuck(cursor, kind, '"rate of fire" or "interdiction"')
        elif kind == "edit":
            self._edit(cursor, entry)
        elif kind in _OF_WEAPONS:
            self._weapons(cursor, entry, units)

    def _weapons(self, cursor: Cursor, entry: Entry, units: Sequence[str]) -> None:
        kind = entry["type"]
        if weapons := self._more(cursor, cursor.unit):  # as in "F drops M"
            self._check_carriers(units, weapons)
            entry["units"] = one_or_many(weapons)
        if kind == "transfer":
            cursor.word("to")
            entry["receiver"] = self._unit(cursor, kind)

    def _journey(self, cursor: Cursor, entry: Entry, units: Sequence[str]) -> None:
        origin = self._game.where(self._game.position.units[units[0]])
        said_from = cursor.word("from")
        cursor.word("at", "via", "through")

        def step() -> str | None:
            start = cursor.at
            cursor.word("then", "into")
            token = cursor.hex() or cursor.phrase(vocabulary.MANOEUVRES)
            cursor.at = cursor.at if token else start
            return token

        path = cursor.several(step)
        if said_from and path[:1] != [origin]:
            raise OrderError(f"{units[0]} is {'' if origin.startswith('off') else 'in '}{origin}")
        if not cursor.word("to"):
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
            entry["leader"] = self._unit(cursor, "rally")
        elif len(units) == 1 and (rallied := self._more(cursor, cursor.unit)):  # as in "L rallies A"
            entry |= {"units": one_or_many(rallied), "leader": units[0]}

    def _edit(self, cursor: Cursor, entry: Entry) -> None:
        changes: Entry = {}
        keys = {key: key for key in vocabulary.EDIT_KEYS}
        while key := cursor.phrase(keys):
            if key in changes:
                raise OrderError(f"{quote(key)} is given twice; keep the one that is meant")
            if key == "hex":
                changes[key] = None if cursor.word("none") else self._hex(cursor, "edit")
            elif key == "marks":
                changes[key] = [mark for mark in lowered(cursor.value() or "").split("+") if mark != "none"]
            else:
                changes[key] = lowered(cursor.value() or "")
        if not changes or not cursor.word("because"):
            raise OrderError(f"an edit needs what changes and why, as in '{vocabulary.EXAMPLES['edit']}'")
        entry |= {"set": changes, "reason": cursor.text()}

    def _check_carriers(self, units: Sequence[str], weapons: Sequence[str]) -> None:
        """The entry names only the weapons, so nothing later would notice a wrong carrier."""
        for weapon in weapons:
            carrier = getattr(self._game.position.units[weapon], "carrier", None)
            if carrier is None or carrier.id not in units:
                raise OrderError(f"{weapon} is not carried by {listing(units, 'or')}; name the weapon alone")

    def _refuse_die(self, cursor: Cursor) -> None:
        face = cursor.peek()
        if face not in DIE_FACES or not cursor.sees(lambda: cursor.unit() == face):
            return
        if not cursor.sees(lambda: cursor.several(cursor.unit) and cursor.word(*vocabulary.DICE)):
            raise OrderError(f'{face} could be a unit or a die; write "roll {face}", or the unit in quotes')

    def _more(self, cursor: Cursor, read: Callable[[], str | None]) -> list[str]:
        """A list that dice or other details may follow."""

        def item() -> str | None:
            if cursor.sees(lambda: cursor.word(*vocabulary.DICE) and cursor.number(6)):
                return None
            if (figures := sees_figures(cursor)) and not cursor.sees(
                lambda: self._longer_id(cursor, figures)
            ):
                if unit := cursor.unit():
                    raise OrderError(
                        f"{quote(figures)} could be a claim, or name the unit {unit}; "
                        'put "odds" or "fp" before a claim, or the unit in quotes'
                    )
                return None
            self._refuse_die(cursor)
            return read()

        return cursor.several(item)

    def _longer_id(self, cursor: Cursor, figures: str) -> bool:
        """As "1/2 Jaegers" is, which only begins like a claim."""
        return len(cursor.unit() or "") > len(figures)

    def _target(self, cursor: Cursor, kind: str, attacker: str) -> str | None:
        """A hex, or a unit that stands for its hex."""
        units, word = self._game.position.units, cursor.peek()
        if place := cursor.hex():
            twin = units.get(self._names.unit(word) or "") if self._names.hex(word) else None
            if twin and twin.hex is not None and twin.side != units[attacker].side:
                there = self._game.where(twin)
                if there != place:
                    raise OrderError(
                        f'{place} is both a hex and a unit in {there}; write "hex {place}" or "hex {there}"'
                    )
            return place
        start, name = cursor.at, cursor.unit()
        if name and kind in ("attack", "fire") and units[name].side == units[attacker].side:
            raise OrderError(
                f"{name} could be meant to join in, or to stand for its hex; "
                "put it before the verb, or name the hex"
            )
        if name and units[name].hex is not None:
            return self._game.where(units[name])
        cursor.at = start
        return None

    def _hex(self, cursor: Cursor, kind: str) -> str:
        if place := cursor.hex():
            return place
        raise self.stuck(cursor, kind, "a hex")

    def _unit(self, cursor: Cursor, kind: str) -> str:
        if unit := cursor.unit():
            return unit
        raise self.stuck(cursor, kind, "a unit")

    def stuck(self, cursor: Cursor, kind: str | None, wanted: str = "") -> OrderError:
        game = self._game
        example = f', as in "{vocabulary.EXAMPLES[kind]}"' if kind in vocabulary.EXAMPLES and kind else ""
        if cursor.is_done or not self.suggests:
            return OrderError(f"the order is not complete: it needs {wanted or 'its units'}{example}")
        word = cursor.peek()
        unknown = not (self._names.unit(word) or self._names.hex(word))
        if kind and wanted != "a unit" and unknown and len(word) > 1 and any(map(str.isdigit, word)):
            why = game.grid.why_absent(word)
            unit = None if word.isdigit() or "did you" in why else nearest(word, game.position.units)
            hint = f", nor a unit; did you mean {quote(unit)}?" if unit else ""
            return OrderError(f"{quote(word)} is not a hex of this map ({why}){hint}")
        if kind and not wanted and (self._names.unit(word) or word.lower() in ("advance", "if")):
            return OrderError(
                f'{quote(word)} does not fit here; if it begins another order, put ";" before it'
            )
        if word.lower().removesuffix("s") in ("hold", "stay", "stand", "remain", "wait"):
            return OrderError("a unit that stays where it is needs no order; put # before a remark")
        if word == '"':
            text = cursor.string()
            return OrderError(
                "a quote is not closed" if text is None else f"{quote(text)} is not a name here"
            )
        verbs = [phrase for phrase, verb in _VERBS.items() if verb in self._rules.entry_types]
        known = [*game.position.units, *verbs, *self._rules.phases, *phrases(vocabulary.OPENERS), *FLAGS]
        match = nearest(word, [each for each in known if " " not in each or each in game.position.units])
        if match and match.casefold() != word.casefold():
            return OrderError(f"{quote(word)} is not understood; did you mean {quote(match)}?")
        if kind is None:
            return OrderError(f"{quote(word)} is not a unit, a phase or an order; put # before a remark")
        return OrderError(f"{quote(word)} does not fit here; write the order{example or ' without it'}")
