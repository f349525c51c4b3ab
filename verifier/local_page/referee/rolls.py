"""A roll of the VASSAL logs, as a referee is asked about it, and the words for what he points at."""

from collections.abc import Iterator, Sequence

from verifier.engine.entries import Raw, names
from verifier.engine.entry_types import Operand, Takes
from verifier.engine.ruleset import RuleSet
from verifier.errors import CommandError
from verifier.judging.origins import step_in_words
from verifier.orders.writing import in_words
from verifier.output.reports.terminal import plain
from verifier.text.prose import clip, listing, quote
from verifier.vassal.importer.game import Imported
from verifier.vassal.importer.record import ReadRoll

OWED = "roll"  # the type of the entry for a roll that something earlier has called for
_TALK_WITHIN, _MOST_TALK, _LONGEST_TALK = 6, 3, 200  # steps, lines and characters
_HEXES, _UNITS = (Takes.HEX, Takes.TARGET), (Takes.UNIT, Takes.HELPER)


def roll_in_brief(imported: Imported, roll: ReadRoll) -> dict[str, object]:
    entry = imported.file.entries[roll.place.after] if roll.place.is_entry else None
    return {
        "where": plain(f"{roll.at[0]}, {step_in_words(roll.at[1])}"),
        "dice": roll.dice,
        "after": roll.place.after,
        "entry": roll.place.after + 1 if entry else None,
        "readAs": plain(_words_without(entry, (), imported.file.rules)) if entry else None,
    }


def roll_in_full(imported: Imported, roll: ReadRoll) -> dict[str, object]:
    rules, (log, step) = imported.file.rules, roll.at
    settled = imported.mapping.steps.get(log, {})
    played = [imported.file.entries[roll.place.after]] if roll.place.is_entry else []
    readings = {plain(_reading_in_words(each, rules)): _named_in(each, rules) for each in roll.readings}
    as_played = [plain(_reading_in_words(each, rules)) for each in played]
    likeliest = (entry["type"] for entry in (*played, *roll.readings))
    kinds = dict.fromkeys([*(each for each in likeliest if each in _kinds_of(roll)), *_kinds_of(roll)])
    return roll_in_brief(imported, roll) | {
        "log": log,
        "step": step,
        "player": plain(roll.player),
        "button": plain(roll.button),
        "talk": list(_talk_round(roll, imported.file.entries))[-_MOST_TALK:],
        "canBeNamed": roll.place.can_be_named,
        "readings": sorted(readings, key=lambda words: words not in as_played),  # it fits the logs best
        "named": readings
        | {plain(_words_without(each, (), rules)): _named_in(each, rules) for each in played},
        "kinds": [_kind_described(kind, rules) for kind in kinds],
        "isSettled": str(step) in settled,
        "settledAs": settled.get(str(step)),
    }


def _named_in(entry: Raw, rules: RuleSet) -> dict[str, list[str]]:
    """The units and the hexes to mark on the map."""
    units, operand = list(names(entry.get("units", []))), _operand_of(entry["type"], rules)
    aims = list(names(entry.get(operand.key, []))) if operand else []
    if operand and operand.takes in _HEXES:
        return {"units": units, "hexes": aims}
    return {"units": [*units, *aims], "hexes": []}


def _kinds_of(roll: ReadRoll) -> list[str]:
    return list(dict.fromkeys([*roll.button_types, OWED, *roll.types]))


def _reading_in_words(entry: Raw, rules: RuleSet) -> str:
    """As a mapping would have it. There, a roll that units owe is known by those units alone."""
    return _words_without(entry, ("for",) if "units" in entry else (), rules)


def _words_without(entry: Raw, keys: Sequence[str], rules: RuleSet) -> str:
    left_out = ("origin", "dice", "claims", *keys)
    return in_words({key: value for key, value in entry.items() if key not in left_out}, rules) or ""


def _talk_round(roll: ReadRoll, entries: Sequence[Raw]) -> Iterator[str]:
    log, step = roll.at
    for entry in entries:
        origin = entry["origin"]
        is_near = origin["file"] == log and step - _TALK_WITHIN <= origin["step"] <= step + 1
        if is_near and entry["type"] == "note" and "gap" not in origin:
            yield plain(clip(entry["text"], _LONGEST_TALK))


def _kind_described(kind: str, rules: RuleSet) -> dict[str, object]:
    """`aim` is what is pointed at after the units, if anything is."""
    operand = _operand_of(kind, rules)
    return {
        "type": kind,
        "words": "a check, or another roll that is owed" if kind == OWED else kind.replace("-", " "),
        "aim": operand and ("hex" if operand.takes in _HEXES else "units"),
        "isAimOptional": bool(operand and (operand.optional or operand.takes is Takes.HELPER)),
        "hasManyAims": bool(operand and operand.many),
    }


def _operand_of(kind: str, rules: RuleSet) -> Operand | None:
    wording = rules.entry_types[kind].wording
    return (
        next((each for each in wording.operands if each.takes in (*_HEXES, *_UNITS)), None)
        if wording
        else None
    )


def words_for(roll: ReadRoll, rules: RuleSet, kind: str, units: Sequence[str], aims: Sequence[str]) -> str:
    """That these units made it, for an entry of this type, at these hexes or other units."""
    if kind not in _kinds_of(roll):
        kinds = listing(_kinds_of(roll), "or")
        raise CommandError(f"this roll cannot be for {quote(kind)}, but only for {kinds}")
    entry: dict[str, object] = {"type": kind, "units": list(units)}
    if aims and (operand := _operand_of(kind, rules)):
        entry[operand.key] = list(aims) if operand.many else aims[0]
    return _reading_in_words(entry, rules)
