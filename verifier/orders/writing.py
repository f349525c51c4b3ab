"""From an entry to a line that reads back as it."""

from collections.abc import Iterator
from contextlib import suppress

from verifier.engine.codes import PHASE_ORDER
from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Operand, Takes, Timing, Wording
from verifier.engine.ruleset import RuleSet
from verifier.engine.secret_setups import REVEAL, SECRET
from verifier.errors import OrderError
from verifier.judging.judged_log import JudgedLog
from verifier.orders.cursor import written_json, written_name, written_value
from verifier.orders.dialect import AS_WRITTEN, STATED_PHASE, Entry
from verifier.orders.grammar import OPENERS, Grammar, grammar_of
from verifier.orders.operands import one_or_many
from verifier.orders.pasted import lines_of
from verifier.orders.reading import OrderParser
from verifier.sealed.kinds import SEALED_TYPES
from verifier.text.prose import listing
from verifier.text.spelling import trimmed


def _verb(verbs: str, units: str | list[str]) -> str:
    """The first phrase for one unit; for several, the plural if the wording has it."""
    first, *others = verbs.split(", ")
    head, _, tail = first.partition(" ")
    stems = (head.removesuffix("s"), head.removesuffix("es"), head.removesuffix("ies") + "y")
    plurals = (f"{stem} {tail}".strip() for stem in stems)
    return first if len(names(units)) == 1 else next((each for each in plurals if each in others), first)


def _units(value: str | list[str], careful: bool) -> str:
    return " ".join(map(written_json if careful else written_name, names(value)))


def _operand(operand: Operand, rest: Entry, careful: bool) -> Iterator[str]:
    if operand.takes is Takes.PATH and operand.key not in rest:
        yield f"to {rest.pop('to')}"
    if operand.key not in rest:
        return
    value = rest.pop(operand.key)
    yield operand.written_lead
    match operand.takes:
        case Takes.PATH:
            yield from value
        case Takes.TARGET if careful:
            yield from (f"hex {written_name(place)}" for place in names(value))
        case Takes.TARGET | Takes.HEX:
            yield from map(written_name, names(value))
        case Takes.CHOICE:
            yield operand.choices[value].split(", ")[0]
        case _:
            yield _units(value, careful)


def _edit(rest: Entry, careful: bool) -> Iterator[str]:
    yield f"edit {_units(rest.pop('units'), careful)}"
    for key, value in rest.pop("set").items():
        words = "+".join(map(str, value)) if isinstance(value, list) else value
        yield f"{key} {written_value(words or 'none')}"
    yield f"because {written_json(rest.pop('reason'))}"


def _unit_order(kind: str, wording: Wording, rest: Entry, careful: bool, verbs: str) -> Iterator[str]:
    units = rest.pop("units", [])
    yield _units(units, careful)
    if kind != "move" or careful:
        yield _verb(verbs or wording.verbs, units)
    elif "path" in rest:
        yield "->"
    for operand in wording.operands:
        yield from _operand(operand, rest, careful)


def _heading(rest: Entry) -> Iterator[str]:
    if "turn" in rest:
        yield f"turn {rest.pop('turn')},"
    if "side" in rest:
        yield written_name(rest.pop("side"))
    yield rest.pop("phase")


def _procedure(kind: str, rest: Entry) -> Iterator[str]:
    yield OPENERS[kind].split(", ")[0]
    yield from (written_value(rest.pop(key)) for key in ("action", "reason", "entry", "code") if key in rest)
    yield from map(str, rest.pop("entries", ()))
    if "winner" in rest:
        yield f"{written_name(rest.pop('winner'))} wins"
    yield from (written_json(rest.pop(key)) for key in ("scenario", "text") if key in rest)


def _details(kind: str, rest: Entry, grammar: Grammar) -> Iterator[str]:
    for flag, words in grammar.flag_words.items():
        if rest.get(flag) is True:
            del rest[flag]
            yield words.split(", ")[0]
    for words, key in (grammar.options | {"during": "during", "step": "step"}).items():
        if key in rest:
            yield f"{words} {written_value(rest.pop(key))}"
    if "dice" in rest:
        dice = ",".join(map(str, rest.pop("dice")))
        yield dice if kind == "roll" else f"roll {dice}"
    if "for" in rest:
        yield f"for {written_value(rest.pop('for'))}"
    if rest.get("claims") and all(key in grammar.claims.values() for key in rest["claims"]):
        yield f"({', '.join(f'{key} {written_value(value)}' for key, value in rest.pop('claims').items())})"
    for key, word in (("dice_source", "source"), ("note", "note")):
        if key in rest and kind not in (*OPENERS, *grammar.dialect.openers):
            yield f"{word} {written_json(rest.pop(key))}"


def in_words(
    entry: Raw, rules: RuleSet, *, exact: bool = True, careful: bool = False, verbs: str = ""
) -> str | None:
    """None for an entry that has no typed form. Unless `exact`, what is only for programs is left out.

    `careful` marks which words are units and which are hexes. `verbs` stand for those of its wording.
    """
    grammar, rest = grammar_of(rules), dict(entry)
    kind = rest.pop("type")
    if kind == "phase":
        parts = list(_heading(rest))
    elif kind == "edit":
        parts = list(_edit(rest, careful))
    elif kind in OPENERS:
        parts = list(_procedure(kind, rest))
    elif kind in grammar.wordings:
        parts = list(_unit_order(kind, grammar.wordings[kind], rest, careful, verbs))
        if exact and "to" in entry and grammar.has_path(kind):
            parts.append("by any route")
    elif words := grammar.dialect.write(
        rest, kind, lambda inner: in_words(inner, rules, exact=exact, careful=careful) or ""
    ):
        parts = [words]
    else:
        return None
    parts += _details(kind, rest, grammar)
    if rest and exact:
        parts.append(written_json(rest))
    return " ".join(filter(None, parts))


