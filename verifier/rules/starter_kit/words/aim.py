"""How the aim of a shot is typed: a facing, a round, a target type, and the vehicle that is meant."""

from collections.abc import Sequence

from verifier.engine.game import Game
from verifier.errors import OrderError
from verifier.orders.cursor import Cursor, phrases
from verifier.orders.dialect import Entry, put
from verifier.rules.starter_kit.fire.aim import TargetType
from verifier.rules.starter_kit.units.arcs import FACING_KEYS, FACING_NAMES, compass_facing
from verifier.rules.starter_kit.units.armament import Dispenser, Round
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Piece

AIMING_AT = "aiming at"
_FACINGS = phrases(
    {
        "facing": "facing, face, faces, to face, turning, turns, pivoting, pivots, ca, vca, hull",
        "turret_facing": "turret facing, turret, tca, turning turret, turns turret, traversing, traverses",
    }
)
_TARGET_TYPES = {
    f"{kind} {words}": kind.value
    for kind in (TargetType.INFANTRY, TargetType.AREA, TargetType.VEHICLE)
    for words in ("type", "target", "target type")
} | {"itt": "infantry", "att": "area", "vtt": "vehicle", "ife": "ife"}
_ROUNDS = {each.value: each.value for each in Round}
_DISPENSERS = {each.value: each.value for each in Dispenser}
_USING = ("with", "w", "using", "on", "on the")
_AIMED_AT_ONE = (Kind.GUN, Kind.VEHICLE, Kind.LAUNCHER, Kind.ATR)
VALUES = {
    **dict.fromkeys(FACING_KEYS, FACING_NAMES),
    "target_type": tuple(each.value for each in TargetType),
    "ammo": tuple(_ROUNDS),
    "dispenser": tuple(_DISPENSERS),
}
WORDS = (*_FACINGS, *_TARGET_TYPES, *_ROUNDS, *_DISPENSERS, *_USING, *FACING_NAMES, "ne se sw nw e")


def read_aim(cursor: Cursor, entry: Entry) -> bool:
    """One of those keys, once the verb has been read."""
    if not entry.get("type"):
        return False
    start = cursor.at
    for read in (_facing, _choice, _named):
        if found := read(cursor, entry):
            put(entry, *found)
            return True
        cursor.at = start
    return False


def _facing(cursor: Cursor, entry: Entry) -> tuple[str, str] | None:
    is_first_of_a_turn = entry["type"] == "turn" and entry.keys().isdisjoint(FACING_KEYS)
    key = cursor.phrase(_FACINGS) or ("facing" if is_first_of_a_turn else None)
    if key is None:
        return None
    cursor.word("to", "to face", "facing")
    if compass := cursor.named(_compass_point, 2):
        return key, compass
    first = cursor.hex()
    second = cursor.hex() if first else None
    if first and not second:
        raise OrderError('a facing is the two hexes ahead, as in "C3-D2", or a corner such as "north-east"')
    return (key, f"{first}-{second}") if second else None


def _compass_point(typed: str) -> str | None:
    facing = compass_facing(typed)
    return None if facing is None else FACING_NAMES[facing]


def _choice(cursor: Cursor, entry: Entry) -> tuple[str, str] | None:
    is_led = cursor.word(*_USING)
    if entry["type"] == "smoke":
        dispenser = None if cursor.sees(cursor.unit) and not is_led else cursor.phrase(_DISPENSERS)
        return ("dispenser", dispenser) if dispenser else None
    if entry["type"] != "fire" or (cursor.sees(cursor.unit) and not is_led):
        return None
    if target_type := cursor.phrase(_TARGET_TYPES):
        return "target_type", target_type
    typed, ammo = cursor.peek(), cursor.phrase(_ROUNDS)
    # After the target, "he" is more likely the opponent, and "smoke" what a modifier is for.
    is_other_word = typed in ("he", "He") or ammo == Round.SMOKE
    return ("ammo", ammo) if ammo and (is_led or "target" not in entry or not is_other_word) else None


def _named(cursor: Cursor, entry: Entry) -> tuple[str, str] | None:
    if cursor.word(AIMING_AT) and (unit := cursor.unit()):
        return "at", unit
    if cursor.word("depends on", "depending on") and (unit := cursor.unit()):
        return "depends_on", unit
    return ("mover_in", place) if cursor.word("mover in") and (place := cursor.hex()) else None


def aim_at(game: Game[Piece], kind: str, actors: Sequence[Piece], target: Piece) -> Entry:
    """A vehicle that is named as the target is the one aimed at, wherever its hex would not say so."""
    if target.kind is not Kind.VEHICLE:
        return {}
    is_alone = all(unit is target or unit.is_weapon for unit in game.position.at(game.hex_of(target)))
    can_choose = kind == "panzerfaust" or (
        kind == "fire" and any(unit.kind in _AIMED_AT_ONE and not unit.counter.is_mortar for unit in actors)
    )
    return {"at": target.id} if kind == "place-charge" or (can_choose and not is_alone) else {}
