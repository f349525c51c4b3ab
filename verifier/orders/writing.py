"""From an entry to a line that reads back as it."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from verifier.engine.codes import PHASE_ORDER
from verifier.engine.entries import Raw, names
from verifier.judging.judged_log import JudgedLog
from verifier.orders import vocabulary
from verifier.orders.details import AS_WRITTEN, Entry
from verifier.orders.names import OrderError
from verifier.orders.pasted import lines_of
from verifier.orders.reading import OrderParser
from verifier.orders.unit_orders import one_or_many
from verifier.sealed.kinds import SEALED_TYPES
from verifier.text.spelling import trimmed


def _json(value: Any) -> str:
    """On one line, with nothing in it that a terminal or a mail program would act on."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def _name(name: str) -> str:
    return name if re.fullmatch(r"\w[\w-]*", name) else _json(name)


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if re.fullmatch(r"[\w/+.-]+", str(value)) else _json(value)


def _verb(kind: str, units: str | list[str]) -> str:
    """The first phrase for one unit; for several, the plural if the table has it."""
    first, *others = vocabulary.VERBS[kind].split(", ")
    head, _, tail = first.partition(" ")
    stems = (head.removesuffix("s"), head.removesuffix("es"), head.removesuffix("ies") + "y")
    plurals = (f"{stem} {tail}".strip() for stem in stems)
    return first if len(names(units)) == 1 else next((each for each in plurals if each in others), first)


def _journey(rest: Entry) -> str:
    if "path" in rest:
        return " ".join(rest.pop("path"))
    return f"to {rest.pop('to')}"


def _deed(kind: str, rest: Entry, careful: bool) -> Iterator[str]:
    def _names(value: str | list[str], spell: Callable[[str], str] = _json if careful else _name) -> str:
        return " ".join(map(spell, names(value)))

    units = rest.pop("units", [])
    if kind == "edit":
        yield f"edit {_names(units)}"
        for key, value in rest.pop("set").items():
            words = "+".join(map(str, value)) if isinstance(value, list) else value
            yield f"{key} {_value(words or 'none')}"
        yield f"because {_json(rest.pop('reason'))}"
        return
    yield _names(units)
    if kind != "move" or careful:
        yield _verb(kind, units)
    elif "path" in rest:
        yield "->"
    if kind in ("move", "retreat", "rout"):
        yield _journey(rest)
    for key, lead in (("to", ""), ("target", "at " * (kind == "fire")), ("defenders", ""), ("weapon", ""),
                      ("leader", "with "), ("receiver", "to ")):  # fmt: skip
        if key in rest:
            value = rest.pop(key)
            if key == "target" and careful:
                yield lead + _names(value, lambda place: f"hex {_name(place)}")
            else:
                yield lead + (_names(value, _name) if key == "to" else _names(value))
    if "what" in rest:
        yield rest.pop("what").replace("-", " ")


def _procedure(kind: str, rest: Entry) -> Iterator[str]:
    if kind == "phase":
        yield f"turn {rest.pop('turn')}," if "turn" in rest else ""
        yield from (_name(rest.pop("side")) if "side" in rest else "", rest.pop("phase"))
        return
    yield vocabulary.OPENERS[kind].split(", ")[0]
    for key in ("action", "reason", "side", "hexside", "entry", "code"):
        yield (_name if key == "side" else _value)(rest.pop(key)) if key in rest else ""
    if "entries" in rest:
        yield " ".join(map(str, rest.pop("entries")))
    if "winner" in rest:
        yield f"{_name(rest.pop('winner'))} wins"
    yield from (_json(rest.pop(key)) for key in ("scenario", "text") if key in rest)


def _details(kind: str, rest: Entry) -> Iterator[str]:
    for flag, words in vocabulary.FLAGS.items():
        if rest.get(flag) is True:
            del rest[flag]
            yield words.split(", ")[0]
    yield from (f"{key} {_value(rest.pop(key))}" for key in ("march", "sight", "during") if key in rest)
    if "dice" in rest:
        yield "roll " * (kind != "roll") + ",".join(map(str, rest.pop("dice")))
    if "for" in rest:
        yield f"for {_value(rest.pop('for'))}"
    if rest.get("claims") and all(key in vocabulary.CLAIMS for key in rest["claims"]):
        yield f"({', '.join(f'{key} {_value(value)}' for key, value in rest.pop('claims').items())})"
    for key, word in (("dice_source", "source"), ("note", "note")):
        if key in rest and kind not in vocabulary.OPENERS:
            yield f"{word} {_json(rest.pop(key))}"


