"""From an entry to a line that reads back as it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from verifier.checking.judging import Played
from verifier.engine.entries import Raw, names
from verifier.engine.replay import OUT_OF_TURN
from verifier.orders import vocabulary
from verifier.orders.cursor import OrderError
from verifier.orders.details import AS_WRITTEN, Entry
from verifier.orders.pasted import lines_of
from verifier.orders.reading import Reader, one_or_many


def _json(value: Any) -> str:
    """On one line, with nothing in it that a terminal or a mail program would act on."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def _name(name: str) -> str:
    return name if re.fullmatch(r"\w[\w-]*", name) else _json(name)


def _names(value: str | list[str]) -> str:
    return " ".join(map(_name, names(value)))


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


def _deed(kind: str, rest: Entry) -> Iterator[str]:
    units = rest.pop("units", [])
    if kind == "edit":
        yield f"edit {_names(units)}"
        for key, value in rest.pop("set").items():
            yield f"{key} {_value(('+'.join(value) if isinstance(value, list) else value) or 'none')}"
        yield f"because {_json(rest.pop('reason'))}"
        return
    yield _names(units)
    if kind != "move" or "path" in rest:
        yield "->" if kind == "move" else _verb(kind, units)
    if kind in ("move", "retreat", "rout"):
        yield _journey(rest)
    for key, lead in (("to", ""), ("target", "at " * (kind == "fire")), ("defenders", ""), ("weapon", ""),
                      ("leader", "with "), ("receiver", "to ")):  # fmt: skip
        if key in rest:
            yield lead + _names(rest.pop(key))
    if "what" in rest:
        yield rest.pop("what").replace("-", " ")


def _procedure(kind: str, rest: Entry) -> Iterator[str]:
    if kind == "phase":
        yield f"turn {rest.pop('turn')}," if "turn" in rest else ""
        yield from (_name(rest.pop("side")) if "side" in rest else "", rest.pop("phase"))
        return
    yield vocabulary.OPENERS[kind].split(", ")[0]
    for key in ("action", "reason", "side", "hexside", "entry", "code"):
        yield _value(rest.pop(key)) if key in rest else ""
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


def in_words(entry: Raw, *, exact: bool = True) -> str | None:
    """None for an entry that has no typed form. Unless `exact`, what is only for programs is left out."""
    rest = dict(entry)
    kind = rest.pop("type")
    parts: list[str] = []
    if kind == "in-advance":
        parts += (
            f"if {' or '.join(rest.pop('if'))}," if "if" in rest else "in advance:",
            in_words(rest.pop("then")) or "",
        )
        parts[-1] = parts[-1].removesuffix(" by any route")
    elif kind == "phase" or kind in vocabulary.OPENERS:
        parts += _procedure(kind, rest)
    elif kind in vocabulary.VERBS:
        parts += _deed(kind, rest)
        parts += ["by any route"] * (exact and "to" in entry and kind in ("move", "retreat", "rout"))
    else:
        return None
    parts += _details(kind, rest)
    return " ".join(filter(None, [*parts, _json(rest) if rest and exact else ""]))


def as_order(entry: Raw, reader: Reader) -> str:
    """In words if they read back rightly, as they may not where an id is also a keyword; else as JSON."""
    words = in_words(entry)
    try:
        lines = list(lines_of([words])) if words else []
        read = [order for line in lines if not line.skipped for order in reader.orders(line.text)]
    except OrderError:
        read = []
    return words if words and [_comparable(each) for each in read] == [_comparable(entry)] else _json(entry)


def _comparable(entry: Raw) -> Entry:
    """A list of one id is that id."""
    plain = {key: value for key, value in entry.items() if key != AS_WRITTEN}
    for key in ("units", "defenders", "target"):
        if isinstance(plain.get(key), list):
            plain[key] = one_or_many(plain[key])
    return plain | ({"then": _comparable(plain["then"])} if "then" in plain else {})


def order_lines(played: Played) -> Iterator[str]:
    """Numbered as a list, so that a line can be matched with a finding."""
    game, reader = played.game, Reader(played.rules, played.game, ())
    calendar, now = game.scenario.calendar, game.scenario.start
    strays = set(game.unchecked.get(OUT_OF_TURN, ()))
    for number, entry in enumerate(played.loaded.entries[: played.entries], 1):
        line, is_odd = as_order(entry, reader), number in strays
        if entry["type"] == "phase" and not line.startswith("{"):
            goal = calendar.first_fit(now, entry["phase"], entry.get("side"), entry.get("turn"))
            is_odd, now = (
                goal == now or not entry.keys() >= {"side", "turn"},
                max(now, goal, key=calendar.number),
            )
        # The clerk would otherwise complete it, leave it out, or put a heading before it.
        yield f"{number}. {line}{' as written' * (is_odd and not line.startswith('{'))}"