def in_plain_words(entry: Raw, rules: RuleSet) -> str:
    """Any entry, for a reader."""
    if entry["type"] == "join":
        return f"{entry.get('side', 'a referee')} joins"
    if entry["type"] == "seal":
        asks = ", and asks for dice" if entry["requests"] else ""
        return f"{entry['signer']} seals mailing {entry['mailing']}{asks}"
    if entry["type"] == SECRET:
        return f"in secret, a place is chosen for {listing(names(entry['units']))}"
    if entry["type"] == REVEAL:
        place = in_words({"type": "setup", "units": [], **entry["setup"]}, rules, exact=False)
        return f"the secret of entry {entry['entry']} is opened: {place}"
    return in_words(entry, rules, exact=False) or written_json(entry)


def _as_order(
    number: int, entry: Raw, reader: OrderParser, rules: RuleSet, suffix: str, doubtful: bool
) -> str:
    """The plainest line that reads back rightly, as one may not where an id is also a keyword."""
    for careful in (True,) if doubtful else (False, True):
        words = in_words(entry, rules, careful=careful)
        line = f"{number}. {words}{suffix}"
        if words and _reads_back(line, entry, reader, grammar_of(rules)):
            return line
    return f"{number}. {written_json(entry)}"


def typed_line(entry: Raw, log: JudgedLog, timing: Timing | None = None) -> str:
    """What a player would type next to make this entry. With a `timing`, its verb says which it is."""
    reader, grammar = OrderParser(log.rules, log.game, ()), grammar_of(log.rules)
    for verbs in dict.fromkeys((timing.verb if timing else "", "")):
        for careful in (False, True):
            line = in_words(entry, log.rules, exact=False, careful=careful, verbs=verbs)
            if line and _reads_back(line, entry, reader, grammar):
                return line
    return written_json(entry)


def _reads_back(line: str, entry: Raw, reader: OrderParser, grammar: Grammar) -> bool:
    with suppress(OrderError):
        orders = (order for each in lines_of([line]) for order in reader.orders(each, wants_hints=False))
        return line.isprintable() and [_comparable(each, grammar) for each in orders] == [
            _comparable(entry, grammar)
        ]
    return False


def _comparable(entry: Raw, grammar: Grammar) -> Entry:
    """A list of one id is that id."""
    plain = {key: value for key, value in entry.items() if key not in (AS_WRITTEN, STATED_PHASE)}
    wording = grammar.wordings.get(entry["type"])
    operands = wording.operands if wording else ()
    for key in ("units", *(each.key for each in operands if each.takes is not Takes.PATH)):
        if isinstance(plain.get(key), list):
            plain[key] = one_or_many(plain[key])
    if "then" in plain:
        plain["then"] = _comparable(plain["then"], grammar)
    return plain


def _irregular(log: JudgedLog) -> set[int]:
    """The entries that the interpreter might complete or put a heading before, were they typed afresh."""
    numbers = {*log.out_of_turn, *log.void}
    numbers.update(found.entry for found in log.faults if found.side is None)
    done = 0
    for first, undone_by in sorted(log.dropped.items()):  # the replay never saw that position
        numbers.update(range(max(first, done), undone_by))
        done = max(done, undone_by)
    return numbers


def order_lines(log: JudgedLog) -> Iterator[str]:
    """Numbered as a list, so that a line can be matched with a finding."""
    game, reader = log.game, OrderParser(log.rules, log.game, ())
    calendar, now = game.scenario.calendar, game.scenario.start
    irregular, ids = _irregular(log), {unit.upper() for unit in game.position.units}
    unplaced = {trimmed(unit["id"]) for unit in game.scenario.document["units"] if "setup" in unit}
    idle = {each.entry for each in log.faults if any(fault.rule is PHASE_ORDER for fault in each.faults)}
    idle.update(log.dropped)
    for number, entry in enumerate(log.file.entries[: log.length], 1):
        is_odd = number in irregular and entry["type"] not in (*SEALED_TYPES, "note")
        if entry["type"] == "phase" and entry.get("side", now.side) in calendar.sides:
            goal = calendar.first_fit(now, entry["phase"], entry.get("side"), entry.get("turn"))
            is_odd = is_odd or goal == now or not entry.keys() >= {"side", "turn"}
            now = now if number in idle else goal
        if entry["type"] == "setup" and not is_odd:
            unplaced.difference_update(names(entry["units"]))
        # The reader has the last position, so it cannot tell what these would have meant at the time.
        is_unplaced = entry["type"] == "move" and not unplaced.isdisjoint(names(entry["units"]))
        is_twin = any(name.upper() in ids for name in names(entry.get("target", [])))
        yield _as_order(
            number, entry, reader, log.rules, " as written" if is_odd else "", is_unplaced or is_twin
        )