def in_words(entry: Raw, *, exact: bool = True, careful: bool = False) -> str | None:
    """None for an entry that has no typed form. Unless `exact`, what is only for programs is left out.

    `careful` marks which words are units and which are hexes.
    """
    rest = dict(entry)
    kind = rest.pop("type")
    parts: list[str] = []
    if kind == "in-advance":
        parts += (
            f"if {' or '.join(rest.pop('if'))}," if "if" in rest else "in advance:",
            in_words(rest.pop("then"), exact=exact, careful=careful) or "",
        )
        parts[-1] = parts[-1].removesuffix(" by any route")
    elif kind == "phase" or kind in vocabulary.OPENERS:
        parts += _procedure(kind, rest)
    elif kind in vocabulary.VERBS:
        parts += _deed(kind, rest, careful)
        parts += ["by any route"] * (exact and "to" in entry and kind in ("move", "retreat", "rout"))
    else:
        return None
    parts += _details(kind, rest)
    return " ".join(filter(None, [*parts, _json(rest) if rest and exact else ""]))


def in_plain_words(entry: Raw) -> str:
    """Any entry, for a reader."""
    if entry["type"] == "join":
        return f"{entry.get('side', 'a referee')} joins"
    if entry["type"] == "seal":
        asks = ", and asks for dice" if entry["requests"] else ""
        return f"{entry['signer']} seals mailing {entry['mailing']}{asks}"
    return in_words(entry, exact=False) or _json(entry)


def _as_order(number: int, entry: Raw, reader: OrderParser, suffix: str, doubtful: bool) -> str:
    """The plainest line that reads back rightly, as one may not where an id is also a keyword."""
    for careful in (True,) if doubtful else (False, True):
        words = in_words(entry, careful=careful)
        line = f"{number}. {words}{suffix}"
        with suppress(OrderError):
            read = [_comparable(order) for each in lines_of([line]) for order in reader.orders(each)]
            if words and line.isprintable() and read == [_comparable(entry)]:
                return line
    return f"{number}. {_json(entry)}"


def _comparable(entry: Raw) -> Entry:
    """A list of one id is that id."""
    plain = {key: value for key, value in entry.items() if key != AS_WRITTEN}
    for key in ("units", "defenders", "target"):
        if isinstance(plain.get(key), list):
            plain[key] = one_or_many(plain[key])
    return plain | ({"then": _comparable(plain["then"])} if "then" in plain else {})


def _irregular(played: JudgedLog) -> set[int]:
    """The entries that the clerk might complete or put a heading before, were they typed afresh."""
    numbers = set(played.replay.out_of_turn)
    numbers.update(verdict.entry for verdict in played.verdicts if verdict.side is None)
    if sealed_replay := played.sealed_replay:
        numbers.update(sealed_replay.schedule.void)
        done = 0
        for first, undone_by in sorted(
            sealed_replay.history.dropped.items()
        ):  # the replay never saw that position
            numbers.update(range(max(first, done), undone_by))
            done = max(done, undone_by)
    return numbers


def order_lines(played: JudgedLog) -> Iterator[str]:
    """Numbered as a list, so that a line can be matched with a finding."""
    game, reader = played.game, OrderParser(played.rules, played.game, ())
    calendar, now = game.scenario.calendar, game.scenario.start
    irregular, ids = _irregular(played), {unit.upper() for unit in game.position.units}
    unplaced = {trimmed(unit["id"]) for unit in game.scenario.document["units"] if "setup" in unit}
    idle = {each.entry for each in played.verdicts if any(fault.rule is PHASE_ORDER for fault in each.faults)}
    idle.update(played.sealed_replay.history.dropped if played.sealed_replay else ())
    for number, entry in enumerate(played.loaded.entries[: played.entries], 1):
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
        yield _as_order(number, entry, reader, " as written" * is_odd, is_unplaced or is_twin)
