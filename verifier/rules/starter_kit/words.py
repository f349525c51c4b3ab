"""The Starter Kit's irregular orders. The words of the others are in their entry types."""

import re
from collections.abc import Callable, Sequence
from types import MappingProxyType
from typing import Any

from verifier.engine.entries import Raw, names
from verifier.engine.game import Game
from verifier.errors import FaultError, OrderError
from verifier.maps.hexmap import hexside_named
from verifier.orders.cursor import Cursor, written_name, written_value
from verifier.orders.dialect import Dialect, Entry, OrderContext
from verifier.orders.figures import AMOUNT, DRM_WORD, END, SIGNED, amount_of, plain_number
from verifier.rules.starter_kit.sequence import Phase
from verifier.rules.starter_kit.units.pieces import Piece, carrier_of

_CLAIMING_ADVANTAGE = "advantage american C6-D6"
_FIREPOWER_AND_DRM = re.compile(
    rf"(?P<firepower>{AMOUNT})\s*(?:(?:fp|firepower)\s*)?"
    rf"(?:(?:[/,(]\s*)?(?:{SIGNED}|(?:flat|even){END})|/\s*0{END}){DRM_WORD}",
    re.IGNORECASE,
)
_FIREPOWER = re.compile(rf"(?P<firepower>{AMOUNT})\s*(?:fp|firepower){END}", re.IGNORECASE)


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
    examples = MappingProxyType({"advantage": _CLAIMING_ADVANTAGE})
    openers = ("advantage", "hedge advantage", "wall advantage")
    order_starters = ("advance",)
    claim_words = MappingProxyType({"firepower": "fp"})
    figure_patterns = (_FIREPOWER_AND_DRM, _FIREPOWER)
    move_phase = Phase.MOVEMENT

    def read_order(self, cursor: Cursor, context: OrderContext) -> Entry:
        if not cursor.sees(cursor.unit) and cursor.word(*self.openers):
            return _read_advantage(cursor)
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

    def carrier_of(self, unit: Piece) -> str | None:
        carrier = carrier_of(unit)
        return carrier.id if carrier else None

    def read_figures(self, cursor: Cursor, claims: Sequence[str]) -> Entry | None:
        if "firepower" not in claims:
            return None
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
        if kind != "advantage":
            return None
        return f"advantage {written_name(rest.pop('side'))} {written_value(rest.pop('hexside'))}"


DIALECT = StarterKitDialect()
