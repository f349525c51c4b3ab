"""The irregular orders of 1812. The words of the others are in their entry types."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from types import MappingProxyType
from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.engine.snapshot import waiting_for
from verifier.errors import OrderError
from verifier.orders.cursor import Cursor
from verifier.orders.dialect import AS_WRITTEN, DESCRIBED, NO_VERB, Dialect, Entry, OrderContext, put
from verifier.orders.dice import sees_number
from verifier.orders.figures import END, sees_figures
from verifier.rules.russia_1812.units import CombatResult, Formation, Phase1812, UnitType

_RESULTS = {word.lower(): word for word in ("Ae", "Ar", "Ars", "De", "Dr", "Drs", "Ex", "\u00bdex", "1/2ex")}
_RETREATS = frozenset(("Ar", "Ars", "Dr", "Drs"))
_WHEN_DUE = ("if he goes", "if they go", "if it goes", "if possible", "if vacated", "if able", "if due")
_ON_BEHALF = ("on behalf", "on his behalf", "on her behalf", "on your behalf")
_ORDERING_IN_ADVANCE = "if Dr, R1 retreats 0604"
_STRENGTHS = re.compile(  # with a colon they are odds, unless odds follow
    r"(?P<attack>[1-9][0-9]{0,2})\s*"
    r"(?:vs\.?|v|versus|against|(?::|to)(?=\s*[0-9]+[\s,=(]+[0-9]+\s*[-:]\s*[0-9]))"
    rf"\s*(?P<defence>[1-9][0-9]{{0,2}}){END}(?![-+:])",
    re.IGNORECASE,
)
_NO_EFFECT = ("ne", "no effect")
_TYPE_NAMES = {
    UnitType.INFANTRY: ("inf",),
    UnitType.CAVALRY: ("cav",),
    UnitType.ARTILLERY: ("art", "arty", "guns"),
    UnitType.SUPPLY: ("supplies", "depot"),
    UnitType.LEADER: ("ldr", "general"),
}


def _read_condition(cursor: Cursor) -> list[str] | None:
    """The results that an order in advance is for: none for any; None if it is not such an order."""
    if cursor.word("in advance", *_WHEN_DUE):
        return []
    if cursor.sees(lambda: cursor.word(*_ON_BEHALF)) or not cursor.word("if", "on"):
        return None
    results = []
    while result := cursor.phrase(_RESULTS):
        results.append(result)
        cursor.word("or")
    if not results:
        raise OrderError(f'"if" needs a combat result, as in "{_ORDERING_IN_ADVANCE}"')
    cursor.word("then")
    return results


def _attacks(context: OrderContext, units: Sequence[str]) -> Iterator[Raw]:
    """Those of this phase that all these units are in, the latest first."""
    for entry in context.this_phase():
        if entry["type"] == "attack" and set(units) <= set(names(entry["units"])):
            yield entry


def _completed_advance(advance: Entry, cursor: Cursor, context: OrderContext) -> Entry:
    """An advance that leaves out its units or its hex takes them from the attack before it."""
    for attack in _attacks(context, names(advance.get("units", []))):
        targets = names(attack["target"])
        if "to" in advance and advance["to"] not in map(cursor.names.hex, targets):
            continue
        if "to" in advance or len(targets) == 1:
            return {"type": "advance", "units": attack["units"], "to": targets[0]} | advance
        break
    raise OrderError('an advance needs its units and its hex, as in "F1 advances 0504"')


def _of_attackers(advance: Entry, context: OrderContext) -> Entry:
    """A hex stands for its units that attacked. In an order in advance, the replay cannot say so yet."""
    units = [name for name in names(advance["units"]) if any(_attacks(context, [name]))]
    return advance | {"units": units} if units else advance


def _may_be_attackers(order: Entry, context: OrderContext) -> bool:
    units = names(order["units"])
    if DESCRIBED in order:
        return any(any(_attacks(context, [name])) for name in units)
    return any(_attacks(context, units))


def _can_only_retreat(order: Entry, results: Sequence[str], context: OrderContext) -> bool:
    """An attacker that is to go somewhere when the defender retreats may well mean to advance."""
    if not results or not _RETREATS.issuperset(results):
        return False
    return all(result[0] == "A" for result in results) or not _may_be_attackers(order, context)


def _in_advance(order: Entry, results: list[str], context: OrderContext) -> Entry:
    if order.pop(NO_VERB, False) or order["type"] == "move":
        if not _can_only_retreat(order, results, context):
            raise OrderError('an order in advance needs its verb here: "retreats" or "advances"')
        order["type"] = "retreat"
    if order["type"] not in ("retreat", "lose", "advance"):
        raise OrderError("only a retreat, a loss or an advance can be ordered in advance")
    order.pop(AS_WRITTEN, None)
    if results:
        return {"type": "in-advance", "if": results, "then": order}
    return {"type": "in-advance", "then": order}


class Russia1812Dialect(Dialect):
    example_side = "french"
    example_code = "river-odds"
    examples = MappingProxyType({"in-advance": _ORDERING_IN_ADVANCE})
    order_starters = ("advance", "if")
    options = ("march",)
    option_values = MappingProxyType({"march": (2, 3)})
    option_labels = MappingProxyType({"march": "forced march: MP times"})
    claim_words = MappingProxyType({"defence": "defense"})
    figure_patterns = (_STRENGTHS,)
    words = (*_RESULTS, *_NO_EFFECT, "forced force march marches")

    def read_order(self, cursor: Cursor, context: OrderContext) -> Entry:
        results = _read_condition(cursor)
        order = context.read_order(cursor)
        if results is None:
            results = _read_condition(cursor)
        if order["type"] == "advance" and DESCRIBED in order:
            order = _of_attackers(order, context)
        if order["type"] == "advance" and not ("units" in order and "to" in order):
            order = _completed_advance(order, cursor, context)
        return order if results is None else _in_advance(order, results, context)

    def check_verb(self, cursor: Cursor) -> None:
        """As a verb, "march" is also the plural of "marches"."""
        if cursor.sees(
            lambda: cursor.word("march") and (cursor.hex() or cursor.word("to", "into", "from", "via"))
        ):
            raise OrderError('"march" could be a plain move or a forced march; write "move" or "force march"')

    def as_due(self, game: Game[Any], move: Entry) -> Entry:
        if game.now.phase != Phase1812.COMBAT:
            return move
        owed: Any = waiting_for(game)
        retreating = {unit for item in owed if item["what"] == "retreat" for unit in item["units"]}
        return move | {"type": "retreat"} if retreating.issuperset(names(move["units"])) else move

    def names_of(self, unit: Formation) -> Collection[str]:
        values, kinds = unit.face()[1], (unit.type.value, *_TYPE_NAMES[unit.type])
        return {values, *kinds, *(f"{values} {kind}" for kind in kinds)}

    def read_figures(self, cursor: Cursor, claims: Sequence[str]) -> Entry | None:
        found = cursor.take(_STRENGTHS) if "attack" in claims and "defence" in claims else None
        return {"attack": int(found["attack"]), "defence": int(found["defence"])} if found else None

    def read_option(self, cursor: Cursor, entry: Entry) -> bool:
        if not cursor.word("march", "forced march", "force march", "force marches"):
            return False
        times = cursor.phrase({"x2": 2, "x3": 3}) or cursor.number(99)
        put(entry, "march", 2 if times is None else times)
        return True

    def read_result(self, cursor: Cursor, kind: str) -> str | None:
        """As in "roll 4, Dr". In "dr 4" and "DR 4" it is a die roll."""
        if kind not in ("attack", "roll"):
            return None
        if cursor.word(*_NO_EFFECT):
            return CombatResult.NONE.value
        start, written = cursor.at, cursor.peek()
        result = cursor.phrase(_RESULTS)
        if result != "Dr" or not sees_number(cursor):
            return result
        if written != result:
            cursor.at = start
            return None
        if "," in cursor.gap or sees_figures(cursor, self):
            return result
        face = cursor.peek()
        raise OrderError(f'"Dr {face}" could be a die roll or a result; write "roll {face}", or "= Dr"')

    def ways_to_claim(self, claims: Sequence[str]) -> list[str]:
        return ['odds as "3-2"', 'a strength as "attack 7"'] if "odds" in claims else []

    def write(self, rest: Entry, kind: str, write_order: Callable[[Raw], str]) -> str | None:
        if kind != "in-advance":
            return None
        condition = f"if {' or '.join(rest.pop('if'))}," if "if" in rest else "in advance:"
        return f"{condition} {write_order(rest.pop('then')).removesuffix(' by any route')}"


DIALECT = Russia1812Dialect()
