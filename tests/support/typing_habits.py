"""What people, their keyboards and their scripts do to the values in a file, with no change of meaning."""

import re
import unicodedata

_UNIT_KEYS = ("id", "units", "carried_by", "defenders", "leader", "weapon", "receiver", "unit")
_FREE_TEXT = ("title", "note", "text", "dice_source", "file", "gap", "unjudged", "name")
_SIDES = {"french": "grande armée", "russian": "русский корпус"}


def each_value(change, value, key=None):
    """`change` gets every number, string and truth value, with the key that it stands under."""
    if isinstance(value, dict):
        return {name: each_value(change, item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [each_value(change, item, key) for item in value]
    return change(value, key)


def each_key(change, value):
    """Bar the keys of an amendment, which is a patch and is taken to the letter."""
    if isinstance(value, dict) and value.get("action") != "amend":
        return {change(name): each_key(change, item) for name, item in value.items()}
    return [each_key(change, item) for item in value] if isinstance(value, list) else value


def with_foreign_names(log):
    """The same game, with accents, Cyrillic and spaces in its ids and, in 1812, its sides."""
    ids = {unit["id"] for unit in log["scenario"]["units"]}
    sides = _SIDES if log["scenario"]["rules"] == "1812" else {}

    def renamed(value, key):
        if key in _UNIT_KEYS and value in ids:
            return f"{value} Légion Бойцы"
        return sides.get(value, value)

    return each_key(lambda key: sides.get(key, key), each_value(renamed, log))


def _words(change, chance, *, ids=True):
    """Half of them, so that two mentions of one name differ."""

    def changed(value, key):
        is_kept = key in _FREE_TEXT or (key == "id" and not ids) or (key == "reason" and " " in value)
        return change(value) if isinstance(value, str) and not is_kept and chance.randrange(2) else value

    return changed


def _spaced(word):
    return f" {word.replace(' ', '  ')}\t"


def _unbreakable(word):
    return f"\u200b{word} ".replace(" ", "\u00a0")


def _decomposed(word):
    return unicodedata.normalize("NFD", word)


def _turkish(word):
    return word.replace("i", "\u0130").upper()


def _quoted(value, key):
    return str(value) if isinstance(value, int | float) else value


def _unquoted(value, key):
    is_hex = isinstance(value, str) and key not in _UNIT_KEYS and re.fullmatch("[0-9]{4}", value)
    return int(value) if is_hex else value


def _unrolled(value):
    """PowerShell's pipeline makes a list of one item into that item."""
    if isinstance(value, dict):
        return {key: _unrolled(item) for key, item in value.items()}
    if isinstance(value, list):
        items = list(map(_unrolled, value))
        return items[0] if len(items) == 1 and not isinstance(value[0], list) else items
    return value


def _counted(value):
    """Windows PowerShell writes a list that has been through a cmdlet as an object."""
    if isinstance(value, dict):
        return {key: _counted(item) for key, item in value.items()}
    return {"value": list(map(_counted, value)), "Count": len(value)} if isinstance(value, list) else value


def as_text_edit(text):
    """Rich text, laid out as TextEdit lays it out."""

    def escaped(char):
        if char.isascii():
            return "\\" + char if char in "\\{}\n" else char
        return f"\\'{ord(char):x}" if ord(char) < 256 else f"\\uc0\\u{ord(char)} "

    return (
        "{\\rtf1\\ansi\\ansicpg1252\\cocoartf2761\n\\cocoatextscaling0\\cocoaplatform0"
        "{\\fonttbl\\f0\\fswiss\\fcharset0 Helvetica;}\n{\\colortbl;\\red255\\green255\\blue255;}\n"
        "{\\*\\expandedcolortbl;;}\n\\pard\\tx566\\pardirnatural\n\n\\f0\\fs24 \\cf0 "
        f"{''.join(map(escaped, text))}}}"
    ).encode()


HABITS = {
    "stray spaces": lambda log, chance: each_value(_words(_spaced, chance), log),
    "non-breaking spaces": lambda log, chance: each_value(_words(_unbreakable, chance), log),
    "decomposed accents": lambda log, chance: each_key(
        _decomposed, each_value(_words(_decomposed, chance), log)
    ),
    "other case": lambda log, chance: each_value(_words(str.swapcase, chance, ids=False), log),
    "Turkish capitals": lambda log, chance: each_value(_words(_turkish, chance, ids=False), log),
    "capitals in keys": lambda log, chance: each_key(chance.choice((str.title, str.upper, _turkish)), log),
    "spaces in keys": lambda log, chance: each_key(chance.choice((_spaced, _unbreakable)), log),
    "quoted numbers": lambda log, chance: each_value(_quoted, log),
    "unquoted hexes": lambda log, chance: each_value(_unquoted, log),
    "lists of one": lambda log, chance: _unrolled(log),
    "counted lists": lambda log, chance: _counted(log),
}
