"""The Starter Kit's irregular orders. The words of the others are in their entry types."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from types import MappingProxyType
from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.errors import FaultError, OrderError
from verifier.hexes.coordinates import Hex
from verifier.maps.hexmap import hexside_named
from verifier.orders.cursor import Cursor, phrases, written_name, written_value
from verifier.orders.dialect import Dialect, Entry, OrderContext, put
from verifier.orders.figures import AMOUNT, DRM_WORD, END, SIGNED, amount_of, plain_number
from verifier.rules.starter_kit.fire.table import NO_EFFECT
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.units.arcs import FACING_KEYS
from verifier.rules.starter_kit.units.counters import Kind
from verifier.rules.starter_kit.units.pieces import Gun, Piece, Vehicle, carrier_of
from verifier.rules.starter_kit.words import aim
from verifier.rules.starter_kit.words.counter_names import names_of, printed_names
from verifier.rules.starter_kit.words.standing import EXAMPLE, read_standing_order, write_standing_order
from verifier.text.prose import listing

_CLAIMING_ADVANTAGE = "advantage american C6-D6"
_FIREPOWER_AND_DRM = re.compile(
    rf"(?P<firepower>{AMOUNT})\s*(?:(?:fp|firepower)\s*)?"
    rf"(?:(?:[/,(]\s*)?(?:{SIGNED}|(?:flat|even){END})|/\s*0{END}){DRM_WORD}",
    re.IGNORECASE,
)
_SUM = re.compile(
    rf"{AMOUNT}(?:\s*\+\s*{AMOUNT})+\s*=\s*(?P<firepower>{AMOUNT})(?:\s*fp)?{END}", re.IGNORECASE
)
_FIREPOWER = re.compile(rf"(?P<firepower>{AMOUNT})\s*(?:fp|firepower){END}", re.IGNORECASE)
_STRENGTHS = re.compile(  # of close combat. With a colon they are odds, unless odds follow
    rf"{AMOUNT}(?:\s*(?:vs\.?|v|versus|against)\s*{AMOUNT}{END}(?![-+:])"
    rf"|\s*(?::|to)\s*{AMOUNT}(?=[\s,=(]+{AMOUNT}\s*[-:]\s*{AMOUNT}{END}))",
    re.IGNORECASE,
)
_RESULT = re.compile(rf"(?:[1-7] ?kia|k ?/ ?[1-4]|[1-4] ?mc|nmc|ptc){END}", re.IGNORECASE)
_NO_EFFECT = ("ne", "no effect")
_ON_FOOT = ("assault", "double_time", "cover", "low_crawl")
_OF_VEHICLES = ("all_mp", "dispenser")
_WORST_LIKELY_DRM = -3
_LIKELY_ODDS = re.compile(r">?([0-9]+-1|1-[0-9]|3-2)")
_WHERE_IT_HITS = {
    **{word: ("location", word) for word in ("hull", "turret")},
    **{word: ("aspect", word) for word in ("front", "side", "rear")},
}
_SHOT_RESULTS = phrases(
    {"hit": "hit, hits, a hit", "miss": "miss, misses, missed", "critical": "critical, critical hit, ch"}
)


def _read_advantage(cursor: Cursor) -> Entry:
    side = cursor.side()
    cursor.word("at")
    hexes = cursor.several(cursor.hex)
    side = side or cursor.side()
    if side is None or len(hexes) != 2:
        raise OrderError(f'it needs a side and the two hexes of a hedge, as in "{_CLAIMING_ADVANTAGE}"')
    try:
        hexside_named(cursor.names.game.grid, "-".join(hexes), ())
    except FaultError as error:
        raise OrderError(str(error)) from error
    return {"type": "advantage", "side": side, "hexside": "-".join(hexes)}


class StarterKitDialect(Dialect):
    example_side = "german"
    example_code = "hedge-advantage"
    examples = MappingProxyType({"advantage": _CLAIMING_ADVANTAGE, "in-advance": EXAMPLE})
    openers = ("advantage", "hedge advantage", "wall advantage")
    order_starters = ("advance",)
    claim_words = MappingProxyType(
        {
            "firepower": "fp",
            "to_hit": "th",
            "to_kill": "tk",
            "location": "location",
            "aspect": "aspect",
            "armour": "armour, armor",
        }
    )
    option_words = MappingProxyType({"at": aim.AIMING_AT})
    option_values = MappingProxyType(aim.VALUES)
    figure_patterns = (_FIREPOWER_AND_DRM, _FIREPOWER)
    reasons = (
        *("ffmo", "ffnam", "open", "og", "building", "bldg", "stone", "wooden", "wall", "trees", "hind"),
        *("leader", "ldr", "leadership", "cx", "dm", "smoke", "height", "air burst", "acq", "ambush", "self"),
    )
    cost_words = ("mf", "mfs", "mp", "mps")
    words = (
        *_NO_EFFECT,
        "k kia mc nmc ptc flat even up down minus fp",
        *_SHOT_RESULTS,
        *_WHERE_IT_HITS,
        *aim.WORDS,
    )
    move_phase = Phase.MOVEMENT
    mover_option = "mover_in"

    def read_order(self, cursor: Cursor, context: OrderContext) -> Entry:
        if not cursor.sees(cursor.unit) and cursor.word(*self.openers):
            return _read_advantage(cursor)
        start = cursor.at
        if standing := read_standing_order(cursor, context):
            return standing
        cursor.at = start
        return context.read_order(cursor)

    def verb_implied(self, entry: Entry) -> str | None:
        return "rout" if entry.get("low_crawl") else None

    def as_due(self, game: Game[Any], move: Entry) -> Entry:
        first = game.position.units[names(move["units"])[0]]
        hexes = names(move.get("path") or move.get("to") or [])
        if game.now.phase == Phase.ROUT and first.is_broken:
            return move | {"type": "rout"}
        if game.now.phase == Phase.ADVANCE and first.side == game.now.side and len(hexes) == 1:
            return {"type": "advance", "units": move["units"], "to": hexes[0]}
        return move

    def verbless_types(self, game: Game[Any]) -> Sequence[str]:
        if game.now.phase == Phase.CLOSE_COMBAT:  # where "2-1" is odds
            return "move", "close-combat", "fire", "rout"
        return "move", "fire", "close-combat", "rout"

    def names_of(self, unit: Piece) -> Collection[str]:
        return names_of(unit.counter)

    def counter_names(self, game: Game[Any]) -> Iterable[str]:
        return printed_names().union(*(names_of(unit.counter) for unit in game.position.units.values()))

    def is_meant_by_hex(self, unit: Piece, kind: str) -> bool:
        """A weapon goes where its carrier does. A charge, or a vehicle's machine gun, acts only by name."""
        if unit.is_built_in:
            return kind == "repair"
        if kind == "fire":
            return unit.kind is not Kind.DC
        return unit.is_weapon == (kind in ("repair", "drop", "destroy", "transfer"))

    def has_use_for(self, unit: Piece, kind: str, key: str) -> bool:
        if key in _ON_FOOT:
            return unit.is_infantry
        if key in _OF_VEHICLES:
            return unit.is_vehicle
        if key in FACING_KEYS:
            pieces = filter(None, (unit, *unit.weapons, carrier_of(unit) if unit.is_built_in else None))
            return any(
                each.has_turret if key == "turret_facing" else isinstance(each, Gun | Vehicle)
                for each in pieces
            )
        if key in ("ammo", "target_type"):
            return unit.kind in (Kind.GUN, Kind.VEHICLE, Kind.MORTAR, Kind.LAUNCHER)
        if key == "backblast":
            return unit.kind is Kind.LAUNCHER or kind == "panzerfaust"
        return key != "repeat" or not unit.is_infantry

    def units_in(self, game: Any, place: Hex) -> Sequence[Piece]:
        """Those killed in close combat still strike back."""
        combat = game.phase.close_combats.get(place)
        fallen = [unit for unit in combat.before if unit.is_lost] if combat else []
        return [*game.position.at(place), *fallen]

    def check_chosen(self, entry: Raw) -> None:
        units = names(entry["units"])
        if entry["type"] in ("rally", "repair") and "dice" in entry and len(units) > 1:
            raise OrderError(f"the dice could be for {listing(units, 'or')}; name one, or leave the dice out")

    def is_plausible(self, kind: str, claims: Raw) -> bool:
        """As "6-6" and "10:30" are not."""
        if "odds" in claims:
            return _LIKELY_ODDS.fullmatch(claims["odds"]) is not None
        return bool(claims.get("drm", 0) >= _WORST_LIKELY_DRM)

    def read_aside(self, cursor: Cursor, kind: str) -> bool:
        return kind == "close-combat" and bool(cursor.take(_STRENGTHS))

    def read_result(self, cursor: Cursor, kind: str) -> str | None:
        if kind not in ("fire", "roll"):
            return None
        if found := cursor.take(_RESULT):
            return found[0].upper().replace(" ", "")
        return NO_EFFECT if cursor.word(*_NO_EFFECT) else cursor.phrase(_SHOT_RESULTS)

    def read_option(self, cursor: Cursor, entry: Entry) -> bool:
        if entry.get("type") == "roll" and (claim := cursor.phrase(_WHERE_IT_HITS)):
            put(entry.setdefault("claims", {}), *claim)
            return True
        return aim.read_aim(cursor, entry)

    def aim_at(self, game: Game[Any], kind: str, actors: Sequence[Piece], target: Piece) -> Entry:
        return aim.aim_at(game, kind, actors, target)

    def carrier_of(self, unit: Piece) -> str | None:
        carrier = carrier_of(unit)
        return carrier.id if carrier else None

    def read_figures(self, cursor: Cursor, claims: Sequence[str]) -> Entry | None:
        if "firepower" not in claims:
            return None
        if found := cursor.take(_SUM):
            return {"firepower": plain_number(amount_of(found["firepower"]))}
        if found := cursor.take(_FIREPOWER_AND_DRM):
            drm = int(found["drm"] or 0)
            if (found["sign"] or "").lower() in ("-", "down", "minus"):
                drm = -drm
            return {"firepower": plain_number(amount_of(found["firepower"])), "drm": drm}
        if found := cursor.take(_FIREPOWER):
            return {"firepower": plain_number(amount_of(found["firepower"]))}
        return None

    def ways_to_claim(self, claims: Sequence[str]) -> list[str]:
        if "firepower" in claims:
            return ['firepower and DRM as "6+1"']
        ways = {"odds": 'odds as "3-2"', "drm": 'a modifier as "drm +1"'}
        return [ways[claim] for claim in claims if claim in ways]

    def write(self, rest: Entry, kind: str, write_order: Callable[[Raw], str]) -> str | None:
        if kind == "in-advance":
            return write_standing_order(rest, write_order)
        if kind != "advantage":
            return None
        return f"advantage {written_name(rest.pop('side'))} {written_value(rest.pop('hexside'))}"


DIALECT = StarterKitDialect()
